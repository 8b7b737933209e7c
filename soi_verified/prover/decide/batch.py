"""Files of problems, one JSON object a line."""

import json
import re
from collections import Counter
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from soi_verified.errors import InputError
from soi_verified.prover.decide import pool
from soi_verified.prover.decide.api import prove, read_text
from soi_verified.prover.decide.results import Result

_LIKE_A_CONDITION = re.compile(r"hyp|assum|premis|cond|constr|given.|variable|var$|int(eger)?s?$")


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


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise KeyError(key)
    return dict(pairs)


def _problem(line: str, number: int, path: Path) -> Problem:
    place = f"{path}, line {number}"
    try:
        entry = json.loads(line, parse_constant=str, parse_float=str, object_pairs_hook=_unique)
    except KeyError as repeated:
        raise InputError(f"{place}: the key {repeated} is there twice") from None
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise InputError(
            f"{place}: each line must be one JSON object (for a chain of steps, use --derivation)"
        )
    fields = {key.strip().lower(): field for key, field in entry.items()}
    if len(fields) < len(entry):
        raise InputError(f"{place}: two keys differ only in case or in spaces")
    given, kinds = fields.get("given") or [], fields.get("vars") or {}
    given = [given] if isinstance(given, str) else given
    if not isinstance(fields.get("claim"), str):
        raise InputError(f'{place}: "claim" must be a string')
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise InputError(f'{place}: "given" must be a list of strings')
    if not isinstance(kinds, dict):
        raise InputError(f'{place}: "vars" must map each name to "real", "int" or "seq"')
    kinds = {name.strip(): str(kind).strip().lower() for name, kind in kinds.items()}
    for mistaken in filter(_LIKE_A_CONDITION.match, fields):
        raise InputError(f'{place}: "{mistaken}" would be ignored; the keys are "given" and "vars"')
    return Problem(fields.get("id", number), place, fields["claim"], given, kinds)
