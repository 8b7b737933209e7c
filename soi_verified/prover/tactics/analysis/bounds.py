"""One-sided bounds on series, integrals and extreme values that have no closed form.

`sign` is 1 for an upper bound and −1 for a lower one. Samples choose among the bounds on offer,
and only one that seems good enough is proved.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import INFINITY, equal, integral
from soi_verified.kernel.terms import (
    EXTENDED,
    KernelError,
    Term,
    as_term,
    body_at,
    substitute,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.conditions import conjuncts
from soi_verified.prover.logic import discharge_all
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.polynomials import Stuck, coefficients, solved_for, term_of, zeros
from soi_verified.prover.search.rewriting import (
    linear,
    replace,
    uses,
    variables,
)
from soi_verified.prover.tactics.analysis import extremes, quadrature, series
from soi_verified.prover.tactics.analysis.asymptotics import ZERO
from soi_verified.prover.tactics.analysis.chain import slope
from soi_verified.prover.tactics.analysis.filters import X, instance, subject, use, value_of
from soi_verified.prover.tactics.analysis.integrals import by_primitive, integral_value, over, split
from soi_verified.prover.tactics.analysis.points import Interval, ordered, solutions
from soi_verified.prover.tactics.analysis.quadrature import against, compared
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.linear import as_numbers

Offer = tuple[Term, Callable[[], Theorem]]  # a bound, and how to prove that it is one

_HEADS = (0, 1, 2, 4, 8, 16, 40, 120)


def by_bounds(goal: Goal, binders: list[Term]) -> Theorem | None:
    formula, context = goal.formula, goal.context
    if context.looks_false(formula):
        raise Stuck
    if formula.op == "eq":
        left, right = formula.args
        return linear(formula, goal.prove(left <= right), goal.prove(right <= left))
    if formula.op not in ("lt", "le"):
        return None
    for binder in sorted(binders, key=lambda binder: binder.op != "series"):
        with suppress(Stuck, KernelError):
            sign, target = _target(goal, binder)
            for bound, prove in _OFFERS[binder.op](goal, binder, sign, target):
                rest = replace(formula, {binder: bound})
                if all(value(rest, point) is not False for point in context.samples(formula)):
                    with suppress(Stuck, KernelError):
                        return _concluded(goal, prove(), goal.prove(rest, cost=1))
    raise Stuck


def by_whole_series(goal: Goal, total: Term, known: Theorem) -> Theorem:
    """A sum of terms that are not negative is at most the known value of their series."""
    rest = goal.prove(replace(goal.formula, {total: value_of(known)}), cost=1)
    bound = linear(total <= value_of(known), _at_most_series(goal, total, subject(known)), known)
    return _concluded(goal, bound, rest)


def _at_most_series(goal: Goal, total: Term, whole: Term) -> Theorem:
    start, exists = total.args[1] + 1, goal.prove(has(whole))
    apart, tail = series.split(goal, whole, start), series.starting(whole, start)
    signed = _by_telescoping(Interval(goal, tail), -1, ZERO)
    head = series.head(whole, start)
    return linear(total <= whole, exists, apart, signed, rules.congruence(head, total))


def _target(goal: Goal, binder: Term) -> tuple[int, Term]:
    """Which way the binder must be bounded, and by what."""
    gap = goal.formula.args[1] - goal.formula.args[0]
    field = Field([gap], {})
    if binder not in field.atoms or binder.op not in _OFFERS:
        raise Stuck
    top, bottom = field.quotient(gap)
    if (target := solved_for(top, field.atoms, binder)) is None:
        raise Stuck
    weight = term_of(coefficients(top, field.atoms.index(binder))[1] * bottom, field.atoms)
    return 1 if goal.context.looks_false(weight >= 0) else -1, target


def _concluded(goal: Goal, bounded: Theorem, rest: Theorem) -> Theorem:
    with suppress(KernelError):
        return linear(goal.formula, bounded, rest)
    return as_numbers(goal, [bounded, rest])


def _between(binder: Term, target: Term) -> tuple[Term, Fraction]:
    """For a closed binder: a number halfway to the target, and how far that is."""
    own, other = value(binder, {}), value(target, {})
    if not abs(own - other) > 0:
        raise Stuck
    gap = abs(as_fraction(own - other))
    return as_term(as_fraction((own + other) / 2).limit_denominator(int(16 / gap) + 1)), gap / 2


def _on_extreme(goal: Goal, extreme: Term, sign: int, target: Term) -> Iterator[Offer]:
    if sign == (1 if extreme.op == "supremum" else -1):
        bound = target if extreme.symbols or target.symbols else _between(extreme, target)[0]
        yield bound, lambda: rules.conjuncts(extremes.outer_bound(goal, extreme, bound))[1]
        return
    for reached, law in extremes.candidates(goal, extreme):
        yield reached, partial(use, law, need=goal.prove)


def _on_integral(goal: Goal, total: Term, sign: int, target: Term) -> Iterator[Offer]:
    low, high, _ = total.args
    if not total.symbols and not target.symbols:
        bound, room = _between(total, target)
        yield bound, partial(quadrature.bounded, goal, total, sign, bound, room)
        return
    inside = Interval(goal, total)
    yield from _by_other_integral(inside, sign, target)
    for end, direction in ((low, -1), (high, 1)):
        for t in (t for t in variables(end) if not uses(inside.body, t) and uses(target, t)):
            for moved in zeros(end - inside.x, t):
                primitive = direction * substitute(target, {t: moved})
                yield target, partial(_as_a_function_of_its_end, inside, sign, target, primitive)
    finite = EXTENDED not in (low.sort, high.sort)
    models = [target / (high - low), body_at(total, low), body_at(total, high)] if finite else []
    for model in (*models, ZERO):
        if not inside.goal.context.looks_false(ordered(sign, inside.body, model)):
            bound = model * (high - low) if finite else ZERO
            yield bound, partial(_reaching, inside, sign, model * inside.x, bound)


def _reaching(inside: Interval, sign: int, primitive: Term, bound: Term) -> Theorem:
    goal, total = inside.outer, inside.binder
    known = against(inside, sign, goal.prove(has(total)), primitive)
    reached = known.conclusion.args[sign > 0]
    return linear(ordered(sign, total, bound), known, goal.prove(ordered(sign, reached, bound)))


def _by_other_integral(inside: Interval, sign: int, target: Term) -> Iterator[Offer]:
    """Compare the body with that of another integral over the same range."""
    total, goal = inside.binder, inside.outer
    for other in Field([target], {}).atoms:
        if other.op == "integral" and other.args[:2] == total.args[:2]:
            weight = goal.normal.simplified(
                replace(target, {other: as_term(1)}) - replace(target, {other: ZERO})
            )
            yield weight * other, partial(_scaled, inside, sign, other, weight)


def _scaled(inside: Interval, sign: int, other: Term, weight: Term) -> Theorem:
    goal, x, (low, high, _) = inside.outer, inside.x, other.args
    zero = by_primitive(Interval(goal, integral(x, low, high, 0)), ZERO)
    law = instance("integral-linear", x, f=body_at(other, x), g=0, y=weight, a=low, b=high)
    scaled = use(law, rules.conjuncts(zero)[0], need=goal.prove)
    known = compared(inside, sign, goal.prove(has(inside.binder)), scaled)
    return linear(ordered(sign, inside.binder, weight * other), known, zero)


def _as_a_function_of_its_end(inside: Interval, sign: int, bound: Term, primitive: Term) -> Theorem:
    """Compare the body with the bound's derivative.

    Where they are in the wrong order, a tail is the whole less a head, on which the order is right.
    """
    goal, total, x = inside.outer, inside.binder, inside.x
    (low, high, _), rate = total.args, value_of(slope(primitive, x, x, rules.assume))
    wanted = ordered(sign, total, bound)
    if not inside.goal.context.looks_false(ordered(sign, inside.body, rate)):
        return _reaching(inside, sign, primitive, bound)
    whole = over(total, ZERO, high)
    for turn in solutions(inside.goal, rate - inside.body, x):
        with suppress(Stuck, KernelError):
            known, far, near = integral_value(goal, whole), turn <= low, (low > 0) & (low <= turn)
            at_start = substitute(primitive, {x: ZERO})
            gain = substitute(primitive, {x: low}) - at_start
            start = Interval(goal.assuming(*near.args), over(total, ZERO, low))
            cases = {
                far: _reaching(Interval(goal.assuming(far), total), sign, primitive, bound),
                near: linear(
                    wanted,
                    split(start.outer, rules.conjuncts(known)[0], low),
                    known,
                    _reaching(start, -sign, primitive, gain),
                    goal.prove(ordered(sign, value_of(known) - gain, bound)),
                ),
            }
            empty = goal.prove(ordered(sign, value_of(known), bound), given=[equal(low, 0)])
            facts = [discharge_all(conjuncts(case), proof) for case, proof in cases.items()]
            facts += [rules.discharge(equal(low, 0), empty), rules.congruence(total, whole)]
            return linear(wanted, *facts, known, goal.context.need(low >= 0))
    raise Stuck


def _on_series(goal: Goal, total: Term, sign: int, target: Term) -> Iterator[Offer]:
    """Some first terms, and a bound on the tail."""
    first = total.args[0]
    for length in _HEADS if not first.symbols else _HEADS[:3]:
        start = goal.normal.simplified(first + length) if length else first
        inside = Interval(goal, series.starting(total, start))
        for bound, prove in _on_tail(inside, sign, target if start is first else ZERO):
            if start is first:
                yield bound, prove
            else:
                yield (
                    series.head(total, start) + bound,
                    partial(_with_head, goal, total, start, sign, prove),
                )


def _with_head(
    goal: Goal, total: Term, start: Term, sign: int, prove: Callable[[], Theorem]
) -> Theorem:
    tail = prove()
    bound = series.head(total, start) + tail.conclusion.args[sign > 0]
    facts = tail, series.split(goal, total, start), goal.prove(has(total))
    return linear(ordered(sign, total, bound), *facts)


def _on_tail(inside: Interval, sign: int, target: Term) -> Iterator[Offer]:
    """Kummer's test, with some weights, and the integral test."""
    goal, i, body, start = inside.outer, inside.x, inside.body, inside.binder.args[0]
    following = substitute(body, {i: i + 1})
    tails = [ZERO, (body + sign * abs(body)) / 2]  # the second is Leibniz's, for alternating terms
    for t in (t for t in variables(start) if not uses(body, t) and uses(target, t)):
        tails += (substitute(target, {t: moved}) for moved in zeros(start - i, t))
    weight = substitute(body / (body - following), {i: start})
    if not weight.symbols and 0 < (size := value(weight, {})) < 1000:
        weight = as_term(Fraction(int(as_fraction(size) * 8) + sign + (sign < 0), 8))
    for tail in (*tails, weight * body):
        step = tail - substitute(tail, {i: i + 1})
        each = ordered(sign, body, step)
        if all(value(each, point) for point in inside.goal.context.samples(each)):
            yield substitute(tail, {i: start}), partial(_by_telescoping, inside, sign, tail)
    with suppress(KernelError):  # a factorial takes no real number
        area = integral(X, start, INFINITY, replace(body, {i: X}))
        bound = substitute(body, {i: start}) + area if sign > 0 else area
        if sign > 0:
            earlier = goal.normal.simplified(start - 1)
            wider = over(area, earlier, INFINITY)
            if not goal.context.looks_false(definedness(body_at(area, earlier))):
                yield wider, partial(_from_one_earlier, inside, wider)
        yield bound, partial(_by_integral_test, inside, sign, area, bound)


