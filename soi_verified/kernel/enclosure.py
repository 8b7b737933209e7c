"""Arb's bounds on a term, while its variables stay in a box.

An interval is a pair of exact endpoints. Each operation is monotone in each argument on the
pieces used, so its extremes are at the corners. A term that may be undefined has no enclosure.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import product

from flint import arb, ctx, fmpq

from soi_verified.kernel.syntax import between
from soi_verified.kernel.terms import INT, KernelError, Term
from soi_verified.kernel.theorem import Theorem, _derive

Interval = tuple[arb, arb]
Box = Mapping[Term, tuple[Fraction, Fraction]]

_LARGEST_EXPONENT = 1 << 16
_AT_CORNERS: dict[str, Callable[..., arb]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{op: getattr(arb, op) for op in ("pi", "sqrt", "log", "exp", "floor", "ceil", "min", "max")},
    "div": operator.truediv,
}


def bounds(term: Term, bits: int = 40) -> Theorem:
    """⊢ low ≤ term ≤ high, for a term with no variables. The ends have about this many bits."""
    with ctx.workprec(2 * bits + 64):
        low, high = interval(term, {})
    with ctx.workprec(bits):
        return _derive("enclosure", between(_rational(low.lower()), term, _rational(high.upper())))


def intervals(box: Box) -> dict[Term, Interval]:
    return {key: (_ball(low).lower(), _ball(high).upper()) for key, (low, high) in box.items()}


def interval(term: Term, known: dict[Term, Interval]) -> Interval:
    """Bounds on a term from bounds on some of its parts, to which it adds what it finds."""
    if term not in known:
        if term.op == "number":
            corners = [_ball(term.data)]
        elif term.op in _AT_CORNERS:
            corners = _corners(term, [interval(arg, known) for arg in term.args])
        else:
            raise KernelError(f"{term.op} has no enclosure")
        if not all(corner.is_finite() for corner in corners):
            raise KernelError(f"{term.op} may be undefined")
        known[term] = min(c.lower() for c in corners), max(c.upper() for c in corners)
    return known[term]


def _corners(term: Term, args: list[Interval]) -> list[arb]:
    """Balls whose hull holds the operation's values. One is not finite if it may be undefined."""
    op, points = term.op, [list(ends) for ends in args]
    if op == "div" and args[1][0] <= 0 <= args[1][1]:
        return [arb.nan()]
    if op == "pow" and not args[0][0] > 0:
        whole = term.args[1].op == "number" and term.args[1].sort is INT
        if whole:
            # The sign turns on the exponent's parity, so its interval will not do.
            points[1] = [arb(int(term.args[1].data))]
        if whole and term.args[1].data == 0:
            return [arb(1)]
        if not ((whole or args[0][0] >= 0) and points[1][0] > 0) and not (whole and args[0][1] < 0):
            return [arb.nan()]
    if op in ("abs", "pow") and args[0][0] < 0 < args[0][1]:
        points[0].append(arb(0))
    return [_AT_CORNERS[op](*corner) for corner in product(*points)]


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def _rational(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    if abs(exponent) > _LARGEST_EXPONENT:
        raise KernelError("the bound is too long to write down")
    return Fraction(mantissa) * Fraction(2) ** exponent
