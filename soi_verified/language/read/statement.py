"""What a user's claim and hypotheses say, as one formula."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import permutations, product

from soi_verified.errors import InputError
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import TRUE, all_of, for_each, forall, if_else, implies, maximum
from soi_verified.kernel.terms import (
    BINDERS,
    FOLDS,
    INT,
    Symbol,
    Term,
    bind,
    body_at,
    fresh,
    substitute,
    variable,
)
from soi_verified.language.evaluate import index_range
from soi_verified.language.read import textbook
from soi_verified.language.read.functions import COVERING
from soi_verified.language.read.parser import NOT_REAL, Parser
from soi_verified.language.read.source import Source, is_name, plain_name
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.rewriting import conjuncts, uses

KINDS = ("real", "int", "seq", "vector", "fn", "metric", "point", "random")

Span = tuple[Term, Term]  # the lowest and the highest of some indices


@dataclass(frozen=True)
class Statement:
    """A hypothesis is met only where it is defined, so `guarded` adds those conditions.

    `text` is the claim as it was written, and `sides` the same for the sides of its comparisons.
    """

    hypotheses: tuple[Term, ...]
    claim: Term
    implicit: tuple[Term, ...] = ()
    text: str = ""
    sides: Mapping[Term, str] = field(default_factory=dict)
    kinds: Mapping[Symbol, str] = field(default_factory=dict)

    @cached_property
    def guarded(self) -> list[Term]:
        found: list[Term] = []
        for hypothesis in (*self.hypotheses, *self.implicit):
            found += [*_guards(hypothesis), *conjuncts(hypothesis)]
        return list(dict.fromkeys(found))

    @property
    def is_refutable(self) -> bool:
        """`implicit` says nothing of a covering number under a sum, so a model may be spurious."""
        terms = subterms(self.claim, *self.hypotheses)
        return not any(term.op in BINDERS and COVERING in term.symbols for term in terms)

    @property
    def formula(self) -> Term:
        return implies(all_of(*self.guarded), self.claim) if self.guarded else self.claim


def parser_for(sources: Sequence[Source], kinds: Mapping[str, str]) -> Parser:
    """Names in a subscript, or in the limits of a sum, are integers unless declared otherwise."""
    for name, kind in kinds.items():
        if not is_name(name):
            raise InputError(f"{name!r} is declared as {kind}, but is not a name")
        if kind not in KINDS:
            raise InputError(f"the kind of {name!r} is {kind!r}, not one of {', '.join(KINDS)}")
    names = {name for source in sources for name, _ in source.integer_names()}
    whole = [name for name in names if name != "pi" and name.lower() not in NOT_REAL]
    return Parser(dict.fromkeys(whole, "int") | dict(kinds))


def read(claim: str, given: Sequence[str], kinds: Mapping[str, str]) -> Statement:
    sources = [Source(text, f"hypothesis {n}") for n, text in enumerate(given, 1)]
    sources.append(Source(claim, "the claim"))
    kinds = {plain_name(name): kind for name, kind in kinds.items()}
    parser = parser_for(sources, kinds)
    *hypotheses, conclusion = map(parser.formula, sources)
    indices = free_indices(sources, hypotheses, [conclusion], kinds)
    stated = statement(hypotheses, conclusion, indices)
    implicit = (*stated.implicit, *textbook.implicit(kinds), *parser.implicit)
    symbols = all_of(conclusion, *hypotheses, *implicit).symbols
    known = {s: parser.kinds.get(s.name, "int") for s in symbols}
    text = sources[-1].text
    return replace(stated, text=text, sides=parser.sides, implicit=implicit, kinds=known)


def free_indices(
    sources: Sequence[Source],
    hypotheses: Sequence[Term],
    claims: Sequence[Term],
    kinds: Mapping[str, str],
) -> list[Term]:
    """The names that, in a hypothesis such as a[i] > 0, stand for every index."""
    places = [pair for source in sources for pair in source.integer_names()]
    bound = {name for source in sources for name in source.index_names()}
    limits = {name for name, in_subscript in places if not in_subscript}
    plain = [h for h in hypotheses if not _sequences(h)]
    claimed = {s.name for term in claims for s in term.symbols}
    fixed = claimed | {s.name for term in plain for s in term.symbols} | limits | set(kinds)
    names = {name for name, in_subscript in places if in_subscript or name not in claimed}
    return [variable(name, INT) for name in sorted(names) if name in bound or name not in fixed]


def statement(hypotheses: Sequence[Term], claim: Term, indices: Sequence[Term]) -> Statement:
    """A free index runs from the lowest to the highest entry that the rest speaks of.

    A hypothesis on the index itself, such as i >= 2, narrows that range.
    """
    stated = [part for h in hypotheses for part in conjuncts(h)]
    free = {h: [index for index in indices if uses(h, index)] for h in stated}
    general = [h for h in stated if free[h] and _sequences(h)]
    ground = [claim, *(h for h in stated if h not in general)]
    found = {h: h for h in stated}
    used = {h: [*_spans(ground, _linked(h, general))] or [*_spans(ground, None)] for h in general}
    for hypothesis in general:
        spans = list(used[hypothesis])
        # With g[i] <= d[i] - d[i + 1], what is said of d[i] must reach one entry further.
        # The start stays where it is: nobody means d[-1].
        for other in general:
            if other is not hypothesis and used[other] and len(_sequences(other)) > 1:
                first, more = _hull(used[other])[0], [*_spans([other], _sequences(hypothesis))]
                for index in free[other]:
                    more = [s for _, last in used[other] for s in _across(more, index, first, last)]
                spans += [(low, high) for low, _ in spans[:1] for _, high in more]
        if not spans:
            continue
        own = set(free[hypothesis])
        conditions = [h for h in ground[1:] if free[h] and own >= set(free[h])]
        closed = implies(all_of(*conditions), hypothesis) if conditions else hypothesis
        for index in free[hypothesis]:
            bound = fresh("i", INT)
            body = substitute(closed, {index: bound})
            closed = for_each(bound, *_hull(spans), body)
        found[hypothesis] = closed
        for condition in conditions:
            if not any(uses(claim, index) for index in free[condition]):
                found.pop(condition, None)
    kept = tuple(found.values())
    return Statement(kept, claim, tuple(_about_covering([claim, *kept])))


def _guards(term: Term) -> list[Term]:
    """The conditions under which it is defined. The range of a free index needs none."""
    if term.op != "forall" or not index_range(term):
        return [
            guard
            for guard in conjuncts(definedness(term))
            if guard is not TRUE and (guard.symbols or guard.op in BINDERS or not value(guard, {}))
        ]
    index = fresh("i", INT)
    limits, body = body_at(term, index).args
    return [forall(index, implies(limits, all_of(*inner)))] if (inner := _guards(body)) else []


def _total(end: Term) -> Term:
    """An end of a range must always be defined, or the hypothesis would assume that it is."""
    return if_else(all_of(*guards), end, 1) if (guards := _guards(end)) else end


def _sequences(term: Term) -> set[Symbol]:
    return {symbol for symbol in term.symbols if symbol.domain == (INT,)}


def _linked(hypothesis: Term, others: Sequence[Term]) -> set[Symbol]:
    """Its sequences, and those that the others tie to them, as a[i] <= b[i] does."""
    found = _sequences(hypothesis)
    for _ in others:
        found = found.union(*(group for group in map(_sequences, others) if group & found))
    return found


def _spans(terms: Sequence[Term], sequences: set[Symbol] | None) -> Iterator[Span]:
    for term in subterms(*terms):
        if term.op == "symbol" and term.data.domain == (INT,):
            if sequences is None or term.data in sequences:
                yield _total(term.args[0]), _total(term.args[0])
        elif term.op in FOLDS:
            index = fresh("i", INT)
            inner = _spans([body_at(term, index)], sequences)
            yield from _across(inner, index, *map(_total, term.args[:2]))


def _across(spans: Iterable[Span], index: Term, first: Term, last: Term) -> Iterator[Span]:
    """What the spans cover as the index runs from first to last."""
    for low, high in spans:
        lows = _candidates("least", low, index, first, last)
        yield from product(lows, _candidates("greatest", high, index, first, last))


def _hull(spans: Sequence[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return _extreme("min", lows), _extreme("max", highs)


def _candidates(op: str, end: Term, index: Term, first: Term, last: Term) -> list[Term]:
    """Terms among which is the least, or the greatest, value of `end` from first to last."""
    at_limits = [substitute(end, {index: limit}) for limit in (first, last)]
    slope = _constant(substitute(end, {index: index + 1}) - end)
    if slope is None:
        return [*at_limits, bind(op, index, end, first, maximum(first, last))]
    return [at_limits[(slope < 0) == (op == "least")]]


def _constant(term: Term) -> float | None:
    top = Field([term], {}).quotient(term)[0]
    return None if not top.is_constant() else float(top.leading_coefficient()) if top != 0 else 0


def _extreme(op: str, ends: Sequence[Term]) -> Term:
    kept: list[Term] = []
    for end in dict.fromkeys(ends):
        for position, other in enumerate(kept):
            if (difference := _constant(end - other)) is not None:
                kept[position] = end if (difference < 0) == (op == "min") and difference else other
                break
        else:
            kept.append(end)
    return reduce(lambda x, y: Term(op, (x, y)), kept)


def _about_covering(formulas: Sequence[Term]) -> Iterator[Term]:
    """A covering number is at least 1, and does not grow with the scale."""
    numbers = [t for t in subterms(*formulas) if t.op == "symbol" and t.data == COVERING]

    def where_defined(fact: Term) -> Term:
        return fact if definedness(fact) is TRUE else implies(definedness(fact), fact)

    yield from (where_defined(number >= 1) for number in numbers)
    for one, other in permutations(numbers, 2):
        yield where_defined(implies(one.args[0] <= other.args[0], other <= one))
