"""`soi neighbors`: each query's exact nearest points."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs

Queries = Annotated[
    Path, typer.Argument(metavar="QUERIES", help="In the same formats. Of HDF5, the set `test`.")
]
SearchMetric = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="euclidean, manhattan, chebyshev or cosine. By default the first, or what HDF5 says.",
    ),
]


def command(
    points: Annotated[
        Path,
        typer.Argument(
            metavar="POINTS",
            help="CSV, Parquet, .npy, .npz, .fvecs, .bvecs or ann-benchmarks' HDF5: a point a row.",
        ),
    ],
    queries: Queries,
    k: Annotated[
        int | None,
        typer.Option("-k", min=1, metavar="K", help="How many: by default 10, or all if fewer."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="CSV, or by its name .ivecs, .npy, .npz, .hdf5."
        ),
    ] = None,
    metric: SearchMetric = None,
    label_column: options.LabelColumn = None,
    columns: options.Columns = None,
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Find each query's k nearest points exactly, as ground truth for a search.

    Prints CSV with a row for each query: the points' row numbers from 0, nearest first, and the
    lowest first on a tie.
    """
    from soi_verified.cli.runs import neighbors
    from soi_verified.files.arrays import stored_metric
    from soi_verified.files.tables import Reader

    check_outputs([output], [points, queries])
    metric = metric or stored_metric(points) or "euclidean"
    reader = Reader(metric, None, read_as, encoding, label_column, columns)
    neighbors.run(reader, points, queries, k, output, metric, as_json=as_json)
