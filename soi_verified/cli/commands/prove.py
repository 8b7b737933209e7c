"""`soi prove`: check a formula, a file of them, or a derivation."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from soi_verified.cli.console import JsonFlag, Status, print_json, progress
from soi_verified.errors import InputError
from soi_verified.files.streams import check_outputs, note, write_text
from soi_verified.prover.decide.results import Result

SETTINGS = {"ignore_unknown_options": True}  # a claim may start with a minus sign

_STATUSES = {
    "error": Status.BAD_INPUT,
    "refuted": Status.DOES_NOT_HOLD,
    "ill-defined": Status.DOES_NOT_HOLD,
    "vacuous": Status.DOES_NOT_HOLD,
    "unknown": Status.UNDECIDED,
    "proved": Status.HOLDS,
}


def command(
    claim: Annotated[str | None, typer.Argument(help="Text or LaTeX: 'log(x) <= x - 1'.")] = None,
    given: Annotated[
        list[str] | None, typer.Option(metavar="H", help="A hypothesis. May be repeated.")
    ] = None,
    integers: Annotated[
        list[str] | None,
        typer.Option("--int", metavar="NAME", help="An integer variable. May be repeated."),
    ] = None,
    reals: Annotated[
        list[str] | None,
        typer.Option("--real", metavar="NAME", help="A real variable, whatever its use."),
    ] = None,
    declare: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME:KIND", help="real, int, seq, vector, fn, metric, point or random."
        ),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Check many problems: one JSON object a line.")
    ] = None,
    derivation: Annotated[
        Path | None, typer.Option(help="Check each step of a chain a = b <= c in a text file.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="S", help="Seconds for each claim or step.")
    ] = 5.0,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=64, help="Problems at a time with --file. [default: the cores]"),
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show the steps of a proof.")] = False,
    best: Annotated[
        str | None, typer.Option(metavar="C", help="Find the best value of this constant.")
    ] = None,
    coq: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the proof as a Coq file, checked by coqc."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Prove or refute an identity or an inequality."""
    from soi_verified.prover.decide.api import (
        best_constant,
        check_derivation,
        prove,
        require_timeout,
    )

    require_timeout(timeout)
    check_outputs([coq], [])
    if claim and re.fullmatch(r"--[a-z-]+(=.*)?", claim):
        raise InputError(f"no such option: {claim}")
    if [claim, file, derivation].count(None) != 2:
        raise InputError("give one of: a claim, --file or --derivation")
    if claim is None and (given or integers or reals or declare):
        raise InputError(
            "--given, --int, --real and --declare go with a claim; a file states its own"
        )
    if (claim is None and (coq or best)) or (coq and best):
        raise InputError("--coq and --best each go with one claim, and not with each other")
    if file is not None:
        raise typer.Exit(_status(_prove_file(file, timeout, jobs, steps, json)))
    if derivation is not None:
        outcome = check_derivation(derivation, timeout=timeout)
        print_json(outcome.to_json(steps)) if json else print(outcome.to_text(steps))
        raise typer.Exit(_STATUSES[outcome.verdict])
    kinds = _kinds([*(f"{names}:real" for names in reals or ()), *(declare or ())])
    if best:
        found = best_constant(
            claim, best, given, integers=integers or (), variables=kinds, timeout=timeout
        )
        print_json(found.to_json(steps)) if json else print(found.to_text(steps))
        raise typer.Exit(Status.HOLDS if found else Status.UNDECIDED)
    result = prove(
        claim,
        given,
        integers=integers or (),
        variables=kinds,
        timeout=timeout,
        keep_proof=bool(coq),
    )
    if coq:
        raise typer.Exit(_export(result, coq, steps, json))
    print_json(result.to_json(steps)) if json else print(result.to_text(steps))
    raise typer.Exit(_STATUSES[result.verdict])


def _export(result: Result, path: Path, steps: bool, json: bool) -> Status:
    from soi_verified.proofs.coq.replay.standalone import to_coq
    from soi_verified.proofs.coq.replay.steps import UncertifiedStep

    status, fault = _STATUSES[result.verdict], None if result else "the claim is not proved"
    try:
        if result:
            write_text(path, [to_coq(result)])
    except UncertifiedStep as error:
        status, fault = Status.UNDECIDED, str(error)
    if json:
        print_json(
            result.to_json(steps) | {"coq": None if fault else str(path), "coq_error": fault}
        )
    else:
        print(result.to_text(steps))
    if fault:
        note(f"{path} was not written: {fault}")
    return status


def _kinds(declarations: list[str]) -> dict[str, str]:
    """Each is like u,v:vector, or like d:metric,x:point."""
    from soi_verified.prover.decide.api import declared, names

    pairs = []
    for text in declarations:
        if not re.fullmatch(r"([^:]*[^:,\s]\s*:\s*\w+\b[,\s]*)+", text):
            raise InputError(f"a declaration looks like X:random or u,v:vector, not {text!r}")
        for listed, kind in re.findall(r"([^:]+):\s*(\w+)", text):
            pairs += [(name, kind.lower()) for name in names(listed)]
    return declared(pairs)


def _prove_file(
    path: Path, timeout: float, jobs: int | None, steps: bool, json: bool
) -> Counter[str]:
    from joblib import cpu_count

    from soi_verified.prover.decide.batch import prove_all, read_problems

    problems = read_problems(path)
    verdicts: Counter[str] = Counter()
    results = prove_all(problems, timeout, jobs or min(cpu_count(), 8))
    with closing(results), progress("proving", len(problems)) as advance:
        for problem, result in zip(problems, results, strict=True):
            if isinstance(result, InputError):
                document, text = (
                    {"verdict": "error", "seconds": 0, "error": str(result)},
                    f"error: {result}",
                )
            else:
                document, text = result.to_json(steps), result.to_text(steps)
            verdicts[str(document["verdict"])] += 1
            print_json({"id": problem.id, **document}) if json else print(
                f"{problem.id}: {text}", flush=True
            )
            advance(1)
    if not json:
        print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return verdicts


def _status(verdicts: Iterable[str]) -> Status:
    return next(status for verdict, status in _STATUSES.items() if verdict in verdicts)
