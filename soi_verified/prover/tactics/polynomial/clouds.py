"""Many points of the hypotheses' region at once, in floats, out to its faces and to infinity."""

import operator
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from soi_verified.kernel.terms import Term, variable
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.polynomials import Stuck, is_rational, term_of
from soi_verified.prover.search.rewriting import RELATIONS, variables
from soi_verified.prover.tactics.polynomial.charts import charts, first_chart

Array = NDArray[np.float64]

_OPERATIONS: dict[str, Callable[..., Array]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow")},
    "div": operator.truediv,
    "sqrt": np.sqrt,
}
_FARTHEST = 20  # the logarithm of a coordinate
_CLIMBERS, _TRIES = 24, 8


class Values:
    """The values of algebraic terms, from those of their variables."""

    def __init__(self, known: Mapping[Term, Array]) -> None:
        self._known = dict(known)
        self._ones = np.ones_like(next(iter(known.values())))

    def __call__(self, term: Term) -> Array:
        if term not in self._known:
            if term.op == "number":
                return float(term.data) * self._ones
            self._known[term] = _OPERATIONS[term.op](*map(self, term.args))
        return self._known[term]


class Cloud:
    """A point is held as the logarithms of its coordinates in a chart. `term` is finite at each."""

    def __init__(self, context: Context, term: Term) -> None:
        self._term, self._random = term, np.random.default_rng(0)
        self._chart = next(charts(first_chart(context, variables(term))))
        atoms = self._chart.field.atoms
        if not all(atoms.index(x) in self._chart.signed for x in variables(term)):
            raise Stuck
        self._names = [variable(f"t{j}") for j in range(len(atoms))]
        self._steps = [
            (step, term_of(step.above, self._names) / term_of(step.below, self._names))
            for step in reversed(self._chart.steps)
        ]
        self._hypotheses = [
            h
            for h in context.hypotheses
            if h.op in RELATIONS and is_rational(h, roots=True) and set(variables(h)) <= set(atoms)
        ]
        random, size = self._random, len(atoms)
        steps = (
            random.integers(-2, 3, (150, size)) // 2 * random.choice([3, 8, _FARTHEST], (150, 1))
        )
        self._points = np.zeros((0, size))
        self.add(np.unique(np.vstack([np.zeros(size), steps]), axis=0), (0, 1e-3, 0.5))
        self.add(np.zeros((30, size)), (0.3, 1, 3, 8))
        if len(self._points) < _CLIMBERS:
            raise Stuck

    def add(self, points: Array, spreads: Sequence[float]) -> None:
        for spread in spreads:
            moved = points + spread * self._random.normal(size=points.shape)
            self._points = np.vstack([self._points, moved[self._inside(self.values(moved))]])

    def values(self, points: Array | None = None) -> Values:
        columns = list(np.exp((self._points if points is None else points).T))
        for step, quotient in self._steps:
            ratio = Values(dict(zip(self._names, columns, strict=True)))(quotient)
            for j in step.moved:
                columns[j] = columns[j] * ratio ** (1 / step.root) if step.root else ratio
        return Values(dict(zip(self._chart.field.atoms, columns, strict=True)))

    def lowest(self, height: Callable[[Values], Array]) -> Array:
        """Points near the local minima of a function, by random steps that shrink."""

        def heights(points: Array) -> Array:
            at = self.values(points)
            return np.where(self._inside(at), np.nan_to_num(height(at), nan=np.inf), np.inf)

        order = heights(self._points).argsort()
        chosen = np.r_[order[: _CLIMBERS // 2], self._random.choice(order, _CLIMBERS // 2)]
        points, reach = self._points[chosen], np.ones((_CLIMBERS, 1, 1))
        for _ in range(24):
            moves = self._random.normal(size=(_CLIMBERS, _TRIES, points.shape[1]))
            moves[:, 0] = 0
            tried = np.clip(points[:, None] + reach * moves, -1.5 * _FARTHEST, 1.5 * _FARTHEST)
            best = heights(tried.reshape(-1, points.shape[1])).reshape(_CLIMBERS, _TRIES).argmin(1)
            points = tried[np.arange(_CLIMBERS), best]
            reach *= np.where(best, 0.9, 0.35)[:, None, None]
        return np.asarray(points)

    def _inside(self, at: Values) -> NDArray[np.bool_]:
        inside = np.isfinite(np.log(at(self._term)))
        for h in self._hypotheses:
            left, right = map(at, h.args)
            error = 1e-13 * (abs(left) + abs(right))
            inside &= abs(left - right) <= 100 * error if h.op == "eq" else left < right + error
        return np.asarray(inside)
