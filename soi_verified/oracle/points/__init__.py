"""Points, each to be had exactly or as its nearest floats."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.rulers import tiles
from soi_verified.oracle.numbers.rationals import nearest_float, rational, to_fraction
from soi_verified.oracle.points.arrays import has, may_round, read_array, refuse_masked, unnested

Row = tuple[fmpq, ...]


class Coordinates:
    """Rows of numbers, each to be had exactly or as its nearest floats."""

    def __init__(self, cells: NDArray[Any], name: str) -> None:
        self.cells = cells
        self.name = name
        self.row_numbers: Any = range(len(cells))
        self.spelled = False
        """Whether the rows are strings, as the codes of their characters."""
        self.rounded = may_round(cells)
        """Whether `floats` may differ from the exact rows."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.cells.shape

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int) -> Row:
        values = []
        cells = self._given(row)
        try:
            for cell in cells:
                values.append(rational(cell))
        except InputError as error:
            place = f"{self.name}, row {self.row_numbers[row]}, column {len(values)}"
            raise InputError(f"{place}: {error}") from None
        return tuple(values)

    def key(self, row: int) -> Hashable:
        """Something that only equal rows share."""
        return self[row] if self.rounded else self.cells[row].tobytes()

    def take(self, rows: slice | NDArray[np.intp]) -> Self:
        """Some of the rows. Errors still give their numbers in the whole."""
        if not isinstance(rows, slice) and np.asarray(rows).dtype == bool:
            rows = np.flatnonzero(rows)
        part = copy(self)
        part.cells = self.cells[rows]
        numbers = self.row_numbers
        if isinstance(numbers, range) and not isinstance(rows, slice):
            part.row_numbers = numbers.start + numbers.step * (np.asarray(rows) % max(1, len(self)))
        else:
            part.row_numbers = numbers[rows]
        return part

    def floats(self, origin: Row | None = None) -> NDArray[np.float64]:
        """The nearest float64 to each cell, less the origin. One too large becomes an infinity."""
        if (
            origin is not None
            and self.cells.dtype.kind in "iu"
            and all(x.q == 1 and abs(x) < 2**64 for x in origin)
        ):
            # The high and low halves subtract exactly, so only their sum rounds.
            highs, lows = np.array([divmod(int(x.p), 2**32) for x in origin], float).T
            wide = self.cells if self.cells.itemsize == 8 else self.cells.astype(np.int64)
            return np.asarray(((wide >> 32) - highs) * 2**32 + ((wide % 2**32) - lows))
        if origin is not None or self.cells.dtype == object:
            rows: Iterable[Any] = (self[row] for row in range(len(self)))
            if origin is not None:
                rows = (map(operator.sub, row, origin) for row in rows)
            return np.array([list(map(nearest_float, row)) for row in rows]).reshape(self.shape)
        if self.cells.dtype.kind == "f" and not (finite := np.isfinite(self.cells)).all():
            for row in np.flatnonzero(~finite.all(axis=1)).tolist():
                self[row]  # This raises, unless the exact row is finite after all.
        with np.errstate(over="ignore", under="ignore"):
            return self.cells.astype(float, copy=False)

    def frozen(self) -> "Coordinates":
        """A checked copy that shares nothing with the input, in floats if they are exact."""
        if not self.rounded:
            points = copy(self)
            points.cells, points.row_numbers = np.array(self.cells, order="C"), range(len(self))
            for tile in tiles(*self.shape):
                self.take(tile).floats()
            return points
        floats = np.array(self.floats(), order="C")
        points = Coordinates(floats, self.name)
        if not np.isfinite(floats).all() or any(self[i] != points[i] for i in range(len(self))):
            points = Decimals(floats, [list(self._given(i)) for i in range(len(self))].__getitem__)
        points.name, points.spelled = self.name, self.spelled
        return points

    def _given(self, row: int) -> Sequence[Any]:
        return list(self.cells[row].tolist())


class Decimals(Coordinates):
    """Many rows of exact numbers, such as decimal text, at the speed of floats.

    `nearest_floats` holds the float64 nearest to each cell. `exact_row(i)` gives row i as anything
    that `Exact` reads, and is called only for the few rows that floats cannot decide.
    """

    def __init__(self, nearest_floats: Any, exact_row: Callable[[int], Sequence[Any]]) -> None:
        cells = np.asarray(nearest_floats)
        if cells.dtype != float or cells.ndim != 2:
            raise InputError("nearest_floats must be a two-dimensional array of float64")
        super().__init__(cells, "points")
        self.exact_row = exact_row
        self.rounded = True

    def _given(self, row: int) -> Sequence[Any]:
        return self.exact_row(int(self.row_numbers[row]))


Points = Coordinates | NDArray[Any]
"""What a metric reads its input into: `points[i]` is a point in the form that it measures."""


def take(points: Points, rows: slice | NDArray[np.intp]) -> Points:
    return points.take(rows) if isinstance(points, Coordinates) else points[rows]


def is_rounded(points: Points) -> bool:
    return isinstance(points, Coordinates) and points.rounded


def detached(point: Any) -> Any:
    """A copy that does not change with the original. What equals only itself stays itself."""
    if has(point, "detach"):
        return point.detach().clone()
    if isinstance(point, Hashable) and not isinstance(point, tuple):
        return point
    if type(point) in (list, tuple):
        return type(point)(map(detached, point))
    if has(point, "_make"):
        return point._make(map(detached, point))
    if isinstance(point, dict | set):
        point = copy(point)
        if isinstance(point, dict):
            point |= {key: detached(value) for key, value in point.items()}
        return point
    return deepcopy(point)


def read_coordinates(data: Any, name: str, like: Coordinates | None = None) -> Coordinates:
    """Read rows of numbers, as wide as those of `like`. A flat list is points on a line."""
    if isinstance(data, Coordinates):
        points = copy(data)
        points.name = name
    else:
        cells = read_array(data, name)
        if cells.ndim == 1:
            cells = cells.reshape(-1, like.shape[1] if like and not cells.size else 1)
        if cells.ndim != 2 or cells.shape[1] == 0:
            raise InputError(f"{name} must be rows of numbers, but the shape is {cells.shape}")
        points = Coordinates(cells, name)
    if like is not None:
        _check_alike(points, like)
    return points


def read_objects(data: Any, name: str) -> NDArray[Any]:
    """One point of any type for each item or row."""
    if isinstance(data, Coordinates):
        data = [[to_fraction(cell) for cell in data[row]] for row in range(len(data))]
    elif has(data := unnested(data), "columns") or has(data, "detach"):
        data = read_array(data, name)
    refuse_masked(data, name)
    if isinstance(data, str | bytes) or not np.iterable(data):
        raise InputError(f"{name} must be a sequence of points; put a single point in a list")
    return np.fromiter(data, object)


def _check_alike(points: Coordinates, like: Coordinates) -> None:
    if points.shape[1] != like.shape[1]:
        hint = "; put a single point in a list" if points.shape == (like.shape[1], 1) else ""
        raise InputError(
            f"{points.name} have dimension {points.shape[1]}, "
            f"but {like.name} have dimension {like.shape[1]}{hint}"
        )
