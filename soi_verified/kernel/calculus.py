"""Rules that rest on the mean value theorem.

The operations that `derivative` accepts are continuous wherever they are defined, and
differentiable there too, except for a square root at zero. A part without the variable is a
constant, whatever it is.
"""

import time
from collections.abc import Iterator
from functools import cache

from flint import arb, ctx

from soi_verified.kernel.definedness import domain_condition
from soi_verified.kernel.enclosure import Box, Interval, interval, intervals
from soi_verified.kernel.syntax import TRUE, all_of, between, forall, implies
from soi_verified.kernel.terms import (
    INT,
    REAL,
    KernelError,
    Term,
    as_term,
    fresh,
    is_variable,
    substitute,
)
from soi_verified.kernel.theorem import Theorem, _derive


def derivative(root: Term, x: Term) -> Term:
    if not is_variable(x) or x.sort is not REAL:
        raise KernelError(f"{x} is not a real variable")

    @cache
    def slope(term: Term) -> Term:
        if term is x or x.data not in term.symbols:
            return as_term(int(term is x))
        match term.op, term.args:
            case (("add" | "sub" | "neg"), args):
                return Term(term.op, list(map(slope, args)))
            case "mul", (u, v):
                return slope(u) * v + u * slope(v)
            case "div", (u, v):
                return (slope(u) - term * slope(v)) / v
            case "exp", (u,):
                return slope(u) * term
            case "log", (u,):
                return slope(u) / u
            case "sqrt", (u,):
                return slope(u) / (2 * term)
            case "pow", (u, k) if k.op == "number" and k.sort is INT and k.data >= 1:
                return k * u ** int(k.data - 1) * slope(u)
        raise KernelError(f"there is no rule to differentiate {term.op}")

    return slope(root)


def monotone(term: Term, x: Term, low: Term, high: Term, strict: bool) -> Theorem:
    """⊢ a ≤ b ∧ (f is defined on [a, b]) ∧ (f′ exists and is ≥ 0 on (a, b)) → f(a) ≤ f(b).

    If `strict`, then a < b and f′ > 0 give f(a) < f(b).
    """
    order, t = "lt" if strict else "le", fresh("t")
    slope = substitute(derivative(term, x), {x: t})
    parts = [substitute(part, {x: t}) for part in dict.fromkeys(_varying_parts(term, x))]
    defined = [c for c in map(domain_condition, parts) if c is not TRUE]
    smooth = [part.args[0] > 0 for part in parts if part.op == "sqrt"]
    premise = all_of(
        Term(order, (low, high)),
        forall(t, implies(between(low, t, high), all_of(*defined))),
        forall(t, implies((low < t) & (t < high), all_of(*smooth) & Term(order, (0, slope)))),
    )
    ends = [substitute(term, {x: end}) for end in (low, high)]
    return _derive("monotone", implies(premise, Term(order, ends)))


def bisection(term: Term, box: Box, seconds: float) -> Theorem:
    """⊢ (each variable is within its limits) → term > 0, by halving the box until Arb sees it."""
    centre, at_centre = {x: fresh("c") for x in box}, fresh("f")
    mean_value = sum((derivative(term, x) * (x - centre[x]) for x in box), at_centre)

    def is_positive(piece: dict[Term, Interval], middle: dict[Term, arb]) -> bool:
        known = dict(piece)
        try:
            if interval(term, known)[0] > 0:
                return True
            known[at_centre] = interval(term, {x: (c, c) for x, c in middle.items()})
            known |= {centre[x]: (c, c) for x, c in middle.items()}
            return bool(interval(mean_value, known)[0] > 0)
        except KernelError:
            return False

    deadline = time.monotonic() + seconds
    with ctx.workprec(128):
        pieces = [(intervals(box), 0)]
        while pieces:
            piece, depth = pieces.pop()
            middle = {x: _middle(*ends) for x, ends in piece.items()}
            if is_positive(piece, middle):
                continue
            if not box or depth > 60 * len(box) or time.monotonic() > deadline:
                raise KernelError("bisection did not show that the term is positive")
            x = list(box)[depth % len(box)]
            halves = (piece[x][0], middle[x]), (middle[x], piece[x][1])
            pieces += [(piece | {x: half}, depth + 1) for half in halves]
    limits = all_of(*(between(low, x, high) for x, (low, high) in box.items()))
    return _derive("bisection", implies(limits, term > 0) if box else term > 0)


def _middle(low: arb, high: arb) -> arb:
    """An exact point of the interval. It halves the orders of magnitude, if there are many."""
    middle = ((low * high).sqrt() if 0 < 4 * low < high else (low + high) / 2).mid()
    return middle if low <= middle <= high else low


def _varying_parts(term: Term, x: Term) -> Iterator[Term]:
    if x.data in term.symbols:
        for arg in term.args:
            yield from _varying_parts(arg, x)
        yield term
