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

    def work(self, returns: str) -> int:
        """The differences of coordinates that a plain implementation takes."""
        radii = 0 if returns == "nearest" else len(self.prototypes)
        return self.prototypes.size * (radii + len(self.queries))

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.prototypes).all() and np.isfinite(self.queries).all())

    @property
    def has_zero_row(self) -> bool:
        return not (self.prototypes.any(axis=1).all() and self.queries.any(axis=1).all())

    @property
    def is_valid(self) -> bool:
        """There is a query, both labels occur, and no point has both."""
        return (
            self.queries.size > 0
            and len(set(self.labels.tolist())) == 2
            and np.array_equal(self.labels, self.labels[first_occurrences(self.prototypes)])
        )

    def has_model_of(self, other: "Case") -> bool:
        """Whether a model that was fitted for one serves the other."""
        return (
            self.layouts[:2] == other.layouts[:2]
            and self.prototypes.dtype == other.prototypes.dtype
            and np.array_equal(self.prototypes, other.prototypes)
            and np.array_equal(self.labels, other.labels)
        )

    def repeated_to(self, count: int) -> Self:
        """With the queries over again, until there are at least so many."""
        shape = max(count, len(self.queries)), self.dimension
        return replace(self, queries=np.resize(self.queries, shape))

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
        ends = (end for a in (self.prototypes, self.queries) for end in (a.min(), a.max()))
        largest = max(abs(float(end)) for end in ends)
        return -int(np.frexp(largest)[1])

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
