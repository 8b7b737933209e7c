"""Random exact metric spaces, and labelled prototypes in them.

Lengths come from short ranges, which makes ties common. Many spaces are a few tight clusters far
apart, since that is where bounds on many prototypes are nearly met.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.testing.draw import Draw

NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
KINDS = (*NORMS, "graph", "tree", "ultrametric", "tight")
MOST_POINTS = 64  # in a space that is given by its matrix

Table = NDArray[np.int64]


@dataclass(frozen=True)
class MetricSpace:
    """Distinct points, at most 1 apart: tuples of fractions, or indices into `matrix`."""

    kind: str
    points: tuple[Any, ...]
    metric: str | FiniteSpace = field(repr=False)
    matrix: tuple[tuple[Fraction, ...], ...] | None = None

    def distance(self, x: Any, y: Any) -> Exact:
        return as_metric(self.metric).distance(x, y)

    @cached_property
    def rough_distances(self) -> NDArray[np.float64]:
        """In floats, for choosing points."""
        if self.matrix is not None:
            return np.array(self.matrix, float)
        rows = np.array(self.points, float)
        return np.asarray(np.linalg.norm(rows[:, None] - rows, NORMS[self.kind], axis=2))


@dataclass(frozen=True)
class PrototypeSet:
    """Distinct points of a space, with labels of which both occur."""

    space: MetricSpace
    prototypes: tuple[Any, ...]
    labels: tuple[int, ...]


def random_space(draw: Draw, size: int, kinds: Sequence[str] = KINDS) -> MetricSpace:
    """Each of the first few points is a centre, and every later one lies near a centre."""
    kind = draw.one_of(kinds if size <= MOST_POINTS else list(NORMS))
    centres, zoom = draw.one_of([(size, 1), (size, 1), (2, 100), (2, 1000), (2, 9000), (3, 100)])
    centres, crowding = min(centres, size), draw.between(0, Fraction(3, 2))
    homes = [0 if byte < 256 * crowding else byte % centres for byte in draw.bytes(size)]
    homes[:centres] = range(centres)
    longest, dimension = draw.one_of([2, 3, 4, 8, 60]), draw.one_of([1, 2, 2, 3])
    width = dimension if kind in NORMS else size
    table = np.array(draw.bytes(size * width)).reshape(size, width)
    if kind in NORMS:
        return _point_set(kind, table % (longest + 1), homes, zoom)
    # Each point hangs from an earlier one.
    parents = [home if home < n else int(table[n, 1]) % max(n, 1) for n, home in enumerate(homes)]
    lengths = 1 + table[:, 0] % longest
    lengths[:centres] *= zoom
    rows = _BUILDERS[kind](parents, lengths, table).tolist()
    diameter = max(map(max, rows))
    matrix = tuple(tuple(Fraction(length, diameter) for length in row) for row in rows)
    return MetricSpace(kind, tuple(range(size)), FiniteSpace(matrix), matrix)


def random_prototypes(draw: Draw, space: MetricSpace, count: int) -> PrototypeSet:
    """The labels are mixed, or else one is near the first point and the other far from it.

    In half the sets, as many have that label as lie in the first point's cluster.
    """
    distances = space.rough_distances[0]
    near = draw.one_of([round(draw.between(1, count - 1)), int((distances < 0.1).sum())])
    near, sign = min(near, count - 1), draw.one_of([1, -1])
    ranks = draw.one_of([draw.bytes(len(distances)), *[distances.tolist()] * 3])
    order = np.argsort(ranks, kind="stable").tolist()
    chosen = [space.points[n] for n in (*order[:near], *order[near - count :])]
    return PrototypeSet(space, tuple(chosen), (sign,) * near + (-sign,) * (count - near))


def _point_set(norm: str, offsets: Table, homes: list[int], zoom: int) -> MetricSpace:
    cells: dict[tuple[int, ...], None] = {}
    for n, home in enumerate(homes):
        place = offsets[n] if home == n else offsets[home] * zoom + offsets[n]
        step = zoom if home == n else 1
        cell = tuple((place * step).tolist())
        while cell in cells:
            cell = (cell[0] + step, *cell[1:])
        cells[cell] = None
    rows = np.array(list(cells))
    gaps = abs(rows[:, None] - rows)
    if norm == "euclidean":
        scale = 1 + isqrt(int((gaps**2).sum(axis=2).max()) - 1)
    else:
        scale = int((gaps.sum(axis=2) if norm == "manhattan" else gaps).max())
    return MetricSpace(norm, tuple(tuple(Fraction(a, scale) for a in x) for x in cells), norm)


def _grown(size: int, new_row: Callable[[int, Table], Table]) -> Table:
    """Add one point at a time; `new_row` gives its distances to the points so far."""
    matrix = np.zeros((size, size), np.int64)
    for n in range(1, size):
        matrix[n, :n] = matrix[:n, n] = new_row(n, matrix[:n, :n])
    return matrix


def _tree(parents: list[int], lengths: Table, _: Table) -> Table:
    return _grown(len(parents), lambda n, matrix: matrix[parents[n]] + lengths[n])


def _ultrametric(parents: list[int], lengths: Table, _: Table) -> Table:
    return _grown(len(parents), lambda n, matrix: np.maximum(matrix[parents[n]], lengths[n]))


def _graph(parents: list[int], lengths: Table, table: Table) -> Table:
    """A tree, so that the graph is connected, and then shorter ways between some pairs."""
    matrix = _tree(parents, lengths, table)
    matrix = np.where((table + table.T) % 2, (2 * matrix + 2) // 3, matrix)
    for n in range(len(matrix)):
        matrix = np.minimum(matrix, matrix[:, n, None] + matrix[n])
    return matrix


def _tight(parents: list[int], lengths: Table, table: Table) -> Table:
    """Each further distance is the least or the greatest that the triangle inequality allows."""

    def extreme(n: int, matrix: Table) -> Table:
        row: Table = matrix[parents[n]] + lengths[n]
        least = np.maximum(1, abs(matrix[parents[n]] - lengths[n]))
        for other in range(n):
            if other != parents[n] and table[n, other] % 2:
                row[other] = least[other]
            row = np.minimum(row, row[other] + matrix[other])
            least = np.maximum(least, abs(row[other] - matrix[other]))
        return row

    return _grown(len(parents), extreme)


_BUILDERS = {"graph": _graph, "tree": _tree, "ultrametric": _ultrametric, "tight": _tight}
