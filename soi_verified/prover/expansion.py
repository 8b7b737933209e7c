"""A term as a combination of products of its varying parts, ready to be summed or integrated."""

from collections.abc import Callable
from functools import reduce
from operator import mul

from soi_verified.kernel.terms import Term, as_term

Varies = Callable[[Term], bool]
Monomial = tuple[Term, ...]

_ONE = as_term(1)


def expansion(term: Term, varies: Varies) -> dict[Term, Term]:
    """Each product of parts that vary, with a coefficient that does not. 1/x is one such part."""
    return {reduce(mul, own) if own else _ONE: c for own, c in _expand(term, varies).items()}


def _expand(term: Term, varies: Varies) -> dict[Monomial, Term]:
    if not varies(term):
        return {(): term}
    pairs: list[tuple[Monomial, Term]]
    match term.op, term.args:
        case "add", (left, right):
            pairs = [*_expand(left, varies).items(), *_expand(right, varies).items()]
        case "sub", (left, right):
            return _expand(left + -1 * right, varies)
        case "neg", (inner,):
            return _expand(-1 * inner, varies)
        case "div", (top, bottom) if top is not _ONE:
            return _expand(top * (1 / bottom), varies)
        case "pow", (base, exponent) if exponent.op == "number" and exponent.data in range(1, 9):
            return _expand(reduce(mul, [base] * int(exponent.data)), varies)
        case "mul", (left, right):
            others = _expand(right, varies).items()
            pairs = [
                (tuple(sorted(s + t, key=repr)), u * v)
                for s, u in _expand(left, varies).items()
                for t, v in others
            ]
        case _:
            return {(term,): _ONE}
    collected: dict[Monomial, Term] = {}
    for monomial, coefficient in pairs:
        collected[monomial] = (
            collected[monomial] + coefficient if monomial in collected else coefficient
        )
    return collected
