"""Decimals from a file, whose repeats can be found without reading their text again."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.oracle.points import Decimals

Indices = NDArray[np.intp]


class WrittenDecimals(Decimals):
    """`short` marks the cells that have so few digits that the float's `repr` is their value."""

    def __init__(
        self, nearest_floats: Any, exact_row: Callable[[int], Sequence[Any]], short: NDArray[Any]
    ) -> None:
        super().__init__(nearest_floats, exact_row)
        self.short = short

    def original(self, rows: Indices) -> Indices:
        """Where these rows stand in `short`, which `take` leaves whole."""
        whole = len(self) == len(self.short) and isinstance(self.row_numbers, range)
        return rows if whole else np.asarray(self.row_numbers)[rows]

    def without_repeats(self, rows: Indices) -> tuple[Indices, Indices]:
        """Some of the rows, and for each of them all, the place among those of one equal to it."""
        long = ~self.short[self.original(rows)].all(axis=1)
        keys = np.column_stack([self.cells[rows], np.where(long, rows, -1)])
        packed = keys.view(f"V{keys.shape[1] * keys.itemsize}").ravel()
        _, first, places = np.unique(packed, return_index=True, return_inverse=True)
        # Text is read again far more quickly in order.
        order = np.argsort(first)
        return rows[first[order]], np.argsort(order)[places]
