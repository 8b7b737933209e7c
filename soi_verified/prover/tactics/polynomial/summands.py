"""The tangent-line trick for a symmetric inequality: bound each summand by its tangent plane.

The plane touches where all the variables equal their mean.
"""

from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.terms import REAL, Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import is_zero, value
from soi_verified.prover.search.rewriting import linear, replace, signed_summands, uses, variables
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused


def by_tangents(goal: Goal) -> Theorem | None:
    names = variables(goal.formula)
    if goal.formula.op != "le" or len(names) < 3 or any(x.sort is not REAL for x in names):
        return None
    gap, mean = goal.formula.args[1] - goal.formula.args[0], sum(names[1:], names[0]) / len(names)
    curved = [(sign, t) for sign, t in signed_summands(gap) if t.symbols and _is_curved(t)]
    if len(curved) < 3 or goal.depth < 1 or not (points := goal.context.samples(gap)):
        return None
    centre = unused(goal, "mean")
    fixed = (
        h.args[1] / len(names) for h in goal.hypotheses if h.op == "eq" and not h.args[1].symbols
    )
    mean = next((m for m in fixed if all(is_zero(value(m - mean, p)) for p in points)), mean)
    planes = {t: _plane(t, names, centre) for _, t in curved}
    bounds = [planes[t] <= t if sign > 0 else t <= planes[t] for sign, t in curved]
    flat = substitute(replace(goal.formula, planes), {centre: mean})
    if any(map(goal.context.looks_false, (flat, *(substitute(b, {centre: mean}) for b in bounds)))):
        return None
    facts = [_bound(goal, substitute(bound, {centre: mean}), mean, centre) for bound in bounds]
    return linear(goal.formula, *facts, goal.prove(flat, cost=goal.depth - 1))


def _is_curved(term: Term) -> bool:
    inner = [t for t in subterms(term) if t.args and t.args[-1].symbols]
    return any(t.op in ("div", "sqrt", "log", "exp") for t in inner) or (
        term.op == "pow" and len(term.symbols) == 1
    )


def _plane(term: Term, names: list[Term], centre: Term) -> Term:
    def at_centre(part: Term) -> Term:
        return substitute(part, dict.fromkeys(names, centre))

    slopes = (at_centre(derivative(term, x)) * (x - centre) for x in names if uses(term, x))
    return sum(slopes, at_centre(term))


def _bound(goal: Goal, bound: Term, mean: Term, centre: Term) -> Theorem:
    """Prove one summand's bound, with as few variables as will do."""
    own = variables(replace(bound, {mean: centre}))
    known = [goal.context.show(mean > 0)] if mean.symbols else []
    known += [
        goal.context.show(x <= len(variables(goal.formula)) * mean) for x in own if x is not centre
    ]
    simple = [fact for h, fact in goal.context.facts.items() if set(variables(h)) <= set(own)]
    inner = Goal(goal.search, goal.normal, bound, goal.depth)
    return generalized(
        inner, {mean: centre} if mean.symbols else {}, [*simple, *filter(None, known)], cost=1
    )
