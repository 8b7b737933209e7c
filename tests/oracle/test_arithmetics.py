from fractions import Fraction as F

import pytest
from flint import arb

from soi_verified import InputError
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import BALLS, EXACT, RATIONAL


@pytest.mark.parametrize(("ops", "kind"), [(EXACT, Exact), (RATIONAL, F), (BALLS, arb)])
def test_the_algebra(ops, kind):
    four, nine = ops.constant(4), ops.constant(9)
    results = [ops.max(four, nine), ops.min(four, nine), ops.sqrt(nine), ops.ceil(nine / four)]
    assert all(type(result) is kind for result in results)
    assert [*results, ops.sum([four, nine]), ops.sum([])] == [9, 4, 3, 3, 13, 0]


def test_rationals_refuse_an_irrational_root():
    with pytest.raises(InputError, match="not rational"):
        RATIONAL.sqrt(F(2))


def test_balls_hold_the_true_value():
    two = BALLS.constant(2)
    balls = [BALLS.pi(), BALLS.log(two), BALLS.exp(two), BALLS.power(two, BALLS.ball("1/3"))]
    assert list(map(float, balls)) == pytest.approx([3.14159265, 0.69314718, 7.3890561, 1.25992105])
    assert BALLS.max(arb(0, 1), arb(0.5)).contains(arb(0.75, 0.2))
    assert BALLS.min(arb(0, 1), arb(0.5)).contains(arb(-0.25, 0.7))
