"""The steps of `soi fit`."""

from pathlib import Path

import numpy as np

from soi_verified.certificate.annealing import total_steps
from soi_verified.certificate.api import certify
from soi_verified.certificate.fitting import best_rows
from soi_verified.cli.console import print_json, progress
from soi_verified.cli.output import certificates
from soi_verified.errors import InputError
from soi_verified.files.labelled import Labels, locating
from soi_verified.files.prototypes import check_format, storable, write_prototypes
from soi_verified.files.streams import note
from soi_verified.files.tables import Reader
from soi_verified.oracle.spaces import Precomputed
from soi_verified.oracle.spheres import SphereClassifier


def run(
    reader: Reader,
    path: Path,
    output: Path,
    positive: str | None,
    delta: str,
    seed: int,
    effort: float,
    *,
    as_json: bool,
) -> None:
    if isinstance(reader.metric, Precomputed):
        raise InputError("give the matrix as --distances FILE, and its row numbers as the points")
    sample = reader.table(path)
    labels = Labels.of(sample, positive)
    signs = labels.signs(sample)
    check_format(output, sample, labels)
    with locating(sample):
        points = reader.metric.read(sample.points, "sample")
    with progress("Searching", total_steps(len(signs), effort)) as advance:
        rows = best_rows(
            points, signs, reader.metric, delta, seed=seed, effort=effort, progress=advance
        )
    # The certificate is that of the file as it is written.
    prototypes = storable(output, sample, rows)
    model = SphereClassifier(prototypes, signs[rows], reader.metric)
    certificate = certify(model, points, signs, delta=delta)
    spelled = np.array([labels.negative, labels.positive])[(signs[rows] + 1) // 2]
    write_prototypes(output, sample, rows, prototypes, spelled)
    if as_json:
        print_json(certificates.document(certificate) | {"rows": rows.tolist()})
    else:
        certificates.show(certificate)
        note(f"wrote {len(rows)} prototypes to {output}")
