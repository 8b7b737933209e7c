"""Whether prototypes are rows of a sample."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from pickle import dumps
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.certificate.domain import point_key
from soi_verified.errors import InputError
from soi_verified.fast.rulers import tiles
from soi_verified.oracle.numbers.rationals import nearest_float, rational
from soi_verified.oracle.points import Coordinates, Points

Digests = NDArray[np.uint64]

_BY_CHANCE = 1e-4
_SATURATED = 0.9  # Where this share of the rows repeat, a fresh sample holds nearly every point.


def find_rows(
    prototypes: Points, their_labels: NDArray[Any], points: Points, labels: NDArray[Any]
) -> list[int] | None:
    """A different row for each prototype, with its label, or None if one has none.

    Prototypes may be the rows rounded to float64, as an array file holds them. That is a fixed
    way to make a classifier from rows too.
    """
    rules: list[Callable[[Any], Hashable]] = [_hashable]
    if isinstance(points, Coordinates) and isinstance(prototypes, Coordinates):
        first = prototypes.take(slice(1)).floats()[0, 0]
        if points.cells.dtype.kind == "f" and not (points.cells[:, 0] == first).any():
            return None
        rules += [_rounded] * points.rounded
    near = np.flatnonzero(np.isin(digests(points), digests(prototypes))).tolist()
    for rule in rules:
        wanted: dict[Hashable, int] = defaultdict(int)
        for index, label in enumerate(their_labels.tolist()):
            wanted[_hashable(prototypes[index]), label] += 1
        rows = []
        for row in near:
            if wanted[key := (rule(points[row]), labels[row])]:
                wanted[key] -= 1
                rows.append(row)
            if len(rows) == len(prototypes):
                return rows
    return None


def check_held_out(points: Points, prototypes: Points, seen: Digests | None) -> None:
    """Refuse a sample that holds more of the prototypes, or of the rows `seen`, than chance allows.

    A fresh point is in a sample about as often as one of its rows is there twice.
    """
    from scipy.special import bdtrc

    present, counts = np.unique(digests(points), return_counts=True)
    chance = (counts[counts > 1].sum() + 1) / (len(points) + 1)
    groups = {"prototypes": digests(prototypes), "rows that the model was fitted on": seen}
    for name, group in groups.items():
        if group is None or chance >= _SATURATED:
            continue
        total, found = len(group := np.unique(group)), int(np.isin(group, present).sum())
        if found == total or bdtrc(found - 1, total, chance) < _BY_CHANCE:
            raise InputError(
                f"the sample is not held out: it holds {found:,} of {total:,} {name}. "
                "Use other rows, or do not call it held out"
            )


def digests(points: Points) -> Digests:
    """Numbers that equal points share, and so do most that differ by a rounding."""
    if not isinstance(points, Coordinates):
        return np.array([hash(_hashable(point)) for point in points], np.int64).view(np.uint64)
    odd = np.random.default_rng(0).integers(2**63, size=points.shape[1], dtype=np.uint64) * 2 + 1
    found = np.empty(len(points), np.uint64)
    for tile in tiles(*points.shape):
        bits = ((points.take(tile).floats() + 0.0).view(np.uint64) + 2**11) >> 12
        found[tile] = (bits ^ (bits >> 26)) @ odd
    return found


def _rounded(row: Any) -> Hashable:
    floats = list(map(nearest_float, row))
    return tuple(map(rational, floats)) if np.isfinite(floats).all() else None


def _hashable(point: Any) -> Hashable:
    try:
        hash(key := point_key(point))
    except TypeError:
        return dumps(point)
    return key  # type: ignore[no-any-return]
