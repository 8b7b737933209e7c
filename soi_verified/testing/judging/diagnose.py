"""Tell the likely cause of a fault, by trying the candidate on variations of the input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from soi_verified.errors import InputError
from soi_verified.testing.cases import ARGUMENTS, PLAIN, Case, first_occurrences
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.judging.judge import Fault
from soi_verified.testing.judging.reference import Spheres, discriminants
from soi_verified.testing.judging.shrink import size
from soi_verified.testing.options import METRICS, RETURNS, Options

# Runs the candidate on a case, and judges it under some options.
Run = Callable[[Case, Options], Fault | None]

STATE = (
    "state: a fresh process gets this input right, but not after the snippet's first call."
    " Look for a cache with too weak a key, or a buffer that is used again"
)
CHANCE = (
    "state or chance: a fresh process gets this input right, so the snippet may pass."
    " Look for a cache, uninitialised memory, a race or random numbers"
)
SIGN = "the sign: f adds the spheres labelled +1 and subtracts those labelled −1"
SIGN_OF_ZERO = "sgn(0): where f = 0, as it is outside every sphere, the label is +1"
NOT_SIGNS = "another convention: labels are +1 and −1"
SUBTRACT = (
    "Subtract coordinates first, in full precision,"
    " and do not expand |x − y|² as |x|² − 2x·y + |y|²"
)

# Above these, the size of the smallest failing input is part of the fault.
_ORDINARY_SIZES = {"queries": 4, "prototypes": 7, "dimensions": 7}


def likely_cause(
    case: Case, fault: Fault, options: Options, run: Run, failed: Sequence[Case]
) -> str | None:
    """`failed` has every input seen to fail."""
    if fault.kind in ("mutation", "tie"):
        return None
    if case.layouts != PLAIN and not run(replace(case, layouts=PLAIN), options):
        odd = [f"{a}: {b}" for a, b in zip(ARGUMENTS, case.layouts, strict=True) if b != "C"]
        return f"memory layout: it is right on C-ordered copies of these arrays ({', '.join(odd)})"
    if case.prototypes.dtype.kind != "f":
        floats = case.prototypes.astype(options.dtype), case.queries.astype(options.dtype)
        if not run(replace(case, prototypes=floats[0], queries=floats[1]), options):
            return "integer arithmetic: it is right on the same numbers as floats"
    causes = [_size(failed)]
    if fault.query is not None:
        causes.append(
            _everywhere(options, run)
            or _convention(case, fault, options, run)
            or _numerical(case, fault, options, run)
            or _repeats(case, options, run)
            or _lost_sphere(case, fault, options)
            or _precision(case, options, run)
        )
    return ". Also ".join(cause for cause in causes if cause) or None


def conventions(options: Options) -> Iterator[tuple[str, str, Options]]:
    """The options with one of them changed, after its name and its new value."""
    for name, values in (("metric", METRICS), ("returns", RETURNS)):
        for value in values:
            if value != getattr(options, name):
                changes: dict[str, Any] = {name: value, "ties": "any"}
                with suppress(InputError):
                    yield name, value, replace(options, **changes)


def _size(failed: Sequence[Case]) -> str | None:
    least = {axis: min(size(case, axis) for case in failed) for axis in _ORDINARY_SIZES}
    large = [f"{least[axis]:,} {axis}" for axis in least if least[axis] > _ORDINARY_SIZES[axis]]
    if not large:
        return None
    return (
        f"the size: every input that failed has at least {' and '.join(large)}. Look for a block"
        " edge, a limit on spheres or neighbours, an approximate search, or a switch of algorithm"
    )


def _everywhere(options: Options, run: Run) -> str | None:
    """A cause that shows on an easy input too."""
    probe = Source("probe", options).ordinary(6, 3, 60)
    fault = run(probe, options)
    if fault is None:
        return None
    if (
        fault.kind == "value"
        and abs((fault.actual or 0) + (fault.expected or 0)) <= fault.tolerance
    ):
        return SIGN
    for name, value, other in conventions(options):
        if not run(probe, other):
            return f"another convention: an easy input passes with --{name} {value}"
    if (large := probe.moved(lambda points: points * 2.0**56)).is_finite and not run(
        large, options
    ):
        return "a fixed epsilon: an easy input fails, and passes once it is scaled up"
    # Smaller errors than this are not those of float32.
    single = replace(options, dtype="float32")
    if fault.severity > 1e-10 and options.dtype == "float64" and not run(probe, single):
        return (
            "lower precision: on an easy input, the errors are those of float32."
            " If that is meant, check with --dtype float32"
        )
    return None


def _convention(case: Case, fault: Fault, options: Options, run: Run) -> str | None:
    if fault.kind == "label" and discriminants(case, options).values[fault.query] == 0:
        # A sphere that is too large looks the same, but not from far away.
        far = Source("probe", options).case([[0], [1]], [1, -1], [[-9], [9]])
        if run(far, options):
            return SIGN_OF_ZERO
    if fault.kind == "label" and fault.actual not in (1, -1):
        return NOT_SIGNS
    return None


def _numerical(case: Case, fault: Fault, options: Options, run: Run) -> str | None:
    def cures(variant: Case) -> bool:
        return variant.is_finite and variant.is_valid and not run(variant, options)

    if case.prototypes.dtype.kind != "f":
        return None
    points, origin = case.prototypes.astype(float), case.queries[fault.query].astype(float)
    to_unit = -np.frexp(np.ptp(points, axis=0).max())[1]
    for shift in (to_unit, to_unit + 50):
        if cures(case.moved(lambda rows, by=shift: np.ldexp(rows, by))):
            return (
                "the scale: it is right on the same input times a power of two. Look for a fixed"
                " epsilon, a cap on the radius, a square that overflows or vanishes, or a special"
                " path for certain values"
            )
    gaps = np.abs(points - origin).max(axis=1)
    if 8 * gaps.min() < np.abs(origin).max() and cures(case.moved(lambda rows: rows - origin)):
        return f"cancellation: it is right once the query is moved to the origin. {SUBTRACT}"
    return None


def _repeats(case: Case, options: Options, run: Run) -> str | None:
    if len(set(first_occurrences(case.prototypes))) == len(case.prototypes):
        return None
    # Shrinking makes repeats of its own, so ask whether they alone do harm.
    source = Source("probe", options)
    once = source.case([[0], [4]], [1, -1], [[1], [2.25]])
    twice = source.case([[0], [0], [4]], [1, 1, -1], once.queries)
    if run(twice, options) and not run(once, options):
        return "repeats: a prototype that occurs twice counts twice"
    return None


def _lost_sphere(case: Case, fault: Fault, options: Options) -> str | None:
    if fault.kind != "value":
        return None
    terms = Spheres(case, options).rough_terms(case.queries[fault.query][None])[0]
    lost = (terms != 0) & (np.abs(terms.sum() - terms - fault.actual) <= fault.tolerance)
    if not lost.any():
        return None
    return (
        f"a lost sphere: the answer is f without the term of prototype {lost.argmax()}."
        " Look at how spheres are pruned, and at any threshold on distances or terms"
    )


def _precision(case: Case, options: Options, run: Run) -> str | None:
    if options.dtype == "float64" and not run(case, replace(options, dtype="float32")):
        return (
            "a small error: more than float64's rounding, but within float32's. Look for a step in"
            " lower precision, a threshold, an approximation or a formula that loses digits"
        )
    return None
