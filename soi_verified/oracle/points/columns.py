"""Columns by name: the one matching that files and data frames both go through."""

import re
import reprlib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.points.arrays import has, unnested

Floats = NDArray[np.float64]

MANY_ROWS = 10
"""Fewer whole numbers than this may well differ by chance."""

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_THING = "(row|record|sample|case|subject|patient|user|customer|client|passenger|item|serial)"
_IDENTIFIER = re.compile(
    rf"(.+ )?(id|uuid|guid|identifier)( \d+)?|id (no|nr|num|number|code)|{_THING}id"
    r"|(index|idx)|unnamed \d+( \d+)?|(index )?level 0|row ?(names?|no|nr|num|number|index)"
)
_MAY_IDENTIFY = re.compile(
    rf".*id|id .*|(.* )?(no|nr|num|number|key|code|name)|{_THING}|obs|seqn?|mrn|accession|nº"
)


def key(name: str) -> str:
    """What two spellings of one name share. Only between digits does punctuation count."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[\s!-/:-@\[-`{-~–—]+", " ", plain)) or plain


def match(wanted: Sequence[str], header: Sequence[str]) -> list[int]:
    """The place in the header of each wanted name."""
    if list(wanted) == list(header):
        return list(range(len(header)))
    exact, alike = defaultdict(list), defaultdict(list)
    for place, name in enumerate(header):
        exact[name].append(place)
        alike[key(name)].append(place)
    taken: dict[int, str] = {}
    for name in wanted:
        if not (places := exact[name] or alike[key(name)]):
            raise InputError(f"no column is named {name!r}: there are {listed(header)}")
        if len(places) > 1:
            raise InputError(f"{name!r} may be any of {listed([header[i] for i in places])}")
        if places[0] in taken:
            raise InputError(f"{taken[places[0]]!r} and {name!r} are both {header[places[0]]!r}")
        taken[places[0]] = name
    return list(taken)


def listed(names: Sequence[Any]) -> str:
    shown = list(map(repr, names if len(names) <= 8 else [*names[:4], names[-1]]))
    if len(names) > 8:
        shown.insert(4, f"… ({len(names) - 5:,} more)")
    return ", ".join(name if len(name) < 60 else reprlib.repr(name[1:-1]) for name in shown)


def identifiers(header: Sequence[str]) -> list[int]:
    """The columns whose names say that they identify the rows, and the unnamed ones in front."""
    first = next((place for place, name in enumerate(header) if name not in ("", "#")), len(header))
    return [
        place
        for place, name in enumerate(header)
        if place < first or name in ("#", "...1") or _IDENTIFIER.fullmatch(_words(name))
    ]


def check_identifiers(header: Sequence[str], numbers: Callable[[int], Floats | None]) -> None:
    """Refuse a column whose name says one thing and whose `numbers` say another."""
    named = set(identifiers(header))
    first = min(set(range(len(header))) - named, default=0)
    for place, name in enumerate(header):
        # R calls its row names X when it reads them back.
        from_r = re.fullmatch(r"X(\.\d)?", name) and (0 in named or "Y" not in header)
        suspect = from_r or _MAY_IDENTIFY.fullmatch(_words(name))
        if not (suspect or place in named or place == first):
            continue
        if (values := numbers(place)) is None:
            continue
        if place in named:
            doubt = bool((values % 1 > 0).any())
        else:
            doubt = could_identify(values) if suspect else _counts_rows(name, values)
            doubt &= len(header) - len(named) > 1
        if doubt:
            raise InputError(f"the column {name!r} may be a coordinate or an identifier")


def could_identify(values: Floats) -> bool:
    """Whether these are whole numbers that hardly repeat."""
    return bool((values % 1 == 0).all()) and len(np.unique(values)) > max(1, 0.9 * len(values))


def _counts_rows(name: str, values: Floats) -> bool:
    """0, 1, 2, … or 1, 2, 3, … under any name but a variable's, such as x or t."""
    counts = len(values) >= MANY_ROWS and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(counts) and not re.fullmatch(r"[a-z]\d*|(column_)?0", name)


def coordinate_names(data: Any, name: str) -> list[str] | None:
    """Of a data frame or of its rows: the names of the columns, but for identifiers."""
    data = unnested(data)
    rows = isinstance(data, list | tuple) and len(data) and has(data[0], "iloc")
    if (header := _header(data[0], row=True) if rows else _header(data, row=False)) is None:
        return None

    def numbers(place: int) -> Floats | None:
        column = np.ravel([row.iloc[place] for row in data] if rows else _take(data, [place]))
        return column.astype(float) if column.dtype.kind in "iuf" else None

    if len(kept := _unidentifying(header)) < len(header) or not identifiers(header):
        try:
            check_identifiers(header, numbers)
        except InputError as error:
            raise InputError(f"{name}: {error}. Drop it, or pass an array") from None
    return [header[place] for place in kept]


def select(data: Any, names: list[str] | None, name: str) -> Any:
    """A data frame, or a list of its rows, with just these columns. Other data is left alone."""

    def selected(part: Any, *, row: bool) -> Any:
        if (header := _header(part, row=row)) is None:
            return part
        places = _unidentifying(header)
        # The names that a library makes up for an array are no header.
        if names and (set(names) == set(header) or not (_made_up(names) or _made_up(header))):
            try:
                places = match(names, header)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        return part if places == list(range(len(header))) else _take(part, places)

    if names and isinstance(data, list | tuple) and not set(map(type, data)) <= {list, tuple}:
        return [selected(row, row=True) for row in data]
    return selected(unnested(data), row=False)


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _unidentifying(header: list[str]) -> list[int]:
    """Alone, an identifier is the point: a node, or a row of a distance matrix."""
    places = range(len(header))
    return sorted(set(places) - set(identifiers(header))) or list(places)


def _made_up(header: list[str]) -> bool:
    return all(name in (str(place), f"column_{place}") for place, name in enumerate(header))


def _header(data: Any, *, row: bool) -> list[str] | None:
    for attribute in ("column_names", "columns", *(("_fields", "iloc") if row else ())):
        if has(data, attribute):
            return list(map(str, getattr(data, "index" if attribute == "iloc" else attribute)))
    return None


def _take(data: Any, places: list[int]) -> Any:
    if isinstance(data, tuple):
        return [data[place] for place in places]
    if has(data, "iloc"):
        return data.take(places, axis=data.ndim - 1)
    return data.select(places) if has(data, "column_names") else data[:, places]
