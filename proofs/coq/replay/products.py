"""Finds products of comparisons that add up to a contradiction, which Coq's `lra` then sees."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csc_array

from soi_verified.prover.tactics.polynomial import gram

from .solver import Linear, Polynomial

_EXACT_COLUMNS = 60  # up to here, exact arithmetic is as fast as floats
_MOST_COLUMNS = 6000
_MOST_SHIFTS = 600


class Sign(NamedTuple):
    """`proof` is a Coq term for 0 < polynomial, 0 <= polynomial, or polynomial = 0."""

    polynomial: Polynomial
    relation: str  # ">", ">=" or "="
    proof: str

    def times(self, other: "Sign") -> "Sign":
        product = self.polynomial * other.polynomial
        if other.relation == "=":
            return other.multiple(self.polynomial)
        if self.relation == other.relation == ">":
            return Sign(product, ">", f"(times_strict {self.proof} {other.proof})")
        weak = (s.proof if s.relation == ">=" else f"(weaken {s.proof})" for s in (self, other))
        return Sign(product, ">=", f"(times {' '.join(weak)})")

    def multiple(self, factor: Polynomial) -> "Sign":
        """Of an equation."""
        return Sign(factor * self.polynomial, "=", f"(times_zero ({factor}) {self.proof})")


def one(ring: Any) -> Sign:
    return Sign(ring.constant(1), ">", "Rlt_0_1")


def square(polynomial: Polynomial) -> Sign:
    return Sign(polynomial**2, ">=", f"(square ({polynomial}))")


def by_products(
    signs: Sequence[Sign], factors: int, excess: int, squared: Sequence[Polynomial]
) -> list[Sign] | None:
    """Up to so many factors, whose degree is at most `excess` above the problem's own."""
    degree = max(sign.polynomial.total_degree() for sign in signs) + excess
    bases = [sign for sign in signs if sign.relation != "="]
    columns = {str(sign.polynomial) + sign.relation: sign for sign in signs}
    layer = list(enumerate(bases + [square(p) for p in squared]))
    for used in range(1, factors + 1):
        columns = {str(s.polynomial) + s.relation: s for _, s in layer} | columns
        layer = [
            (n, base.times(sign))
            for last, sign in layer
            for n, base in enumerate(bases[: last + 1])
            if used < factors
            and base.polynomial.total_degree() + sign.polynomial.total_degree() <= degree
        ][: _MOST_COLUMNS - len(columns)]
    products = list(columns.values())
    return contradiction(products + _multiples(signs, products, degree))


def by_shifts(signs: Sequence[Sign]) -> list[Sign] | None:
    """Products of any degree: each monomial as a product of those that have lower bounds.

    One of its factors may have an upper bound instead.
    """
    ring = signs[0].polynomial.context()
    degree = max(sign.polynomial.total_degree() for sign in signs)
    lower = sorted(_bounded(signs, 1), key=_strength, reverse=True)
    lower += [(x * x, square(x)) for x in ring.gens()]
    upper = [bound for bound in _bounded(signs, -1) if len(bound[1].polynomial) <= 2]
    columns, waiting = list(signs), [m for sign in signs for m in sign.polynomial.monoms()]
    seen = set(waiting)
    for monomial in waiting:
        whole = ring.term(1, monomial)
        starts = [(whole / head, [sign]) for head, sign in upper if whole % head == 0]
        for rest, factors in [(whole, []), *starts] if len(columns) < _MOST_SHIFTS else ():
            for head, sign in lower:
                while rest % head == 0:
                    rest, factors = rest / head, [*factors, sign]
            if factors and rest.is_one():
                columns.append(reduce(Sign.times, factors))
                new = (m for m in columns[-1].polynomial.monoms() if m not in seen)
                waiting += [m for m in new if sum(m) <= degree]
                seen.update(waiting)
    return contradiction(columns)


def _strength(bound: tuple[Polynomial, Sign]) -> tuple[Any, ...]:
    """x·y ≥ 1 says more than x ≥ y, that more than x ≥ 2, and that more than x ≥ 1 or x² > 0."""
    head, polynomial = bound[0], bound[1].polynomial
    level = -polynomial(*[0] * polynomial.context().nvars()) / polynomial[head.monoms()[0]]
    return len(polynomial) > 1, head.total_degree(), sum(map(any, polynomial.monoms())), level


