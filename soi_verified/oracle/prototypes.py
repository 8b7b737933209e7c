"""A fixed set of points in a metric space, and the exact search for the nearest of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast.neighbors import NeighborFilter, Stage
from soi_verified.fast.rulers import Ruler
from soi_verified.oracle.blocks import BLAS, EXACT_COST, Progress, check_jobs, gather, quietly
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Points, is_rounded, take

T = TypeVar("T")

_SAMPLE = 128  # Queries that a filter sees before it chooses its stages.


def planned(plan: Callable[[NDArray[Any] | None], T], ruler: Ruler, queries: Points) -> T:
    """Let a filter plan its stages, on a sample of the queries if there are enough of them."""
    if len(queries) < 8 * _SAMPLE:
        return quietly(plan, None)
    steps = np.arange(_SAMPLE)
    # The wobble keeps a regular pattern in the queries from hiding most of them.
    sample = take(queries, steps * (len(queries) // _SAMPLE) + steps % 7)
    with BLAS.single_threaded():
        return quietly(lambda: plan(ruler.place(sample)))


class Prototypes:
    """What both classifiers keep: points, their metric, and how to work on them."""

    def __init__(self, data: Any, name: str, metric: Any, n_jobs: Any, *, filtered: bool) -> None:
        self.metric = as_metric(metric)
        self.n_jobs = check_jobs(n_jobs)
        self.points = self.metric.read_prototypes(data, name)
        kept = self.points.cells if isinstance(self.points, Coordinates) else self.points
        kept.flags.writeable = False
        self._anchors: dict[int, Any] = {}
        self._rulers: dict[bool, Ruler | None] = {} if filtered else {False: None, True: None}

    def __len__(self) -> int:
        return len(self.points)

    def read(self, data: Any) -> Points:
        return self.metric.read(data, "queries", self.points)

    def distances(self, point: Any, which: list[int]) -> list[Exact]:
        for index in which:
            if index not in self._anchors:
                self._anchors[index] = self.metric.anchor(self.points, index)
        return [self.metric.between(point, self._anchors[index]) for index in which]

    def closest(self, point: Any, which: list[int]) -> list[int]:
        """Those of the prototypes `which` that are nearest to the point."""
        distances = self.distances(point, which)
        least = min(distances)
        return [index for index, d in zip(which, distances, strict=True) if d == least]

    def ruler(self, queries: Points) -> Ruler | None:
        """Floating-point distances that suit these queries, or None for the plain path."""
        rounded = is_rounded(self.points) or is_rounded(queries)
        if rounded not in self._rulers:
            build = partial(self.metric.ruler, rounded=rounded)
            self._rulers[rounded] = quietly(build, self.points)
        return self._rulers[rounded]

    def gather(
        self,
        function: Callable[[Points], NDArray[Any]],
        queries: Points,
        out: NDArray[Any],
        *,
        count: int,
        cost: int,
        progress: Progress,
    ) -> NDArray[Any]:
        """Run over blocks of queries, each of which needs `count` distances of this cost."""
        # Python code gains nothing from threads, and a user's function may not be safe in them.
        n_jobs = self.n_jobs or (None if cost == 1 else 1)
        return gather(function, queries, out, count * cost, n_jobs, progress)


class Search:
    """Finds the nearest of the prototypes `among`: the lowest index on a tie."""

    def __init__(self, prototypes: Prototypes, among: NDArray[np.intp]) -> None:
        self.prototypes = prototypes
        self.among = among
        self._filters: dict[Ruler, NeighborFilter] = {}

    def run(
        self, queries: Points, progress: Progress = None
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The indices, and the distances as the ruler measures them (NaN if there is none)."""
        stages: list[Stage] = []
        count, cost = len(self.among), EXACT_COST
        if fast := self._filter(queries):
            stages, count = planned(fast.plan, fast.ruler, queries)
            cost = fast.ruler.cost
        out = np.empty((2, len(queries)))
        indices, measured = self.prototypes.gather(
            partial(self._block, stages), queries, out, count=count, cost=cost, progress=progress
        )
        return indices.astype(np.intp), measured

    def ties(self, query: Points) -> list[int]:
        which = self.among.tolist()
        if fast := self._filter(query):
            which = quietly(lambda: fast.contenders(fast.ruler.place(query)))
        return self.prototypes.closest(query[0], which)

    def _filter(self, queries: Points) -> NeighborFilter | None:
        if (ruler := self.prototypes.ruler(queries)) is None:
            return None
        if ruler not in self._filters:
            self._filters[ruler] = quietly(NeighborFilter, ruler, self.among)
        return self._filters[ruler]

    def _block(self, stages: list[Stage], queries: Points) -> NDArray[np.float64]:
        out = np.full((2, len(queries)), np.nan)
        if (fast := self._filter(queries)) is None:
            out[0] = [
                self.ties(take(queries, slice(row, row + 1)))[0] for row in range(len(queries))
            ]
            return out
        for rows, nearest, measured, undecided in fast.search(stages, fast.ruler.place(queries)):
            out[0, rows], out[1, rows] = nearest, measured
            for row, which in undecided.items():
                out[0, row] = self.prototypes.closest(queries[row], which)[0]
        return out
