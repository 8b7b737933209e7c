from fractions import Fraction as F
from itertools import combinations, product
from math import comb, isqrt, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from soi_verified import InputError
from soi_verified.oracle.covering import Box, FiniteDomain, HammingCube, sets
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
    monkeypatch.setattr(sets, "_solve", lambda *_: ([0], True))
    balls = grid_distances(5) <= 1
    cover = sets.smallest_cover(balls, time_limit=1)
    assert balls[list(cover.centres)].any(axis=0).all()
    assert not cover.optimal


@pytest.mark.parametrize(("length", "symbols", "places"), [(30, 2, 9), (20, 3, 8), (16, 7, 9)])
def test_a_long_cube_gets_the_bound_of_lovasz_and_stein(length, symbols, places):
    volume = sum(comb(length, r) * (symbols - 1) ** r for r in range(places + 1))
    cube = HammingCube(length, symbols)
    cube.covering_number(F(2, length))  # Volumes are built on the earlier ones.
    expected = int(symbols**length / volume * (1 + log(volume)))
    assert cube.covering_number(F(places, length)) == expected


def test_a_short_cube_leaves_places_free():
    assert [HammingCube(3, 5).covering_number(F(places, 3)) for places in (0, 3)] == [125, 1]


def test_a_box_is_covered_alike_wherever_it_lies():
    for metric in ("euclidean", "manhattan", "chebyshev"):
        here, there = Box([(0, 7), (0, 2)], metric), Box([(5, 12), (-3, -1)], metric)
        assert here.covering_number("0.3") == there.covering_number("0.3")
    assert Box([(2, 2)]).covering_number(0) == 1


def test_a_long_box_is_cut_into_near_cubes():
    # Cells of 1 by 1 reach √2/2.
    assert Box([(0, 100), (0, 1)]).covering_number(Exact.sqrt(F(1, 2))) == 100
    # Here cubes would take 2 by 2, and one cell is enough.
    assert Box([(0, 3), (0, 4)]).covering_number(F(5, 2)) == 1


def test_an_irrational_radius_is_never_rounded_up():
    just_under_half = F(1, 2) - Exact.sqrt(2) / 10**40
    assert Box([(0, 1)], "chebyshev").covering_number(just_under_half) == 2


def test_a_cover_cut_short_is_not_called_optimal(monkeypatch):
    balls = grid_distances(5) <= 1
    best = list(sets.smallest_cover(balls, time_limit=600).centres)
    monkeypatch.setattr(sets, "_solve", lambda *_: (best, False))
    cover = sets.smallest_cover(balls, time_limit=0.5)
    assert cover.upper == 7 and not cover.optimal


def test_the_solver_is_given_the_time_limit():
    # The covering number of this cube is an open problem.
    cover = HammingCube(10).cover(F(1, 10), time_limit=0.1)
    assert cover.lower <= 107 <= cover.upper and not cover.optimal


def test_counting_shows_a_cover_optimal_without_the_solver():
    cycle = np.abs((np.subtract.outer(range(7), range(7)) + 3) % 7 - 3)
    cover = sets.smallest_cover(cycle <= 1, time_limit=0)
    assert (cover.lower, cover.upper, cover.optimal) == (2, 3, True)


def test_a_ball_may_hold_more_points_than_a_byte_counts():
    balls = np.eye(257, dtype=bool)
    balls[3, :256] = balls[:256, 3] = True
    assert sets.greedy_centres(balls) == [3, 256]
