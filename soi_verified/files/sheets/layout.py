"""Finding the table in delimited text as people save it: the delimiter, titles and header."""

import csv
import json
import re
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

from soi_verified.errors import InputError
from soi_verified.files.sheets import Sheet, split_line

LABEL_NAMES = ("label", "labels", "class", "target")

MAX_COLUMNS = 100_000

_HEAD_LINES = 200
_DELIMITERS = "\t;|,"
_NOT_BLANK = re.compile(r'[^\s,;|"][^\n]*')
_QUOTED = re.compile(r'"[^"]*"')
# A number, a damaged one, or a mark for a missing one. None of these names a column.
_NUMERIC = re.compile(r"[-+−(.]*\d[-+−\d.,/()e\s]*|[-+]?(nan|inf|infinity)|n/?a|null|#\S+[!?]|#n/a")


def note(message: str) -> None:
    print(f"soi: note: {message}", file=sys.stderr)


def decode(path: Path, content: bytes, encoding: str | None) -> str:
    try:
        text = content.decode(encoding or json.detect_encoding(content))
    except LookupError:
        raise InputError(f"--encoding: {encoding!r} is not a known encoding") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not {error.encoding} text. "
            "Save the file as UTF-8, or give --encoding (such as cp1252)"
        ) from None
    if "\0" in text:
        raise InputError(f"{path}: this is a binary file, not text")
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def find_sheet(
    path: Path,
    text: str,
    *,
    names: Sequence[str] = (),
    label_names: Collection[str] = LABEL_NAMES,
    delimiter: str | None = None,
    words: bool = False,
) -> Sheet:
    """A line is the header if it holds all of `names`, or one of `label_names`.

    Failing that, it is the first full line of text above the numbers, unless points are `words`.
    """
    starts, lines = _head(text)
    if not lines:
        raise InputError(f"{path}: the file is empty")
    delimiter = delimiter or _delimiter(lines, words=words)
    try:
        # NumPy's savetxt writes its header as a comment.
        rows = [split_line(line.removeprefix("# "), delimiter) for line in lines]
    except csv.Error as error:
        raise InputError(f"{path}: this is not a table ({error})") from None
    numeric = [row for row in rows if any(map(_is_numeric, row))] or rows
    width = Counter(map(len, numeric)).most_common(1)[0][0]
    if width > MAX_COLUMNS:
        raise InputError(f"{path}: a table may have at most {MAX_COLUMNS:,} columns")

    # Any word might be a point, so among words only the first line can be a header.
    at = _named_header(rows[:1] if words else rows, names, label_names, width)
    first = 0 if words else _first_data(rows, width)
    if at is None:
        at = next((i for i in range(first) if len(rows[i]) >= width and all(rows[i][1:])), None)
    if at is None and first == len(rows):
        raise InputError(f"{path}: no line holds numbers")
    header, titles = (None, first) if at is None else (rows[at], at)
    for line, start in zip(lines[:titles], starts, strict=False):
        note(f"{path}, line {_line_at(text, start)} is read as a title: {line[:60]!r}")
    if at is not None and all(map(_is_numeric, rows[at])):
        note(f"{path}, line {_line_at(text, starts[at])} is read as the names of the columns")

    first = first if at is None else at + 1
    width = len(header) if header else width
    filled = {i for row in [header or [], *rows[first:]] for i, c in enumerate(row[:width]) if c}
    return Sheet(path, text, [*starts, len(text)][first], delimiter, header, sorted(filled))


def _head(text: str) -> tuple[list[int], list[str]]:
    """Where the first lines that are not blank begin, and those lines."""
    found = list(islice(_NOT_BLANK.finditer(text), _HEAD_LINES))
    starts = [text.rfind("\n", 0, match.start()) + 1 for match in found]
    return starts, [text[start : match.end()] for start, match in zip(starts, found, strict=True)]


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _delimiter(lines: list[str], *, words: bool) -> str:
    """The first candidate that at least half of the rows hold. A comma may be a decimal comma."""
    bare = [_QUOTED.sub("0", line).strip() for line in lines]
    # Titles come first, so the later rows say more.
    rows = bare if words else [line for line in bare if re.search(r"\d", line)] or bare
    rows = rows[len(rows) // 2 :]
    for candidate in _DELIMITERS + ("" if words else " "):
        if 2 * sum(candidate in row for row in rows) >= len(rows):
            return candidate
    return ","


def _is_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell.casefold()) is not None


def _may_be_numeric(cell: str) -> bool:
    return _is_numeric(cell) or cell.lstrip("-+−.")[:1].isdigit()


def _named_header(
    rows: list[list[str]], names: Sequence[str], label_names: Collection[str], width: int
) -> int | None:
    for index, row in enumerate(rows):
        cells = {cell.casefold() for cell in row}
        numbers = [cell for cell in row if _is_numeric(cell)]
        # pandas names columns 0, 1, 2, … by default.
        counted = numbers == list(map(str, range(len(numbers)))) and "label" in cells
        if names and (numbers == list(names) if numbers else cells.issuperset(names)):
            return index
        if (
            len(row) >= max(2, width)
            and not cells.isdisjoint(label_names)
            and (not numbers or counted)
        ):
            return index
        if _is_numeric(row[0]):
            break
    return None


def _first_data(rows: list[list[str]], width: int) -> int:
    for index, row in enumerate(rows):
        if _is_numeric(row[0]) or (len(row) >= width and any(map(_may_be_numeric, row))):
            return index
    return len(rows)
