"""§4.1: the discriminant is Lipschitz."""

from fractions import Fraction

import numpy as np
from soi_verified.proofs import contracts
from soi_verified.proofs.spheres.classifier import APART, radius, radius_positive
from soi_verified.proofs.spheres.parameters import R
from soi_verified.proofs.spheres.setting import *

from soi_verified.formulas.spheres import hinge
from soi_verified.ledger import *

a, b = quantity("a", "a real number"), quantity("b", "a real number")
_hinge_gap = abs(hinge(TERMS, a) - hinge(TERMS, b))


@Claim(
    id="spheres.hinge",
    where="Thm 4.1",
    summary="The hinge [·]₊ brings no two numbers further apart.",
    shows=_hinge_gap <= abs(a - b),
    example=lambda: Example({a: 1, b: 0}),
    stronger=_hinge_gap < abs(a - b),
    trials=lambda draw: Example({a: draw.between(-1, 1), b: draw.between(-1, 1)}),
    checks=[contracts.confirmed(contracts.hinge_lipschitz)],
)
def hinge_lipschitz(proof: Proof) -> None:
    proof.have("by cases on the two signs", _hinge_gap <= abs(a - b))


def distances_differ(proof: Proof, one: Term, other: Term) -> Theorem:
    triangle = proof.derive(TRIANGLE)
    gap = forall(z, abs(d(one, z) - d(other, z)) <= d(one, other))
    return proof.have(
        "the triangle inequality", gap, at(triangle, one, other), at(triangle, other, one)
    )


def steepest_pair(draw: Draw) -> Example:
    """A random classifier, with the x and y between which f is steepest.

    For a claim that does without the triangle inequality, the distances are then squared.
    """
    drawn = random_set(draw)
    example, values, distances = from_set(drawn), rough_values(drawn), drawn.space.rough_distances
    slopes = abs(values[:, None] - values) / (distances + np.eye(len(values)))
    one, other = (example.points[n] for n in divmod(int(slopes.argmax()), len(values)))
    if TRIANGLE not in draw.assumed:
        # The oracle takes only metrics, so f comes from its definition.
        metric = example.values[d]
        example = example.by_definition().updated({d: lambda u, v: metric(u, v) ** 2})
    return example.updated({x: one, y: other, R: example.value(R_Pi)})


_gap = abs(f(x) - f(y))


@Claim(
    id="spheres.lipschitz-pseudometric",
    where="§4.1",
    summary="The Lipschitz bound needs only symmetry, the triangle inequality and positive radii.",
    given=[Named("d is symmetric, with the triangle inequality", SYMMETRY & TRIANGLE), APART],
    shows=_gap <= R_Pi * d(x, y),
    example=lambda: on_the_line("0", "1", x="0", y="1"),
    stronger=_gap < R_Pi * d(x, y),
    trials=steepest_pair,
)
def pseudometric(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    triangle = distances_differ(proof, x, y)
    totals = []
    for side in PI.sides:
        step = abs(side.influence(x) - side.influence(y)) <= d(x, y) / side.radius(i)
        each = proof.have("each influence moves by at most d/rᵢ", side.each(step), triangle)
        totals.append(proof.then("add them up", summed_distance(each)))
    factored = [linearity(total.conclusion.args[1]) for total in totals]
    proof.have("add the two labels' totals", _gap <= R_Pi * d(x, y), *totals, *factored, f, R_Pi)


@Claim(
    id="spheres.lipschitz",
    where="Thm 4.1",
    headline=True,
    summary="In any metric space, f is Lipschitz with any constant R ≥ R(Π).",
    given=[*CLASSIFIER, R_Pi <= R],
    shows=_gap <= R * d(x, y),
    example=lambda: on_the_line("0", "1", x="0", y="1").updated({R: 2}),
    stronger=_gap < R * d(x, y),
    trials=steepest_pair,
)
def lipschitz(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    proof.have("R(Π) is at most R", _gap <= R * d(x, y), proof.use(pseudometric))


@Claim(
    id="spheres.lipschitz-floor",
    where="§2, §4.1",
    summary="In a space of diameter at most 1, R(Π) is at least k.",
    given=[*CLASSIFIER, DIAMETER],
    shows=size <= R_Pi,
    example=lambda: on_the_line("0", "1"),
    stronger=size < R_Pi,
    trials=random_classifier,
)
def lipschitz_floor(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    radii = proof.use(radius)
    each = [proof.have("1/r is at least 1", s.each(1 / s.radius(i) >= 1), radii) for s in PI.sides]
    proof.have("add them up", size <= R_Pi, *map(summed, each), size, R_Pi)


def _broken_triangle() -> Example:
    def dissimilarity(one: str, other: str) -> Fraction:
        return Fraction(0 if one == other else 1, 1 if {one, other} == {"p", "q"} else 4)

    values = {d: dissimilarity, k_pos: 1, k_neg: 1, p: ["p"], q: ["q"], x: "p", y: "y"}
    caption = "prototypes p and q with d(p, q) = 1; a point y at 1/4 from both; x = p"
    return Example(values, ["p", "q", "y"], caption)


dissimilarity = Claim(
    id="spheres.lipschitz-dissimilarity",
    where="§4.1, §6",
    summary="The Lipschitz bound holds without the triangle inequality.",
    given=[Named("d is a dissimilarity", POSITIVITY & SYMMETRY), DIAMETER, PI.valid],
    shows=_gap <= R_Pi * d(x, y),
    example=_broken_triangle,
    trials=steepest_pair,
    finding=Finding(
        Kind.HYPOTHESIS,
        "The authors say that their proof needs the triangle inequality. So does the theorem: do "
        "not apply the bounds to squared distances, cosine distances or other dissimilarities.",
        ["spheres.lipschitz-pseudometric"],
    ),
)
