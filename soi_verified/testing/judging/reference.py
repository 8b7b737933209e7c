"""The exact answers to a case, and how far rounding may take a stable evaluation from them.

docs/check.md derives the bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.testing.cases import Array, Case, first_occurrences
from soi_verified.testing.options import Options


@dataclass(frozen=True)
class Discriminants:
    """For each query: f rounded to float64, its exact label, and the error allowed in f."""

    values: Array
    labels: Array
    tolerances: Array

    @property
    def decided(self) -> Array:
        """Where rounding cannot change the label: |f| is large enough, or no sphere is near."""
        return np.asarray((np.abs(self.values) > self.tolerances) | (self.tolerances == 0))


@dataclass(frozen=True)
class Neighbors:
    """Matrices of queries by prototypes: which are exactly nearest, and which within rounding."""

    nearest: Array
    close: Array


def discriminants(case: Case, options: Options) -> Discriminants:
    prototypes, queries, spread = _distinct(case)
    model = SphereClassifier(prototypes, case.labels, metric=options.metric)
    exact = model.discriminants(queries)
    reach = _rough_radii(prototypes, case.labels > 0, options) * _blur(case, options)
    spheres = (_distances(queries, prototypes, options) <= reach).sum(axis=1)
    tolerances = spheres * term_tolerance(case, options)
    values = np.array([float(value) for value in exact])
    # Rounding keeps the sign, unless it gives 0.
    labels = np.array(
        [-1 if (rounded or f) < 0 else 1 for rounded, f in zip(values, exact, strict=True)]
    )
    return Discriminants(values[spread], labels[spread], tolerances[spread])


def neighbors(case: Case, options: Options) -> Neighbors:
    prototypes, queries, spread = _distinct(case)
    search = NearestNeighbor(prototypes, case.labels, metric=options.metric)
    distances = _distances(queries, prototypes, options)
    close = distances <= distances.min(axis=1, keepdims=True) * _blur(case, options)
    nearest = np.zeros_like(close)
    for row, query in zip(nearest, queries, strict=True):
        row[list(search.ties(query))] = True
    return Neighbors(nearest[spread], close[spread])


def _distinct(case: Case) -> tuple[Array, Array, Array]:
    """Prototypes and distinct queries at unit scale, and each query's place among those."""
    unit = case.at_unit_scale()
    rows, spread = np.unique(first_occurrences(unit.queries), return_inverse=True)
    return unit.prototypes, unit.queries[rows], spread


def norms(columns: Array, metric: str) -> Array:
    order = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}[metric]
    return np.asarray(np.linalg.norm(columns, order, axis=0))


def rough_terms(case: Case, options: Options) -> Callable[[Array], Array]:
    """From queries to the signed terms of f, in floats. They guide a search, and never judge."""
    prototypes = case.at_unit_scale().prototypes
    radii = _rough_radii(prototypes, case.labels > 0, options)
    shift = case.unit_shift

    def terms(queries: Array) -> Array:
        distances = _distances(np.ldexp(queries.astype(float), shift), prototypes, options)
        return np.asarray(np.maximum(1 - distances / radii, 0) * case.labels)

    return terms


def term_tolerance(case: Case, options: Options) -> float:
    """The error allowed in f for each sphere that holds the query."""
    return _gamma(_term_roundings(case, options) + len(case.prototypes), options)


def _distances(queries: Array, prototypes: Array, options: Options) -> Array:
    # Columns first: NumPy is slow to reduce along a short last axis.
    gaps = np.subtract(queries.T[:, :, None], prototypes.T[:, None, :], order="C")
    return norms(gaps, options.metric)


def _rough_radii(prototypes: Array, positive: Array, options: Options) -> Array:
    """Floats will do to count the spheres near a query, and most radii are needed for no more."""
    across = _distances(prototypes[positive], prototypes[~positive], options)
    radii = np.empty(len(prototypes))
    radii[positive], radii[~positive] = across.min(axis=1), across.min(axis=0)
    return radii


def _gamma(roundings: int, options: Options) -> float:
    """Higham's γₙ: the most relative error that n roundings can make."""
    error = roundings * float(np.finfo(options.dtype).eps) / 2
    return error / (1 - error)


def _term_roundings(case: Case, options: Options) -> int:
    """In one influence: n + 4 for each of its two distances, and 4 to combine them."""
    return 2 * (1 if options.metric == "chebyshev" else case.dimension) + 12


def _blur(case: Case, options: Options) -> float:
    """The ratio within which two distances may swap: the candidate's error, and then ours."""
    return 1 + 2 * _gamma(_term_roundings(case, options), options)
