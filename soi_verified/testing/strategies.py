"""Hypothesis strategies for small exact metric spaces, prototypes and classification problems.

Every example meets its hypotheses by construction, so nothing is filtered. Numbers come from
short ranges, which makes ties and equalities common. Each list of them is one draw of bytes,
which is cheap and shrinks towards the simplest example.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from math import isqrt
from typing import Any, Literal

from hypothesis import strategies as st

from soi_verified.errors import InputError
from soi_verified.formulas import neighbors
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT, RATIONAL
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.spaces import FiniteSpace

NORMS = ("euclidean", "manhattan", "chebyshev")
KINDS = (*NORMS, "graph", "tree", "ultrametric", "tight")
MOST_POINTS = 64

Matrix = list[list[int]]
Distribution = list[Fraction]


@dataclass(frozen=True)
class MetricSpace:
    """Distinct points, at most 1 apart: tuples of fractions, or indices into `matrix`."""

    kind: str
    points: tuple[Any, ...]
    metric: str | FiniteSpace = field(repr=False)
    matrix: tuple[tuple[Fraction, ...], ...] | None = None

    def distance(self, x: Any, y: Any) -> Exact:
        return as_metric(self.metric).distance(x, y)


@dataclass(frozen=True)
class PrototypeSet:
    """Distinct points of a space, with labels of which both occur."""

    space: MetricSpace
    prototypes: tuple[Any, ...]
    labels: tuple[int, ...]


def metric_spaces(
    *, min_size: int = 2, max_size: int = 7, kinds: Sequence[str] = KINDS
) -> st.SearchStrategy[MetricSpace]:
    """Finite metric spaces of diameter at most 1, and nearly always exactly 1 if it is rational."""
    if not 2 <= min_size <= max_size <= MOST_POINTS:
        raise InputError(
            f"need 2 ≤ min_size ≤ max_size ≤ {MOST_POINTS}, not {min_size} and {max_size}"
        )
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"kinds must be a list of some of {', '.join(KINDS)}, not {kinds!r}")
    shapes = list(product(range(min_size, max_size + 1), kinds))
    return _spaces(st.sampled_from(shapes))


def prototype_sets(
    spaces: st.SearchStrategy[MetricSpace] | None = None,
) -> st.SearchStrategy[PrototypeSet]:
    """Labelled prototypes in a space. The space's other points serve as queries."""
    return _prototype_sets(metric_spaces() if spaces is None else spaces)


def classification_problems(
    spaces: st.SearchStrategy[MetricSpace] | None = None,
    *,
    classes: int | st.SearchStrategy[int] | None = None,
    hypothesis: Literal["H*", "H'"] | None = None,
) -> st.SearchStrategy[FiniteProblem]:
    """Finite problems with 2 to 5 classes by default, which meet the hypothesis if one is named."""
    if hypothesis not in (None, "H*", "H'"):
        raise InputError(f"""hypothesis must be "H*", "H'" or None, not {hypothesis!r}""")
    if isinstance(classes, int):
        if classes < 2:
            raise InputError(f"a problem needs at least 2 classes, not {classes}")
        classes = st.just(classes)
    return _problems(
        metric_spaces(max_size=5) if spaces is None else spaces,
        st.integers(2, 5) if classes is None else classes,
        hypothesis,
    )


def _bytes(draw: st.DrawFn, count: int) -> list[int]:
    return list(draw(st.binary(min_size=count, max_size=count)))


def _pick(options: Sequence[int], byte: int) -> int:
    return options[byte % len(options)]


