"""Points at which a claim seems to fail: random ones, and local descent from the closest."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from random import Random

from flint import arb

from soi_verified.kernel.terms import INT, Term, variable
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.numeric import Point, value
from soi_verified.prover.search.polynomials import zeros
from soi_verified.prover.search.rewriting import relations, signed_summands, variables
from soi_verified.prover.search.sampling import Region, rounded

Margin = Callable[[Point], arb]

_SPREADS = (1, 1, 3, 1, 3, 8, 3, 30, 1, 3, 8, 200)
_WHOLE = variable("the integer", INT)
_BLOCK = 2000
_LARGEST = arb(10) ** 1000
_LONG = (200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000)


def explore(region: Region, claim: Term, random: Random) -> Iterator[Point | None]:
    """Yield the points where the claim is not seen to hold, and None after each piece of work."""
    margins = [margin for relation in relations(claim) for margin in _margins(relation)]
    for turn in count():
        points = []
        for spread in _SPREADS * (4 if region.variables else 0) or (1,):
            if (point := region.sample(random, spread)) is not None:
                points.append(point)
            yield None if point is None or value(claim, point) else point
        if not region.variables:
            return
        if points and margins:
            margin = margins[turn % len(margins)]
            scored = [(score, p) for p in points if (score := margin(p)).is_finite()]
            scored.sort(key=lambda pair: pair[0])
            if scored:
                start = scored[int(len(scored) * random.random() ** 3)][1]
                yield from descend(region, claim, margin, start, random)
        if points and turn:
            yield from _consecutive(region, claim, points[0], turn - 1)
        if points and region.lengths and turn in (1, 3):
            for length in _LONG[: 7 if turn == 1 else None]:
                point = points[0] | dict.fromkeys(region.lengths, arb(length))
                fails = (
                    all(value(h, point) for h in region.hypotheses) and value(claim, point) is False
                )
                yield point if fails else None


def _consecutive(region: Region, claim: Term, point: Point, turn: int) -> Iterator[Point | None]:
    """A floor leaves no slope to descend, so try the integers in order, a block each turn."""
    whole = [x for x in region.variables if x.sort is INT]
    if (
        len(whole) != 1
        or region.lengths
        or not any(t.op in ("floor", "ceil") for t in subterms(claim))
    ):
        return
    for number in range(turn * _BLOCK, (turn + 1) * _BLOCK):
        moved = point | {whole[0]: arb(number)}
        if value(claim, moved) is False and region.contains(moved):
            yield moved
        elif number % 8 == 0:
            yield None


def _margins(relation: Term) -> list[Margin]:
    """Measures of how far a comparison is from failing."""
    left, right = relation.args
    terms = [term for _, term in signed_summands(right - left)]
    gap = right - left if relation.op != "eq" else abs(right - left)
    scales = (
        [abs(left) + abs(right)]
        if "number" not in (left.op, right.op) or (left.data != 0 != right.data)
        else []
    )
    measures = [
        *(gap / scale for scale in scales),
        gap,
        gap / sum(map(abs, terms[1:]), abs(terms[0])),
    ]

    def margin(measure: Term) -> Margin:
        def at(point: Point) -> arb:
            number = value(measure, point)
            return number.mid() if number.rel_accuracy_bits() > 20 else arb.nan()

        return at

    return list(map(margin, measures))


def descend(
    region: Region, claim: Term, margin: Margin, point: Point, random: Random
) -> Iterator[Point | None]:
    """Take random steps of a size that adapts, and repeat one that helps at twice the length."""
    best, size, idle = margin(point), 0.3, 0
    move: Callable[[Point], Point] | None = None
    for _ in range(400 if not region.lengths else 60):
        move = move or _move(region, point, size * 10 ** random.uniform(-1.5, 1), random)
        moved = _repaired(region, move(point), random)
        if moved and (beside := [*_beside_a_jump(region, claim, moved, random)]):
            moved = min([moved, *beside], key=margin)
        score = margin(moved) if moved else arb.nan()
        if moved and score < best:
            move = _twice(move) if idle == 0 and random.random() < 0.5 and size < 1 else None
            point, best, size, idle = moved, score, min(size * 1.6, 1), 0
            yield None if value(claim, point) else point
        else:
            move, size, idle = None, size * 0.88, idle + 1
            if idle > 40:
                return
            yield None


def _beside_a_jump(region: Region, claim: Term, point: Point, random: Random) -> Iterator[Point]:
    """A floor's extremes are next to its jumps, so move one variable to each side of one."""
    if jumps := _jumps(claim):
        inside, x, root = random.choice(jumps)
        at = value(root, point | {_WHOLE: rounded(_WHOLE, value(inside, point))}).mid()
        nudge = (abs(at) + 2**-20) * 2 ** -random.choice((10, 24))
        for number in (at - nudge, at, at + nudge):
            if region.contains(moved := point | {x: number.mid()}):
                yield moved


@lru_cache(maxsize=64)
def _jumps(claim: Term) -> list[tuple[Term, Term, Term]]:
    """What is rounded, a real variable, and its value where that is the integer `_WHOLE`."""
    insides = [term.args[0] for term in subterms(claim) if term.op in ("floor", "ceil")]
    return [
        (inside, x, root)
        for inside in insides
        for x in variables(inside)
        if x.sort is not INT
        for root in zeros(inside - _WHOLE, x)
    ]


def _twice(move: Callable[[Point], Point]) -> Callable[[Point], Point]:
    return lambda point: move(move(point))


def _move(region: Region, point: Point, size: float, random: Random) -> Callable[[Point], Point]:
    names = region.variables
    chosen = names if random.random() < 0.4 else [random.choice(names)]
    shared, kind = random.gauss(0, size), random.random()
    steps = {x: shared if kind % 0.1 < 0.04 else random.gauss(0, size) for x in chosen}
    centres = {}
    for x in chosen:
        marks = [
            *(value(edge, point) for edge in region.edges[x]),
            *(point[y] for y in names if y is not x),
        ]
        centres[x] = random.choice(marks).mid() if marks and kind < 0.3 else arb(0)

    def move(start: Point) -> Point:
        moved = dict(start)
        for x, step in steps.items():
            old = start[x]
            if kind > 0.8:
                new = old + step * (4 if x.sort is INT else 1)
            else:
                reach = 1 + abs(float(abs(old).log())) if kind > 0.65 and old != 0 else 1
                new = centres[x] + (old - centres[x]) * arb(min(step * reach, 200)).exp()
            moved[x] = rounded(x, new.mid())
        return moved

    return move


def _repaired(region: Region, point: Point, random: Random) -> Point | None:
    """The point, or one moved onto an edge so as to meet the hypotheses."""
    if not all(abs(number) < _LARGEST for number in point.values()) or region.is_long(point):
        return None
    if region.contains(point):
        return point
    for hypothesis in region.hypotheses:
        if not value(hypothesis, point) and (options := region.repairs(hypothesis)):
            x, edge = random.choice(options)
            point = point | {x: rounded(x, value(edge, point))}
    return point if region.contains(point) else None
