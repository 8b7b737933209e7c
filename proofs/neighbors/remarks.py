"""What the paper says of its penalty, and the example of Fig. 1."""

from fractions import Fraction

from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

easier, harder = quantity("P", "a Bayes risk"), quantity("P'", "a larger one")
deviation = quantity("D", "sup δ_m")


def _penalty(risk: Term) -> Term:
    return neighbors.main_bound(c, risk, deviation) - neighbors.cover_hart(c, risk)


_FALLS = (_penalty(harder) <= _penalty(easier)) & equal(_penalty((c - 1) / c), 0)


@Claim(
    id="neighbors.penalty-falls",
    where="§1, §4",
    summary="Thm 3's penalty falls as the Bayes risk grows, and is 0 at (c − 1)/c.",
    given=[c >= 2, deviation >= 0, easier <= harder],
    shows=_FALLS,
    example=lambda: Example({c: 2, deviation: 0, easier: 0, harder: Fraction(1, 2)}),
    stronger=_penalty(harder) < _penalty(easier),
    trials=lambda draw: Example(
        {
            c: draw.integer(2, 9),
            deviation: draw.between(0, 1),
            easier: (low := draw.between(0, 1)),
            harder: draw.between(low, 1),
        }
    ),
)
def penalty_falls(proof: Proof) -> None:
    proof.have("it is D·(1 − βP*)", _FALLS)


epsilon, eta = quantity("epsilon", "sup δ_m in Fig. 1"), quantity("eta", "sup max δᵢ in Fig. 1")
_eighth = as_term(Fraction(1, 8))
_by_corollary = neighbors.two_class_bound(TERMS, _eighth, epsilon)
_FIGURES = equal(_by_corollary, Fraction(7, 32) + 3 * epsilon / 4) & equal(
    neighbors.max_bound(as_term(2), _eighth, eta), Fraction(7, 32) + eta
)


@Claim(
    id="neighbors.example-arithmetic",
    where="Fig. 1",
    summary="At P* = 1/8, Cor 4 gives 7/32 + 3ε/4, and eq. (1) gives 7/32 + η.",
    shows=_FIGURES,
    example=lambda: Example({epsilon: Fraction(1, 100), eta: Fraction(1, 2)}),
    stronger=_by_corollary < Fraction(7, 32) + 3 * epsilon / 4,
    trials=lambda draw: Example({epsilon: draw.between(0, 1), eta: draw.between(0, 1)}),
)
def example_arithmetic(proof: Proof) -> None:
    proof.have("put in the numbers", _FIGURES)


_ONE, _OTHER = (abs(a(x, index) - b(x, index)) for index in (1, 2))


@Claim(
    id="neighbors.example-deviations",
    where="Fig. 1",
    summary="With two classes, one class's deviation can be smaller than the other's.",
    given=[*PROBLEM, equal(c, 2)],
    shows=(_ONE < _OTHER) | (_OTHER < _ONE),
    example=lambda: two_points("1 0", "3/4 1/4"),
    trials=random_problem,
    finding=Finding(
        Kind.READING,
        "Two classes' probabilities add up to 1, so they always deviate by the same amount. The "
        "example's ε ≪ η cannot be two true deviations; they can only be bounds of different "
        "quality. With tight δ, Cor 4 gains just the factor 1 − 2P* over eq. (1). The figure "
        "itself is missing from the text examined.",
        ["neighbors.two-classes", "neighbors.example-arithmetic"],
    ),
)
def example_deviations(proof: Proof) -> None:
    totals = []
    for table in (a, b):
        total, second = TERMS.sum(row(table)), skipping(as_term(1), as_term(1))
        rest = sum_over(i, 1, c - 1, table(x, skipping(i, as_term(1))))
        facts = split_off(total, 1), single(rest), congruence(table(x, second), table(x, 2))
        totals.append(
            proof.have("the two add up to 1", equal(table(x, 1) + table(x, 2), 1), *facts)
        )
    proof.have("so the deviations are equal", equal(_ONE, _OTHER), *totals)
