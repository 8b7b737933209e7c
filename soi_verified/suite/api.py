"""The ledger, from Python."""

from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any

from soi_verified.errors import InputError
from soi_verified.kernel.terms import INT, Symbol, variable
from soi_verified.language.write.printing import to_sympy
from soi_verified.ledger.result import Options
from soi_verified.prover.decide.papers import paper_formulas
from soi_verified.prover.symbolic import Vector
from soi_verified.suite.explanation import Explanation, explanation
from soi_verified.suite.outcome import Outcome
from soi_verified.suite.replaying import prepare_replay, with_replay
from soi_verified.suite.run import plan, run
from soi_verified.suite.selection import find, select

# Arb's precision, CrossHair's tracing and the pool of workers belong to the whole process.
_ONE_AT_A_TIME = RLock()
# The vectors that have an entry for each prototype of one label.
_LENGTHS = {
    **dict.fromkeys(("to_positive", "positive_radii"), "k_pos"),
    **dict.fromkeys(("to_negative", "negative_radii"), "k_neg"),
}


def verify(
    *names: str,
    seed: int = Options.seed,
    examples: int = Options.examples,
    coq: bool = True,
    replay: bool = False,
    export_coq: str | PathLike[str] | None = None,
) -> Outcome:
    """Check the claims with these ids or prefixes, or all of them.

    With `replay`, Coq checks the kernel's proofs again. `export_coq` does that too, and names a
    folder for the whole development. Threads take turns.
    """
    if type(examples) is not int or examples < 1:
        raise InputError(f"examples must be a positive integer, not {examples!r}")
    claims, options = select(names), Options(seed, examples)
    folder = None if export_coq is None else Path(export_coq)
    if replay := replay or folder is not None:
        if not coq:
            raise InputError("replay and export_coq do not go with coq=False")
        prepare_replay(folder)
    with _ONE_AT_A_TIME:
        outcome = run(claims, options, plan(claims, options, coq), lambda _: None)
        return with_replay(outcome, folder) if replay else outcome


def explain(name: str, *, coq: bool = True) -> Explanation:
    """Check one claim, and return its statement and the steps of its proof."""
    claim = find(name)
    with _ONE_AT_A_TIME:
        return explanation(claim, verify(claim.id, coq=coq).claims[0])


def sympy_formulas() -> dict[str, Any]:
    """Each of the papers' formulas by name, in symbols named after its parameters."""

    def vector(name: str) -> Vector:
        return Vector(variable(_LENGTHS.get(name, "n"), INT), Symbol(name, (INT,)))

    return {
        name: to_sympy(
            formula.build(
                *(
                    vector(parameter) if is_vector else variable(parameter)
                    for parameter, is_vector in zip(
                        formula.parameters, formula.takes_vector, strict=True
                    )
                )
            )
        )
        for name, formula in paper_formulas().items()
    }
