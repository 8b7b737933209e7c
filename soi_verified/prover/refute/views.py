"""Special cases of a statement that have only numbers for unknowns, in which to seek a witness."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import islice, product
from typing import Any

from soi_verified.kernel.syntax import all_of
from soi_verified.kernel.terms import (
    BINDERS,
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
from soi_verified.language.evaluate import Model, Undecided, evaluate
from soi_verified.prover.logic import opened, subterms
from soi_verified.prover.search.rewriting import replace, uses, variables

_LENGTHS = (1, 2, 3, 0, 4, 6, 10)
_LONGEST_LEVELLED = 20_000
_SHAPES = (lambda u, v, i: u * i**v, lambda u, v, i: u * v**i)


@dataclass(frozen=True)
class View:
    """`complete` turns values for its variables into a model of the statement."""

    hypotheses: Sequence[Term]
    claim: Term
    complete: Callable[[Model], Model] = lambda model: model


class _Inapplicable(Exception):
    pass


def views(hypotheses: Sequence[Term], claim: Term) -> Iterator[View]:
    formulas = [*hypotheses, claim]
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
        except (_Inapplicable, ArithmeticError, KeyError):
            continue


def _positions(formulas: Sequence[Term]) -> Iterator[Term]:
    for term in subterms(*formulas):
        if term.op in BINDERS:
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
            if term.op in BINDERS:
                first, last = (evaluate(end, {}) for end in opened(term, as_term(0))[:2])
                if last - first > 40:
                    raise _Inapplicable
                bodies = [opened(term, as_term(k))[2] for k in range(first, last + 1)]
                table[term] = _combined(term, list(map(unroll, bodies)))
            elif term.op == "symbol" and term.data.domain == (INT,):
                table[term] = term.data(evaluate(term.args[0], {}))
        return replace(root, table)

    return _tabulated([unroll(substitute(f, fixed)) for f in formulas], fixed)


def _tabulated(formulas: Sequence[Term], fixed: Mapping[Term, Term]) -> View:
    """Each value of an unknown function becomes a variable."""
    entries = [t for t in subterms(*formulas) if t.op == "symbol" and t.args]
    names = {entry: variable(f"entry {n}", entry.sort) for n, entry in enumerate(entries)}

    def complete(found: Model) -> Model:
        model = {**found, **{x.data: int(k.data) for x, k in fixed.items()}}

        def look_up(symbol: Symbol, argument: Any) -> Any:
            for entry, name in names.items():
                if (
                    entry.data == symbol
                    and values.compare(evaluate(entry.args[0], model), argument) == 0
                ):
                    return found[name.data]
            raise Undecided(symbol)

        return model | {e.data: (lambda x, s=e.data: look_up(s, x)) for e in entries}

    *hypotheses, claim = (replace(formula, names) for formula in formulas)
    return View(hypotheses, claim, complete)


def _levelled(formulas: Sequence[Term], values_each: int) -> View:
    """Each sequence is constant, or has one value at first and then another."""
    count = variable("entry count", INT) if values_each > 1 else as_term(1)
    ends = set()
    levels: dict[Symbol, list[Term]] = {}

    def flatten(root: Term) -> Term:
        table = {}
        for term in (term for term in subterms(root) if term.op in BINDERS):
            index = fresh("i", INT)
            first, last, body = opened(term, index)
            ends.add((first, last))
            body = flatten(body)
            own = [t for t in subterms(body) if t.op == "symbol" and t.args == (index,)]
            for entry in own:
                levels[entry.data] = [variable(f"{entry.data.name} {k}") for k in (1, values_each)]

            one, other = (replace(body, {e: levels[e.data][k] for e in own}) for k in (0, 1))
            if uses(one, index):
                raise _Inapplicable
            if term.op == "sum":
                one, other = count * one, (last - first + 1 - count) * other
            table[term] = _combined(term, [one, other])
        return replace(root, table)

    *hypotheses, claim = flat = list(map(flatten, formulas))
    if len(ends) != 1 or any(symbol.domain for formula in flat for symbol in formula.symbols):
        raise _Inapplicable
    ((first, last),) = ends

    def complete(found: Model) -> Model:
        switch = evaluate(first + count, found)
        pairs = {s: [found[level.data] for level in pair] for s, pair in levels.items()}
        return {**found, **{s: (lambda i, p=pair: p[i >= switch]) for s, pair in pairs.items()}}

    limits = [count >= 1, count <= last - first, last - first <= _LONGEST_LEVELLED]
    return View([*hypotheses, *limits], claim, complete)


def _shaped(
    formulas: Sequence[Term], sequences: Sequence[Symbol], shape: Callable[[Term, Term, Term], Term]
) -> View:
    """Each sequence follows a formula with two parameters."""
    index = variable("entry", INT)
    table = {
        s(index): shape(variable(f"{s.name} 1"), variable(f"{s.name} 2"), index) for s in sequences
    }

    def complete(found: Model) -> Model:
        def entry(formula: Term) -> Callable[[int], Any]:
            return lambda i: evaluate(formula, {**found, index.data: i})

        return {**found, **{pattern.data: entry(formula) for pattern, formula in table.items()}}

    *hypotheses, claim = (substitute(formula, table) for formula in formulas)
    moderate = [abs(variable(f"{s.name} 2")) <= 3 for s in sequences]
    return View([*moderate, *hypotheses], claim, complete)
