"""Multiplying a high power of a sum out, where that leaves no negative coefficient."""

from math import comb

from soi_verified.kernel.field import Field, identity, is_field_operation
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import is_high_power, term_of
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear

_MOST_MONOMIALS = 3000


def multiply_out(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le"):
        return None
    terms, count = subterms(*goal.formula.args), len(goal.formula.symbols)
    high = list(filter(is_high_power, terms))
    if not high or any(term.args and not is_field_operation(term) for term in terms):
        return None
    is_nested = any(term.op == "pow" for term in subterms(*(power.args[0] for power in high)))
    degree = sum(int(power.args[1].data) for power in high)
    if is_nested or comb(degree + count, count) > _MOST_MONOMIALS:
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    field = Field([gap], {})
    top, bottom = field.quotient(gap)
    if not bottom.is_constant() or any(c < 0 for c in (top / bottom).coeffs()):
        return None
    expanded = term_of(top / bottom, field.atoms)
    same = identity(gap, expanded)
    same = apply(same, goal.context.need(same.conclusion.args[0]))
    return linear(goal.formula, same, goal.context.need(above_zero(expanded, goal.strict)))
