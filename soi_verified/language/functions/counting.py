"""n! and the binomial coefficient."""

import math
from typing import Any

from flint import arb

from soi_verified.language.functions.record import Function, no_lemmas
from soi_verified.language.values import OutsideDomain, whole

_LARGEST_EXACT = 2000


def _factorial(value: Any) -> Any:
    if (n := whole(value)) < 0:
        raise OutsideDomain
    return math.factorial(n) if n <= _LARGEST_EXACT else arb(n).fac()


def _binomial(top: Any, chosen: Any) -> Any:
    n, k = whole(top), whole(chosen)
    if n < 0:
        raise OutsideDomain
    if min(k, n - k) > _LARGEST_EXACT:
        return _rough_binomial(arb(n), arb(k))
    return math.comb(n, k) if k >= 0 else 0


def _rough_factorial(n: arb) -> arb:
    return n.fac() if n >= 0 else arb.nan()


def _rough_binomial(n: arb, k: arb) -> arb:
    if not n >= 0:
        return arb.nan()
    return arb(0) if k < 0 or k > n else n.fac() / (k.fac() * (n - k).fac())


# fmt: off
FUNCTIONS = (
    Function(op="factorial", names=("factorial",), latex=r"\left({}\right)!", sympy="factorial",
        coq="factorial {}", exact=_factorial, rough=_rough_factorial, lemmas=no_lemmas),
    Function(op="binomial", names=("binomial",), latex=r"\binom{{{}}}{{{}}}", sympy="binomial",
        coq="choose {} {}", exact=_binomial, rough=_rough_binomial, lemmas=no_lemmas),
)
# fmt: on
