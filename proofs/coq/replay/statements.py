"""What a replay proves, in Coq's words. This and the printer are all of it that must be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill

from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import TRUE, all_of, implies
from soi_verified.kernel.terms import Symbol, Term
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.notation import expand, note_of, symbols_in
from soi_verified.prover.transcript import Inference, transcribe

from ..printer import Printer


@dataclass(frozen=True)
class Statement:
    """`formula` may use abbreviations, which the conclusion of its `proof` has written out."""

    name: str
    comment: str
    formula: Term
    proof: Inference
    module: str = "Claims"

    def with_definedness(self) -> list["Statement"]:
        """Coq gives 1/0 a value, so that no such term occurs is a statement of its own."""
        defined = definedness(expand(self.formula))
        if self.proof.rule != "well defined" or defined is TRUE:
            return [self]
        comment = "Every division, root, logarithm and power in it is defined."
        return [self, Statement(self.name, comment, defined, self.proof.premises[1], "Defined")]

    @property
    def identifier(self) -> str:
        return re.sub(r"\W", "_", self.name) + "_defined" * (self.module == "Defined")

    @property
    def variables(self) -> list[Symbol]:
        return [symbol for symbol in symbols_in(self.formula) if note_of(symbol).body is None]

    def in_coq(self) -> str:
        """An abbreviation is a `let`, and each hypothesis has a line of its own."""
        printer, lines = Printer(own_powers=True), []
        symbols = symbols_in(self.formula)
        for symbol in symbols:
            printer.name(symbol)
        for symbol in symbols:
            if (body := (note := note_of(symbol)).body) is not None:
                head = [printer.name(symbol), *(printer.declare(x.data) for x in note.parameters)]
                lines.append(f"let {' '.join(head)} := {printer.show(body)} in")
        given, shown = self.formula.args if self.formula.op == "implies" else (None, self.formula)
        if given is not None:
            parts = given.args if given.op == "and" and given.args else [given]
            lines += ["\n  /\\ ".join(printer.show(part, 79) for part in parts) + " ->"]
        return printer.closure(
            self.variables, "\n  ".join([*lines, printer.show(shown)]), gap="\n  "
        )

    def definition(self) -> str:
        meanings = [f"{s.name}: {note_of(s).meaning}" for s in symbols_in(self.formula)]
        notes = [f"{self.name}. {self.comment}", "; ".join(m for m in meanings if m[-2:] != ": ")]
        # A quote or a bracket with a star would end the comment, or never let it end.
        safe = (
            re.sub(r"\*(?=\))|(?<=\()\*", "∗", note).replace('"', "'") for note in notes if note
        )
        comment = "\n".join(
            fill(note, 96, initial_indent="    ", subsequent_indent="    ") for note in safe
        )
        head = f"Definition {self.identifier} : Prop :="
        return f"(** {comment.strip()} *)\n{head}\n  {self.in_coq()}.\n"


def of_claims(claims: Sequence[Claim]) -> list[Statement]:
    """A refuted claim that has a proof is stated by its opposite."""
    found = []
    proofs = transcribe(*(claim.checked.theorem for claim in claims))
    for claim, proof in zip(claims, proofs, strict=True):
        comment = ("The opposite of this holds. " if claim.finding else "") + claim.sentence
        formula = implies(all_of(*claim.hypotheses), claim.goal)
        found.append(Statement(claim.id, f"{claim.where}. {comment}", formula, proof))
    return found
