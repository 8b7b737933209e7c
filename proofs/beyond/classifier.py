"""Sharper facts about the discriminant."""

from collections.abc import Hashable
from dataclasses import replace

from soi_verified.proofs.spheres.classifier import (
    WITH_NEGATIVE,
    bound_total_influence,
    radius_positive,
)
from soi_verified.proofs.spheres.setting import *

from soi_verified.ledger import *


def _own_margin(side: Side) -> Term:
    value = f(side.center(j))
    return value >= 1 if side.sign > 0 else value <= -1


@Claim(
    id="beyond.range",
    where="§2",
    summary="−k⁻ ≤ f ≤ k⁺, so |f| ≤ k − 1; and each prototype has margin at least 1.",
    given=CLASSIFIER,
    shows=all_of(
        between(-k_neg, f(x), k_pos),
        abs(f(x)) <= size - 1,
        *(side.each(_own_margin(side), j) for side in PI.sides),
    ),
    example=lambda: on_the_line("0", "1", x="0"),
    stronger=abs(f(x)) < size - 1,
    trials=random_classifier,
)
def value_range(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    totals = [bound_total_influence(proof, side, x) for side in PI.sides]
    limits = proof.have("take the difference", between(-k_neg, f(x), k_pos), *totals, f)
    proof.have("both labels occur", abs(f(x)) <= size - 1, limits, size)
    for side, opposite in PI.side_and_opposite:
        point = side.center(j)
        with proof.each(j, 1, side.count):
            outside = generalize(i, at(bounds_each(body_of(opposite.radius(i))), j))
            goal = opposite.each(equal(opposite.influence(point), 0))
            silent = proof.have(
                "a prototype is outside each opposite sphere", goal, outside, opposite.radius
            )
            own = proof.detach(term_at_most_sum(side.total_influence(point), j))
            own = proof.have("and its own influence is 1", side.total_influence(point) >= 1, own)
            proof.have("so its margin is at least 1", _own_margin(side), summed(silent), own, f)


_attained = equal(abs(f(p(1)) - f(q(1))), R_Pi * d(p(1), q(1)))


def _one_of_each(draw: Draw) -> Example:
    drawn = random_set(draw)
    ends = drawn.prototypes[0], drawn.prototypes[-1]
    return from_set(replace(drawn, prototypes=ends, labels=(1, -1)))


@Claim(
    id="beyond.lipschitz-attained",
    where="Thm 4.1",
    summary="The constant R(Π) cannot be lowered: two opposite prototypes reach it between them.",
    given=[*CLASSIFIER, equal(k_pos, 1), equal(k_neg, 1)],
    shows=_attained,
    example=lambda: on_the_line("0", "1/3"),
    stronger="it is an equality, and Thm 4.1 rules out more",
    trials=_one_of_each,
)
def lipschitz_attained(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    gap = d(p(1), q(1))
    radii = [
        proof.have("the radius is their distance", equal(r, gap), r, single(body_of(r)))
        for r in (side.radius(1) for side in PI.sides)
    ]
    values = []
    for side in PI.sides:
        value = f(side.center(1))
        sums = map(single, body_of(value).args)
        values.append(
            proof.have("f at the prototype", equal(value, side.sign), value, *sums, *radii)
        )
    bound = proof.have("R(Π)", equal(R_Pi * gap, 2), R_Pi, *map(single, body_of(R_Pi).args), *radii)
    proof.have("compare", _attained, *values, bound)


WITH_POSITIVE = Prototypes("''", k_pos + 1, p, k_neg, q)
# For each label to add: the new set, its longer side, and the other side before and after.
_ADDITIONS = (
    (WITH_NEGATIVE, WITH_NEGATIVE.negative, PI.positive, WITH_NEGATIVE.positive),
    (WITH_POSITIVE, WITH_POSITIVE.positive, PI.negative, WITH_POSITIVE.negative),
)


def _untouched(longer: Side, before: Side, after: Side) -> Term:
    """x is outside the new sphere, and outside the old sphere of each prototype that shrank."""
    outside_new = d(x, longer.center(longer.count)) >= longer.radius(longer.count)
    shrank = after.radius(i) < before.radius(i)
    return outside_new & before.each(implies(shrank, d(x, before.center(i)) >= before.radius(i)))


_OUTSIDE_NEW = _untouched(*_ADDITIONS[0][1:]).args[0]


def _with_additions(example: Example, positive: Hashable, negative: Hashable) -> Example:
    plus, minus, metric = example.values[p], example.values[q], example.source
    added = WITH_NEGATIVE.values(plus, [*minus, negative], metric)
    added |= WITH_POSITIVE.values([*plus, positive], minus, metric)
    return example.updated({**added, q: [*minus, negative]})


def _random_addition(draw: Draw) -> Example:
    """Of a few points, x is where f changes most, outside the new negative sphere."""
    example = random_classifier(draw)
    free = ([z for z in example.points if z not in example.values[other]] for other in (q, p))
    added = _with_additions(example, *map(draw.one_of, free))
    candidates = [added.updated({x: draw.one_of(added.points)}) for _ in range(4)]
    change = abs(WITH_NEGATIVE.f(x) - f(x))
    return max(candidates, key=lambda each: (each.holds(_OUTSIDE_NEW), each.value(change)))


@Claim(
    id="beyond.new-prototype",
    where="§2",
    summary="Adding a prototype changes f, and so a label, only in the new sphere, or in the old "
    "sphere of an opposite prototype that shrank.",
    given=[*CLASSIFIER, WITH_NEGATIVE.valid, WITH_POSITIVE.valid],
    shows=all_of(*(implies(_untouched(*s), equal(new.f(x), f(x))) for new, *s in _ADDITIONS)),
    example=lambda: _with_additions(on_the_line("0", "1", x="1/3", y="1/8"), *line("0", "1/8")),
    stronger=implies(_OUTSIDE_NEW, equal(WITH_NEGATIVE.f(x), f(x))),
    trials=_random_addition,
)
def new_prototype(proof: Proof) -> None:
    proof.keep(proof.use(radius_positive))
    for (new, longer, before, after), shorter in zip(
        _ADDITIONS, (PI.negative, PI.positive), strict=True
    ):
        proof.keep(proof.use(radius_positive, new.in_place_of(PI)))
        step = generalize(i, extended(body_of(before.radius(i))))
        goal = before.each(after.radius(i) <= before.radius(i))
        shrink = proof.have(
            "opposite spheres can only shrink", goal, step, before.radius, after.radius
        )
        goal = shorter.each(equal(longer.influence(x), shorter.influence(x)))
        same = proof.have("the others are as before", goal, longer.radius, shorter.radius)
        with proof.supposing(_untouched(longer, before, after)):
            goal = before.each(equal(after.influence(x), before.influence(x)))
            kept = proof.have("no opposite influence at x changes", goal, shrink)
            last = extended(replace(longer, count=shorter.count).total_influence(x))
            facts = termwise(same), termwise(kept), last, new.f, f
            proof.have("and the new one is 0", equal(new.f(x), f(x)), *facts)
