"""Induction on an integer that ends a fold, or is in an exponent, subscript, angle or factorial."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import (
    BINDERS,
    FOLDS,
    INT,
    KernelError,
    Term,
    as_term,
    body_at,
    substitute,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.folds import extended, may_be_empty
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import has_entries
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    is_entry,
    is_integer_variable,
    linear,
    replace,
    uses,
    variables,
)
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.integers import lowest
from soi_verified.prover.tactics.solver import give_up_if_false_of_numbers
from soi_verified.prover.tactics.sums.closed_forms import in_terms_of
from soi_verified.prover.tactics.sums.elimination import (
    COUNTING,
    by_relation,
    has_totals,
    needs_it_large,
)
from soi_verified.prover.tactics.sums.linear import as_numbers, is_unknown, sums


def induction(goal: Goal) -> Theorem | None:
    if any(h.op == "eq" and any(map(may_be_empty, subterms(h))) for h in goal.hypotheses):
        return None  # a fixed total does not pass down to shorter sums
    for n in _lengths(goal):
        outer, goal.search.inducting = goal.search.inducting, {*goal.search.inducting, n}
        try:
            for first in _starts(goal, n):
                if theorem := _from(goal, n, first):
                    return goal.noting(f"induction on {n}", theorem)
        finally:
            goal.search.inducting = outer
    return None


def _from(goal: Goal, n: Term, first: Term) -> Theorem | None:
    """By induction of the goal, or of a stronger claim that leaves room for the rest of a sum."""
    with suppress(Stuck):
        return by_induction(goal, goal.formula, n, first)
    for claim, room in islice(_strengthened(goal, n), 2):
        with suppress(Stuck):
            return as_numbers(goal, [goal.prove(room > 0), by_induction(goal, claim, n, first)])
    return None


def _lengths(goal: Goal) -> list[Term]:
    parts = subterms(goal.formula)
    lengths = [t.args[1] for t in parts if t.op in ("pow", *FOLDS)]
    lengths += [arg for t in parts if t.op in ("symbol", "sin", "cos", *COUNTING) for arg in t.args]
    found = filter(is_integer_variable, variables(*lengths))
    return [n for n in found if n not in goal.search.inducting or only_counts(goal)]


def only_counts(goal: Goal) -> bool:
    """Whether the goal has factorials and nothing more, as when a step has cancelled its sums."""
    ops = {term.op for term in subterms(goal.formula) if is_unknown(term)}
    return bool(ops) and ops <= set(COUNTING)


def _starts(goal: Goal, n: Term) -> list[Term]:
    """The integers that bound n from below, or else its least value."""
    ends = edges([h for h in goal.hypotheses if h.op in ("lt", "le")], n)
    ends = [end for end in ends if end.sort is INT and end.symbols and goal.context.show(n >= end)]
    starts = [end + 1 if goal.context.show(n > end) else end for end in ends]
    return starts or [as_term(least) for least in [lowest(goal, n)] if least is not None]


def by_induction(goal: Goal, claim: Term, n: Term, first: Term) -> Theorem:
    """Hypotheses on n are carried along, if they pass from n + 1 down to n."""
    others = [h for h in goal.hypotheses if not uses(h, n)]
    step = goal.assuming(n >= first, keeping=others)
    carried = [h for h in goal.hypotheses if uses(h, n) and _may_pass_down(step, h, n)]
    statement = implies(all_of(*carried), claim)
    later, wanted = substitute(statement, {n: n + 1}).args
    earlier = step.prove(all_of(*carried), given=[later])
    start = goal.assuming(keeping=others).about(substitute(statement, {n: first}))
    give_up_if_false_of_numbers(start)
    assumption = (n >= first) & statement
    started, hypothesis = rules.conjuncts(rules.assume(assumption))
    known = parts(rules.assume(later))
    step = step.assuming(*(fact.conclusion for fact in known)).about(wanted)
    successor = cut(_step(step, apply(hypothesis, earlier), n), *known)
    successor = cut(rules.discharge(later, successor), started)
    base = start.prove(start.formula, cost=1)
    general = rules.induction(n, first, statement, base, rules.discharge(assumption, successor))
    return apply(apply(general, goal.context.need(n >= first)), goal.prove(all_of(*carried)))


def _step(goal: Goal, hypothesis: Theorem, n: Term) -> Theorem:
    """First take from the goal a multiple of the hypothesis, in which the totals cancel."""
    recurrences = {}
    for total in filter(may_be_empty, subterms(hypothesis.conclusion)):
        with suppress(Stuck, KernelError):
            if same := _recurrence(goal, total, following := substitute(total, {n: n + 1})):
                recurrences[following] = same

    def prove(formula: Term) -> Theorem:
        with suppress(Stuck, KernelError):
            return by_relation(goal.about(formula), hypothesis)
        if has_totals(formula) and not has_entries(formula):
            raise Stuck  # the step is false, or too hard even without the totals
        return goal.prove(formula, using=[hypothesis], cost=1)

    return after_rewriting(goal.formula, recurrences, prove)


def _recurrence(goal: Goal, total: Term, following: Term) -> Theorem | None:
    """The total at n + 1 in terms of that at n, where normal forms would not find it."""
    if total.op == "product":
        step = extended(total)
        longer, value = step.conclusion.args[1].args
        same = rules.congruence(following, longer)
        known = goal.context.need(step.conclusion.args[0] & same.conclusion.args[0])
        return linear(equal(following, value), step, same, known)
    if total.args[2] is following.args[2] or is_entry(total):
        return None
    return in_terms_of(goal, following, linear(equal(total, total)))


def _strengthened(goal: Goal, n: Term) -> Iterator[tuple[Term, Term]]:
    totals = [total for total in sums(goal.formula) if total.args[1] is n]
    if goal.formula.op not in ("lt", "le") or len(totals) != 1 or is_entry(totals[0]):
        return
    if needs_it_large(goal, totals[0]):
        return
    last, following, then = (body_at(totals[0], k) for k in (n, n + 1, n + 2))
    rooms = [factor * last for factor in (n / 3, n / 2, n, 2 * n, 4 * n)]
    with suppress(KernelError):
        rooms.insert(0, goal.normal.simplified(following / (1 - then / following)))
    for room in rooms:
        shrinks = following + substitute(room, {n: n + 1}) <= room
        claim = replace(goal.formula, {totals[0]: totals[0] + room})
        if not goal.context.looks_false(claim & shrinks & (room > 0)):
            yield claim, room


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


def _may_pass_down(goal: Goal, hypothesis: Term, n: Term) -> bool:
    if hypothesis.op == "forall":
        return True
    if any(term.op in BINDERS for term in subterms(hypothesis)) or goal.context.show(hypothesis):
        return False
    return bool(goal.context.show(implies(substitute(hypothesis, {n: n + 1}), hypothesis)))
