"""Files of problems, one JSON object a line."""

import re
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from soi_verified.errors import InputError
from soi_verified.files.documents import parse_json, validated
from soi_verified.prover.decide import pool
from soi_verified.prover.decide.api import prove, read_text
from soi_verified.prover.decide.results import Result

_LIKE_A_CONDITION = re.compile(r"hyp|assum|premis|cond|constr|given.|variable|var$|int(eger)?s?$")


class _Line(msgspec.Struct):
    claim: str
    given: str | list[str] = []
    vars: dict[str, str] = {}
    id: Any = None


@dataclass(frozen=True)
class Problem:
    id: object
    place: str
    claim: str
    given: list[str]
    variables: dict[str, str]


def read_problems(path: Path) -> list[Problem]:
    lines = enumerate(read_text(path).split("\n"), 1)
    problems = [_problem(line, number, path) for number, line in lines if line.strip()]
    if not problems:
        raise InputError(f"{path} holds no problem")
    return problems


def prove_all(
    problems: list[Problem], timeout: float, jobs: int
) -> Generator[Result | InputError, None, None]:
    """The results in order. A problem that cannot be read does not stop the others."""

    def attempt(problem: Problem) -> Result | InputError:
        try:
            return prove(problem.claim, problem.given, variables=problem.variables, timeout=timeout)
        except InputError as error:
            return InputError(f"{problem.place}: {error}")

    executor = ThreadPoolExecutor(jobs)
    try:
        yield from executor.map(attempt, problems)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        pool.stop_all()


def _problem(line: str, number: int, path: Path) -> Problem:
    place = f"{path}, line {number}"
    try:
        if not line.lstrip().startswith("{"):
            raise InputError("each line must be one JSON object (for a chain, use --derivation)")
        fields = validated(entry := parse_json(line), _Line)
        for mistaken in filter(_LIKE_A_CONDITION.match, (key.strip().lower() for key in entry)):
            raise InputError(f'"{mistaken}" would be ignored; the keys are "given" and "vars"')
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    given = [fields.given] if isinstance(fields.given, str) and fields.given else list(fields.given)
    kinds = {name.strip(): kind.strip().lower() for name, kind in fields.vars.items()}
    return Problem(number if fields.id is None else fields.id, place, fields.claim, given, kinds)
