"""Case splits: on |x|, min and max, on a disjunction, and on the base of a power."""

from soi_verified.kernel.field import is_field_operation
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.laws import condition, opposite
from soi_verified.prover.search.polynomials import is_high_power
from soi_verified.prover.tactics.connectives import negation


def pieces(goal: Goal) -> Theorem | None:
    for term in reversed(subterms(goal.formula, *goal.hypotheses)):
        if (test := condition(term)) is not None:
            other = negation(test) if term.op == "if" else opposite(test)
            if test not in goal.hypotheses and other not in goal.hypotheses:
                return goal.by_cases(test, other)
    return None


def bases(goal: Goal) -> Theorem | None:
    """A power is an exponential only where its base is positive."""
    for term in subterms(goal.formula):
        if term.op == "pow" and (is_high_power(term) or not is_field_operation(term)):
            base = term.args[0]
            cases = equal(base, 0), base > 0
            undecided = not goal.context.show(cases[1]) and cases[0] not in goal.hypotheses
            if undecided and goal.context.show(base >= 0):
                return goal.by_cases(*cases)
    return None


def disjunction(goal: Goal) -> Theorem | None:
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "or":
            cases = hypothesis.args
        elif hypothesis.op == "not" and hypothesis.args[0].op == "eq":
            left, right = hypothesis.args[0].args
            cases = left < right, right < left
        else:
            continue
        if not any(map(goal.context.show, cases)):
            return goal.by_cases(*cases)
    return None
