"""Tell the likely cause of a fault, by trying the candidate on variations of the input."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from soi_verified.testing.cases import ARGUMENTS, PLAIN, Case, first_occurrences
from soi_verified.testing.inputs import Source
from soi_verified.testing.judge import Fault
from soi_verified.testing.options import METRICS, Options
from soi_verified.testing.reference import discriminants
from soi_verified.testing.shrink import size

# Runs the candidate on a case, and judges it under some options.
Run = Callable[[Case, Options], Fault | None]

STATE = "state: a fresh process gets this input right, so earlier calls or chance play a part"

# Above these, the size of a shrunk input is part of the fault.
_ORDINARY_SIZES = {"queries": 4, "prototypes": 6, "dimensions": 3}


def likely_cause(case: Case, fault: Fault, options: Options, run: Run, minimal: bool) -> str | None:
    if fault.kind in ("mutation", "tie"):
        return None
    if case.layouts != PLAIN and not run(replace(case, layouts=PLAIN), options):
        odd = [f"{a}: {b}" for a, b in zip(ARGUMENTS, case.layouts, strict=True) if b != "C"]
        return f"memory layout: it is right on C-ordered copies of these arrays ({', '.join(odd)})"
    if case.prototypes.dtype.kind != "f":
        floats = case.prototypes.astype(options.dtype), case.queries.astype(options.dtype)
        if not run(replace(case, prototypes=floats[0], queries=floats[1]), options):
            return "integer arithmetic: it is right on the same numbers as floats"
    causes = [_size(case) if minimal else None]
    if fault.query is not None:
        causes.append(
            _convention(case, fault, options, run) or _numerical(case, fault, options, run)
        )
    return "; and ".join(cause for cause in causes if cause) or None


def _size(case: Case) -> str | None:
    large = [
        f"{size(case, axis):,} {axis}"
        for axis, most in _ORDINARY_SIZES.items()
        if size(case, axis) > most
    ]
    if not large:
        return None
    return (
        f"a block edge, or a size that picks another algorithm: it fails with "
        f"{' and '.join(large)}, and no smaller input that was tried does"
    )


def _convention(case: Case, fault: Fault, options: Options, run: Run) -> str | None:
    """Whether the candidate is right about some other question."""
    probe = Source("probe", options).ordinary(6, 3, 60)
    if run(probe, options):
        others = [
            *({"metric": metric} for metric in METRICS),
            *({"returns": returns, "ties": "any"} for returns in ("values", "labels", "nearest")),
            {"dtype": "float32"},
        ]
        for other in others:
            if not run(probe, replace(options, **other)):  # type: ignore[arg-type]
                name, value = next(iter(other.items()))
                reason = "lower precision" if name == "dtype" else "another convention"
                return f"{reason}: on ordinary inputs it passes with {name} set to {value}"
    if fault.kind == "label" and discriminants(case, options).values[fault.query] == 0:
        return "sgn(0): where f = 0, as it is outside every sphere, the label is +1"
    if fault.kind == "label" and fault.actual not in (1, -1):
        return "another convention: labels are +1 and −1"
    if (
        fault.kind == "value"
        and abs((fault.actual or 0) + (fault.expected or 0)) <= fault.tolerance
    ):
        return "the sign: f adds the spheres labelled +1 and subtracts those labelled −1"
    return None


def _numerical(case: Case, fault: Fault, options: Options, run: Run) -> str | None:
    def cures(variant: Case) -> bool:
        return variant.is_valid and not run(variant, options)

    if case.prototypes.dtype.kind != "f":
        return None
    spread = float(np.ptp(case.prototypes.astype(float), axis=0).max())
    if not 1 / 64 < spread < 64:
        shift = -np.frexp(spread)[1]
        if cures(case.moved(lambda points: np.ldexp(points, shift))):
            return (
                "the scale: it is right once the input is scaled to about 1. Look for a fixed"
                " epsilon, a cap on the radius, or a square that overflows or vanishes"
            )
    origin = case.queries[fault.query].astype(float)
    if cures(case.moved(lambda points: points - origin)):
        return (
            "cancellation: it is right once the query is moved to the origin. Subtract coordinates"
            " first, in full precision, and do not expand |x − y|² as |x|² − 2x·y + |y|²"
        )
    rows = np.unique(first_occurrences(case.prototypes))
    if len(rows) < len(case.prototypes) and cures(
        replace(case, prototypes=case.prototypes[rows], labels=case.labels[rows])
    ):
        return "repeats: a prototype that occurs twice counts twice"
    return None
