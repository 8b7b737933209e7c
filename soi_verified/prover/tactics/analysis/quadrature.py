"""Bounds on an integral by comparison. One without variables is cut into panels, each with a
polynomial that Arb shows to lie on one side of the body, and a power covers each improper end."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import cos, pi
from operator import mul

from flint import arb, fmpq, fmpq_mat

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has
from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.syntax import integral, sqrt
from soi_verified.kernel.terms import EXTENDED, INFINITIES, KernelError, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.values import ball
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.polynomials import Stuck, fraction
from soi_verified.prover.search.rewriting import linear
from soi_verified.prover.tactics.analysis.asymptotics import ZERO
from soi_verified.prover.tactics.analysis.chain import slope
from soi_verified.prover.tactics.analysis.filters import X, instance, subject, use, value_of
from soi_verified.prover.tactics.analysis.integrals import by_primitive, over, split
from soi_verified.prover.tactics.analysis.points import Interval, middle, ordered

_DEGREE = 5
_MOST_PANELS = 40


def compared(
    inside: Interval, sign: int, exists: Theorem, model: Theorem, each: Theorem | None = None
) -> Theorem:
    """⊢ the integral is on one side of the value of a model, whose body is on that side of its."""
    (low, high, _), x, goal = inside.binder.args, inside.x, inside.outer
    wanted = ordered(sign, inside.body, body_at(subject(model), x))
    each = inside.goal.prove(wanted, cost=1) if each is None else each
    law = instance("integral-monotone", x, f=wanted.args[0], g=wanted.args[1], a=low, b=high)
    facts = exists, rules.conjuncts(model)[0], inside.everywhere(each)
    known = use(law, *facts, need=goal.context.need)
    return linear(ordered(sign, inside.binder, value_of(model)), known, model)


def against(inside: Interval, sign: int, exists: Theorem, primitive: Term) -> Theorem:
    """The same, for the model with this antiderivative."""
    rate = inside.goal.normal.simplified(
        value_of(slope(primitive, inside.x, inside.x, rules.assume))
    )
    return compared(inside, sign, exists, _model(inside, rate, primitive))


def bounded(goal: Goal, total: Term, sign: int, bound: Term, room: Fraction) -> Theorem:
    """⊢ a closed integral is within a bound, which seems to be `room` away."""
    body = body_at(total, X)

    def height(at: Fraction) -> arb:
        return arb(value(body, {X: ball(at)}))

    low, high, _ = total.args
    centre = as_fraction(value(middle(low, high), {}))
    ends = [_end(height, end, centre, sign, room / 4) for end in (low, high)]
    (first, start), (last, finish) = ends
    panels = list(_panels(height, first, last, room / 4))
    pieces: list[tuple[Term, Piece]] = [
        (as_term(b), _by_polynomial(a, b, c, sign, error)) for a, b, c, error in panels
    ]
    pieces[:0] = [(as_term(first), start)] if start else []
    pieces += [(high, finish)] if finish else []
    exists, facts, parts = goal.prove(has(total)), [], []
    for position, (end, prove) in enumerate(pieces):
        own, piece = exists, over(total, low, end if position + 1 < len(pieces) else high)
        if position + 1 < len(pieces):
            facts.append(split(goal, exists, end))
            own, exists = (linear(has(t), facts[-1]) for t in (piece, over(total, end, high)))
        facts.append(prove(Interval(goal, piece), own))
        parts.append(facts[-1].conclusion.args[sign > 0])
        low = end
    enough = goal.prove(ordered(sign, sum(parts, ZERO), bound))
    return linear(ordered(sign, total, bound), *facts, enough)


Piece = Callable[[Interval, Theorem], Theorem]


def _model(inside: Interval, body: Term, primitive: Term) -> Theorem:
    low, high, _ = inside.binder.args
    return by_primitive(Interval(inside.outer, integral(inside.x, low, high, body)), primitive)


def _rounded(number: arb, step: Fraction) -> Fraction:
    """A binary fraction, so that sums of them stay short."""
    unit = Fraction(2) ** (step.numerator.bit_length() - step.denominator.bit_length() - 1)
    return round(as_fraction(number) / unit) * unit


def _end(
    height: Callable[[Fraction], arb], end: Term, centre: Fraction, sign: int, room: Fraction
) -> tuple[Fraction, Piece | None]:
    """Where the panels stop, and, if the end is improper, how to bound what lies beyond."""
    if end.sort is EXTENDED:
        way = INFINITIES[end.op]
        marks = [way * (abs(round(centre)) + Fraction(2) ** k) for k in range(60)]
        weights = [arb(int(mark)) ** 2 for mark in marks]
        areas = [1 / abs(mark) for mark in marks]
    else:
        at = as_fraction(value(end, {}))
        way = 1 if at > centre else -1
        nudge = Fraction(way, 2**30)
        if height(at + nudge).is_finite() and height(at).is_finite():
            return (at if end.op == "number" else _rounded(ball(at + nudge), abs(nudge) / 2)), None
        gaps = [Fraction(1, 2**k) for k in range(-3, 30) if 4.0**-k < abs(at - centre)]
        marks = [_rounded(ball(at - way * gap**2), gap**2 / 64) for gap in gaps]
        weights, areas = list(map(ball, gaps)), [2 * gap for gap in gaps]
    sizes = [sign * height(mark) * weight for mark, weight in zip(marks, weights, strict=True)]
    for k, mark in enumerate(marks[:-8]):
        size = max((s.mid() for s in sizes[k:] if s.is_finite()), default=arb(0))
        factor = _rounded(2 * size, room / 64 / areas[k]) + room / 8 / areas[k] if size > 0 else 0
        lost = max(abs(s).mid() for s in sizes[k:] if s.is_finite()) * ball(areas[k])
        if 3 * lost < ball(room):
            return mark, partial(_by_power, end, way, sign, factor)
    raise Stuck


def _by_power(
    end: Term, way: int, sign: int, factor: Fraction | int, inside: Interval, exists: Theorem
) -> Theorem:
    """The model is a multiple of 1/x² towards an infinity, and otherwise of 1/√distance."""
    shape = -1 / inside.x if end.sort is EXTENDED else -2 * way * sqrt(way * (end - inside.x))
    return against(inside, sign, exists, sign * factor * shape)


def _panels(
    height: Callable[[Fraction], arb], first: Fraction, last: Fraction, room: Fraction
) -> Iterator[tuple[Fraction, Fraction, list[Fraction], Fraction]]:
    """Ends, the coefficients of an interpolant on [−1, 1], and a bound on its error."""
    nodes = [
        Fraction(round(64 * cos(pi * (k + 0.5) / (_DEGREE + 1))), 64) for k in range(_DEGREE + 1)
    ]
    powers = [[fmpq(*(t**k).as_integer_ratio()) for k in range(_DEGREE + 1)] for t in nodes]
    inverse = [list(map(fraction, row)) for row in fmpq_mat(powers).inv().tolist()]

    def fitted(a: Fraction, b: Fraction) -> tuple[arb, Fraction, Fraction, list[arb]]:
        def at(t: Fraction) -> arb:
            return height((a + b) / 2 + t * (b - a) / 2)

        heights = list(map(at, nodes))
        weights = [sum(map(mul, map(ball, row), heights), arb(0)) for row in inverse]
        grid = [Fraction(k, 8) for k in range(-8, 9)]
        errors = (at(t) - sum(w * ball(t**k) for k, w in enumerate(weights)) for t in grid)
        return max(abs(error).mid() for error in errors) * ball(b - a), a, b, weights

    panels = [fitted(first, last)]
    while not 4 * sum(panel[0] for panel in panels) < ball(room):
        if len(panels) > _MOST_PANELS:
            raise Stuck
        _, a, b, _ = worst = max(panels, key=lambda panel: panel[0].mid())
        panels = [p for p in panels if p is not worst] + [
            fitted(a, (a + b) / 2),
            fitted((a + b) / 2, b),
        ]
    for error, a, b, weights in sorted(panels, key=lambda panel: panel[1]):
        spare = room / (2 * len(panels) * (b - a))
        margin = _rounded(1.5 * error / ball(b - a) + ball(spare), spare / 8)
        yield a, b, [_rounded(weight, spare / 32) for weight in weights], margin


def _by_polynomial(
    a: Fraction, b: Fraction, weights: list[Fraction], sign: int, margin: Fraction
) -> Piece:
    def prove(inside: Interval, exists: Theorem) -> Theorem:
        x, context = inside.x, inside.goal.context
        t, shifted = (x - (a + b) / 2) * (2 / (b - a)), [weights[0] + sign * margin, *weights[1:]]
        model = primitive = ZERO
        for k, weight in reversed(list(enumerate(shifted))):
            model, primitive = model * t + weight, (primitive + weight * (b - a) / 2 / (k + 1)) * t
        plain = inside.body
        try:
            derivative(plain, x)
        except KernelError:  # bisection differentiates only whole powers, and no kink
            plain = inside.goal.normal.simplified(plain)
        each = ordered(sign, plain, model)
        gap = bisection(each.args[1] - each.args[0], {x: (a, b)}, context.effort.left())
        facts = use(gap, need=context.need), inside.goal.normal.equate(inside.body, plain)
        known = linear(ordered(sign, inside.body, model), *facts)
        return compared(inside, sign, exists, _model(inside, model, primitive), known)

    return prove
