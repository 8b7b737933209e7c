"""Rounding that keeps a bound a bound."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal
from typing import Any

from flint import arb, ctx, fmpq

from soi_verified.kernel import balls
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational

BITS = 128


def round_up(value: Any) -> Decimal:
    """Any exact number or ball, rounded up to six digits."""
    if isinstance(value, Exact) and not value.is_rational:
        bits = BITS
        while (ball := value.ball(bits)).rel_accuracy_bits() < BITS // 2:
            bits *= 2
        value = ball
    if isinstance(value, arb):
        with ctx.workprec(BITS):
            value = balls.rational(value.upper())
    context = Context(prec=6, rounding=ROUND_CEILING, Emax=MAX_EMAX, Emin=MIN_EMIN)
    number = rational(value)
    if (bits := number.p.bit_length() - number.q.bit_length()) < 1000:
        return context.divide(int(number.p), int(number.q))
    # Decimal is slow to read a covering number of a million digits, so drop most of them first.
    spare = bits * 30102 // 100000 - 20
    return context.scaleb(int((number / fmpq(10) ** spare).ceil()), spare)
