"""Effort, and the certificates that the polynomial tactics look for."""

import time
from math import prod

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from soi_verified import prove
from soi_verified.prover.search.effort import Effort, OutOfTime, work
from soi_verified.prover.tactics.polynomial.gram import certificate

a, b, c = fmpq_mpoly_ctx.get(("x", 3), "lex").gens()
MOTZKIN = a**4 * b**2 + a**2 * b**4 + c**6 - 3 * a**2 * b**2 * c**2
VASC = (a**2 + b**2 + c**2) ** 2 - 3 * (a**3 * b + b**3 * c + c**3 * a)
POSITIVE = ["a > 0", "b > 0", "c > 0"]


def test_waiting_is_not_work():
    effort = Effort(3600)
    with effort.at_most(0.1):
        time.sleep(0.2)
        assert not effort.is_spent()


def test_a_share_ends_its_block_and_no_more():
    effort, start = Effort(3600), work()
    with effort.at_most(0.02):
        while True:
            effort.left()
    assert work() - start >= 0.02
    assert not effort.is_spent()


def test_the_users_limit_is_on_the_clock():
    effort = Effort(0.01)
    time.sleep(0.02)
    with pytest.raises(OutOfTime):
        effort.left()


@pytest.mark.parametrize(
    ("p", "signs", "zero"),
    [
        (VASC, [], []),  # with three irrational zeros
        (MOTZKIN * (a**2 + b**2 + c**2), [], []),
        (a**3 + b**3 + c**3 - 3 * a * b * c, [a, b, c], []),
        (3 - a * b - b * c - c * a, [], [a + b + c - 3]),
    ],
)
def test_a_certificate_adds_up_exactly(p, signs, zero):
    squares = certificate(p, signs, zero, int(p.total_degree()))
    assert all(square.weight > 0 for square in squares)
    rest = p - sum(s.weight * prod(signs[j] for j in s.factors) * s.root**2 for s in squares)
    assert (rest % zero[0] if zero else rest) == 0


@pytest.mark.parametrize("p", [MOTZKIN, VASC - fmpq(1, 10**9) * a**4])
def test_there_is_no_certificate_for_what_is_no_sum_of_squares(p):
    assert certificate(p, [], [], int(p.total_degree())) is None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("1/(a^3*(b + c)) + 1/(b^3*(c + a)) + 1/(c^3*(a + b)) > 3/2", ["a*b*c == 1"]),
        ("a/sqrt(a^2 + 8.001*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1", []),
    ],
)
def test_a_sharp_inequality_made_a_little_stronger_is_refuted(claim, given):
    assert prove(claim, [*POSITIVE, *given], timeout=120).verdict == "refuted"
