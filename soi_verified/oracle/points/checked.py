"""Checked reading of the numbers that describe a problem. Errors name the place."""

from collections.abc import Mapping, Set
from fractions import Fraction
from typing import Any

import numpy as np

from soi_verified.errors import InputError
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational, to_fraction
from soi_verified.oracle.points import read_objects


def read_number(value: Any, place: str) -> Fraction:
    try:
        return value if type(value) is Fraction else to_fraction(rational(value))
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_probability(value: Any, place: str) -> Fraction:
    if not 0 <= (number := read_number(value, place)) <= 1:
        raise InputError(f"{place}: {value} is not between 0 and 1")
    return number


def read_list(data: Any, place: str, length: int | None = None) -> list[Any]:
    if isinstance(data, str | bytes | Mapping | Set) or not np.iterable(data):
        raise InputError(f"{place}: a list is needed, not {type(data).__name__}")
    if not (items := list(read_objects(data, place))):
        raise InputError(f"{place}: the list is empty")
    if length is not None and len(items) != length:
        raise InputError(f"{place}: {length} entries are needed, not {len(items)}")
    return items


def read_distribution(data: Any, place: str, length: int) -> tuple[Fraction, ...]:
    items = read_list(data, place, length)
    weights = tuple(read_probability(item, f"{place}, entry {i}") for i, item in enumerate(items))
    if sum(weights) != 1:
        total = Exact.sum(weights)
        hint = ""
        if abs(total - 1) < Fraction(1, 100):
            hint = '. Write exact numbers, such as "1/3" or "0.1"'
            if any(isinstance(item, float | np.floating) for item in items):
                hint += ": a float means its binary value"
        shown = str(total.evalf(20))
        if shown == "1.0":
            shown = f"1 {'+' if total > 1 else '−'} {abs(total - 1).evalf(3)}"
        raise InputError(f"{place}: the entries must sum to 1, but sum to {shown}{hint}")
    return weights


def read_indices(data: Any, place: str, limit: int, length: int | None = None) -> tuple[int, ...]:
    indices = []
    for i, item in enumerate(read_list(data, place, length)):
        index = read_number(item, f"{place}, entry {i}")
        if isinstance(item, bool | np.bool_) or index.denominator != 1 or not 0 <= index < limit:
            raise InputError(f"{place}, entry {i}: {item} is not an index from 0 to {limit - 1}")
        indices.append(int(index))
    return tuple(indices)
