"""Lemmas on sin, cos and atan, derived from the axioms."""

from fractions import Fraction
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.calculus import monotone
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.syntax import all_of, atan, between, cos, equal, implies, pi, sin, sqrt
from soi_verified.kernel.terms import Operand, Term, as_term, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.exp_log import same_order
from soi_verified.prover.lemma import follows, lemma
from soi_verified.prover.logic import derive

_HALF = as_term(Fraction(1, 2))
# The sine and the cosine of π over each of these.
SPECIAL: dict[int, tuple[Operand, Operand]] = {
    1: (0, -1),
    2: (1, 0),
    3: (sqrt(3) / 2, _HALF),
    4: (sqrt(2) / 2, sqrt(2) / 2),
    6: (_HALF, sqrt(3) / 2),
}


def circle(x: Operand) -> Theorem:
    return axiom("sin-cos-squares", x=x)


@lemma
def added(x: Term, y: Term, z: Term) -> Theorem:
    """x + y = z → the sine and the cosine of z, from those of x and y."""
    rights = [axiom(name, x=x, y=y) for name in ("sin-add", "cos-add")]
    both = (
        equal(f(z), right.conclusion.args[1]) for f, right in zip((sin, cos), rights, strict=True)
    )
    return follows(implies(equal(x + y, z), all_of(*both)), *rights, *_same_angle(x + y, z))


@lemma
def negated(x: Term, y: Term) -> Theorem:
    """x = −y → sin x = −sin y ∧ cos x = cos y."""
    goal = implies(equal(x, -y), equal(sin(x), -sin(y)) & equal(cos(x), cos(y)))
    return follows(goal, axiom("sin-odd", x=y), axiom("cos-even", x=y), *_same_angle(x, -y))


@lemma
def at_zero(x: Term) -> Theorem:
    values = (bounds(f(0)) for f in (sin, cos, atan))
    goal = implies(equal(x, 0), all_of(equal(sin(x), 0), equal(cos(x), 1), equal(atan(x), 0)))
    return follows(goal, *values, *_same_angle(x, as_term(0)), rules.congruence(atan(x), atan(0)))


@cache
def special(parts: int) -> Theorem:
    """⊢ the values of sin and cos at π/parts."""
    angle, facts = pi / parts, [axiom("sin-right-angle"), circle(pi / 2)]
    if parts in (1, 3):
        facts += [added(pi / (2 * parts), pi / (2 * parts), angle), special(2 * parts)]
    elif parts > 2:
        facts += [added(angle, angle, 2 * angle), added(2 * angle, angle, pi / 2)]
        facts += [added(angle, angle, pi / 2), circle(angle), bounds(sin(angle), 8)]
        facts += [bounds(cos(angle), 8), bounds(pi, 8)]
    sine, cosine = SPECIAL[parts]
    return follows(equal(sin(angle), sine) & equal(cos(angle), cosine), *facts)


@lemma
def sine_signs(x: Term) -> Theorem:
    """Within half a turn of 0, sin x has the sign of x. It is nearer to 0."""
    inside = implies((-pi < x) & (x < pi), same_order(x, 0, sin(x), as_term(0)))
    nearer = same_order(as_term(0), x, sin(x), x)
    ends = implies(equal(abs(x), pi), equal(sin(x), 0))
    facts = [axiom(name, x=u) for name in ("sin-positive", "sin-below") for u in (x, -x)]
    facts += [negated(-x, x), at_zero(x), special(1), bounds(pi, 8)]
    facts += [fact for u in (x, -x) for fact in _same_angle(u, pi / 1)]
    return follows(all_of(inside, nearer, ends), *facts)


@lemma
def cosine_signs(x: Term) -> Theorem:
    rest = pi / 2 - abs(x)
    facts = added(pi / 2, -abs(x), rest), special(2), negated(-abs(x), x), *_same_angle(-abs(x), x)
    goal = implies(abs(x) < 3 * pi / 2, same_order(abs(x), pi / 2, as_term(0), cos(x)))
    return follows(goal, follows(equal(sin(rest), cos(x)), *facts), sine_signs(rest), bounds(pi, 8))


