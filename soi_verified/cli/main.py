"""The `soi` command. Each subcommand imports what it needs only when it runs."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from soi_verified.cli import commands
from soi_verified.cli.console import Status
from soi_verified.cli.memory import memory_cap, run_under
from soi_verified.errors import InputError, MissingExtraError

app = typer.Typer(
    help="Check two papers on prototype classifiers, test an implementation, or prove a formula."
    "\n\nExit status: 0 holds, 1 does not hold, 2 bad input, 3 undecided.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("soi-verified"))
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Give each failure one line and its status. Status 1 is kept for "does not hold"."""

    @wraps(command)
    def run(*args: Any, **options: Any) -> None:
        try:
            try:
                command(*args, **options)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(128 + signal.SIGPIPE) from None
        except (InputError, MissingExtraError) as error:
            _fail(str(error), Status.BAD_INPUT)
        except OSError as error:
            _discard_output()
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}", Status.BAD_INPUT)
        except MemoryError:
            _fail("out of memory", Status.UNDECIDED)

    return run


def _discard_output() -> None:
    """Python would otherwise try again to write it as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: Status) -> None:
    print(f"soi: {message}", file=sys.stderr)
    raise typer.Exit(status)


for name in (found.name for found in iter_modules(commands.__path__)):
    module = import_module(f"{commands.__name__}.{name}")
    settings = getattr(module, "SETTINGS", None)
    app.command(name, context_settings=settings)(_reporting_errors(module.command))


def main() -> None:
    if sys.stdout is None:
        print("soi: standard output is closed", file=sys.stderr)
        sys.exit(Status.BAD_INPUT)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Termination then unwinds as Ctrl-C does, which stops the children and removes scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if cap := memory_cap():
        run_under(cap, lambda: app(prog_name="soi"))
    try:
        app(prog_name="soi")
    except Exception as error:
        if os.environ.get("SOI_TRACEBACK"):
            traceback.print_exc()
        print(f"soi: internal error, so nothing is decided: {error!r}", file=sys.stderr)
        sys.exit(Status.UNDECIDED)
