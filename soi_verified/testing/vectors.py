"""The checks' inputs with their exact answers, for test suites in any language."""

import json
from importlib.resources import files
from typing import Any

import numpy as np

from soi_verified.testing.cases import FORMAT_VERSION, Array, Case, hexadecimal
from soi_verified.testing.cases.checks import select
from soi_verified.testing.judging import reference
from soi_verified.testing.options import Options, require_one_of

MOST_NUMBERS = 1100

# They test how Python arrays are handed over, which a file cannot express.
_LEFT_OUT = ("layouts", "repeated-calls")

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
        if check.name not in _LEFT_OUT
        for number, case in enumerate(check.cases(options), start=1)
        if large or case.numbers <= MOST_NUMBERS
    )
    cases = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    return f'{json.dumps(header)[:-1]}, "cases": [\n{cases}\n]}}\n'


def _vector(case: Case, options: Options) -> dict[str, Any]:
    spheres, search = reference.discriminants(case, options), reference.neighbors(case, options)
    flags = {
        "outside": (spheres.tolerances == 0).any(),
        "undecided-label": not spheres.decided.all(),
        "tied-neighbors": (search.nearest.sum(axis=1) > 1).any(),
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
            "nearest": _indices(search.nearest),
            "nearest_within_rounding": _indices(search.close),
        },
    }


def _indices(matrix: Array) -> list[list[int]]:
    return [np.flatnonzero(row).tolist() for row in matrix]
