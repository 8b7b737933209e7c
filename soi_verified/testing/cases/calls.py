"""Inputs whose order, place in memory or place among the calls should not matter."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from soi_verified.testing.cases import LAYOUTS, Array, Case
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.cases.sizes import batch, scattered


def layouts(source: Source) -> Iterator[Case]:
    rows = source.case([[0, 10], [1, 11]], [1, -1], [[0, 10], [1, 10.5]])
    yield replace(rows, layouts=("Fortran",) * 3)
    for layout in list(LAYOUTS)[1:]:
        for chosen in ((layout, "C", "C"), ("C", layout, "C"), ("C", "C", layout), (layout,) * 3):
            yield replace(source.ordinary(7, 3, 10), layouts=chosen)
    large = batch(source, scattered(source, 70, 17, 6), 1100)
    for layout in ("Fortran", "sliced"):
        yield replace(large, layouts=(layout,) * 3)


def batching(source: Source) -> Iterator[Case]:
    """One problem: whole, in pieces, and with its rows in other orders."""
    case = source.ordinary(9, 2, 24)
    far = (100 if source.dtype == "float16" else 1e5) * source.points(1, 2)
    queries = np.vstack([case.queries, far]).astype(source.dtype)
    by_first_column = queries[np.argsort(queries[:, 0], kind="stable")]
    for part in (queries, by_first_column, by_first_column[::-1], *np.split(queries, [1, 2, 9])):
        yield source.case(case.prototypes, case.labels, part)
    for order in (np.argsort(case.labels, kind="stable"), source.shuffled(np.arange(9))):
        yield source.case(case.prototypes[order], case.labels[order], queries)


def repeated_calls(source: Source) -> Iterator[Case]:
    """Calls that differ in one argument, first in new arrays and then in the same ones."""
    for refill in (False, True):
        case, other = source.ordinary(6, 2, 12), source.ordinary(6, 2, 12)
        changes: tuple[dict[str, Any], ...] = (
            {},
            {},
            {"labels": np.array([1, -1, -1, 1, -1, 1])},
            {"labels": np.array([-1, -1, 1, 1, 1, -1])},
            {"prototypes": np.vstack([case.prototypes[:3], other.prototypes[3:]])},
            {"prototypes": other.prototypes},
            {"queries": other.queries},
        )
        for change in changes:
            case = replace(case, refill=refill, **change)
            yield case
    # A cache's key may be rounded, may be a sum, or may read only some rows of a long array.
    for count, dimension in ((6, 2), (150, 8)):
        case = source.ordinary(count, dimension, count)
        yield case
        yield from (replace(case, prototypes=p) for p in _slight_changes(source, case.prototypes))
        yield from (replace(case, queries=q) for q in _slight_changes(source, case.queries))


def _slight_changes(source: Source, points: Array) -> Iterator[Array]:
    """The last digits changed; an inner row moved; two inner rows, and two columns, swapped."""
    yield source.near(points, 2.0 ** (-3 * source.range.bits // 4)).astype(points.dtype)
    row = len(points) // 2 | 1
    moved, swapped = points.copy(), points.copy()
    moved[row] = source.near(points[:1], 0.1)
    swapped[[row - 1, row]] = points[[row, row - 1]]
    yield from (moved, swapped, points[:, ::-1].copy())


def updates(source: Source) -> Iterator[Case]:
    """A model that is kept up to date. Each call differs from the last in a row, or at its end."""
    for count, dimension in ((12, 3), (1100, 3)):
        whole = source.ordinary(count + 2, dimension, 24)
        case = replace(whole, prototypes=whole.prototypes[:count], labels=whole.labels[:count])
        rows = [0, count // 3 | 1, 2 * count // 3 + 1, count - 1]
        places = source.points(len(rows), dimension).astype(source.dtype)
        # There is a query beside each row that changes, both before and after.
        watched = np.vstack([whole.prototypes[[*rows, -2, -1]], places])
        queries = np.vstack([source.near(watched, 0.01), whole.queries]).astype(source.dtype)
        yield (case := replace(case, queries=queries[:32]))
        for row, place, refill in zip(rows, places, (True, False, True, False), strict=True):
            moved, flipped, asked = (array.copy() for array in case.arrays)
            moved[row], flipped[row], asked[10 + row % 22] = place, -flipped[row], place
            yield Case(moved, case.labels, case.queries, refill=refill)
            yield Case(moved, flipped, case.queries, refill=refill)
            yield (case := Case(moved, flipped, asked, refill=refill))
        yield replace(case, queries=np.vstack([case.queries, queries[32:]]))
        prototypes = np.vstack([case.prototypes, whole.prototypes[count:]])
        # Each new prototype takes the label that shrinks the sphere of its nearest.
        gaps = prototypes[count:, None].astype(float) - case.prototypes
        labels = np.append(case.labels, -case.labels[(gaps**2).sum(axis=2).argmin(axis=1)])
        yield from (case, Case(prototypes, labels, case.queries), case)
