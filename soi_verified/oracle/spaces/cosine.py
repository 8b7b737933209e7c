"""The cosine order."""

from typing import Any

import numpy as np
from flint import fmpq

from soi_verified.errors import InputError
from soi_verified.fast.directions import DirectionRuler
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import Floats, Ruler, tiles
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Row, read_coordinates
from soi_verified.oracle.spaces import OnRows


class Cosine(OnRows):
    """1 − the cosine of the angle between two rows. It breaks the triangle inequality."""

    name = "cosine"
    is_metric = False

    def read(self, data: Any, name: str, like: Any = None) -> Coordinates:
        points = read_coordinates(data, name, like)
        for tile in tiles(*points.shape):
            blank = ~points.take(tile).floats().any(axis=1)
            for row in (np.flatnonzero(blank) + tile.start).tolist():
                if not any(points[row]):
                    raise InputError(f"{name}, row {row}: a zero vector has no cosine")
        return points

    def between(self, point: Row, anchor: Row) -> Exact:
        squares = _dot(point, point) * _dot(anchor, anchor)
        return 1 - Exact(_dot(point, anchor)) / Exact.sqrt(squares)

    def keys(self, point: Floats, others: Floats) -> list[fmpq]:
        [own, *gaps] = EUCLIDEAN.exact_powers(point, np.vstack([0 * point, others]))
        squares = EUCLIDEAN.exact_powers(0 * point, others)
        dots = (own + square - gap for square, gap in zip(squares, gaps, strict=True))
        return [-dot * abs(dot) / square for dot, square in zip(dots, squares, strict=True)]

    def ruler(self, prototypes: Coordinates, *, rounded: bool) -> Ruler:
        return DirectionRuler(prototypes, rounded=rounded)


def _dot(first: Row, second: Row) -> fmpq:
    return sum((a * b for a, b in zip(first, second, strict=True)), fmpq(0))
