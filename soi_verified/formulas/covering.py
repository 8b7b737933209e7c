"""Covers of the class of discriminants: Anthony and Ratsaby's §4.2, and two of our own.

`k` counts the prototypes and `lipschitz` is the paper's R. `covering` maps a scale ρ to
N(X, ρ, d), the covering number of the space.
"""

from collections.abc import Callable

from soi_verified.formulas.arithmetic import Algebra, Analysis, T, V


def grid_reach(ops: Algebra[T, V], k: T, step: T) -> T:
    """⌈k/γ⌉: the grid Λ_γ holds iγ for every integer i of at most this size."""
    return ops.ceil(k / step)


def grid_size(ops: Algebra[T, V], k: T, step: T) -> T:
    """|Λ_γ|, §4.2."""
    return 2 * grid_reach(ops, k, step) + 1


def net_scale(lipschitz: T, gamma: T) -> T:
    """The scale of the net of X, and the grid's step, that give a γ/4-cover (Thm 4.2)."""
    return gamma / (4 * (lipschitz + 1))


def cover_base(k: T, lipschitz: T, gamma: T) -> T:
    """The base of Thm 4.2's bound."""
    return 11 * k * (lipschitz + 1) / gamma


def cover_size(ops: Analysis[T, V], k: T, lipschitz: T, gamma: T, covering: Callable[[T], T]) -> T:
    """Thm 4.2's bound on the size of a γ/4-cover."""
    return ops.power(cover_base(k, lipschitz, gamma), covering(net_scale(lipschitz, gamma)))


def log_cover_size(
    ops: Analysis[T, V], k: T, lipschitz: T, gamma: T, covering: Callable[[T], T]
) -> T:
    """The logarithm of `cover_size`."""
    return covering(net_scale(lipschitz, gamma)) * ops.log(cover_base(k, lipschitz, gamma))


def proper_cover_base(k: T, lipschitz: T, gamma: T) -> T:
    """The base of `proper_cover_size`."""
    return 19 * k * (lipschitz + 1) / gamma


def proper_cover_size(
    ops: Analysis[T, V], k: T, lipschitz: T, gamma: T, covering: Callable[[T], T]
) -> T:
    """Our bound on the size of a γ/4-cover that is a subset of the class."""
    net_size = covering(net_scale(lipschitz, gamma / 2))
    return ops.power(proper_cover_base(k, lipschitz, gamma), net_size)


def snap_scale(lipschitz: T, accuracy: T) -> T:
    """How far the prototypes may move while f moves by at most `accuracy`."""
    return accuracy / (3 * lipschitz)


def log_parametric_cover_size(
    ops: Analysis[T, V], k: T, lipschitz: T, accuracy: T, covering: Callable[[T], T]
) -> T:
    """ln((k − 1)·N^k): our cover, made by snapping the prototypes to a net of X."""
    return ops.log(k - 1) + k * ops.log(covering(snap_scale(lipschitz, accuracy)))
