"""Seeded random material for the checks.

Only NumPy's frozen generator and correctly rounded operations are used, so that a seed gives the
same bits on every machine.
"""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from soi_verified.fast.norms import NORMS
from soi_verified.testing.cases import Array, Case, first_occurrences
from soi_verified.testing.options import Options


@dataclass(frozen=True)
class Range:
    """What a dtype can hold. Squares neither overflow nor vanish at the ordinary scales."""

    bits: int
    widest: int
    """The most dimensions to use where there is a choice."""
    scales: tuple[float, ...]
    extreme_scales: tuple[float, ...]
    offsets: tuple[float, ...]


_RANGES = {
    "float64": Range(
        bits=53,
        widest=4097,
        scales=(1e-3, 1e3, 1e-7, 1e7, 1e-12, 1e12, 1e-20, 1e20, 1e-45, 1e45, 1e-120, 1e120),
        extreme_scales=(1e-160, 1e160, 1e-200, 1e200, 1e-290, 1e300),
        offsets=(1e2, -1e4, 1e6, 1.7e9, -1e12),
    ),
    "float32": Range(
        bits=24,
        widest=4097,
        scales=(1e-3, 1e3, 1e-6, 1e6, 1e-10, 1e10, 1e-13, 1e15),
        extreme_scales=(1e-23, 1e20, 1e-30, 1e30, 1e36),
        offsets=(1e1, -1e2, 1e3, 8194.0, -1e5),
    ),
    "float16": Range(
        bits=11,
        widest=128,
        scales=(1 / 4, 4, 1 / 32, 32),
        extreme_scales=(1e3, 1e-4, 3e4),
        offsets=(2, -4, 8, 34, -64),
    ),
}


class Source:
    """One check's own stream, so that its cases do not depend on which other checks run."""

    def __init__(self, check: str, options: Options, *, few_shapes: bool = False) -> None:
        self.random = np.random.RandomState([options.seed, zlib.crc32(check.encode())])
        self.dtype = options.dtype
        # Inputs for the cosine are laid out as for the Euclidean distance.
        self.metric = options.metric if options.metric in NORMS else "euclidean"
        self.options = options
        self.few_shapes = few_shapes
        """A compiler such as JAX's starts afresh for each shape, but a file should stay short."""
        self.range = _RANGES[options.dtype]
        self.widest = min(options.max_dimension or self.range.widest, self.range.widest)

    def points(self, count: int, dimension: int) -> Array:
        """Points of (−1, 1)ᵈ that use every bit of the dtype."""
        return self.rounded((self.random.random_sample((count, dimension)) - 0.5) * 1.9)

    def integers(self, low: int, high: int, *shape: int) -> Array:
        return self.random.randint(low, high, shape, dtype=np.int64)

    def labels(self, count: int) -> Array:
        return self.shuffled(np.array([1, -1, *(2 * self.integers(0, 2, count - 2) - 1)]))

    def shuffled(self, rows: Array) -> Array:
        return self.random.permutation(rows)

    def picks(self, rows: Array, count: int) -> Array:
        return rows[self.integers(0, len(rows), count)]

    def near(self, centres: Array, distance: float) -> Array:
        return centres + distance * self.points(*centres.shape)

    def around(self, prototypes: Array, count: int) -> Array:
        """Queries from each prototype part of the way to others, and so mostly in spheres."""
        starts = np.resize(self.shuffled(prototypes), (count, prototypes.shape[1]))
        shares = self.random.random_sample((count, 1))
        return self.near(starts + shares * shares * (self.picks(prototypes, count) - starts), 0.05)

    def lengths(self, rows: Array, metric: str = "") -> Array:
        """Along the last axis."""
        return np.asarray(np.linalg.norm(rows.T, NORMS[metric or self.metric].order, axis=0))

    def rounded(self, points: ArrayLike) -> Array:
        return np.asarray(points, dtype=self.dtype).astype(float)

    def case(self, prototypes: ArrayLike, labels: ArrayLike, queries: Any, dtype: str = "") -> Case:
        """Round to the dtype. Prototypes that then coincide take the label of the first."""
        with np.errstate(over="ignore"):
            points = np.array(prototypes, dtype=dtype or self.dtype, order="C")
            queries = np.array(queries, dtype=points.dtype, order="C")
        signs = np.asarray(labels, dtype=np.int64)[first_occurrences(points)]
        return Case(points, signs, queries)

    def ordinary(
        self, count: int, dimension: int, queries: int, scale: float = 1, offset: Any = 0
    ) -> Case:
        prototypes = self.points(count, dimension)
        return self.case(
            prototypes * scale + offset,
            self.labels(count),
            self.around(prototypes, queries) * scale + offset,
        )
