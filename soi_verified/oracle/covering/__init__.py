"""Domains, their diameters, and upper bounds on their covering numbers.

As in Anthony and Ratsaby's §3.2, balls are closed and their centres lie in the domain. Counts are
integers of any size, so that high dimensions do not overflow.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import product
from math import floor, prod
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpz
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.kernel import balls
from soi_verified.oracle.covering.sets import Balls, Cover, greedy_centres, smallest_cover
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational
from soi_verified.oracle.points.checked import read_list, read_number
from soi_verified.oracle.spaces import FiniteSpace, Norm

MAX_CUBE_POINTS = 4096
TIME_LIMIT = 30.0


class Domain(ABC):
    """A metric space X of finite diameter."""

    diameter: Exact

    def covering_number(self, radius: Any) -> int:
        """An upper bound on N(X, radius), found quickly."""
        return self._covering_number(_read_radius(radius))

    @abstractmethod
    def _covering_number(self, radius: Exact) -> int: ...


class Box(Domain):
    """A product of closed intervals, given as (low, high) pairs, under one of the three norms.

    The cover is a grid. It is the smallest there is under the Chebyshev norm, and on a line.
    """

    def __init__(self, intervals: Any, metric: Any = "euclidean") -> None:
        if not isinstance(norm := as_metric(metric), Norm):
            raise InputError("a box needs the Euclidean, Manhattan or Chebyshev metric")
        self.metric = norm
        self.intervals = read_intervals(intervals)
        self.diameter = norm.distance(*zip(*self.intervals, strict=True))
        sides = Counter(rational(high - low) for low, high in self.intervals if low < high)
        self._sides = sorted(sides.items())
        self._reach = _square(self.diameter) / 4

    def __str__(self) -> str:
        words = [f"[{_show(low)}, {_show(high)}]" for low, high in self.intervals]
        if len(words) > 1 and len(set(words)) == 1:
            return f"{words[0]}^{len(words)}"
        return " × ".join(words)

    def _covering_number(self, radius: Exact) -> int:
        if not radius and self._sides:
            raise InputError("no finite number of balls of radius 0 covers a box")
        if not self._sides:
            return 1
        square = _square(radius)
        # Cut every side alike, and each cell is a small copy of the box.
        alike = _ceil_root(self._reach / square, 2)
        counts = [
            alike ** sum(repeats for _, repeats in self._sides),
            self._even_cells(radius, square),
        ]
        return int(min(counts))

    def _even_cells(self, radius: Exact, square: fmpq) -> fmpz:
        """Cells near to cubes. What the short sides leave of the radius goes to the long ones."""
        power = self.metric.rule.power
        budget = square if power == 2 else _rational_below(radius)
        remaining = sum(repeats for _, repeats in self._sides)
        count = fmpz(1)
        for side, repeats in self._sides:
            reach = (side / 2) ** power
            if self.metric.rule.order == np.inf:
                cuts = _ceil_root(reach / budget, power)
            else:
                cuts = _ceil_root(reach * remaining / budget, power)
                budget -= repeats * reach / cuts**power
            remaining -= repeats
            count *= cuts**repeats
        return count


class HammingCube(Domain):
    """All words of one length. The distance is the share of places at which two words differ."""

    def __init__(self, length: int, symbols: int = 2) -> None:
        if length < 1 or symbols < 2:
            raise InputError("a Hamming cube needs a length of at least 1, and two symbols or more")
        self.length, self.symbols = length, symbols
        self.diameter = Exact(1)
        self._volumes, self._shell = [1], 1

    def __str__(self) -> str:
        return f"the words of length {self.length} over {self.symbols} symbols"

    def cover(self, radius: Any, time_limit: float = TIME_LIMIT) -> Cover:
        """The smallest cover found in the time. A centre's digits in base `symbols` spell it."""
        if self.symbols**self.length > MAX_CUBE_POINTS:
            raise InputError(f"set cover takes cubes of at most {MAX_CUBE_POINTS:,} words")
        words = np.array(list(product(range(self.symbols), repeat=self.length)))
        differences = np.zeros((len(words), len(words)), np.uint8)
        for place in words.T:
            differences += place[:, None] != place
        return smallest_cover(differences <= self._places(_read_radius(radius)), time_limit)

    def _places(self, radius: Exact) -> int:
        return min(self.length, floor(radius * self.length))

    def _covering_number(self, radius: Exact) -> int:
        n, q, places = self.length, self.symbols, self._places(radius)
        # Leave that many places free.
        counts: list[int] = [q ** (n - places)]
        if places:
            # Cut the word into that many blocks, and cover each with a Hamming code.
            blocks = Counter((n + i) // places for i in range(places))
            counts.append(prod(_hamming_code(size, q) ** times for size, times in blocks.items()))
            # The greedy cover is at most 1 + ln V times the fractional one (Lovász, Stein).
            volume = arb(self._volume(places))
            greedy = arb(q**n) / volume * (1 + volume.log())
            counts.append(int(balls.rational(greedy.upper())))
        return min(counts)

    def _volume(self, places: int) -> int:
        """The number of words in a ball."""
        for r in range(len(self._volumes), places + 1):
            self._shell = self._shell * (self.length - r + 1) * (self.symbols - 1) // r
            self._volumes.append(self._volumes[-1] + self._shell)
        return self._volumes[places]


class FiniteDomain(Domain):
    """A `FiniteSpace`, or a matrix of distances. The metric axioms are always checked."""

    def __init__(self, space: Any) -> None:
        if not isinstance(space, FiniteSpace):
            space = FiniteSpace(space, check_triangles=False)
        self._matrix = matrix = space.matrix
        matrix.check_triangles()
        # For each distinct distance, a place in the matrix that holds it.
        self._places = np.empty(len(matrix.floats), np.intp)
        self._places[matrix.codes.ravel()] = np.arange(matrix.codes.size)
        # Rounding keeps order, so only distances with equal floats need exact comparisons.
        self._order = np.argsort(matrix.floats)
        floats = matrix.floats[self._order]
        for shared in np.unique(floats[1:][floats[1:] == floats[:-1]]):
            tied = slice(*(np.searchsorted(floats, shared, side) for side in ("left", "right")))
            self._order[tied] = sorted(self._order[tied], key=self._distance)
        ranks = np.empty(len(floats), matrix.codes.dtype)
        ranks[self._order] = np.arange(len(floats))
        self._ranks: NDArray[Any] = ranks[matrix.codes]
        self._counts: dict[int, int] = {}
        self.diameter = self._distance(self._order[-1])

    def __str__(self) -> str:
        return f"a finite space of {len(self._ranks):,} points"

    def cover(self, radius: Any, time_limit: float = TIME_LIMIT) -> Cover:
        """The smallest cover found within this many seconds."""
        return smallest_cover(self._balls(self._last_rank(_read_radius(radius))), time_limit)

    def _distance(self, code: int) -> Exact:
        row, column = divmod(int(self._places[code]), len(self._matrix))
        return Exact(self._matrix[row, column])

    def _last_rank(self, radius: Exact) -> int:
        return bisect_right(self._order, radius, key=self._distance) - 1

    def _balls(self, last_rank: int) -> Balls:
        return self._ranks <= last_rank

    def _covering_number(self, radius: Exact) -> int:
        if (rank := self._last_rank(radius)) not in self._counts:
            self._counts[rank] = len(greedy_centres(self._balls(rank)))
        return self._counts[rank]


def read_intervals(data: Any) -> list[tuple[Fraction, Fraction]]:
    intervals = []
    for i, pair in enumerate(read_list(data, "the domain")):
        place = f"the domain, interval {i + 1}"
        low, high = (read_number(end, place) for end in read_list(pair, place, 2))
        if low > high:
            raise InputError(f"{place}: it starts at {_show(low)}, above its end {_show(high)}")
        intervals.append((low, high))
    return intervals


def _read_radius(radius: Any) -> Exact:
    if (value := Exact(radius)) < 0:
        raise InputError(f"the radius {radius} is negative")
    return value


def _hamming_code(length: int, symbols: int) -> int:
    """The size of a cover at radius one place. Hamming's codes are used for two symbols only."""
    checks = (length + 1).bit_length() - 1 if symbols == 2 else 1
    return int(symbols ** (length - checks))


def _square(length: Exact) -> fmpq:
    return _rational_below(length * length)


def _rational_below(value: Exact) -> fmpq:
    """The value itself if it is rational. A smaller radius is always safe."""
    return rational(value if value.is_rational else value.enclose()[0])


def _ceil_root(value: fmpq, degree: int) -> fmpz:
    """The least positive integer whose power of this degree is at least `value`, itself above 0."""
    return fmpz((value.ceil() - 1).root(degree) + 1)


def _show(number: Fraction) -> str:
    return str(Exact(number).evalf(15)).removesuffix(".0")
