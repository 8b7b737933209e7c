"""exp, log and √. Powers are computed with them, so their exact values are in `values`."""

from flint import arb

from soi_verified.language import values
from soi_verified.language.functions.record import Function, no_lemmas

# fmt: off
FUNCTIONS = (
    Function(op="exp", names=("exp",), latex=r"\exp\left({}\right)", sympy="exp", coq="exp {}",
        exact=values.exp, rough=arb.exp, lemmas=no_lemmas),
    Function(op="log", names=("log", "ln"), latex=r"\ln\left({}\right)", sympy="log", coq="ln {}",
        exact=values.log, rough=arb.log, lemmas=no_lemmas),
    Function(op="sqrt", names=("sqrt",), latex=r"\sqrt{{{}}}", sympy="sqrt", coq="sqrt {}",
        exact=values.sqrt, rough=arb.sqrt, lemmas=no_lemmas),
)
# fmt: on
