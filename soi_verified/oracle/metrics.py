"""From what a user passes as `metric` to a metric."""

from collections.abc import Callable
from functools import partial
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.norms import NORMS
from soi_verified.fast.rulers import HUGE, Ruler
from soi_verified.fast.tables import FunctionRuler
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import detached, read_objects
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.spaces import Metric, Norm, Precomputed
from soi_verified.oracle.spaces.cosine import Cosine
from soi_verified.oracle.spaces.matrix import DistanceMatrix
from soi_verified.oracle.spaces.strings import Hamming, Levenshtein

MOST_CHECKED = 1000
"""A callable is checked on all the prototypes, or on this many spread evenly among them."""

_METRICS: dict[str, Callable[[], Metric]] = {
    **{name: partial(Norm, name) for name in NORMS},
    "cosine": Cosine,
    **dict.fromkeys(["levenshtein", "edit"], Levenshtein),
    "hamming": Hamming,
    "precomputed": Precomputed,
}


class UserMetric(Metric):
    """A function of two points. What it returns is taken as the exact distance."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self.function = function

    def read(self, data: Any, name: str, like: Any = None) -> NDArray[Any]:
        points = read_objects(data, name)
        for row, point in enumerate(points):
            if isinstance(point, list) and all(
                isinstance(cell, int | float | Rational) for cell in point
            ):
                # As in scikit-learn, the function gets a row of numbers as an array.
                point = points[row] = read_array(point, name)
            if _holds_nan(point):
                raise InputError(f"{name}, row {row}: NaN is not a finite number")
        return points

    def read_prototypes(self, data: Any, name: str) -> NDArray[Any]:
        points = self.read(data, name)
        for row, point in enumerate(points):
            points[row] = detached(point)
        if len(points):
            self._check(points, name)
        return points

    def between(self, point: Any, anchor: Any) -> Exact:
        return _checked(self._call(point, anchor), point, anchor)

    def ruler(self, prototypes: NDArray[Any], *, rounded: bool) -> Ruler:
        return FunctionRuler(prototypes, self._measure)

    def _call(self, point: Any, anchor: Any) -> Any:
        value = self.function(point, anchor)
        return value.item() if getattr(value, "shape", None) in ((), (1,), (1, 1)) else value

    def _measure(self, point: Any, anchor: Any) -> float:
        value = self._call(point, anchor)
        if type(value) in (int, float) and 0 <= value < HUGE:
            return float(value)
        return float(_checked(value, point, anchor))

    def _check(self, points: NDArray[Any], name: str) -> None:
        rows = np.linspace(0, len(points) - 1, min(len(points), MOST_CHECKED)).round().astype(int)
        values = (self._call(a, b) for a in points[rows] for b in points[rows])
        cells = np.fromiter(values, object).reshape(len(rows), -1)
        types = set(map(type, cells.flat))
        rounds = any(issubclass(kind, float | np.floating) for kind in types)
        if types == {float}:
            cells = cells.astype(float)
        matrix = DistanceMatrix(cells, f"the distances between {name}", rows.tolist())
        matrix.check_pairs(distinct=False)
        matrix.check_triangles(allow_rounding=rounds)


def _holds_nan(point: Any) -> bool:
    if isinstance(point, list | tuple):
        return any(map(_holds_nan, point))
    floats = isinstance(point, float | np.floating | np.ndarray)
    return floats and np.asarray(point).dtype.kind == "f" and bool(np.isnan(point).any())


def _checked(value: Any, point: Any, anchor: Any) -> Exact:
    try:
        if (result := Exact(value)) < 0:
            raise InputError(f"{value} is negative")
    except InputError as error:
        raise InputError(f"the distance from {point!r} to {anchor!r}: {error}") from None
    return result


def as_metric(metric: Any) -> Metric:
    if not (found := as_order(metric)).is_metric:
        raise InputError(
            "the cosine distance is not a metric, so only a search for neighbours can use it:"
            " scale the rows to length 1, and use the Euclidean distance"
        )
    return found


def as_order(metric: Any) -> Metric:
    """A metric, or another measure by which neighbours can be put in order."""
    if isinstance(metric, Metric):
        return metric
    if callable(metric):
        return UserMetric(metric)
    if not isinstance(metric, str):
        raise InputError("metric must be a name, a function, a Graph or FiniteSpace(matrix)")
    if metric.lower() not in _METRICS:
        raise InputError(f"unknown metric {metric!r}: choose from {', '.join(sorted(_METRICS))}")
    return _METRICS[metric.lower()]()


def distance(x: Any, y: Any, metric: Any = "euclidean") -> Exact:
    """The exact distance between two points."""
    return as_order(metric).distance(x, y)
