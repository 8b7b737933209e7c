"""The sign of a polynomial, by cutting up the positive orthant until no coefficient is negative.

A monomial is c·(1 + s) or c/(1 + s) for some s ≥ 0, which can take the place of a variable that it
has to the power ±1. So a polynomial is ≥ 0 on the open orthant if it is in both halves, and then on
the closed one, by continuity. A monomial factor, xᵏ for x, and the order of the variables change
nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import sub

from flint import fmpq

from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.syntax import all_of, any_of, implies
from soi_verified.kernel.terms import KernelError, Term
from soi_verified.kernel.theorem import Theorem, _derive


@dataclass(frozen=True)
class Cut:
    """After xⱼ ↦ xⱼ^stretch[j], cut at ∏ xⱼ^powers[j] = level. Each half replaces its pivot."""

    stretch: Sequence[int]
    powers: Sequence[int]
    level: fmpq
    pivots: tuple[int, int]


def subdivision(terms: Sequence[Term], choose: Callable[[list[Polynomial]], Cut]) -> Theorem:
    """⊢ (each atom ≥ 0) → one of the polynomials is ≥ 0. `choose` raises to give up."""
    field, done = Field(terms, {}), set()
    if any(divisor.op != "number" for divisor in field.divisors):
        raise KernelError("subdivision is for polynomials")

    def settle(piece: list[Polynomial]) -> None:
        if all(min(p.coeffs(), default=0) < 0 for p in piece) and (key := _key(piece)) not in done:
            cut = choose([1 * p for p in piece])
            for side, pivot in zip((1, -1), cut.pivots, strict=True):
                settle([_half(p, cut, side, pivot) for p in piece])
            done.add(key)

    settle([top / bottom for top, bottom in map(field.quotient, terms)])
    signs = all_of(*(atom >= 0 for atom in field.atoms))
    return _derive("subdivision", implies(signs, any_of(*(term >= 0 for term in terms))))


def _half(p: Polynomial, cut: Cut, side: int, i: int) -> Polynomial:
    """p where the monomial is level·(1 + s)^side, times a positive factor, with s for xᵢ."""
    ring, moved = p.context(), {}
    if cut.level <= 0 or abs(cut.powers[i]) != 1 or min(cut.stretch) < 1:
        raise KernelError("this does not cut the orthant")
    for powers, c in p.inflate(cut.stretch).terms():
        k = powers[i] * cut.powers[i]
        others = [power - k * own for power, own in zip(powers, cut.powers, strict=True)]
        others[i] = side * k
        moved[tuple(others)] = c * cut.level**k
    least = [min(column) for column in zip(*moved, strict=True)]
    p = ring.from_dict({tuple(map(sub, powers, least)): c for powers, c in moved.items()})
    return p.compose(*(x + 1 if j == i else x for j, x in enumerate(ring.gens())))


def _key(piece: list[Polynomial]) -> str:
    """The polynomials, with the variables in an order that symmetric pieces tend to share."""
    gens = piece[0].context().gens()
    slopes = [piece[0].derivative(j)(*[2] * len(gens)) for j in range(len(gens))]
    order = sorted(range(len(gens)), key=slopes.__getitem__)
    return str([p.compose(*(gens[order.index(j)] for j in range(len(gens)))) for p in piece])
