"""The exact nearest-neighbour rule."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.metrics import as_metric


class NearestNeighbor:
    def __init__(
        self,
        points: Any,
        labels: Any,
        metric: Any = "euclidean",
        *,
        n_jobs: int = -1,
        filtered: bool = True,
    ) -> None:
        self.metric = as_metric(metric)
        self._points = self.metric.read(points, "points")
        self._rows = [self._points[i] for i in range(len(self._points))]
        self.labels = np.array(labels)
        if not self._rows or self.labels.shape != (len(self._rows),):
            raise InputError("there must be at least one point, and one label for each")

    def _ties(self, point: Any) -> list[int]:
        distances = [self.metric.between(point, row) for row in self._rows]
        least = min(distances)
        return [i for i, distance in enumerate(distances) if distance == least]

    def ties(self, x: Any) -> list[int]:
        return self._ties(self.metric.read([x], "queries", self._points)[0])

    def nearest(self, X: Any, *, progress: Callable[[int], None] | None = None) -> NDArray[np.intp]:
        queries = self.metric.read(X, "queries", self._points)
        return np.array([self._ties(queries[i])[0] for i in range(len(queries))], np.intp)

    def predict(self, X: Any, *, progress: Callable[[int], None] | None = None) -> NDArray[Any]:
        return self.labels[self.nearest(X)]
