"""Bring a goal to the form 0 ≤ f, with f a polynomial in normal atoms, and factor it."""

from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import cut
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, fraction, product, raised, term_of
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import after_rewriting, linear, rewritten, signed_summands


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
    (constant, above), (divisor, below) = (part.factor() for part in field.quotient(right - left))
    constant = fraction(constant / divisor)
    core = field.one * ((constant > 0) - (constant < 0))
    cancelled: tuple[list[Term], list[Term]] = [as_term(abs(constant) or 1)], []
    for side, factors in enumerate((above, below)):
        for factor, k in factors:
            term = term_of(factor, field.atoms)
            if sign := goal.context.sign(term):
                cancelled[side].append(raised(term if sign > 0 else -term, k))
                core *= sign**k
            elif side == 1:
                cancelled[side].append(term ** int(k + k % 2))
                core *= factor ** (k % 2)
            else:
                core *= factor**k
    gap, scale = term_of(core, field.atoms), product(cancelled[0]) / product(cancelled[1])
    if gap is goal.gap:
        return None
    same = goal.normal.equate(right - left, scale * gap)
    scaled = apply(same_sign(right - left, scale, gap), same, goal.context.need(scale > 0))
    return linear(goal.formula, scaled, goal.prove(above_zero(gap, goal.strict)))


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


def discard(goal: Goal) -> Theorem | None:
    """Drop a summand that is not negative, if the rest seems to hold without it."""
    summands = signed_summands(goal.gap) if goal.gap is not None else []
    for position, (sign, term) in enumerate(summands if 1 < len(summands) <= 8 else ()):
        others = (s * t for n, (s, t) in enumerate(summands) if n != position)
        rest = above_zero(sum(others, as_term(0)), goal.strict)
        if not goal.context.looks_false(rest) and (spare := goal.context.show(sign * term >= 0)):
            return linear(goal.formula, spare, goal.prove(rest, cost=2))
    return None


@lemma
def same_sign(x: Term, scale: Term, y: Term) -> Theorem:
    premise = all_of(equal(x, scale * y), scale > 0)
    return follows(implies(premise, equal(x >= 0, y >= 0) & equal(x > 0, y > 0)))
