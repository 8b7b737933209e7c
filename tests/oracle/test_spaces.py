import itertools
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist

from soi_verified import InputError, NearestNeighbor, SphereClassifier
from soi_verified.oracle.covering import FiniteDomain
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Decimals
from soi_verified.oracle.spaces import FiniteSpace, Precomputed
from soi_verified.oracle.spaces.matrix import DistanceMatrix, NotAMetricError

root = Exact.sqrt


def test_square_and_condensed_matrices():
    square = FiniteSpace([[0, "0.5", 1], [F(1, 2), 0, 0.75], [1.0, "3/4", 0]])
    for space in (square, FiniteSpace([0.5, 1, 0.75])):
        assert (len(space), space.diameter) == (3, 1)
        assert [space.distance(*pair) for pair in [(0, 1), (2, 1), (2, 2)]] == [0.5, 0.75, 0]
    assert len(FiniteSpace([[0]])) == 1
    text = Decimals(np.array([[0, 0.1], [0.1, 0]]), lambda i: [["0", "0.1"], ["0.1", "0"]][i])
    assert FiniteSpace(text).diameter == F(1, 10)


@pytest.mark.parametrize(
    ("matrix", "message", "points"),
    [
        ([[0, -1], [-1, 0]], r"d\(0, 1\) = -1 is negative", (0, 1)),
        ([[0, 1], [1, 2]], r"d\(1, 1\) = 2 should be 0", (1, 1)),
        ([1, 1, 0], r"d\(1, 2\) = 0 although the points differ", (1, 2)),
        ([[0, 1], [2, 0]], r"d\(0, 1\) = 1 is not symmetric: d\(1, 0\) = 2", (0, 1)),
        ([1, 4, 2], r"\(0, 1, 2\) .*: d\(0, 2\) = 4 > d\(0, 1\) \+ d\(1, 2\) = 1 \+ 2$", (0, 1, 2)),
        ([1, 2, 4], "triangle", (1, 0, 2)),
        ([0.1, 0.1 + 0.2, 0.2], "= 0.30000000000000004 > .* looks like rounding", (0, 1, 2)),
        ([1e-30, 1 + 2**-52, 1], "looks like rounding", (0, 1, 2)),
        ([root(2), root(8) + F(1, 10**99), root(2)], "looks like rounding", (0, 1, 2)),
        ([10**400, 3 * 10**400, 10**400], "triangle", (0, 1, 2)),
        ([F(1, 10**400), F(3, 10**400), F(1, 10**400)], "triangle", (0, 1, 2)),
    ],
)
def test_the_broken_axiom_is_named(matrix, message, points):
    with pytest.raises(NotAMetricError, match=f"^not a metric: .*{message}") as caught:
        FiniteSpace(matrix)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.points, str(copy)) == (points, str(caught.value))


@pytest.mark.parametrize("scale", [1, 60, 2**62, F(1, 3**90), root(2), 10**400], ids=range(6))
@given(st.lists(st.integers(1, 4), min_size=6, max_size=6))
def test_the_triangle_check_agrees_with_brute_force(scale, entries):
    entries = [entry * scale for entry in entries]
    space = FiniteSpace(entries, check_triangles=False)
    d = space.between
    broken = [t for t in itertools.permutations(range(4), 3) if d(*t[::2]) > d(*t[:2]) + d(*t[1:])]
    if broken:
        with pytest.raises(NotAMetricError) as caught:
            FiniteSpace(entries)
        assert caught.value.points in broken
    else:
        assert FiniteSpace(entries).diameter == max(entries)


def test_floats_of_all_sizes_are_compared_exactly():
    space = FiniteSpace([2**-80, 1, 1, 1, 1, 2])
    assert space.distance(0, 1) == F(1, 2**80)
    for legs in [(1 + 2**-52, 2**-52 - 2**-90), (2**-52 - 2**-90, 1 + 2**-52)]:
        with pytest.raises(NotAMetricError):
            FiniteSpace([legs[0], 1 + 2**-51, legs[1]])


