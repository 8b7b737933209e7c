"""What checking a claim yields."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from soi_verified.kernel.rules import NotProved
from soi_verified.ledger.proof import Deduction

# The kind of evidence for a solver or a worker that gave no answer.
UNFINISHED = "unfinished"


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    CONDITIONAL = "conditional"
    CITED = "cited"
    OPEN = "open"


@dataclass(frozen=True)
class Options:
    """The seed and the number of examples of each property test."""

    seed: int = 0
    examples: int = 50


@dataclass(frozen=True)
class Evidence:
    """One check beside the proof. If it does not pass, the claim is open."""

    kind: str
    passed: bool
    text: str
    figures: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def of_error(error: BaseException) -> "Evidence":
        cause = error.__cause__ or error
        unanswered = isinstance(cause, NotProved) and cause.status != "sat"
        return Evidence(
            UNFINISHED if unanswered else "error", False, f"{type(error).__name__}: {error}"
        )


Check = Callable[[Options], Evidence]


@dataclass
class Judgement:
    """`cited` has the facts that a conditional claim rests on, and `uses` the ids of its lemmas.

    `leaves` maps each SMT-LIB script in the proof to cvc5's answer.
    """

    id: str
    where: str
    summary: str
    expected: Verdict
    verdict: Verdict = Verdict.OPEN
    method: str = ""
    seconds: float = 0.0
    evidence: list[Evidence] = field(default_factory=list)
    axioms: list[str] = field(default_factory=list)
    cited: dict[str, str] = field(default_factory=dict)
    uses: list[str] = field(default_factory=list)
    steps: tuple[Deduction, ...] = field(default=(), repr=False)
    leaves: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def as_recorded(self) -> bool:
        return self.verdict is self.expected and self.verdict is not Verdict.OPEN

    @property
    def cut_short(self) -> bool:
        return {evidence.kind for evidence in self.evidence if not evidence.passed} == {UNFINISHED}

    def add(self, evidence: Evidence) -> None:
        self.evidence.append(evidence)
        if not evidence.passed:
            self.verdict = Verdict.OPEN
