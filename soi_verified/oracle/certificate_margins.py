"""The margins of a labelled sample, and the search for the γ that makes a bound smallest."""

import heapq
from collections.abc import Callable
from decimal import ROUND_FLOOR, Context
from functools import cache
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.rationals import rational
from soi_verified.oracle.spheres import SphereClassifier

Objective = Callable[[fmpq, fmpq], arb]
"""A cost that grows with the margin error, its second argument, and falls as γ grows."""

_SMALL_SAMPLE = 20_000
_FEW_ROWS = 2000
_DOWN = Context(prec=6, rounding=ROUND_FLOOR)


class Margins:
    """Enclosures of b·f(x) for each point of the sample."""

    def __init__(
        self,
        model: SphereClassifier,
        points: Points,
        labels: NDArray[Any],
        progress: Callable[[int], None] | None,
    ) -> None:
        self._model, self._points, self._labels = model, points, labels
        small = len(labels) <= _SMALL_SAMPLE
        self._tolerance = 1e-6 if len(labels) <= _FEW_ROWS else 5e-3
        lower, upper = model.enclose(points, width=1e-9 if small else 1e-2, progress=progress)
        lower *= labels
        upper *= labels
        self._lower = np.minimum(lower, upper)
        self._upper = np.maximum(lower, upper, out=upper)
        self.ascending = np.sort(self._lower)
        """Lower bounds on the margins, in order."""
        self._width = 2 * float(np.subtract(self._upper, self._lower, out=lower).max())
        self.error = cache(self._error)
        """er^γ, exactly."""

    def __len__(self) -> int:
        return len(self._labels)

    def best(self, objective: Objective, *, zero_error: bool = False) -> fmpq | None:
        """A γ of six digits at which the objective is least, or within a hair of it."""
        first = int(np.searchsorted(self.ascending, 0, side="right"))
        last = 0 if zero_error else len(self) - 1
        if first > last:
            return None
        rank = self._best_rank(objective, first, last)
        gamma = self._gamma(rank)
        # A margin such as 4/5 lies just above its lower bound, and is worth reaching.
        bold = _rounded_down(self.ascending[rank] + self._width)
        if gamma < bold <= len(self._model.labels) and self._unsure(bold) <= _FEW_ROWS:
            error = self.error(bold)
            if not (zero_error and error) and objective(bold, error) < self._cost(objective, rank):
                return bold
        return gamma

    def _gamma(self, rank: int) -> fmpq:
        """A γ that at most `rank` margins lie below."""
        return min(_rounded_down(self.ascending[rank]), fmpq(len(self._model.labels)))

    def _cost(self, objective: Objective, rank: int, errors: int | None = None) -> arb:
        error = fmpq(rank if errors is None else errors, len(self))
        return objective(self._gamma(rank), error).mid()

    def _best_rank(self, objective: Objective, first: int, last: int) -> int:
        """Branch and bound: no rank in a range beats its fewest errors at its widest γ."""
        best = min((self._cost(objective, rank), rank) for rank in (first, last))
        ranges = [(self._cost(objective, last, first), first, last)]
        while ranges and ranges[0][0] < best[0] * (1 - self._tolerance):
            _, low, high = heapq.heappop(ranges)
            middle = (low + high) // 2
            best = min(best, (self._cost(objective, middle), middle))
            for start, end in (low, middle), (middle, high):
                if end - start > 1:
                    heapq.heappush(ranges, (self._cost(objective, end, start + 1), start, end))
        return best[1]

    def _unsure(self, gamma: fmpq) -> int:
        """At least the number of enclosures that hold γ."""
        below, above = Exact(gamma).enclose()
        start, end = np.searchsorted(
            self.ascending, [np.nextafter(below - self._width, -1e9), above]
        )
        return int(end - start)

    def _error(self, gamma: fmpq) -> fmpq:
        # A float is below γ exactly when it is below the first float from γ on.
        threshold = Exact(gamma).enclose()[1]
        errors = int(np.searchsorted(self.ascending, threshold))
        if self._unsure(gamma):
            rows = np.flatnonzero((self._lower < threshold) & (self._upper >= threshold))
            if len(rows):
                share = self._model.margin_error(
                    take(self._points, rows), self._labels[rows], gamma
                )
                errors -= int((1 - share) * len(rows))
        return fmpq(errors, len(self))


def _rounded_down(value: float) -> fmpq:
    return rational(_DOWN.create_decimal_from_float(float(value)))
