"""Rules that rest on the mean value theorem.

A part without the variable is a constant, whatever it is.
"""

from collections.abc import Iterator
from functools import cache

from soi_verified.kernel.definedness import domain_condition
from soi_verified.kernel.syntax import TRUE, all_of, between, forall, implies
from soi_verified.kernel.terms import (
    OPERATIONS,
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
        if term.op in OPERATIONS and (rule := OPERATIONS[term.op].derivative):
            return rule(term, *term.args, *map(slope, term.args))
        raise KernelError(f"there is no rule to differentiate {term.op}")

    return slope(root)


def monotone(term: Term, x: Term, low: Term, high: Term, strict: bool) -> Theorem:
    """⊢ a ≤ b ∧ (f is defined on [a, b]) ∧ (f′ exists and is ≥ 0 on (a, b)) → f(a) ≤ f(b).

    If `strict`, then a < b and f′ > 0 give f(a) < f(b).
    """
    order, t = "lt" if strict else "le", fresh("t")
    slope = substitute(derivative(term, x), {x: t})
    parts = [substitute(part, {x: t}) for part in dict.fromkeys(_varying_parts(term, x))]
    continuous = (OPERATIONS[part.op].continuous(*part.args) for part in parts if part.args)
    defined = [c for c in (*map(domain_condition, parts), *continuous) if c is not TRUE]
    smooth = [OPERATIONS[part.op].smooth(*part.args) for part in parts if part.args]
    smooth = [condition for condition in smooth if condition is not TRUE]
    premise = all_of(
        Term(order, (low, high)),
        forall(t, implies(between(low, t, high), all_of(*defined))),
        forall(t, implies((low < t) & (t < high), all_of(*smooth) & Term(order, (0, slope)))),
    )
    ends = [substitute(term, {x: end}) for end in (low, high)]
    return _derive("monotone", implies(premise, Term(order, ends)), terms=[term, x])


def _varying_parts(term: Term, x: Term) -> Iterator[Term]:
    if x.data in term.symbols:
        for arg in term.args:
            yield from _varying_parts(arg, x)
        yield term
