"""`soi predict`: the exact label of each query."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs


def command(
    prototypes: options.Prototypes,
    queries: Annotated[
        Path, typer.Argument(metavar="QUERIES", help="The points to label, in the same formats.")
    ],
    metric: options.MetricName = "euclidean",
    digits: Annotated[
        int, typer.Option(min=1, max=4000, metavar="N", help="Significant digits of each value.")
    ] = 6,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw spheres and regions, in one or two dimensions."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the result here.")
    ] = None,
    positive: options.Positive = None,
    label_column: options.LabelColumn = None,
    columns: options.Columns = None,
    distances: options.Distances = None,
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Label points exactly with a sphere-of-influence classifier.

    Prints CSV with a row for each query: its label, the value of the discriminant f, and whether
    it is uncovered, that is, lies in no sphere. There f = 0, and the label is the positive one.
    """
    from soi_verified.cli.runs import predict
    from soi_verified.files.tables import Reader

    check_outputs([plot, output], [prototypes, queries, distances])
    reader = Reader(metric, distances, read_as, encoding, label_column, columns)
    predict.run(reader, prototypes, queries, positive, digits, plot, output, as_json=as_json)
