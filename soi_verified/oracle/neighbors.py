"""The exact nearest-neighbour rule."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.blocks import Progress, quietly
from soi_verified.oracle.metrics import as_order
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.points.labels import read_labels
from soi_verified.oracle.prototypes import Finder, Prototypes

_BLOCK = 1024  # Queries to hold as floats at once.


class NearestNeighbor:
    """Gives each query the label of the nearest point. Labels may be of any kind and number.

    Without labels, each point has its index. `metric` may be "cosine", or as for
    `SphereClassifier`, and so are `n_jobs` and `filtered`.
    """

    def __init__(
        self,
        points: Any,
        labels: Any = None,
        metric: Any = "euclidean",
        *,
        n_jobs: int | None = None,
        filtered: bool = True,
    ) -> None:
        self.metric = as_order(metric)
        self._points = Prototypes(points, "points", self.metric, n_jobs, filtered=filtered)
        indices = np.arange(len(self._points))
        self._finder = Finder(self._points, indices)
        self.labels = read_labels(indices if labels is None else labels, len(indices), "points")

    @property
    def points(self) -> Points:
        """The points as `metric` has read them."""
        return self._points.points

    def read(self, X: Any, name: str = "queries") -> Points:
        """Queries as the other methods read them."""
        return self._points.read(X, name)

    def nearest(
        self, X: Any, k: int | None = None, *, progress: Progress = None
    ) -> NDArray[np.intp]:
        """The index of the nearest point to each query, the lowest on a tie.

        Given `k`, a row for each query: its k nearest, nearest first.
        """
        if k is None:
            return self._finder.run(self.read(X), 1, progress)[0][:, 0]
        if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= len(self._points):
            raise InputError(
                f"k must be a whole number from 1 to {len(self._points):,},"
                f" the number of points, not {k!r}"
            )
        return self._finder.run(self.read(X), int(k), progress)[0]

    def distances(self, X: Any, indices: Any) -> NDArray[np.float64]:
        """From each query to the points in its row of `indices`, to eight digits or more."""
        queries, indices = self.read(X), np.asarray(indices)
        whole = indices.dtype.kind in "iu" and indices.shape[:1] == (len(queries),)
        if not whole or ((indices < 0) | (indices >= len(self._points))).any():
            raise InputError(
                f"each of the {len(queries):,} queries needs a row of indices"
                f" from 0 to {len(self._points) - 1}"
            )
        out = np.empty(indices.shape)
        for start in range(0, len(queries), _BLOCK):
            run = slice(start, start + _BLOCK)
            which = indices[run].reshape(len(out[run]), -1).astype(np.intp)
            measured = quietly(self._points.measure, take(queries, run), which)
            out[run] = measured.reshape(out[run].shape)
        return out

    def predict(self, X: Any, *, progress: Progress = None) -> NDArray[Any]:
        """The label of the point that `nearest` gives."""
        return self.labels[self.nearest(X, progress=progress)]

    def ties(self, x: Any) -> list[int]:
        """The indices of all the points that are nearest to one query, in rising order."""
        return self._finder.ties(self.read([x]))
