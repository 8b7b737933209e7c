"""The order of the tactics for a goal with sums."""

from functools import partial

from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal, Tactic
from soi_verified.prover.tactics import connectives, solver
from soi_verified.prover.tactics.polynomial import algebra
from soi_verified.prover.tactics.sums import (
    chords,
    closed_forms,
    induction,
    integrals,
    jensen,
    linear,
    log_sum,
    logarithms,
    pairs,
    splitting,
)

_IN_AN_INDUCTION = (
    Tactic("sampling", solver.give_up_if_false_of_numbers, final=True),
    Tactic("substitution", splitting.solve_equation, final=True),
    Tactic("cases", splitting.on_binomials, final=True),
    Tactic("cutting the range", splitting.at_breakpoints),
    Tactic("linearity of sums", linear.as_numbers),
    Tactic("cases", partial(splitting.on_emptiness, slack=1), final=True),
    Tactic("comparison of sums", linear.by_comparison),
)
_ON_SUMS = (
    *_IN_AN_INDUCTION,
    Tactic("cutting the range", splitting.at_inner_range),
    Tactic("logarithms of both sides", logarithms.by_logarithms),
    Tactic("the log-sum inequality", log_sum.by_log_sum),
    Tactic("a termwise bound", linear.termwise),
    Tactic("comparison of sums", linear.by_harder_comparison),
    Tactic("a bound on each pair of terms", pairs.by_pairs),
    Tactic("the tangent at the mean", jensen.by_tangents),
    Tactic("the chord between two bounds", chords.by_chords),
    Tactic("closed forms", closed_forms.by_closed_forms),
    Tactic("induction", induction.induction),
    Tactic("cases", splitting.on_zero_terms),
    Tactic("cases", splitting.on_bases, final=True),
    Tactic("cases", partial(splitting.on_emptiness, slack=0), final=True),
    Tactic("small integers one at a time", induction.later_start),
    Tactic("the integral test", integrals.by_integral),
    Tactic("both inequalities", algebra.equation),
    Tactic("one alternative", connectives.alternatives),
)


def on_sums(goal: Goal) -> Theorem | None:
    tactics = _IN_AN_INDUCTION if goal.search.inducting else _ON_SUMS
    return goal.search.first_of(tactics, goal) if linear.has_folds(goal) else None
