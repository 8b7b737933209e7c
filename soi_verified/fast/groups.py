"""Bounds on the totals from a few groups of spheres, each measured from its middle alone.

That one distance gives the mean of the squared distances to the group's prototypes, and their
range. An influence is convex in the squared distance, so both bound the group's total. It is
enough where the spheres are large, as they are between classes that lie apart.
"""

from typing import NamedTuple

import numpy as np

from soi_verified.fast import bounds
from soi_verified.fast.depths import Shells, Totals
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, NormRuler, tiles
from soi_verified.fast.screen import Screen

FEWEST_SPHERES = 512
_GROUPS = 12  # For each label.
_SAMPLE = 256  # Prototypes from which the groups' seeds are picked.
_SPARE = 2.0**-16  # For all the rounding of float64 here, which is far less.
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
        self._columns = Summary(*np.transpose(summaries)[..., None])
        self._weights = shells.sides[:, [group[0] for group in groups]] * np.transpose(summaries)[0]
        self._screen = Screen(ruler, np.array(middles), np.float32, 0, np.ones(len(groups)))

    def totals(self, placed: Floats, among: Among = ALL) -> Totals:
        """From all the groups, whichever spheres are asked for."""
        _, inner, outer, offset, least_variance, most_variance = self._columns
        screen, (low, high) = self._screen, np.empty((2, 2, len(placed)))
        for run in tiles(len(placed), max(16 * len(screen.matrix), placed.shape[1])):
            queries, _ = screen.augmented(placed[run])
            table = (screen.matrix @ queries.T).astype(float)
            squares = queries[:, -2] * np.float64(1 + screen.error)
            most = bounds.longest_square(table + self._underflow, screen.error, squares) * _MORE
            least = (table * _LESS - self._underflow).clip(0, np.inf)
            # Jensen's inequality gives the lower bound, and a chord the upper one.
            low[:, run] = self._weights @ (inner - np.sqrt(most + most_variance)).clip(0, np.inf)
            nearest = (np.sqrt(least) - offset).clip(0, np.inf)
            end = np.maximum(np.sqrt(most) + offset, outer) ** 2 * _MORE
            shares = (end - least - least_variance) / (end - nearest**2)
            high[:, run] = self._weights @ ((outer - nearest).clip(0, np.inf) * shares)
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
            shells.outer[which].max() * _MORE,
            np.sqrt(squares.max() + self._underflow) * _MORE,
            shares @ squares * _LESS - doubt,
            shares @ squares * _MORE + doubt,
        )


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
