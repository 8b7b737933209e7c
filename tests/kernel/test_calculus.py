from fractions import Fraction

import pytest
import sympy

from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.calculus import derivative, monotone
from soi_verified.kernel.syntax import exp, floor, if_else, log, minimum, sqrt, sum_over
from soi_verified.kernel.terms import INT, KernelError, Symbol, as_term, body_at, variable
from soi_verified.language.evaluate import holds
from soi_verified.language.write.printing import to_sympy

x, y, n = variable("x"), variable("y"), variable("n", INT)


def premises(term, low, high, at, strict=False):
    """Whether the rule's three premises hold, with the quantifiers taken at one point."""
    rule = monotone(term, x, as_term(low), as_term(high), strict)
    ordered, *universal = rule.conclusion.args[0].args
    try:
        return [holds(ordered, {}), *(holds(body_at(part, at), {}) for part in universal)]
    except ArithmeticError:
        return [False]


@pytest.mark.parametrize(
    "term",
    [
        x**3 * exp(-x * y),
        log(1 + x * x) / sqrt(x),
        (x - y) ** 1 - 1 / x,
        sqrt(exp(x) + abs(y)) ** 4,
    ],
)
def test_derivatives_agree_with_sympy(term):
    point = {to_sympy(x): sympy.Rational(7, 5), to_sympy(y): sympy.Rational(-2, 3)}
    ours, theirs = to_sympy(derivative(term, x)), sympy.diff(to_sympy(term), to_sympy(x))
    assert abs((ours - theirs).subs(point).evalf(40)) < 1e-30


@pytest.mark.parametrize(
    "term",
    [
        abs(x),
        floor(x),
        0 * floor(x),
        minimum(x, 1),
        if_else(x < 0, 0, 1),
        x**x,
        x**-1,
        x**0,
        x ** Fraction(1, 2),
        x**n,
        Symbol("f", (x.sort,))(x),
        sum_over(n, 1, 3, x),
        x < 1,
    ],
)
def test_what_may_not_be_smooth_is_refused(term):
    with pytest.raises(KernelError):
        monotone(term, x, as_term(0), as_term(1), strict=False)


@pytest.mark.parametrize("variable_", [n, x + 1, as_term(1)])
def test_only_a_real_variable_can_vary(variable_):
    with pytest.raises(KernelError):
        derivative(x * n, variable_)


def test_a_pole_between_the_ends_breaks_a_premise():
    assert all(premises(-1 / x, -1, 1, at=Fraction(1, 2)))
    assert not all(premises(-1 / x, -1, 1, at=0))


def test_the_ends_must_be_in_the_domain():
    assert not all(premises(log(x), 0, 1, at=0))
    assert all(premises(sqrt(x), 0, 1, at=0))


def test_a_root_of_zero_between_the_ends_breaks_a_premise():
    assert not all(premises(sqrt(x * x), -1, 1, at=0))


def test_strict_growth_needs_distinct_ends_and_a_positive_slope():
    assert not all(premises(x, 1, 1, at=1, strict=True))
    assert not all(premises(x**3, -1, 1, at=0, strict=True))
    assert not all(premises(x, 1, 0, at=0))


def test_an_end_may_use_the_variable_without_being_captured():
    rule = monotone(x * x, x, as_term(0), x, strict=False)
    assert rule.conclusion.args[1] is (as_term(0) * 0 <= x * x)
    assert x.data in rule.conclusion.args[0].args[1].symbols


def unit(*names):
    return dict.fromkeys(names, (Fraction(0), Fraction(1)))


def test_bisection_proves_a_narrow_margin():
    term = exp(x) - 2 * x + 2 * log(2) - 2 + Fraction(1, 10**12)
    assert bisection(term, unit(x), 60).conclusion.args[1] is (term > 0)


@pytest.mark.parametrize(
    "term",
    [
        (3 * x - 1) ** 2,
        (3 * x - 1) ** 2 - Fraction(1, 10**30),
        x,
        1 - x,
        1 / (3 * x - 1) ** 2,
        1 + 0 * log(x),
        1 + sqrt(x - Fraction(1, 10**50)),
        1 + y,
        Fraction(1, 100) - sqrt((2 * x - 1) ** 2),
    ],
)
def test_bisection_refuses_a_zero_a_dip_or_a_gap_in_the_domain(term):
    with pytest.raises(KernelError):
        bisection(term, unit(x), 2)


def test_bisection_covers_every_coordinate():
    dip = (3 * x - 1) ** 2 + (7 * y - 6) ** 2
    assert bisection(dip + Fraction(1, 1000), unit(x, y), 60)
    with pytest.raises(KernelError):
        bisection(dip - Fraction(1, 10**6), unit(x, y), 2)


@pytest.mark.parametrize("place", [Fraction(n, 11) for n in range(1, 11)])
def test_bisection_finds_a_dip_wherever_it_is(place):
    with pytest.raises(KernelError):
        bisection((x - place) ** 2 - Fraction(1, 10**6), unit(x), 2)


def test_bisection_of_a_constant_states_just_its_sign():
    assert bisection(log(2), {}, 2).conclusion is (log(2) > 0)


def test_bisection_stops_at_its_deadline():
    with pytest.raises(KernelError):
        bisection((3 * x - 1) ** 2 + x * x - x * x + Fraction(1, 100), unit(x), -1)
