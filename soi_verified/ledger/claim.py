"""A claim: a statement, the verdict on record, and the means to compute the real one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

from soi_verified.kernel.syntax import TRUE
from soi_verified.kernel.terms import Term
from soi_verified.ledger.example import Example
from soi_verified.ledger.proof import Checked, Proof, ProofError
from soi_verified.ledger.result import Check, Judgement, Verdict
from soi_verified.testing.draw import Draw


class Kind(Enum):
    """What a refutation says about the paper."""

    STATEMENT = "false as printed", "False as printed", "The paper states, in our words"
    MISPRINT = "likely misprint", "Likely misprints", "As the text examined has it"
    CAVEAT = "needs a caveat", "Remarks that need a caveat", "The remark, with no condition added"
    READING = (
        "one reading fails",
        "False under one reading",
        "A reading that the paper need not mean",
    )
    HYPOTHESIS = (
        "hypothesis needed",
        "Hypotheses that are needed",
        "Our variant, which the paper does not claim",
    )

    def __init__(self, label: str, heading: str, whose: str) -> None:
        """`label` stands in place of the verdict, and `whose` before the statement."""
        self.label, self.heading, self.whose = label, heading, whose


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

    The trials must come within a tenth of each bound, but for those that are `loose`: an
    inequality, or one term of its larger side, that no example comes near.

    What the kernel cannot state is stated by the theorems named in `coq`, and `algebra` lists
    the kernel's claims that lead to it. `checks` support a claim by other means. A `headline`
    is a numbered result of a paper.
    """

    id: str
    where: str
    summary: str
    headline: bool = False
    given: Sequence[Term | Named] = ()
    shows: Term = TRUE
    example: Callable[[], Example] | None = None
    stronger: Term | str | None = None
    trials: Callable[[Draw], Example] | None = None
    loose: Collection[Term] = ()
    finding: Finding | None = None
    coq: Sequence[str] = ()
    algebra: Sequence["Claim"] = ()
    checks: Sequence[Check] = ()
    recorded: Verdict = Verdict.PROVED
    proof: Callable[[Proof], None] | None = None

    def __post_init__(self) -> None:
        if bool(self.coq) != (self.shows is TRUE):
            raise ValueError(f"{self.id} must have either `shows` or `coq`")

    def __call__(self, proof: Callable[[Proof], None]) -> "Claim":
        return replace(self, proof=proof)

    @property
    def expected(self) -> Verdict:
        """The verdict on record, in a run without Coq."""
        if self.finding is not None:
            return Verdict.REFUTED
        return Verdict.CONDITIONAL if self.coq else self.recorded

    @property
    def sentence(self) -> str:
        """The summary, so that a false one cannot be taken for the paper's unless it is."""
        return f"{self.finding.kind.whose}: {self.summary}" if self.finding else self.summary

    def standing(self, verdict: Verdict) -> str:
        """A verdict for a reader, to whom "refuted" would say that the paper is wrong."""
        return self.finding.kind.label if self.finding and verdict is Verdict.REFUTED else verdict

    @property
    def goal(self) -> Term:
        """What the proof and the trials must find."""
        return self.shows if self.finding is None else ~self.shows

    @property
    def hypotheses(self) -> list[Term]:
        return [each.formula if isinstance(each, Named) else each for each in self.given]

    @property
    def assumed(self) -> set[Term]:
        """The hypotheses, and each part of one that is a conjunction."""
        found = self.hypotheses
        for formula in found:
            found.extend(formula.args if formula.op == "and" else ())
        return set(found)

    @cached_property
    def checked(self) -> Checked:
        """What the proof yields. It runs once in each process."""
        if self.proof is None:
            raise ProofError(f"{self.id} has no proof")
        proof = Proof(self.hypotheses)
        self.proof(proof)
        return proof.conclude(self.goal)

    def unjudged(self) -> Judgement:
        return Judgement(self.id, self.where, self.summary, self.expected)
