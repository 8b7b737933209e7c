"""A claim: a statement, the verdict on record, and the means to compute the real one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum
from typing import TYPE_CHECKING

from soi_verified.kernel.terms import Term
from soi_verified.ledger.example import Example

if TYPE_CHECKING:
    from soi_verified.ledger.proof import Proof
    from soi_verified.ledger.trials import Draw


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    CONDITIONAL = "conditional"
    CITED = "cited"
    OPEN = "open"


class Kind(Enum):
    """What a refutation says about the paper."""

    STATEMENT = "A statement of the paper is false"
    READING = "One reading of the paper is false"
    HYPOTHESIS = "The paper is right, and needs this hypothesis"


@dataclass(frozen=True)
class Finding:
    """`repairs` are the ids of the claims that hold in place of the refuted one."""

    kind: Kind
    explanation: str
    repairs: Sequence[str]


@dataclass(frozen=True)
class Named:
    """A hypothesis that readers know by name."""

    name: str
    formula: Term


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    """The statement is: whenever all that is `given` holds, so does what it `shows`.

    `example` meets the hypotheses. For a true claim it also refutes the `stronger` conclusion
    (or that is text: the reason why there is none), and `trials` draws further examples. A claim
    with a `finding` is on record as false: its example is the witness, and its `proof`, if it has
    one, derives the opposite conclusion. Used as a decorator, a claim takes its proof.
    """

    id: str
    where: str
    summary: str
    given: Sequence[Term | Named] = ()
    shows: Term
    example: Callable[[], Example] | None = None
    stronger: Term | str | None = None
    trials: "Callable[[Draw], Example] | None" = None
    finding: Finding | None = None
    recorded: Verdict = Verdict.PROVED
    proof: "Callable[[Proof], None] | None" = None

    def __call__(self, proof: "Callable[[Proof], None]") -> "Claim":
        return replace(self, proof=proof)

    @property
    def expected(self) -> Verdict:
        return self.recorded if self.finding is None else Verdict.REFUTED

    @property
    def goal(self) -> Term:
        """What the proof and the trials must find."""
        return self.shows if self.finding is None else ~self.shows

    @property
    def hypotheses(self) -> list[Term]:
        return [each.formula if isinstance(each, Named) else each for each in self.given]
