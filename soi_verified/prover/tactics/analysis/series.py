"""Series: their values, by telescoping and from the standard ones, and whether they have one."""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has, is_
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import INFINITY, equal, limit, log
from soi_verified.kernel.terms import INT, KernelError, Term, as_term, body_at, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, coefficients, quotient_term
from soi_verified.prover.search.rewriting import linear, signed_summands, uses
from soi_verified.prover.tactics.analysis.asymptotics import ZERO, Asymptotics
from soi_verified.prover.tactics.analysis.filters import N, X, instance, subject, use, value_of
from soi_verified.prover.tactics.analysis.leads import far_out
from soi_verified.prover.tactics.analysis.limits import limit_value, no_limit
from soi_verified.prover.tactics.analysis.points import Interval
from soi_verified.prover.tactics.sums.gosper import certificate

_I, _END = fresh("i", INT), fresh("end")
_MOST_SKIPPED = 2  # a closed form may have a pole among the first indices


def starting(total: Term, first: Term) -> Term:
    return Term("series", (first, total.args[1]), total.data)


def head(total: Term, start: Term) -> Term:
    """The sum of the terms before `start`."""
    return Term("sum", (total.args[0], start - 1, total.args[1]), total.data)


def split(goal: Goal, total: Term, start: Term) -> Theorem:
    """⊢ the series converges just if its tail does, and then it is the head plus the tail."""
    law = instance("series-split", _I, u=body_at(total, _I), m=total.args[0], n=start - 1)
    tail, written = starting(total, start), starting(total, start - 1 + 1)
    same = (rules.congruence(tail, written), rules.congruence(has(tail), has(written)))
    apart = ~has(tail) | equal(total, head(total, start) + tail)
    return linear(equal(has(total), has(tail)) & apart, use(law, need=goal.context.need), *same)


def series_value(goal: Goal, total: Term) -> Theorem:
    """⊢ the series converges, and its value."""
    for skipped in range(_MOST_SKIPPED + 1):
        start = goal.normal.simplified(total.args[0] + skipped) if skipped else total.args[0]
        inside = Interval(goal, starting(total, start))
        guesses = list(_guesses(inside))
        for guess in guesses:
            with suppress(Stuck, KernelError):
                known = _checked(inside, *guess)
                if not skipped:
                    return known
                value = head(total, start) + value_of(known)
                return linear(is_(total, value), split(goal, total, start), known)
        if not guesses and skipped:
            break
    raise Stuck


def telescoping(inside: Interval, primitive: Term, body: Term | None = None) -> Theorem:
    """⊢ the value of Σ (F(i + 1) − F(i)), or of the series of a body that is equal to that."""
    law, end = _telescoping(inside, primitive, body)
    known = limit_value(inside.outer, end)
    law = instance(law, **{_END.data.name: value_of(known)})
    return linear(law.conclusion.args[0], law, known)


def series_exists(goal: Goal, total: Term) -> Theorem:
    """The terms are at last below 1/i², or else below 1/log i − 1/log(i + 1)."""
    with suppress(Stuck):
        return _below(goal, total, instance("series-basel"))
    inside = Interval(goal, starting(total, as_term(2)))
    return _below(goal, total, telescoping(inside, -1 / log(inside.x)))


def _below(goal: Goal, total: Term, known: Theorem) -> Theorem:
    law, below = _dominated(goal, total, subject(known))
    return use(law, rules.conjuncts(known)[0], below)


def no_series(goal: Goal, total: Term) -> Theorem:
    """The terms do not vanish, or are too large."""
    terms = instance("series-terms", _I, u=body_at(total, _I), m=total.args[0])
    last = terms.conclusion.args[1].args[1].args[0]
    with suppress(Stuck, KernelError):
        known = limit_value(goal, last)
        return linear(~has(total), terms, known, goal.context.need(~equal(value_of(known), 0)))
    with suppress(Stuck, KernelError):
        return linear(~has(total), terms, no_limit(goal, last))
    inside = Interval(goal, starting(total, as_term(2)))
    with suppress(Stuck, KernelError):
        return _above(inside, total, log(inside.x) / 1000)
    return _above(inside, total, log(log(inside.x)))


def _above(inside: Interval, total: Term, unbounded: Term) -> Theorem:
    """⊢ the series diverges, since its terms are at last above the steps of this sequence."""
    law, end = _telescoping(inside, unbounded, None)
    slow = law.conclusion.args[0].args[1].args[0]
    law = instance(law, **{_END.data.name: slow + substitute(unbounded, {inside.x: 2})})
    comparison = _dominated(inside.outer, slow, total)
    return linear(~has(total), law, no_limit(inside.outer, end), *comparison)


