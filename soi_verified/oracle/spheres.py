"""The exact classifier of Anthony and Ratsaby."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.formulas import spheres as formulas
from soi_verified.oracle.arithmetics import EXACT
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact


class SphereClassifier:
    def __init__(
        self,
        prototypes: Any,
        labels: Any,
        metric: Any = "euclidean",
        *,
        n_jobs: int = -1,
        filtered: bool = True,
    ) -> None:
        self.metric = as_metric(metric)
        self._points = self.metric.read(prototypes, "prototypes")
        rows = self._rows = [self._points[i] for i in range(len(self._points))]
        self.labels = np.array(labels)
        if self.labels.shape != (len(rows),) or set(self.labels.tolist()) != {1, -1}:
            raise InputError("each prototype needs a label of ±1, and both labels must occur")
        self.radii = [
            formulas.radius(
                EXACT, [self.metric.between(p, q) for q, c in zip(rows, self.labels) if c != b]
            )
            for p, b in zip(rows, self.labels)
        ]
        if not all(self.radii):
            raise InputError(f"prototype {self.radii.index(Exact(0))} occurs under both labels")
        self.lipschitz_bound = formulas.lipschitz_bound(EXACT, *self._sides(self.radii))

    def _sides(self, values: list[Exact]) -> list[list[Exact]]:
        return [[v for v, b in zip(values, self.labels) if b == side] for side in (1, -1)]

    def _distances(self, X: Any) -> list[list[Exact]]:
        points = self.metric.read(X, "queries", self._points)
        return [[self.metric.between(points[i], p) for p in self._rows] for i in range(len(points))]

    def discriminants(self, X: Any, *, progress: Any = None) -> list[Exact]:
        r, s = self._sides(self.radii)
        return [
            formulas.discriminant(EXACT, a, r, b, s)
            for a, b in map(self._sides, self._distances(X))
        ]

    def discriminant(self, x: Any) -> Exact:
        return self.discriminants([x])[0]

    def predict(self, X: Any, *, progress: Any = None) -> NDArray[np.int64]:
        return np.array([1 if f >= 0 else -1 for f in self.discriminants(X)], np.int64)

    def enclose(
        self, X: Any, *, width: float = 1e-9, progress: Any = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        bounds = np.array([f.enclose() for f in self.discriminants(X)]).reshape(-1, 2)
        return bounds[:, 0], bounds[:, 1]

    def uncovered(self, X: Any, *, progress: Any = None) -> NDArray[np.bool_]:
        return np.array(
            [all(d >= r for d, r in zip(row, self.radii)) for row in self._distances(X)], bool
        )

    def margin_error(self, X: Any, y: Any, gamma: Any) -> Fraction:
        margins = [f * int(b) for f, b in zip(self.discriminants(X), y, strict=True)]
        return Fraction(sum(margin < Exact(gamma) for margin in margins), len(margins))

    def sample_margin(self, X: Any, y: Any) -> Exact:
        return min(f * int(b) for f, b in zip(self.discriminants(X), y, strict=True))
