"""Bounds on the totals from a few groups of spheres, each measured from its middle alone.

That one distance gives the mean of the squared distances to the group's prototypes, and their
range. An influence is convex in the squared distance, so both bound the group's total. It is
enough where the spheres are large, as they are between classes that lie apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.depths import Shells, Totals
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, NormRuler, tiles
from soi_verified.fast.screen import Screen

FEWEST_SPHERES = 512
_GROUPS = 12  # For each label.
_SAMPLE = 256  # Prototypes from which the groups' seeds are picked.
_SPARE = 2.0**-16  # For all the rounding here, which is a few units of float32.
_MORE, _LESS = 1 + _SPARE, 1 - _SPARE


class Summary(NamedTuple):
    """Of a group, in which each sphere weighs 1/longest. Offsets are from the middle."""

    weight: float
    mean_inner: float
    largest_outer: float
    largest_offset: float
    least_variance: float
    most_variance: float


class Groups:
    def __init__(self, ruler: NormRuler, shells: Shells) -> None:
        self._underflow = 2.0**-60 * ruler.extent**2
        groups = [part for side in shells.sides for part in _partition(ruler, np.flatnonzero(side))]
        middles, summaries = zip(*(self._summary(ruler, shells, g) for g in groups), strict=True)
        weights, *columns = np.transpose(summaries)
        self._columns = np.array(columns, np.float32)[..., None]
        self._weights = shells.sides[:, [group[0] for group in groups]] * weights
        self._screen = Screen(ruler, np.array(middles), np.float32, 0, np.ones(len(groups)))

    def totals(self, placed: Floats, among: Among = ALL) -> Totals:
        """From all the groups, whichever spheres are asked for."""
        inner, outer, offset, least_variance, most_variance = self._columns
        screen, (low, high) = self._screen, np.empty((2, 2, len(placed)))
        for run in tiles(len(placed), max(2 * len(screen.matrix), placed.shape[1])):
            queries, _ = screen.augmented(placed[run])
            table = screen.matrix @ queries.T
            spare = bounds.longest_square(self._underflow, screen.error, queries[:, -2] * _MORE)
            most = table * (bounds.longest_square(1, screen.error, 0) * _MORE)
            most += spare * ((1 + screen.error) * _MORE)
            table *= _LESS
            least = _positive(np.subtract(table, self._underflow, out=table))
            # Jensen's inequality gives the lower bound, and a chord the upper one.
            work = most + most_variance
            np.subtract(inner, np.sqrt(work, out=work), out=work)
            low[:, run] = self._weights @ _positive(work)
            nearest = _positive(np.subtract(np.sqrt(least, out=work), offset, out=work))
            end = np.add(np.sqrt(most, out=most), offset, out=most)
            np.square(np.maximum(end, outer, out=end), out=end)
            end *= _MORE
            least += least_variance
            shares = np.subtract(end * _MORE, least, out=least)
            shares /= np.subtract(end, np.square(nearest), out=end)
            shares *= _positive(np.subtract(outer, nearest, out=work))
            high[:, run] = self._weights @ shares
        return Totals(low * _LESS, high * _MORE)

    def _summary(self, ruler: NormRuler, shells: Shells, which: Indices) -> tuple[Floats, Summary]:
        weights = 1 / shells.longest[which]
        shares = weights / weights.sum()
        runs = list(tiles(len(which), ruler.dimension))
        middle = np.sum([shares[run] @ ruler.rows(which[run]) for run in runs], axis=0)
        middle = middle.clip(*ruler.corners)
        squares, drift = np.empty(len(which)), np.zeros(ruler.dimension)
        for run in runs:
            offsets = ruler.rows(which[run]) - middle
            squares[run] = EUCLIDEAN.of_rows(offsets)
            drift += shares[run] @ offsets
        # The middle is only a float near the mean.
        doubt = 4 * (drift @ drift) / _SPARE + self._underflow
        return middle, Summary(
            weights.sum(),
            shares @ (shells.inner[which] - _SPARE * np.abs(shells.inner[which])),
            max(shells.outer[which].max(), self._underflow**0.5) * _MORE,
            np.sqrt(squares.max() + self._underflow) * _MORE,
            shares @ squares * _LESS - doubt,
            shares @ squares * _MORE + doubt,
        )


def _positive(table: NDArray[np.float32]) -> NDArray[np.float32]:
    return table.clip(0, np.inf, out=table)


def _partition(ruler: NormRuler, which: Indices) -> list[Indices]:
    """By the nearest of some seeds, each picked as the farthest from those before."""
    sample = ruler.rows(np.random.default_rng(0).permutation(which)[:_SAMPLE])
    seeds, gaps = [0], np.full(len(sample), np.inf)
    while len(seeds) < _GROUPS:
        np.minimum(gaps, ruler.lengths(sample - sample[seeds[-1]]), out=gaps)
        seeds.append(int(gaps.argmax()))
    screen = Screen(ruler, sample[seeds], np.float32, 0, np.ones(_GROUPS))
    runs = (ruler.rows(which[run]) for run in tiles(len(which), ruler.dimension))
    nearest = np.concatenate([(screen.augmented(x)[0] @ screen.matrix.T).argmin(1) for x in runs])
    return [which[nearest == seed] for seed in np.unique(nearest)]
