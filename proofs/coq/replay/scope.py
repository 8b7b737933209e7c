"""The names inside one generated lemma, and the lemmas that have been generated."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, reduce
from itertools import count
from typing import NamedTuple

from soi_verified.kernel.field import is_field_operation
from soi_verified.kernel.terms import BOOL, INT, OPERATIONS, POINT, Symbol, Term, fresh, substitute

from ..printer import TYPES, Printer, space_in

_ANY_VALUE = {BOOL: "True", POINT: "some_point"}


def named_lemma(kind: str, statement: str, proof: str) -> tuple[str, str]:
    """The name depends only on the statement, so that each is proved once."""
    name = f"{kind}_{hashlib.sha256(statement.encode()).hexdigest()[:10]}"
    return name, f"Lemma {name} : {statement}.\nProof.\n  {proof}\nQed.\n"


def parts(terms: Iterable[Term]) -> list[Term]:
    """Each part once, from left to right."""
    found: dict[Term, None] = {}
    waiting = list(terms)[::-1]
    while waiting:
        if (term := waiting.pop()) not in found:
            found[term] = None
            waiting += term.args[::-1]
    return list(found)


def own_powers(terms: Iterable[Term]) -> str:
    """The start of a tactic, which turns the kernel's whole powers in the goal into Coq's."""
    powers = (part for part in parts(terms) if part.op == "pow" and is_field_operation(part))
    exponents = sorted({power.args[1].data for power in powers})
    laws = (f"?(power_nat {n} : forall x, power x {n} = x ^ {n})" for n in exponents)
    return f"rewrite {', '.join(laws)}; " if exponents else ""


def conjunction(proofs: Sequence[str]) -> str:
    return reduce(lambda rest, proof: f"(conj {proof} {rest})", proofs[::-1]) if proofs else "I"


def conjuncts(formulas: Sequence[Term], proof: str) -> dict[Term, str]:
    """A proof of each formula, from one of them all."""
    found = {}
    for n, formula in enumerate(formulas, 1):
        found[formula] = proof if n == len(formulas) else f"(proj1 {proof})"
        proof = f"(proj2 {proof})"
    return found


@lru_cache(1 << 16)
def symbols_of(term: Term) -> tuple[Symbol, ...]:
    """In the order in which they occur."""
    own = [term.data] if term.op == "symbol" else []
    return tuple(dict.fromkeys(own + [s for a in term.args for s in symbols_of(a)]))


class Lemma(NamedTuple):
    """`head` is its name and its share of the space. Then it takes symbols and hypotheses."""

    head: str
    symbols: Sequence[Symbol]
    hypotheses: Sequence[Term]


class Scope:
    """Symbols are v0, v1, …, with v0_whole for an integer, and hypotheses are h0, h1, …"""

    def __init__(self) -> None:
        self._printer = Printer()
        self._hypotheses: dict[Term, str] = {}
        self._supposed: dict[Term, str] = {}
        self._count = count()
        self._bound: set[Symbol] = set()  # the parameters of functions, which occur nowhere else

    def name(self, symbol: Symbol) -> str:
        return self._printer.names.setdefault(symbol, f"v{len(self._printer.names)}")

    def hypothesis(self, formula: Term) -> str:
        if formula in self._supposed:
            return self._supposed[formula]
        return self._hypotheses.setdefault(formula, f"h{len(self._hypotheses)}")

    @contextmanager
    def supposing(self, formula: Term, proof: str = "") -> Iterator[str]:
        """Inside, the formula has this proof, or else the new name that is yielded."""
        outside = self._supposed
        self._supposed = outside | {formula: proof or f"g{next(self._count)}"}
        yield self._supposed[formula]
        self._supposed = outside

    def show(self, term: Term) -> str:
        """As an argument."""
        self._meet(term)
        return self._printer.argument(term)

    def binder(self, variable: Term) -> str:
        name = self.name(variable.data)
        return f"({name} : {TYPES[variable.sort]})" + f" ({name}_whole : whole {name})" * (
            variable.sort is INT
        )

    def whole(self, term: Term) -> str:
        """A proof that an integer term is whole."""
        if term.op == "symbol":
            integers = (
                a for a, sort in zip(term.args, term.data.domain, strict=True) if sort is INT
            )
            arguments = [*map(self.show, term.args), *map(self.whole, integers)]
            return f"({' '.join([f'{self.name(term.data)}_whole', *arguments])})"
        if term.op == "number":
            return f"(whole_number {self.show(term)})"
        if OPERATIONS[term.op].gives is INT:
            return f"(whole_number _ : whole {self.show(term)})"
        arguments = [self.whole(a) if a.sort is INT else self.show(a) for a in term.args]
        return f"(whole_{term.op} {' '.join(arguments)})"

    def apply(self, lemma: Lemma, tables: Sequence[dict[Term, Term]] = ()) -> str:
        """The lemma, after these substitutions, under this scope's hypotheses."""

        def replaced(term: Term) -> Term:
            for table in tables:
                term = substitute(term, table)
            return term

        values, wholes = [], []
        for symbol in lemma.symbols:
            pattern = symbol(*(fresh("t", sort) for sort in symbol.domain))
            if (value := replaced(pattern)) is pattern:
                values.append(self.name(symbol))
                wholes += [f"{self.name(symbol)}_whole"] * (symbol.sort is INT)
            else:
                values.append(self._function(pattern.args, self.show(value)))
                if symbol.sort is INT:
                    wholes.append(self._function(pattern.args, self.whole(value), whole=True))
        hypotheses = (self.hypothesis(replaced(formula)) for formula in lemma.hypotheses)
        return f"({' '.join([lemma.head, *values, *wholes, *hypotheses])})"

    def lemma(self, hypotheses: Iterable[Term], conclusion: Term, proof: str) -> tuple[Lemma, str]:
        """State and prove a lemma, by a term in this scope. Returns it with its text."""
        hypotheses = sorted(hypotheses, key=repr)
        symbols = [*dict.fromkeys(s for t in (conclusion, *hypotheses) for s in symbols_of(t))]
        # Numbered afresh, so that the statement does not depend on the proof.
        printer = Printer({symbol: f"v{n}" for n, symbol in enumerate(symbols)})
        formula = "\n  ".join([*map(printer.premise, hypotheses), printer.show(conclusion)])
        proof = self.closed(proof, symbols)
        space = space_in(" ".join([formula, proof, *map(printer.declare, symbols)]))
        names = [*space, *self.introduced(symbols), *map(self.hypothesis, hypotheses)]
        script = f"intros {' '.join(names)}. " * bool(names) + f"exact {proof}."
        name, text = named_lemma("step", printer.closure(symbols, formula, space), script)
        return Lemma(" ".join([name, *space]), symbols, hypotheses), text

    def introduced(self, symbols: Sequence[Symbol]) -> list[str]:
        wholes = [f"{self.name(symbol)}_whole" for symbol in symbols if symbol.sort is INT]
        return [*map(self.name, symbols), *wholes]

    def closed(self, proof: str, given: Sequence[Symbol]) -> str:
        """Any value will do for a symbol that only the proof mentions."""
        words = set(re.findall(r"\w+", proof))
        for symbol, name in list(self._printer.names.items()):
            if (
                symbol not in given
                and {name, f"{name}_whole"} & words
                and symbol not in self._bound
            ):
                binders = " ".join(f"(_ : {TYPES[sort]})" for sort in symbol.domain)
                value = f"fun {binders} => " * bool(binders) + _ANY_VALUE.get(symbol.sort, "0")
                head = self._printer.declare(symbol)
                if symbol.sort is INT:
                    head += f" ({name}_whole : {self._printer.wholeness(symbol)})"
                whole = " ltac:(intros; exact (whole_number 0))" * (symbol.sort is INT)
                proof = f"((fun {head} => {proof}) ({value}){whole})"
        return proof

    def _function(self, parameters: Sequence[Term], body: str, whole: bool = False) -> str:
        self._bound.update(x.data for x in parameters)
        binders = [f"({self.name(x.data)} : {TYPES[x.sort]})" for x in parameters]
        integers = (self.name(x.data) for x in parameters if whole and x.sort is INT)
        binders += [f"({name}_whole : whole {name})" for name in integers]
        return f"(fun {' '.join(binders)} => {body})" if binders else body

    def _meet(self, term: Term) -> None:
        for symbol in symbols_of(term):
            self.name(symbol)
