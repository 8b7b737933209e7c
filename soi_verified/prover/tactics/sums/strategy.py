"""The order of the tactics for a goal with sums."""

from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal, Tactic
from soi_verified.prover.tactics import connectives, solver
from soi_verified.prover.tactics.polynomial import (
    algebra,
    substitution,
)
from soi_verified.prover.tactics.sums import (
    chords,
    closed_forms,
    induction,
    integrals,
    jensen,
    linear,
    log_sum,
    pairs,
)

_IN_AN_INDUCTION = (
    Tactic("sampling", solver.give_up_if_false_of_numbers, final=True),
    Tactic("substitution", substitution.eliminate_length, final=True),
    Tactic("linearity of sums", linear.as_numbers),
    Tactic("comparison of sums", linear.by_comparison),
)
_ON_SUMS = (
    *_IN_AN_INDUCTION,
    Tactic("the log-sum inequality", log_sum.by_log_sum),
    Tactic("a termwise bound", linear.termwise),
    Tactic("comparison of sums", linear.by_harder_comparison),
    Tactic("a bound on each pair of terms", pairs.by_pairs),
    Tactic("the tangent at the mean", jensen.by_tangents),
    Tactic("the chord between two bounds", chords.by_chords),
    Tactic("induction", induction.induction),
    Tactic("closed forms", closed_forms.by_closed_forms),
    Tactic("small integers one at a time", induction.later_start),
    Tactic("the integral test", integrals.by_integral),
    Tactic("both inequalities", algebra.equation),
    Tactic("one alternative", connectives.alternatives),
)


def on_sums(goal: Goal) -> Theorem | None:
    tactics = _IN_AN_INDUCTION if goal.search.inducting else _ON_SUMS
    return goal.search.first_of(tactics, goal) if linear.has_folds(goal) else None
