"""Our generalization bounds. The kernel has no samples, so Coq states and proves them."""

from fractions import Fraction
from functools import partial

from soi_verified.proofs import simulation
from soi_verified.proofs.beyond import tail
from soi_verified.proofs.spheres.bounds import dyadic_exists, two, union_weights

from soi_verified.ledger import *

j = variable("j", INT)
J = quantity("J", "the largest j", INT)
_halves = sum_over(j, 1, J, 1 / two**j)


@Claim(
    id="beyond.margin-weights",
    where="Thm 5.1",
    summary="The weights 2^(−j) of the margin's levels add up to at most 1.",
    given=[J >= 0],
    shows=_halves <= 1,
    example=lambda: Example({J: 10}),
    stronger=_halves <= Fraction(999, 1000),
    trials=lambda draw: Example({J: draw.integer(0, 80)}),
)
def margin_weights(proof: Proof) -> None:
    proof.keep(generalize(j, proof.derive(two**j > 0, log_power(2, j))))
    total = equal(_halves, 1 - 1 / two**J) & (two**J > 0)
    proof.search("by induction", total, proof.derive(J >= 0))


sharper_bound = Claim(
    id="beyond.generalization",
    where="Thm 5.1",
    summary="With probability at least 1 − δ, for all k, R ≥ R(Π) and γ in (0, k], the true error "
    "is at most (λ·er^γ + C/m)/(1 − e^(−λ)), and at most the kl form.",
    coq=["linear_form", "kl_form"],
    algebra=[
        *(dyadic_exists, tail.margin_level, tail.sandwich, tail.chernoff_step),
        *(tail.kl_equivalence, margin_weights, union_weights),
    ],
    checks=[partial(simulation.simulate, simulation.our_bound, simulation.our_bound_broken)],
)

compression = Claim(
    id="beyond.compression",
    where="§6",
    summary="If the prototypes are k of the m sample points, the errors on the other m − k bound "
    "the true error by a binomial tail, for any dissimilarity and any measurable way of choosing "
    "them. With k = 0 it is the bound for a held-out sample.",
    coq=["compression", "compression_weights", "held_out"],
    checks=[simulation.simulate_compression],
)
