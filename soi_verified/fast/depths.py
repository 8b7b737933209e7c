"""Bounds on Euclidean influences from depths: 1 − (distance/radius)², a little overstated."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, NormRuler, unit
from soi_verified.fast.screen import Screen

_SMALLEST_SPHERE = 2.0**-24  # As a share of the prototypes' extent. Smaller ones are widened.
_UNCOUNTED = 2.0**-40  # More than the sum of the depths whose squares underflow.
_CHUNK = 1024  # Prototypes in one table.
_WORTH_SORTING = 256  # With fewer spheres or queries, sorting costs more than it saves.
_LANDMARKS = 32  # Queries are sorted by which of so many spheres they lie deepest in.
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


class Shells(NamedTuple):
    """For each sphere: its side (a column of two flags), and three bounds on its radius."""

    sides: Floats
    inner: Floats
    longest: Floats
    outer: Floats


class Depths:
    """Three stages, each dearer and narrower than the last, and the pairs for a fourth."""

    def __init__(self, ruler: NormRuler, shells: Shells, dtype: Any) -> None:
        self.dtype = dtype
        outer = np.maximum(shells.outer, _SMALLEST_SPHERE * ruler.extent)
        offset = 1 + 2 * Screen.error_of(ruler, dtype)
        self._screen = screen = Screen(ruler, np.arange(len(outer)), dtype, offset, -1 / outer**2)
        gaps = bounds.depth_gap(screen.error, screen.squares / outer**2, shells.inner, outer)
        self.gaps = np.minimum(gaps * (1 + 2**-10), 1).astype(dtype)
        additions = min(len(outer), _CHUNK) + 2 * (len(outer) // _CHUNK)
        slack = bounds.accumulated(additions + 16, unit(dtype))
        self._low = (shells.sides * (1 - slack)).astype(dtype)
        # A cone on the outer radius is flatter than the true one, by at most outer/longest.
        self._high = (shells.sides * (1 + slack) * shells.outer / shells.longest).astype(dtype)
        self._gaps = self._high * self.gaps
        self._by_depth = self._weights(bounds.least_influence(1, 0), bounds.most_influence(1, 0))
        self._by_square = self._weights(bounds.least_influence(0, 1), bounds.most_influence(0, 1))
        self._by_depth_alone = self._weights(
            bounds.least_influence(1, 0), bounds.most_influence(1, 1)
        )

    def rough(self, placed: Floats, among: Among = ALL) -> Totals:
        """From the sum of the depths, which gives the total to a factor of two."""
        sums = np.zeros((4, len(placed)), self.dtype)
        for tile, chunk, depths in self._tables(placed, among):
            sums[:, tile] += self._by_depth_alone[:, chunk] @ depths
        return _less(sums, self._gaps[:, among].sum(axis=1, keepdims=True))

    def coarse(self, placed: Floats, among: Among = ALL) -> Totals:
        """From the sums of the depths and of their squares."""
        sums = np.zeros((4, len(placed)), self.dtype)
        gaps = np.full((2, len(placed)), _UNCOUNTED, self.dtype)
        for tile, chunk, depths in self._tables(placed, among):
            sums[:, tile] += self._by_depth[:, chunk] @ depths
            sums[:, tile] += self._by_square[:, chunk] @ np.square(depths, out=depths)
            gaps[:, tile] += self._gaps[:, chunk] @ np.ceil(depths, out=depths)
        return _less(sums, gaps)

    def fine(self, placed: Floats, among: Among = ALL) -> Totals:
        """From each influence, as 1 − √(1 − depth)."""
        low, high = np.zeros((2, 2, len(placed)))
        for tile, chunk, most in self._short_tables(placed, among):
            least = most - self.gaps[chunk, None]
            least.clip(0, 1, out=least)
            for total, weights, depths in ((low, self._low, least), (high, self._high, most)):
                np.sqrt(np.subtract(1, depths, out=depths), out=depths)
                total[:, tile] += weights[:, chunk] @ np.subtract(1, depths, out=depths)
        return Totals(low, high)

    def density(self, placed: Floats) -> float:
        """The share of the pairs of a query and a sphere in which the sphere may hold the query."""
        count = sum(np.count_nonzero(depths) for _, _, depths in self._tables(placed, ALL))
        return float(count / len(placed) / len(self.gaps))

    def pairs(self, placed: Floats, among: Among = ALL) -> Iterator[Indices]:
        """Those pairs in batches: the queries' rows above the spheres."""
        batch: list[tuple[Indices, Indices]] = []
        size, spheres = 0, np.arange(len(self.gaps))
        for tile, chunk, table in self._screen.products(placed, _CHUNK, among):
            if size >= _BATCH:
                yield np.concatenate(batch, axis=1)
                batch, size = [], 0
            which, rows = np.divmod(np.flatnonzero(table > 0), table.shape[1])
            batch.append((rows + tile.start, spheres[chunk][which]))
            size += len(rows)
        yield np.concatenate(batch, axis=1)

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

    def _weights(self, low: float, high: float) -> NDArray[Any]:
        return np.vstack([self._low * low, self._high * high])


def _less(sums: NDArray[Any], gaps: NDArray[Any]) -> Totals:
    low = sums[:2]
    low -= gaps
    return Totals(low.clip(0, np.inf, out=low), sums[2:])
