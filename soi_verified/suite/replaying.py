"""Adds Coq's replay of the kernel's proofs to the outcome of a run."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from soi_verified.errors import InputError
from soi_verified.files.streams import replacing
from soi_verified.ledger.result import UNFINISHED, Evidence, Verdict
from soi_verified.proofs.coq.build import development
from soi_verified.proofs.coq.compiler import NoCoq, open_compiler
from soi_verified.proofs.coq.replay.development import Progress, replay
from soi_verified.proofs.coq.replay.statements import of_claims
from soi_verified.proofs.index import CLAIMS
from soi_verified.suite.outcome import Outcome
from soi_verified.suite.workers import finished

REPLAY = "Coq replay"
_WORTH_SHARING = 4  # jobs
_MARK = "# Written by soi verify --export-coq."
_PROJECT = f"""{_MARK}
# coq_makefile -f _CoqProject -o Makefile && make -j2
-Q . Soi
-arg -w -arg none
"""


def prepare_replay(folder: Path | None) -> None:
    """Refuse at once what would otherwise fail after the work."""
    try:
        with open_compiler():
            pass
    except NoCoq as error:
        raise InputError(f"for a replay, {error}") from None
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
        project = folder / "_CoqProject"
        ours = project.is_file() and project.read_bytes().startswith(_MARK.encode())
        if not ours and (project.exists() or any(folder.glob("*.v"))):
            raise InputError(f"{folder} holds other Coq files, which could be overwritten")


def with_replay(
    outcome: Outcome,
    folder: Path | None = None,
    progress: Progress = lambda *_: nullcontext(lambda _: None),
) -> Outcome:
    """Replay each proof that the kernel accepted. The folder gets what Coq accepted."""
    start = perf_counter()
    results = [
        result
        for result in outcome.claims
        if CLAIMS[result.id].proof is not None and result.verdict is not Verdict.OPEN
    ]
    modules = development()
    if results:
        statements = of_claims([CLAIMS[result.id] for result in results])
        done = replay(
            statements, lambda jobs: finished(jobs, len(jobs) >= _WORTH_SHARING), progress
        )
        for result, statement in zip(results, statements, strict=True):
            if result.id in done.coq.theorems:
                text = f"{done.coq.version} checks the whole proof of {statement.identifier}"
                figures = {"theorem": statement.identifier, "axioms": done.coq.axioms}
                result.add(Evidence(REPLAY, True, f"{text}, and trusts no solver", figures))
            elif result.id in done.failures:
                result.add(Evidence(REPLAY, False, done.failures[result.id]))
            else:
                kind = UNFINISHED if done.coq.undecided else REPLAY
                result.add(Evidence(kind, False, str(done.coq.error)))
        modules |= done.modules if done.coq.theorems else {}
    if folder is not None:
        files = {f"{name}.v": text for name, text in modules.items()}
        for name, text in ({"_CoqProject": _PROJECT + "\n".join([*files, ""])} | files).items():
            with replacing(folder / name) as scratch:
                scratch.write_text(text, encoding="utf-8")
    return replace(outcome, seconds=outcome.seconds + perf_counter() - start)
