"""The table in delimited text as people save it: below its titles, and its header if it has one."""

import json
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, takewhile
from pathlib import Path

import numpy as np
import polars as pl

from soi_verified.errors import InputError
from soi_verified.files.sheets import HEAD, MISSING, NUMBER, Sheet
from soi_verified.files.streams import note
from soi_verified.oracle.points.columns import key

MAX_COLUMNS = 100_000
BLOCK_SIZE = 2**22

_NOT_BLANK = re.compile(r'[^\s,;|"][^\n]*')
_QUOTED = r'"[^"\n]*"'
_OTHER_FORMATS = {
    "an ARFF file": re.compile(r"(?im)^@attribute\s"),
    "a LIBSVM file": re.compile(r"(?m)^[-+]?[\d.]+( +qid:\d+)?( +\d+:[-+.\deE]+)+ *$"),
}

Rows = list[list[str]]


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
    for end in ("\r\r\n", "\r\n", "\r") if "\r" in text else ():
        text = text.replace(end, "\n")
    return text.removeprefix("\ufeff")


def read_sheet(
    path: Path,
    text: str,
    names: Collection[str] = (),
    label_names: Collection[str] = (),
    *,
    delimiter: str | None = None,
    words: bool = False,
) -> Sheet:
    """A line is the header if it holds all of `names`, or one of `label_names`.

    Failing that, it is the first full line of text above the numbers, unless points are `words`.
    """
    found = list(islice(_NOT_BLANK.finditer(text), HEAD))
    starts = [text.rfind("\n", 0, match.start()) + 1 for match in found]
    if not (
        lines := [text[start : match.end()] for start, match in zip(starts, found, strict=True)]
    ):
        raise InputError(f"{path}: the file is empty")
    for kind, pattern in _OTHER_FORMATS.items():
        if any(map(pattern.match, lines)):
            raise InputError(f"{path}: this is {kind}. Save it as CSV")
    delimiter = delimiter or _delimiter(lines, words=words)
    rows = _head(path, lines, delimiter)
    numeric = [row for row in rows if any(map(_is_value, row))] or rows
    width = Counter(map(len, numeric)).most_common(1)[0][0]

    first = 0 if words else _first_data(rows, width)
    at = _named_header(rows, first, width, list(names), label_names)
    named = at is not None
    if at is None and words:
        at = 0 if _heads_numbers(rows) else None
    elif at is None:
        full = (i for i in range(first) if len(rows[i]) >= width and all(rows[i][1:]))
        at = next(full, first - 1 if first and len(rows[first - 1]) == width - 1 > 1 else None)
    if at is None and first == len(rows):
        raise InputError(f"{path}: no line holds numbers")
    for line, start in zip(lines[: first if at is None else at], starts, strict=False):
        note(f"{path}, line {_line_at(text, start)} is read as a title: {line[:60]!r}")

    header, first = (None, first) if at is None else (rows[at], at + 1)
    if header and len(header) == width - 1 and first < len(rows):
        # R writes no name over its row names, and quotes them.
        column = [row[0] for row in rows[first:]]
        if not (lines[first].startswith('"') or (named and all(map(str.isdigit, column)))) or len(
            set(column)
        ) < len(column):
            place = f"{path}, line {_line_at(text, starts[first - 1])}"
            raise InputError(f"{place} has one cell too few for a header. Name every column")
        header = ["", *header]
    width = len(header) if header else width
    cells, numbers = _body(path, text, [*starts, len(text)][first], delimiter, width)
    used = [i for i, nulls in enumerate(cells.null_count().row(0)) if nulls < len(cells)]
    used = sorted({*used, *(i for i, name in enumerate(header or []) if name)})
    return Sheet(path, cells, used, header, numbers, delimiter)


