"""Check a claim, or each step of a derivation."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from os import PathLike
from pathlib import Path
from typing import Any

from soi_verified.errors import InputError
from soi_verified.files.streams import opened
from soi_verified.prover.decide import pool
from soi_verified.prover.decide.results import Best, Derivation, Result, Step

DEFAULT_TIMEOUT = 5.0
LONGEST_TIMEOUT = 86_400
LARGEST_FILE = 20_000_000
_READING_SECONDS, _REREADING_SECONDS = 20, 2


def prove(
    claim: Any,
    given: Any = (),
    *,
    integers: str | Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    keep_proof: bool = False,
) -> Result:
    """Decide whether the claim holds wherever the `given` hypotheses do.

    Each formula is text, LaTeX or a sympy relation. `variables` maps a name to its kind: "real",
    "int", "seq", "vector", "fn", "metric", "point" or "random". `timeout` is in seconds.
    `keep_proof` keeps what `to_coq` needs.
    """
    require_timeout(timeout)
    problem = _problem(claim, given, integers, variables)
    return _decided(partial(_as_read, problem), "claim", timeout, problem, keep_proof)


def best_constant(
    claim: Any,
    name: str,
    given: Any = (),
    *,
    integers: str | Iterable[str] = (),
    variables: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Best:
    """Find a value of the constant `name` that makes the claim true, and a close one that does not.

    The other arguments are as for `prove`. `timeout` is for each of the values that are tried.
    """
    require_timeout(timeout)
    problem = _problem(claim, given, integers, variables)
    best = Best(str(name), _as_read(problem).claim)
    with suppress(pool.Unfinished):
        (above, below, failing), _ = pool.run("estimate", timeout, problem, best.name)
        best = replace(best, fails=failing)
        for numbers, wanted in ((above, "proved"), (below, "refuted")):
            for number in numbers if wanted == "proved" or not best.fails else ():
                with suppress(pool.Unfinished):
                    trial, _ = pool.run("attempt", timeout, problem, best.name, number)
                    if side := {"proved": "holds", "refuted": "fails"}.get(trial[1].verdict):
                        best = replace(best, **{side: trial})
                    if trial[1].verdict == wanted:
                        break
    return best


def check_derivation(
    source: str | PathLike[str], *, timeout: float = DEFAULT_TIMEOUT
) -> Derivation:
    """Check each step of a derivation, given as text or as a file. `timeout` is for one step."""
    require_timeout(timeout)
    is_text = isinstance(source, str) and any(sign in source for sign in "\n=<>≤≥\\")
    text, prefix = (str(source), "") if is_text else (read_text(Path(source)), f"{source}, ")
    try:
        (outline, conclusions), _ = pool.run("outline", _READING_SECONDS, text, prefix)
    except pool.Unfinished as failure:
        unread = Result("unknown", "the derivation as a whole", tried=(str(failure),))
        return Derivation((Step(1, replace(unread, seconds=failure.seconds)),))
    steps = tuple(
        Step(step.line, _decided(partial(replace, step.result), "step", timeout, text, prefix, n))
        for n, step in enumerate(outline)
    )
    return Derivation(steps, tuple(conclusions) if all(step.result for step in steps) else ())


def read_text(path: Path) -> str:
    try:
        with opened(path) as file:
            text = TextIOWrapper(file, encoding="utf-8-sig").read(LARGEST_FILE + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    if len(text) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE:,} characters")
    return text


def require_timeout(timeout: float) -> None:
    if not isinstance(timeout, int | float) or not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:,} seconds")


def names(listed: str | Iterable[str]) -> list[str]:
    entries = [listed] if isinstance(listed, str) else map(str, listed)
    return [name for entry in entries for name in entry.replace(",", " ").split()]


def declared(pairs: Iterable[tuple[object, str]]) -> dict[str, str]:
    kinds: dict[str, str] = {}
    for name, kind in pairs:
        if kinds.setdefault(str(name), kind) != kind:
            raise InputError(f"{name} is declared both as {kinds[str(name)]} and as {kind}")
    return kinds


def _problem(
    claim: Any, given: Any, integers: str | Iterable[str], variables: Mapping[str, str] | None
) -> tuple[str, list[str], dict[str, str]]:
    single = isinstance(given, str) or not isinstance(given, Iterable)
    formulas = [claim, *([] if given is None else [given] if single else given)]
    kinds = declared([*(variables or {}).items(), *((name, "int") for name in names(integers))])
    if not all(isinstance(formula, str) for formula in formulas):
        from soi_verified.language.read.from_sympy import as_text

        formulas, assumed = as_text(formulas)
        kinds = assumed | kinds
    return formulas[0], formulas[1:], kinds


def _decided(as_read: Callable[[], Result], job: str, timeout: float, *arguments: object) -> Result:
    """A worker that is stopped says nothing, so `as_read` then supplies the statement."""
    try:
        reply, seconds = pool.run(job, timeout, *arguments)
    except pool.Unfinished as failure:
        return replace(as_read(), seconds=failure.seconds, tried=(str(failure),))
    result: Result = reply
    return replace(result, seconds=seconds)


def _as_read(problem: tuple[str, list[str], dict[str, str]]) -> Result:
    try:
        result: Result = pool.run("read", _REREADING_SECONDS, problem)[0]
    except pool.Unfinished:
        return Result(
            "unknown", problem[0], tuple(problem[1]), notes=("it could not be read in time",)
        )
    return result
