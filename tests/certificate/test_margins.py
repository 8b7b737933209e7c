from dataclasses import replace
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from soi_verified import InputError, SphereClassifier, certify
from soi_verified.certificate.margins import SMALL_SAMPLE
from soi_verified.certificate.rounding import round_up
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import FiniteSpace

IRIS = Path(__file__).parents[2] / "docs/examples/iris.csv"
LINE = SphereClassifier([0, 1], [1, -1])


def noisy_sample(size, seed=0):
    random = np.random.default_rng(seed)
    y = random.choice([1, -1], size)
    return random.normal(0.5 - 0.25 * y, 0.12).clip(0, 1), y


def test_two_discs():
    # The unit square has diameter √2. The worst point of a disc of radius √2/20 has margin 4/5.
    model = SphereClassifier([["1/4", "1/4"], ["3/4", "3/4"]], [1, -1])
    certificate = certify(model, [["0.3", "0.3"], ["0.7", "0.7"]] * 100, [1, -1] * 100, (0, 1))
    assert (certificate.lipschitz_bound, certificate.level) == (4, 3)
    assert {bound.gamma for bound in certificate.bounds.values()} == {F(4, 5)}
    needed = {key: bound.samples_needed for key, bound in certificate.bounds.items()}
    assert (needed["explicit"], needed["linear"], needed["kl"]) == (117_017, 296, 243)
    assert needed["explicit"] >= 300 * needed["linear"]
    for key, m in needed.items():
        at, before = (certificate.projected(key, "4/5", 0, size) for size in (m, m - 1))
        assert at <= F(1, 10) < before


def test_iris():
    X = np.loadtxt(IRIS, delimiter=",", skiprows=1, usecols=range(4))
    y = np.repeat([1, -1], [50, 100])
    model = SphereClassifier([X[:50].mean(axis=0), X[50:].mean(axis=0)], [1, -1])
    certificate = certify(model, X, y, (0, 8), 0.05)
    assert 0.40 < certificate.value < 0.41 and not certificate.vacuous
    assert 238_000 < certificate.bounds["explicit"].value < 238_500
    assert certificate.bounds["explicit"].vacuous and "zero_error" not in certificate.bounds


@pytest.mark.parametrize("wrong", [0, 1, 70])
def test_figures_lie_just_above_an_independent_evaluation(wrong):
    X, y = [0] * 1000, [-1] * wrong + [1] * (1000 - wrong)
    bounds = certify(LINE, X, y, (0, 3), "0.01", gamma="1/2").bounds
    with mp.workdps(40):
        q, m, delta = mp.mpf(wrong) / 1000, 1000, mp.mpf(1) / 100
        weights = (6 / mp.pi**2) ** 2 / (2 * 3) ** 2  # k = 2, R = 6, i = 3
        grid = 52 * mp.log(11 * 2 * 13 * 2)
        cost = min(grid, 2 * mp.log(144)) + mp.log(8 / (weights * delta))
        low, high = q, mp.mpf(1)
        for _ in range(100):
            p = (low + high) / 2
            kl = (q * mp.log(q / p) if q else 0) + (1 - q) * mp.log((1 - q) / (1 - p))
            low, high = (p, high) if kl <= cost / m else (low, p)
        spread = mp.log(mp.pi**4 * 8 * mp.log(12, 2) ** 2 * 2 / (9 * delta))
        expected = {
            "explicit": 3 * q + 4 * (grid + spread) / m,
            "linear": (2 * q + cost / m) / (1 - mp.exp(-2)),
            "kl": low,
        }
        if not wrong:
            expected["zero_error"] = 4 * (grid + mp.log(16 / (weights * delta))) / m
        assert bounds.keys() == expected.keys()
        for key, value in expected.items():
            assert value <= mp.mpf(str(bounds[key].value)) <= value * 1.00002


@pytest.mark.parametrize(("end", "level"), [(2, 3), (2 - F(1, 10**60), 2), (2 + F(1, 10**60), 3)])
def test_the_level_is_exact(end, level):
    assert certify(LINE, [0], [1], (0, end)).level == level


def test_the_level_is_exact_for_an_irrational_bound():
    model = SphereClassifier([[0, 0], [1, 1]], [1, -1])
    assert certify(model, [[0, 0]], [1], [(0, 2), (0, 2 - F(1, 10**60))]).level == 2


