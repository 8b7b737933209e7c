"""Goals with expectations. Each way ends in a goal about numbers, the means being unknowns."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations

from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.terms import POINT, KernelError, Term, body_at, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.expectation import has_expectation
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, zeros
from soi_verified.prover.search.rewriting import relations, replace, right_side, uses
from soi_verified.prover.tactics.probability import bounds
from soi_verified.prover.tactics.probability.outcome import (
    Outcome,
    W,
    event_of,
    means,
    randoms,
    sure_event,
)
from soi_verified.prover.tactics.quantifiers import instances

_MOST_BODIES = 8


def by_integrating(goal: Goal) -> Theorem | None:
    formula = goal.formula
    if not any(map(has_expectation, (formula, *goal.hypotheses))):
        return None
    facts = [f for f in goal.context.facts.values() if not _is_universal(f.conclusion)]
    universal = [f for f in goal.context.facts.values() if _is_universal(f.conclusion)]
    outcome = Outcome(goal, facts)
    if universal:
        values = [*_best_exponents(outcome, [fact.conclusion for fact in universal], formula)]
        outcome = Outcome(goal, [*facts, *instances(goal, universal, values)])
    assumed = [body for body in outcome.integrable if uses(body, W) and event_of(body) is None]
    last = formula.args[-1] if formula.op == "or" and formula.args else formula
    if formula.op == "integrable" or sure_event(last) is not None:
        with suppress(Stuck):
            return outcome.defined(formula)
        if formula.op != "eq":
            raise Stuck

    written = means(formula, *(fact.conclusion for fact in outcome.numbers))
    written += [inner for mean in written for inner in means(body_at(mean, W))]
    equations = [outcome.expanded(body_at(mean, W))[1] for mean in dict.fromkeys(written)]
    plainest = means(*map(right_side, equations))
    bodies = [body_at(mean, W) for mean in (*written, *plainest)]
    bodies = [*dict.fromkeys([*bodies, *assumed])][:_MOST_BODIES]
    outcome.numbers += [e for e in equations if right_side(e) is not e.conclusion.args[0]]
    if shown := outcome.show(formula):
        return shown
    outcome.numbers += bounds.plain_bounds(outcome, bodies)

    gaps = [gap for r in relations(formula) for gap in _branches(r.args[1] - r.args[0])][:4]
    gaps += [-gap for gap in gaps] if formula.op not in ("lt", "le") else []
    found: list[Theorem] = []
    for group in chain(
        [None],
        *(bounds.linearised(outcome, gap) for gap in gaps),
        bounds.markov(outcome, bodies),
        bounds.cauchy_schwarz(outcome, bodies),
        bounds.envelopes(outcome, bodies),
    ):
        found += group or []
        # z3 does best with few products, so a group is tried alone before all that were found.
        for chosen in dict.fromkeys([tuple(group or ()), tuple(found)]) if group != [] else ():
            with suppress(Stuck):
                return outcome.prove(formula, chosen)
    return _with_room(goal, outcome, bodies)


def _branches(term: Term) -> list[Term]:
    """The term in each case of its |x|, min and max, which have no tangent of their own."""
    for part in subterms(term):
        if part.op in ("abs", "min", "max") and means(part):
            cases = (part.args[0], -part.args[0]) if part.op == "abs" else part.args
            return [leaf for case in cases for leaf in _branches(replace(term, {part: case}))]
    return [term]


def _with_room(goal: Goal, outcome: Outcome, bodies: Sequence[Term]) -> Theorem:
    """A chord says nothing where its ends meet, so that is a case of its own."""
    for x in randoms(*bodies):
        for a, b in combinations(outcome.ends(x), 2):
            if not outcome.show(a < b) and not outcome.show(b <= a):
                return goal.by_cases(b <= a, a < b, cost=1)
    raise Stuck


def _best_exponents(outcome: Outcome, universal: Sequence[Term], formula: Term) -> Iterator[Term]:
    """Chernoff's method: where E f(t) ≤ g(t) for all t, the t for which Markov's bound is least."""
    t = variable("the exponent")
    events = [event_of(body_at(mean, W)) for mean in means(formula)]
    for bound in relations(*(body_at(hypothesis, t) for hypothesis in universal)):
        if bound.args[0].op == "expectation":
            for event in (event for event in events if event is not None):
                for level in bounds.levels_on(outcome, event, body_at(bound.args[0], W)):
                    with suppress(KernelError):
                        slope = derivative(outcome.plain(bound.args[1] / level), t)
                        yield from map(outcome.named, zeros(slope, t))


def _is_universal(formula: Term) -> bool:
    return formula.op == "forall" and formula.data is not POINT
