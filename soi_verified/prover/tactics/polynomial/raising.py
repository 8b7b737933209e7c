"""The sign of a sum of two or three parts, from their n-th powers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import any_of, implies
from soi_verified.kernel.terms import Term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import follows
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, replace

_NAMES = [variable(name) for name in "xyz"]


@dataclass(frozen=True)
class Part:
    """The `facts` show that the term is ≥ 0 if `sign` is, and that its n-th power is `power`."""

    term: Term
    sign: Term
    power: Term
    facts: Sequence[Theorem] = ()


def by_raising(goal: Goal, parts: Sequence[Part], n: int) -> Theorem:
    """⊢ 0 ≤ the sum of the parts, or 0 < it if the goal is strict. Three parts need n = 3."""
    law = _law(len(parts), n, goal.strict)
    law = rules.instantiate(law, {x: part.term for x, part in zip(_NAMES, parts, strict=False)})
    plainer = {part.term >= 0: part.sign >= 0 for part in parts}
    plainer |= {part.term**n: part.power for part in parts}
    clauses, conclusion = law.conclusion.args
    proofs = [_clause(goal, replace(clause, plainer)) for clause in clauses.args]
    return linear(conclusion, law, *proofs, *(fact for part in parts for fact in part.facts))


def _clause(goal: Goal, clause: Term) -> Theorem:
    """Most signs are plain, and leave one alternative or none to prove."""
    *signs, last = clause.args
    for sign in signs:
        if known := goal.context.show(sign):
            return known
    open_signs = [sign for sign in signs if not goal.context.show(sign.args[1] <= 0)]
    return goal.prove(any_of(*open_signs, last), cost=0.5)


@cache
def _law(count: int, n: int, strict: bool) -> Theorem:
    x, y, z = _NAMES
    if count == 3:
        norm = above_zero(x**3 + y**3 + z**3 - 3 * x * y * z, strict)
        clauses = [[norm], [x >= 0, y >= 0, z >= 0]]
    elif n % 2:
        clauses = [[above_zero(x**n + y**n, strict)]]
    else:
        clauses = [[u >= 0, above_zero(v**n - u**n, strict)] for u, v in ((x, y), (y, x))]
        clauses += [[x >= 0, y >= 0], *([[x**n + y**n > 0]] if strict else [])]
    total = sum(_NAMES[1:count], x)
    premise = Term("and", [Term("or", clause) for clause in clauses])
    return follows(implies(premise, above_zero(total, strict)))
