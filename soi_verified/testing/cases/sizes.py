"""Inputs whose size should not matter.

Most large ones lie far from the origin, to expose a less stable algorithm that a size switches on.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from soi_verified.testing.cases import Array, Case
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.judging import tolerance
from soi_verified.testing.judging.reference import Spheres

# Every remainder that an unrolled loop or a vector register may leave.
_SMALL = range(3, 33)


def _around_powers(most: int, *others: int) -> list[int]:
    sizes = {2**power + step for power in range(2, most.bit_length()) for step in (-1, 0, 1)}
    return sorted(sizes.union(others))


_COUNTS = _around_powers(4096, 2, *_SMALL, 100, 101, 999, 1000, 1001)
_DIMENSIONS = _around_powers(4096, *_SMALL, 100, 768, 784, 1000)
# Long batches of short rows and short batches of long ones, so that two checks share their shapes.
_PARTNERS = dict(zip(_DIMENSIONS, (count for count in _COUNTS[::-1] if count > 10), strict=False))


def block_edges(size: int) -> Array:
    """The indices that a faulty block boundary is most likely to lose."""
    edges = {0, 1, size - 2, size - 1, *_around_powers(size, 99, 100, 999, 1000)}
    return np.array(sorted(index for index in edges if 0 <= index < size))


def far_away(source: Source, case: Case) -> Case:
    """Move far from the origin, but for one prototype, so that centring the data does not help.

    Add a query beside that prototype, and one in no sphere.
    """
    offset = source.range.offsets[3 if source.dtype == "float64" else 2]
    stays = source.integers(1, len(case.prototypes) - 1, 1)
    prototypes = case.prototypes.astype(float) + offset
    prototypes[stays] = case.prototypes[stays]
    beside, outside = source.near(prototypes[stays], 1e-3), 4 * prototypes[:1]
    queries = np.vstack([case.queries.astype(float) + offset, beside, outside])
    return _with_borders(source, source.case(prototypes, case.labels, queries))


def _with_borders(source: Source, case: Case) -> Case:
    """A label hides an error in f unless f is almost 0, so for labels add queries where it is.

    They lie on both sides of three borders: two between the classes, and the edge of a sphere.
    """
    if (
        source.options.returns != "labels"
        or not case.is_valid
        or tolerance.says_little(case, source.options)
    ):
        return case
    points = case.prototypes.astype(float)
    positive, negative = points[case.labels > 0], points[case.labels < 0]
    away = negative[-1] + 3 * (negative[-1] - positive[0])
    plus = np.repeat([*source.picks(positive, 2), away], 2, axis=0)
    minus = np.repeat([*source.picks(negative, 2), negative[-1]], 2, axis=0)
    # Aim just beyond the tolerance, within which either label passes.
    aims = np.resize([2, -2], 6) * tolerance.per_sphere(case, source.options)
    terms_at = Spheres(case, source.options).rough_terms
    for _ in range(source.range.bits):
        middle = source.rounded((plus + minus) / 2)
        terms = terms_at(middle)
        above = terms.sum(axis=1) >= aims * np.count_nonzero(terms, axis=1)
        plus[above], minus[~above] = middle[above], middle[~above]
    return source.case(points, case.labels, [*case.queries, *plus[::2], *minus[1::2]])


def scattered(source: Source, count: int, dimension: int, queries: int) -> Case:
    """Random points. The first is positive and the last negative."""
    prototypes = source.points(count, dimension)
    labels = [1, *source.labels(count)[2:], -1]
    return source.case(prototypes, labels, source.around(prototypes, queries))


def batch(source: Source, case: Case, count: int) -> Case:
    """Repeat the queries at random, so that a large batch needs few exact values."""
    queries = source.picks(case.queries, count)
    # Neither 0, +1 nor index 0 is the answer here, so an entry that was never filled in shows.
    queries[-1] = case.prototypes[-1]
    return replace(case, queries=queries)


def query_counts(source: Source) -> Iterator[Case]:
    shared = {
        count: (3, d) for d, count in _PARTNERS.items() if source.few_shapes and d <= source.widest
    }
    for count in _COUNTS:
        shape = shared.get(count, (4, 1 + count % 3))
        yield batch(source, far_away(source, scattered(source, *shape, 10)), count)
    # 15,360 is a whole number of blocks of most likely sizes.
    for count in (8193, 10000, 15360, 65537):
        yield batch(source, far_away(source, scattered(source, 3, 1, 20)), count)


def prototype_counts(source: Source) -> Iterator[Case]:
    for count in _around_powers(1024, *_SMALL, 100, 101, 960, 1000, 1001, 2047, 2048):
        yield far_away(source, crowd(source, count, 1 + 6 * int(source.integers(0, 2, 1)[0])))
    # An implementation may block each class by itself.
    for count, eighths in ((1100, 4), (2049, 1), (2049, 7)):
        yield far_away(source, crowd(source, count, eighths))
    for count in (8, 16, 32, 64, 100, 128, 256, 512, 1024):
        yield far_away(source, _pairs(source, count))
    # A search needs no radii, so it can be given more points than 16 bits can number.
    if source.options.returns == "nearest":
        points = source.points(65539, 2)
        queries = source.near(points[block_edges(len(points))[-8:]], 1e-4)
        yield source.case(points, source.labels(len(points)), queries)


def crowd(source: Source, count: int, eighths_positive: int) -> Case:
    """Prototypes of which every one counts, in few queries.

    Most lie in two facing rows, where all their spheres overlap. Those at the edges of blocks lie
    apart, each with its own query. Lopsided classes spare slow implementations.
    """
    labels = np.where(source.integers(0, 8, count) < eighths_positive, 1, -1)
    prototypes = source.points(count, 2) * [8, 0.01] + labels[:, None] * [0, 8]
    edges = block_edges(count)
    labels[edges] = source.labels(len(edges))
    prototypes[edges] = source.points(len(edges), 2) * 4 + [60, 0]
    # The first and the last give each other their radii.
    prototypes[-1] = prototypes[0] + [0.5, 0.25]
    labels[[0, -1]] = 1, -1
    # The query between the rows costs `count` exact terms, so of the large sizes few get it.
    between = [[0, 1]] if count < 200 or (count - 1).bit_count() == 1 else []
    return source.case(
        prototypes, labels, source.near(np.array([*prototypes[edges], *between]), 0.1)
    )


def _pairs(source: Source, count: int) -> Case:
    """A class of `count` and then one of `count` + 1, in pairs that give each other their radii."""
    rows = np.concatenate([np.delete(np.arange(count + 1), count // 3), np.arange(count + 1)])
    labels = np.repeat(source.labels(2), [count, count + 1])
    prototypes = source.near(np.column_stack([labels / 4, 2 * rows]), 0.1)
    return source.case(prototypes, labels, source.near(prototypes[[0, count - 1, count, -1]], 0.1))


def _two_heaps(source: Source, count: int, dimension: int) -> Case:
    """One class and then the other, with queries between them that lie in most spheres."""
    labels = np.repeat(source.labels(2), [count // 2, count - count // 2])
    prototypes = source.points(count, dimension) / 4 + labels[:, None]
    return source.case(prototypes, labels, source.points(3, dimension) / 4)


def dimensions(source: Source) -> Iterator[Case]:
    far = source.range.offsets[3]
    for dimension in (15, 16):
        points = np.zeros((40, dimension))
        points[:, 0] = far + 3 * np.arange(40)
        yield source.case(points, np.resize([1, -1], 40), points)
    for dimension in _DIMENSIONS:
        case = scattered(source, 3, dimension, 1)
        # With the last coordinate alone, and then the first, a query leaves its sphere.
        moved = case.prototypes[[-1, -1]]
        moved[[0, 1], [-1, 0]] += 3 * dimension
        queries = np.vstack([case.queries, moved])
        case = far_away(source, source.case(case.prototypes, case.labels, queries))
        yield case.repeated_to(_PARTNERS.get(dimension, 0) if source.few_shapes else 0)


def all_large(source: Source) -> Iterator[Case]:
    wide = np.zeros((3, 128))
    wide[:, 0] = 20000, 20003, 20002
    for count in (999, 1000):
        yield source.case(wide[:2], [1, -1], wide[[2] * count])
    shapes = ((33, 33, 65), (5, 130, 1025), (257, 65, 257), (259, 10, 4099), (520, 3, 1030))
    for count, dimension, queries in shapes:
        case = far_away(source, scattered(source, count, dimension, 4 if dimension > 50 else 12))
        yield batch(source, case, queries)
    # Over 2²² pairs, for blocks sized by a memory budget. No number of blocks divides a prime.
    yield batch(source, far_away(source, scattered(source, 131, 2, 12)), 32771)
    # No prototype stands out as nearest to these queries, which defeats an approximate search.
    yield source.case(source.points(300, 48), source.labels(300), source.points(12, 48))
    # Near the origin, where every digit counts, and with many more terms than queries.
    for count, dimension, queries in ((521, 2, 4099), (9, 131, 1031)):
        yield batch(source, _with_borders(source, _two_heaps(source, count, dimension)), queries)
