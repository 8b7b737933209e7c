"""Code that reproduces a failure without this package."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from soi_verified.testing.candidate import Candidate, Program
from soi_verified.testing.cases import ARGUMENTS, LAYOUTS, Array, Case
from soi_verified.testing.judging.judge import Fault


def snippet(candidate: Candidate, case: Case, fault: Fault, earlier: Case | None) -> str:
    """A shell command for a program, or a Python script that fails as the function did."""
    if isinstance(candidate, Program):
        echoes = [
            f"echo {shlex.quote(candidate.request(c).decode())}" for c in (earlier, case) if c
        ]
        requests = f"({'; '.join(echoes)})" if earlier else echoes[0]
        return f"{requests} | {candidate.name}"
    imports, function = _import(candidate.name)
    arguments = ", ".join(ARGUMENTS)
    lines = ["import numpy as np", *imports, ""]
    if not case.is_finite:
        lines.append("nan = np.nan")
    make, fit, ask = (code.format(function) for code in candidate.recipe)
    setup = [*filter(None, [make, fit])]
    if earlier:
        lines += [*_arrays(earlier, False), *setup, f"earlier = {ask}"]
        setup = [] if earlier.has_model_of(case) else setup[-1:] if case.refill else setup
        lines += ["before = np.array(earlier)", ""] if fault.kind == "overwrite" else [""]
    lines += _arrays(case, refill=case.refill and earlier is not None)
    if fault.kind == "mutation":
        lines.append(f"before = [a.tolist() for a in ({arguments})]")
    lines += [*setup, f"answers = {ask}"]
    return "\n".join(lines + _assertion(case, fault, arguments))


def _arrays(case: Case, refill: bool) -> Iterator[str]:
    for name, array, layout in zip(ARGUMENTS, case.arrays, case.layouts, strict=True):
        values = f'np.array({literal(array)}, dtype="{array.dtype}")'
        if refill:
            yield f"{name}[...] = {values}"
        elif layout == "C":
            yield f"{name} = {values}"
        else:
            yield from (f"a = {values}", f"{name} = {LAYOUTS[layout]}")


def literal(array: Array) -> str:
    """The shortest decimals that read back as the same numbers in the array's dtype."""
    return f"[{', '.join(map(literal if array.ndim > 1 else str, array))}]"


def _import(name: str) -> tuple[list[str], str]:
    place, _, function = name.rpartition(":")
    top = function.partition(".")[0]
    if place.endswith(".py"):
        folder = f"sys.path.insert(0, {str(Path(place).parent)!r})"
        return ["import sys", folder, f"from {Path(place).stem} import {top}"], function
    if "<" in function or place == "__main__":
        return [f"# Let `function` be {name}."], "function"
    return [f"from {place} import {top}"], function


def _assertion(case: Case, fault: Fault, arguments: str) -> list[str]:
    if fault.query is not None:
        answer = f"answers[{fault.query}]{'' if fault.column is None else f'[{fault.column}]'}"
        if fault.tolerance:
            return [
                f"expected, tolerance = {fault.expected!r}, {fault.tolerance!r}",
                f"assert abs(float({answer}) - expected) <= tolerance, {answer}",
            ]
        return [f"assert {answer} == {fault.expected!r}, {answer}"]
    shapes = (len(case.queries),), (len(case.queries), 1)
    return {
        "mutation": [f"assert before == [a.tolist() for a in ({arguments})]"],
        "overwrite": ["assert np.array_equal(earlier, before, equal_nan=True)"],
        "shape": [f"assert np.shape(answers) in {shapes} and np.isrealobj(answers)"],
        "silent": ["assert np.isnan(answers).any()"],
    }.get(fault.kind, [])
