"""Homogeneous inequalities: scaling one variable to 1, and making one from a constraint."""

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, Polynomial, identity
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import REAL, Term, as_term, is_variable, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.polynomials import term_of
from soi_verified.prover.search.positivity import above_zero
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


def homogenize(goal: Goal) -> Theorem | None:
    """Use a constraint such as a·b·c = 1 to give all the monomials one degree, and drop it."""
    if goal.formula.op not in ("lt", "le"):
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    for h in goal.hypotheses:
        if h.op != "eq" or h.args[1].op != "number" or h.args[1].data <= 0:
            continue
        field = goal.normal.field(gap, h.args[0])
        (top, bottom), (form, divisor) = field.quotient(gap), field.quotient(h.args[0])
        degrees = {int(sum(powers)) for powers in form.monoms()}
        if (
            not all(map(is_variable, field.atoms))
            or divisor != 1
            or len(degrees) > 1
            or min(degrees) < 2
        ):
            continue
        below = term_of(bottom, field.atoms)
        sign = goal.context.sign(below)
        unit = goal.context.facts[h]
        name = 1 * h.args[0] + 0  # a copy that only the padding has, for the identity to replace
        if (
            not sign
            or (padded := _padded(sign * top, field, name / h.args[1], min(degrees))) is None
        ):
            continue
        same = identity(gap, sign / below * padded, [linear(Term("eq", (name, h.args[1])), unit)])
        same = apply(same, goal.context.need(same.conclusion.args[0]))
        scaled = apply(
            same_sign(gap, sign / below, padded), same, goal.context.need(sign / below > 0)
        )
        others = [other for other in goal.hypotheses if other is not h]
        proof = goal.prove(above_zero(padded, goal.strict), keeping=others, cost=1)
        return linear(goal.formula, scaled, proof)
    return None


def _padded(polynomial: Polynomial, field: Field, one: Term, degree: int) -> Term | None:
    """Multiply each part by the power of `one` that brings it to the top degree."""
    parts: dict[int, Polynomial] = {}
    for powers, c in polynomial.terms():
        missing = int(polynomial.total_degree() - sum(powers))
        parts[missing] = parts.get(missing, 0) + field.ring.from_dict({powers: c})
    if len(parts) < 2 or any(missing % degree for missing in parts):
        return None
    terms = [term_of(part, field.atoms) * one ** (k // degree) for k, part in parts.items()]
    return sum(terms[1:], terms[0])
