"""Arithmetic on the values of terms: rationals, sums of roots, logarithms of rationals, balls.

A result is exact while it stays one of the first three kinds and of a size in proportion to
Arb's precision. Otherwise it is a ball that contains the true value.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpz

from soi_verified.kernel import balls
from soi_verified.oracle.numbers import Exact

_RATIONAL = (int, Fraction)
_EXACT = (int, Fraction, Exact)
_EXACT_BITS_PER_BIT = 64


class Undecided(ArithmeticError):
    """The precision does not suffice to tell."""


class OutsideDomain(ArithmeticError):
    """An operation is not defined on its operands."""


@dataclass(frozen=True)
class Logarithm:
    """scale · log(argument), which is not zero."""

    scale: Fraction
    argument: Fraction


def ball(value: Any) -> arb:
    if isinstance(value, Logarithm):
        return ball(value.argument).log() * ball(value.scale)
    if isinstance(value, _RATIONAL):
        return balls.ball(value)
    return value if isinstance(value, arb) else value.ball(ctx.prec)


def simplest(value: Any) -> Any:
    if type(value) is Exact:
        return value.as_fraction() if value.is_rational else value
    if type(value) is Fraction and _is_too_long(_bits(value)):
        return ball(value)
    return Fraction(value) if isinstance(value, float) else value


def sign(value: Any) -> int:
    if isinstance(value, Logarithm):
        return sign(value.scale) * sign(value.argument - 1)
    if value == 0:
        return 0
    if value > 0 or value < 0:
        return 1 if value > 0 else -1
    raise Undecided(value)


def compare(left: Any, right: Any) -> int:
    if isinstance(left, _RATIONAL) and isinstance(right, _RATIONAL):
        return (left > right) - (left < right)
    return sign(add(left, multiply(right, -1)))


def add(left: Any, right: Any) -> Any:
    if isinstance(left, _EXACT) and isinstance(right, _EXACT):
        return simplest(left + right)
    if is_zero(left) or is_zero(right):
        return right if is_zero(left) else left
    if isinstance(left, Logarithm) and isinstance(right, Logarithm):
        ratio = left.scale / right.scale
        factors = power(left.argument, ratio.numerator), power(right.argument, ratio.denominator)
        return multiply(log(multiply(*factors)), right.scale / ratio.denominator)
    return ball(left) + ball(right)


def multiply(left: Any, right: Any) -> Any:
    if isinstance(left, _EXACT) and isinstance(right, _EXACT):
        return simplest(left * right)
    if is_zero(left) or is_zero(right):
        return 0
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Logarithm) and isinstance(other, _RATIONAL):
            return Logarithm(one.scale * other, one.argument)
    return ball(left) * ball(right)


def divide(left: Any, right: Any) -> Any:
    if sign(right) == 0:
        raise OutsideDomain
    if isinstance(right, _EXACT):
        return multiply(left, Fraction(1) / right)
    if isinstance(left, Logarithm) and isinstance(right, Logarithm):
        guess = float(ball(left.argument).log() / ball(right.argument).log())
        ratio = (
            Fraction(guess if math.isfinite(guess) else 0).limit_denominator(100)
            * left.scale
            / right.scale
        )
        if is_zero(add(left, multiply(right, -ratio))):
            return ratio
    return 0 if is_zero(left) else ball(left) / ball(right)


def power(base: Any, exponent: Any) -> Any:
    whole = isinstance(exponent, _RATIONAL) and exponent.denominator == 1
    if whole and exponent < 0:
        return divide(1, power(base, -exponent))
    if whole:
        size = _bits(base) if isinstance(base, _RATIONAL) else 64
        if isinstance(base, _EXACT) and not _is_too_long(size * exponent):
            return simplest(base ** int(exponent))
        return base if exponent == 1 else _ball_power(ball(base), int(exponent))
    if sign(base) > 0:
        root = _root(base, exponent.denominator) if isinstance(exponent, _RATIONAL) else None
        if root is not None:
            return power(root, exponent.numerator)
        return 1 if base == 1 else exp(multiply(log(ball(base)), exponent))
    if sign(base) == 0 and sign(exponent) >= 0:
        return 1 - sign(exponent)
    if sign(base) < 0 and isinstance(exponent, arb) and exponent.contains_integer():
        raise Undecided(exponent)
    raise OutsideDomain


def sqrt(value: Any) -> Any:
    if sign(value) < 0:
        raise OutsideDomain
    return simplest(Exact.sqrt(value)) if isinstance(value, _RATIONAL) else ball(value).sqrt()


def log(value: Any) -> Any:
    if sign(value) <= 0:
        raise OutsideDomain
    if isinstance(value, _RATIONAL):
        return 0 if value == 1 else Logarithm(Fraction(1), Fraction(value))
    return ball(value).log()


def exp(value: Any) -> Any:
    if isinstance(value, Logarithm):
        return power(value.argument, value.scale)
    return 1 if is_zero(value) else ball(value).exp()


def floor(value: Any) -> Any:
    if isinstance(value, _EXACT):
        return math.floor(value)
    rounded = ball(value).floor()
    if not rounded.is_exact() or not abs(rounded) < arb(2) ** ctx.prec:
        raise Undecided(value)
    return int(rounded.fmpz())


def whole(value: Any) -> int:
    """The value of a term whose sort is the integers."""
    if isinstance(value, arb):
        raise Undecided(value)
    return int(floor(value))


def negate(value: Any) -> Any:
    return multiply(value, -1)


def is_zero(value: Any) -> bool:
    return isinstance(value, _RATIONAL) and value == 0


def _bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length()) - 1


def _is_too_long(bits: int | Fraction) -> bool:
    return bool(bits > _EXACT_BITS_PER_BIT * ctx.prec)


def _ball_power(base: arb, exponent: int) -> arb:
    result = base**exponent
    # Arb gives up on a power of a ball that contains zero.
    return result if result.is_finite() else arb(0, (base.abs_upper() ** exponent).upper())


def _root(base: Any, degree: int) -> Any:
    """The exact root of a positive number, if it is rational or a square root."""
    if not isinstance(base, _RATIONAL):
        return None
    if degree == 2:
        return sqrt(base)
    if degree > _bits(base):
        return None
    root = Fraction(
        int(fmpz(base.numerator).root(degree)), int(fmpz(base.denominator).root(degree))
    )
    return root if root**degree == base else None


ARITHMETIC: dict[str, Callable[..., Any]] = {
    "neg": negate,
    "add": add,
    "sub": lambda left, right: add(left, negate(right)),
    "mul": multiply,
    "div": divide,
    "pow": power,
}
