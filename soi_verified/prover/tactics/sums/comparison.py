"""Comparing sums term by term, and by Cauchy and Schwarz."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations, islice, permutations, product

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.syntax import all_of, between, equal, for_each, sum_over
from soi_verified.kernel.terms import (
    FOLDS,
    INT,
    KernelError,
    Operand,
    Symbol,
    Term,
    as_term,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds, gram
from soi_verified.prover.folds import may_be_empty
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import derive, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.positivity import is_strict
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import (
    RELATIONS,
    linear,
    right_side,
)
from soi_verified.prover.tactics.sums.linear import (
    as_numbers,
    field_of_gap,
    fixed_sums,
    ranges,
    sums,
)

_F, _G = Symbol("f", (INT,)), Symbol("g", (INT,))
_MOST_COMPARED = 8


def by_comparison(goal: Goal) -> Theorem | None:
    """Compare the sums term by term, in pairs, and in threes by Cauchy and Schwarz.

    A hypothesis that links neighbouring entries is summed too, since it may telescope.
    """
    facts = [fact for inside in ranges(goal, normal_too=True) for fact in _compared(goal, inside)]
    return as_numbers(goal, facts) if facts else None


def without_named_term(goal: Goal) -> Theorem | None:
    """Set aside the term whose entry the goal names, and compare what is left of the sums."""
    for inside, position in product(ranges(goal), _positions(goal)):
        if within := goal.context.show(between(inside.first, position, inside.last)):
            splits = [
                apply(folds.split_off(inside.total(body), position), within)
                for body in inside.bodies
            ]
            rest = Range(goal.search, goal.context, *(right_side(s).args[1] for s in splits))
            return as_numbers(goal, [*splits, *_compared(goal, rest)])
    return None


def _positions(goal: Goal) -> list[Term]:
    terms = subterms(goal.formula, *goal.hypotheses)
    return list({t.args[0]: None for t in terms if t.op == "symbol" and t.data.domain == (INT,)})


def _compared(goal: Goal, inside: Range) -> Iterator[Theorem]:
    show, bodies = inside.normal.context.show, inside.bodies[:_MOST_COMPARED]
    yield from filter(None, map(inside.sign_of_total, bodies))
    for f, g in permutations(bodies, 2):
        larger = (f,) if show(f >= 0) else (-f,) if show(f <= 0) else (f, -f)
        compared = (show(side <= g) for side in larger if f is not g)
        yield from (inside.summed(theorem) for theorem in compared if theorem)
    for fact in inside.facts:
        links = any(entry.args[0] is not inside.index for entry in inside.entries(fact.conclusion))
        if fact.conclusion.op in RELATIONS and links:
            weak = Term("le", fact.conclusion.args)
            yield inside.summed(linear(weak, fact) if is_strict(fact) else fact)
    for extreme in (t for t in subterms(goal.formula) if t.op in FOLDS and not may_be_empty(t)):
        yield folds.termwise(folds.bounds_each(extreme))
    for position in _positions(goal):
        yield from filter(None, (_at_most_total(inside, body, position) for body in bodies))
    entries = list(dict.fromkeys([*bodies, as_term(1)]))
    for h, (f, g) in product(entries, combinations(entries, 2)):
        if h is not f and h is not g and show(equal(h * h, f * g)):
            with suppress(Stuck):
                yield cauchy_schwarz(inside, inside.normal.context.need(cauchy_premise(h, f, g)))


def by_harder_comparison(goal: Goal) -> Theorem | None:
    """Compare two of the goal's own sums term by term, with a whole search."""
    for pair in islice(permutations(sums(goal.formula), 2), 6):
        if pair[0].args[:2] == pair[1].args[:2]:
            inside = Range(goal.search, goal.context, *pair)
            each = Goal(
                goal.search, inside.normal, inside.bodies[0] <= inside.bodies[1], goal.depth - 1
            )
            with suppress(Stuck):
                return as_numbers(goal, [inside.summed(as_numbers(each))])
    return None


