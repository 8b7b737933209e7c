"""π, sin, cos, tan and atan."""

from collections.abc import Callable
from typing import Any

from flint import arb

from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.functions.record import Function, no_lemmas
from soi_verified.language.values import Undecided, ball, is_zero


def _exact(function: Callable[[arb], arb], at_zero: int) -> Callable[[Any], Any]:
    def value(x: Any) -> Any:
        if not (result := function(ball(x))).is_finite():
            raise Undecided(x)
        return at_zero if is_zero(x) else result

    return value


def _circle(x: Term) -> list[Theorem]:
    return [axiom("sin-cos-squares", x=x)]


# fmt: off
FUNCTIONS = (
    Function(op="pi", names=("pi",), latex=r"\pi", sympy="pi", coq="PI",
        exact=arb.pi, rough=arb.pi, lemmas=no_lemmas),
    Function(op="sin", names=("sin",), latex=r"\sin\left({}\right)", sympy="sin", coq="sin {}",
        exact=_exact(arb.sin, 0), rough=arb.sin, lemmas=_circle),
    Function(op="cos", names=("cos",), latex=r"\cos\left({}\right)", sympy="cos", coq="cos {}",
        exact=_exact(arb.cos, 1), rough=arb.cos, lemmas=_circle),
    Function(op="tan", names=("tan",), latex=r"\tan\left({}\right)", sympy="tan", coq="tan {}",
        exact=_exact(arb.tan, 0), rough=arb.tan,
        lemmas=lambda x: [axiom("tan-quotient", x=x), *_circle(x)]),
    Function(op="atan", names=("atan", "arctan"), latex=r"\arctan\left({}\right)", sympy="atan",
        coq="atan {}", exact=_exact(arb.atan, 0), rough=arb.atan,
        lemmas=lambda x: [axiom("atan-range", x=x)]),
)
# fmt: on
