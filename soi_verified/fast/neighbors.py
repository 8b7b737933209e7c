"""Short lists that are sure to hold every nearest prototype."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from math import isqrt
from time import thread_time
from timeit import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.lattice import Lattice
from soi_verified.fast.rulers import ALL, HUGE, Floats, Indices, NormRuler, Ruler, tiles, whole_rows
from soi_verified.fast.screen import Screen

_TREE_DIMENSIONS = 15
_TREE_COUNTS = (2, 4, 17)  # Neighbours to ask for, until the last is clearly not the nearest.
_TREE_POINTS = 600  # For fewer, a tree does not repay its building.
_TREE_COST = 600  # Of a query, in distances for each dimension.
_TREE_SLACK = 2.0**-30  # Far more than the tree's rounding of distances to its boxes.
_SHORT = 32  # The longest list that the screen hands on.
_SLABS = 16
_MOST_SORTED = 2**22  # Coordinates among which to look for equal points.

Stage = Callable[[Floats], tuple[Indices, Indices]]
"""Gives (row, prototype) pairs: for each query its whole short list, or nothing."""


class Pairs(NamedTuple):
    """Query `rows[i]` may be nearest to prototype `which[i]`. Sorted by row, then by prototype."""

    rows: Indices
    which: Indices
    measured: Floats


class NeighborFilter:
    """Finds the nearest of the prototypes `among`, or the few that might be."""

    def __init__(self, ruler: Ruler, among: Indices) -> None:
        self.ruler = ruler
        self.among = among
        self._blur = float(ruler.blur[among].max())
        self._screens: dict[Any, Screen] = {}
        if isinstance(ruler, NormRuler) and len(among) * ruler.dimension <= _MOST_SORTED:
            self.among = among[ruler.firsts(among)]  # Of equal points, only the first can win.

    def plan(self, sample: Floats | None) -> tuple[list[Stage], int]:
        """The stages that suit queries like the sample, and a query's cost in distances.

        Whether a tree pays turns on the shape of the data, so it races the screen on the sample.
        """
        ruler, count = self.ruler, len(self.among)
        if not isinstance(ruler, NormRuler):
            return [], count
        screens: list[Stage] = []
        if ruler.name == "euclidean":
            screens = [partial(self._from_screen, ruler, dtype) for dtype in Screen.dtypes(ruler)]
        elif sample is not None and self._lattice:
            screens = [partial(self._from_lattice, self._lattice)]
        if ruler.dimension > _TREE_DIMENSIONS or count < _TREE_POINTS:
            return screens, count
        on_grid = sample is not None and ruler.faithful(sample).all()  # Then ties are common.
        trees: list[Stage] = [
            partial(self._from_tree, ruler, asked) for asked in _TREE_COUNTS[int(on_grid) :]
        ]
        tree_wins = not screens or count >= _TREE_POINTS * 4 ** (ruler.dimension - 1)
        if not tree_wins and sample is not None:
            tree_wins = _time(trees[0], sample) < _time(screens[0], sample)
        return (trees, _TREE_COST * ruler.dimension) if tree_wins else (screens, count)

    def search(
        self, stages: list[Stage], placed: NDArray[Any]
    ) -> Iterator[tuple[Indices, Indices, Floats, dict[int, list[int]]]]:
        """In batches: rows, a nearest prototype for each, and the least measured distance.

        The dictionary maps each undecided row to all the prototypes that may be nearest.
        """
        for pairs in self._shortlists(stages, placed):
            starts = np.flatnonzero(np.diff(pairs.rows, prepend=-1))
            rows = pairs.rows[starts]
            if len(starts) == len(pairs.rows):
                yield rows, pairs.which, pairs.measured, {}
                continue
            least = np.minimum.reduceat(pairs.measured, starts)
            sizes = np.diff(starts, append=len(pairs.rows))
            group = np.repeat(np.arange(len(rows)), sizes)
            faithful = sizes > 1  # For the others, it makes no difference.
            faithful[faithful] = self.ruler.faithful(placed.take(rows[faithful], axis=0))
            close = pairs.measured <= np.where(faithful, least, self._reach(least))[group]
            which, counts = pairs.which[close], np.bincount(group[close])
            firsts = counts.cumsum() - counts
            undecided = {
                int(rows[i]): which[firsts[i] : firsts[i] + counts[i]].tolist()
                for i in np.flatnonzero((counts > 1) & ~faithful)
            }
            yield rows, which[firsts], least, undecided

    def contenders(self, placed: NDArray[Any]) -> list[int]:
        """All the prototypes that may be nearest to one query, repeated ones included."""
        measured = self.ruler.table(placed, ALL)[:, 0]
        return np.flatnonzero(measured <= self._reach(measured.min())).tolist()

    @cached_property
    def _lattice(self) -> Lattice | None:
        return Lattice.build(self.ruler, self.among)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.ruler.prototypes[self.among], leafsize=16)

    def _reach(self, least: Any) -> Floats:
        """No nearest prototype measures more than this, if some prototype measures `least`."""
        reach = bounds.outer_radius(least, self.ruler.relative, self._blur)
        return np.where(reach < HUGE, reach, np.inf)

    def _shortlists(self, stages: list[Stage], placed: NDArray[Any]) -> Iterator[Pairs]:
        """Each stage lists for the rows that it can, and a full table serves the rest."""
        left = np.arange(len(placed))
        for stage in stages:
            assert isinstance(self.ruler, NormRuler)
            rows, which = stage(placed)
            order = np.argsort(rows * len(self.among) + which, kind="stable")
            rows, which = rows[order], self.among[which[order]]
            yield Pairs(left[rows], which, self.ruler.pairs(placed, rows, which))
            unlisted = np.bincount(rows, minlength=len(left)) == 0
            if not unlisted.any():
                return
            left, placed = left[unlisted], placed[unlisted]
        among = ALL if len(self.among) == len(self.ruler.blur) else self.among
        for tile in tiles(len(left), len(self.among), 16):
            table = self.ruler.table(placed[tile], among)
            places = np.flatnonzero(table <= self._reach(table.min(axis=0)))
            places = places[np.argsort(places % table.shape[1], kind="stable")]
            which, rows = np.divmod(places, table.shape[1])
            yield Pairs(left[tile][rows], self.among[which], table[which, rows])

    def _from_tree(self, ruler: NormRuler, count: int, placed: Floats) -> tuple[Indices, Indices]:
        near = np.flatnonzero(whole_rows(np.abs(placed - ruler.center) < HUGE**0.5))
        measured, which = self._tree.query(placed.take(near, axis=0), count, p=ruler.order)
        reach = self._reach(measured[:, 0]) * (1 + _TREE_SLACK)
        reach[measured[:, -1] <= reach] = -1  # This list may go on, so none of it is given.
        places = np.flatnonzero(measured <= reach[:, None])
        return near[places // count], which.take(places)

    def _from_lattice(self, lattice: Lattice, placed: Floats) -> tuple[Indices, Indices]:
        cells, far = lattice.snap(placed)
        blur = lattice.blur.max()
        lists = []
        for tile in tiles(len(cells), len(self.among)):
            table = lattice.between(cells[tile], lattice.prototypes)
            limits = bounds.outer_radius(table.min(axis=1), lattice.relative, blur)
            limits[far[tile]] = -1
            places = np.flatnonzero(table <= limits.astype(table.dtype)[:, None])
            rows, which = np.divmod(places, len(self.among))
            keep = _short(rows)
            lists.append((rows[keep] + tile.start, which[keep]))
        rows, which = np.concatenate(lists, axis=1)
        return rows, which

    def _from_screen(self, ruler: NormRuler, dtype: Any, placed: Floats) -> tuple[Indices, Indices]:
        count = len(self.among)
        slabs = min(_SLABS, isqrt(count))
        height = -(-count // slabs)
        if dtype not in self._screens:
            screen = Screen(ruler, np.resize(self.among, slabs * height), dtype)
            screen.aim(0, np.ones(slabs * height))
            self._screens[dtype] = screen
        screen = self._screens[dtype]
        underflow = 2.0**-60 * screen.extent**2
        lists = []
        for tile, _, table, squares in screen.products(placed, slabs * height):
            # One pass folds the table into its least slab, and only a few places are reopened.
            stacked = table.reshape(slabs, -1)
            folded = stacked.min(axis=0).reshape(height, -1)
            least = folded.min(axis=0).astype(float) + underflow
            most = bounds.longest_square(
                least, screen.error, squares * np.float64(1 + screen.error)
            )
            limits = (self._reach(np.sqrt(most)) ** 2 + underflow).astype(dtype)
            places = np.flatnonzero(folded <= limits)
            places = places[_short(places % len(limits))]
            slab, found = np.nonzero(stacked[:, places] <= limits[places % len(limits)])
            which, rows = np.divmod(places[found], len(limits))
            which += slab * height
            keep = _short(rows) & (which < count)
            lists.append((rows[keep] + tile.start, which[keep]))
        rows, which = np.concatenate(lists, axis=1)
        return rows, which


def _time(stage: Stage, sample: Floats) -> float:
    return min(repeat(partial(stage, sample), timer=thread_time, repeat=2, number=1))


def _short(rows: Indices) -> NDArray[np.bool_]:
    return np.asarray(np.bincount(rows)[rows] <= _SHORT)
