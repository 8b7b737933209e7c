"""Saved answers against the oracle, on the user's own data."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from soi_verified.errors import InputError
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.points import Coordinates, read_coordinates
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.points.labels import read_signs
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.comparing.causes import likely_cause
from soi_verified.testing.comparing.marks import mark
from soi_verified.testing.comparing.summary import Comparison
from soi_verified.testing.judging.tolerance import says_little
from soi_verified.testing.options import Options


def compare(
    prototypes: Any,
    labels: Any,
    queries: Any,
    answers: Any,
    *,
    returns: str = "values",
    dtype: Any = None,
    metric: str = "euclidean",
    min_recall: float | None = None,
    progress: Progress = None,
) -> Comparison:
    """Judge what an implementation gave for these arguments, with the tolerance of `check`.

    The points are rounded to `dtype`. By default that is float32 if they come in it or in float16,
    and otherwise float64. For "nearest", `labels` may be None, and `min_recall` accepts an
    approximate search.
    """
    names = coordinate_names(prototypes, "prototypes")
    known = read_coordinates(select(prototypes, names, "prototypes"), "prototypes")
    asked = read_coordinates(select(queries, names, "queries"), "queries", known)
    if dtype is None:
        short = all(p.cells.dtype in (np.float16, np.float32) for p in (known, asked))
        dtype = "float32" if short else "float64"
    options = Options(returns=returns, dtype=dtype, metric=metric)
    if min_recall is not None:
        if returns != "nearest":
            raise InputError("a least recall applies only to a search that returns 'nearest'")
        if not isinstance(min_recall, Real) or not 0 <= min_recall <= 1:
            raise InputError(f"the least recall must be from 0 to 1, not {min_recall!r}")
    for points in (known, asked):
        if not len(points):
            raise InputError(f"there are no {points.name}")
    case = Case(_rounded(known, options), np.empty(0), _rounded(asked, options))
    if returns != "nearest":
        case = replace(case, labels=read_signs(labels, len(known), "prototypes"))
    if says_little(case, options):
        raise InputError(
            f"rounding in {options.dtype} could explain almost any answer at this size:"
            " give the dtype in which the sums are taken"
        )
    answers = _read_answers(answers, case, options)
    marks = mark(answers, case, options, progress)
    summary = Comparison.of(marks, case, options, None if min_recall is None else float(min_recall))
    if summary.passed:
        return summary
    return replace(summary, cause=likely_cause(answers, marks, case, options))


def _rounded(points: Coordinates, options: Options) -> Array:
    cells = points.cells
    if points.rounded or not np.can_cast(cells.dtype, options.dtype):
        with np.errstate(over="ignore"):
            cells = points.floats().astype(options.dtype, copy=False)
    if not np.isfinite([cells.min(), cells.max()]).all():
        row = int(np.isfinite(cells).all(axis=1).argmin())
        points[row]  # This names a NaN or an infinity that was there already.
        raise InputError(f"{points.name}, row {row}: a number is too large for {options.dtype}")
    return cells


def _read_answers(data: Any, case: Case, options: Options) -> Array:
    """Floats with a row for each query."""
    try:
        cells = data.cells if isinstance(data, Coordinates) else read_array(data, "answers")
        answers = cells.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"answers must be numbers: {error}") from None
    count, size = len(case.queries), len(case.prototypes)
    if answers.ndim not in (1, 2) or len(answers) != count or not answers.size:
        hint = "; it may need transposing" if answers.size and answers.shape[1:] == (count,) else ""
        raise InputError(
            f"answers have the shape {answers.shape}, but there are {count:,} queries{hint}"
        )
    answers = answers.reshape(count, -1)
    if options.returns != "nearest":
        if answers.shape[1] > 1:
            raise InputError(
                f"answers have {answers.shape[1]} columns, but {options.returns} need one."
                " For neighbours, give --returns nearest"
            )
        return answers
    if answers.shape[1] > size:
        raise InputError(f"answers have {answers.shape[1]} columns, for {size} prototypes")
    bad = ~((answers >= 0) & (answers < size) & (answers == np.rint(answers)))
    for row, column in np.argwhere(bad)[:1].tolist():
        hints = {
            size: ". Indices count from 0",
            -1: ". Where a search found too few, repeat an index: that counts as a miss",
        }
        raise InputError(
            f"answers, row {row}, column {column}: {answers[row, column]:.10g} is not an index"
            f" from 0 to {size - 1}{hints.get(answers[row, column], '')}"
        )
    return answers
