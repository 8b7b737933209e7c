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
from soi_verified.files.sheets import EMPTY_CELL, Block, Sheet
from soi_verified.oracle.numbers.rationals import MAX_DIGITS, nearest_float, rational
from soi_verified.oracle.points.written import WrittenDecimals

_DECIMAL_COMMA = r"^[-+]?\d*,\d+([eE][-+]?\d+)?$"
_THOUSANDS = r"^[-+]?[1-9]\d{0,2},\d{3}$"
_FLOAT_DIGITS = 15
_ZERO = r"^[-+]?[0.]+([eE][-+]?\d+)?$"
_VAST_EXPONENT = r"[eE][-+]?\d{5}"
_SHORT_WHOLE = r"^[-+]?\d{1,15}(\.0*)?$"


class Numbers:
    """Gathers some columns of a sheet, block by block, as points.

    An `origin` is subtracted from them, before floats can lose their last digits.
    """

    def __init__(
        self, sheet: Sheet, columns: list[int], read_as: ReadAs, origin: list[int] | None = None
    ) -> None:
        self._origin = origin
        self._sheet, self._columns, self._read_as = sheet, columns, read_as
        self._floats = np.empty((sheet.most_rows, len(columns)))
        self._short = np.empty(self._floats.shape, bool)
        self._count = 0
        self._whole = True
        # The first cell with each mark, and whether any comma is surely a decimal one.
        self._comma: str | None = None
        self._point: str | None = None
        self._sure = sheet.delimiter == ";"

    def add(self, block: Block) -> None:
        # One long column costs polars far less than many short ones.
        text = pl.concat(block.cells[:, self._columns].get_columns(), rechunk=True)
        if not self._point and (found := text.str.contains(".", literal=True)).any():
            self._point = self._describe(block, text, found)
        floats = self._cast(text)
        if not np.isfinite(floats).all():
            text = self._with_plain_signs(block, text)
            floats = self._cast(text)
        self._read_the_rest(block, text, floats)
        if self._origin:
            text = _moved(text, np.repeat(self._origin, len(block.lines)))
            floats = self._cast(text)
            self._read_the_rest(block, text, floats)
        self._whole = self._whole and text.str.contains(_SHORT_WHOLE).all()
        start, self._count = self._count, self._count + len(block.lines)
        short = np.ones(len(text), bool) if self._whole else _short(text, floats)
        for whole, part in (self._floats, floats), (self._short, short):
            whole[start : self._count] = part.reshape(len(self._columns), -1).T

    def points(self) -> Any:
        """Floats where they are exact or asked for, and otherwise the decimals as written."""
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
        floats = self._floats[: self._count]
        if self._whole or self._read_as is not ReadAs.DECIMAL:
            return floats
        # The oracle asks for a hard row twice running.
        return WrittenDecimals(floats, lru_cache(1)(self._exact_row), self._short[: self._count])

    def _cast(self, text: pl.Series) -> NDArray[Any]:
        dtype = pl.Float32 if self._read_as is ReadAs.FLOAT32 else pl.Float64
        return text.cast(dtype, strict=False).to_numpy(writable=True)

    def _with_plain_signs(self, block: Block, text: pl.Series) -> pl.Series:
        """Turn decimal commas into points, and the typographic minus into a hyphen."""
        text = text.str.replace_all("−", "-", literal=True)
        if not (commas := text.str.contains(_DECIMAL_COMMA).fill_null(False)).any():
            return text
        self._comma = self._comma or self._describe(block, text, commas)
        self._sure = self._sure or (commas & ~text.str.contains(_THOUSANDS)).any()
        return text.str.replace(",", ".", literal=True).zip_with(commas, text)

    def _read_the_rest(self, block: Block, text: pl.Series, floats: NDArray[Any]) -> None:
        """Floats miss ratios such as 1/3, numbers beyond their range, and bad cells."""
        read = cache(partial(_read_cell, read_as=self._read_as))
        missed = ~np.isfinite(floats)
        if self._read_as is ReadAs.DECIMAL:
            missed |= (text.str.len_bytes() > MAX_DIGITS).fill_null(False).to_numpy()
            if (zero := floats == 0).any():
                missed[zero] |= text.filter(zero).str.contains(_VAST_EXPONENT).to_numpy()
        for index in _by_row(missed, len(block.lines)):
            try:
                floats[index] = read(text[index])
            except InputError as error:
                column = floats.reshape(len(self._columns), -1)[index // len(block.lines)]
                all_text = self._sheet.header and np.isnan(column).all()
                hint = ". Choose the columns with --label-column and --columns" if all_text else ""
                raise InputError(f"{self._place(block, index)}: {error}{hint}") from None

    def _place(self, block: Block, index: int) -> str:
        column, row = divmod(index, len(block.lines))
        return block.place(row, self._columns[column])

    def _describe(self, block: Block, text: pl.Series, found: pl.Series) -> str:
        index = int(found.arg_true()[0])
        return f"{self._place(block, index)}: {reprlib.repr(text[index])}"

    def _exact_row(self, index: int) -> list[Any]:
        if self._short[index].all():
            return [rational(repr(cell)) for cell in self._floats[index].tolist()]
        cells = self._sheet.row(index)
        plain = (cells[column].replace("−", "-").replace(",", ".") for column in self._columns)
        return [
            rational(cell) - by for cell, by in zip(plain, self._origin or repeat(0), strict=False)
        ]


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


def _by_row(marked: NDArray[np.bool_], rows: int) -> list[int]:
    """The marked places in the long column, in the order of the file."""
    places = np.flatnonzero(marked)
    return list(map(int, places[np.argsort(places % max(rows, 1), kind="stable")]))


def _read_cell(cell: str | None, read_as: ReadAs) -> float:
    if cell is None:
        raise InputError(EMPTY_CELL)
    if "_" in cell:
        raise InputError(f"{reprlib.repr(cell)} is not a number")
    value = rational(cell)
    if read_as is not ReadAs.DECIMAL:
        raise InputError(f"{reprlib.repr(cell)} cannot be read as {read_as.value}")
    return nearest_float(value)
