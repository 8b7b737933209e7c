"""The program's formulas for our own bounds, held against their statement in the manual."""

from soi_verified.proofs.beyond.tail import (
    NETS,
    C,
    complexity,
    discount,
    kl_form,
    linear_form,
    tilt,
)
from soi_verified.proofs.spheres.parameters import *

from soi_verified.formulas import covering, neighbors
from soi_verified.ledger import *

i = variable("i", INT)
deviation = function("delta", "the minor classes' deviations", (INT,))

_by_grid = N(gamma / (4 * (2 * R + 1))) * log(11 * k * (2 * R + 1) / gamma)
_by_prototypes = log(k - 1) + k * log(N(gamma / 4 / (3 * (2 * R))))
_exponent = tilt * margin_error + C / m
_FORMULAS = all_of(
    equal(
        covering.proper_cover_size(TERMS, k, R, gamma, N),
        (19 * k * (R + 1) / gamma) ** N(gamma / 2 / (4 * (R + 1))),
    ),
    equal(
        complexity(alpha_k, delta_i),
        minimum(_by_grid, _by_prototypes) + log(2 * k / (gamma * alpha_k * delta_i)),
    ),
    equal(linear_form, _exponent / (1 - exp(-tilt))),
    equal(kl_form, (1 - exp(-_exponent)) / (1 - exp(-tilt))),
    equal(
        neighbors.allowance_bound(TERMS, Vector(k, deviation)),
        sum_over(i, 1, k, deviation(i) * deviation(i)) / 4,
    ),
)


@Claim(
    id="beyond.stated-formulas",
    where="Thms 4.2, 5.1",
    summary="The program's formulas for our own bounds are the ones that we state.",
    given=[k >= 2, MARGIN, R >= 1, m >= 1, WEIGHTS, NETS, tilt > 0],
    shows=_FORMULAS,
    example=lambda: parameters().updated({tilt: 2, C: 10, deviation: [1, 1]}),
    stronger="these are identities",
)
def formulas(proof: Proof) -> None:
    discount(proof, tilt)
    proof.have("write them out", _FORMULAS, complexity)
