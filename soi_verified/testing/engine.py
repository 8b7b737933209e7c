"""Run checks on a candidate, and explain the plainest failure."""

from collections.abc import Callable, Sequence

from soi_verified.testing.candidates import Candidate
from soi_verified.testing.cases import Case
from soi_verified.testing.checks import Check
from soi_verified.testing.diagnose import STATE, likely_cause
from soi_verified.testing.judge import Fault, attempt
from soi_verified.testing.options import Options
from soi_verified.testing.process import FATAL
from soi_verified.testing.report import Failure, Report, Result
from soi_verified.testing.shrink import shrink
from soi_verified.testing.snippets import snippet


def run_checks(
    candidate: Candidate, checks: Sequence[Check], advance: Callable[[int], None] = lambda _: None
) -> Report:
    results: list[Result] = []
    faults: list[tuple[str, Case, Fault]] = []
    try:
        for check in checks:
            # Each further hang or crash would cost the time limit, or a new start.
            if faults and faults[-1][2].kind in FATAL:
                results.append(Result(check.name))
                continue
            result, case = _run_check(candidate, check)
            results.append(result)
            if result.fault:
                faults.append((check.name, case, result.fault))
            advance(1)
        plainest = max(faults, key=lambda found: found[2].severity, default=None)
        failure = _explain(candidate, *plainest) if plainest else None
        candidate.stop(patience=0.5)
    finally:
        candidate.stop()
    return Report(candidate.name, candidate.options, results, failure)


def _run_check(candidate: Candidate, check: Check) -> tuple[Result, Case]:
    """The result, and the last case tried."""
    right = within_rounding = 0
    for case in check.cases(candidate.options):
        grade = attempt(candidate, case, candidate.options)
        right += grade.right
        within_rounding += grade.within_rounding
        if grade.fault:
            break
    return Result(check.name, right, within_rounding, grade.fault), case


def _explain(candidate: Candidate, check: str, case: Case, fault: Fault) -> Failure:
    def run(variant: Case, options: Options = candidate.options) -> Fault | None:
        return attempt(candidate, variant, options).fault

    def fresh(variant: Case) -> Fault | None:
        candidate.stop()
        return run(variant)

    cause = None
    if fault.kind not in ("hang", "protocol") and case.is_finite:
        small, small_fault, minimal = shrink(case, fault, run)
        # The snippet runs in a new process, so the example must fail in one.
        if fresh(small):
            case, fault = small, small_fault
            cause = likely_cause(case, fault, candidate.options, run, minimal)
        elif not fresh(case):
            cause = STATE
    return Failure(check, case, fault, cause, snippet(candidate, case, fault))
