"""Check a claim, or each step of a derivation."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from soi_verified.errors import InputError
from soi_verified.prover.decide import pool
from soi_verified.prover.decide.results import Derivation, Result, Step

DEFAULT_TIMEOUT = 5.0
LONGEST_TIMEOUT = 86_400
LARGEST_FILE = 20_000_000
_READING_SECONDS = 20


def prove(
    claim: Any,
    given: Any = (),
    *,
    integers: str | Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result:
    """Decide whether the claim holds wherever the `given` hypotheses do.

    Each formula is text or a sympy relation. A name is real, unless it is among the `integers`,
    is an index or a limit of a sum, or `variables` says "int" or "seq". `timeout` is in seconds.
    """
    require_timeout(timeout)
    single = isinstance(given, str) or not isinstance(given, Iterable)
    formulas = [claim, *([] if given is None else [given] if single else given)]
    kinds = dict(variables or {}) | dict.fromkeys(_names(integers), "int")
    if not all(isinstance(formula, str) for formula in formulas):
        from soi_verified.language.read.from_sympy import as_text

        formulas, assumed = as_text(formulas)
        kinds = assumed | kinds
    return _decided(formulas[0], "claim", timeout, formulas[0], formulas[1:], kinds)


def check_derivation(
    source: str | PathLike[str], *, timeout: float = DEFAULT_TIMEOUT
) -> Derivation:
    """Check each step of a derivation, given as text or as a file. `timeout` is for one step."""
    require_timeout(timeout)
    is_text = isinstance(source, str) and any(sign in source for sign in "\n=<>≤≥")
    text, prefix = (str(source), "") if is_text else (read_text(Path(source)), f"{source}, ")
    try:
        (outline, conclusion), _ = pool.run("outline", _READING_SECONDS, text, prefix)
    except pool.Unfinished as failure:
        unread = Result("unknown", "the derivation as a whole", tried=(str(failure),))
        return Derivation((Step(1, replace(unread, seconds=failure.seconds)),))
    steps = tuple(
        Step(line, _decided(claim, "step", timeout, text, prefix, position))
        for position, (line, claim) in enumerate(outline)
    )
    return Derivation(steps, conclusion if all(step.result for step in steps) else None)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LARGEST_FILE + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    if len(text) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} characters")
    return text


def require_timeout(timeout: float) -> None:
    if not isinstance(timeout, int | float) or not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:,} seconds")


def _names(integers: str | Iterable[str]) -> list[str]:
    listed = [integers] if isinstance(integers, str) else map(str, integers)
    return [name for entry in listed for name in entry.replace(",", " ").split()]


def _decided(claim: str, job: str, timeout: float, *arguments: object) -> Result:
    try:
        reply, seconds = pool.run(job, timeout, *arguments)
    except pool.Unfinished as failure:
        return Result("unknown", claim, seconds=failure.seconds, tried=(str(failure),))
    result: Result = reply
    return replace(result, seconds=seconds)
