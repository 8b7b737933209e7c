"""From a declared domain to a `Domain`, with a check that every point lies in it."""

from collections.abc import Collection, Iterator, Mapping, Set
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.covering import Box, Domain, FiniteDomain, HammingCube, read_intervals
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational, to_fraction
from soi_verified.oracle.points import Coordinates, Points, read_coordinates
from soi_verified.oracle.points.checked import read_list
from soi_verified.oracle.points.written import WrittenDecimals
from soi_verified.oracle.spaces import FiniteSpace, Metric, Norm, Precomputed
from soi_verified.oracle.spaces.strings import Hamming

MAX_LISTED_POINTS = 1000
_PROBED_POINTS = 20
_BLOCK_ROWS = 64

Indices = NDArray[np.intp]


class NoDomainError(InputError):
    """Only the margin bounds apply, and they need a domain."""


class OutsideDomainError(InputError):
    """Row `row` of the "prototypes" or the "sample" does not lie in the domain."""

    def __init__(self, name: str, row: int, reason: str) -> None:
        super().__init__(f"{name}, row {row}: {reason}")
        self.name, self.row, self.reason = name, row, reason


def is_own_domain(metric: Metric) -> bool:
    listed = isinstance(metric, Graph) and len(metric.nodes) <= MAX_LISTED_POINTS
    return listed or isinstance(metric, FiniteSpace)


def declare(domain: Any, metric: Metric, groups: Mapping[str, Points]) -> Domain:
    """Read `certify`'s argument, and check that it holds each named group of points."""
    if isinstance(metric, FiniteSpace | Graph):
        if domain is not None and domain is not metric:
            raise InputError("a finite space or a graph is its own domain: leave the domain out")
        if isinstance(metric, Graph):
            return _finite(range(len(metric.nodes)), metric)
        return FiniteDomain(metric)
    if isinstance(metric, Precomputed):
        raise InputError("a certificate needs the whole space: use metric=FiniteSpace(matrix)")
    if domain is None:
        raise NoDomainError(
            "the prototypes are not rows of the sample, nor is it held out, so declare the domain. "
            "One taken from the sample would void the guarantee"
        )
    if isinstance(domain, Set):
        return _listed(domain, metric, groups)
    if not isinstance(metric, Norm | Hamming):
        # A broken triangle is the more useful thing to hear of, if there is one.
        first = [p[i] for p in groups.values() for i in range(min(len(p), _PROBED_POINTS))]
        _finite({point_key(point): point for point in first}.values(), metric)
        raise InputError("under this metric the domain must be the set of all its points")

    rows = {name: read_coordinates(points, name) for name, points in groups.items()}
    dimension = next(iter(rows.values())).shape[1]
    if isinstance(metric, Hamming):
        symbols = _alphabet(domain, dimension)
        for name, points in rows.items():
            _check_symbols(points, name, symbols)
        return HammingCube(dimension, len(symbols))
    box = Box(_for_each_coordinate(domain, dimension), metric)
    for name, points in rows.items():
        _check_intervals(points, name, box.intervals)
    return box


