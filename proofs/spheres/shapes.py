"""§2 suggests other shapes ψ(d/r) for the influence. Thm 4.1 carries over to them."""

from soi_verified.proofs.spheres.classifier import radius_positive
from soi_verified.proofs.spheres.lipschitz import distances_differ, steepest_pair
from soi_verified.proofs.spheres.setting import CLASSIFIER, PI, R_Pi, Side, d, i, on_the_line, x, y

from soi_verified.formulas.spheres import hinge
from soi_verified.ledger import *

psi = function("psi", "the shape of the influence", (REAL,))
slope = quantity("Lambda", "a Lipschitz constant of [ψ]₊")


def ratio(side: Side, point: Term) -> Term:
    return d(point, side.center(i)) / side.radius(i)


def shaped(side: Side, point: Term) -> Term:
    return hinge(TERMS, psi(ratio(side, point)))


def change(side: Side) -> Term:
    return abs(shaped(side, x) - shaped(side, y))


positive, negative = (sum_over(i, 1, side.count, shaped(side, x)) for side in PI.sides)
g = define("f_psi", "the discriminant with this shape", [x], positive - negative)
smooth = (s.each(change(s) <= slope * abs(ratio(s, x) - ratio(s, y))) for s in PI.sides)
shapes = [{psi: lambda z: 1 - z, slope: 1}, {psi: lambda z: 1 - z * z, slope: 2}]


@Claim(
    id="spheres.lipschitz-shape",
    where="§2, Thm 4.1",
    summary="With a Λ-Lipschitz influence [ψ(d/r)]₊, the discriminant is Λ·R(Π)-Lipschitz.",
    given=[*CLASSIFIER, slope >= 0, Named("[ψ]₊ is Lipschitz where it is used", all_of(*smooth))],
    shows=abs(g(x) - g(y)) <= slope * R_Pi * d(x, y),
    example=lambda: on_the_line("0", "1", x="0", y="1").updated(shapes[0]),
    stronger=abs(g(x) - g(y)) < slope * R_Pi * d(x, y),
    trials=lambda draw: steepest_pair(draw).updated(draw.one_of(shapes)),
)
def lipschitz_shape(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    triangle = distances_differ(proof, x, y)
    totals = []
    for side in PI.sides:
        step = side.each(change(side) <= slope * d(x, y) / side.radius(i))
        total = summed_distance(proof.have("each term moves little", step, triangle))
        totals += [proof.then("add them up", total), linearity(total.conclusion.args[1])]
    bound = abs(g(x) - g(y)) <= slope * R_Pi * d(x, y)
    proof.have("add the two labels' totals", bound, *totals, g, R_Pi)
