"""Bounds on a sum of known terms: by one of them, by simpler ones, and by an integral."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import implies, product_over, sqrt
from soi_verified.kernel.terms import INT, KernelError, Term, as_term, body_at, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover import folds, products
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import is_entry, replace
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.comparison import cauchy_premise, cauchy_schwarz
from soi_verified.prover.tactics.sums.elimination import Bound, by_bound, needs_it_large
from soi_verified.prover.tactics.sums.linear import as_numbers, sums

_X = variable("variable_of_integration", INT)


def by_estimates(goal: Goal) -> Theorem | None:
    """Put a bound for a total, if samples say that it is a bound and that it is enough."""
    for total in filter(
        folds.may_be_empty, subterms(goal.formula) if goal.formula.op != "eq" else ()
    ):
        inside, is_below = Range(goal.search, goal.context, total), needs_it_large(goal, total)
        methods = (_one_term,) if is_below else (_by_second_moment,)
        for method in (
            (*methods, _frozen) if total.op == "sum" else () if is_below else (_exponential,)
        ):
            for bound, prove in method(goal, inside, is_below):
                if not goal.context.looks_false(replace(goal.formula, {total: bound})):
                    with suppress(Stuck, KernelError):
                        return by_bound(goal, total, prove())
    return None


def _each(inside: Range, formula: Term) -> Theorem:
    return inside.everywhere(inside.normal.context.need(formula))


def _one_term(goal: Goal, inside: Range, _: bool) -> Iterator[Bound]:
    """A sum of non-negative terms is at least its last, and its first."""
    total = inside.total(inside.bodies[0])

    def prove(end: Term) -> Theorem:
        rule = apply(folds.term_at_most_sum(total, end), _each(inside, inside.bodies[0] >= 0))
        return apply(rule, goal.context.need(rule.conclusion.args[0]))

    return ((body_at(total, end), partial(prove, end)) for end in (inside.last, inside.first))


def _exponential(_: Goal, inside: Range, __: bool) -> Iterator[Bound]:
    body = inside.bodies[0]
    rule = products.below_exponential(product_over(inside.index, inside.first, inside.last, body))
    yield rule.conclusion.args[1].args[1], lambda: apply(rule, _each(inside, body >= 0))


def _by_second_moment(goal: Goal, inside: Range, _: bool) -> Iterator[Bound]:
    """Σ w·|x| ≤ √(Σ w·x² · Σ w)."""
    body = inside.bodies[0]

    def prove(f: Term, g: Term) -> Theorem:
        each = as_numbers(Goal(goal.search, inside.normal, cauchy_premise(body, f, g), 0))
        root = _below_root(*map(inside.total, (body, f, g)))
        return apply(root, cauchy_schwarz(inside, each))

    for size in (t for t in subterms(body) if t.op == "abs" and inside.varies(t)):
        weight = replace(body, {size: as_term(1)})
        moment = weight * size.args[0] ** 2
        yield sqrt(inside.total(moment) * inside.total(weight)), partial(prove, moment, weight)


def _frozen(goal: Goal, inside: Range, is_below: bool) -> Iterator[Bound]:
    """Put an end of the range for the index in the terms' denominator, or in their numerator."""
    body, field = inside.bodies[0], inside.normal.field(inside.bodies[0])
    top, bottom = (term_of(part, field.atoms) for part in field.quotient(body))

    def prove(each: Term) -> Theorem:
        return inside.summed(Goal(goal.search, inside.normal, each, goal.depth).prove(each, cost=2))

    for end in (inside.first, inside.last) if inside.varies(top) and inside.varies(bottom) else ():
        above, below = (substitute(part, {inside.index: end}) for part in (top, bottom))
        for simpler in (top / below, above / bottom):
            each = simpler <= body if is_below else body <= simpler
            if not inside.normal.context.looks_false(each):
                yield inside.total(simpler), partial(prove, each)


@lemma
def _below_root(x: Term, y: Term, z: Term) -> Theorem:
    return follows(implies(x * x <= y * z, x <= sqrt(y * z)))


def by_integral(goal: Goal) -> Theorem | None:
    """sympy guesses an antiderivative, and induction proves the bound that it gives."""
    totals = sums(goal.formula)
    if len(totals) != 1 or goal.formula.op not in ("lt", "le") or goal.depth < 3:
        return None
    total, n = totals[0], unused(goal, "length", INT)
    first, last, _ = total.args
    if is_entry(total) or (primitive := _antiderivative(total)) is None:
        return None
    start, end, beyond = (substitute(primitive, {_X: x}) for x in (first, n, n + 1))
    general, anywhere = (
        folds.limited(total, first, n),
        goal.assuming(n >= first),
    )
    estimates = body_at(total, first) + end - start, beyond - start
    for estimate, is_upper in product(estimates, (True, False)):
        bound = general <= estimate if is_upper else estimate <= general
        rest = replace(goal.formula, {total: substitute(estimate, {n: last})})
        if not (goal.context.looks_false(rest) or anywhere.context.looks_false(bound)):
            with suppress(Stuck):
                proof = rules.instantiate(anywhere.prove(bound, cost=2), {n: last})
                return as_numbers(goal, [cut(proof, goal.context.need(last >= first))])
    return None


@lru_cache(maxsize=64)
def _antiderivative(total: Term) -> Term | None:
    import sympy

    index, x = to_sympy(_X), sympy.Dummy(positive=True)
    summand = to_sympy(body_at(total, _X)).doit().subs(index, x)
    with suppress(NotImplementedError, sympy.PolynomialError):
        return from_guess(
            sympy.integrate(summand, x, manual=True).subs(x, index), total.symbols | {_X.data}
        )
    return None
