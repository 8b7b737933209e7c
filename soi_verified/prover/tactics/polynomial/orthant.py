"""Rational inequalities: change to coordinates that are only ≥ 0, and subdivide their orthant."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from math import comb

from flint import fmpq

from soi_verified.kernel import rules
from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.subdivision import Cut, subdivision
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import Term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import is_opaque
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import (
    Stuck,
    degrees,
    is_rational,
    product,
    raised,
    term_of,
)
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, uses, variables
from soi_verified.prover.tactics.polynomial.algebra import cleared, equate_given, unscaled
from soi_verified.prover.tactics.polynomial.charts import (
    Chart,
    Step,
    by_degree,
    charts,
    first_chart,
    used,
)
from soi_verified.prover.tactics.polynomial.raising import Part, by_raising

_MOST_CHARTS = 3
_MOST_FREE = 3
_LONGEST_FACTOR = 20  # past which it is quicker to keep one than to prove its sign
_WORK = 0.8  # seconds for one chart, in the first round
_MOST_MONOMIALS = 1_000_000  # at the degree as written, before anything cancels


def by_subdivision(goal: Goal, large: bool) -> Theorem | None:
    """For a comparison of rational functions, or a disjunction of such.

    `large` picks the goals whose degree the solver is slow at; otherwise the rest.
    """
    options = goal.formula.args if goal.formula.op == "or" else (goal.formula,)
    if not goal.formula.symbols or not all(
        o.op in ("lt", "le") and is_rational(o) for o in options
    ):
        return None
    size, degree = extent(options)
    has_high_power = any(map(is_opaque, subterms(goal.formula)))
    if (1 < size < 5 and degree * size > 16 and not has_high_power) != large:
        return None
    if comb(degree + size - 1, size - 1) > _MOST_MONOMIALS:
        return None
    for position in range(_MOST_CHARTS):
        with goal.context.effort.at_most(_WORK * goal.context.effort.stamina), suppress(Stuck):
            return _by_signs(goal, options, position)
    raise Stuck


def extent(options: Sequence[Term]) -> tuple[int, int]:
    """The number of variables in some comparisons, and their degree as written."""
    gaps = [option.args[1] - option.args[0] for option in options]
    return len(variables(*gaps)), max(max(degrees(gap)) for gap in gaps)


def _by_signs(goal: Goal, options: Sequence[Term], position: int) -> Theorem:
    """Use the chart at this position, once for each sign of the variables that it leaves free."""
    first = first_chart(goal.context, [side for option in options for side in option.args])
    if (chart := next(islice(charts(first), position, None), None)) is None:
        raise Stuck
    free = [x for j, x in enumerate(first.terms) if j not in chart.signed and uses(goal.formula, x)]
    if not free:
        tops = [cleared(goal.context, first.field, o.args[1] - o.args[0]) for o in options]
        return _in_chart(goal, chart, options, tops)
    cases = free[0] >= 0, free[0] <= 0
    if len(free) > _MOST_FREE or any(case in goal.hypotheses for case in cases):
        raise Stuck
    proofs = [rules.discharge(c, _by_signs(goal.assuming(c), options, position)) for c in cases]
    return linear(goal.formula, *proofs)


def _in_chart(
    goal: Goal, chart: Chart, options: Sequence[Term], tops: Sequence[tuple[Polynomial, Term]]
) -> Theorem:
    """Each option's gap, times a positive scale, is a square times a polynomial in the chart."""
    from soi_verified.prover.tactics.polynomial import cuts  # NumPy is slow to load

    def choose(piece: list[Polynomial]) -> Cut:
        goal.context.effort.left()
        return cuts.choose(piece)

    readings = []
    for option, (p, scale) in zip(options, tops, strict=True):
        for position, step in enumerate(chart.steps):
            if (moved := step.applied(p)) is None:
                if len(options) > 1 or position < len(chart.steps) - 1:
                    raise Stuck
                return _by_residues(goal, chart, step, p, scale)
            p, power = moved
            scale = scale / raised(step.divisor, power) if power else scale
        is_strict = option.op == "lt"
        outside, p = _factored(goal, chart, p, is_strict)
        if not chart.signed.issuperset(used(p)) or len(p) > _longest(goal):
            raise Stuck
        readings.append((p, _spare(goal, chart, p) if is_strict else 0 * p, scale * outside))
    names = [variable(f"t{j:02}") for j in range(len(chart.terms))]
    rests = [term_of(p - spare, names) for p, spare, _ in readings]
    general = subdivision(rests, choose)
    meanings = dict(zip(names, chart.terms, strict=True))
    instance = rules.instantiate(general, meanings)
    holds = apply(instance, goal.context.need(instance.conclusion.args[0]))
    signs, facts = holds.conclusion.args if len(options) > 1 else [holds.conclusion], []
    for option, sign, (_, spare, scale) in zip(options, signs, readings, strict=True):
        gap, rest, extra = (
            option.args[1] - option.args[0],
            sign.args[1],
            term_of(spare, chart.terms),
        )
        same = equate_given(goal.context, gap, scale * (rest + extra))
        facts.append(apply(_sign(gap, scale, rest, extra), same))
        facts += [goal.context.need(above_zero(t, option.op == "lt")) for t in (scale, extra)]
    return linear(goal.formula, holds, *facts)


