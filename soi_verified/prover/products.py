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
from soi_verified.kernel.terms import Term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.folds import (
    about,
    by_unfolding,
    empty,
    extended,
    induct,
    j,
    limited,
    passed_down,
)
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


def below_exponential(product: Term) -> Theorem:
    """⊢ no term is negative → Π a ≤ exp(Σ (a − 1))."""
    return about(_below_exponential(), product)


@cache
def _at_most_one() -> Theorem:
    return by_unfolding(implies(for_each(i, m, n, between(-1, a(i), 1)), between(-1, _PRODUCT, 1)))


@cache
def _as_exponential() -> Theorem:
    return _against_exponential(a(i) > 0, log(a(i)), "eq", exp_log.exp_log(a(n + 1)))


@cache
def _below_exponential() -> Theorem:
    return _against_exponential(a(i) >= 0, a(i) - 1, "le", exp_log.exp_tangent(a(n + 1) - 1))


def _against_exponential(sign: Term, exponent: Term, relation: str, newest: Theorem) -> Theorem:
    """The product compares with exp Σ exponent as its `newest` term does with its exponential."""
    total, longer = (sum_over(i, m, last, exponent) for last in (n, n + 1))
    formula = implies(for_each(i, m, n, sign), Term(relation, (_PRODUCT, exp(total))))

    def when_empty(goal: Term, last: Term) -> Theorem:
        none = [limited(fold, m, last) for fold in (total, _PRODUCT)]
        one = exp_log.exp_zero(), rules.congruence(exp(none[0]), exp(0))
        return derive(goal, *map(empty, none), *one)

    def step(goal: Term, before: Theorem) -> Theorem:
        facts = [
            exp_log.exp_split(total, body_at(total, n + 1), longer),
            exp_log.exp_positive(total),
        ]
        return derive(
            goal, before, passed_down(goal), extended(total), extended(_PRODUCT), newest, *facts
        )

    long = induct(n, m - 1, formula, lambda goal: when_empty(goal, m - 1), step)
    return derive(formula, long, when_empty(implies(n < m, formula), n))


@cache
def _no_zero_term() -> Theorem:
    nonzero = ~equal(_PRODUCT, 0)
    formula = implies(nonzero & between(m, j, n), ~equal(a(j), 0))
    proved = by_unfolding(formula, lambda _: rules.congruence(a(j), a(n + 1)))
    each = derive(~equal(a(j), 0), proved, *map(rules.assume, (nonzero, between(m, j, n))))
    return rules.discharge(nonzero, over_range(j, m, n, each))
