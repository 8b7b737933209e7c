"""The rule that a term is positive on a box, by Arb and the mean value theorem."""

import time

from flint import arb, ctx

from soi_verified.kernel.balls import Interval
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.enclosure import Box, interval, intervals
from soi_verified.kernel.syntax import all_of, between, implies
from soi_verified.kernel.terms import KernelError, Term, fresh
from soi_verified.kernel.theorem import Theorem, _derive


def bisection(term: Term, box: Box, seconds: float) -> Theorem:
    """⊢ (each variable is within its limits) → term > 0, by halving the box until Arb sees it."""
    centre, at_centre = {x: fresh("c") for x in box}, fresh("f")
    mean_value = sum((derivative(term, x) * (x - centre[x]) for x in box), at_centre)

    def is_positive(piece: dict[Term, Interval], middle: dict[Term, arb]) -> bool:
        known = dict(piece)
        try:
            if interval(term, known)[0] > 0:
                return True
            known[at_centre] = interval(term, {x: (c, c) for x, c in middle.items()})
            known |= {centre[x]: (c, c) for x, c in middle.items()}
            return bool(interval(mean_value, known)[0] > 0)
        except KernelError:
            return False

    deadline = time.process_time() + seconds
    with ctx.workprec(128):
        pieces = [(intervals(box), 0)]
        while pieces:
            piece, depth = pieces.pop()
            middle = {x: _middle(*ends) for x, ends in piece.items()}
            if is_positive(piece, middle):
                continue
            if not box or depth > 60 * len(box) or time.process_time() > deadline:
                raise KernelError("bisection did not show that the term is positive")
            x = list(box)[depth % len(box)]
            halves = (piece[x][0], middle[x]), (middle[x], piece[x][1])
            pieces += [(piece | {x: half}, depth + 1) for half in halves]
    limits = all_of(*(between(low, x, high) for x, (low, high) in box.items()))
    return _derive("bisection", implies(limits, term > 0) if box else term > 0)


def _middle(low: arb, high: arb) -> arb:
    """An exact point of the interval. It halves the orders of magnitude, if there are many."""
    middle = ((low * high).sqrt() if 0 < 4 * low < high else (low + high) / 2).mid()
    return middle if low <= middle <= high else low
