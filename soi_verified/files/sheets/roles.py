"""Which columns of a sheet are coordinates, which is the label, and which identify the rows."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.sheets import HEAD, NUMBER, Sheet
from soi_verified.oracle.points import columns as by_name
from soi_verified.oracle.points.columns import MANY_ROWS, key

LABEL_NAMES = ("label", "labels", "class", "target", "label_id", "class_id")

Label = int | str
TRUE: set[Label] = {1, "true"}
FALSE: set[Label] = {-1, 0, "false"}

_WHOLE = re.compile(r"[-+]?\d{1,18}([.,]0*)?(e[-+]?0+)?")
_RANGE = re.compile(r"(\d{1,9})(?:(-|:|\.\.)(\d{0,9}))?")


def label_key(text: str) -> Label:
    """What two spellings of one label share: 1, +1 and 1.0, or Cat and cat."""
    plain = (
        unicodedata.normalize("NFKD", text).strip().removesuffix(".").casefold().replace("−", "-")
    )
    plain = re.sub("^'(?=[-=+@])", "", plain)  # As it is written for spreadsheets.
    return int(re.split("[.,e]", plain)[0]) if _WHOLE.fullmatch(plain) else plain


@dataclass(frozen=True)
class Roles:
    columns: list[int]
    header: list[str] | None
    coordinates: list[int]
    label: int | None
    identifiers: list[int]

    @property
    def names(self) -> list[str] | None:
        return self.header and [self.header[column] for column in self.coordinates]

    @property
    def label_name(self) -> str | None:
        return self.header[self.label] if self.header and self.label is not None else None

    @property
    def unused(self) -> list[int]:
        return sorted(set(self.columns) - {*self.coordinates, self.label, *self.identifiers})

    def __str__(self) -> str:
        label = [] if self.label is None else [self.label]
        parts = {"coordinates": self.coordinates, "label": label, "identifiers": self.identifiers}
        parts["not used"] = self.unused
        names = {i: (self.header and self.header[i]) or i + 1 for i in range(self.columns[-1] + 1)}
        return "; ".join(
            f"{role}: {by_name.listed([names[column] for column in columns])}"
            for role, columns in parts.items()
            if columns
        )


def first_roles(
    sheet: Sheet, label_column: str | None, picks: str | None, *, labelled: bool, named: bool
) -> Roles:
    """Those of a run's first file. Points are `named` if each is a word or a matrix's row."""
    picked = _pick(sheet, picks.split(",")) if picks else []
    label = _pick(sheet, [label_column])[0] if label_column else None
    if label in picked:
        raise InputError(f"column {sheet.name(label)} cannot be both the label and a coordinate")
    if label is None:
        label = _find_label(sheet, _without(sheet.columns, picked), required=labelled, named=named)
    identifiers = _identifiers(sheet, [*picked, label])
    coordinates = picked or _without(sheet.columns, [label, *identifiers])
    if named and not coordinates and identifiers:
        coordinates = [identifiers.pop()]
    elif not coordinates:
        raise InputError(f"there is no column of coordinates{' beside the label' * labelled}")
    elif not picked and not named and not isinstance(sheet.cells, np.ndarray):
        _check_identifiers(sheet, coordinates, label)
    return Roles(sheet.columns, sheet.header, coordinates, label, identifiers)


def matching_roles(
    sheet: Sheet,
    like: Roles,
    classes: set[Label],
    label_column: str | None,
    *,
    labelled: bool,
    named: bool,
) -> Roles | None:
    """Those of a later file, or None if it has no room for the first file's coordinates."""
    coordinates = by_name.match(like.names, sheet.header) if like.names and sheet.header else []
    rest = _without(sheet.columns, coordinates)
    wanted = like.label_name or label_column or ""
    inherited = [i for i in rest if sheet.header and key(sheet.header[i]) == key(wanted) != ""]
    if labelled and label_column and like.names and sheet.header and not inherited:
        raise InputError(f"no column is named {wanted!r}")
    label = next(iter(inherited or _conventional(sheet, rest)), None)
    identifiers = _identifiers(sheet, [*coordinates, label])
    rest = _without(rest, [label, *identifiers])
    if not coordinates and label is None and len(rest) == len(like.coordinates) + 1:
        label = _only_text(sheet, [] if named else rest)
        rest = _without(rest, [label])
    if coordinates and labelled and label is None:
        if not (candidates := list(filter(sheet.is_text, rest)) or rest):
            raise InputError("there is no column of labels")
        label = _sole_label(sheet, candidates)
    elif not coordinates and len(rest) == len(like.coordinates):
        coordinates = rest if label is not None or not labelled else []
    elif not coordinates:
        coordinates, label = _by_position(sheet, rest, like, classes, labelled=labelled)
    if not coordinates:
        return None
    return Roles(sheet.columns, sheet.header, coordinates, label, identifiers)


