"""Bounds on the total influence of each label, by ever finer and dearer stages."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds, boxes, cells, groups, sparse
from soi_verified.fast.depths import Depths, Shells, Test, Totals
from soi_verified.fast.lattice import Lattice
from soi_verified.fast.rulers import (
    ALL,
    Among,
    Floats,
    Indices,
    Mask,
    NormRuler,
    Ruler,
    part_of,
    tiles,
    unit,
)
from soi_verified.fast.screen import Screen

Stage = Callable[..., Totals]
"""Bounds the totals for placed queries, from all the spheres or from those `among`."""
Source = Depths | cells.Grid
"""Pairs queries with the spheres that may hold them."""

_CHUNK = 64  # Influences that are added up together. Short sums round less.

# These steer the choice of stages, and so only the speed.
_USEFUL_GAP = 0.05  # Past this mean gap, float32 leaves too much undecided.
_SINGLE_WIDTH = 1e-4  # float32 seldom gives a narrower enclosure.
_MANY = 2048  # Past this many spheres, a table's short sums are narrower than the pairs' long ones.
_DENSE = 0.15  # Past this share of the pairs, it is quicker to measure them all.
_SCATTERED = 0.02  # Below this share, it is quicker to pick out their depths than to add up all.
_GROUPED = 0.5  # The share of the queries that groups or a grid must serve, to be worth trying.
_PAIR_COST = 30  # Nanoseconds to measure a pair, and one more for each dimension.
_COARSE_COST = 0.3  # Nanoseconds for each entry of a table, beside the product.
_FINE_COST = 0.25  # The same, for each byte of the entry.
_PRODUCT_COST = 0.02  # The same for the product, in each dimension.


class SphereFilter:
    """Decides what it can about the spheres whose radii `ruler` measured as `radii`.

    Each radius is the distance to the prototype that `rivals` names.
    """

    def __init__(self, ruler: Ruler, positive: Mask, radii: Floats, rivals: Indices) -> None:
        self.ruler = ruler
        self._rivals = rivals
        self._is_sparse = sparse.is_sparse(ruler)
        self._radii = radii
        self._negative = ~positive
        errors = (radii, ruler.relative, ruler.blur)
        self._shells = Shells(
            np.array([positive, ~positive], float),
            bounds.inner_radius(*errors),
            bounds.longest(*errors),
            bounds.outer_radius(*errors),
        )
        self._weights = (self._shells.sides / self._shells.longest).astype(ruler.dtype)
        self._additions = min(len(radii), _CHUNK) + len(radii).bit_length()
        self._depths: dict[Any, Depths] = {}
        self._grids: dict[Test, cells.Grid] = {}
        self._asked = 0
        self._single = self._quickest = None
        if isinstance(ruler, NormRuler) and ruler.rule.screen == "product":
            self._single = self._quickest = self._in(Screen.dtypes(ruler)[0])
            if self._quickest.gaps.mean() > _USEFUL_GAP:
                self._quickest = self._in(np.float64)

    def plan(
        self, queries: int, sample: NDArray[Any] | None, enough: Test, width: float | None
    ) -> list[Stage]:
        """The stages that should soonest make the bounds `enough`, on so many like the sample.

        `width` is about how narrow the bounds must be, or None if a sign will do.
        """
        stages = self._stages(sample, enough, width)
        if ruler := self._flat:
            stages = [partial(boxes.by_boxes, stage, ruler, self._shells.outer) for stage in stages]
        if width is not None or sample is None:
            return stages
        return [*self._shortcuts(queries, sample, enough), *stages]

    def _shortcuts(self, queries: int, sample: Floats, enough: Test) -> list[Stage]:
        """Stages that do not look at every sphere, if they serve most of the sample."""
        if self._flat:
            self._asked += queries
            grid = self._grids.get(enough) or cells.Grid(self._flat, self._shells, enough)
            self._grids[enough] = grid = grid.refined(self._asked)
            if (enough(grid.totals(sample)) | grid.listed(sample)[0]).mean() > _GROUPED:
                return [grid.totals, partial(self._from_lists, grid)]
        if self._groups and enough(self._groups.totals(sample)).mean() > _GROUPED:
            return [self._groups.totals]
        return []

    @cached_property
    def _flat(self) -> NormRuler | None:
        """The ruler, if it pays to divide its space into boxes and cells."""
        if not isinstance(self.ruler, NormRuler) or len(self._radii) < boxes.FEWEST_SPHERES:
            return None
        return self.ruler if self.ruler.dimension <= boxes.MOST_DIMENSIONS else None

    @cached_property
    def _groups(self) -> groups.Groups | None:
        usable = self._single and self._single.dtype == np.float32
        if not usable or len(self._radii) < groups.FEWEST_SPHERES:
            return None
        assert isinstance(self.ruler, NormRuler)
        return groups.Groups(self.ruler, self._shells)

    def _stages(
        self, sample: NDArray[Any] | None, enough: Test, width: float | None
    ) -> list[Stage]:
        if self._quickest and self._is_sparse and width is None:
            return [self._quickest.coarse, partial(self._from_pairs, self._quickest)]
        if self._quickest is None:
            return self._stages_of_tables(sample, enough)
        if width is None:
            return self._stages_for_signs(self._quickest, sample, enough)
        return self._stages_for_width(self._quickest, sample, width)

    def _stages_of_tables(self, sample: NDArray[Any] | None, enough: Test) -> list[Stage]:
        if sample is not None:
            for stage, share in self._cheap_tables:
                if enough(stage(sample)).mean() > share:
                    return [stage, self._from_tables]
        return [self._from_tables]

    @cached_property
    def _cheap_tables(self) -> list[tuple[Stage, float]]:
        """Each with the share of queries that it must settle, as the rest are measured again."""
        stages: list[tuple[Stage, float]] = []
        if lattice := Lattice.build(self.ruler):
            rounded = SphereFilter(lattice, ~self._negative, self._radii, self._rivals)
            stages.append((partial(_on_lattice, lattice, rounded._from_rough_tables), 0.95))
            stages.append((partial(_on_lattice, lattice, rounded._from_tables), 0.6))
        return [*stages, (self._from_rough_tables, 0.9)]

    def _stages_for_signs(self, depths: Depths, sample: Floats | None, enough: Test) -> list[Stage]:
        pairs = partial(self._from_pairs, depths)
        if sample is None:
            return [depths.coarse, pairs]
        if depths is not self._single and (few := self._pairs_within(_COARSE_COST, sample)):
            return [few]
        if (density := depths.density(sample)) <= _SCATTERED:
            return [partial(depths.scattered, enough), pairs]
        repeated = 1 - enough(depths.rough(sample)).mean()
        rough = repeated * (_PRODUCT_COST * sample.shape[1] + 2 * _COARSE_COST) < _COARSE_COST
        first: list[Stage] = [depths.rough, depths.coarse] if rough else [depths.coarse]
        if density <= _DENSE:
            return [*first, pairs]
        return [*first, self._in(np.float64).fine, self._from_tables]

    def _stages_for_width(self, depths: Depths, sample: Floats | None, width: float) -> list[Stage]:
        double = self._in(np.float64)
        screens = [depths, double] if width >= _SINGLE_WIDTH and depths is not double else [double]
        first: list[Stage] = [screen.fine for screen in screens]
        last: list[Stage] = [self._from_tables] if len(self._radii) > _MANY else []
        if sample is not None:
            cost = _FINE_COST * np.dtype(screens[0].dtype).itemsize
            if few := self._pairs_within(cost, sample):
                return [few, *last]
            if depths.density(sample) > _DENSE:
                return [*first, self._from_tables]
        return [*first, partial(self._from_pairs, depths), *last]

    def _pairs_within(self, cost: float, sample: Floats) -> Stage | None:
        """The stage that measures pairs, if they are so few that it beats a table at this cost."""
        for depths in dict.fromkeys([self._single, self._quickest]):
            if depths and depths.density(sample) * (_PAIR_COST + sample.shape[1]) < cost:
                return partial(self._from_pairs, depths)
        return None

    def candidates(self, placed: NDArray[Any]) -> Iterator[tuple[list[int], Hashable | None]]:
        """For each query: the spheres that may hold it, and a key if one can be had.

        Queries with the same key have the same influences on them.
        """
        signed_radii = np.where(self._negative, -self._radii, self._radii)
        for tile in tiles(len(placed), len(self._radii), 16):
            rows, which, measured = map(
                np.concatenate, zip(*self._pairs(self._quickest, placed[tile], ALL), strict=True)
            )
            order = np.lexsort((signed_radii[which], measured, rows))
            spheres = which[order].tolist()
            terms = np.column_stack([measured, signed_radii[which]])[order]
            faithful = self.ruler.faithful(placed[tile]).tolist()
            ends = np.bincount(rows, minlength=len(faithful)).cumsum().tolist()
            for start, end, has_key in zip([0, *ends], ends, faithful, strict=False):
                yield spheres[start:end], terms[start:end].tobytes() if has_key else None

    def _in(self, dtype: Any) -> Depths:
        assert isinstance(self.ruler, NormRuler)
        if dtype not in self._depths:
            self._depths[dtype] = Depths(self.ruler, self._shells, dtype)
        return self._depths[dtype]

    def _from_tables(self, placed: NDArray[Any], among: Among = ALL) -> Totals:
        low, high = self._sums(placed, among, self._shells.inner, self._shells.outer)
        return self._widened(low, high, self._additions)

    def _from_rough_tables(self, placed: NDArray[Any], among: Among = ALL) -> Totals:
        """From the outer radii alone, less the most that each sphere can be overstated."""
        _, inner, _, outer = self._shells
        [high] = self._sums(placed, among, outer)
        low, high = self._widened(high, high, self._additions)
        gaps = 2 * self._weights @ (outer - inner)  # The 2 covers this line's rounding.
        return Totals((low - gaps[:, None]).clip(0, np.inf), high)

    def _sums(self, placed: NDArray[Any], among: Among, *radii: Floats) -> Floats:
        """For each of the radii given: each label's total of [radius − D]₊/longest."""
        sums = np.empty((len(radii), 2, len(placed)))
        count = len(self._radii[among])
        for tile in tiles(len(placed), min(count, _CHUNK)):
            faithful = self.ruler.faithful(placed[tile])
            part = partial(self._chunk_sums, placed[tile], faithful, radii, among)
            sums[..., tile] = _by_halves(part, 0, count)
        return sums

    def _chunk_sums(
        self,
        placed: NDArray[Any],
        faithful: Mask,
        radii: tuple[Floats, ...],
        among: Among,
        run: slice,
    ) -> Floats:
        chunk = part_of(among, run)
        table = self.ruler.table(placed, chunk)
        if faithful.any():
            np.putmask(table, (table == self._radii[chunk, None]) & faithful, np.inf)
        sums = []
        for radius in radii:
            column = radius[chunk, None].astype(table.dtype)
            depths = np.subtract(column, table, out=table if radius is radii[-1] else None)
            sums.append(self._weights[:, chunk] @ depths.clip(0, np.inf, out=depths))
        return np.array(sums)

    def _from_lists(self, grid: cells.Grid, placed: Floats) -> Totals:
        totals = self._from_pairs(grid, placed)
        totals.high[:, ~grid.listed(placed)[0]] = np.inf
        return totals

    def _from_pairs(self, source: Source, placed: NDArray[Any], among: Among = ALL) -> Totals:
        _, inner, longest, outer = self._shells
        low, high = np.zeros((2, 2, len(placed)))
        counts = np.zeros(len(placed), np.intp)
        for rows, which, measured in self._pairs(source, placed, among):
            places = self._negative[which] * len(placed) + rows
            counts += np.bincount(rows, minlength=len(placed))
            for total, radii in ((low, inner), (high, outer)):
                influences = (radii[which] - measured).clip(0, np.inf) / longest[which]
                total += np.bincount(places, influences, total.size).reshape(total.shape)
        return self._widened(low, high, counts)

    def _pairs(
        self, source: Source | None, placed: NDArray[Any], among: Among
    ) -> Iterator[tuple[Indices, Indices, Floats]]:
        """Batches of the queries, the spheres that may hold them, and the distances between."""
        marks = self._edges.may_hold(placed) if self._is_sparse else None
        if source:
            table, batches = None, source.pairs(placed, among)
        else:
            table = self.ruler.table(placed, ALL).T
            batches = iter([np.argwhere(table < self._shells.outer).T])
        for batch in batches:
            rows, which = batch if marks is None else batch[:, marks[tuple(batch)]]
            measured = (
                self.ruler.pairs(placed, rows, which) if table is None else table[rows, which]
            )
            inside = measured < self._shells.outer[which]
            if (edge := np.flatnonzero(measured == self._radii[which])).size:
                inside[edge] = ~self.ruler.faithful(placed)[rows[edge]]
            yield rows[inside], which[inside], measured[inside]

    @cached_property
    def _edges(self) -> sparse.Edges:
        assert isinstance(self.ruler, NormRuler)
        return sparse.Edges(self.ruler, self._rivals)

    def _widened(self, low: Floats, high: Floats, additions: Any) -> Totals:
        slack = bounds.accumulated(additions + 8, unit(self.ruler.dtype))
        return Totals(low * (1 - slack), high * (1 + slack))


def _by_halves(part: Callable[[slice], Floats], start: int, stop: int) -> Floats:
    """The sum of `part` over the chunks of a range, in a balanced tree of additions."""
    if stop - start <= _CHUNK:
        return part(slice(start, stop))
    middle = (start + stop) // 2
    return _by_halves(part, start, middle) + _by_halves(part, middle, stop)


def _on_lattice(lattice: Lattice, stage: Stage, placed: Floats, among: Among = ALL) -> Totals:
    snapped, far = lattice.snap(placed)
    totals = stage(snapped, among)
    totals.low[:, far] = 0
    return totals
