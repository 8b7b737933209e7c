"""Between FLINT's polynomials and terms."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul
from typing import Any

from soi_verified.kernel.field import Field, Polynomial, is_field_operation
from soi_verified.kernel.syntax import sqrt
from soi_verified.kernel.terms import KernelError, Term, as_term, is_variable
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.rewriting import uses

LARGEST_EXPANSION = 16  # of a power whose base is more than one atom
_MOST_MONOMIALS = 5000


class Stuck(Exception):
    """A tactic does not get through."""


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def term_of(polynomial: Polynomial, atoms: Sequence[Term]) -> Term:
    if len(polynomial) > _MOST_MONOMIALS:
        raise Stuck
    monomials = [(fraction(c), powers) for powers, c in polynomial.terms()]
    monomials.sort(key=lambda monomial: monomial[0] < 0)
    return _added(monomials, atoms) if monomials else as_term(0)


def quotient_term(top: Polynomial, bottom: Polynomial, atoms: Sequence[Term]) -> Term:
    common = top.gcd(bottom)
    common *= (bottom / common).leading_coefficient()
    above = term_of(top / common, atoms)
    return above if bottom == common else above / term_of(bottom / common, atoms)


def product(factors: Sequence[Term]) -> Term:
    own = [factor for factor in factors if factor is not as_term(1)]
    return reduce(mul, own) if own else as_term(1)


def total(terms: Sequence[Term]) -> Term:
    return sum(terms[1:], terms[0]) if terms else as_term(0)


def raised(base: Term, exponent: int) -> Term:
    return base if exponent == 1 or base is as_term(1) else base ** int(exponent)


def coefficients(polynomial: Polynomial, position: int) -> dict[int, Polynomial]:
    """The coefficient of each power of one atom."""
    grouped: dict[int, dict[Any, Any]] = {}
    for powers, c in polynomial.terms():
        others = (*powers[:position], 0, *powers[position + 1 :])
        grouped.setdefault(int(powers[position]), {})[others] = c
    return {power: polynomial.context().from_dict(part) for power, part in grouped.items()}


def present(polynomial: Polynomial, atoms: Sequence[Term]) -> list[Term]:
    return [atom for atom, degree in zip(atoms, polynomial.degrees(), strict=False) if degree > 0]


def solved_for(polynomial: Polynomial, atoms: Sequence[Term], atom: Term) -> Term | None:
    """The value of an atom at which the polynomial is zero, if it is linear in that atom."""
    parts = coefficients(polynomial, atoms.index(atom))
    if max(parts, default=0) != 1:
        return None
    return quotient_term(-parts.get(0, 0 * polynomial), parts[1], atoms)


def roots_for(polynomial: Polynomial, atoms: Sequence[Term], atom: Term) -> list[Term]:
    """Like `solved_for`, for a quadratic too."""
    parts = coefficients(polynomial, atoms.index(atom))
    if max(parts, default=0) != 2:
        return [] if (root := solved_for(polynomial, atoms, atom)) is None else [root]
    c, b, a = (parts.get(k, 0 * polynomial) for k in range(3))
    centre = quotient_term(-b, 2 * a, atoms)
    reach = sqrt(quotient_term(b * b - 4 * a * c, 4 * a * a, atoms))
    return [centre + reach, centre - reach]


def is_root(term: Term) -> bool:
    """Whether this is √u, or u to a power that is a fraction or negative."""
    is_power = term.op == "pow" and term.args[1].op == "number" and not is_field_operation(term)
    return term.op == "sqrt" or (
        is_power and max(map(abs, term.args[1].data.as_integer_ratio())) < 13
    )


def is_rational(formula: Term, roots: bool = False) -> bool:
    """Whether a comparison is of rational functions of variables, and perhaps of roots."""
    return all(
        is_field_operation(term) or is_variable(term) or (roots and is_root(term))
        for term in subterms(*formula.args)
    )


@lru_cache(maxsize=1 << 14)
def degrees(term: Term) -> tuple[int, int]:
    """Bounds on the degrees of a term's numerator and denominator, without multiplying out."""
    if term.op == "number" or not is_field_operation(term):
        return int(term.op != "number"), 0
    a, b = degrees(term.args[0])
    if term.op in ("neg", "pow"):
        k = int(term.args[1].data) if term.op == "pow" else 1
        return k * a, k * b
    c, d = degrees(term.args[1])
    if term.op in ("mul", "div"):
        return (a + c, b + d) if term.op == "mul" else (a + d, b + c)
    return max(a + d, b + c), b + d


def is_high_power(term: Term) -> bool:
    """Whether multiplying this power out would be foolish."""
    if term.op != "pow" or term.args[1].op != "number" or term.args[1].data <= LARGEST_EXPANSION:
        return False
    return _is_sum(term.args[0])


def _is_sum(term: Term) -> bool:
    inside = term.args if term.op in ("mul", "div", "neg", "pow") else ()
    return term.op in ("add", "sub") or any(map(_is_sum, inside))


@lru_cache(maxsize=1 << 14)
def zeros(term: Term, x: Term) -> tuple[Term, ...]:
    """The values of a variable at which a term vanishes, from its factors that are linear in it."""
    if not uses(term, x) or _may_explode(term):
        return ()
    try:
        field = Field([term], {})
        if x not in field.atoms:
            return ()
        factors = field.quotient(term)[0].factor()[1]
        roots = [solved_for(factor, field.atoms, x) for factor, _ in factors]
    except (KernelError, Stuck):
        return ()
    return tuple(root for root in roots if root is not None and not uses(root, x))


@lru_cache(maxsize=1 << 12)
def _may_explode(term: Term) -> bool:
    """Whether putting the term over one denominator might take long."""
    parts = subterms(term)
    factors = sum(_is_sum(t.args[1]) for t in parts if t.op == "div")
    factors += sum(_is_sum(t.args[0]) and _is_sum(t.args[1]) for t in parts if t.op == "mul")
    powers = [
        t.args[1].data
        for t in parts
        if t.op == "pow" and t.args[1].op == "number" and _is_sum(t.args[0])
    ]
    degree = factors + max(powers, default=0)
    return bool(degree > LARGEST_EXPANSION or degree * len(term.symbols) > 36)


def _added(monomials: Sequence[tuple[Fraction, Any]], atoms: Sequence[Term]) -> Term:
    if len(monomials) > 16:
        half = len(monomials) // 2
        return _added(monomials[:half], atoms) + _added(monomials[half:], atoms)
    total = _monomial(*monomials[0], atoms)
    for c, powers in monomials[1:]:
        total = Term("add" if c > 0 else "sub", (total, _monomial(abs(c), powers, atoms)))
    return total


def _monomial(c: Fraction, powers: Any, atoms: Sequence[Term]) -> Term:
    factors = [raised(atom, k) for atom, k in zip(atoms, powers, strict=False) if k]
    if c == -1 and factors:
        return -product(factors)
    return product(factors if c == 1 else [as_term(c), *factors])
