"""Arguing about one term of a sum, and the normal form of sums."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.syntax import between, equal, for_each, implies, sum_over
from soi_verified.kernel.terms import INT, Symbol, Term, as_term, body_at, fresh, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds
from soi_verified.prover.lemma import apply, follows
from soi_verified.prover.logic import cut, derive, over_range, parts, subterms
from soi_verified.prover.order import ordered
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.goal import Search
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.polynomials import quotient_term, term_of
from soi_verified.prover.search.positivity import is_strict
from soi_verified.prover.search.rewriting import linear, uses

_MOST_UNROLLED = 400
_MOST_LINKED = 20
_ZERO = as_term(0)
_B, _C = Symbol("b", (INT,)), variable("c")


def instances(
    context: Context, terms: Sequence[Term], more: Sequence[Theorem] = ()
) -> list[Theorem]:
    """What the hypotheses on every index say of the entries within the terms."""
    entries = [t for t in subterms(*terms) if t.op == "symbol" and t.data.domain == (INT,)]
    universal = [f for f in (*context.facts.values(), *more) if f.conclusion.op == "forall"]
    universal += [cut(chain, f) for f in universal if (chain := ordered(f.conclusion))]
    return [part for fact in universal for part in _instances(context, fact, entries)]


def _instances(context: Context, fact: Theorem, entries: Sequence[Term]) -> Iterator[Theorem]:
    for position in _positions(fact.conclusion, entries):
        instance = rules.specialize(fact, position)
        if instance.conclusion.op == "implies" and (
            met := context.show(instance.conclusion.args[0])
        ):
            instance = apply(instance, met)
        if instance.conclusion.op == "forall":
            yield from _instances(context, instance, entries)
        else:
            yield from parts(instance)


def _positions(universal: Term, entries: Sequence[Term]) -> list[Term]:
    """The entries' own indices and, for a hypothesis that links neighbours, those between."""
    positions = [entry.args[0] for entry in entries]
    inside = subterms(body_at(universal, variable("index", INT)))
    if len({term.args[0] for term in inside if term.op == "symbol" and term.args}) > 1:
        numbers = [int(position.data) for position in positions if position.op == "number"]
        passed = range(min(numbers, default=0), max(numbers, default=0))[:_MOST_LINKED]
        positions += [*(p - 1 for p in positions if p.op != "number"), *map(as_term, passed)]
    return list(dict.fromkeys(positions))


def facts_on_entries(search: Search, context: Context, terms: Sequence[Term]) -> list[Theorem]:
    """The hypotheses' instances at the entries within the terms, and the signs of their sums."""
    extremes = [t for t in subterms(*terms) if t.op in ("least", "greatest")]
    found = instances(context, terms, [*map(folds.bounds_each, extremes)])
    signed = {h.args[1] for h in context.hypotheses if h.op in ("lt", "le") and h.args[0] is _ZERO}
    for total in (t for t in subterms(*terms) if t.op == "sum" and t not in signed):
        inside = Range(search, context, total)
        if sign := inside.sign_of_total(inside.bodies[0]):
            found += [sign, *([] if is_strict(sign) else _vanishing(search, context, total))]
        elif negative := inside.normal.context.show(inside.bodies[0] <= 0):
            found.append(linear(total <= 0, inside.summed(negative), folds.about(_zero(), total)))
    return found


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
                vanishes = linear(other <= 0, compared, folds.about(_zero(), other))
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
        extremes = [t for t in subterms(*self.bodies, *totals) if t.op in ("least", "greatest")]
        entries = [s(self.index) for t in totals for s in t.symbols if s.domain == (INT,)]
        entries.sort(key=repr)
        known = instances(
            bounded.context, [*self.bodies, *entries], [*map(folds.bounds_each, extremes)]
        )
        self.facts = [*limits, *(cut(fact, *limits) for fact in known)]
        self.normal = search.normal([*context.hypotheses, *(f.conclusion for f in self.facts)])

    def total(self, body: Term) -> Term:
        return sum_over(self.index, self.first, self.last, body)

    def everywhere(self, theorem: Theorem) -> Theorem:
        return over_range(self.index, self.first, self.last, cut(theorem, *self.facts))

    def summed(self, theorem: Theorem) -> Theorem:
        """From s ≤ t or s = t at the index, the same of their sums."""
        return folds.termwise(self.everywhere(theorem))

    def sign_of_total(self, body: Term) -> Theorem | None:
        """⊢ the sum of the body is positive, or else that it is not negative."""
        inner = self.normal.context
        known = inner.show(body > 0) if self.outer.show(self.first <= self.last) else None
        if (known := known or inner.show(body >= 0)) is None:
            return None
        lemma = folds.about(_positive(is_strict(known)), self.total(body))
        if is_strict(known):
            return apply(lemma, self.everywhere(known), self.outer.need(self.first <= self.last))
        return apply(lemma, self.everywhere(known))


