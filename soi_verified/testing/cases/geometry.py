"""Small inputs whose arrangement is hard: ties, edges of spheres, repeats, scales and offsets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.cases.inputs import Source

# Prototypes and dimensions.
SHAPES = ((2, 1), (3, 2), (5, 3), (8, 2), (6, 7))


def _ladder(source: Source, step: int) -> Array:
    """Powers of two from 1/2 down to the dtype's precision, as a column."""
    start = 1 + int(source.integers(0, step, 1)[0])
    return np.ldexp(1.0, -np.arange(start, source.range.bits, step))[:, None]


def ordinary(source: Source) -> Iterator[Case]:
    yield source.case([[0, 0], [4, 3]], [1, -1], [[1, 1], [3, 3], [-2, 1]])
    for count, dimension in SHAPES:
        yield source.ordinary(count, dimension, 40)
    # Equal sizes hide a transposition from the shapes, and a size of 1 gets squeezed away.
    for count, dimension, queries in ((2, 2, 2), (3, 3, 3), (4, 2, 4), (2, 1, 1), (5, 3, 1)):
        yield source.ordinary(count, dimension, queries)
    yield source.ordinary(40, 2, 150)
    yield source.ordinary(20, 20, 20)
    for offset in (2, -2):
        yield source.ordinary(5, 3, 12, offset=offset)


def on_prototypes(source: Source) -> Iterator[Case]:
    rows = [[0.5, 0.2, 0.3], [0.9, 0.7, 0.1]]
    yield source.case(rows, [1, -1], rows)
    for count, dimension in (*SHAPES, (12, 30)):
        prototypes, labels = source.points(count, dimension), source.labels(count)
        yield source.case(prototypes, labels, prototypes)
        steps = _ladder(source, 3)
        nearby = source.picks(prototypes, len(steps)) + steps * source.points(len(steps), dimension)
        yield source.case(prototypes, labels, nearby)
    # Almost the prototypes, row for row, which may be taken for the very same array.
    for step in _ladder(source, 12):
        prototypes = source.points(5, 2)
        yield source.case(prototypes, source.labels(5), source.near(prototypes, step[0]))


def on_spheres(source: Source) -> Iterator[Case]:
    for label in (1, -1):
        queries = [[-3, -4], [4, -3], [0, 5], [-7, 0], [-4, -4], [6, 8], [10, 4], [7, 8]]
        yield source.case([[0, 0], [3, 4]], [label, -label], queries)
    steps = _ladder(source, 2)
    shares = np.vstack([[1.0], 1 - steps, 1 + steps])
    for dimension, label in ((1, -1), (2, 1), (2, -1), (5, -1)):
        centre, other = source.points(2, dimension)
        yield source.case([centre, other], [label, -label], centre - shares * (other - centre))
    # A faint sphere on top of others.
    prototypes = source.points(6, 2)
    queries_on_top = source.shuffled(prototypes) + source.picks(steps, 6) * source.points(6, 2)
    yield source.case(prototypes, source.labels(6), queries_on_top)
    # A sphere reaches as far along an axis as along a diagonal, though a box around it may not.
    for dimension, label in ((2, -1), (3, 1), (24, -1)):
        diagonal, axis = np.ones(dimension), np.eye(dimension)[-1]
        length = float(source.lengths(diagonal))
        for other, ray in ((diagonal, axis * length), (axis * length, diagonal)):
            queries_on_ray = -shares[::3] * ray
            yield source.case([0 * axis, other], [label, -label], queries_on_ray)


def outside(source: Source) -> Iterator[Case]:
    for label in (1, -1):
        yield source.case([[0], [1]], [label, -label], [[5], [-5]])
    for count, dimension in SHAPES:
        prototypes, labels = source.points(count, dimension), source.labels(count)
        directions = np.sign(source.points(8, dimension))
        far = directions * np.array([[4], [6], [20], [20], [1e3], [1e3], [1e6], [1e9]])
        yield source.case(prototypes, labels, far)
        mixed = source.shuffled(np.vstack([far, source.around(prototypes, 4)]))
        yield source.case(prototypes, -labels, mixed)
    # So far that the prototypes are lost in the rounding of the difference.
    yield source.case(prototypes, labels, np.ldexp(directions, source.range.bits + 12))


