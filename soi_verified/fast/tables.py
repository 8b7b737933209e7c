"""Rulers for the metrics that are not norms."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import import_extra
from soi_verified.fast.rulers import Among, Floats, Indices, Ruler


class MatrixRuler(Ruler):
    """Points are indices, and the distance from i to j is nearest to `values[codes[i, j]]`."""

    def __init__(self, prototypes: Indices, codes: NDArray[Any], values: Floats) -> None:
        super().__init__(prototypes, faithful=len(np.unique(values)) == len(values))
        self._codes, self._values = codes, values

    def table(self, placed: Indices, which: Among) -> Floats:
        return np.asarray(self._values[self._codes[np.ix_(self.prototypes[which], placed)]])


class ColumnRuler(Ruler):
    """Each point is the row of its distances to the prototypes."""

    def place(self, points: Any) -> Floats:
        return np.asarray(points.floats())

    def table(self, placed: Floats, which: Among) -> Floats:
        return placed[:, which].T.copy()


class HammingRuler(Ruler):
    """Counts unequal coordinates. Rounded numbers are first coded, as floats might merge them."""

    def __init__(self, prototypes: Any, *, rounded: bool) -> None:
        self._codes = None
        if rounded:
            cells = {cell for row in range(len(prototypes)) for cell in prototypes[row]}
            self._codes = {cell: code for code, cell in enumerate(cells)}
        super().__init__(self.place(prototypes), faithful=True)

    def place(self, points: Any) -> Floats:
        if self._codes is None:
            return np.asarray(points.floats())
        rows = (points[row] for row in range(len(points)))
        return np.array([[self._codes.get(cell, -1) for cell in row] for row in rows], float)

    def table(self, placed: Floats, which: Among) -> Floats:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(self.prototypes[which], placed, "hamming"))


class EditRuler(Ruler):
    """Edit distances, which are whole numbers."""

    def table(self, placed: NDArray[Any], which: Among) -> Floats:
        cdist = import_extra("rapidfuzz.process", "strings").cdist
        scorer = import_extra("rapidfuzz.distance", "strings").Levenshtein.distance
        counts = cdist(self.prototypes[which].tolist(), placed.tolist(), scorer=scorer)
        return np.asarray(counts, float)


class PathRuler(Ruler):
    """Shortest paths. A path has fewer edges than the graph has nodes, and so fewer roundings."""

    def __init__(self, prototypes: Indices, ends: Indices, lengths: Floats, *, whole: bool) -> None:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        size = int(ends.max()) + 1
        super().__init__(prototypes, size, faithful=whole and bool(lengths.sum() < 2**52))
        # To SciPy, a length of 0 might be no edge.
        edges = (np.maximum(lengths, 2.0**-1000), tuple(ends.T.astype(np.int32)))
        graph = csr_array(edges, shape=(size, size))
        self._distances = dijkstra(graph, directed=False, indices=prototypes)

    def table(self, placed: Indices, which: Among) -> Floats:
        return np.asarray(self._distances[np.ix_(np.arange(len(self.prototypes))[which], placed)])


class FunctionRuler(Ruler):
    """The nearest floats to what a Python function gives."""

    cost = 1000

    def __init__(self, prototypes: NDArray[Any], measure: Callable[[Any, Any], float]) -> None:
        super().__init__(prototypes)
        self._measure = measure

    def table(self, placed: NDArray[Any], which: Among) -> Floats:
        return np.array([[self._measure(x, p) for x in placed] for p in self.prototypes[which]])
