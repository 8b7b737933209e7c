"""A matrix of exact distances, and the check of the metric axioms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, read_array, read_objects

_ROUNDING = Fraction(1, 2**40)  # A relative excess this small comes from float64 rounding.


class NotAMetricError(InputError):
    """A metric axiom fails at `points`. For a triple (i, j, k), d(i, k) > d(i, j) + d(j, k)."""

    def __init__(self, message: str, points: tuple[int, ...] = ()) -> None:
        super().__init__(f"not a metric: {message.removeprefix('not a metric: ')}")
        self.points = points


class DistanceMatrix:
    """Distances as codes into a list of the distinct values, of which there are often few."""

    def __init__(self, matrix: Any, name: str, numbers: Sequence[int] | None = None) -> None:
        cells = square(matrix, name)
        self._numbers = numbers or range(len(cells))  # What errors call the points.
        if cells.dtype == object:
            distinct, codes = _distinct_objects(cells)
        else:
            distinct, codes = np.unique(cells, return_inverse=True)
        codes = codes.reshape(cells.shape)
        values = []
        try:
            for cell in distinct.tolist():
                values.append(Exact(cell))
        except InputError as error:
            row, column = (self._numbers[i] for i in np.argwhere(codes == len(values))[0])
            raise InputError(f"{name}, row {row}, column {column}: {error}") from None
        if cells.dtype == object:
            # The same value may have been written in two ways.
            first: dict[Exact, int] = {}
            codes = np.array([first.setdefault(value, len(first)) for value in values])[codes]
            values = list(first)
        self.values = values
        self.codes = codes.astype(np.min_scalar_type(len(values)))
        self.floats = np.array([float(value) for value in values])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, pair: tuple[int, int]) -> Exact:
        return self.values[int(self.codes[pair])]

    def check_pairs(self, *, distinct: bool) -> None:
        """Check every axiom but the triangle inequality. Unless `distinct`, points may repeat."""
        signs = np.array([value.sign() for value in self.values], np.int8)[self.codes]
        diagonal = np.eye(len(self), dtype=bool)
        for broken, reason in [
            (signs < 0, "is negative"),
            (diagonal & (signs != 0), "should be 0"),
            (~diagonal & (signs == 0) & distinct, "although the points differ"),
            (self.codes != self.codes.T, "is not symmetric: d({j}, {i}) = {mirror}"),
        ]:
            if broken.any():
                i, j = map(int, np.argwhere(broken)[0])
                value, mirror = _show(self[i, j]), _show(self[j, i])
                i, j = self._numbers[i], self._numbers[j]
                reason = reason.format(i=i, j=j, mirror=mirror)
                raise NotAMetricError(f"d({i}, {j}) = {value} {reason}", (i, j))

    def check_triangles(self, *, allow_rounding: bool = False) -> None:
        """Check the triangle inequality, on a matrix that has passed `check_pairs`."""
        for i, j, k in self._suspects(allow_rounding):
            direct, detour = self[i, k], self[i, j] + self[j, k]
            rounding = direct <= detour * (1 + _ROUNDING)
            if direct > detour and not (rounding and allow_rounding):
                hint = ". This looks like rounding: give exact distances, or check_triangles=False"
                legs = f"{_show(self[i, j])} + {_show(self[j, k])}"
                i, j, k = (self._numbers[point] for point in (i, j, k))
                raise NotAMetricError(
                    f"the triple ({i}, {j}, {k}) breaks the triangle inequality: "
                    f"d({i}, {k}) = {_show(direct)} > d({i}, {j}) + d({j}, {k}) = "
                    f"{legs}{hint if rounding else ''}",
                    (i, j, k),
                )

    def _suspects(self, allow_rounding: bool) -> Iterator[tuple[int, int, int]]:
        """Triples among which is one that breaks the inequality, if any does."""
        if not allow_rounding and (integers := self._integers()) is not None:
            low = high = integers[self.codes]
        else:
            slack = -float(_ROUNDING) / 4 if allow_rounding else 2.0**-50
            low = np.minimum(self.floats, 2.0**1000)[self.codes] * (1 - slack)
            high = np.nextafter(self.floats + 2.0**-1070, np.inf)[self.codes]
            np.fill_diagonal(low, np.inf)
        seen = set()
        for i in range(len(self)):
            # By symmetry, it is enough to look at k > i.
            suspect = low[i + 1 :] + low[i] < high[i, i + 1 :, None]
            if not suspect.any():
                continue
            ks, js = np.nonzero(suspect)
            ks += i + 1
            sides = np.column_stack([self.codes[i, js], self.codes[js, ks], self.codes[i, ks]])
            for j, k, triangle in zip(js.tolist(), ks.tolist(), sides.tolist(), strict=True):
                if (key := tuple(triangle)) not in seen:
                    seen.add(key)
                    yield i, j, k

    def _integers(self) -> NDArray[Any] | None:
        """The values over a common denominator, if two of them add up within 64 bits."""
        fractions, denominator = [], 1
        for value in self.values:
            if not value.is_rational:
                return None
            fractions.append(value.as_fraction())
            denominator = lcm(denominator, fractions[-1].denominator)
            if denominator.bit_length() > 128:
                return None
        integers = [value.numerator * (denominator // value.denominator) for value in fractions]
        dtype = np.min_scalar_type(2 * max(integers))
        return None if dtype.kind == "O" else np.array(integers, dtype)


def square(matrix: Any, name: str) -> NDArray[Any]:
    """A square array, from a square one or from the condensed form that `pdist` returns."""
    if isinstance(matrix, Coordinates):
        matrix = read_objects(matrix, name).tolist()
    cells = read_array(matrix, name)
    size = (isqrt(8 * cells.size + 1) + 1) // 2
    if cells.ndim == 1 and cells.size == size * (size - 1) // 2 > 0:
        square = np.zeros((size, size), cells.dtype)
        upper = np.triu_indices(size, 1)
        square[upper] = square.T[upper] = cells
        return square
    if cells.ndim != 2 or not cells.shape[0] == cells.shape[1] > 0:
        raise InputError(
            f"{name} must be a square matrix, or the n(n − 1)/2 entries above its diagonal, "
            f"but the shape is {cells.shape}"
        )
    return cells


def _distinct_objects(cells: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    # Hashing a Fraction is slow, and hashing anything else might fail.
    keys = [c.as_integer_ratio() if type(c) is Fraction else id(c) for c in cells.flat]
    first: dict[Any, int] = {}
    places = np.array([first.setdefault(key, place) for place, key in enumerate(keys)])
    distinct, codes = np.unique(places, return_inverse=True)
    return cells.ravel()[distinct], codes


def _show(value: Exact) -> str:
    return text if len(text := str(value)) <= 24 else str(value.evalf(17))
