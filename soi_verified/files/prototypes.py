"""Writing some rows of a sample as a file of prototypes."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.arrays import ARRAY_SUFFIXES, save_arrays
from soi_verified.files.labelled import Labels
from soi_verified.files.streams import STANDARD, replacing, write_text
from soi_verified.files.tables import Table
from soi_verified.files.writing import spreadsheet_text
from soi_verified.oracle.numbers.rationals import rational
from soi_verified.oracle.points import read_coordinates


def check_format(path: Path, sample: Table, labels: Labels) -> None:
    """Before the search, refuse a name whose format cannot hold the prototypes."""
    if path.suffix.lower() in (".gz", ".xlsx", ".json", ".fvecs", ".ivecs", ".bvecs"):
        raise InputError(f"{path}: prototypes are written as CSV, TSV, Parquet, .npy, .npz or HDF5")
    if path == STANDARD:
        raise InputError("the certificate goes to standard output: name a file for the prototypes")
    numbers = isinstance(labels.positive, int) and isinstance(labels.negative, int)
    plain = [
        *sample.roles.coordinates,
        sample.dimension if sample.roles.label is None else sample.roles.label,
    ]
    if path.suffix.lower() == ".npy" and (
        sample.words or not numbers or plain != list(range(len(plain)))
    ):
        raise InputError(f"{path}: a .npy file holds only numbers, with the label last. Use .npz")


def storable(path: Path, sample: Table, rows: NDArray[np.intp]) -> Any:
    """These rows as the file will hold them. Only text can hold every decimal exactly."""
    if isinstance(sample.points, np.ndarray) and sample.points.dtype != object:
        return sample.points[rows]
    if sample.words:
        return sample.points[rows].astype(str)
    points = read_coordinates(sample.points, "sample").take(rows)
    binary = path.suffix.lower() in (*ARRAY_SUFFIXES, ".parquet")
    return points.floats() if binary else np.array([points[i] for i in range(len(rows))], object)


def write_prototypes(
    path: Path, sample: Table, rows: NDArray[np.intp], points: NDArray[Any], labels: NDArray[Any]
) -> None:
    """In the format that the name says. `points` are those that `storable` gave."""
    if (kind := path.suffix.lower()) == ".npy":
        table = np.column_stack([points, labels])
        if table.tolist() != np.column_stack([points.astype(object), labels]).tolist():
            raise InputError(f"{path}: one array cannot hold these numbers exactly. Use .npz")
        save_arrays(path, {"points": table})
    elif kind in ARRAY_SUFFIXES:
        save_arrays(path, {"points": points, "labels": labels})
    elif kind == ".parquet":
        frame, names = _frame(sample, rows, points, labels)
        with replacing(path) as scratch:
            frame.rename(dict(zip(frame.columns, names, strict=True))).write_parquet(scratch)
    else:
        if not sample.words:
            points = np.array([[_decimal(rational(x)) for x in row] for row in points.tolist()])
        frame, names = _frame(sample, rows, points, spreadsheet_text(pl.Series(labels.astype(str))))
        header = [pl.DataFrame([spreadsheet_text(pl.Series(names)).to_list()], orient="row")]
        separator = "\t" if kind == ".tsv" else ","
        parts = [*(header if sample.roles.header else []), frame]
        write_text(
            path, (part.write_csv(include_header=False, separator=separator) for part in parts)
        )


def _frame(
    sample: Table, rows: NDArray[np.intp], points: NDArray[Any], labels: Any
) -> tuple[pl.DataFrame, list[str]]:
    """The columns stand as in the sample, so that the same options read both files."""
    roles = sample.roles
    columns: dict[int, Any] = {place: cells.gather(rows) for place, cells in sample.others.items()}
    columns |= zip(roles.coordinates, points.reshape(len(rows), -1).T, strict=True)
    columns[max(columns) + 1 if roles.label is None else roles.label] = labels
    places = range(max(columns) + 1)
    names = roles.header or ["label" if columns.get(i) is labels else str(i + 1) for i in places]
    frame = pl.DataFrame({str(i): columns.get(i, [None] * len(rows)) for i in places})
    return frame, [name or f"Unnamed: {i}" for i, name in zip(places, names, strict=False)]


def _decimal(number: fmpq) -> str:
    """Exactly: as a decimal if it is one, and otherwise as a ratio."""
    if (scaled := number * fmpq(10) ** (places := number.q.bit_length())).q != 1:
        return str(number)
    digits = str(abs(scaled.p)).zfill(places + 1)
    return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")