@st.composite
def _spaces(draw: st.DrawFn, shapes: st.SearchStrategy[tuple[int, str]]) -> MetricSpace:
    size, kind = draw(shapes)
    if kind in NORMS:
        return _point_set(kind, size, _bytes(draw, 2 + 3 * size))
    style, *choices = _bytes(draw, 1 + size * size)
    longest = _pick((2, 3, 4, 8, 60), style)
    table = [choices[row * size : (row + 1) * size] for row in range(size)]
    lengths = _BUILDERS[kind](table, longest)
    diameter = max(map(max, lengths))
    matrix = tuple(tuple(Fraction(length, diameter) for length in row) for row in lengths)
    return MetricSpace(kind, tuple(range(size)), FiniteSpace(matrix), matrix)


def _point_set(norm: str, size: int, choices: list[int]) -> MetricSpace:
    dimension = _pick((1, 2, 2, 3), choices[0])
    side = _pick((3, 4, 5, 9, 61), choices[1])
    cells: list[tuple[int, ...]] = []
    for start in range(2, 2 + 3 * size, 3):
        cell = tuple(byte % side for byte in choices[start : start + dimension])
        while cell in cells:
            cell = (cell[0] + 1, *cell[1:])
        cells.append(cell)
    gaps = [[abs(a - b) for a, b in zip(x, y, strict=True)] for x, y in combinations(cells, 2)]
    if norm == "euclidean":
        scale = 1 + isqrt(max(sum(gap * gap for gap in row) for row in gaps) - 1)
    else:
        scale = max(sum(row) if norm == "manhattan" else max(row) for row in gaps)
    return MetricSpace(norm, tuple(tuple(Fraction(a, scale) for a in x) for x in cells), norm)


def _grown(size: int, new_row: Callable[[Matrix], list[int]]) -> Matrix:
    """Add one point at a time; `new_row` gives its distances to the points so far."""
    matrix = [[0]]
    while len(matrix) < size:
        row = new_row(matrix)
        matrix = [[*old, length] for old, length in zip(matrix, row, strict=True)] + [[*row, 0]]
    return matrix


def _tree(table: Matrix, longest: int) -> Matrix:
    def leaf(matrix: Matrix) -> list[int]:
        parent, length = table[len(matrix)][:2]
        return [d + 1 + length % longest for d in matrix[parent % len(matrix)]]

    return _grown(len(table), leaf)


def _graph(table: Matrix, longest: int) -> Matrix:
    """A tree, so that the graph is connected, and then further edges."""
    matrix = _tree(table, longest)
    for a, b in combinations(range(len(table)), 2):
        if table[a][b] % 2:
            length = 1 + table[a][b] // 2 % longest
            matrix = [
                [
                    min(d, row[a] + length + from_b, row[b] + length + from_a)
                    for d, from_a, from_b in zip(row, matrix[a], matrix[b], strict=True)
                ]
                for row in matrix
            ]
    return matrix


def _ultrametric(table: Matrix, longest: int) -> Matrix:
    def sibling(matrix: Matrix) -> list[int]:
        nearest, height = table[len(matrix)][:2]
        return [max(d, 1 + height % longest) for d in matrix[nearest % len(matrix)]]

    return _grown(len(table), sibling)


def _tight(table: Matrix, longest: int) -> Matrix:
    """Each distance is the least or the greatest that the triangle inequality allows."""

    def extreme(matrix: Matrix) -> list[int]:
        choices = table[len(matrix)]
        row = [1 + choices[0] % longest]
        for other in range(1, len(matrix)):
            sides = list(zip(row, matrix[other], strict=False))
            least = max(1, *(abs(a - b) for a, b in sides))
            row.append(_pick((least, min(a + b for a, b in sides)), choices[other]))
        return row

    return _grown(len(table), extreme)


_BUILDERS = {"graph": _graph, "tree": _tree, "ultrametric": _ultrametric, "tight": _tight}


@st.composite
def _prototype_sets(draw: st.DrawFn, spaces: st.SearchStrategy[MetricSpace]) -> PrototypeSet:
    space = draw(spaces)
    size = len(space.points)
    first, step, *choices = _bytes(draw, 2 + size)
    roles = [_pick((0, 1, -1), byte) for byte in choices]
    roles[first % size] = 1
    roles[(first + 1 + step % (size - 1)) % size] = -1
    prototypes = tuple(x for x, role in zip(space.points, roles, strict=True) if role)
    return PrototypeSet(space, prototypes, tuple(role for role in roles if role))


