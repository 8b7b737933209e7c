"""The steps of `soi neighbors`."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.cli.console import progress
from soi_verified.errors import InputError
from soi_verified.files.arrays import ARRAY_SUFFIXES, save_arrays
from soi_verified.files.labelled import locating
from soi_verified.files.streams import write_text
from soi_verified.files.tables import Reader
from soi_verified.files.writing import csv_parts
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.points import Coordinates, Points

_USUAL_COUNT = 10


def run(
    reader: Reader,
    points: Path,
    queries: Path,
    k: int | None,
    output: Path | None,
    metric: str,
    *,
    as_json: bool,
) -> None:
    kind = output.suffix.lower() if output else ""
    if as_json and kind in ARRAY_SUFFIXES:
        raise InputError(f"{output}: the name does not suit --json")
    known = reader.table(points, labelled=False)
    asked = reader.table(queries, known, labelled=False)
    with locating(known):
        model = NearestNeighbor(known.points, metric=reader.metric)
    k = k or min(_USUAL_COUNT, len(model.points))
    if k > len(model.points):
        raise InputError(f"-k {k}: {points} has only {len(model.points):,} points")
    with locating(asked), progress("Searching", len(asked.points)) as advance:
        rows = model.read(asked.points)
        found = model.nearest(rows, k, progress=advance)
    name = getattr(model.metric, "name", metric.lower())
    if as_json or kind == ".json":
        distances = np.minimum(model.distances(rows, found), np.finfo(float).max)
        document = {
            "metric": name,
            "k": k,
            "neighbors": found.tolist(),
            "distances": distances.tolist(),
        }
        document["identifiers"] = {key: cells.to_list() for key, cells in asked.identifiers.items()}
        write_text(output, [json.dumps(document), "\n"])
    elif output and kind in ARRAY_SUFFIXES:
        arrays: dict[str, NDArray[Any]] = {"neighbors": found}
        if kind in (".npz", ".hdf5", ".h5"):
            arrays["distances"] = model.distances(rows, found)
        if kind in (".hdf5", ".h5"):
            arrays |= {"train": _cells(model.points), "test": _cells(rows)}
        save_arrays(output, arrays, name)
    else:
        columns = {f"neighbor_{place + 1}": found[:, place] for place in range(k)}
        write_text(output, csv_parts(columns, asked.identifiers))


def _cells(points: Points) -> NDArray[Any]:
    if not isinstance(points, Coordinates):
        return points.astype(str)
    return points.floats() if points.rounded else points.cells
