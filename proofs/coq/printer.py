"""Prints kernel terms in Coq's syntax. Kernel.v says what the names mean."""

from functools import partial

from soi_verified.kernel.smtlib import is_polynomial_power
from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    FOLDS,
    INT,
    OPERATIONS,
    POINT,
    REAL,
    Sort,
    Symbol,
    Term,
)
from soi_verified.language.functions import FUNCTIONS

_TYPES = {BOOL: "Prop", INT: "Z", REAL: "R", POINT: "Point"}
_RING = {"add": "{0} + {1}", "sub": "{0} - {1}", "mul": "{0} * {1}", "neg": "- {0}"}
_OPERATIONS = {
    REAL: _RING
    | {"div": "{0} / {1}", "pow": "power {0} {1}", "if": "if_else {0} {1} {2}"}
    | {op: f.coq for op, f in FUNCTIONS.items() if OPERATIONS[op].gives is not INT},
    INT: _RING | {op: f.coq for op, f in FUNCTIONS.items() if OPERATIONS[op].gives is INT},
    BOOL: {"not": "~ {0}", "implies": "{0} -> {1}"},
}
# Each is followed by its limits and its body. `P'` is the distribution.
_BINDERS = {op: f"{op}_over" for op in FOLDS} | {
    "expectation": "mean P'",
    "integrable": "integrable P'",
}
_COMPARISONS = {"lt": "<", "le": "<=", "eq": "="}


def show(term: Term, sort: Sort, depth: int = 0) -> str:
    """The term, as a Coq value of this sort. `depth` counts the binders around it."""
    part = partial(show, depth=depth)
    op, args = term.op, term.args
    if op == "number":
        numerator, denominator = term.data.as_integer_ratio()
        text = f"{numerator}" if denominator == 1 else f"{numerator} / {denominator}"
    elif op in ("symbol", "bound") and sort is not term.sort:
        text = f"IZR {part(term, INT)}"
    elif op == "bound":
        return f"i'{depth - 1 - term.data[0]}"
    elif op == "symbol":
        text = " ".join([term.data.name, *map(part, args, term.data.domain)])
    elif is_polynomial_power(term):
        text = f"{part(args[0], REAL)} ^ {args[1].data}"
    elif op == "forall":
        text = f"forall i'{depth} : {_TYPES[term.data]}, {show(args[0], BOOL, depth + 1)}"
    elif op in _BINDERS:
        *limits, last = BINDERS[op].takes
        body = f"(fun i'{depth} : {_TYPES[term.data]} => {show(args[-1], last, depth + 1)})"
        text = " ".join([_BINDERS[op], *map(part, args, limits), body])
    elif op in _COMPARISONS:
        sort = args[0].sort if args[0].sort is args[1].sort else REAL
        text = f"{part(args[0], sort)} {_COMPARISONS[op]} {part(args[1], sort)}"
    elif op in ("and", "or"):
        connective, unit = (" /\\ ", "True") if op == "and" else (" \\/ ", "False")
        text = connective.join(part(argument, BOOL) for argument in args) or unit
    elif op in _OPERATIONS.get(sort, ()):
        takes = [sort] * len(args) if op in _RING else OPERATIONS[op].takes
        text = _OPERATIONS[sort][op].format(*map(part, args, takes))
    elif sort is REAL and term.sort is INT:
        text = f"IZR {part(term, INT)}"
    else:
        raise ValueError(f"Coq is given no meaning for {term!r}")
    return f"({text})%{_TYPES[sort]}" if sort in (INT, REAL) else f"({text})"


def declare(symbol: Symbol) -> str:
    """A symbol and its type, for after `forall`."""
    return f"({symbol.name} : {' -> '.join(_TYPES[s] for s in (*symbol.domain, symbol.sort))})"
