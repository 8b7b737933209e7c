"""Tables as CSV, in which users' text stays text."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

_BLOCK_ROWS = 2**16
_FORMULA = r"^[=+\-@\t\r]"
_SIGNED = r"^[-+]?[\d.]+([eE][-+]?\d+)?$"


def spreadsheet_text(cells: pl.Series) -> pl.Series:
    """A spreadsheet would run text that begins like a formula."""
    risky = (cells.str.contains(_FORMULA) & ~cells.str.contains(_SIGNED)).fill_null(False)
    return ("'" + cells).zip_with(risky, cells) if risky.any() else cells


def csv_parts(columns: Mapping[str, Any], identifiers: Mapping[str, pl.Series]) -> Iterator[str]:
    """The columns, and after them the identifiers of the rows."""
    cells = [*columns.values(), *map(spreadsheet_text, identifiers.values())]
    names = spreadsheet_text(pl.Series([*columns, *identifiers]))
    frame = pl.DataFrame({str(place): column for place, column in enumerate(cells)})
    yield pl.DataFrame([names.to_list()], orient="row").write_csv(include_header=False)
    for block in frame.iter_slices(_BLOCK_ROWS):
        yield block.write_csv(include_header=False)
