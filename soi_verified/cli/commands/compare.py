"""`soi compare`: saved answers against the exact ones."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.commands.check import Returns
from soi_verified.cli.commands.neighbors import Queries, SearchMetric
from soi_verified.cli.console import JsonFlag, Status, print_json
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs


def command(
    prototypes: options.Prototypes,
    queries: Queries,
    answers: Annotated[
        Path, typer.Argument(metavar="ANSWERS", help="What your code gave: a row for each query.")
    ],
    returns: Returns = "values",
    dtype: Annotated[
        str | None,
        typer.Option(
            metavar="float64|float32|float16",
            help="The precision of inputs and arithmetic. By default, as the points are stored.",
        ),
    ] = None,
    min_recall: Annotated[
        float | None,
        typer.Option(metavar="R", help="Accept a search that finds this share of the neighbours."),
    ] = None,
    metric: SearchMetric = None,
    positive: options.Positive = None,
    label_column: options.LabelColumn = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Judge saved values, labels or neighbours on your own data.

    It counts the rows that are further from the exact answer than rounding allows, and shows the
    worst of them and a likely cause. For neighbours it gives the recall, and needs no labels.
    """
    from soi_verified.cli.runs import compare
    from soi_verified.files.arrays import stored_metric
    from soi_verified.files.tables import Reader

    check_outputs([], [prototypes, queries, answers])
    metric = metric or stored_metric(prototypes) or "euclidean"
    reader = Reader(metric, None, ReadAs.DECIMAL, encoding, label_column, columns)
    comparison = compare.run(
        reader,
        (prototypes, queries, answers),
        positive,
        returns=returns,
        dtype=dtype,
        metric=metric,
        min_recall=min_recall,
    )
    if as_json:
        print_json(comparison.to_json())
    else:
        print(comparison.to_text(), flush=True)
    raise typer.Exit(Status.HOLDS if comparison.passed else Status.DOES_NOT_HOLD)
