import pickle
import subprocess
import sys
import threading
import tracemalloc
import warnings

import numpy as np
import pytest
from joblib import parallel_config
from threadpoolctl import threadpool_info, threadpool_limits

from soi_verified import InputError, NearestNeighbor, SphereClassifier
from soi_verified.fast.nearest import sieves
from soi_verified.oracle.blocks import gather
from soi_verified.oracle.spaces import Norm

RANDOM = np.random.default_rng(0)
POINTS, QUERIES = RANDOM.normal(size=(500, 3)), RANDOM.normal(size=(40_001, 3))
LABELS = np.where(POINTS[:, 0] > 0, 1, -1)


@pytest.mark.parametrize("model", [SphereClassifier, NearestNeighbor])
@pytest.mark.parametrize("n_jobs", [None, 2, -1])
def test_workers_change_no_result(model, n_jobs):
    counts = []
    fitted = model(POINTS, LABELS, n_jobs=n_jobs)
    labels = fitted.predict(QUERIES, progress=counts.append)
    assert len(counts) > 1 and sum(counts) == len(QUERIES)
    assert (labels == model(POINTS, LABELS, n_jobs=1).predict(QUERIES)).all()
    assert (labels[-300:] == pickle.loads(pickle.dumps(fitted)).predict(QUERIES[-300:])).all()


def test_on_a_dask_cluster():
    from distributed import Client

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", **options) as client, parallel_config(backend="dask"):
        labels = SphereClassifier(POINTS, LABELS, n_jobs=-1).predict(QUERIES)
        loaded = client.run(lambda: "soi_verified.fast.spheres" in sys.modules)
    assert any(loaded.values())
    assert (labels == SphereClassifier(POINTS, LABELS).predict(QUERIES)).all()


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2"])
def test_bad_n_jobs(n_jobs):
    with pytest.raises(InputError, match="n_jobs must be"):
        SphereClassifier([0, 1], [1, -1], n_jobs=n_jobs)


def blas_threads():
    return min(info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas")


def test_blas_is_limited_only_meanwhile():
    def threads(block):
        return np.full(len(block), blas_threads())

    with threadpool_limits(2):
        assert gather(threads, np.arange(2), np.empty(2), 10**9, None, None).tolist() == [1, 1]
        assert blas_threads() == 2
        with pytest.raises(ZeroDivisionError):
            gather(threads, np.arange(9), np.empty(9), 10**9, None, lambda _: 1 / 0)
        assert blas_threads() == 2


def test_a_users_function_stays_in_the_calling_thread():
    threads = set()

    def metric(a, b):
        threads.add(threading.current_thread())
        return abs(a - b)

    counts = []
    SphereClassifier([0, 1], [1, -1], metric).predict(range(5000), progress=counts.append)
    assert len(counts) > 1 and threads == {threading.current_thread()}


def test_memory_does_not_grow_with_the_queries():
    model = SphereClassifier(np.eye(2, 64), [1, -1], n_jobs=1)
    queries = np.broadcast_to(np.float32(9), (300_000, 64))
    tracemalloc.start()
    assert model.predict(queries).min() == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 64 * 2**20


def test_a_search_keeps_one_copy_of_the_points(monkeypatch):
    monkeypatch.setattr(sieves, "_KEPT_BYTES", 0)
    points = RANDOM.standard_normal((60_000, 128), np.float32)
    tracemalloc.start()
    NearestNeighbor(points, metric="cosine", n_jobs=1).nearest(points[:20], 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * points.nbytes


def test_a_small_job_loads_no_heavy_library():
    script = (
        "import sys; from soi_verified import SphereClassifier;"
        "SphereClassifier(range(40), [1, -1] * 20).predict([0.5, 3]);"
        "print({'scipy', 'sympy', 'joblib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_blas_stays_limited_until_the_last_of_its_users_leaves():
    def threads(block):
        gather(np.negative, np.arange(2), np.empty(2), 10**9, None, None)
        return np.full(len(block), blas_threads())

    with threadpool_limits(2):
        # One block is enough: BLAS's threads would spin against those of the caller.
        assert gather(threads, np.arange(1), np.empty(1), 10**6, None, None).tolist() == [1]
        assert blas_threads() == 2


def test_one_job_starts_no_thread():
    def is_main(block):
        return np.full(len(block), threading.current_thread() is threading.main_thread())

    assert gather(is_main, np.arange(4), np.empty(4), 2**25, 1, None).all()


@pytest.mark.parametrize("model", [SphereClassifier, NearestNeighbor])
@pytest.mark.parametrize("queries", [[0.25], ["0.1"]])
def test_the_plain_path_measures_nothing_in_floats(model, queries, monkeypatch):
    monkeypatch.setattr(Norm, "ruler", None)
    assert model([0, 1], [1, -1], filtered=False).predict(queries).tolist() == [1]


@pytest.mark.parametrize("n_jobs", [None, 1, 2])
def test_workers_are_silent_about_overflow_and_underflow(n_jobs):
    def extremes(block):
        return np.minimum(np.full(len(block), 1e200) ** 2, np.full(len(block), 1e-200) ** 2)

    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        assert not gather(extremes, np.arange(4), np.ones(4), 2**25, n_jobs, None).any()


def test_two_jobs_run_two_blocks_at_once():
    meeting = threading.Barrier(2, timeout=5)

    def meet(block):
        return np.full(len(block), meeting.wait())

    assert sorted(gather(meet, np.arange(2), np.empty(2), 2**25, 2, None)) == [0, 1]
