"""What a worker can be asked. Each job takes its time limit first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from soi_verified.language.read.derivation import Chain, read_chains
from soi_verified.language.read.statement import Statement, read
from soi_verified.prover.decide import best, reporting
from soi_verified.prover.decide.papers import paper_formulas
from soi_verified.prover.decide.results import Result, Step
from soi_verified.prover.decide.verdict import decide
from soi_verified.prover.transcript import transcribe

Problem = tuple[str, Sequence[str], Mapping[str, str]]  # the claim, the hypotheses and the kinds


def _statement(problem: Problem) -> Statement:
    return read(*problem, paper_formulas())


@lru_cache(maxsize=1)
def _chains(text: str, prefix: str) -> list[Chain]:
    return read_chains(text, prefix, paper_formulas())


def _outline(_: float, text: str, prefix: str) -> tuple[list[Step], list[str]]:
    """Each step as it was read, and what each chain says of its two ends."""
    chains = _chains(text, prefix)
    steps = [Step(line, reporting.stated(step)) for chain in chains for line, step in chain.steps]
    return steps, [reporting.stated(chain.whole).claim for chain in chains]


def _step(seconds: float, text: str, prefix: str, position: int) -> Result:
    steps = [step for chain in _chains(text, prefix) for _, step in chain.steps]
    return replace(decide(steps[position], seconds), proof=None)


def _claim(seconds: float, problem: Problem, keep_proof: bool) -> Result:
    """A theorem cannot leave its process, but its transcript can."""
    result = decide(_statement(problem), seconds)
    return replace(result, proof=transcribe(result.proof)[0] if keep_proof and result else None)


JOBS: dict[str, Callable[..., Any]] = {
    "read": lambda _, problem: reporting.stated(_statement(problem)),
    "claim": _claim,
    "estimate": lambda seconds, problem, name: best.estimate(_statement(problem), name, seconds),
    "attempt": lambda seconds, problem, name, number: best.attempt(
        _statement(problem), name, number, seconds
    ),
    "outline": _outline,
    "step": _step,
}
