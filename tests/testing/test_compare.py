import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from soi_verified import InputError
from soi_verified.files.arrays import save_arrays
from soi_verified.testing.cases import Case
from soi_verified.testing.comparing import compare
from soi_verified.testing.judging import reference
from soi_verified.testing.options import Options

RANDOM = np.random.default_rng(0)
P, X = RANDOM.normal(size=(60, 5)), RANDOM.normal(size=(300, 5))
Y = np.where(P[:, 0] > 0, 1, -1)
ORDER = cdist(X, P).argsort(axis=1)


def gram(A, B):
    return np.sqrt(np.maximum((A * A).sum(1)[:, None] - 2 * A @ B.T + (B * B).sum(1), 0))


def terms(points=P, queries=X, distance=cdist):
    radii = np.where(Y[:, None] != Y, distance(points, points), np.inf).min(axis=1)
    return np.maximum(1 - distance(queries, points) / radii, 0) * Y


F = terms().sum(axis=1)
SIGNS = np.where(F >= 0, 1, -1)


@pytest.mark.parametrize(
    ("returns", "answers"),
    [("values", F), ("values", F[:, None]), ("labels", SIGNS), ("nearest", ORDER[:, :7])],
)
def test_right_answers_pass(returns, answers):
    result = compare(P, Y, X, answers, returns=returns)
    assert result and result.wrong == 0 and result.cause is None and "PASSED" in result.to_text()


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("screened", [0, 2**20])
def test_the_line_is_drawn_where_the_kit_draws_it(dtype, metric, screened, monkeypatch):
    case = Case(P.astype(dtype), Y, X[:90].astype(dtype))
    truth = reference.discriminants(case, Options(dtype=dtype, metric=metric))
    monkeypatch.setattr(reference, "_SCREENED", screened)
    answers = truth.values + truth.tolerances * np.resize([0.9, 1.1, -0.99999, -1.00001, 1], 90)
    wrong = np.flatnonzero(np.abs(answers - truth.values) > truth.tolerances)
    result = compare(*case.arrays, answers, metric=metric)
    assert result.options.dtype == dtype and result.wrong_rows.tolist() == wrong.tolist() != []


def test_a_label_may_go_either_way_only_within_rounding():
    result = compare([0, 4], [1, -1], [2, 2 - 1e-13, 8, 9], [-1] * 4, returns="labels")
    assert result.wrong_rows.tolist() == [1, 3]


