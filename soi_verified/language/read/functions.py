"""The functions that a formula may call: the usual ones, and the papers' formulas by name."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from typing import Any

from soi_verified.formulas import covering, generalization, neighbors, spheres
from soi_verified.formulas.arithmetic import V
from soi_verified.kernel.syntax import ceil, equal, exp, floor, if_else, log, maximum, sqrt
from soi_verified.kernel.terms import INT, REAL, Symbol, Term, as_term, substitute
from soi_verified.prover.symbolic import Terms, Vector

COVERING = Symbol("covering", (REAL,), INT)  # N(X, ρ, d), of any one space


def _applied(op: str, *args: Term) -> Term:
    return Term(op, args)


_USUAL: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(("abs", "Abs"), lambda x: abs(x)),
    **dict.fromkeys(("ceil", "ceiling"), ceil),
    **dict.fromkeys(("log", "ln"), log),
    "floor": floor,
    **{op: partial(_applied, op) for op in ("sin", "cos", "tan", "atan", "factorial")},
    "sqrt": sqrt,
    "exp": exp,
    "log2": lambda x: log(x) / log(2),
    "log10": lambda x: log(x) / log(10),
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "tanh": lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    "covering": lambda scale: COVERING(scale),
}


@dataclass(frozen=True)
class Function:
    """`ragged` says that its vectors may differ in length."""

    build: Callable[..., Term]
    parameters: tuple[str, ...]
    takes_vector: tuple[bool, ...]
    ragged: bool = False


class _Comprehensions(Terms):
    def length(self, vector: Vector) -> Term:
        """A range that ends before it starts has no entries, and not fewer than none."""
        return maximum(vector.length, 0)


def find(name: str, count: int) -> Function | None:
    if (name, count) == ("log", 2):
        return Function(lambda x, base: log(x) / log(base), ("x", "base"), (False, False))
    if (name, count) == ("binomial", 2):
        return Function(partial(_applied, name), ("n", "k"), (False, False))
    function = table().get(name)
    return function if function and len(function.parameters) == count else None


def complaint(name: str) -> str:
    if name in table():
        return f"is called as {name}({', '.join(table()[name].parameters)})"
    close = get_close_matches(name, table(), 1, 0.75)
    return "is not a known function" + (f"; did you mean {close[0]}?" if close else "")


@cache
def table() -> dict[str, Function]:
    usual = {name: Function(build, ("x",), (False,)) for name, build in _USUAL.items()}
    return paper_formulas() | usual


def paper_formulas() -> dict[str, Function]:
    return {
        name: _formula(member)
        for module in (covering, generalization, neighbors, spheres)
        for name, member in vars(module).items()
        if inspect.isfunction(member) and not name.startswith("_")
    }


def listed(entries: Sequence[Term]) -> Vector:
    def at(index: Term) -> Term:
        entry = entries[-1]
        for position in range(len(entries) - 1, 0, -1):
            entry = if_else(equal(index, position), entries[position - 1], entry)
        return entry

    return Vector(as_term(len(entries)), at)


def ranging(index: Term, first: Term, last: Term, body: Term) -> Vector:
    if first is as_term(1):
        return Vector(last, lambda i: substitute(body, {index: i}))
    return Vector(last - first + 1, lambda i: substitute(body, {index: i + first - 1}))


def _formula(formula: Callable[..., Term]) -> Function:
    supplied: dict[str, Any] = {"ops": _Comprehensions(), "covering": COVERING}
    parameters = inspect.signature(formula).parameters
    own = tuple(name for name in parameters if name not in supplied)

    def build(*operands: Any) -> Term:
        given = supplied | dict(zip(own, operands, strict=True))
        return formula(**{name: given[name] for name in parameters})

    vectors = tuple(parameters[name].annotation is V for name in own)
    return Function(build, own, vectors, ragged=any("negative" in name for name in own))
