"""Random finite classification problems, which meet a hypothesis by construction.

The sample's points share a few rows of class probabilities, and so do the others. Bounds that
integrate are nearly met only where the rows are few, and the sample has little mass.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from soi_verified.formulas import neighbors
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT, RATIONAL
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.testing.draw import Draw
from soi_verified.testing.random_spaces import MetricSpace

Distribution = list[Fraction]
_UNEVEN = ("one", "any")
_SHAPES = ("level", "level", *_UNEVEN)


def random_problem(
    draw: Draw, space: MetricSpace, classes: int, hypothesis: Literal["H*", "H'"] | None = None
) -> FiniteProblem:
    """The sample is the first points of the space, and never all of them."""
    points = space.points
    stored = max(1, round(draw.between(0, len(points) - 1)))
    rule = NearestNeighbor(points[:stored], range(stored), space.metric)
    nearest = [int(index) for index in rule.nearest(points)]
    mirrored, share = draw.one_of([False, False, True]), draw.between(0, 2)
    # Level classes are their own mirror image.
    inside = _rows(draw, classes, _UNEVEN if mirrored else _SHAPES)
    outside = _rows(draw, classes, _SHAPES)
    probabilities = [inside[n % len(inside)] for n in range(stored)]
    for n in range(stored, len(points)):
        there = probabilities[nearest[n]]
        own = _mirror(there) if mirrored else outside[n % len(outside)]
        probabilities.append(_towards(there, own, min(share, Fraction(1))))
    lightness = draw.one_of([Fraction(1), Fraction(1, 30), Fraction(1, 1000), Fraction(0)])
    weights = [Fraction((1, 1, 2, 3, 30)[byte % 5]) for byte in draw.bytes(len(points))]
    weights[:stored] = [lightness * weight for weight in weights[:stored]]
    if hypothesis == "H*":
        _balance_covariances(weights, probabilities, nearest)
    elif hypothesis == "H'":
        probabilities = _limit_deviations(probabilities, nearest)
    return FiniteProblem(points, _normalized(weights), probabilities, range(stored), space.metric)


def _rows(draw: Draw, classes: int, shapes: Sequence[str]) -> list[Distribution]:
    """A few distributions. Their minor classes are level, or all but one are 0, or neither."""
    count, shape = draw.one_of([1, 1, 1, 2, 7]), draw.one_of(shapes)
    lead, shift = draw.between(0, 1), draw.one_of([0, 0, 1])
    choices, rows = draw.bytes(count * classes), []
    for n in range(count):
        first, *rest = choices[n * classes : (n + 1) * classes]
        minors = [1 if shape == "level" else 0 if shape == "one" else byte % 5 for byte in rest]
        minors[first % len(minors)] += shape != "level"
        row = _normalized([max(minors), *minors])
        certain = [Fraction(1), *[Fraction(0)] * len(minors)]
        row = _towards(row, certain, Fraction(first % 8, 8) if n else lead)
        turn = (shift + n) % classes
        rows.append(row[turn:] + row[:turn])
    return rows


def _mirror(row: Distribution) -> Distribution:
    """The same Bayes class, with the order of the minor classes' probabilities reversed."""
    *minors, major = sorted(range(len(row)), key=row.__getitem__)
    swapped = dict(zip([*minors, major], [*reversed(minors), major], strict=True))
    return [row[swapped[index]] for index in range(len(row))]


def _towards(start: Distribution, end: Distribution, share: Fraction) -> Distribution:
    return [a + share * (b - a) for a, b in zip(start, end, strict=True)]


def _normalized(weights: Sequence[Fraction | int]) -> Distribution:
    total = sum(weights)
    return [Fraction(weight, total) for weight in weights]


def _balance_covariances(
    weights: list[Fraction], probabilities: list[Distribution], nearest: list[int]
) -> None:
    """Where (H*) fails, make the points at fault lighter, until its integral is exactly 0."""
    terms = []
    for weight, here, index in zip(weights, probabilities, nearest, strict=True):
        major = here.index(max(here))
        a, b = (row[:major] + row[major + 1 :] for row in (here, probabilities[index]))
        terms.append(weight * neighbors.covariance(RATIONAL, a, b))
    gain, loss = sum(t for t in terms if t > 0), -sum(t for t in terms if t < 0)
    for index, term in enumerate(terms):
        if term < 0 and gain == 0:
            probabilities[index] = probabilities[nearest[index]]
        elif term < 0 and gain < loss:
            weights[index] *= Fraction(gain, loss)


def _limit_deviations(probabilities: list[Distribution], nearest: list[int]) -> list[Distribution]:
    """Move each point's probabilities towards its neighbour's, no further than (H′) needs."""
    classes = Exact(len(probabilities[0]))
    targets = [probabilities[index] for index in nearest]
    pairs = list(zip(targets, probabilities, strict=True))
    gaps = ([abs(a - b) for a, b in zip(*pair, strict=True)] for pair in pairs)
    deviations = [Exact(max(column)) for column in zip(*gaps, strict=True)]
    norm = neighbors.deviation_norm(EXACT, deviations)

    def limit(rows: list[Distribution]) -> Exact:
        worst = max(neighbors.local_bayes_risk(RATIONAL, row) for row in rows)
        return neighbors.norm_limit(EXACT, classes, Exact(worst))

    # The most that the sample's own points allow, which leaves (H′) nearly tight.
    most = Fraction(1)
    if norm > limit(targets):
        most = Fraction(int(999 * float(limit(targets)) / float(norm)), 1000)
    for share in (most, most * 2 / 3, most / 3, most / 8, most / 64):
        moved = [_towards(*pair, share) for pair in pairs]
        if share * norm <= limit(moved):
            return moved
    return targets
