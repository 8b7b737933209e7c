"""Printing figures that are already rounded, alone and in aligned columns."""

from collections.abc import Sequence
from decimal import Decimal

from rich.console import Console
from rich.table import Table


def as_number(value: Decimal) -> float | str:
    """For JSON. Past the range of a float, which would not keep its digits, it is text."""
    return float(value) if abs(value.adjusted()) < 300 else str(value)


def as_text(value: Decimal) -> str:
    number = as_number(value)
    return f"{number:,.6g}" if isinstance(number, float) else number.lower()


def print_grid(rows: Sequence[Sequence[str]]) -> None:
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    for line in Console(width=10**6, markup=False, emoji=False).render_lines(grid, pad=False):
        print("".join(segment.text for segment in line).rstrip())