def ties(source: Source) -> Iterator[Case]:
    line = np.arange(100.0)[:, None]
    yield source.case(line, np.resize([1, -1], 100), line[:-1] + 0.5)
    yield source.case(source.shuffled(line[:40]), source.labels(40), line[:39] + 0.5)
    for dimension, side, count in ((1, 9, 5), (2, 3, 4), (2, 5, 12), (3, 2, 6)):
        grid = np.array(list(product(range(side), repeat=dimension)))
        halves = source.integers(-2, 2 * side + 1, 40, dimension) / 2
        yield source.case(source.shuffled(grid)[:count], source.labels(count), halves)
    # Mirror images: f is exactly 0 on the mirror, though its terms are irrational.
    half, mirror = source.points(4, 3), source.points(12, 3) * [0, 1, 1]
    yield source.case([*half, *half * [-1, 1, 1]], [1] * 4 + [-1] * 4, mirror)


def near_ties(source: Source) -> Iterator[Case]:
    """Bisect towards the border between two labels, and between two nearest points."""
    for (count, dimension), rule in product(SHAPES[1:], (SphereClassifier, NearestNeighbor)):
        prototypes, labels = source.points(count, dimension), source.labels(count)
        model = rule(prototypes, labels, metric=source.metric)
        plus, minus = prototypes[labels > 0][:1], prototypes[labels < 0][:1]
        queries = []
        for step in range(source.range.bits):
            middle = source.rounded((plus + minus) / 2)
            plus, minus = (middle, minus) if model.predict(middle)[0] > 0 else (plus, middle)
            if step % 4 == count % 4:
                queries += [plus, minus]
        yield source.case(prototypes, labels, np.vstack([*queries, plus, minus]))
    # Three opposite prototypes that almost tie for a radius. The nearest is in the middle.
    for step in _ladder(source, 6)[:, 0]:
        centre, arm = source.points(2, 2)
        arms = np.array([0 * arm, -(1 + step) * arm, arm, (1 + step) * arm[::-1] * [1, -1]])
        yield source.case(centre + arms, [-1, 1, 1, 1], centre + arms / 2)
    # Enough points to fill a tree, where an approximate search stops at the wrong side of a split.
    line = np.arange(128.0)[:, None] + source.points(128, 1) / 4
    steps = _ladder(source, 1)[6:-8] if source.range.bits > 16 else _ladder(source, 1)[:3]
    middles, nudges = (line[:-1] + line[1:]) / 2, source.picks(steps, 127)
    yield source.case(line, np.resize([1, -1], 128), [*middles - nudges, *middles + nudges])


def repeats(source: Source) -> Iterator[Case]:
    yield source.case([[0], [0], [4]], [1, 1, -1], [[1], [2.25]])
    yield source.case([[0], [4], [4], [4]], [1, -1, -1, -1], [[1.5], [3]])
    for count, dimension in SHAPES:
        case = source.ordinary(count, dimension, 10)
        rows = source.shuffled(np.append(np.arange(count), source.integers(0, count, count)))
        queries = source.picks(np.vstack([case.queries, case.prototypes]), 25)
        yield source.case(case.prototypes[rows], case.labels[rows], queries)
    # Nearly equal prototypes of one label are still two.
    steps = _ladder(source, 5)
    cluster = source.points(1, 2) + steps * source.points(len(steps), 2)
    prototypes = np.vstack([cluster, [[3, 3]]])
    yield source.case(prototypes, [-1] * len(steps) + [1], source.around(prototypes, 12))
    # Equal, though their bytes differ.
    yield source.case([[0.0], [-0.0], [4.0]], [1, 1, -1], [[1], [2.25], [-0.0]])
    # Hundreds of copies, which also tie for nearest across any blocks.
    few, rows = source.ordinary(3, 2, 4), source.integers(0, 3, 1030)
    yield source.case(few.prototypes[rows], few.labels[rows], few.queries)


