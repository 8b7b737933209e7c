"""The trusted half of a refutation: a candidate is a witness only once its `Lead` is settled."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import TRUE
from soi_verified.kernel.terms import INT, REAL, Symbol, Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import Model, Undecided, Undefined, evaluate
from soi_verified.prover.expectation import has_expectation

Prover = Callable[[Term], Theorem | None]


@dataclass(frozen=True)
class Formula:
    """An explicit function. It must be defined wherever it is asked for a value."""

    parameters: tuple[Term, ...]
    body: Term

    def __call__(self, *arguments: Any) -> Any:
        try:
            names = (parameter.data for parameter in self.parameters)
            return evaluate(self.body, dict(zip(names, arguments, strict=True)))
        except Undefined as failure:  # no fault of the claim's
            raise Undecided(failure.term) from None


@dataclass(frozen=True)
class Witness:
    """Values that meet the hypotheses. The claim is false there, or has an `undefined` term.

    The points are numbered from 1. They have `masses` if the statement has an expectation.
    """

    model: Model
    points: Sequence[int] = (1,)
    masses: Sequence[Any] = (1,)
    undefined: Term | None = None

    def value(self, term: Term) -> Any:
        return evaluate(term, self.model, self.points, self.masses)

    def by_name(self, formulas: Sequence[Term]) -> dict[str, Any]:
        """Of a function without a formula, it gives the values that the formulas ask for."""
        tables: dict[Symbol, dict[Any, Any]] = {
            s: {} for s, value in self.model.items() if s.domain and type(value) is not Formula
        }

        def recording(symbol: Symbol) -> Callable[..., Any]:
            def entry(*arguments: Any) -> Any:
                key = tuple(map(_plain, arguments)) if arguments[1:] else _plain(arguments[0])
                return tables[symbol].setdefault(key, _plain(self.model[symbol](*arguments)))

            return entry

        watched = replace(self, model={**self.model, **{s: recording(s) for s in tables}})
        for formula in formulas if tables else ():
            with suppress(ArithmeticError):
                watched.value(formula)
        named = {s: _plain(value) for s, value in self.model.items() if s not in tables}
        named |= {s: dict(sorted(table.items())) for s, table in tables.items() if table}
        order = sorted(named, key=lambda s: (bool(s.domain), s.name))
        masses = dict(zip(self.points, map(_plain, self.masses), strict=False))
        is_random = any(map(has_expectation, formulas))
        return {s.name: named[s] for s in order} | ({"Pr": masses} if is_random else {})


@dataclass(frozen=True, eq=False)
class Lead:
    """A witness, if the kernel proves what evaluation left `owed`. No symbol is free in that."""

    witness: Witness
    owed: tuple[Term, ...]

    def settled(self, prover: Prover) -> Witness | None:
        for formula in self.owed:
            theorem = prover(formula)
            if not theorem or theorem.conclusion is not formula or theorem.hypotheses:
                return None
        return self.witness


def examined(hypotheses: Sequence[Term], claim: Term, candidate: Witness) -> Lead | None:
    """The candidate's `undefined` is only a suspect, for when evaluation cannot tell."""
    owed = []
    for hypothesis in hypotheses:
        try:
            if not candidate.value(hypothesis):
                return None
        except Undecided:
            owed.append(definedness(hypothesis) & hypothesis)
        except Undefined:
            return None
    try:
        if candidate.value(claim):
            return None
        candidate = replace(candidate, undefined=None)
    except Undefined as failure:
        candidate = replace(candidate, undefined=failure.term)
    except Undecided:
        if (suspect := candidate.undefined) is None:
            owed.insert(0, definedness(claim) & ~claim)
        elif all(_is_total(candidate.model[symbol]) for symbol in claim.symbols):
            owed.insert(0, ~definedness(suspect) & ~definedness(claim))
        else:
            return None
    table = _as_terms(candidate.model)
    closed = tuple(substitute(formula, table) for formula in owed)
    return None if any(formula.symbols for formula in closed) else Lead(candidate, closed)


def _is_total(value: Any) -> bool:
    return type(value) is not Formula or definedness(value.body) is TRUE


def _as_terms(model: Model) -> dict[Term, Any]:
    """The values that can be written as terms."""
    return {
        symbol(*value.parameters) if symbol.domain else symbol(): getattr(value, "body", value)
        for symbol, value in model.items()
        if type(value) in (int, Fraction, Formula) and symbol.sort in (INT, REAL)
    }


def _plain(number: Any) -> Any:
    return int(number) if isinstance(number, Fraction) and number.denominator == 1 else number
