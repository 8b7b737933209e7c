"""`soi vectors`: write test vectors for suites that have no Python."""

from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli.commands.check import Seed
from soi_verified.files.streams import check_outputs, replacing


def command(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    dtype: Annotated[
        str, typer.Option(metavar="float64|float32", help="Of the coordinates.")
    ] = "float64",
    metric: Annotated[
        str, typer.Option(metavar="NAME", help="euclidean, manhattan or chebyshev.")
    ] = "euclidean",
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="extreme|integers", help="Add harder cases. Repeatable."),
    ] = None,
    large: Annotated[bool, typer.Option("--large", help="Include the large cases.")] = False,
    seed: Seed = 0,
    schema: Annotated[
        bool, typer.Option("--schema", help="Write the JSON Schema instead.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The output is always JSON.")] = False,
) -> None:
    """Write test vectors: inputs with exact answers, as JSON."""
    check_outputs([output], [])
    from soi_verified.testing import vectors
    from soi_verified.testing.options import Options

    options = Options(dtype=dtype, metric=metric, levels=level or (), seed=seed)
    text = vectors.schema() if schema else vectors.document(options, large)
    if output is None:
        # Unbuffered output hides a write that was cut short, until the next one fails.
        print(text.removesuffix("\n"))
        return
    with replacing(output) as scratch:
        scratch.write_text(text, encoding="utf-8")