@lemma
def cosine_order(x: Term, y: Term) -> Theorem:
    """cos falls from 0 to π."""
    t = fresh("t")
    facts = [_rising(-cos(t), t, low, high, sine_signs(t), 0, pi) for low, high in ((x, y), (y, x))]
    goal = implies(between(0, x, pi) & between(0, y, pi), same_order(x, y, cos(y), cos(x)))
    return follows(goal, *facts, *_same_angle(x, y))


@lemma
def sine_order(x: Term, y: Term) -> Theorem:
    """sin rises from −π/2 to π/2."""
    t, ends = fresh("t"), (-pi / 2, pi / 2)
    facts = [_rising(sin(t), t, *pair, cosine_signs(t), *ends) for pair in ((x, y), (y, x))]
    goal = implies(between(ends[0], x, ends[1]) & between(ends[0], y, ends[1]),
                   same_order(x, y, sin(x), sin(y)))  # fmt: skip
    return follows(goal, *facts, *_same_angle(x, y))


@lemma
def arctangent_order(x: Term, y: Term) -> Theorem:
    t = fresh("t")
    facts = [_rising(atan(t), t, *pair, circle(t), *pair) for pair in ((x, y), (y, x))]
    return follows(same_order(x, y, atan(x), atan(y)), *facts, rules.congruence(atan(x), atan(y)))


@lemma
def arctangent(x: Term) -> Theorem:
    """Its sign, its value at 1, and the angle that it is."""
    angle, root = atan(x), sqrt(1 + x * x)
    facts = [axiom("atan-range", x=x), cosine_signs(angle), bounds(pi, 8)]
    slope = _slope(x)
    sides = equal(cos(angle), 1 / root) & equal(sin(angle), x / root)
    sign = follows(same_order(x, 0, angle, as_term(0)), arctangent_order(x, 0), at_zero(0))
    right = follows(
        implies(equal(x, 1), equal(cos(2 * angle), 0)), slope, added(angle, angle, 2 * angle)
    )
    at_one = implies(equal(x, 1), equal(angle, pi / 4))
    return rules.conjoin(
        sign,
        follows(at_one, right, sign, cosine_signs(2 * angle), *facts),
        follows(sides, slope, circle(angle)),
    )


def _slope(x: Term) -> Theorem:
    angle = atan(x)
    positive = follows(cos(angle) > 0, axiom("atan-range", x=x), cosine_signs(angle), bounds(pi, 8))
    quotient = axiom("atan-inverse", x=x), axiom("tan-quotient", x=angle), positive
    return follows((cos(angle) > 0) & equal(sin(angle), x * cos(angle)), *quotient)


def about_one(term: Term) -> list[Theorem]:
    """What the solver is told of a term, beyond its function's own lemmas."""
    if term.op not in ("sin", "cos", "tan", "atan") or not term.symbols:
        return []
    x = term.args[0]
    if term.op == "atan":
        return [rules.conjuncts(arctangent(x))[0], bounds(pi, 24)]
    return [sine_signs(x), cosine_signs(x), bounds(pi, 24)]


def about_two(one: Term, other: Term) -> list[Theorem]:
    x, y = one.args[0], other.args[0]
    order = {"sin": sine_order, "cos": cosine_order, "atan": arctangent_order}
    return [order[one.op](x, y)] if one.op == other.op and one.op in order else []


def _same_angle(x: Term, y: Term) -> list[Theorem]:
    return [rules.congruence(f(x), f(y)) for f in (sin, cos)]


def _rising(
    f: Term, t: Term, low: Term, high: Term, fact: Theorem, least: Operand, most: Operand
) -> Theorem:
    """least ≤ low < high ≤ most → f(low) < f(high), from a fact at t that makes f′ positive."""
    rule = monotone(f, t, low, high, strict=True)
    premise = rules.assume(all_of(low >= least, low < high, high <= most))
    known = premise, rules.generalize(t, rules.conjoin(fact, circle(t))), bounds(pi, 8)
    met = derive(rule.conclusion.args[0], *known)
    return rules.discharge(premise.conclusion, rules.modus_ponens(rule, met))
