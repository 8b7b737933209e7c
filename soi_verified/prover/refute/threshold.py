"""Roughly, the value of a constant at which a claim starts to hold. This decides nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, product
from random import Random

from flint import arb

from soi_verified.kernel.syntax import implies
from soi_verified.kernel.terms import Term, substitute
from soi_verified.prover.refute.descent import descend
from soi_verified.prover.refute.structures import views
from soi_verified.prover.refute.views import Checked, region_of
from soi_verified.prover.search.numeric import Point, as_fraction, value
from soi_verified.prover.search.rewriting import uses

_SIZES = [10.0**k for k in range(-4, 7)]
_GRID = [*(-size for size in reversed(_SIZES)), *_SIZES]
_LARGEST = 1e9
_MOST_VIEWS = 6
_ROUNDS = 12


@dataclass(frozen=True)
class Threshold:
    """The claim seems to hold beyond `level`: above it if `way` is 1, and below it if −1."""

    level: Fraction
    way: int
    point: dict[Term, Fraction]  # where it is tightest


class TwoSided(Exception):
    """The claim seems to hold only between two values of the constant."""


def threshold(
    hypotheses: Sequence[Term], claim: Term, constant: Term, is_spent: Callable[[], bool]
) -> Threshold | None:
    """A hypothesis that uses the constant uses nothing else."""
    random, own = Random(0), [h for h in hypotheses if uses(h, constant)]
    fixed = [h for h in hypotheses if h not in own]
    cases = []
    for view, _ in zip(views([*fixed, claim]), range(_MOST_VIEWS), strict=False):
        without = replace(
            view, formulas=[*view.formulas[:-1], substitute(view.claim, {constant: 1})]
        )
        if (region := region_of(without)) is not None:
            drawn = (region.sample(random, spread) for spread in (1, 1, 3) * 20)
            cases += [(view.claim, region, [point for point in drawn if point is not None])]
    grid = [c for c in _GRID if all(value(h, {constant: arb(c)}) for h in own)]
    fails = [
        any(value(f, p | {constant: arb(c)}) is False for f, _, points in cases for p in points)
        for c in grid
    ]
    changes = [pair for pair in pairwise(zip(grid, fails, strict=True)) if pair[0][1] != pair[1][1]]
    # A constant in a divisor changes the verdict at 0 as well, which is not what is asked.
    if is_divisor := len(changes) > 1:
        changes = [(one, other) for one, other in changes if one[0] * other[0] > 0]
    if len(changes) > 1:
        raise TwoSided
    if not changes:
        return None
    (low, fails_low), (high, _) = changes[0]
    way, start = (1, low) if fails_low else (-1, high)
    climbs, sign = [], 1 if start > 0 else -1
    for turn, (formula, region, points) in product(range(_ROUNDS), cases):
        if turn and is_spent():
            break
        kept = implies(constant * sign > 0, formula) if is_divisor else formula
        climbs.append(_Climb(kept, constant, way, start))
        climbs[-1].run(region, random.sample(points, min(len(points), 4 if turn else 60)), random)
    best = max(climbs, key=lambda climb: way * climb.level)
    if best.point is None or not abs(best.level) < _LARGEST:
        return None
    point = {x: as_fraction(number) for x, number in best.point.items()}
    return Threshold(as_fraction(best.level), way, point)


class _Climb:
    """Moves a point so that the claim fails at ever more generous values of the constant."""

    def __init__(self, claim: Term, constant: Term, way: int, start: float) -> None:
        self.claim, self.constant, self.way = claim, constant, way
        self.level = arb(start)
        self.point: Point | None = None

    def run(self, region: Checked, points: Sequence[Point], random: Random) -> None:
        for point in points:
            self.margin(point)
        if self.point is not None:
            for _ in descend(region, self.claim, self.margin, self.point, random):
                pass

    def margin(self, point: Point) -> arb:
        """The less, the better. Only a point that beats the best so far is worth measuring."""
        if point is not self.point:
            if not self._fails(point, self.level):
                return arb.pos_inf()
            step = self.way * (abs(self.level) + 2**-20) * 2**-12
            while abs(self.level) < _LARGEST and self._fails(point, self.level + step):
                self.level, step = self.level + step, 4 * step
            while abs(step) > abs(self.level) * 2**-44 + 2**-60:
                step /= 2
                self.level += step * self._fails(point, self.level + step)
            self.point = point
        return -self.way * self.level

    def _fails(self, point: Point, level: arb) -> bool:
        return value(self.claim, point | {self.constant: level}) is False
