"""The shortest-path metric of a weighted graph."""

import reprlib
from collections.abc import Hashable, Iterable
from heapq import heappop, heappush
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.rulers import Ruler
from soi_verified.fast.tables import PathRuler
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import nearest_float, rational
from soi_verified.oracle.points import read_objects
from soi_verified.oracle.spaces import Metric


class Graph(Metric):
    """A connected, undirected graph. Its points are its nodes, which may be anything hashable.

    Each edge is (node, node, length), or (node, node) for a length of 1.
    """

    def __init__(self, edges: Iterable[Any]) -> None:
        self._index: dict[Hashable, int] = {}
        self._neighbors: list[dict[int, fmpq]] = []
        self._paths: dict[int, dict[int, fmpq]] = {}
        for number, edge in enumerate(read_objects(edges, "edges")):
            try:
                self._add(*edge)
            except InputError as error:
                raise InputError(f"edge {number}: {error}") from None
            except TypeError:
                shown = reprlib.repr(edge)
                raise InputError(f"edge {number}: {shown} is not (node, node, length)") from None
        if not self._index:
            raise InputError("a graph needs at least one edge")
        reached = self._from(0)
        for node, index in self._index.items():
            if index not in reached:
                raise InputError(f"the graph has no path from {self.nodes[0]!r} to {node!r}")

    @property
    def nodes(self) -> list[Hashable]:
        return list(self._index)

    def read(self, data: Any, name: str, like: Any = None) -> NDArray[np.intp]:
        nodes = read_objects(data, name)
        indices = np.empty(len(nodes), np.intp)
        for row, node in enumerate(nodes):
            try:
                indices[row] = self._index[node]
            except (KeyError, TypeError):
                raise InputError(f"{name}, row {row}: {reprlib.repr(node)} is not a node") from None
        return indices

    def between(self, point: int, anchor: int) -> Exact:
        return Exact(self._from(int(anchor))[point])

    def ruler(self, prototypes: NDArray[np.intp], *, rounded: bool) -> Ruler:
        ends = [(a, b) for a, neighbors in enumerate(self._neighbors) for b in neighbors]
        lengths = [self._neighbors[a][b] for a, b in ends]
        floats = np.array([nearest_float(length) for length in lengths])
        return PathRuler(prototypes, np.array(ends), floats, whole=all(x.q == 1 for x in lengths))

    def _add(self, start: Hashable, end: Hashable, length: Any = 1) -> None:
        if (length := rational(length)) <= 0:
            raise InputError(f"the length must be positive, not {length}")
        for node in (start, end):
            if node not in self._index:
                self._index[node] = len(self._index)
                self._neighbors.append({})
        a, b = self._index[start], self._index[end]
        shortest = min(length, self._neighbors[a].get(b, length))
        self._neighbors[a][b] = self._neighbors[b][a] = shortest

    def _from(self, source: int) -> dict[int, fmpq]:
        """Dijkstra's algorithm, in rationals."""
        if source not in self._paths:
            settled: dict[int, fmpq] = {}
            queue = [(fmpq(0), source)]
            while queue:
                distance, node = heappop(queue)
                if node not in settled:
                    settled[node] = distance
                    for neighbor, length in self._neighbors[node].items():
                        if neighbor not in settled:
                            heappush(queue, (distance + length, neighbor))
            self._paths[source] = settled
        return self._paths[source]