def _longest(goal: Goal) -> float:
    """A polynomial takes long to write down, and the laws of powers may do without it."""
    has_high_power = any(map(is_opaque, subterms(goal.formula)))
    return (300 if has_high_power else 1200) * goal.context.effort.stamina**2


def _factored(goal: Goal, chart: Chart, p: Polynomial, strict: bool) -> tuple[Term, Polynomial]:
    """Take out squares, along whose zeros no cut could go, and factors that are plainly ≥ 0."""
    outside = []
    for factor, k in p.factor()[1]:
        if power := k if chart.sign(factor) > 0 and len(factor) <= _LONGEST_FACTOR else k - k % 2:
            term = raised(term_of(factor, chart.terms), power)
            if goal.context.show(above_zero(term, strict)):
                outside.append(term)
                p /= factor**power
    return product(outside), p


def _spare(goal: Goal, chart: Chart, p: Polynomial) -> Polynomial:
    """A little of p that is positive, and that it can probably do without."""
    weak = [j for j in used(p) if not goal.context.show(chart.terms[j] > 0)]
    gains = {powers: c for powers, c in p.terms() if c > 0}
    # The most central monomial is the smallest one near every face.
    central = sorted(gains, key=lambda powers: min(powers[j] for j in used(p) or [0]))
    best = {frozenset(j for j in weak if powers[j]): powers for powers in central}
    chosen = [powers for needs, powers in best.items() if not any(other < needs for other in best)]
    return p.context().from_dict({powers: gains[powers] for powers in chosen}) * fmpq(1, 2**24)


def _by_residues(goal: Goal, chart: Chart, step: Step, p: Polynomial, scale: Term) -> Theorem:
    """Where scaling takes a root, group the degrees that differ by a multiple of its index."""
    assert step.root is not None
    parts = [0 * p] * step.root
    for degree, part in by_degree(p, step.moved).items():
        parts[degree % step.root] += part
    terms = [term_of(part, chart.terms) for part in parts if part != 0]
    if len(terms) > 2 and step.root != 3:
        raise Stuck
    proof = by_raising(goal, [Part(term, term, term**step.root) for term in terms], step.root)
    gap, rest = goal.formula.args[1] - goal.formula.args[0], proof.conclusion.args[1]
    return unscaled(goal, equate_given(goal.context, gap, scale * rest), proof)


@lemma
def _sign(gap: Term, scale: Term, rest: Term, extra: Term) -> Theorem:
    weakly = implies(all_of(rest >= 0, scale >= 0, extra >= 0), gap >= 0)
    strictly = implies(all_of(rest >= 0, scale > 0, extra > 0), gap > 0)
    return follows(implies(equal(gap, scale * (rest + extra)), weakly & strictly))
