"""Which of many answers are wrong. Exact arithmetic is kept for those that floats cannot judge."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.judging.ranking import Ranking
from soi_verified.testing.judging.reference import Spheres
from soi_verified.testing.options import Options

_BLOCK = 4096


@dataclass(frozen=True)
class Miss:
    """One wrong row. For a search, `expected` and `actual` are lists of indices."""

    row: int
    expected: object
    actual: object
    message: str


@dataclass(frozen=True)
class Marks:
    wrong: Array
    badness: Array
    """Larger for worse rows."""
    describe: Callable[[int], Miss]
    expected: Array
    """f as floats have it, the exact labels, or the exact neighbours."""
    recall: float | None = None


def mark(answers: Array, case: Case, options: Options, progress: Progress = None) -> Marks:
    if options.returns == "nearest":
        return _neighbors(answers.astype(np.intp), case, options, progress)
    judge = _values if options.returns == "values" else _labels
    return judge(answers[:, 0], Spheres(case, options), case.queries, progress)


def _values(answers: Array, spheres: Spheres, queries: Array, progress: Progress) -> Marks:
    wrong, (expected, errors) = np.empty(len(queries), bool), np.empty((2, len(queries)))
    for start in range(0, len(queries), _BLOCK):
        run = slice(start, start + _BLOCK)
        values, doubts, tolerances = spheres.estimate(queries[run])
        gaps = np.abs(answers[run] - values)
        expected[run], errors[run], wrong[run] = values, gaps, ~(gaps <= tolerances)
        # The kit measures from f rounded to float64.
        doubts = 2 * doubts + np.abs(expected[run]) * 2.0**-52
        if (rows := np.flatnonzero(np.abs(gaps - tolerances) < doubts) + start).size:
            truth = spheres.exactly(queries[rows])
            expected[rows], errors[rows] = truth.values, np.abs(answers[rows] - truth.values)
            wrong[rows] = ~(errors[rows] <= truth.tolerances)
        if progress:
            progress(len(values))

    def describe(row: int) -> Miss:
        truth, actual = spheres.exactly(queries[[row]]), float(answers[row])
        value, allowed = float(truth.values[0]), float(truth.tolerances[0])
        message = f"f is {value!r}, but the answer is {actual!r}"
        if np.isfinite(actual):
            message += f": off by {abs(actual - value):.2g} where rounding allows {allowed:.2g}"
        return Miss(row, value, actual, message)

    return Marks(wrong, np.nan_to_num(errors, nan=np.inf), describe, expected)


def _labels(answers: Array, spheres: Spheres, queries: Array, progress: Progress) -> Marks:
    labels = spheres.model.predict(queries, progress=progress)
    wrong, sizes = answers != labels, np.full(len(queries), np.inf)
    if (flipped := np.flatnonzero(answers == -labels)).size:
        # The other label passes just where rounding could have given 0, in some sphere.
        zero = _values(np.zeros(len(flipped)), spheres, queries[flipped], None)
        wrong[flipped], sizes[flipped] = zero.wrong, zero.badness
        if (small := flipped[~zero.wrong]).size:
            wrong[small] = spheres.estimate(queries[small])[2] == 0

    def describe(row: int) -> Miss:
        value, label = float(spheres.exactly(queries[[row]]).values[0]), int(labels[row])
        message = f"f is {value!r} and the label {label:+d}, but the answer is {answers[row]:+g}"
        return Miss(row, label, float(answers[row]), message)

    return Marks(wrong, sizes, describe, labels)


def _neighbors(answers: Array, case: Case, options: Options, progress: Progress) -> Marks:
    search = NearestNeighbor(case.prototypes, metric=options.metric)
    ranking = Ranking.of(search, answers, case, options, progress)
    count = answers.shape[1]
    with np.errstate(all="ignore"):
        excess = np.nan_to_num(1 - ranking.least / ranking.found).max(axis=1).clip(0, 1)

    def describe(row: int) -> Miss:
        place = int(ranking.passed[row].argmin())
        best, chosen = ranking.order[row, place], answers[row, place]
        found = f"{ranking.hits[row]} of {count} found; neighbour {place + 1}"
        message = (
            f"{found if count > 1 else 'the nearest'} is {best}, at"
            f" {ranking.least[row, place]:.7g}, but the answer is {chosen}"
        )
        message += (
            " again" if ranking.repeated[row, place] else f", at {ranking.found[row, place]:.7g}"
        )
        return Miss(row, ranking.order[row].tolist(), answers[row].tolist(), message)

    return Marks(
        np.asarray(~ranking.passed.all(axis=1)),
        count - ranking.hits + excess,
        describe,
        ranking.order,
        int(ranking.hits.sum()) / answers.size,
    )
