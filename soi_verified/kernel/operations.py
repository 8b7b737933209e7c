"""One record for each operation. No field has a default, so none can be forgotten."""

import operator
from collections.abc import Callable
from functools import partial
from itertools import product

from flint import arb

from soi_verified.kernel.balls import Interval
from soi_verified.kernel.terms import (
    BOOL,
    EXTENDED,
    INFINITIES,
    INT,
    OPERATIONS,
    REAL,
    KernelError,
    Operation,
    Sort,
    Term,
)

Enclosure = Callable[..., list[arb]]


def everywhere(*_: Term) -> Term:
    return Term("and")


def _nowhere(*_: Term) -> Term:
    return Term("or")


def _nonzero(value: Term) -> Term:
    return everywhere() if value.op == "number" and value.data != 0 else ~Term("eq", (value, 0))


def _is_whole(term: Term) -> bool:
    return term.op == "number" and term.sort is INT


def _power_domain(base: Term, exponent: Term) -> Term:
    """0⁰ is 1."""
    if _is_whole(exponent) and exponent.data >= 0:
        return everywhere()
    whole = Term("eq", (exponent, Term("floor", (exponent,))))
    negative = (base < 0) & (everywhere() if exponent.sort is INT else whole)
    return Term("or", (base > 0, Term("eq", (base, 0)) & (exponent >= 0), negative))


def _power_derivative(_: Term, base: Term, exponent: Term, slope: Term, __: Term) -> Term:
    if not _is_whole(exponent) or exponent.data < 1:
        raise KernelError("there is no rule to differentiate pow")
    return exponent * base ** int(exponent.data - 1) * slope


def _corners(function: Callable[..., arb]) -> Enclosure:
    """For a function that is monotone in each argument while the others are fixed."""
    return lambda _, *sides: [function(*corner) for corner in product(*sides)]


def _split_at_zero(side: Interval) -> tuple[arb, ...]:
    return (*side, arb(0)) if side[0] < 0 < side[1] else side


def _quotients(term: Term, top: Interval, bottom: Interval) -> list[arb]:
    if bottom[0] <= 0 <= bottom[1]:
        return [arb.nan()]
    return _corners(operator.truediv)(term, top, bottom)


def _powers(term: Term, base: Interval, exponent: tuple[arb, ...]) -> list[arb]:
    if not base[0] > 0:
        if whole := _is_whole(term.args[1]):
            # The sign turns on the exponent's parity, so its interval will not do.
            exponent = (arb(int(term.args[1].data)),)
        if whole and exponent[0] == 0:
            return [arb(1)]
        if not ((whole or base[0] >= 0) and exponent[0] > 0) and not (whole and base[1] < 0):
            return [arb.nan()]
    return _corners(operator.pow)(term, _split_at_zero(base), exponent)


def _wave(function: Callable[[arb], arb], flat: Callable[[arb], arb]) -> Enclosure:
    """For a function that is monotone between the zeros of `flat`."""

    def enclose(_: Term, side: Interval) -> list[arb]:
        hull = side[0].union(side[1])
        return [function(hull)] if flat(hull).contains(0) else [function(end) for end in side]

    return enclose


def _at_whole_numbers(function: Callable[..., arb]) -> Enclosure:
    """For a function that is enclosed only where its arguments are known, and the first is ≥ 0."""

    def enclose(_: Term, *sides: Interval) -> list[arb]:
        if not (sides[0][0] >= 0 and all(low == high and low.is_integer() for low, high in sides)):
            return [arb.nan()]
        return [function(*(low for low, _ in sides))]

    return enclose


def _binomial(n: arb, k: arb) -> arb:
    return n.fac() / (k.fac() * (n - k).fac()) if 0 <= k <= n else arb(0)


def _logical(takes: tuple[Sort, ...], gives: Sort | None) -> Operation:
    return _jumping(takes=takes, gives=gives, domain=everywhere, enclosure=None)


# An operation's kind says where it is continuous and smooth.
_analytic = partial(Operation, continuous=everywhere, smooth=everywhere)
_kinked = partial(Operation, continuous=everywhere, smooth=_nowhere, derivative=None)
_jumping = partial(Operation, continuous=_nowhere, smooth=_nowhere, derivative=None)
_ONE, _TWO = (REAL,), (REAL, REAL)