def fold_law(search: Search, normal: Normal, atom: Term) -> Theorem | None:
    """Shift the limits to a standard place, and take out of a sum all that can be taken out."""
    moved = _last_moved(normal, atom) or (_first_moved(normal, atom) if atom.op == "sum" else None)
    if moved or atom.op != "sum":
        return moved
    return _expanded(search, normal, atom) or _shifted(search, normal, atom)


def _offset(limit: Term) -> int:
    if limit.op in ("add", "sub") and limit.args[1].op == "number":
        return int(limit.args[1].data) * (1 if limit.op == "add" else -1)
    return 0


def _limited(fold: Term, first: Term, last: Term) -> Term:
    return Term(fold.op, (first, last, fold.args[2]), fold.data)


def _last_moved(normal: Normal, fold: Term) -> Theorem | None:
    (first, last, _), context = fold.args, normal.context
    length = normal.simplified(last - first + 1)
    if length is as_term(1):
        return apply(folds.single(fold), normal.equate(first, last))
    if length.op == "number" and length.data <= 0:
        return apply(folds.empty(fold), context.need(last < first)) if fold.op == "sum" else None
    if (length.op == "number" and length.data <= _MOST_UNROLLED) or 0 < _offset(last) <= 8:
        step = folds.extended(_limited(fold, first, last - 1))
        if allowed := context.show(step.conclusion.args[0]):
            longer, unfolded = (step := apply(step, allowed)).conclusion.args
            return linear(equal(fold, unfolded), step, rules.congruence(fold, longer))
    elif fold.op == "sum" and -8 <= _offset(last) < 0:
        step, entry = folds.extended(fold), body_at(fold, last + 1)
        longer = _limited(fold, first, normal.simplified(last + 1))
        allowed = context.show(step.conclusion.args[0] & definedness(entry))
        if allowed:
            same = rules.congruence(longer, _limited(fold, first, last + 1))
            return linear(equal(fold, longer - entry), step, allowed, same)
    return None


def _first_moved(normal: Normal, fold: Term) -> Theorem | None:
    (first, last, _), context = fold.args, normal.context
    offset = int(first.data) - 1 if first.op == "number" else _offset(first)
    if not 0 < abs(offset) <= 8:
        return None
    wide = fold if offset < 0 else _limited(fold, first - 1, last)
    step, entry = folds.about(_first_term(), wide), body_at(fold, wide.args[0])
    if not (allowed := context.show(step.conclusion.args[0] & definedness(entry))):
        return None
    narrow = _limited(fold, wide.args[0] + 1, last)
    if offset < 0:
        return linear(equal(fold, entry + narrow), step, allowed)
    return linear(equal(fold, wide - entry), step, allowed, rules.congruence(fold, narrow))


def offsets(term: Term, index: Term) -> set[int]:
    """The k of each entry a[index + k] in the term."""
    entries = (t for t in subterms(term) if t.op == "symbol" and t.args)
    return {_offset(entry.args[0]) for entry in entries if uses(entry, index)}


def _shifted(search: Search, normal: Normal, total: Term) -> Theorem | None:
    """Write Σ a[i + 1] or Σ a[i − 1] with Σ a[i], so that differences telescope."""
    index, (first, last, _) = fresh("i", INT), total.args
    if not 0 < abs(least := min(offsets(body_at(total, index), index), default=0)) <= 8:
        return None
    lower = total if least < 0 else sum_over(index, first, last, body_at(total, index - 1))
    step = folds.about(_shift(), lower)
    higher, gain = step.conclusion.args[1].args[0], step.conclusion.args[1].args[1].args[1]
    allowed = normal.context.need(step.conclusion.args[0] & definedness(gain))
    if least < 0:
        return linear(equal(total, higher - gain), step, allowed)
    inside = Range(search, normal.context, total, higher)
    same = inside.summed(inside.normal.equate(*inside.bodies))
    return linear(equal(total, lower + gain), step, allowed, same)


