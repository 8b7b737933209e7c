"""A fixed set of points in a metric space, and the exact search for the nearest of them."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.fast.nearest import NeighborFilter, Plan
from soi_verified.fast.rulers import Ruler, tiles
from soi_verified.oracle.blocks import BLAS, EXACT_COST, Progress, check_jobs, gather, quietly
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Coordinates, Points, is_rounded, take
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.spaces import Metric, Norm, OnRows

T = TypeVar("T")

_SAMPLE = 128  # Queries that a filter sees before it chooses its stages.
_SHARP = 2.0**-30  # A measurement with more blur than this share of it is made exactly.
_LONG = 16  # Coordinates in a row.
_ANSWER_COST = 64  # Of each neighbour found, in distances. This keeps a block's lists small.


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

    def __init__(
        self, data: Any, name: str, metric: Metric, n_jobs: Any, *, filtered: bool
    ) -> None:
        self.metric = metric
        self.n_jobs = check_jobs(n_jobs)
        self.columns = coordinate_names(data, name)
        self.points = metric.read_prototypes(select(data, self.columns, name), name)
        kept = self.points.cells if isinstance(self.points, Coordinates) else self.points
        kept.flags.writeable = False
        self._filtered = filtered
        self._anchors: dict[int, Any] = {}
        self._rulers: dict[bool, Ruler | None] = {} if filtered else {False: None, True: None}

    def __len__(self) -> int:
        return len(self.points)

    def read(self, data: Any, name: str = "queries") -> Points:
        return self.metric.read(select(data, self.columns, name), name, self.points)

    def distances(self, queries: Points, row: int, which: list[int]) -> list[Exact]:
        """From one of the queries to the prototypes `which`."""
        if isinstance(self.metric, Norm) and (keys := self._keys(queries, row, which)):
            return list(map(self.metric.root, keys))
        for index in which:
            if index not in self._anchors:
                self._anchors[index] = self.metric.anchor(self.points, index)
        point = queries[row] if which else None
        return [self.metric.between(point, self._anchors[index]) for index in which]

    def ranked(self, queries: Points, row: int, which: list[int]) -> list[tuple[Any, int]]:
        """The prototypes `which`, nearest first, each after a key that ties if distances do."""
        keys = self._keys(queries, row, which) or self.distances(queries, row, which)
        return sorted(zip(keys, which, strict=True))

    def measure(self, queries: Points, which: NDArray[np.intp]) -> NDArray[np.float64]:
        """In floats, from each query to the prototypes in its row of `which`."""
        measured = np.full(which.shape, np.inf)
        if ruler := self.ruler(queries):
            rows = np.repeat(np.arange(len(which)), which.shape[1])
            lengths = ruler.pairs(ruler.place(queries), rows, which.ravel()).reshape(which.shape)
            sharp = ruler.blur[which] <= _SHARP * lengths
            measured[sharp] = ruler.unscaled(lengths[sharp])
        for row in np.flatnonzero(np.isinf(measured).any(axis=1)).tolist():
            blurred = np.isinf(measured[row])
            exact = self.distances(queries, row, which[row, blurred].tolist())
            measured[row, blurred] = list(map(float, exact))
        return measured

    def _keys(self, queries: Points, row: int, which: list[int]) -> list[fmpq]:
        """Empty, unless the rows are floats, and so long that it pays to take them all at once."""
        metric, points = self.metric, self.points
        if not (self._filtered and isinstance(metric, OnRows) and points.shape[1] >= _LONG):
            return []
        assert isinstance(points, Coordinates) and isinstance(queries, Coordinates)
        if points.rounded or queries.rounded:
            return []
        [point] = queries.take(slice(row, row + 1)).floats()
        runs = (points.cells[which[run]].astype(float) for run in tiles(len(which), len(point)))
        return [key for others in runs for key in metric.keys(point, others)]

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


class Finder:
    """Finds the nearest of the prototypes `among`: the lowest index on a tie."""

    def __init__(self, prototypes: Prototypes, among: NDArray[np.intp]) -> None:
        self.prototypes = prototypes
        self.among = among
        self._filters: dict[Ruler, NeighborFilter] = {}

    def run(
        self, queries: Points, count: int = 1, progress: Progress = None
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """A row of `count` indices for each query, and its least distance as the ruler measures."""
        plan, distances, cost = None, len(self.among), EXACT_COST
        if fast := self._filter(queries):
            plan = planned(partial(fast.plan, count, len(queries)), fast.ruler, queries)
            distances, cost = max(plan.cost, _ANSWER_COST * count), fast.ruler.cost
        out = np.empty((len(queries), count + 1))
        block = partial(self._block, plan, count)
        self.prototypes.gather(block, queries, out.T, count=distances, cost=cost, progress=progress)
        return out[:, 1:].astype(np.intp), out[:, 0]

    def ties(self, query: Points) -> list[int]:
        which = self.among.tolist()
        if fast := self._filter(query):
            which = quietly(lambda: fast.contenders(fast.ruler.place(query)))
        ranked = self.prototypes.ranked(query, 0, which)
        return [index for key, index in ranked if key == ranked[0][0]]

    def _filter(self, queries: Points) -> NeighborFilter | None:
        if (ruler := self.prototypes.ruler(queries)) is None:
            return None
        if ruler not in self._filters:
            self._filters[ruler] = quietly(NeighborFilter, ruler, self.among)
        return self._filters[ruler]

    def _block(self, plan: Plan | None, count: int, queries: Points) -> NDArray[np.float64]:
        """A column for each query: its least distance, and then its neighbours."""
        out = np.full((len(queries), count + 1), np.nan)
        indices, least = out[:, 1:], out[:, 0]

        def settle(row: int, place: int, which: list[int]) -> None:
            ranked = self.prototypes.ranked(queries, row, which)[: count - place]
            indices[row, place : place + len(ranked)] = [index for _, index in ranked]

        if plan is None or (fast := self._filter(queries)) is None:
            for row in range(len(queries)):
                settle(row, 0, self.among.tolist())
            return out.T
        for found in fast.search(plan, fast.ruler.place(queries)):
            indices[found.rows], least[found.rows] = found.which, found.measured[:, 0]
            for doubt in found.doubts:
                settle(*doubt)
        return out.T
