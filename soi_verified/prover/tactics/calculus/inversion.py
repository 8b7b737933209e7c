"""Inverting a bound such as kl(q, p) ≤ c, to get one such as p ≤ q + √(2qc) + 2c.

The goal is solved for c, which leaves an inequality without c and without a root of it.
"""

from soi_verified.kernel.field import Field
from soi_verified.kernel.terms import REAL, Term, as_term, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import is_opaque
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.polynomials import roots_for, total, zeros
from soi_verified.prover.search.rewriting import linear, replace, signed_summands, uses, variables
from soi_verified.prover.tactics.connectives import negation


def by_inversion(goal: Goal) -> Theorem | None:
    if goal.gap is None or goal.depth < 1 or any(map(is_opaque, subterms(goal.gap))):
        return None
    for h in (h for h in goal.hypotheses if h.op in ("lt", "le")):
        terms = signed_summands(h.args[1] - h.args[0])
        hard = [t for _, t in terms if any(map(is_opaque, subterms(t)))]
        for c in variables(h) if hard else ():
            if c.sort is REAL and not any(uses(t, c) for t in hard):
                size = total([t if s < 0 else -t for s, t in terms if not uses(t, c)])
                limit = total([t if s > 0 else -t for s, t in terms if uses(t, c)])
                if theorem := _inverted(goal, h, size, limit, c):
                    return theorem
    return None


def _inverted(goal: Goal, hypothesis: Term, size: Term, limit: Term, c: Term) -> Theorem | None:
    """The hypothesis says that size ≤ limit, and only the limit has c."""
    others = [other for other in goal.hypotheses if other is not hypothesis]
    thresholds = _thresholds(goal.formula.args[1], c)
    for least in (substitute(limit, {c: threshold}) for threshold in thresholds):
        if not all(value(least <= size, point) for point in goal.context.samples(least)):
            continue
        weaker = Term(hypothesis.op, (least, limit))
        if not goal.assuming(weaker, keeping=others).context.looks_false(goal.formula):
            bound = goal.prove(least <= size, keeping=others, cost=1)
            fact = linear(weaker, bound, goal.context.facts[hypothesis])
            return goal.prove(goal.formula, using=[fact], keeping=others, cost=1)
    for start in thresholds[:1]:
        easy = substitute(goal.formula, {c: start})
        if all(map(goal.context.looks_false, cases := (easy, negation(easy)))):
            return goal.by_cases(*cases, cost=0.5)
    return None


def _thresholds(gap: Term, c: Term) -> list[Term]:
    """The value of c at which the gap's one root vanishes, and those at which the gap does."""
    roots, t = [term for term in subterms(gap) if term.op == "sqrt" and uses(term, c)], fresh("t")
    if len(roots) != 1 or not (solved := zeros(roots[0].args[0] - t * t, c)):
        return []
    in_t = replace(gap, {roots[0]: t, c: solved[0]})
    field = Field([in_t], {})
    found = roots_for(field.quotient(in_t)[0], field.atoms, t)
    return [substitute(solved[0], {t: root}) for root in (as_term(0), *found)]
