"""The classifier of Anthony and Ratsaby (§2 and §4.1), in terms of distances."""

from soi_verified.formulas.arithmetic import Algebra, T, V


def radius(ops: Algebra[T, V], distances_to_opposite: V) -> T:
    """r(p), §2: the distance from a prototype to the nearest one with the other label."""
    return ops.least(distances_to_opposite)


def hinge(ops: Algebra[T, V], value: T) -> T:
    """[z]₊, §2."""
    return ops.max(value, ops.constant(0))


def influence(ops: Algebra[T, V], distance: T, radius: T) -> T:
    """sᵢ(x), §2: 1 at the prototype, falling to 0 at the edge of its sphere."""
    return hinge(ops, 1 - distance / radius)


def total_influence(ops: Algebra[T, V], distances: V, radii: V) -> T:
    """Σ sᵢ(x) over the prototypes of one label."""
    return ops.sum(ops.map(lambda d, r: influence(ops, d, r), distances, radii))


def discriminant(
    ops: Algebra[T, V], to_positive: V, positive_radii: V, to_negative: V, negative_radii: V
) -> T:
    """f_Π(x), eq. (1), from the distances between x and the prototypes of each label."""
    positive = total_influence(ops, to_positive, positive_radii)
    negative = total_influence(ops, to_negative, negative_radii)
    return positive - negative


def lipschitz_bound(ops: Algebra[T, V], positive_radii: V, negative_radii: V) -> T:
    """R(Π), §4.1: the sum of the radii's reciprocals."""
    positive = ops.sum(ops.map(lambda r: 1 / r, positive_radii))
    negative = ops.sum(ops.map(lambda r: 1 / r, negative_radii))
    return positive + negative
