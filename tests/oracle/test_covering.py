from fractions import Fraction as F
from itertools import combinations, product
from math import isqrt, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from soi_verified import InputError
from soi_verified.oracle import covering_sets
from soi_verified.oracle.covering import Box, FiniteDomain, HammingCube
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import FiniteSpace

HAMMING = [1, 2, 2, 4, 7, 12, 16]  # OEIS A000983
GRID = [1, 2, 3, 4, 7, 10, 12, 16, 20]  # OEIS A350823


def grid_distances(n):
    points = list(product(range(n), repeat=2))
    return cdist(points, points, "cityblock")


@pytest.mark.parametrize(("n", "published"), [*enumerate(HAMMING, 1)])
def test_hamming_cubes(n, published):
    cube = HammingCube(n)
    cover = cube.cover(F(1, n), time_limit=600)
    assert cover.optimal and cover.lower <= cover.upper == published
    assert all(any((word ^ c).bit_count() <= 1 for c in cover.centres) for word in range(2**n))
    assert published <= cube.covering_number(F(1, n)) < 2 * published


@pytest.mark.parametrize(("n", "published"), [*enumerate(GRID, 1)])
def test_grid_graphs(n, published):
    distances = grid_distances(n)
    cover = FiniteDomain(distances).cover(1, time_limit=600)
    assert cover.optimal and cover.upper == published
    assert distances[list(cover.centres)].min(axis=0).max() <= 1
    assert all(distances[p, q] > 2 for p, q in combinations(cover.packing, 2))


def test_without_time_the_cover_is_not_called_optimal():
    cover = FiniteDomain(grid_distances(9)).cover(1, time_limit=0)
    assert cover.lower < 20 < cover.upper and not cover.optimal


def test_balls_are_closed_and_compared_exactly():
    near = 1 + F(1, 10**30)
    space = FiniteDomain([[0, 1, 2], [1, 0, near], [2, near, 0]])
    assert [space.covering_number(r) for r in (0, 1, near)] == [3, 2, 1]


@pytest.mark.parametrize(("length", "symbols"), [(4, 2), (5, 2), (3, 3), (2, 5)])
def test_quick_hamming_bounds_are_never_too_low(length, symbols):
    cube = HammingCube(length, symbols)
    for radius in (F(places, length) for places in range(length + 1)):
        assert cube.covering_number(radius) >= cube.cover(radius, time_limit=600).upper


def test_known_boxes():
    square = Box([(0, 1)] * 2)
    assert square.covering_number(Exact.sqrt(2) / 120) == 60**2
    assert square.covering_number(Exact.sqrt(2) / 120 - F(1, 10**9)) == 61**2
    assert Box([(0, 10), (0, 1), (3, 3)], "chebyshev").covering_number("1/2") == 10
    assert Box([(0, 1000), (0, "0.001")]).covering_number(1) == 501


@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=3),
    st.integers(1, 12),
    st.sampled_from(["euclidean", "manhattan", "chebyshev"]),
)
def test_a_grid_of_that_many_cells_does_cover_the_box(sides, halves, metric):
    box, radius = Box([(0, side) for side in sides], metric), F(halves, 2)

    def grids(count, axes):
        if axes == 1:
            return [(count,)]
        low = [n for n in range(1, isqrt(count) + 1) if count % n == 0]
        cuts = {*low, *(count // n for n in low)}
        return [(n, *rest) for n in cuts for rest in grids(count // n, axes - 1)]

    corners = (
        [F(side, 2 * n) for side, n in zip(sides, cuts, strict=True)]
        for cuts in grids(box.covering_number(radius), len(sides))
    )
    assert any(box.metric.distance(corner, [0] * len(sides)) <= radius for corner in corners)


def test_distances_that_floats_cannot_tell_apart():
    far, middle, near = (1 + F(n, 10**30) for n in (2, 1, 0))
    domain = FiniteDomain([[0, far, middle], [far, 0, near], [middle, near, 0]])
    assert domain.diameter == far
    assert [domain.covering_number(r) for r in (near - F(1, 10**30), near, middle)] == [3, 2, 1]


def test_high_dimensions_do_not_overflow():
    assert Box([(0, 1)] * 10_000).covering_number("1/2") == 100**10_000
    # The volume of a ball gives a lower bound of 0.53 bits a place at this radius.
    assert 0.53 < log(HammingCube(2000).covering_number("0.1"), 2) / 2000 < 0.54


def test_bad_input():
    squares = np.subtract.outer(range(3), range(3)) ** 2
    with pytest.raises(InputError, match=r"triple \(0, 1, 2\)"):
        FiniteDomain(FiniteSpace(squares, check_triangles=False))
    with pytest.raises(InputError, match="interval 2: it starts at 3"):
        Box([(0, 1), (3, 2)])
    with pytest.raises(InputError, match="negative"):
        HammingCube(3).covering_number(-1)
    with pytest.raises(InputError, match="radius 0"):
        Box([(0, 1)]).covering_number(0)


def test_a_solution_that_leaves_a_point_out_is_not_taken(monkeypatch):
    monkeypatch.setattr(covering_sets, "_solve", lambda *_: ([0], True))
    balls = grid_distances(5) <= 1
    cover = covering_sets.smallest_cover(balls, time_limit=1)
    assert balls[list(cover.centres)].any(axis=0).all()
    assert not cover.optimal
