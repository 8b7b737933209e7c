"""Metric spaces: how each reads its points, and the exact distance between two of them."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.norms import norm_named
from soi_verified.fast.rulers import Floats, NormRuler, Ruler, tiles
from soi_verified.fast.tables import ColumnRuler, MatrixRuler
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Points, Row, read_coordinates
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.spaces.matrix import DistanceMatrix, square


class Metric(ABC):
    """A way to read points and to measure between them."""

    is_metric = True
    """If not, it serves only to put neighbours in order."""

    @abstractmethod
    def read(self, data: Any, name: str, like: Any = None) -> Points:
        """Read points. `like` holds the prototypes that they will be measured against."""

    @abstractmethod
    def between(self, point: Any, anchor: Any) -> Exact:
        """The distance from a point that `read` gave to what `anchor` gave."""

    def read_prototypes(self, data: Any, name: str) -> Points:
        """Read points that will be kept."""
        points = self.read(data, name)
        return points.frozen() if isinstance(points, Coordinates) else points

    def anchor(self, prototypes: Points, index: int) -> Any:
        """A prototype, in the form that `between` takes."""
        return prototypes[index]

    @abstractmethod
    def ruler(self, prototypes: Any, *, rounded: bool) -> Ruler | None:
        """Floating-point distances for the filters, unless floats are of no use here."""

    def distance(self, point: Any, other: Any) -> Exact:
        """The exact distance between two points."""
        names = coordinate_names([other], "other points")
        others = self.read(select([other], names, "other points"), "other points")
        points = self.read(select([point], names, "points"), "points", others)
        return self.between(points[0], others[0])


class OnRows(Metric):
    """Between rows of numbers, with a quick and exact way to compare long rows of floats."""

    @abstractmethod
    def keys(self, point: Floats, others: Floats) -> list[fmpq]:
        """Rationals that compare as the distances from the point to the others do."""


class Norm(OnRows):
    """The Euclidean, Manhattan or Chebyshev distance between rows of numbers."""

    def __init__(self, name: str) -> None:
        self.rule = norm_named(name)
        self.name = self.rule.name

    def read(self, data: Any, name: str, like: Any = None) -> Coordinates:
        return read_coordinates(data, name, like)

    def between(self, point: Row, anchor: Row) -> Exact:
        powers = (abs(a - b) ** self.rule.power for a, b in zip(point, anchor, strict=True))
        return self.root(self.rule.join.reduce(np.fromiter(powers, object)))

    def keys(self, point: Floats, others: Floats) -> list[fmpq]:
        return self.rule.exact_powers(point, others)

    def root(self, key: fmpq) -> Exact:
        return Exact.sqrt(key) if self.rule.power == 2 else Exact(key)

    def ruler(self, prototypes: Coordinates, *, rounded: bool) -> Ruler | None:
        return NormRuler.build(self.rule, prototypes, rounded=rounded)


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
        return self.matrix.largest()

    def read(self, data: Any, name: str, like: Any = None) -> NDArray[np.intp]:
        points = read_coordinates(data, name)
        if points.shape[1] != 1:
            raise InputError(f"{name} must be indices of the distance matrix, one for each point")
        indices = points.floats()[:, 0]
        wrong = (indices != np.floor(indices)) | (indices < 0) | (indices >= len(self))
        if points.rounded:
            wrong |= np.array([points[row][0].q != 1 for row in range(len(points))], bool)
        for row in np.flatnonzero(wrong)[:1].tolist():
            raise InputError(
                f"{name}, row {row}: {points[row][0]} is not an index from 0 to {len(self) - 1}"
            )
        return indices.astype(np.intp)

    def between(self, point: int, anchor: int) -> Exact:
        return self.matrix[point, anchor]

    def ruler(self, prototypes: NDArray[np.intp], *, rounded: bool) -> Ruler:
        return MatrixRuler(prototypes, self.matrix.codes, self.matrix.floats)


class Precomputed(Metric):
    """scikit-learn's convention: each point is the row of its distances to the prototypes."""

    def __init__(self, *, check_triangles: bool = True) -> None:
        self.check_triangles = check_triangles

    def read_prototypes(self, data: Any, name: str) -> Points:
        cells = square(data, name)
        matrix = DistanceMatrix(cells, name)
        matrix.check_pairs(distinct=False)
        if self.check_triangles:
            matrix.check_triangles()
        return super().read_prototypes(cells, name)

    def read(self, data: Any, name: str, like: Any = None) -> Coordinates:
        points = read_coordinates(data, name, like)
        for tile in tiles(*points.shape):
            signed = np.signbit(points.take(tile).floats()).any(axis=1)
            for row in (np.flatnonzero(signed) + tile.start).tolist():
                if (least := min(points[row])) < 0:
                    place = f"{name}, row {row}, column {points[row].index(least)}"
                    raise InputError(f"{place}: a distance cannot be negative")
        return points

    def anchor(self, prototypes: Points, index: int) -> int:
        return index

    def between(self, point: Row, anchor: int) -> Exact:
        return Exact(point[anchor])

    def ruler(self, prototypes: Coordinates, *, rounded: bool) -> Ruler:
        return ColumnRuler(prototypes.floats(), faithful=not rounded)

    def distance(self, point: Any, other: Any) -> Exact:
        raise InputError("precomputed distances have no points to measure between")
