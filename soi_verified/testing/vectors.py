"""The checks' inputs with their exact answers, for test suites in any language."""

import json
from importlib.resources import files
from typing import Any

import numpy as np

from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.testing.cases import FORMAT_VERSION, Case, first_occurrences, hexadecimal
from soi_verified.testing.cases.checks import select
from soi_verified.testing.judging import reference
from soi_verified.testing.judging.tolerance import farthest
from soi_verified.testing.options import Options, require_one_of

MOST_NUMBERS = 1100

# A file cannot say how arrays are handed over, and should not hold millions of numbers.
_LEFT_OUT = ("calls", "production")

FLAGS = {
    "outside": "a query is clearly in no sphere: f is exactly 0 and the label is +1",
    "undecided-label": "at a query, rounding may give either label",
    "tied-neighbors": "a query has several nearest prototypes",
    "large": f"the case has more than {MOST_NUMBERS} coordinates",
}


def schema() -> str:
    return files(__package__).joinpath("vectors.schema.json").read_text(encoding="utf-8")


def document(options: Options, large: bool) -> str:
    """One JSON document, with a case on each line."""
    require_one_of("the vectors' dtype", options.dtype, ("float64", "float32"))
    for level in options.levels:
        require_one_of("a level of the vectors", level, ("extreme", "integers"))
    header = {
        "format": "soi-vectors",
        "version": FORMAT_VERSION,
        "seed": options.seed,
        "dtype": options.dtype,
        "metric": options.metric,
        "flags": FLAGS,
    }
    entries = (
        {"id": f"{check.name}/{number}", "reason": check.description, **_vector(case, options)}
        for check in select(options)
        if check.about not in _LEFT_OUT
        for number, case in enumerate(check.cases(options, few_shapes=False), start=1)
        if large or case.numbers <= MOST_NUMBERS
    )
    cases = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    return f'{json.dumps(header)[:-1]}, "cases": [\n{cases}\n]}}\n'


def _vector(case: Case, options: Options) -> dict[str, Any]:
    spheres = reference.discriminants(case, options)
    nearest, close = _neighbors(case, options)
    flags = {
        "outside": (spheres.tolerances == 0).any(),
        "undecided-label": not spheres.decided.all(),
        "tied-neighbors": max(map(len, nearest)) > 1,
        "large": case.numbers > MOST_NUMBERS,
    }
    return {
        "flags": [name for name in FLAGS if flags[name]],
        **case.to_json(),
        "expected": {
            "values": hexadecimal(spheres.values),
            "tolerances": hexadecimal(spheres.tolerances),
            "labels": spheres.labels.tolist(),
            "labels_decided": spheres.decided.tolist(),
            "nearest": nearest,
            "nearest_within_rounding": close,
        },
    }


def _neighbors(case: Case, options: Options) -> tuple[list[list[int]], list[list[int]]]:
    """For each query: the prototypes that are exactly nearest, and those within rounding."""
    search = NearestNeighbor(case.prototypes, metric=options.metric)
    rows, spread = np.unique(first_occurrences(case.queries), return_inverse=True)
    everyone = np.tile(np.arange(len(case.prototypes)), (len(rows), 1))
    distances = search.distances(case.queries[rows], everyone)
    close = distances <= farthest(distances.min(axis=1, keepdims=True), case, options)
    lists = [
        (search.ties(query), np.flatnonzero(marks).tolist())
        for query, marks in zip(case.queries[rows], close, strict=True)
    ]
    return [lists[row][0] for row in spread], [lists[row][1] for row in spread]
