"""The compression bound, after Littlestone and Warmuth, with the exact binomial tail.

The classifier is made from `k` of the `m` sample points, and errs on `errors` of the others. With
probability at least 1 − δ, its true error p has

    binomial_tail(m − k, errors, p) > compression_level(m, k, δ, wₖ).

The tail falls as p grows, so every p at which it is at most the level bounds the true error.
With k = 0 and w₀ = 1 this is Clopper and Pearson's bound, for a sample that was held out.
"""

from soi_verified.formulas.arithmetic import Analysis, T, V
from soi_verified.formulas.generalization import square_weight


def binomial_tail(ops: Analysis[T, V], trials: T, errors: T, p: T) -> T:
    """P(Binomial(trials, p) ≤ errors), for whole numbers with 0 ≤ errors ≤ trials."""

    def mass(j: T) -> T:
        return ops.binomial(trials, j) * ops.power(p, j) * ops.power(1 - p, trials - j)

    return ops.sum(ops.map(mass, ops.up_to(errors)))


def compression_weight(ops: Analysis[T, V], k: T) -> T:
    """The default wₖ. Both labels must occur, so the weights start at k = 2."""
    return square_weight(ops, k - 1)


def compression_level(ops: Analysis[T, V], m: T, k: T, delta: T, weight: T) -> T:
    """The share of δ that goes to each choice of k points."""
    return delta * weight / ops.binomial(m, k)