def label_orders(source: Source) -> Iterator[Case]:
    patterns = ([1] * 4 + [-1] * 4, [1, -1] * 4, [1] + [-1] * 7, [1] * 7 + [-1], [1, 1, -1, 1, 1])
    for pattern, sign in product((*patterns, [1] * 30 + [-1] + [1] * 30), (1, -1)):
        prototypes = source.points(len(pattern), 2)
        yield source.case(prototypes, sign * np.array(pattern), source.around(prototypes, 12))
    prototypes, balanced = source.points(256, 2), source.shuffled(np.resize([1, -1], 256))
    yield source.case(prototypes, balanced, source.near(prototypes[::8], 0.02))


def overlaps(source: Source) -> Iterator[Case]:
    for count, dimension in ((8, 1), (24, 2), (70, 3), (600, 2)):
        labels = source.labels(count)
        prototypes = source.points(count, dimension) / 4
        prototypes[:, 0] += labels
        queries = source.points(16 if count < 100 else 6, dimension) / 4
        queries[:, 0] += np.linspace(-1.25, 1.25, len(queries))
        yield source.case(prototypes, labels, queries)
    # Many faint spheres together outvote one strong one, which is the nearest.
    for count, sign in product((3, 12, 40, 300), (1, -1)):
        crowd = 1 + source.points(count, 1) / 64
        shares = np.array([[0.3], [0.6], [0.9], [1.1], [1.5]]) / (count + 1)
        yield source.case([*crowd, [0]], [sign] * count + [-sign], shares)
    # A query in just so many spheres, at which a narrow counter or mask wraps around.
    for count in (32, 64, 128, 256):
        crowd = 1 + source.points(count, 1) / 64
        yield source.case([*crowd, [0]], [-1] * count + [1], [[1.5], [0.5]])


def small_spheres(source: Source) -> Iterator[Case]:
    """Opposite prototypes very close together, among others that are not."""
    for gap in _ladder(source, 4)[:-1, 0]:
        prototypes, labels = source.points(5, 2), [1, -1, *source.labels(3)]
        prototypes[1] = prototypes[0] + gap * np.array([1.0, -0.75])
        queries = source.near(prototypes[[0, 1] * 3], gap)
        yield source.case(prototypes, labels, [*queries, *source.around(prototypes, 3)])
    one = np.ones((1,), source.dtype)
    neighbours = [one, np.nextafter(one, 2 * one)]
    yield source.case(neighbours, [1, -1], [*neighbours, np.nextafter(one, -one)])
    # Around the origin, radii can differ by more than the dtype's precision.
    tiny, others = source.ordinary(4, 2, 8, 2.0 ** -(source.range.bits + 10)), source.points(2, 2)
    yield source.case(
        [*tiny.prototypes, *others, *-others], [*tiny.labels, *source.labels(4)], tiny.queries
    )


def scales(source: Source) -> Iterator[Case]:
    for scale in source.range.scales:
        yield source.ordinary(5, 2, 12, scale)
    for columns in ([1, 1e-4, 1e4], [1e-9, 1, 1]):
        yield source.ordinary(6, 3, 12).moved(lambda points, by=columns: points * by)
    # A column in which only the queries vary.
    flat = source.points(6, 3) * [1, 0, 1]
    yield source.case(flat, source.labels(6), source.around(flat, 12))
    # Enough prototypes for a blocked path, which may pad its last block with a "far" point.
    for scale in source.range.scales[-2:]:
        yield source.ordinary(67, 12, 6, scale)


