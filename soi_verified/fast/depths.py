"""Bounds on Euclidean influences from depths: 1 − (distance/radius)², a little overstated."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, Mask, NormRuler, tiles, unit
from soi_verified.fast.screen import Screen

_SMALLEST_SPHERE = 2.0**-24  # As a share of the prototypes' extent. Smaller ones are widened.
_UNCOUNTED = 2.0**-40  # More than the sum of the depths whose squares underflow.
_CHUNK = 1024  # Prototypes in one table.
_WORTH_SORTING = 256  # With fewer spheres or queries, sorting costs more than it saves.
_LANDMARKS = 32  # Queries are sorted by which of so many spheres they lie deepest in.
_ROOM = 2**26  # Bytes of the screen that are kept, for each float type.
_BATCH = 2**18  # Pairs to gather before measuring them.


class Totals(NamedTuple):
    """Bounds on each query's total influence: row 0 of the positive spheres, row 1 the negative.

    Each has room to spare for the rounding of one subtraction.
    """

    low: NDArray[Any]
    high: NDArray[Any]

    @property
    def lower(self) -> Floats:
        return np.asarray(self.low[0] - self.high[1])

    @property
    def upper(self) -> Floats:
        return np.asarray(self.high[0] - self.low[1])


Test = Callable[[Totals], Mask]


class Shells(NamedTuple):
    """For each sphere: its side (a column of two flags), and three bounds on its radius."""

    sides: Floats
    inner: Floats
    longest: Floats
    outer: Floats


class Depths:
    """Three stages, each dearer and narrower than the last, and two for spheres that are small."""

    def __init__(self, ruler: NormRuler, shells: Shells, dtype: Any) -> None:
        self.dtype = dtype
        self._negative = shells.sides[1] > 0
        outer = np.maximum(shells.outer, _SMALLEST_SPHERE * ruler.extent)
        offset = 1 + 2 * Screen.error_of(ruler, dtype)
        self._screen = Screen(ruler, np.arange(len(outer)), dtype, offset, -1 / outer**2, _ROOM)
        runs = tiles(len(outer), ruler.dimension)
        squares = np.concatenate([EUCLIDEAN.of_rows(ruler.rows(r) - ruler.center) for r in runs])
        gaps = bounds.depth_gap(self._screen.error, squares / outer**2, shells.inner, outer)
        self.gaps = np.minimum(gaps * (1 + 2**-10), 1).astype(dtype)
        additions = min(len(outer), _CHUNK) + 2 * (len(outer) // _CHUNK)
        slack = bounds.accumulated(additions + 16, unit(dtype))
        self._weights = np.empty((4, len(outer)), dtype)
        self._low, self._high = np.split(self._weights, 2)
        self._low[:] = shells.sides * (1 - slack)
        # A cone on the outer radius is flatter than the true one, by at most outer/longest.
        self._high[:] = shells.sides * ((1 + slack) * shells.outer / shells.longest)
        self._gaps = self._high * self.gaps

    def rough(self, placed: Floats, among: Among = ALL) -> Totals:
        """From the sum of the depths, which gives the total to a factor of two."""
        sums = np.zeros((4, len(placed)), self.dtype)
        for tile, chunk, depths in self._tables(placed, among):
            sums[:, tile] += self._weights[:, chunk] @ depths
        low = bounds.least_influence(sums[:2], 0) - self._gaps[:, among].sum(axis=1, keepdims=True)
        return Totals(low.clip(0, np.inf, out=low), sums[2:] * bounds.most_influence(1, 1))

    def coarse(self, placed: Floats, among: Among = ALL) -> Totals:
        """From the sums of the depths and of their squares."""
        sums, squares = np.zeros((2, 4, len(placed)), self.dtype)
        gaps = np.full((2, len(placed)), _UNCOUNTED, self.dtype)
        for tile, chunk, depths in self._tables(placed, among):
            weights = self._weights[:, chunk]
            sums[:, tile] += weights @ depths
            squares[:, tile] += weights @ np.square(depths, out=depths)
            gaps[:, tile] += self._gaps[:, chunk] @ np.ceil(depths, out=depths)
        low = bounds.least_influence(sums[:2], squares[:2]) - gaps
        return Totals(low.clip(0, np.inf, out=low), bounds.most_influence(sums[2:], squares[2:]))

    def fine(self, placed: Floats, among: Among = ALL) -> Totals:
        """From each influence, as 1 − √(1 − depth)."""
        low, high = np.zeros((2, 2, len(placed)))
        for tile, chunk, depths in self._short_tables(placed, among):
            least, most = _influences(depths, self.gaps[chunk, None])
            low[:, tile] += self._low[:, chunk] @ least
            high[:, tile] += self._high[:, chunk] @ most
        return Totals(low, high)

    def scattered(self, enough: Test, placed: Floats, among: Among = ALL) -> Totals:
        """As `fine`, from the positive depths alone. The negative spheres may be `enough`."""
        totals = Totals(np.zeros((2, len(placed))), np.full((2, len(placed)), np.inf))
        spheres = np.arange(len(self.gaps))[among]
        negative = self._negative[spheres]
        totals.low[1], totals.high[1] = self._total(1, placed, spheres[negative])
        left = np.flatnonzero(~enough(totals))
        rest = self._total(0, placed.take(left, axis=0), spheres[~negative])
        totals.low[0, left], totals.high[0, left] = rest
        return totals

    def density(self, placed: Floats) -> float:
        """The share of the pairs of a query and a sphere in which the sphere may hold the query."""
        count = sum(np.count_nonzero(depths) for _, _, depths in self._tables(placed, ALL))
        return float(count / len(placed) / len(self.gaps))

    def pairs(self, placed: Floats, among: Among = ALL) -> Iterator[Indices]:
        """Those pairs in batches: the queries' rows above the spheres."""
        return (np.array([rows, which]) for rows, which, _ in self._hits(placed, among))

    def _total(self, side: int, placed: Floats, spheres: Indices) -> tuple[Floats, Floats]:
        low, high = np.zeros((2, len(placed)))
        for rows, which, depths in self._hits(placed, spheres) if low.size and spheres.size else ():
            least, most = _influences(depths.clip(0, 1), self.gaps[which])
            low += np.bincount(rows, least * self._low[side][which], len(low))
            high += np.bincount(rows, most * self._high[side][which], len(low))
        slack = bounds.accumulated(len(spheres) + 2, bounds.UNIT)
        return low * (1 - slack), high * (1 + slack)

    def _hits(self, placed: Floats, among: Among) -> Iterator[tuple[NDArray[Any], ...]]:
        """In batches: rows, spheres and depths, wherever the depth is positive."""
        batch: list[tuple[NDArray[Any], ...]] = []
        size, spheres = 0, np.arange(len(self.gaps))
        for tile, chunk, table in self._screen.products(placed, _CHUNK, among):
            if size >= _BATCH:
                yield tuple(map(np.concatenate, zip(*batch, strict=True)))
                batch, size = [], 0
            places = np.flatnonzero(table > 0)
            which = places // table.shape[1]
            rows = places - which * table.shape[1] + tile.start
            batch.append((rows, spheres[chunk][which], table.take(places)))
            size += len(rows)
        yield tuple(map(np.concatenate, zip(*batch, strict=True)))

    def _tables(self, placed: Floats, among: Among) -> Iterator[tuple[slice, Among, NDArray[Any]]]:
        for tile, chunk, table in self._screen.products(placed, _CHUNK, among):
            yield tile, chunk, table.clip(0, 1, out=table)

    def _short_tables(
        self, placed: Floats, among: Among
    ) -> Iterator[tuple[Among, Among, NDArray[Any]]]:
        """Tables of queries that lie together, less the spheres that hold none of them."""
        spheres, products = np.arange(len(self.gaps)), self._screen.products
        if min(len(spheres[among]), len(placed)) < _WORTH_SORTING:
            yield from self._tables(placed, among)
            return
        landmarks = np.random.default_rng(0).choice(spheres[among], _LANDMARKS)
        deepest = [table.argmax(axis=0) for _, _, table in products(placed, _CHUNK, landmarks)]
        order = np.concatenate(deepest).astype(np.uint8).argsort(kind="stable")
        for tile, chunk, table in products(placed.take(order, axis=0), _CHUNK, among):
            holding = np.flatnonzero(table.max(axis=1) > 0)
            table = table.take(holding, axis=0)
            yield order[tile], spheres[chunk][holding], table.clip(0, 1, out=table)


def _influences(depths: NDArray[Any], gaps: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The least and the most, from depths that are cut to [0, 1]. This overwrites them."""
    least = depths - gaps
    for part in (least.clip(0, 1, out=least), depths):
        np.sqrt(np.subtract(1, part, out=part), out=part)
        np.subtract(1, part, out=part)
    return least, depths
