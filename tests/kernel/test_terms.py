import copy
import pickle
from fractions import Fraction

import pytest

from soi_verified.kernel.syntax import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    between,
    ceil,
    equal,
    floor,
    for_each,
    forall,
    if_else,
    implies,
    least_over,
    maximum,
    pi,
    sqrt,
    sum_over,
)
from soi_verified.kernel.terms import (
    BOOL,
    INT,
    POINT,
    REAL,
    KernelError,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    substitute,
    variable,
)

x, y = variable("x"), variable("y")
i, j, n = (variable(name, INT) for name in "ijn")
p, q = variable("p", POINT), variable("q", POINT)
a, table = Symbol("a", (INT,)), Symbol("table", (INT, INT))
loose = sum_over(i, 1, n, a(i)).args[2]


def test_equal_terms_are_one_object():
    assert x + 1 is x + Fraction(2, 2)
    assert x + 1 is not 1 + x
    assert variable("x", INT) is not x
    assert pickle.loads(pickle.dumps(sum_over(i, 1, n, a(i) * x))) is sum_over(i, 1, n, a(i) * x)
    assert copy.deepcopy(x + y) is x + y


def test_bound_names_do_not_matter():
    assert sum_over(i, 1, n, a(i)) is sum_over(j, 1, n, a(j))
    assert forall(i, forall(j, i < j)) is forall(j, forall(i, j < i))
    assert forall(i, forall(j, i < j)) is not forall(i, forall(j, j < i))


def test_a_fresh_variable_is_like_no_other():
    assert len({fresh("x"), fresh("x"), x}) == 3
    assert fresh("i", INT).sort is INT


@pytest.mark.parametrize(
    ("term", "op", "args"),
    [
        (x + y, "add", (x, y)),
        (1 + x, "add", (1, x)),
        (x - y, "sub", (x, y)),
        (1 - x, "sub", (1, x)),
        (x * y, "mul", (x, y)),
        (2 * x, "mul", (2, x)),
        (x / y, "div", (x, y)),
        (2 / x, "div", (2, x)),
        (x**y, "pow", (x, y)),
        (2**x, "pow", (2, x)),
        (-x, "neg", (x,)),
        (abs(x), "abs", (x,)),
        (x < y, "lt", (x, y)),
        (x <= y, "le", (x, y)),
        (x > y, "lt", (y, x)),
        (x >= y, "le", (y, x)),
        (TRUE & FALSE, "and", (TRUE, FALSE)),
        (TRUE | FALSE, "or", (TRUE, FALSE)),
        (~TRUE, "not", (TRUE,)),
    ],
)
def test_operators(term, op, args):
    assert (term.op, term.args) == (op, tuple(map(as_term, args)))


def test_shorthands():
    assert between(0, x, 1) is (x >= 0) & (x <= 1)
    assert all_of(x < y) is any_of(x < y) is (x < y)
    assert (all_of(), any_of()) == (TRUE, FALSE)
    assert for_each(i, 1, n, a(i) > 0) is forall(i, implies(between(1, i, n), a(i) > 0))


@pytest.mark.parametrize(
    ("term", "sort"),
    [
        *(
            (term, INT)
            for term in (
                as_term(3),
                i + 1,
                i * j,
                -i,
                abs(i),
                maximum(i, 0),
                floor(x),
                ceil(x),
                if_else(TRUE, i, 0),
            )
        ),
        *(
            (term, REAL)
            for term in (
                as_term(Fraction(1, 2)),
                i + x,
                i / 1,
                i**j,
                sqrt(i),
                pi,
                if_else(TRUE, i, x),
                sum_over(i, 1, n, x),
            )
        ),
        *(
            (term, BOOL)
            for term in (i < x, equal(p, q), equal(TRUE, FALSE), forall(p, equal(p, q)))
        ),
    ],
)
def test_sorts(term, sort):
    assert term.sort is sort


