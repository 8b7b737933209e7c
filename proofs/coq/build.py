"""Has Coq check the development, and says which claims it then stands behind."""

import hashlib
import re
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from . import tie
from .compiler import Compiler, CoqError

OLDEST_COQ = (8, 16)
SOURCES = Path(__file__).parent
# In the order of their imports.
MODULES = (
    "Statements",
    "Basics",
    "Kernel",
    "Integrable",
    "Evaluation",
    "Covers",
    "Probability",
    "Weights",
    "Generalization",
    "Instance",
)
# Each name is a statement in Statements.v, and NAME_holds is its proof.
THEOREMS = {
    "spheres.cover": ("theorem_4_2",),
    "spheres.generalization": ("theorem_5_1",),
    "spheres.explicit": ("corollary_5_2",),
    "spheres.zero-error": ("corollary_5_3",),
    "beyond.cover-proper": ("proper_cover",),
    "beyond.cover-parametric": ("parametric_cover",),
    "beyond.generalization": ("linear_form", "kl_form"),
}
NOT_VACUOUS = ("default_weights", "finite_support", "instance")
# Of Statements.v without its comments and layout, so that no statement is weakened by accident.
STATEMENTS_DIGEST = "dfc456bbd363e40fa5525c1678eba0e00baa8a5d5b7acda8b37701e0dcd8ba3f"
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
    """`theorems` maps a claim's id to its Coq statements. It is empty unless all was checked.

    A Coq older than `OLDEST_COQ` has a `version`, but is not `available`.
    """

    available: bool
    version: str | None = None
    theorems: dict[str, tuple[str, ...]] = field(default_factory=dict)
    axioms: tuple[str, ...] = ()
    error: str | None = None
    seconds: float = 0.0
    cached: bool = False


def check(sources: Path = SOURCES) -> CoqResult:
    """Check the .v files in `sources`, and their tie to the formulas, the kernel and the oracle."""
    coqc = shutil.which("coqc")
    if coqc is None:
        return CoqResult(available=False)
    start, version = time.perf_counter(), None
    try:
        with TemporaryDirectory(prefix="soi-coq-") as scratch:
            compiler = Compiler(coqc, Path(scratch))
            version, release = _version(compiler.banner)
            if release < OLDEST_COQ:
                return CoqResult(available=False, version=version)
            texts = {name: (sources / f"{name}.v").read_bytes() for name in MODULES}
            _require_pinned(texts["Statements"])
            for name, text in texts.items():
                compiler.compile(name, text)
            axioms = _allowed_axioms(_prove(compiler, [*_statement_goals(), *tie.goals()]))
    except Exception as error:  # Broken formulas can raise anything, and must not pass.
        reason = str(error) if isinstance(error, CoqError) else f"{type(error).__name__}: {error}"
        return CoqResult(True, version, error=reason, seconds=time.perf_counter() - start)
    seconds = time.perf_counter() - start
    return CoqResult(True, version, dict(THEOREMS), axioms, None, seconds, not compiler.compiled)


def statements_source() -> str:
    return (SOURCES / "Statements.v").read_text(encoding="utf-8")


def statement_text(claim_id: str) -> str:
    """A claim's statements as they stand in Statements.v, after the definitions that they name."""
    found = re.finditer(r"(?ms)^Definition (\w+) .*?\.(?=\s)", statements_source())
    definitions = {match[1]: match[0] for match in found}
    words = {word for name in THEOREMS[claim_id] for word in re.findall(r"\w+", definitions[name])}
    return "\n".join(text for name, text in definitions.items() if name in words)


def _version(banner: str) -> tuple[str, tuple[int, int]]:
    found = re.search(r"version ((\d+)\.(\d+)\S*)", banner)
    if found is None:
        raise CoqError(f"coqc --version names no version: {banner[:80]!r}")
    return found[1], (int(found[2]), int(found[3]))


def _require_pinned(statements: bytes) -> None:
    words = re.sub(rb"\(\*.*?\*\)", b" ", statements, flags=re.DOTALL).split()
    digest = hashlib.sha256(b" ".join(words)).hexdigest()
    if digest != STATEMENTS_DIGEST:
        raise CoqError(
            "Statements.v has changed: hold it against the paper, "
            f"then set STATEMENTS_DIGEST in build.py to {digest}"
        )


def _statement_goals() -> list[tie.Goal]:
    """A proof with a hypothesis of its own, even one left by a section, has another type."""
    names = [*(name for names in THEOREMS.values() for name in names), *NOT_VACUOUS]
    return [
        tie.Goal(f"{name}_holds proves {name}", f"Soi.Statements.{name}", f"exact {name}_holds")
        for name in names
    ]


def _prove(compiler: Compiler, goals: list[tie.Goal]) -> str:
    """Prove the goals in one last file, and return Coq's list of all that they assume."""
    # One line a goal, so that an error's line names it. The module keeps the imports from
    # shortening the axioms' names, and one list is much faster than a list for each goal.
    header = [
        f"From Soi Require {' '.join(MODULES)}.",
        f"Module Goals. Import {' '.join(f'Soi.{name}' for name in MODULES)}.",
    ]
    lemmas = [
        f"Lemma goal{n} : {goal.statement}. Proof. {goal.proof}. Qed."
        for n, goal in enumerate(goals)
    ]
    everything = ", ".join(f"goal{n}" for n in range(len(goals)))
    footer = f"Definition all := ({everything}). End Goals. Print Assumptions Goals.all.\n"
    try:
        return compiler.compile("Tie", "\n".join([*header, *lemmas, footer]).encode())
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
