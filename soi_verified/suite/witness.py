"""A counterexample in numbers: what each quantity of the conclusion is, and the distances."""

from dataclasses import dataclass
from typing import Any

from soi_verified.kernel.terms import BOOL, POINT, Term
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.example import number_text
from soi_verified.ledger.notation import shortened, symbols_in
from soi_verified.prover.logic import subterms

_MOST_POINTS = 8


@dataclass(frozen=True)
class Witness:
    """`distances` is a table whose first row and column name the points, or is empty."""

    description: str
    values: list[tuple[Term, str]]
    distances: list[list[str]]


def witness(claim: Claim) -> Witness | None:
    if claim.finding is None or claim.example is None:
        return None
    example, symbols = claim.example().by_definition(), symbols_in(*claim.hypotheses, claim.shows)
    named = [t for t in subterms(shortened(claim.shows)) if t.op in ("symbol", "expectation")]
    values = [(t, number_text(example.value(t))) for t in named if t.sort not in (BOOL, POINT)]
    table = []
    for symbol in symbols:
        if symbol.domain == (POINT, POINT) and len(points := example.points) <= _MOST_POINTS:
            distance = example.model[symbol]
            table = [[symbol.name, *map(_name, points)]]
            table += [[_name(x), *(number_text(distance(x, y)) for y in points)] for x in points]
    return Witness(example.describe(symbols), values, table)


def _name(point: Any) -> str:
    """A point of the line goes by its one coordinate."""
    return number_text(point[0] if isinstance(point, tuple) and len(point) == 1 else point)
