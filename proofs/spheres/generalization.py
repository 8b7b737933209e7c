"""§5: Thm 5.1 and its corollaries, which Coq proves by way of our own bound."""

from functools import partial

from soi_verified.proofs import simulation
from soi_verified.proofs.beyond.tail import dominates
from soi_verified.proofs.spheres.bounds import (
    dyadic,
    epsilon_monotone,
    explicit_algebra,
    union_weights,
)
from soi_verified.proofs.spheres.margins import margin_errors

from soi_verified.ledger import *

generalization = Claim(
    id="spheres.generalization",
    where="Thm 5.1",
    headline=True,
    summary="With probability at least 1 − δ, for all k, R ≥ R(Π) and γ in (0, k], the true error "
    "is at most 3·er^γ + ε.",
    coq=["theorem_5_1"],
    algebra=[dyadic, epsilon_monotone, union_weights, dominates],
    checks=[partial(simulation.simulate, simulation.papers_bound, simulation.papers_bound_broken)],
)

explicit = Claim(
    id="spheres.explicit",
    where="Cor 5.2",
    headline=True,
    summary="Thm 5.1 holds in the explicit form that the weights 6/(π²i²) give, with log to "
    "base 2.",
    coq=["corollary_5_2"],
    algebra=[explicit_algebra],
)

zero_error = Claim(
    id="spheres.zero-error",
    where="Cor 5.3",
    headline=True,
    summary="At a γ with no margin error, Thm 5.1 bounds the true error by ε alone.",
    coq=["corollary_5_3"],
    algebra=[margin_errors],
)
