import json
from fractions import Fraction as F
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from soi_verified import InputError, SphereClassifier, certify
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import Norm

root = Exact.sqrt
CASES = list(map(json.loads, Path(__file__).with_name("hard_cases.jsonl").read_text().splitlines()))
both_paths = pytest.mark.parametrize("filtered", [True, False])


@both_paths
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}-{case['metric']}")
def test_hard_cases(case, filtered):
    read = {"float64": float.fromhex, "int64": int, "fraction": F}[case["type"]]
    prototypes, queries = (
        np.array([list(map(read, row)) for row in case[part]]) for part in ("prototypes", "queries")
    )
    model = SphereClassifier(prototypes, case["labels"], case["metric"], filtered=filtered)
    assert model.predict(queries).tolist() == case["expected_labels"]
    rows = zip(queries, case["expected_values"], *model.enclose(queries), strict=True)
    for query, expected, lower, upper in rows:
        value = model.discriminant(query)
        assert abs(value - F(expected)) <= abs(F(expected)) / 10**38
        assert lower <= value <= upper < lower + 1e-9


@both_paths
def test_a_small_model_by_hand(filtered):
    model = SphereClassifier([[0, 0], [1, 1], [3, 1]], [1, -1, 1], filtered=filtered)
    assert model.labels.tolist() == [1, -1, 1]
    assert model.radii == [root(2), root(2), 2]
    assert model.lipschitz_bound == root(2) + F(1, 2)
    queries = [[0, 0], [1, 0], [2, 1], [1.5, 1], [5, 1], [2, 2]]
    values = [1, 0, root(F(1, 2)) - F(1, 2), root(F(1, 8)) - F(3, 4), 0, 1 - root(F(1, 2))]
    assert model.discriminants(queries) == values
    assert model.predict(queries).tolist() == [1, 1, 1, -1, 1, 1]
    assert model.uncovered(queries).tolist() == [False, False, False, False, True, False]


def test_a_new_prototype_shrinks_a_sphere():
    assert SphereClassifier([0, 1], [1, -1]).discriminant(F(1, 3)) == F(1, 3)
    assert SphereClassifier([0, 1, F(1, 8)], [1, -1, -1]).discriminant(F(1, 3)) == F(-1, 3)


def test_a_repeated_prototype_counts_each_time():
    assert SphereClassifier([0] * 20 + [1], [1] * 20 + [-1]).discriminant(0) == 20


@both_paths
def test_spheres_are_open(filtered):
    model = SphereClassifier(["0.1", "0.3"], [1, -1], filtered=filtered)
    edge, hair = F(1, 2), F(1, 10**40)
    assert model.uncovered([edge - hair, edge, -F(1, 10) + hair]).tolist() == [False, True, False]
    assert model.predict([edge - hair, edge]).tolist() == [-1, 1]


@both_paths
def test_margins(filtered):
    model = SphereClassifier([0, 1], [1, -1], filtered=filtered)
    hair = F(1, 10**30)
    X, y = [F(1, 3), F(2, 3), F(1, 3) + hair, 0, 9, F(3, 4)], [1, -1, 1, 1, -1, 1]
    margins = [F(1, 3), F(1, 3), F(1, 3) - 2 * hair, 1, 0, F(-1, 2)]
    for gamma in [*margins, *(m + hair for m in margins), root(F(1, 5)), 0.5, -1, 10**400]:
        error = model.margin_error(X, y, gamma)
        assert type(error) is F and error == F(sum(m < gamma for m in margins), 6)
    for count in range(1, 7):
        assert model.sample_margin(X[:count], y[:count]) == min(margins[:count])
    assert model.margin_error(["0.45"], [1], "0.1") == 0 < model.margin_error(["0.45"], [1], 0.1)


def test_margins_check_their_input():
    model = SphereClassifier([0, 1], [1, -1])
    with pytest.raises(InputError, match="gamma: NaN"):
        model.margin_error([0], [1], np.nan)
    with pytest.raises(InputError, match="there are no sample points"):
        model.sample_margin([], [])
    with pytest.raises(InputError, match="2 sample points but 1 labels"):
        model.margin_error([0, 1], [1], 1)


def test_the_width_of_an_enclosure():
    model = SphereClassifier([10**9, 10**9 + 3], [1, -1])
    queries = [10**9 + F(i, 7) for i in range(21)]
    values = model.discriminants(queries)
    widths = {}
    for width in (None, 0.1, 1e-12, 0):
        lower, upper = model.enclose(queries, width=width)
        assert all(a <= f <= b for a, b, f in zip(lower, upper, values, strict=True))
        widths[width] = (upper - lower).max()
    assert widths[0] <= 2**-53 and widths[1e-12] <= 1e-12
    assert widths[None] < 1e-9 and widths[0.1] <= 0.1
    lower, upper = model.enclose(queries * 50)  # Too many for exact arithmetic to be cheap.
    assert 1e-9 < (upper - lower).max() <= 1e-4
    for width in (-1, np.nan, "wide"):
        with pytest.raises(InputError, match="width"):
            model.enclose(queries, width=width)


