"""The normal forms of sin, cos, tan and atan."""

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.syntax import cos, equal, pi
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import trigonometry
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import parts
from soi_verified.prover.search.normal import Normal, Rule
from soi_verified.prover.search.polynomials import fraction, quotient_term
from soi_verified.prover.search.rewriting import linear

_LARGEST_MULTIPLE = 8


def _wave(normal: Normal, atom: Term) -> Theorem | None:
    """Take an angle apart into its summands, and a multiple of one into its units."""
    angle, side = atom.args[0], ("sin", "cos").index(atom.op)
    field = normal.field(angle)
    top, bottom = field.quotient(angle)
    if top == 0:
        return parts(apply(trigonometry.at_zero(angle), normal.equate(angle, as_term(0))))[side]
    if angle.op == "atan":
        return parts(trigonometry.arctangent(angle.args[0]))[-1 - side]
    scale = fraction(top.leading_coefficient())
    if scale < 0:
        opposite = normal.simplified(-angle)
        law = trigonometry.negated(angle, opposite)
        return parts(apply(law, normal.equate(angle, -opposite)))[side]
    if normal.simplified(angle / scale) is pi and 1 / scale in trigonometry.SPECIAL:
        known = parts(trigonometry.special(scale.denominator))[side]
        same = rules.congruence(atom, known.conclusion.args[0])
        return linear(equal(atom, known.conclusion.args[1]), known, same)
    # A number that is split off would only bring in its own sine and cosine.
    if len(bottom) == 1 and len(top) > 1 and all(any(powers) for powers in top.monoms()):
        piece = top.context().from_dict(dict([next(iter(top.terms()))]))
    elif len(top) == 1 and not top.is_constant() and 1 < scale.numerator <= _LARGEST_MULTIPLE:
        piece = top / scale.numerator
    else:
        return None
    one, rest = (quotient_term(part, bottom, field.atoms) for part in (piece, top - piece))
    return parts(apply(trigonometry.added(one, rest, angle), normal.equate(one + rest, angle)))[
        side
    ]


def _tangent(normal: Normal, atom: Term) -> Theorem | None:
    if atom.args[0].op == "atan":
        return axiom("atan-inverse", x=atom.args[0].args[0])
    defined = normal.context.need(~equal(cos(atom.args[0]), 0))
    return apply(axiom("tan-quotient", x=atom.args[0]), defined)


def _arctangent(normal: Normal, atom: Term) -> Theorem | None:
    x = atom.args[0]
    if x.op == "div" and x.args[0].op == "number" and (positive := normal.context.show(x > 0)):
        return apply(parts(axiom("atan-reciprocal", y=x))[0], positive)
    if x is as_term(0):
        return linear(equal(atom, 0), trigonometry.at_zero(x))
    return linear(equal(atom, pi / 4), trigonometry.arctangent(x)) if x is as_term(1) else None


LAWS: dict[str, Rule] = {"sin": _wave, "cos": _wave, "tan": _tangent, "atan": _arctangent}
