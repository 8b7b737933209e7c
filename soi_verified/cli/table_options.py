"""The options of the commands that read tables of points. This imports nothing slow."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.files.options import ReadAs

Prototypes = Annotated[
    Path,
    typer.Argument(
        metavar="PROTOTYPES",
        help="CSV, TSV, Parquet, .npy or .npz, or - for standard input: a point a row. Its label "
        "is in the column named label, or the only one of text, or else the last.",
    ),
]
MetricName = Annotated[
    str,
    typer.Option(
        "--metric", help="euclidean, manhattan, chebyshev, hamming, levenshtein or precomputed."
    ),
]
Positive = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The positive class, against all others. Needed unless labels are ±1 or 0/1.",
    ),
]
LabelColumn = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The labels' column, by name or by number from 1."),
]
Columns = Annotated[
    str | None,
    typer.Option(
        metavar="A,B,...",
        help="The coordinates' columns: names, or numbers such as 3-32. By default, all.",
    ),
]
Reading = Annotated[
    ReadAs,
    typer.Option(help="Read 0.1 as one tenth, or as the nearest float, as fast code would."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of text files, if not UTF-8 or UTF-16, such as cp1252."),
]
Distances = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A distance matrix. Points are its row numbers, from 0."),
]
Delta = Annotated[
    str, typer.Option(metavar="D", help="The bound holds with probability at least 1 - D.")
]
