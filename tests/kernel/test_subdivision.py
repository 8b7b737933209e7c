from fractions import Fraction
from itertools import count
from random import Random

import pytest
from flint import fmpq

from soi_verified.kernel.subdivision import Cut, subdivision
from soi_verified.kernel.syntax import all_of, any_of, implies
from soi_verified.kernel.terms import KernelError, variable
from soi_verified.prover.tactics.polynomial.cuts import choose

x, y, z = map(variable, "xyz")


class GivenUp(Exception):
    pass


def at_random(seed):
    random, calls = Random(seed), count()

    def cut(_):
        if next(calls) > 2:
            raise GivenUp
        powers = [random.choice((1, -1)), random.choice((1, -1)), random.randint(-1, 1)]
        stretch = [random.choice((1, 1, 1, 2)) for _ in powers]
        level = fmpq(random.randint(1, 4), random.randint(1, 4))
        return Cut(stretch, powers, level, (random.randint(0, 1), random.randint(0, 1)))

    return cut


def test_the_theorem_says_what_was_shown():
    motzkin = x**4 * y**2 + x**2 * y**4 + 1 - 3 * x**2 * y**2
    assert subdivision([motzkin], choose).conclusion is implies(
        all_of(x >= 0, y >= 0), motzkin >= 0
    )
    either = subdivision([x - 1, 2 - x], choose).conclusion
    assert either is implies(x >= 0, any_of(x - 1 >= 0, 2 - x >= 0))


@pytest.mark.parametrize("seed", range(20))
def test_no_cuts_prove_a_polynomial_that_is_negative_somewhere(seed):
    random = Random(seed)
    a, b, c = (Fraction(random.randint(1, 6), random.randint(1, 6)) for _ in range(3))
    bowl = (x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2 - Fraction(1, 20)
    for false in (bowl, x * y - a * z, a * z - x * y):
        with pytest.raises(GivenUp):
            subdivision([false], at_random(seed))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("pivots", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_both_halves_are_checked(side, pivots):
    cuts = iter([Cut([1, 1], [1, -1], fmpq(2), pivots)])
    with pytest.raises(StopIteration):
        subdivision([side * (x - 2 * y)], lambda _: next(cuts))
    cuts = iter([Cut([1, 1], [1, -1], fmpq(2), pivots)])
    subdivision([side * (x - 2 * y), side * (2 * y - x)], lambda _: next(cuts))


def test_a_piece_that_recurs_does_not_prove_itself():
    cuts = iter([Cut([1, 1], [1, 0], fmpq(1), (0, 0))] * 20)
    with pytest.raises(StopIteration):
        subdivision([-x * y], lambda _: next(cuts))


@pytest.mark.parametrize(
    "cut",
    [
        Cut([1, 1], [1, 0], fmpq(-1), (0, 0)),
        Cut([1, 1], [1, 0], fmpq(0), (0, 0)),
        Cut([1, 1], [1, 0], fmpq(1), (1, 1)),
        Cut([0, 1], [0, 1], fmpq(1), (1, 1)),
    ],
)
def test_what_is_no_cut_is_refused(cut):
    with pytest.raises(KernelError, match="does not cut"):
        subdivision([y + 1 - x], lambda _: cut)


def test_a_quotient_is_refused():
    with pytest.raises(KernelError, match="polynomials"):
        subdivision([x / x], choose)
