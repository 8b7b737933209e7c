"""Files of points and labels: delimited text, .npy and .npz."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.arrays import load_arrays
from soi_verified.files.options import ReadAs
from soi_verified.files.sheets import Sheet
from soi_verified.files.sheets.layout import LABEL_NAMES, decode, find_sheet, note
from soi_verified.files.sheets.numbers import Numbers
from soi_verified.files.streams import opened
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.points import read_coordinates
from soi_verified.oracle.spaces import FiniteSpace, Metric, Norm
from soi_verified.oracle.spaces.strings import Hamming, Levenshtein

_ROW_NAMES = ("", "#", "id", "index", "unnamed: 0")
_FAR = 1000  # As a multiple of the prototypes' spread.


@dataclass
class Table:
    path: Path
    points: Any
    dimension: int
    labels: pl.Series
    """As text. Empty where none are needed."""
    guessed_labels: bool = False
    """Whether a last column without a name was taken for labels only as it was one too many."""
    names: list[str] | None = None
    """Of the coordinates."""
    label_name: str | None = None
    lines: NDArray[np.intp] | None = None
    delimiter: str | None = None
    words: bool = False
    origin: list[int] | None = None
    """What was subtracted from the points."""

    def place(self, row: int) -> str:
        where = f"row {row} (from 0)" if self.lines is None else f"line {self.lines[row]}"
        return f"{self.path}, {where}"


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
        self.metric: Metric = as_metric(metric)
        if distances:
            if metric.lower() not in ("euclidean", "precomputed"):
                raise InputError(f"the matrix {distances} is the metric: leave --metric out")
            matrix = self._matrix(distances)
            try:
                self.metric = FiniteSpace(matrix)
            except InputError as error:
                raise InputError(f"{distances}: {error}") from None

    def table(self, path: Path, like: Table | None = None, *, labelled: bool = True) -> Table:
        """Read points. `like` holds the prototypes, whose columns they must have."""
        content = self._content(path, "test" if like else "train")
        table = (
            self._from_text(path, content, like, labelled=labelled)
            if isinstance(content, str)
            else self._from_arrays(path, content, like, labelled=labelled)
        )
        if labelled and not len(table.points):
            raise InputError(f"{path}: there are no rows of data")
        return table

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
        moved = np.array([points[row] for row in range(len(points))], object) - np.array(
            origin, object
        )
        return replace(prototypes, points=moved, origin=origin)

    def _matrix(self, path: Path) -> Any:
        """Read distances. There may be names above the columns and before the rows."""
        content = self._content(path, "distances")
        if not isinstance(content, str):
            if len(content) != 1:
                raise InputError(f"{path}: there must be one array, not {len(content)}")
            return self._rounded(path, *content.values())
        sheet = find_sheet(path, content)
        blocks = list(sheet.blocks())
        named = sheet.header and len(sheet.columns) == len(sheet.lines) + 1
        numbers = Numbers(sheet, sheet.columns[1:] if named else sheet.columns, self.read_as)
        for block in blocks:
            numbers.add(block)
        return numbers.points()

    def answers(self, path: Path) -> Table:
        """Read saved results."""
        content = self._content(path, "neighbors")
        if isinstance(content, str):
            return self._from_text(path, content, None, labelled=False)
        return self._from_arrays(path, content, None, labelled=False)

    def _content(self, path: Path, part: str) -> str | dict[str, NDArray[Any]]:
        with opened(path) as file:
            if (arrays := load_arrays(path, file, part)) is not None:
                return arrays
            if bytes(4) in file.peek():
                raise InputError(f"{path}: this is a binary file, not CSV, TSV, .npy or .npz")
            return decode(path, file.read(), self.encoding)

    @property
    def _label_names(self) -> Sequence[str]:
        return [self.label_column.casefold()] if self.label_column else LABEL_NAMES

    def _from_text(self, path: Path, text: str, like: Table | None, *, labelled: bool) -> Table:
        wanted = (like and like.names) or (self.columns.split(",") if self.columns else [])
        wanted = [name.strip().casefold() for name in wanted]

        def split(*, words: bool) -> Sheet:
            # A single column has no delimiter to show whether a comma in it is a decimal one.
            single = like and like.dimension == 1 and like.delimiter == ";" and ";" not in text
            return find_sheet(
                path,
                text,
                names=wanted,
                label_names=self._label_names,
                delimiter=";" if single and not labelled else None,
                words=words,
            )

        words = like.words if like else isinstance(self.metric, Levenshtein | Hamming)
        sheet = split(words=words)
        if words and not like and isinstance(self.metric, Hamming) and len(sheet.columns) != 2:
            sheet = split(words=(words := False))
        columns, label, guessed = self._roles(sheet, wanted, like, labelled=labelled)
        if words and len(columns) != 1:
            raise InputError(f"{path}: the words must be in one column, not {len(columns)}")
        numbers = Numbers(sheet, columns, self.read_as, like.origin if like else None)
        spelled, labels = pl.Series(dtype=pl.String), pl.Series(dtype=pl.String)
        for block in sheet.blocks():
            if words:
                spelled.append(block.filled(columns[0]))
            else:
                numbers.add(block)
            if label is not None and (labelled or guessed):
                labels.append(block.filled(label) if labelled else block.cells[:, label])
        return Table(
            path,
            points=np.array(spelled.to_list(), object) if words else numbers.points(),
            dimension=len(columns),
            labels=labels,
            guessed_labels=guessed,
            names=[sheet.header[column] for column in columns] if sheet.header else None,
            label_name=sheet.header[label] if sheet.header and label is not None else None,
            lines=sheet.lines,
            delimiter=sheet.delimiter,
            words=words,
            origin=like.origin if like else None,
        )

    def _roles(
        self, sheet: Sheet, wanted: list[str], like: Table | None, *, labelled: bool
    ) -> tuple[list[int], int | None, bool]:
        """The columns of the coordinates, that of the labels, and whether that is a guess."""
        path, rest = sheet.path, list(sheet.columns)
        names = [name.casefold() for name in sheet.header or []]
        places = {name: column for column, name in enumerate(names)}
        for column, name in enumerate(names):
            if name and places[name] != column:
                raise InputError(f"{path}: two columns are named {name!r}")
        inherited = [like.label_name.casefold()] if like and like.label_name else []
        spare = places.keys() - wanted
        found = [places[name] for name in (*inherited, *self._label_names) if name in spare]
        label = found[0] if found else None
        if label is not None:
            rest.remove(label)
        elif self.label_column and labelled and (names or not like):
            raise InputError(f"{path}: no column is named {self.label_column!r}")

        if wanted and set(wanted) <= set(names):
            columns = [places[name] for name in wanted]
            others = sorted(set(rest) - set(columns))
            if label is None and labelled:
                if not others:
                    raise InputError(f"{path}: there is no column of labels")
                rivals = [names[column] for column in others if names[column] not in _ROW_NAMES]
                if len(rivals) > 1 and like:
                    listed = " or ".join(map(repr, rivals))
                    raise InputError(f"{path}: the labels may be in {listed}: name one label")
                label = places[rivals[-1]] if rivals else others[-1]
            return columns, label, False
        if set(wanted) & set(names) or (self.columns and not like):
            missing = next(name for name in wanted if name not in places)
            raise InputError(f"{path}: no column is named {missing!r}")

        for column in [column for column in rest[:1] if names and names[column] in _ROW_NAMES]:
            note(f"{path}: column {column + 1} is read as the names of the rows")
            rest.remove(column)
        one_over = like is not None and len(rest) == like.dimension + 1
        guessed = label is None and not labelled and one_over
        if rest and label is None and (labelled or guessed):
            label = rest.pop()
        _check_dimension(path, len(rest), like, labelled=labelled)
        return rest, label, guessed

    def _from_arrays(
        self, path: Path, arrays: dict[str, NDArray[Any]], like: Table | None, *, labelled: bool
    ) -> Table:
        names = [*self._label_names, "y", "arr_1"]
        key = next((key for key in arrays if key.casefold() in names), None)
        labels = arrays.pop(key) if key and len(arrays) > 1 else None
        if len(arrays) != 1:
            raise InputError(
                f"{path}: there must be one array of points, and at most one named labels or y, "
                f"but there are {list(arrays)}"
            )
        [points] = arrays.values()
        words = points.dtype.kind == "U" and isinstance(self.metric, Levenshtein | Hamming)
        if points.ndim not in (1, 2) or not (points.dtype.kind in "biuf" or words):
            raise InputError(
                f"{path}: rows of numbers are needed, not {points.shape} {points.dtype}"
            )
        points = points[:, None] if points.ndim == 1 else points
        guessed = labels is None and like is not None and points.shape[1] == like.dimension + 1
        if labels is None and (labelled or guessed) and points.shape[1]:
            points, labels = points[:, :-1], points[:, -1]
        if labels is not None and labels.shape not in [(len(points),), (len(points), 1)]:
            raise InputError(f"{path}: {len(points)} points have labels of shape {labels.shape}")
        _check_dimension(path, points.shape[1], like, labelled=labelled)
        return Table(
            path,
            points=points[:, 0] if words else self._rounded(path, points),
            dimension=points.shape[1],
            labels=labels_as_text(path, np.empty(0) if labels is None else labels.ravel()),
            guessed_labels=guessed and not labelled,
            words=words,
        )

    def _rounded(self, path: Path, array: NDArray[Any]) -> NDArray[Any]:
        if self.read_as is not ReadAs.DECIMAL:
            with np.errstate(over="ignore"):
                array = array.astype(self.read_as.value)
        if array.dtype.kind == "f" and array.ndim == 2 and not np.isfinite(array).all():
            row, column = np.argwhere(~np.isfinite(array))[0]
            place = f"{path}, row {row}, column {column} (from 0)"
            raise InputError(f"{place}: {array[row, column]} is not a finite number")
        return array


def _check_dimension(path: Path, dimension: int, like: Table | None, *, labelled: bool) -> None:
    beside = " beside the label" if labelled else ""
    if like and dimension != like.dimension:
        raise InputError(
            f"{path}: the points have dimension {dimension}{beside}, "
            f"but those in {like.path} have dimension {like.dimension}"
        )
    if not dimension:
        raise InputError(f"{path}: there is no column of coordinates{beside}")


def labels_as_text(path: Path, labels: NDArray[Any]) -> pl.Series:
    if labels.dtype.kind not in "biufUS":
        raise InputError(f"{path}: labels must be numbers or text, not {labels.dtype}")
    distinct, codes = np.unique(labels, return_inverse=True)
    text = [x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in distinct]
    return pl.Series(text, dtype=pl.String).gather(codes)
