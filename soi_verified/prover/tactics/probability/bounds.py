"""The classical inequalities between means. Each is found at one outcome, and integrated."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations, product

from soi_verified.kernel import rules
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.syntax import exp, expectation
from soi_verified.kernel.terms import KernelError, Term, body_at, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import expectation as laws
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import discharge_all
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import relations, replace, rewritten, uses
from soi_verified.prover.tactics.probability.outcome import (
    ONE,
    ZERO,
    Outcome,
    W,
    event_of,
    means,
    randoms,
    reduced,
)

Facts = list[Theorem]


def plain_bounds(outcome: Outcome, bodies: Sequence[Term]) -> Facts:
    """Each body against 0, against its extremes, and against each other body."""
    wanted: list[Term] = []
    for body in bodies:
        levels = [ZERO, ONE] if event_of(body) is not None else [ZERO, *outcome.extremes(body)]
        wanted += [formula for level in levels for formula in (level <= body, body <= level)]
    for f, g in permutations(bodies, 2):
        wanted += [f <= g, *([-f <= g] if g.op == "abs" else [])]
    wanted += [Term("le", event.args) for event in outcome.sure if event.op in ("lt", "le", "eq")]
    return _integrated(outcome, wanted)


def linearised(outcome: Outcome, gap: Term) -> Iterator[Facts]:
    """The gap is a function of means: put each one's body in its place, in the tangent there.

    If the gap is linear this compares its terms at each outcome, and if not it is Jensen's
    inequality. The second try is also level where each random variable is at its mean.
    """
    with suppress(KernelError):
        plain = outcome.plain(gap)
        slopes = {mean: derivative(plain, outcome.plain(mean)) for mean in means(gap)}
        steps = (outcome.named(s) * (body_at(mean, W) - mean) for mean, s in slopes.items())
        tangent = reduced(sum(steps, gap))
        yield _proved(outcome, tangent >= 0)
        centre = {x: expectation(W, x) for x in randoms(tangent) if outcome.finite(x)}
        tilts = [replace(_slope(outcome, tangent, x), centre) * (x - m) for x, m in centre.items()]
        if tilts and not any(uses(tilt.args[0], W) for tilt in tilts):
            yield _proved(outcome, reduced(tangent - sum(tilts, ZERO)) >= 0)


def levels_on(outcome: Outcome, event: Term, body: Term) -> Iterator[Term]:
    """The body's values on the border of an event."""
    for x in randoms(event)[:1]:
        for border in outcome.borders([event], x):
            with suppress(KernelError):
                if not uses(value := reduced(replace(body, {x: border})), W):
                    yield value


def markov(outcome: Outcome, bodies: Sequence[Term]) -> Iterator[Facts]:
    """A body against a step: its level on the border of an event, and an extreme beyond it."""
    for one, body in permutations(bodies, 2):
        if (event := event_of(one)) is not None and event_of(body) is None:
            for level in dict.fromkeys(levels_on(outcome, event, body)):
                ends = product(outcome.extremes(body), (one, 1 - one))
                steps = [level + (end - level) * side for end, side in ends]
                bounded = _integrated(outcome, [f for s in steps for f in (s <= body, body <= s)])
                yield [*_proved(outcome, level * one <= body), *bounded]


def cauchy_schwarz(outcome: Outcome, bodies: Sequence[Term]) -> Iterator[Facts]:
    """Between the bodies; between covariances; and for the part of a body on an event."""
    found = (
        _cauchy_schwarz(outcome, h, f, g)
        for h, (f, g) in product([*bodies, ONE], combinations([*bodies, ONE], 2))
        if h is not f and h is not g and outcome.show(laws.geometric_bound(h, f, g))
    )
    yield [fact for facts in found for fact in facts]
    squared = [x for x in randoms(*bodies) if outcome.finite(x) and outcome.finite(x**2)]
    indicators = [body for body in bodies if event_of(body) is not None]
    for x, y in (*combinations(squared, 2), *product(squared, indicators)):
        margins = [relation.args[1] - relation.args[0] for relation in relations(y)]
        sides = [m * part for m in margins for part in (y, 1 - y)]
        signs = _integrated(outcome, [f for side in sides for f in (side >= 0, side <= 0)])
        for u, v in ((x - expectation(W, x), y - expectation(W, y)), (x, y)):
            yield [*signs, *_cauchy_schwarz(outcome, u * v, u * u, v * v)]


