"""A sieve for the Manhattan and Chebyshev norms, on the lattice of 16-bit integers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.lattice import Cells, Lattice
from soi_verified.fast.nearest.sieves import Run, Shelf, Sieve
from soi_verified.fast.rulers import Among, Floats, Indices, NormRuler, tiles


class Chunk(NamedTuple):
    matrix: Cells


class LatticeSieve(Sieve):
    least_queries = 2048

    def __init__(self, ruler: NormRuler, among: Indices, shelf: Shelf, lattice: Lattice) -> None:
        super().__init__(ruler, among, shelf)
        self._lattice = lattice
        self._errors = lattice.relative, float(lattice.blur[among].max())

    def make(self, which: Indices) -> Chunk:
        return Chunk(self._lattice.cells(which.ravel()))

    def prepare(self, placed: Floats, first: Chunk) -> Run:
        return _LatticeRun(placed, self._lattice, self._errors)


class _LatticeRun(Run):
    """A query past the edge measures too little. Its lows hold, and its guess may fail."""

    def __init__(self, placed: Floats, lattice: Lattice, errors: tuple[float, float]) -> None:
        self._queries, _ = lattice.snap(placed)
        self._lattice, self._errors = lattice, errors

    def table(self, chunk: Chunk) -> NDArray[Any]:
        table = np.empty((len(chunk.matrix), len(self._queries)), np.float32)
        for run in tiles(len(table), 4 * len(self._queries)):
            table[run] = self._lattice.between(chunk.matrix[run], self._queries)
        return table

    def lows(self, chunk: Chunk, entries: NDArray[Any], places: Any, rows: Among) -> NDArray[Any]:
        return np.asarray(bounds.shortest(entries, *self._errors).clip(0, np.inf) ** 2)

    def likely(self, hopes: Floats) -> Floats:
        relative, blur = self._errors
        # A low is a blur short of its measurement, which may be a blur short of the distance.
        return np.asarray(bounds.longest(np.sqrt(hopes), 4 * relative, 2.001 * blur) ** 2)
