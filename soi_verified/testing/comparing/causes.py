"""Tell the likely cause of wrong answers, by asking what would make a sample of them right."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from soi_verified.errors import InputError
from soi_verified.fast.rulers import unit
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.comparing.marks import Marks, mark
from soi_verified.testing.judging import diagnose
from soi_verified.testing.judging.reference import Spheres
from soi_verified.testing.judging.tolerance import says_little
from soi_verified.testing.options import Options

_SAMPLE = 16
_NOISE = 8  # Roundings that an expanded square may well meet.
_MOST = 0.8  # The share of the sample that a cause must explain.
_APPROXIMATE = "an approximate search, or one that skips points. To accept it, give --min-recall"

Guesses = Iterator[tuple[str, Array]]
"""Causes, each with the rows of the sample that it explains."""
Passes = Callable[[Array, Options], Array]


def likely_cause(answers: Array, marks: Marks, case: Case, options: Options) -> str | None:
    wrong = np.flatnonzero(marks.wrong)
    rows = wrong[np.unique(np.linspace(0, len(wrong) - 1, _SAMPLE).astype(int))]
    sample, given = replace(case, queries=case.queries[rows]), answers[rows]

    def passes(changed: Array, other: Options) -> Array:
        spheres = other.returns != "nearest"
        try:
            usable = not says_little(sample, other) and spheres == (options.returns != "nearest")
            return ~mark(changed, sample, other).wrong if usable else np.zeros(1)
        except InputError:  # Such as a zero vector under the cosine.
            return np.zeros(1)

    def guesses() -> Guesses:
        yield (
            "the answers are not finite. Look for the root of a negative square, or for 0/0",
            ~np.isfinite(given[:, 0]),
        )
        if options.returns == "labels" and len(wrong) > 0.9 * len(answers):
            yield diagnose.SIGN, passes(-given, options)
        kinds = {"values": _of_values, "labels": _of_labels, "nearest": _of_neighbors}
        yield from kinds[options.returns](given, marks.expected[rows], sample, options, passes)
        if len(wrong) > len(answers) / 4:
            for name, value, other in diagnose.conventions(options):
                yield f"another convention: they pass with --{name} {value}", passes(given, other)
        if options.returns == "nearest":
            yield _APPROXIMATE, np.ones(1)

    found = _misplaced(answers, marks, wrong)
    with np.errstate(all="ignore"):
        found = found or next((cause for cause, fits in guesses() if fits.mean() >= _MOST), None)
    return ". Also ".join(filter(None, [found, _block(wrong, len(answers))])) or None


def _misplaced(answers: Array, marks: Marks, wrong: Array) -> str | None:
    """Many different answers, each of which is right for another query."""
    given, expected = answers[wrong, 0], marks.expected.reshape(len(answers), -1)[wrong, 0]
    alike = np.isclose(np.sort(given), np.sort(expected), rtol=1e-4, atol=1e-6).all()
    if alike and len(np.unique(given)) > 8 and np.isclose(given, expected, 1e-3, 1e-5).mean() < 0.2:
        return "the order of the rows: these answers are right for other queries"
    return None


def _block(wrong: Array, count: int) -> str | None:
    first, last = int(wrong[0]), int(wrong[-1])
    span = last + 1 - first
    # Scattered rows would seldom keep to so small a share of the queries.
    if len(wrong) < 3 or 4 * len(wrong) < span or (span / count) ** (len(wrong) - 1) > 1e-4:
        return None
    return (
        f"the batch: only rows from {first:,} to {last:,} are wrong."
        " Look at the edges of blocks, and at the last one"
    )


def _of_values(given: Array, truth: Array, case: Case, options: Options, passes: Passes) -> Guesses:
    yield diagnose.SIGN, passes(-given, options)
    errors = np.abs(given[:, 0] - truth)
    for digits in range(1, 16):
        printed = np.array([float(f"{value:.{digits}g}") for value in truth]) == given[:, 0]
        fixed = (truth.round(digits) == given[:, 0]) & (given[:, 0] != 0)
        yield (
            f"too few digits: they were saved with {digits}. Save 17, or an .npy file",
            printed | fixed,
        )
    spheres = Spheres(case, options)
    terms = spheres.rough_terms(case.queries)
    lost = np.abs((truth - given[:, 0])[:, None] - terms) <= 1e-3 * np.abs(terms)
    yield (
        "whole rows are 0. Look for a block that is never filled in",
        (given[:, 0] == 0) & (np.count_nonzero(terms, axis=1) > 1),
    )
    yield (
        "a lost sphere: the answers are f without one of its terms."
        " Look at how spheres are pruned, and at the last block of prototypes",
        (lost & (terms != 0)).any(axis=1),
    )
    yield from _of_rounding(given, options, passes, errors / _sensitivity(spheres, case))


def _of_labels(given: Array, truth: Array, case: Case, options: Options, passes: Passes) -> Guesses:
    spheres = Spheres(case, options)
    values = spheres.exactly(case.queries).values
    yield diagnose.SIGN_OF_ZERO, values == 0
    yield diagnose.NOT_SIGNS, np.abs(given[:, 0]) != 1
    yield from _of_rounding(given, options, passes, np.abs(values) / _sensitivity(spheres, case))
    nearest = NearestNeighbor(case.prototypes, case.labels, options.metric).predict(case.queries)
    yield "another rule: these are the labels of the nearest prototypes", nearest == given[:, 0]


def _of_neighbors(
    given: Array, truth: Array, case: Case, options: Options, passes: Passes
) -> Guesses:
    chosen, count = np.sort(given, axis=1), given.shape[1]
    yield (
        "the order within rows: the right points, but not the nearest first",
        (chosen == np.sort(truth, axis=1)).all(axis=1),
    )
    yield "an index occurs twice in a row", (np.diff(chosen, axis=1) == 0).any(axis=1)
    yield "another convention: indices count from 0, not from 1", (given - 1 == truth).all(axis=1)
    itself = (case.prototypes[truth[:, 0]] == case.queries).all(axis=1)
    shifted = (given[:, :-1] == truth[:, 1:]).all(axis=1)
    yield "a query that is one of the points is left out of its own neighbours", itself & shifted
    queries = case.queries.astype(float)[:, None]
    points, best = (case.prototypes[which.astype(int)].astype(float) for which in (given, truth))
    products = (points * queries).sum(axis=2)
    yield (
        "another convention: these may be the largest inner products",
        (
            (np.diff(products, axis=1) <= 0).all(axis=1)
            & (products[:, 0] > (best * queries).sum(axis=2).max(axis=1) * (1 - 1e-9))
            & (count > 2)
            & (len(given) > 4)
        ),
    )
    found, least = (((rows - queries) ** 2).sum(axis=2) for rows in (points, best))
    yield from _of_rounding(given, options, passes, (found - least).max(axis=1) / _size(case))


def _of_rounding(given: Array, options: Options, passes: Passes, roundings: Array) -> Guesses:
    """`roundings` has each row's error, as a share of what the squares of its coordinates give."""
    if options.dtype == "float64":
        yield (
            "lower precision: the errors are those of float32."
            " If that is meant, give --dtype float32",
            passes(given, replace(options, dtype="float32")),
        )
    if options.metric == "euclidean":
        yield (
            f"cancellation: the errors are as large as the rounding of |x|². {diagnose.SUBTRACT}",
            roundings <= _NOISE * unit(options.dtype),
        )
        yield (
            "lower precision: the errors are those of points or squares rounded to float32",
            roundings <= _NOISE * unit(np.float32),
        )


def _sensitivity(spheres: Spheres, case: Case) -> Array:
    """How far f moves if each squared distance is off by a small share of |x|², over that share."""
    radii = np.linalg.norm(
        case.prototypes.astype(float) - case.prototypes[spheres.model.rivals], axis=1
    )
    terms = np.abs(spheres.rough_terms(case.queries))
    slopes = ((terms > 0) / radii**2 / np.maximum(1 - terms, 1e-3)).sum(axis=1)
    return np.asarray(np.maximum(slopes, radii.min() ** -2) * _size(case))


def _size(case: Case) -> Array:
    return np.asarray((case.queries.astype(float) ** 2).sum(axis=1) * case.dimension**0.5)
