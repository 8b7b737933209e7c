"""The tangent-line trick: a sum's terms lie on one side of their tangent at the mean."""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.terms import KernelError, Term, as_term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import replace, uses
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.linear import as_numbers, ranges


def by_tangents(goal: Goal) -> Theorem | None:
    facts = []
    for inside in ranges(goal):
        for body in inside.bodies:
            for weight, shape in _readings(inside, body):
                with suppress(Stuck, KernelError):
                    facts.append(_tangent(goal, inside, body, weight, shape))
                    return as_numbers(goal, facts[-1:])
    return as_numbers(goal, facts) if len(facts) > 1 else None


def _entries(inside: Range, term: Term) -> list[Term]:
    """The term's entries at the index, if it uses the index in no other way."""
    own = [t for t in subterms(term) if t.op == "symbol" and t.args and uses(t, inside.index)]
    return [] if uses(replace(term, dict.fromkeys(own, as_term(0))), inside.index) else own


def _readings(inside: Range, body: Term) -> list[tuple[Term, Term]]:
    """Ways to see the body as a weight times a curved function of some entries."""
    found = [(as_term(1), body)]
    for weight in _entries(inside, body):
        shape = inside.normal.simplified(body / weight)
        if not (shape.op == "div" and weight in subterms(shape.args[1])):
            found.insert(len(found) if weight in subterms(shape) else 0, (weight, shape))
    return [(w, shape) for w, shape in found if _entries(inside, shape) not in ([], [shape])]


def _tangent(goal: Goal, inside: Range, body: Term, weight: Term, curve: Term) -> Theorem:
    features = _entries(inside, curve)
    mass = inside.sign_of_total(weight)
    if mass is None:
        raise Stuck
    means = [
        goal.normal.simplified(inside.total(weight * x) / inside.total(weight)) for x in features
    ]
    names = [unused(goal, f"mean of {x.data.name}") for x in features]
    shape = replace(curve, dict(zip(features, names, strict=True)))
    steps = (derivative(shape, u) * (x - u) for x, u in zip(features, names, strict=True))
    tangent = weight * substitute(sum(steps, shape), dict(zip(names, means, strict=True)))
    known = [
        fact
        for x, mean in zip(features, means, strict=True)
        for fact in _inherited(goal, inside, weight, x, mean)
    ]
    table = dict(zip(means, names, strict=True))
    for formula in (tangent <= body, body <= tangent):
        with suppress(Stuck):
            each = Goal(goal.search, inside.normal, formula, goal.depth - 1)
            return inside.summed(as_numbers(each, known, table))
    raise Stuck


def _inherited(goal: Goal, inside: Range, weight: Term, x: Term, mean: Term) -> Iterator[Theorem]:
    """The bounds on each entry that its mean shares."""
    for formula in (fact.conclusion for fact in inside.facts):
        shared = replace(formula, {x: mean})
        if formula.op in ("lt", "le") and x in formula.args and not uses(shared, inside.index):
            sign = inside.sign_of_total(weight * (formula.args[1] - formula.args[0]))
            if sign is None:
                continue
            for wanted in (shared, Term("le", shared.args)):
                with suppress(Stuck):
                    yield as_numbers(Goal(goal.search, goal.normal, wanted, 0), [sign])
                    break