def _delimiter(lines: list[str], *, words: bool) -> str:
    """The first candidate that at least half of the rows hold. A comma may be a decimal comma."""
    bare = [re.sub(_QUOTED, "0", line).strip() for line in lines]
    rows = bare if words else [line for line in bare if re.search(r"\d", line)] or bare
    rows = rows[len(rows) // 2 :]  # Titles come first, so the later rows say more.
    candidates = "\t;|," if words else "\t;|, "
    return next((c for c in candidates if 2 * sum(c in row for row in rows) >= len(rows)), ",")


def _head(path: Path, lines: list[str], delimiter: str) -> Rows:
    """The cells of the first lines, without the empty ones at their ends."""
    # NumPy's savetxt writes its header as a comment, and a title may hold a lone quotation mark.
    lines = [line.removeprefix("# ").rstrip(delimiter) for line in lines]
    lines = [line.replace('"', "") if line.count('"') % 2 else line for line in lines]
    if (width := max(_widths(lines, delimiter))) > MAX_COLUMNS:
        raise InputError(f"{path}: a table may have at most {MAX_COLUMNS:,} columns")
    rows = _split(path, "\n".join(lines), delimiter, width, 1).fill_null("").rows()
    return [list(row[: len(row) - len(list(takewhile("".__eq__, row[:0:-1])))]) for row in rows]


def _body(
    path: Path, text: str, start: int, delimiter: str, width: int
) -> tuple[pl.DataFrame, np.typing.NDArray[np.intp]]:
    """The rows that are not blank, and the line of each."""
    blocks: list[pl.DataFrame] = []
    line = first = _line_at(text, start)
    while start < len(text) or not blocks:
        # Each column costs some time in each block, so a wide table has larger blocks.
        end = text.find("\n", start + BLOCK_SIZE * (1 + width // 256)) + 1 or len(text)
        blocks.append(_split(path, text[start:end].removesuffix("\n"), delimiter, width, line))
        start, line = end, line + len(blocks[-1])
    cells = pl.concat(blocks, rechunk=False)
    if not all(cells.null_count().row(0)):
        return cells, np.arange(first, line)
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return cells.filter(filled), np.flatnonzero(filled.to_numpy()) + first


def _split(path: Path, body: str, delimiter: str, width: int, line: int) -> pl.DataFrame:
    """A row of cells for each line, of which the first has this number."""
    count = body.count("\n") + 1
    if delimiter == " " and ("  " in body or "\n " in body or body.startswith(" ")):
        body = re.sub(r"(?m)^ +| +(?= )", "", body)
    elif delimiter != " " and '"' in body and (' "' in body or '" ' in body):
        body = re.sub(rf"(?<! ) *({_QUOTED}) *", r"\1", body)
    # A first row of empty cells fixes the width.
    content = f"{delimiter * width}\n{body}\n".encode()

    def read(*, checked: bool) -> pl.DataFrame | None:
        try:
            cells = pl.read_csv(
                content,
                has_header=False,
                separator=delimiter,
                infer_schema=False,
                truncate_ragged_lines=checked,
            )
        except pl.exceptions.PolarsError:
            return None
        fits = len(cells) == count + 1 and (checked or cells[:, width].null_count() > count)
        return cells[1:, :width] if fits else None

    if (cells := read(checked=False)) is None:
        _check_lines(path, body.split("\n"), delimiter, width, line)
        if (cells := read(checked=True)) is None:
            raise InputError(f"{path}, from line {line}: a quotation mark is out of place")
    if not body.isascii() or any(c in body for c in set(' \t"\x0b\x0c') - {delimiter}):
        return cells.select(pl.all().str.strip_chars().replace("", None))
    return cells


def _check_lines(path: Path, lines: list[str], delimiter: str, width: int, first: int) -> None:
    for number, (line, cells) in enumerate(
        zip(lines, _widths(lines, delimiter), strict=True), first
    ):
        if line.count('"') % 2:
            raise InputError(f"{path}, line {number}: a quotation mark is not closed")
        if cells > width:
            raise InputError(
                f"{path}, line {number}, column {width + 1}: "
                f"this row has {cells} cells, but the table has {width} columns"
            )


def _widths(lines: list[str], delimiter: str) -> list[int]:
    bare = pl.Series(lines).str.replace_all('""', "").str.replace_all(_QUOTED, "0")
    bare = bare.str.strip_chars_end(f"{delimiter} \t")
    return (bare.str.count_matches(delimiter, literal=True) + 1).to_list()


def _named_header(
    rows: Rows, first: int, width: int, names: list[str], label_names: Collection[str]
) -> int | None:
    """Among the rows down to the first that may be data."""
    for index, row in enumerate(rows[: first + 1]):
        values, keys = list(filter(_is_value, row)), set(map(key, row))
        # pandas names columns 0, 1, 2, … by default, and its rows too. But 1,0 is a point.
        indexed = not row[0] and _counts(values) and _counts([r[0] for r in rows[index + 1 :]])
        wanted = values == names if _counts(names) else keys.issuperset(map(key, names))
        # Beside numbers, a word such as target may be a label.
        words = keys.intersection(map(key, ["label"] if values else label_names))
        labelled = words and len(row) >= max(2, width - 1) and not _recurs(rows, index)
        if indexed or labelled or (names and wanted and set(values) <= set(names)):
            return index
    return None


def _first_data(rows: Rows, width: int) -> int:
    for index, row in enumerate(rows):
        numeric = (_is_value(cell) or cell.lstrip("-+−.")[:1].isdigit() for cell in row)
        if _is_value(row[0]) or (len(row) >= width and (any(numeric) or _recurs(rows, index))):
            return index
    return len(rows)


def _recurs(rows: Rows, index: int) -> bool:
    """Whether the row's last cell comes again below it, as a label does and a name does not."""
    row = rows[index]
    return any(other[len(row) - 1 :] == row[-1:] and other != row for other in rows[index + 1 :])


def _heads_numbers(rows: Rows) -> bool:
    numeric = [len(row) > 1 and _is_value(row[-1]) for row in rows]
    return len(rows) > 1 and not numeric[0] and all(numeric[1:])


def _counts(cells: list[str]) -> bool:
    return bool(cells) and cells == list(map(str, range(len(cells))))


def _is_value(cell: str) -> bool:
    """A number, or a mark for a missing one. Neither names a column."""
    return bool(NUMBER.fullmatch(cell) or MISSING.fullmatch(cell))


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
