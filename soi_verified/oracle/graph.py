"""The shortest-path metric of a weighted graph."""

import math
import reprlib
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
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

_EXACT_SUMS = 2**53


class Graph(Metric):
    """A connected, undirected graph. Its points are its nodes, which may be anything hashable.

    Each edge is (node, node, length), or (node, node) for a length of 1. Or `edges` maps each
    (node, node) to its length.
    """

    def __init__(self, edges: Iterable[Any]) -> None:
        self._index: dict[Hashable, int] = {}
        self._neighbors: list[dict[int, fmpq]] = []
        self._paths: dict[int, dict[int, fmpq]] = {}
        self._whole_paths: dict[int, NDArray[np.float64]] = {}
        for number, edge in enumerate(_listed(edges)):
            try:
                self._add(*edge)
            except InputError as error:
                raise InputError(f"edge {number}: {error}") from None
            except TypeError:
                shown = reprlib.repr(edge)
                raise InputError(f"edge {number}: {shown} is not (node, node, length)") from None
        if not self._index:
            raise InputError("a graph needs at least one edge")
        self._ends = np.array([(a, b) for a, near in enumerate(self._neighbors) for b in near])
        self._lengths = [length for near in self._neighbors for length in near.values()]
        for index in np.flatnonzero(np.isinf(_shortest(self._matrix(1), 0)))[:1]:
            nodes = self.nodes
            raise InputError(f"the graph has no path from {nodes[0]!r} to {nodes[index]!r}")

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
        if self._whole is None:
            return Exact(self._from(int(anchor))[point])
        matrix, denominator = self._whole
        if anchor not in self._whole_paths:
            self._whole_paths[anchor] = _shortest(matrix, anchor)
        return Exact(fmpq(int(self._whole_paths[anchor][point]), denominator))

    def ruler(self, prototypes: NDArray[np.intp], *, rounded: bool) -> Ruler:
        floats = np.array(list(map(nearest_float, self._lengths)))
        whole = all(length.q == 1 for length in self._lengths)
        return PathRuler(prototypes, self._ends, floats, whole=whole)

    @cached_property
    def _whole(self) -> tuple[Any, int] | None:
        """The lengths over one denominator, if floats then add them exactly."""
        denominator = 1
        for length in self._lengths:
            if (denominator := math.lcm(denominator, int(length.q))) >= _EXACT_SUMS:
                return None
        numerators = [int(length * denominator) for length in self._lengths]
        return (self._matrix(numerators), denominator) if sum(numerators) < _EXACT_SUMS else None

    def _matrix(self, lengths: Any) -> Any:
        from scipy.sparse import csr_array

        entries = np.full(len(self._ends), lengths, float), tuple(self._ends.T.astype(np.int32))
        return csr_array(entries, shape=(len(self._index),) * 2)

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


def _listed(edges: Any) -> Iterable[Any]:
    if hasattr(edges, "adjacency"):
        raise InputError('pass the edges of a NetworkX graph: G.edges(data="weight", default=1)')
    if not isinstance(edges, Mapping):
        return read_objects(edges, "edges")
    for ends in edges:
        if not isinstance(ends, tuple | frozenset) or len(ends) != 2:
            raise InputError(f"edges: the key {reprlib.repr(ends)} is not (node, node)")
    # NetworkX maps an edge with no length to no attributes.
    return [ends if length == {} else (*ends, length) for ends, length in edges.items()]


def _shortest(matrix: Any, source: int) -> NDArray[np.float64]:
    from scipy.sparse.csgraph import dijkstra

    return np.asarray(dijkstra(matrix, indices=[source])[0])
