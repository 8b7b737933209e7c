"""Arb's bounds on a term, while its variables stay in a box.

An interval is a pair of exact endpoints. A term that may be undefined has no enclosure.
"""

from collections.abc import Mapping
from fractions import Fraction

from flint import ctx

from soi_verified.kernel.balls import Interval, ball, rational
from soi_verified.kernel.syntax import between
from soi_verified.kernel.terms import OPERATIONS, KernelError, Term
from soi_verified.kernel.theorem import Theorem, _derive

Box = Mapping[Term, tuple[Fraction, Fraction]]

_LARGEST_EXPONENT = 1 << 16


def bounds(term: Term, bits: int = 40) -> Theorem:
    """⊢ low ≤ term ≤ high, for a term with no variables. The ends have about this many bits."""
    with ctx.workprec(2 * bits + 64):
        low, high = interval(term, {})
    with ctx.workprec(bits):
        ends = low.lower(), high.upper()
    if any(abs(end.man_exp()[1]) > _LARGEST_EXPONENT for end in ends):
        raise KernelError("the bound is too long to write down")
    return _derive("enclosure", between(rational(ends[0]), term, rational(ends[1])))


def intervals(box: Box) -> dict[Term, Interval]:
    return {key: (ball(low).lower(), ball(high).upper()) for key, (low, high) in box.items()}


def interval(term: Term, known: dict[Term, Interval]) -> Interval:
    """Bounds on a term from bounds on some of its parts, to which it adds what it finds."""
    if term not in known:
        if term.op == "number":
            corners = [ball(term.data)]
        elif term.op in OPERATIONS and (enclose := OPERATIONS[term.op].enclosure):
            corners = enclose(term, *(interval(arg, known) for arg in term.args))
        else:
            raise KernelError(f"{term.op} has no enclosure")
        if not all(corner.is_finite() for corner in corners):
            raise KernelError(f"{term.op} may be undefined")
        known[term] = min(c.lower() for c in corners), max(c.upper() for c in corners)
    return known[term]
