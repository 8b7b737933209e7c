"""Fast, rough evaluation in balls. It guides the searches and decides nothing.

A number outside its domain is NaN, and a formula that cannot be told is None. Two values that
Arb cannot tell apart count as equal.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import arb

from soi_verified.kernel.balls import rational
from soi_verified.kernel.terms import BINDERS, BOOL, FOLDS, INT, Term, fresh
from soi_verified.language.evaluate import index_range
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.values import ball
from soi_verified.prover.logic import opened, subterms
from soi_verified.prover.search.estimates import estimate, is_estimated

Point = dict[Term, arb]

BITS = 256
LONGEST_LOOP = 300_000
LONGEST_NESTED_LOOP = 200
NAN = arb.nan()
_NEGLIGIBLE = arb(2) ** -140


def value(term: Term, point: Point) -> Any:
    return _compiled(term)(point)


def is_zero(number: arb) -> bool:
    return bool(abs(number) < _NEGLIGIBLE and number.contains(0))


def as_fraction(number: arb) -> Fraction:
    """The midpoint, if it is of a size that can be written down."""
    if abs(number.mid().man_exp()[1]) > 12_000:
        raise OverflowError
    return rational(number.mid())


def _less(left: arb, right: arb) -> bool | None:
    return True if left < right else False if left >= right else None


def _at_most(left: arb, right: arb) -> bool | None:
    return True if left <= right else False if left > right else is_zero(left - right) or None


def _equal(left: Any, right: Any) -> bool | None:
    if not isinstance(left, arb):
        return None if left is None or right is None else bool(left == right)
    return False if left != right else is_zero(left - right) or None


def _all(*truths: bool | None) -> bool | None:
    return False if False in truths else None if None in truths else True


def _not(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _power(base: arb, exponent: arb) -> arb:
    result = base**exponent
    return arb(0) if result.is_nan() and is_zero(base) and exponent > 0 else result


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: function.rough for op, function in FUNCTIONS.items()},
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg")},
    "div": operator.truediv,
    "pow": _power,
    "sqrt": lambda x: arb(0) if is_zero(x) else x.sqrt(),
    "lt": _less,
    "le": _at_most,
    "eq": _equal,
    "not": _not,
    "and": _all,
    "or": lambda *truths: _not(_all(*map(_not, truths))),
    "implies": lambda premise, conclusion: _not(_all(premise, _not(conclusion))),
    "if": lambda test, then, other: NAN if test is None else then if test else other,
}


@lru_cache(maxsize=1 << 14)
def _compiled(root: Term) -> Callable[[Point], Any]:
    slots: dict[Term, int] = {}
    initial: list[Any] = [None]  # slot 0 holds the point
    program: list[tuple[int, Callable[..., Any], tuple[int, ...]]] = []

    def slot(term: Term) -> int:
        if term not in slots:
            step: tuple[Callable[..., Any], tuple[int, ...]] | None = None
            if term.op == "symbol":
                step = (lambda point: point.get(term, NAN)), (0,)
            elif term.op in BINDERS:
                step = _loop(term), (0,)
            elif term.op != "number":
                step = _OPERATIONS[term.op], tuple(map(slot, term.args))
            slots[term] = len(initial)
            initial.append(None if step else ball(term.data))
            if step:
                program.append((slots[term], *step))
        return slots[term]

    result = slot(root)

    def run(point: Point) -> Any:
        cells = initial.copy()
        cells[0] = point
        for target, operation, sources in program:
            if len(sources) == 2:
                cells[target] = operation(cells[sources[0]], cells[sources[1]])
            else:
                cells[target] = operation(*[cells[source] for source in sources])
        return cells[result]

    return run


def _loop(binder: Term) -> Callable[[Point], Any]:
    if is_estimated(binder):
        return lambda point: point[binder] if binder in point else estimate(binder, point, value)
    index = fresh("i", INT)
    failure = None if binder.sort is BOOL else NAN
    if binder.op not in FOLDS and not (binder.op == "forall" and index_range(binder)):
        return lambda point: point.get(binder, failure)
    *limits, body = opened(binder, index)
    entry = _compiled(body)
    longest = LONGEST_NESTED_LOOP if any(t.op in BINDERS for t in subterms(body)) else LONGEST_LOOP

    def run(point: Point) -> Any:
        if binder in point:
            return point[binder]
        first, last = (value(limit, point) for limit in limits)
        if not (first.is_integer() and last.is_integer() and last - first < longest):
            return failure
        inner, entries = dict(point), []
        for position in range(int(first.fmpz()), int(last.fmpz()) + 1):
            inner[index] = arb(position)
            entries.append(entry(inner))
        if binder.op == "forall":
            return _all(*entries)
        fold = FOLDS[binder.op]
        if not entries:
            return NAN if fold.empty is None else arb(fold.empty)
        return reduce(_OPERATIONS[fold.combine], entries)

    return run
