import math
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from flint import fmpq
from scipy.spatial.distance import cdist
from scipy.stats import beta
from sklearn.datasets import load_iris, load_wine

from soi_verified import FiniteSpace, Graph, InputError, NearestNeighbor, SphereClassifier, certify
from soi_verified.certificate import annealing
from soi_verified.certificate.counting import count_bound
from soi_verified.certificate.fitting import fit

LINE = np.arange(100) + 0.5
SIDES = np.where(LINE < 50, 1, -1)


def tail(n, e, p):
    return sum(math.comb(n, j) * F(p) ** j * (1 - F(p)) ** (n - j) for j in range(e + 1))


@pytest.mark.parametrize("delta", [F(1, 20), F(999, 1000), F(1, 10**350)])
@pytest.mark.parametrize(("m", "k", "e"), [(150, 2, 0), (150, 0, 2), (2000, 150, 40), (90, 3, 60)])
def test_the_figure_is_the_least_of_six_digits_that_is_a_bound(m, k, e, delta):
    value = count_bound(m, k, e, fmpq(*delta.as_integer_ratio()), fmpq(1, 10), 2).value
    level = delta * (6 / (F(math.pi) * (k - 1)) ** 2 if k else 1) / math.comb(m, k)
    assert tail(m - k, e, value) <= level < tail(m - k, e, value * Decimal("0.99998"))


def test_a_large_held_out_sample_gives_clopper_and_pearsons_bound():
    bound = count_bound(10**5, 0, 9000, fmpq(1, 20), fmpq(1, 10), 2)
    assert float(bound.value) == pytest.approx(beta.ppf(0.95, 9001, 91_000), rel=2e-6)
    m = bound.samples_needed
    assert beta.ppf(0.95, math.ceil(0.09 * m) + 1, m - math.ceil(0.09 * m)) <= 0.1 and m < 2700


def test_rows_as_prototypes_need_no_domain_and_a_choice_is_paid_for():
    model = SphereClassifier([75.5, 20.5], [-1, 1])
    alone, both = certify(model, LINE, SIDES), certify(model, LINE, SIDES, (0, 100))
    assert (alone.bounds["compression"].errors, alone.bounds["compression"].trials) == (2, 98)
    assert list(alone.bounds) == ["compression"] and "kl" in both.bounds
    assert {bound.delta for bound in both.bounds.values()} == {F(1, 40)}
    assert both.value == certify(model, LINE, SIDES, delta="0.025").value > alone.value


@pytest.mark.parametrize(
    ("prototypes", "labels"),
    [
        ([20.5, 75], [1, -1]),
        ([20.5, 75.5], [-1, 1]),
        ([20.5, 20.5, 75.5], [1, 1, -1]),
        ([20.5, F(151, 2) + F(1, 10**30)], [1, -1]),
    ],
)
def test_each_prototype_needs_a_row_of_its_own_with_its_label(prototypes, labels):
    with pytest.raises(InputError, match="not rows of the sample"):
        certify(SphereClassifier(prototypes, labels), LINE, SIDES)


def test_prototypes_may_be_rows_rounded_to_floats():
    sample = [[f"0.{digit}"] for digit in range(1, 9)]
    assert certify(SphereClassifier([0.1, 0.8], [1, -1]), sample, [1] * 4 + [-1] * 4).value < 1


def test_held_out():
    certificate = certify(SphereClassifier([20, 76], [1, -1]), LINE, SIDES, (0, 100), held_out=True)
    assert float(certificate.value) == pytest.approx(beta.ppf(0.95, 3, 98), rel=2e-5)
    assert certificate.value < certificate.bounds["kl"].value
    for prototypes in [20.5, 75.5], [*LINE[:30], *range(60, 99)]:
        model = SphereClassifier(prototypes, np.where(np.array(prototypes) < 50, 1, -1))
        with pytest.raises(InputError, match="not held out"):
            certify(model, LINE, SIDES, held_out=True)


