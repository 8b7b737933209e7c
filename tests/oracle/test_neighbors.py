from dataclasses import MISSING, fields
from fractions import Fraction as F

import numpy as np
import pytest

from soi_verified import InputError, NearestNeighbor, SphereClassifier, distance
from soi_verified.fast.norms import NormRule
from soi_verified.oracle.spaces import Norm


def nearest(points, queries):
    return NearestNeighbor(points, range(len(points))).nearest(queries).tolist()


def test_cancellation():
    assert nearest([[1.7e9], [1.7e9 + 3]], [[1.7e9 + 2]]) == [1]
    assert nearest(np.float32([[8194], [8195]]), np.float32([[8195], [8194]])) == [1, 0]


@pytest.mark.parametrize("count", [255, 256, 257, 999, 1000])
def test_the_size_of_a_batch_does_not_matter(count):
    points, queries = np.zeros((2, 128), np.float32), np.zeros((count, 128), np.float32)
    points[:, 0], queries[:, 0] = [20000, 20003], 20002
    assert nearest(points, queries) == [1] * count


@pytest.mark.parametrize("columns", [15, 16])
def test_the_dimension_does_not_matter(columns):
    points = np.zeros((40, columns))
    points[:, 0] = 1.7e9 + 3 * np.arange(40)
    assert nearest(points, points) == list(range(40))


@pytest.mark.parametrize("filtered", [True, False])
def test_ties_go_to_the_lowest_index(filtered):
    model = NearestNeighbor(np.arange(100)[::-1], np.arange(100) % 3, filtered=filtered)
    midpoints = np.arange(0, 99, 7) + 0.5
    assert [model.ties(x) for x in midpoints] == [[98 - i, 99 - i] for i in range(0, 99, 7)]
    assert model.nearest(midpoints).tolist() == [98 - i for i in range(0, 99, 7)]
    assert model.ties(F(1, 2) - F(1, 10**30)) == [99]


def test_repeated_points_all_tie():
    model = NearestNeighbor([5, 1, 1, 5, 1], list("abcde"))
    assert (model.ties(0), model.ties(3)) == ([1, 2, 4], [0, 1, 2, 3, 4])
    assert model.predict([0, 9]).tolist() == ["b", "a"]


def test_unsigned_integers_do_not_wrap():
    assert nearest(np.uint8([[16], [100]]), np.uint8([[0]])) == [0]


def test_memory_layout():
    points = np.asfortranarray([[0.0, 10.0], [1.0, 11.0]])
    assert nearest(points, points) == [0, 1]
    assert nearest(points[::-1], [[0, 10]]) == [1]


def test_labels_keep_their_types():
    assert NearestNeighbor([0, 1], [1, "one"]).predict([0, 1]).tolist() == [1, "one"]


def test_one_point_and_no_queries():
    assert nearest([[3, 4]], [[0, 0], [1e308, -1e308]]) == [0, 0]
    assert nearest([[3, 4]], []) == []


def test_nan_is_named():
    with pytest.raises(InputError, match="points, row 1, column 0: NaN"):
        nearest([0, np.nan], [0])


def test_top_k_is_nearest_first_and_then_by_index():
    model = NearestNeighbor([5, 1, 3, 1, 3, 1])
    assert model.nearest([2, 4.5], k=4).tolist() == [[1, 2, 3, 4], [0, 2, 4, 1]]
    assert model.nearest([2], k=1).shape == (1, 1) and model.nearest([], k=3).shape == (0, 3)


@pytest.mark.parametrize("k", [0, -1, 3, 1.0, True, "2"])
def test_bad_k(k):
    with pytest.raises(InputError, match="k must be a whole number from 1 to 2"):
        NearestNeighbor([0, 1]).nearest([0], k=k)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300, F(1, 10**400), 10**400], ids=range(5))
def test_the_cosine_order_ignores_lengths_and_is_exact(scale):
    points = [[scale, 0], [3, 3], [scale, scale], [2**60, 2**60 + 1], [-1, 0]]
    model = NearestNeighbor(points, metric="cosine")
    assert model.nearest([[scale, scale], [0, 1]], 5).tolist() == [[1, 2, 3, 0, 4], [3, 1, 2, 0, 4]]
    assert model.ties([7, 7]) == [1, 2]


def test_a_zero_vector_has_no_cosine():
    with pytest.raises(InputError, match="points, row 1: a zero vector"):
        NearestNeighbor([[1, 0], [0, -0.0]], metric="cosine")
    with pytest.raises(InputError, match="queries, row 0: a zero vector"):
        NearestNeighbor([[1, 0]], metric="cosine").nearest([["0", "0.0"]])


def test_spheres_refuse_the_cosine():
    for metric in ("cosine", NearestNeighbor([[1]], metric="cosine").metric):
        with pytest.raises(InputError, match="not a metric"):
            SphereClassifier([[1, 0], [0, 1]], [1, -1], metric)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine", "hamming"])
@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_distances_to_chosen_points(metric, scale):
    points = np.array([[3, 4], [-1, 2], [3, 4 + 1e-9]]) * scale
    found = NearestNeighbor(points, metric=metric).distances(points[:1], [[2, 1, 0]])
    exact = [float(distance(points[0], point, metric)) for point in points[::-1]]
    assert found[0].tolist() == pytest.approx(exact, rel=1e-8, abs=0)


def test_a_norm_must_be_known_and_complete():
    with pytest.raises(InputError, match="unknown norm 'l3'"):
        Norm("l3")
    assert all(field.default is MISSING for field in fields(NormRule))
