"""Arb's bisection on a box, and cutting one variable's range where bisection cannot reach.

It cannot reach a point where the two sides touch, a singular end, or infinity. The piece next to
such a place is made small enough for the sign of a derivative to settle it.
"""

from fractions import Fraction
from itertools import product
from math import ceil, floor

from flint import arb

from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.terms import REAL, Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.values import ball
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import as_fraction, is_zero, value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, variables
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.calculus.monotone import Form, anchors, forms

_MOST_VARIABLES = 8
_WORK = 0.1  # seconds for each variable, in the first round
_PLAIN = [as_term(Fraction(top, bottom)) for bottom in (1, 2, 3, 4) for top in range(-8, 9)]
_DOUBLINGS = (*range(8), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024)


def bisect(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le"):
        return None
    gap = (
        goal.formula.args[1]
        if goal.gap is not None
        else goal.formula.args[1] - goal.formula.args[0]
    )
    if not 0 < len(variables(gap)) <= _MOST_VARIABLES or any(
        t.op in ("abs", "min", "max") for t in subterms(gap)
    ):
        return None
    if any(x.sort is not REAL or not edges(goal.hypotheses, x) for x in variables(gap)):
        return None
    box = {}
    for x in variables(gap):
        low, high = _ends(goal, x)
        if low is None or high is None:
            return None
        box[x] = _rational(low, -1), _rational(high, 1)
    corners = (dict(zip(box, map(ball, ends), strict=True)) for ends in product(*box.values()))
    if not all(value(gap, point) > 0 for point in (*corners, *goal.context.samples(gap))):
        return None
    effort = goal.context.effort
    positive = bisection(gap, box, min(_WORK * len(box) * effort.stamina, effort.left()))
    return linear(goal.formula, apply(positive, goal.context.need(positive.conclusion.args[0])))


def cut_range(goal: Goal) -> Theorem | None:
    gap = goal.gap
    if gap is None or len(variables(gap)) != 1 or goal.depth < 1:
        return None
    (x,) = variables(gap)
    if not (shapes := forms(goal, x)):
        return None
    low, high = _ends(goal, x)
    for mark in (*anchors(goal, shapes[0]), *_PLAIN):
        at = value(mark, {})
        inside = (low is None or value(low, {}) < at) and (high is None or at < value(high, {}))
        if inside and at.is_finite() and is_zero(value(gap, {x: at})):
            return goal.by_cases(x <= mark, x >= mark)
    for end, other, side in ((low, high, -1), (high, low, 1)):
        if end is None or not value(gap, {x: value(end, {})}) > 0:
            point, is_promising = _cut(shapes, end, other, side)
            mark = as_term(point)
            near, far = (x <= mark, x >= mark)[::-side]
            return goal.by_cases(near, far, cost=0.5 if is_promising else 3)
    return None


def _cut(
    shapes: list[Form], end: Term | None, other: Term | None, side: int
) -> tuple[Fraction, bool]:
    """A point beyond which, towards the end, one of the forms is monotone in a way that helps.

    If there is none, any point, and False.
    """
    grid: list[Fraction]
    if end is None:
        start = Fraction(0) if other is None else Fraction(round(_rational(other, side)))
        grid = [start + side * 2**k for k in _DOUBLINGS]
    else:
        target = _rational(end, -side)
        width = Fraction(2) if other is None else abs(_rational(other, side) - target)
        grid = [target - side * width / 2**k for k in _DOUBLINGS[1:13]]
    for form in shapes:
        x = form.x
        outward = [side * value(form.slope, {x: ball(point)}) for point in grid]
        signs = [1 if slope > 0 else -1 if slope < 0 else 0 for slope in outward]
        last = next((sign for sign in reversed(signs) if sign), 0)
        at_end = arb.nan() if end is None else value(form.function, {x: value(end, {})})
        if last > 0 or (last < 0 and at_end.is_finite()):
            wrong = [position for position, sign in enumerate(signs) if sign == -last]
            return grid[min(wrong[-1] + 2 if wrong else 0, len(grid) - 1)], True
    return grid[2], False


def _ends(goal: Goal, x: Term) -> tuple[Term | None, Term | None]:
    """The best constant bounds on a variable that can be shown."""
    marks = [mark for mark in edges(goal.hypotheses, x) if not mark.symbols]
    marks = sorted((m for m in marks if value(m, {}).is_finite()), key=lambda m: value(m, {}).mid())
    seen = [point[x] for point in goal.context.samples(x)]
    if not seen:
        raise Stuck
    least, greatest = as_fraction(min(seen)), as_fraction(max(seen))
    lows = [*marks[::-1], as_term(floor(least)), as_term(floor(least) - 2)]
    highs = [*marks, as_term(ceil(greatest)), as_term(ceil(greatest) + 2)]
    low = next((mark for mark in lows if goal.context.show(mark <= x)), None)
    return low, next((mark for mark in highs if goal.context.show(x <= mark)), None)


def _rational(constant: Term, side: int) -> Fraction:
    """The constant, or a short rational just to one side of it."""
    if constant.op == "number":
        return Fraction(constant.data)
    return Fraction(round(as_fraction(value(constant, {})) * 10**5) + 2 * side, 10**5)
