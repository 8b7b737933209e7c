"""Products, factorials, binomial coefficients and vectors: each method, and a slip beside it."""

from fractions import Fraction
from math import comb

import pytest

from soi_verified import prove
from soi_verified.kernel.field import Field
from soi_verified.kernel.terms import INT, as_term, substitute, variable
from soi_verified.prover.tactics.sums.gosper import certificate

KINDS = {"n": "int", "m": "int", "d": "int", "u": "vector", "v": "vector", "w": "vector"}
MASS = "binomial(n, k)*p**k*(1 - p)**(n - k)"
SAUER = "Sum(binomial(m, k), (k, 0, d)) <= (exp(1)*m/d)**d"
STIRLING = "sqrt(2*pi*n)*(n/exp(1))**n"


def total(body, first=1, last="n"):
    return f"Sum({body}, (k, {first}, {last}))"


def product(body):
    return f"Product({body}, (k, 1, n))"


DISTRIBUTIONS = f"n >= 1; p[k] > 0; q[k] > 0; {total('p[k]')} == 1; {total('q[k]')} == 1"
DISTANCE, DIVERGENCE = total("abs(p[k] - q[k])"), total("p[k]*log(p[k]/q[k])")

TRUE = [
    ("binomial(n, d) == binomial(n - 1, d) + binomial(n - 1, d - 1)", "n >= 1"),
    ("factorial(2*n) >= 2**n*factorial(n)", "n >= 0"),
    ("binomial(n, d) >= (n/d)**d", "1 <= d <= n"),
    ("binomial(n, d)*(1 - t)**n <= n**d*exp(-t*n)", "0 <= d <= n; 0 < t < 1"),
    ("binomial(60, 30) == 118264581564861424", ""),
    (f"factorial(n) > {STIRLING}*exp(1/(12*n + 1))", "n >= 1"),
    ("binomial(2*n, n) <= 4**n/sqrt(pi*n)", "n >= 1"),
    (f"{total('binomial(n, k)*x**k*y**(n - k)', 0)} == (x + y)**n", "n >= 0"),
    (f"{total(f'k*{MASS}', 0)} == n*p", "n >= 1; 0 <= p <= 1"),
    (f"{total('binomial(n, k)**2', 0)} == binomial(2*n, n)", "n >= 0"),
    (f"{total('binomial(m, k)', 0, 'd')} == 2**m", "0 <= m <= d"),
    (SAUER, "1 <= d <= m"),
    (f"log({total('binomial(m, k)', 0, 'd')}) <= d*log(exp(1)*m/d)", "1 <= d <= m"),
    (f"{total(MASS, 'd')} <= exp(-2*n*t**2)", "n >= 1; 0 < p < 1; t > 0; d >= n*(p + t)"),
    (f"{product('1 - a[k]')} <= exp(-{total('a[k]')})", "n >= 1; 0 <= a[k] <= 1"),
    (f"{product('1 - a[k]')} + {total('a[k]')} - 1 >= 0", "n >= 1; 0 <= a[k] <= 1"),
    (f"{product('a[k]*b[k]')} == {product('a[k]')}*{product('b[k]')}", "n >= 0"),
    (f"{product('1 + 1/k**2')} <= exp(2)", "n >= 1"),
    (f"{total('a[k]', 0, 'd')} <= {total('a[k]', 0, 'm')}", "0 <= d <= m; a[k] >= 0"),
    (f"{total('1 if k == d else 0', 0)} == 1", "0 <= d <= n"),
    (f"{total('a[n + 1 - k]')} == {total('a[k]')}", "n >= 1"),
    (f"{total('1/k**2')} <= 2", ""),
    (f"{total('binomial(1000, k)/2**1000', 550, 1000)} < 0.000866", ""),
    (f"{total('a[k]/sqrt(k)')} <= 2*B*sqrt(n)", "n >= 1; 0 <= a[k] <= B"),
    (f"{total('(k**2 + k)/(k + n**3)')} >= 1/3", "n >= 1"),
    (
        f"{total('a[k]**2')}/n - ({total('a[k]')}/n)**2 <= (M - c)**2/4",
        "n >= 1; 0 <= a[k] - c <= M - c",
    ),
    (f"{DISTANCE}**2 <= 2*{DIVERGENCE}", DISTRIBUTIONS),
    ("norm(u - w) <= norm(u - v) + norm(v - w)", ""),
    ("norm(u - h*v)**2 == norm(u)**2 - 2*h*dot(u, v) + h**2*norm(v)**2", ""),
    (
        "dot(w, u)**2 + dot(w, v)**2 <= norm(w)**2",
        "norm(u) == 1; norm(v) == 1; dot(u, v) == 0",
    ),
    ("norm(u) <= sqrt(len(u))*t", "abs(u[k]) <= t"),
]
FALSE = [
    ("binomial(n, d) == binomial(n - 1, d) + binomial(n - 1, d + 1)", "n >= 1"),
    (SAUER, "d >= 1; m >= 1"),
    (f"factorial(n) <= {STIRLING}*exp(1/(12*n + 1))", "n >= 1"),
    (f"{total('(-1)**k*binomial(n, k)', 0)} == 0", "n >= 0"),
    (f"{total(MASS, 'd')} <= exp(-2*n*t**2)", "n >= 1; 0 < p < 1; d >= n*(p + t)"),
    (f"{product('1 - a[k]')} <= exp(-{total('a[k]')})", "n >= 1; a[k] >= 0"),
    (f"{total('1 if k == d else 0')} == 1", "0 <= d <= n"),
    (f"{total('binomial(1000, k)/2**1000', 550, 1000)} < 0.000865", ""),
    ("norm(u - w)**2 <= norm(u - v)**2 + norm(v - w)**2", ""),
]


def verdict(claim, given):
    hypotheses = [hypothesis for hypothesis in given.split("; ") if hypothesis]
    return prove(claim, hypotheses, variables=KINDS, timeout=120).verdict


@pytest.mark.parametrize(("claim", "given"), TRUE)
def test_each_method_proves_its_kind(claim, given):
    assert verdict(claim, given) == "proved"


@pytest.mark.parametrize(("claim", "given"), FALSE)
def test_a_slip_is_refuted(claim, given):
    assert verdict(claim, given) == "refuted"


K = variable("k", INT)


def at(term, k):
    top, bottom = Field([value := substitute(term, {K: k})], {}).quotient(value)
    return Fraction(str(top)) / Fraction(str(bottom))


def test_a_certificate_telescopes_against_a_second_term():
    """k²·C(9, k) is a multiple of C(9, k), up to a difference."""
    scale, factor = certificate(K, (9 - K) * (K + 1) / K**2, 1 / K**2)
    assert at(scale, 0) == Fraction(9 * 10, 4)
    primitive = [at(factor, k) * k**2 * comb(9, k) for k in range(1, 10)]
    for k in range(1, 9):
        assert (k**2 - at(scale, 0)) * comb(9, k) == primitive[k] - primitive[k - 1]


def test_harmonic_numbers_have_no_certificate():
    assert certificate(K, K / (K + 1), as_term(0)) is None
