"""One record for each norm. No field has a default, so an incomplete one fails on import."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError


@dataclass(frozen=True, kw_only=True)
class NormRule:
    """A length, raised to `power`, is the `join` of its coordinates' sizes raised to `power`."""

    names: tuple[str, ...]
    """Its own name, and then the others that scikit-learn has for it."""
    power: Literal[1, 2]
    join: np.ufunc
    order: float
    """Minkowski's p, as NumPy and SciPy's k-d tree take it."""
    cdist: str
    """SciPy's name for the join of the powers."""
    of_rows: Callable[[NDArray[Any]], Any]
    """The same for each row of an array."""
    roundings: Callable[[int], int]
    """How many roundings a length can meet, given how many its sum can."""
    screen: Literal["product", "lattice"]
    """How rough distances are found."""

    @property
    def name(self) -> str:
        return self.names[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return norm_named, (self.name,)

    def exact_powers(self, point: NDArray[np.float64], others: NDArray[np.float64]) -> list[fmpq]:
        """The power of the distance from a row of floats to each of the others, in integers."""
        rows, columns = np.divmod(np.flatnonzero(others != point), len(point))
        fractions, exponents = np.frexp([others[rows, columns], point[columns]])
        lowest = int(exponents.min(initial=0))
        mantissas = np.ldexp(fractions, 53).astype(np.int64)
        ends = mantissas.astype(object) << (exponents - lowest).astype(object)
        totals = np.zeros(len(others), object)
        self.join.at(totals, rows, abs(ends[0] - ends[1]) ** self.power)
        scale = fmpq(2) ** (self.power * (lowest - 53))
        return [scale * total for total in totals]


def _squares(gaps: NDArray[Any]) -> Any:
    # The first calls BLAS for each row, which pays only if rows are long.
    return np.vecdot(gaps, gaps) if gaps.shape[1] >= 48 else np.einsum("ij,ij->i", gaps, gaps)


EUCLIDEAN = NormRule(
    names=("euclidean", "l2", "minkowski", "p"),
    power=2,
    join=np.add,
    order=2,
    cdist="sqeuclidean",
    of_rows=_squares,
    roundings=lambda additions: additions // 2 + 3,  # A root halves a relative error.
    screen="product",
)
MANHATTAN = NormRule(
    names=("manhattan", "cityblock", "l1"),
    power=1,
    join=np.add,
    order=1,
    cdist="cityblock",
    of_rows=lambda gaps: np.abs(gaps).sum(axis=1),
    roundings=lambda additions: additions,
    screen="lattice",
)
CHEBYSHEV = NormRule(
    names=("chebyshev", "infinity"),
    power=1,
    join=np.maximum,
    order=np.inf,
    cdist="chebyshev",
    of_rows=lambda gaps: np.abs(gaps).max(axis=1),
    roundings=lambda additions: 2,
    screen="lattice",
)
NORMS = {name: rule for rule in (EUCLIDEAN, MANHATTAN, CHEBYSHEV) for name in rule.names}


def norm_named(name: str) -> NormRule:
    if name not in NORMS:
        raise InputError(f"unknown norm {name!r}: choose from {', '.join(sorted(NORMS))}")
    return NORMS[name]
