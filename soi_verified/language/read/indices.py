"""The range of a free index, as in a[i + 1] <= a[i] + b[i].

A hypothesis holds for each i at which all its entries lie between the lowest and the highest that
the rest of the statement uses of its sequences. The rest includes the other such hypotheses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import permutations

from soi_verified.errors import InputError
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import INFINITY, all_of, forall, if_else, implies, maximum
from soi_verified.kernel.terms import (
    BINDERS,
    FOLDS,
    INT,
    KernelError,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    substitute,
)
from soi_verified.language.evaluate import index_range
from soi_verified.language.read.conditions import conjuncts, is_certain, unmet
from soi_verified.language.write.notation import Notation
from soi_verified.language.write.printing import to_text

LOW, HIGH = -1, 1
_FAR = Fraction(2**60)
End = tuple[Term, ...]  # the lowest, or the highest, of these
Span = Mapping[int, End]  # by LOW and HIGH


@dataclass(frozen=True)
class _Use:
    """Entries of a sequence reach this far on this side."""

    sequence: Symbol
    side: int
    place: Term

    def offset(self, index: Term) -> int | None:
        return None if self.place is INFINITY else _constant(self.place - index)


def closed(
    written: Sequence[Term], claim: Term, indices: Sequence[Term], notation: Notation
) -> list[Term]:
    """The hypotheses, each over the range of its free indices.

    A hypothesis on the index alone, such as i >= 2, narrows that range.
    """
    stated = list(dict.fromkeys(part for h in written for part in conjuncts(h)))
    free = {h: [i for i in indices if i.data in h.symbols] for h in stated}
    general = {h: free[h] for h in stated if free[h] and _sequences(h)}
    if not general:
        return list(dict.fromkeys(written))
    ranges = _Ranges(general, [claim, *(h for h in stated if h not in general)])
    conditions = [h for h in stated if free[h] and h not in general]
    facts = [h for h in stated if h.op in ("lt", "le") and not free[h]]
    found = {h: h for h in stated}
    for hypothesis, own in general.items():
        if (hull := ranges.hull(hypothesis)) is None:
            continue
        spans = {i: ranges.span(hypothesis, i, hull) for i in own}
        spans = {i: {s: _pruned(e, s, facts) for s, e in span.items()} for i, span in spans.items()}
        relevant = [h for h in conditions if set(free[h]) <= set(own)]
        narrowing = [h for h in relevant if not _is_met(h, spans)]
        for condition in relevant:
            if all(i.data not in claim.symbols for i in free[condition]):
                found.pop(condition, None)
                if condition in narrowing:
                    _require_one_owner(condition, free[condition][0], written)
        premises, body = hypothesis.args if hypothesis.op == "implies" else (all_of(), hypothesis)
        narrowing += [h for h in conjuncts(premises) if not _is_met(h, spans)]
        narrowing = [*ranges.irregular(hypothesis, hull), *narrowing]
        narrowing += _doubtful(implies(all_of(*narrowing), body) if narrowing else body, spans)
        body = implies(all_of(*narrowing), body) if narrowing else body
        for i, span in spans.items():
            body = _for_each(i, _term(span[LOW], LOW), _term(span[HIGH], HIGH), body)
            notation.bound.setdefault(body, i.data.name)
        found[hypothesis] = body
    kept: list[Term] = []
    for hypothesis in written:
        parts = [found[part] for part in conjuncts(hypothesis) if part in found]
        kept += [hypothesis] if parts == conjuncts(hypothesis) else parts
    return list(dict.fromkeys(kept))


class _Ranges:
    def __init__(self, general: Mapping[Term, Sequence[Term]], rest: Sequence[Term]) -> None:
        self.indices = general
        self.own = {h: list(_uses(h)) for h in general}
        self.ground = [use for term in rest for use in _uses(term)]
        self.ground += [u for h in general for u in self.own[h] if self._is_fixed(h, u)]
        self.ties = [h for h in general if len(_sequences(h)) > 1]
        self.reached: dict[Term, list[_Use]] = {}
        for _ in self.ties:
            before, self.reached = self.reached, {h: list(self._reach(h)) for h in self.ties}
            if before == self.reached:
                break

    def hull(self, hypothesis: Term, or_any: bool = True) -> Span | None:
        """If the rest uses none of its sequences, all the others stand in for them."""
        others = [u for h, uses in self.reached.items() if h is not hypothesis for u in uses]
        uses = [u for u in (*self.ground, *others) if u.sequence in _sequences(hypothesis)]
        if not (uses := uses or self.ground * or_any):
            return None
        hull = {side: _end((u.place for u in uses if u.side == side), side) for side in (LOW, HIGH)}
        return hull | {LOW: hull[LOW] or (as_term(1),)}

    def span(self, hypothesis: Term, index: Term, hull: Span) -> Span:
        found = {}
        for side in (LOW, HIGH):
            offsets = self._offsets(hypothesis, index, side)
            farthest = max(offsets.values(), default=0)
            ends = [_shifted(end, -side * farthest) for end in hull[side]]
            for sequence, offset in offsets.items():
                if offset < farthest and self._is_driven(sequence, hypothesis, index, side):
                    ends += [_shifted(end, -side * offset) for end in self._used(sequence, side)]
            found[side] = _end(ends, side)
        return found

    def irregular(self, hypothesis: Term, hull: Span) -> Iterator[Term]:
        """That entries such as a[2*i] are within the hull."""
        for use in dict.fromkeys(self.own[hypothesis]):
            offsets = (use.offset(i) for i in self.indices[hypothesis])
            is_free = use.place is not INFINITY and not self._is_fixed(hypothesis, use)
            end = _term(hull[use.side], use.side)
            if is_free and end is not INFINITY and all(offset is None for offset in offsets):
                yield end <= use.place if use.side == LOW else use.place <= end

    def _is_fixed(self, hypothesis: Term, use: _Use) -> bool:
        return all(i.data not in use.place.symbols for i in self.indices[hypothesis])

    def _used(self, sequence: Symbol, side: int) -> End:
        return _end(
            (u.place for u in self.ground if (u.sequence, u.side) == (sequence, side)), side
        )

    def _offsets(self, hypothesis: Term, index: Term, side: int) -> dict[Symbol, int]:
        """How far beyond the index, on this side, it takes each sequence."""
        found: dict[Symbol, int] = {}
        for use in self.own[hypothesis]:
            if use.side == side and (offset := use.offset(index)) is not None:
                found[use.sequence] = max(found.get(use.sequence, side * offset), side * offset)
        return found

    def _is_driven(self, sequence: Symbol, hypothesis: Term, index: Term, side: int) -> bool:
        """Whether, as for g in g[i] <= d[i] - d[i + 1], its last entry can be reached only by
        going beyond what the rest uses of other sequences, of which that uses just the start.
        """

        def leaders(tie: Term, i: Term) -> list[Symbol]:
            offsets = self._offsets(tie, i, side)
            return [s for s, offset in offsets.items() if offset == max(offsets.values())]

        if any(sequence in leaders(tie, i) for tie in self.ties for i in self.indices[tie]):
            return False
        others = [end for s in leaders(hypothesis, index) for end in self._used(s, side)]
        ends = self._used(sequence, side)
        is_passed = any(_end((*ends, other), side) == (other,) for other in others)
        return not is_passed and all(end.op == "number" for end in others)

    def _reach(self, hypothesis: Term) -> Iterator[_Use]:
        if (hull := self.hull(hypothesis, or_any=False)) is None:
            return
        for use in self.own[hypothesis]:
            ends = () if self._is_fixed(hypothesis, use) else hull[use.side]
            for i in self.indices[hypothesis] if ends else ():
                if (offset := use.offset(i)) is not None:
                    ends = tuple(
                        _shifted(e, offset) for e in self.span(hypothesis, i, hull)[use.side]
                    )
            yield from (_Use(use.sequence, use.side, end) for end in ends)


def _require_one_owner(condition: Term, index: Term, written: Sequence[Term]) -> None:
    if len({h for h in written if index.data in h.symbols and _sequences(h)}) > 1:
        raise InputError(
            f"it is unclear which hypotheses {to_text(condition)} limits;"
            f" give each its own range, as in a[{index}] > 0 for {index} in 2..n"
        )


def _doubtful(hypothesis: Term, spans: Mapping[Term, Span]) -> list[Term]:
    """As i ≠ 0 for a[i] == 1/i. Were it assumed over an inferred range, it would narrow that."""

    def end(span: Span, side: int) -> Fraction:
        return span[side][0].data if [e.op for e in span[side]] == ["number"] else side * _FAR

    box = {i: (end(span, LOW), end(span, HIGH)) for i, span in spans.items()}
    guards = (g for g in conjuncts(definedness(hypothesis)) if not _sequences(g))
    moving = [guard for guard in guards if any(i.data in guard.symbols for i in spans)]
    return [guard for guard in moving if not is_certain(guard, box)]


def _is_met(condition: Term, spans: Mapping[Term, Span]) -> bool:
    """Whether a bound on an index holds all over its range."""
    if condition.op not in ("lt", "le"):
        return False
    for side, (index, bound) in ((HIGH, condition.args), (LOW, condition.args[::-1])):
        if index in spans and INFINITY not in spans[index][side]:
            gaps = [_constant(bound - end) for end in spans[index][side]]
            if all(gap is not None and side * gap >= (condition.op == "lt") for gap in gaps):
                return True
    return False


def _for_each(index: Term, first: Term, last: Term, body: Term) -> Term:
    ends = [end for end in (first, last) if end is not INFINITY]
    i = fresh("i", INT) if any(index.data in end.symbols for end in ends) else index
    limits = (first <= i) if last is INFINITY else (first <= i) & (i <= last)
    return forall(i, implies(limits, substitute(body, {index: i})))


def _sequences(term: Term) -> set[Symbol]:
    return {symbol for symbol in term.symbols if symbol.domain == (INT,)}


def _uses(term: Term) -> Iterator[_Use]:
    if not _sequences(term):
        return
    if term.op == "symbol" and term.data.domain == (INT,):
        yield from (_Use(term.data, side, _total(term.args[0])) for side in (LOW, HIGH))
    for arg in dict.fromkeys(term.args[:-1] if term.op in BINDERS else term.args):
        yield from _uses(arg)
    if term.op in BINDERS:
        x = fresh("i", term.data)
        body, ends = body_at(term, x), list(term.args[:2]) if term.op in FOLDS else []
        if term.op == "forall" and index_range(term):
            ends = [body.args[0].args[0].args[0], body.args[0].args[1].args[1]]
        for use in dict.fromkeys(_uses(body)):
            if x.data not in use.place.symbols:
                yield use
            elif ends:
                places = _extremes(use, x, *map(_total, ends))
                yield from (_Use(use.sequence, use.side, place) for place in places)
            elif use.side == HIGH:
                yield _Use(use.sequence, HIGH, INFINITY)
            elif term.op == "series":
                yield _Use(use.sequence, LOW, substitute(use.place, {x: _total(term.args[0])}))


def _extremes(use: _Use, index: Term, first: Term, last: Term) -> list[Term]:
    """Terms among which is the farthest place, as the index runs from first to last."""
    at_limits = [substitute(use.place, {index: limit}) for limit in (first, last)]
    slope = _constant(substitute(use.place, {index: index + 1}) - use.place)
    if slope is None:
        op = "least" if use.side == LOW else "greatest"
        return [*at_limits, bind(op, index, use.place, first, maximum(first, last))]
    return [at_limits[(slope < 0) == (use.side == LOW)]]


def _total(end: Term) -> Term:
    """An end of a range must always be defined, or the hypothesis would assume that it is."""
    return if_else(all_of(*guards), end, 1) if (guards := unmet(definedness(end))) else end


@lru_cache(maxsize=4096)
def _constant(term: Term) -> int | None:
    try:
        top, bottom = Field([term], {}).quotient(term)
    except KernelError:
        return None
    if not (top.is_constant() and bottom.is_constant()):
        return None
    value = top.leading_coefficient() if top != 0 else None
    return 0 if value is None else int(value.p) if value.q == 1 else None


def _shifted(end: Term, offset: int) -> Term:
    while end.op in ("add", "sub") and end.args[1].op == "number" and end.args[1].sort is INT:
        end, offset = end.args[0], offset + int(end.args[1].data) * (1 if end.op == "add" else -1)
    if end.op == "number":
        return as_term(end.data + offset)
    return end if end is INFINITY or not offset else end + offset if offset > 0 else end - -offset


def _end(places: Iterable[Term], side: int) -> End:
    """Of two places that differ by a constant, the nearer is dropped."""
    kept: list[Term] = []
    for place in sorted({_shifted(place, 0) for place in places}, key=repr):
        if place is INFINITY:
            return (INFINITY,)
        for position, other in enumerate(kept):
            if (difference := _constant(place - other)) is not None:
                kept[position] = place if side * difference > 0 else other
                break
        else:
            kept.append(place)
    return tuple(kept)


def _pruned(end: End, side: int, facts: Sequence[Term]) -> End:
    """Given n >= 1, the higher of 1 and n is n."""
    kept = list(end)
    for near, far in permutations(end, 2):
        gap = far - near if side == HIGH else near - far
        slacks = (_constant(gap - (fact.args[1] - fact.args[0])) for fact in facts)
        if near in kept and far in kept and any(s is not None and s >= 0 for s in slacks):
            kept.remove(near)
    return tuple(kept)


def _term(end: End, side: int) -> Term:
    return reduce(lambda x, y: Term("min" if side == LOW else "max", (x, y)), end)
