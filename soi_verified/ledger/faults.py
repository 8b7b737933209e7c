"""Faults planted in a claim, to measure whether its property test could fail.

A fault cuts a bound by a tenth: the whole of it, or one term if it is a sum, such as a penalty.
An example catches the fault if its slack is less than that tenth.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from math import isfinite
from typing import Any

from soi_verified.kernel.syntax import all_of, maximum
from soi_verified.kernel.terms import BOOL, REAL, Symbol, Term, as_term
from soi_verified.language.values import ball
from soi_verified.ledger.example import Example

CUT = 0.1
# Each fault is planted again for examples with more than two of these alone.
_SPECIAL_AT_TWO = ("prototypes", "classes")


@dataclass(frozen=True)
class Fault:
    """`term` counts from 1, and is 0 for the whole bound."""

    inequality: int
    term: int
    beyond_two: str = ""

    def __str__(self) -> str:
        part = f"term {self.term} of " * bool(self.term)
        only = f", with more than two {self.beyond_two}" * bool(self.beyond_two)
        return f"{part}inequality {self.inequality}{only}"


class Gauge:
    """Evaluates a formula, and on the way how near each inequality in it comes to failing."""

    def __init__(self, formula: Term, loose: Collection[Term] = ()) -> None:
        self._loose = loose
        self._probes: dict[Symbol, list[Fault]] = {}
        self._formula = self._with_probes(formula)

    def faults(self, example: Example) -> Iterator[Fault]:
        """Those that an example of these sizes could catch."""
        for planted in self._probes.values():
            for fault in planted:
                yield from _variants(fault, example)

    def read(self, example: Example) -> tuple[bool | None, dict[Fault, float]]:
        """Whether the formula holds, and for each fault the slack as a share of what it cuts."""
        shares: dict[Fault, float] = {}

        def note(planted: list[Fault], *values: Any) -> bool:
            slack, *amounts = (float(ball(value)) for value in values)
            for fault, amount in zip(planted, amounts, strict=True):
                if amount > 0 and isfinite(share := slack / amount):
                    for variant in _variants(fault, example):
                        shares[variant] = min(share, shares.get(variant, share))
            return True

        probes = {probe: partial(note, planted) for probe, planted in self._probes.items()}
        return example.updated(probes).holds(self._formula), shares

    def _with_probes(self, formula: Term) -> Term:
        """Put a probe, which is always true, before each inequality that the formula asserts."""
        if formula in self._loose:
            return formula
        if formula.op == "and":
            return Term("and", [self._with_probes(part) for part in formula.args])
        if formula.op in ("implies", "forall"):
            *guard, body = formula.args
            return Term(formula.op, [*guard, self._with_probes(body)], formula.data)
        if formula.op not in ("le", "lt") or as_term(0) in formula.args:
            return formula
        smaller, larger = formula.args
        terms = _summands(larger)
        cuts = dict(enumerate(terms, 1)) if terms[1:] else {0: maximum(abs(smaller), abs(larger))}
        cuts = {n: term for n, term in cuts.items() if term.symbols and term not in self._loose}
        probe = Symbol("probe", (REAL,) * (1 + len(cuts)), BOOL, len(self._probes))
        self._probes[probe] = [Fault(len(self._probes) + 1, place) for place in cuts]
        return all_of(probe(larger - smaller, *cuts.values()), formula)


def _summands(term: Term) -> list[Term]:
    return [each for part in term.args for each in _summands(part)] if term.op == "add" else [term]


def _variants(fault: Fault, example: Example) -> Iterator[Fault]:
    yield fault
    for name in _SPECIAL_AT_TWO:
        if example.sizes.get(name, 0) > 2:
            yield Fault(fault.inequality, fault.term, name)
