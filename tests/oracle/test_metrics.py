import pickle
from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest

from soi_verified import InputError, NearestNeighbor, SphereClassifier
from soi_verified.oracle import metrics
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.metrics import distance
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spaces.matrix import NotAMetricError


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("euclidean l2 minkowski p Euclidean", Exact.sqrt(13)),
        ("manhattan cityblock l1", 5),
        ("chebyshev infinity", 3),
        ("hamming", F(2, 3)),
    ],
)
def test_names(names, expected):
    assert {distance([1, 5, 7], [3, 2, 7], name) for name in names.split()} == {expected}


def test_distances_that_fast_code_gets_wrong():
    assert distance(np.float32(8194), np.float32(8195)) == 1
    assert distance([0.5, 0.2, 0.3], [0.5, 0.2, 0.3]) == 0
    assert distance(np.uint8(0), np.uint8(16), "manhattan") == 16


def test_what_is_not_a_metric():
    with pytest.raises(InputError, match="unknown metric 'canberra': choose from chebyshev, "):
        distance(0, 1, "canberra")
    with pytest.raises(InputError, match=r"FiniteSpace\(matrix\)"):
        distance(0, 1, np.eye(2))


def test_strings():
    assert (
        distance("kitten", "sitting", "levenshtein") == distance("kitten", "sitting", "edit") == 3
    )
    assert distance("naïve", "naive", "hamming") == F(1, 5)
    assert distance("0.10", "00.1", "hamming") == F(3, 4)
    model = SphereClassifier([["cat"], ["horse"]], [1, -1], "levenshtein")
    assert model.discriminants(np.array(["cart", "house"])) == [F(3, 5), F(-4, 5)]
    with pytest.raises(InputError, match="queries, row 1: 3 is not a string"):
        model.predict(["a", 3])
    with pytest.raises(InputError, match="put a single point in a list"):
        model.predict("cat")
    with pytest.raises(InputError, match="row 1 has length 3, but row 0 has 2"):
        SphereClassifier(["ab", "abc"], [1, -1], "hamming")


def test_hamming_tells_apart_what_floats_merge():
    model = NearestNeighbor([[2**60, 0], [2**60 + 1, 0]], [0, 1], "hamming")
    assert model.nearest([[2**60 + 1, 0], [2**60, 5], [7, 7]]).tolist() == [1, 0, 0]


def test_graphs():
    graph = Graph(
        [("a", "b", 5), ("b", "a", "0.5"), ("a", "b", 7), ("b", (1, 2)), ("a", (1, 2), 2)]
    )
    assert graph.nodes == ["a", "b", (1, 2)]
    assert [graph.distance("a", node) for node in graph.nodes] == [0, F(1, 2), F(3, 2)]
    model = SphereClassifier(["a", (1, 2)], [1, -1], graph)
    assert model.discriminant("b") == F(1, 3)
    for node in ("z", ["a"]):
        with pytest.raises(InputError, match=r"queries, row 1: .* is not a node"):
            model.predict(["a", node])


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([], "at least one edge"),
        ([(0, 1), (2, 3)], "no path from 0 to 2"),
        ([(0, 1), (1, 2, 0)], "edge 1: the length must be positive, not 0"),
        ([(0, 1, np.nan)], "edge 0: NaN"),
        ([(0, 1), (2,)], r"edge 1: \(2,\) is not \(node, node, length\)"),
    ],
)
def test_bad_graphs(edges, message):
    with pytest.raises(InputError, match=message):
        Graph(edges)


def words(random):
    return ["".join(random.choice(list("abc"), random.integers(6))) for _ in range(90)]


def apart(a, b):
    return abs(a - b)


def ring(lengths):
    return Graph([(i, (i + 1) % 90, lengths[i % len(lengths)]) for i in range(90)])


