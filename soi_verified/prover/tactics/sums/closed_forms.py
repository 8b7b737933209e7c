"""Closed forms of sums: sympy's Gosper algorithm guesses them, and induction proves them."""

from functools import lru_cache

from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import INT, Term, body_at, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.rewriting import is_entry, uses
from soi_verified.prover.tactics.sums.linear import as_numbers

_INDEX = variable("index_of_the_sum", INT)


def by_closed_forms(goal: Goal) -> Theorem | None:
    facts = []
    for total in (t for t in subterms(goal.formula) if t.op == "sum" and not is_entry(t)):
        if (primitive := _antidifference(body_at(total, _INDEX))) is None:
            continue
        high, low = (
            substitute(primitive, {_INDEX: end}) for end in (total.args[1] + 1, total.args[0])
        )
        if (claim := equal(total, high - low)) is not goal.formula:
            facts.append(goal.prove(claim, cost=1))
    return as_numbers(goal, facts) if facts else None


@lru_cache(maxsize=64)
def _antidifference(term: Term) -> Term | None:
    """F with F(i + 1) − F(i) = term."""
    if any(part.op in ("sqrt", "log", "sum") and uses(part, _INDEX) for part in subterms(term)):
        return None
    import sympy

    summand = to_sympy(term).doit()
    try:
        ratio = sympy.concrete.gosper.gosper_term(summand, to_sympy(_INDEX))
    except sympy.PolynomialError:
        return None
    return (
        None
        if ratio is None
        else from_guess(sympy.factor(ratio * summand), term.symbols | {_INDEX.data})
    )
