"""The order of the tactics for a goal with sums."""

from functools import partial

from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.goal import Goal, Tactic
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import has_entries
from soi_verified.prover.tactics import cases, connectives, solver, tangents
from soi_verified.prover.tactics.polynomial import algebra
from soi_verified.prover.tactics.sums import (
    closed_forms,
    comparison,
    estimates,
    induction,
    linear,
    quadratic,
    recasting,
    splitting,
    stirling,
    tails,
    vectors,
)
from soi_verified.prover.tactics.sums.elimination import has_totals

_RATION = 1.0


def _rationed(tactic: Tactic) -> Tactic:
    """A guess that leads to a hard goal must leave the next guess some of the round."""

    def run(goal: Goal) -> Theorem | None:
        with goal.context.effort.at_most(_RATION * goal.context.effort.stamina):
            return tactic.run(goal)
        raise Stuck

    return Tactic(tactic.name, run)


_PLAIN = (
    Tactic("sampling", solver.give_up_if_false_of_numbers, final=True),
    Tactic("substitution", splitting.solve_equation, final=True),
    Tactic("cases", splitting.on_binomials, final=True),
    Tactic("the square of a root", recasting.squares_of_roots, final=True),
    Tactic("the sign of a sum", linear.signs_of_bounds, final=True),
    Tactic("linearity of sums", linear.at_once),
    Tactic("cases", partial(splitting.on_emptiness, slack=1), final=True),
)
_COMPARISON = Tactic("comparison of sums", comparison.by_comparison)
_AS_NUMBERS = Tactic("linearity of sums", linear.as_numbers)
_BREAKPOINTS = Tactic("cutting the range", splitting.at_breakpoints)
_CLOSED_FORMS = Tactic("closed forms", closed_forms.by_closed_forms)
_INDUCTION = Tactic("induction", induction.induction)
_RECASTING = (
    Tactic("cutting the range", splitting.at_inner_range),
    Tactic("squaring", recasting.by_squaring),
    Tactic("logarithms of both sides", recasting.by_logarithms),
    Tactic("logarithms of both sides", recasting.logarithm_of_hypothesis),
)
_BY_TERMS = (
    Tactic("a termwise bound", comparison.termwise),
    Tactic("a tangent to each term", tangents.by_tangents),
    Tactic("comparison of sums", comparison.by_harder_comparison),
    Tactic("a bound on each pair of terms", quadratic.by_pairs),
    Tactic("the chord between two bounds", quadratic.by_chords),
)
_LAST = (
    Tactic("cases", splitting.on_zero_terms),
    Tactic("cases", partial(splitting.on_emptiness, slack=0), final=True),
    Tactic("both inequalities", algebra.equation),
    Tactic("one alternative", connectives.alternatives),
)
_ON_SEQUENCES = (
    *_PLAIN,
    _CLOSED_FORMS,
    _BREAKPOINTS,
    Tactic("the Gram matrix", vectors.by_gram_matrix),
    _AS_NUMBERS,
    _COMPARISON,
    *_RECASTING,
    Tactic("Cauchy–Schwarz with weights", quadratic.by_weights),
    _rationed(Tactic("the worst case of each entry", estimates.by_worst_entries)),
    *_BY_TERMS,
    Tactic("setting one term aside", comparison.without_named_term),
    _INDUCTION,
    Tactic("cases", cases.pieces),
    *_LAST,
)
# Without unknown sequences, samples soon tell whether a guess is right, so guesses come first.
_GUESSES = (
    Tactic("a termwise bound", partial(comparison.termwise, sharing=False)),
    Tactic("Chernoff's method", tails.by_tails),
    Tactic("an estimate of the total", estimates.by_estimates),
    Tactic("Stirling's formula", stirling.by_stirling),
    _BREAKPOINTS,
    _INDUCTION,
    Tactic("small integers one at a time", induction.later_start),
)
_ON_NUMBERS = (
    *_PLAIN,
    Tactic("Arb", estimates.by_adding_up),
    _CLOSED_FORMS,
    Tactic("cases", splitting.on_bases, final=True),
    *map(_rationed, _GUESSES),
    *_RECASTING,
    _COMPARISON,
    *_BY_TERMS,
    Tactic("the integral test", estimates.by_integral),
    Tactic("cases", splitting.on_order),
    _AS_NUMBERS,
    *_LAST,
)


def on_sums(goal: Goal) -> Theorem | None:
    if not linear.has_folds(goal):
        return None
    is_explicit = has_totals(goal.formula) and not has_entries(goal.formula)
    tactics = _ON_NUMBERS if is_explicit else _ON_SEQUENCES
    if goal.search.inducting and not induction.only_counts(goal):
        tactics = (*_PLAIN, _BREAKPOINTS, _AS_NUMBERS, _COMPARISON)
    return goal.search.first_of(tactics, goal)
