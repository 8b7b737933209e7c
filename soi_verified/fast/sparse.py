"""Sparse rows. Two that are nowhere both non-zero are as far apart as their lengths make them.

So among such pairs, which tie within rounding when all rows have length 1, one exact sort of the
prototypes serves every query.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from soi_verified.fast.rulers import HUGE, Floats, Indices, Mask, NormRuler, Ruler, tiles

_FEWEST_DIMENSIONS = 32
_MOST_DENSE = 1 / 16  # In fuller rows, few pairs are apart.


def is_sparse(ruler: Ruler) -> bool:
    """Whether the rule holds, and may well be of use. A float 0 must be a true 0."""
    if not isinstance(ruler, NormRuler) or ruler.dimension < _FEWEST_DIMENSIONS:
        return False
    sample = ruler.prototypes[:: max(1, len(ruler.prototypes) // 64)]
    exact = not ruler.rounded and ruler.shift >= 0 and ruler.rule.join is np.add
    return exact and np.count_nonzero(sample) <= _MOST_DENSE * sample.size


class Supports:
    """Where each of the prototypes `which` is not 0."""

    def __init__(self, ruler: NormRuler, which: Indices) -> None:
        from scipy.sparse import csr_array, vstack

        self.which = which
        runs = tiles(len(which), ruler.dimension)
        self._columns = vstack([csr_array(ruler.prototypes[which[run]] != 0) for run in runs])
        self._columns = self._columns.T.tocsr()

    def meetings(self, placed: Floats) -> Iterator[tuple[slice, Mask]]:
        """Runs of queries, with a row for each: the prototypes that share a column with it."""
        from scipy.sparse import csr_array

        for run in tiles(len(placed), len(self.which) // 8 + 1):
            yield run, (csr_array(placed[run] != 0) @ self._columns).toarray()


class Edges:
    """Tells exactly whether a sphere holds a query that shares no column with its prototype."""

    def __init__(self, ruler: NormRuler, rivals: Indices) -> None:
        self._ruler = ruler
        self._supports = Supports(ruler, everyone := np.arange(len(rivals)))
        self._zero = np.zeros(ruler.dimension)
        # Such a query is inside just if its own power is less than what the sphere has to spare.
        spares = [
            ruler.powers_from(ruler.rows(everyone[[index]])[0], rivals[[index]])[0] - power
            for index, power in enumerate(ruler.powers_from(self._zero, everyone))
        ]
        self._spares = sorted(spares)
        self._ranks = np.array([bisect_left(self._spares, spare) for spare in spares])

    def may_hold(self, placed: Floats) -> Mask:
        """A row for each query, and a column for each sphere."""
        marks = np.empty((len(placed), len(self._ranks)), bool)
        for run, meets in self._supports.meetings(placed):
            points = placed[run].clip(-HUGE, HUGE)  # Not infinite. This can only add marks.
            powers = self._ruler.rule.exact_powers(self._zero, points)
            too_small = np.array([bisect_right(self._spares, power) for power in powers])
            marks[run] = meets | (self._ranks >= too_small[:, None])
        return marks