@pytest.mark.parametrize(
    "build",
    [
        lambda: x + 0.5,
        lambda: x + True,
        lambda: x + "1",
        lambda: p + 1,
        lambda: TRUE + 1,
        lambda: x & TRUE,
        lambda: equal(p, x),
        lambda: equal(x, p),
        lambda: equal(TRUE, 1),
        lambda: a(x),
        lambda: a(i, j),
        lambda: a(),
        lambda: sum_over(x, 1, n, x),
        lambda: sum_over(i, x, n, i),
        lambda: sum_over(i, 1, n, TRUE),
        lambda: forall(x + 1, TRUE),
        lambda: forall(a(i), TRUE),
        lambda: forall(x, x),
        lambda: bind("sum", j, loose, 1, n),
        lambda: Term("gamma", (x,)),
        lambda: Term("add", (x,)),
        lambda: Term("add", (x, y), "extra"),
        lambda: Term("and", (), "extra"),
        lambda: Term("eq", (p, q), "extra"),
        lambda: Term("eq"),
        lambda: Symbol("f", (REAL,), None),
        lambda: Symbol("f", (None,)),
        lambda: Term("bound", (), (-1, INT)),
        lambda: Term("bound", (), (0, None)),
        lambda: Term("number", (), 0.5),
        lambda: Term("number", (x,), Fraction(1)),
        lambda: Term("symbol", (), "x"),
        lambda: Term("forall", (TRUE,), "real"),
        lambda: bool(x < y),
        lambda: setattr(x, "sort", INT),
        lambda: body_at(x + y, 1),
        lambda: body_at(forall(i, i > 0), Fraction(1, 2)),
        lambda: body_at(forall(x, x > 0), loose),
        lambda: body_at(forall(x, forall(y, x < y)).args[0], 1),
        lambda: body_at(Term("forall", (forall(i, i > 0).args[0],), REAL), Fraction(1, 2)),
    ],
)
def test_ill_formed_terms_are_refused(build):
    with pytest.raises(KernelError):
        build()


def test_symbols_and_looseness():
    total = sum_over(i, j, n, a(i) * x)
    assert {symbol.name for symbol in total.symbols} == {"j", "n", "a", "x"}
    assert (total.loose, loose.loose) == (0, 1)
    assert forall(i, forall(j, i < j)).args[0].args[0].loose == 2


def test_the_limits_are_outside_the_binder():
    total = sum_over(i, 1, i, a(i))
    assert substitute(total, {i: 5}) is sum_over(j, 1, 5, a(j))
    outer = forall(n, sum_over(i, 1, n, table(n, i)) > 0)
    assert body_at(outer, j) is (sum_over(i, 1, j, table(j, i)) > 0)


def test_an_index_is_never_captured():
    assert substitute(sum_over(i, 1, n, i * x), {x: i}) is sum_over(j, 1, n, j * i)
    assert substitute(sum_over(i, 1, n, a(i)), {a(j): i + j}) is sum_over(j, 1, n, i + j)
    assert body_at(forall(x, forall(y, x < y)), y) is forall(x, y < x)
    nested = substitute(sum_over(i, 1, n, a(i)), {a(j): least_over(i, 1, j, table(j, i))})
    assert nested is sum_over(j, 1, n, least_over(i, 1, j, table(j, i)))


def test_substitution_is_simultaneous():
    assert substitute(x - y, {x: y, y: x}) is y - x
    assert substitute(table(i, j), {table(j, i): j - i}) is i - j
    assert substitute(a(n) + x, {a(i): a(i + n) * x, n: 0, x: 1}) is a(0 + n) * x + 1


@pytest.mark.parametrize(
    "replacements",
    [
        {i: x},
        {i: Fraction(1, 2)},
        {x: p},
        {x + 1: y},
        {a(1): x},
        {table(i, i): x},
        {x: loose},
        {a(i): x, a(j): y},
        {Symbol("f", (REAL,))(i): x},
    ],
)
def test_bad_substitutions_are_refused(replacements):
    with pytest.raises(KernelError):
        substitute(x, replacements)


def test_repr():
    assert repr(a(i + 1) * pi / Fraction(1, 2)) == "div(mul(a(add(i, 1)), pi), 1/2)"


def test_arithmetic_is_real_if_any_operand_is():
    real, whole = variable("x"), variable("n", INT)
    assert [(real + whole).sort, (whole * real).sort, (-real).sort] == [real.sort] * 3
    assert (whole + whole).sort is INT
