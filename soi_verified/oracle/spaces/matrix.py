"""A matrix of exact distances, and the check of the metric axioms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import isqrt, lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, read_objects
from soi_verified.oracle.points.arrays import may_round, read_array

_ROUNDING = Fraction(1, 2**40)  # A relative excess this small comes from float64 rounding.
_PLAIN = (int, float, str)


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
        self._triangles_hold = False
        self._in_floats = not may_round(cells) and bool(np.isfinite(cells).all())
        if self._in_floats:
            # Making a million exact numbers can wait until they are wanted.
            self.floats, codes = np.unique(cells.astype(float), return_inverse=True)
        else:
            self.values, codes = self._read(cells, name)
            self.floats = np.array([float(value) for value in self.values])
        self.codes = codes.reshape(cells.shape).astype(np.min_scalar_type(len(self.floats)))

    @cached_property
    def values(self) -> list[Exact]:
        return [Exact(value) for value in self.floats.tolist()]

    def largest(self) -> Exact:
        return Exact(self.floats[-1]) if self._in_floats else max(self.values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, pair: tuple[int, int]) -> Exact:
        code = int(self.codes[pair])
        return Exact(self.floats[code]) if self._in_floats else self.values[code]

    def check_pairs(self, *, distinct: bool) -> None:
        """Check every axiom but the triangle inequality. Unless `distinct`, points may repeat."""
        of_values = np.sign(self.floats) if self._in_floats else [v.sign() for v in self.values]
        signs = np.array(of_values, np.int8)[self.codes]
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
        for i, j, k in () if self._triangles_hold else self._suspects(allow_rounding):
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
        self._triangles_hold |= not allow_rounding

    def _read(self, cells: NDArray[Any], name: str) -> tuple[list[Exact], NDArray[np.intp]]:
        codes = np.empty(cells.size, np.intp)
        known: dict[Any, int] = {}
        distinct: dict[Exact, int] = {}
        for place, cell in enumerate(cells.ravel().tolist()):
            # Hashing a Fraction is slow, and hashing what is not a number might fail.
            kind = type(cell)
            key = (
                cell.as_integer_ratio()
                if kind is Fraction
                else cell
                if kind in _PLAIN
                else (id(cell),)
            )
            if (code := known.get(key)) is None:
                try:
                    code = known[key] = distinct.setdefault(Exact(cell), len(distinct))
                except InputError as error:
                    row, column = (self._numbers[i] for i in divmod(place, len(cells)))
                    raise InputError(f"{name}, row {row}, column {column}: {error}") from None
            codes[place] = code
        return list(distinct), codes

    def _suspects(self, allow_rounding: bool) -> Iterator[tuple[int, int, int]]:
        """Triples among which is one that breaks the inequality, if any does."""
        subtract = False
        if allow_rounding:
            low, high = self._bounds(-float(_ROUNDING) / 4)
        elif (integers := self._integers()) is not None:
            low = high = integers[self.codes]
        elif subtract := self._in_floats:
            low = high = self.floats[self.codes]
        else:
            low, high = self._bounds(2.0**-50)
        seen = set()
        for i in range(len(self)):
            # By symmetry, it is enough to look at k > i.
            first, second, direct = low[i], low[i + 1 :], high[i, i + 1 :, None]
            if subtract:
                # Taking away the longer leg is exact where it matters (Sterbenz's lemma).
                suspect = (direct - first > second) | (direct - second > first)
            else:
                suspect = first + second < direct
            if not suspect.any():
                continue
            ks, js = np.nonzero(suspect)
            ks += i + 1
            sides = np.column_stack([self.codes[i, js], self.codes[js, ks], self.codes[i, ks]])
            for j, k, triangle in zip(js.tolist(), ks.tolist(), sides.tolist(), strict=True):
                if (key := tuple(triangle)) not in seen:
                    seen.add(key)
                    yield i, j, k

    def _bounds(self, slack: float) -> tuple[NDArray[Any], NDArray[Any]]:
        """Floats for the legs of a detour, lowered by `slack`, and for the direct way, raised."""
        low = np.minimum(self.floats, 2.0**1000)[self.codes] * (1 - slack)
        np.fill_diagonal(low, np.inf)
        return low, np.nextafter(self.floats + 2.0**-1070, np.inf)[self.codes]

    def _integers(self) -> NDArray[Any] | None:
        """The values over a common denominator, if two of them add up within 64 bits."""
        if self._in_floats and len(self.floats) > 2**15:
            return None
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


def _show(value: Exact) -> str:
    return text if len(text := str(value)) <= 24 else str(value.evalf(17))
