"""The exact values of f for a case, and the spheres that set the tolerance at each query."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soi_verified.fast.depths import Depths, Shells
from soi_verified.fast.norms import NORMS
from soi_verified.fast.rulers import ALL, Floats, Indices, NormRuler, tiles
from soi_verified.fast.screen import Screen
from soi_verified.oracle.blocks import quietly
from soi_verified.oracle.points import Coordinates
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.testing.cases import Array, Case, first_occurrences
from soi_verified.testing.judging import tolerance
from soi_verified.testing.options import Options

_SCREENED = 2**20  # From so many differences, a matrix product finds the near spheres sooner.
_TINY_RADIUS = 2.0**-400  # Beside the largest coordinate. Below it, squares may underflow.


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


class Spheres:
    """A case's classifier, exactly and in floats. Floats are at a scale where nothing overflows."""

    def __init__(self, case: Case, options: Options) -> None:
        self._case, self._options = case, options
        self._shift = case.unit_shift
        self._rule = NORMS[options.metric]
        self._points = self._scaled(case.prototypes)
        self._ruler = quietly(lambda: NormRuler(self._rule, self._points, None, rounded=False))
        self.model = SphereClassifier(case.prototypes, case.labels, options.metric)
        self._rivals = self.model.rivals
        ruler = self._ruler
        self._radii = ruler.pairs(ruler.rows(ALL), np.arange(len(self._points)), self._rivals)
        self._reach = tolerance.farthest(self._radii, case, options) + ruler.blur

    def exactly(self, queries: Array) -> Discriminants:
        rows, spread = np.unique(first_occurrences(queries), return_inverse=True)
        exact = self.model.discriminants(queries[rows])
        values = np.array([float(value) for value in exact])
        # Rounding keeps the sign, unless it gives 0.
        signs = [rounded or f for rounded, f in zip(values, exact, strict=True)]
        labels = np.array([-1 if sign < 0 else 1 for sign in signs])
        counts = sum(
            np.bincount(near, minlength=len(rows)) for near, _ in self._near(queries[rows])
        )
        tolerances = counts * tolerance.per_sphere(self._case, self._options)
        return Discriminants(values[spread], labels[spread], np.asarray(tolerances)[spread])

    def estimate(self, queries: Array) -> tuple[Array, Array, Array]:
        """f in a wider type than the candidate's, a bound on its error, and the tolerances.

        It is a stable evaluation, so the tolerance of its own type bounds its error.
        """
        wide: Any = np.longdouble if self._options.dtype == "float64" else np.float64
        points = self._points.astype(wide)
        radii = self._lengths(points - points[self._rivals])
        values, counts = np.zeros(len(queries), wide), np.zeros(len(queries))
        for near, spheres in self._near(queries) if radii.min() > _TINY_RADIUS else ():
            for tile in tiles(len(near), 4 * points.shape[1]):
                rows, which = near[tile], spheres[tile]
                shares = self._lengths(points[which] - self._scaled(queries[rows])) / radii[which]
                np.add.at(values, rows, np.maximum(1 - shares, 0) * self._case.labels[which])
                np.add.at(counts, rows, 1.0)
        errors, tolerances = (
            counts * tolerance.per_sphere(self._case, self._options, kind) for kind in (wide, None)
        )
        return values, errors if radii.min() > _TINY_RADIUS else errors + np.inf, tolerances

    def rough_terms(self, queries: Array) -> Array:
        """The signed terms of f, in floats. They guide a search, and never judge."""
        distances = self._ruler.table(self._placed(queries), ALL).T
        return np.asarray(np.maximum(1 - distances / self._radii, 0) * self._case.labels)

    def _near(self, queries: Array) -> Iterator[tuple[Indices, Indices]]:
        """Batches of queries and of spheres that hold them, or come within rounding of it."""
        screened = self._rule.screen == "product" and queries.size * len(self._points) > _SCREENED
        for run in tiles(len(queries), len(self._points) // 8 + queries.shape[1]):
            placed = self._placed(queries[run])
            if not screened:
                rows, which = np.nonzero(self._reach >= self._ruler.table(placed, ALL).T)
                yield rows + run.start, which
                continue
            for rows, which in quietly(list, self._depths.pairs(placed)):
                near = self._ruler.pairs(placed, rows, which) <= self._reach[which]
                yield rows[near] + run.start, which[near]

    @cached_property
    def _depths(self) -> Depths:
        outer = self._reach * (1 + 2**-20)
        shells = Shells(np.ones((2, len(outer))), outer, outer, outer)
        return quietly(Depths, self._ruler, shells, Screen.dtypes(self._ruler)[0])

    def _lengths(self, gaps: Array) -> Any:
        powers = self._rule.of_rows(gaps)
        return np.sqrt(powers) if self._rule.power == 2 else powers

    def _scaled(self, rows: Array) -> Floats:
        return np.asarray(np.ldexp(rows.astype(float), self._shift))

    def _placed(self, queries: Array) -> Floats:
        return quietly(self._ruler.place, Coordinates(self._scaled(queries), "queries"))


def discriminants(case: Case, options: Options) -> Discriminants:
    return Spheres(case, options).exactly(case.queries)
