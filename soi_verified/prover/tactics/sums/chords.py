"""Between two bounds a square lies below its chord: Σ w·(x − low)·(high − x) ≥ 0."""

from itertools import product

from soi_verified.kernel.terms import as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.tactics.sums.linear import as_numbers, ranges


def by_chords(goal: Goal) -> Theorem | None:
    facts: list[Theorem] = []
    for inside in ranges(goal):
        known = (fact.conclusion for fact in inside.facts[2:])
        bounds = [formula.args for formula in known if formula.op in ("lt", "le")]
        weights = [as_term(1), *(w for low, w in bounds if low is as_term(0))]
        for (low, x), (same, high), w in product(bounds, bounds, weights):
            if x is same and x.op == "symbol" and w is not x:
                facts += filter(None, [inside.sign_of_total(w * (x - low) * (high - x))])
    return as_numbers(goal, facts) if facts else None
