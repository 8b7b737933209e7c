"""The `soi` command. Each subcommand imports what it needs only when it runs."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from soi_verified.cli.console import Status
from soi_verified.errors import InputError, MissingExtraError

COMMANDS = ["verify", "explain", "prove", "predict", "check", "vectors", "bound", "risk"]

app = typer.Typer(
    help="Check two papers on prototype classifiers, test an implementation, or prove a formula."
    "\n\nExit status: 0 holds, 1 does not hold, 2 bad input, 3 undecided.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def options() -> None:
    pass


for name in COMMANDS:
    if find_spec(f"soi_verified.cli.{name}"):
        module = import_module(f"soi_verified.cli.{name}")
        app.command(name, context_settings=getattr(module, "SETTINGS", None))(module.command)


def main() -> None:
    try:
        app(prog_name="soi")
    except (InputError, MissingExtraError) as error:
        _fail(str(error), Status.BAD_INPUT)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", Status.BAD_INPUT)
    except MemoryError:
        _fail("out of memory", Status.UNDECIDED)


def _fail(message: str, status: Status) -> None:
    print(f"soi: {message}", file=sys.stderr)
    sys.exit(status)
