"""The integral test: sympy guesses an antiderivative, and induction proves the bound it gives."""

from contextlib import suppress
from functools import lru_cache
from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.terms import INT, Term, body_at, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import replace
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.linear import as_numbers

_X = variable("variable_of_integration", INT)


def by_integral(goal: Goal) -> Theorem | None:
    totals = [term for term in subterms(goal.formula) if term.op == "sum"]
    if len(totals) != 1 or goal.formula.op not in ("lt", "le") or goal.depth < 3:
        return None
    total, n = totals[0], unused(goal, "length", INT)
    first, last, body = total.args
    if first.symbols or body.symbols or (primitive := _antiderivative(total)) is None:
        return None
    start, end, beyond = (substitute(primitive, {_X: x}) for x in (first, n, n + 1))
    general, anywhere = (
        Term("sum", (first, n, body), total.data),
        goal.assuming(n >= first, keeping=()),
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
        return from_guess(sympy.integrate(summand, x, manual=True).subs(x, index), {_X.data})
    return None
