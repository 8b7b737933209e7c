"""`soi explain`: one claim's statement and derivation."""

from typing import Annotated

import typer

from soi_verified.cli.console import JsonFlag, print_json
from soi_verified.cli.output.verdicts import exit_status


def command(
    claim: Annotated[str, typer.Argument(metavar="ID", help="As `soi verify --list` shows it.")],
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check one claim, and show its statement, its derivation and what it rests on."""
    from soi_verified.suite.api import explain
    from soi_verified.suite.writing import as_latex, as_text

    explanation = explain(claim)
    if as_json:
        print_json(explanation.to_json())
    else:
        print(as_latex(explanation) if latex else as_text(explanation))
    raise typer.Exit(exit_status([explanation.result]))
