"""`soi predict`: the exact label of each query."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag, progress
from soi_verified.errors import InputError
from soi_verified.files.options import ReadAs
from soi_verified.files.streams import check_outputs, replacing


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
    distances: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A distance matrix. Points are its row numbers, from 0."),
    ] = None,
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Label points exactly with a sphere-of-influence classifier.

    Prints CSV with a row for each query: its label, the value of the discriminant f, and whether
    it is uncovered, that is, lies in no sphere. There f = 0, and the label is the positive one.
    """
    from soi_verified.cli.output import plots, predictions
    from soi_verified.files.labelled import Labels, build_model, located
    from soi_verified.files.sheets.layout import note
    from soi_verified.files.tables import Reader

    check_outputs([plot, output], [prototypes, queries, distances])
    reader = Reader(metric, distances, read_as, encoding, label_column, columns)
    known = reader.table(prototypes)
    labels = Labels.of(known, positive)
    centred = known if plot else reader.centred(known)
    asked = reader.table(queries, centred, labelled=False)
    model = build_model(centred if asked.origin else known, labels, reader.metric)
    if asked.guessed_labels:
        try:
            labels.signs(asked)
        except InputError:
            raise InputError(
                f"{queries}: the points have dimension {known.dimension + 1}, "
                f"but those in {prototypes} have dimension {known.dimension}"
            ) from None
        note(f"{queries}: the last column is read as labels, and is not used")
    if plot:
        plots.check_regions(plot, model, known)

    try:
        points = model.metric.read(asked.points, "queries")
        with progress("Labelling", len(points)) as advance:
            result = predictions.predict(model, points, labels, digits, advance)
    except InputError as error:
        raise located(error, asked) from None
    if plot:
        plots.draw_regions(plot, model, known, asked, result)

    parts = result.json() if as_json else result.csv()
    if output:
        with replacing(output) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(parts)
    else:
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.flush()
    if (count := int(result.uncovered.sum())) and not as_json:
        note(
            f"{count} of {len(points)} queries {'lies' if count == 1 else 'lie'} in no sphere. "
            f"There f = 0, which gets the positive label, {labels.positive!r}"
        )
