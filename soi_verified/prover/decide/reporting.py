"""From a theorem or a witness to the `Result` that a user reads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from soi_verified.kernel.terms import BOOL, INT, Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.statement import Statement
from soi_verified.language.values import ball
from soi_verified.language.write.printing import number_text, to_latex, to_text
from soi_verified.prover.decide.results import Result, Verdict
from soi_verified.prover.refute.confirmation import Witness
from soi_verified.prover.search.rewriting import variables

_QUIET = ("logic", "sums")


def proved(
    statement: Statement, theorem: Theorem, notes: Mapping[Theorem, str], contradictory: bool
) -> Result:
    steps = tuple(_outline(theorem.premises[0], notes, statement.guarded))
    axioms = tuple(sorted(theorem.axioms))
    return _result("proved", statement, steps=steps, axioms=axioms, contradictory=contradictory)


def unknown(statement: Statement, tactics: Sequence[str]) -> Result:
    tried = [name for name in tactics if name not in (*_QUIET, "sampling")]
    return _result("unknown", statement, tried=("a search for a counterexample", *tried))


def failed(statement: Statement, witness: Witness) -> Result:
    numbers = witness.by_name([*statement.guarded, statement.claim])
    notes = ("e is a variable here; Euler's number is exp(1)",) if "e" in numbers else ()
    if witness.undefined is not None:
        undefined = to_text(witness.undefined)
        return _result("ill-defined", statement, witness=numbers, undefined=undefined, notes=notes)
    found = dict(_sides(statement.claim, witness))
    sides = tuple((text, found[side]) for side, text in statement.sides.items() if side in found)
    return _result("refuted", statement, witness=numbers, sides=sides, notes=notes)


def _result(verdict: Verdict, statement: Statement, **fields: Any) -> Result:
    shown = statement.hypotheses
    whole = [x for x in variables(statement.claim, *shown) if x.sort is INT]
    given = [*map(to_text, shown), *(f"{x} an integer" for x in whole)]
    conditions = [*map(to_latex, shown), *(rf"{to_latex(x)} \in \mathbb{{Z}}" for x in whole)]
    latex = to_latex(statement.claim)
    if conditions:
        latex += r" \quad\text{given}\quad " + r",\; ".join(conditions)
    return Result(verdict, statement.text, tuple(given), latex=latex, **fields)


def _outline(root: Theorem, notes: Mapping[Theorem, str], given: Sequence[Term]) -> Iterator[str]:
    """Each goal that a tactic closed, indented under the goal that it served."""
    seen, stack = set(), [(root, 0, frozenset(given))]
    while stack:
        theorem, depth, known = stack.pop()
        if theorem in seen:
            continue
        seen.add(theorem)
        if (note := notes.get(theorem, _QUIET[0])) not in _QUIET:
            new = {to_text(h) for h in theorem.hypotheses} - set(map(to_text, known))
            where = f" where {', '.join(sorted(new))}" if new else ""
            yield f"{'  ' * depth}{to_text(theorem.conclusion)}{where}   [{note}]"
            depth, known = depth + 1, known | theorem.hypotheses
        stack += [(premise, depth, known) for premise in reversed(theorem.premises)]


def _sides(claim: Term, witness: Witness) -> Iterator[tuple[Term, str]]:
    """The sides of the comparisons that make the claim false, to digits that tell them apart."""
    if claim.op in ("lt", "le", "eq") and claim.args[0].sort is not BOOL:
        with suppress(ArithmeticError):
            numbers = [witness.value(side) for side in claim.args]
            for digits in (6, 12, 24, 36):
                texts = [_decimal(number, digits) for number in numbers]
                if len({ball(number).str(digits, radius=False) for number in numbers}) > 1:
                    break
            yield from zip(claim.args, texts, strict=True)
    elif claim.op == "and":
        yield from _sides(
            next((a for a in claim.args if not _holds(a, witness)), claim.args[0]), witness
        )
    elif claim.op in ("or", "not", "implies"):
        for part in claim.args[claim.op == "implies" :]:
            yield from _sides(part, witness)


def _holds(formula: Term, witness: Witness) -> bool:
    with suppress(ArithmeticError):
        return bool(witness.value(formula))
    return False


def _decimal(number: Any, digits: int) -> str:
    """A short number exactly, and any other as about so many digits."""
    text = number_text(Fraction(number)) if isinstance(number, int | Fraction) else ""
    if 0 < len(text) <= digits + 6:
        return text
    return f"about {ball(number).str(digits, radius=False)}"
