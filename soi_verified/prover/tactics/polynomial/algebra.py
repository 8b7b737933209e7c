"""Bring a goal to the form 0 ≤ f, with f a polynomial in normal atoms, and factor it."""

from functools import reduce
from operator import mod

from flint import fmpq

from soi_verified.kernel.field import Field, Polynomial, identity
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import cut
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import (
    Stuck,
    fraction,
    is_rational,
    product,
    raised,
    term_of,
)
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import after_rewriting, linear, rewritten


def normal_atoms(goal: Goal) -> Theorem | None:
    """Put each logarithm, exponential, power and sum in its normal form."""
    equations = goal.normal.atom_equations(goal.formula, *goal.hypotheses)
    if not equations:
        return None
    facts = [rewritten(fact, equations) for fact in goal.context.facts.values()]
    return after_rewriting(
        goal.formula, equations, lambda formula: goal.prove(formula, using=facts, keeping=())
    )


def equation(goal: Goal) -> Theorem | None:
    if goal.formula.op != "eq":
        return None
    left, right = goal.formula.args
    if goal.normal.simplified(left - right) is as_term(0):
        return goal.normal.equate(left, right)
    return linear(goal.formula, goal.prove(left <= right), goal.prove(right <= left))


def cancel(goal: Goal) -> Theorem | None:
    """Clear denominators, and cancel the factors whose sign is known."""
    if goal.formula.op not in ("lt", "le"):
        return None
    left, right = goal.formula.args
    field = goal.normal.field(right - left)
    core, scale = cleared(goal.context, field, right - left, above_too=True)
    if (gap := term_of(core, field.atoms)) is goal.gap:
        return None
    same = goal.normal.equate(right - left, scale * gap)
    return unscaled(goal, same, goal.prove(above_zero(gap, goal.strict)))


def unscaled(goal: Goal, same: Theorem, proof: Theorem) -> Theorem:
    """The goal, from ⊢ its gap = scale·f and the sign of f."""
    gap, (scale, rest) = same.conclusion.args[0], same.conclusion.args[1].args
    scaled = apply(same_sign(gap, scale, rest), same, goal.context.need(scale > 0))
    return linear(goal.formula, scaled, proof)


def cleared(
    context: Context, field: Field, term: Term, above_too: bool = False
) -> tuple[Polynomial, Term]:
    """A polynomial, and a positive scale by which it is the term."""
    top, bottom = field.quotient(term)
    constant, above = top.factor() if above_too else (fmpq(1), [(top, 1)])
    divisor, below = bottom.factor()
    constant = fraction(constant / divisor)
    core = field.one * ((constant > 0) - (constant < 0))
    cancelled: tuple[list[Term], list[Term]] = [as_term(abs(constant) or 1)], []
    for side, factors in enumerate((above, below)):
        for factor, k in factors:
            if not (side or above_too):
                core *= factor**k
            elif sign := context.sign(written := term_of(factor, field.atoms)):
                cancelled[side].append(raised(written if sign > 0 else -written, k))
                core *= sign**k
            elif side == 1:
                cancelled[side].append(written ** int(k + k % 2))
                core *= factor ** (k % 2)
            else:
                core *= factor**k
    return core, product(cancelled[0]) / product(cancelled[1])


def equate_given(context: Context, left: Term, right: Term) -> Theorem:
    """⊢ left = right, for rational functions that differ by multiples of the equations given."""
    sides = [h.args[1] - h.args[0] for h in context.hypotheses if h.op == "eq" and is_rational(h)]
    middle, zeros = right, []
    if sides:
        field = Field([left - right, *sides], {})
        top, bottom = field.quotient(left - right)
        divisors: list[Polynomial] = []
        for p in sorted(
            (field.quotient(side)[0] for side in sides), key=lambda p: p.total_degree()
        ):
            divisors += filter(None, [reduce(mod, divisors, p)])
        for p in divisors:
            multiple, top = divmod(top, p)
            zero = term_of(p, field.atoms) + 0  # a term that nothing else has
            middle += term_of(multiple, field.atoms) * zero / term_of(bottom, field.atoms)
            zeros.append(context.need(equal(zero, 0)))
    steps = [identity(left, middle), *([identity(middle, right, zeros)] if zeros else [])]
    return linear(
        equal(left, right), *(apply(s, context.need(s.conclusion.args[0])) for s in steps)
    )


def factors(goal: Goal) -> Theorem | None:
    """Find the sign of each factor, by cases where it has no one sign."""
    if (gap := goal.gap) is None:
        return None
    field = goal.normal.field(gap)
    constant, found = field.quotient(gap)[0].factor()
    if sum(k for _, k in found) < 2:
        return None
    sign, parts, signs = fraction(constant), [], []
    for factor, k in sorted(found, key=lambda pair: len(pair[0])):
        term = term_of(factor, field.atoms)
        if k % 2 == 0:
            signs += [goal.prove(~equal(term, 0))] if goal.strict else []
            parts.append(raised(term, k))
            continue
        for direction in (1, -1):
            wanted = above_zero(term_of(direction * factor, field.atoms), goal.strict)
            if not goal.context.looks_false(wanted):
                break
        else:
            return goal.by_cases(term >= 0, term <= 0, cost=0.5)
        signs.append(goal.prove(wanted))
        parts.append(raised(wanted.args[1], k))
        sign *= direction
    if sign < 0:
        raise Stuck
    factored = sign * product(parts)
    known = goal.assuming(*(fact.conclusion for fact in signs), keeping=())
    positive = cut(known.context.need(above_zero(factored, goal.strict)), *signs)
    return linear(goal.formula, positive, goal.normal.equate(gap, factored))


@lemma
def same_sign(x: Term, scale: Term, y: Term) -> Theorem:
    premise = all_of(equal(x, scale * y), scale > 0)
    return follows(implies(premise, equal(x >= 0, y >= 0) & equal(x > 0, y > 0)))
