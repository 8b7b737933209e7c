"""Exact sums of square roots, whose sign is always decided."""

import numbers
import operator
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from math import floor, inf, isqrt, nextafter
from threading import RLock
from typing import Any, TypeVar

import mpmath
from flint import arb, ctx, fmpq, fmpz

from soi_verified.errors import InputError
from soi_verified.kernel import balls
from soi_verified.oracle.numbers import radicals
from soi_verified.oracle.numbers.radicals import Terms
from soi_verified.oracle.numbers.rationals import nearest_float, rational, to_fraction

R = TypeVar("R")

_OPERANDS = (int, fmpq, fmpz, float, Decimal, numbers.Real)
_FIRST_BITS = 128
_PRECISION_LOCK = RLock()  # Arb's precision is one setting for the whole process.


def _binary(function: Callable[["Exact", "Exact"], "Exact"]) -> Callable[["Exact", Any], "Exact"]:
    def method(self: "Exact", other: Any) -> Any:
        if isinstance(other, Exact):
            return function(self, other)
        return function(self, Exact(other)) if isinstance(other, _OPERANDS) else NotImplemented

    return method


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["Exact", Any], bool]:
    def method(self: "Exact", other: Any) -> Any:
        if isinstance(other, float) and not -inf < other < inf:
            return holds(0, other)
        if not isinstance(other, (Exact, *_OPERANDS)):
            return NotImplemented
        return holds((self - other).sign(), 0)

    return method


