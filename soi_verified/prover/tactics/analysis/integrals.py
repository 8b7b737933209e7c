"""Integrals: their values by the fundamental theorem, and whether they have one."""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has, is_
from soi_verified.kernel.syntax import INFINITY, limit, log
from soi_verified.kernel.terms import (
    KernelError,
    Term,
    as_term,
    body_at,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.laws import condition
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, rewrite, uses
from soi_verified.prover.tactics.analysis import filters
from soi_verified.prover.tactics.analysis.antiderivatives import antiderivative
from soi_verified.prover.tactics.analysis.asymptotics import ZERO, Asymptotics
from soi_verified.prover.tactics.analysis.chain import continuity, slope
from soi_verified.prover.tactics.analysis.filters import X, instance, revalued, use, value_of
from soi_verified.prover.tactics.analysis.leads import far_out
from soi_verified.prover.tactics.analysis.limits import limit_value, no_limit
from soi_verified.prover.tactics.analysis.points import Interval, middle, solutions


def over(total: Term, low: Term, high: Term) -> Term:
    return Term("integral", (low, high, total.args[2]), total.data)


def integral_value(goal: Goal, total: Term) -> Theorem:
    """⊢ the integral exists, and its value."""
    low, high, _ = total.args
    if not goal.context.show(low < high):
        if goal.context.show(high < low):
            known = integral_value(goal, over(total, high, low))
            law = instance("integral-reversed", f=body_at(total, X), a=low, b=high)
            return linear(is_(total, -value_of(known)), law, known)
        law = instance("integral-empty", f=body_at(total, X), y=low, z=high)
        return use(law, need=goal.context.need)
    inside = Interval(goal, total)
    for kink in _kinks(inside):
        pieces = [integral_value(goal, over(total, *ends)) for ends in ((low, kink), (kink, high))]
        value = value_of(pieces[0]) + value_of(pieces[1])
        return linear(is_(total, value), split(goal, integral_exists(goal, total), kink), *pieces)
    return by_primitive(inside, _primitive(inside))


def by_primitive(inside: Interval, primitive: Term) -> Theorem:
    law, ends = _fundamental(inside, primitive)
    first, last = (limit_value(inside.outer, end) for end in ends)
    value = value_of(last) - value_of(first)
    known = linear(is_(inside.binder, value), law, first, last)
    same = rewrite(value, dict(_complete(inside.outer, value)))
    return revalued(known, same) if same else known


def split(goal: Goal, exists: Theorem, at: Term) -> Theorem:
    """From ⊢ an integral exists, infer that both its parts do, and that they add up to it."""
    low, high, _ = exists.conclusion.args
    law = instance("integral-split", f=body_at(exists.conclusion, X), a=low, b=high, c=at)
    return rules.conjoin(exists, use(law, exists, need=goal.side_condition))


def integral_exists(goal: Goal, total: Term) -> Theorem:
    """The body is continuous, and at each end it is below the slope of something that converges."""
    inside = Interval(goal, total)
    law, ends = _fundamental(inside, None)
    facts = []
    for end in ends:
        known = far_out(goal, _compared, inside, end, True)
        binder = Term("limit", known.conclusion.args, known.conclusion.data)
        facts.append(filters.from_approaches(end, [filters.valued(known, binder)]))
    return linear(has(total), law, *facts)


def no_integral(goal: Goal, total: Term) -> Theorem:
    low, high, _ = total.args
    if goal.context.show(high < low):
        law = instance("integral-reversed", f=body_at(total, X), a=high, b=low)
        return linear(~has(total), law, no_integral(goal, over(total, high, low)))
    inside = Interval(goal, total)
    law, ends = _fundamental(inside, None)
    for end in ends:
        with suppress(Stuck, KernelError):
            bound = far_out(goal, _compared, inside, end, False)
            (path,) = filters.approaches(*end.args[:2])
            there = rules.discharge(
                has(end), filters.along(filters.valued(rules.assume(has(end)), end), path)
            )
            return linear(~has(total), law, there, bound)
    law, ends = _fundamental(inside, _primitive(inside))
    for end in ends:
        with suppress(Stuck, KernelError):
            return linear(~has(total), law, no_limit(goal, end))
    raise Stuck


def _primitive(inside: Interval) -> Term:
    body, goal = inside.body, inside.goal
    if any(condition(term) is not None for term in subterms(body)):
        body = goal.normal.simplified(body)
    if (found := antiderivative(goal.context, body, inside.x)) is None:
        raise Stuck
    return found


def _kinks(inside: Interval) -> Iterator[Term]:
    low, high, _ = inside.binder.args
    for term in subterms(inside.body):
        test = condition(term)
        if test is not None and test.op in ("lt", "le") and uses(test, inside.x):
            roots = solutions(inside.goal, test.args[1] - test.args[0], inside.x)
            yield from (r for r in roots if inside.outer.context.show((low < r) & (r < high)))


def _rates(inside: Interval) -> Theorem:
    """⊢ the integral from a point inside is an antiderivative."""
    (low, high, _), x = inside.binder.args, inside.x
    law = instance("integral-primitive", x, f=inside.body, a=low, b=high, c=middle(low, high))
    each = inside.everywhere(continuity(inside.body, x, x, 0, inside.goal.side_condition))
    return use(law, each, need=inside.outer.context.need)


def _fundamental(inside: Interval, primitive: Term | None) -> tuple[Theorem, list[Term]]:
    """The theorem, and the limits at the two ends. Without a guess, the integral itself serves."""
    (low, high, _), x, goal = inside.binder.args, inside.x, inside.goal
    continuous = continuity(inside.body, x, x, 0, goal.side_condition)
    if primitive is None:
        primitive = over(inside.binder, middle(low, high), x)
        rate = use(rules.specialize(_rates(inside), x), need=goal.context.need)
    else:
        rate = slope(primitive, x, x, goal.side_condition)
        rate = revalued(rate, inside.equation(value_of(rate), inside.body))
    law = instance("integral-fundamental", x, f=inside.body, F=primitive, a=low, b=high)
    each = inside.everywhere(rules.conjoin(continuous, rate))
    ends = [limit(x, low, 1, primitive), limit(x, high, -1, primitive)]
    return use(law, each, need=inside.outer.context.need), ends


def _compared(far: Asymptotics, inside: Interval, end: Term, converges: bool) -> Theorem:
    """⊢ along the approach to an end, the integral from the middle has a limit, or has none."""
    (path,) = filters.approaches(*end.args[:2])
    outer = use(rules.specialize(_rates(inside), path), need=far.need)
    inner = slope(path, X, X, far.need)
    values = {"y": value_of(outer), "z": value_of(inner), "c": X}
    own = use(instance("derivative-chain", f=body_at(end, X), g=path, **values), outer, inner)
    area = body_at(end, path)
    model = -1 / log(X) if converges else log(log(X))
    known = slope(model, X, X, far.need)
    pair = [(area, own), (model, known)][:: 1 if converges else -1]
    (small, small_rate), (large, large_rate) = pair
    functions = {"F": small, "f": value_of(small_rate), "G": large, "g": value_of(large_rate)}
    below = far.need(abs(functions["f"]) <= functions["g"])
    rates = far.lift(rules.conjoin(small_rate, large_rate, below))
    law = instance("limit-dominated", **functions)
    if converges:
        return use(law, rates, rules.conjuncts(far.converges(model))[0])
    unbounded = no_limit(inside.outer, limit(X, INFINITY, 0, model))
    return linear(~has(limit(X, INFINITY, 0, area)), law, rates, unbounded)


def _complete(goal: Goal, value: Term) -> Iterator[tuple[Term, Theorem]]:
    """Equations for those integrals from 0 that are empty, or are Euler's beta integral."""
    for total in (term for term in subterms(value) if term.op == "integral"):
        end, body = total.args[1], body_at(total, X)
        if goal.normal.simplified(end) is ZERO:
            law = instance("integral-empty", f=body, y=0, z=end)
            yield total, rules.conjuncts(use(law, need=goal.context.need))[1]
        elif end is as_term(1) and body.op == "mul" and body.args[1].op == "pow":
            law = instance("integral-beta", m=body.args[0].args[1], n=body.args[1].args[1])
            yield total, use(law, need=goal.context.need)
