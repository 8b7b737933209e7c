"""The rows of delimited text, read a block at a time into cells that are still text."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files import memory

BLOCK_SIZE = 2**21
EMPTY_CELL = "the cell is empty, or the row is too short"


class Sheet:
    """The table that begins at `start` in the text. `columns` lists those that are in use."""

    def __init__(
        self,
        path: Path,
        text: str,
        start: int,
        delimiter: str,
        header: list[str] | None,
        columns: list[int],
    ) -> None:
        self.path, self.delimiter, self.header, self.columns = path, delimiter, header, columns
        self.lines: NDArray[np.intp] = np.empty(0, np.intp)
        """The line of each row that is not blank, once `blocks` has run."""
        self._text, self._width = text, columns[-1] + 1
        self._starts, self._first_lines = [start], [text.count("\n", 0, start) + 1]
        while start < len(text):
            # Each column costs some time in each block, so a wide table has larger blocks.
            end = text.find("\n", start + BLOCK_SIZE * (1 + self._width // 256)) + 1 or len(text)
            self._first_lines.append(self._first_lines[-1] + text.count("\n", start, end))
            self._starts.append(start := end)
        self.most_rows = self._first_lines[-1] - self._first_lines[0] + 1
        self._split = lru_cache(8)(lambda block: self._block_text(block).split("\n"))

    def blocks(self) -> Iterator["Block"]:
        lines = [self.lines[:0]]
        for index in range(len(self._starts) - 1):
            memory.require(32 * (memory.MB + self._starts[index + 1] - self._starts[index]))
            cells = self._read_quickly(index)
            cells = self._read_by_line(index) if cells is None else cells
            filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            lines.append(np.flatnonzero(filled.to_numpy()) + self._first_lines[index])
            block = Block(self, cells.filter(filled), lines[-1])
            for column in sorted(set(range(self._width)) - set(self.columns)):
                for row in block.cells[:, column].is_not_null().arg_true()[:1]:
                    raise InputError(f"{block.place(row, column)}: this column is empty further up")
            yield block
        self.lines = np.concatenate(lines)

    def row(self, index: int) -> list[str]:
        """One row's cells, read again from the text."""
        line = int(self.lines[index])
        block = bisect_right(self._first_lines, line, hi=len(self._starts) - 1) - 1
        return split_line(self._split(block)[line - self._first_lines[block]], self.delimiter)

    def _block_text(self, index: int) -> str:
        return self._text[self._starts[index] : self._starts[index + 1]].removesuffix("\n")

    def _read_quickly(self, index: int) -> pl.DataFrame | None:
        """A row for each line, or None if polars cannot vouch for that."""
        body, delimiter, width = self._block_text(index), self.delimiter, self._width
        if delimiter == " " and ("  " in body or "\n " in body or body.startswith(" ")):
            body = re.sub(r"(?m)^ +| +(?= )", "", body)
        # A first row of empty cells fixes the width, with one to spare for a trailing delimiter.
        content = f"{delimiter * width}\n{body}\n".encode()
        try:
            cells = pl.read_csv(content, has_header=False, separator=delimiter, infer_schema=False)
        except pl.exceptions.PolarsError:
            return None
        if cells.shape != (content.count(b"\n"), width + 1):
            return None
        if not body.isascii() or any(c in body for c in set(' \t"\x0b\x0c') - {delimiter}):
            cells = cells.select(pl.all().str.strip_chars().replace("", None))
        quoted = pl.any_horizontal(pl.all().str.contains('"', literal=True)).any()
        if cells[:, width].null_count() < len(cells) or (
            '"' in body and cells.select(quoted).item()
        ):
            return None
        return cells[1:, :width]

    def _read_by_line(self, index: int) -> pl.DataFrame:
        """Slower, but it can name the line that is at fault."""
        rows, width = [], self._width
        for number, line in enumerate(self._split(index), self._first_lines[index]):
            if line.count('"') % 2:
                raise InputError(f"{self.path}, line {number}: a quotation mark is not closed")
            try:
                row = split_line(line, self.delimiter)
            except csv.Error as error:
                raise InputError(f"{self.path}, line {number}: {error}") from None
            if len(row) > width:
                raise InputError(
                    f"{self.path}, line {number}, column {width + 1}: "
                    f"this row has {len(row)} cells, but the table has {width} columns"
                )
            rows.append([*(cell or None for cell in row), *[None] * (width - len(row))])
        return pl.DataFrame(rows, {str(column): pl.String for column in range(width)}, orient="row")


@dataclass
class Block:
    """Some rows of a sheet, and their lines in the file. An empty cell is null."""

    sheet: Sheet
    cells: pl.DataFrame
    lines: NDArray[np.intp]

    def place(self, row: int, column: int) -> str:
        header = self.sheet.header
        name = f" ({header[column]!r})" if header and header[column] else ""
        return f"{self.sheet.path}, line {self.lines[row]}, column {column + 1}{name}"

    def filled(self, column: int) -> pl.Series:
        """A column in which no cell may be empty."""
        cells = self.cells[:, column]
        if cells.has_nulls():
            raise InputError(f"{self.place(cells.is_null().arg_true()[0], column)}: {EMPTY_CELL}")
        return cells


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line, without the empty ones at its end."""
    reader = csv.reader([line.lstrip(" ")], delimiter=delimiter, skipinitialspace=True)
    row = [cell.strip() for cell in next(reader)]
    while row and not row[-1]:
        row.pop()
    return row or [""]
