"""JSON and TOML documents: parsed with no digit lost, and checked against a `msgspec.Struct`."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from soi_verified.errors import InputError

T = TypeVar("T")


def parse_json(text: str, number: Callable[[str], Any] = str) -> Any:
    """`number` reads whatever is not a whole number."""
    try:
        return json.loads(
            text, parse_float=number, parse_constant=number, object_pairs_hook=_without_repeats
        )
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def validated(data: Any, shape: type[T], aliases: Mapping[str, str] | None = None) -> T:
    """Keys may be in any letter case, or go by their `aliases`. A null is a key left out."""
    if isinstance(data, dict):
        given = ((key.strip().casefold(), value) for key, value in data.items())
        data = _without_repeats(
            ((aliases or {}).get(key, key), value) for key, value in given if value is not None
        )
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        keys = ", ".join(field.name for field in msgspec.structs.fields(shape))  # type: ignore[arg-type]
        raise InputError(f"{error} (the keys are {keys})") from None


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    entries = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f"the key {key!r} is given twice")
        entries[key] = value
    return entries
