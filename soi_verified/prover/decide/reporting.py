"""From a theorem or a witness to the `Result` that a user reads, printed from terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from soi_verified.kernel.terms import BOOL, POINT, Symbol, Term, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.read.conditions import subterms
from soi_verified.language.read.statement import Statement
from soi_verified.language.values import ball
from soi_verified.language.write.notation import Notation
from soi_verified.language.write.printer import bound_name, number_text
from soi_verified.language.write.printing import latex_name, to_latex, to_text
from soi_verified.prover.decide.results import Result
from soi_verified.prover.refute.confirmation import Formula, Witness

_QUIET = ("logic", "sums")
_KINDS = {
    "int": ("an integer", "integers"),
    "real": ("real", "real"),
    "seq": ("a sequence", "sequences"),
    "vector": ("a vector", "vectors"),
    "fn": ("a function", "functions"),
    "metric": ("a metric", "metrics"),
    "point": ("a point", "points"),
    "random": ("random", "random"),
}


def stated(statement: Statement) -> Result:
    """The statement as it was read, with no verdict yet."""
    notation = statement.notation
    kinds = {s.name: kind for s, kind in statement.kinds.items()}
    given = [to_text(h, notation) for h in statement.hypotheses]
    conditions = [to_latex(h, notation) for h in statement.hypotheses]
    for kind, words in _KINDS.items():
        if names := [name for name in kinds if kinds[name] == kind]:
            word = words[len(names) > 1]
            given.append(f"{', '.join(names[:-1])}{' and ' * (len(names) > 1)}{names[-1]} {word}")
            conditions.append(rf"{', '.join(map(latex_name, names))} \text{{ {word}}}")
    if any(term.op == "integrable" for term in subterms(*statement.implicit)):
        given.append("each expectation finite")
        conditions.append(r"\text{each expectation finite}")
    latex = to_latex(statement.claim, notation)
    if conditions:
        latex += r" \quad\text{given}\quad " + r",\; ".join(conditions)
    claim = to_text(statement.claim, notation)
    return Result("unknown", claim, tuple(given), kinds=kinds, latex=latex)


def proved(
    statement: Statement, theorem: Theorem, notes: Mapping[Theorem, str], contradictory: bool
) -> Result:
    """If the claim has no variable, as 0 == 1 has none, a contradiction is what was asked for."""
    return replace(
        stated(statement),
        verdict="vacuous" if contradictory and statement.claim.symbols else "proved",
        steps=tuple(_outline(theorem.premises[0], notes, statement)),
        axioms=tuple(sorted(theorem.axioms)),
        contradictory=contradictory,
        proof=theorem,
    )


def unknown(statement: Statement, tactics: Sequence[str]) -> Result:
    tried = [name for name in tactics if name not in (*_QUIET, "sampling")]
    return replace(stated(statement), tried=("a search for a counterexample", *tried))


def failed(statement: Statement, witness: Witness) -> Result:
    notation = statement.notation
    result = replace(stated(statement), witness=_values(statement, witness), notes=statement.notes)
    if witness.undefined is not None:
        return replace(
            result, verdict="ill-defined", undefined=to_text(witness.undefined, notation)
        )
    sides = dict(_sides(statement.claim, witness, notation))
    return replace(result, verdict="refuted", sides=tuple(sides.items()))


def _outline(root: Theorem, notes: Mapping[Theorem, str], statement: Statement) -> Iterator[str]:
    """Each goal that a tactic closed, indented under the goal that it served."""

    def text(term: Term) -> str:
        return to_text(term, statement.notation)

    seen, stack = set(), [(root, 0, frozenset(statement.guarded))]
    while stack:
        theorem, depth, known = stack.pop()
        if theorem in seen:
            continue
        seen.add(theorem)
        if (note := notes.get(theorem, _QUIET[0])) not in _QUIET:
            new = set(map(text, theorem.hypotheses - known))
            where = f" where {', '.join(sorted(new))}" if new else ""
            yield f"{'  ' * depth}{text(theorem.conclusion)}{where}   [{note}]"
            depth, known = depth + 1, known | theorem.hypotheses
        stack += [(premise, depth, known) for premise in reversed(theorem.premises)]


def _values(statement: Statement, witness: Witness) -> dict[str, Any]:
    """A function with a formula is given as text, under a key such as f(x)."""
    symbols = {symbol.name: symbol for symbol in witness.model}
    found = {}
    for name, value in witness.by_name([*statement.guarded, statement.claim]).items():
        if isinstance(value, Formula):
            name, value = _written_out(symbols[name], value, set(symbols))
        elif name in symbols and not symbols[name].domain:
            name = to_text(symbols[name](), statement.notation)
        found[name] = value
    return found


def _written_out(function: Symbol, formula: Formula, taken: set[str]) -> tuple[str, str]:
    names: list[Term] = []
    for x in formula.parameters:
        names.append(variable(bound_name(x.sort, taken | {repr(name) for name in names}), x.sort))
    body = substitute(formula.body, dict(zip(formula.parameters, names, strict=True)))
    return to_text(function(*names)), to_text(body)


def _sides(claim: Term, witness: Witness, notation: Notation) -> Iterator[tuple[str, str]]:
    """The sides of the comparisons that make the claim false, to digits that tell them apart."""
    if claim.op in ("lt", "le", "eq") and claim.args[0].sort not in (BOOL, POINT):
        numbers = {}
        for side in claim.args[:: -1 if notation.turned.get(claim) else 1]:
            with suppress(ArithmeticError):
                numbers[side] = witness.value(side)
        for digits in (6, 12, 24, 36):
            if len({ball(x).str(digits, radius=False) for x in numbers.values()}) == len(numbers):
                break
        yield from ((to_text(side, notation), _decimal(x, digits)) for side, x in numbers.items())
    elif claim.op == "and":
        for part in claim.args:
            with suppress(ArithmeticError):
                if witness.value(part):
                    continue
            yield from _sides(part, witness, notation)
            break
    elif claim.op in ("or", "not", "implies"):
        for part in claim.args[claim.op == "implies" :]:
            yield from _sides(part, witness, notation)


def _decimal(number: Any, digits: int) -> str:
    """A short number exactly, and any other as about so many digits."""
    text = number_text(Fraction(number)) if isinstance(number, int | Fraction) else ""
    if 0 < len(text) <= digits + 6:
        return text
    return f"about {ball(number).str(digits, radius=False)}"
