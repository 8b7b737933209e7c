"""The program's formulas, held against a second reading of the paper."""

from soi_verified.proofs.neighbors.drakopoulos import keep_norms_defined
from soi_verified.proofs.neighbors.integrals import keep_integrable
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *


def _centered(vector: Vector) -> Term:
    return vector.at(i) - sum_over(i, 1, c - 1, vector.at(i)) / (c - 1)


_limit = 2 * bayes - c / (c - 1) * bayes**2
_room, _root = 1 - c / (c - 1) * bayes, sqrt((c - 1) / c)
_RISKS = all_of(
    equal(risk_x, 1 - sum_over(i, 1, c, a(x, i) * b(x, i))),
    equal(bayes_x, 1 - greatest_over(i, 1, c, a(x, i))),
    equal(risk, expectation(x, risk_x)),
    equal(bayes, expectation(x, bayes_x)),
    equal(variance_x, sum_over(i, 1, c - 1, _centered(minor(a)) * _centered(minor(a)))),
    equal(covariance_x, sum_over(i, 1, c - 1, _centered(minor(a)) * _centered(minor(b)))),
    equal(norm, sqrt(sum_over(i, 1, c, class_deviation(i) * class_deviation(i)))),
)
_BOUNDS = all_of(
    equal(neighbors.max_bound(c, bayes, largest), _limit + largest),
    equal(neighbors.norm_limit(TERMS, c, bayes), 2 * _root * _room),
    equal(neighbors.norm_bound(TERMS, c, bayes, norm), _limit + norm * _root * _room),
    equal(neighbors.main_bound(c, bayes, bayes_deviation), _limit + bayes_deviation * _room),
    equal(
        neighbors.two_class_bound(TERMS, bayes, bayes_deviation),
        2 * bayes - 2 * bayes**2 + bayes_deviation * (1 - 2 * bayes),
    ),
)


@Claim(
    id="neighbors.printed-formulas",
    where="§2, §3",
    summary="The risks and bounds of the proofs and of the oracle are the paper's.",
    given=PROBLEM,
    shows=_RISKS & _BOUNDS,
    example=lambda: two_points("1/2 1/3 1/6", "1/4 1/2 1/4"),
    stronger="these are identities",
    trials=random_problem,
)
def formulas(proof: Proof) -> None:
    keep_integrable(proof)
    keep_norms_defined(proof)
    proof.have(
        "write out the risks", _RISKS, risk_x, bayes_x, risk, bayes, variance_x, covariance_x, norm
    )
    proof.have("and the bounds", _BOUNDS)
