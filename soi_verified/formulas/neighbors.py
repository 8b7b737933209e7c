"""The risk of the nearest-neighbour rule, and the bounds in Nock and Sebban's paper.

`here` is a(x), the class probabilities at a point, and `neighbor` is b(x), those at its nearest
sample point. `classes` is c and `bayes` is a Bayes risk: P*(x) at a point, or P* overall.
"""

from soi_verified.formulas.arithmetic import Algebra, T, V


def dot(ops: Algebra[T, V], left: V, right: V) -> T:
    return ops.sum(ops.map(lambda x, y: x * y, left, right))


def local_risk(ops: Algebra[T, V], here: V, neighbor: V) -> T:
    """P_S(x), eq. (5). The sample's positions are fixed and its labels are averaged over."""
    return 1 - dot(ops, here, neighbor)


def local_bayes_risk(ops: Algebra[T, V], here: V) -> T:
    """P*(x), §2."""
    return 1 - ops.greatest(here)


def expectation(ops: Algebra[T, V], masses: V, values: V) -> T:
    """The integral over X, which turns P_S(x) into P_S and P*(x) into P*."""
    return dot(ops, masses, values)


def mean(ops: Algebra[T, V], vector: V) -> T:
    """E, eq. (2)."""
    return ops.sum(vector) / ops.length(vector)


def covariance(ops: Algebra[T, V], left: V, right: V) -> T:
    """Cov, eq. (4). It is a sum, not an average."""
    left_mean, right_mean = mean(ops, left), mean(ops, right)
    return ops.sum(ops.map(lambda x, y: (x - left_mean) * (y - right_mean), left, right))


def variance(ops: Algebra[T, V], vector: V) -> T:
    """V, eq. (3)."""
    return covariance(ops, vector, vector)


def beta(classes: T) -> T:
    """β = c/(c − 1)."""
    return classes / (classes - 1)


def headroom(classes: T, bayes: T) -> T:
    """1 − βP*: 1 where the classes are separable, and 0 where they cannot be told apart."""
    return 1 - beta(classes) * bayes


def cover_hart(classes: T, bayes: T) -> T:
    """2P* − βP*², §1: Cover and Hart's bound for an infinite sample."""
    return 2 * bayes - beta(classes) * bayes**2


def max_bound(classes: T, bayes: T, largest_deviation: T) -> T:
    """Thm 1 and eq. (1), where the deviation is max δᵢ."""
    return cover_hart(classes, bayes) + largest_deviation


def deviation_norm(ops: Algebra[T, V], deviations: V) -> T:
    """L′(x) from the δᵢ(x), or L from their suprema; §2."""
    return ops.sqrt(dot(ops, deviations, deviations))


def norm_limit(ops: Algebra[T, V], classes: T, bayes: T) -> T:
    """The right side of (H′): the most that L may be."""
    return 2 * ops.sqrt(1 / beta(classes)) * headroom(classes, bayes)


def norm_bound(ops: Algebra[T, V], classes: T, bayes: T, norm: T) -> T:
    """Thm 2, where `norm` is L or L′(x)."""
    penalty = norm * ops.sqrt(1 / beta(classes)) * headroom(classes, bayes)
    return cover_hart(classes, bayes) + penalty


def main_bound(classes: T, bayes: T, bayes_deviation: T) -> T:
    """Thm 3, where the deviation is sup δ_m, that of the Bayes class."""
    return cover_hart(classes, bayes) + bayes_deviation * headroom(classes, bayes)


def two_class_bound(ops: Algebra[T, V], bayes: T, bayes_deviation: T) -> T:
    """Cor 4."""
    return main_bound(ops.constant(2), bayes, bayes_deviation)


def covariance_allowance(ops: Algebra[T, V], minor_here: V, minor_neighbor: V) -> T:
    """V(a − b)/4 on the minor classes. With its integral added, Thm 3 does not need (H*)."""
    return variance(ops, ops.map(lambda x, y: x - y, minor_here, minor_neighbor)) / 4


def allowance_bound(ops: Algebra[T, V], minor_deviations: V) -> T:
    """Σ δᵢ²/4 on the minor classes: the most that `covariance_allowance` can be."""
    return dot(ops, minor_deviations, minor_deviations) / 4


def bayes_lower_bound(ops: Algebra[T, V], classes: T, risk: T, bayes_deviation: T) -> T:
    """Thm 3 solved for P*. Without (H*), `risk` is P_S less the allowance."""
    shift = beta(classes) * bayes_deviation
    root = ops.sqrt(shift**2 + 4 * headroom(classes, risk))
    return (2 - shift - root) / (2 * beta(classes))
