"""From what a user passes as `metric` to a metric."""

from typing import Any

from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.spaces import as_metric

__all__ = ["as_metric", "distance"]


def distance(x: Any, y: Any, metric: Any = "euclidean") -> Exact:
    """The exact distance between two points."""
    return as_metric(metric).distance(x, y)
