"""The rule that a term is positive on a box, by branch and bound with Arb's Taylor series.

From a piece's centre the variables move one at a time. Taylor's theorem bounds the change that
each makes, wherever those before it have gone. Where the term is monotone in a variable, only one
face of the piece is kept.
"""

import operator
import time
from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import arb, arb_series, ctx

from soi_verified.kernel.balls import Interval
from soi_verified.kernel.enclosure import Box, interval, intervals
from soi_verified.kernel.syntax import all_of, between, implies
from soi_verified.kernel.terms import KernelError, Term
from soi_verified.kernel.theorem import Theorem, _derive

Piece = dict[Term, Interval]

# Each is analytic wherever Arb gives finite coefficients.
_ON_SERIES: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow")},
    **{op: getattr(arb_series, op) for op in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan")},
    "div": lambda top, bottom: top * (1 / bottom),
}


def bisection(term: Term, box: Box, seconds: float) -> Theorem:
    """⊢ (each variable is within its limits) → term > 0."""
    deadline, order = time.process_time() + seconds, 9 if len(box) < 3 else 2
    with ctx.workprec(128):
        pieces = [(intervals(box), 0)]
        while pieces:
            piece, depth = pieces.pop()
            if depth > 100 * len(box) or time.process_time() > deadline:
                raise KernelError("bisection did not show that the term is positive")
            pieces += [(part, depth + 1) for part in _unsettled(term, piece, order, depth)]
    limits = all_of(*(between(low, x, high) for x, (low, high) in box.items()))
    return _derive("bisection", implies(limits, term > 0) if box else term > 0)


def _unsettled(term: Term, piece: Piece, order: int, depth: int) -> list[Piece]:
    """Parts of the piece, such that the term is positive on it if it is on them."""
    free, known = [x for x, (low, high) in piece.items() if low < high], dict(piece)
    middle = {x: _middle(*ends) for x, ends in piece.items()}
    centre = {x: (c, c) for x, c in middle.items()}
    least, losses = interval(term, dict(centre))[0], {}
    try:
        if interval(term, known)[0] > 0:
            return []
        whole = {x: _series(term, x, known, order) for x in free}
        faces = {
            x: (piece[x][not s[1] >= 0],) * 2 for x, s in whole.items() if s[1] >= 0 or s[1] <= 0
        }
        if faces:
            return [piece | faces]
        for x in free:
            step = (piece[x][0] - middle[x]).union(piece[x][1] - middle[x])
            losses[x] = _loss(_series(term, x, dict(centre), order)[:order], whole[x][order], step)
            centre[x] = piece[x]
        if least - sum(losses.values()) > 0:
            return []
        losses = {x: whole[x][1].rad() * (piece[x][1] - piece[x][0]) for x in free}
    except KernelError:
        losses = {}
    if not (free and least > 0):
        raise KernelError("bisection did not show that the term is positive")
    x = max(free, key=lambda x: losses[x].mid()) if losses else free[depth % len(free)]
    return [piece | {x: half} for half in ((piece[x][0], middle[x]), (middle[x], piece[x][1]))]


def _loss(coefficients: list[arb], remainder: arb, step: arb) -> arb:
    """An upper bound on how far a Taylor polynomial falls below its constant term."""
    slope, reach, bend = abs(coefficients[1]).upper(), abs(step).upper(), remainder
    for coefficient in coefficients[:1:-1]:
        bend = coefficient + bend * step
    bend = bend.lower()
    is_inside = bend > 0 and not slope > 2 * bend * reach
    return (slope * slope / (4 * bend) if is_inside else (slope - bend * reach) * reach).upper()


def _series(root: Term, x: Term, known: Piece, order: int) -> list[arb]:
    """Balls that hold the Taylor coefficients in x, at each point within the known bounds."""
    found = {x: arb_series([arb.union(*known[x]), 1], prec=order + 1)}

    def visit(term: Term) -> Any:
        if x.data not in term.symbols:
            return arb.union(*interval(term, known))
        if term not in found:
            args = list(map(visit, term.args))
            if (
                term.op == "pow"
                and term.args[1].op == "number"
                and term.args[1].data in range(1, 99)
            ):
                args = [args[0]] * int(term.args[1].data)  # Arb's power would take a logarithm
                found[term] = reduce(operator.mul, args)
            else:
                found[term] = _ON_SERIES[term.op](*args)
        return found[term]

    try:
        series = visit(root) + 0 * found[x]
    except (KeyError, ValueError, ZeroDivisionError) as error:
        raise KernelError("the term has no Taylor series here") from error
    coefficients = [series[k] for k in range(order + 1)]
    if series.prec <= order or not all(c.is_finite() for c in coefficients):
        raise KernelError("the term has no Taylor series here")
    return coefficients


def _middle(low: arb, high: arb) -> arb:
    """An exact point of the interval. It halves the orders of magnitude, if there are many."""
    middle = ((low * high).sqrt() if 0 < 16 * low < high else (low + high) / 2).mid()
    return middle if low <= middle <= high else low
