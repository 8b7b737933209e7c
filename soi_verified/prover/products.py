"""A product is 0, or else none of its terms is; and one of positive terms is exp Σ log."""

from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.syntax import (
    between,
    equal,
    exp,
    for_each,
    implies,
    log,
    product_over,
    sum_over,
)
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.folds import about, by_unfolding, empty, extended, induct, j, passed_down
from soi_verified.prover.logic import derive, over_range

_PRODUCT = product_over(i, m, n, a(i))


def as_exponential(product: Term) -> Theorem:
    """⊢ every term is positive → Π a = exp(Σ log a)."""
    return about(_as_exponential(), product)


def no_zero_term(product: Term) -> Theorem:
    """⊢ Π a ≠ 0 → no term is 0."""
    return about(_no_zero_term(), product)


def at_most_one(product: Term) -> Theorem:
    """⊢ no term is above 1 in size → nor is the product."""
    return about(_at_most_one(), product)


@cache
def _at_most_one() -> Theorem:
    return by_unfolding(implies(for_each(i, m, n, between(-1, a(i), 1)), between(-1, _PRODUCT, 1)))


@cache
def _as_exponential() -> Theorem:
    logs, longer = (sum_over(i, m, last, log(a(i))) for last in (n, n + 1))
    formula = implies(for_each(i, m, n, a(i) > 0), equal(_PRODUCT, exp(logs)))

    def when_empty(goal: Term, last: Term) -> Theorem:
        total, product = sum_over(i, m, last, log(a(i))), product_over(i, m, last, a(i))
        one = exp_log.exp_zero(), rules.congruence(exp(total), exp(0))
        return derive(goal, empty(total), empty(product), *one)

    def step(goal: Term, before: Theorem) -> Theorem:
        split = exp_log.exp_split(logs, log(a(n + 1)), longer), exp_log.exp_log(a(n + 1))
        return derive(goal, before, passed_down(goal), extended(logs), extended(_PRODUCT), *split)

    long = induct(n, m - 1, formula, lambda goal: when_empty(goal, m - 1), step)
    return derive(formula, long, when_empty(implies(n < m, formula), n))


@cache
def _no_zero_term() -> Theorem:
    nonzero = ~equal(_PRODUCT, 0)
    formula = implies(nonzero & between(m, j, n), ~equal(a(j), 0))
    proved = by_unfolding(formula, lambda _: rules.congruence(a(j), a(n + 1)))
    each = derive(~equal(a(j), 0), proved, *map(rules.assume, (nonzero, between(m, j, n))))
    return rules.discharge(nonzero, over_range(j, m, n, each))
