"""Squaring both sides, to be rid of a root."""

from soi_verified.kernel.syntax import all_of, equal, implies, sqrt
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import coefficients, present, term_of
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, rewrite


def square(goal: Goal) -> Theorem | None:
    """Write the goal as 0 ≤ a·√r + b, where a and b have opposite signs."""
    if (gap := goal.gap) is None:
        return None
    field, context = goal.normal.field(gap), goal.context
    top = field.quotient(gap)[0]
    roots = [atom for atom in present(top, field.atoms) if atom.op == "sqrt"]
    for root in sorted(roots, key=lambda root: not root.symbols) if len(roots) <= 3 else ():
        parts = coefficients(top, field.atoms.index(root))
        radicand = root.args[0]
        if max(parts) > 1:
            return _reduced(goal, root)
        a, b = (term_of(parts.get(k, 0 * top), field.atoms) for k in (1, 0))
        for direction, positive in ((1, a), (-1, b)):
            if known := context.show(positive >= 0):
                squared = direction * (a * a * radicand - b * b)
                if context.looks_false(above_zero(squared, goal.strict)):
                    continue
                facts = [known, goal.prove(above_zero(squared, goal.strict), cost=1)]
                facts += [apply(_compared(a, radicand, b), context.need(radicand >= 0))]
                return linear(goal.formula, *facts, goal.normal.equate(gap, a * root + b))
    return None


def _reduced(goal: Goal, root: Term) -> Theorem:
    """Put r for each (√r)²."""
    gap, radicand = goal.formula.args[1], root.args[0]
    field = goal.normal.field(gap)
    parts = coefficients(field.quotient(gap)[0], field.atoms.index(root))

    def written(square: Term) -> Term:
        terms = [
            term_of(c, field.atoms) * square ** (k // 2) * root ** (k % 2) for k, c in parts.items()
        ]
        return sum(terms[1:], terms[0])

    step = rewrite(
        written(root * root),
        {root * root: apply(_square(radicand), goal.context.need(radicand >= 0))},
    )
    assert step is not None
    proof = goal.prove(above_zero(written(radicand), goal.strict))
    return linear(goal.formula, goal.normal.equate(gap, written(root * root)), step, proof)


@lemma
def _square(r: Term) -> Theorem:
    return follows(implies(r >= 0, equal(sqrt(r) * sqrt(r), r)))


@lemma
def _compared(a: Term, r: Term, b: Term) -> Theorem:
    total, excess = a * sqrt(r) + b, a * a * r - b * b
    cases = [
        implies((positive >= 0) & above_zero(sign * excess, strict), above_zero(total, strict))
        for sign, positive in ((1, a), (-1, b))
        for strict in (False, True)
    ]
    return follows(implies(r >= 0, all_of(*cases)))
