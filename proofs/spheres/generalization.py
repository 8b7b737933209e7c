"""§5: Thm 5.1 and its corollaries, by way of our own bound. Coq checks them in full."""

from soi_verified.proofs.beyond import tail
from soi_verified.proofs.beyond.generalization import (
    failure,
    j,
    keep_defined,
    setting,
    sharper_bound,
    typical_sample,
)
from soi_verified.proofs.spheres.bounds import (
    SUMMABLE,
    K,
    alpha,
    default_weight,
    delta_of,
    explicit_algebra,
    explicit_bound,
    level,
    levels,
    own_index,
    zero_error_bound,
)
from soi_verified.proofs.spheres.parameters import (
    alpha_k,
    delta,
    delta_i,
    dyadic_index,
    k,
    margin_error,
    true_error,
)

from soi_verified.formulas.generalization import margin_bound
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.syntax import equal, for_each, pi, sum_over
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.ledger.claim import Claim, Verdict
from soi_verified.ledger.proof import Citation, Proof
from soi_verified.prover.folds import linearity, summed, term_at_most_sum

_RATE = as_term(tail.PAPERS_TILT)
_RANGES = (delta > 0, delta <= 1, margin_error >= 0)
_GIVEN = [SUMMABLE, *_RANGES, *setting(alpha, delta_of, _RATE)]
_epsilon = zero_error_bound(alpha(k), delta_of(own_index))
_LOOSE = "beyond.generalization is sharper, so there is no tight instance"


@Claim(
    id="spheres.generalization",
    where="Thm 5.1",
    summary="With probability at least 1 − δ, for all k, R ≥ R(Π) and γ in (0, k], the true error "
    "is at most 3·er^γ + ε.",
    given=_GIVEN,
    shows=(failure <= delta) & (true_error <= margin_bound(margin_error, _epsilon)),
    example=typical_sample,
    stronger=_LOOSE,
    recorded=Verdict.CONDITIONAL,
)
def generalization(proof: Proof) -> None:
    keep_defined(proof)
    ours = proof.use(sharper_bound, {tail.tilt: _RATE})
    small = [
        proof.detach(term_at_most_sum(sum_over(j, 1, last, weight(j)), index))
        for weight, last, index in ((alpha, K, k), (delta_of, levels, own_index))
    ]
    larger = proof.use(tail.dominates, {alpha_k: alpha(k), delta_i: delta_of(own_index)}, *small)
    proof.have("chain the two", true_error <= margin_bound(margin_error, _epsilon), ours, larger)


BASEL = Citation("Σ 1/i² = π²/6", "Every partial sum of 1/i² is at most π²/6.")


def _default_delta(index: Term) -> Term:
    return delta * default_weight(index)


def _sums_to_one(proof: Proof, last: Term) -> Theorem:
    squares = sum_over(j, 1, last, 1 / j**2)
    basel = proof.cite(BASEL, squares <= pi**2 / 6)
    each = proof.derive(for_each(j, 1, last, equal(default_weight(j), 6 / pi**2 * (1 / j**2))))
    total = sum_over(j, 1, last, default_weight(j)) <= 1
    return proof.have("the weights add up to at most 1", total, summed(each), basel)


@Claim(
    id="spheres.explicit",
    where="Cor 5.2",
    summary="Thm 5.1 holds in the explicit form that the weights 6/(π²i²) give, with log to "
    "base 2.",
    given=[*_RANGES, *setting(default_weight, _default_delta, _RATE)],
    shows=(failure <= delta) & (true_error <= margin_bound(margin_error, explicit_bound(level))),
    example=typical_sample,
    stronger=_LOOSE,
    recorded=Verdict.CONDITIONAL,
)
def explicit(proof: Proof) -> None:
    keep_defined(proof)
    proof.keep(bounds(pi))
    proof.keep(proof.derive(level >= 1, dyadic_index))
    totals = _sums_to_one(proof, K), _sums_to_one(proof, levels)
    scaled = [
        linearity(sum_over(j, 1, levels, weight(j))) for weight in (default_weight, _default_delta)
    ]
    weights = {alpha(j): default_weight(j), delta_of(j): _default_delta(j)}
    proof.use(generalization, weights, *totals, *scaled)
    proof.use(explicit_algebra)


@Claim(
    id="spheres.zero-error",
    where="Cor 5.3",
    summary="At a γ with no margin error, Thm 5.1 bounds the true error by ε alone.",
    given=[*_GIVEN, equal(margin_error, 0)],
    shows=(failure <= delta) & (true_error <= _epsilon),
    example=typical_sample,
    stronger=_LOOSE,
    recorded=Verdict.CONDITIONAL,
)
def zero_error(proof: Proof) -> None:
    keep_defined(proof)
    proof.have("the first term is 0", true_error <= _epsilon, proof.use(generalization))
