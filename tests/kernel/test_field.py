from fractions import Fraction

import pytest

from soi_verified.kernel.field import identity
from soi_verified.kernel.rules import assume
from soi_verified.kernel.syntax import TRUE, equal, exp, log, sqrt
from soi_verified.kernel.terms import INT, KernelError, as_term, fresh, variable
from soi_verified.language.evaluate import holds

x, y = variable("x"), variable("y")


def test_a_polynomial_identity_has_no_condition():
    left, right = (x + exp(y)) ** 2, x * x + exp(y) * (2 * x + exp(y))
    assert identity(left, right).conclusion.args == (TRUE, equal(left, right))


@pytest.mark.parametrize(
    ("left", "right"),
    [(x / x, as_term(1)), (1 / (1 / x), x), (0 * (1 / x), as_term(0)), (y + 1 / x - 1 / x, y)],
)
def test_a_cancelled_divisor_is_still_a_condition(left, right):
    assert holds(identity(left, right).conclusion.args[0], {x.data: 0, y.data: 1}) is False


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (x + Fraction(1, 10**40), x),
        (sqrt(x) ** 2, x),
        (exp(log(x)), x),
        ((x ** Fraction(1, 2)) ** 2, x),
        (x**-1 * x, as_term(1)),
        (x / (y - y), x / (y - y)),
        (fresh("x"), fresh("x")),
        (x, variable("x", INT)),
        (x < y, x < y),
    ],
)
def test_other_equations_are_refused(left, right):
    with pytest.raises(KernelError):
        identity(left, right)


def test_equations_bring_their_hypotheses_and_their_divisors():
    premise = equal(exp(y), 1 / x)
    theorem = identity(exp(y) * x, as_term(1), [assume(premise)])
    assert theorem.hypotheses == {premise}
    assert theorem.conclusion.args[0] is ~equal(x, 0)


def test_a_premise_must_be_an_equation():
    with pytest.raises(KernelError):
        identity(x, y, [assume(x <= y)])


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (-x + y, y - x, y + x),
        (x * Fraction(2, 3), (x + x) / 3, x + x),
        (x + Fraction(1, 2), (x + x + 1) / 2, x + 1),
        (x**0 + x**2, x * x + 1, x * x + 2),
        (1 / x - 1 / y, (y - x) / (x * y), (x - y) / (x * y)),
    ],
)
def test_each_operation_has_its_meaning(left, right, wrong):
    assert identity(left, right).conclusion.args[1] is equal(left, right)
    with pytest.raises(KernelError):
        identity(left, wrong)


def test_a_divisor_inside_an_atom_is_no_condition():
    assert identity(exp(1 / x) + 0, exp(1 / x)).conclusion.args[0] is TRUE
