"""§2: radii, influences and the discriminant."""

from dataclasses import replace
from fractions import Fraction

from soi_verified.proofs import contracts
from soi_verified.proofs.spheres.setting import *

from soi_verified.formulas import spheres
from soi_verified.ledger import *

APART = Named(
    "opposite prototypes are apart",
    PI.both_labels
    & PI.positive.each(PI.negative.each((d(p(i), q(j)) > 0) & (d(q(j), p(i)) > 0), j)),
)


@Claim(
    id="spheres.radius-positive",
    where="§2",
    summary="Every radius is positive, even if d is not a metric.",
    given=[APART],
    shows=all_of(*(side.each(side.radius(i) > 0) for side in PI.sides)),
    example=lambda: on_the_line("0", "1/1000"),
    stronger=PI.positive.each(PI.positive.radius(i) > Fraction(1, 1000)),
    trials=random_classifier,
)
def radius_positive(proof: Proof) -> None:
    for side in PI.sides:
        r = side.radius(i)
        with proof.each(i, 1, side.count):
            positive = proof.attaining(body_of(r), body_of(r) > 0)
            proof.have("the nearest opposite prototype is apart", r > 0, positive, r)


rho = quantity("rho", "any radius")


def _largest_free_ball(side: Side, opposite: Side) -> Term:
    r, distance = side.radius(i), d(side.center(i), opposite.center(j))
    free = opposite.each(distance >= r, j)
    largest = implies(opposite.each(distance >= rho, j), rho <= r)
    return all_of(r > 0, r <= 1, free, largest)


def _random_ball(draw: Draw) -> Example:
    example = random_classifier(draw)
    radii = [r for side in PI.sides for r in example.values[side.radius]]
    return example.updated({rho: draw.one_of(radii) * draw.between(Fraction(1, 2), 1)})


@Claim(
    id="spheres.radius",
    where="§2",
    summary="r(p) is positive, at most 1, and the largest radius whose open ball holds no "
    "opposite prototype.",
    given=[*CLASSIFIER, DIAMETER],
    shows=all_of(*(pair[0].each(_largest_free_ball(*pair)) for pair in PI.side_and_opposite)),
    example=lambda: on_the_line("0", "1").updated({rho: 1}),
    stronger=PI.positive.each(PI.positive.radius(i) < 1),
    trials=_random_ball,
)
def radius(proof: Proof) -> None:
    positive = proof.use(radius_positive)
    for side, opposite in PI.side_and_opposite:
        r, least = side.radius(i), body_of(side.radius(i))
        _, small, free, largest = _largest_free_ball(side, opposite).args
        with proof.each(i, 1, side.count):
            facts = [
                proof.have("r is a distance", small, r, proof.attaining(least, least <= 1)),
                proof.have("no opposite prototype is nearer", free, r, bounds_each(least)),
            ]
            with proof.supposing(largest.args[0]) as within:
                proof.have(
                    "one lies at distance r", rho <= r, r, proof.attaining(least, rho <= least)
                )
            proof.have("together", _largest_free_ball(side, opposite), positive, *facts, within)


near, far = quantity("t", "a distance from the prototype"), quantity("t'", "a larger distance")
r = quantity("r", "the prototype's radius")
s_near, s_far = (spheres.influence(TERMS, distance, r) for distance in (near, far))


def _two_distances(draw: Draw) -> Example:
    distance = draw.between(0, 1)
    return Example({r: draw.up_to(1), near: distance, far: draw.between(distance, 1)})


@Claim(
    id="spheres.influence",
    where="§2",
    summary="An influence lies in [0, 1], is positive exactly inside the sphere, and falls with "
    "distance.",
    given=[r > 0, between(0, near, far)],
    shows=all_of(
        between(0, s_near, 1),
        equal(s_near > 0, near < r),
        s_far <= s_near,
        implies((near < far) & (near < r), s_far < s_near),
    ),
    example=lambda: Example({r: Fraction(1, 2), near: Fraction(1, 2), far: 1}),
    stronger=implies(near <= r, s_near > 0),
    trials=_two_distances,
    checks=[
        contracts.confirmed(contracts.influence_range),
        contracts.broken(contracts.planted_fault),
    ],
)
def influence(proof: Proof) -> None:
    ratio = proof.have("the ratio is below 1 exactly inside", equal(near / r < 1, near < r))
    proof.have("the ratio grows with distance", between(0, near / r, far / r), ratio)


def bound_total_influence(proof: Proof, side: Side, point: Term) -> Theorem:
    """0 ≤ Σ sᵢ ≤ the number of prototypes on this side."""
    s = side.influence(point)
    low = proof.have("each influence is at least 0", side.each(s >= 0))
    high = proof.have("and at most 1", side.each(s <= 1))
    total = between(0, side.total_influence(point), side.count)
    return proof.have("add them up", total, summed(low), summed(high))


@Claim(
    id="spheres.range",
    where="§2",
    summary="|f| is at most k, the number of prototypes.",
    given=CLASSIFIER,
    shows=abs(f(x)) <= size,
    example=lambda: on_the_line("0", "1", x="0"),
    stronger=abs(f(x)) < size - 1,
    trials=random_classifier,
    checks=[contracts.confirmed(contracts.discriminant_range)],
)
def value_range(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    totals = [bound_total_influence(proof, side, x) for side in PI.sides]
    proof.have("take the difference", abs(f(x)) <= size, *totals, f, size)


WITH_NEGATIVE = Prototypes("'", k_pos, p, k_neg + 1, q)


def _shrunken_sphere() -> Example:
    before = on_the_line("0", "1", x="1/3", y="1/8")
    after = before.updated(WITH_NEGATIVE.values(line("0"), line("1", "1/8"), "euclidean"))
    caption = "on the line, Π⁺ = {0}, Π⁻ = {1}; a negative prototype is added at 1/8; x = 1/3"
    return replace(after, caption=caption)


new_prototype = Claim(
    id="spheres.new-prototype",
    where="§2",
    summary="A point whose label changes when a prototype is added lies in the new sphere.",
    given=[
        METRIC,
        DIAMETER,
        PI.valid,
        WITH_NEGATIVE.valid,
        Named("the label of x changes", (f(x) >= 0) & (WITH_NEGATIVE.f(x) < 0)),
    ],
    shows=d(x, q(k_neg + 1)) < WITH_NEGATIVE.negative.radius(k_neg + 1),
    example=_shrunken_sphere,
    finding=Finding(
        Kind.STATEMENT,
        "A new prototype also shrinks the spheres of opposite prototypes, and that can change "
        "labels outside its own sphere. Here f(1/3) goes from 1/3 to −1/3. No theorem uses the "
        "remark, but an incremental implementation that updates only the new sphere is wrong.",
        ["beyond.new-prototype"],
    ),
)
