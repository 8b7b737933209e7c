"""A file's rows and columns, before any column has a role."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError

EMPTY_CELL = "the cell is empty, or the row is too short"
HEAD = 200
"""The rows that show what kind of table this is."""

NUMBER = re.compile(r"(?!\.\.\.)[-+−(.]*\d[-+−\d.,/()eE\s]*")
"""Or a damaged one."""
MISSING = re.compile(r"NA|na|[-.?]+|(?i:[-+]?(nan|inf|infinity)|#?n/a|null|#\S+[!?])")


@dataclass
class Sheet:
    path: Path
    cells: pl.DataFrame | NDArray[Any]
    """Those of delimited text are still text. An empty one is null."""
    columns: list[int]
    """Those that are not empty."""
    header: list[str] | None = None
    lines: NDArray[np.intp] | None = None
    delimiter: str | None = None
    labels: pl.Series | None = None
    """Those that are an array of their own."""

    def name(self, column: int) -> str:
        return repr(self.header[column]) if self.header and self.header[column] else str(column + 1)

    def place(self, row: int, column: int) -> str:
        if self.lines is None:
            return f"{self.path}, row {row}, column {column} (from 0)"
        name = f" ({self.header[column]!r})" if self.header and self.header[column] else ""
        return f"{self.path}, line {self.lines[row]}, column {column + 1}{name}"

    def column(self, column: int) -> pl.Series:
        return (
            self.cells.to_series(column)
            if isinstance(self.cells, pl.DataFrame)
            else pl.Series(self.cells[:, column])
        )

    def text(self, column: int, rows: int | None = None) -> pl.Series:
        if not isinstance(self.cells, pl.DataFrame):
            return as_text(self.path, self.cells[:rows, column])
        try:
            return self.cells.to_series(column)[:rows].cast(pl.String)
        except pl.exceptions.PolarsError:
            raise InputError(f"{self.path}: column {self.name(column)} is not plain data") from None

    def filled(self, column: int) -> pl.Series:
        """A column in which no cell may be empty."""
        for row in (cells := self.text(column)).is_null().arg_true()[:1]:
            raise InputError(f"{self.place(row, column)}: {EMPTY_CELL}")
        return cells

    def holds_strings(self, column: int) -> bool:
        if isinstance(self.cells, pl.DataFrame):
            return self.cells.to_series(column).dtype in (pl.String, pl.Categorical)
        return self.cells.dtype.kind in "US"

    def is_text(self, column: int) -> bool:
        cells = self.text(column, HEAD).drop_nulls()
        return not any(map(NUMBER.fullmatch, cells)) and not all(map(MISSING.fullmatch, cells))

    def numbers(self, column: int, rows: int | None = None) -> NDArray[np.float64] | None:
        """The column in floats, if it holds nothing but numbers."""
        text = self.text(column, rows).str.replace(",", ".", literal=True)
        floats = text.cast(pl.Float64, strict=False).to_numpy()
        return floats if np.isfinite(floats).all() else None


def as_text(path: Path, labels: NDArray[Any]) -> pl.Series:
    if labels.dtype.kind not in "biufUS":
        raise InputError(f"{path}: labels must be numbers or text, not {labels.dtype}")
    distinct, codes = np.unique(labels, return_inverse=True)
    text = [x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in distinct]
    return pl.Series(text, dtype=pl.String).gather(codes)