def envelopes(outcome: Outcome, bodies: Sequence[Term]) -> Iterator[Facts]:
    """A curved function of one variable, against a chord, a tangent or a parabola."""
    for body in bodies:
        if body.op == "log" and outcome.finite(body.args[0]):
            mean = expectation(W, body)
            yield _proved(outcome, exp(mean) * (1 + body - mean) <= body.args[0])
        if len(own := randoms(body)) != 1 or body in own or event_of(body) is not None:
            continue
        if body.op == "exp" and outcome.finite(own[0]):
            yield from _hoeffding(outcome, body, own[0])
        for curve in _curves(outcome, body, own[0]) if outcome.finite(own[0]) else ():
            yield _proved(outcome, curve >= 0) or _proved(outcome, curve <= 0)


def _hoeffding(outcome: Outcome, body: Term, x: Term) -> Iterator[Facts]:
    """exp is below its chord, whose value at the mean Hoeffding's lemma bounds."""
    p, h, u = map(variable, "phu")
    for a, b in permutations(outcome.ends(x), 2):
        if outcome.show(a < b):
            with suppress(Stuck):
                bound = 1 - p + p * exp(h) <= exp(h * p + h**2 / 8)
                low, high = (replace(body.args[0], {x: end}) for end in (a, b))
                shifted = (1 - p) * exp(u) + p * exp(u + h) <= exp(u + h * p + h**2 / 8)
                within = [p >= 0, p <= 1]
                lemma = outcome.goal.prove(bound, given=within, keeping=())
                lemma = outcome.goal.prove(shifted, given=within, using=[lemma], keeping=())
                share = (expectation(W, x) - a) / (b - a)
                chord = (b - x) * exp(low) + (x - a) * exp(high) >= (b - a) * body
                general = discharge_all(within, lemma)
                instance = rules.instantiate(general, {p: share, h: high - low, u: low})
                inside = outcome.prove(instance.conclusion.args[0])
                yield [apply(instance, inside), *_proved(outcome, chord)]


def _curves(outcome: Outcome, body: Term, x: Term) -> Iterator[Term]:
    """Multiples of the body less a line or a parabola that meets it."""

    def at(term: Term, value: Term) -> Term:
        return replace(term, {x: value})

    ends = outcome.ends(x)
    for a, b in combinations(ends, 2):
        yield (b - x) * at(body, a) + (x - a) * at(body, b) - (b - a) * body
    with suppress(KernelError):
        slope, mean = _slope(outcome, body, x), expectation(W, x)
        yield body - at(body, mean) - at(slope, mean) * (x - mean)
        if outcome.finite(x**2):
            rest, bend = body - at(body, ZERO) - at(slope, ZERO) * x, _slope(outcome, slope, x)
            yield from (end**2 * rest - at(rest, end) * x**2 for end in ends)
            yield from (k * rest - at(bend, ZERO) * x**2 for k in (2, 1))


def _slope(outcome: Outcome, term: Term, x: Term) -> Term:
    return outcome.named(derivative(outcome.plain(term), outcome.plain(x)))


def _cauchy_schwarz(outcome: Outcome, h: Term, f: Term, g: Term) -> Facts:
    with suppress(Stuck):
        finite, equations = zip(*map(outcome.expanded, (h, f, g)), strict=True)
        sure = outcome.surely(outcome.prove(laws.geometric_bound(h, f, g), cost=1))
        fact = apply(laws.cauchy_schwarz(W, h, f, g), *finite, sure)
        return [rewritten(fact, {equation.conclusion.args[0]: equation for equation in equations})]
    return []


def _proved(outcome: Outcome, formula: Term) -> Facts:
    with suppress(Stuck, KernelError):
        return [outcome.integrated(outcome.prove(formula, cost=1))]
    return []


def _integrated(outcome: Outcome, formulas: Sequence[Term]) -> Facts:
    """Those of the formulas that plainly hold at the outcome, integrated."""
    found = []
    for theorem in filter(None, map(outcome.show, dict.fromkeys(formulas))):
        with suppress(Stuck, KernelError):
            found.append(outcome.integrated(theorem))
    return found
