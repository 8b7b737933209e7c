"""A finite problem in a JSON or TOML file."""

import json
import tomllib
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from soi_verified.errors import InputError
from soi_verified.oracle.points.checked import read_list
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.spaces import FiniteSpace

VERSION = 1
MAX_BYTES = 2**26

# Each key, and the other names that it goes by.
_KEYS = {
    "version": (),
    "points": (),
    "metric": (),
    "distances": ("matrix", "distance_matrix"),
    "masses": ("mass", "weights"),
    "probabilities": ("class_probabilities", "probs"),
    "classes": (),
    "sample": (),
    "labels": ("sample_labels",),
    "deviations": ("delta", "deltas"),
    "holder": ("hölder", "hoelder"),
    "title": ("name",),
    "description": ("comment",),
}
_HOLDER_KEYS = {"k": ("constant", "constants"), "alpha": ("exponent", "exponents")}


def read_problem(path: Path) -> FiniteProblem:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise InputError(f"a problem file may hold at most {MAX_BYTES >> 20} MiB")
        return _problem(_parse(content, path.suffix.lower()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(content: bytes, suffix: str) -> Any:
    try:
        text = content.decode(json.detect_encoding(content)).strip("\ufeff")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text") from None
    if not text.strip():
        raise InputError("the file is empty")
    is_json = suffix == ".json" or (suffix != ".toml" and text.lstrip().startswith("{"))
    try:
        if is_json:
            return json.loads(text, parse_float=Decimal, object_pairs_hook=_without_repeats)
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"this is not valid {'JSON' if is_json else 'TOML'}: {error}") from None


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    entries = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f"the key {key!r} is given twice")
        entries[key] = value
    return entries


def _entries(data: Any, keys: dict[str, Any], place: str) -> dict[str, Any]:
    """The entries under their first names, in any letter case. A null is left out."""
    if not isinstance(data, dict):
        raise InputError(f"{place} must have the keys {', '.join(keys)}")
    names = {name: key for key, others in keys.items() for name in (key, *others)}
    for name in data:
        if name.strip().casefold() not in names:
            raise InputError(f"{name!r} is not a key of {place}, which has {', '.join(keys)}")
    pairs = ((names[name.strip().casefold()], value) for name, value in data.items())
    return _without_repeats(pair for pair in pairs if pair[1] is not None)


def _problem(data: Any) -> FiniteProblem:
    entries = _entries(data, _KEYS, "a problem")
    if (version := entries.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise InputError(f"this is version {version} of the format, but only {VERSION} is known")
    for key in ("probabilities", "sample"):
        if key not in entries:
            raise InputError(f"the key {key!r} is missing")
    if "distances" in entries:
        if entries.get("metric", "precomputed") != "precomputed":
            raise InputError("give either a metric or distances, not both")
        metric: Any = FiniteSpace(entries["distances"])
        points = list(range(len(metric)))
        # Beside a matrix, the points can only be names.
        read_list(entries.get("points", points), "points", len(points))
    elif "points" in entries:
        points, metric = read_list(entries["points"], "points"), entries.get("metric", "euclidean")
    else:
        raise InputError("the key 'points' is missing, and so is 'distances'")
    holder = entries.get("holder")
    if isinstance(holder, dict):
        if "k" not in (constants := _entries(holder, _HOLDER_KEYS, "holder")):
            raise InputError("holder: the key 'K' is missing")
        holder = constants["k"], constants.get("alpha", 1)
    return FiniteProblem(
        points,
        entries.get("masses", [Fraction(1, len(points))] * len(points)),
        entries["probabilities"],
        entries["sample"],
        metric,
        labels=_labels(entries),
        deviations=entries.get("deviations", "tight"),
        holder=holder,
    )


def _labels(entries: dict[str, Any]) -> Any:
    """The sample's labels as numbers of classes. `classes` counts the classes, or names them."""
    labels, classes = entries.get("labels"), entries.get("classes")
    if classes is None:
        return labels
    names = [] if isinstance(classes, int) else read_list(classes, "classes")
    first = read_list(entries["probabilities"], "probabilities")[0]
    read_list(first, "probabilities, row 0", len(names) or classes)
    if labels is None or not names:
        return labels
    for i, label in enumerate(read_list(labels, "labels")):
        if names.count(label) != 1:
            raise InputError(f"labels, entry {i}: {label!r} must be exactly one of {names}")
    return [names.index(label) for label in labels]
