"""The tactics, in the order in which a search tries them."""

from functools import partial

from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.context import Effort
from soi_verified.prover.goal import Goal, Search, Tactic
from soi_verified.prover.ranges import facts_on_entries, fold_law
from soi_verified.prover.tactics import (
    algebra,
    cases,
    chords,
    closed_forms,
    concavity,
    cones,
    connectives,
    expansion,
    homogeneous,
    induction,
    integers,
    integrals,
    intervals,
    inversion,
    jensen,
    log_sum,
    logarithms,
    means,
    monotone,
    pairs,
    refinement,
    roots,
    solver,
    substitution,
    summands,
    sums,
)

_IN_AN_INDUCTION = (
    Tactic("sampling", solver.give_up_if_false_of_numbers, final=True),
    Tactic("substitution", substitution.eliminate_length, final=True),
    Tactic("linearity of sums", sums.as_numbers),
    Tactic("comparison of sums", sums.by_comparison),
)
_ON_SUMS = (
    *_IN_AN_INDUCTION,
    Tactic("the log-sum inequality", log_sum.by_log_sum),
    Tactic("a termwise bound", sums.termwise),
    Tactic("comparison of sums", sums.by_harder_comparison),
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


def _on_sums(goal: Goal) -> Theorem | None:
    tactics = _IN_AN_INDUCTION if goal.search.inducting else _ON_SUMS
    return goal.search.first_of(tactics, goal) if sums.has_folds(goal) else None


_TACTICS = (
    Tactic("logic", connectives.introduce, final=True),
    Tactic("sums", _on_sums, final=True),
    Tactic("sampling", solver.give_up_if_false, final=True),
    Tactic("the solver", solver.solver),
    Tactic("sampling", solver.give_up_if_false, final=True),  # now with the solver's models
    Tactic("Arb", solver.constants),
    Tactic("multiplying out", expansion.multiply_out),
    Tactic("a tangent to each summand", summands.by_tangents),
    Tactic("Jensen's inequality", means.by_mean),
    Tactic("homogenising", homogeneous.homogenize),
    Tactic("substitution", substitution.eliminate, final=True),
    Tactic("integer bounds", integers.tighten, final=True),
    Tactic("the laws of exp, log and powers", algebra.normal_atoms, final=True),
    Tactic("algebra", algebra.equation, final=True),
    Tactic("cases", cases.bases, final=True),
    Tactic("induction", induction.induction),
    Tactic("cases", cases.pieces, final=True),
    Tactic("one alternative", connectives.alternatives),
    Tactic("algebra", algebra.cancel, final=True),
    Tactic("dropping a variable", substitution.forget),
    Tactic("cases", cases.disjunction),
    Tactic("real variables for integers", integers.relax),
    Tactic("small integers one at a time", integers.peel),
    Tactic("ordering the variables", cones.by_ordering),
    Tactic("scaling", homogeneous.rescale),
    Tactic("bisection", intervals.bisect),
    Tactic("the sign of each factor", algebra.factors),
    Tactic("a name for a root", substitution.name_root),
    Tactic("logarithms of both sides", partial(logarithms.logarithms, outright=True)),
    Tactic("inverting a bound", inversion.by_inversion),
    Tactic("the sign of a derivative", monotone.by_derivative),
    Tactic("concavity", concavity.by_concavity),
    Tactic("cases", monotone.by_two_anchors),
    Tactic("squaring", roots.square),
    Tactic("the reciprocal of a variable", substitution.invert),
    Tactic("cutting the range", intervals.cut_range),
    Tactic("logarithms of both sides", partial(logarithms.logarithms, outright=False)),
    Tactic("values of exp and log", refinement.refine),
    Tactic("dropping a term", algebra.discard),
    Tactic("the contrapositive", connectives.contrapositive),
    Tactic("the solver", solver.patient_solver),
)


def new_search(effort: Effort) -> Search:
    return Search(effort, _TACTICS, facts_on_entries, fold_law)
