"""Exact values for a claim's symbols, at which its formulas can be evaluated."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from flint import arb

from soi_verified.kernel.terms import Symbol, Term
from soi_verified.language.evaluate import evaluate, holds
from soi_verified.ledger.notation import expand, note_of


@dataclass(frozen=True)
class Example:
    """A function's value is a callable, or a list (of lists) that is indexed from 1.

    An abbreviation takes its value from here if it has one, which is how the oracle's answers are
    put to the test, and otherwise from its definition. `source` is the oracle's object.
    An integral weighs the `points` by their `masses`. `sizes` counts its points, prototypes or
    classes, for the report of a property test.
    """

    values: Mapping[Any, Any]  # by variable or by function symbol
    points: Sequence[Hashable] = ()
    caption: str = ""
    source: object = None
    masses: Sequence[Any] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)

    def updated(self, values: Mapping[Any, Any]) -> "Example":
        return replace(self, values={**self.values, **values})

    def by_definition(self) -> "Example":
        """Without the values of the abbreviations, so that only their definitions count."""
        given = {
            symbol: value for symbol, value in self._by_symbol() if note_of(symbol).body is None
        }
        return replace(self, values=given)

    @cached_property
    def model(self) -> dict[Symbol, Any]:
        return {
            symbol: _indexed(value) if symbol.domain and not callable(value) else value
            for symbol, value in self._by_symbol()
        }

    def describe(self, symbols: Collection[Symbol]) -> str:
        """The caption, or else these symbols' values, where they are not given as callables."""
        shown = {s.name: v for s, v in self._by_symbol() if s in symbols and not callable(v)}
        return self.caption or ", ".join(f"{n} = {number_text(v)}" for n, v in shown.items())

    def _by_symbol(self) -> list[tuple[Symbol, Any]]:
        return [(k.data if isinstance(k, Term) else k, v) for k, v in self.values.items()]

    def value(self, term: Term) -> Any:
        return evaluate(
            _expanded(term, frozenset(self.model)), self.model, self.points, self.masses
        )

    def holds(self, formula: Term) -> bool | None:
        return holds(
            _expanded(formula, frozenset(self.model)), self.model, self.points, self.masses
        )


_expanded = cache(expand)


def _indexed(table: Sequence[Any]) -> Any:
    def entry(*indices: int) -> Any:
        value: Any = table
        for index in indices:
            if not 1 <= index <= len(value):
                raise IndexError(f"there is no entry {index} among {len(value)}")
            value = value[index - 1]
        return value

    return entry


def number_text(value: Any) -> str:
    """An exact value as it is, and a ball to six digits."""
    if isinstance(value, list | tuple):
        return f"({', '.join(map(number_text, value))})"
    return f"≈ {float(value):.6g}" if isinstance(value, arb) else str(value)
