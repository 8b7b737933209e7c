"""Induction on an integer that is the length of a sum or the exponent of a power."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import BINDERS, FOLDS, Term, body_at, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import (
    is_entry,
    is_integer_variable,
    linear,
    uses,
    variables,
)
from soi_verified.prover.tactics.integers import lowest


def induction(goal: Goal) -> Theorem | None:
    if any(h.op == "eq" and any(t.op == "sum" for t in h.args) for h in goal.hypotheses):
        return None  # a fixed total does not pass down to shorter sums
    lengths = [t.args[1] for t in subterms(goal.formula) if t.op in ("pow", *FOLDS)]
    lengths += [t.args[0] for t in subterms(goal.formula) if t.op == "symbol" and t.args]
    for n in filter(is_integer_variable, variables(*lengths)):
        if (first := lowest(goal, n)) is None or n in goal.search.inducting:
            continue
        for claim in _claims(goal, n):
            goal.search.inducting.add(n)
            try:
                room = [] if claim is goal.formula else [goal.prove(claim.args[0].args[1] > 0)]
                theorem = linear(goal.formula, by_induction(goal, claim, n, first), *room)
                return goal.noting(f"induction on {n}", theorem)
            except Stuck:
                continue
            finally:
                goal.search.inducting.remove(n)
    return None


def by_induction(goal: Goal, claim: Term, n: Term, first: int) -> Theorem:
    """Hypotheses on n are carried along, if they pass from n + 1 down to n."""
    others = [h for h in goal.hypotheses if not uses(h, n)]
    carried = [h for h in goal.hypotheses if uses(h, n) and _may_pass_down(h, n)]
    statement = implies(all_of(*carried), claim)
    later, wanted = substitute(statement, {n: n + 1}).args
    step = goal.assuming(n >= first, keeping=others)
    earlier = step.prove(all_of(*carried), given=[later])
    base = goal.prove(substitute(statement, {n: first}), keeping=others, cost=1)
    assumption = (n >= first) & statement
    started, hypothesis = rules.conjuncts(rules.assume(assumption))
    successor = _step(step, apply(hypothesis, earlier), later, wanted)
    successor = cut(rules.discharge(later, successor), started)
    general = rules.induction(n, first, statement, base, rules.discharge(assumption, successor))
    return apply(apply(general, goal.context.need(n >= first)), goal.prove(all_of(*carried)))


def _step(goal: Goal, hypothesis: Theorem, later: Term, wanted: Term) -> Theorem:
    """First compare what the two sides gain, in which the sums cancel."""
    if wanted.op in ("lt", "le", "eq"):
        (a, b), (c, d) = hypothesis.conclusion.args, wanted.args
        gains = Term("eq" if wanted.op == "eq" else "le", (c - a, d - b))
        with suppress(Stuck):
            return linear(wanted, hypothesis, goal.prove(gains, given=[later], cost=1))
    return goal.prove(wanted, given=[later], using=[hypothesis], cost=1)


def _claims(goal: Goal, n: Term) -> Iterator[Term]:
    """The goal, and then stronger ones that leave room for the rest of a sum."""
    yield goal.formula
    yield from islice(_strengthened(goal, n), 2)


def _strengthened(goal: Goal, n: Term) -> Iterator[Term]:
    sums = [t for t in subterms(goal.formula) if t.op == "sum" and t.args[1] is n]
    if goal.formula.op not in ("lt", "le") or len(sums) != 1 or is_entry(sums[0]):
        return
    left, right = goal.formula.args
    last, following, then = (body_at(sums[0], k) for k in (n, n + 1, n + 2))
    geometric = following / (1 - then / following)
    for room in (geometric, *(factor * last for factor in (n / 3, n / 2, n, 2 * n, 4 * n))):
        shrinks = following + substitute(room, {n: n + 1}) <= room
        if not goal.context.looks_false((left + room <= right) & shrinks & (room > 0)):
            yield left + room <= right


def later_start(goal: Goal) -> Theorem | None:
    """Take the first few lengths one at a time, if a stronger claim holds only after them."""
    lengths = [t.args[1] for t in subterms(goal.formula) if t.op == "sum"]
    for n in filter(is_integer_variable, lengths):
        if (first := lowest(goal, n)) is None or n in goal.search.inducting:
            continue
        for start in (first + count for count in (0, 1, 2, 4, 8, 16, 32)):
            if any(True for _ in _strengthened(goal.assuming(n >= start), n)):
                cases = [equal(n, k) for k in range(first, start)]
                return goal.by_cases(n >= start, *cases, cost=1) if cases else None
    return None


def _may_pass_down(hypothesis: Term, n: Term) -> bool:
    if hypothesis.op == "forall":
        return True
    simple = hypothesis.op in ("lt", "le") and hypothesis.args[0] is n
    return simple and not any(term.op in BINDERS for term in subterms(hypothesis))
