"""The search for the rows that make the compression bound least. It runs in floats.

Each step adds, drops or swaps a prototype. Short runs start from few prototypes and from many, and
the best goes on. A large sample is taken in growing parts, with a few rows as candidates.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from numbers import Real
from random import Random
from typing import NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.certificate.counting import estimate, log_level
from soi_verified.errors import InputError

Indices = NDArray[np.intp]
Distances = NDArray[np.float32]
Measure = Callable[[Indices, Indices], Distances]
"""The distances from each of some rows to each of some others."""

MOST_ROWS = 100_000
_FIRST_ROWS = 2500
_MOST_DISTANCES = 2**26
_STARTS = (2, 2, 2, 24, 2, 2, 8, 24)
_STEPS = 3000
_HEAT = 3  # The first temperature, in nats. The last is 1.
_MANY = 12  # On the first part, fewer prototypes than this settle in fewer steps.
_NEIGHBOURS = 64
_SCREENED = 2**17  # Distances in one look for a promising row.


class _State(NamedTuple):
    cost: float
    chosen: list[int]
    influences: dict[tuple[int, float], Distances]
    """Of each prototype at its radius, with its sign."""
    f: NDArray[np.float64]
    wrong: NDArray[np.bool_]


class _Landscape:
    """Candidates are the first rows. `distances` has a line for each, and a column for each row."""

    def __init__(
        self, distances: Distances, signs: NDArray[np.int8], delta: fmpq, *, nearest: bool
    ) -> None:
        count, m = distances.shape
        self.distances, self.positive, self.nearest = distances, signs > 0, nearest
        self.sides = [np.flatnonzero(signs[:count] == side).tolist() for side in (1, -1)]
        self.rivalry = np.where(signs[:count, None] == signs[:count], np.inf, distances[:, :count])
        level = cache(lambda k: log_level(m, k, delta))
        # In nats, so that one temperature suits every size. Errors break ties among vacuous bounds.
        self.cost = cache(
            lambda k, e: -m * math.log1p(-estimate(m - k, e, level(k)) * (1 - 1e-9)) + e / m
        )
        self.neighbours = cache(self._neighbours)

    def state(self, chosen: list[int], old: _State | None = None) -> _State | None:
        """None if a label is missing, or one point has both."""
        index = np.array(chosen)
        radii = self.rivalry[index[:, None], index].min(axis=1).tolist()
        if not 0 < min(radii) <= max(radii) < math.inf:
            return None
        # Floats hold these sums exactly, so an influence that is taken away leaves no trace.
        f, kept = (old.f.copy(), old.influences) if old else (np.zeros(len(self.positive)), {})
        influences = {}
        for key in zip(chosen, radii, strict=True):
            if (influence := kept.get(key)) is None:
                f += (influence := self._influence(*key))
            influences[key] = influence
        for key in kept.keys() - influences.keys():
            f -= kept[key]
        labels = f >= 0
        if self.nearest and len(tied := np.flatnonzero(f == 0)):
            labels[tied] = self.positive[index][self.distances[np.ix_(index, tied)].argmin(axis=0)]
        wrong = labels != self.positive
        wrong[index] = False
        return _State(self.cost(len(chosen), np.count_nonzero(wrong)), chosen, influences, f, wrong)

    def start(self, k: int, random: Random) -> _State:
        for tries in range(1000):
            count = k // 2 if tries < 10 else 1
            chosen = [i for side in self.sides for i in random.sample(side, min(count, len(side)))]
            if state := self.state(chosen):
                return state
        raise InputError("the two classes seem to have the same points")

    def anneal(
        self, state: _State, steps: int, random: Random, advance: Callable[[int], None]
    ) -> _State:
        best, least = state, self.cost(2, 0)
        # The walls between one choice and another grow with the sample.
        heat = _HEAT * max(1, len(self.positive) / _FIRST_ROWS)
        for step in range(steps):
            if step % 100 == 0:
                advance(min(100, steps - step))
            if best.cost <= least:
                continue
            temperature = heat ** (1 - step / steps)
            chosen = self._move(state, random)
            new = len(chosen) == len(set(chosen)) > 1 and self.state(chosen, state)
            if new and new.cost - state.cost <= temperature * random.expovariate(1):
                state = new
                best = min(best, new, key=lambda state: state.cost)
        return best

    def _move(self, state: _State, random: Random) -> list[int]:
        chosen, kind = list(state.chosen), random.random()
        if kind < 0.15:
            missed = np.flatnonzero(state.wrong[: len(self.distances)]) if kind < 0.1 else ()
            rows = missed if len(missed) else range(len(self.distances))
            return [*chosen, int(rows[random.randrange(len(rows))])]
        old = chosen.pop(random.randrange(len(chosen)))
        if kind < 0.25:
            return chosen
        if kind < 0.5:
            return [*chosen, self._promising(state, old, chosen, random)]
        alike = self.neighbours(old) if kind < 0.8 else self.sides[not self.positive[old]]
        return [*chosen, random.choice(alike)]

    def _promising(self, state: _State, old: int, rest: list[int], random: Random) -> int:
        """The best of many rows to stand in for `old`, if the other spheres stayed as they are."""
        side, positive = self.sides[not self.positive[old]], self.positive[old]
        index = np.array(random.choices(side, k=min(64, max(2, _SCREENED // len(state.f)))))
        radii = self.rivalry[index[:, None], rest].min(axis=1).clip(1e-30, 1e30)
        f = state.f - next(s for (i, _), s in state.influences.items() if i == old)
        # A row changes its label if it is nearer than this share of the radius.
        reach = np.where((f >= 0) == positive, 0, 1 - np.abs(f)).astype(np.float32)
        turned = self.distances[index] < radii[:, None] * reach
        gains = np.where(self.positive == positive, np.float32(1), np.float32(-1))
        return int(index[(turned.astype(np.float32) @ gains).argmax()])

    def _neighbours(self, candidate: int) -> list[int]:
        side = np.array(self.sides[not self.positive[candidate]])
        return list(map(int, side[np.argsort(self.distances[candidate, side])[:_NEIGHBOURS]]))

    def _influence(self, candidate: int, radius: float) -> Distances:
        influence: Distances = np.minimum(self.distances[candidate], radius)
        influence /= radius
        return 1 - influence if self.positive[candidate] else influence - 1


def total_steps(m: int, effort: float) -> int:
    return sum(sum(steps) for _, steps in _plan(m, effort))


def choose_rows(
    measure: Measure,
    signs: NDArray[np.int8],
    delta: fmpq,
    seed: int,
    effort: float,
    advance: Callable[[int], None],
    *,
    nearest: bool,
) -> Indices:
    """In the sample's order. With `nearest`, the nearest prototype decides where f = 0."""
    random, best = Random(seed), np.empty(0, np.intp)
    shuffle = np.random.default_rng(seed).permutation
    for size, steps in _plan(len(signs), effort):
        # However rare a class is, some of its rows are candidates.
        order = shuffle(len(signs))
        few = [order[signs[order] == side][:32] for side in (signs[0], -signs[0])]
        order = np.concatenate([best, *few, order])
        rows = order[np.sort(np.unique(order, return_index=True)[1])][:size]
        distances = measure(rows[: max(_MOST_DISTANCES // size, 2 * len(best))][:_FIRST_ROWS], rows)
        landscape = _Landscape(distances, signs[rows], delta, nearest=nearest)
        state = landscape.state(list(range(len(best)))) if len(best) else None
        *trials, last = steps
        tried = [
            landscape.anneal(landscape.start(k, random), count, random, advance)
            for k, count in zip(_STARTS, trials, strict=False)
        ]
        state = min(tried, key=lambda state: state.cost, default=state) or landscape.start(
            2, random
        )
        count = last * min(len(state.chosen), _MANY) // _MANY if trials else last
        best = rows[landscape.anneal(state, count, random, advance).chosen]
        advance(last - count)
        del distances, landscape
    return np.sort(best)


def _plan(m: int, effort: float) -> Iterator[tuple[int, list[int]]]:
    """The size of each part, and the steps of each run on it."""
    if not isinstance(effort, Real) or not 0 < effort <= 10**6:
        raise InputError(f"the effort must be above 0 and at most 10⁶, not {effort!r}")
    size = min(m, _FIRST_ROWS)
    steps = effort * min(_STEPS, 20 * size)
    yield size, [math.ceil(steps)] * len(_STARTS) + [math.ceil(20 * steps)]
    while size < min(m, MOST_ROWS):
        size = min(m, MOST_ROWS, 7 * size)
        yield size, [math.ceil(6 * steps)]
