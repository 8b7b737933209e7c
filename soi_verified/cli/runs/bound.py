"""The steps of `soi bound`."""

from pathlib import Path
from typing import Any

from soi_verified.certificate.api import certify
from soi_verified.certificate.domain import NoDomainError, OutsideDomainError
from soi_verified.cli.console import print_json, progress
from soi_verified.cli.domains import parse_intervals, parse_symbols
from soi_verified.cli.output import certificates, plots
from soi_verified.errors import InputError
from soi_verified.files.labelled import Labels, class_numbers, locating
from soi_verified.files.tables import Reader, Table
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.spaces import FiniteSpace, Metric
from soi_verified.oracle.spaces.strings import Hamming
from soi_verified.oracle.spheres import SphereClassifier


def matrix_in(domain: list[str]) -> Path | None:
    try:
        return Path(domain[0]) if len(domain) == 1 and Path(domain[0]).is_file() else None
    except OSError:
        return None  # A box of many dimensions is too long to be a name.


def run(
    reader: Reader,
    prototypes: Path,
    sample: Path,
    positive: str | None,
    domain: list[str],
    plot: Path | None,
    choices: dict[str, Any],
    *,
    nearest: bool,
    as_json: bool,
) -> None:
    if plot:
        if nearest or not (domain or isinstance(reader.metric, FiniteSpace)):
            raise InputError("--plot draws the margin bounds, which need spheres and a --domain")
        plots.check_file(plot)
    known = reader.table(prototypes)
    space = _space(domain, known, reader.metric)
    drawn = reader.table(sample, known)
    if nearest and positive is None:
        theirs, labels = class_numbers(known, drawn)
    else:
        sides = Labels.of(known, positive)
        theirs, labels = sides.signs(known), sides.signs(drawn)
    with locating(known):
        model = (NearestNeighbor if nearest else SphereClassifier)(
            known.points, theirs, reader.metric
        )
    with locating(drawn):
        points = model.read(drawn.points, "sample")
    try:
        with progress("Measuring the sample", len(points)) as advance:
            certificate = certify(model, points, labels, space, progress=advance, **choices)
    except NoDomainError:
        raise InputError(
            "the prototypes are not rows of the sample, so declare where points can lie, as in "
            "--domain 0:8 (one taken from the sample would void the guarantee). Or give "
            "--held-out, if the sample had no part in choosing them"
        ) from None
    except OutsideDomainError as error:
        table = known if error.name == "prototypes" else drawn
        raise InputError(f"{table.place(error.row)}: {error.reason}") from None
    if plot:
        plots.draw_bounds(plot, certificate)
    if as_json:
        print_json(certificates.document(certificate))
    else:
        certificates.show(certificate)


def _space(domain: list[str], prototypes: Table, metric: Metric) -> object:
    if not domain or (isinstance(metric, FiniteSpace) and matrix_in(domain)):
        return None
    if not prototypes.words:
        return parse_intervals(domain, prototypes.dimension)
    if not isinstance(metric, Hamming):
        raise InputError("for edit distance, give the whole space as a matrix: --domain FILE")
    return parse_symbols(domain)
