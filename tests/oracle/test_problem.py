from fractions import Fraction as F
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soi_verified import FiniteProblem, InputError
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.problem_bounds import bayes_interval
from soi_verified.oracle.spaces import FiniteSpace

PAIR = {
    "points": [0, 1],
    "masses": ["1/2", "1/2"],
    "probabilities": [[1, 0], [0, 1]],
    "sample": [0],
}


def distributions(size):
    weights = st.lists(st.integers(0, 5), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [F(weight, sum(row)) for weight in row])


@st.composite
def arguments(draw):
    cell = st.integers(0, 3)
    points = draw(st.lists(st.tuples(cell, cell), min_size=1, max_size=5, unique=True))
    rows = distributions(draw(st.integers(2, 4)))
    sample = draw(st.lists(st.integers(0, len(points) - 1), min_size=1, max_size=3))
    return points, draw(distributions(len(points))), [draw(rows) for _ in points], sample


def test_negative_covariance_breaks_theorem_3():
    problem = FiniteProblem(
        [0, 1],
        ["1/4", "3/4"],
        [["3/5", 0, "2/5"], ["3/5", "2/5", 0]],
        [0],
        deviations=[[0, 0, 0], ["1/100", "2/5", "2/5"]],
    )
    assert problem.hypotheses == {"H": True, "H'": True, "H*": False}
    assert (problem.covariance, problem.risk, problem.bayes_risk) == (F(-1, 25), F(3, 5), F(2, 5))
    main = problem.bounds["neighbors.main"]
    assert (main.larger, main.unmet, main.holds) == (F(141, 250), ("H*",), False)
    assert problem.bounds["beyond.unconditional"].larger == F(141, 250) + F(3, 50)


def test_fixed_labels_can_exceed_the_bound():
    problem = FiniteProblem([0], [1], [[0.75, 0.25]], [0], labels=[1])
    assert (problem.labelled_risk, problem.bounds["neighbors.main"].larger) == (F(3, 4), F(3, 8))


def test_ties_go_to_the_earlier_entry_and_the_lower_class():
    rows = [[1, 0], [0.5, 0.5], [0, 1]]
    problem = FiniteProblem([0, 1, 2], [0, 1, 0], rows, [2, 0])
    assert (problem.nearest, problem.ties(1)) == ((0, 2, 2), [2, 0])
    assert problem.bayes_classes == (0, 0, 1)


def test_a_finite_space_has_indices_for_points():
    space = FiniteSpace([[0, 2, 1], [2, 0, 2], [1, 2, 0]])
    problem = FiniteProblem(range(3), ["1/3"] * 3, [[1, 0], [0, 1], [1, 0]], [1, 2], space)
    assert (problem.nearest, problem.risk) == ((2, 1, 2), 0)


def test_increasing_deviations_never_fall_with_distance():
    rows = [[1, 0], [0.5, 0.5], [0.75, 0.25], [1, 0]]
    problem = FiniteProblem([0, 1, -1, 2], [0.25] * 4, rows, [0], deviations="increasing")
    assert [row[0] for row in problem.deviations] == [0, 0.5, 0.5, 0.5]
    assert [row[0] for row in problem.gaps] == [0, 0.5, 0.25, 0]


@pytest.mark.parametrize(
    ("far", "holder", "holds"),
    [
        ([3, 4], ("1/10", 1), True),
        ([3, 4], (F(1, 10) - F(1, 10**80), 1), False),
        ([8, 0], ("1/4", "1/3"), True),
        ([8, 0], (F(1, 4) - F(1, 10**80), "1/3"), False),
        ([8 + F(1, 10**80), 0], ("1/4", "1/3"), True),
        ([8 - F(1, 10**80), 0], ("1/4", "1/3"), False),
        ([1, 1], ([1, 0.1], 0.3), False),
        ([1, 0], (0.5, 0.3), True),
    ],
)
def test_holder_constants_are_checked_exactly(far, holder, holds):
    problem = FiniteProblem([[0, 0], far], [0.5, 0.5], [[1, 0], [0.5, 0.5]], [0], holder=holder)
    assert problem.hypotheses["H"] == holds == problem.bounds["neighbors.main"].applicable


def test_holder_deviations_keep_their_roots():
    problem = FiniteProblem(**PAIR | {"points": [[0, 0], [1, 1]]}, holder=([0.5, 5], 1))
    assert problem.deviations[1] == (Exact.sqrt("1/2"), 1)
    assert "class 0 differs by 1 between point 1" in problem.failures["H"]


