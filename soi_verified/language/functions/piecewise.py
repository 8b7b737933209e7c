"""|x|, min, max, ⌊x⌋ and ⌈x⌉."""

from typing import Any

from flint import arb

from soi_verified.language.functions.record import Function, no_lemmas
from soi_verified.language.values import Undecided, ball, compare, floor, negate


def _minimum(left: Any, right: Any) -> Any:
    try:
        return left if compare(left, right) <= 0 else right
    except Undecided:
        return ball(left).min(ball(right))


def _maximum(left: Any, right: Any) -> Any:
    return negate(_minimum(negate(left), negate(right)))


# fmt: off
FUNCTIONS = (
    Function(op="abs", names=("abs", "Abs"), latex=r"\left|{}\right|", sympy="Abs", coq="Rabs {}",
        exact=lambda x: _maximum(x, negate(x)), rough=abs, lemmas=no_lemmas),
    Function(op="min", names=("min", "Min"), latex=r"\min\left({}, {}\right)", sympy="Min",
        coq="Rmin {} {}", exact=_minimum, rough=arb.min, lemmas=no_lemmas),
    Function(op="max", names=("max", "Max"), latex=r"\max\left({}, {}\right)", sympy="Max",
        coq="Rmax {} {}", exact=_maximum, rough=arb.max, lemmas=no_lemmas),
    Function(op="floor", names=("floor",), latex=r"\left\lfloor {}\right\rfloor", sympy="floor",
        coq="Int_part {}", exact=floor, rough=arb.floor, lemmas=no_lemmas),
    Function(op="ceil", names=("ceil", "ceiling"), latex=r"\left\lceil {}\right\rceil",
        sympy="ceiling", coq="ceiling {}", exact=lambda x: -floor(negate(x)), rough=arb.ceil,
        lemmas=no_lemmas),
)
# fmt: on
