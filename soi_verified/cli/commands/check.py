"""`soi check`: test an implementation against the exact reference."""

from typing import Annotated

import typer

from soi_verified.cli.console import JsonFlag, Status, print_json, progress

Dtype = Annotated[
    str,
    typer.Option(metavar="float64|float32|float16", help="The precision of inputs and arithmetic."),
]
Metric = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="euclidean, manhattan or chebyshev; for a search, cosine too."
    ),
]
Returns = Annotated[
    str,
    typer.Option(
        metavar="values|labels|nearest",
        help="For each query: f, its label ±1, or the indices of the nearest prototypes.",
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="Another seed gives other inputs.")]


def command(
    candidate: Annotated[
        list[str],
        typer.Argument(metavar="MODULE:FUNCTION | -- PROGRAM...", show_default=False),
    ],
    returns: Returns = "values",
    dtype: Dtype = "float64",
    metric: Metric = "euclidean",
    ties: Annotated[
        str, typer.Option(metavar="any|first|last", help="Which of tied nearest points passes.")
    ] = "any",
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="extreme|integers|nan", help="Add a harder check. Repeatable."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Run just this check. Repeatable.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Leave this check out. Repeatable.")
    ] = None,
    max_dimension: Annotated[
        int | None, typer.Option(metavar="D", help="Leave out inputs with more columns.")
    ] = None,
    seed: Seed = 0,
    timeout: Annotated[
        float, typer.Option(metavar="S", help="Seconds for one small call; large ones get more.")
    ] = 20.0,
    as_json: JsonFlag = False,
) -> None:
    """Test an implementation against the exact reference.

    FUNCTION(prototypes, labels, queries) gets NumPy arrays of shapes (k, d), (k,) and (n, d), with
    labels ±1, and returns the n values of f. MODULE may be in the working directory, or be the
    path of a .py file. A class may stand for the function: it is given fit(prototypes, labels), and
    then asked by decision_function, predict or kneighbors.

    PROGRAM reads a JSON object from each line of its input. Its "prototypes" and "queries" are rows
    of hexadecimal floats in strings, and its "labels" are ±1. It answers each with a JSON array of
    n numbers on one line, and flushes.
    """
    from soi_verified.testing.candidate import Function, Program, is_function_name
    from soi_verified.testing.cases.checks import select
    from soi_verified.testing.engine import run_checks
    from soi_verified.testing.options import Options

    options = Options(
        returns=returns,
        dtype=dtype,
        metric=metric,
        ties=ties,
        levels=level or (),
        skip=skip or (),
        max_dimension=max_dimension,
        seed=seed,
        timeout=timeout,
    )
    checks = select(options, only or ())
    is_function = len(candidate) == 1 and is_function_name(candidate[0])
    runner = Function(candidate[0], options) if is_function else Program(candidate, options)
    with progress("checking", len(checks)) as advance:
        report = run_checks(runner, checks, advance)
    if as_json:
        print_json(report.to_json())
    else:
        print(report.to_text(), flush=True)
    raise typer.Exit(Status.HOLDS if report.passed else Status.DOES_NOT_HOLD)
