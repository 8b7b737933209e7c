"""From a sheet's text to numbers. A bad cell is named by line and column."""

import reprlib
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.options import ReadAs
from soi_verified.files.sheets import EMPTY_CELL, Sheet
from soi_verified.oracle.numbers.rationals import MAX_DIGITS, nearest_float, rational
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.points.written import WrittenDecimals

BLOCK_CELLS = 2**18

_DECIMAL_COMMA = r"^[-+]?\d*,\d+([eE][-+]?\d+)?$"
_THOUSANDS = r"^[-+]?[1-9]\d{0,2},\d{3}$"
_FLOAT_DIGITS = 15
_ZERO = r"^[-+]?[0.]+([eE][-+]?\d+)?$"
_VAST_EXPONENT = r"[eE][-+]?\d{5}"
_SHORT_WHOLE = r"^[-+]?\d{1,15}(\.0*)?$"
_NOT_FINITE = r"(?i)^[-+]?(nan|inf|infinity)$"
_CHOOSE = "Choose the columns with --label-column and --columns"


def read_numbers(
    sheet: Sheet,
    columns: list[int],
    read_as: ReadAs,
    origin: list[int] | None = None,
    *,
    finite: bool = True,
) -> Any:
    """Some columns as points. An `origin` is taken from text, before floats lose its digits."""
    if isinstance(cells := sheet.cells, np.ndarray):
        if sheet.holds_strings(0):
            raise InputError(f"{sheet.path}: rows of numbers are needed, not {cells.dtype}")
        cells = cells if columns == sheet.columns else cells[:, columns]
    elif sheet.delimiter:
        return _Text(sheet, cells[:, columns], columns, read_as, origin, finite).points()
    else:
        for column in columns:
            if not ((kind := cells.to_series(column).dtype).is_numeric() or kind == pl.Boolean):
                raise InputError(f"{sheet.path}: column {sheet.name(column)} is {kind}. {_CHOOSE}")
            if cells[:, column].has_nulls():
                sheet.filled(column)
        cells = read_array(cells[:, columns], str(sheet.path))
    if read_as is not ReadAs.DECIMAL:
        with np.errstate(over="ignore"):
            cells = cells.astype(read_as.value, copy=False)
    if (
        finite
        and cells.dtype.kind == "f"
        and cells.size
        and not np.isfinite([cells.min(), cells.max()]).all()
    ):
        row, column = np.argwhere(~np.isfinite(cells))[0]
        place = sheet.place(row, columns[column])
        raise InputError(f"{place}: {cells[row, column]} is not a finite number")
    return cells


