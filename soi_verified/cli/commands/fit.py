"""`soi fit`: the prototypes that make the certificate least."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs


def command(
    sample: Annotated[
        Path, typer.Argument(metavar="SAMPLE", help="Labelled points, as soi predict reads them.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PROTOTYPES",
            help="The name gives the format: .npz, .npy, .parquet, .hdf5, .tsv, or else CSV.",
        ),
    ],
    delta: options.Delta = "0.05",
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Of the search.")] = 0,
    effort: Annotated[
        float, typer.Option(metavar="X", help="Search for X times the usual number of steps.")
    ] = 1,
    metric: options.MetricName = "euclidean",
    positive: options.Positive = None,
    label_column: options.LabelColumn = None,
    columns: options.Columns = None,
    distances: options.Distances = None,
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Choose prototypes among a sample's rows, so that the certified error is least.

    Example: soi fit sample.csv -o prototypes.csv --positive setosa
    """
    from soi_verified.cli.runs import fit
    from soi_verified.files.tables import Reader

    check_outputs([output], [sample, distances])
    reader = Reader(metric, distances, read_as, encoding, label_column, columns)
    fit.run(reader, sample, output, positive, delta, seed, effort, as_json=as_json)