@both_paths
def test_no_queries(filtered):
    model = SphereClassifier([[0, 0], [1, 1]], [1, -1], filtered=filtered)
    for nothing in ([], np.empty((0, 2))):
        assert model.predict(nothing).shape == model.enclose(nothing)[1].shape == (0,)
        assert model.discriminants(nothing) == []


@pytest.mark.parametrize(
    "labels", [[1.0, -1.0], [[1], [-1]], [F(1), F(-1)], pd.Series([1, -1], index=[5, 4])]
)
def test_forms_of_labels(labels):
    assert SphereClassifier([0, 1], labels).predict([0, 1]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 1, 1], r"both labels must occur, but every label is \+1"),
        ([-1, -1, -1], "every label is -1"),
        ([1, -1, 0], r"labels, row 2: 0 is neither \+1 nor -1"),
        ([1, "a", -1], "row 1: 'a' is neither"),
        (np.array([1, 1, 255], np.uint8), "row 2: 255 is neither"),
        ([1, np.nan, -1], "row 1: the label is missing"),
        ([1, -1, pd.NA], "row 2: the label is missing"),
        ([1, -1], "3 prototypes but 2 labels"),
        ([[1, -1]] * 3, r"flat list, but the shape is \(3, 2\)"),
        ([1, [1, 1], -1], "flat list"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises(InputError, match=message):
        SphereClassifier([0, 1, 2], labels)


@both_paths
@pytest.mark.parametrize("count", [4, 40])
def test_one_point_under_both_labels(count, filtered):
    labels = [1] * count + [-1, -1]
    with pytest.raises(InputError, match=f"prototypes 2 and {count + 1} are the same point"):
        SphereClassifier([*range(count), -5, 2], labels, filtered=filtered)
    close = SphereClassifier([*range(count), -5, 2 + F(1, 10**30)], labels, filtered=filtered)
    assert close.radii[2] == F(1, 10**30)


def test_no_prototypes():
    with pytest.raises(InputError, match="there are no prototypes"):
        SphereClassifier([], [])


@pytest.mark.parametrize(
    "ask",
    [
        SphereClassifier.predict,
        SphereClassifier.uncovered,
        SphereClassifier.discriminants,
        SphereClassifier.enclose,
        partial(SphereClassifier.enclose, width=0.1),
        partial(certify, y=[1] * 5, domain=(0, 1)),
    ],
)
def test_progress_counts_every_row(ask):
    counts = []
    ask(SphereClassifier([0, 1], [1, -1]), np.linspace(0, 1, 5), progress=counts.append)
    assert sum(counts) == 5


def test_types_of_the_answers():
    model = SphereClassifier([0, 1], [1, -1])
    assert (model.predict([0]).dtype, model.uncovered([0]).dtype) == (np.int64, bool)
    assert model.labels.dtype == np.int64 and model.discriminant(9).as_fraction() == 0
    with pytest.raises(ValueError, match="read-only"):
        model.labels[0] = -1


@pytest.mark.parametrize("side", [1, -1])
def test_margins_are_the_same_under_either_label(side):
    model = SphereClassifier([0, 1], [side, -side])
    X, y = ["0.05", "0.25", "0.45", "0.75"], [side] * 4
    assert model.sample_margin(X[:3], y[:3]) == F(1, 10) and model.sample_margin(X, y) == F(-1, 2)
    errors = [model.margin_error(X, y, gamma) for gamma in ("0.1", "0.11", "0.5", "0.51", 1)]
    assert errors == [F(n, 4) for n in (1, 2, 2, 3, 4)]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("width", [0, 3e-16, 1e-15, 2e-15, 4e-15, 1e-14, 2e-14, 4e-14, 1e-13])
def test_a_width_near_what_floats_can_show_is_kept(side, width):
    model = SphereClassifier([0] * 20 + [1], [side] * 20 + [-side])
    lower, upper = model.enclose(np.linspace(-1.1, 2.1, 97), width=width)
    size = np.maximum(1, np.minimum(abs(lower), abs(upper)))
    assert ((upper - lower <= width * size) | (upper == np.nextafter(lower, np.inf))).all()


@pytest.mark.parametrize("method", ["predict", "uncovered", "enclose"])
def test_plain_queries_need_no_exact_arithmetic(method, monkeypatch):
    model = SphereClassifier(np.arange(40.0), np.repeat([1, -1], 20))
    queries = np.linspace(-99.3, 99.1, 500)
    monkeypatch.setattr(Norm, "between", None)
    assert np.shape(getattr(model, method)(queries))[-1] == 500


def test_an_exact_value_measures_only_the_spheres_near_it(monkeypatch):
    model = SphereClassifier(np.arange(400.0), np.resize([1, -1], 400))
    measured, between = [], Norm.between
    monkeypatch.setattr(Norm, "between", lambda *args: measured.append(1) or between(*args))
    assert model.discriminants([0.25] * 30) == [F(1, 2)] * 30
    assert len(measured) <= 4
