"""Views with a small distribution, a small metric space, or explicit functions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, islice, product
from typing import Any

from soi_verified.kernel.syntax import FALSE, TRUE, all_of, exp, if_else, maximum, minimum
from soi_verified.kernel.terms import (
    BINDERS,
    POINT,
    REAL,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    variable,
)
from soi_verified.language.evaluate import Model, evaluate
from soi_verified.language.read.conditions import conjuncts
from soi_verified.prover.expectation import has_expectation
from soi_verified.prover.logic import subterms
from soi_verified.prover.refute.sequences import of_sequences
from soi_verified.prover.refute.views import Inapplicable, View, explicit

_OUTCOMES = (2, 1, 3, 4)
_MOST_POINTS = 6
_MOST_FAMILIES = 12
# Each is scaled and shifted: a + b·shape(x − c).
_SHAPES = (
    lambda x: x,
    lambda x: x**2,
    abs,
    lambda x: if_else(x >= 0, 1, 0),
    lambda x: minimum(maximum(x, 0), 1),
    exp,
    lambda x: x**3,
)


def views(formulas: Sequence[Term]) -> Iterator[View]:
    """The formulas are the hypotheses and then the claim."""
    for space in _of_points(formulas):
        for functions in _of_functions(space.formulas):
            for sequences in of_sequences(functions.formulas):
                yield space.narrowed(functions).narrowed(sequences)


def _of_functions(formulas: Sequence[Term]) -> Iterator[View]:
    """A table will do for a function, unless a binder asks for its values everywhere."""
    bound = {s for t in subterms(*formulas) if t.op in BINDERS for s in t.args[-1].symbols}
    unknown = sorted((s for s in bound if set(s.domain) == {REAL} and s.sort is REAL), key=repr)
    if not unknown:
        yield View(formulas, dict)
        return
    alike = [(shape,) * len(unknown) for shape in _SHAPES]
    for shapes in islice(
        dict.fromkeys([*alike, *product(_SHAPES[:3], repeat=len(unknown[:4]))]), _MOST_FAMILIES
    ):
        table = {}
        for f, shape in zip(unknown, (*shapes, *alike[0]), strict=False):
            arguments = [variable("xyz"[k % 3] + "'" * (k // 3)) for k in range(len(f.domain))]
            total = variable(f"{f.name} shift")
            for x in arguments:
                centre = 0 if shape is _SHAPES[0] else variable(f"{f.name} centre {x}")
                total = variable(f"{f.name} scale {x}") * shape(x - centre) + total
            table[f(*arguments)] = total
        yield explicit(formulas, table, [])


def _of_points(formulas: Sequence[Term]) -> Iterator[View]:
    symbols = sorted({s for formula in formulas for s in formula.symbols}, key=repr)
    named = [s for s in symbols if s.sort is POINT]
    spaces: list[_Space] = []
    if any(map(has_expectation, formulas)):
        spaces = [_Space(size, dict.fromkeys(named, 1), False, True) for size in _OUTCOMES]
    elif named or any(POINT in s.domain for s in symbols):
        apart = {s: min(k, _MOST_POINTS) for k, s in enumerate(named, 1)}
        sizes = [max(apart.values(), default=2), *([] if len(named) > 2 else [3])]
        spaces = [_Space(n, apart, on_line, False) for n in sizes for on_line in (True, False)]
        for one, other in islice(combinations(named, 2), 6):
            merged = apart | {other: apart[one]}
            spaces.append(_Space(sizes[0], merged, True, False))
    else:
        yield View(formulas, dict)
    for space in spaces:
        with suppress(Inapplicable):
            yield space.view(formulas)


class _Space:
    """The points 1 to `size`. A function of two is taken for a distance, on a line if `on_line`."""

    def __init__(self, size: int, named: dict[Symbol, int], on_line: bool, weighed: bool) -> None:
        self.numbers = {variable(f"point {k}", POINT): k for k in range(1, size + 1)}
        self.points = list(self.numbers)
        self.numbers |= {symbol(): k for symbol, k in named.items()}
        self.named, self.on_line = named, on_line
        masses = [variable(f"mass {k}") for k in range(1, size)]
        self.masses = [*masses, 1 - sum(masses, as_term(0))] if weighed else []
        self.spelled_out = cache(self._spelled_out)

    def view(self, formulas: Sequence[Term]) -> View:
        *hypotheses, claim = formulas
        kept = [mass > 0 for mass in self.masses]
        checks: list[Term] = []
        for hypothesis in map(self._pointwise, hypotheses):
            parts = conjuncts(self.spelled_out(hypothesis))
            is_plain = not any(s.domain for part in parts for s in part.symbols)
            # So many instances would slow the sampler, which solves each for each variable.
            (checks if is_plain and len(parts) > 2 * len(self.points) else kept).extend(parts)
        functions = {s for formula in formulas for s in formula.symbols if POINT in s.domain}

        def complete(found: Model) -> Model:
            def at(symbol: Symbol, *points: int) -> Any:
                entry = self._entry(symbol, points)
                return evaluate(entry, dict.fromkeys(entry.symbols, 0) | dict(found))

            return {**found, **self.named, **{f: partial(at, f) for f in functions}}

        def space(found: Model) -> tuple[Sequence[int], Sequence[Any]]:
            masses = [evaluate(mass, found) for mass in self.masses]
            if any(mass < 0 for mass in masses):
                raise ArithmeticError
            return range(1, len(self.points) + 1), masses

        checks = [check for check in dict.fromkeys(checks) if check.symbols]
        return View([*kept, self.spelled_out(claim)], complete, checks, space)

    def _pointwise(self, hypothesis: Term) -> Term:
        """Every point has some mass, so what is sure holds at each."""
        if hypothesis.op == "eq" and hypothesis.args[0].op == "expectation":
            mean, level = hypothesis.args
            body = mean.args[0]
            if body.op == "if" and body.args[1:] == (as_term(1), as_term(0)) and level in body.args:
                event = body.args[0] if level is as_term(1) else ~body.args[0]
                return Term("forall", (event,), POINT)
        return hypothesis

    def _entry(self, symbol: Symbol, points: Sequence[int]) -> Term:
        if set(symbol.domain) != {POINT} or symbol.sort is not REAL:
            raise Inapplicable
        if len(points) != 2:
            return variable(f"{symbol.name} at {list(points)}")
        low, high = sorted(points)
        if low == high:
            return as_term(0)
        if self.on_line:
            return abs(variable(f"{symbol.name} to {low}") - variable(f"{symbol.name} to {high}"))
        return abs(variable(f"{symbol.name} at {[low, high]}"))

    def _spelled_out(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op == "integrable":
            return TRUE
        if op in BINDERS and term.data is POINT:
            entries = [self.spelled_out(body_at(term, point)) for point in self.points]
            if op == "forall":
                return all_of(*entries)
            first, *rest = (mass * x for mass, x in zip(self.masses, entries, strict=True))
            return sum(rest, first)
        if op in BINDERS:
            index = fresh("i", term.data)
            return bind(op, index, *map(self.spelled_out, (body_at(term, index), *args[:-1])))
        if any(argument.sort is POINT for argument in args):
            if not all(argument in self.numbers for argument in args):
                raise Inapplicable
            points = [self.numbers[argument] for argument in args]
            if op == "eq":
                return TRUE if points[0] == points[1] else FALSE
            return self._entry(term.data, points)
        parts = [self.spelled_out(argument) for argument in args]
        if op == "eq" and FALSE in parts:  # the sampler would solve the other side as an equation
            return ~parts[parts[0] is FALSE]
        return Term(op, parts, term.data)
