"""The two labels of a file of prototypes, and the classifier that the file describes."""

import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.files.sheets import MISSING, NUMBER
from soi_verified.files.sheets.roles import FALSE, TRUE, Label, label_key
from soi_verified.files.streams import note
from soi_verified.files.tables import Table
from soi_verified.oracle.points.columns import listed
from soi_verified.oracle.spaces import Metric
from soi_verified.oracle.spheres import SphereClassifier

MAX_CLASSES = 10_000


@dataclass(frozen=True)
class Labels:
    """As the file of prototypes spells them, but for whole numbers."""

    positive: Label
    negative: Label
    against_rest: bool = False
    """Whether every other class is negative too."""

    @classmethod
    def of(cls, table: Table, positive: str | None) -> "Labels":
        found = classes(table)
        names = list(found.values())
        if len(found) > 2 and positive is None:
            raise InputError(
                f"{_place(table, list(found)[2])}: {reprlib.repr(str(names[2]))} is a third label, "
                f"after {names[0]!r} and {names[1]!r}. Set one class against the rest with "
                "--positive, or choose another column with --label-column"
            )
        if len(found) < 2:
            raise InputError(f"{table.path}: both labels must occur, but every one is {names[0]!r}")
        if positive is not None:
            if (chosen := label_key(positive)) not in found:
                raise InputError(
                    f"--positive {positive!r}: the labels in {table.path} are {listed(names)}"
                    + ". Choose their column with --label-column" * (len(names) > 2)
                )
        elif found.keys() & TRUE and found.keys() & FALSE:
            [chosen] = found.keys() & TRUE
        else:
            raise InputError(
                f"{table.path}: the labels are {listed(names)}: name one with --positive"
            )
        name = found.pop(chosen)
        return cls(name, f"not {name}" if len(found) > 1 else found.popitem()[1], bool(positive))

    def signs(self, table: Table) -> NDArray[np.int8]:
        """±1 for each row. One file may write 0 where the other writes −1."""
        found = classes(table)
        positive, negative = {label_key(str(self.positive))}, {label_key(str(self.negative))}
        if positive <= TRUE and negative <= FALSE and len(FALSE & found.keys()) == 1:
            positive, negative = TRUE, FALSE
        others = [key for key in found if key not in positive | negative]
        for key in others:
            # With no positive row, the two files more likely spell their classes differently.
            if not (self.against_rest and positive & found.keys() and _is_class(found[key])):
                raise InputError(
                    f"{_place(table, key)}: the label {reprlib.repr(str(found[key]))} is neither "
                    f"{self.positive!r} nor {self.negative!r}"
                )
        if others:
            rest = [name for key, name in found.items() if key not in positive]
            note(f"{table.path}: {self.positive!r} is set against {listed(rest)}")
        spellings = [text for text in _spellings(table) if label_key(text) in positive]
        return table.labels.is_in(spellings).to_numpy().astype(np.int8) * np.int8(2) - np.int8(1)


def classes(table: Table) -> dict[Label, Label]:
    """Each label's first spelling, by what all its spellings share."""
    found: dict[Label, Label] = {}
    for text in _spellings(table):
        found.setdefault(key := label_key(text), key if isinstance(key, int) else text)
    return found


def class_numbers(known: Table, other: Table) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each row's class in both files, numbered as in the first. One that it lacks is −1."""
    numbers = {key: number for number, key in enumerate(classes(known))}
    if numbers.keys().isdisjoint(classes(other)):
        raise InputError(f"{other.path} has none of the labels in {known.path}")

    def numbered(table: Table) -> NDArray[np.int64]:
        spellings = {text: numbers.get(label_key(text), -1) for text in _spellings(table)}
        return table.labels.replace_strict(spellings).to_numpy()

    return numbered(known), numbered(other)


def build_model(table: Table, labels: Labels, metric: Metric) -> SphereClassifier:
    signs = labels.signs(table)
    with locating(table):
        return SphereClassifier(table.points, signs, metric)


@contextmanager
def locating(table: Table) -> Iterator[None]:
    try:
        yield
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


def _is_class(label: Label) -> bool:
    """A measurement is none, and nor is a mark for a missing value."""
    return isinstance(label, int) or not (NUMBER.fullmatch(label) or MISSING.fullmatch(label))


def _spellings(table: Table) -> list[str]:
    if len(spellings := table.labels.fill_null("").unique(maintain_order=True)) > MAX_CLASSES:
        raise InputError(
            f"{table.path}: there are over {MAX_CLASSES:,} labels. "
            "Choose their column with --label-column"
        )
    return spellings.to_list()


def _place(table: Table, key: Label) -> str:
    text = next(text for text in _spellings(table) if label_key(text) == key)
    return table.place((table.labels.fill_null("") == text).arg_true()[0])
