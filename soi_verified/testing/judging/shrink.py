"""Make a failing input as small and as round as the fault allows."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from soi_verified.testing.cases import PLAIN, Array, Case
from soi_verified.testing.judging.judge import Fault

SECONDS = 5.0


def shrink(case: Case, fault: Fault, run: Callable[[Case], Fault | None]) -> tuple[Case, Fault]:
    """The smallest case found with a like fault, and that fault."""
    deadline = time.monotonic() + SECONDS
    kind, least_severity = fault.kind, fault.severity / 4

    def accept(smaller: Case) -> bool:
        nonlocal case, fault
        if time.monotonic() > deadline or not (smaller.is_valid and smaller.is_finite):
            return False
        found = run(smaller)
        if found is None or found.kind != kind or found.severity < least_severity:
            return False
        case, fault = smaller, found
        return True

    if fault.query is not None:
        accept(_take(case, "queries", np.array([fault.query])))
    for index in range(len(PLAIN)):
        if case.layouts[index] != "C":
            accept(replace(case, layouts=(*case.layouts[:index], "C", *case.layouts[index + 1 :])))
    before = None
    while before != case.numbers:
        before = case.numbers
        for axis in ("queries", "prototypes", "dimensions"):
            step = size(case, axis) // 2
            while step:
                cuts = _cuts(size(case, axis), step)
                if not any(accept(_take(case, axis, kept)) for kept in cuts):
                    step //= 2
    any(accept(rounder) for rounder in _rounder(case))
    return case, fault


def size(case: Case, axis: str) -> int:
    return case.dimension if axis == "dimensions" else len(getattr(case, axis))


def _take(case: Case, axis: str, kept: Array) -> Case:
    if axis == "queries":
        return replace(case, queries=case.queries[kept])
    if axis == "prototypes":
        return replace(case, prototypes=case.prototypes[kept], labels=case.labels[kept])
    return replace(case, prototypes=case.prototypes[:, kept], queries=case.queries[:, kept])


def _cuts(length: int, step: int) -> Iterator[Array]:
    """The indices left by removing `step` in a row: anywhere, or if long, in three places."""
    if step >= length:
        return
    last = length - step
    starts = [*range(0, last, step), last] if length <= 12 * step else [last // 2, last, 0]
    for start in starts:
        yield np.delete(np.arange(length), slice(start, start + step))


def _rounder(case: Case) -> Iterator[Case]:
    """The case with one, two, three or four digits of the prototypes' spread."""
    spread = float(np.ptp(case.prototypes.astype(float), axis=0).max())
    if 0 < spread < math.inf and case.prototypes.dtype.kind == "f":
        coarsest = -math.floor(math.log10(spread))
        for decimals in range(coarsest, coarsest + 4):
            yield case.moved(np.vectorize(lambda x, at=decimals: round(float(x), at) + 0.0))
