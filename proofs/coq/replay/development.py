"""Lays the replayed proofs out in files, and has Coq check them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

from ..build import CoqResult, development, guarded
from ..compiler import Compiler, CoqError, CoqStopped, imports
from ..printer import space_in
from .leaves import Leaves
from .scope import Scope
from .statements import Statement
from .steps import Steps, UncertifiedStep, in_order

Job = Callable[[], Any]
# Takes a description and a total, and yields a function that counts finished work.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]

LIBRARY = "Rules Slopes Enclosures Integrable"
_SHARE = 150  # certificates in one file
_UNUSED_SPACE = {"Point": "unit", "some_point": "tt", "law": "(certainly some_point)"}
_STATEMENTS = """(** Statements that Replay.v proves. An integer is a real that is [whole].
    Language.v and Integrable.v define the other names. *)

From Soi Require Export Language Integrable.
"""


@dataclass(frozen=True)
class Replay:
    """`coq.theorems` are the names that were replayed, and `failures` says why others were not."""

    coq: CoqResult
    failures: dict[str, str] = field(default_factory=dict)
    modules: dict[str, str] = field(default_factory=dict)


class Proofs:
    """The generated lemmas, and a script for each statement that could be given one."""

    def __init__(self, statements: Sequence[Statement], leaves: Leaves) -> None:
        statements = [part for statement in statements for part in statement.with_definedness()]
        steps = Steps((statement.proof for statement in statements), leaves)
        self.scripts: dict[Statement, str] = {}
        self.failures: dict[str, str] = {}
        for statement in statements:
            try:
                self.scripts[statement] = _script(statement, steps)
            except UncertifiedStep as failure:
                self.failures[statement.name] = str(failure)
        self.certificates, self.steps = leaves.lemmas, steps.lemmas
        self.lemmas = {
            n: t for texts in leaves.lemmas.values() for n, t in texts.items()
        } | self.steps

    def needed(self, texts: Iterable[str]) -> set[str]:
        """The names of the lemmas that these texts rest on."""
        found: set[str] = set()
        waiting = list(texts)
        while waiting:
            names = set(re.findall(r"\b[a-z]+_[0-9a-f]{10}\b", waiting.pop())) & self.lemmas.keys()
            waiting += [self.lemmas[name] for name in names - found]
            found |= names
        return found


def _in_turn(jobs: Sequence[Job]) -> Iterator[Any]:
    return (job() for job in jobs)


def replay(
    statements: Sequence[Statement],
    run: Callable[[Sequence[Job]], Iterator[Any]] = _in_turn,
    progress: Progress = lambda *_: nullcontext(lambda _: None),
) -> Replay:
    """`run` gives the results of some jobs, in any order."""
    failures: dict[str, str] = {}
    modules: dict[str, str] = {}

    def work(compiler: Compiler) -> tuple[Sequence[str], str]:
        leaves = Leaves()
        jobs = leaves.searches(in_order((s.proof for s in statements), lambda s: s.premises))
        with progress("Finding certificates", len(jobs)) as advance:
            for found in run(jobs):
                leaves.add(found)
                advance(1)
        proofs = Proofs(statements, leaves)
        failures.update(proofs.failures)
        while proofs.scripts:
            modules.update(generated := _modules(proofs))
            try:
                printed = _build(compiler, generated, progress)
            except CoqStopped:
                raise
            except CoqError as error:
                failures.update(_drop_rejected(proofs, generated, error))
                modules.clear()
            else:
                return [s.name for s in statements if s.name not in failures], printed
        raise CoqError("no proof could be replayed")

    return Replay(guarded(work), failures, modules)


def _build(compiler: Compiler, generated: dict[str, str], progress: Progress) -> str:
    sources = required(development() | generated, ["Replay"])
    with progress("Replaying in Coq", len(sources)) as advance:
        return compiler.build(sources, lambda _: advance(1))["Replay"]


def required(sources: Mapping[str, str], names: list[str]) -> dict[str, str]:
    """These modules and all that they require, each after its own requirements."""
    found: dict[str, str] = {}
    for name in names:
        if name not in found:
            found |= required(sources, imports(sources[name])) | {name: sources[name]}
    return found


def _script(statement: Statement, steps: Steps) -> str:
    lemma, scope = steps.lemma(statement.proof), Scope()
    space = space_in(statement.in_coq())
    names = [*space, *scope.introduced(statement.variables)]
    proof = scope.closed(scope.apply(lemma), statement.variables)
    for name in reversed(space_in(proof)[len(space) :]):
        proof = f"(let {name} := {_UNUSED_SPACE[name]} in {proof})"
    start = f"intros {' '.join(names)}. " * bool(names)
    return f"cbv zeta. rewrite ?pow_is_power. {start}exact {proof}."


def _modules(proofs: Proofs) -> dict[str, str]:
    def module(required: str, texts: Iterable[str]) -> str:
        return "\n".join([f"From Soi Require Import {required}.\n", *texts])

    needed = proofs.needed(proofs.scripts.values())
    certificates = sorted(proofs.certificates.keys() & needed)
    count, modules = len(certificates) // _SHARE + 1, {}
    for n in range(count):
        # By the digests in their names, so that a new certificate changes only one file.
        share = (proofs.certificates[c] for c in certificates if int(c[-10:], 16) % count == n)
        lemmas = {name: text for texts in share for name, text in texts.items()}
        modules[f"Arithmetic{n + 1}"] = module("Rules", lemmas.values())
    steps = (text for name, text in proofs.steps.items() if name in needed)
    modules["Steps"] = module(" ".join([LIBRARY, *modules]), steps)
    for name in ("Claims", "Defined"):
        definitions = (s.definition() for s in proofs.scripts if s.module == name)
        modules[name] = "\n".join([_STATEMENTS, *definitions])
    theorems = [
        f"Theorem {s.identifier}_holds : Soi.{s.module}.{s.identifier}.\n"
        f"Proof. red. {script} Qed.\n"
        for s, script in proofs.scripts.items()
    ]
    everything = ", ".join(f"Holds.{statement.identifier}_holds" for statement in proofs.scripts)
    # The module keeps the imports from shortening the axioms' names.
    modules["Replay"] = "\n".join([
        f"From Soi Require {LIBRARY} Claims Defined Steps.\n",
        "Module Holds.\nImport Soi.Rules Soi.Integrable Soi.Steps.\n",
        *theorems,
        f"End Holds.\n\nDefinition all := ({everything}).\nPrint Assumptions all.\n",
    ])  # fmt: skip
    return modules


def _drop_rejected(proofs: Proofs, modules: dict[str, str], error: CoqError) -> dict[str, str]:
    """Take out the statements that rest on the lemma which Coq did not accept."""
    place = re.match(r'File "(?:\./)?(\w+)\.v", line (\d+), [^:]*: (.*)', str(error))
    if place is None or place[1] not in modules:
        raise error
    before = "\n".join(modules[place[1]].split("\n")[: int(place[2])])
    *_, name = ["", *re.findall(r"(?m)^(?:Lemma|Theorem|Definition) (\w+)", before)]
    rejected = [
        statement
        for statement, script in proofs.scripts.items()
        if name in {statement.identifier, f"{statement.identifier}_holds", *proofs.needed([script])}
    ]
    if not rejected:
        raise error
    for statement in rejected:
        del proofs.scripts[statement]
    reason = f"Coq rejects {name} in {place[1]}.v: {shorten(place[3], 400, placeholder=' …')}"
    return dict.fromkeys((statement.name for statement in rejected), reason)
