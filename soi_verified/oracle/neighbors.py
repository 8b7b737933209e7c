"""The exact nearest-neighbour rule."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.points.labels import read_labels
from soi_verified.oracle.prototypes import Prototypes, Search


class NearestNeighbor:
    """Gives each query the label of the nearest point. Labels may be of any kind and number.

    `metric`, `n_jobs` and `filtered` are as for `SphereClassifier`.
    """

    def __init__(
        self,
        points: Any,
        labels: Any,
        metric: Any = "euclidean",
        *,
        n_jobs: int | None = None,
        filtered: bool = True,
    ) -> None:
        self._points = Prototypes(points, "points", metric, n_jobs, filtered=filtered)
        self._search = Search(self._points, np.arange(len(self._points)))
        self.metric = self._points.metric
        self.labels = read_labels(labels, len(self._points), "points")

    def nearest(self, X: Any, *, progress: Progress = None) -> NDArray[np.intp]:
        """The index of the nearest point to each query, the lowest on a tie."""
        return self._search.run(self._points.read(X), progress)[0]

    def predict(self, X: Any, *, progress: Progress = None) -> NDArray[Any]:
        """The label of the point that `nearest` gives."""
        return self.labels[self.nearest(X, progress=progress)]

    def ties(self, x: Any) -> list[int]:
        """The indices of all the points that are nearest to one query, in rising order."""
        return self._search.ties(self._points.read([x]))
