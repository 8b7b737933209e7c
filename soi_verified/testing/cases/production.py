"""Inputs like those of production. Each family grows in steps, so its cost can be foreseen."""

from collections.abc import Iterator

import numpy as np

from soi_verified.testing.cases import Array, Case
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.cases.sizes import batch, block_edges, crowd, far_away, scattered

# Prototypes, dimensions and queries. No step multiplies the work by more than about five.
_FOR_SPHERES = ((160, 96, 48), (300, 128, 48), (520, 192, 48), (700, 384, 48), (2053, 200, 48))
_FOR_SEARCHES = (
    (300, 128, 64),
    (520, 384, 64),
    (1030, 768, 64),
    (4099, 256, 192),
    (20011, 128, 256),
)


def embeddings(source: Source) -> Iterator[Case]:
    shapes = _FOR_SEARCHES if source.options.returns == "nearest" else _FOR_SPHERES
    for number, (count, dimension, queries) in enumerate(shapes):
        rows = _directions(source, count + queries, min(dimension, source.widest), number % 2 == 1)
        prototypes, fresh = rows[:count], rows[count:]
        # The rest of the queries have no clear nearest, which defeats an approximate search.
        starts = prototypes[np.resize(source.shuffled(block_edges(count)), queries // 2)]
        shares = np.resize([0, 2**-20, 2**-14, 2**-8, 1 / 16, 1 / 4, 1 / 2, 1], (len(starts), 1))
        nearby = _unit(source, starts + shares * fresh[: len(starts)])
        # Some prototypes are near copies of others, with the same label or the other.
        prototypes[3:9] = _unit(source, starts[:6] + 2**-6 * fresh[-6:])
        yield source.case(prototypes, source.labels(count), [*nearby, *fresh[len(starts) :]])


def many_prototypes(source: Source) -> Iterator[Case]:
    for count in (2305, 4097, 8209, 16411, 32779):
        yield far_away(source, crowd(source, count, 7))


def many_pairs(source: Source) -> Iterator[Case]:
    for count, queries in ((263, 10007), (523, 20011), (1031, 16411)):
        yield batch(source, far_away(source, scattered(source, count, 2, 24)), queries)


def _directions(source: Source, count: int, dimension: int, clustered: bool) -> Array:
    """Rows of length 1, with bell-shaped coordinates, on topics or spread evenly."""
    rows = source.points(count, dimension) + source.points(count, dimension)
    if clustered:
        rows += source.picks(source.points(24, dimension), count) + source.points(1, dimension)
    return _unit(source, rows)


def _unit(source: Source, rows: Array) -> Array:
    lengths = source.lengths(rows, "euclidean")[:, None]
    return np.asarray(rows / np.where(lengths, lengths, 1))
