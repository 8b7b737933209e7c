"""A claim as a reader wants it: notation, statement, steps, and what it rests on."""

from dataclasses import dataclass
from typing import Any

from soi_verified.kernel.terms import Term
from soi_verified.language.write.printing import to_latex, to_sympy, to_text
from soi_verified.ledger.claim import Claim, Named
from soi_verified.ledger.notation import equation, expand, note_of, symbols_in
from soi_verified.ledger.result import Result
from soi_verified.proofs.coq.build import statement_text
from soi_verified.proofs.index import PAPER_OF
from soi_verified.suite.outcome import claim_json


@dataclass(frozen=True)
class Line:
    """A formula, with a few words about it."""

    label: str
    term: Term

    @property
    def text(self) -> str:
        return to_text(self.term)

    @property
    def latex(self) -> str:
        return to_latex(self.term)

    def sympy(self, expanded: bool = False) -> Any:
        """With `expanded`, the abbreviations are written out."""
        return to_sympy(expand(self.term) if expanded else self.term)


@dataclass(frozen=True)
class Derivation:
    """`symbols` pairs each name with its meaning. The result says whether the steps hold.

    Where Coq proves the claim, `coq_statement` is what it proves, and the lines are the kernel's
    outline, which has cited facts among its hypotheses.
    """

    claim: Claim
    result: Result
    paper: str
    symbols: list[tuple[str, str]]
    definitions: list[Line]
    hypotheses: list[Line]
    conclusions: list[Line]
    steps: list[Line]
    coq_statement: str

    @property
    def key_definitions(self) -> list[Line]:
        """Those that the conclusion names."""
        named = {symbol.name for symbol in self.claim.shows.symbols}
        return [line for line in self.definitions if line.term.args[0].data.name in named]

    def to_json(self) -> dict[str, Any]:
        sections = {
            name: [
                {"label": e.label, "text": e.text, "latex": e.latex} for e in getattr(self, name)
            ]
            for name in ("definitions", "hypotheses", "conclusions", "steps")
        }
        return {
            **claim_json(self.result),
            "symbols": dict(self.symbols),
            "coq_statement": self.coq_statement,
            **sections,
        }


def derivation(claim: Claim, result: Result) -> Derivation:
    steps = [Line(step.name, step.formula) for step in result.steps]
    symbols = symbols_in(
        *claim.hypotheses, claim.shows, *(step.formula for step in (*result.steps, *result.assumed))
    )
    # A symbol that came from another process is a copy.
    notes = {(s.name, note_of(s).meaning): (s, note_of(s)) for s in symbols}.values()
    return Derivation(
        claim,
        result,
        PAPER_OF[claim.id],
        symbols=[(s.name, note.meaning) for s, note in notes if note.meaning and note.body is None],
        definitions=[Line(note.meaning, equation(s)) for s, note in notes if note.body is not None],
        hypotheses=[
            Line(each.name, each.formula) if isinstance(each, Named) else Line("", each)
            for each in claim.given
        ]
        + [Line(step.name, step.formula) for step in result.assumed],
        conclusions=[Line("", part) for part in _conjuncts(claim.shows)],
        steps=steps,
        coq_statement=statement_text(claim.id) if result.method == "Coq" else "",
    )


def _conjuncts(formula: Term) -> list[Term]:
    """The parts of a conjunction, where a chain such as a ≤ b ≤ c stays whole."""
    if formula.op != "and":
        return [formula]
    first, *rest = formula.args
    if len(rest) == 1 and first.op == rest[0].op == "le" and first.args[1] is rest[0].args[0]:
        return [formula]
    return [part for conjunct in formula.args for part in _conjuncts(conjunct)]
