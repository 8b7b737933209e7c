"""Bounds on the total influence of each label, by ever finer and dearer stages."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.rulers import Floats, Indices, Mask, NormRuler, Ruler, tiles
from soi_verified.fast.screen import Screen, unit

_SMALLEST_SPHERE = 2.0**-24  # As a share of the prototypes' extent; the screen widens the rest.
_USEFUL_GAP = 0.05  # Past this mean gap, float32 leaves so much undecided that float64 is quicker.
_SINGLE_WIDTH = 1e-4  # float32 seldom gives a narrower enclosure.
_UNCOUNTED = 2.0**-40  # More than the sum of the depths whose squares underflow.
_DENSE = 0.2  # Past this share of the pairs, it is quicker to measure them all.


class Totals(NamedTuple):
    """Bounds on each query's total influence: row 0 of the positive spheres, row 1 the negative.

    Each has room to spare for the rounding of one subtraction.
    """

    low: Floats
    high: Floats

    @property
    def lower(self) -> Floats:
        return np.asarray(self.low[0] - self.high[1])

    @property
    def upper(self) -> Floats:
        return np.asarray(self.high[0] - self.low[1])


class SphereFilter:
    """Decides what it can about the spheres whose radii `ruler` measured as `radii`."""

    def __init__(self, ruler: Ruler, positive: Mask, radii: Floats) -> None:
        self.ruler = ruler
        self.radii = radii
        self.sides = np.array([positive, ~positive], float)
        errors = (radii, ruler.relative, ruler.blur)
        self.longest: Floats = bounds.longest(*errors)
        self.inner: Floats = bounds.inner_radius(*errors)
        self.outer: Floats = bounds.outer_radius(*errors)
        self._weights = self.sides / self.longest
        self._signed_radii = np.where(positive, radii, -radii)
        self._screens: dict[Any, SphereScreen] = {}
        self._quickest = None
        if isinstance(ruler, NormRuler) and ruler.name == "euclidean":
            self._quickest = self._screen(Screen.dtypes(ruler)[0])
            if self._quickest.gaps.mean() > _USEFUL_GAP:
                self._quickest = self._screen(np.float64)

    def settle(
        self, placed: NDArray[Any], enough: Callable[[Totals], Mask], width: float | None
    ) -> tuple[Totals, Indices]:
        """Narrow each query's bounds until they are `enough`; also give the rows left undecided.

        `width` is about how narrow they must be, or None if a sign will do. It affects only speed.
        """
        first, *later = self._stages(width)
        totals = first(placed)
        rows = np.flatnonzero(~enough(totals))
        for stage in later:
            if rows.size:
                finer = stage(placed.take(rows, axis=0))
                totals.low[:, rows], totals.high[:, rows] = finer
                rows = rows[~enough(finer)]
        return totals, rows

    def candidates(self, placed: NDArray[Any]) -> Iterator[tuple[list[int], Hashable | None]]:
        """For each query: the spheres that may hold it, and a key if one can be had.

        Queries with the same key have the same influences on them.
        """
        for _, table, faithful in self._tables(placed):
            rows, which = np.nonzero((table < self.outer[:, None]).T)
            terms = list(
                zip(table[which, rows].tolist(), self._signed_radii[which].tolist(), strict=True)
            )
            spheres, start = which.tolist(), 0
            ends = np.bincount(rows, minlength=len(faithful)).cumsum().tolist()
            for end, has_key in zip(ends, faithful.tolist(), strict=True):
                yield spheres[start:end], tuple(sorted(terms[start:end])) if has_key else None
                start = end

    def _stages(self, width: float | None) -> list[Callable[[NDArray[Any]], Totals]]:
        if self._quickest is None:
            return [self._direct]
        if width is None:
            return [self._quickest.coarse, self._direct]
        if width >= _SINGLE_WIDTH and self._quickest.dtype != np.float64:
            return [self._quickest.fine, self._screen(np.float64).fine, self._direct]
        return [self._screen(np.float64).fine, self._direct]

    def _screen(self, dtype: Any) -> "SphereScreen":
        if dtype not in self._screens:
            self._screens[dtype] = SphereScreen(self, dtype)
        return self._screens[dtype]

    def _direct(self, placed: NDArray[Any]) -> Totals:
        low, high = np.empty((2, 2, len(placed)))
        for tile, table, _ in self._tables(placed):
            for total, radii in ((low, self.inner), (high, self.outer)):
                total[:, tile] = self._weights @ (radii[:, None] - table).clip(0, np.inf)
        slack = bounds.accumulated(len(self.radii) + 8, bounds.UNIT)
        return Totals(low * (1 - slack), high * (1 + slack))

    def _tables(self, placed: NDArray[Any]) -> Iterator[tuple[slice, Floats, Mask]]:
        """Measured distances. One that is known to end outside its sphere may be infinite."""
        tables: Iterator[tuple[slice, Floats]]
        if self._quickest is None:
            runs = tiles(len(placed), len(self.radii), 16)
            tables = ((tile, self.ruler.table(placed[tile], slice(None))) for tile in runs)
        else:
            tables = self._quickest.tables(placed)
        for tile, table in tables:
            faithful = self.ruler.faithful(placed[tile])
            if faithful.any():
                np.putmask(table, (table == self.radii[:, None]) & faithful, np.inf)
            yield tile, table, faithful


class SphereScreen:
    """The stages that start from a depth: 1 − (distance/radius)², overstated, cut to [0, 1]."""

    def __init__(self, spheres: SphereFilter, dtype: Any) -> None:
        assert isinstance(spheres.ruler, NormRuler)
        self.ruler, self.dtype = spheres.ruler, dtype
        self.screen = screen = Screen(self.ruler, slice(None), dtype)
        outer = np.maximum(spheres.outer, _SMALLEST_SPHERE * screen.extent)
        screen.aim(1 + 2 * screen.error, -1 / outer**2)
        gaps = bounds.depth_gap(screen.error, screen.squares / outer**2, spheres.inner, outer)
        self.gaps = np.minimum(gaps * (1 + 2**-10), 1).astype(dtype)
        self._sides = spheres.sides.astype(dtype)
        self._gap_sides = self._sides * self.gaps
        # A sphere of the outer radius is flatter than the true one, by at most this factor.
        steepness = float((spheres.outer / spheres.longest).max())
        slack = bounds.accumulated(len(outer) + 16, unit(dtype))
        self._shrink, self._grow = 1 - slack, (1 + slack) * steepness

    def coarse(self, placed: Floats) -> Totals:
        """Bounds from the sums of the depths and of their squares, with no square root."""
        depths, squares, gaps = np.empty((3, 2, len(placed)))
        for tile, table, _ in self.screen.products(placed):
            depths[:, tile] = self._sides @ table.clip(0, 1, out=table)
            squares[:, tile] = self._sides @ np.square(table, out=table)
            gaps[:, tile] = self._gap_sides @ np.ceil(table, out=table)
        low = bounds.least_influence(depths, squares) * self._shrink - gaps * self._grow
        low -= _UNCOUNTED
        high = bounds.most_influence(depths, squares) * self._grow
        return Totals(low.clip(0, np.inf, out=low), high)

    def fine(self, placed: Floats) -> Totals:
        low, high = np.empty((2, 2, len(placed)))
        for tile, table, _ in self.screen.products(placed):
            shallower = table.clip(0, 1, out=table) - self.gaps[:, None]
            for total, depths in ((low, shallower.clip(0, 1, out=shallower)), (high, table)):
                np.sqrt(np.subtract(1, depths, out=depths), out=depths)
                total[:, tile] = self._sides @ np.subtract(1, depths, out=depths)
        return Totals(low * self._shrink, high * self._grow)

    def tables(self, placed: Floats) -> Iterator[tuple[slice, Floats]]:
        """Measured distances, left infinite where the query is outside the sphere."""
        for tile, depths, _ in self.screen.products(placed):
            inside = np.flatnonzero(depths > 0)
            if inside.size > _DENSE * depths.size > 2**10:
                yield tile, self.ruler.table(placed[tile], slice(None))
                continue
            which, rows = np.divmod(inside, depths.shape[1])
            table = np.full(depths.shape, np.inf)
            table.ravel()[inside] = self.ruler.pairs(placed[tile], rows, which)
            yield tile, table
