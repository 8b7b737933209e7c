"""The results of one run."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from soi_verified.ledger.claim import Claim, Kind
from soi_verified.ledger.recheck import tally
from soi_verified.ledger.result import Judgement, Options, Verdict
from soi_verified.ledger.trials import PROPERTY_TEST, combined
from soi_verified.proofs.coq.build import CoqResult
from soi_verified.proofs.index import CLAIMS, PAPER_OF


@dataclass(frozen=True)
class Outcome:
    """`coq` is None if it was not asked."""

    claims: list[Judgement]
    options: Options
    coq: CoqResult | None
    seconds: float

    @property
    def ok(self) -> bool:
        """Whether every claim has its recorded verdict."""
        return all(result.as_recorded for result in self.claims)

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(result.verdict for result in self.claims)
        return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}

    @property
    def findings(self) -> dict[Kind, list[Claim]]:
        """The refuted claims, by what they say about their paper."""
        refuted = [CLAIMS[each.id] for each in self.claims if each.verdict is Verdict.REFUTED]
        kinds = {
            kind: [c for c in refuted if c.finding and c.finding.kind is kind] for kind in Kind
        }
        return {kind: claims for kind, claims in kinds.items() if claims}

    @property
    def standings(self) -> list[tuple[str, str, int]]:
        """Each verdict, its label and its count, where the refutations are split by kind."""
        rows = [
            (verdict, verdict, count)
            for verdict, count in self.counts.items()
            if verdict != Verdict.REFUTED
        ]
        return rows + [(Verdict.REFUTED, kind.label, len(c)) for kind, c in self.findings.items()]

    @property
    def leaves(self) -> dict[str, int]:
        """How many distinct leaves there are, and what cvc5 said of them."""
        answers = {script: a for result in self.claims for script, a in result.leaves.items()}
        return tally(answers)

    @property
    def property_tests(self) -> dict[str, Any]:
        """The figures of all the property tests that passed, together."""
        evidence = (e for result in self.claims for e in result.evidence if e.passed)
        return combined([e.figures for e in evidence if e.kind == PROPERTY_TEST])

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "counts": self.counts,
            "findings": {kind.name.lower(): len(claims) for kind, claims in self.findings.items()},
            "seconds": round(self.seconds, 3),
            **asdict(self.options),
            "property_tests": self.property_tests,
            "cvc5": self.leaves,
            "coq": None if self.coq is None else asdict(self.coq),
            "claims": [claim_json(result) for result in self.claims],
        }

    def scripts(self) -> dict[str, str]:
        """Each distinct leaf, under a file name from the first claim that rests on it."""
        names: dict[str, str] = {}
        for result in self.claims:
            new = [script for script in result.leaves if script not in names]
            names |= {script: f"{result.id}.{n:03}.smt2" for n, script in enumerate(new, 1)}
        return {name: f"(set-info :status unsat)\n{script}" for script, name in names.items()}


def claim_json(result: Judgement) -> dict[str, Any]:
    claim = CLAIMS[result.id]
    finding = claim.finding
    return {
        **vars(result),
        "paper": PAPER_OF[result.id],
        "seconds": round(result.seconds, 3),
        "evidence": [asdict(evidence) for evidence in result.evidence],
        "steps": len(result.steps),
        "leaves": len(result.leaves),
        "coq": list(claim.coq),
        "algebra": [each.id for each in claim.algebra],
        "finding": finding and {**asdict(finding), "kind": finding.kind.name.lower()},
    }
