"""From lists, data frames and tensors to NumPy arrays, with no rounding."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError

_WHOLE_FLOATS = 2**53  # Every integer up to this size is a float64.
_NOT_IN_NUMPY = re.compile(r"Int128|Decimal")  # Types of polars, alone or in an array.


def has(data: Any, attribute: str) -> bool:
    """Like `hasattr`, but not misled by a data frame with a column of that name."""
    return hasattr(type(data), attribute)


def read_array(data: Any, name: str) -> NDArray[Any]:
    """An array of a real dtype if one holds the data exactly, and otherwise of objects."""
    data = unnested(data)
    if has(data, "columns") and data.shape[1] and not _is_uniform_pandas(data):
        return _read_columns(data, name)
    data = unwrapped(data, name)
    try:
        cells = np.asarray(data)
    except ValueError:
        raise InputError(_ragged(data, name)) from None
    except (TypeError, RuntimeError) as error:
        raise InputError(f"{name}: {error}") from None
    if cells.dtype.kind in "cmMV":
        raise InputError(f"{name} must hold real numbers, not {cells.dtype}")
    if cells.dtype.kind in "UST" or (
        not has(data, "dtype") and not has(data, "columns") and _may_hide_integers(cells)
    ):
        return np.array(data, object)
    return cells


def unnested(data: Any) -> Any:
    """A polars column of structs as a frame. NumPy would round its fields to one type."""
    is_struct = has(data, "struct") and not has(data, "iloc") and hasattr(data.dtype, "fields")
    return data.struct.unnest() if is_struct else data


def unwrapped(data: Any, name: str) -> Any:
    """The same data with arrays in place of tensors, unless NumPy would misread it."""
    if has(data, "toarray"):
        raise InputError(f"{name}: sparse input is not supported; pass .toarray()")
    refuse_masked(data, name)
    if has(data, "dtype") and has(data, "to_list") and _NOT_IN_NUMPY.search(str(data.dtype)):
        return data.to_list()
    if has(data, "detach"):
        try:
            # NumPy lacks most of the short float types.
            short = data.is_floating_point() and data.element_size() < 4
            return (data.float() if short else data).numpy(force=True)
        except (TypeError, RuntimeError) as error:
            raise InputError(f"{name}: {error}") from None
    if any(hasattr(kind, "detach") for kind in _row_types(data)):
        return [unwrapped(row, f"{name}, row {number}") for number, row in enumerate(data)]
    return data


def refuse_masked(data: Any, name: str) -> None:
    """NumPy would drop the mask, and use the value beneath it."""
    rows = []
    if isinstance(data, np.ma.MaskedArray):
        rows = np.nonzero(np.atleast_1d(np.ma.getmask(data)))[0].tolist()
    elif any(issubclass(kind, np.ma.MaskedArray) for kind in _row_types(data)):
        rows = [number for number, row in enumerate(data) if np.ma.is_masked(row)]
    if rows:
        raise InputError(f"{name}, row {rows[0]}: a value is masked")


def may_round(cells: NDArray[Any]) -> bool:
    """Whether some cell may not be a float64."""
    if cells.dtype.kind in "iu":
        return cells.itemsize == 8 and _exceeds_whole_floats(cells)
    return cells.dtype == object or cells.itemsize > 8


def _row_types(data: Any) -> set[type]:
    return set(map(type, data)) if isinstance(data, list | tuple) else set()


def _is_uniform_pandas(frame: Any) -> bool:
    return has(frame, "iloc") and len(set(frame.dtypes)) == 1


def _read_columns(frame: Any, name: str) -> NDArray[Any]:
    """A data frame would round its columns to give them one type."""
    series = [column for _, column in frame.items()] if has(frame, "iloc") else frame
    columns = [read_array(column, f"{name}, column {i}") for i, column in enumerate(series)]
    cells = np.column_stack(columns)
    if cells.dtype.kind == "f" and any(map(may_round, columns)):
        return np.column_stack([column.astype(object) for column in columns])
    return cells


def _may_hide_integers(cells: NDArray[Any]) -> bool:
    """NumPy rounds large integers to put them beside floats."""
    return cells.dtype.kind == "f" and _exceeds_whole_floats(cells)


def _exceeds_whole_floats(cells: NDArray[Any]) -> bool:
    return cells.size > 0 and max(cells.max().item(), -cells.min().item()) >= _WHOLE_FLOATS


def _ragged(rows: Any, name: str) -> str:
    widths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for row, width in enumerate(widths):
        if width != widths[0]:
            return f"{name} are ragged: row {row} has length {width}, but row 0 has {widths[0]}"
    return f"{name} are ragged: each row must be a flat list of numbers"