def _from_one_earlier(inside: Interval, area: Term) -> Theorem:
    """The test from the index before, whose term then cancels."""
    goal, tail, earlier = inside.outer, inside.binder, area.args[0]
    total, first = series.starting(tail, earlier), body_at(tail, earlier)
    known = _by_integral_test(Interval(goal, total), 1, area, first + area)
    head = goal.normal.equate(series.head(total, tail.args[0]), first)
    facts = series.split(goal, total, tail.args[0]), head, goal.prove(has(tail))
    return linear(tail <= area, known, *facts)


def _by_telescoping(inside: Interval, sign: int, tail: Term) -> Theorem:
    goal, total, i = inside.outer, inside.binder, inside.x
    known = series.telescoping(inside, -tail)
    each = ordered(sign, inside.body, body_at(subject(known), i))
    law = instance("series-monotone", i, m=total.args[0], u=each.args[0], v=each.args[1])
    facts = inside.everywhere(inside.goal.prove(each, cost=1)), rules.conjuncts(known)[0]
    bound = substitute(tail, {i: total.args[0]})
    same = goal.normal.equate(value_of(known), bound)
    return linear(ordered(sign, total, bound), use(law, *facts, need=goal.prove), known, same)


def _by_integral_test(inside: Interval, sign: int, area: Term, bound: Term) -> Theorem:
    goal, start = inside.outer, inside.binder.args[0]
    x = unused(goal, "x", others=[area])
    onward, body = goal.assuming(start <= x), body_at(area, x)
    rate = slope(body, x, x, onward.side_condition)
    each = rules.conjoin(rate, onward.prove(value_of(rate) <= 0, cost=1), onward.prove(body >= 0))
    law = instance("series-integral", x, m=start, F=body, f=value_of(rate))
    facts = use(law, rules.generalize(x, rules.discharge(start <= x, each)), need=goal.prove)
    return linear(ordered(sign, inside.binder, bound), facts)


_OFFERS = {
    "supremum": _on_extreme,
    "infimum": _on_extreme,
    "integral": _on_integral,
    "series": _on_series,
}
