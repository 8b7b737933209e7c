"""Reading a user's number as the rational that it means."""

import numbers
import reprlib
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from soi_verified.errors import InputError

MAX_DIGITS = 20_000
"""The most digits, and the largest power of ten, that text or a Decimal may hold."""


def rational(value: Any) -> fmpq:
    """A float's binary value, the decimal or ratio that text spells, or the number itself."""
    if isinstance(value, int | fmpz | fmpq):
        return fmpq(value)
    if isinstance(value, float | np.floating):
        if not -inf < value < inf:
            raise InputError(f"{'NaN' if value != value else value} is not a finite number")
        return fmpq(*value.as_integer_ratio())
    if isinstance(value, np.bool_):
        return fmpq(int(value))
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, Decimal):
        return _from_decimal(value)
    if isinstance(value, str):
        return _from_text(value)
    if hasattr(value, "_mpf_"):
        return _from_binary(*value._mpf_)
    if type(value) is np.ndarray and value.ndim == 0:
        return rational(value[()])
    if hasattr(value, "detach") and value.ndim == 0:
        return rational(value.item())
    if hasattr(value, "as_fraction"):
        return rational(value.as_fraction())
    raise InputError(f"{reprlib.repr(value)} is not a real number")


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def nearest_float(value: fmpq) -> float:
    """The nearest float64, or an infinity past the largest."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return inf if value > 0 else -inf


def _from_binary(sign: int, mantissa: int, exponent: int, bits: int) -> fmpq:
    """From the parts of an mpmath or sympy float. Only its infinities and NaN have bits < 0."""
    if bits < 0 or abs(exponent) > 4 * MAX_DIGITS:
        raise InputError("an mpmath number must be finite, and of moderate size")
    return fmpq(-int(mantissa) if sign else int(mantissa)) * fmpq(2) ** exponent


def _from_text(text: str) -> fmpq:
    try:
        parts = [_from_decimal(Decimal(part)) for part in text.split("/", 1)]
        return parts[0] / parts[1] if len(parts) == 2 else parts[0]
    except (InvalidOperation, ZeroDivisionError):
        raise InputError(f"{reprlib.repr(str(text))} is not a number") from None


def _from_decimal(value: Decimal) -> fmpq:
    if not value.is_finite():
        raise InputError(f"{value} is not a finite number")
    if max(abs(value.adjusted()), len(value.as_tuple().digits)) > MAX_DIGITS:
        raise InputError(f"{value:.3e} would take more than {MAX_DIGITS:,} digits to write out")
    return fmpq(*value.as_integer_ratio())
