"""The notation of §2: a metric space, and labelled prototypes in it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.formulas import spheres
from soi_verified.ledger import *
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.testing.random_spaces import (
    PrototypeSet,
    random_prototypes,
    random_space,
)

d = function("d", "the distance", (POINT, POINT))
x, y, z = (quantity(name, "a point", POINT) for name in "xyz")
i, j = variable("i", INT), variable("j", INT)
k_pos = quantity("k_pos", "the number of positive prototypes", INT)
k_neg = quantity("k_neg", "the number of negative prototypes", INT)
p = function("p", "the positive prototypes", (INT,), POINT)
q = function("q", "the negative prototypes", (INT,), POINT)

SYMMETRY = forall(x, forall(y, equal(d(x, y), d(y, x))))
POSITIVITY = forall(x, forall(y, (d(x, y) >= 0) & equal(equal(d(x, y), 0), equal(x, y))))
TRIANGLE = forall(x, forall(y, forall(z, d(x, z) <= d(x, y) + d(y, z))))
METRIC = Named("d is a metric", all_of(POSITIVITY, SYMMETRY, TRIANGLE))
DIAMETER = Named("the diameter is at most 1", forall(x, forall(y, d(x, y) <= 1)))


@dataclass(frozen=True)
class Side:
    """The prototypes of one label."""

    sign: int
    count: Term
    center: Symbol
    radius: Symbol

    def each(self, formula: Term, index: Term = i) -> Term:
        return for_each(index, 1, self.count, formula)

    def influence(self, point: Term) -> Term:
        """sᵢ at the point."""
        return spheres.influence(TERMS, d(point, self.center(i)), self.radius(i))

    def total_influence(self, point: Term) -> Term:
        return spheres.total_influence(TERMS, self.distances(point), self.radii)

    def distances(self, point: Term) -> Vector:
        return Vector(self.count, lambda index: d(point, self.center(index)))

    @property
    def radii(self) -> Vector:
        return Vector(self.count, self.radius)


class Prototypes:
    """A set Π with its radii, discriminant and R(Π). `mark` tells its symbols from another's."""

    def __init__(self, mark: str, positives: Term, p: Symbol, negatives: Term, q: Symbol) -> None:
        def side(sign: int, count: Term, center: Symbol, opposite: Vector) -> Side:
            name, label = ("r_pos", "positive") if sign > 0 else ("r_neg", "negative")
            distances = TERMS.map(lambda other: d(center(i), other), opposite)
            meaning = f"the radii of the {label} prototypes of Π{mark}"
            radius = define(name + mark, meaning, [i], spheres.radius(TERMS, distances))
            return Side(sign, count, center, radius)

        self.positive = plus = side(1, positives, p, Vector(negatives, q))
        self.negative = minus = side(-1, negatives, q, Vector(positives, p))
        self.sides = (plus, minus)
        self.side_and_opposite = ((plus, minus), (minus, plus))
        value = spheres.discriminant(
            TERMS, plus.distances(x), plus.radii, minus.distances(x), minus.radii
        )
        self.f = define("f" + mark, f"the discriminant of Π{mark}", [x], value)
        bound = spheres.lipschitz_bound(TERMS, plus.radii, minus.radii)
        self.lipschitz = define("R_Pi" + mark, f"R(Π{mark})", [], bound)()
        self.both_labels = (positives >= 1) & (negatives >= 1)
        disjoint = plus.each(minus.each(~equal(p(i), q(j)), j))
        meaning = f"Π{mark} has both labels, and no point under both"
        self.valid = Named(meaning, self.both_labels & disjoint)

    def in_place_of(self, other: "Prototypes") -> dict[Term, Operand]:
        """The values that turn a claim about the other set into one about this set."""
        values: dict[Term, Operand] = {other.f(x): self.f(x), other.lipschitz: self.lipschitz}
        for theirs, ours in zip(other.sides, self.sides, strict=True):
            values |= {theirs.count: ours.count, theirs.center(i): ours.center(i)}
            values[theirs.radius(i)] = ours.radius(i)
        return values

    def values(
        self, positive: Sequence[Any], negative: Sequence[Any], metric: Any
    ) -> dict[Any, Any]:
        """The oracle's values for this set's symbols."""
        labels = [1] * len(positive) + [-1] * len(negative)
        model = SphereClassifier([*positive, *negative], labels, metric)
        return {
            self.positive.center: list(positive),
            self.negative.center: list(negative),
            self.positive.radius: model.radii[: len(positive)],
            self.negative.radius: model.radii[len(positive) :],
            self.f: cache(model.discriminant),
            self.lipschitz: model.lipschitz_bound,
            d: cache(model.metric.distance),
        }


PI = Prototypes("", k_pos, p, k_neg, q)
f, R_Pi = PI.f, PI.lipschitz
size = define("k_Pi", "k, the number of prototypes", [], k_pos + k_neg)()
CLASSIFIER = (METRIC, PI.valid)


def classifier(
    positive: Sequence[Hashable],
    negative: Sequence[Hashable],
    points: Sequence[Hashable],
    metric: Any,
) -> Example:
    counts = {k_pos: len(positive), k_neg: len(negative)}
    sizes = {"points": len(points), "prototypes": len(positive) + len(negative)}
    values = counts | PI.values(positive, negative, metric)
    return Example(values, points, source=metric, sizes=sizes)


def line(*places: str) -> list[tuple[Fraction]]:
    return [(Fraction(place),) for place in places]


def on_the_line(positive: str, negative: str, **named: str) -> Example:
    """Prototypes in [0, 1], written like "0 1/2", and any of the points x, y and z."""
    plus, minus = line(*positive.split()), line(*negative.split())
    others = dict(zip(named, line(*named.values()), strict=True))
    points = sorted({*plus, *minus, *others.values()})
    example = classifier(plus, minus, points, "euclidean")
    values = {point: others[point.data.name] for point in (x, y, z) if point.data.name in others}
    sets = f"Π⁺ = {{{', '.join(positive.split())}}}, Π⁻ = {{{', '.join(negative.split())}}}"
    caption = ", ".join([f"on the line, {sets}", *(f"{n} = {at}" for n, at in named.items())])
    return replace(example.updated(values), caption=caption)


@shared(14)
def random_set(draw: Draw) -> PrototypeSet:
    """Up to 50 prototypes, among up to 250 points."""
    prototypes = draw.size(2, 18, 50)
    return random_prototypes(
        draw, random_space(draw, prototypes + draw.size(0, 4, 200)), prototypes
    )


@lru_cache(maxsize=512)
def from_set(drawn: PrototypeSet) -> Example:
    labelled = list(zip(drawn.prototypes, drawn.labels, strict=True))
    positive, negative = ([point for point, b in labelled if b == sign] for sign in (1, -1))
    return classifier(positive, negative, drawn.space.points, drawn.space.metric)


@lru_cache(maxsize=512)
def rough_values(drawn: PrototypeSet) -> NDArray[np.float64]:
    """f at each point of the space, in floats, for choosing points."""
    model = SphereClassifier(drawn.prototypes, drawn.labels, drawn.space.metric)
    return model.enclose(drawn.space.points, width=1e-4)[0]


def random_classifier(draw: Draw) -> Example:
    """Random prototypes, and a point x: any one, or that where |f| is largest."""
    drawn = random_set(draw)
    points = drawn.space.points
    deepest = points[int(abs(rough_values(drawn)).argmax())]
    return from_set(drawn).updated({x: draw.one_of([draw.one_of(points), deepest])})
