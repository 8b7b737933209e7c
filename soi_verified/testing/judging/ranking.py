"""A search's answers beside the exact neighbours, with ties and rounding counted fairly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.judging.tolerance import farthest
from soi_verified.testing.options import Options


@dataclass(frozen=True)
class Ranking:
    """Matrices with a row for each query, and a column for each place."""

    case: Case
    options: Options
    chosen: Array
    found: Array
    """The distances to those chosen."""
    order: Array
    least: Array
    """The distances to the exact neighbours, in `order`."""

    @classmethod
    def of(
        cls,
        search: NearestNeighbor,
        chosen: Array,
        case: Case,
        options: Options,
        progress: Progress = None,
    ) -> "Ranking":
        order = search.nearest(case.queries, chosen.shape[1], progress=progress)
        least = search.distances(case.queries, order)
        found, rows = least.copy(), np.flatnonzero((chosen != order).any(axis=1))
        found[rows] = search.distances(case.queries[rows], chosen[rows])
        return cls(case, options, chosen, found, order, least)

    @cached_property
    def repeated(self) -> Array:
        """Where an index has occurred before in its row."""
        places = self.chosen.argsort(axis=1, kind="stable")
        again = np.diff(np.take_along_axis(self.chosen, places, axis=1), prepend=-1) == 0
        repeated = np.empty_like(again)
        np.put_along_axis(repeated, places, again, axis=1)
        return np.asarray(repeated)

    @cached_property
    def passed(self) -> Array:
        """Where a new point is, within rounding, as near as the one that belongs in its place."""
        return np.asarray((self.found <= self._farthest(self.least)) & ~self.repeated)

    @cached_property
    def hits(self) -> Array:
        """How many of each query's neighbours were found, in any order.

        A point that ties with the last can stand in for that one, but not for a nearer one.
        """
        last, new = self.least[:, -1:], ~self.repeated
        inner = (new & (self._farthest(self.found) < last)).sum(axis=1)
        within = (new & (self.found <= self._farthest(last))).sum(axis=1)
        open_places = (self._farthest(self.least) >= last).sum(axis=1)
        return np.asarray(np.minimum(within, inner + open_places))

    def _farthest(self, distances: Array) -> Array:
        return farthest(distances, self.case, self.options)
