"""Squared Euclidean distances from one matrix product, with its rounding error folded in."""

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

_LEAST_TILES = (128, 512)  # With few queries, BLAS spends its time packing the prototypes.
_MOST_ENTRIES = 2**22


class Screen:
    """Gives offset + weight·L for each prototype and query, where L is at most distance².

    With both points measured from the centre, L = (1 − error)(|x|² + |p|²) − 2x·p. Rounding,
    in any order of summation, moves the result by at most error·(1 + |weight|(|x|² + |p|²)) for
    an offset near 1, and by that without the 1 for an offset of 0. `points` are the indices of
    prototypes, or placed rows from within their box.
    """

    def __init__(
        self, ruler: NormRuler, points: NDArray[Any], dtype: Any, offset: float, weights: Floats
    ) -> None:
        self.dtype = dtype
        self.center = ruler.center
        self.error = self.error_of(ruler, dtype)
        self.extent = ruler.extent
        self.squares = np.empty(len(points))
        self.matrix = np.empty((len(points), ruler.dimension + 2), dtype)
        for tile in tiles(len(points), 4 * ruler.dimension):
            centered = ruler.rows(points[tile]) if points.ndim == 1 else points[tile].copy()
            centered -= self.center
            self.squares[tile] = EUCLIDEAN.of_rows(centered)
            self.matrix[tile, :-2] = np.multiply(centered, -2 * weights[tile, None], out=centered)
        self.matrix[:, -2] = (1 - self.error) * weights
        self.matrix[:, -1] = (1 - self.error) * weights * self.squares + offset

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
        chosen = self.matrix[among]
        count, width = chosen.shape
        height = min(count, most_prototypes)
        least = max(
            1, min(max(2 * width, _LEAST_TILES[0]), _LEAST_TILES[1], _MOST_ENTRIES // height)
        )
        buffer = np.empty(0, self.dtype)
        for run in tiles(len(placed), width, least):
            queries, _ = self.augmented(placed[run])
            for tile in tiles(len(queries), height, least):
                part, start = queries[tile], run.start + tile.start
                if buffer.size < height * len(part):
                    buffer = np.empty(height * len(part), self.dtype)
                for first in range(0, count, height):
                    matrix = chosen[chunk := slice(first, first + height)]
                    table = buffer[: len(matrix) * len(part)].reshape(len(matrix), -1)
                    np.matmul(matrix, part.T, out=table)
                    rows = slice(start, start + len(part))
                    yield rows, part_of(among, chunk), table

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
