"""Our generalization bound.

The kernel has no probability, so here the statement is about named quantities, and what links them
is cited. The Coq development states and proves it in full.
"""

from dataclasses import replace
from fractions import Fraction

from soi_verified.proofs.beyond import covers, tail
from soi_verified.proofs.beyond.tail import (
    NETS,
    accuracy,
    chance,
    complexity,
    frequency,
    margin_index,
    moment,
    tilt,
)
from soi_verified.proofs.lemmas import log_grows
from soi_verified.proofs.spheres.bounds import (
    SUMMABLE,
    K,
    Weight,
    alpha,
    delta_of,
    dyadic_exists,
    levels,
    own_index,
    two,
    union_weights,
)
from soi_verified.proofs.spheres.covering import M, cover
from soi_verified.proofs.spheres.parameters import (
    MARGIN,
    NET,
    N,
    R,
    delta,
    gamma,
    k,
    m,
    margin_error,
    true_error,
)

from soi_verified.formulas import covering, generalization
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.rules import discharge, generalize, modus_ponens
from soi_verified.kernel.syntax import all_of, between, equal, exp, for_each, implies, log, sum_over
from soi_verified.kernel.terms import INT, Term, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.ledger.claim import Claim, Named, Verdict
from soi_verified.ledger.example import Example
from soi_verified.ledger.notation import function, quantity
from soi_verified.ledger.proof import Citation, Proof
from soi_verified.prover.exp_log import log_power, log_split
from soi_verified.prover.folds import summed, termwise
from soi_verified.prover.logic import over_range
from soi_verified.prover.symbolic import TERMS

h, i, j = (variable(name, INT) for name in "hij")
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


failure = quantity("P_tail", "the probability of any tail event with k ≤ K, i ≤ I and j ≤ J")
mean = quantity("E_A", "the mean of e^(−λm·q) for the g nearest f")
cover_size = function("G", "the size of the cover for each k, i and j", (INT, INT, INT))
worst_tail = function("P", "the largest probability of a tail event in that cover", (INT, INT, INT))

MARKOV = Citation(
    "Markov's inequality",
    "A quantity that is never negative exceeds T times its mean with probability at most 1/T.",
)
INDEPENDENCE = Citation(
    "independence", "The mean of a product over the sample is the product of the means."
)
UNION = Citation(
    "the union bound",
    "The probability of a finite union is at most the sum of the probabilities, and that of all "
    "the events is the limit as K, I and J grow.",
)
MONOTONE = Citation(
    "monotonicity of probability",
    "An event that implies another is no more probable, and no more frequent in the sample.",
)
NESTED = Citation(
    "monotonicity of covering numbers",
    "A cover of a class is also a cover of any smaller class, at any larger scale.",
)

_size = M(two**own_index, accuracy)


def setting(alpha: Weight, delta_of: Weight, rate: Term) -> list[Term | Named]:
    """Any k, R, γ and Π, on a sample outside the tail event of the g nearest f."""
    excess = _size * two**margin_index / (alpha(k) * delta_of(own_index))
    return [
        *(MARGIN, R >= 1, m >= 1, Named("no net is empty", NETS)),
        Named(
            "k ≥ 2, and K, I and J are large enough",
            all_of(between(2, k, K), J >= 0, between(1, own_index, levels), margin_index <= J),
        ),
        Named("the sample is outside the tail events", exp(-rate * m * frequency) <= excess * mean),
    ]


def typical_sample() -> Example:
    """No margin errors among 1,000 points, with a true error of 1/1000."""
    hundredth = Fraction(1, 100)
    weights = {K: 2, levels: 2, J: 2, alpha: [Fraction(1, 2)] * 2, delta_of: [hundredth] * 2}
    errors = {
        true_error: hundredth / 10,
        chance: hundredth / 10,
        frequency: 0,
        failure: 0,
        tilt: tail.PAPERS_TILT,
    }
    events = {cover_size: lambda *_: 2, worst_tail: lambda *_: 0}
    point = {tail.value: 1, tail.near: 1, tail.label: 1}
    example = covers.parametric_example().updated({**weights, **errors, **events, **point})
    caption = "k = R = 2, γ = 1, δ = 1/10, m = 1000, er = 1/1000, er^γ = 0"
    return replace(example.updated({mean: Fraction(39, 100)}), caption=caption)


def keep_defined(proof: Proof) -> None:
    proof.keep(bounds(log(2)))
    proof.keep(log_power(2, margin_index))


