"""Metric spaces: how each reads its points, and the exact distance between two of them."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from soi_verified.errors import InputError
from soi_verified.oracle.matrix import DistanceMatrix
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Points, Row, read_coordinates


class Metric(ABC):
    """A way to read points and to measure between them."""

    @abstractmethod
    def read(self, data: Any, name: str, like: Any = None) -> Points:
        """Read points. `like` holds those that they will be measured against."""

    @abstractmethod
    def between(self, point: Any, other: Any) -> Exact:
        """The distance between two points that `read` gave."""

    def distance(self, point: Any, other: Any) -> Exact:
        """The exact distance between two points."""
        first = self.read([point], "points")
        return self.between(first[0], self.read([other], "other points", first)[0])


class Norm(Metric):
    """The Euclidean, Manhattan or Chebyshev distance between rows of numbers."""

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, data: Any, name: str, like: Any = None) -> Coordinates:
        return read_coordinates(data, name, like)

    def between(self, point: Row, other: Row) -> Exact:
        gaps = [abs(a - b) for a, b in zip(point, other, strict=True)]
        if self.name == "euclidean":
            return Exact.sqrt(sum(gap * gap for gap in gaps))
        return Exact(sum(gaps) if self.name == "manhattan" else max(gaps))


class FiniteSpace(Metric):
    """The points 0, …, n − 1, with a square or condensed matrix of distances between them."""

    def __init__(self, matrix: Any, *, check_triangles: bool = True) -> None:
        self.matrix = DistanceMatrix(matrix, "the distances")
        self.matrix.check_pairs(distinct=True)
        if check_triangles:
            self.matrix.check_triangles()

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def diameter(self) -> Exact:
        return max(self.matrix.values)

    def read(self, data: Any, name: str, like: Any = None) -> Points:
        points = read_coordinates(data, name)
        if points.shape[1] != 1:
            raise InputError(f"{name} must be indices of the distance matrix, one for each point")
        indices = points.floats()[:, 0]
        wrong = (indices != np.floor(indices)) | (indices < 0) | (indices >= len(self))
        if points.rounded:
            wrong |= np.array([points[row][0].q != 1 for row in range(len(points))], bool)
        if wrong.any():
            row = int(wrong.argmax())
            raise InputError(
                f"{name}, row {row}: {points[row][0]} is not an index from 0 to {len(self) - 1}"
            )
        return indices.astype(np.intp)

    def between(self, point: int, other: int) -> Exact:
        return self.matrix[point, other]


NAMES = {
    "euclidean": "euclidean",
    "l2": "euclidean",
    "minkowski": "euclidean",
    "p": "euclidean",
    "manhattan": "manhattan",
    "cityblock": "manhattan",
    "l1": "manhattan",
    "chebyshev": "chebyshev",
    "infinity": "chebyshev",
}


def as_metric(metric: Any) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, str) and metric.lower() in NAMES:
        return Norm(NAMES[metric.lower()])
    raise InputError(f"unknown metric {metric!r}")
