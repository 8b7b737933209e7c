"""The numbers that the covering and generalization bounds depend on."""

import math
from fractions import Fraction
from typing import Any

from soi_verified.formulas import covering, generalization
from soi_verified.ledger import *

k = quantity("k", "the number of prototypes", INT)
R = quantity("R", "a bound on R(Π)")
m = quantity("m", "the size of the sample", INT)
gamma = quantity("gamma", "the margin")
delta = quantity("delta", "the probability with which the bound may fail")
alpha_k = quantity("alpha_k", "the weight of this k")
delta_i = quantity("delta_i", "the weight of this i")
true_error = quantity("er", "the true error")
margin_error = quantity("er_gamma", "the share of the sample with margin below γ")
N = function("N", "the covering number of the space, at a scale", (REAL,))

dyadic_index = define(
    "iota", "the index i of Thm 5.1", [R], floor(generalization.dyadic_level(TERMS, R))
)

MARGIN = (gamma > 0) & (gamma <= k)
WEIGHTS = all_of(alpha_k > 0, alpha_k <= 1, delta_i > 0, delta_i <= 1)
# The size of the net in Thm 5.1.
NET = N(covering.net_scale(2 * R, gamma))


def interval_net(scale: Fraction) -> int:
    """The covering number of [0, 1]."""
    return math.ceil(Fraction(1, 2) / scale)


def parameters(**changes: Any) -> Example:
    """Two prototypes at the ends of [0, 1], unless changed."""
    tenth = Fraction(1, 10)
    usual = {k: 2, R: 2, m: 1000, gamma: 1, delta: tenth, alpha_k: tenth, delta_i: tenth / 2}
    values = {term: changes.get(term.data.name, value) for term, value in usual.items()}
    values |= {margin_error: changes.get("er_gamma", 0)}
    return Example({N: interval_net, **values}, sizes={"prototypes": values[k]})


def random_parameters(draw: Draw) -> Example:
    count, dimension = draw.integer(2, 50), draw.integer(0, 3)
    example = parameters(
        k=count,
        R=draw.between(count, 4 * count),
        m=draw.integer(1, 9) * 10 ** draw.integer(0, 9),
        gamma=draw.up_to(count),
        **{name: draw.up_to(1) for name in ("delta", "alpha_k", "delta_i")},
        er_gamma=draw.between(0, 1),
    )
    return example.updated({N: lambda scale: interval_net(scale) ** dimension})


def random_coarse_grid(draw: Draw) -> Example:
    """A grid's size comes nearest to its bound where R is small and γ is near k."""
    count, spread = draw.integer(1, 50), draw.one_of([Fraction(1, 50), Fraction(99, 100)])
    margin = count * draw.between(1 - spread, 1)
    return parameters(k=count, R=draw.between(0, spread), gamma=margin)
