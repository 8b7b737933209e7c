"""Hölder's inequality, which bounds a sum of roots by a single one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, identity
from soi_verified.kernel.syntax import all_of, implies
from soi_verified.kernel.terms import Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import (
    Stuck,
    is_root,
    term_of,
    total,
)
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, rewrite, right_side
from soi_verified.prover.tactics.polynomial.radicals import Radical, Roots, index

_MOST_WEIGHTINGS = 3
_X, _Y, _U, _V = map(variable, "xyuv")


def by_holder(goal: Goal, roots: Roots, radicals: Sequence[Radical]) -> Theorem:
    """Bound each side by a single root, with weights that follow the terms closely enough."""
    from soi_verified.prover.tactics.polynomial.weights import Summand, weightings  # needs NumPy

    n = index(radicals)
    sides: tuple[list[Radical], list[Radical]] = [], []
    for radical in radicals:
        for sign, size in _signed(goal, radical.coefficient):
            sides[sign < 0].append(replace(radical, coefficient=size))
    if not all(sides):
        raise Stuck

    def summand(radical: Radical) -> Summand:
        factors = roots.factors(radical.coefficient)[1]
        every = {
            f: factors.get(f, 0) + radical.exponents.get(f, 0)
            for f in (*factors, *radical.exponents)
        }
        known = {f: Fraction(k) for f, k in every.items() if f.symbols and goal.context.show(f > 0)}
        return Summand(radical.term, known)

    found = weightings(goal.context, n, *([*map(summand, side)] for side in sides))
    for _, weights in zip(range(_MOST_WEIGHTINGS), found, strict=False):
        with suppress(Stuck):
            least = _bound(goal, roots, sides[0], weights[0], n, lower=True)
            most = _bound(goal, roots, sides[1], weights[1], n, lower=False)
            (low, scaled), (small, high) = (
                least.conclusion.args[1].args,
                most.conclusion.args[1].args,
            )
            cost, large = scaled.args
            between = goal.prove(Term(goal.formula.op, (high * cost, low)), cost=0.5)
            gain, loss = large.args[0], small.args[0]
            order = apply(rules.instantiate(_order(n), {_X: loss, _Y: gain}), _positive(goal, gain))
            facts = least, most, between, order, _chained(small, high, cost, low, large)
            positive = apply(rules.instantiate(_power_sign(n), {_X: gain}), _positive(goal, gain))
            return linear(above_zero(gain - loss, goal.strict), positive, *facts)
    raise Stuck


def _signed(goal: Goal, c: Term) -> Iterator[tuple[int, Term]]:
    """The coefficient as one positive term with a sign, or as the difference of two."""
    options = (1, c), (-1, c.args[0] if c.op == "neg" else -c)
    for sign, size in sorted(options, key=lambda option: not goal.context.show(option[1] > 0)):
        if not goal.context.looks_false(size > 0):
            with suppress(Stuck):
                _positive(goal, size)
                yield sign, size
                return
    field = Field([c], {})
    top, bottom = field.quotient(c)
    for sign in (1, -1):
        part = field.ring.from_dict({own: sign * k for own, k in top.terms() if sign * k > 0})
        yield sign, term_of(part, field.atoms) / term_of(bottom, field.atoms)


def _positive(goal: Goal, term: Term) -> Theorem:
    if term.op in ("add", "mul") and any(map(is_root, Field([term], {}).atoms)):
        signs = [_positive(goal, arg) for arg in term.args]
        return apply(_both(*term.args), *signs) if term.op == "mul" else linear(term > 0, *signs)
    return goal.context.show(term > 0) or goal.prove(term > 0, cost=0.5)


def _bound(
    goal: Goal, roots: Roots, side: Sequence[Radical], weights: Sequence[Term], n: int, lower: bool
) -> Theorem:
    """⊢ 0 < a ∧ a ≤ b·c, where the n-th power of the side's sum is c if `lower`, and else a.

    Radon's form of Hölder's inequality, (Σ x)ᵏ⁺¹/(Σ y)ᵏ ≤ Σ xᵏ⁺¹/yᵏ, gives both. For an upper
    bound the terms are the x and the weights the y; for a lower bound it is the other way round.
    """
    k, terms = n if lower else n - 1, [radical.term for radical in side]
    pairs = list(zip(weights, terms, strict=True) if lower else zip(terms, weights, strict=True))
    (x, y), facts = pairs[0], []
    signs = [_positive(goal, x), _positive(goal, y)]
    for u, v in pairs[1:]:
        more = [_positive(goal, u), _positive(goal, v)]
        law = rules.instantiate(_radon(k), {_X: x, _Y: y, _U: u, _V: v})
        facts.append(apply(law, *signs, *more))
        x, y = x + u, y + v
        signs = [linear(t > 0, old, new) for t, old, new in zip((x, y), signs, more, strict=True)]
    powers = {r.term**n: roots.equate(r.term**n, r.power(n)) for r in side}
    top, bottom = x ** (k + 1), y**k
    quotients = total([u ** (k + 1) / v**k for u, v in pairs])
    plain = rewrite(quotients, powers)
    assert plain is not None
    cost = right_side(plain)
    summed = linear(top / bottom <= cost, plain, *facts)
    signs = [
        apply(rules.instantiate(_power_sign(j), {_X: s.conclusion.args[1]}), s)
        for j, s in zip((k + 1, k), signs, strict=True)
    ]
    return rules.conjoin(signs[0], apply(_solved(top, bottom, cost), signs[1], summed))


@cache
def _radon(k: int) -> Theorem:
    """Each quotient is above its tangent plane at the ratio of the sums."""
    t = variable("t")

    def plane(x: Term, y: Term, t: Term) -> Term:
        return (k + 1) * t**k * x - k * t ** (k + 1) * y

    unit = follows(implies((_X > 0) & (t > 0), plane(_X, as_term(1), t) <= _X ** (k + 1)))
    premise = all_of(*(name > 0 for name in (_X, _Y, _U, _V)))
    ratio, facts = (_X + _U) / (_Y + _V), []
    known = rules.conjuncts(rules.assume(premise))
    for x, y in ((_X, _Y), (_U, _V)):
        each = rules.instantiate(unit, {_X: x / y, t: ratio})
        each = apply(each, follows(each.conclusion.args[0], *known))
        facts.append(apply(_weighted(*each.conclusion.args, y), each, follows(y > 0, *known)))
    small, large = (
        (_X + _U) ** (k + 1) / (_Y + _V) ** k,
        _X ** (k + 1) / _Y**k + _U ** (k + 1) / _V**k,
    )
    same = identity(
        large - small, total([f.conclusion.args[1] - f.conclusion.args[0] for f in facts])
    )
    same = apply(same, follows(same.conclusion.args[0], *known))
    return rules.discharge(premise, linear(small <= large, same, *facts))


@cache
def _order(n: int) -> Theorem:
    both = implies(_X**n <= _Y**n, _X <= _Y) & implies(_X**n < _Y**n, _X < _Y)
    return follows(implies(_Y > 0, both))


@cache
def _power_sign(n: int) -> Theorem:
    return follows(implies(_X > 0, _X**n > 0))


@lemma
def _weighted(x: Term, y: Term, weight: Term) -> Theorem:
    return follows(implies((x <= y) & (weight > 0), weight * x <= weight * y))


@lemma
def _solved(top: Term, bottom: Term, cost: Term) -> Theorem:
    return follows(implies((bottom > 0) & (top / bottom <= cost), top <= cost * bottom))


@lemma
def _chained(small: Term, high: Term, cost: Term, low: Term, large: Term) -> Theorem:
    premise = all_of(small <= high, low > 0, large > 0, low <= cost * large)
    both = implies(high * cost <= low, small <= large) & implies(high * cost < low, small < large)
    return follows(implies(premise, both))


@lemma
def _both(x: Term, y: Term) -> Theorem:
    return follows(implies((x > 0) & (y > 0), x * y > 0))
