"""The outcome of a run, as data, text and JSON."""

import math
import re
import tempfile
import textwrap
from dataclasses import asdict, dataclass
from typing import Any

from soi_verified.testing.cases import ARGUMENTS, Case
from soi_verified.testing.judging.judge import Fault
from soi_verified.testing.judging.snippets import literal
from soi_verified.testing.options import Options

_LONGEST_SHOWN = 3000
_MOST_NUMBERS_SHOWN = 60


@dataclass(frozen=True)
class Score:
    """One check. It stops at its first wrong case, so the counts are of answers until then."""

    name: str
    right: int = 0
    within_rounding: int = 0
    fault: Fault | None = None
    note: str | None = None
    """Why some or all of its inputs were left out."""

    @property
    def verdict(self) -> str:
        if self.fault:
            return "wrong"
        return "within rounding" if self.within_rounding else "right" if self.right else "not run"


@dataclass(frozen=True)
class Failure:
    """The plainest of the faults, shrunk and explained."""

    check: str
    case: Case
    fault: Fault
    cause: str | None
    snippet: str
    # The call to make first, if the fault needs one.
    earlier: Case | None = None


@dataclass(frozen=True, repr=False)
class Report:
    candidate: str
    options: Options
    results: list[Score]
    failure: Failure | None

    @property
    def passed(self) -> bool:
        return self.failure is None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Report on {self.candidate}: {self.verdict}>"

    @property
    def verdict(self) -> str:
        """`right`, `within rounding` or `wrong`."""
        if self.failure:
            return "wrong"
        return "within rounding" if any(r.within_rounding for r in self.results) else "right"

    def to_json(self) -> dict[str, Any]:
        checks = [
            {
                "name": result.name,
                "verdict": result.verdict,
                "right": result.right,
                "within_rounding": result.within_rounding,
                "message": result.fault and result.fault.message,
                "note": result.note,
            }
            for result in self.results
        ]
        return {
            "candidate": self.candidate,
            "verdict": self.verdict,
            "passed": self.passed,
            "options": asdict(self.options) | {"timeout": finite(self.options.timeout)},
            "checks": checks,
            "failure": self.failure and _failure_json(self.failure),
        }

    def to_text(self) -> str:
        """A snippet that is too long to show is written to a temporary file."""
        options = self.options
        done = [result for result in self.results if result.verdict != "not run"]
        shown = [result for result in self.results if result.verdict != "not run" or result.note]
        width = max(len(result.name) for result in shown)
        limits = [f"skipping {', '.join(options.skip)}"] if options.skip else []
        if options.max_dimension:
            limits.append(f"at most {options.max_dimension} dimensions")
        lines = [
            f"{self.candidate}: {options.returns}, {options.dtype}, {options.metric},"
            f" seed {options.seed}{''.join(f'; {limit}' for limit in limits)}",
            "",
            *(f"  {result.name:{width}}  {_outcome(result)}" for result in shown),
            "",
        ]
        if self.failure:
            wrong = sum(result.verdict == "wrong" for result in self.results)
            lines += _failure_lines(self.failure)
            left = len(self.results) - len(shown)
            ending = f"; {left} more not run" if left else ""
            lines += ["", f"FAILED: wrong in {wrong} of {len(done)} checks{ending}"]
        else:
            right = sum(result.right for result in self.results)
            rounded = sum(result.within_rounding for result in self.results)
            lines.append(f"PASSED: {right:,} answers right, {rounded:,} within rounding")
        # The candidate's own output must not steer the terminal.
        return "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n".join(lines))


def _outcome(result: Score) -> str:
    if result.fault is None:
        return f"{result.verdict}; {result.note}" if result.note else result.verdict
    first_line = result.fault.message.partition("\n")[0]
    return f"wrong: {re.split(r'[:;] | [(](?=[A-Z][a-zA-Z]*: )', first_line)[0]}"


def finite(number: float | None) -> float | str | None:
    return number if number is None or math.isfinite(number) else str(number)


def _input_json(case: Case) -> dict[str, Any]:
    return case.to_json() | {"layouts": case.layouts, "refill": case.refill}


def _failure_json(failure: Failure) -> dict[str, Any]:
    fault = failure.fault
    return {
        "check": failure.check,
        "kind": fault.kind,
        "message": fault.message,
        "cause": failure.cause,
        "input": _input_json(failure.case),
        "earlier_input": failure.earlier and _input_json(failure.earlier),
        "query": fault.query,
        "expected": fault.expected,
        "actual": finite(fault.actual),
        "tolerance": fault.tolerance,
        "snippet": failure.snippet,
    }


def _failure_lines(failure: Failure) -> list[str]:
    case, fault = failure.case, failure.fault
    lines = [f"From the check {failure.check!r}:"]
    for name, array in zip(ARGUMENTS, case.arrays, strict=True):
        shown = literal(array) if array.size <= _MOST_NUMBERS_SHOWN else f"shape {array.shape}"
        lines.append(f"  {name:10}  {shown}")
    lines += [
        "",
        f"It {fault.message}" if fault.query is None else f"Query {fault.query}: {fault.message}.",
    ]
    if failure.cause:
        lines += textwrap.wrap(f"Likely cause: {failure.cause}.", 100)
    if len(failure.snippet) <= _LONGEST_SHOWN:
        return [*lines, "", "To reproduce it:", "", textwrap.indent(failure.snippet, "    ")]
    shell, suffix = ("python", ".py") if failure.snippet.startswith("import") else ("sh", ".sh")
    try:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="soi-check-", suffix=suffix, delete=False
        ) as file:
            file.write(failure.snippet + "\n")
    except OSError:
        return [*lines, "", "The snippet that reproduces it is long: find it in the JSON report."]
    return [*lines, "", f"To reproduce it:  {shell} {'- ' * (shell == 'python')}< {file.name}"]