@pytest.mark.parametrize(
    ("metric", "make"),
    [
        ("hamming", lambda random: list(map(tuple, random.integers(3, size=(90, 5)).tolist()))),
        ("levenshtein", words),
        (apart, lambda random: [F(int(i), 7) for i in random.permutation(90)]),
        (apart, lambda random: random.permutation(90).tolist()),
        (ring([1, 2]), lambda random: random.permutation(90).tolist()),
        (ring(["0.1", "0.2", 0.3]), lambda random: random.permutation(90).tolist()),
        (ring([2**60, 1]), lambda random: random.permutation(90).tolist()),
        (ring(["1e-400", "2e-400"]), lambda random: random.permutation(90).tolist()),
        (ring(["1e400", 1]), lambda random: random.permutation(90).tolist()),
        (
            FiniteSpace([F(3 + i % 4, 7) for i in range(90 * 89 // 2)]),
            lambda random: random.permutation(90).tolist(),
        ),
    ],
)
def test_the_filter_changes_no_result(metric, make):
    queries = make(np.random.default_rng(0))
    points = list(dict.fromkeys(queries))[:14]
    labels = np.resize([1, -1, -1], 14)
    fast, plain = (SphereClassifier(points, labels, metric, filtered=f) for f in (True, False))
    fast = pickle.loads(pickle.dumps(fast))
    values = plain.discriminants(queries)
    assert fast.radii == plain.radii
    assert fast.discriminants(queries) == values
    assert fast.predict(queries).tolist() == [1 if f >= 0 else -1 for f in values]
    assert fast.uncovered(queries).tolist() == plain.uncovered(queries).tolist()
    assert all(a <= f <= b for a, b, f in zip(*fast.enclose(queries), values, strict=True))
    fast, plain = (NearestNeighbor(points, labels, metric, filtered=f) for f in (True, False))
    assert fast.nearest(queries).tolist() == plain.nearest(queries).tolist()
    assert list(map(fast.ties, queries[-9:])) == list(map(plain.ties, queries[-9:]))


def test_a_function_of_any_points():
    model = SphereClassifier([{1, 2}, {3}], [1, -1], lambda a, b: F(len(a ^ b), len(a | b)))
    assert model.discriminant({1, 3}) == F(-1, 6)
    assert model.predict([{1}, {3, 4}]).tolist() == [1, -1]


@pytest.mark.parametrize("model", [SphereClassifier, NearestNeighbor])
def test_squared_distance_is_refused_with_its_triple(model):
    with pytest.raises(NotAMetricError, match=r"triple \(0, 1, 2\) .* = 4 > .* = 1 \+ 1$"):
        model([[0, 0], [1, 0], [2, 0]], [1, -1, 1], lambda a, b: ((a - b) ** 2).sum())


def test_a_function_that_returns_floats_may_round():
    points = [0.0, 0.1, 0.2, 0.7, 0.9]
    assert abs(0.9 - 0.0) > F(abs(0.2 - 0.0)) + F(abs(0.9 - 0.2))
    model = SphereClassifier(points, [1, 1, 1, -1, -1], lambda a, b: abs(a - b))
    assert model.radii[0] == 0.7
    with pytest.raises(NotAMetricError):
        SphereClassifier(points, [1, 1, 1, -1, -1], lambda a, b: F(abs(a - b)))
    with pytest.raises(NotAMetricError):
        SphereClassifier(points, [1, 1, 1, -1, -1], lambda a, b: abs(a - b) ** (1 + 1e-9))


def test_a_function_is_checked_on_a_spread_of_many_points(monkeypatch):
    monkeypatch.setattr(metrics, "MOST_CHECKED", 3)
    with pytest.raises(NotAMetricError, match=r"\(0, 4, 8\)"):
        NearestNeighbor(range(9), range(9), lambda a, b: (a - b) ** 2)
    with pytest.raises(NotAMetricError, match=r"d\(0, 4\) = -4 is negative"):
        NearestNeighbor(range(9), range(9), lambda a, b: a - b)


def test_bad_values_of_a_function():
    model = SphereClassifier([0, 1], [1, -1], lambda a, b: {7: -1, 8: None}.get(a, abs(a - b)))
    with pytest.raises(InputError, match="from 7 to 0: -1 is negative"):
        model.predict([7])
    with pytest.raises(InputError, match="from 8 to 0: None is not"):
        model.predict([8])
    with pytest.raises(InputError, match="queries, row 1: NaN"):
        model.predict([0, np.nan])


def test_a_function_sees_the_prototypes_as_they_were():
    points = np.array([[0], [4]])
    model = SphereClassifier(points, [1, -1], apart)
    points[:] = 9
    assert model.discriminant([1]) == F(1, 2)


def test_a_function_may_not_break_a_triangle_by_more_than_rounding():
    def stretched(x, y):
        return 0.0 if x == y else 2 + 2.0**-38 if {x, y} == {"a", "c"} else 1.0

    with pytest.raises(InputError, match="triangle"):
        SphereClassifier(["a", "b", "c"], [1, 1, -1], stretched)


@pytest.mark.filterwarnings("error")
def test_an_overflow_in_a_filter_is_silent():
    model = SphereClassifier([[0.0, 0.0], [1.0, 1.0]], [-1, 1])
    assert model.predict(np.full((300, 2), 1e300)).tolist() == [1] * 300


def test_a_function_may_put_prototypes_at_one_place():
    model = NearestNeighbor([1, -1, 5], range(3), lambda a, b: np.array([[abs(abs(a) - abs(b))]]))
    assert model.ties(2) == [0, 1]


def test_a_function_sees_tensors_as_they_were():
    class Tensor(SimpleNamespace):
        def detach(self):
            return self

        def clone(self):
            return Tensor(value=self.value)

    points = [Tensor(value=0), Tensor(value=9)]
    model = NearestNeighbor(points, [0, 1], lambda a, b: abs(a.value - b.value))
    points[0].value = 20
    assert model.nearest([Tensor(value=1)]).tolist() == [0]


def test_paths_that_floats_cannot_tell_apart():
    graph = Graph([("a", "x", F(2**53 + 1, 2)), ("b", "x", F(2**54 + 1, 4)), ("a", "b", "1/2")])
    halves = Graph([("a", "x", F(2**54 + 3, 2)), ("b", "x", F(2**54 + 1, 2))])
    for space in (graph, halves):
        assert NearestNeighbor(["a", "b"], [0, 1], space).nearest(["x"]).tolist() == [1]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_function_gets_the_rows_of_a_data_frame(frame):
    points, queries = frame({"x": [0, 9, 4], "y": [0, 9, 0]}), frame({"x": [5], "y": [1]})
    model = NearestNeighbor(points, range(3), lambda a, b: int(abs(a - b).sum()))
    assert model.nearest(queries).tolist() == [2]
