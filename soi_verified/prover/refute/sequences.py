"""Views of a statement about sequences: short ones, levelled ones, and ones with a formula."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import islice, product
from typing import Any

from soi_verified.kernel.syntax import all_of
from soi_verified.kernel.terms import (
    FOLDS,
    INT,
    Symbol,
    Term,
    as_term,
    fresh,
    substitute,
    variable,
)
from soi_verified.language import values
from soi_verified.language.evaluate import Model, Undecided, evaluate, index_range
from soi_verified.prover.logic import opened, subterms
from soi_verified.prover.refute.views import Inapplicable, View, explicit
from soi_verified.prover.search.rewriting import replace, uses, variables

_LENGTHS = (1, 2, 3, 0, 4, 6, 10)
_LONGEST_LEVELLED = 20_000
_SHAPES = (lambda u, v, i: u * i**v, lambda u, v, i: u * v**i)


def of_sequences(formulas: Sequence[Term]) -> Iterator[View]:
    sequences = sorted({s for f in formulas for s in f.symbols if s.domain == (INT,)}, key=repr)
    if not sequences:
        yield _tabulated(formulas, {})
        return
    counters = [x for x in variables(*_positions(formulas)) if x.sort is INT]
    cases = sorted(product(range(len(_LENGTHS)), repeat=len(counters[:4])), key=sum)
    builders: list[Callable[[], View]] = []
    for case in islice(cases, 30):
        fixed = {x: as_term(_LENGTHS[k]) for x, k in zip(counters, case, strict=False)}
        builders.append(partial(_unrolled, formulas, fixed))
    builders[2:2] = [partial(_levelled, formulas, count) for count in (1, 2)]
    builders += [partial(_shaped, formulas, sequences, shape) for shape in _SHAPES]
    for build in builders:
        try:
            yield build()
        except (Inapplicable, ArithmeticError, KeyError):
            continue


def _has_range(term: Term) -> bool:
    return term.op in FOLDS or (term.op == "forall" and index_range(term) is not None)


def _positions(formulas: Sequence[Term]) -> Iterator[Term]:
    for term in subterms(*formulas):
        if _has_range(term):
            first, last, body = opened(term, as_term(0))
            yield from (first, last, *_positions([body]))
        elif term.op == "symbol" and term.args and term.data.domain == (INT,):
            yield term.args[0]


def _combined(binder: Term, entries: list[Term]) -> Term:
    if binder.op == "forall":
        return all_of(*entries)
    if not entries:
        empty = FOLDS[binder.op].empty
        return 1 / as_term(0) if empty is None else as_term(empty)
    return reduce(lambda x, y: Term(FOLDS[binder.op].combine, (x, y)), entries)


def _unrolled(formulas: Sequence[Term], fixed: Mapping[Term, Term]) -> View:
    def unroll(root: Term) -> Term:
        table = {}
        for term in subterms(root):
            if _has_range(term):
                first, last = (evaluate(end, {}) for end in opened(term, as_term(0))[:2])
                if last - first > 40:
                    raise Inapplicable
                bodies = [opened(term, as_term(k))[2] for k in range(first, last + 1)]
                table[term] = _combined(term, list(map(unroll, bodies)))
            elif term.op == "symbol" and term.data.domain == (INT,):
                table[term] = term.data(evaluate(term.args[0], {}))
        return replace(root, table)

    view = _tabulated([unroll(substitute(f, fixed)) for f in formulas], fixed)
    if any(s.domain == (INT,) for f in view.formulas for s in f.symbols):
        raise Inapplicable
    return view


def _tabulated(formulas: Sequence[Term], fixed: Mapping[Term, Term]) -> View:
    """Each value of an unknown function becomes a variable."""
    entries = [t for t in subterms(*formulas) if t.op == "symbol" and t.args]
    names = {entry: variable(f"entry {n}", entry.sort) for n, entry in enumerate(entries)}

    def complete(found: Model) -> Model:
        # A name that is only ever an argument is in none of the view's formulas.
        apart = {x.data: n for n, x in enumerate(variables(*entries), 1)}
        model = {**apart, **found, **{x.data: int(k.data) for x, k in fixed.items()}}

        def look_up(symbol: Symbol, *arguments: Any) -> Any:
            for entry, name in names.items():
                if entry.data == symbol and not any(
                    values.compare(evaluate(own, model), other)
                    for own, other in zip(entry.args, arguments, strict=True)
                ):
                    return found[name.data]
            raise Undecided(symbol)

        model |= {entry.data: partial(look_up, entry.data) for entry in entries}
        return model

    return View([replace(formula, names) for formula in formulas], complete)


def _levelled(formulas: Sequence[Term], values_each: int) -> View:
    """Each sequence is constant, or has one value at first and then another."""
    count = variable("entry count", INT) if values_each > 1 else as_term(1)
    ends = set()
    levels: dict[Symbol, list[Term]] = {}

    def flatten(root: Term) -> Term:
        table = {}
        for term in (term for term in subterms(root) if _has_range(term)):
            index = fresh("i", INT)
            first, last, body = opened(term, index)
            ends.add((first, last))
            body = flatten(body)
            own = [t for t in subterms(body) if t.op == "symbol" and t.args == (index,)]
            for entry in own:
                levels[entry.data] = [variable(f"{entry.data.name} {k}") for k in (1, values_each)]

            one, other = (replace(body, {e: levels[e.data][k] for e in own}) for k in (0, 1))
            if uses(one, index):
                raise Inapplicable
            if term.op == "sum":
                one, other = count * one, (last - first + 1 - count) * other
            elif term.op == "product":
                one, other = one**count, other ** (last - first + 1 - count)
            table[term] = _combined(term, [one, other])
        return replace(root, table)

    *hypotheses, claim = flat = list(map(flatten, formulas))
    if len(ends) != 1 or any(symbol.domain for formula in flat for symbol in formula.symbols):
        raise Inapplicable
    ((first, last),) = ends

    def complete(found: Model) -> Model:
        switch = evaluate(first + count, found)
        pairs = {s: [found[level.data] for level in pair] for s, pair in levels.items()}
        return {**found, **{s: (lambda i, p=pair: p[i >= switch]) for s, pair in pairs.items()}}

    limits = [count >= 1, count <= last - first, last - first <= _LONGEST_LEVELLED]
    return View([*hypotheses, *limits, claim], complete)


def _shaped(
    formulas: Sequence[Term], sequences: Sequence[Symbol], shape: Callable[[Term, Term, Term], Term]
) -> View:
    """Each sequence follows a formula with two parameters."""
    index = variable("i", INT)
    table = {
        s(index): shape(variable(f"{s.name} 1"), variable(f"{s.name} 2"), index) for s in sequences
    }
    return explicit(formulas, table, [abs(variable(f"{s.name} 2")) <= 3 for s in sequences])