@st.composite
def _problems(
    draw: st.DrawFn,
    spaces: st.SearchStrategy[MetricSpace],
    class_counts: st.SearchStrategy[int],
    hypothesis: str | None,
) -> FiniteProblem:
    space, classes = draw(spaces), draw(class_counts)
    points, width = space.points, 3 + classes
    first, *choices = _bytes(draw, 1 + len(points) * width)
    rows = [choices[start : start + width] for start in range(0, len(choices), width)]
    inside, outside = first % len(rows), (first + 1) % len(rows)
    sample = [i for i, row in enumerate(rows) if i == inside or (row[0] % 4 == 3 and i != outside)]
    weights = [Fraction(_pick((1, 1, 2, 3, 30), row[1])) for row in rows]
    probabilities = [_distribution(row[2], row[3:]) for row in rows]
    if hypothesis:
        nearest = [min(sample, key=lambda s: space.distance(x, points[s])) for x in points]
        if hypothesis == "H*":
            _balance_covariances(weights, probabilities, nearest)
        else:
            probabilities = _limit_deviations(probabilities, nearest)
    return FiniteProblem(points, _normalized(weights), probabilities, sample, metric=space.metric)


def _normalized(weights: Sequence[Fraction | int]) -> Distribution:
    total = sum(weights)
    return [Fraction(weight, total) for weight in weights]


def _distribution(style: int, choices: list[int]) -> Distribution:
    weights = [byte % _pick((2, 3, 5, 20), style) for byte in choices]
    major = weights.index(max(weights))
    if style // 4 % 3 == 2:
        # Level minor classes make Cover and Hart's bound an equality.
        weights = [weights[major] if i == major else min(weights) for i in range(len(weights))]
    weights[major] += 1 if style // 12 % 4 < 3 or not any(weights) else 0
    return _normalized(weights)


def _balance_covariances(
    weights: list[Fraction], probabilities: list[Distribution], nearest: list[int]
) -> None:
    """Where (H*) fails, make the points at fault lighter, until its integral is exactly 0."""
    terms = []
    for weight, here, index in zip(weights, probabilities, nearest, strict=True):
        major = here.index(max(here))
        a, b = (row[:major] + row[major + 1 :] for row in (here, probabilities[index]))
        terms.append(weight * neighbors.covariance(RATIONAL, a, b))
    gain, loss = sum(t for t in terms if t > 0), -sum(t for t in terms if t < 0)
    for index, term in enumerate(terms):
        if term < 0 and gain == 0:
            probabilities[index] = probabilities[nearest[index]]
        elif term < 0 and gain < loss:
            weights[index] *= Fraction(gain, loss)


def _limit_deviations(probabilities: list[Distribution], nearest: list[int]) -> list[Distribution]:
    """Move each point's probabilities towards its neighbour's, no further than (H′) needs."""
    classes = Exact(len(probabilities[0]))
    targets = [probabilities[index] for index in nearest]
    pairs = [list(zip(a, b, strict=True)) for a, b in zip(probabilities, targets, strict=True)]
    deviations = [Exact(max(abs(a - b) for a, b in column)) for column in zip(*pairs, strict=True)]
    norm = neighbors.deviation_norm(EXACT, deviations)
    for share in (Fraction(1), Fraction(2, 3), Fraction(1, 3), Fraction(1, 8), Fraction(1, 64)):
        moved = [[b + share * (a - b) for a, b in row] for row in pairs]
        worst = max(neighbors.local_bayes_risk(RATIONAL, row) for row in moved)
        if share * norm <= neighbors.norm_limit(EXACT, classes, Exact(worst)):
            return moved
    return targets