def test_one_bad_triple_in_a_large_space():
    matrix = np.full((1092, 1092), 2) - 2 * np.eye(1092, dtype=int)
    for i, j, value in [(1000, 7, 1), (7, 1091, 1), (1000, 1091, 3)]:
        matrix[i, j] = matrix[j, i] = value
    with pytest.raises(NotAMetricError, match=r"\(1000, 7, 1091\)"):
        FiniteSpace(matrix)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([1, 1], r"square matrix.*\(2,\)"),
        ([], "square matrix"),
        ([[0, 1, 1], [1, 0, 1]], "square matrix"),
        ([[0, 1], [np.nan, 0]], "row 1, column 0: NaN"),
        ([[0, "far"], [1, 0]], "row 0, column 1: 'far' is not a number"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(InputError, match=message):
        FiniteSpace(matrix)


@pytest.mark.parametrize("index", [3, -1, 0.5, 1 + F(1, 10**30)])
def test_points_are_indices(index):
    model = SphereClassifier([0, 2], [1, -1], FiniteSpace([1, 3, 2]))
    assert model.discriminants([[1], [F(2)]]) == [F(1, 3), -1]
    with pytest.raises(InputError, match=r"queries, row 1: .* is not an index from 0 to 2"):
        model.predict([0, index])
    with pytest.raises(InputError, match="one for each point"):
        model.predict([[0, 1]])


def test_distances_that_round_to_one_float():
    space = FiniteSpace([1, 1 + F(1, 10**30), 1])
    assert NearestNeighbor([2, 1], ["a", "b"], space).nearest([0]).tolist() == [1]


@pytest.mark.parametrize("count", [6, 40])
def test_precomputed_distances(count):
    random = np.random.default_rng(0)
    points, queries = random.integers(99, size=(count, 3)), random.integers(99, size=(99, 3))
    labels, across = np.resize([1, -1], count), cdist(queries, points, "cityblock")
    direct = SphereClassifier(points, labels, "manhattan")
    for matrix in (pdist(points, "cityblock"), cdist(points, points, "cityblock")):
        model = SphereClassifier(matrix, labels, "precomputed")
        assert model.radii == direct.radii
        assert model.predict(across).tolist() == direct.predict(queries).tolist()
        assert model.discriminants(across) == direct.discriminants(queries)
        nearest = NearestNeighbor(matrix, labels, "precomputed").nearest(across)
        assert nearest.tolist() == across.argmin(axis=1).tolist()


def test_precomputed_distances_are_checked():
    with pytest.raises(NotAMetricError, match="triple"):
        SphereClassifier([1, 4, 1], [1, -1, 1], "precomputed")
    with pytest.raises(NotAMetricError, match="symmetric"):
        SphereClassifier([[0, 1], [2, 0]], [1, -1], "precomputed")
    assert SphereClassifier([0, 1, 1], [1, 1, -1], "precomputed").radii == [1, 1, 1]
    model = SphereClassifier([1, 4, 1], [1, -1, 1], Precomputed(check_triangles=False))
    assert model.predict([[1, -0.0, 1]]).tolist() == [-1]
    with pytest.raises(InputError, match="row 1, column 2: a distance cannot be negative"):
        model.predict([[1, 1, 1], [1, 1, "-1e-999"]])
    with pytest.raises(InputError, match="no points"):
        model.metric.distance(0, 1)


def test_precomputed_distances_that_round_to_one_float():
    near = 1 + F(1, 10**30)
    model = NearestNeighbor([[0, 1], [1, 0]], [0, 1], "precomputed")
    assert model.nearest([[near, 1], [1, near], [1, 1]]).tolist() == [1, 0, 0]


def test_a_negative_distance_is_found_far_down():
    queries = np.ones((300_000, 2))
    queries[-1, 1] = -1
    with pytest.raises(InputError, match="queries, row 299999, column 1"):
        NearestNeighbor([[0, 1], [1, 0]], [0, 1], "precomputed").nearest(queries)


def test_exact_indices_are_checked_for_range_too():
    with pytest.raises(InputError, match="row 1: 2 is not an index"):
        NearestNeighbor([F(0), F(2)], [0, 1], FiniteSpace([1]))


def test_a_check_that_allows_rounding_does_not_excuse_the_exact_one():
    matrix = DistanceMatrix([0.1, 0.8, 0.7], "the distances")
    matrix.check_triangles(allow_rounding=True)
    with pytest.raises(NotAMetricError):
        matrix.check_triangles()


def test_triangles_are_checked_once(monkeypatch):
    space = FiniteSpace([1, 2, 1])
    monkeypatch.setattr(DistanceMatrix, "_suspects", None)
    assert FiniteDomain(space).diameter == 2


@pytest.mark.parametrize("unit", [1, F(1, 3), 2**40 + F(1, 7), 0.25, 2.0**-200])
def test_tight_triangles_need_no_exact_comparison(unit):
    line = np.abs(np.subtract.outer(range(30), range(30))).astype(object) * unit
    assert list(DistanceMatrix(line.tolist(), "line")._suspects(allow_rounding=False)) == []


@pytest.mark.parametrize("allow_rounding", [False, True])
def test_slack_triangles_of_roots_need_no_exact_comparison(allow_rounding):
    matrix = DistanceMatrix([root(2), root(3), root(5)], "roots")
    assert list(matrix._suspects(allow_rounding)) == []
