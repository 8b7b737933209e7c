"""The value of a term in a model: exact where it can be, and otherwise an Arb ball.

This confirms every witness, so it is kept plain. A model maps each `Symbol` to a value or, for a
function, to a callable. A quantifier over points runs through `points`, and an expectation
weighs them by `masses`. Limits, integrals and the like are left undecided.
"""

import operator
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from typing import Any

from flint import arb, ctx

from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    FOLDS,
    INT,
    POINT,
    Symbol,
    Term,
    as_term,
    variable,
)
from soi_verified.language import values
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.values import Undecided, whole
from soi_verified.oracle.numbers import Exact

Model = Mapping[Symbol, Any]
Indices = tuple[Any, ...]  # the values of the enclosing binders' variables, innermost first

PRECISIONS = (128, 1024, 8192)
_OPERATIONS = values.ARITHMETIC | {op: function.exact for op, function in FUNCTIONS.items()}
_COMPARISONS = {"lt": operator.lt, "le": operator.le, "eq": operator.eq}

__all__ = ["Model", "Undecided", "Undefined", "evaluate", "holds", "index_range"]


class Undefined(ArithmeticError):
    """The outermost operation of `term` is outside its domain."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.term = term


def evaluate(
    term: Term, model: Model, points: Iterable[Hashable] = (), masses: Sequence[Any] = ()
) -> Any:
    """A bool, a point, an int, a Fraction, an `Exact` or a ball. It may raise `Undecided`."""
    points = tuple(points)
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            try:
                value = _Evaluation(model, points, masses).value(term, ())
            except Undecided:
                continue
            if isinstance(value, values.Logarithm):
                value = values.ball(value)
            if not isinstance(value, arb) or value.rel_accuracy_bits() > 64:
                return value
            if bits == PRECISIONS[-1] and value.is_finite():
                return value
    raise Undecided(term)


def holds(
    formula: Term, model: Model, points: Iterable[Hashable] = (), masses: Sequence[Any] = ()
) -> bool | None:
    """Whether a formula is true, or None if no precision tried can tell."""
    try:
        return bool(evaluate(formula, model, points, masses))
    except Undecided:
        return None


def index_range(formula: Term) -> tuple[Term, Term, Term] | None:
    """The limits and the formula of a `for_each`, all three still under its binder."""
    body = formula.args[0]
    if formula.data is not INT or body.op != "implies" or body.args[0].op != "and":
        return None
    index = Term("bound", (), (0, INT))
    match [(part.op, part.args) for part in body.args[0].args]:
        case [("le", (first, one)), ("le", (other, last))] if one is index and other is index:
            if 0 not in (*_indices_used(first), *_indices_used(last)):
                return first, last, body.args[1]
    return None


class _Evaluation:
    def __init__(self, model: Model, points: Sequence[Hashable], masses: Sequence[Any]) -> None:
        self.model = model
        self.points = points
        self.masses = list(map(values.simplest, masses))
        self.known: dict[Any, Any] = {}

    def value(self, term: Term, indices: Indices) -> Any:
        if term.op == "number":
            return term.data.numerator if term.sort is INT else term.data
        if term.op == "bound":
            return indices[term.data[0]]
        key = (term, *[indices[depth] for depth in _indices_used(term)]) if term.loose else term
        if key not in self.known:
            try:
                self.known[key] = self.compute(term, indices)
            except values.OutsideDomain:
                raise Undefined(_closed(term, indices)) from None
        return self.known[key]

    def compute(self, term: Term, indices: Indices) -> Any:
        op, args = term.op, term.args
        if op in FOLDS:
            first, last, body = args
            entries = (self.value(body, (i, *indices)) for i in self.range(first, last, indices))
            return _fold(op, entries)
        if op == "forall":
            return self.quantified(term, indices)
        if op in ("expectation", "integrable"):
            mean = self.mean(args[0], indices)
            return op == "integrable" or mean
        if op in BINDERS:
            raise Undecided(term)
        if op in ("and", "or"):
            return (all if op == "and" else any)(self.value(a, indices) for a in args)
        if op == "implies":
            return not self.value(args[0], indices) or self.value(args[1], indices)
        if op == "if":
            return self.value(args[1] if self.value(args[0], indices) else args[2], indices)
        operands = [self.value(a, indices) for a in args]
        if op == "symbol":
            return self.symbol(term.data, operands)
        if op == "not":
            return not operands[0]
        if op == "eq" and args[0].sort in (BOOL, POINT):
            return bool(operands[0] == operands[1])
        if op in _COMPARISONS:
            order = 0 if args[0] is args[1] else values.compare(*operands)
            return _COMPARISONS[op](order, 0)
        if {op, args[0].op if args else op} == {"exp", "log"}:
            return self.value(args[0].args[0], indices)
        return _OPERATIONS[op](*operands)

    def symbol(self, symbol: Symbol, operands: list[Any]) -> Any:
        value = self.model[symbol]
        if symbol.domain:
            sorted_operands = zip(symbol.domain, operands, strict=True)
            value = value(*[whole(x) if sort is INT else x for sort, x in sorted_operands])
        value = value if symbol.sort in (BOOL, POINT) else values.simplest(value)
        if symbol.sort is INT and not isinstance(value, arb) and values.floor(value) != value:
            raise ValueError(f"{symbol.name} is an integer, but has the value {value}")
        if symbol.sort is POINT and value not in self.points:
            raise ValueError(f"{symbol.name} has the value {value}, which is not among the points")
        return value

    def mean(self, body: Term, indices: Indices) -> Any:
        signs = list(map(values.sign, self.masses))
        if -1 in signs or values.compare(_fold("sum", self.masses), 1):
            raise ValueError("the masses are not those of a distribution")
        likely = compress(zip(self.points, self.masses, strict=True), signs)
        return _fold(
            "sum", (values.multiply(p, self.value(body, (x, *indices))) for x, p in likely)
        )

    def quantified(self, term: Term, indices: Indices) -> bool:
        body = term.args[0]
        candidates: Iterable[Any]
        if term.data in (POINT, BOOL):
            candidates = self.points if term.data is POINT else (False, True)
        elif (parts := index_range(term)) is not None:
            candidates, body = self.range(parts[0], parts[1], (None, *indices)), parts[2]
        else:
            raise Undecided(term)
        return all(self.value(body, (candidate, *indices)) for candidate in candidates)

    def range(self, first: Term, last: Term, indices: Indices) -> range:
        low, high = (self.value(limit, indices) for limit in (first, last))
        return range(whole(_OPERATIONS["ceil"](low)), whole(values.floor(high)) + 1)


def _fold(op: str, entries: Iterable[Any]) -> Any:
    total: Any = FOLDS[op].empty
    for count, entry in enumerate(entries):
        if total is None:
            total = entry
        else:
            # A long sum of roots grows with every term.
            grown = op == "sum" and type(total) is Exact and count > ctx.prec
            total = _OPERATIONS[FOLDS[op].combine](values.ball(total) if grown else total, entry)
    if total is None:
        raise values.OutsideDomain
    return total


@lru_cache(maxsize=1 << 16)
def _indices_used(term: Term) -> tuple[int, ...]:
    if not term.loose or term.op == "bound":
        return (term.data[0],) if term.loose else ()
    *outer, last = map(_indices_used, term.args)
    inner = [depth - 1 for depth in last if depth] if term.op in BINDERS else last
    return tuple(sorted(set(inner).union(*outer)))


def _closed(term: Term, indices: Indices, passed: int = 0) -> Term:
    """The term with the indices' present values written in."""
    if term.loose <= passed:
        return term
    if term.op == "bound":
        value, sort = indices[term.data[0] - passed], term.data[1]
        return as_term(Fraction(value)) if sort is INT else variable(str(value), sort)
    *outer, last = term.args
    inner = _closed(last, indices, passed + (term.op in BINDERS))
    return Term(term.op, [*(_closed(a, indices, passed) for a in outer), inner], term.data)
