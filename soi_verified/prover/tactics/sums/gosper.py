"""Gosper's algorithm, with Zeilberger's unknown multiple of a second term. It only guesses.

See Petkovšek, Wilf and Zeilberger, "A = B", chapters 5 and 6.
"""

from itertools import product

from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.terms import Term
from soi_verified.prover.search.polynomials import coefficients, quotient_term

_FARTHEST_SHIFT = 12
_HIGHEST_DEGREE = 16


def certificate(index: Term, ratio: Term, other: Term) -> tuple[Term, Term] | None:
    """c and R with F = c·H + Δ(R·F), where F(i + 1)/F(i) is `ratio` and H/F is `other`.

    Both are rational functions of the index, and so is R. c is a constant, and 0 if that will do.
    """
    field = Field([index, ratio, other], {})
    position = field.atoms.index(index)
    k = field.ring.gen(position)

    def shifted(polynomial: Polynomial, by: int) -> Polynomial:
        return polynomial.compose(*(x + by if x == k else x for x in field.ring.gens()))

    (above, below), (extra, common) = field.quotient(ratio), field.quotient(other)
    # The ratio of F/common is written as (above/below)·(spare(k + 1)/spare(k)).
    above, below, spare = above * common, below * shifted(common, 1), field.one
    for distance in range(_FARTHEST_SHIFT + 1):
        shared = above.gcd(shifted(below, distance))
        above, below = above / shared, below / shifted(shared, -distance)
        for step in range(1, distance + 1) if shared.degrees()[position] else ():
            spare *= shifted(shared, -step)
    before, wanted, second = shifted(below, -1), spare * common, spare * extra
    degree = max(wanted.degrees()[position], second.degrees()[position]) + 2
    if degree > _HIGHEST_DEGREE:
        return None
    columns = [above * (k + 1) ** d - before * k**d for d in range(degree + 1)]
    solution = _solved([coefficients(p, position) for p in (*columns, second, wanted)], field.one)
    if solution is None:
        return None
    (*numerators, scale), divisor = solution
    polynomial = sum(c * k**d for d, c in enumerate(numerators))
    return (
        quotient_term(scale, divisor, field.atoms),
        quotient_term(before * polynomial, wanted * divisor, field.atoms),
    )


def _solved(
    columns: list[dict[int, Polynomial]], one: Polynomial
) -> tuple[list[Polynomial], Polynomial] | None:
    """Weights that make the last column of the others, over one divisor. Later ones prefer 0."""
    powers = sorted({power for column in columns for power in column})
    rows = [[column.get(power, 0 * one) for column in columns] for power in powers]
    pivots: dict[int, int] = {}
    divisor = one
    for column, place in product(range(len(columns)), range(len(rows))):
        if column in pivots.values() or place in pivots or rows[place][column] == 0:
            continue
        pivots[place], pivot = column, rows[place]
        # Bareiss's step: the division is exact, and leaves the same entry at every pivot.
        rows = [
            row
            if row is pivot
            else [
                (pivot[column] * x - row[column] * y) / divisor
                for x, y in zip(row, pivot, strict=True)
            ]
            for row in rows
        ]
        divisor = pivot[column]
    if len(columns) - 1 in pivots.values():
        return None
    weights = {column: rows[place][-1] for place, column in pivots.items()}
    return [weights.get(column, 0 * one) for column in range(len(columns) - 1)], divisor
