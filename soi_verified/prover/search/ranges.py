"""Arguing about one term of a sum or a product."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import between, equal, implies, sum_over
from soi_verified.kernel.terms import (
    FOLDS,
    INT,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds, products
from soi_verified.prover.expansion import Varies, expansion
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, over_range, parts, subterms
from soi_verified.prover.order import ordered
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.goal import Search
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.polynomials import term_of
from soi_verified.prover.search.positivity import is_strict
from soi_verified.prover.search.rewriting import linear, replace, rewritten, uses
from soi_verified.prover.search.sampling import edges

_MOST_LINKED = 20
_ZERO = as_term(0)


def instances(
    context: Context, terms: Sequence[Term], more: Sequence[Theorem] = ()
) -> list[Theorem]:
    """What the hypotheses on every index say of the entries within the terms."""
    entries = [t for t in subterms(*terms) if t.op == "symbol" and t.data.domain == (INT,)]
    universal = [f for f in (*context.facts.values(), *more) if _is_on_every_index(f.conclusion)]
    universal += [cut(chain, f) for f in universal if (chain := ordered(f.conclusion))]
    return [part for fact in universal for part in _instances(context, fact, entries)]


def _is_on_every_index(formula: Term) -> bool:
    return formula.op == "forall" and formula.data is INT


def _instances(context: Context, fact: Theorem, entries: Sequence[Term]) -> Iterator[Theorem]:
    for position, tidy in _positions(fact.conclusion, tuple(entries)).items():
        instance = rewritten(rules.specialize(fact, position), tidy)
        if instance.conclusion.op == "implies" and (
            met := context.show(instance.conclusion.args[0])
        ):
            instance = apply(instance, met)
        if _is_on_every_index(instance.conclusion):
            yield from _instances(context, instance, entries)
        else:
            yield from parts(instance)


@lru_cache(maxsize=1024)
def _positions(universal: Term, entries: tuple[Term, ...]) -> dict[Term, dict[Term, Theorem]]:
    """The indices at which a hypothesis speaks of the entries and, if it links them, those between.

    With each goes the equation that restores the entry's own index, as p − 1 + 1 = p does.
    """
    index, positions = variable("index", INT), [entry.args[0] for entry in entries]
    inside = subterms(body_at(universal, index))
    patterns = list({t.args[0]: None for t in inside if t.op == "symbol" and t.args})
    if len(patterns) > 1:
        numbers = [int(position.data) for position in positions if position.op == "number"]
        passed = range(min(numbers, default=0), max(numbers, default=0))[:_MOST_LINKED]
        positions += [*(p - 1 for p in positions if p.op != "number"), *map(as_term, passed)]
    elif patterns and (slip := _slip(patterns[0], index)) is not None:
        moved = {p - slip: equal(substitute(patterns[0], {index: p - slip}), p) for p in positions}
        return {p: {same.args[0]: linear(same)} for p, same in moved.items()}
    return {position: {} for position in positions}


def _slip(position: Term, index: Term) -> int | None:
    """k, if the position is index + k."""
    if (
        position.op in ("add", "sub")
        and position.args[0] is index
        and position.args[1].op == "number"
    ):
        return int(position.args[1].data) * (1 if position.op == "add" else -1)
    return None


def facts_on_entries(search: Search, context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """The hypotheses' instances at the entries within the terms, and the signs of their sums."""
    found = instances(context, terms, _bounds_of_extremes(*terms))
    signed = {h.args[1] for h in context.hypotheses if h.op in ("lt", "le") and h.args[0] is _ZERO}
    for total in (t for t in subterms(*terms) if t.op in FOLDS and t not in signed):
        found += _sizes(search, context, total, context.effort.patience)
    return found


@lru_cache(maxsize=256)
def _sizes(search: Search, context: Context, total: Term, _patience: float) -> list[Theorem]:
    """What the signs and sizes of its terms say of a fold. More patience may find more."""
    inside, found = Range(search, context, total), []
    body, show = inside.bodies[0], inside.normal.context.show
    if total.op == "product" and (small := show(between(-1, body, 1))):
        found.append(apply(products.at_most_one(total), inside.everywhere(small)))
    if sign := inside.sign_of_total(body, total.op):
        found.append(sign)
        if total.op == "sum" and not is_strict(sign):
            found += _vanishing(search, context, total)
    elif total.op == "sum" and (negative := show(body <= 0)):
        found.append(linear(total <= 0, inside.summed(negative), folds.zero(total)))
    return found


def _bounds_of_extremes(*terms: Term) -> list[Theorem]:
    return [folds.bounds_each(t) for t in subterms(*terms) if t.op in ("least", "greatest")]


