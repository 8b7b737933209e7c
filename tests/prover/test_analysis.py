"""Limits, series, integrals, derivatives, O and extreme values, and the cases that mislead."""

import mpmath
import pytest

from soi_verified import prove
from soi_verified.kernel import rules
from soi_verified.kernel.syntax import floor, if_else
from soi_verified.kernel.terms import as_term, variable
from soi_verified.language.read.statement import read
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.tactics.analysis.chain import continuity, slope

x = variable("x")


def verdict(problem):
    claim, *given = problem.split("; ")
    return prove(claim, given, timeout=300).verdict


@pytest.mark.parametrize(
    "problem",
    [
        "Limit((1 + x/t)**t, t, oo) == exp(x)",
        "Limit(sqrt(t + 1) - sqrt(t), t, oo) == 0",
        "log(t)**2 == O(sqrt(t), (t, oo))",
        "Derivative(-p*log(p), p, 2) == -1/p; p > 0",
        "Integral(x**2*exp(-x**2/2), (x, -oo, oo)) == sqrt(2*pi)",
        "Integral(min(1, 2*exp(-t)), (t, 0, oo)) == 1 + log(2)",
        "Integral(1/x, (x, a, 1)) == -log(a); a > 0",
        "Integral(exp(-x**2/2), (x, t, oo)) <= exp(-t**2/2)/t; t > 0",
        "Integral(exp(-x**2), (x, 0, 1)) < 0.747",
        "Sum(k*x**k, (k, 0, oo)) == x/(1 - x)**2; abs(x) < 1",
        "Sum(x**k/factorial(k), (k, 2, oo)) == exp(x) - 1 - x",
        "Sum(1/k**2, (k, n, oo)) <= 2/n; n >= 1",
        "Sum(exp(-a*k**2), (k, 1, oo)) <= sqrt(pi/a)/2; a > 0",
        "Sum(1/k**2, (k, 1, n)) <= pi**2/6; n >= 1",
        "Sup(l*t - l**2/2, (l, -oo, oo)) == t**2/2",
        "Sup(x/(1 + x), (x, 0, oo)) == 1",
    ],
)
def test_true_claims_are_proved(problem):
    assert verdict(problem) == "proved"


@pytest.mark.parametrize(
    "problem",
    [
        "Limit(t*log(1 + 1/t), t, oo) == 0",
        "t*log(t) == O(t, (t, oo))",  # no constant will do, though one that grew with t would
        "Integral(exp(-x**2), (x, 0, 1)) >= 0.747",
        "Integral(abs(x), (x, -1, 1)) == 0",  # x²/2 is an antiderivative on one side only
        "Sum(sqrt(k)/2**k, (k, 1, oo)) <= 1.3",
        "Derivative((x if x == 0 else 0), x) == 1; x == 0",  # the value at one point tells nothing
        "Inf(x + 1/x, (x, 0, oo)) > 2.001",
    ],
)
def test_slips_are_refuted(problem):
    assert verdict(problem) == "refuted"


@pytest.mark.parametrize(
    "problem",
    [
        "Integral(1/x**2, (x, -1, 1)) == -2",  # what −1/x gives, across the pole
        "Integral(1/x, (x, 0, 1)) >= 0",
        "Integral(x, (x, -oo, oo)) == 0",  # only a principal value
        "Sum(2**k, (k, 0, oo)) == -1",
        "Sum(1/k, (k, 1, oo)) >= 1",
        "Sum(1/(k - 3)**2, (k, 1, oo)) > 0",
        "Limit(abs(x)/x, x, 0) == 1",
        "Limit(x*log(x), x, 0) == 0",  # it has no meaning on the left
        "Sup(x, (x, 0, oo)) >= 0",
    ],
)
def test_what_has_no_value_is_ill_defined(problem):
    assert verdict(problem) == "ill-defined"


def test_a_conditionally_convergent_series_has_a_value_and_its_halves_have_none():
    assert verdict("Sum((-1)**k/k - (-1)**(k + 1)/(k + 1), (k, 1, oo)) == -1") == "proved"
    assert verdict("Sum(1/(2*k), (k, 1, oo)) > Sum(1/(2*k + 1), (k, 1, oo))") == "ill-defined"


@pytest.mark.parametrize("jump", [floor(x), if_else(x < 1, 0, x)])
def test_a_jump_is_taken_for_neither_continuous_nor_smooth(jump):
    """Even if every side condition is granted. The fundamental theorem asks for both."""
    with pytest.raises(Stuck):
        continuity(jump, x, as_term(1), 0, rules.assume)
    with pytest.raises(Stuck):
        slope(jump, x, as_term(1), rules.assume)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Integral(sqrt(-log(x)), (x, 0, 1))", mpmath.gamma(1.5)),
        ("Integral(exp(x), (x, 0, -oo))", -1),
        ("Sum(1/k**3, (k, 1, oo))", mpmath.zeta(3)),
        ("Sum((-1)**k/k, (k, 1, oo))", -mpmath.log(2)),
        ("Limit(sin(x)/x, x, 0)", 1),
        ("Sup(x*exp(-x), (x, 0, oo))", mpmath.exp(-1)),
    ],
)
def test_rough_values_are_close_and_their_error_is_not_understated(text, expected):
    found = value(read(f"{text} == 0", [], {}).claim.args[0], {})
    assert found.rad() < 1e-3
    assert abs(float(found.mid()) - expected) <= float(found.rad()) + 1e-15
