"""§4.2: a cover of the class by step functions."""

from fractions import Fraction

import numpy as np
from soi_verified.proofs.spheres.classifier import radius_positive, value_range
from soi_verified.proofs.spheres.lipschitz import lipschitz
from soi_verified.proofs.spheres.parameters import *
from soi_verified.proofs.spheres.setting import *

from soi_verified.formulas import covering
from soi_verified.ledger import *

v = quantity("v", "a value of f")
h = quantity("h", "the grid's step and the net's scale; γ in §4.2")
reach = covering.grid_reach(TERMS, k, h)


def _random_value(draw: Draw) -> Example:
    bound = draw.integer(1, 9)
    return Example(
        {k: bound, h: bound * draw.between(Fraction(1, 20), 2), v: draw.between(-bound, bound)}
    )


@Claim(
    id="spheres.grid",
    where="§4.2",
    summary="The grid has 2⌈k/γ⌉ + 1 points, and one is within γ of any value in [−k, k].",
    given=[h > 0, abs(v) <= k],
    shows=all_of(
        equal(sum_over(i, -reach, reach, 1), covering.grid_size(TERMS, k, h)),
        between(-reach, floor(v / h), reach),
        abs(v - h * floor(v / h)) <= h,
    ),
    example=lambda: Example({k: 2, h: 1, v: -2}),
    stronger=between(1 - reach, floor(v / h), reach),
    trials=_random_value,
)
def grid(proof: Proof) -> None:
    inside = proof.have("in units of the step", between(-reach, v / h, reach))
    points = equal(sum_over(i, -reach, reach, 1), covering.grid_size(TERMS, k, h))
    proof.have("count the points", points, count(-reach, reach), inside)
    proof.have("rounding down stays in the grid", between(-reach, floor(v / h), reach), inside)
    proof.have("and moves by less than a step", abs(v - h * floor(v / h)) <= h)


snap = function("snap", "the point of the net chosen for a point", (POINT,), POINT)
level = floor(f(snap(x)) / h)
IN_CLASS = (*CLASSIFIER, equal(size, k), R_Pi <= R)
NET_OF_X = Named("the net has scale h", forall(z, d(z, snap(z)) <= h))
_error = abs(f(x) - h * level)


def _random_step_function(draw: Draw) -> Example:
    """Build a net greedily, and take for x a prototype, or where the step function is worst."""
    drawn = random_set(draw)
    example, values, distances = from_set(drawn), rough_values(drawn), drawn.space.rough_distances
    # The scale is above a distance that occurs, by more than floats can err.
    length = draw.one_of(np.unique(distances)[1:].tolist()) * draw.between(1, 2)
    step = Fraction(int(length * 10**7) + 2, 10**7)
    owners: list[int] = []
    for n, row in enumerate(distances):
        owners.append(next((near for near in dict.fromkeys(owners) if row[near] <= length), n))
    errors = abs(values - float(step) * np.floor(values[owners] / float(step)))
    chosen = {point: example.points[n] for point, n in zip(example.points, owners, strict=True)}
    worst = example.points[int(errors.argmax())]
    limits = {k: len(drawn.prototypes), R: example.values[R_Pi]}
    return example.updated(
        {snap: chosen.get, h: step, x: draw.one_of([worst, *drawn.prototypes[:1]]), **limits}
    )


def coarse_net() -> Example:
    example = on_the_line("0", "1", x="0", y="3/10")
    near = {example.values[x]: example.values[y]}
    return example.updated({snap: lambda z: near.get(z, z), h: Fraction(41, 100), k: 2, R: 2})


@Claim(
    id="spheres.approximation",
    where="§4.2",
    summary="A step function, from a γ-net of the space to the grid, is within (R + 1)γ of f.",
    given=[*IN_CLASS, h > 0, NET_OF_X],
    shows=between(-reach, level, reach) & (_error <= (R + 1) * h),
    example=coarse_net,
    stronger=_error <= R * h,
    trials=_random_step_function,
)
def approximation(proof: Proof) -> None:
    positive = proof.keep(proof.use(radius_positive))
    rounded = proof.use(grid, {v: f(snap(x))}, proof.use(value_range, {x: snap(x)}))
    sums = [summed(proof.derive(side.each(1 / side.radius(i) >= 0), positive)) for side in PI.sides]
    steep = proof.use(lipschitz, {y: snap(x)}), proof.have("R is not negative", R >= 0, *sums, R_Pi)
    moved = proof.have("snapping moves f by at most Rh", abs(f(x) - f(snap(x))) <= R * h, *steep)
    proof.have("add the two errors", _error <= (R + 1) * h, moved, rounded)


scale = covering.net_scale(R, gamma)
base = covering.cover_base(k, R, gamma)
_grid_size = covering.grid_size(TERMS, k, scale)


@Claim(
    id="spheres.cover-constant",
    where="Thm 4.2",
    summary="At step γ/(4(R + 1)) the error is γ/4, and the grid has at most 11k(R + 1)/γ points.",
    given=[MARGIN, R >= 0],
    shows=all_of(scale > 0, equal((R + 1) * scale, gamma / 4), between(1, _grid_size, base)),
    example=lambda: parameters(R=Fraction(1, 1000), gamma=2),
    stronger=_grid_size <= Fraction(99, 100) * base,
    trials=random_coarse_grid,
    loose=[_grid_size >= 1],
)
def cover_constant(proof: Proof) -> None:
    ratio = k * (R + 1) / gamma
    proof.have("rescale γ", (scale > 0) & equal((R + 1) * scale, gamma / 4))
    steps = proof.have("the grid reaches this far", equal(k / scale, 4 * ratio))
    large = proof.have("γ is at most k", ratio >= 1)
    proof.have("a ceiling adds less than 1", between(1, _grid_size, base), steps, large)


cover = Claim(
    id="spheres.cover",
    where="Thm 4.2",
    headline=True,
    summary="The class has a γ/4-cover of at most (11k(R + 1)/γ)^N functions, if they need not "
    "belong to the class.",
    coq=["theorem_4_2"],
    algebra=[lipschitz, grid, approximation, cover_constant],
)