@pytest.mark.parametrize("size", [300, SMALL_SAMPLE + 1])
def test_the_search_finds_the_best_gamma_and_counts_exactly(size):
    X, y = noisy_sample(size)
    model = SphereClassifier([0.25, 0.75], [1, -1])
    certificate = certify(model, X, y, (0, 1))
    margins = certificate.margins
    ranks = [rank for rank in range(0, size, size // 300) if margins[rank] > 0]
    for key, bound in certificate.bounds.items():
        assert bound.margin_error == model.margin_error(X, y, bound.gamma)
        least = min(certificate.projected(key, margins[r], F(r, size), size) for r in ranks)
        assert certificate.value <= bound.value <= float(least) * (1.001 if size == 300 else 1.015)


def test_rescaling_changes_nothing():
    X, y = noisy_sample(200)
    small, large = (
        certify(SphereClassifier([0.25 * s, 0.75 * s], [1, -1]), X * s, y, (0, s))
        for s in (1, 2.0**40)
    )
    assert small.bounds == large.bounds


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (10**5000, "1.00000E+5000"),
        (10**5000 + 1, "1.00001E+5000"),
        (-(10**5000) - 1, "-1.00000E+5000"),
        (Exact.sqrt(10**200 + 2) - 10**100 + F(1, 3 * 10**100), "1.33334E-100"),
    ],
    ids=range(4),
)
def test_rounding_up(value, text):
    assert str(round_up(value)) == text


def test_projections_check_their_arguments():
    projected = certify(LINE, [0], [1], (0, 1)).projected
    assert projected("kl", 1, 0, 1e6) == projected("kl", 1, 0, 10**6)
    for arguments in ("KL", 1, 0, 9), ("kl", 1, 0, 9.5), ("zero_error", 1, "0.1", 9):
        with pytest.raises(InputError):
            projected(*arguments)


def test_a_classifier_that_is_always_wrong():
    certificate = certify(LINE, [0, 1], [-1, 1], (0, 1))
    assert certificate.value == 1 and certificate.bounds["kl"].samples_needed is None


@settings(max_examples=6)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.03, 0.2]))
def test_violations_are_no_more_frequent_than_delta_allows(seed, noise):
    random = np.random.default_rng(seed)
    places = np.column_stack(np.divmod(random.choice(100, 6, replace=False), 10))
    space = FiniteSpace(cdist(places, places, "cityblock"))
    points, labels = np.tile(range(6), 2), np.repeat([1, -1], 6)
    positive = np.resize([1 - noise, noise], 6)
    weights = np.rint(np.tile(random.integers(100, 900, 6), 2) * np.append(positive, 1 - positive))
    violations, gaps = 0, []
    for _ in range(20):
        drawn = random.choice(12, 3000, p=weights / weights.sum())
        # The prototypes' labels depend on the sample.
        votes = np.bincount(points[drawn], labels[drawn], 6)
        model = SphereClassifier(range(6), np.where(votes >= 0, 1, -1), space)
        error = F(int(weights[model.predict(points) != labels].sum()), int(weights.sum()))
        value = F(certify(model, points[drawn], labels[drawn], delta="0.1").value)
        violations += value < error
        gaps.append(value - error)
    assert violations <= 2
    assert max(gaps) < 0.1  # So the test is not passed by a bound that says nothing.


@pytest.mark.parametrize(
    ("points", "metric", "domain", "diameter"),
    [
        ([[0, 0, 0], [1, 1, 0]], "hamming", (0, 1), 1),
        (["AC", "GT"], "hamming", "ACGT", 1),
        (["cat", "dog"], "levenshtein", {"cat", "dog", "horse"}, 5),
        (["a", "b"], Graph([("a", "b", 2), ("b", "c", 3)]), None, 5),
        ([0, 1], lambda a, b: abs(a - b), {0, 1, 7}, 7),
        ([[0, 0], [1, 1]], "manhattan", [(0, 1), (-1, 2)], 4),
        ([[0, 0], [1, 1]], "chebyshev", {(0, 0), (1, 1), (0, 6)}, 6),
    ],
)
def test_other_domains(points, metric, domain, diameter):
    model = SphereClassifier(points, [1, -1], metric)
    certificate = certify(model, points * 200, [1, -1] * 200, domain)
    assert certificate.domain.diameter == diameter and certificate.value < 0.1


