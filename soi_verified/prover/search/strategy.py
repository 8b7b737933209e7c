"""The tactics, in the order in which a search tries them.

A `final` tactic loses nothing, so if what it leaves cannot be proved, no other is tried.
"""

from functools import partial

from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.fold_laws import FOLD_LAWS
from soi_verified.prover.search.goal import Search, Tactic
from soi_verified.prover.search.ranges import facts_on_entries
from soi_verified.prover.tactics import (
    analysis,
    cases,
    connectives,
    integers,
    probability,
    quantifiers,
    solver,
    tangents,
)
from soi_verified.prover.tactics.calculus import (
    concavity,
    intervals,
    inversion,
    logarithms,
    monotone,
    refinement,
)
from soi_verified.prover.tactics.polynomial import (
    algebra,
    homogeneous,
    orthant,
    roots,
    squares,
    substitution,
)
from soi_verified.prover.tactics.sums import (
    induction,
)
from soi_verified.prover.tactics.sums.strategy import on_sums

_TACTICS = (
    Tactic("logic", connectives.introduce, final=True),
    # These three take binders away, so they come before all that sees only numbers.
    Tactic("integrating a bound at each outcome", probability.by_integrating, final=True),
    Tactic("instances of the hypotheses", quantifiers.by_instances),
    *analysis.TACTICS,
    Tactic("sums", on_sums, final=True),
    # Most guessed subgoals are false, and samples say so in a millisecond. The solver settles most
    # of the rest, but at a high degree it uses all its time, where subdivision is quick.
    Tactic("sampling", solver.give_up_if_false, final=True),
    Tactic("subdivision", partial(orthant.by_subdivision, large=True)),
    Tactic("the solver", solver.solver),
    Tactic("sampling", solver.give_up_if_false, final=True),  # now with the solver's models
    Tactic("Arb", solver.constants),
    # These work on the goal as it stands: solving an equation would spoil its symmetry, and
    # multiplying out would widen its enclosures. The quickest to give up come first.
    Tactic("bisection", intervals.bisect),
    Tactic("subdivision", partial(orthant.by_subdivision, large=False)),
    Tactic("roots", partial(roots.by_roots, algebraic=True)),
    Tactic("sums of squares", squares.by_squares),
    Tactic("a tangent to each term", tangents.by_tangents),
    # Steps towards the normal form 0 ≤ f, with f a polynomial in simple atoms. Induction comes
    # before the cases of |x|, which would multiply its steps.
    Tactic("substitution", substitution.eliminate, final=True),
    Tactic("integer bounds", integers.tighten, final=True),
    Tactic("the laws of exp, log and powers", algebra.normal_atoms, final=True),
    Tactic("algebra", algebra.equation, final=True),
    Tactic("cases", cases.bases, final=True),
    Tactic("induction", induction.induction),
    Tactic("cases", cases.pieces, final=True),
    Tactic("one alternative", connectives.alternatives),
    Tactic("algebra", algebra.cancel, final=True),
    # From here on each step is a guess that may lead nowhere. Those that leave a simpler goal
    # come first.
    Tactic("dropping a variable", substitution.forget),
    Tactic("cases", cases.disjunction),
    Tactic("real variables for integers", integers.relax),
    Tactic("small integers one at a time", integers.peel),
    Tactic("scaling", homogeneous.rescale),
    Tactic("the sign of each factor", algebra.factors),
    Tactic("a name for a root", substitution.name_root),
    Tactic("logarithms of both sides", partial(logarithms.logarithms, outright=True)),
    Tactic("inverting a bound", inversion.by_inversion),
    # A derivative removes a logarithm and settles most sharp bounds. What follows leaves goals
    # that are larger, or more of them.
    Tactic("the sign of a derivative", monotone.by_derivative),
    Tactic("concavity", concavity.by_concavity),
    Tactic("cases", monotone.by_two_anchors),
    Tactic("roots", partial(roots.by_roots, algebraic=False)),
    Tactic("the reciprocal of a variable", substitution.invert),
    Tactic("cutting the range", intervals.cut_range),
    Tactic("logarithms of both sides", partial(logarithms.logarithms, outright=False)),
    # Last resorts, which use all the time that they are given.
    Tactic("values of exp and log", refinement.refine),
    Tactic("the contrapositive", connectives.contrapositive),
    Tactic("the solver", solver.patient_solver),
)


def new_search(effort: Effort) -> Search:
    return Search(effort, _TACTICS, facts_on_entries, FOLD_LAWS)
