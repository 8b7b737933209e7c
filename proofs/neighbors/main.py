"""§3: Thm 3 and Cor 4."""

from dataclasses import replace

from soi_verified.proofs import contracts
from soi_verified.proofs.neighbors.bayes import (
    bayes_range,
    jensen,
    lower,
)
from soi_verified.proofs.neighbors.decomposition import EXACT_RISK, decomposition
from soi_verified.proofs.neighbors.integrals import integrated, keep_integrable
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *
from soi_verified.oracle.problem import FiniteProblem

main_bound = neighbors.main_bound(c, bayes, bayes_deviation)


def integrate_bound(proof: Proof, local: Theorem, bound: Term) -> Theorem:
    """Bound P_S, from a bound on P_S(x) that is 2P*(x) − βP*(x)² plus linear terms."""
    facts = integrated(proof, local), proof.use(jensen), bayes, risk
    return proof.have("integrate", risk <= bound, *facts)


def example_with_opposed_minors() -> Example:
    return two_points("3/5 0 2/5", "3/5 2/5 0", mass_of_s="1/4", delta_at_x="1/100 2/5 2/5")


def tight_example() -> Example:
    return two_points("1 0", "0 1", mass_of_s="0")


@Claim(
    id="neighbors.main-with-covariance",
    where="Thm 3",
    summary="Under (H) alone, Thm 3's bound holds with the integral of Cov subtracted, for every "
    "distribution.",
    given=[*PROBLEM, H, SUP_BAYES.above],
    shows=risk <= main_bound - integral(covariance_x),
    example=tight_example,
    stronger=risk < main_bound - integral(covariance_x),
    trials=random_problem,
)
def with_covariance(proof: Proof) -> None:
    keep_integrable(proof)
    exact = proof.use(decomposition, part=EXACT_RISK)
    room = proof.use(bayes_range, part=headroom_x >= 0)
    small = proof.have("by (H)", -shift <= bayes_deviation)
    local = (
        proof.chain(risk_x)
        .equals("the exact risk", EXACT_RISK.args[1], exact)
        .at_most(
            "the bound at a point",
            neighbors.main_bound(c, bayes_x, bayes_deviation) - covariance_x,
            room,
            small,
        )
    )
    integrate_bound(proof, local.theorem, main_bound - integral(covariance_x))


@Claim(
    id="neighbors.main",
    where="Thm 3",
    headline=True,
    summary="Under (H) and (H*), P* ≤ P_S ≤ 2P* − βP*² + sup δ_m·(1 − βP*), for every c and every "
    "distribution.",
    given=[*PROBLEM, H, H_STAR, SUP_BAYES.above],
    shows=between(bayes, risk, main_bound),
    example=tight_example,
    stronger=risk < main_bound,
    trials=random_problem,
)
def main(proof: Proof) -> None:
    keep_integrable(proof)
    proof.use(lower)
    proof.have("by (H*)", risk <= main_bound, proof.use(with_covariance))


without_covariance = Claim(
    id="neighbors.main-without-covariance",
    where="Thm 3",
    summary="Thm 3 holds without (H*).",
    given=[*PROBLEM, H, SUP_BAYES.above],
    shows=risk <= main_bound,
    example=example_with_opposed_minors,
    trials=random_problem,
    finding=Finding(
        Kind.HYPOTHESIS,
        "The authors assume (H*), and with three or more classes it cannot be dropped. Check it, "
        "or add the term that makes the bound hold without it.",
        ["neighbors.main", "beyond.unconditional"],
    ),
)

label = function("theta", "the label stored with each point's nearest sample point", (POINT,), INT)
labelled_risk = overall(
    "P_fixed", "the risk with the labels as stored", integral(1 - a(x, label(x)))
)


def _unlucky_label() -> Example:
    problem = FiniteProblem([0], [1], [["3/4", "1/4"]], [0], labels=[1])
    example = from_oracle(problem, 0).updated({label: [2], labelled_risk: problem.labelled_risk})
    return replace(example, caption="one point, with a = (3/4, 1/4), stored with label 2")


