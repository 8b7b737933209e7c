"""Run checks on a candidate, and explain the plainest failure."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from soi_verified.child import FATAL
from soi_verified.errors import InputError
from soi_verified.testing.candidate import Candidate
from soi_verified.testing.cases import Case
from soi_verified.testing.cases.checks import Check
from soi_verified.testing.judging.diagnose import CHANCE, STATE, likely_cause
from soi_verified.testing.judging.judge import Fault, attempt
from soi_verified.testing.judging.report import Failure, Report, Score
from soi_verified.testing.judging.shrink import shrink
from soi_verified.testing.judging.snippets import snippet
from soi_verified.testing.options import Options

# How far back to look for a call that spoils a later one. Each try costs a new process.
_RECENT_CALLS = 10
# Dropping a column changes every distance, so a wide input with a slight fault shrinks badly.
_FEW_COLUMNS = 8
_MOST_BYTES = 2e9


def run_checks(
    candidate: Candidate, checks: Sequence[Check], advance: Callable[[int], None] = lambda _: None
) -> Report:
    results: list[Score] = []
    calls: list[Case] = []
    # A check's name, its fault, and the calls that ended in it.
    faults: list[tuple[str, Fault, list[Case]]] = []
    try:
        for check in checks:
            # Each further hang or crash would cost the time limit, or a new start.
            if faults and faults[-1][1].kind in FATAL:
                results.append(Score(check.name))
                continue
            result = _run_check(candidate, check, calls)
            results.append(result)
            if result.fault:
                faults.append((check.name, result.fault, calls.copy()))
            advance(1)
        if all(result.verdict == "not run" for result in results):
            raise InputError("no input of these checks suits these options")
        plainest = max(faults, key=_plainness, default=None)
        failed = [recent[-1] for _, _, recent in faults]
        failure = _explain(candidate, *plainest, failed) if plainest else None
        candidate.stop(patience=0.5)
    finally:
        candidate.stop()
    return Report(candidate.name, candidate.options, results, failure)


def _plainness(found: tuple[str, Fault, list[Case]]) -> tuple[bool, float]:
    _, fault, calls = found
    return calls[-1].dimension <= _FEW_COLUMNS, fault.severity


def _run_check(candidate: Candidate, check: Check, calls: list[Case]) -> Score:
    options, right, within_rounding = candidate.options, 0, 0
    last: Case | None = None
    if check.about == "production":
        candidate.stop(patience=0.5)  # A new process shows what these calls alone need.
    for case in check.cases(options):
        if check.about == "production" and last and (note := _too_dear(candidate, last, case)):
            return Score(check.name, right, within_rounding, note=note)
        calls.append(last := case)
        del calls[: -1 - _RECENT_CALLS]
        grade = attempt(candidate, case, options)
        right += grade.right
        within_rounding += grade.within_rounding
        if grade.fault:
            return Score(check.name, right, within_rounding, grade.fault)
    note = None if right + within_rounding else "none of its inputs suits these options"
    return Score(check.name, right, within_rounding, note=note)


def _too_dear(candidate: Candidate, last: Case, case: Case) -> str | None:
    """Plain code that holds all pairs at once is right, but must be spared the largest inputs."""
    returns = candidate.options.returns
    growth = case.work(returns) / last.work(returns)
    seconds, size = growth * candidate.usage.seconds, growth * candidate.usage.bytes
    if size <= _MOST_BYTES and seconds <= candidate.options.timeout:
        return None
    need = f"{size / 1e9:.1f} GB" if size > _MOST_BYTES else f"{seconds:.0f} s"
    return f"stopped before {len(case.prototypes):,} prototypes, which might take it {need}"


def _explain(
    candidate: Candidate, check: str, fault: Fault, recent: list[Case], failed: list[Case]
) -> Failure:
    def run(variant: Case, options: Options = candidate.options) -> Fault | None:
        return attempt(candidate, variant, options).fault

    def noted(variant: Case) -> Fault | None:
        if found := run(variant):
            failed.append(variant)
        return found

    def fresh(*variants: Case) -> Fault | None:
        candidate.stop()
        return [run(variant) for variant in variants][-1]

    case, earlier, cause = recent[-1], None, None
    if fault.kind not in ("hang", "protocol") and case.is_finite:
        small, small_fault = shrink(case, fault, noted)
        # The snippet runs in a new process, so the example must fail in one.
        if fresh(small):
            case, fault = small, small_fault
            cause = likely_cause(case, fault, candidate.options, run, failed)
        elif not fresh(case):
            cause = CHANCE
            for first, second in _pairs_of_calls(recent):
                if found := fresh(first, second):
                    earlier, case, fault, cause = first, second, found, STATE
                    break
    return Failure(check, case, fault, cause, snippet(candidate, case, fault, earlier), earlier)


def _pairs_of_calls(recent: list[Case]) -> list[tuple[Case, Case]]:
    """Two calls that may show what is kept: a twin of the failing one first, or a real one."""
    case = replace(recent[-1], refill=False)
    twin = replace(case.moved(lambda points: points / 2), labels=-case.labels)
    pairs = [(twin, case), (twin, replace(case, refill=True))]
    pairs += [(call, case) for call in reversed(recent[:-1])]
    return [pair for pair in pairs if pair[0].is_valid and pair[0].is_finite]
