"""A Gram matrix is positive semidefinite, whether its inner product is a sum or an expectation."""

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import all_of, implies
from soi_verified.kernel.terms import Operand, Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma


def quadratic_form(a: Term, b: Term, c: Term, s: Operand, t: Operand) -> Term:
    """|s·u + t·v|², where a = |u|², b = u·v and c = |v|²."""
    return a * s * s + b * 2 * s * t + c * t * t


def minors(form: Theorem, a: Term, b: Term, c: Term, s: Term, t: Term) -> Theorem:
    """From ⊢ 0 ≤ `quadratic_form`, with s and t free, infer a ≥ 0 ∧ c ≥ 0 ∧ b² ≤ a·c."""
    values = [rules.instantiate(form, {s: x, t: y}) for x, y in _points(a, b, c)]
    return apply(_from_points(a, b, c), *values)


def _points(a: Term, b: Term, c: Term) -> list[tuple[Operand, Operand]]:
    return [(1, 0), (0, 1), (-b, a), (c + 1, -b)]


@lemma
def _from_points(a: Term, b: Term, c: Term) -> Theorem:
    values = (quadratic_form(a, b, c, *point) >= 0 for point in _points(a, b, c))
    return follows(implies(all_of(*values), all_of(a >= 0, c >= 0, b * b <= a * c)))
