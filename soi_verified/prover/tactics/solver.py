"""Goals that the solver, or Arb, settles at once."""

from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.terms import KernelError
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.facts import facts_about
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear


def give_up_if_false(goal: Goal) -> None:
    if goal.context.looks_false(goal.formula):
        raise Stuck


def give_up_if_false_of_numbers(goal: Goal) -> None:
    """Samples know nothing of sequences, but they do add up other sums."""
    if not any(s.domain for term in (goal.formula, *goal.hypotheses) for s in term.symbols):
        give_up_if_false(goal)


def solver(goal: Goal) -> Theorem:
    return goal.context.need(goal.formula)


def patient_solver(goal: Goal) -> Theorem:
    """Both of z3's engines, for longer than a side condition gets."""
    effort = goal.context.effort
    facts = [*goal.context.facts.values(), *facts_about([goal.formula, *goal.hypotheses], 2)]
    theorem = effort.solve(goal.formula, facts, effort.stamina)
    if theorem is None and effort.model is None:
        theorem = effort.solve(goal.formula, facts, effort.stamina, strategy="smt")
    if theorem is None:
        raise Stuck
    return theorem


def constants(goal: Goal) -> Theorem | None:
    if goal.formula.symbols or goal.formula.op not in ("lt", "le"):
        return None
    left, right = goal.formula.args
    for bits in (64, 1024, 16384):
        try:
            enclosed = bounds(right - left, bits)
        except KernelError:
            continue
        if enclosed.conclusion.args[0].args[0].data > 0:
            return linear(goal.formula, enclosed)
    raise Stuck
