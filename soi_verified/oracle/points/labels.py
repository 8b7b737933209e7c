"""Reading labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.points.arrays import unwrapped


def read_labels(labels: Any, count: int, of: str) -> NDArray[Any]:
    """One label of any kind for each of `count` points."""
    labels = unwrapped(labels, "labels")
    try:
        values = np.array(np.asarray(labels))
    except ValueError:
        raise InputError("labels must be a flat list") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"labels must be a flat list, but the shape is {values.shape}")
    if len(values) != count:
        raise InputError(f"there are {count} {of} but {len(values)} labels")
    if count == 0:
        raise InputError(f"there are no {of}")
    if (
        isinstance(labels, list | tuple)
        and np.ndim(labels[0]) == 0
        and values.tolist() != list(labels)
    ):
        # NumPy turns numbers into text to put them beside text.
        values = np.array(labels, object)
    for row in np.flatnonzero(_differs(values, values))[:1]:
        raise InputError(f"labels, row {row}: the label is missing (NaN)")
    return values


def read_signs(labels: Any, count: int, of: str) -> NDArray[np.int8]:
    """One label of +1 or −1 for each of `count` points."""
    values = read_labels(labels, count, of)
    negative = _differs(values, 1)
    for row in np.flatnonzero(negative & _differs(values, -1))[:1]:
        raise InputError(f"labels, row {row}: {values.tolist()[row]!r} is neither +1 nor -1")
    return 1 - 2 * negative.view(np.int8)


def _differs(values: NDArray[Any], other: Any) -> NDArray[np.bool_]:
    if values.dtype != object:
        return np.asarray(values != other)
    # A missing value of pandas compares as itself, which is neither true nor false.
    equal = np.equal(values, other, dtype=object)
    return np.array([same is not True and same is not np.True_ for same in equal], bool)
