"""The two labels of a file of prototypes, and the classifier that the file describes."""

import re
import reprlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files import memory
from soi_verified.files.tables import Table
from soi_verified.oracle.spaces import Metric
from soi_verified.oracle.spheres import SphereClassifier

_WHOLE = re.compile(r"[-+]?\d{1,18}([.,]0*)?(e[-+]?0+)?")

Label = int | str

_TRUE: set[Label] = {1, "true"}
_FALSE: set[Label] = {-1, 0, "false"}


@dataclass(frozen=True)
class Labels:
    """As the file of prototypes spells them, but for whole numbers."""

    positive: Label
    negative: Label

    @classmethod
    def of(cls, table: Table, positive: str | None) -> "Labels":
        found: dict[Label, Label] = {}
        for text in _spellings(table):
            key = _key(text)
            if key not in found and len(found) == 2:
                first, second = found.values()
                raise InputError(
                    f"{_place(table, text)}: {reprlib.repr(text)} is a third label, after "
                    f"{first!r} and {second!r}. Labels are read from the column named label, "
                    "or else from the last"
                )
            found.setdefault(key, key if isinstance(key, int) else text)
        listed = " and ".join(map(repr, found.values()))
        if len(found) < 2:
            raise InputError(f"{table.path}: both labels must occur, but every label is {listed}")
        if positive is not None:
            if (chosen := _key(positive)) not in found:
                raise InputError(
                    f"--positive {positive!r}: the labels in {table.path} are {listed}"
                )
        elif found.keys() & _TRUE and found.keys() & _FALSE:
            [chosen] = found.keys() & _TRUE
        else:
            raise InputError(f"{table.path}: the labels are {listed}: name one with --positive")
        return cls(found.pop(chosen), *found.values())

    def signs(self, table: Table) -> NDArray[np.int8]:
        """±1 for each row. One file may write 0 where the other writes −1."""
        keys = {text: _key(text) for text in _spellings(table)}
        positive, negative = {_key(str(self.positive))}, {_key(str(self.negative))}
        if positive <= _TRUE and negative <= _FALSE and len(_FALSE & set(keys.values())) == 1:
            positive, negative = _TRUE, _FALSE
        for text, key in keys.items():
            if key not in positive and key not in negative:
                raise InputError(
                    f"{_place(table, text)}: the label {reprlib.repr(text)} is neither "
                    f"{self.positive!r} nor {self.negative!r}"
                )
        found = table.labels.is_in([text for text, key in keys.items() if key in positive])
        return found.to_numpy().astype(np.int8) * np.int8(2) - np.int8(1)


def build_model(table: Table, labels: Labels, metric: Metric) -> SphereClassifier:
    signs = labels.signs(table)
    memory.require(memory.FOR_LIBRARY)
    try:
        return SphereClassifier(table.points, signs, metric)
    except InputError as error:
        raise located(error, table) from None


def located(error: InputError, table: Table) -> InputError:
    """The oracle's message about a table's rows, with their places in the file."""
    message = str(error)
    if pair := re.match(r"prototypes (\d+) and (\d+)", message):
        first, second = (table.place(int(row)) for row in pair.groups())
        return InputError(f"{first} and {second}{message[pair.end() :]}")
    if row := re.match(r"[a-z ]+, row (\d+)(, column \d+)?", message):
        return InputError(f"{table.place(int(row[1]))}{message[row.end() :]}")
    return InputError(f"{table.path}: {message}")


def _key(text: str) -> Label:
    """What two spellings of one label share: 1, +1 and 1.0, or Cat and cat."""
    plain = text.strip().casefold().replace("−", "-")
    return int(re.split("[.,e]", plain)[0]) if _WHOLE.fullmatch(plain) else plain


def _spellings(table: Table) -> list[str]:
    return table.labels.fill_null("").unique(maintain_order=True).to_list()


def _place(table: Table, text: str) -> str:
    return table.place((table.labels.fill_null("") == text).arg_true()[0])
