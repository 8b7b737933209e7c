"""Each query's nearest prototypes, in order as far as floats can tell."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.nearest.lists import Lister, Listers
from soi_verified.fast.nearest.sieves import Shelf, kth_least
from soi_verified.fast.rulers import ALL, HUGE, Floats, Indices, NormRuler, Ruler, tiles


class Doubt(NamedTuple):
    """Prototypes that floats cannot put in order. They take the query's places from `place` on."""

    row: int
    place: int
    which: list[int]


class Found(NamedTuple):
    """For the queries `rows`: a row of prototypes each, and the least distances measured."""

    rows: Indices
    which: Indices
    measured: Floats
    doubts: list[Doubt]


class Plan(NamedTuple):
    wanted: int
    listers: list[Lister]
    among: Indices
    cost: int
    """Of a query, in distances."""


class NeighborFilter:
    """Finds the nearest of the prototypes `among`, or the few that might be."""

    def __init__(self, ruler: Ruler, among: Indices) -> None:
        self.ruler = ruler
        self._among = among
        self._blur = float(ruler.blur[among].max())
        self._copies = _earlier_copies(ruler, among)
        self._most_copies = int(self._copies.max()) + 1
        self._listers: dict[int, Listers] = {}
        self._shelf = Shelf()

    def plan(self, count: int, queries: int, sample: Floats | None) -> Plan:
        """For the `count` nearest to so many queries like the sample."""
        if not isinstance(self.ruler, NormRuler):
            return Plan(count, [], self._among, len(self._among))
        # Of equal points, only the first few can win.
        if (copies := min(count, self._most_copies)) not in self._listers:
            among = self._among[self._copies < copies]
            self._listers[copies] = Listers(self.ruler, among, self._shelf)
        listers, cost = self._listers[copies].plan(count, queries, sample)
        return Plan(count, listers, self._listers[copies].among, cost)

    def search(self, plan: Plan, placed: NDArray[Any]) -> Iterator[Found]:
        """Each lister serves the rows that it can, and a full table serves the rest."""
        left, count = np.arange(len(placed)), plan.wanted
        for lister in plan.listers:
            rows, which, floors = lister(placed)
            order = np.argsort(rows * len(self.ruler.blur) + which, kind="stable")
            rows, which = rows[order], which[order]
            measured = self.ruler.pairs(placed, rows, which)
            found = self._ordered(count, placed, rows, which, measured, floors)
            yield _renumbered(found, left)
            if len(found.rows) == len(left):
                return
            left, placed = np.delete(left, found.rows), np.delete(placed, found.rows, axis=0)
        among = ALL if len(plan.among) == len(self.ruler.blur) else plan.among
        for tile in tiles(len(left), len(plan.among), min(16, 1 + 2**20 // len(plan.among))):
            table = self.ruler.table(placed[tile], among)
            places = np.flatnonzero(table <= self._reach(kth_least(table, count)))
            places = places[np.argsort(places % table.shape[1], kind="stable")]
            which, rows = np.divmod(places, table.shape[1])
            pairs = rows, plan.among[which], table[which, rows]
            yield _renumbered(self._ordered(count, placed[tile], *pairs, np.inf), left[tile])

    def contenders(self, placed: NDArray[Any]) -> list[int]:
        """All the prototypes that may be nearest to one query, repeated ones included."""
        measured = self.ruler.table(placed, self._among)[:, 0]
        return list(self._among[measured <= self._reach(measured.min())].tolist())

    def _reach(self, measured: Any) -> Floats:
        """A prototype that measures more than this is farther than one that measures as given."""
        reach = bounds.outer_radius(measured, self.ruler.relative, self._blur)
        return np.where(reach < HUGE, reach, np.inf)

    def _ordered(
        self,
        count: int,
        placed: NDArray[Any],
        rows: Indices,
        which: Indices,
        measured: Floats,
        floors: Floats | float,
    ) -> Found:
        """The queries whose lists are complete. Pairs come sorted by row, then by prototype."""
        if count == 1 and (rows[1:] != rows[:-1]).all():  # No list needs sorting.
            floor = floors if isinstance(floors, float) else floors[rows]
            whole = (self._reach(measured) < floor) | np.isinf(floor)
            return Found(rows[whole], which[whole][:, None], measured[whole][:, None], [])
        sizes = np.bincount(rows, minlength=len(placed))
        starts = sizes.cumsum() - sizes
        crowded = np.flatnonzero(sizes[rows] > 1)
        keys = rows[crowded].astype(complex)
        keys.imag = measured[crowded]
        order = crowded[keys.argsort(kind="stable")]
        which[crowded], measured[crowded] = which[order], measured[order]

        done = np.flatnonzero(sizes >= count)
        reach = np.full(len(placed), -1.0)
        reach[done] = self._reach(measured[starts[done] + count - 1])
        done = done[((reach < floors) | np.isinf(floors))[done]]
        places = starts[done, None] + np.arange(count)

        # A chain links each pair to the next, if that may be as near.
        after = crowded[1:][rows[crowded[1:]] == rows[crowded[:-1]]]
        after = after[measured[after] <= reach[rows[after]]]
        after = after[measured[after] <= self._reach(measured[after - 1])]
        if after.size:
            unsure = np.zeros(len(placed), bool)
            unsure[rows[after]] = True
            unsure &= np.isin(np.arange(len(placed)), done, kind="table")
            unsure[unsure] = ~self.ruler.faithful(placed[unsure])
            after = after[unsure[rows[after]]]
        chains = np.split(after, np.flatnonzero(np.diff(after) > 1) + 1) if after.size else []
        doubts = [
            Doubt(int(rows[first]), int(first - starts[rows[first]]), which[first:end].tolist())
            for first, end in ((chain[0] - 1, chain[-1] + 1) for chain in chains)
        ]
        return Found(done, which[places], measured[places], doubts)


def _renumbered(found: Found, rows: Indices) -> Found:
    doubts = [doubt._replace(row=int(rows[doubt.row])) for doubt in found.doubts]
    return found._replace(rows=rows[found.rows], doubts=doubts)


def _earlier_copies(ruler: Ruler, among: Indices) -> Indices:
    """For each of the prototypes, how many before it are known to equal it."""
    copies = np.zeros(len(among), np.intp)
    if not isinstance(ruler, NormRuler) or ruler.rounded:
        return copies
    # Equal rows project alike but for rounding, and to miss a copy costs only time.
    ray = np.random.default_rng(0).random(ruler.dimension)
    runs = tiles(len(among), ruler.dimension)
    keys = np.concatenate([np.einsum("ij,j", ruler.rows(among[run]), ray) for run in runs])
    order = keys.argsort(kind="stable")
    twins = np.flatnonzero(np.diff(keys[order]) == 0) + 1
    same = np.zeros(len(among), bool)
    for run in tiles(len(twins), ruler.dimension):
        first, second = (ruler.prototypes[among[order[twins[run] - back]]] for back in (1, 0))
        same[twins[run]] = (first == second).all(axis=1)
    places = np.arange(len(among))
    copies[order] = places - np.maximum.accumulate(np.where(same, 0, places))
    return copies
