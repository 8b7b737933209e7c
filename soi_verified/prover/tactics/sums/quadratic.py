"""Goals that are quadratic in their sums: pairs of terms, chords, and weights to be found."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

from soi_verified.kernel.terms import as_term, body_at, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.tactics.sums.comparison import cauchy_premise, cauchy_schwarz
from soi_verified.prover.tactics.sums.elimination import pieces_of_gap
from soi_verified.prover.tactics.sums.linear import as_numbers, field_of_gap, fixed_sums, ranges

_SHARES = [Fraction(k, 6) for k in (0, 6, 3, 2, 4)]


def by_pairs(goal: Goal) -> Theorem | None:
    """Write the gap as Σᵢ Σⱼ K(i, j), and show that K(i, j) + K(j, i) ≥ 0, as for Chebyshev."""
    if goal.formula.op != "le" or goal.depth < 1:
        return None
    field, top, bottom = field_of_gap(goal)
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


def by_weights(goal: Goal) -> Theorem | None:
    """(Σ h)² ≤ Σ f follows from h² ≤ f·w, if Σ w = 1. This proves Pinsker's inequality.

    w is a mixture of the terms of two fixed sums, and f may take on their difference.
    """
    pieces = pieces_of_gap(goal, goal.formula) if goal.formula.op == "le" else {}
    constant = pieces.pop(as_term(1), as_term(0))
    squares = [p for p in pieces if p.op == "pow" and p.args[1] is as_term(2)]
    totals = [p.args[0] if p in squares else p for p in pieces]
    if len(squares) != 1 or any(t.op != "sum" or t.args[:2] != totals[0].args[:2] for t in totals):
        return None
    fixed = [pair for h in goal.hypotheses for pair in fixed_sums(h, totals[0])][:2]
    inside = Range(goal.search, goal.context, *totals, *(total for total, _ in fixed))
    uniform = 1 / (inside.last - inside.first + 1)
    p, q, *_ = *(body_at(total, inside.index) / c for total, c in fixed), uniform, uniform
    h, scale = body_at(squares[0].args[0], inside.index), -pieces.pop(squares[0])
    linear_part = sum((c * body_at(t, inside.index) for t, c in pieces.items()), constant * p)
    for share, c in product(_SHARES, dict.fromkeys([as_term(0), *pieces.values()])):
        f = inside.normal.simplified((linear_part + c * (p - q)) / scale)
        w = inside.normal.simplified(share * p + (1 - share) * q)
        each = Goal(goal.search, inside.normal, cauchy_premise(h, f, w), goal.depth)
        if not each.context.looks_false(each.formula):
            with suppress(Stuck):
                return as_numbers(goal, [cauchy_schwarz(inside, as_numbers(each))])
    return None


def by_chords(goal: Goal) -> Theorem | None:
    """Between two bounds a square lies below its chord: Σ w·(x − low)·(high − x) ≥ 0."""
    facts: list[Theorem] = []
    for inside in ranges(goal):
        entries = inside.entries(*inside.bodies)
        weights = [as_term(1), *(w for w in entries if inside.normal.context.show(w >= 0))]
        for x in entries:
            for (low, high), w in product(product(*inside.bounds(x)), weights):
                if w is not x:
                    facts += filter(None, [inside.sign_of_total(w * (x - low) * (high - x))])
    return as_numbers(goal, facts) if facts else None
