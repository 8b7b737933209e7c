"""Lemmas that cut, shift, reverse or telescope the range of a sum or a product."""

from functools import cache, reduce
from operator import add

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.syntax import all_of, equal, for_each, implies, sum_over
from soi_verified.kernel.terms import FOLDS, INT, Operand, Term, bind, body_at, fresh, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.folds import (
    about,
    b,
    by_unfolding,
    c,
    empty,
    extended,
    induct,
    j,
    limited,
    passed_down,
    single,
)
from soi_verified.prover.logic import derive

_K, _SCALE = variable("k", INT), variable("scale")


def joined(total: Term, end: Operand, start: Operand) -> Theorem:
    """⊢ first − 1 ≤ end ≤ last ∧ start = end + 1 → the total is that to `end` with the rest."""
    return about(_joined(total.op), total, {j: end, _K: start})


def first_term(total: Term) -> Theorem:
    """⊢ first ≤ last → the total is its first term with the rest."""
    return about(_first_term(total.op), total)


def shifted(total: Term, offset: Operand) -> Theorem:
    """⊢ the total of a(i + offset), between limits that are less by the offset, is this one."""
    return about(_shifted(total.op), total, {j: offset})


def reflected(total: Term, centre: Operand) -> Theorem:
    """⊢ the total of a(centre − i), from centre − last to centre − first, is this one."""
    return about(_reflected(total.op), total, {j: centre})


def telescoped(total: Term, scale: Term, other: Term, primitive: Term) -> Theorem:
    """⊢ m − 1 ≤ n → each aᵢ = scale·bᵢ + gᵢ₊₁ − gᵢ → Σ a = scale·Σ b + gₙ₊₁ − gₘ.

    a, b and g are the bodies of the three sums, and m and n the limits of the first.
    """
    index = fresh("i", INT)
    bodies = {b(index): body_at(other, index), c(index): body_at(primitive, index)}
    return about(_telescoped(), total, {_SCALE: scale, **bodies})


def written_out(total: Term, size: int) -> Theorem:
    """⊢ the sum has this many terms → it is those terms, added up."""
    return about(_written_out(size), total)


def _combined(op: str, left: Term, right: Term) -> Term:
    return Term(FOLDS[op].combine, (left, right))


@cache
def _joined(op: str) -> Theorem:
    total = bind(op, i, a(i), m, n)
    rest = limited(total, _K, n)
    same = equal(total, _combined(op, limited(total, m, j), rest))
    grown = induct(
        n,
        j,
        implies((m - 1 <= j) & equal(_K, j + 1), same),
        lambda goal: derive(goal, empty(limited(total, _K, j))),
        lambda goal, before: derive(goal, before, extended(total), extended(rest)),
    )
    return derive(implies(all_of(m - 1 <= j, j <= n, equal(_K, j + 1)), same), grown)


@cache
def _first_term(op: str) -> Theorem:
    total = bind(op, i, a(i), m, n)
    goal = implies(m <= n, equal(total, _combined(op, a(m), limited(total, m + 1, n))))
    return derive(goal, joined(total, m, m + 1), single(limited(total, m, m)))


@cache
def _shifted(op: str) -> Theorem:
    moved = bind(op, i, a(i + j), m - j, n - j)
    facts = [
        extended(moved),
        rules.congruence(limited(moved, m - j, n + 1 - j), limited(moved, m - j, n - j + 1)),
        rules.congruence(a(n - j + 1 + j), a(n + 1)),
    ]
    return by_unfolding(equal(moved, bind(op, i, a(i), m, n)), lambda _: rules.conjoin(*facts))


@cache
def _reflected(op: str) -> Theorem:
    moved, start = bind(op, i, a(j - i), j - n, j - m), j - (n + 1)
    facts = [
        first_term(limited(moved, start, j - m)),
        rules.congruence(limited(moved, start + 1, j - m), moved),
        rules.congruence(a(j - start), a(n + 1)),
    ]
    return by_unfolding(equal(moved, bind(op, i, a(i), m, n)), lambda _: rules.conjoin(*facts))


@cache
def _written_out(size: int) -> Theorem:
    total, ends = sum_over(i, m, n, a(i)), [m - 1]
    for _ in range(size):
        ends.append(ends[-1] + 1)
    facts = [extended(limited(total, m, end)) for end in ends[:-1]]
    facts += [empty(limited(total, m, m - 1)), rules.congruence(total, limited(total, m, ends[-1]))]
    return derive(implies(equal(n, ends[-1]), equal(total, reduce(add, map(a, ends[1:])))), *facts)


@cache
def _telescoped() -> Theorem:
    each = for_each(i, m, n, equal(a(i), _SCALE * b(i) + (c(i + 1) - c(i))))
    same = equal(sum_over(i, m, n, a(i)), _SCALE * sum_over(i, m, n, b(i)) + (c(n + 1) - c(m)))
    totals = [sum_over(i, m, n, sequence(i)) for sequence in (a, b)]

    def base(goal: Term) -> Theorem:
        none = (empty(limited(total, m, m - 1)) for total in totals)
        return derive(goal, *none, rules.congruence(c(m - 1 + 1), c(m)))

    def step(goal: Term, before: Theorem) -> Theorem:
        return derive(goal, before, *map(extended, totals), passed_down(goal))

    return induct(n, m - 1, implies(each, same), base, step)
