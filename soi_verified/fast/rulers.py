"""Floating-point distances to a fixed set of prototypes, with a bound on their error."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property, reduce
from math import frexp
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.fast.bounds import UNIT, accumulated
from soi_verified.fast.norms import NormRule

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Among = Indices | slice
"""Some of the prototypes, or `ALL`."""
ALL = slice(None)

TINY = 2.0**-500
"""More than underflow can take from a distance."""
HUGE = 2.0**500
"""Less than any distance whose measurement overflows."""
FEW_DIMENSIONS = 12
"""Up to here, NumPy is quicker along columns than along rows."""
FEW_DIFFERENCES = 2**17
"""So few are taken sooner than a screen is set up, or SciPy is loaded."""

_TILE_ENTRIES = 2**18  # Larger tables leave the cache; smaller ones keep threads waiting.
_SLAB = 128  # Coordinates that are added up together. Short sums round less.
_LARGEST_COORDINATE = 2.0**990
_SHARP = 2.0**-12  # With more blur than this share of the spread, it pays to move the origin.
_PLAIN_SPREADS = (2.0**-20, 2.0**30)  # These need no rescaling, even for float32.


def unit(dtype: Any) -> float:
    return float(np.finfo(dtype).eps) / 2


def tiles(count: int, width: int, least: int = 1) -> Iterator[slice]:
    """Split `count` rows of this width into runs that fit the cache."""
    runs = max(1, round(count / max(least, _TILE_ENTRIES // width)))
    step = max(1, -(-count // runs))
    return (slice(start, start + step) for start in range(0, count, step))


def part_of(among: Among, run: slice) -> Among:
    return run if isinstance(among, slice) else among[run]


def whole_rows(cells: Mask) -> Mask:
    """`cells.all(axis=1)`, which NumPy is slow at when rows are short."""
    if cells.shape[1] > FEW_DIMENSIONS:
        return np.asarray(cells.all(axis=1))
    rows = np.ones(len(cells), bool)
    rows[np.flatnonzero(~cells) // cells.shape[1]] = False
    return rows


class Ruler(ABC):
    """Measures a distance d to prototype j as D, where |d − D| ≤ relative·D + blur[j].

    The two constants have room to spare for a few more roundings, in the formulas that use them.
    """

    cost = 1
    """What one measurement takes, counted in those that compiled code makes."""
    dtype: Any = np.float64

    def __init__(self, prototypes: Any, roundings: int = 1, *, faithful: bool = False) -> None:
        self.prototypes = prototypes
        self.relative: float = accumulated(roundings + 8, unit(self.dtype))
        self.blur = np.full(len(prototypes), TINY)
        self.is_faithful = faithful

    def place(self, points: Any) -> NDArray[Any]:
        """Points in the form that `table` takes."""
        return np.asarray(points)

    @abstractmethod
    def table(self, placed: NDArray[Any], which: Among) -> Floats:
        """D, with a row for each chosen prototype and a column for each point."""

    def pairs(self, placed: NDArray[Any], rows: Indices, which: Indices) -> Floats:
        """D between each of the rows and the prototype that goes with it."""
        cells = zip(rows[:, None], which[:, None], strict=True)
        return np.array([self.table(placed[row], index).item() for row, index in cells])

    def unscaled(self, measured: Floats) -> Floats:
        """Measurements as distances in the metric's own units."""
        return measured

    def faithful(self, placed: NDArray[Any]) -> Mask:
        """The points whose measurements compare, across all such points, just as distances do."""
        return np.full(len(placed), self.is_faithful)


