"""The fewest closed balls that cover a finite space, with their centres in the space."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

Balls = NDArray[np.bool_]
"""A symmetric matrix: row c marks the points in the ball about c."""


@dataclass(frozen=True)
class Cover:
    """What is known of a covering number N. `lower ≤ N ≤ upper` is checked exactly."""

    centres: tuple[int, ...]
    """Points whose balls cover the space."""
    packing: tuple[int, ...]
    """Points of which no ball holds two."""
    optimal: bool
    """Whether `upper` is N: it meets `lower`, or else the floating-point solver says so."""

    @property
    def lower(self) -> int:
        return len(self.packing)

    @property
    def upper(self) -> int:
        return len(self.centres)


def smallest_cover(balls: Balls, time_limit: float) -> Cover:
    """Solve set cover as an integer program. Past the time limit, keep the best cover found."""
    centres, packing = greedy_centres(balls), _greedy_packing(balls)
    least = max(len(packing), ceil(len(balls) / balls.sum(axis=1).max()))
    if len(centres) > least and time_limit > 0:
        chosen, solved = _solve(balls, time_limit)
        if len(chosen) <= len(centres) and balls[chosen].any(axis=0).all():
            centres = chosen
            least = len(chosen) if solved else least
    return Cover(tuple(sorted(centres)), tuple(sorted(packing)), len(centres) == least)


def greedy_centres(balls: Balls) -> list[int]:
    """A cover: take the ball that holds the most uncovered points, until none is left."""
    # The narrower the sums, the quicker.
    count = np.min_scalar_type(len(balls))
    ones = balls.view(np.uint8)
    gains = ones.sum(axis=0, dtype=count)
    uncovered = np.ones(len(balls), bool)
    centres = []
    while gains[centre := int(gains.argmax())] > 1:
        centres.append(centre)
        gains -= ones[balls[centre] & uncovered].sum(axis=0, dtype=count)
        uncovered &= ~balls[centre]
    return [*centres, *map(int, np.flatnonzero(uncovered))]


def _greedy_packing(balls: Balls) -> list[int]:
    used = np.zeros(len(balls), bool)
    packing = []
    for point in np.argsort(balls.sum(axis=1), kind="stable"):
        if not (balls[point] & used).any():
            packing.append(int(point))
            used |= balls[point]
    return packing


def _solve(balls: Balls, time_limit: float) -> tuple[list[int], bool]:
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    result = milp(
        np.ones(len(balls)),
        integrality=np.ones(len(balls), int),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(csr_array(balls, dtype=float), lb=1),
        options={"time_limit": time_limit, "mip_rel_gap": 0},
    )
    chosen = [] if result.x is None else np.flatnonzero(result.x > 0.5).tolist()
    return chosen, result.status == 0
