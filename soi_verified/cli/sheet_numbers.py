"""From a sheet's text to numbers. A bad cell is named by line and column."""

import reprlib
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.cli.sheets import Sheet
from soi_verified.cli.table_options import ReadAs
from soi_verified.errors import InputError
from soi_verified.oracle.certificate_domain import WrittenDecimals
from soi_verified.oracle.rationals import nearest_float, rational

_THOUSANDS = r"^[-+]?[1-9]\d{0,2}(,\d{3})+$"


def read_numbers(sheet: Sheet, columns: list[int], read_as: ReadAs) -> Any:
    """The columns as points: an array where one is exact, and otherwise the decimals as written."""
    text = sheet.cells[:, columns]
    dtype = pl.Float32 if read_as is ReadAs.FLOAT32 else pl.Float64
    floats = _cast(text, dtype)
    if not np.isfinite(floats).all():
        text = _with_plain_signs(sheet, columns, text)
        floats = _cast(text, dtype)
    # Floats miss ratios such as 1/3, and numbers beyond their range.
    known: dict[str, float] = {}
    for row, column in np.argwhere(~np.isfinite(floats)):
        if (cell := text.item(int(row), int(column))) not in known:
            try:
                known[cell] = _read_cell(cell, read_as)
            except InputError as error:
                raise InputError(f"{sheet.place(row, columns[column])}: {error}") from None
        floats[row, column] = known[cell]
    if read_as is not ReadAs.DECIMAL:
        return floats
    if np.array_equal(floats[:100], np.rint(floats[:100])):
        integers = text.select(pl.all().str.strip_suffix(".0").cast(pl.Int64, strict=False))
        if not any(integers.null_count().row(0)):
            return integers.to_numpy(order="c")
    return WrittenDecimals(floats, text.row, partial(_distinct, text))


def _cast(text: pl.DataFrame, dtype: Any) -> NDArray[Any]:
    return text.cast(dtype, strict=False).to_numpy(order="c", writable=True)


def _read_cell(cell: str | None, read_as: ReadAs) -> float:
    if cell is None:
        raise InputError("the cell is empty, or the row is too short")
    if "_" in cell:
        raise InputError(f"{reprlib.repr(cell)} is not a number")
    value = rational(cell)
    if read_as is not ReadAs.DECIMAL:
        raise InputError(f"{reprlib.repr(cell)} cannot be read as {read_as.value}")
    return nearest_float(value)


def _with_plain_signs(sheet: Sheet, columns: list[int], text: pl.DataFrame) -> pl.DataFrame:
    """Turn decimal commas into points, and the typographic minus into a hyphen."""

    def matches(pattern: str) -> NDArray[np.bool_]:
        return text.select(pl.all().str.contains(pattern).fill_null(False)).to_numpy()

    def describe(found: NDArray[np.bool_]) -> str:
        row, column = map(int, np.argwhere(found)[0])
        return f"{sheet.place(row, columns[column])}: {reprlib.repr(text.item(row, column))}"

    text = text.select(pl.all().str.replace_all("−", "-", literal=True))
    if not (commas := matches(r"^[-+\d.]*,\d")).any():
        return text
    if (points := matches(r"\.\d")).any():
        raise InputError(
            f"{describe(commas)} has a comma, and {describe(points)} has a point. "
            "Use one decimal mark, and no marks between thousands"
        )
    if sheet.delimiter != ";" and np.array_equal(commas, matches(_THOUSANDS)):
        raise InputError(
            f"{describe(commas)} is ambiguous: the comma may mark decimals or thousands. "
            "Write a decimal point, or leave the comma out"
        )
    return text.select(pl.all().str.replace(r"^([-+]?\d*),(\d+([eE][-+]?\d+)?)$", "$1.$2"))


def _distinct(text: pl.DataFrame, rows: NDArray[np.intp], column: int) -> NDArray[np.intp]:
    return rows.take(text.to_series(column).gather(rows).arg_unique().to_list())