@given(arguments(), st.sampled_from([{}, {"deviations": "increasing"}, {"holder": (0.5, "2/3")}]))
def test_every_applicable_bound_holds(arguments, options):
    problem = FiniteProblem(*arguments, **options)
    for bounds in [problem.bounds, *map(problem.local_bounds, range(len(problem)))]:
        assert all(bound.holds for bound in bounds.values() if bound.applicable)


@given(arguments())
def test_the_risk_is_the_average_over_the_samples_labels(arguments):
    *_, rows, sample = arguments
    average = sum(
        prod(rows[s][label] for s, label in zip(sample, labels, strict=True))
        * FiniteProblem(*arguments, labels=labels).labelled_risk
        for labels in product(range(len(rows[0])), repeat=len(sample))
    )
    assert FiniteProblem(*arguments).risk == average


@given(arguments())
def test_the_interval_holds_the_bayes_risk(arguments):
    problem = FiniteProblem(*arguments)
    low, high = bayes_interval(problem.risk, problem.classes, max(problem.class_deviations))
    assert low <= problem.bayes_risk <= high
    if problem.hypotheses["H*"]:
        given = problem.risk, problem.classes, problem.bayes_deviation
        assert bayes_interval(*given, assume_covariance=True)[0] <= problem.bayes_risk


def test_the_interval_inverts_cover_and_hart():
    assert bayes_interval("7/32", 2, 0) == (F(1, 8), F(7, 32))
    with pytest.raises(InputError, match="no problem with 2 classes"):
        bayes_interval("0.9", 2, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"masses": [0.5, 0.25]}, "masses: the entries must sum to 1, but sum to 0.75"),
        ({"masses": [0.1, 0.9]}, "a float means its binary value"),
        ({"masses": [1.5, -0.5]}, "masses, entry 0: 1.5 is not between 0 and 1"),
        ({"masses": [1]}, "masses: 2 entries are needed, not 1"),
        ({"probabilities": [[1, 0], [1, 1]]}, "probabilities, row 1: the entries must sum to 1"),
        ({"probabilities": [[1, 0], [np.nan, 1]]}, "row 1, entry 0: NaN"),
        ({"probabilities": [[1, 0], [1, 0, 0]]}, "row 1: 2 entries are needed, not 3"),
        ({"probabilities": [[1], [1]]}, "at least two classes"),
        ({"probabilities": [0.5, 0.5]}, "row 0: a list is needed"),
        ({"sample": []}, "sample: the list is empty"),
        ({"sample": [-1]}, "sample, entry 0: -1 is not an index from 0 to 1"),
        ({"sample": [True, False]}, "True is not an index"),
        ({"labels": [2]}, "labels, entry 0: 2 is not an index from 0 to 1"),
        ({"points": [3, 3]}, "points 0 and 1 coincide"),
        ({"points": [0, np.nan]}, "row 1"),
        ({"holder": (1, 0)}, "alpha: each must be above 0"),
        ({"holder": (1, 1), "deviations": "increasing"}, "not both"),
        ({"deviations": "loose"}, "'loose' is not"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        FiniteProblem(**PAIR | change)


def test_the_lower_bound_on_the_bayes_risk_is_reached_with_no_deviation():
    problem = FiniteProblem([0], [1], [["3/4", "1/4"]], [0])
    assert problem.bounds["beyond.bayes-lower"].smaller == problem.bayes_risk == F(1, 4)


def test_increasing_deviations_go_by_distance_and_not_by_order():
    rows = [[1 - share, share] for share in map(F, ("0", "0.1", "0.3", "0.2", "0.4"))]
    problem = FiniteProblem([0, 3, -1, 1, 4], ["0.2"] * 5, rows, [0], deviations="increasing")
    assert [row[0] for row in problem.deviations] == [F(n, 10) for n in (0, 3, 3, 3, 4)]


def test_a_problem_on_a_graph():
    graph = Graph([("a", "b", 1), ("b", "c", 5)])
    rows = [[1, 0], ["1/2", "1/2"], [0, 1]]
    problem = FiniteProblem(["c", "b", "a"], ["1/3"] * 3, rows, [0, 2], graph)
    assert problem.nearest == (0, 2, 2) and problem.distances == (0, 1, 0)
    assert problem.risk == F(1, 6) and problem.labels is None


def test_holder_deviations_at_fractional_distances():
    problem = FiniteProblem(**PAIR | {"points": [0, "1/4"]}, holder=([1, 0], "1/2"))
    assert problem.deviations == ((0, 0), (F(1, 2), 0))
    assert FiniteProblem(**PAIR, holder=(0, "1/3")).deviations == ((0, 0), (0, 0))
