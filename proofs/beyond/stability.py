"""How far f moves when the prototypes do."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from soi_verified.proofs.lemmas import compare_quotient
from soi_verified.proofs.spheres.classifier import radius_positive
from soi_verified.proofs.spheres.lipschitz import distances_differ
from soi_verified.proofs.spheres.setting import *

from soi_verified.formulas import spheres
from soi_verified.ledger import *

eps = quantity("epsilon", "how far a prototype may move")
t, t_moved = quantity("t", "the distance to a prototype"), quantity("t'", "that after the move")
r, r_moved = quantity("r", "its radius"), quantity("r'", "that after the move")


def _unless_vanished(distance: Term, radius: Term) -> Term:
    return if_else(radius > 0, spheres.influence(TERMS, distance, radius), 0)


_after = _unless_vanished(t_moved, r_moved)
_change = abs(spheres.influence(TERMS, t, r) - _after)


def _random_move(draw: Draw) -> Example:
    """The point ends inside the new sphere, on its edge, or beyond."""
    radius = draw.up_to(1)
    step = radius * draw.up_to(Fraction(1, 2))
    resized = radius + 2 * step * draw.between(-1, 1)
    moved = resized * draw.between(0, 1) * draw.one_of([1, 1, 2])
    distance = abs(moved + step * draw.between(-1, 1))
    return Example({eps: step, t: distance, t_moved: moved, r: radius, r_moved: resized})


@Claim(
    id="beyond.influence-stability",
    where="§2",
    summary="If a distance moves by ε and the radius r by 2ε, the influence moves by at most 3ε/r. "
    "A sphere that vanishes has no influence.",
    given=[
        t >= 0,
        t_moved >= 0,
        r > 0,
        r_moved >= 0,
        abs(t - t_moved) <= eps,
        abs(r - r_moved) <= 2 * eps,
    ],
    shows=_change <= 3 * eps / r,
    example=lambda: Example(
        {
            eps: Fraction(1, 10),
            t: Fraction(7, 10),
            t_moved: Fraction(4, 5),
            r: 1,
            r_moved: Fraction(4, 5),
        }
    ),
    stronger=_change < 3 * eps / r,
    trials=_random_move,
)
def influence_stability(proof: Proof) -> None:
    before, depth = spheres.influence(TERMS, t, r), spheres.hinge(TERMS, r - t)
    depth_after = spheres.hinge(TERMS, r_moved - t_moved)
    goal = equal(r * before, depth) & equal(r_moved * _after, depth_after) & between(0, _after, 1)
    cleared = proof.have("clear the denominators", goal)
    resized = proof.have(
        "at most 2ε comes from the radius", abs((r - r_moved) * (1 - _after)) <= 2 * eps, cleared
    )
    together = proof.have(
        "and ε from the distance", abs(r * before - r * _after) <= 3 * eps, cleared, resized
    )
    signed = proof.derive(equal(r * _change, together.conclusion.args[0]))
    divided = proof.detach(compare_quotient(3 * eps, r, _change))
    proof.then("divide by r", follows(_change <= 3 * eps / r, together, signed, divided))


p_moved = function("p_moved", "the positive prototypes after the move", (INT,), POINT)
q_moved = function("q_moved", "the negative prototypes after the move", (INT,), POINT)
MOVED = Prototypes("_moved", k_pos, p_moved, k_neg, q_moved)
_PAIRS = list(zip(PI.sides, MOVED.sides, strict=True))
NEAR = Named(
    "each prototype moves by at most ε",
    all_of(*(old.each(d(old.center(i), new.center(i)) <= eps) for old, new in _PAIRS)),
)


def _moved_influence(side: Side) -> Term:
    return _unless_vanished(d(x, side.center(i)), side.radius(i))


_positive, _negative = (sum_over(i, 1, side.count, _moved_influence(side)) for side in MOVED.sides)
f_after = define(
    "f_after",
    "f after the move, where a sphere that vanished has no influence",
    [x],
    _positive - _negative,
)
_drift = abs(f(x) - f_after(x))


def _random_moves(draw: Draw) -> Example:
    return draw.one_of([_jumps, _slides])(draw)


def _jumps(draw: Draw) -> Example:
    """Some prototypes go to their nearest other point."""
    example, restless = random_classifier(draw), draw.integer(1, 256)
    plus, minus, distance = example.values[p], example.values[q], example.values[d]
    choices = dict(zip(example.points, draw.bytes(len(example.points)), strict=True))

    def nearby(point: Hashable) -> Hashable:
        others = [other for other in example.points[:8] if other != point]
        return min(others, key=partial(distance, point)) if choices[point] < restless else point

    new_plus, new_minus = list(map(nearby, plus)), list(map(nearby, minus))
    farthest = max(map(distance, plus + minus, new_plus + new_minus))
    moved = example.updated({p_moved: new_plus, q_moved: new_minus, eps: farthest})
    if set(new_plus) & set(new_minus):
        return moved
    return moved.updated(MOVED.values(new_plus, new_minus, example.source))


def _on_a_line(
    counts: Sequence[int], gap: Fraction, shifts: Sequence[Fraction], at_x: Fraction
) -> Example:
    """The positive prototypes are at 0 and the negative ones at `gap`. Each label is shifted."""
    before = [Fraction(0), gap]
    after = [place + shift for place, shift in zip(before, shifts, strict=True)]
    old, new = (
        [[(place,)] * n for place, n in zip(places, counts, strict=True)]
        for places in (before, after)
    )
    example = classifier(
        old[0], old[1], [(place,) for place in sorted({*before, *after, at_x})], "euclidean"
    )
    values = {**MOVED.values(new[0], new[1], "euclidean"), eps: max(map(abs, shifts)), x: (at_x,)}
    caption = (
        f"on the line, {counts[0]} positive prototypes go from 0 to {after[0]}, "
        f"and {counts[1]} negative from {gap} to {after[1]}; x = {at_x}"
    )
    return replace(example.updated(values), caption=caption)


def _slides(draw: Draw) -> Example:
    """In a random space every move is a long one, and the bound is far from tight."""
    total, gap, step = draw.size(2, 30, 50), draw.up_to(1), draw.up_to(Fraction(1, 20))
    positives = round(draw.between(1, total - 1))
    there, back = shifts = [gap * draw.between(-step, step) for _ in range(2)]
    # Both discriminants are piecewise linear, so they differ most at a centre or an edge.
    centres = draw.one_of([(Fraction(0), gap), (there, gap + back)])
    kink = draw.one_of(centres) + draw.integer(-1, 1) * (centres[1] - centres[0])
    return _on_a_line([positives, total - positives], gap, shifts, kink)


def _squeeze() -> Example:
    """The positive prototypes move away from x, and the negative one comes nearer."""
    step = Fraction(1, 20)
    return _on_a_line([20, 1], Fraction(1, 2), [step, -step], Fraction(-7, 20))


def _radius_grows_little(
    proof: Proof, one: Side, other: Side, facing: tuple[Side, Side]
) -> Theorem:
    """One radius is at most 2ε above the other, by the prototype that sets the other."""
    triangle, (near, far) = proof.derive(TRIANGLE), facing
    detour = at(triangle, one.center(i), other.center(i), near.center(j))
    detour = conjoin(detour, at(triangle, other.center(i), far.center(j), near.center(j)))
    path = one.radius(i) <= d(other.center(i), far.center(j)) + 2 * eps
    with proof.each(j, 1, near.count) as short:
        below = bounds_each(body_of(one.radius(i)))
        proof.have("by way of the other prototypes", path, detour, below, one.radius(i))
    least = body_of(other.radius(i))
    bound = proof.attaining(least, one.radius(i) <= least + 2 * eps, short)
    return proof.derive(one.radius(i) <= other.radius(i) + 2 * eps, bound, other.radius(i))


@Claim(
    id="beyond.stability",
    where="§2",
    summary="Moving each prototype by at most ε moves f by at most 3ε·R(Π), everywhere, even if "
    "opposite prototypes meet.",
    given=[*CLASSIFIER, NEAR],
    shows=(_drift <= 3 * eps * R_Pi) & implies(MOVED.valid.formula, equal(f_after(x), MOVED.f(x))),
    example=_squeeze,
    stronger=_drift <= Fraction(14, 5) * eps * R_Pi,
    trials=_random_moves,
)
def stability(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    totals = []
    for (old, new), opposite in zip(_PAIRS, reversed(_PAIRS), strict=True):
        with proof.each(i, 1, old.count) as terms:
            both_ways = (
                _radius_grows_little(proof, old, new, opposite),
                _radius_grows_little(proof, new, old, opposite[::-1]),
            )
            goal = abs(old.radius(i) - new.radius(i)) <= 2 * eps
            radii = proof.have("the radius moves by at most 2ε", goal, *both_ways)
            triangle = distances_differ(proof, old.center(i), new.center(i))
            values = {
                t: d(x, old.center(i)),
                t_moved: d(x, new.center(i)),
                r: old.radius(i),
                r_moved: new.radius(i),
            }
            least = body_of(new.radius(i))
            length = proof.derive(
                new.radius(i) >= 0, new.radius(i), proof.attaining(least, least >= 0)
            )
            bound = proof.use(influence_stability, values, radii, triangle, length)
            proof.have(
                "so each influence moves little",
                abs(old.influence(x) - _moved_influence(new)) <= 3 * eps / old.radius(i),
                bound,
            )
        total = proof.then("add them up", summed_distance(terms.theorem))
        totals += [total, linearity(total.conclusion.args[1])]
    proof.have("add the two labels' totals", _drift <= 3 * eps * R_Pi, *totals, f, f_after, R_Pi)

    with proof.supposing(MOVED.valid.formula):
        positive = proof.use(radius_positive, MOVED.in_place_of(PI))
        same = [
            termwise(proof.derive(s.each(equal(_moved_influence(s), s.influence(x))), positive))
            for s in MOVED.sides
        ]
        proof.have(
            "then no sphere vanishes", equal(f_after(x), MOVED.f(x)), *same, f_after, MOVED.f
        )
    proof.keep(discharge(MOVED.valid.formula, positive))
