"""Sheets from the formats that store numbers as numbers."""

from pathlib import Path
from typing import Any

import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.sheets import Sheet, as_text
from soi_verified.oracle.points.columns import key

PARQUET = b"PAR1\x15"


def array_sheet(path: Path, arrays: dict[str, NDArray[Any]], label_names: list[str]) -> Sheet:
    keys = set(map(key, [*label_names, "y", "arr_1"]))
    name = next((name for name in arrays if key(name) in keys), None)
    labels = arrays.pop(name) if name and len(arrays) > 1 else None
    if len(arrays) != 1:
        raise InputError(
            f"{path}: there must be one array of points, and at most one named labels or y, "
            f"but there are {list(arrays)}"
        )
    [cells] = arrays.values()
    if cells.ndim not in (1, 2) or cells.dtype.kind not in "biufUS":
        raise InputError(f"{path}: rows of numbers are needed, not {cells.shape} {cells.dtype}")
    if labels is not None and labels.shape not in [(len(cells),), (len(cells), 1)]:
        raise InputError(f"{path}: {len(cells)} points have labels of shape {labels.shape}")
    cells = cells[:, None] if cells.ndim == 1 else cells
    text = None if labels is None else as_text(path, labels.ravel())
    return Sheet(path, cells, list(range(cells.shape[1])), labels=text)


def parquet_sheet(path: Path, content: bytes) -> Sheet:
    """A column of lists, as embeddings are stored, is a column for each entry."""
    columns = []
    try:
        for column in pl.read_parquet(content):
            if isinstance(column.dtype, pl.List) and len(column):
                column = column.list.to_array(column.list.len()[0] or 0)
            if isinstance(column.dtype, pl.Array):
                names = [f"{column.name} {i}" for i in range(column.dtype.size)]
                columns += column.arr.to_struct(names).struct.unnest().get_columns()
            else:
                columns.append(column)
        cells = pl.DataFrame(columns)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{path}: this is not a readable Parquet file: {error}") from None
    return Sheet(path, cells, list(range(cells.width)), cells.columns)
