"""One input to an implementation, and the forms in which it is handed over."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FORMAT_VERSION = 1

# Python expressions in `a`. The candidate's process and the printed snippet run the same text.
LAYOUTS = {
    "C": "a",
    "Fortran": "np.asfortranarray(a)",
    "row-strided": "np.repeat(a, 2, axis=0)[::2]",
    "column-strided": "np.repeat(a, 3, axis=-1)[..., 1::3]",
    "sliced": "np.pad(a, 1, constant_values=7)[(slice(1, -1),) * a.ndim]",
}
PLAIN = ("C", "C", "C")
ARGUMENTS = ("prototypes", "labels", "queries")


@dataclass(frozen=True, eq=False)
class Case:
    prototypes: Array
    labels: Array
    queries: Array
    layouts: tuple[str, ...] = PLAIN
    # Write into the previous call's arrays, as a training loop would.
    refill: bool = False

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.prototypes, self.labels, self.queries

    @property
    def dimension(self) -> int:
        return int(self.prototypes.shape[1])

    @property
    def numbers(self) -> int:
        return self.prototypes.size + self.queries.size

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.prototypes).all() and np.isfinite(self.queries).all())

    @property
    def is_valid(self) -> bool:
        """There is a query, both labels occur, and no point has both."""
        return (
            self.queries.size > 0
            and len(set(self.labels.tolist())) == 2
            and np.array_equal(self.labels, self.labels[first_occurrences(self.prototypes)])
        )

    def moved(self, change: Callable[..., Array]) -> Self:
        """Apply a function to the coordinates, and round the result to their dtype."""
        with np.errstate(over="ignore"):
            prototypes, queries = (
                change(points.astype(float)).astype(points.dtype)
                for points in (self.prototypes, self.queries)
            )
        return replace(self, prototypes=prototypes, queries=queries)

    @property
    def unit_shift(self) -> int:
        """The power of two that brings the largest coordinate just below 1."""
        largest = max(np.abs(a.astype(float)).max() for a in (self.prototypes, self.queries))
        return -int(np.frexp(largest)[1])

    def at_unit_scale(self) -> Self:
        """The same in float64, below 1 in size. Scaling by a power of two changes no answer."""
        prototypes, queries = self.prototypes.astype(float), self.queries.astype(float)
        shift = self.unit_shift
        return replace(
            self, prototypes=np.ldexp(prototypes, shift), queries=np.ldexp(queries, shift)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "dtype": self.prototypes.dtype.name,
            "prototypes": [hexadecimal(row) for row in self.prototypes],
            "labels": self.labels.tolist(),
            "queries": [hexadecimal(row) for row in self.queries],
        }


def hexadecimal(numbers: Array) -> list[str]:
    return [float(number).hex() for number in numbers.tolist()]


def first_occurrences(rows: Array) -> Array:
    """For each row, the index of the first that equals it."""
    seen: dict[bytes, int] = {}
    # Adding zero turns −0.0 into 0.0.
    return np.array([seen.setdefault(row.tobytes(), i) for i, row in enumerate(rows + 0)])
