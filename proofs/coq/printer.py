"""Prints kernel terms in Coq's syntax. Language.v and Integrable.v say what the names mean.

An integer is a real that is `whole`, so that putting a term for a variable is the same in Coq as
in the kernel. What a replayed claim says rests on this module.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count

from flint import fmpz

from soi_verified.kernel.smtlib import is_polynomial_power
from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    EXTENDED,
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

# The points, one of them to show that there is one, and their distribution.
SPACE = {"Point": "Type", "some_point": "Point", "law": "distribution Point"}
TYPES = {BOOL: "Prop", INT: "R", REAL: "R", POINT: "Point", EXTENDED: "Rbar"}

# Coq's levels. A part needs brackets if its level is above what its place allows.
_ATOM, _CALL, _PRODUCT, _SUM, _RELATION, _ANY = 0, 10, 40, 50, 70, 200
_INFIX = {  # the sign, its level, and the levels allowed on its left and right
    "add": ("+", _SUM, _SUM, _PRODUCT),
    "sub": ("-", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, 30),
    "div": ("/", _PRODUCT, _PRODUCT, 30),
    "lt": ("<", _RELATION, _SUM, _SUM),
    "le": ("<=", _RELATION, _SUM, _SUM),
    "eq": ("=", _RELATION, _SUM, _SUM),
    "implies": ("->", 99, 85, _ANY),
}
_CONNECTIVES = {"and": (" /\\ ", "True", 80), "or": (" \\/ ", "False", 85)}
_CALLS = {
    **{op: op for op in BINDERS},
    **{op: f"{op}_over" for op in FOLDS},
    **{op: function.coq.split()[0] for op, function in FUNCTIONS.items()},
    "expectation": "mean law",
    "integrable": "integrable law",
    "pow": "power",
    "if": "if_else",
    "infinity": "p_infty",
    "minus_infinity": "m_infty",
    "lt": "Rbar_lt",
    "le": "Rbar_le",
}
_KEYWORDS = """as at by cofix else end exists exists2 fix for forall fun if in let match mod return
    then using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set
    Theorem Type Variable IF _ R True False IZR Finite Rbar whole"""
_RESERVED = frozenset(
    re.findall(r"\w+", " ".join([_KEYWORDS, *SPACE, *SPACE.values(), *_CALLS.values()]))
)
_BOUND_NAMES = {BOOL: "A", INT: "ij", REAL: "t", POINT: "w"}


class Printer:
    """Gives each symbol a name of its own. With `own_powers`, x² is Coq's `x ^ 2`."""

    def __init__(self, names: Mapping[Symbol, str] | None = None, own_powers: bool = False) -> None:
        self.names = dict(names or {})
        self._own_powers = own_powers
        self._taken = {*_RESERVED, *self.names.values()}
        self._bound: dict[tuple[int, Sort], str] = {}
        self._shown: dict[tuple[Term, int], tuple[str, int]] = {}

    def name(self, symbol: Symbol) -> str:
        if symbol not in self.names:
            self.names[symbol] = self._new_name(symbol.name)
        return self.names[symbol]

    def declare(self, symbol: Symbol) -> str:
        """A symbol and its type, for after `forall`."""
        kind = " -> ".join(TYPES[sort] for sort in (*symbol.domain, symbol.sort))
        return f"({self.name(symbol)} : {kind})"

    def wholeness(self, symbol: Symbol) -> str:
        """That an integer's value, or such a function's, is whole."""
        arguments = [self._bound_name(depth, sort) for depth, sort in enumerate(symbol.domain)]
        if not arguments:
            return f"whole {self.name(symbol)}"
        typed = zip(arguments, symbol.domain, strict=True)
        given = "".join(f"whole {name} -> " for name, sort in typed if sort is INT)
        listed = " ".join(arguments)
        return f"(forall {listed}, {given}whole ({self.name(symbol)} {listed}))"

    def closure(
        self, symbols: Sequence[Symbol], formula: str, space: Sequence[str] = (), gap: str = " "
    ) -> str:
        """The formula for all values of the symbols, and of as much of `SPACE` as it needs."""
        declared = " ".join(map(self.declare, symbols))
        space = space or space_in(f"{declared} {formula}")
        declared = " ".join([*(f"({name} : {SPACE[name]})" for name in space), declared]).strip()
        whole = " ".join(f"{self.wholeness(s)} ->" for s in symbols if s.sort is INT)
        return gap.join(filter(None, [declared and f"forall {declared},", whole, formula]))

    def show(self, term: Term, allowed: int = _ANY, depth: int = 0) -> str:
        """`depth` counts the binders around the term."""
        if (term, depth) not in self._shown:
            self._shown[term, depth] = self._spell(term, depth)
        text, level = self._shown[term, depth]
        return text if level <= allowed else f"({text})"

    def argument(self, term: Term, sort: Sort = REAL, depth: int = 0) -> str:
        text = self.show(term, _ATOM, depth)
        return f"(Finite {text})" if sort is EXTENDED and term.sort is not EXTENDED else text

    def premise(self, formula: Term) -> str:
        return f"{self.show(formula, _INFIX['implies'][2])} ->"

    def _spell(self, term: Term, depth: int) -> tuple[str, int]:
        op, args = term.op, term.args
        if op == "number":
            return number(term.data), _ATOM if term.sort is INT and term.data >= 0 else _PRODUCT
        if op == "bound":
            return self._bound_name(depth - 1 - term.data[0], term.sort), _ATOM
        if op == "symbol":
            return self._call(self.name(term.data), args, term.data.domain, depth)
        if op in BINDERS:
            return self._binder(term, depth)
        if op in _CONNECTIVES:
            sign, unit, level = _CONNECTIVES[op]
            return sign.join(self.show(a, level - 1, depth) for a in args) or unit, level
        if op == "neg" and args[0].op == "number":  # or else Coq reads one negative literal
            return f"- ({number(args[0].data)})", _PRODUCT
        if op == "neg":
            return f"- {self.show(args[0], _CALL, depth)}", _PRODUCT
        if op == "not":
            return f"~ {self.show(args[0], _CALL, depth)}", 75
        if op == "eq" and args[0].sort is BOOL:
            return " <-> ".join(self.show(a, 85, depth) for a in args), _ANY
        if op in _INFIX and all(a.sort is not EXTENDED for a in args):
            sign, level, *allowed = _INFIX[op]
            left, right = map(self.show, args, allowed, (depth, depth))
            return f"{left} {sign} {right}", level
        if self._own_powers and is_polynomial_power(term):
            return f"{self.show(args[0], _CALL, depth)} ^ {args[1].data}", 30
        text, level = self._call(_CALLS[op], args, OPERATIONS[op].takes, depth)
        return (f"IZR ({text})" if OPERATIONS[op].gives is INT else text), level

    def _call(
        self, head: str, args: Iterable[Term], sorts: Iterable[Sort], depth: int
    ) -> tuple[str, int]:
        shown = [self.argument(a, sort, depth) for a, sort in zip(args, sorts, strict=False)]
        return " ".join([head, *shown]), _CALL if shown else _ATOM

    def _binder(self, term: Term, depth: int) -> tuple[str, int]:
        name, body = self._bound_name(depth, term.data), self.show(term.args[-1], _ANY, depth + 1)
        if term.op == "forall":
            whole = f"whole {name} -> " if term.data is INT else ""
            return f"forall {name} : {TYPES[term.data]}, {whole}{body}", _ANY
        head, _ = self._call(_CALLS[term.op], term.args[:-1], BINDERS[term.op].takes, depth)
        return f"{head} (fun {name} => {body})", _CALL

    def _bound_name(self, depth: int, sort: Sort) -> str:
        if (depth, sort) not in self._bound:
            letters = _BOUND_NAMES.get(sort, "t")
            self._bound[depth, sort] = self._new_name(letters[depth % len(letters)])
        return self._bound[depth, sort]

    def _new_name(self, wish: str) -> str:
        stem = re.sub(r"[^A-Za-zα-ωΑ-Ρ0-9Σ-Ω_]", "_", wish)
        stem = stem if stem[:1].isalpha() else f"x{stem}"
        name = next(n for k in count() if (n := f"{stem}{k or ''}") not in self._taken)
        self._taken.add(name)
        return name


def number(value: Fraction) -> str:
    # Python's own conversion refuses integers of more than 4,300 digits.
    top = str(fmpz(value.numerator))
    return top if value.denominator == 1 else f"{top} / {fmpz(value.denominator)}"


def space_in(text: str) -> list[str]:
    """The part of `SPACE` that some Coq text needs."""
    found = {*re.findall(r"\b(?:Point|some_point|law)\b", text)}
    return list(SPACE)[: 3 if "law" in found else 2 if found else 0]
