"""Where the solver's model gives exp or log a wrong value, tell it their values nearby."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.values import ball
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import about_one, about_two, facts_about
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.rewriting import replace

_ROUNDS = 4


def refine(goal: Goal) -> Theorem | None:
    terms, effort = [goal.formula, *goal.hypotheses], goal.context.effort
    atoms = [t for t in subterms(*terms) if t.op in ("exp", "log") and t.symbols]
    if not 0 < len(atoms) <= 4:
        return None
    facts = [*goal.context.facts.values(), *facts_about(terms, 2)]
    for _ in range(_ROUNDS):
        if theorem := effort.solve(goal.formula, facts):
            return theorem
        marks = [
            (atom, Term(atom.op, (c,))) for atom in atoms for c in _separating(atom, effort.model)
        ]
        facts += [
            f for atom, mark in marks for f in (*about_one(mark, 1), *about_two(atom, mark, 2))
        ]
    return effort.solve(goal.formula, facts)


def _separating(atom: Term, model: Mapping[Term, Fraction] | None) -> Iterator[Fraction]:
    """Plain numbers between the model's argument and the one that would give the model's value."""
    if not model or atom not in model:
        return
    numbers = {term: Term("number", (), number) for term, number in model.items()}
    actual, claimed = value(replace(atom.args[0], numbers), {}), ball(model[atom])
    needed = claimed.log() if atom.op == "exp" else claimed.exp()
    if not (abs(actual) < 200 and abs(needed) < 10**6):
        return
    start, stop = as_fraction(actual), as_fraction(needed)
    for share in (Fraction(1, 20), Fraction(19, 20)):
        point = start + share * (stop - start)
        plain = (point.limit_denominator(4**k) for k in range(12))
        for near in plain:
            if abs(near - point) <= abs(stop - start) / 20 and (near > 0 or atom.op == "exp"):
                yield near
                break
