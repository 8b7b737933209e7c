"""The steps of `soi compare`."""

from pathlib import Path
from typing import Any

from soi_verified.cli.console import progress
from soi_verified.errors import InputError
from soi_verified.files.labelled import Labels, located
from soi_verified.files.tables import Reader, Table
from soi_verified.oracle.points.columns import key
from soi_verified.testing.comparing import compare
from soi_verified.testing.comparing.summary import Comparison
from soi_verified.testing.options import RETURNS, require_one_of


def run(
    reader: Reader, paths: tuple[Path, Path, Path], positive: str | None, **options: Any
) -> Comparison:
    require_one_of("returns", returns := options["returns"], RETURNS)
    if returns != "nearest" and paths[2].suffix in (".ivecs", ".hdf5", ".h5"):
        raise InputError(f"{paths[2]} holds neighbours: give --returns nearest")
    known = reader.table(paths[0], labelled=returns != "nearest")
    asked = reader.table(paths[1], known, labelled=False)
    labels = None if returns == "nearest" else Labels.of(known, positive)
    # Labels of ±1 are read as numbers, so that a 0 from sign(f) is a wrong answer, not bad input.
    if returns == "labels" and labels and (labels.positive, labels.negative) != (1, -1):
        saved = reader.saved_labels(paths[2])
        answers = labels.signs(saved)
    else:
        column = {"values": "value", "labels": "label"}.get(returns)
        saved = reader.answers(paths[2], column)
        answers = saved.points
    _check_order(asked, saved)
    signs = labels and labels.signs(known)
    try:
        with progress("Comparing", len(asked.points)) as advance:
            return compare(known.points, signs, asked.points, answers, progress=advance, **options)
    except InputError as error:
        tables = {"prototypes": known, "points": known, "queries": asked, "answers": saved}
        table = tables.get(str(error).partition(" ")[0].removesuffix(","))
        raise (located(error, table) if table else error) from None


def _check_order(asked: Table, saved: Table) -> None:
    """Answers go by position, so the queries' identifiers must not stand in another order."""
    answered = {key(name): cells for name, cells in saved.identifiers.items()}
    for name, ours in asked.identifiers.items():
        theirs = answered.get(key(name), ours)
        # Unnamed row numbers may only count the answers.
        if name.strip("#") and theirs.sort().equals(ours.sort()):
            for row in (theirs != ours).arg_true()[:1]:
                raise InputError(
                    f"{saved.place(row)}: {name!r} is {theirs[row]!r}, but the query's is "
                    f"{ours[row]!r}. Put the answers in the order of the queries"
                )
