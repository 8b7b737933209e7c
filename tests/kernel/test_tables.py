"""Small cases tried in full, where a random search can miss one."""

import operator
from fractions import Fraction
from itertools import product

import pytest

from soi_verified.kernel import syntax
from soi_verified.kernel.definedness import domain_condition
from soi_verified.kernel.enclosure import interval, intervals
from soi_verified.kernel.field import identity
from soi_verified.kernel.terms import INT, KernelError, Term, as_term, variable
from soi_verified.language.evaluate import evaluate, holds
from soi_verified.language.values import ball

x, y, u, v = map(variable, "xyuv")
HALF = Fraction(1, 2)
VALUES = [-2, -1, -HALF, 0, HALF, 1, 2]


def has_power(base, exponent):
    return base > 0 or (exponent >= 0 if base == 0 else exponent == int(exponent))


@pytest.mark.parametrize(("base", "exponent"), list(product(VALUES, VALUES)))
def test_where_a_power_is_defined(base, exponent):
    model = {x.data: base, y.data: exponent}
    for power in (x**y, x**exponent):
        assert holds(domain_condition(power), model) is has_power(base, exponent)


@pytest.mark.parametrize("exponent", VALUES)
def test_a_power_has_an_enclosure_exactly_where_it_is_defined(exponent):
    for low, high in product(VALUES, VALUES):
        if low > high:
            continue
        box = {x: (Fraction(low), Fraction(high))}
        bases = [base for base in VALUES if low <= base <= high]
        if all(has_power(base, exponent) for base in bases):
            least, most = interval(x**exponent, intervals(box))
            powers = [ball(evaluate(x**exponent, {x.data: base})) for base in bases]
            assert not any(power < least or power > most for power in powers)
        else:
            with pytest.raises(KernelError):
                interval(x**exponent, intervals(box))


@pytest.mark.parametrize(
    ("left", "top", "bottom"),
    [
        (x / y + u / v, x * v + u * y, y * v),
        (x / y - u / v, x * v - u * y, y * v),
        ((x / y) * (u / v), x * u, y * v),
        ((x / y) / (u / v), x * v, y * u),
        (-((x / y) ** 3), -x * x * x, y * y * y),
    ],
)
def test_each_operation_on_quotients(left, top, bottom):
    assert identity(left, top / bottom).conclusion.args[1] is syntax.equal(left, top / bottom)
    with pytest.raises(KernelError):
        identity(left, (top + 1) / bottom)


def test_each_way_to_build_a_term():
    # Built inside the test, so that a mutation tester credits it.
    two, a, b = as_term(2), x < y, u < v
    for op in ("add", "sub", "mul", "div", "pow", "lt", "le"):
        apply = getattr(operator, "truediv" if op == "div" else op)
        assert (apply(x, 2), apply(2, x)) == (Term(op, (x, two)), Term(op, (two, x)))
    for op in ("sqrt", "log", "exp", "floor", "ceil"):
        assert getattr(syntax, op)(x) is Term(op, (x,))
    assert (syntax.minimum(x, y), syntax.maximum(x, y)) == (
        Term("min", (x, y)),
        Term("max", (x, y)),
    )
    assert (-x, abs(x), syntax.if_else(a, x, y)) == (
        Term("neg", (x,)),
        Term("abs", (x,)),
        Term("if", (a, x, y)),
    )
    assert (syntax.any_of(a), syntax.any_of(a, b)) == (a, Term("or", (a, b)))


@pytest.mark.parametrize("op", ["sum", "least", "greatest"])
def test_each_fold(op):
    i = variable("i", INT)
    fold = getattr(syntax, f"{op}_over")(i, 1, 2, i)
    assert fold is Term(op, (1, 2, Term("bound", (), (0, INT))), INT)


def test_the_innermost_variable_of_a_new_sort():
    sort = (x < y).sort
    assert Term("bound", (), (0, sort)).loose == 1