def test_a_dissimilarity_gets_no_certificate():
    model = SphereClassifier([0, 2], [1, -1], lambda a, b: (a - b) ** 2)
    for domain in [(0, 2), {0, 1, 2}]:
        with pytest.raises(InputError, match="breaks the triangle inequality"):
            certify(model, [1], [1], domain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"domain": None, "X": [0, 0.5]}, "declare the domain"),
        ({"X": [0, np.nextafter(1, 2)]}, "sample, row 1: coordinate 1 is 1.0000000000000002"),
        ({"X": [0, 1 + F(1, 10**40)]}, "sample, row 1"),
        ({"X": [0, 1.1], "domain": (0, "1.1")}, "sample, row 1"),
        ({"X": [*[0] * 3000, -1], "y": [1] * 3001}, "sample, row 3000"),
        ({"X": [*[0.0] * 70_000, 2, *[0] * 9999], "y": [1] * 80_000}, "sample, row 70000"),
        ({"X": [0, np.nan]}, "row 1"),
        ({"X": [0, np.inf]}, "row 1"),
        ({"domain": (0, 0.5)}, "prototypes, row 1"),
        ({"domain": (0, np.inf)}, "not a finite number"),
        ({"domain": [(0, 1), (0, 1)]}, "2 intervals"),
        ({"domain": {0, 1}, "X": [0, 0.5]}, "row 1: the point is outside"),
        ({"y": [1, 0]}, "labels, row 1"),
        ({"delta": 1}, "δ must lie"),
        ({"delta": 0}, "δ must lie"),
        ({"delta": "0." + "3" * 5000}, "at most 400 decimal places"),
        ({"gamma": 0}, "γ must be above 0"),
        ({"gamma": 2.5}, "at most k = 2"),
        ({"tilt": 0}, "λ must be"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        certify(LINE, **{"X": [0, 1], "y": [1, -1], "domain": (0, 1)} | change)


def test_a_bound_is_vacuous_from_one_half():
    bound = certify(LINE, [0, 1], [1, -1], (0, 1)).bounds["kl"]
    verdicts = [
        replace(bound, value=Decimal(value)).vacuous for value in ("0.499999", "0.5", "0.9")
    ]
    assert verdicts == [False, True, True]


@pytest.mark.parametrize("row", [0, 511, 512, 40_000, 70_002])
@pytest.mark.parametrize("stray", [-1e-9, 1 + 1e-9])
def test_one_stray_cell_among_many_is_found(row, stray):
    # The first column is well inside, and the second touches the ends.
    X = np.tile([[0.5, 0.0, 0.5], [0.5, 1.0, 0.5]], (35_002, 1))[:70_003]
    X[row, 2] = stray
    model = SphereClassifier([[0.25] * 3, [0.75] * 3], [1, -1])
    with pytest.raises(InputError, match=f"sample, row {row}: coordinate 3 "):
        certify(model, X, np.ones(len(X)), (0, 1))


@pytest.mark.parametrize("stray", [1 - F(1, 10**30), 2 + F(1, 10**30)])
def test_a_point_that_rounds_to_an_end_of_the_domain_is_outside(stray):
    with pytest.raises(InputError, match="sample, row 1: coordinate 1 "):
        certify(SphereClassifier([1, 2], [1, -1]), [1.5, stray], [1, 1], (1, 2))


def test_a_nan_in_the_sample_is_named():
    with pytest.raises(InputError, match="sample, row 1, column 0: NaN"):
        certify(LINE, np.array([0.5, np.nan]), [1, 1], (0, 1))


def test_hamming_symbols_need_not_start_at_zero():
    model = SphereClassifier([[1000, 1001], [1001, 1000]], [1, -1], "hamming")
    assert certify(model, [[1000, 1000]], [1], (1000, 1001)).domain.symbols == 2


def test_a_listed_domain_may_hold_rows_and_points_of_mixed_types():
    rows = SphereClassifier(
        [[0, 0], [1, 2]], [1, -1], lambda a, b: int(abs(np.subtract(a, b)).sum())
    )
    assert certify(rows, [[0, 1]], [1], {(0, 0), (0, 1), (1, 2)}).domain.diameter == 3
    with pytest.raises(InputError, match="sample, row 0: the point is outside"):
        certify(rows, [[1, 1]], [1], {(0, 0), (0, 1), (1, 2)})
    mixed = SphereClassifier(["a", 1], [1, -1], lambda a, b: int(a != b))
    assert certify(mixed, [None], [1], {"a", 1, None}).domain.diameter == 1


def test_a_large_sample_is_counted_in_every_block_and_up_to_the_largest_margin():
    model = SphereClassifier([0] * 7 + [1], [1] * 7 + [-1])
    X = np.random.default_rng(0).uniform(0, 0.2, 70_000)
    y = np.where(np.arange(len(X)) < 700, -1, 1)
    bound = certify(model, X, y, (0, 1)).bounds["kl"]
    assert bound.gamma > 5 and F(1, 100) <= bound.margin_error < F(2, 100)
    # The projection counts errors in bins, so it is near to the exact count's, and never below.
    certificate = certify(model, X, y, (0, 1), target=F(bound.value))
    assert 0.9 * len(X) < certificate.bounds["kl"].samples_needed < 1.1 * len(X)


def test_the_zero_error_bound_takes_the_least_margin():
    X = np.append(np.linspace(0, 0.01, 500), 0.375)
    bounds = certify(LINE, X, np.ones(len(X)), (0, 1)).bounds
    assert bounds["zero_error"].gamma == F(1, 4) < bounds["kl"].gamma


@pytest.mark.parametrize("key", ["explicit", "linear", "kl"])
@pytest.mark.parametrize("target", [F(1, 5), F(2, 5)])
def test_the_samples_needed_just_reach_the_target(key, target):
    X, y = noisy_sample(300)
    model = SphereClassifier([0.25, 0.75], [1, -1])
    certificate = certify(model, X, y, (0, 1), gamma="0.05", target=target)
    bound = certificate.bounds[key]
    assert bound.margin_error > 0
    needed = bound.samples_needed
    fewer, enough = (
        certificate.projected(key, bound.gamma, bound.margin_error, m)
        for m in (needed * 99 // 100, needed)
    )
    assert enough <= target < fewer


def test_no_sample_reaches_a_target_below_the_margin_error():
    certificate = certify(LINE, [0, 0, 0, 1], [1] * 4, (0, 1), target=F(1, 4))
    assert [bound.samples_needed for bound in certificate.bounds.values()] == [None] * 3


def test_the_projection_takes_its_own_best_gamma():
    X, y = noisy_sample(300)
    model = SphereClassifier([0.25, 0.75], [1, -1])
    bound = certify(model, X, y, (0, 1), target="0.025").bounds["kl"]
    assert bound.margin_error > F(1, 40) and bound.samples_needed > 300


def test_the_terms_of_our_bound_add_up_to_it():
    bound = certify(LINE, [0, 1] * 50, [1, -1] * 50, (0, 1), tilt=1).bounds["linear"]
    total = float(bound.log_cover + bound.confidence) / 100 / (1 - np.exp(-1))
    assert bound.confidence > 0 and float(bound.value) == pytest.approx(total, rel=1e-4)


def test_the_kl_form_is_never_above_one():
    assert certify(LINE, [0, 1], [1, 1], (0, 1), delta="1e-300").value == 1


def test_a_hamming_domain_has_every_place_and_symbol():
    model = SphereClassifier(["aaaa", "bbbb"], [1, -1], "hamming")
    domain = certify(model, ["aaab"], [1], "abc").domain
    assert (domain.length, domain.symbols) == (4, 3)


def test_a_finite_space_is_its_own_domain():
    model = SphereClassifier([0, 1], [1, -1], FiniteSpace([1, 3, 2]))
    assert certify(model, [0], [1]).domain.diameter == 3


@pytest.mark.parametrize("repeats", [1, 7000])
def test_margins_a_hair_from_gamma_are_counted_exactly(repeats):
    X = np.tile(
        [0.25, np.nextafter(0.25, 1), np.nextafter(0.25, 1), np.nextafter(0.25, 0)], repeats
    )
    certificate = certify(LINE, X, np.ones(len(X)), (0, 1), gamma="1/2")
    assert certificate.bounds["kl"].margin_error == F(1, 2)


def test_the_margins_of_a_large_sample_are_lower_bounds_in_every_block():
    X, y = noisy_sample(140_000)
    true = np.sort(y * (1 - 2 * X))
    gaps = true - certify(LINE, X, y, (0, 1)).margins
    assert gaps.min() >= -1e-15 and gaps.max() < 0.1


def test_rounding_up_past_the_usual_exponents():
    assert round_up(3 * 10**1_000_010 + 1) == Decimal("3.00001e1000010")
