"""Choosing prototypes among a sample's rows, so that their certificate is least."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from soi_verified.certificate.annealing import Distances, Indices, choose_rows
from soi_verified.certificate.api import Certificate, certify, read_share
from soi_verified.errors import InputError
from soi_verified.fast.rulers import ALL, tiles
from soi_verified.oracle.blocks import BLAS, Progress
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.points import Coordinates, Points, is_rounded, read_objects, take
from soi_verified.oracle.points.arrays import has, read_array, unnested
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.points.labels import read_signs
from soi_verified.oracle.spaces import Metric, Precomputed
from soi_verified.oracle.spheres import SphereClassifier


@dataclass(frozen=True)
class Fit:
    model: SphereClassifier
    rows: Indices
    """The prototypes' places in the sample."""
    certificate: Certificate


def fit(
    X: Any,
    y: Any,
    metric: Any = "euclidean",
    delta: Any = Fraction(1, 20),
    *,
    seed: int = 0,
    effort: float = 1,
    progress: Progress = None,
) -> Fit:
    """The sphere classifier on some rows of the sample whose certificate is the least found.

    Labels are +1 and −1. The search takes `effort` times its usual steps, and counts them to
    `progress`. With metric="precomputed", X is square, and the model takes its columns `rows`.
    """
    metric = as_metric(metric)
    X = select(unnested(X), coordinate_names(X, "X"), "X")
    rows = best_rows(X, y, metric, delta, seed=seed, effort=effort, progress=progress)
    if isinstance(metric, Precomputed):
        X = read_array(X, "X")[:, rows]
    labels = read_signs(y, len(X), "sample points")
    model = SphereClassifier(_rows_of(X, rows), labels[rows], metric)
    return Fit(model, rows, certify(model, X, labels, delta=delta))


def best_rows(
    X: Any,
    y: Any,
    metric: Metric,
    delta: Any,
    *,
    seed: int,
    effort: float,
    progress: Progress = None,
    nearest: bool = False,
) -> Indices:
    """With `nearest`, the nearest prototype decides where f = 0."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number from 0, not {seed!r}")
    points = metric.read(X, "sample points")
    if isinstance(points, Coordinates):
        points.floats()  # This names a cell that is no finite number.
    signs = read_signs(y, len(points), "sample points")
    if (signs == signs[0]).all():
        raise InputError(f"both labels must occur, but every label is {signs[0]:+d}")
    if isinstance(metric, Precomputed) and points.shape[1] != len(points):
        raise InputError("precomputed distances must have a column for each row of the sample")
    # That rule treats the two labels alike, and so must the search.
    signs = signs * signs[0] if nearest else signs
    share, advance = read_share(delta, "δ"), progress or (lambda _: None)
    measure = partial(_measure, metric, points)
    with BLAS.single_threaded():
        return choose_rows(measure, signs, share, int(seed), effort, advance, nearest=nearest)


def _measure(metric: Metric, points: Points, candidates: Indices, rows: Indices) -> Distances:
    anchors = take(points, candidates)
    ruler = metric.ruler(anchors, rounded=is_rounded(points))
    if ruler is None:
        raise InputError("the search runs in floats, which cannot hold these points")
    # There, each point is the row of its distances to all the others.
    which = candidates if isinstance(metric, Precomputed) else ALL
    distances, scale = np.empty((len(candidates), len(rows)), np.float32), 0.0
    for tile in tiles(len(rows), len(candidates)):
        table = ruler.table(ruler.place(take(points, rows[tile])), which)
        scale = scale or float(np.median(table)) or 1.0
        distances[:, tile] = np.minimum(table / scale, 1e30)
    return distances


def _rows_of(X: Any, rows: Indices) -> Any:
    if isinstance(X, Coordinates) or has(X, "iloc"):
        return X.take(rows)
    return X[rows] if has(X, "shape") else list(read_objects(X, "X")[rows])
