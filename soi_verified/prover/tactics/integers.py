"""Integers: forgetting that they are whole, and taking their first values one at a time."""

from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import INT, Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import facts_about
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import is_integer_variable, linear, replace, variables
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused

_MOST_PEELED = 64


def tighten(goal: Goal) -> Theorem | None:
    """Between integers, a < b is a + 1 ≤ b."""
    for h in goal.hypotheses:
        if h.op == "lt" and h.symbols and all(side.sort is INT for side in h.args):
            fact = linear(h.args[0] + 1 <= h.args[1], goal.context.facts[h], integers=True)
            others = [other for other in goal.hypotheses if other is not h]
            return goal.prove(goal.formula, using=[fact], keeping=others)
    return None


def relax(goal: Goal) -> Theorem | None:
    """Put a real variable for each integer, and for each floor or ceiling between its bounds."""
    names = _real_names(goal)
    if not names:
        return None
    formula = goal.formula
    if (
        formula.op == "le"
        and all(side.sort is INT for side in formula.args)
        and any(t.args for t in names)
    ):
        looser = goal.prove(formula.args[0] < formula.args[1] + 1)
        return linear(formula, looser, integers=True)
    facts = list(goal.context.facts.values())
    for term in (term for term in names if term.args):
        inside, context = term.args[0], goal.context
        pair = (inside - 1 < term, term <= inside), (inside <= term, term < inside + 1)
        facts += [linear(bound, integers=True) for bound in pair[term.op == "ceil"]]
        facts += [fact for fact in facts_about([term], 1) if fact.conclusion.op == "or"]
        facts += filter(None, [context.show(term >= 1) or context.show(term >= 0)])
    return generalized(goal, names, facts)


def lowest(goal: Goal, n: Term) -> int | None:
    """The least value of an integer variable, as far as can be shown."""
    marks = [value(mark, {}) for mark in edges(goal.hypotheses, n) if not mark.symbols]
    near = [int(as_fraction(mark)) for mark in marks if abs(mark) < 10**30]
    guesses = sorted({0, 1, 2, *near, *(k + 1 for k in near)}, reverse=True)
    return next((k for k in guesses if goal.context.show(n >= k)), None)


def peel(goal: Goal) -> Theorem | None:
    """Where the goal is false between small integers, take those one at a time."""
    names = _real_names(goal)
    relaxed, hypotheses = (replace(f, names) for f in (goal.formula, Term("and", goal.hypotheses)))
    for n in filter(is_integer_variable, variables(goal.formula)):
        if (first := lowest(goal, n)) is None:
            continue
        for count in (2, 4, 16, _MOST_PEELED):
            rest = goal.assuming(*hypotheses.args, names[n] >= first + count, keeping=())
            if not rest.context.looks_false(relaxed):
                try:
                    cases = [equal(n, k) for k in range(first, first + count)]
                    return goal.by_cases(n >= first + count, *cases, cost=1)
                except Stuck:
                    break
    return None


def _real_names(goal: Goal) -> dict[Term, Term]:
    names: dict[Term, Term] = {}
    for term in subterms(goal.formula, *goal.hypotheses):
        if is_integer_variable(term):
            names[term] = Term("symbol", (), type(term.data)(term.data.name, tag="real"))
        elif term.op in ("floor", "ceil") and term.symbols:
            names[term] = unused(goal, to_text(term))
    return names
