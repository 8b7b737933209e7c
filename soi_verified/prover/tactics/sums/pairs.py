"""A product of two sums is a sum over pairs of indices. This proves Chebyshev's inequality."""

from soi_verified.kernel.terms import as_term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import term_of
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.tactics.sums.linear import as_numbers, fixed_sums


def by_pairs(goal: Goal) -> Theorem | None:
    """Write the gap as Σᵢ Σⱼ K(i, j), and show that K(i, j) + K(j, i) ≥ 0."""
    if goal.formula.op != "le" or goal.depth < 1:
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    field = goal.normal.field(gap)
    top, bottom = field.quotient(gap)
    totals = {k: atom for k, atom in enumerate(field.atoms) if atom.op == "sum"}
    degree = max((sum(powers[k] for k in totals) for powers in top.monoms()), default=0)
    if degree != 2 or len({total.args[:2] for total in totals.values()}) > 1:
        return None
    sign = goal.context.sign(term_of(bottom, field.atoms))
    fixed = [pair for h in goal.hypotheses for pair in fixed_sums(h, totals[min(totals)])][:1]
    outer = Range(goal.search, goal.context, *totals.values(), *(total for total, _ in fixed))
    inner = Range(goal.search, outer.normal.context, *totals.values())
    # A product of fewer than two sums is padded with terms that add up to 1.
    unit = outer.bodies[-1] / fixed[0][1] if fixed else 1 / (outer.last - outer.first + 1)
    bodies = dict(zip(totals, outer.bodies, strict=False))
    both_ways = as_term(0)
    for powers, c in (sign * top).terms():
        f, g, *_ = (*(bodies[k] for k in totals for _ in range(powers[k])), unit, unit)
        rest = tuple(0 if k in totals else power for k, power in enumerate(powers))
        other_f, other_g = (substitute(term, {outer.index: inner.index}) for term in (f, g))
        scale = term_of(field.ring.from_dict({rest: c}), field.atoms)
        both_ways += scale * (f * other_g + other_f * g)
    each = as_numbers(Goal(goal.search, inner.normal, both_ways >= 0, goal.depth - 1))
    return as_numbers(goal, [outer.summed(inner.summed(each))])