@pytest.mark.parametrize(
    ("returns", "answers", "words"),
    [
        ("values", -F, "the sign"),
        ("values", F.astype(np.float32), "lower precision"),
        ("values", F.round(6), "saved with 6"),
        ("values", np.where(np.arange(300) < 256, F, 0), "the batch: only rows from 256"),
        ("values", terms()[:, :-1].sum(axis=1), "a lost sphere"),
        ("values", np.roll(F, 1), "the order of the rows"),
        ("values", np.where(F > 1, np.nan, F), "not finite"),
        ("values", SIGNS, "--returns labels"),
        ("values", terms(distance=lambda *rows: cdist(*rows, "cityblock")).sum(1), "manhattan"),
        ("labels", np.sign(F), "sgn(0)"),
        ("labels", -SIGNS, "the sign"),
        ("labels", SIGNS > 0, "labels are +1 and −1"),
        ("nearest", ORDER[:, 4::-1], "not the nearest first"),
        ("nearest", ORDER[:, [0, 1, 1]], "twice"),
        ("nearest", ORDER[:, [0, 1, 2, 4]], "approximate"),
        ("nearest", cdist(X, P, "cosine").argsort(axis=1)[:, :5], "--metric cosine"),
        ("nearest", (-X @ P.T).argsort(axis=1)[:, :5], "inner products"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_likely_cause(returns, answers, words):
    result = compare(P, Y, X, answers, returns=returns)
    assert not result and words in result.cause
    assert json.loads(json.dumps(result.to_json(), allow_nan=False))["wrong"] == result.wrong > 0


def test_cancellation_is_named():
    points, queries = P + 1e7, X + 1e7
    values = terms(points, queries, gram).sum(axis=1)
    assert compare(points, Y, queries, values).cause.startswith("cancellation")
    order = gram(queries, points).argsort(axis=1)[:, :5]
    assert compare(points, None, queries, order, returns="nearest").cause.startswith("cancellation")


@pytest.mark.parametrize(
    ("answer", "recall", "wrong"),
    [
        ([0, 3], 1, 0),
        ([0, 4], 1, 0),
        ([3, 0], 1, 1),
        ([1, 2], 0.5, 1),
        ([0, 0], 0.5, 1),
        ([0, 5], 0.5, 1),
    ],
)
def test_recall_counts_ties_and_rounding_fairly(answer, recall, wrong):
    result = compare([0.5, 1, -1, 1, 1 + 2e-16, 1.001], None, [0], [answer], returns="nearest")
    assert (result.k, result.recall, result.wrong) == (2, recall, wrong)


def test_a_least_recall_accepts_an_approximate_search():
    answers = ORDER[:, [0, 1, 2, 4]]
    assert compare(P, None, X, answers, returns="nearest", min_recall=0.75)
    assert not compare(P, None, X, answers, returns="nearest", min_recall=0.76)


@pytest.mark.parametrize(
    ("answers", "options", "words"),
    [
        (F[1:], {}, r"the shape \(299,\), but there are 300 queries"),
        (ORDER[:, :3], {}, "--returns nearest"),
        (ORDER[:, :3].T, {"returns": "nearest"}, "transposing"),
        (ORDER + 1, {"returns": "nearest"}, "60 is not an index from 0 to 59. Indices count"),
        (F, {"returns": "nearest"}, "row 0, column 0"),
        (["a"] * 300, {}, "must be numbers"),
        (F, {"min_recall": 0.5}, "only to a search"),
        (ORDER, {"returns": "nearest", "min_recall": 90}, "from 0 to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(answers, options, words):
    with pytest.raises(InputError, match=words):
        compare(P, Y, X, answers, **options)


def test_ground_truth_goes_from_one_command_to_the_other(soi, tmp_path):
    for name, rows in (("base", P), ("query", X)):
        save_arrays(tmp_path / f"{name}.fvecs", {name: rows.astype(np.float32)})
    arguments = "base.fvecs", "query.fvecs", "-k", 3, "--metric", "cosine", "-o", "set.hdf5"
    assert soi("neighbors", *arguments, cwd=tmp_path).returncode == 0
    run = soi("neighbors", "set.hdf5", "set.hdf5", "-k", 4, cwd=tmp_path)
    header, *rows = (line.split(",") for line in run.stdout.splitlines())
    assert header[0] == "neighbor_1"
    assert np.array(rows, int).tolist() == cdist(X, P, "cosine").argsort(axis=1)[:, :4].tolist()
    run = soi("compare", *["set.hdf5"] * 3, "--returns", "nearest", "--json", cwd=tmp_path)
    report = json.loads(run.stdout)
    assert (run.returncode, report["recall"], report["metric"], report["k"]) == (0, 1, "cosine", 3)


def test_named_labels_are_compared_and_a_bad_index_has_its_line(soi, tmp_path):
    files = {"p": "x,label\n0,cat\n4,dog\n", "q": "x\n0.1\n3\n", "a": "label\ncat\ncat\n"}
    for name, text in (files | {"n": "index_of\n0\n2\n"}).items():
        (tmp_path / name).write_text(text)
    run = soi("compare", *files, "--returns", "labels", "--positive", "dog", cwd=tmp_path)
    assert run.returncode == 1 and "row 1: f is 0.5" in run.stdout and "1 of 2" in run.stdout
    run = soi("compare", "p", "q", "n", "--returns", "nearest", cwd=tmp_path)
    assert run.returncode == 2 and "n, line 3: 2 is not an index from 0 to 1" in run.stderr
