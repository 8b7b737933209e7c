"""Prints kernel terms in Coq's syntax. Kernel.v says what the names mean."""

from functools import partial

from soi_verified.kernel.smtlib import is_polynomial_power
from soi_verified.kernel.terms import BOOL, INT, POINT, REAL, Sort, Symbol, Term

_TYPES = {BOOL: "Prop", INT: "Z", REAL: "R", POINT: "Point"}
_RING = {"add": "{0} + {1}", "sub": "{0} - {1}", "mul": "{0} * {1}", "neg": "- {0}"}
_OPERATIONS = {
    REAL: _RING
    | {
        "div": "{0} / {1}",
        "pow": "power {0} {1}",
        "min": "Rmin {0} {1}",
        "max": "Rmax {0} {1}",
        "abs": "Rabs {0}",
        "sqrt": "sqrt {0}",
        "log": "ln {0}",
        "exp": "exp {0}",
        "pi": "PI",
    },
    INT: _RING,
    BOOL: {"not": "~ {0}", "implies": "{0} -> {1}", "and": "{0} /\\ {1}", "or": "{0} \\/ {1}"},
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
    elif op in ("sum", "least", "greatest"):
        body = f"fun i'{depth} => {show(args[2], REAL, depth + 1)}"
        text = f"{op}_over {part(args[0], INT)} {part(args[1], INT)} ({body})"
    elif op in _COMPARISONS:
        sort = args[0].sort if args[0].sort is args[1].sort else REAL
        text = f"{part(args[0], sort)} {_COMPARISONS[op]} {part(args[1], sort)}"
    elif op in _OPERATIONS.get(sort, ()) and (op not in ("and", "or") or len(args) == 2):
        text = _OPERATIONS[sort][op].format(*(part(argument, sort) for argument in args))
    else:
        raise ValueError(f"Coq is given no meaning for {term!r}")
    return f"({text})%{_TYPES[sort]}" if sort in (INT, REAL) else f"({text})"


def declare(symbol: Symbol) -> str:
    """A symbol and its type, for after `forall`."""
    return f"({symbol.name} : {' -> '.join(_TYPES[s] for s in (*symbol.domain, symbol.sort))})"
