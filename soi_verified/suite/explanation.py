"""A claim as a reader wants it: notation, statement, steps, and what it rests on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from soi_verified.kernel.terms import Term
from soi_verified.language.write.printing import to_latex, to_math, to_sympy, to_text
from soi_verified.ledger.claim import Claim, Named
from soi_verified.ledger.notation import equation, expand, note_of, shortened, symbols_in
from soi_verified.ledger.result import Judgement, Verdict
from soi_verified.proofs.coq.build import statement_text
from soi_verified.proofs.index import OURS, PAPER_OF, PARTS, part_of
from soi_verified.suite.outcome import claim_json
from soi_verified.suite.witness import Witness, witness


@dataclass(frozen=True)
class Line:
    """A formula, with a few words about it. `lemma` is the id of a claim that it applies."""

    label: str
    term: Term
    lemma: str = ""

    @property
    def text(self) -> str:
        return to_text(self.term)

    @property
    def latex(self) -> str:
        return to_latex(self.term)

    @property
    def math(self) -> str:
        return to_math(self.term)

    def sympy(self, expanded: bool = False) -> Any:
        """With `expanded`, the abbreviations are written out."""
        return to_sympy(expand(self.term) if expanded else self.term)


@dataclass(frozen=True)
class Explanation:
    """`symbols` pairs each name with its meaning. The result says whether the steps hold.

    A claim that is stated in Coq has its `coq_statement`, and no lines.
    """

    claim: Claim
    result: Judgement
    paper: str
    symbols: list[tuple[str, str]]
    definitions: list[Line]
    hypotheses: list[Line]
    conclusions: list[Line]
    steps: list[Line]
    coq_statement: str

    @property
    def source(self) -> str:
        """Where the claim is from, and whether it is the paper's."""
        place = f"{self.paper}, {self.claim.where}"
        if PARTS[part_of(self.claim)] == OURS:
            return f"This project's derivation, beside {place}"
        return place if self.claim.headline else f"About {place}"

    @property
    def standing(self) -> str:
        return self.claim.standing(self.result.verdict)

    @cached_property
    def witness(self) -> Witness | None:
        return witness(self.claim) if self.result.verdict is Verdict.REFUTED else None

    def to_json(self) -> dict[str, Any]:
        sections = {
            name: [
                {"label": e.label, "text": e.text, "math": e.math, "latex": e.latex}
                for e in getattr(self, name)
            ]
            for name in ("definitions", "hypotheses", "conclusions", "steps")
        }
        return {
            **claim_json(self.result),
            "symbols": dict(self.symbols),
            "coq_statement": self.coq_statement,
            **sections,
        }


def explanation(claim: Claim, result: Judgement) -> Explanation:
    steps = [Line(step.name, step.formula, step.lemma) for step in result.steps]
    names = [each.name if isinstance(each, Named) else "" for each in claim.given]
    hypotheses = list(map(Line, names, map(shortened, claim.hypotheses)))
    conclusions = [Line("", part) for part in _conjuncts(shortened(claim.shows))]
    symbols = symbols_in(*(line.term for line in (*hypotheses, *conclusions, *steps)))
    # A symbol that came from another process is a copy.
    notes = {(s.name, note_of(s).meaning): (s, note_of(s)) for s in symbols}.values()
    return Explanation(
        claim,
        result,
        PAPER_OF[claim.id],
        symbols=[(s.name, note.meaning) for s, note in notes if note.meaning and note.body is None],
        definitions=[Line(note.meaning, equation(s)) for s, note in notes if note.body is not None],
        hypotheses=hypotheses,
        conclusions=conclusions,
        steps=steps,
        coq_statement=statement_text(claim.coq),
    )


def _conjuncts(formula: Term) -> list[Term]:
    """The parts of a conjunction, where a chain such as a ≤ b ≤ c stays whole."""
    if formula.op != "and":
        return [formula]
    if [part.op for part in formula.args] == ["le", "le"]:
        low, high = formula.args
        if low.args[1] is high.args[0]:
            return [formula]
    return [part for conjunct in formula.args for part in _conjuncts(conjunct)]