def _expanded(search: Search, normal: Normal, total: Term) -> Theorem | None:
    if total.args[2] is as_term(1):
        counted = folds.count(*total.args[:2])
        return apply(counted, normal.context.need(counted.conclusion.args[0]))
    inside = Range(search, normal.context, total)
    body, index = inside.bodies[0], inside.index
    field = inside.normal.field(body)
    top, bottom = field.quotient(body)
    varying = [int(uses(atom, index)) for atom in field.atoms] or [0]
    below = field.one
    for factor, k in bottom.factor()[1]:
        below *= factor**k if uses(term_of(factor, field.atoms), index) else 1
    scales: dict[tuple[int, ...], Polynomial] = {}
    for powers, c in top.terms():
        own = tuple(k * flag for k, flag in zip(powers, varying, strict=True))
        rest = tuple(k - j for k, j in zip(powers, own, strict=True))
        scales[own] = scales.get(own, 0) + field.ring.from_dict({rest: c})
    pieces = [
        (
            quotient_term(scale, bottom / below, field.atoms),
            quotient_term(field.ring.from_dict({own: 1}), below, field.atoms),
        )
        for own, scale in scales.items()
    ] or [(as_term(0), as_term(1))]
    if len(pieces) == 1 and pieces[0][1] is body:
        return None
    combined, outside, facts = as_term(0), as_term(0), [folds.about(_zero(), total)]
    for scale, basis in pieces:
        facts.append(
            folds.about(_linear_step(), inside.total(basis), {_C: scale, _B(index): combined})
        )
        combined, outside = scale * basis + combined, scale * inside.total(basis) + outside
    same = inside.summed(inside.normal.equate(body, combined))
    return linear(equal(total, outside), same, *facts)


@cache
def _zero() -> Theorem:
    total = sum_over(i, m, n, 0)
    return follows(equal(total, 0), folds.linearity(total))


@cache
def _linear_step() -> Theorem:
    total = sum_over(i, m, n, _C * a(i) + _B(i))
    outside = _C * sum_over(i, m, n, a(i)) + sum_over(i, m, n, _B(i))
    return follows(equal(total, outside), folds.linearity(total))


@cache
def _first_term() -> Theorem:
    total, rest = sum_over(i, m, n, a(i)), sum_over(i, m + 1, n, a(i))
    formula = equal(total, a(m) + rest)
    one, none = sum_over(i, m, m, a(i)), sum_over(i, m + 1, m, a(i))
    return folds.induct(
        n,
        m,
        formula,
        lambda goal: derive(goal, folds.single(one), folds.empty(none)),
        lambda goal, before: derive(goal, before, folds.extended(total), folds.extended(rest)),
    )


@cache
def _shift() -> Theorem:
    lower, higher = sum_over(i, m, n, a(i)), sum_over(i, m, n, a(i + 1))
    none = [folds.empty(_limited(total, m, m - 1)) for total in (lower, higher)]
    return folds.induct(
        n,
        m - 1,
        equal(higher, lower + (a(n + 1) - a(m))),
        lambda goal: derive(goal, *none, rules.congruence(a(m), a(m - 1 + 1))),
        lambda goal, before: derive(goal, before, folds.extended(lower), folds.extended(higher)),
    )


@cache
def _positive(strict: bool) -> Theorem:
    total, weakly = sum_over(i, m, n, a(i)), for_each(i, m, n, a(i) >= 0)
    if strict:
        each = for_each(i, m, n, a(i) > 0)
        premise = rules.assume(each & (m <= n))
        facts = apply(folds.term_at_most_sum(total, m), derive(weakly, premise)), premise
        return rules.discharge(premise.conclusion, derive(total > 0, *facts))
    compared = folds.termwise(rules.assume(weakly))
    return rules.discharge(weakly, derive(total >= 0, compared, _zero()))