def _for_each_coordinate(domain: Any, dimension: int) -> list[tuple[Fraction, Fraction]]:
    items = read_list(domain, "the domain")
    if isinstance(items[0], str) or not np.iterable(items[0]):
        return read_intervals([items]) * dimension
    if len(items) not in (1, dimension):
        raise InputError(
            f"the domain has {len(items)} intervals, but the points have dimension {dimension}"
        )
    return read_intervals(items) * (dimension // len(items))


def _check_intervals(
    points: Coordinates, name: str, intervals: list[tuple[Fraction, Fraction]]
) -> None:
    floats = points.cells if points.cells.dtype == float else points.floats()
    ends = {pair: [float(Exact(end)) for end in pair] for pair in set(intervals)}
    lefts, rights = zip(*ends.values(), strict=True)
    if max(lefts) < floats.min() and floats.max() < min(rights):
        return
    least, greatest = _extremes(floats)
    if not np.isfinite([least, greatest]).all():
        points.floats()  # This names a NaN or an infinity, at the cost of another pass.
    for column, (low, high) in enumerate(intervals):
        # Rounding keeps order, so only a float at an end or past it can stand for a point outside.
        left, right = ends[low, high]
        if left < least[column] and greatest[column] < right:
            continue
        if not points.rounded and low <= float(least[column]) and float(greatest[column]) <= high:
            continue
        values = floats[:, column]
        for row, value in _distinct(
            points, np.flatnonzero((values <= left) | (values >= right)), column
        ):
            if not low <= value <= high:
                shown = [Exact(number).evalf(17) for number in (value, low, high)]
                reason = "coordinate {} is {}, outside the domain's interval from {} to {}"
                raise OutsideDomainError(name, row, reason.format(column + 1, *shown))


def _extremes(floats: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each column's least and greatest value. NumPy is slow down short rows, so join many."""
    count, width = floats.shape
    joined = max(1, min(count, 1024 // width))
    whole = floats[: count - count % joined].reshape(-1, joined * width)
    # A block that was read for its least is still in the cache for its greatest.
    blocks = (whole[start : start + _BLOCK_ROWS] for start in range(0, len(whole), _BLOCK_ROWS))
    ends = np.concatenate([(block.min(axis=0), block.max(axis=0)) for block in blocks])
    rest = floats[len(whole) * joined :].ravel()
    candidates = np.concatenate([ends.min(axis=0), ends.max(axis=0), rest]).reshape(-1, width)
    return candidates.min(axis=0), candidates.max(axis=0)


def _distinct(points: Coordinates, rows: Indices, column: int) -> Iterator[tuple[int, Fraction]]:
    """Enough of these rows, in order, to show every value that they hold in the column."""
    written = isinstance(points, WrittenDecimals)
    known = np.full(len(rows), not points.rounded)
    if isinstance(points, WrittenDecimals):
        known = points.short[points.original(rows), column]
    values, first = np.unique(points.cells[rows[known], column], return_index=True)
    texts = map(repr, values.tolist()) if written else values.tolist()
    found = dict(zip(rows[known][first].tolist(), texts, strict=True))
    for row in sorted([*found, *rows[~known].tolist()]):
        yield row, to_fraction(rational(found[row]) if row in found else points[row][column])


def _alphabet(domain: Any, length: int) -> Collection[int]:
    if isinstance(domain, str):
        return set(map(ord, domain))
    (low, high), *others = set(_for_each_coordinate(domain, length))
    if others or low.denominator != 1 or high.denominator != 1 or high - low >= 2**32:
        raise InputError("under the Hamming metric the domain is one range of whole numbers")
    return range(int(low), int(high) + 1)


def _check_symbols(points: Coordinates, name: str, symbols: Collection[int]) -> None:
    for column in range(points.shape[1]):
        for row, value in _distinct(points, np.arange(len(points)), column):
            if value.denominator != 1 or value.numerator not in symbols:
                reason = f"coordinate {column + 1} is outside the domain's symbols"
                raise OutsideDomainError(name, row, reason)


def _listed(domain: Set[Any], metric: Metric, groups: Mapping[str, Points]) -> Domain:
    like = next(iter(groups.values()))
    listed = metric.read(sorted(domain, key=repr), "the domain's points", like)
    members = {point_key(listed[i]): listed[i] for i in range(len(listed))}
    for name, points in groups.items():
        for row in range(len(points)):
            if point_key(points[row]) not in members:
                raise OutsideDomainError(name, row, "the point is outside the domain")
    return _finite(members.values(), metric)


def _finite(points: Collection[Any], metric: Metric) -> Domain:
    if len(points) > MAX_LISTED_POINTS:
        raise InputError(
            f"past {MAX_LISTED_POINTS:,} points, give the space as metric=FiniteSpace(matrix)"
        )
    return FiniteDomain(np.array([[metric.between(p, q) for q in points] for p in points], object))


def point_key(point: Any) -> Any:
    """A hashable form of a point, on which equal rows of any type agree."""
    return tuple(map(point_key, point)) if isinstance(point, list | np.ndarray) else point
