"""Taking logarithms of both sides, to be rid of an exponential."""

from collections.abc import Iterator

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import log
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, coefficients, present, term_of
from soi_verified.prover.search.rewriting import linear


def logarithms(goal: Goal, outright: bool) -> Theorem | None:
    """`outright` picks the ways that rid the goal of involved exponentials; otherwise the rest."""
    ways = [(small, large) for small, large, is_outright in _sides(goal) if is_outright == outright]
    for small, large in ways[:2]:
        positive = goal.context.show(large > 0)
        using = []
        if positive is None and goal.context.show(small >= 0) is None:
            continue
        try:
            if positive is None:
                using = [positive := goal.prove(large > 0, cost=1)]
            wanted = Term(goal.formula.op, (log(small), log(large)))
            given = [] if goal.context.show(small > 0) else [small > 0]
            facts = [goal.prove(wanted, given=given, using=using, cost=1)]
        except Stuck:
            continue
        facts = [rules.discharge(small > 0, facts[0]) if given else facts[0], positive]
        facts += [] if given else [goal.context.need(small > 0)]
        same = goal.normal.equate(goal.formula.args[1], large - small)
        return linear(goal.formula, *facts, same, exp_log.log_monotone(small, large))
    return None


def _sides(goal: Goal) -> Iterator[tuple[Term, Term, bool]]:
    """Ways to write the goal as small ≤ large, with one exponential a factor of one side."""
    if (gap := goal.gap) is None:
        return
    field = goal.normal.field(gap)
    top = field.quotient(gap)[0]
    atoms = [atom for atom in present(top, field.atoms) if atom.op == "exp" and atom.symbols]
    is_involved = any(atom.args[0].op != "symbol" for atom in atoms)
    seen = set()
    for atom in sorted(atoms, key=lambda atom: -len(subterms(atom))):
        parts = coefficients(top, field.atoms.index(atom))
        if len(parts) == 2 and 0 in parts:
            for small in (-parts[0], parts[0] - top):
                sides = term_of(small, field.atoms), term_of(top + small, field.atoms)
                if sides not in seen and not goal.context.looks_false(sides[1] > 0):
                    seen.add(sides)
                    factors = [f for side in (small, top + small) for f, _ in side.factor()[1]]
                    summed = [a for f in factors if len(f) > 1 for a in present(f, field.atoms)]
                    yield *sides, is_involved and not set(summed) & set(atoms)
