"""One theorem of `soi prove` as one Coq file, which needs only Coq's standard library."""

import re
from collections.abc import Iterable

from soi_verified.errors import InputError
from soi_verified.prover.decide.results import Result

from ..build import development, guarded
from ..compiler import Compiler, CoqError, NoCoq
from .development import LIBRARY, Proofs, required
from .leaves import Leaves
from .statements import Statement
from .steps import UncertifiedStep

_HEADER = """(** Check this with coqc. The statement is [claim], after the definitions that it uses.
    An integer is a real that is [whole]. *)

From Coq Require {0}.

(* The module keeps the imports from shortening the names of the axioms that Coq lists. *)
Module Proved.
Import {0}.
Import ListNotations.
Open Scope R_scope.
"""
_STANDARD = "Reals ClassicalDedekindReals List Lra Lia Classical FunctionalExtensionality"
# A sentence at the margin, with its comment and all up to the next such sentence.
_KINDS = "Definition|Fixpoint|Lemma|Theorem|Record|Ltac|Section|Tactic Notation|From|Open|Export"
_START = re.compile(rf"(?m)^(?=\(\*\*|#\[|Arguments|(?:{_KINDS}) )")
_DEFINED = re.compile(
    r'(?m)^ *(?:Definition|Fixpoint|Lemma|Theorem|Record|Ltac|Tactic Notation) "?(\w+)'
)


def to_coq(result: Result) -> str:
    """The text of a Coq file that proves a result of `prove(..., keep_proof=True)`.

    Coq has checked the text. If a step cannot be written for it, `UncertifiedStep` names the step.
    """
    if result.proof is None:
        raise InputError("to_coq needs a proved result of prove(..., keep_proof=True)")
    said = ", given ".join(filter(None, [result.claim, ", ".join(result.given)]))
    statement, texts = Statement("claim", said, result.proof.conclusion, result.proof), []

    def work(compiler: Compiler) -> tuple[list[str], str]:
        texts.append(_text(Proofs([statement], Leaves())))
        return [statement.name], compiler.build({"Claim": texts[0]})["Claim"]

    checked = guarded(work)
    if not checked.available:
        raise InputError(str(NoCoq(checked.version)))
    if checked.error:
        raise UncertifiedStep(checked.error)
    return texts[0]


def _text(proofs: Proofs) -> str:
    for reason in proofs.failures.values():
        raise CoqError(reason)
    sources = required(development(), LIBRARY.split()).values()
    library = [item.strip() + "\n" for source in sources for item in _START.split(source)]
    statements = [statement.definition() for statement in proofs.scripts]
    needed = proofs.needed(proofs.scripts.values())
    lemmas = [text for name, text in proofs.lemmas.items() if name in needed]
    lemmas += [
        f"Theorem {s.identifier}_holds : {s.identifier}.\nProof. red. {script} Qed.\n"
        for s, script in proofs.scripts.items()
    ]
    meanings = _used(library, [s.in_coq() for s in proofs.scripts])
    tools = [item for item in _used(library, lemmas + meanings) if item not in meanings]
    rationals = " QArith Qreals Qround Machin" * any(re.search(r"\bQ\b", item) for item in tools)
    everything = ", ".join(f"Proved.{s.identifier}_holds" for s in proofs.scripts)
    closing = f"End Proved.\n\nDefinition all := ({everything}).\nPrint Assumptions all.\n"
    header = _HEADER.format(_STANDARD + rationals)
    return "\n".join([header, *meanings, *statements, *tools, *lemmas, closing])


def _used(library: list[str], texts: Iterable[str]) -> list[str]:
    """The items of the library that these texts rest on, in its order."""
    words, found = _words(" ".join(texts)), []
    for item in reversed(library):
        names = _DEFINED.findall(item) + re.findall(r"(?m)^  (\w+) :>? ", item) * ("Record" in item)
        if words.intersection(names):
            found.append(item)
            words |= _words(item)
    return found[::-1]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"(?s)\(\*.*?\*\)", " ", text)))
