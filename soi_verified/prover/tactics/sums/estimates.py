"""Bounds on a sum of known terms: by one of them, by simpler ones, and by an integral."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial, reduce
from itertools import chain, islice, product
from operator import add

from soi_verified.kernel import rules
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.syntax import between, implies, sqrt
from soi_verified.kernel.terms import (
    INT,
    KernelError,
    Term,
    as_term,
    body_at,
    fresh,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover import counting, folds, products
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.reindexing import joined, written_out
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.ranges import Range, instances
from soi_verified.prover.search.rewriting import is_entry, linear, replace
from soi_verified.prover.tactics.polynomial.substitution import unused
from soi_verified.prover.tactics.sums.comparison import cauchy_premise, cauchy_schwarz
from soi_verified.prover.tactics.sums.elimination import (
    Bound,
    by_bound,
    by_multiples,
    needs_it_large,
    pieces_of_gap,
)
from soi_verified.prover.tactics.sums.linear import as_numbers, sums

_MOST_CORNERS = 16
_BLOCK = 32
_LONGEST = 5000
_X = variable("variable_of_integration", INT)


def by_estimates(goal: Goal) -> Theorem | None:
    """Put a bound for a total, if samples say that it is a bound and that it is enough."""
    for term in subterms(goal.formula) if goal.formula.op in ("lt", "le") else ():
        for bound, prove in _bounds(goal, term):
            if not goal.context.looks_false(replace(goal.formula, {term: bound})):
                with suppress(Stuck, KernelError):
                    return by_bound(goal, term, prove())
    return None


def by_adding_up(goal: Goal) -> Theorem | None:
    """Enclose a long sum of numbers with Arb, a block of terms at a time."""
    if goal.formula.op not in ("lt", "le"):
        return None
    has_product = any(term.op == "product" for term in subterms(goal.formula))
    terms = goal.formula.args
    totals = sums(*(map(goal.normal.simplified, terms) if has_product else terms))
    facts = [_enclosed(goal, total) for total in totals if not total.symbols]
    names = {} if has_product else {total: fresh("sum") for total in totals}
    return as_numbers(goal, facts, names) if facts else None


def _enclosed(goal: Goal, total: Term) -> Theorem:
    first, last = (goal.normal.simplified(limit) for limit in total.args[:2])
    if first.op != "number" or last.op != "number" or not 0 <= last.data - first.data < _LONGEST:
        raise Stuck
    so_far = folds.limited(total, first, first.data - 1)
    known, low, high = linear(between(0, so_far, 0), folds.empty(so_far)), 0, 0
    for start in range(int(first.data), int(last.data) + 1, _BLOCK):
        goal.context.effort.left()
        end = min(start + _BLOCK - 1, int(last.data))
        block = written_out(folds.limited(total, start, end), end - start + 1)
        terms = block.conclusion.args[1].args[1]
        below, above = (enclosure := bounds(terms, 64)).conclusion.args
        low, high = low + below.args[0].data, high + above.args[1].data
        so_far = folds.limited(total, first, end)
        facts = [known, block, enclosure, joined(so_far, start - 1, start)]
        known = linear(between(low, so_far, high), *facts)
    limits = [goal.normal.equate(*pair) for pair in zip(total.args, (first, last), strict=False)]
    return linear(between(low, total, high), known, rules.congruence(total, so_far), *limits)


def by_worst_entries(goal: Goal) -> Theorem | None:
    """Join the sums over entries in one, and put for each entry a bound that it is given."""
    pieces = pieces_of_gap(goal, goal.formula) if goal.formula.op in ("lt", "le") else {}
    totals = [t for t in pieces if t.op == "sum" and is_entry(t)]
    if len({total.args[:2] for total in totals}) != 1:
        return None
    inside = Range(goal.search, goal.context, *totals)
    body = reduce(add, (pieces[t] * term for t, term in zip(totals, inside.bodies, strict=True)))
    entries = inside.entries(body)
    ends = ([end for end in chain(*inside.bounds(x)) if not is_entry(end)] for x in entries)
    for corner in islice(product(*ends), _MOST_CORNERS):
        worst = replace(body, dict(zip(entries, corner, strict=True)))
        if inside.varies(worst) and not inside.normal.context.looks_false(worst <= body):
            with suppress(Stuck):
                each = as_numbers(Goal(goal.search, inside.normal, worst <= body, goal.depth - 1))
                # What holds of the first entries tells that their bounds are in order.
                firsts = [substitute(x, {inside.index: inside.first}) for x in entries]
                known = instances(goal.context, firsts)
                wider = goal.assuming(*(fact.conclusion for fact in known))
                return cut(by_multiples(wider, [(as_term(1), inside.summed(each))]), *known)
    return None


def _bounds(goal: Goal, term: Term) -> Iterator[Bound]:
    if term.op not in ("sum", "product", "binomial"):
        return
    is_below = needs_it_large(goal, term)
    if term.op == "sum":
        inside = Range(goal.search, goal.context, term)
        yield from (_one_term if is_below else _by_second_moment)(goal, inside)
        yield from _frozen(goal, inside, is_below)
    elif term.op == "product" and not is_below:
        inside, rule = Range(goal.search, goal.context, term), products.below_exponential(term)
        yield (
            rule.conclusion.args[1].args[1],
            lambda: apply(rule, _each(inside, inside.bodies[0] >= 0)),
        )
    elif not is_below:
        rule = counting.binomial_below_power(*term.args)
        yield rule.conclusion.args[1].args[1], partial(goal.context.detach, rule)


def _each(inside: Range, formula: Term) -> Theorem:
    return inside.everywhere(inside.normal.context.need(formula))


def _one_term(goal: Goal, inside: Range) -> Iterator[Bound]:
    """A sum of non-negative terms is at least its last, and its first."""
    total = inside.total(inside.bodies[0])

    def prove(end: Term) -> Theorem:
        rule = apply(folds.term_at_most_sum(total, end), _each(inside, inside.bodies[0] >= 0))
        return goal.context.detach(rule)

    return ((body_at(total, end), partial(prove, end)) for end in (inside.last, inside.first))


def _by_second_moment(goal: Goal, inside: Range) -> Iterator[Bound]:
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
