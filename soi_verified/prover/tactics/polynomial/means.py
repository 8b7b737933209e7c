"""Jensen's inequality for a few summands: Σ wₖ·φ(uₖ) ≥ (Σ wₖ)·φ(the weighted mean of the uₖ).

With φ a root or a reciprocal, this covers the usual uses of Cauchy–Schwarz and Hölder.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.syntax import exp, implies, log, sqrt
from soi_verified.kernel.terms import Term, as_term, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import cut
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, signed_summands

_U, _MEAN = variable("u"), variable("mean")
_CONVEX = (1 / sqrt(_U), -sqrt(_U), -log(_U), exp(_U), 1 / _U)


def by_mean(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le") or goal.depth < 1:
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    summands = signed_summands(gap)
    for shape in _CONVEX:
        matches = [(term, pair) for s, term in summands for pair in _read_as(shape, s, term)]
        if len(matches) < 3 or not goal.context.samples(gap):
            continue
        pairs = [pair for _, pair in matches]
        weight = _total([w for w, _ in pairs])
        mean = _total([w * u for w, u in pairs]) / weight
        rest = [s * term for s, term in summands if term not in dict(matches)]
        flat = _total([weight * substitute(shape, {_U: mean}), *rest])
        if not goal.context.looks_false(above_zero(flat, goal.strict)):
            with suppress(Stuck):
                return _proof(goal, shape, pairs, mean, flat)
    return None


def _read_as(shape: Term, sign: int, term: Term) -> Iterator[tuple[Term, Term]]:
    """w and u, if sign·term is w·shape(u)."""
    if (sign < 0) != (shape.op == "neg"):
        return
    if shape.op == "div":
        if term.op == "div" and (term.args[1].op == "sqrt") == (shape.args[1].op == "sqrt"):
            weight, below = term.args
            inside = below.args[0] if below.op == "sqrt" else below
            yield from [(weight, inside)] if inside.symbols else []
        return
    op = shape.args[0].op if shape.op == "neg" else shape.op
    weight, last = term.args if term.op == "mul" else (as_term(1), term)
    if last.op == op and last.symbols:
        yield weight, last.args[0]


def _proof(
    goal: Goal, shape: Term, pairs: Sequence[tuple[Term, Term]], mean: Term, flat: Term
) -> Theorem:
    context = goal.context
    line = substitute(shape, {_U: _MEAN}) + substitute(derivative(shape, _U), {_U: _MEAN}) * (
        _U - _MEAN
    )
    given = [] if shape.op == "exp" else [_U > 0, _MEAN > 0]
    tangent = goal.prove(line <= shape, given=given, keeping=())
    facts = []
    for weight, u in pairs:
        bound = rules.instantiate(tangent, {_U: u, _MEAN: mean})
        bound = cut(bound, *map(context.need, bound.hypotheses))
        facts.append(
            apply(_scaled(*bound.conclusion.args, weight), bound, context.need(weight >= 0))
        )
    gains = _total([fact.conclusion.args[1] - fact.conclusion.args[0] for fact in facts])
    same = goal.normal.equate(goal.formula.args[1] - goal.formula.args[0], flat + gains)
    return linear(goal.formula, *facts, same, goal.prove(above_zero(flat, goal.strict), cost=1))


def _total(terms: Sequence[Term]) -> Term:
    return sum(terms[1:], terms[0])


@lemma
def _scaled(x: Term, y: Term, weight: Term) -> Theorem:
    return follows(implies((x <= y) & (weight >= 0), weight * x <= weight * y))
