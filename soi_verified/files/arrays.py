"""NumPy's .npy and .npz files. Pickled objects are never loaded."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.cli import memory
from soi_verified.errors import InputError

_ZIP = b"PK\x03\x04"
ARRAY_STARTS = (b"\x93NUMPY", _ZIP)
_MOST_COMPRESSION = 1000


def load_arrays(path: Path, content: bytes) -> dict[str, NDArray[Any]]:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        arrays = {"points": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except Exception as error:
        # zipfile, zlib and NumPy each have their own errors, and a damaged header may ask for any
        # amount of memory. Only a compressed file can rightly need more than its size.
        if isinstance(error, MemoryError):
            memory.require(len(content) * (_MOST_COMPRESSION if content.startswith(_ZIP) else 1))
        reason = (
            "it holds pickled objects, which are never loaded" if "pickle" in str(error) else error
        )
        raise InputError(f"{path}: this is not a readable .npy or .npz file: {reason}") from None
    if not all(isinstance(array, np.ndarray) for array in arrays.values()):
        raise InputError(f"{path}: this archive is not a .npz file. Save a workbook as CSV")
    return arrays


def labels_as_text(path: Path, labels: NDArray[Any]) -> pl.Series:
    if labels.dtype.kind not in "biufUS":
        raise InputError(f"{path}: labels must be numbers or text, not {labels.dtype}")
    distinct, codes = np.unique(labels, return_inverse=True)
    text = [x.decode(errors="replace") if isinstance(x, bytes) else str(x) for x in distinct]
    return pl.Series(text, dtype=pl.String).gather(codes)
