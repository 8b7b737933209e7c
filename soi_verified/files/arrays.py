"""Files of arrays: .npy, .npz, .fvecs, .ivecs, .bvecs and HDF5. Pickles are never loaded."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError, MissingExtraError, import_extra
from soi_verified.files.streams import STANDARD, opened, replacing, suffix

Arrays = dict[str, NDArray[Any]]

_ZIP, _NPY, _HDF5 = b"PK\x03\x04", b"\x93NUMPY", b"\x89HDF"
_VECTORS = {".fvecs": "<f4", ".ivecs": "<i4", ".bvecs": "u1"}
_ARCHIVES = (".npz", ".hdf5", ".h5")
ARRAY_SUFFIXES = (".npy", *_ARCHIVES, *_VECTORS)
_MOST_COMPRESSION = 1000


def load_arrays(path: Path, file: io.BufferedReader, part: str) -> Arrays | None:
    """The file's arrays, or None if it is of another kind.

    Of an archive that has an array named `part`, as those of ann-benchmarks do, only that is read.
    """
    start = file.peek()
    if not start.startswith((_ZIP, _NPY, _HDF5)):
        return {"points": _vectors(path, file.read())} if suffix(path) in _VECTORS else None
    try:
        if start.startswith(_NPY):
            return {"points": np.load(file, allow_pickle=False)}
        load = np.load if start.startswith(_ZIP) else import_extra("h5py", "hdf5").File
        with load(file) as archive:
            arrays = {name: archive[name] for name in ([part] if part in archive else archive)}
            if all(hasattr(array, "dtype") for array in arrays.values()):
                return {name: np.asarray(array) for name, array in arrays.items()}
    except MissingExtraError:
        raise
    except Exception as error:
        # Each library has its own errors, and a damaged header may ask for any amount of memory.
        # Only a compressed file can rightly need more than its size.
        if isinstance(error, MemoryError):
            size = file.seek(0, io.SEEK_END)
            bytes(size * (1 if start.startswith(_NPY) else _MOST_COMPRESSION))  # Raises it again.
        reason = (
            "it holds pickled objects, which are never loaded" if "pickle" in str(error) else error
        )
        kind = "HDF5" if start.startswith(_HDF5) else ".npy or .npz"
        raise InputError(f"{path}: this is not a readable {kind} file: {reason}") from None
    raise InputError(
        f"{path}: this archive holds other things than arrays. "
        "Unpack a zip file, and save an xlsx workbook as CSV"
    )


def stored_metric(path: Path) -> str | None:
    """The metric that a file of ann-benchmarks is meant for."""
    if path == STANDARD or not path.is_file():
        return None
    with opened(path) as file:
        if not file.peek().startswith(_HDF5):
            return None
        try:
            with import_extra("h5py", "hdf5").File(file) as archive:
                name = archive.attrs.get("distance")
        except OSError as error:
            raise InputError(f"{path}: this is not a readable HDF5 file: {error}") from None
    name = name.decode(errors="replace") if isinstance(name, bytes) else name
    return "cosine" if name == "angular" else name


def save_arrays(path: Path, arrays: Mapping[str, NDArray[Any]], metric: str | None = None) -> None:
    """Write in the format that the name says. Only an archive holds more than the first array."""
    kind, first = path.suffix.lower(), next(iter(arrays.values()))
    with replacing(path) as scratch, scratch.open("w+b") as file:
        if kind == ".npy":
            np.save(file, first, allow_pickle=False)
        elif kind == ".npz":
            np.savez(file, **arrays)  # type: ignore[arg-type]
        elif kind in _VECTORS:
            file.write(_records(path, np.column_stack([first])).data)
        else:
            with import_extra("h5py", "hdf5").File(file, "w") as archive:
                for name, array in arrays.items():
                    archive[name] = np.char.encode(array) if array.dtype.kind == "U" else array
                if metric:
                    archive.attrs["distance"] = "angular" if metric == "cosine" else metric


def _layout(path: Path, dimension: int) -> np.dtype[Any]:
    return np.dtype([("dimension", "<i4"), ("row", _VECTORS[suffix(path)], (dimension,))])


def _vectors(path: Path, content: bytes) -> NDArray[Any]:
    """Each row is its dimension, and then that many numbers."""
    if not content:
        raise InputError(f"{path}: the file is empty")
    dimension = int.from_bytes(content[:4], "little")
    if not 0 < dimension < min(len(content), 2**24):
        raise InputError(f"{path}: this is not a {suffix(path)} file, or it is cut short")
    layout = _layout(path, dimension)
    count, spare = divmod(len(content), layout.itemsize)
    records = np.frombuffer(content, layout, count)
    for row in np.flatnonzero(records["dimension"] != dimension)[:1]:
        found = records["dimension"][row]
        raise InputError(f"{path}, row {row} (from 0): the dimension is {found}, not {dimension}")
    if spare:
        raise InputError(f"{path}, row {count} (from 0): the file is cut short")
    return np.ascontiguousarray(records["row"])


def _records(path: Path, rows: NDArray[Any]) -> NDArray[Any]:
    records = np.empty(len(rows), _layout(path, rows.shape[1]))
    with np.errstate(all="ignore"):
        records["dimension"], records["row"] = rows.shape[1], rows
    for row, column in np.argwhere(records["row"] != rows)[:1]:
        raise InputError(f"{path}: this format cannot hold {rows[row, column]} exactly")
    return records
