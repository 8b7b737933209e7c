"""`soi verify`: check the claims of both papers."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from soi_verified.cli.console import JsonFlag, print_json, progress
from soi_verified.cli.output.verdicts import exit_status, print_outcome
from soi_verified.errors import InputError
from soi_verified.files.streams import replacing

if TYPE_CHECKING:
    from soi_verified.ledger.claim import Claim


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID-OR-PREFIX]...", help="By default, every claim."),
    ] = None,
    as_json: JsonFlag = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the solver's leaves as SMT-LIB files.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of the property tests and simulations.")] = 0,
    examples: Annotated[
        int | None, typer.Option(min=1, help="Examples to draw for each claim.  [default: 50]")
    ] = None,
    require_coq: Annotated[
        bool, typer.Option("--require-coq", help="Fail if Coq is not installed.")
    ] = False,
    no_coq: Annotated[
        bool, typer.Option("--no-coq", help="Do not use Coq, even if it is installed.")
    ] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Have Coq check every proof of the kernel again.")
    ] = False,
    export_coq: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Replay, and write the whole Coq development."),
    ] = None,
    list_only: Annotated[
        bool, typer.Option("--list", help="Show the claims, and check nothing.")
    ] = False,
) -> None:
    """Check the claims of both papers. Exits 0 if each has its recorded verdict."""
    from soi_verified.ledger.result import Options
    from soi_verified.suite.run import plan, run
    from soi_verified.suite.selection import select

    claims, options = select(names or []), Options(seed, examples or Options.examples)
    if list_only:
        _print_list(claims, as_json)
        return
    if require_coq and (no_coq or shutil.which("coqc") is None):
        raise InputError("--require-coq needs coqc on the PATH, and does not go with --no-coq")
    if replay := replay or export_coq is not None:
        from soi_verified.suite.replaying import prepare_replay, with_replay

        if no_coq:
            raise InputError("--replay and --export-coq do not go with --no-coq")
        prepare_replay(export_coq)
    with ExitStack() as outputs:
        # Opened first, so that a place that cannot be written is reported before the work.
        page = outputs.enter_context(replacing(html)) if html else None
        if export:
            export.mkdir(parents=True, exist_ok=True)
        jobs = plan(claims, options, coq=not no_coq)
        with progress("Checking", len(jobs)) as advance:
            outcome = run(claims, options, jobs, advance)
        if require_coq and outcome.coq is not None and not outcome.coq.available:
            raise InputError(f"--require-coq needs Coq 8.16 or later, not {outcome.coq.version}")
        if replay:
            outcome = with_replay(outcome, export_coq, progress)
        if page:
            from soi_verified.report.page import render

            page.write_text(render(outcome), encoding="utf-8")
    if export:
        for name, script in outcome.scripts().items():
            with replacing(export / name) as scratch:
                scratch.write_text(script)
    if as_json:
        print_json(outcome.to_json())
    else:
        print_outcome(outcome)
    raise typer.Exit(exit_status(outcome.claims))


def _print_list(claims: "list[Claim]", as_json: bool) -> None:
    if as_json:
        keys = ("id", "where", "summary", "expected")
        print_json({"claims": [{key: getattr(claim, key) for key in keys} for claim in claims]})
        return
    for claim in claims:
        mark = f"[{claim.finding.kind.label}] " if claim.finding else ""
        print(f"{claim.id} ({claim.where}): {mark}{claim.sentence}")