def _bounded(signs: Sequence[Sign], side: int) -> list[tuple[Polynomial, Sign]]:
    """The inequalities that have only one monomial on this side, with that monomial."""
    found = []
    for sign in signs:
        monomials = [m for m, c in sign.polynomial.terms() if c * side > 0 and any(m)]
        if sign.relation != "=" and len(monomials) == 1:
            found.append((sign.polynomial.context().term(1, monomials[0]), sign))
    return found


def by_squares(signs: Sequence[Sign]) -> list[Sign] | None:
    """Write the opposite of a strict comparison, or −1, with any squares and the others."""
    ring = signs[0].polynomial.context()
    degree = max(int(sign.polynomial.total_degree()) for sign in signs)
    zeros = [sign.polynomial for sign in signs if sign.relation == "="]
    for target in [*signs[::-1][:2], one(ring)]:
        others = [sign for sign in signs if sign is not target and sign.relation != "="]
        polynomials = [sign.polynomial for sign in others]
        if target.relation == ">" and (
            squares := gram.certificate(-target.polynomial, polynomials, zeros, degree + degree % 2)
        ):
            columns = [
                reduce(Sign.times, (others[n] for n in each.factors), square(each.root))
                for each in squares
            ]
            return contradiction([target, *columns, *_multiples(signs, columns, degree + 1)])
    return None


def likely_squares(signs: Sequence[Sign]) -> list[Polynomial]:
    """The variables, their differences, and the factors of the comparisons."""
    ring = signs[0].polynomial.context()
    used = [
        x for n, x in enumerate(ring.gens()) if any(s.polynomial.degrees()[n] > 0 for s in signs)
    ]
    factors = [factor for sign in signs for factor, _ in sign.polynomial.factor()[1]]
    pairs = [*combinations([*used, ring.constant(1)], 2)]
    return [*used, *factors, *(x - y for x, y in pairs), *(x + y for x, y in pairs)]


def _multiples(signs: Sequence[Sign], products: list[Sign], degree: int) -> list[Sign]:
    """The multiples of equations by a monomial that can cancel something."""
    equations = [sign for sign in signs if sign.relation == "="]
    multiples: dict[tuple[int, bytes], Sign] = {}
    for _ in range(2 if equations else 0):
        wholes = np.array([*{m: 0 for s in products for m in s.polynomial.monoms()}], np.int64)
        before = len(multiples)
        for n, equation in enumerate(equations):
            room = degree - int(equation.polynomial.total_degree())
            for part in np.array(equation.polynomial.monoms(), np.int64) if len(wholes) else ():
                rests = wholes - part
                for rest in rests[(rests.min(axis=1) >= 0) & (rests.sum(axis=1) <= room)]:
                    if (n, rest.tobytes()) not in multiples and len(multiples) < _MOST_COLUMNS:
                        factor = equation.polynomial.context().term(1, tuple(rest.tolist()))
                        multiples[n, rest.tobytes()] = equation.multiple(factor)
        products = list(multiples.values())[before:]
    return list(multiples.values())


def contradiction(columns: list[Sign]) -> list[Sign] | None:
    """Some of these that contradict each other in linear arithmetic. Floats only pick them."""
    if len(columns) > _EXACT_COLUMNS:
        columns = _support(columns)
    session = Linear("products")
    named = {session.comparison(sign.polynomial, sign.relation): sign for sign in columns}
    core = session.core(named)
    return None if core is None else [sign for name, sign in named.items() if name in core]


def _support(columns: list[Sign]) -> list[Sign]:
    """Those in a combination that is 0, in which the strict ones and the constant 1 weigh 1."""
    ring = columns[0].polynomial.context()
    columns = [*columns, one(ring)]
    rows: dict[tuple[int, ...], int] = {}
    entries = [(0, n, 1.0) for n, sign in enumerate(columns) if sign.relation == ">"]
    for n, sign in enumerate(columns):
        size = max(map(abs, sign.polynomial.coeffs()), default=1)
        for monomial, c in sign.polynomial.terms():
            entries.append((rows.setdefault(monomial, len(rows) + 1), n, float(c / size)))
    row, column, value = zip(*entries, strict=True)
    matrix = csc_array((value, (row, column)), shape=(len(rows) + 1, len(columns)))
    found = linprog(  # type: ignore[call-overload]  # its stubs leave out sparse matrices
        [len(sign.proof) * (sign.relation != "=") for sign in columns],
        A_eq=matrix,
        b_eq=np.eye(1, len(rows) + 1)[0],
        bounds=[(None if sign.relation == "=" else 0, None) for sign in columns],
        method="highs-ds",
        options={"maxiter": 20_000},
    )
    return [] if found.status else [columns[n] for n in np.flatnonzero(found.x)]
