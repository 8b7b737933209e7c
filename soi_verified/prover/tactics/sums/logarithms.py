"""Compare products by their logarithms, and bound those of factorials by Stirling's formula."""

from soi_verified.kernel.syntax import log
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.rewriting import linear
from soi_verified.prover.tactics.sums.elimination import COUNTING, has_totals, pieces_of_gap


def by_logarithms(goal: Goal) -> Theorem | None:
    """For a goal whose normal form compares two positive monomials."""
    formula, normal = goal.formula, goal.normal
    if formula.op not in ("lt", "le") or not any(
        t.op in ("product", *COUNTING) for t in subterms(formula)
    ):
        return None
    sides = [c * part for part, c in pieces_of_gap(goal, formula).items()]
    if len(sides) != 2 or not any(map(_is_multiplicative, normal.field(*sides).atoms)):
        return None
    for small, large in ((-sides[0], sides[1]), (-sides[1], sides[0])):
        if positive := goal.context.show((small > 0) & (large > 0)):
            gap = log(large) - log(small)
            simple = normal.simplified(gap)
            facts = [
                goal.prove(Term(formula.op, (0, simple)), cost=0.5),
                normal.equate(gap, simple),
            ]
            facts.append(normal.equate(formula.args[1] - formula.args[0], large - small))
            return linear(formula, positive, exp_log.log_monotone(small, large), *facts)
    return None


def _is_multiplicative(atom: Term) -> bool:
    return atom.op == "factorial" or (atom.op == "exp" and has_totals(atom))
