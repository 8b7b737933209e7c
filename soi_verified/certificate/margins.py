"""The margins of a labelled sample, and the search for the γ that makes a bound smallest."""

import heapq
from collections.abc import Callable
from decimal import ROUND_FLOOR, Context
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.spheres import SphereClassifier

Floats = NDArray[np.float64]
Objective = Callable[[fmpq, fmpq], arb]
"""A cost that falls as γ, its first argument, grows, and grows with the margin error."""

SMALL_SAMPLE = 20_000
"""Up to this size every margin is a candidate for γ. Past it, the margins go into fine bins."""

_BIN_SHIFT = 43  # A bin is a float's exponent and first nine bits.
_FIRST_BIN = int(np.float64(2.0**-40).view(np.int64)) >> _BIN_SHIFT
_DOWN = Context(prec=6, rounding=ROUND_FLOOR)


def _blocks(count: int) -> list[slice]:
    """Few enough rows that several passes over them stay in the cache."""
    return [slice(start, start + 2**15) for start in range(0, count, 2**15)]


def _bin(margins: Floats) -> NDArray[np.int64]:
    keys = margins.view(np.int64) >> _BIN_SHIFT
    keys -= _FIRST_BIN
    np.maximum(keys, 0, out=keys)
    return keys


class Margins:
    """Enclosures of b·f(x) for each point of the sample."""

    def __init__(
        self,
        model: SphereClassifier,
        points: Points,
        labels: NDArray[Any],
        progress: Progress,
    ) -> None:
        self._model, self._points, self._labels = model, points, labels
        self._small = len(labels) <= SMALL_SAMPLE
        self._tolerance = 1e-4 if self._small else 1e-2
        lower, upper = model.enclose(points, width=1e-9 if self._small else 0.1, progress=progress)
        for block in _blocks(len(labels)):
            signs = labels[block].astype(float)
            ends = lower[block] * signs, upper[block] * signs
            np.minimum(*ends, out=lower[block])
            np.maximum(*ends, out=upper[block])
        self._lower, self._upper = lower, upper
        # At most _below[i] margins are below _levels[i].
        levels, counts = np.unique(self._lower, return_counts=True) if self._small else self._bins()
        self._levels, self._below = levels, np.concatenate([[0], np.cumsum(counts)])
        self._errors: dict[fmpq, fmpq] = {}

    def __len__(self) -> int:
        return len(self._labels)

    @cached_property
    def ascending(self) -> Floats:
        """Lower bounds on the margins, in order."""
        return np.sort(self._lower)

    def error(self, gamma: fmpq) -> fmpq:
        """er^γ, exactly."""
        if gamma not in self._errors:
            # A float is below γ exactly when it is below the first float from γ on.
            threshold = Exact(gamma).enclose()[1]
            sure = self._upper < threshold
            count = int(np.count_nonzero(sure))
            if len(rows := np.flatnonzero((self._lower < threshold) & ~sure)):
                points, labels = take(self._points, rows), self._labels[rows]
                count += int(self._model.margin_error(points, labels, gamma) * len(rows))
            self._errors[gamma] = fmpq(count, len(self))
        return self._errors[gamma]

    def error_at_most(self, gamma: fmpq) -> fmpq:
        """er^γ, or in a large sample an upper bound that takes no pass over it."""
        if self._small or gamma in self._errors:
            return self.error(gamma)
        level = np.searchsorted(self._levels, Exact(gamma).enclose()[1])
        return fmpq(int(self._below[level]), len(self))

    def candidates(self, objective: Objective, *, zero_error: bool = False) -> list[fmpq]:
        """Values of γ, of six digits, among which one makes the objective all but least."""
        first = int(np.searchsorted(self._levels, 0, side="right"))
        last = 0 if zero_error else len(self._levels) - 1
        if first > last:
            return []
        level = self._levels[self._best_level(objective, first, last)]
        # A margin such as 4/5 lies just above its lower bound, and is worth reaching.
        return [self._gamma(level), self._gamma(level + 1e-8)]

    def _bins(self) -> tuple[Floats, NDArray[np.intp]]:
        """The lower edge and count of each bin in use. The first starts at the least margin."""
        # No margin reaches k.
        counts = np.zeros(_bin(np.array([2.0 * len(self._model.labels)]))[0] + 1, np.intp)
        for block in _blocks(len(self)):
            counts += np.bincount(_bin(self._lower[block]), minlength=len(counts))
        used = np.flatnonzero(counts)
        edges = ((used + _FIRST_BIN) << _BIN_SHIFT).view(np.float64)
        edges[0] = self._lower.min()
        return edges, counts[used]

    def _gamma(self, level: float) -> fmpq:
        rounded = rational(_DOWN.create_decimal_from_float(float(level)))
        return min(rounded, fmpq(len(self._model.labels)))

    def _best_level(self, objective: Objective, first: int, last: int) -> int:
        """Branch and bound: no level in a range beats the range's fewest errors at its widest γ."""
        gamma = cache(lambda level: self._gamma(float(self._levels[level])))

        def cost(widest: int, fewest: int) -> arb:
            return objective(gamma(widest), fmpq(int(self._below[fewest]), len(self))).mid()

        best = min((cost(level, level), level) for level in (first, last))
        ranges = [(cost(last, first), first, last)]
        while ranges and ranges[0][0] < best[0] * (1 - self._tolerance):
            _, low, high = heapq.heappop(ranges)
            middle = (low + high) // 2
            best = min(best, (cost(middle, middle), middle))
            for start, end in (low, middle), (middle, high):
                if end - start > 1:
                    heapq.heappush(ranges, (cost(end, start + 1), start, end))
        return best[1]
