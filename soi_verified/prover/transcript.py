"""A proof as plain data, which can leave its process. It is no theorem until it is replayed."""

from dataclasses import dataclass

from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem


@dataclass(frozen=True, eq=False, repr=False)
class Inference:
    """The fields are those of a `Theorem`, but `detail` is kept only for an axiom."""

    rule: str
    conclusion: Term
    hypotheses: frozenset[Term]
    premises: tuple["Inference", ...]
    terms: tuple[Term, ...]
    detail: str


def transcribe(*theorems: Theorem) -> list[Inference]:
    """What the proofs share stays shared."""
    done: dict[Theorem, Inference] = {}
    waiting = list(theorems)
    while waiting:
        last = waiting[-1]
        if missing := [premise for premise in last.premises if premise not in done]:
            waiting += missing
        elif waiting.pop() not in done:
            premises = tuple(done[premise] for premise in last.premises)
            name = last.detail if last.rule == "axiom" else ""
            fields = last.conclusion, last.hypotheses, premises, last.terms, name
            done[last] = Inference(last.rule, *fields)
    return [done[theorem] for theorem in theorems]
