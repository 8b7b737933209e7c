"""The ways to list, for each query, prototypes among which are its nearest."""

from collections.abc import Callable
from functools import cached_property, partial
from time import thread_time
from timeit import repeat
from typing import Any

import numpy as np

from soi_verified.fast import bounds, sparse
from soi_verified.fast.lattice import Lattice
from soi_verified.fast.nearest import integers
from soi_verified.fast.nearest.lattice import LatticeSieve
from soi_verified.fast.nearest.sieves import MOST_NEIGHBORS, FloatSieve, Lists, Shelf
from soi_verified.fast.rulers import (
    FEW_DIFFERENCES,
    HUGE,
    Floats,
    Indices,
    NormRuler,
    whole_rows,
)
from soi_verified.fast.screen import Screen

_TREE_DIMENSIONS = 15
_TREE_EXTRAS = (1, 3, 16)  # More neighbours to ask for, until the last is clearly not wanted.
_TREE_POINTS = 600  # For fewer, a tree does not repay its building.
_TREE_COST = 600  # Of a query, in distances for each dimension.
_TREE_SLACK = 2.0**-30  # Far more than the tree's rounding of distances to its boxes.
_SIEVE_COST = 2**15  # The most that a query is said to cost, so that blocks of them are long.
_UNSCREENED = 2**15  # So few differences are taken sooner than a screen is run.
_SHORT = 32  # The longest list that sparse rows hand on, for each neighbour.
# Bytes repay their rounding from so many points and queries, and their library from so much work.
_BYTE_POINTS, _BYTE_QUERIES, _BYTE_WORK = 4096, 512, 2**34

Lister = Callable[[Floats], Lists]
"""Gives each query a list, or leaves it to the next."""


class Listers:
    """For the prototypes `among`, which are in rising order."""

    def __init__(self, ruler: NormRuler, among: Indices, shelf: Shelf) -> None:
        self.among = among
        self._ruler = ruler
        self._shelf = shelf
        self._blur = float(ruler.blur[among].max())
        self._asked = 0
        self._floats: dict[Any, FloatSieve] = {}

    def plan(self, count: int, queries: int, sample: Floats | None) -> tuple[list[Lister], int]:
        """Those that suit so many queries like the sample, and a query's cost in distances.

        Whether a tree pays turns on the shape of the data, so it races the screen on the sample.
        """
        ruler, size = self._ruler, len(self.among)
        self._asked += queries
        differences = size * ruler.dimension
        if queries * differences <= _UNSCREENED or self._asked * differences <= FEW_DIFFERENCES:
            return [], size
        screens, cost = self._screens(count, queries, many=sample is not None)
        if sparse.is_sparse(ruler):
            screens.insert(1, partial(self._from_supports, count))
        if ruler.dimension > _TREE_DIMENSIONS or size < _TREE_POINTS * count:
            return screens, cost
        on_grid = sample is not None and ruler.faithful(sample).all()  # Then ties are common.
        trees: list[Lister] = [
            partial(self._from_tree, count, extra) for extra in _TREE_EXTRAS[int(on_grid) :]
        ]
        tree_wins = not screens or size >= _TREE_POINTS * 4 ** (ruler.dimension - 1)
        if not tree_wins and sample is not None:
            tree_wins = _time(trees[0], sample) < _time(screens[0], sample)
        return (trees, _TREE_COST * ruler.dimension) if tree_wins else (screens, cost)

    def _screens(self, count: int, queries: int, *, many: bool) -> tuple[list[Lister], int]:
        ruler, size = self._ruler, len(self.among)
        if count > MOST_NEIGHBORS:
            return [], size
        listers: list[Lister] = []
        if ruler.rule.screen == "product":
            if self._bytes_pay(queries):
                listers.append(partial(self._bytes.lists, count))
            listers += [partial(self._from_floats, dtype, count) for dtype in Screen.dtypes(ruler)]
        elif many and self._lattice:
            listers.append(partial(self._lattice.lists, count))
        return listers, min(size, _SIEVE_COST)

    def _bytes_pay(self, queries: int) -> bool:
        size, dimension = len(self.among), self._ruler.dimension
        return (
            dimension in integers.DIMENSIONS
            and size >= _BYTE_POINTS
            and min(self._asked, 8 * queries) >= _BYTE_QUERIES
            and self._asked * size * dimension >= _BYTE_WORK
            and not sparse.is_sparse(self._ruler)
            and integers.session() is not None
        )

    @cached_property
    def _bytes(self) -> integers.ByteSieve:
        return integers.ByteSieve(self._ruler, self.among, self._shelf)

    @cached_property
    def _lattice(self) -> LatticeSieve | None:
        lattice = Lattice.build(self._ruler)
        return LatticeSieve(self._ruler, self.among, self._shelf, lattice) if lattice else None

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self._ruler.rows(self.among), leafsize=16)

    @cached_property
    def _supports(self) -> sparse.Supports:
        return sparse.Supports(self._ruler, self._ruler.by_size(self.among))

    def _from_floats(self, dtype: Any, count: int, placed: Floats) -> Lists:
        if dtype not in self._floats:
            self._floats.setdefault(dtype, FloatSieve(self._ruler, self.among, self._shelf, dtype))
        return self._floats[dtype].lists(count, placed)

    def _from_tree(self, count: int, extra: int, placed: Floats) -> Lists:
        ruler, asked = self._ruler, count + extra
        near = np.flatnonzero(whole_rows(np.abs(placed - ruler.center) < HUGE**0.5))
        measured, which = self._tree.query(placed.take(near, axis=0), asked, p=ruler.rule.order)
        reach = bounds.outer_radius(measured[:, count - 1], ruler.relative, self._blur)
        reach *= 1 + _TREE_SLACK
        reach[measured[:, -1] <= reach] = -1  # This list may go on, so none of it is given.
        places = np.flatnonzero(measured <= reach[:, None])
        return Lists(near[places // asked], self.among[which.take(places)])

    def _from_supports(self, count: int, placed: Floats) -> Lists:
        """All that share a column with the query, and the first few of the others."""
        lists = []
        for run, meets in self._supports.meetings(placed):
            head = meets[:, : count + meets.sum(axis=1).max()]
            head |= (~head).cumsum(axis=1) <= count
            rows, places = np.divmod(np.flatnonzero(meets), meets.shape[1])
            short = np.bincount(rows)[rows] <= _SHORT * count + len(self.among) // 16
            lists.append((rows[short] + run.start, places[short]))
        rows, places = np.concatenate(lists, axis=1)
        return Lists(rows, self._supports.which[places])


def _time(lister: Lister, sample: Floats) -> float:
    return min(repeat(partial(lister, sample), timer=thread_time, repeat=2, number=1))
