"""Values at the limits of each range, and the parts of results that only readers see."""

import operator
from decimal import Decimal
from fractions import Fraction as F
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
from flint import arb, fmpq

from soi_verified.certificate.api import certify
from soi_verified.certificate.domain import OutsideDomainError
from soi_verified.certificate.rounding import round_up
from soi_verified.oracle.covering import Box, FiniteDomain, HammingCube
from soi_verified.oracle.covering.sets import smallest_cover
from soi_verified.oracle.metrics import distance
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import BALLS
from soi_verified.oracle.points import Coordinates
from soi_verified.oracle.points.written import WrittenDecimals
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.problem_bounds import bayes_interval
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spaces.matrix import NotAMetricError
from soi_verified.oracle.spheres import SphereClassifier

ROOT = Exact.sqrt(2)


@pytest.mark.parametrize("exponent", range(-6, 8))
def test_powers(exponent):
    assert Exact(F(3, 2)) ** exponent == F(3, 2) ** exponent
    assert (1 + ROOT) ** exponent * (ROOT - 1) ** exponent == 1


def test_operators_take_numbers_only():
    others = 1, F(3, 2), ROOT, Exact(2), np.inf, -np.inf, np.nan, 1.5
    assert [other > ROOT for other in others] == [
        False,
        True,
        False,
        True,
        True,
        False,
        False,
        True,
    ]
    for operation in (operator.sub, operator.lt):
        with pytest.raises(TypeError):
            operation(ROOT, "2")


def test_numbers_as_text():
    values = Exact(), -ROOT, 1 - ROOT / 2, ROOT - 3, 11 * ROOT
    assert list(map(str, values)) == [
        "0",
        "-sqrt(2)",
        "1 - 1/2*sqrt(2)",
        "-3 + sqrt(2)",
        "11*sqrt(2)",
    ]
    assert f"{ROOT} {ROOT:.2f} {ROOT!r}" == "sqrt(2) 1.41 Exact(sqrt(2))"
    assert [str(ROOT.evalf()), str(ROOT.evalf(1))] == ["1.4142135623731", "1.0"]
    assert [round_up(ROOT), round_up(F(1, 3))] == [Decimal("1.41422"), Decimal("0.333334")]


def test_the_largest_numbers_that_are_read():
    assert Exact("1e20000") == 10**20_000
    assert Exact(-(mpmath.mpf(2) ** 80_000)) == -(2**80_000)
    assert Exact(mpmath.mpf(0)) == 0
    assert [float(Exact(sign * 10**400)) for sign in (1, -1)] == [np.inf, -np.inf]


def test_ball_operations():
    two, three = arb(2), arb(3)
    assert (BALLS.max(two, three), BALLS.min(three, two), BALLS.power(two, three)) == (3, 2, 8)


def test_domains_as_text():
    domains = [
        Box([(0, "1/2")]),
        Box([(-1, 10)] * 2),
        Box([(0, 1), (0, 2)]),
        HammingCube(3),
        FiniteDomain([1]),
    ]
    assert list(map(str, domains)) == [
        "[0, 0.5]",
        "[-1, 10]^2",
        "[0, 1] × [0, 2]",
        "the words of length 3 over 2 symbols",
        "a finite space of 2 points",
    ]
    assert (HammingCube(1).diameter, HammingCube(1).covering_number(0)) == (1, 2)


def test_a_cover_survives_a_solver_that_finds_nothing(monkeypatch):
    class Nothing:
        x, status = None, 1

    monkeypatch.setattr("scipy.optimize.milp", lambda *_, **__: Nothing)
    # On this tree greed takes the root, and then each of its three branches.
    edges = np.array([(0, 1), (0, 2), (0, 3), (1, 4), (2, 5), (3, 6)])
    balls = np.eye(7, dtype=bool)
    balls[edges[:, 0], edges[:, 1]] = balls[edges[:, 1], edges[:, 0]] = True
    cover = smallest_cover(balls, 1)
    assert (cover.lower, cover.upper, cover.optimal) == (3, 4, False)


@pytest.mark.parametrize(("matrix", "points"), [([1, -1, 1], (0, 2)), ([1, 4, 2], (0, 1, 2))])
def test_a_broken_axiom_names_its_points(matrix, points):
    with pytest.raises(NotAMetricError) as refusal:
        FiniteSpace(matrix)
    assert refusal.value.points == points


def on_the_line(sample=(0, 1), **options):
    return certify(SphereClassifier([0, 1], [1, -1]), sample, [1, -1], (0, 1), **options)


def test_a_certificate_says_what_it_is_about():
    certificate = on_the_line(gamma=1)
    settings = "delta", "target", "prototypes", "samples", "lipschitz_bound", "level"
    assert [getattr(certificate, name) for name in settings] == [F(1, 20), F(1, 10), 2, 2, 2, 2]
    assert str(certificate.domain) == "[0, 1]"
    assert {key: (b.name, b.claim, b.formula) for key, b in certificate.bounds.items()} == {
        "explicit": ("Cor 5.2", "spheres.explicit", "3·er^γ + 4C/m"),
        "zero_error": ("Cor 5.3", "spheres.zero-error", "4C/m, where er^γ = 0"),
        "linear": ("λ form", "beyond.generalization", "(λ·er^γ + C/m)/(1 − e^−λ), with λ = 2"),
        "kl": ("kl form", "beyond.generalization", "the largest p with kl(er^γ ‖ p) ≤ C/m"),
    }
    assert certificate.bounds["kl"].covering_numbers == {F(1, 20): 10, F(1, 48): 24}
    assert certificate.projected("kl", 2, 1, 1) == 1