def _by_position(
    sheet: Sheet, rest: list[int], like: Roles, classes: set[Label], *, labelled: bool
) -> tuple[list[int], int | None]:
    """The columns stand as in the first file, or else the label follows the coordinates."""
    layouts: dict[tuple[int, ...], int | None] = {}
    if len(sheet.columns) == len(like.columns):
        here: dict[int | None, int] = dict(zip(like.columns, sheet.columns, strict=True))
        layouts[tuple(here[column] for column in like.coordinates)] = here.get(like.label)
    if len(rest) == len(like.coordinates) + 1:
        layouts[tuple(rest[:-1])] = rest[-1]

    def holds_labels(column: int | None) -> bool:
        if column is None or sheet.is_text(column) or (labelled and len(layouts) == 1):
            return column is not None or not labelled
        known = classes | TRUE | FALSE if classes and classes <= TRUE | FALSE else classes
        cells = filter(NUMBER.fullmatch, sheet.text(column).drop_nulls().unique())
        return all(label_key(cell) in known for cell in cells)

    fitting = [(list(columns), label) for columns, label in layouts.items() if holds_labels(label)]
    if len(fitting) > 1:
        raise InputError("its columns may stand in either of two orders: give it a header")
    return fitting[0] if fitting else ([], None)


def _pick(sheet: Sheet, picks: list[str]) -> list[int]:
    """Names, in the order given, or else numbers and ranges from 1, in the file's order."""
    picks = [pick.strip() for pick in picks]
    ranges = [_RANGE.fullmatch(pick) for pick in picks if pick not in (sheet.header or [])]
    if len(ranges) < len(picks) or not all(ranges):
        if not sheet.header:
            raise InputError(f"no column is named {picks[0]!r}: with no header, give numbers")
        return by_name.match(picks, sheet.header)
    picked: set[int] = set()
    for found in filter(None, ranges):
        count = sheet.columns[-1] + 1
        first, last = int(found[1]), int(found[3] or (count if found[2] else found[1]))
        if not 1 <= first <= last <= count:
            raise InputError(f"there is no column {found[0]}: they are numbered 1 to {count}")
        picked.update(range(first - 1, last))
    return sorted(picked)


def _find_label(sheet: Sheet, columns: list[int], *, required: bool, named: bool) -> int | None:
    """The column with a conventional name, or the only one of text, or else the last."""
    if conventional := _conventional(sheet, columns):
        return _sole_label(sheet, _with_rivals(sheet, conventional[0], conventional))
    plain = _without(columns, _identifiers(sheet, []))
    text = _only_text(sheet, [] if named else plain)
    # Other text needs --positive, which confirms the column.
    if not required or (text is not None and not _is_binary(sheet, text)):
        return text
    if not plain:
        raise InputError("there is no column of labels")
    label = plain[-1] if text is None else text
    if not sheet.header:
        # Many published files have the label first.
        several = sheet.delimiter and not named and sheet.text(label).n_unique() > 2
        columns = plain[:1] if several and not _is_binary(sheet, label) else plain[-1:]
    return _sole_label(sheet, _with_rivals(sheet, label, columns))


def _is_binary(sheet: Sheet, column: int) -> bool:
    cells = sheet.text(column).drop_nulls().unique().head(HEAD)
    return set(map(label_key, cells)) <= TRUE | FALSE


def _only_text(sheet: Sheet, columns: list[int]) -> int | None:
    text = [column for column in columns if sheet.holds_strings(column) and sheet.is_text(column)]
    return text[0] if len(text) == 1 else None


def _with_rivals(sheet: Sheet, label: int, columns: list[int]) -> list[int]:
    """The label, and those of the columns that could as well be it."""
    identifiers = _identifiers(sheet, [])

    def rival(column: int) -> bool:
        if sheet.column(column).dtype == pl.Boolean:
            return True
        head = sheet.numbers(column, HEAD)
        if head is None or (head % 1).any() or (values := sheet.numbers(column)) is None:
            return False
        distinct = np.unique(values).tolist()
        if distinct in ([0, 1], [-1, 1]) and column not in identifiers:
            return True
        return 2 <= len(distinct) <= min(len(values) / 2, max(2, sheet.text(label).n_unique()))

    return [column for column in sorted({*columns, label}) if column == label or rival(column)]


def _sole_label(sheet: Sheet, candidates: list[int]) -> int:
    if len(candidates) > 1:
        listed = " or ".join(map(sheet.name, [*candidates[:-1][:4], candidates[-1]]))
        raise InputError(f"the labels may be in {listed}: choose with --label-column")
    return candidates[0]


def _check_identifiers(sheet: Sheet, coordinates: list[int], label: int | None) -> None:
    def identifies(column: int) -> bool:
        values = sheet.numbers(column, HEAD)
        return values is not None and by_name.could_identify(values)

    def numbers(column: int) -> NDArray[np.float64] | None:
        return None if column == label else sheet.numbers(column)

    first, *others = coordinates
    try:
        if sheet.header:
            by_name.check_identifiers(sheet.header, numbers)
        elif others and identifies(first):
            apart = label is not None and first < label < others[0]
            if apart or (len(sheet.cells) >= MANY_ROWS and not any(map(identifies, others))):
                raise InputError(f"column {first + 1} may be a coordinate or an identifier")
    except InputError as error:
        span = f"{others[0] + 1}-{others[-1] + 1}" if others and not sheet.header else "A,B"
        raise InputError(f"{error}. Choose the coordinates, as in --columns {span}") from None


def _conventional(sheet: Sheet, columns: list[int]) -> list[int]:
    keys = {key(sheet.header[column]): column for column in columns} if sheet.header else {}
    return [keys[key(name)] for name in LABEL_NAMES if key(name) in keys]


def _identifiers(sheet: Sheet, taken: list[int | None]) -> list[int]:
    named = set(by_name.identifiers(sheet.header or [])) - set(taken)
    return [column for column in sheet.columns if column in named]


def _without(columns: list[int], taken: list[int] | list[int | None]) -> list[int]:
    return sorted(set(columns).difference(taken))