def termwise(goal: Goal, sharing: bool = True) -> Theorem | None:
    """Prove that the two sides compare term by term, sharing out what is not under a sum."""
    if goal.formula.op not in ("lt", "le"):
        return None
    field, top, bottom = field_of_gap(goal)
    sign = goal.context.sign(term_of(bottom, field.atoms))
    totals = [atom for atom in field.atoms if atom.op == "sum"]
    if not sign or not totals or len({total.args[:2] for total in totals}) > 1:
        return None
    fixed = [(s, c) for h in goal.hypotheses for s, c in fixed_sums(h, totals[0])][:2]
    inside = Range(goal.search, goal.context, *totals, *(total for total, _ in fixed))
    body_of = dict(zip([*totals, *(total for total, _ in fixed)], inside.bodies, strict=True))
    opened, constant = as_term(0), 0 * top
    for powers, c in (sign * top).terms():
        chosen = [k for k, atom in enumerate(field.atoms) if powers[k] and atom.op == "sum"]
        monomial = field.ring.from_dict({powers: c})
        if chosen:
            scale = term_of(monomial / field.ring.gen(chosen[-1]), field.atoms)
            opened += scale * body_of[field.atoms[chosen[-1]]]
        else:
            constant += monomial
    if constant != 0 and not sharing:
        return None
    size, rest = inside.last - inside.first + 1, term_of(constant, field.atoms)
    shares = [rest * body_of[total] / c for total, c in fixed] + [rest / size, as_term(0)]
    shares += [(shares[0] + shares[1]) / 2] if len(fixed) == 2 else []
    options = [opened + share for share in (shares if constant != 0 else [as_term(0)])]
    slack = [body_of[total] - c / size for total, c in fixed]
    options += [
        sum((k * s for k, s in zip(weights, slack, strict=True)), opened + rest / size)
        for weights in product((0, 1, -1), repeat=len(slack))
        if any(weights)
    ]
    at_most = [
        fact for body in inside.bodies if (fact := _at_most_total(inside, body, inside.index))
    ]
    for option in options:
        with suppress(Stuck, KernelError):
            each = Goal(
                goal.search, inside.normal, -option.args[1] <= option.args[0], goal.depth - 1
            )
            facts = [inside.summed(as_numbers(each, at_most))]
            if goal.strict and (positive := inside.sign_of_total(option)):
                facts += [positive, folds.linearity(inside.total(option))]
            return as_numbers(goal, facts)
    raise Stuck


def _at_most_total(inside: Range, body: Term, position: Term) -> Theorem | None:
    if (each := inside.normal.context.show(body >= 0)) is None:
        return None
    return apply(folds.term_at_most_sum(inside.total(body), position), inside.everywhere(each))


def cauchy_schwarz(inside: Range, each: Theorem) -> Theorem:
    """From f ≥ 0 ∧ g ≥ 0 ∧ h·h ≤ f·g at the index, infer (Σ h)² ≤ Σ f · Σ g."""
    (h, _), (f, g) = (side.args for side in each.conclusion.args[2].args)
    more: dict[Term, Operand] = {_F(inside.index): f, _G(inside.index): g}
    return apply(folds.about(_cauchy_schwarz(), inside.total(h), more), inside.everywhere(each))


def cauchy_premise(h: Term, f: Term, g: Term) -> Term:
    return all_of(f >= 0, g >= 0, h * h <= f * g)


@cache
def _cauchy_schwarz() -> Theorem:
    terms, s, t = (_F(i), a(i), _G(i)), variable("s"), variable("t")
    premise = rules.assume(for_each(i, m, n, cauchy_premise(a(i), _F(i), _G(i))))
    spread = folds.combination(i, m, n, [*zip(terms, (s * s, 2 * s * t, t * t), strict=True)])
    rule = folds.positive(spread.conclusion.args[0], strict=False)
    sign = apply(rule, derive(rule.conclusion.args[0], premise))
    f, h, g = [sum_over(i, m, n, term) for term in terms]
    form = derive(gram.quadratic_form(f, h, g, s, t) >= 0, spread, sign)
    return rules.discharge(premise.conclusion, rules.conjuncts(gram.minors(form, f, h, g, s, t))[2])
