"""Use a constraint such as a·b·c = 1 to make a polynomial inequality homogeneous, and drop it."""

from soi_verified.kernel.field import Field, Polynomial, identity
from soi_verified.kernel.terms import Term, is_variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.goal import Goal
from soi_verified.prover.lemma import apply
from soi_verified.prover.polynomials import term_of
from soi_verified.prover.positivity import above_zero
from soi_verified.prover.rewriting import linear
from soi_verified.prover.tactics.algebra import same_sign


def homogenize(goal: Goal) -> Theorem | None:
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
