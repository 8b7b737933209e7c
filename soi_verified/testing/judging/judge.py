"""Compare a candidate's answers to one case with the exact ones."""

from dataclasses import dataclass

import numpy as np

from soi_verified.child import ChildError
from soi_verified.testing.candidate import Candidate
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.judging import reference
from soi_verified.testing.options import Options

# An error of this size, in f or as a share of a distance, is plain to see. No larger one makes a
# better example.
GROSS = 1e-3


@dataclass(frozen=True)
class Fault:
    kind: str
    message: str
    query: int | None = None
    expected: float | None = None
    actual: float | None = None
    tolerance: float = 0.0
    severity: float = GROSS


@dataclass(frozen=True)
class Grade:
    """Counts of answers, and the worst fault."""

    right: int = 0
    within_rounding: int = 0
    fault: Fault | None = None


def attempt(candidate: Candidate, case: Case, options: Options) -> Grade:
    try:
        answers = candidate.answer(case)
    except ChildError as error:
        if not case.is_finite and error.kind in ("exception", "exit"):
            return Grade(right=1)
        return Grade(fault=Fault(error.kind, str(error)))
    return grade(answers, case, options)


def grade(answers: Array, case: Case, options: Options) -> Grade:
    wanted = (len(case.queries),)
    if answers.shape != wanted:
        return Grade(fault=Fault("shape", f"returned shape {answers.shape}, not {wanted}"))
    if not case.is_finite:
        silent = Fault("silent", "gave ordinary answers, and no error, for an input with a NaN")
        return Grade(right=1) if np.isnan(answers).any() else Grade(fault=silent)
    graders = {"values": _values, "labels": _labels, "nearest": _nearest}
    return graders[options.returns](answers, case, options)


def _tally(exact: Array, passed: Array, fault: Fault | None = None) -> Grade:
    return Grade(int((exact & passed).sum()), int((~exact & passed).sum()), fault)


def _values(answers: Array, case: Case, options: Options) -> Grade:
    truth = reference.discriminants(case, options)
    errors = np.abs(answers - truth.values)
    passed = errors <= truth.tolerances
    exact = (errors == 0) | (answers == truth.values.astype(options.dtype))
    if passed.all():
        return _tally(exact, passed)
    query = int(np.argmax(np.where(passed, -1, np.nan_to_num(errors, nan=GROSS))))
    actual, expected = float(answers[query]), float(truth.values[query])
    tolerance, error = float(truth.tolerances[query]), float(errors[query])
    message = f"f is {expected!r}, but it returned {actual!r}"
    if np.isfinite(actual):
        message = f"off by {error:.2g} where rounding allows {tolerance:.2g}; {message}"
    kind, severity = ("value", min(error, GROSS)) if np.isfinite(actual) else ("nan", GROSS)
    return _tally(exact, passed, Fault(kind, message, query, expected, actual, tolerance, severity))


def _labels(answers: Array, case: Case, options: Options) -> Grade:
    truth = reference.discriminants(case, options)
    exact = answers == truth.labels
    passed = exact | ((answers == -truth.labels) & ~truth.decided)
    if passed.all():
        return _tally(exact, passed)
    query = int(np.argmax(np.where(passed, -1, np.abs(truth.values))))
    actual, expected = float(answers[query]), int(truth.labels[query])
    message = (
        f"f is {float(truth.values[query])!r} and the label {expected:+d},"
        f" but it returned {actual:g}"
    )
    severity = min(abs(float(truth.values[query])) or GROSS, GROSS)
    return _tally(exact, passed, Fault("label", message, query, expected, actual, 0, severity))


def _nearest(answers: Array, case: Case, options: Options) -> Grade:
    truth = reference.neighbors(case, options)
    count, rows = len(case.prototypes), np.arange(len(answers))
    is_index = np.isin(answers, np.arange(count))
    chosen = np.where(is_index, answers, 0).astype(int)
    exact, passed = truth.nearest[rows, chosen], truth.close[rows, chosen] & is_index
    wanted = truth.nearest.argmax(axis=1)
    if options.ties == "last":
        wanted = count - 1 - truth.nearest[:, ::-1].argmax(axis=1)
    if options.ties != "any":
        for query in np.flatnonzero(exact & (chosen != wanted)):
            exact[query] = False
            passed[query] &= not _breaks_rule(case, int(query), int(chosen[query]), options.ties)
    if passed.all():
        return _tally(exact, passed)
    first = int(np.argmin(passed))
    actual, expected = float(answers[first]), int(wanted[first])
    if is_index[first] and truth.nearest[first, chosen[first]]:
        kind, message = "tie", f"the {options.ties} of the nearest points is {expected}"
    else:
        kind, message = "nearest", f"the nearest point is {expected}"
    message += f", but it returned {actual:g}"
    severity = GROSS
    if is_index[first] and kind == "nearest":
        unit = case.at_unit_scale()
        gaps = unit.prototypes[[expected, chosen[first]]] - unit.queries[first]
        least, found = reference.norms(gaps.T, options.metric)
        severity = min(float(1 - least / found), GROSS)
    return _tally(exact, passed, Fault(kind, message, first, expected, actual, 0, severity))


def _breaks_rule(case: Case, query: int, chosen: int, rule: str) -> bool:
    """Whether the rule prefers a point whose distance rounds just as the chosen one's does."""
    gaps = np.abs(case.prototypes.astype(float) - case.queries[query].astype(float))
    rivals = gaps[:chosen] if rule == "first" else gaps[chosen + 1 :]
    return bool((rivals == gaps[chosen]).all(axis=1).any())