# fmt: off
OPERATIONS.update({
    "not": _logical((BOOL,), BOOL),
    "implies": _logical((BOOL, BOOL), BOOL),
    "if": _logical((BOOL, REAL, REAL), None),
    "eq": _logical(_TWO, BOOL),
    **dict.fromkeys(("lt", "le"), _logical((EXTENDED, EXTENDED), BOOL)),
    **dict.fromkeys(INFINITIES, _logical((), EXTENDED)),
    "pi": _analytic(takes=(), gives=REAL, domain=everywhere, derivative=None,
        enclosure=_corners(arb.pi)),
    "neg": _analytic(takes=_ONE, gives=None, domain=everywhere,
        derivative=lambda _, u, du: -du, enclosure=_corners(operator.neg)),
    "add": _analytic(takes=_TWO, gives=None, domain=everywhere,
        derivative=lambda _, u, v, du, dv: du + dv, enclosure=_corners(operator.add)),
    "sub": _analytic(takes=_TWO, gives=None, domain=everywhere,
        derivative=lambda _, u, v, du, dv: du - dv, enclosure=_corners(operator.sub)),
    "mul": _analytic(takes=_TWO, gives=None, domain=everywhere,
        derivative=lambda _, u, v, du, dv: du * v + u * dv, enclosure=_corners(operator.mul)),
    "div": _analytic(takes=_TWO, gives=REAL, domain=lambda u, v: _nonzero(v),
        derivative=lambda f, u, v, du, dv: (du - f * dv) / v, enclosure=_quotients),
    "pow": Operation(takes=_TWO, gives=REAL, domain=_power_domain,
        continuous=lambda u, v: everywhere() if v.op == "number" else u > 0,
        smooth=lambda u, v: everywhere() if _is_whole(v) else u > 0,
        derivative=_power_derivative, enclosure=_powers),
    "sqrt": Operation(takes=_ONE, gives=REAL, domain=lambda u: u >= 0,
        continuous=everywhere, smooth=lambda u: u > 0,
        derivative=lambda f, u, du: du / (2 * f), enclosure=_corners(arb.sqrt)),
    "exp": _analytic(takes=_ONE, gives=REAL, domain=everywhere,
        derivative=lambda f, u, du: du * f, enclosure=_corners(arb.exp)),
    "log": _analytic(takes=_ONE, gives=REAL, domain=lambda u: u > 0,
        derivative=lambda _, u, du: du / u, enclosure=_corners(arb.log)),
    "sin": _analytic(takes=_ONE, gives=REAL, domain=everywhere,
        derivative=lambda _, u, du: du * Term("cos", (u,)), enclosure=_wave(arb.sin, arb.cos)),
    "cos": _analytic(takes=_ONE, gives=REAL, domain=everywhere,
        derivative=lambda _, u, du: -du * Term("sin", (u,)), enclosure=_wave(arb.cos, arb.sin)),
    "tan": _analytic(takes=_ONE, gives=REAL, domain=lambda u: _nonzero(Term("cos", (u,))),
        derivative=lambda f, u, du: du * (1 + f**2), enclosure=_wave(arb.tan, arb.cos)),
    "atan": _analytic(takes=_ONE, gives=REAL, domain=everywhere,
        derivative=lambda _, u, du: du / (1 + u**2), enclosure=_corners(arb.atan)),
    "abs": _kinked(takes=_ONE, gives=None, domain=everywhere,
        enclosure=lambda _, side: list(map(abs, _split_at_zero(side)))),
    "min": _kinked(takes=_TWO, gives=None, domain=everywhere, enclosure=_corners(arb.min)),
    "max": _kinked(takes=_TWO, gives=None, domain=everywhere, enclosure=_corners(arb.max)),
    "floor": _jumping(takes=_ONE, gives=INT, domain=everywhere, enclosure=_corners(arb.floor)),
    "ceil": _jumping(takes=_ONE, gives=INT, domain=everywhere, enclosure=_corners(arb.ceil)),
    "factorial": _jumping(takes=(INT,), gives=REAL, domain=lambda n: n >= 0,
        enclosure=_at_whole_numbers(arb.fac)),
    "binomial": _jumping(takes=(INT, INT), gives=REAL, domain=lambda n, k: n >= 0,
        enclosure=_at_whole_numbers(_binomial)),
})
# fmt: on
