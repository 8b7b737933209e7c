"""Compare a candidate's answers to one case with the exact ones."""

from dataclasses import dataclass, replace

import numpy as np

from soi_verified.child import ChildError
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.spaces import OnRows
from soi_verified.testing.candidate import Candidate
from soi_verified.testing.cases import Array, Case, first_occurrences
from soi_verified.testing.judging import reference
from soi_verified.testing.judging.ranking import Ranking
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
    column: int | None = 0
    """Of the wrong answer, if the answers came as a matrix."""


@dataclass(frozen=True)
class Grade:
    """Counts of answers, and the worst fault."""

    right: int = 0
    within_rounding: int = 0
    fault: Fault | None = None


def attempt(candidate: Candidate, case: Case, options: Options) -> Grade:
    if options.metric == "cosine" and case.has_zero_row:
        return Grade()
    try:
        answers = candidate.answer(case)
    except ChildError as error:
        if not case.is_finite and error.kind in ("exception", "exit"):
            return Grade(right=1)
        return Grade(fault=Fault(error.kind, str(error)))
    return grade(answers, case, options)


def grade(answers: Array, case: Case, options: Options) -> Grade:
    count, is_search = len(case.queries), options.returns == "nearest"
    width = answers.shape[1] if answers.ndim == 2 and is_search else 1
    if answers.shape not in ((count,), (count, width)) or not width:
        wanted = f"({count},) or ({count}, {'k' if is_search else 1})"
        return Grade(fault=Fault("shape", f"returned shape {answers.shape}, not {wanted}"))
    if not case.is_finite:
        silent = Fault("silent", "gave ordinary answers, and no error, for an input with a NaN")
        return Grade(right=1) if np.isnan(answers).any() else Grade(fault=silent)
    if is_search:
        # Libraries fill the places for which there are no points, each in its own way.
        found = _nearest(answers.reshape(count, -1)[:, : len(case.prototypes)], case, options)
    else:
        found = (_values if options.returns == "values" else _labels)(
            answers.ravel(), case, options
        )
    if found.fault and answers.ndim == 1:
        return replace(found, fault=replace(found.fault, column=None))
    return found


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
    # A long batch repeats a few queries, and mostly their answers too.
    rows, spread = np.unique(
        first_occurrences(np.hstack([case.queries, answers])), return_inverse=True
    )
    case, answers = replace(case, queries=case.queries[rows]), answers[rows]
    search = NearestNeighbor(case.prototypes, metric=options.metric)
    is_index = (answers >= 0) & (answers < len(case.prototypes)) & (answers == np.rint(answers))
    ranking = Ranking.of(search, np.where(is_index, answers, 0).astype(int), case, options)
    exact, passed = ranking.chosen == ranking.order, ranking.passed & is_index
    assert isinstance(search.metric, OnRows)
    preferred = {}
    for row, place in np.argwhere(passed & (~exact | (options.ties == "last"))).tolist():
        *earlier, chosen = ranking.chosen[row, : place + 1].tolist()
        if not exact[row, place]:
            pair = case.prototypes[[chosen, ranking.order[row, place]]].astype(float)
            first, second = search.metric.keys(case.queries[row].astype(float), pair)
            exact[row, place] = first == second
        if options.ties != "any":
            if rivals := _preferred(case, row, chosen, earlier, options):
                preferred[row, place], passed[row, place] = rivals[0], False
            elif not place:
                ends = {"first": min, "last": max}
                exact[row, place] &= chosen == ends[options.ties](search.ties(case.queries[row]))
    fault = None
    if not passed.all():
        row, place = map(int, np.argwhere(~passed)[0])
        fault = _wrong_neighbor(ranking, row, place, answers[row, place], preferred)
        fault = replace(fault, query=int(rows[row]))
    return _tally(exact.all(axis=1)[spread], passed.all(axis=1)[spread], fault)


def _wrong_neighbor(
    ranking: Ranking, row: int, place: int, actual: float, preferred: dict[tuple[int, int], int]
) -> Fault:
    expected = preferred.get((row, place), int(ranking.order[row, place]))
    what = f"neighbour {place + 1}" if place else "the nearest point"
    kind, severity = "nearest", GROSS
    if (row, place) in preferred:
        tied = f"the points that tie for {what}" if place else "the nearest points"
        kind, what = "tie", f"the {ranking.options.ties} of {tied}"
    elif ranking.chosen[row, place] == actual and not ranking.repeated[row, place]:
        severity = min(float(1 - ranking.least[row, place] / ranking.found[row, place]), GROSS)
    message = f"{what} is {expected}, but it returned {actual:.10g}"
    if kind == "nearest" and ranking.hits[row] == len(ranking.order[row]) > 1:
        message += "; it found the right points, but not the nearest first"
    return Fault(kind, message, row, expected, float(actual), 0, severity, place)


def _preferred(
    case: Case, row: int, chosen: int, earlier: list[int], options: Options
) -> list[int]:
    """The points that the rule puts first, and whose distances round as the chosen one's does."""
    sides = case.prototypes.astype(float)
    if options.metric != "cosine":
        sides = np.abs(sides - case.queries[row].astype(float))
    twins = np.flatnonzero((sides == sides[chosen]).all(axis=1)).tolist()
    twins = twins[::-1] if options.ties == "last" else twins
    return [twin for twin in twins[: twins.index(chosen)] if twin not in earlier]
