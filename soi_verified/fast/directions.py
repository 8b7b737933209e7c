"""The cosine order, as the Euclidean distance between rows that are scaled to length 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import Among, Floats, Indices, NormRuler, keep_nonzero, tiles

_PLAIN_LENGTHS = (2.0**-400, 2.0**400)  # Between these, no square overflows or counts for nothing.


class DirectionRuler(NormRuler):
    """Measures √(2 − 2·cosine). No row may be 0."""

    def __init__(self, points: Any, *, rounded: bool) -> None:
        self._scales = np.ones(len(points))
        super().__init__(EUCLIDEAN, points.cells, None, rounded=False)
        self.rounded = rounded
        # Scaling moves each of two rows by less than `relative`, even if it was rounded before.
        self.blur += 3 * self.relative
        for tile in tiles(*points.shape):
            floats, lengths = self._plain(points.take(tile))
            self._scales[tile] = 1 / lengths
            if not np.array_equal(floats, self.prototypes[tile]):
                if self.prototypes is points.cells:
                    self.prototypes, self.rounded = points.floats().copy(), True
                self.prototypes[tile] = floats

    def rows(self, which: Among) -> Floats:
        return super().rows(which) * self._scales[which, None]

    def place(self, points: Any) -> Floats:
        floats, lengths = self._plain(points)
        return keep_nonzero(floats / lengths[:, None], floats)

    def unscaled(self, measured: Floats) -> Floats:
        return measured**2 / 2

    def by_size(self, among: Indices) -> Indices:
        return among

    def _corners(self) -> Floats:
        return np.outer([-1.0, 1.0], np.ones(self.dimension))

    def _plain(self, points: Any) -> tuple[NDArray[Any], Floats]:
        """Floats and their lengths. A very long or short row is first rescaled, exactly."""
        floats = points.floats()
        lengths = self.lengths(floats)
        extreme = np.flatnonzero((lengths < _PLAIN_LENGTHS[0]) | (lengths > _PLAIN_LENGTHS[1]))
        if extreme.size:
            floats = floats.copy()
            for row in extreme.tolist():
                cells = points[row]
                largest = max(map(abs, cells))
                shares = [cell / largest for cell in cells]
                floats[row] = [int(share.p) / int(share.q) for share in shares]
                keep_nonzero(floats[row], np.array([cell != 0 for cell in cells], float))
            lengths = self.lengths(floats)
        return floats, lengths
