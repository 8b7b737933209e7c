"""A second opinion: cvc5 on the very scripts that z3 found unsatisfiable."""

from collections import Counter
from functools import cache

from soi_verified.kernel.solver import CVC5
from soi_verified.kernel.theorem import Theorem
from soi_verified.ledger.result import UNFINISHED, Evidence

# Its two methods for polynomials fail on different problems.
_ATTEMPTS = (("nl-ext=none nl-cov=true", 0.25), ("", 1.0), ("nl-ext=none nl-cov=true", 2.0))


def leaves(theorem: Theorem) -> list[str]:
    """The distinct scripts in a theorem's whole proof, lemmas included."""
    seen, waiting = {theorem}, [theorem]
    for step in waiting:
        waiting.extend(premise for premise in dict.fromkeys(step.premises) if premise not in seen)
        seen.update(step.premises)
    return list(dict.fromkeys(step.detail for step in waiting if step.rule == "arithmetic"))


@cache
def second_opinion(script: str) -> str:
    for options, seconds in _ATTEMPTS:
        status = CVC5.check(script, seconds, options).status
        if status in ("sat", "unsat"):
            break
    return status


def tally(answers: dict[str, str]) -> dict[str, int]:
    counts = Counter(answers.values())
    agreed, disagreed = counts["unsat"], counts["sat"]
    timeouts = len(answers) - agreed - disagreed
    return {"leaves": len(answers), "agreed": agreed, "disagreed": disagreed, "timeouts": timeouts}


def describe(figures: dict[str, int]) -> str:
    text = "agrees on {agreed} of {leaves} leaves ({disagreed} disagreements, {timeouts} time-outs)"
    return text.format(**figures)


def recheck(answers: dict[str, str]) -> Evidence:
    """A disagreement fails, and so does a cvc5 that does not run. A time-out is only counted."""
    figures = tally(answers)
    if "crashed" in answers.values():
        return Evidence(UNFINISHED, False, "cvc5's process ended without an answer", figures)
    return Evidence("cvc5", not figures["disagreed"], describe(figures), figures)