class _Text:
    """Reads a block of rows at a time, as one long column: that costs polars the least."""

    def __init__(
        self,
        sheet: Sheet,
        cells: pl.DataFrame,
        columns: list[int],
        read_as: ReadAs,
        origin: list[int] | None,
        finite: bool,
    ) -> None:
        self._sheet, self._cells, self._columns = sheet, cells, columns
        self._read_as, self._origin, self._finite = read_as, origin, finite
        self._rows = range(0)
        # The first cell with each mark, and whether any comma is surely a decimal one.
        self._comma: str | None = None
        self._point: str | None = None
        self._sure = sheet.delimiter == ";"

    def points(self) -> Any:
        """Floats where they are exact or asked for, and otherwise the decimals as written."""
        count, width = self._cells.shape
        floats, short, whole = np.empty((count, width)), np.ones((count, width), bool), True
        for start in range(0, count, step := max(BLOCK_CELLS // width, BLOCK_CELLS >> 10, 1)):
            self._rows, rows = range(count)[start : start + step], slice(start, start + step)
            text, block = self._read(pl.concat(self._cells[rows].get_columns(), rechunk=True))
            floats[rows] = block.reshape(width, -1).T
            if not (whole := whole and text.str.contains(_SHORT_WHOLE).all()):
                short[rows] = _short(text, block).reshape(width, -1).T
        if self._comma and self._point:
            raise InputError(
                f"{self._comma} has a comma, and {self._point} has a point. "
                "Use one decimal mark, and no marks between thousands"
            )
        if self._comma and not self._sure:
            raise InputError(
                f"{self._comma} is ambiguous: the comma may mark decimals or thousands. "
                "Write a decimal point, or leave the comma out"
            )
        if whole or self._read_as is not ReadAs.DECIMAL:
            return floats
        cells, origin = None if short.all() else self._cells, self._origin or repeat(0)

        def exact_row(row: int) -> list[Any]:
            if cells is None or short[row].all():
                return [rational(repr(cell)) for cell in floats[row].tolist()]
            plain = (cell.replace("−", "-").replace(",", ".") for cell in cells.row(row))
            return [rational(cell) - by for cell, by in zip(plain, origin, strict=False)]

        # The oracle asks for a hard row twice running.
        return WrittenDecimals(floats, lru_cache(1)(exact_row), short)

    def _read(self, text: pl.Series) -> tuple[pl.Series, NDArray[Any]]:
        if not self._point and (found := text.str.contains(".", literal=True)).any():
            self._point = self._describe(text, found)
        if not np.isfinite(floats := self._cast(text)).all():
            floats = self._cast(text := self._with_plain_signs(text))
        self._read_the_rest(text, floats)
        if self._origin:
            floats = self._cast(text := _moved(text, np.repeat(self._origin, len(self._rows))))
            self._read_the_rest(text, floats)
        return text, floats

    def _cast(self, text: pl.Series) -> NDArray[Any]:
        dtype = pl.Float32 if self._read_as is ReadAs.FLOAT32 else pl.Float64
        return text.cast(dtype, strict=False).to_numpy(writable=True)

    def _with_plain_signs(self, text: pl.Series) -> pl.Series:
        """Turn decimal commas into points, and the typographic minus into a hyphen."""
        text = text.str.replace_all("−", "-", literal=True)
        if not (commas := text.str.contains(_DECIMAL_COMMA).fill_null(False)).any():
            return text
        self._comma = self._comma or self._describe(text, commas)
        self._sure = self._sure or (commas & ~text.str.contains(_THOUSANDS)).any()
        return text.str.replace(",", ".", literal=True).zip_with(commas, text)

    def _read_the_rest(self, text: pl.Series, floats: NDArray[Any]) -> None:
        """Floats miss ratios such as 1/3, numbers beyond their range, and bad cells."""
        read = cache(partial(_read_cell, read_as=self._read_as))
        missed = ~np.isfinite(floats)
        if self._read_as is ReadAs.DECIMAL:
            missed |= (text.str.len_bytes() > MAX_DIGITS).fill_null(False).to_numpy()
            if (zero := floats == 0).any():
                missed[zero] |= text.filter(zero).str.contains(_VAST_EXPONENT).to_numpy()
        if not self._finite:
            missed &= ~text.str.contains(_NOT_FINITE).fill_null(False).to_numpy()
        places = np.flatnonzero(missed)
        for index in places[np.argsort(places % len(self._rows), kind="stable")].tolist():
            try:
                floats[index] = read(text[index])
            except InputError as error:
                all_text = self._sheet.is_text(self._columns[index // len(self._rows)])
                hint = f". {_CHOOSE}" if all_text else ""
                raise InputError(f"{self._place(index)}: {error}{hint}") from None

    def _place(self, index: int) -> str:
        column, row = divmod(index, len(self._rows))
        return self._sheet.place(self._rows[row], self._columns[column])

    def _describe(self, text: pl.Series, found: pl.Series) -> str:
        index = int(found.arg_true()[0])
        return f"{self._place(index)}: {reprlib.repr(text[index])}"


def _moved(text: pl.Series, amounts: NDArray[np.int64]) -> pl.Series:
    """Subtract exactly. Polars' decimals hold 38 digits, and other cells go one by one."""
    fixed = pl.Decimal(38, 18)
    fits = text.str.contains(r"^-?\d{1,19}(\.\d{1,18})?$")
    numbers = text.zip_with(fits, pl.Series(["0"])).cast(fixed)
    moved = (numbers - pl.Series(amounts).cast(fixed)).cast(pl.String)
    others = (~fits).arg_true().to_list()
    exact = [str(rational(text[index]) - int(amounts[index])) for index in others]
    return moved.scatter(others, exact) if others else moved


def _short(text: pl.Series, floats: NDArray[Any]) -> NDArray[np.bool_]:
    """The decimals of so few digits that no other such has the same nearest float."""
    short = (text.str.len_bytes() <= _FLOAT_DIGITS) & ~text.str.contains("/", literal=True)
    marks, size = short.to_numpy(writable=True), np.abs(floats, dtype=float)
    if (extreme := (size < 1e-300) | (size > 1e300)).any():
        marks[extreme] = text.filter(extreme).str.contains(_ZERO).to_numpy()
    return marks


def _read_cell(cell: str | None, read_as: ReadAs) -> float:
    if cell is None:
        raise InputError(EMPTY_CELL)
    if "_" in cell:
        raise InputError(f"{reprlib.repr(cell)} is not a number")
    value = rational(cell)
    if read_as is not ReadAs.DECIMAL:
        raise InputError(f"{reprlib.repr(cell)} cannot be read as {read_as.value}")
    return nearest_float(value)
