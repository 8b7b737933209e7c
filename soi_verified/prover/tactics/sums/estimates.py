"""Bounds on a sum of known terms: by one of them, by simpler ones, and by an integral."""

from contextlib import suppress
from functools import lru_cache
from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.terms import INT, KernelError, Term, body_at, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover import folds
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import is_entry, replace
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.elimination import by_relation, needs_it_large
from soi_verified.prover.tactics.sums.linear import as_numbers, sums

_X = variable("variable_of_integration", INT)


def by_one_term(goal: Goal) -> Theorem | None:
    """A sum of non-negative terms is at least its last, and its first."""
    for total in (t for t in sums(goal.formula) if not is_entry(t) and needs_it_large(goal, t)):
        for end in total.args[1::-1]:
            if not goal.context.looks_false(replace(goal.formula, {total: body_at(total, end)})):
                inside = Range(goal.search, goal.context, total)
                with suppress(Stuck):
                    each = inside.everywhere(inside.normal.context.need(inside.bodies[0] >= 0))
                    rule = apply(folds.term_at_most_sum(total, end), each)
                    return by_relation(
                        goal, apply(rule, goal.context.need(rule.conclusion.args[0]))
                    )
    return None


def by_freezing(goal: Goal) -> Theorem | None:
    """Put an end of the range for the index in the terms' denominator, or in their numerator."""
    for total in (t for t in sums(goal.formula) if not is_entry(t) and goal.formula.op != "eq"):
        inside, is_below = Range(goal.search, goal.context, total), needs_it_large(goal, total)
        body, field = inside.bodies[0], inside.normal.field(inside.bodies[0])
        top, bottom = (term_of(part, field.atoms) for part in field.quotient(body))
        for end in total.args[:2] if inside.varies(top) and inside.varies(bottom) else ():
            above, below = (substitute(part, {inside.index: end}) for part in (top, bottom))
            for simpler in (top / below, above / bottom):
                each = simpler <= body if is_below else body <= simpler
                rest = replace(goal.formula, {total: inside.total(simpler)})
                if not (inside.normal.context.looks_false(each) or goal.context.looks_false(rest)):
                    with suppress(Stuck, KernelError):
                        proof = Goal(goal.search, inside.normal, each, goal.depth).prove(
                            each, cost=1
                        )
                        return by_relation(goal, inside.summed(proof), cost=2)
    return None


def by_integral(goal: Goal) -> Theorem | None:
    """sympy guesses an antiderivative, and induction proves the bound that it gives."""
    totals = sums(goal.formula)
    if len(totals) != 1 or goal.formula.op not in ("lt", "le") or goal.depth < 3:
        return None
    total, n = totals[0], unused(goal, "length", INT)
    first, last, _ = total.args
    if is_entry(total) or (primitive := _antiderivative(total)) is None:
        return None
    start, end, beyond = (substitute(primitive, {_X: x}) for x in (first, n, n + 1))
    general, anywhere = (
        folds.limited(total, first, n),
        goal.assuming(n >= first),
    )
    estimates = body_at(total, first) + end - start, beyond - start
    for estimate, is_upper in product(estimates, (True, False)):
        bound = general <= estimate if is_upper else estimate <= general
        rest = replace(goal.formula, {total: substitute(estimate, {n: last})})
        if not (goal.context.looks_false(rest) or anywhere.context.looks_false(bound)):
            with suppress(Stuck):
                proof = rules.instantiate(anywhere.prove(bound, cost=2), {n: last})
                return as_numbers(goal, [cut(proof, goal.context.need(last >= first))])
    return None


@lru_cache(maxsize=64)
def _antiderivative(total: Term) -> Term | None:
    import sympy

    index, x = to_sympy(_X), sympy.Dummy(positive=True)
    summand = to_sympy(body_at(total, _X)).doit().subs(index, x)
    with suppress(NotImplementedError, sympy.PolynomialError):
        return from_guess(
            sympy.integrate(summand, x, manual=True).subs(x, index), total.symbols | {_X.data}
        )
    return None
