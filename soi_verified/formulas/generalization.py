"""Bounds on the true error: Anthony and Ratsaby's §5, and our sharper one.

Names are as in `covering`. `m` is the size of the sample and `margin_error` is er^γ. `alpha_k`
and `delta_i` are the weights αₖ and δᵢ of the union bound, at i = ⌊log₂ 2R⌋.
"""

from collections.abc import Callable

from soi_verified.formulas.arithmetic import Analysis, T, V
from soi_verified.formulas.covering import log_cover_size, log_parametric_cover_size


def square_weight(ops: Analysis[T, V], index: T) -> T:
    """6/(π²i²), §5: the default αᵢ. The default δᵢ is δ times this."""
    return 6 / (ops.pi() ** 2 * index**2)


def log2(ops: Analysis[T, V], value: T) -> T:
    return ops.log(value) / ops.log(ops.constant(2))


def dyadic_level(ops: Analysis[T, V], lipschitz: T) -> T:
    """log₂ 2R. Its floor is the index i of Thm 5.1."""
    return log2(ops, 2 * lipschitz)


def epsilon(
    ops: Analysis[T, V],
    k: T,
    lipschitz: T,
    m: T,
    gamma: T,
    alpha_k: T,
    delta_i: T,
    covering: Callable[[T], T],
) -> T:
    """ε(k, R, m, γ, δᵢ), from the proof of Thm 5.1."""
    confidence = ops.log(4 * k / (gamma * alpha_k * delta_i))
    return 4 / m * (log_cover_size(ops, k, lipschitz, gamma, covering) + confidence)


def zero_error_bound(
    ops: Analysis[T, V],
    k: T,
    lipschitz: T,
    m: T,
    gamma: T,
    alpha_k: T,
    delta_i: T,
    covering: Callable[[T], T],
) -> T:
    """Cor 5.3, eq. (2): the bound where er^γ = 0."""
    return epsilon(ops, k, 2 * lipschitz, m, gamma, alpha_k, delta_i, covering)


def margin_bound(margin_error: T, zero_error_bound: T) -> T:
    """The shape of Thm 5.1 and Cor 5.2: 3·er^γ, plus the bound where er^γ = 0."""
    return 3 * margin_error + zero_error_bound


def explicit_epsilon(
    ops: Analysis[T, V],
    k: T,
    lipschitz: T,
    m: T,
    gamma: T,
    delta: T,
    level: T,
    covering: Callable[[T], T],
) -> T:
    """What Cor 5.2 adds to 3·er^γ. `level` is its log(2R), which must be `dyadic_level`."""
    confidence = ops.log(ops.pi() ** 4 * k**3 * level**2 / (9 * gamma * delta))
    return 4 / m * (log_cover_size(ops, k, 2 * lipschitz, gamma, covering) + confidence)


def log_class_size(
    ops: Analysis[T, V], k: T, lipschitz: T, gamma: T, covering: Callable[[T], T]
) -> T:
    """ln M in our bound: the smaller of the paper's cover and the parametric one."""
    by_grid = log_cover_size(ops, k, 2 * lipschitz, gamma, covering)
    by_prototypes = log_parametric_cover_size(ops, k, 2 * lipschitz, gamma / 4, covering)
    return ops.min(by_grid, by_prototypes)


def confidence_cost(ops: Analysis[T, V], k: T, gamma: T, alpha_k: T, delta_i: T) -> T:
    """What our bound pays for holding at every k, R and γ at once."""
    return ops.log(2 * k / (gamma * alpha_k * delta_i))


def complexity(
    ops: Analysis[T, V],
    k: T,
    lipschitz: T,
    gamma: T,
    alpha_k: T,
    delta_i: T,
    covering: Callable[[T], T],
) -> T:
    """C in our bound."""
    size = log_class_size(ops, k, lipschitz, gamma, covering)
    return size + confidence_cost(ops, k, gamma, alpha_k, delta_i)


def linear_bound(ops: Analysis[T, V], margin_error: T, complexity: T, m: T, tilt: T) -> T:
    """Our bound in its λ form, where `tilt` is λ > 0."""
    return (tilt * margin_error + complexity / m) / (1 - ops.exp(-tilt))


def kl_bound(ops: Analysis[T, V], margin_error: T, complexity: T, m: T, tilt: T) -> T:
    """Our bound in its kl form, which holds for every λ > 0 at once.

    The infimum over λ is sup{p : kl(er^γ ‖ p) ≤ C/m}. Written this way it needs no case for
    er^γ = 0, and any λ that a search finds gives a certificate.
    """
    return (1 - ops.exp(-(tilt * margin_error + complexity / m))) / (1 - ops.exp(-tilt))


def relative_entropy(ops: Analysis[T, V], q: T, p: T) -> T:
    """kl(q ‖ p), for q and p strictly between 0 and 1."""
    return q * ops.log(q / p) + (1 - q) * ops.log((1 - q) / (1 - p))
