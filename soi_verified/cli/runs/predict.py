"""The steps of `soi predict`."""

from pathlib import Path

from soi_verified.cli.console import progress
from soi_verified.cli.output import predictions
from soi_verified.files.labelled import Labels, build_model, locating
from soi_verified.files.streams import note, write_text
from soi_verified.files.tables import Reader


def run(
    reader: Reader,
    prototypes: Path,
    queries: Path,
    positive: str | None,
    digits: int,
    plot: Path | None,
    output: Path | None,
    *,
    as_json: bool,
) -> None:
    known = reader.table(prototypes)
    labels = Labels.of(known, positive)
    centred = known if plot else reader.centred(known)
    asked = reader.table(queries, centred, labelled=False)
    model = build_model(centred if asked.origin else known, labels, reader.metric)
    if plot:
        from soi_verified.cli.output import plots

        plots.check_regions(plot, model, known)
    with locating(asked), progress("Labelling", len(asked.points)) as advance:
        points = model.metric.read(asked.points, "queries")
        result = predictions.predict(model, points, labels, digits, advance)
    if plot:
        plots.draw_regions(plot, model, known, asked, result)
    write_text(output, (result.json if as_json else result.csv)(asked.identifiers))
    if (count := int(result.uncovered.sum())) and not as_json:
        note(
            f"{count} of {len(points)} queries {'lies' if count == 1 else 'lie'} in no sphere. "
            f"There f = 0, which gets the positive label, {labels.positive!r}"
        )
