"""The exact oracle against the strongest inexact peers, and on inputs that could be cliffs.

Each time is the best of a few runs, taken in turn with its rival in one process, on all the cores.
Neither side pays for building its index or its radii, but "first" is a new model's first call,
which builds its screen and its grid. The peers are faiss's IndexFlatL2 (pip install faiss-cpu), a
float32 loop that is tuned by hand (spheres_peer.cpp, or the source that SPHERES_PEER names), and
baseline B of oracle.py, whose data this uses too. The search's points and queries are Gaussian
float32, which leaves a screen the least room.

Name some of the sections (search, predict, enclose, cliffs) to run only those.
"""

import ctypes
import os
import subprocess
import sys
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
from oracle import baselines, best, clusters, row, table
from threadpoolctl import threadpool_info, threadpool_limits

from soi_verified import NearestNeighbor, SphereClassifier

POINTS = 100_000


def search():
    # The older OpenBLAS inside faiss may not know this processor, and then picks a slow kernel.
    [kernel, *_] = (info["architecture"] for info in threadpool_info() if "architecture" in info)
    os.environ["OPENBLAS_CORETYPE"] = kernel
    try:
        import faiss
    except ImportError:
        print("\nThe search's peer is missing: pip install faiss-cpu")
        return
    kernels = {info["architecture"] for info in threadpool_info() if "architecture" in info}
    title = f"Exact top 10 of 10⁵ points (BLAS kernels: {', '.join(sorted(kernels))})"
    table(title, "d", "queries", "time", "speed over faiss", "memory beside one copy")
    for d, count in ((16, 10_000), (32, 10_000), (128, 4096), (384, 2048), (768, 2048)):
        points, queries = np.split(
            np.random.default_rng(d).standard_normal((POINTS + count, d), np.float32), [POINTS]
        )
        tracemalloc.start()
        model = NearestNeighbor(points)
        model.nearest(queries, 10)
        extra = (tracemalloc.get_traced_memory()[1] - points.nbytes) >> 20
        tracemalloc.stop()
        index = faiss.IndexFlatL2(d)
        index.add(points)
        calls = partial(model.nearest, queries, 10), partial(index.search, queries, 10)
        ours, theirs = map(min, best(*calls), best(*calls))
        row(str(d), f"{count:,}", f"{ours * 1000:,.0f} ms", f"{theirs / ours:.1f}×", f"{extra} MB")


def compiled_peer():
    source = os.environ.get("SPHERES_PEER", Path(__file__).with_name("spheres_peer.cpp"))
    flags = ["-O3", "-march=native", "-fopenmp", "-fno-strict-aliasing", "-shared", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["g++", *flags, source, "-o", f"{folder}/peer.so"], check=True)
        os.environ["OMP_WAIT_POLICY"] = "passive"  # Its idle threads would spin in our turn.
        function = ctypes.CDLL(f"{folder}/peer.so").discriminant
    floats, count = np.ctypeslib.ndpointer(np.float32, flags="C"), ctypes.c_long
    function.argtypes = floats, floats, floats, count, count, floats, count, floats
    return function


def predict():
    peer = compiled_peer()

    def ratio(prototypes, labels, queries):
        prototypes, queries = prototypes.astype(np.float32), queries.astype(np.float32)
        model = SphereClassifier(prototypes, labels)
        radii = np.linalg.norm(prototypes - prototypes[model.rivals], axis=1)
        spheres, f = (prototypes, labels.astype(np.float32), radii), np.empty(len(queries), "f")
        first = timeit(partial(model.predict, queries), number=1)
        ours, theirs = best(
            partial(model.predict, queries),
            partial(peer, *spheres, *prototypes.shape, queries, len(queries), f),
        )
        assert (model.predict(queries) == np.where(f >= 0, 1, -1)).mean() > 0.99
        return f"{theirs / ours:.1f}× (first: {theirs / first:.1f}×)"

    table("Exact `predict`, k = 1,000: speed over tuned C++", "d", "separate", "mixed")
    for d in (2, 3, 8, 32, 128, 784):
        count = min(100_000, 2**24 // d)
        row(str(d), *(ratio(*clusters(1000, d, count, mixed=mixed)) for mixed in (False, True)))


def enclose():
    def ratio(prototypes, labels, queries):
        model = SphereClassifier(prototypes, labels)
        ours, b = best(partial(model.enclose, queries), baselines(prototypes, labels, queries)[1])
        return f"{b / ours:.1f}×"

    table("`enclose`, k = 1,000: speed over B", "d", "separate", "mixed")
    for d in (2, 8, 32, 128):
        row(str(d), *(ratio(*clusters(1000, d, 50_000, mixed=mixed)) for mixed in (False, True)))


def unit_rows(count, words, dimension=2000):
    random = np.random.default_rng(count)
    rows = np.zeros((count, dimension))
    columns = random.integers(dimension, size=(count, words))
    np.put_along_axis(rows, columns, random.random(columns.shape) + 0.1, axis=1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def cliffs():
    def cost(job, count):
        sparse, dense = best(
            *(partial(job, unit_rows(count, words), unit_rows(400, words)) for words in (3, 2000))
        )
        return f"{sparse / dense:.1f}×"

    def top_ten(points, queries):
        NearestNeighbor(points).nearest(queries, 10)

    def classify(points, queries):
        SphereClassifier(points, np.resize([1, -1], len(points))).predict(queries)

    title = "Unit rows with 3 of 2,000 columns set: cost over dense rows, building included"
    table(title, "prototypes", "top 10", "`predict`")
    for count in (300, 3000):
        row(f"{count:,}", cost(top_ten, count), cost(classify, count))

    prototypes, labels, queries = clusters(1000, 32, 50_000, mixed=True)
    model = SphereClassifier(prototypes, labels)

    def from_threads(limit):
        with threadpool_limits(limit), ThreadPoolExecutor(8) as pool:
            list(pool.map(model.predict, np.split(queries, 100)))

    usual, single = best(partial(from_threads, None), partial(from_threads, 1))
    table("`predict` from eight threads", "cost over the same with one BLAS thread")
    row(f"{usual / single:.1f}×")


if __name__ == "__main__":
    for section in (search, predict, enclose, cliffs):
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            section()