def offsets(source: Source) -> Iterator[Case]:
    far = source.range.offsets[3]
    yield source.case([[far], [far + 3]], [1, -1], [[far + 2]])
    yield source.case([[8194], [8195]], [1, -1], [[8194], [8195], [8194.25]])
    for offset in source.range.offsets:
        yield source.ordinary(4, 1, 12, 4, offset)
        yield source.ordinary(6, 3, 12, 1, offset * source.points(1, 3))
        # Two groups far apart: subtracting the mean does not help.
        groups = [source.ordinary(4, 2, 8, 1, place).arrays for place in (0, offset)]
        prototypes, labels, queries = map(np.concatenate, zip(*groups, strict=True))
        yield source.case(prototypes, labels, queries)
    # The same with more points than a rough search would keep to measure again.
    groups = [source.ordinary(70, 2, 8, 1, place).arrays for place in (0, far)]
    prototypes, labels, queries = map(np.concatenate, zip(*groups, strict=True))
    yield source.case(prototypes, labels, queries)
    # Unit spheres across the limits of the integers that might number the cells of a grid.
    for power in (15, 16, 21, 31, 32):
        if power < source.range.bits:
            line = 2.0**power + np.arange(-2, 3)[:, None]
            yield source.case(line, [1, -1, 1, -1, 1], [*line - 0.25, *line + 0.25])
    # Unit vectors, for which 2 − 2x·y is tempting.
    rays = source.near(np.ones((18, 4)), 2.0 ** (-source.range.bits // 2))
    units = rays / source.lengths(rays, "euclidean")[:, None]
    yield source.case(units[:6], source.labels(6), units)
    # Edges of spheres that face the origin, where pruning by | |x| − |p| | needs a margin.
    for ray in source.points(10, 3):
        pair = source.rounded([ray * source.range.offsets[2], ray * (source.range.offsets[2] + 1)])
        rays = source.near(np.tile(ray, (16, 1)), 2.0 ** (-source.range.bits // 2 + 6))
        lengths = source.lengths(pair[1] - pair[0]) / source.lengths(rays)
        yield source.case(pair, [-1, 1], pair[0] - rays * lengths[:, None])


def whole_numbers(source: Source) -> Iterator[Case]:
    """Pixels, counts and sparse rows, which tempt an implementation into a special path."""
    yield source.case([[0], [16]], [1, -1], [[4], [12], [20]])
    for low, high, dimension in ((0, 2, 12), (0, 17, 8), (0, 256, 3), (-70000, 70000, 2)):
        points = source.integers(low, high, 24, dimension)
        points[0] = 0
        yield source.case(points[:8], source.labels(8), points)
    sparse = source.points(24, 10) * (source.integers(0, 4, 24, 10) == 0)
    yield source.case(sparse[:8], source.labels(8), sparse)
    wide = source.points(8, 128) * (source.integers(0, 32, 8, 128) == 0)
    yield source.case(wide[:4], source.labels(4), [*wide[4:] / 4, *wide[:4] + wide[4:] / 4])
    # Every point of a lattice, some of which collide under a weak hash.
    lattice = np.array(list(product(range(-3, 4), repeat=2)))
    yield source.case([[-2, -3], [3, 2], [-3, 3]], [1, -1, -1], lattice)


def extreme_scales(source: Source) -> Iterator[Case]:
    for scale in source.range.extreme_scales:
        yield source.ordinary(5, 2, 12, scale)


def integer_dtypes(source: Source) -> Iterator[Case]:
    yield source.case([[0], [16]], [1, -1], [[4], [12]], "uint8")
    exact = 2**source.range.bits
    for dtype in ("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"):
        limits = np.iinfo(dtype)
        points = source.integers(max(limits.min, -exact), min(limits.max, exact), 20, 3)
        yield source.case(points[:6], source.labels(6), points, dtype)


def not_a_number(source: Source) -> Iterator[Case]:
    case = source.case([[0], [1], [2]], [1, -1, -1], [[0.25], [0.75]])
    yield replace(case, prototypes=np.array([[0], [1], [np.nan]], source.dtype))
    yield replace(case, queries=np.array([[0.25], [np.nan]], source.dtype))