fixed_labels = Claim(
    id="neighbors.main-fixed-labels",
    where="abstract, §4",
    summary="Thm 3 holds for one sample with its labels fixed too.",
    given=[
        *PROBLEM,
        H,
        H_STAR,
        SUP_BAYES.reached,
        Named(
            "each stored label can occur",
            everywhere(between(1, label(x), c) & (b(x, label(x)) > 0)),
        ),
    ],
    shows=labelled_risk <= main_bound,
    example=_unlucky_label,
    finding=Finding(
        Kind.READING,
        "The paper speaks of a fixed sample. Eq. (5) fixes only its positions, and averages over "
        "its labels. The theorem does not bound the error of the one labelled sample that you "
        "hold.",
        ["neighbors.main"],
    ),
)


limit_risk = overall("P_infty", "the risk with an infinite sample", integral(asymptotic_x))

over_limit = Claim(
    id="neighbors.main-over-limit",
    where="§4",
    summary="P_S is at most the risk with an infinite sample, plus Thm 3's penalty.",
    given=[*PROBLEM, H, H_STAR, SUP_BAYES.reached],
    shows=risk <= limit_risk + bayes_deviation * neighbors.headroom(c, bayes),
    example=lambda: two_points("3/5 1/5 1/5", "3/5 2/5 0", delta_at_x="1/100 1/5 1/5"),
    finding=Finding(
        Kind.READING,
        "The conclusion describes the bounds as the infinite-sample risk plus a penalty. The first "
        "term is Cover and Hart's bound on that risk. With the risk itself in its place, Thm 3's "
        "penalty can be too small, and Thm 1's is enough.",
        ["neighbors.main", "neighbors.drakopoulos-max"],
    ),
)


_LEAST = SUP_BAYES.least(largest)


@Claim(
    id="neighbors.main-below-max",
    where="§1, §3",
    summary="Thm 3's bound is at most eq. (1)'s.",
    given=[*PROBLEM, H, SUP_MAX.above, _LEAST],
    shows=main_bound <= neighbors.max_bound(c, bayes, largest),
    example=tight_example,
    stronger=main_bound < neighbors.max_bound(c, bayes, largest),
    trials=random_problem,
)
def below_max(proof: Proof) -> None:
    keep_integrable(proof)
    facts = bounds_each(body_of(largest_x)), largest_x
    each = proof.have("δ_m is one of the δᵢ", between(0, delta(x, m(x)), largest), *facts)
    below = proof.derive(everywhere(delta(x, m(x)) <= largest), generalize(x, each))
    sup = proof.have("take the supremum", bayes_deviation <= largest, below)
    goal = main_bound <= neighbors.max_bound(c, bayes, largest)
    proof.have("1 − βP* is at most 1", goal, sup, each, proof.use(bayes_range))


two_class_bound = neighbors.two_class_bound(TERMS, bayes, bayes_deviation)


def vanishes_for_two_classes(proof: Proof, value: Term) -> Theorem:
    """With one minor class, a covariance is 0 at each point, and so is its integral."""
    outer = [part for part in subterms(body_of(value)) if part.op == "sum"]
    terms = [single(total) for total in outer]
    means = [
        single(part) for term in terms for part in subterms(term.conclusion) if part.op == "sum"
    ]
    zero = proof.have("one value equals its own mean", equal(value, 0), value, *terms, *means)
    proof.then("at every point", generalize(x, zero))
    sides = (integrated(proof, proof.derive(side, zero)) for side in (value <= 0, value >= 0))
    return proof.have("integrate", equal(integral(value), 0), *sides)


@Claim(
    id="neighbors.two-classes",
    where="Cor 4",
    headline=True,
    summary="With two classes Cov is 0, so the bound holds under (H) alone, for every "
    "distribution. It is at most eq. (1)'s.",
    given=[*PROBLEM, H, equal(c, 2), SUP_BAYES.above, SUP_MAX.above],
    shows=all_of(
        everywhere(equal(covariance_x, 0)),
        between(bayes, risk, two_class_bound),
        implies(_LEAST.formula, two_class_bound <= neighbors.max_bound(c, bayes, largest)),
    ),
    example=tight_example,
    stronger=risk < two_class_bound,
    trials=random_problem,
    checks=[contracts.confirmed(contracts.two_class_risk)],
)
def two_classes(proof: Proof) -> None:
    keep_integrable(proof)
    bound = proof.use(main, {}, vanishes_for_two_classes(proof, covariance_x))
    proof.have("put c = 2", risk <= two_class_bound, bound)
    with proof.supposing(_LEAST.formula):
        goal = two_class_bound <= neighbors.max_bound(c, bayes, largest)
        proof.have("likewise", goal, proof.use(below_max))
