"""The symbols of the claims. Each carries its meaning, and an abbreviation its definition too."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, reduce

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import equal, forall
from soi_verified.kernel.terms import REAL, Sort, Symbol, Term, body_at, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import cut, detach


@dataclass(frozen=True, eq=False)
class Note:
    meaning: str
    parameters: tuple[Term, ...] = ()
    body: Term | None = None


_SHORTHANDS: dict[Term, Term] = {}


def quantity(name: str, meaning: str, sort: Sort = REAL) -> Term:
    return Symbol(name, (), sort, Note(meaning))()


def function(name: str, meaning: str, domain: Sequence[Sort], sort: Sort = REAL) -> Symbol:
    return Symbol(name, tuple(domain), sort, Note(meaning))


def define(name: str, meaning: str, parameters: Sequence[Term], body: Term) -> Symbol:
    """An abbreviation. A proof's last act is to write it out, so it assumes nothing."""
    domain = tuple(parameter.sort for parameter in parameters)
    return Symbol(name, domain, body.sort, Note(meaning, tuple(parameters), body))


def shorthand(name: str, meaning: str, term: Term) -> None:
    """An abbreviation for readers alone, for a term that the formulas' code builds."""
    _SHORTHANDS[term] = define(name, meaning, [], term)()


@cache
def shortened(term: Term) -> Term:
    return _SHORTHANDS.get(term, Term(term.op, list(map(shortened, term.args)), term.data))


def note_of(symbol: Symbol) -> Note:
    return symbol.tag if isinstance(symbol.tag, Note) else Note("")


def equation(symbol: Symbol) -> Term:
    """An abbreviation's definition, with its parameters free."""
    note = note_of(symbol)
    if note.body is None:
        raise ValueError(f"{symbol.name} is not an abbreviation")
    return equal(symbol(*note.parameters), note.body)


def body_of(use: Term) -> Term:
    """What one use of an abbreviation stands for."""
    left, right = equation(use.data).args
    return substitute(right, dict(zip(left.args, use.args, strict=True)))


def definition(symbol: Symbol) -> Term:
    parameters = reversed(note_of(symbol).parameters)
    return reduce(lambda formula, bound: forall(bound, formula), parameters, equation(symbol))


def is_definition(formula: Term) -> bool:
    defined = (symbol for symbol in formula.symbols if note_of(symbol).body is not None)
    return any(formula is definition(symbol) for symbol in defined)


def symbols_in(*terms: Term) -> list[Symbol]:
    """The symbols in these terms and in their definitions, each after those that define it."""
    found: dict[Symbol, None] = {}

    def visit(symbols: Collection[Symbol]) -> None:
        for symbol in sorted(symbols, key=lambda symbol: symbol.name):
            note = note_of(symbol)
            if note.body is not None and symbol not in found:
                visit(note.body.symbols - {parameter.data for parameter in note.parameters})
            found[symbol] = None

    for term in terms:
        visit(term.symbols)
    return list(found)


def _replacements(terms: Collection[Term], keep: Collection[Symbol] = ()) -> list[dict[Term, Term]]:
    outermost_first = reversed(symbols_in(*terms))
    defined = (s for s in outermost_first if note_of(s).body is not None and s not in keep)
    return [{left: right} for left, right in (equation(symbol).args for symbol in defined)]


def expand(term: Term, keep: Collection[Symbol] = ()) -> Term:
    """Write out the abbreviations, other than those to keep."""
    return reduce(substitute, _replacements([term], keep), term)


def expand_theorem(theorem: Theorem) -> Theorem:
    """Write out the abbreviations, and so be rid of their definitions as hypotheses."""
    terms = [theorem.conclusion, *sorted(theorem.hypotheses, key=repr)]
    defined = [symbol for symbol in symbols_in(*terms) if note_of(symbol).body is not None]
    trivial = [expand(d) for d in map(definition, defined) if d in theorem.hypotheses]
    return cut(reduce(rules.instantiate, _replacements(terms), theorem), *map(_reflexive, trivial))


@cache
def _reflexive(formula: Term) -> Theorem:
    if formula.op == "forall":
        bound = fresh("x", formula.data)
        return rules.generalize(bound, _reflexive(body_at(formula, bound)))
    return detach(rules.congruence(*formula.args))
