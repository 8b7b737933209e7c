"""§2 takes the diameter to be 1, and says that any other will do."""

from soi_verified.proofs.spheres.classifier import radius_positive
from soi_verified.proofs.spheres.setting import *

from soi_verified.ledger import *

unit = quantity("D", "the diameter, or any other unit of length")
_IN_UNITS: dict[Term, Operand] = {d(x, y): d(x, y) / unit}
_RADII = {
    r: define(f"{r.data.name}'", "the same under d/D", [i], substitute(body_of(r), _IN_UNITS))(i)
    for r in (side.radius(i) for side in PI.sides)
}


def _rescaled(term: Term) -> Term:
    return substitute(term, {**_IN_UNITS, **_RADII})


new_f = define("f'", "the discriminant under d/D", [x], _rescaled(body_of(f(x))))
new_lipschitz = define("R_Pi'", "R(Π) under d/D", [], _rescaled(body_of(R_Pi)))()


@Claim(
    id="spheres.rescaling",
    where="§2",
    summary="Dividing every distance by D leaves f as it is, and multiplies R(Π) by D. So any "
    "finite diameter can be taken to be 1.",
    given=[*CLASSIFIER, unit > 0],
    shows=equal(new_f(x), f(x)) & equal(new_lipschitz, unit * R_Pi),
    example=lambda: on_the_line("0 1", "5", x="2").updated({unit: 5}),
    stronger=equal(new_lipschitz, R_Pi),
    trials=lambda draw: random_classifier(draw).updated({unit: draw.up_to(5)}),
)
def rescaling(proof: Proof) -> None:
    positive = proof.keep(proof.use(radius_positive))
    influences, reciprocals = [], []
    for side in PI.sides:
        r = side.radius(i)
        old, new = body_of(r), body_of(_RADII[r])
        with proof.each(i, 1, side.count) as radii:
            both_ways = (
                proof.attaining(old, new <= old / unit, bounds_each(new)),
                proof.attaining(new, old / unit <= new, bounds_each(old)),
            )
            goal = equal(_RADII[r], r / unit)
            proof.have("the same prototype is nearest", goal, *both_ways, r, _RADII[r])
        proof.keep(proof.derive(side.each(_RADII[r] > 0), radii, positive))
        each = side.each(equal(_rescaled(side.influence(x)), side.influence(x)))
        influences.append(termwise(proof.have("no influence changes", each, radii)))
        each = side.each(equal(1 / _RADII[r], unit * (1 / r)))
        reciprocals.append(summed(proof.have("each 1/r is multiplied by D", each, radii)))
    proof.have("add up the influences", equal(new_f(x), f(x)), *influences, f, new_f)
    goal = equal(new_lipschitz, unit * R_Pi)
    proof.have("add up the reciprocals", goal, *reciprocals, R_Pi, new_lipschitz)
