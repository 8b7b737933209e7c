"""The error bound of the 8-bit sieve, on the very functions that it runs."""

from collections.abc import Callable
from typing import Any

from soi_verified.fast import bounds as filters
from soi_verified.ledger import *

i, dimension = variable("i", INT), quantity("n", "the dimension", INT)
x, p = function("x", "a query", (INT,)), function("p", "a prototype", (INT,))
y, q = function("y", "the query, rounded", (INT,)), function("q", "the prototype, rounded", (INT,))


def _total(term: Term) -> Term:
    return sum_over(i, 1, dimension, term)


def _bound(total: Callable[[Term], Term]) -> tuple[Term, Term]:
    """What the sieve computes, and the squared distance."""
    own, other = total(x(i) ** 2), total(p(i) ** 2)
    of_query = filters.query_margin(total(y(i) ** 2), total((x(i) - y(i)) ** 2))
    of_prototype = filters.prototype_margin(other, total((p(i) - q(i)) ** 2))
    estimate = own + other - 2 * total(y(i) * q(i))
    return estimate - of_query - of_prototype, total((x(i) - p(i)) ** 2)


_low, _square = _bound(_total)


def _random_vectors(draw: Draw) -> Example:
    size = draw.integer(1, 3)
    rows: dict[Any, Any] = {v: [draw.integer(-120, 120) for _ in range(size)] for v in (y, q)}
    for exact, rounded in ((x, y), (p, q)):
        rows[exact] = [cell + draw.between(-2, 2) for cell in rows[rounded]]
    return Example({dimension: size, **rows})


@Claim(
    id="beyond.rounding-bytes",
    where="the oracle",
    summary="However two points are rounded, their product less two margins bounds their distance.",
    shows=_low <= _square,
    example=lambda: Example({dimension: 1, x: [111], y: [110], p: [66], q: [65]}),
    stronger=_low < _square,
    trials=_random_vectors,
)
def by_margins(proof: Proof) -> None:
    low, square = _bound(lambda term: term)
    each = proof.have("in one coordinate", for_each(i, 1, dimension, low <= square))
    sums = [_total((one(i) - other(i)) ** 2) for one, other in ((x, y), (p, q), (x, p))]
    sums += [_total(term) for term in (x(i) ** 2, y(i) ** 2, p(i) ** 2, y(i) * q(i))]
    proof.have("add up", _low <= _square, summed(each), *map(linearity, sums))
