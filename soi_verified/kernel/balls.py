"""Between rationals and Arb's balls."""

from fractions import Fraction

from flint import arb, fmpq

Interval = tuple[arb, arb]  # exact endpoints


def ball(value: Fraction | int) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def rational(point: arb) -> Fraction:
    """The value of an exact ball, such as another's `lower()`, `mid()` or `upper()`."""
    mantissa, exponent = map(int, point.man_exp())
    return Fraction(mantissa) * Fraction(2) ** exponent
