"""`soi bound`: certified bounds on a classifier's true error."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag
from soi_verified.errors import InputError
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs

# In `--domain 0 8`, the 8 is an extra argument.
SETTINGS = {"allow_extra_args": True}


def command(
    context: typer.Context,
    prototypes: options.Prototypes,
    sample: Annotated[
        Path, typer.Argument(metavar="SAMPLE", help="The labelled sample, in the same formats.")
    ],
    domain: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LOW:HIGH",
            help="Where points can lie, known before the sample was seen. Needed unless the "
            "prototypes are rows of the sample, or it is held out. "
            "0:8 is [0, 8] in every coordinate; 0:8,-1:1 gives each its own interval. "
            "0,8 and '[0,8]^4' and '[0,8]x[-1,1]' work too. "
            "Under the Hamming metric, the symbols: 0:1, or ACGT for words. "
            "Or the file of a distance matrix, whose row numbers (from 0) are the points.",
        ),
    ] = None,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="The sample had no part in choosing the classifier.")
    ] = False,
    nearest: Annotated[
        bool,
        typer.Option("--nearest", help="With --held-out: certify the nearest-neighbour rule."),
    ] = False,
    delta: options.Delta = "0.05",
    gamma: Annotated[
        str | None, typer.Option(metavar="G", help="The margin. By default, each bound's best.")
    ] = None,
    target: Annotated[
        str, typer.Option(metavar="E", help="Say how large a sample would reach this error.")
    ] = "0.1",
    tilt: Annotated[str, typer.Option("--lambda", metavar="L", help="Of the λ form.")] = "2",
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the margins, and the bounds against γ and m."),
    ] = None,
    metric: options.MetricName = "euclidean",
    positive: options.Positive = None,
    label_column: options.LabelColumn = None,
    columns: options.Columns = None,
    distances: options.Distances = None,
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Bound the true error of a sphere-of-influence classifier, from a labelled sample.

    Example: soi bound prototypes.csv sample.csv --domain 0:8 --delta 0.05
    """
    from soi_verified.cli.runs import bound
    from soi_verified.files.tables import Reader

    parts = [*(domain or []), *context.args]
    if context.args and not domain:
        raise InputError(f"there is an argument too many: {context.args[0]}")
    distances = distances or bound.matrix_in(parts)
    check_outputs([plot], [prototypes, sample, distances])
    bound.run(
        Reader(metric, distances, read_as, encoding, label_column, columns),
        prototypes,
        sample,
        positive,
        parts,
        plot,
        {"delta": delta, "gamma": gamma, "target": target, "tilt": tilt, "held_out": held_out},
        nearest=nearest,
        as_json=as_json,
    )
