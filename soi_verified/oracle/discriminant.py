"""Evaluating f: the filter answers what it can, and the papers' formulas answer the rest."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.bounds import shortest
from soi_verified.fast.depths import Test, Totals
from soi_verified.fast.rulers import HUGE, Ruler
from soi_verified.fast.spheres import SphereFilter, Stage
from soi_verified.formulas import spheres as formulas
from soi_verified.oracle.blocks import EXACT_COST, Progress, quietly
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT
from soi_verified.oracle.points import Coordinates, Points, take
from soi_verified.oracle.prototypes import Finder, Prototypes, planned

FEW = 12
"""For this many prototypes or queries, an exact value comes sooner without the filter."""

_COPIED = 2**22  # Coordinates of the prototypes that are searched for at once.

Terms = tuple[list[Exact], list[Exact], list[Exact], list[Exact]]
"""Distances to positive prototypes, their radii, and the same for negative ones."""


class Question(NamedTuple):
    """Something to find out about each query."""

    exactly: Callable[[Terms], Any]
    from_bounds: Callable[[Totals], Any]
    enough: Test
    """Where `from_bounds` is good enough for the filter to stop."""
    passable: Test
    """Where it will do, rather than exact arithmetic, once the filter has done its best."""
    width: float | None = None
    """About how narrow the bounds must be, if a sign is not all that is wanted."""


def value(terms: Terms) -> Exact:
    return formulas.discriminant(EXACT, *terms)


class Discriminant:
    """The spheres of a set of labelled prototypes."""

    def __init__(self, prototypes: Prototypes, positive: NDArray[np.bool_]) -> None:
        self.prototypes = prototypes
        self._positive = positive
        self._everyone = list(range(len(prototypes)))
        self._radii: dict[int, Exact] = {}
        self._filters: dict[Ruler, SphereFilter | None] = {}
        self._ruler = prototypes.ruler(prototypes.points) if len(prototypes) > FEW else None
        self._check_radii()

    def radius(self, index: int) -> Exact:
        if index not in self._radii:
            points = self.prototypes.points
            distances = self.prototypes.distances(points, index, self._rivals(index))
            self._radii[index] = formulas.radius(EXACT, distances)
        return self._radii[index]

    def answer(
        self, question: Question, queries: Points, out: NDArray[Any], progress: Progress = None
    ) -> NDArray[Any]:
        """Fill the last axis of `out` with the answer for each query."""
        stages = []
        if fast := self._filter(queries):
            plan = partial(fast.plan, len(queries), enough=question.enough, width=question.width)
            stages = planned(plan, fast.ruler, queries)
        block = partial(self._answer_block, question, stages, out.shape[:-1], out.dtype)
        count, cost = len(self.prototypes), fast.ruler.cost if fast else EXACT_COST
        return self.prototypes.gather(
            block, queries, out, count=count, cost=cost, progress=progress
        )

    def values(self, queries: Points, progress: Progress = None) -> list[Exact]:
        """f at each query."""
        fast = self._filter(queries) if max(len(self.prototypes), len(queries)) > FEW else None
        count = 1 if fast and fast.ruler.cost == 1 else len(self.prototypes)
        out = self.prototypes.gather(
            lambda block: np.fromiter(self._exactly(value, block, fast), object),
            queries,
            np.empty(len(queries), object),
            count=count,
            cost=EXACT_COST,
            progress=progress,
        )
        return list(out)

    def _answer_block(
        self,
        question: Question,
        stages: list[Stage],
        shape: tuple[int, ...],
        dtype: Any,
        queries: Points,
    ) -> NDArray[Any]:
        out = np.empty((*shape, len(queries)), dtype)
        rows = np.arange(len(queries))
        if fast := self._filter(queries):
            placed = fast.ruler.place(queries)
            for stage in stages:
                totals = stage(placed)
                where = slice(None) if stage is stages[0] else rows
                out[..., where] = question.from_bounds(totals)
                done = question.passable if stage is stages[-1] else question.enough
                left = np.flatnonzero(~done(totals))
                if not left.size:
                    return out
                rows, placed = rows[left], placed.take(left, axis=0)
        out.T[rows] = list(self._exactly(question.exactly, take(queries, rows), fast))
        return out

    def _exactly(
        self, function: Callable[[Terms], Any], queries: Points, fast: SphereFilter | None
    ) -> Iterator[Any]:
        if fast is None:
            for row in range(len(queries)):
                yield function(self._terms(queries, row, self._everyone))
            return
        # Ties come in crowds, on a grid above all, and most are the same tie.
        known: dict[Hashable, Any] = {}
        for row, (which, key) in enumerate(fast.candidates(fast.ruler.place(queries))):
            if key is None:
                key = (queries.key(row),) if isinstance(queries, Coordinates) else row
            if key not in known:
                known[key] = function(self._terms(queries, row, which))
            yield known[key]

    def _terms(self, queries: Points, row: int, which: list[int]) -> Terms:
        positive = [index for index in which if self._positive[index]]
        negative = [index for index in which if not self._positive[index]]
        distances = self.prototypes.distances(queries, row, positive + negative)
        return (
            distances[: len(positive)],
            list(map(self.radius, positive)),
            distances[len(positive) :],
            list(map(self.radius, negative)),
        )

    def _rivals(self, index: int) -> list[int]:
        """Prototypes with the other label, among which is the nearest such."""
        if self._ruler:
            return [int(self.nearest_rivals[0][index])]
        return np.flatnonzero(self._positive != self._positive[index]).tolist()

    @cached_property
    def nearest_rivals(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Each prototype's nearest with the other label, and its radius as the ruler measures."""
        nearest, radii = np.empty(len(self.prototypes), np.intp), np.empty(len(self.prototypes))
        points = self.prototypes.points
        step = max(1, _COPIED // prod(points.shape[1:]))
        for side in (self._positive, ~self._positive):
            finder, rows = Finder(self.prototypes, np.flatnonzero(~side)), np.flatnonzero(side)
            for some in np.split(rows, range(step, len(rows), step)):
                found, radii[some] = finder.run(take(points, some))
                nearest[some] = found[:, 0]
        return nearest, radii

    def _check_radii(self) -> None:
        doubtful = self._everyone
        if self._ruler:
            least = shortest(self.nearest_rivals[1], self._ruler.relative, self._ruler.blur)
            doubtful = np.flatnonzero(least <= 0).tolist()
        for index in doubtful:
            if self.radius(index) == 0:
                points = self.prototypes.points
                _, rival = self.prototypes.ranked(points, index, self._rivals(index))[0]
                raise InputError(
                    f"prototypes {index} and {rival} are the same point under both labels, "
                    "so their radii would be 0"
                )

    def _filter(self, queries: Points) -> SphereFilter | None:
        if (ruler := self.prototypes.ruler(queries)) is None:
            return None
        if ruler not in self._filters:
            rivals, radii = self.nearest_rivals
            usable = radii.max() < HUGE / 2
            self._filters[ruler] = (
                quietly(SphereFilter, ruler, self._positive, radii, rivals) if usable else None
            )
        return self._filters[ruler]
