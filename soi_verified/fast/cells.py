"""In few dimensions, one measurement from its middle can label a whole cell of a grid.

An influence changes by at most the distance moved, over the radius. Cells that this does not
settle are halved, and the last of them keep a list of the spheres that reach them.
"""

from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from soi_verified.fast import bounds
from soi_verified.fast.depths import Shells, Test, Totals
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, Mask, NormRuler, tiles

_MOST_CELLS = 2**18
_MOST_PAIRS = 2**20  # Of a cell and a sphere, in one halving.
_PAIR_COST = 500  # A halving may measure one pair for so many pairs of a query and a sphere.
_LONGEST = 16  # Past this, a list takes longer to measure than a table.
_MIDDLE = (0.01, 0.99)  # Of the prototypes along each axis. Outliers would stretch the grid.
_SPARE = 1 + 2.0**-10


class Grid:
    """Starts as one cell round most of the prototypes. Threads share it, so it never changes.

    Cells are numbered as they are made, so the open ones come last. 0 stands for all outside.
    """

    def __init__(self, ruler: NormRuler, shells: Shells, enough: Test) -> None:
        self._ruler, self._shells, self._enough = ruler, shells, enough
        least, most = np.quantile(ruler.rows(np.s_[:: 1 + len(ruler.blur) // 4096]), _MIDDLE, 0)
        margins = (most - least) / 4 + 2.0**-12 * ruler.spread
        self._corner, self._steps = least - margins, most - least + 2 * margins
        self._rounding = 2.0**-48 * (np.abs(self._corner) + self._steps)
        self._numbers = np.pad(np.ones((1,) * ruler.dimension, np.int32), 1)
        self._totals = np.tile([0, 0, np.inf, np.inf], (2, 1))
        self._open = np.zeros((1, ruler.dimension), np.intp)
        self._sizes = np.array([len(shells.outer)])
        self._lists = np.arange(len(shells.outer))

    def refined(self, queries: int) -> Self:
        """As fine as so many queries repay."""
        grid, work = self, queries * len(self._shells.outer) // _PAIR_COST
        while 0 < (parts := grid._parts()).prod() * len(grid._lists) <= min(work, _MOST_PAIRS):
            if parts.prod() * grid._inside().size > min(8 * work, _MOST_CELLS):
                break
            grid = copy(grid)
            grid._halve(parts)
        return grid

    def totals(self, placed: Floats) -> Totals:
        """Those of each query's cell."""
        return Totals(*np.split(self._totals.take(self._cells(placed), axis=0).T, 2))

    def listed(self, placed: Floats) -> tuple[Mask, Indices]:
        """Which queries lie in an open cell with a short list, and where among the open cells."""
        places = self._cells(placed) - (len(self._totals) - len(self._open))
        served = places >= 0
        served[served] = self._sizes[places[served]] <= _LONGEST
        return served, places[served]

    def pairs(self, placed: Floats, among: Among = ALL) -> Iterator[Indices]:
        """In batches: the rows of those queries, above the spheres on their lists."""
        served, places = self.listed(placed)
        rows, starts = np.flatnonzero(served), self._sizes.cumsum() - self._sizes
        for run in tiles(len(rows), _LONGEST):
            sizes = self._sizes[places[run]]
            shifts = np.repeat(starts[places[run]] - (sizes.cumsum() - sizes), sizes)
            which = self._lists.take(np.arange(len(shifts)) + shifts)
            yield np.array([np.repeat(rows[run], sizes), which])

    def _cells(self, placed: Floats) -> Indices:
        places = np.zeros(len(placed), np.int32)
        for axis, side in enumerate(self._numbers.shape):
            steps = placed[:, axis] - self._corner[axis]
            steps /= self._steps[axis]
            steps += 1
            places *= side
            places += steps.clip(0, side - 1, out=steps).astype(np.int32)
        return np.asarray(self._numbers.take(places))

    def _inside(self) -> Indices:
        return np.asarray(self._numbers[(slice(1, -1),) * self._ruler.dimension])

    def _parts(self) -> Indices:
        """2 along the cells' longer sides, and 1 along the others."""
        return np.where(self._steps > self._steps.max() / 2, 2, 1)

    def _halve(self, parts: Indices) -> None:
        ruler, (sides, inner, longest, outer) = self._ruler, self._shells
        offsets = np.argwhere(np.ones(parts))
        cells = (parts * self._open + offsets[:, None]).reshape(-1, ruler.dimension)
        owners = np.repeat(np.arange(len(cells)), np.tile(self._sizes, len(offsets)))
        which = np.tile(self._lists, len(offsets))
        self._steps = self._steps / parts
        reach = ruler.lengths((self._steps / 2 + self._rounding)[None]) * _SPARE + ruler.blur.max()
        measured = ruler.pairs(self._corner + (cells + 0.5) * self._steps, owners, which)
        kept = np.flatnonzero(measured < (outer + reach)[which])
        owners, which, measured = owners[kept], which[kept], measured[kept]

        slack = bounds.accumulated(len(outer) + 8, bounds.UNIT)
        places = sides[1].astype(np.intp)[which] * len(cells) + owners
        totals = np.empty((2, 2 * len(cells)))
        for total, radii, sign in ((totals[0], inner, -1), (totals[1], outer, 1)):
            influences = ((radii + sign * reach)[which] - measured).clip(0, np.inf) / longest[which]
            total[:] = np.bincount(places, influences, len(total)) * (1 + sign * slack)
        settled = self._enough(Totals(*totals.reshape(2, 2, -1)))

        order, numbers = np.argsort(~settled, kind="stable"), self._inside()
        for axis, count in enumerate(parts):
            numbers = numbers.repeat(count, axis)
        numbers[tuple(cells[order].T)] = len(self._totals) + np.arange(len(cells))
        self._numbers = np.pad(numbers, 1)
        self._totals = np.vstack([self._totals, totals.reshape(4, -1).T.take(order, axis=0)])
        self._open, self._lists = cells[~settled], which[~settled[owners]]
        self._sizes = np.bincount(owners, minlength=len(cells))[~settled]
