"""Printing figures that are already rounded, alone and in aligned columns."""

from collections.abc import Sequence
from decimal import Decimal


def as_number(value: Decimal) -> float | str:
    """For JSON. Past the range of a float, which would not keep its digits, it is text."""
    return float(value) if abs(value.adjusted()) < 300 else str(value)


def as_text(value: Decimal) -> str:
    number = as_number(value)
    return f"{number:,.6g}" if isinstance(number, float) else number.lower()


def print_grid(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