class NormRuler(Ruler):
    """Sums over the differences of coordinates, in units where the prototypes' spread is modest.

    `rounded` says that prototypes or queries may be only the nearest floats to the true points,
    which are first moved, exactly, so that `origin` is at 0. The prototypes stay in the dtype that
    they came in, and `rows` gives some of them in these units.
    """

    def __init__(
        self, rule: NormRule, prototypes: NDArray[Any], origin: Any, *, rounded: bool
    ) -> None:
        self.rule = rule
        self.origin = origin
        self.rounded = rounded
        self.dimension = prototypes.shape[1]
        self._slabs = [slice(first, first + _SLAB) for first in range(0, self.dimension, _SLAB)]
        super().__init__(prototypes, rule.roundings(min(self.dimension, _SLAB) + len(self._slabs)))
        corners = self._corners()
        spread = float(np.ptp(corners, axis=0).max()) or 1.0
        self.shift = 0 if _PLAIN_SPREADS[0] <= spread <= _PLAIN_SPREADS[1] else -frexp(spread)[1]
        self.spread = float(np.ldexp(spread, self.shift))
        self.corners = self._scaled(corners)
        if rounded:
            for tile in tiles(*prototypes.shape):
                self.blur[tile] += 4 * UNIT * np.abs(self.rows(tile)).sum(axis=1)
            self.blur += np.ldexp(4.0 * self.dimension, self.shift - 1074)
        # A power of two so coarse that sums of squares of its multiples are exact.
        self._grid = 2.0 ** (frexp(self.spread * self.dimension)[1] - 22)

    @classmethod
    def build(cls, rule: NormRule, points: Any, *, rounded: bool) -> "NormRuler | None":
        """A ruler, unless float64 cannot hold the prototypes well enough to be of use."""
        for origin in (None, points[0]) if points.rounded else (None,):
            prototypes = points.floats(origin) if points.rounded else points.cells
            if max(float(prototypes.max()), -float(prototypes.min())) < _LARGEST_COORDINATE:
                ruler = cls(rule, prototypes, origin, rounded=rounded)
                sharp = ruler.blur.max() <= ruler.spread * (_SHARP if points.rounded else 1)
                if sharp and np.isfinite(ruler.corners).all():
                    ruler.is_faithful = not rounded and all(
                        ruler._on_grid(ruler.rows(tile)).all() for tile in tiles(*prototypes.shape)
                    )
                    return ruler
        return None

    @cached_property
    def center(self) -> Floats:
        """The middle of the prototypes, whatever a few outliers do."""
        sample = self.rows(slice(None, None, max(1, len(self.prototypes) // 256)))
        return np.array(np.sort(sample, axis=0)[len(sample) // 2])

    @property
    def extent(self) -> float:
        """No prototype is farther from the centre, by the Euclidean distance."""
        return float(self.spread * self.dimension**0.5)

    def rows(self, which: Among) -> Floats:
        cells = self.prototypes
        cells = cells[which] if isinstance(which, slice) else cells.take(which, axis=0)
        return self._scaled(cells.astype(float, copy=False))

    def place(self, points: Any) -> Floats:
        return self._scaled(points.floats(self.origin))

    def table(self, placed: Floats, which: Among) -> Floats:
        if (count := len(self.blur[which])) * placed.size <= FEW_DIFFERENCES:
            gaps = self.rows(which)[:, None] - placed
            return self.lengths(gaps.reshape(-1, self.dimension)).reshape(count, len(placed))
        from scipy.spatial.distance import cdist

        name: Any = self.rule.cdist
        chosen = np.arange(*which.indices(len(self.blur))) if isinstance(which, slice) else which
        parts = [
            self._joined(cdist(rows[:, slab], placed[:, slab], name) for slab in self._slabs)
            for rows in (self.rows(chosen[run]) for run in tiles(count, self.dimension))
        ]
        return parts[0] if len(parts) == 1 else np.vstack(parts)

    def pairs(self, placed: Floats, rows: Indices, which: Indices) -> Floats:
        measured = np.empty(len(rows))
        for tile in tiles(len(rows), 2 * self.dimension):
            gaps = self.rows(which[tile])
            gaps -= placed.take(rows[tile], axis=0)
            measured[tile] = self.lengths(gaps)
        return measured

    def lengths(self, gaps: Floats) -> Floats:
        """D, from each row of differences."""
        return self._joined(self.rule.of_rows(gaps[:, slab]) for slab in self._slabs)

    def faithful(self, placed: Floats) -> Mask:
        return self._on_grid(placed) if self.is_faithful else super().faithful(placed)

    def unscaled(self, measured: Floats) -> Floats:
        return np.ldexp(measured, -self.shift)

    def by_size(self, among: Indices) -> Indices:
        """The prototypes, nearest first, as seen from a query that is 0 wherever they are not."""
        powers = self.powers_from(np.zeros(self.dimension), among)
        return np.asarray(among[sorted(range(len(among)), key=powers.__getitem__)])

    def powers_from(self, point: Floats, which: Indices) -> list[fmpq]:
        """The exact distances between the floats, raised to the norm's power."""
        runs = (self.rows(which[run]) for run in tiles(len(which), self.dimension))
        return [power for rows in runs for power in self.rule.exact_powers(point, rows)]

    def _corners(self) -> Floats:
        """Of a box that holds the prototypes."""
        return np.array([self.prototypes.min(axis=0), self.prototypes.max(axis=0)], float)

    def _joined(self, parts: Iterator[Any]) -> Floats:
        """D, from each slab's sum or maximum."""
        total: Floats = reduce(self.rule.join, parts)
        return np.sqrt(total, out=total) if self.rule.power == 2 else total

    def _on_grid(self, placed: Floats) -> Mask:
        on_grid = np.rint(placed / self._grid) * self._grid == placed
        return whole_rows(on_grid & (np.abs(placed - self.rows(slice(1))) <= 4 * self.spread))

    def _scaled(self, floats: Floats) -> Floats:
        return keep_nonzero(np.ldexp(floats, self.shift), floats) if self.shift else floats


def keep_nonzero(scaled: Floats, floats: Floats) -> Floats:
    """What underflows must not pass for a point of the grid, or for a gap in a sparse row."""
    scaled[(scaled == 0) & (floats != 0)] = 2.0**-1074
    return scaled
