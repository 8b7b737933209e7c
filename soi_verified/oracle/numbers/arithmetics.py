"""The arithmetics that the formulas run on: exact roots, rationals and Arb balls."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from soi_verified.formulas.arithmetic import OnSequences
from soi_verified.kernel import balls
from soi_verified.oracle.numbers import Exact


class ExactArithmetic(OnSequences[Exact]):
    """Sums of square roots. A root can be taken only of a rational."""

    def constant(self, value: int) -> Exact:
        return Exact(value)

    def max(self, left: Exact, right: Exact) -> Exact:
        return max(left, right)

    def min(self, left: Exact, right: Exact) -> Exact:
        return min(left, right)

    def sqrt(self, value: Exact) -> Exact:
        return Exact.sqrt(value)

    def ceil(self, value: Exact) -> Exact:
        return Exact(math.ceil(value))

    def sum(self, vector: Sequence[Exact]) -> Exact:
        return Exact.sum(vector)


class RationalArithmetic(OnSequences[Fraction]):
    """Fractions. A root that is not rational is an error."""

    def constant(self, value: int) -> Fraction:
        return Fraction(value)

    def max(self, left: Fraction, right: Fraction) -> Fraction:
        return max(left, right)

    def min(self, left: Fraction, right: Fraction) -> Fraction:
        return min(left, right)

    def sqrt(self, value: Fraction) -> Fraction:
        return Exact.sqrt(value).as_fraction()

    def ceil(self, value: Fraction) -> Fraction:
        return Fraction(math.ceil(value))


class BallArithmetic(OnSequences[arb]):
    """Balls at the precision of `flint.ctx`. Each result contains the true value."""

    def constant(self, value: int) -> arb:
        return arb(value)

    def ball(self, value: Any) -> arb:
        """A ball around anything that `Exact` can read."""
        return Exact(value).ball(ctx.prec)

    def max(self, left: arb, right: arb) -> arb:
        return left.max(right)

    def min(self, left: arb, right: arb) -> arb:
        return left.min(right)

    def sqrt(self, value: arb) -> arb:
        return value.sqrt()

    def ceil(self, value: arb) -> arb:
        return value.ceil()

    def pi(self) -> arb:
        return arb.pi()

    def log(self, value: arb) -> arb:
        return value.log()

    def exp(self, value: arb) -> arb:
        return value.exp()

    def power(self, base: arb, exponent: arb) -> arb:
        return base**exponent

    def binomial(self, n: arb, k: arb) -> arb:
        return n.bin(int(balls.rational(k)))

    def up_to(self, last: arb) -> Sequence[arb]:
        return [arb(j) for j in range(int(balls.rational(last)) + 1)]


EXACT = ExactArithmetic()
RATIONAL = RationalArithmetic()
BALLS = BallArithmetic()
