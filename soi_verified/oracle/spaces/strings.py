"""The Hamming and edit distances."""

import reprlib
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError, import_extra
from soi_verified.fast.rulers import Ruler
from soi_verified.fast.tables import EditRuler, HammingRuler
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Row, read_coordinates, read_objects
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.spaces import Metric


class Hamming(Metric):
    """The share of places that differ, between rows of numbers or strings of one length."""

    def read(self, data: Any, name: str, like: Any = None) -> Coordinates:
        if isinstance(data, Coordinates):
            return read_coordinates(data, name, like)
        cells = read_array(data, name)
        spelled = (
            cells.shape[1:] in ((), (1,)) and cells.size > 0 and isinstance(cells.item(0), str)
        )
        if like is not None and cells.size and spelled != like.spelled:
            strings, numbers = (name, like.name) if spelled else (like.name, name)
            raise InputError(f"{strings} are strings, but {numbers} are rows of numbers")
        if spelled:
            data = [list(map(ord, word)) for word in _read_strings(cells, name)]
        points = read_coordinates(data, name, like)
        points.spelled = spelled
        return points

    def between(self, point: Row, anchor: Row) -> Exact:
        return Exact(fmpq(sum(a != b for a, b in zip(point, anchor, strict=True)), len(point)))

    def ruler(self, prototypes: Coordinates, *, rounded: bool) -> Ruler:
        return HammingRuler(prototypes, rounded=rounded)


class Levenshtein(Metric):
    """The fewest insertions, deletions and changes of a character from one string to another."""

    def __init__(self) -> None:
        self._count = import_extra("rapidfuzz.distance", "strings").Levenshtein.distance

    def read(self, data: Any, name: str, like: Any = None) -> NDArray[Any]:
        return _read_strings(data, name)

    def between(self, point: str, anchor: str) -> Exact:
        return Exact(self._count(point, anchor))

    def ruler(self, prototypes: NDArray[Any], *, rounded: bool) -> Ruler:
        return EditRuler(prototypes, faithful=True)


def _read_strings(data: Any, name: str) -> NDArray[Any]:
    words = read_objects(data, name)
    for row, word in enumerate(words):
        if isinstance(word, list | np.ndarray) and len(word) == 1:
            word = words[row] = word[0]
        if not isinstance(word, str):
            raise InputError(f"{name}, row {row}: {reprlib.repr(word)} is not a string")
    return words
