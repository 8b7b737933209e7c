"""A finite problem in a JSON or TOML file."""

import json
import tomllib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from msgspec import Struct

from soi_verified.errors import InputError
from soi_verified.files.documents import parse_json, validated
from soi_verified.files.streams import opened, suffix
from soi_verified.oracle.points.checked import read_list
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.spaces import FiniteSpace

VERSION = 1
MAX_BYTES = 2**26

_ALIASES = {
    **dict.fromkeys(["matrix", "distance_matrix"], "distances"),
    **dict.fromkeys(["mass", "weights"], "masses"),
    **dict.fromkeys(["class_probabilities", "probs"], "probabilities"),
    **dict.fromkeys(["delta", "deltas"], "deviations"),
    **dict.fromkeys(["hölder", "hoelder"], "holder"),
    **dict.fromkeys(["constant", "constants"], "k"),
    **dict.fromkeys(["exponent", "exponents"], "alpha"),
    "sample_labels": "labels",
    "name": "title",
    "comment": "description",
}


class _File(Struct, forbid_unknown_fields=True):
    probabilities: list[Any]
    sample: list[Any]
    version: Any = VERSION
    points: list[Any] | None = None
    metric: str | None = None
    distances: list[Any] | None = None
    masses: list[Any] | None = None
    classes: int | list[Any] | None = None
    labels: list[Any] | None = None
    deviations: str | list[Any] = "tight"
    holder: dict[str, Any] | list[Any] | None = None
    title: Any = None
    description: Any = None


class _Holder(Struct, forbid_unknown_fields=True):
    k: Any
    alpha: Any = 1


def read_problem(path: Path) -> FiniteProblem:
    with opened(path) as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"a problem file may hold at most {MAX_BYTES >> 20} MiB")
        return _problem(validated(_parse(content, suffix(path)), _File, _ALIASES))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(content: bytes, kind: str) -> Any:
    try:
        text = content.decode(json.detect_encoding(content)).strip("\ufeff")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text") from None
    if not text.strip():
        raise InputError("the file is empty")
    if kind == ".json" or (kind != ".toml" and text.lstrip().startswith("{")):
        return parse_json(text, Decimal)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}") from None


def _problem(file: _File) -> FiniteProblem:
    if file.version not in (VERSION, str(VERSION)):
        raise InputError(
            f"this is version {file.version} of the format, but only {VERSION} is known"
        )
    if file.distances is not None:
        if file.metric not in (None, "precomputed"):
            raise InputError("give either a metric or distances, not both")
        metric: Any = FiniteSpace(file.distances)
        points = list(range(len(metric)))
        # Beside a matrix, the points can only be names.
        read_list(points if file.points is None else file.points, "points", len(points))
    elif file.points is not None:
        points, metric = read_list(file.points, "points"), file.metric or "euclidean"
    else:
        raise InputError("the key 'points' is missing, and so is 'distances'")
    holder: Any = file.holder
    if isinstance(holder, dict):
        constants = validated(holder, _Holder, _ALIASES)
        holder = constants.k, constants.alpha
    return FiniteProblem(
        points,
        [Fraction(1, len(points))] * len(points) if file.masses is None else file.masses,
        file.probabilities,
        file.sample,
        metric,
        labels=_labels(file),
        deviations=file.deviations,
        holder=holder,
    )


def _labels(file: _File) -> Any:
    """The sample's labels as numbers of classes. `classes` counts the classes, or names them."""
    if file.classes is None:
        return file.labels
    count = file.classes if isinstance(file.classes, int) else len(file.classes)
    read_list(read_list(file.probabilities, "probabilities")[0], "probabilities, row 0", count)
    if file.labels is None or isinstance(names := file.classes, int):
        return file.labels
    for i, label in enumerate(file.labels):
        if names.count(label) != 1:
            raise InputError(f"labels, entry {i}: {label!r} must be exactly one of {names}")
    return [names.index(label) for label in file.labels]
