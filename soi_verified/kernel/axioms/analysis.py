"""Limits, derivatives, integrals, series and suprema.

What holds near any other place is reduced to what holds near +∞, so most axioms speak of that.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from soi_verified.kernel.binders import EXISTENCE, within
from soi_verified.kernel.operations import everywhere
from soi_verified.kernel.syntax import (
    INFINITY,
    MINUS_INFINITY,
    all_of,
    atan,
    binomial,
    derivative_at,
    equal,
    exists,
    exp,
    factorial,
    floor,
    forall,
    implies,
    integral,
    limit,
    log,
    near,
    pi,
    series,
    sqrt,
    sum_over,
)
from soi_verified.kernel.terms import (
    BOOL,
    EXTENDED,
    INT,
    OPERATIONS,
    REAL,
    Operand,
    Symbol,
    Term,
    bind,
    variable,
)

x, y, z, c, t = map(variable, "xyzct")
i, m, n, s = (variable(name, INT) for name in "imns")
a, b = (variable(name, EXTENDED) for name in "ab")
f, g, F, G = (Symbol(name, (REAL,)) for name in "fgFG")
u, v, w = (Symbol(name, (INT,)) for name in "uvw")
A = Symbol("A", (REAL,), BOOL)


def has(binder: Term) -> Term:
    """The binder has a value."""
    return Term(EXISTENCE[binder.op], binder.args, binder.data)


def is_(binder: Term, value: Operand) -> Term:
    return has(binder) & equal(binder, value)


def _inside(formula: Term) -> Term:
    return forall(x, implies((a < x) & (x < b), formula))


def _onward(formula: Term) -> Term:
    return forall(i, implies(m <= i, formula))


_eventually, _far = partial(near, x, INFINITY, 0), partial(limit, x, INFINITY, 0)
_limit, _slope = partial(limit, x, a, s), partial(derivative_at, x, c)
_integral, _series = partial(integral, x, a, b), partial(series, i, m)
_continuous = is_(limit(t, x, 0, f(t)), f(x))
_f_rate, _g_rate = is_(derivative_at(t, x, F(t)), f(x)), is_(derivative_at(t, x, G(t)), g(x))
_limits = is_(_limit(f(x)), y), is_(_limit(g(x)), z)
_slopes = is_(_slope(f(x)), y), is_(_slope(g(x)), z)


def _by_operation() -> Iterator[tuple[str, Term]]:
    """What each record says of continuity and of the derivative."""
    for op, record in OPERATIONS.items():
        if op == "pow" or set(record.takes) != {REAL} or record.continuous is not everywhere:
            continue
        count = len(record.takes)
        inner, ends, here = (pair[:count] for pair in ((f(x), g(x)), (y, z), (f(c), g(c))))
        # Only a root's domain has an edge, which the argument might cross.
        stays = [near(x, a, s, record.domain(*inner))] if op == "sqrt" else []
        premise = all_of(*_limits[:count], record.domain(*ends), *stays)
        yield f"limit-{op}", implies(premise, is_(_limit(Term(op, inner)), Term(op, ends)))
        if record.derivative:
            premise = all_of(*_slopes[:count], record.domain(*here), record.smooth(*here))
            slope = record.derivative(Term(op, here), *here, *ends)
            yield f"derivative-{op}", implies(premise, is_(_slope(Term(op, inner)), slope))


def _by_extreme(op: str) -> Iterator[tuple[str, Term]]:
    ends = a, b, variable("p", BOOL), variable("q", BOOL)
    extreme = bind(op, x, f(x), *ends)
    below = Term.__le__ if op == "supremum" else Term.__ge__
    bounded = forall(x, implies(within(x, *ends), below(f(x), y)))
    yield f"{op}-bounds", implies(has(extreme) & within(c, *ends), below(f(c), extreme))
    yield f"{op}-best", implies(within(c, *ends) & bounded, has(extreme) & below(extreme, y))


_first, _last = limit(x, a, 1, F(x)), limit(x, b, -1, F(x))
_left, _right, _reversed = (integral(x, *ends, f(x)) for ends in ((a, c), (c, b), (b, a)))
_tail, _area, _terms = series(i, n + 1, u(i)), integral(x, m, INFINITY, F(x)), _series(F(i))
_bell = integral(t, 0, x, exp(-(t**2)))

# fmt: off
STATEMENTS: dict[str, Term] = {
    "near-infinity": equal(near(x, INFINITY, s, A(x)), exists(y, forall(x, implies(y < x, A(x))))),
    "near-minus-infinity": equal(near(x, MINUS_INFINITY, s, A(x)), _eventually(A(-x))),
    "near-point": equal(near(x, c, s, A(x)),
        implies(s >= 0, _eventually(A(c + 1 / x))) & implies(s <= 0, _eventually(A(c - 1 / x)))),
    "limit-definition": equal(_limits[0],
        forall(z, implies(z > 0, near(x, a, s, abs(f(x) - y) < z)))),
    "limit-constant": is_(_limit(y), y),
    "limit-identity": is_(limit(x, c, s, x), c),
    "limit-pow": implies(all_of(*_limits, y > 0), is_(_limit(f(x) ** g(x)), y**z)),
    "limit-whole-power": implies(_limits[0] & ((n >= 0) | ~equal(y, 0)),
        is_(_limit(f(x) ** n), y**n)),
    "limit-chain": implies(is_(_limit(g(x)), c) & has(_slope(f(x))), is_(_limit(f(g(x))), f(c))),
    "limit-dominated": implies(
        _eventually(all_of(_f_rate, _g_rate, abs(f(x)) <= g(x))) & has(_far(G(x))),
        has(_far(F(x)))),
    "limit-hospital": implies(all_of(_eventually(all_of(_f_rate, _g_rate, g(x) < 0)),
        is_(_far(F(x)), 0), is_(_far(G(x)), 0), is_(_far(f(x) / g(x)), y)),
        is_(_far(F(x) / G(x)), y)),

    "derivative-definition": equal(_slopes[0], is_(limit(x, c, 0, (f(x) - f(c)) / (x - c)), y)),
    "derivative-constant": is_(_slope(y), 0),
    "derivative-identity": is_(_slope(x), 1),
    "derivative-pow": implies(all_of(*_slopes, f(c) > 0),
        is_(_slope(f(x) ** g(x)), f(c) ** g(c) * (z * log(f(c)) + g(c) * y / f(c)))),
    "derivative-whole-power": implies(_slopes[0] & ((n >= 0) | ~equal(f(c), 0)),
        is_(_slope(f(x) ** n), n * f(c) ** (n - 1) * y)),
    "derivative-chain": implies(_slopes[1] & is_(derivative_at(x, g(c), f(x)), y),
        is_(_slope(f(g(x))), y * z)),
    "derivative-local": implies(
        all_of(_slopes[0], equal(f(c), g(c)), near(x, c, 0, equal(f(x), g(x)))),
        is_(_slope(g(x)), y)),
    **dict(_by_operation()),

    "integral-empty": implies(equal(y, z), is_(integral(x, y, z, f(x)), 0)),
    "integral-reversed": implies(has(_reversed), is_(_integral(f(x)), -_reversed)),
    "integral-primitive": implies(all_of(a < c, c < b, _inside(_continuous)),
        _inside(is_(derivative_at(t, x, integral(y, c, t, f(y))), f(x)))),
    "integral-fundamental": implies((a < b) & _inside(_continuous & _f_rate),
        equal(has(_integral(f(x))), has(_first) & has(_last))
        & implies(has(_integral(f(x))), equal(_integral(f(x)), _last - _first))),
    "integral-split": implies(all_of(a < c, c < b, has(_integral(f(x)))),
        all_of(has(_left), has(_right), equal(_integral(f(x)), _left + _right))),
    "integral-linear": implies(has(_integral(f(x))) & has(_integral(g(x))),
        is_(_integral(y * f(x) + g(x)), y * _integral(f(x)) + _integral(g(x)))),
    "integral-monotone": implies(
        all_of(a <= b, has(_integral(f(x))), has(_integral(g(x))), _inside(f(x) <= g(x))),
        _integral(f(x)) <= _integral(g(x))),

    "series-split": implies(m <= n + 1, equal(has(_series(u(i))), has(_tail))
        & implies(has(_tail), equal(_series(u(i)), sum_over(i, m, n, u(i)) + _tail))),
    "series-telescoping": implies(_onward(equal(u(i), v(i + 1) - v(i))),
        equal(is_(_series(u(i)), y - v(m)), is_(_far(v(floor(x))), y))),
    "series-terms": implies(has(_series(u(i))), is_(_far(u(floor(x))), 0)),
    "series-linear": implies(all_of(has(_series(u(i))), has(_series(v(i))),
        _onward(equal(w(i), y * u(i) + v(i)))),
        is_(_series(w(i)), y * _series(u(i)) + _series(v(i)))),
    "series-monotone": implies(
        all_of(has(_series(u(i))), has(_series(v(i))), _onward(u(i) <= v(i))),
        _series(u(i)) <= _series(v(i))),
    "series-dominated": implies(
        has(series(i, n, v(i))) & _eventually(abs(u(floor(x))) <= v(floor(x))),
        has(_series(u(i)))),
    "series-integral": implies(
        has(_area) & forall(x, implies(m <= x, all_of(_f_rate, f(x) <= 0, F(x) >= 0))),
        all_of(has(_terms), _area <= _terms, _terms <= F(m) + _area)),
    **dict(_by_extreme("supremum")),
    **dict(_by_extreme("infimum")),

    "atan-reciprocal": implies(y > 0, equal(atan(y), pi / 2 - atan(1 / y)))
        & implies(y < 0, equal(atan(y), -(pi / 2) - atan(1 / y))),
    "series-exp": is_(series(i, 0, y**i / factorial(i)), exp(y)),
    "series-cosh": is_(series(i, 0, y ** (2 * i) / factorial(2 * i)), (exp(y) + exp(-y)) / 2),
    "series-log": implies(abs(y) < 1, is_(series(i, 1, y**i / i), -log(1 - y))),
    "series-basel": is_(series(i, 1, 1 / i**2), pi**2 / 6),
    "integral-gauss": is_(_far(_bell), sqrt(pi) / 2)
        & is_(limit(x, MINUS_INFINITY, 0, _bell), -(sqrt(pi) / 2)),
    "integral-gamma": implies(n >= 0, is_(_far(integral(t, 0, x, t**n * exp(-t))), factorial(n))),
    "integral-beta": implies((m >= 0) & (n >= 0), equal(integral(t, 0, 1, t**m * (1 - t) ** n),
        factorial(m) * factorial(n) / factorial(m + n + 1))),
    "wallis": implies(n >= 0, (pi * n * binomial(2 * n, n) ** 2 <= 16**n)
        & (16**n <= pi * (n + Fraction(1, 2)) * binomial(2 * n, n) ** 2)),
}
# fmt: on
