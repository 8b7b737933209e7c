"""Files of points and labels, in any of the formats."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from soi_verified.errors import InputError
from soi_verified.files.arrays import load_arrays
from soi_verified.files.options import ReadAs
from soi_verified.files.sheets import HEAD, NUMBER, Sheet
from soi_verified.files.sheets.delimited import decode, read_sheet
from soi_verified.files.sheets.numbers import read_numbers
from soi_verified.files.sheets.roles import (
    LABEL_NAMES,
    Label,
    Roles,
    first_roles,
    label_key,
    matching_roles,
)
from soi_verified.files.sheets.stored import PARQUET, array_sheet, parquet_sheet
from soi_verified.files.streams import note, opened
from soi_verified.oracle.metrics import as_order
from soi_verified.oracle.points import read_coordinates
from soi_verified.oracle.points.columns import MANY_ROWS, identifiers, key
from soi_verified.oracle.spaces import FiniteSpace, Metric, Norm, Precomputed
from soi_verified.oracle.spaces.strings import Hamming, Levenshtein

_PREDICTED = re.compile(r"(?i)(\b|_)pred(ict|s?\b|_)")
_FAR = 1000  # As a multiple of the prototypes' spread.


@dataclass
class Table:
    path: Path
    points: Any
    roles: Roles
    sheet: Sheet
    labels: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    """As text. Empty where there are none, or where a later file needs none."""
    others: dict[int, pl.Series] = field(default_factory=dict)
    """The columns that are neither coordinates nor the label."""
    words: bool = False
    origin: list[int] | None = None
    """What was subtracted from the points."""

    def __post_init__(self) -> None:
        self.others = self.others or {i: self.sheet.text(i) for i in self.roles.identifiers}

    @property
    def dimension(self) -> int:
        return len(self.roles.coordinates)

    @property
    def identifiers(self) -> dict[str, pl.Series]:
        header = self.roles.header or []
        return {header[i] or "#" * (i + 1): self.others[i] for i in self.roles.identifiers}

    @property
    def classes(self) -> set[Label]:
        return set(map(label_key, self.labels.drop_nulls().unique()))

    def place(self, row: int) -> str:
        lines = self.sheet.lines
        return f"{self.path}, {f'row {row} (from 0)' if lines is None else f'line {lines[row]}'}"


class Reader:
    """Reads a command's files in the way that its options say."""

    def __init__(
        self,
        metric: str = "euclidean",
        distances: Path | None = None,
        read_as: ReadAs = ReadAs.DECIMAL,
        encoding: str | None = None,
        label_column: str | None = None,
        columns: str | None = None,
    ) -> None:
        self.read_as, self.encoding = read_as, encoding
        self.label_column, self.columns = label_column, columns
        self.metric: Metric = as_order(metric)
        self._spells = isinstance(self.metric, Levenshtein | Hamming)
        self._label_names = [*filter(None, [label_column]), *LABEL_NAMES]
        if distances:
            if metric.lower() not in ("euclidean", "precomputed"):
                raise InputError(f"the matrix {distances} is the metric: leave --metric out")
            matrix = self._matrix(distances)
            with _naming(distances):
                self.metric = FiniteSpace(matrix)

    def table(self, path: Path, like: Table | None = None, *, labelled: bool = True) -> Table:
        """Read points. `like` holds the prototypes, whose columns they must have."""
        sheet = self._sheet(path, like, labelled=labelled)
        if labelled and not len(sheet.cells):
            raise InputError(f"{path}: there are no rows of data")
        with _naming(path):
            roles = self._roles(sheet, like, labelled=labelled and sheet.labels is None)
        if not like or roles.unused or (roles.header and not like.roles.header):
            note(f"columns of {path}: {roles}")
        first, *others = roles.coordinates
        if others and isinstance(self.metric, Levenshtein):
            raise InputError(f"{path}: the words must be in one column, not {len(others) + 1}")
        origin = like.origin if like and sheet.delimiter else None
        if words := self._spells and not others and sheet.holds_strings(first):
            points = np.array(sheet.filled(first).to_list(), object)
        else:
            points = read_numbers(sheet, roles.coordinates, self.read_as, origin)
        table = Table(path, points, roles, sheet, words=words, origin=origin)
        if sheet.labels is not None:
            table.labels = sheet.labels
        elif roles.label is not None and (labelled or not like):
            table.labels = sheet.filled(roles.label) if labelled else sheet.text(roles.label)
        if sheet.delimiter and not sheet.header and len(sheet.cells) > 1:
            self._check_first_row(table)
        table.others |= {i: sheet.column(i) for i in roles.unused}
        table.sheet = replace(sheet, cells=pl.DataFrame())  # They take far more room than points.
        return table

    def answers(self, path: Path, column: str | None = None) -> Table:
        """Saved numbers, NaN included: the column of this name, or else all but identifiers."""
        sheet, roles = self._results(path, column, words=False)
        numbers = read_numbers(sheet, roles.coordinates, self.read_as, finite=False)
        return Table(path, numbers, roles, sheet)

    def saved_labels(self, path: Path) -> Table:
        """The column named label, or the only one."""
        sheet, roles = self._results(path, "label", words=True)
        if len(roles.coordinates) != 1:
            raise InputError(f"{path}: the labels must be the only column, or be named label")
        return Table(path, None, roles, sheet, sheet.filled(roles.coordinates[0]))

    def centred(self, prototypes: Table) -> Table:
        """Move prototypes that lie far from 0 towards it. Text read like them moves with them.

        No distance changes, and floats then keep enough of each decimal to settle f's digits.
        """
        if not isinstance(self.metric, Norm) or self.read_as is not ReadAs.DECIMAL:
            return prototypes
        points = read_coordinates(prototypes.points, "prototypes")
        floats = points.floats()
        if not (size := np.abs(floats).max()) < 2**62 or size < _FAR * np.ptp(floats, axis=0).max():
            return prototypes
        origin = list(map(int, floats[0]))
        exact = np.array([points[row] for row in range(len(points))], object)
        return replace(prototypes, points=exact - np.array(origin, object), origin=origin)

    def _check_first_row(self, table: Table) -> None:
        """A header of numbers, such as years or pandas' 0, 1, 2, …, must not become a point."""
        cells = pl.DataFrame(table.sheet.cells[:HEAD, table.roles.coordinates])
        counts = cells.row(0) == tuple(map(str, range(table.dimension)))
        labels = table.labels
        if len(labels) and not (repeated := labels.is_duplicated())[0] and labels.n_unique() > 2:
            name = labels[0] or ""
            odd = repeated[1:].all() or table.words or key(name) in self._label_names
            if counts or (odd and not NUMBER.fullmatch(name)):
                raise InputError(f"{table.place(0)} may be a header: name the labels' column label")
        if counts and not isinstance(self.metric, Precomputed):
            below = pl.concat(cells[1:].get_columns())
            decimals = len(below) >= MANY_ROWS and below.str.contains("[.,]").all()
            if decimals or table.dimension >= MANY_ROWS:
                raise InputError(
                    f"{table.place(0)} may be a point or pandas' header. "
                    "Write its 0 as 0.0, or save the frame with header=False"
                )

    def _roles(self, sheet: Sheet, like: Table | None, *, labelled: bool) -> Roles:
        for name, count in Counter(name.casefold() for name in sheet.header or [] if name).items():
            if count > 1:
                raise InputError(f"two columns are named {name!r}")
        named = self._spells or isinstance(self.metric, FiniteSpace)
        own = partial(first_roles, sheet, labelled=labelled, named=named)
        picks = self._picks(sheet)
        if like is None:
            return own(*picks)
        if any(picks) and not any(self._picks(like.sheet)):
            if len((roles := own(*picks)).coordinates) == like.dimension:
                return roles
        elif found := matching_roles(
            sheet, like.roles, like.classes, picks[0], labelled=labelled, named=named
        ):
            return found
        raise InputError(
            f"the points have dimension {len(sheet.columns) - labelled}"
            f"{' beside the label' * labelled}, "
            f"but those in {like.path} have dimension {like.dimension}"
        )

    def _picks(self, sheet: Sheet) -> list[str | None]:
        """The options that concern this file. An array has no names, and an archive only points."""
        picks = [self.label_column, self.columns]
        if sheet.header or sheet.delimiter:
            return picks
        return [
            pick if pick and pick[0].isdigit() and sheet.labels is None else None for pick in picks
        ]

    def _sheet(self, path: Path, like: Table | None, *, labelled: bool) -> Sheet:
        if isinstance(text := self._content(path, "test" if like else "train"), Sheet):
            return text
        picks = [name for name in (self.columns or "").split(",") if name[:1].isalpha()]
        label_names = [name for name in self._label_names if not like or name not in like.classes]
        read = partial(read_sheet, path, text, (like and like.roles.names) or picks, label_names)
        if like:
            # A single column has no delimiter to show whether a comma in it is a decimal one.
            single = like.dimension == 1 and like.sheet.delimiter == ";" and ";" not in text
            return read(words=like.words, delimiter=";" if single and not labelled else None)
        sheet = read(words=self._spells)
        if isinstance(self.metric, Hamming):
            with suppress(InputError):
                if len(self._roles(sheet, None, labelled=labelled).coordinates) == 1:
                    return sheet
            return read()
        return sheet

    def _results(self, path: Path, column: str | None, *, words: bool) -> tuple[Sheet, Roles]:
        if isinstance(sheet := self._content(path, "neighbors"), str):
            sheet = read_sheet(path, sheet, [column] if column else [], words=words)
        header = sheet.header or []
        named = [i for i, name in enumerate(header) if column and key(name) == key(column)]
        for rival in filter(_PREDICTED.search, header if named else []):
            raise InputError(f"{path}: the answers may be in {column!r} or {rival!r}. Keep one")
        plain = sorted(set(sheet.columns) - set(identifiers(header))) or sheet.columns
        rest = sorted(set(sheet.columns) - set(plain))
        return sheet, Roles(sheet.columns, sheet.header, named or plain, None, rest)

    def _matrix(self, path: Path) -> Any:
        """Read distances. There may be names above the columns and before the rows."""
        if isinstance(sheet := self._content(path, "distances"), str):
            sheet = read_sheet(path, sheet)
        columns, count = sheet.columns, len(sheet.cells)
        header = sheet.header and [sheet.header[column] for column in columns]
        if isinstance(sheet.cells, np.ndarray):
            matrix = read_numbers(sheet, columns, self.read_as)
            return matrix.ravel() if len(columns) == 1 < count else matrix
        if not header and (count == len(columns) + 1 or sheet.text(columns[0], 1).has_nulls()):
            header = [sheet.text(column, 1)[0] or "" for column in columns]
            sheet = replace(sheet, cells=sheet.cells[1:], lines=np.asarray(sheet.lines)[1:])
        if header and len(columns) == len(sheet.cells) + 1:
            rows, columns, header = sheet.filled(columns[0]).to_list(), columns[1:], header[1:]
            if rows != header and set(rows) == set(header):
                raise InputError(f"{path}: the rows and the columns are in different orders")
        counted = list(map(str, range(len(columns))))
        if header and header != counted and all(map(NUMBER.fullmatch, header)):
            raise InputError(f"{path}: a matrix is square, and its points are numbered 0, 1, 2, …")
        return read_numbers(sheet, columns, self.read_as)

    def _content(self, path: Path, part: str) -> str | Sheet:
        with opened(path) as file:
            if (arrays := load_arrays(path, file, part)) is not None:
                return array_sheet(path, arrays, self._label_names)
            if file.peek().startswith(PARQUET):
                return parquet_sheet(path, file.read())
            if bytes(4) in file.peek():
                raise InputError(
                    f"{path}: this is a binary file of no known format. Save it as CSV"
                )
            return decode(path, file.read(), self.encoding)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
