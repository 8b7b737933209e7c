from fractions import Fraction
from math import factorial
from random import Random

import pytest

from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.syntax import exp, log
from soi_verified.kernel.terms import KernelError, as_term, variable

NAMES = [variable(f"x{n}") for n in range(8)]
UNIT = Fraction(0), Fraction(1)


def test_an_approximation_error_is_bounded_to_a_thousandth():
    x = NAMES[0]
    error = exp(x) - sum((x**k / factorial(k) for k in range(1, 12)), as_term(1))
    assert bisection(Fraction(2262, 10**12) - error, {x: UNIT}, 10)
    with pytest.raises(KernelError):
        bisection(Fraction(2260, 10**12) - error, {x: UNIT}, 10)


@pytest.mark.parametrize("seed", range(24))
def test_a_term_that_vanishes_in_the_box_is_refused(seed):
    """The zero is a least value, in a face or inside, so any bound that is too high shows."""
    random = Random(seed)
    names = NAMES[: random.choice((1, 2, 3, 8))]
    point = {x: Fraction(random.choice((0, 7, random.randint(1, 6))), 7) for x in names}
    rises = [x - c if c == 0 else c - x if c == 1 else (x - c) ** 2 for x, c in point.items()]
    curves = (lambda t: exp(t) - 1, lambda t: log(1 + t), lambda t: t / (2 + random.choice(names)))
    term = sum((random.choice(curves)(rise) for rise in rises), as_term(0))
    box = dict.fromkeys(names, UNIT)
    with pytest.raises(KernelError):
        bisection(term, box, 0.3)
    assert bisection(term + Fraction(1, 2), box, 30)