class Exact:
    """A sum of rational multiples of square roots. It is immutable.

    A float means its binary value, and text such as "0.1" or "1/3" the number that it spells.
    """

    __slots__ = ("_terms",)
    _terms: Terms

    def __init__(self, value: Any = 0) -> None:
        if isinstance(value, Exact):
            self._terms = value._terms
        else:
            self._terms = {1: number} if (number := rational(value)) else {}

    @staticmethod
    def _of(terms: Terms) -> "Exact":
        number = object.__new__(Exact)
        number._terms = terms
        return number

    @staticmethod
    def sqrt(value: Any) -> "Exact":
        """The square root of a rational number."""
        if isinstance(value, Exact) and not value.is_rational:
            raise InputError(f"the square root of {value} is not a sum of roots of rationals")
        square = rational(value)
        if square < 0:
            raise InputError(f"{square} is negative, and has no square root")
        top, bottom = int(square.p), int(square.q)
        if (root := isqrt(bottom)) ** 2 == bottom:
            radicand, bottom = top, root
        else:
            radicand = top * bottom
        if (root := isqrt(radicand)) ** 2 == radicand:
            return Exact(fmpq(root, bottom))
        return Exact._of({radicand: fmpq(1, bottom)})

    @staticmethod
    def sum(values: Iterable[Any]) -> "Exact":
        """The sum, in time linear in the number of terms."""
        terms = (term for value in values for term in Exact(value)._terms.items())
        return Exact._of(radicals.collect(terms))

    def _plus(self, other: "Exact") -> "Exact":
        return Exact._of(radicals.collect([*self._terms.items(), *other._terms.items()]))

    def _times(self, other: "Exact") -> "Exact":
        return Exact._of(radicals.product(self._terms, other._terms))

    def _reciprocal(self) -> "Exact":
        return Exact._of(radicals.reciprocal(self._terms))

    __add__ = __radd__ = _binary(_plus)
    __mul__ = __rmul__ = _binary(_times)
    __sub__ = _binary(lambda self, other: self._plus(-other))
    __rsub__ = _binary(lambda self, other: other._plus(-self))
    __truediv__ = _binary(lambda self, other: self._times(other._reciprocal()))
    __rtruediv__ = _binary(lambda self, other: other._times(self._reciprocal()))
    __eq__ = _comparison(operator.eq)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __neg__(self) -> "Exact":
        return Exact._of({radicand: -c for radicand, c in self._terms.items()})

    def __pos__(self) -> "Exact":
        return self

    def __abs__(self) -> "Exact":
        return -self if self.sign() < 0 else self

    def __pow__(self, exponent: int) -> "Exact":
        if operator.index(exponent) < 0:
            return self._reciprocal() ** -exponent
        if exponent == 0:
            return Exact(1)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __hash__(self) -> int:
        if self.is_rational:
            return hash(self.as_fraction())
        # c·|c|·n is the same however the term c·√n is written.
        return hash(frozenset(c * abs(c) * n for n, c in self._merged().items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Exact._of, (self._terms,)

    def sign(self) -> int:
        """−1, 0 or 1."""
        if len(self._terms) > 2:
            ball = self._accurate_ball(1)
            return (ball > 0) - (ball < 0)
        # Squaring keeps the order of two terms' sizes.
        balance = sum(c * abs(c) * n for n, c in self._terms.items())
        return (balance > 0) - (balance < 0)

    @property
    def is_rational(self) -> bool:
        return self._terms.keys() <= {1} or self._merged().keys() <= {1}

    def as_fraction(self) -> Fraction:
        if not self.is_rational:
            raise InputError(f"{self} is not rational")
        return to_fraction(self._terms.get(1, fmpq(0)))

    def ball(self, bits: int) -> arb:
        """A ball that contains the number, computed with this many bits."""
        with _PRECISION_LOCK, ctx.workprec(bits):
            return sum((arb(n).sqrt() * c for n, c in self._terms.items()), arb(0))

    def evalf(self, digits: int = 15) -> Any:
        """An mpmath number that is right to this many significant digits, and prints them."""
        if digits < 1:
            raise InputError(f"the number of digits must be at least 1, not {digits}")
        mantissa, exponent = self._accurate_ball(4 * digits + 16).mid().man_exp()
        value = _Digits()
        value._mpf_ = mpmath.libmp.from_man_exp(int(mantissa), int(exponent))
        value.digits = digits
        return value

    def enclose(self) -> tuple[float, float]:
        """The nearest floats at or below, and at or above, the number."""
        nearest = self._rounded(nearest_float)
        below = nearest if self >= nearest else nextafter(nearest, -inf)
        return below, nearest if self <= nearest else nextafter(nearest, inf)

    def __float__(self) -> float:
        return self._rounded(nearest_float)

    def __floor__(self) -> int:
        return self._rounded(lambda value: int(value.floor()))

    def __ceil__(self) -> int:
        return -floor(-self)

    def _sympy_(self) -> Any:
        import sympy

        terms = self._merged().items()
        return sympy.Add(*(sympy.Rational(int(c.p), int(c.q)) * sympy.sqrt(n) for n, c in terms))

    def __str__(self) -> str:
        terms = sorted(self._merged().items())
        words = (str(c) if n == 1 else f"{c}*sqrt({fmpz(n)})" for n, c in terms)
        text = (" + " + " + ".join(words)).replace("+ -", "- ").replace(" 1*", " ")
        return ("-" if text[1] == "-" else "") + text[3:] or "0"

    def __repr__(self) -> str:
        return f"Exact({self})"

    def __format__(self, specification: str) -> str:
        return format(float(self), specification) if specification else str(self)

    def _merged(self) -> Terms:
        self._terms = radicals.merged(self._terms)
        return self._terms

    def _accurate_ball(self, accuracy: int) -> arb:
        """A ball with this many correct bits: Arb first, then algebra to rule out zero."""
        bits = _FIRST_BITS + accuracy
        if (ball := self.ball(bits)).rel_accuracy_bits() < accuracy:
            self._merged()
            while (ball := self.ball(bits)).rel_accuracy_bits() < accuracy:
                bits *= 2
        return ball

    def _rounded(self, rounding: Callable[[fmpq], R]) -> R:
        """Apply a monotone step function whose steps are at rational numbers."""
        bits = _FIRST_BITS
        while not self._terms.keys() <= {1}:
            ball = self.ball(bits)
            middle, radius = (rational(balls.rational(part)) for part in (ball.mid(), ball.rad()))
            if (result := rounding(middle - radius)) == rounding(middle + radius):
                return result
            self._merged()
            bits *= 2
        return rounding(self._terms.get(1, fmpq(0)))


class _Digits(mpmath.mpf):  # type: ignore[misc]
    """An mpmath number that prints its own digits, whatever mpmath's precision is set to."""

    digits = 15

    def __str__(self) -> str:
        return str(mpmath.nstr(self, self.digits))

    __repr__ = __str__