_C = complexity(alpha(k), delta_of(own_index))
_kl_form = generalization.kl_bound(TERMS, margin_error, _C, m, tilt)
_linear_form = generalization.linear_bound(TERMS, margin_error, _C, m, tilt)


def _union_bound(proof: Proof) -> None:
    def each_cell(formula: Term) -> Term:
        return for_each(h, 1, K, for_each(i, 1, levels, for_each(j, 1, J, formula)))

    weight, cell = alpha(h) * delta_of(i), cover_size(h, i, j) * worst_tail(h, i, j)
    row = sum_over(j, 1, J, cell)
    markov = proof.cite(MARKOV, each_cell(cell <= weight / two**j))
    union = proof.cite(UNION, failure <= sum_over(h, 1, K, sum_over(i, 1, levels, row)))
    halves = proof.use(margin_weights)
    with proof.supposing(between(1, h, K)), proof.supposing(between(1, i, levels)):
        over_j = summed(proof.derive(for_each(j, 1, J, cell <= weight / two**j), markov))
        over_j = proof.have("sum over j", row <= weight, over_j, halves)
    total = termwise(over_range(h, 1, K, termwise(over_range(i, 1, levels, over_j))))
    proof.have("sum over i and k", failure <= delta, union, total, proof.use(union_weights))


def _cover_is_small(proof: Proof, level: Theorem) -> Theorem:
    """The cover that was fixed in advance is no larger than either bound at 2R and γ/4."""
    coarser = M(2 * R, gamma / 4)
    finer = (two**own_index <= 2 * R) & (gamma / 4 <= accuracy)
    nested = proof.cite(NESTED, implies(finer, between(1, _size, coarser)))
    nested = proof.keep(
        proof.derive(between(1, _size, coarser), nested, level, proof.use(dyadic_exists))
    )
    by_grid = proof.use(cover, {R: 2 * R})
    by_prototypes = proof.use(
        covers.cover_parametric, {R: 2 * R, covers.accuracy: gamma / 4}, nested
    )
    base = covering.cover_base(k, 2 * R, gamma)
    logs = log_grows(_size, coarser), log_grows(coarser, base**NET), log_power(base, NET)
    small = log(_size) <= generalization.log_class_size(TERMS, k, R, gamma, N)
    return proof.have(
        "the cover is small", small, nested, by_grid, by_prototypes, proof.derive(base > 0), *logs
    )


@Claim(
    id="beyond.generalization",
    where="Thm 5.1",
    summary="With probability at least 1 − δ, for all k, R ≥ R(Π) and γ in (0, k], the true error "
    "is at most (λ·er^γ + C/m)/(1 − e^(−λ)), and at most the kl form.",
    given=[SUMMABLE, tilt > 0, *setting(alpha, delta_of, tilt)],
    shows=all_of(failure <= delta, true_error <= _kl_form, _kl_form <= _linear_form),
    example=typical_sample,
    stronger="the simulation shows that the bound fails without C",
    recorded=Verdict.CONDITIONAL,
)
def sharper_bound(proof: Proof) -> None:
    keep_defined(proof)
    tail.discount(proof, tilt)
    _union_bound(proof)
    level = proof.use(tail.margin_level)
    small = _cover_is_small(proof, level)

    close = all_of(*(substitute(each, {tail.a: accuracy}) for each in tail.sandwich.hypotheses[:2]))
    with proof.supposing(close):
        between_events = proof.use(tail.sandwich, {tail.a: accuracy}, level)
    between_events = discharge(close, between_events)
    goal = all_of(between(0, chance, 1), true_error <= chance, frequency <= margin_error)
    ordered = modus_ponens(
        proof.cite(MONOTONE, implies(between_events.conclusion, goal)), between_events
    )
    product = proof.cite(INDEPENDENCE, mean <= moment**m)

    weight = alpha(k) * delta_of(own_index)
    share, cost = two**margin_index / weight, 2 * k / (gamma * alpha(k) * delta_of(own_index))
    excess = _size * two**margin_index / weight
    cheap = proof.have("the level costs at most 2k/γ", (share > 0) & (share <= cost), level)
    logs = log_split(_size, share, excess), log_grows(share, cost)
    paid = proof.have(
        "so C pays for the union",
        (excess > 0) & (log(excess) <= _C),
        cheap,
        small,
        *logs,
        complexity,
    )
    proof.use(tail.chernoff_step, {tail.excess: excess, tail.C: _C}, ordered, paid, product)
