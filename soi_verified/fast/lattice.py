"""Rough Manhattan and Chebyshev distances, from coordinates rounded to 16-bit integers."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast.rulers import Among, Floats, Mask, NormRuler, Ruler, tiles, whole_rows

Cells = NDArray[np.int16]

_STEPS = 5400  # Across the prototypes. The lattice goes on for half as many at each side.
_SLAB = 8  # This many gaps of at most 1.5·_STEPS add up within 16 bits.
_BUFFER = 1024  # NumPy copies rows that are much shorter than its buffer.
_MOST_DIMENSIONS = 2**16  # So that float32 sums round little.


class Lattice(Ruler):
    """Measures the cells that `snap` gives. The error bound covers the finer ruler's too."""

    dtype = np.float32

    def __init__(self, ruler: NormRuler) -> None:
        super().__init__(ruler.prototypes, ruler.dimension // _SLAB + 4)
        self._ruler = ruler
        self._join = ruler.rule.join
        self._corner = ruler.corners[0]
        self._step = ruler.spread / _STEPS
        diagonal = ruler.lengths(np.full((1, ruler.dimension), self._step))
        self.blur = ruler.blur + 1.001 * diagonal

    @classmethod
    def build(cls, ruler: Ruler) -> "Lattice | None":
        if isinstance(ruler, NormRuler) and ruler.rule.screen == "lattice":
            return cls(ruler) if ruler.dimension <= _MOST_DIMENSIONS else None
        return None

    def cells(self, which: Among) -> Cells:
        """Those of some prototypes."""
        return self._steps(self._ruler.rows(which)).astype(np.int16, order="F")

    def snap(self, placed: Floats) -> tuple[Cells, Mask]:
        """The nearest cell to each point, and which points lie past the edge of the lattice.

        Those may be any amount farther from a prototype than their cells measure.
        """
        cells, far = np.empty(placed.shape, np.int16, order="F"), np.empty(len(placed), bool)
        for tile in tiles(*placed.shape):
            steps = self._steps(placed[tile])
            cells[tile] = inside = steps.clip(-_STEPS // 2, _STEPS * 3 // 2)
            far[tile] = ~whole_rows(inside == steps)
        return cells, far

    def table(self, placed: Cells, which: Among) -> NDArray[Any]:
        return self.between(self.cells(which), placed)

    def between(self, few: Cells, many: Cells) -> NDArray[np.float32]:
        """D, with a row for each of the few. NumPy is quickest along long rows."""
        join = self._join

        def slab(first: int) -> Any:
            axes = slice(first, first + _SLAB)
            gaps = np.subtract(few.T[axes, :, None], many.T[axes, None], order="C")
            sizes = np.abs(gaps, out=gaps).view(np.uint16)
            return join.reduce(sizes, dtype=np.uint16).astype(np.float32)

        with np.errstate():  # This restores the size of the buffer.
            np.setbufsize(_BUFFER)
            table: NDArray[np.float32] = reduce(join, map(slab, range(0, few.shape[1], _SLAB)))
        table *= np.float32(self._step)
        return table

    def _steps(self, placed: Floats) -> Floats:
        return np.asarray(np.rint((placed - self._corner) / self._step))
