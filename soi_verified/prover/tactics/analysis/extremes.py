"""Suprema and infima: the best of the values at the ends and where the derivative vanishes."""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has, is_
from soi_verified.kernel.binders import within
from soi_verified.kernel.terms import EXTENDED, KernelError, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.estimates import best_point
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.laws import condition
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, uses
from soi_verified.prover.tactics.analysis import filters
from soi_verified.prover.tactics.analysis.asymptotics import Asymptotics
from soi_verified.prover.tactics.analysis.chain import slope
from soi_verified.prover.tactics.analysis.filters import X, instance, use, value_of
from soi_verified.prover.tactics.analysis.leads import far_out
from soi_verified.prover.tactics.analysis.points import Interval, middle, solutions


def _inward(extreme: Term, inner: Term, outer: Term) -> Term:
    """inner ≤ outer for a supremum, and the reverse for an infimum."""
    return inner <= outer if extreme.op == "supremum" else outer <= inner


def _law(extreme: Term, name: str, **values: Term) -> Theorem:
    ends = dict(zip("abpq", extreme.args, strict=False))
    return instance(f"{extreme.op}-{name}", f=body_at(extreme, X), **ends, **values)


def _paths(extreme: Term) -> list[Term]:
    low, high = extreme.args[:2]
    return [*filters.approaches(low, as_term(1)), *filters.approaches(high, as_term(-1))]


def extreme_value(goal: Goal, extreme: Term) -> Theorem:
    """⊢ there is a supremum or an infimum, and what it is."""
    found = dict(candidates(goal, extreme))
    context = goal.context
    for best, reached in found.items():
        if not any(context.looks_false(_inward(extreme, other, best)) for other in found):
            with suppress(Stuck, KernelError):
                return linear(is_(extreme, best), outer_bound(goal, extreme, best), reached)
    raise Stuck


def undecided_cases(goal: Goal, extreme: Term) -> tuple[Term, Term] | None:
    """Two cases, if a critical point is sometimes within the range and sometimes beyond it."""
    looks_false = goal.context.looks_false
    for point in _points(Interval(goal, extreme)):
        for end in (end for end in extreme.args[:2] if end.sort is not EXTENDED):
            if looks_false(point <= end) and looks_false(end <= point):
                return point <= end, end <= point
    return None


def outer_bound(goal: Goal, extreme: Term, bound: Term) -> Theorem:
    """⊢ the extreme value exists, and does not pass a bound that no value passes."""
    inside = Interval(goal, extreme)
    each = inside.everywhere(inside.goal.prove(_inward(extreme, inside.body, bound), cost=1))
    law = _law(extreme, "best", c=middle(*extreme.args[:2]), y=bound)
    return use(law, each, need=goal.side_condition)


def extreme_exists(goal: Goal, extreme: Term) -> Theorem:
    estimates = [value(extreme, point) for point in goal.context.samples(extreme)]
    if not estimates or not all(estimate.is_finite() for estimate in estimates):
        raise Stuck
    sign = 1 if extreme.op == "supremum" else -1
    farthest = max(sign * as_fraction(estimate) for estimate in estimates)
    bound = 0 if farthest <= 0 else 2 * int(farthest) + 1
    return rules.conjuncts(outer_bound(goal, extreme, as_term(sign * bound)))[0]


def no_extreme(goal: Goal, extreme: Term) -> Theorem:
    for path in _paths(extreme):
        body, exists = body_at(extreme, path), has(extreme)
        with suppress(Stuck, KernelError):
            direction, growth = far_out(goal, Asymptotics.trend, body)
            if direction == (1 if extreme.op == "supremum" else -1):
                past = rules.specialize(growth, abs(extreme))
                false = filters.absurd(~exists, _bounds_along(goal, extreme, path), past)
                return linear(~exists, rules.discharge(exists, false))
    raise Stuck


def candidates(goal: Goal, extreme: Term) -> Iterator[tuple[Term, Theorem]]:
    """Values that are taken or approached, each with ⊢ an extreme value is at least as far out."""
    ends = [end for end in extreme.args[:2] if end.sort is not EXTENDED]
    points = [*_points(Interval(goal, extreme)), *ends]
    if not extreme.symbols and (near_best := best_point(extreme, {}, value)) is not None:
        points.append(as_term(as_fraction(near_best).limit_denominator(10**6)))
    for point in points:
        member = within(point, *extreme.args[:-1])
        if all(value(member, sample) is not False for sample in goal.context.samples(member)):
            with suppress(Stuck):
                known = goal.side_condition(member)
                law = use(_law(extreme, "bounds", c=point), known, rules.assume(has(extreme)))
                yield body_at(extreme, point), rules.discharge(has(extreme), law)
    for path in _paths(extreme):
        with suppress(Stuck, KernelError):
            yield _approached(goal, extreme, path)


def _points(inside: Interval) -> list[Term]:
    """Where the derivative may vanish, and the kinks."""
    x, goal = inside.x, inside.goal
    tests = (condition(term) for term in subterms(inside.body) if uses(term, x))
    gaps = [t.args[1] - t.args[0] for t in tests if t is not None and t.op in ("lt", "le")]
    with suppress(Stuck):
        gaps.append(value_of(slope(inside.body, x, x, rules.assume)))
    return [point for gap in gaps for point in solutions(goal, gap, x)]


def _bounds_along(goal: Goal, extreme: Term, path: Term) -> Theorem:
    law = _law(extreme, "bounds", c=path)
    exists = rules.assume(has(extreme))

    def prove(far: Asymptotics) -> Theorem:
        return far.lift(use(law, exists, need=far.need))

    return far_out(goal, prove)


def _approached(goal: Goal, extreme: Term, path: Term) -> tuple[Term, Theorem]:
    known = far_out(goal, Asymptotics.converges, body_at(extreme, path))
    wanted = _inward(extreme, value_of(known), extreme)
    margin = wanted.args[0] - wanted.args[1]
    close = filters.close(known, margin)
    false = filters.absurd(wanted, close, _bounds_along(goal, extreme, path))
    reached = linear(wanted, rules.discharge(margin > 0, false))
    return value_of(known), rules.discharge(has(extreme), reached)