def _dominated(goal: Goal, small: Term, large: Term) -> tuple[Theorem, Theorem]:
    terms = {"u": body_at(small, _I), "v": body_at(large, _I)}
    law = instance("series-dominated", _I, m=small.args[0], n=large.args[0], **terms)
    return law, far_out(goal, Asymptotics.need, law.conclusion.args[0].args[1])


def _telescoping(inside: Interval, primitive: Term, body: Term | None) -> tuple[Theorem, Term]:
    """The law, with a variable for the primitive's limit, and that limit."""
    i = inside.x
    step = substitute(primitive, {i: i + 1}) - primitive
    same = linear(equal(step, step)) if body is None else inside.equation(body, step)
    values = {"u": same.conclusion.args[0], "v": primitive, "m": inside.binder.args[0], "y": _END}
    law = use(instance("series-telescoping", i, **values), inside.everywhere(same))
    return law, limit(X, INFINITY, 0, substitute(primitive, {i: N}))


def _checked(inside: Interval, primitive: Term, scale: Term, standard: Theorem | None) -> Theorem:
    """The terms are F(i + 1) − F(i), plus a multiple of those of a standard series."""
    if standard is None:
        return telescoping(inside, primitive, inside.body)
    i, first, model = inside.x, inside.binder.args[0], subject(standard)
    rest, tail = telescoping(inside, primitive), starting(model, first)
    terms = {"u": body_at(model, i), "v": body_at(subject(rest), i), "w": inside.body}
    same = inside.everywhere(inside.equation(inside.body, scale * terms["u"] + terms["v"]))
    value, facts = value_of(standard), [standard]
    if tail is not model:
        value, facts = value - head(model, first), [standard, split(inside.outer, model, first)]
    exists, known = rules.conjuncts(linear(is_(tail, value), *facts))
    law = instance("series-linear", i, m=first, y=scale, **terms)
    scaled = use(rules.congruence(scale * tail, scale * value), known)
    total = use(law, exists, rules.conjuncts(rest)[0], same)
    return linear(is_(inside.binder, scale * value + value_of(rest)), total, scaled, rest)


def _guesses(inside: Interval) -> Iterator[tuple[Term, Term, Theorem | None]]:
    """F, c and a standard series, for `_checked`."""
    i, body, normal = inside.x, inside.body, inside.goal.normal
    summands = [sign * term for sign, term in signed_summands(body)]
    with suppress(Stuck, KernelError):
        yield _hypergeometric(inside, body)
    for term in summands if len(summands) == 2 else ():
        if normal.simplified(substitute(term, {i: i + 1}) - term + body) is ZERO:
            yield -term, ZERO, None
        if normal.simplified(substitute(term, {i: i - 1}) - term + body) is ZERO:
            yield substitute(term, {i: i - 1}), ZERO, None
    with suppress(Stuck, KernelError):
        found = [_hypergeometric(inside, term) for term in summands if len(summands) > 1]
        if found and not any(standard for _, _, standard in found):
            yield sum((primitive for primitive, _, _ in found), ZERO), ZERO, None


def _hypergeometric(inside: Interval, term: Term) -> tuple[Term, Term, Theorem | None]:
    i = inside.x
    powers = [part for part in subterms(term) if part.op == "pow" and uses(part.args[1], i)]
    bases = [power.args[0] for power in powers if not uses(power.args[0], i)]
    normal = inside.goal.assuming(i >= 8, *(~equal(base, 0) for base in bases)).normal

    def rational(quotient: Term) -> Term:
        plain = normal.simplified(quotient)
        if any(uses(atom, i) and atom is not i for atom in Field([plain], {}).atoms):
            raise Stuck
        return plain

    ratio = rational(substitute(term, {i: i + 1}) / term)
    if (found := certificate(i, ratio, ZERO)) is not None:
        return inside.goal.normal.simplified(found[1] * term), ZERO, None
    standard = _standard(inside.outer, ratio, i, bases)
    model = body_at(subject(standard), i)
    if (found := certificate(i, ratio, rational(model / term))) is None:
        raise Stuck
    return inside.goal.normal.simplified(found[1] * term), found[0], standard


def _standard(goal: Goal, ratio: Term, i: Term, bases: list[Term]) -> Theorem:
    """The standard series whose terms have, far out, the same ratio."""
    field = Field([ratio, i], {})
    top, bottom = (coefficients(p, field.atoms.index(i)) for p in field.quotient(ratio))
    leading = quotient_term(top[max(top)], bottom[max(bottom)], field.atoms)
    excess = max(bottom) - max(top)
    if excess == 1:
        return instance("series-exp", y=leading)
    if excess == 2:
        return instance("series-cosh", y=bases[0] if bases else 1)
    if leading is as_term(1):
        return instance("series-basel")
    return use(instance("series-log", y=leading), need=goal.context.need)