@pytest.mark.parametrize("dimension", [1, 2, 20])
def test_a_copy_of_the_training_set_is_not_held_out(dimension):
    X, fresh = np.random.default_rng(0).random((2, 200, dimension))
    model = NearestNeighbor(X, y := X[:, 0] > 0.5)
    for copy in X.astype(np.float32), X.round(4), np.tile(X, (2, 1)):
        with pytest.raises(InputError, match="not held out"):
            certify(model, copy, np.resize(y, len(copy)), held_out=True)
    errors = (model.predict(fresh) != (labels := fresh[:, 0] > 0.5)).sum()
    assert certify(model, fresh, labels, held_out=True).bounds["held_out"].errors == errors
    with pytest.raises(InputError, match="none of the model's labels"):
        certify(model, fresh, labels.astype(str), held_out=True)


def test_fresh_samples_that_share_rows_by_chance_are_held_out():
    for X in np.random.default_rng(0).integers(0, 2, (25, 600, 10)):
        model = NearestNeighbor(X[60:], X[60:, 0])
        assert certify(model, X[:60], X[:60, 0], held_out=True).samples == 60


def test_repeated_rows_are_counted_among_the_assumptions():
    model = SphereClassifier([75.5, 20.5], [-1, 1])
    certificate = certify(model, [*LINE, *LINE[:7]], [*SIDES, *SIDES[:7]])
    assert certificate.repeats == 7 and "(7 here)" in certificate.assumptions[0]


def test_a_fresh_sample_of_a_small_space_may_hold_the_prototypes():
    model = SphereClassifier([0, 1], [1, -1], FiniteSpace([[0, 1], [1, 0]]))
    assert certify(model, [0, 1] * 50, [1, -1] * 50, held_out=True).value < 0.03


def test_the_nearest_neighbour_rule_with_three_classes():
    model, classes = NearestNeighbor([10, 50, 90], list("abc")), ["abc"[int(x // 34)] for x in LINE]
    assert certify(model, LINE, classes, held_out=True).bounds["held_out"].errors == 6
    with pytest.raises(InputError, match="needs a held-out sample"):
        certify(model, LINE, classes)


@pytest.mark.parametrize(("load", "most"), [(load_iris, "0.085"), (load_wine, "0.2")])
def test_fit_on_real_data(load, most):
    X, y = load(return_X_y=True, as_frame=True)
    found = fit(X, signs := np.where(y == 0, 1, -1), effort=0.3)
    assert found.certificate.value <= Decimal(most)
    assert certify(found.model, X[X.columns[::-1]], signs) == found.certificate


@pytest.mark.parametrize(
    ("points", "metric"),
    [
        (LINE, "chebyshev"),
        (LINE * 2.0**700, "euclidean"),
        ([F(int(x), 3) for x in LINE], "manhattan"),
        (pd.DataFrame({"id": range(100), "x": LINE}), "euclidean"),
        (["a" * int(x) for x in LINE], "levenshtein"),
        (["a" * int(x) + "b" * (100 - int(x)) for x in LINE], "hamming"),
        (cdist(LINE[:, None], LINE[:, None]), "precomputed"),
        ([f"n{i}" for i in range(100)], Graph((f"n{i}", f"n{i + 1}") for i in range(1001))),
        ([{"x": x} for x in LINE], lambda a, b: abs(a["x"] - b["x"])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_fit_under_any_metric(points, metric):
    bound = fit(points, SIDES, metric, effort=0.3).certificate.bounds["compression"]
    assert (bound.errors, bound.trials) == (0, 98)


def test_a_large_sample_is_searched_in_parts_by_its_seed(monkeypatch):
    monkeypatch.setattr(annealing, "_FIRST_ROWS", 100)
    points, steps = np.random.default_rng(0).normal(size=(400, 2)), []
    signs = np.where(points[:, 0] * points[:, 1] > 0, 1, -1)
    first, second = (fit(points, signs, seed=3, effort=0.05, progress=steps.append) for _ in "12")
    assert first.rows.tolist() == second.rows.tolist() and first.certificate.value < 0.4
    assert sum(steps) == 2 * annealing.total_steps(400, 0.05)


@pytest.mark.parametrize(
    ("points", "labels", "options", "message"),
    [
        ([0, 1], [1, 1], {}, "both labels"),
        ([0, 0], [1, -1], {}, "the same points"),
        ([0, 1], [1, -1], {"effort": 0}, "effort"),
        ([0, 1], [1, -1], {"seed": -1}, "seed"),
        ([0, np.nan], [1, -1], {}, "row 1"),
    ],
)
def test_bad_input_to_fit(points, labels, options, message):
    with pytest.raises(InputError, match=message):
        fit(points, labels, **options)
