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
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.numbers.rationals import nearest_float, rational
from soi_verified.oracle.points import Coordinates, Points

Digests = NDArray[np.uint64]

PROBES = 256
"""The rows that stand for all of a set."""
_MANY = 20
_HUGE = 1e150
_NEAR_ON_A_LINE = 0.1  # The chance that a fresh point seems a rounded copy, in one dimension.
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


def check_held_out(points: Points, prototypes: Points, seen: list[Digests] | None) -> None:
    """Refuse a sample that holds more of the prototypes, or of the rows `seen`, than chance allows.

    A fresh point is in a sample about as often as one of its rows is there twice.
    """
    marks = fingerprints(points)
    groups = {"prototypes": fingerprints(prototypes), "rows that the model was fitted on": seen}
    for precision, ours in enumerate(marks):
        present, _, repeated = _distinct(ours)
        for name, group in groups.items():
            if group and (chance := _share(repeated)) < _SATURATED:
                theirs, _, again = _distinct(group[precision])
                # A larger set shows that chance better.
                chance = max(chance, again.mean() * min(1, len(ours) / len(again)))
                _refuse_copies(np.isin(theirs, present), chance, name, or_all=not precision)
    if isinstance(points, Coordinates) and isinstance(prototypes, Coordinates):
        _check_rounded_copies(points, prototypes, marks[0])


def repeats(points: Points) -> int:
    """How many rows are the same as an earlier one."""
    return int((np.diff(np.sort(digests(points))) == 0).sum())


def fingerprints(points: Points) -> list[Digests]:
    """Of the points, and of their copies in float32."""
    return [digests(points), digests(points, np.float32)]


def digests(points: Points, precision: type = np.float64) -> Digests:
    """Numbers that equal points share, and so do most that differ in their last bits."""
    if not isinstance(points, Coordinates):
        return np.array([hash(_hashable(point)) for point in points], np.int64).view(np.uint64)
    odd = np.random.default_rng(0).integers(2**63, size=points.shape[1], dtype=np.uint64) * 2 + 1
    found = np.empty(len(points), np.uint64)
    for tile in tiles(*points.shape):
        with np.errstate(over="ignore", under="ignore"):
            floats = points.take(tile).floats().astype(precision, copy=False) + np.zeros(1)
        bits = (floats.view(np.uint64) + 2**11) >> 12
        found[tile] = (bits ^ (bits >> 26)) @ odd
    return found


def _check_rounded_copies(points: Coordinates, prototypes: Coordinates, marks: Digests) -> None:
    """A copy with fewer digits is far nearer to its row than to any other."""
    _, rows, _ = _distinct(marks)
    if len(rows) < _MANY:
        return
    search = NearestNeighbor(points.floats()[rows].clip(-_HUGE, _HUGE))

    def copies(some: Coordinates, skip: int) -> NDArray[np.bool_]:
        queries = some.floats()[:: -(-len(some) // PROBES)].clip(-_HUGE, _HUGE)
        nearest, second = search.distances(queries, search.nearest(queries, skip + 2)).T[skip:]
        return np.asarray((nearest > 0) & (nearest <= second / 10))

    chance = max(_share(copies(points, 1)), _NEAR_ON_A_LINE)
    _refuse_copies(copies(prototypes, 0), chance, "prototypes tried, to within a rounding")


def _distinct(marks: Digests) -> tuple[Digests, NDArray[np.intp], NDArray[np.bool_]]:
    """The different marks, a row for each, and whether each row is there again by chance."""
    present, rows, codes, counts = np.unique(marks, True, True, True)
    # Chance does not repeat every one of many rows, say, an even number of times.
    copies = np.gcd.reduce(counts) if len(counts) >= _MANY else 1
    return present, rows, counts[codes] > copies


def _share(marked: NDArray[np.bool_]) -> float:
    return (int(marked.sum()) + 1) / (len(marked) + 1)


def _refuse_copies(
    found: NDArray[np.bool_], chance: float, name: str, *, or_all: bool = False
) -> None:
    from scipy.special import bdtrc

    count = int(found.sum())
    # The chance is only an estimate, so each point gets two tries.
    unlikely = bdtrc(count - 1, len(found), 1 - (1 - chance) ** 2) < _BY_CHANCE
    if unlikely or (or_all and found.all()):
        raise InputError(
            f"the sample is not held out: it holds {count:,} of {len(found):,} {name}. "
            "Use other rows, or do not call it held out"
        )


def _rounded(row: Any) -> Hashable:
    floats = list(map(nearest_float, row))
    return tuple(map(rational, floats)) if np.isfinite(floats).all() else None


def _hashable(point: Any) -> Hashable:
    try:
        hash(key := point_key(point))
    except TypeError:
        return dumps(point)
    return key  # type: ignore[no-any-return]
