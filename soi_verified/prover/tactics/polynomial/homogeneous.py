"""Homogeneous inequalities: with one variable scaled to 1, the solver may manage the rest."""

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import REAL, Term, as_term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.rewriting import linear, variables
from soi_verified.prover.tactics.polynomial.algebra import same_sign


def rescale(goal: Goal) -> Theorem | None:
    """Put ±1 for one variable, and so have one fewer."""
    gap, context = goal.gap, goal.context
    if gap is None or len(names := variables(gap)) < 3 or any(x.sort is not REAL for x in names):
        return None
    if (degree := _degree(goal, gap, names)) is None:
        return None
    x = max(names, key=lambda x: abs(context.sign(x)))
    if not (sign := context.sign(x)):
        return goal.by_cases(x > 0, x < 0, equal(x, 0), cost=1)
    size, fixed = sign * x, {x: as_term(sign)}
    back = {y: y / size for y in names if y is not x}
    given = [substitute(h, fixed) for h in goal.hypotheses]
    shown = {h: fact for h in given if (fact := context.show(substitute(h, back)))}
    proof = goal.prove(substitute(goal.formula, fixed), given=list(shown), keeping=(), cost=1)
    proof = cut(rules.instantiate(proof, back), *shown.values())
    scale, unit = size**degree, proof.conclusion.args[1]
    same = goal.normal.equate(gap, scale * unit)
    scaled = apply(same_sign(gap, scale, unit), same, context.need(scale > 0))
    return linear(goal.formula, scaled, proof)


def _degree(goal: Goal, gap: Term, names: list[Term]) -> int | None:
    """The gap's degree, if doubling every variable seems to keep the hypotheses and scale it."""
    points = goal.context.samples(gap)
    doubled = [point | {x: 2 * point[x] for x in names} for point in points]
    if not points or not all(value(h, point) for h in goal.hypotheses for point in doubled):
        return None
    pairs = [(value(gap, p), value(gap, q)) for p, q in zip(points, doubled, strict=True)]
    return next((d for d in range(1, 40) if all((a * 2**d).overlaps(b) for a, b in pairs)), None)
