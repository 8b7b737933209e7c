"""The program's formulas, held against a second reading of the paper.

An inequality can survive a change to a constant in `formulas`. These identities cannot.
"""

from soi_verified.proofs.lemmas import log_grows
from soi_verified.proofs.spheres.bounds import (
    default_weight,
    epsilon,
    explicit_bound,
    level,
    zero_error_bound,
)
from soi_verified.proofs.spheres.classifier import radius_positive
from soi_verified.proofs.spheres.parameters import *
from soi_verified.proofs.spheres.setting import *

from soi_verified.formulas import covering, generalization
from soi_verified.ledger import *

IDENTITIES = "these are identities"


def _influences(side: Side) -> Term:
    return sum_over(i, 1, side.count, maximum(1 - d(x, side.center(i)) / side.radius(i), 0))


def _radii(side: Side, opposite: Side) -> Term:
    nearest = least_over(j, 1, opposite.count, d(side.center(i), opposite.center(j)))
    return side.each(equal(side.radius(i), nearest))


_reciprocals = [sum_over(i, 1, side.count, 1 / side.radius(i)) for side in PI.sides]
_CLASSIFIER = all_of(
    *(_radii(*pair) for pair in PI.side_and_opposite),
    equal(f(x), _influences(PI.positive) - _influences(PI.negative)),
    equal(R_Pi, _reciprocals[0] + _reciprocals[1]),
)


@Claim(
    id="spheres.printed-classifier",
    where="§2, eq. (1)",
    summary="The radii, f and R(Π) of the proofs and of the oracle are the paper's.",
    given=CLASSIFIER,
    shows=_CLASSIFIER,
    example=lambda: on_the_line("0 1/4", "1", x="1/2"),
    stronger=IDENTITIES,
    trials=random_classifier,
)
def printed_classifier(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    proof.have("write them out", _CLASSIFIER, f, R_Pi, *(side.radius for side in PI.sides))


def _bound(lipschitz: Term, confidence: Term) -> Term:
    net = N(gamma / (4 * (lipschitz + 1)))
    return 4 / m * (net * log(11 * k * (lipschitz + 1) / gamma) + log(confidence))


_weighted = 4 * k / (gamma * alpha_k * delta_i)
_explicit = pi**4 * k**3 * (log(2 * R) / log(2)) ** 2 / (9 * gamma * delta)
_BOUNDS = all_of(
    equal(covering.grid_size(TERMS, k, gamma), 2 * ceil(k / gamma) + 1),
    equal(
        covering.cover_size(TERMS, k, R, gamma, N),
        (11 * k * (R + 1) / gamma) ** N(gamma / (4 * (R + 1))),
    ),
    equal(default_weight(k), 6 / (pi**2 * k**2)),
    equal(epsilon(R), _bound(R, _weighted)),
    equal(
        generalization.margin_bound(margin_error, zero_error_bound(alpha_k, delta_i)),
        3 * margin_error + _bound(2 * R, _weighted),
    ),
    equal(explicit_bound(level), _bound(2 * R, _explicit)),
)


@Claim(
    id="spheres.printed-bounds",
    where="§4.2, §5",
    summary="The program's covering and generalization bounds are the paper's.",
    given=[MARGIN, R >= 1, m >= 1, delta > 0, WEIGHTS],
    shows=_BOUNDS,
    example=parameters,
    stronger=IDENTITIES,
)
def printed_bounds(proof: Proof) -> None:
    proof.keep(conjoin(bounds(log(2)), bounds(pi), log_grows(2, 2 * R)))
    proof.have("write them out", _BOUNDS, epsilon, zero_error_bound, explicit_bound)
