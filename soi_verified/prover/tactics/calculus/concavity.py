"""A function that is concave in a variable is least at one of that variable's two bounds."""

from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.terms import Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, variables
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.calculus.monotone import forms, rises, rises_by


def by_concavity(goal: Goal) -> Theorem | None:
    gap, context = goal.gap, goal.context
    if gap is None or goal.depth < 1 or not (points := context.samples(gap)):
        return None
    for x in variables(gap):
        if not forms(goal, x) or context.looks_false(derivative(derivative(gap, x), x) <= 0):
            continue
        ends = [
            end
            for end in edges(goal.hypotheses, x)
            if all(value(substitute(goal.formula, {x: end}), point) for point in points)
        ]
        for low, high in product(ends, ends):
            if low is not high and context.show((low <= x) & (x <= high)):
                return goal.noting(f"concavity in {x}", _between(goal, gap, x, low, high))
    return None


def _between(goal: Goal, f: Term, x: Term, low: Term, high: Term) -> Theorem:
    """Where f′(x) ≥ 0, f has risen all the way from the low end; and likewise if f′(x) ≤ 0."""
    slope = derivative(f, x)
    facts = [goal.prove(substitute(goal.formula, {x: end}), cost=1) for end in (low, high)]
    for function, start, stop in ((f, low, x), (-f, x, high)):
        case = above_zero(derivative(function, x), strict=False)

        def sign(
            inside: Goal, t: Term, wanted: Term, case: Term = case, left: bool = start is low
        ) -> Theorem:
            falls = rises(inside, -slope, x, *((t, x) if left else (x, t)), strict=False)
            return linear(wanted, falls, rules.assume(case))

        facts.append(rules.discharge(case, rises_by(goal, function, x, start, stop, False, sign)))
    return linear(goal.formula, *facts)
