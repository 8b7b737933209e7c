"""In few dimensions, most spheres miss a box around nearby queries, and need not be measured."""

from collections.abc import Callable, Iterator

import numpy as np

from soi_verified.fast.depths import Totals
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, NormRuler

MOST_DIMENSIONS = 3
FEWEST_SPHERES = 200
_LEAF_PAIRS = 2**20  # A box with fewer pairs of a query and a sphere is not worth splitting.
_LEAF_QUERIES = 256


def by_boxes(
    stage: Callable[[Floats, Among], Totals], ruler: NormRuler, outer: Floats, placed: Floats
) -> Totals:
    """What the stage gives, with each box of queries shown only the spheres that may reach it."""
    if _is_leaf(len(placed), len(outer)):
        return stage(placed, ALL)
    totals = np.zeros((4, len(placed)))
    for rows, columns, among in _boxes(ruler, outer, placed):
        low, high = stage(columns.T, among)
        for total, part in zip(totals, [*low, *high], strict=True):
            total[rows] = part
    return Totals(totals[:2], totals[2:])


def _boxes(
    ruler: NormRuler, outer: Floats, placed: Floats
) -> Iterator[tuple[Indices, Floats, Indices]]:
    """Halve along each axis in turn. Gives rows, their coordinates as columns, and spheres."""
    boxes = [(np.arange(len(placed)), placed.T.copy(), np.arange(len(outer)), 0)]
    while boxes:
        rows, columns, among, axis = boxes.pop()
        centers = ruler.rows(among)
        nearest = centers.clip(columns.min(axis=1), columns.max(axis=1))
        among = among[ruler.lengths(nearest - centers) <= outer[among]]
        if not among.size:
            continue
        if not _is_leaf(len(rows), len(among)):
            sample = np.sort(columns[axis, :: max(1, len(rows) // 64)])
            below = columns[axis] < sample[len(sample) // 2]
            halves = np.flatnonzero(below), np.flatnonzero(~below)
            if min(map(len, halves)) > len(rows) / 8:
                axis = (axis + 1) % len(columns)
                boxes += [(rows[half], columns.take(half, axis=1), among, axis) for half in halves]
                continue
        yield rows, columns, among


def _is_leaf(queries: int, spheres: int) -> bool:
    return queries <= _LEAF_QUERIES or queries * spheres <= _LEAF_PAIRS
