"""The log-sum inequality, Σ w·log(g/w) ≤ W·log(G/W), for a goal with the logarithm of G = Σ g."""

from contextlib import suppress

from soi_verified.kernel.syntax import all_of, implies, log
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import log_chord
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.tactics.sums.linear import as_numbers, fixed_sums


def by_log_sum(goal: Goal) -> Theorem | None:
    """The weights w are the terms of a sum that a hypothesis fixes, or else all 1."""
    for total in (t.args[0] for t in subterms(goal.formula) if t.op == "log"):
        if total.op != "sum":
            continue
        fixed = [weights for h in goal.hypotheses for weights, _ in fixed_sums(h, total)]
        inside = Range(goal.search, goal.context, total, *fixed)
        (g, *weights), context = inside.bodies, inside.normal.context
        for w in (*weights, as_term(1)):
            with suppress(Stuck):
                ratio = total / inside.total(w)
                each = apply(_tangent(w, g, ratio), context.need(all_of(w > 0, g > 0, ratio > 0)))
                return as_numbers(goal, [inside.summed(each)])
    return None


@lemma
def _tangent(w: Term, g: Term, ratio: Term) -> Theorem:
    premise = all_of(w > 0, g > 0, ratio > 0)
    bound = w * log(g / w) <= w * log(ratio) + g / ratio - w
    return follows(implies(premise, bound), log_chord(g / w, ratio))
