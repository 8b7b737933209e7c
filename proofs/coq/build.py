"""Has Coq check the development, and says which claims it then stands behind."""

import hashlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import tie
from .compiler import Compiler, CoqError, CoqStopped, NoCoq, open_compiler

SOURCES = Path(__file__).parent
# Of Statements.v without its comments and layout, so that no statement is weakened by accident.
STATEMENTS_DIGEST = "956153d66226fdc52fc385906c50330ff3862fc75c6e5b690c5e2cfe4c11ddb3"
# The standard library's axioms for the reals and for classical logic, as Coq prints them.
ALLOWED_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec": "forall P : nat -> Prop, "
    "(forall n : nat, {P n} + {~ P n}) -> {n : nat | ~ P n} + {forall n : nat, P n}",
    "ClassicalDedekindReals.sig_not_dec": "forall P : Prop, {~ ~ P} + {~ P}",
    "Classical_Prop.classic": "forall P : Prop, P \\/ ~ P",
    "FunctionalExtensionality.functional_extensionality_dep": "forall (A : Type) (B : A -> Type) "
    "(f g : forall x : A, B x), (forall x : A, f x = g x) -> f = g",
}


@dataclass(frozen=True)
class CoqResult:
    """`theorems` names the statements that Coq stands behind. It is empty unless all was checked.

    A Coq that is too old has a `version`, but is not `available`. Where it was killed or ran out
    of time, there is an `error`, but the result is `undecided`.
    """

    available: bool
    version: str | None = None
    theorems: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    error: str | None = None
    undecided: bool = False
    seconds: float = 0.0
    cached: bool = False


def check(sources: Path = SOURCES) -> CoqResult:
    """Check the .v files in `sources`, and their tie to the formulas, the kernel and the oracle."""

    def work(compiler: Compiler) -> tuple[Sequence[str], str]:
        modules = development(sources)
        _require_pinned(modules["Statements"])
        compiler.build(modules)
        # A definition without arguments is a statement. A proof with a hypothesis of its own,
        # even one left by a section, has another type.
        names = re.findall(r"(?m)^Definition (\w+) :=", modules["Statements"])
        goals = [
            tie.Goal(f"{name}_holds proves {name}", f"Soi.Statements.{name}", f"exact {name}_holds")
            for name in names
        ]
        return names, _prove(compiler, list(modules), [*goals, *tie.goals()])

    return guarded(work)


def guarded(work: Callable[[Compiler], tuple[Sequence[str], str]]) -> CoqResult:
    """Run `work`, which gives the theorems that it checked and Coq's list of what they assume."""
    start, version = time.perf_counter(), None
    try:
        with open_compiler() as compiler:
            version = compiler.version
            theorems, assumptions = work(compiler)
        axioms = _allowed_axioms(assumptions)
    except NoCoq as error:
        return CoqResult(available=False, version=error.version)
    except Exception as error:  # Broken formulas can raise anything, and must not pass.
        reason = str(error) if isinstance(error, CoqError) else f"{type(error).__name__}: {error}"
        undecided, seconds = isinstance(error, CoqStopped), time.perf_counter() - start
        return CoqResult(True, version, error=reason, undecided=undecided, seconds=seconds)
    seconds, cached = time.perf_counter() - start, not compiler.compiled
    return CoqResult(True, version, tuple(theorems), axioms, seconds=seconds, cached=cached)


def development(sources: Path = SOURCES) -> dict[str, str]:
    """The text of each module that needs only Coq's standard library."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(sources.glob("*.v"))}
    return {name: text for name, text in texts.items() if "From Coquelicot" not in text}


def statements_source() -> str:
    return (SOURCES / "Statements.v").read_text(encoding="utf-8")


def statement_text(names: Sequence[str]) -> str:
    """Statements as they stand in Statements.v, after the definitions that they name."""
    found = re.finditer(r"(?ms)^(?:Definition|Record) (\w+) .*?\.(?=\s)", statements_source())
    definitions = {match[1]: match[0] for match in found}
    words = {word for name in names for word in re.findall(r"\w+", definitions[name])}
    return "\n".join(text for name, text in definitions.items() if name in words)


def _require_pinned(statements: str) -> None:
    words = re.sub(r"\(\*.*?\*\)", " ", statements, flags=re.DOTALL).split()
    digest = hashlib.sha256(" ".join(words).encode()).hexdigest()
    if digest != STATEMENTS_DIGEST:
        raise CoqError(
            "Statements.v has changed: hold it against the paper, "
            f"then set STATEMENTS_DIGEST in build.py to {digest}"
        )


def _prove(compiler: Compiler, modules: list[str], goals: list[tie.Goal]) -> str:
    """Prove the goals in one last file, and return Coq's list of all that they assume."""
    # One line a goal, so that an error's line names it. The module keeps the imports from
    # shortening the axioms' names, and one list is much faster than a list for each goal.
    last = "Soi.Language Soi.Kernel Soi.Integrable"  # so that no lemma hides the printer's names
    header = [
        f"From Soi Require {' '.join(modules)}.",
        f"Module Goals. Import {' '.join(f'Soi.{name}' for name in modules)} {last}.",
    ]
    lemmas = [
        f"Lemma goal{n} : {goal.statement}. Proof. {goal.proof}. Qed."
        for n, goal in enumerate(goals)
    ]
    everything = ", ".join(f"goal{n}" for n in range(len(goals)))
    footer = f"Definition all := ({everything}). End Goals. Print Assumptions Goals.all.\n"
    try:
        return compiler.build({"Tie": "\n".join([*header, *lemmas, footer])})["Tie"]
    except CoqError as error:
        place = re.match(r'File "[^"]*", line (\d+), [^:]*: (.*)', str(error))
        if place is None or not 0 <= (index := int(place[1]) - len(header) - 1) < len(goals):
            raise
        raise CoqError(f"Coq could not show that {goals[index].subject}. {place[2]}") from None


def _allowed_axioms(printed: str) -> tuple[str, ...]:
    """Admitted lemmas, axioms and switched-off checks all show here, though coqc exits 0."""
    heading, *entries = (" ".join(part.split()) for part in re.split(r"\n(?=\S)", printed))
    if heading != "Axioms:" or not entries:
        raise CoqError(f"Coq did not list what the proofs assume: {printed[:80]!r}")
    allowed = {f"{name} : {statement}": name for name, statement in ALLOWED_AXIOMS.items()}
    if others := [entry for entry in entries if entry not in allowed]:
        raise CoqError(f"the Coq proofs assume what they may not: {'; '.join(others)}")
    return tuple(sorted(allowed[entry] for entry in entries))