def _vanishing(search: Search, context: Context, total: Term) -> Iterator[Theorem]:
    """If a sum of non-negative terms is 0, so is each term, and so may be those of another sum."""
    for other in subterms(*context.hypotheses):
        if other.op == "sum" and other is not total and other.args[:2] == total.args[:2]:
            inside = Range(search, context, total, other)
            (body, other_body), inner = inside.bodies, inside.normal.context
            each, linked = inner.show(body >= 0), inner.show(implies(body <= 0, other_body <= 0))
            if each and linked:
                bound = apply(folds.term_at_most_sum(total, inside.index), inside.everywhere(each))
                facts = bound, linked, rules.assume(total <= 0), *inside.facts[:2]
                compared = inside.summed(linear(other_body <= 0, *facts))
                vanishes = linear(other <= 0, compared, folds.zero(other))
                yield rules.discharge(total <= 0, vanishes)


class Range:
    """An arbitrary index within the limits of some folds, and what is known at it."""

    def __init__(self, search: Search, context: Context, *totals: Term) -> None:
        taken = frozenset().union(*(t.symbols for t in (*context.hypotheses, *totals)))
        self.index = next(s for k in count() if (s := Symbol("i", (), INT, k)) not in taken)()
        self.first, self.last = totals[0].args[:2]
        self.outer = context
        self.bodies = [body_at(total, self.index) for total in totals]
        limits = parts(rules.assume(between(self.first, self.index, self.last)))
        bounded = search.normal([*context.hypotheses, *(fact.conclusion for fact in limits)])
        entries = [s(self.index) for t in totals for s in t.symbols if s.domain == (INT,)]
        entries.sort(key=repr)
        if any(_is_on_every_index(h) and not has_entries(h) for h in context.hypotheses):
            entries.append(Symbol("any", (INT,))(self.index))
        extremes = _bounds_of_extremes(*self.bodies, *totals)
        known = instances(bounded.context, [*self.bodies, *entries], extremes)
        self.facts = [*limits, *(cut(fact, *limits) for fact in known)]
        self.normal = search.normal([*context.hypotheses, *(f.conclusion for f in self.facts)])

    def total(self, body: Term) -> Term:
        return sum_over(self.index, self.first, self.last, body)

    def everywhere(self, theorem: Theorem) -> Theorem:
        return over_range(self.index, self.first, self.last, cut(theorem, *self.facts))

    def summed(self, theorem: Theorem, op: str = "sum") -> Theorem:
        """From s ≤ t or s = t at the index, the same of their sums."""
        return folds.termwise(self.everywhere(theorem), op)

    def combined(self, body: Term, pieces: dict[Term, Term]) -> Theorem:
        """⊢ Σ body = c·Σ s + d·Σ t + …, if the pieces {s: c, t: d, …} add up to the body."""
        spread = folds.combination(self.index, self.first, self.last, [*pieces.items()])
        inside, outside = spread.conclusion.args
        same = self.summed(self.normal.equate(body, body_at(inside, self.index)))
        return linear(equal(self.total(body), outside), same, spread)

    def varies(self, term: Term) -> bool:
        return uses(term, self.index)

    def entries(self, *terms: Term) -> list[Term]:
        """The entries within the terms that vary with the index."""
        return [t for t in subterms(*terms) if t.op == "symbol" and t.args and self.varies(t)]

    def bounds(self, entry: Term) -> tuple[list[Term], list[Term]]:
        """The lower and the upper bounds that the hypotheses put on an entry."""
        name, show = fresh("entry"), self.normal.context.show
        ends = edges([replace(fact.conclusion, {entry: name}) for fact in self.facts], name)
        return [e for e in ends if show(e <= entry)], [e for e in ends if show(entry <= e)]

    def sign_of_total(self, body: Term, op: str = "sum") -> Theorem | None:
        """⊢ the fold of the body is positive, or else that it is not negative."""
        inner, some = self.normal.context, self.outer.show(self.first <= self.last)
        known = inner.show(body > 0) if some or op == "product" else None
        if (known := known or inner.show(body >= 0)) is None:
            return None
        lemma = folds.positive(bind(op, self.index, body, self.first, self.last), is_strict(known))
        sign = apply(lemma, self.everywhere(known))
        if sign.conclusion.op == "implies":
            return some and apply(sign, some)
        return sign


def has_entries(term: Term) -> bool:
    return any(symbol.domain for symbol in term.symbols)


def separated(normal: Normal, term: Term, varies: Varies) -> dict[Term, Term]:
    """The term's normal form as a combination {part that varies: coefficient that does not}."""
    field = normal.field(term)
    top, bottom = field.quotient(term)
    below = field.one
    for factor, k in bottom.factor()[1]:
        below *= factor**k if varies(term_of(factor, field.atoms)) else 1
    varying, fixed = (term_of(part, field.atoms) for part in (below, bottom / below))
    return {
        normal.simplified(monomial / varying): normal.simplified(coefficient / fixed)
        for monomial, coefficient in expansion(term_of(top, field.atoms), varies).items()
    }
