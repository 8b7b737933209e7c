"""`soi risk`: the exact risks of a finite problem, or an interval for the Bayes risk."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli.console import JsonFlag, Status, print_json
from soi_verified.errors import InputError


def command(
    problem: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PROBLEM]",
            help="JSON or TOML with the keys points (or distances), masses, probabilities (a row "
            "for each point) and sample (indices of points, from 0). Optional: metric, labels, "
            "and deviations or holder = {K, alpha}.",
        ),
    ] = None,
    risk: Annotated[
        str | None,
        typer.Option(metavar="P", help="In place of a file: P_S, the rule's true risk."),
    ] = None,
    classes: Annotated[
        int | None, typer.Option(metavar="C", help="With --risk: the number of classes.")
    ] = None,
    delta: Annotated[
        str | None,
        typer.Option(
            metavar="D",
            help="With --risk: the most that a class's probability is assumed to differ "
            "between a point and its nearest point of the sample.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the nearest-neighbour rule's exact risk against every bound on it.

    With --risk, --classes and --delta in place of a file, give an interval for the Bayes risk.
    Exit status 1 means that the deviations or Hölder constants in the file do not hold.
    """
    from soi_verified.cli.output import risks
    from soi_verified.files.problems import read_problem

    if problem and (risk, classes, delta) == (None, None, None):
        finite = read_problem(problem)
        if as_json:
            print_json(risks.document(finite))
        else:
            risks.show(finite)
        applicable = (bound for bound in finite.bounds.values() if bound.applicable)
        holds = finite.hypotheses["H"] and all(bound.holds for bound in applicable)
        raise typer.Exit(Status.HOLDS if holds else Status.DOES_NOT_HOLD)
    if problem or risk is None or classes is None:
        raise InputError("give either a problem file, or all of --risk, --classes and --delta")
    if delta is None:
        raise InputError("give --delta: without that assumption the Bayes risk has no lower bound")
    intervals = risks.intervals(risk, classes, delta)
    if as_json:
        print_json({"intervals": intervals})
    else:
        risks.show_intervals(intervals)
