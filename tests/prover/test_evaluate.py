from fractions import Fraction

import pytest

from soi_verified.kernel.syntax import (
    ceil,
    equal,
    exp,
    floor,
    for_each,
    forall,
    implies,
    least_over,
    log,
    pi,
    sqrt,
    sum_over,
)
from soi_verified.kernel.terms import INT, POINT, Symbol, as_term, variable
from soi_verified.language.evaluate import Undefined, evaluate, holds
from soi_verified.oracle.numbers import Exact

x, i, j = variable("x"), variable("i", INT), variable("j", INT)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (floor(log(2**31 - 1) / log(2)), 30),
        (ceil(log(8) / log(2)), 3),
        (log(Fraction(1, 8)) / log(4), Fraction(-3, 2)),
        (log(6) - log(2) - log(3), 0),
        (exp(2 * log(3)), 9),
        (log(exp(Fraction(1, 3))), Fraction(1, 3)),
        (as_term(8) ** Fraction(2, 3), 4),
        (as_term(0) ** 0, 1),
        (as_term(-2) ** -3, Fraction(-1, 8)),
        (sqrt(8) + sqrt(2), Exact.sqrt(18)),
        (sum_over(i, 1, 3, sum_over(j, 1, i, i * j)), 25),
        (sum_over(i, 3, 2, 1 / as_term(0)), 0),
    ],
)
def test_exact_values(term, value):
    assert evaluate(term, {}) == value


def test_precision_rises_until_a_comparison_is_decided():
    assert holds(exp(Fraction(1, 10**200)) > 1, {})
    assert holds(20 + log(1 + Fraction(1, 10**10)) > 20, {})


def test_an_equality_that_balls_cannot_see_is_undecided():
    assert holds(equal(exp(pi) * exp(-pi), 1), {}) is None


@pytest.mark.parametrize(
    "term",
    [
        1 / x,
        log(x),
        sqrt(x - 1),
        x**-1,
        (x - 1) ** Fraction(1, 3),
        least_over(i, 1, 0, i),
        exp(log(x)),
    ],
)
def test_outside_a_domain(term):
    with pytest.raises(Undefined):
        evaluate(term, {x.data: 0})


def test_connectives_guard_from_left_to_right():
    assert holds(implies(x > 0, 1 / x > 0), {x.data: 0})
    with pytest.raises(Undefined):
        holds((1 / x > 0) & (x > 0), {x.data: 0})


def test_an_undefined_term_shows_its_index():
    with pytest.raises(Undefined) as failure:
        evaluate(sum_over(i, 0, 3, 1 / (i - 2)), {})
    assert failure.value.term is 1 / (as_term(2) - 2)


def test_quantifiers():
    size, p, a = Symbol("size", (POINT,)), variable("p", POINT), Symbol("a", (INT,))
    assert holds(forall(p, size(p) <= 2), {size: len}, ["a", "bb"])
    assert not holds(forall(p, size(p) <= 1), {size: len}, ["a", "bb"])
    assert holds(for_each(i, 1, 3, for_each(j, i, 3, a(i) <= a(j))), {a: lambda k: k * k})
    assert holds(forall(i, a(i) >= 0), {a: abs}) is None


def test_a_ball_that_holds_one_is_not_one():
    barely_above_one = exp(Fraction(1, 10**50))
    assert holds(barely_above_one ** Fraction(1, 2) > 1, {}) is True
