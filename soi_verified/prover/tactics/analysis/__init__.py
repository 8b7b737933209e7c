"""Tactics for limits, series, integrals, derivatives and suprema."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from soi_verified.kernel import rules
from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import EXTENDED, KernelError, Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.estimates import order_terms
from soi_verified.prover.search.goal import Goal, Tactic
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    is_entry,
    linear,
    replace,
    rewritten,
)
from soi_verified.prover.tactics.analysis import bounds, extremes, integrals, limits, points, series
from soi_verified.prover.tactics.analysis.filters import X, value_of

Method = Callable[[Goal, Term], Theorem]


class Methods(NamedTuple):
    value: Method  # ⊢ the binder has a value, and which
    exists: Method | None  # ⊢ it has one, where that cannot be written down
    lacks: Method  # ⊢ it has none


_EXTREME = Methods(extremes.extreme_value, extremes.extreme_exists, extremes.no_extreme)
_METHODS = {
    "limit": Methods(limits.limit_value, None, limits.no_limit),
    "derivative": Methods(limits.derivative_value, None, limits.no_derivative),
    "integral": Methods(integrals.integral_value, integrals.integral_exists, integrals.no_integral),
    "series": Methods(series.series_value, series.series_exists, series.no_series),
    "supremum": _EXTREME,
    "infimum": _EXTREME,
}
_BINDER_OF = {EXISTENCE[op]: op for op in _METHODS}
# The claim and its definedness ask for the same values. A failure is kept with its patience.
_VALUES: WeakKeyDictionary[Context, dict[Term, Theorem | float]] = WeakKeyDictionary()


def _value(goal: Goal, binder: Term) -> Theorem | None:
    known, patience = _VALUES.setdefault(goal.context, {}), goal.context.effort.patience
    if isinstance(found := known.get(binder, 0.0), float) and found < patience:
        try:
            found = _METHODS[binder.op].value(goal, binder)
        except (Stuck, KernelError):
            found = patience
        known[binder] = found
    return found if isinstance(found, Theorem) else None


def _cases(goal: Goal, binder: Term) -> Theorem | None:
    """Split where the order of two points decides which method applies."""
    cases: tuple[Term, ...] | None = None
    if binder.op in ("supremum", "infimum"):
        cases = extremes.undecided_cases(goal, binder)
    elif binder.op == "integral" and all(end.sort is not EXTENDED for end in binder.args):
        low, high, _ = binder.args
        cases = low < high, equal(low, high), high < low
        cases = tuple(case for case in cases if not goal.context.show(~case))
    is_new = cases and len(cases) > 1 and not any(case in goal.hypotheses for case in cases)
    return goal.by_cases(*cases, cost=0.5) if cases and is_new else None


def _existence(goal: Goal) -> Theorem | None:
    formula = goal.formula
    claim = formula.args[0] if formula.op == "not" else formula
    if claim.op not in _BINDER_OF:
        return None
    binder = Term(_BINDER_OF[claim.op], claim.args, claim.data)
    methods = _METHODS[binder.op]
    if claim is not formula:
        return methods.lacks(goal, binder)
    if known := _value(goal, binder):
        return rules.conjuncts(known)[0]
    if split := _cases(goal, binder):
        return split
    if methods.exists is None:
        raise Stuck
    return methods.exists(goal, binder)


def _nearness(goal: Goal) -> Theorem | None:
    formula = goal.formula
    if formula.op == "near":
        return limits.holds_near(goal, formula)
    if formula.op == "not" and formula.args[0].op == "near":
        return limits.fails_near(goal, formula.args[0])
    if formula.op == "not" and (terms := order_terms(formula.args[0])):
        x, *sides = terms
        return limits.big_o(goal, *(substitute(side, {x: X}) for side in sides))
    return None


def _one_alternative(goal: Goal) -> Theorem | None:
    """What has no value fails one of the conditions for having one."""
    options = goal.formula.args if goal.formula.op == "or" else ()
    if not any(term.op in (*_BINDER_OF, "near") for term in subterms(*options)):
        return None
    for option in sorted(options, key=goal.context.looks_false):
        if option.op == "not" and option.args[0].op == "forall":
            if (gap := points.counterexample(goal, option.args[0])) is not None:
                return linear(goal.formula, gap)
            continue
        with suppress(Stuck):
            return linear(goal.formula, goal.prove(option))
    raise Stuck


def _closed_forms(goal: Goal) -> Theorem | None:
    equations: dict[Term, Theorem] = {}
    unfinished: dict[Term, Theorem] = {}
    for binder in (t for t in subterms(goal.formula, *goal.hypotheses) if t.op in _METHODS):
        if known := _value(goal, binder):
            is_plain = not any(term.op in _METHODS for term in subterms(value_of(known)))
            (equations if is_plain else unfinished)[binder] = rules.conjuncts(known)[1]
        elif split := _cases(goal, binder):
            return split
    if equations:
        facts = [rewritten(fact, equations) for fact in goal.context.facts.values()]
        kept = [fact for fact in facts if fact.conclusion.op not in _BINDER_OF]
        return after_rewriting(
            goal.formula, equations, lambda formula: goal.prove(formula, using=kept, keeping=())
        )
    if unfinished and goal.formula.op == "eq":  # the integrals that are left may cancel
        return after_rewriting(goal.formula, unfinished, lambda eq: goal.normal.equate(*eq.args))
    return None


def _comparison(goal: Goal) -> Theorem | None:
    binders = [term for term in subterms(goal.formula) if term.op in _METHODS]
    return bounds.by_bounds(goal, binders) if binders else None


def _whole_series(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le") or goal.search.inducting:
        return None
    for total in (t for t in subterms(goal.formula.args[0]) if t.op == "sum" and not is_entry(t)):
        first, last, body = total.args
        whole, length = Term("series", (first, body), total.data), last.symbols
        rest = replace(goal.formula, {total: whole})
        may_do = length and length.isdisjoint(rest.symbols) and not goal.context.looks_false(rest)
        if may_do and (known := _value(goal, whole)):
            return bounds.by_whole_series(goal, total, known)
    return None


TACTICS = (
    Tactic("convergence", _existence, final=True),
    Tactic("orders of growth", _nearness, final=True),
    Tactic("one alternative", _one_alternative, final=True),
    Tactic("closed forms of limits, series and integrals", _closed_forms),
    Tactic("bounds on series, integrals and extreme values", _comparison),
    Tactic("the whole series", _whole_series),
)
