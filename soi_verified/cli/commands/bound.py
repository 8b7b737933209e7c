"""`soi bound`: certified bounds on a classifier's true error."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli import table_options as options
from soi_verified.cli.console import JsonFlag, print_json, progress
from soi_verified.cli.domains import parse_intervals, parse_symbols
from soi_verified.errors import InputError
from soi_verified.files import memory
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
            help="Required. Where points can lie, known before the sample was seen. "
            "0:8 is [0, 8] in every coordinate; 0:8,-1:1 gives each its own interval. "
            "0,8 and '[0,8]^4' and '[0,8]x[-1,1]' work too. "
            "Under the Hamming metric, the symbols: 0:1, or ACGT for words. "
            "Or the file of a distance matrix, whose row numbers (from 0) are the points.",
        ),
    ] = None,
    delta: Annotated[
        str, typer.Option(metavar="D", help="The bounds hold with probability at least 1 - D.")
    ] = "0.05",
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
    read_as: options.Reading = ReadAs.DECIMAL,
    encoding: options.Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Bound the true error of a sphere-of-influence classifier, from a labelled sample.

    Example: soi bound prototypes.csv sample.csv --domain 0:8 --delta 0.05
    """
    from soi_verified.certificate.api import certify
    from soi_verified.certificate.domain import OutsideDomainError
    from soi_verified.cli.output import certificates, plots
    from soi_verified.files.labelled import Labels, build_model, located
    from soi_verified.files.tables import Reader

    if not domain:
        raise InputError(
            "declare where points can lie, as in --domain 0:8. "
            "A domain taken from the sample would void the guarantee"
        )
    parts = [*domain, *context.args]
    distances = Path(parts[0]) if len(parts) == 1 and _is_file(parts[0]) else None
    if metric.lower() == "precomputed" and not distances:
        raise InputError("a certificate needs the whole space: give its matrix as --domain FILE")
    check_outputs([plot], [prototypes, sample, distances])
    if plot:
        plots.check_file(plot)
    reader = Reader(metric, distances, read_as, encoding, label_column, columns)
    known = reader.table(prototypes)
    labels = Labels.of(known, positive)
    model = build_model(known, labels, reader.metric)
    space: object = None
    if not distances:
        space = _alphabet(parts, metric) if known.words else parse_intervals(parts, known.dimension)
    drawn = reader.table(sample, known)
    signs = labels.signs(drawn)
    try:
        points = model.metric.read(drawn.points, "sample")
    except InputError as error:
        raise located(error, drawn) from None

    memory.require(memory.FOR_LIBRARY)
    try:
        with progress("Measuring margins", len(points)) as advance:
            choices = {"gamma": gamma, "target": target, "tilt": tilt}
            certificate = certify(model, points, signs, space, delta, progress=advance, **choices)
    except OutsideDomainError as error:
        table = known if error.name == "prototypes" else drawn
        raise InputError(f"{table.place(error.row)}: {error.reason}") from None
    if plot:
        plots.draw_bounds(plot, certificate)
    if as_json:
        print_json(certificates.document(certificate))
    else:
        certificates.show(certificate)


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:
        return False  # A box of many dimensions is too long to be a name.


def _alphabet(parts: list[str], metric: str) -> str:
    if metric.lower() != "hamming":
        raise InputError("for edit distance, give the whole space as a matrix: --domain FILE")
    return parse_symbols(parts)