@pytest.mark.parametrize("tilt", ["0.001", "1000"])
def test_the_ends_of_the_range_of_the_tilt(tilt):
    assert on_the_line(tilt=tilt).bounds["linear"].formula.endswith(f"λ = {tilt}")


def written(rows):
    short = np.array([[len(cell) < 15 for cell in row] for row in rows])
    return WrittenDecimals(np.array(rows, float), rows.__getitem__, short)


def test_a_written_point_is_outside_even_if_its_float_is_not():
    assert on_the_line(written([["0"], ["1.0"]])).samples == 2
    with pytest.raises(OutsideDomainError) as refusal:
        on_the_line(written([["1"], ["1.00000000000000000001"]]))
    error = refusal.value
    assert (error.name, error.row, error.reason[:12]) == ("sample", 1, "coordinate 1")


def test_only_short_rows_are_taken_for_repeats():
    long = "0.50000000000000000001"
    points = written([["7", "1"], ["0.5", "1"], [long, "1"], ["7", "1"], [long, "1"], ["0.5", "1"]])
    rows, places = points.without_repeats(np.arange(6))
    assert (rows.tolist(), places.tolist()) == ([0, 1, 2, 4], [0, 1, 2, 0, 3, 1])
    rows, places = points.take(slice(2, None)).without_repeats(np.array([0, 2, 3]))
    assert (rows.tolist(), places.tolist()) == ([0, 2, 3], [0, 1, 2])


def two_points(probabilities=((1, 0), (0, 1)), **options):
    return FiniteProblem([0, "1/2"], ["1/2"] * 2, probabilities, [0], **options)


def test_the_ends_of_the_holder_ranges():
    assert two_points(holder=([0, 1], 100)).deviations[1] == (0, F(1, 2**100))


def test_failures_say_where():
    assert two_points(deviations=[[0, 0], [1, "1/3"]]).failures == {
        "H": "class 1 differs by 1 between point 1 and its neighbour, point 0, but δ is 0.333333",
        "H'": "it includes (H)",
    }
    assert two_points([["3/5", 0, "2/5"], ["1/2", "1/2", 0]]).failures == {
        "H'": "L = 0.648074, but point 1 allows 0.408248",
        "H*": "the integral of the covariance is -1/100",
    }


def test_a_bound_says_what_it_is():
    bounds = two_points().bounds
    main = bounds["neighbors.two-classes"]
    assert (main.claim, main.name, main.hypotheses) == (
        "neighbors.two-classes",
        "Cor 4",
        ("H", "c = 2"),
    )
    assert (main.statement, main.value, main.applicable) == ("P_S ≤ CH + δ_m·(1 − 2P*)", 1, True)
    assert bounds["neighbors.lower"].value == 0


@pytest.mark.parametrize(
    ("classes", "assumed", "risk"),
    # Thm 3 at P* = 1/3 and δ = 1/5, plus (c − 1)δ²/4 where (H*) is not known.
    [(2, False, F(23, 45)), (3, True, F(3, 5)), (3, False, F(31, 50))],
)
def test_the_allowance_starts_at_three_classes(classes, assumed, risk):
    interval = bayes_interval(
        risk, classes, "1/5", **({"assume_covariance": True} if assumed else {})
    )
    assert interval == (F(1, 3), min(risk, F(classes - 1, classes)))


def test_a_precomputed_problem_has_indices_for_points():
    problem = FiniteProblem([3, 2, 1], ["1/3"] * 3, [[1, 0]] * 3, [0, 1], "precomputed")
    assert (problem.nearest, problem.distances) == ((0, 1, 1), (0, 0, 1))


def test_the_terms_of_the_papers_bound():
    bound = on_the_line(gamma=1).bounds["explicit"]
    assert bound.covering_numbers == {F(1, 20): 10}
    assert float(bound.log_cover) == pytest.approx(10 * np.log(110), rel=1e-5)
    assert float(bound.confidence) == pytest.approx(np.log(np.pi**4 * 640 / 9), rel=1e-5)


@pytest.mark.parametrize(("origin", "expected"), [(fmpq(1, 2), 2.5), (fmpq(-7), 10)])
def test_integers_less_an_origin(origin, expected):
    assert Coordinates(np.array([[3]]), "points").floats((origin,)).tolist() == [[expected]]


def test_a_tensor_of_one_number_is_read():
    assert Exact(SimpleNamespace(detach=None, ndim=0, item=lambda: 0.5)) == F(1, 2)


def test_written_points_at_an_end_of_the_domain_mean_their_text():
    rows = [["0.05"], ["0.1"], ["0.1"]]
    sample = WrittenDecimals(np.array(rows, float), rows.__getitem__, np.ones((3, 1), bool))
    model = SphereClassifier(["0", "0.1"], [1, -1])
    assert certify(model, sample, [1, -1, -1], (0, "0.1")).samples == 3


def test_default_metrics():
    assert distance([0, 0], [3, 4]) == Box([(0, 3), (0, 4)]).diameter == 5
