"""Squared Euclidean distances from one matrix product, with its rounding error folded in."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast.bounds import accumulated
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import (
    ALL,
    FEW_DIMENSIONS,
    Among,
    Floats,
    Mask,
    NormRuler,
    part_of,
    tiles,
    unit,
)

_LEAST_TILES = (128, 512, 1024)  # With few queries, time goes to packing or making the rows.
_MOST_ENTRIES = 2**22


class Screen:
    """Gives offset + weight·L for each prototype and query, where L is at most distance².

    With both points measured from the centre, L = (1 − error)(|x|² + |p|²) − 2x·p. Rounding,
    in any order of summation, moves the result by at most error·(1 + |weight|(|x|² + |p|²)) for
    an offset near 1, and by that without the 1 for an offset of 0. `points` are the indices of
    prototypes, or placed rows from within their box. `matrix` has the rows of those that fit in
    `room` bytes, and `products` makes the others again each time.
    """

    def __init__(
        self,
        ruler: NormRuler,
        points: NDArray[Any],
        dtype: Any,
        offset: float,
        weights: Floats,
        room: int = sys.maxsize,
    ) -> None:
        self.dtype = dtype
        self.center = ruler.center
        self.error = self.error_of(ruler, dtype)
        self.extent = ruler.extent
        self._ruler, self._points, self._offset, self._weights = ruler, points, offset, weights
        self.matrix = self._made(slice(room // np.dtype(dtype).itemsize // (ruler.dimension + 2)))

    @staticmethod
    def error_of(ruler: NormRuler, dtype: Any) -> float:
        return float(accumulated(3 * ruler.dimension + 32, unit(dtype)))

    @staticmethod
    def dtypes(ruler: NormRuler) -> list[Any]:
        """The float types whose error is small enough for the bounds to hold, fastest first."""
        small = ruler.dimension <= 2**16 and len(ruler.prototypes) <= 2**22
        return [np.float32, np.float64] if small else [np.float64]

    def products(
        self, placed: Floats, most_prototypes: int, among: Among = ALL
    ) -> Iterator[tuple[slice, Among, NDArray[Any]]]:
        """Runs of queries and of prototypes, and their table, which the next one overwrites."""
        count, width = len(self._points[among]), self.matrix.shape[1]
        height, kept = min(count, most_prototypes), len(self.matrix) == len(self._points)
        least = min(max(2 * width, _LEAST_TILES[0]), _LEAST_TILES[1]) if kept else _LEAST_TILES[2]
        least = max(1, min(least, _MOST_ENTRIES // height))
        buffer = np.empty(0, self.dtype)
        for run in tiles(len(placed), width, least):
            queries, _ = self.augmented(placed[run])
            for tile in tiles(len(queries), height, least):
                part, start = queries[tile], run.start + tile.start
                if buffer.size < height * len(part):
                    buffer = np.empty(height * len(part), self.dtype)
                for first in range(0, count, height):
                    matrix = self._rows(chunk := part_of(among, slice(first, first + height)))
                    table = buffer[: len(matrix) * len(part)].reshape(len(matrix), -1)
                    np.matmul(matrix, part.T, out=table)
                    rows = slice(start, start + len(part))
                    yield rows, chunk, table

    def augmented(self, placed: Floats) -> tuple[NDArray[Any], Floats]:
        """The rows (x, |x|², 1), and each |x|².

        A query so far away that it might overflow becomes the centre with a large |x|², and its
        |x|² is given as infinite.
        """
        count, dimension = placed.shape
        if dimension <= FEW_DIMENSIONS < count:
            queries = np.empty((dimension + 2, count), self.dtype).T
            for column, middle in enumerate(self.center):
                np.subtract(placed[:, column], middle, out=queries[:, column], casting="same_kind")
        else:
            queries = np.empty((count, dimension + 2), self.dtype)
            np.subtract(placed, self.center, out=queries[:, :-2], casting="same_kind")
        squares = EUCLIDEAN.of_rows(queries[:, :-2])
        queries[:, -2], queries[:, -1] = squares, 1
        limit = (2**15 * self.extent) ** 2
        if squares.max() > limit:
            far: Mask = squares > limit
            queries[far, :-2], queries[far, -2], squares[far] = 0, limit, np.inf
        return queries, squares

    def _rows(self, which: Among) -> NDArray[Any]:
        if isinstance(which, slice):
            kept = min(which.stop, len(self._points)) <= len(self.matrix)
            return self.matrix[which] if kept else self._made(which)
        return self.matrix.take(which, 0) if which.max() < len(self.matrix) else self._made(which)

    def _made(self, which: Among) -> NDArray[Any]:
        points, weights = self._points[which], self._weights[which]
        matrix = np.empty((len(points), len(self.center) + 2), self.dtype)
        matrix[:, -2] = shrunk = (1 - self.error) * weights
        for tile in tiles(len(points), 4 * len(self.center)):
            centered = self._ruler.rows(points[tile]) if points.ndim == 1 else points[tile].copy()
            centered -= self.center
            matrix[tile, -1] = shrunk[tile] * EUCLIDEAN.of_rows(centered) + self._offset
            matrix[tile, :-2] = np.multiply(centered, -2 * weights[tile, None], out=centered)
        return matrix
