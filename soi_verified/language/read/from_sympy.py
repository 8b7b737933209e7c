"""sympy expressions as text in the formula language, with their symbols' assumptions."""

import keyword
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from soi_verified.errors import InputError
from soi_verified.language.read.parser import NOT_REAL
from soi_verified.language.read.source import is_name, plain_name

_CALLS = {"Abs", "Min", "Max", "floor", "ceiling", "exp", "log", "sinh", "cosh", "tanh"}
_JOINS = {"Add": " + ", "Mul": " * ", "Pow": " ** ", "And": " and ", "Or": " or ", "Mod": " % "}
_CONSTANTS = {"Pi": "pi", "Exp1": "exp(1)", "BooleanTrue": "True", "BooleanFalse": "False"}
_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_STATED = (*_SIGNS, "zero", "integer", "even", "odd")
_LARGEST_BITS = 13_000  # a little under the parser's limit on digits


def as_text(formulas: Sequence[Any]) -> tuple[list[str], dict[str, str]]:
    """The formulas, followed by their symbols' assumptions, and the kind of each name."""
    try:
        reader = _Reader(formulas)
        texts = [f if isinstance(f, str) else reader.formula(f) for f in formulas]
    except RecursionError:
        raise InputError("the expression is nested too deeply") from None
    return [texts[0], *reader.assumptions, *texts[1:]], reader.kinds


class _Reader:
    def __init__(self, formulas: Sequence[Any]) -> None:
        self.names: dict[Any, str] = {}
        self.kinds: dict[str, str] = {}
        self.assumptions: list[str] = []
        trees = [f for f in formulas if isinstance(f, sympy.Basic)]
        self.indices = {limit[0] for f in trees for s in f.atoms(sympy.Sum) for limit in s.limits}
        for tree in trees:
            if tree is formulas[0] or not tree.has(sympy.Indexed):
                self.indices -= tree.free_symbols

    def formula(self, formula: Any) -> str:
        if isinstance(formula, bool):
            raise InputError(
                f"Python has already turned this formula into {formula}: write sympy.Eq(a, b) for"
                " a == b, or give the formula as text"
            )
        if not isinstance(formula, sympy.Basic):
            raise InputError(f"a formula is text or a sympy relation, not {type(formula).__name__}")
        return self.text(formula)

    def text(self, node: Any) -> str:
        kind = type(node).__name__
        if isinstance(node, AppliedUndef):
            raise InputError(f"{node} is an unknown function; a sequence is an IndexedBase")
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if isinstance(node, sympy.Rational | sympy.Float):
            return _number(node)
        if isinstance(node, sympy.Symbol | sympy.Idx):
            return self.name(node)
        if isinstance(node, sympy.Indexed) and len(node.indices) == 1:
            return f"{self.name(node.base)}[{self.text(node.indices[0])}]"
        if isinstance(node, sympy.Piecewise):
            text = "1/0"  # where no case applies, it is undefined
            for piece, test in reversed(node.args):
                case = self.text(piece)
                text = case if test == sympy.true else f"({case} if {self.text(test)} else {text})"
            return text
        if kind == "Pow" and node.exp == sympy.S.Half:
            return f"sqrt({self.text(node.base)})"
        if kind == "Pow" and node.exp.is_Rational and node.exp < 0:
            power = node.base if node.exp == -1 else sympy.Pow(node.base, -node.exp, evaluate=False)
            return f"(1/{self.text(power)})"
        parts = [self.text(arg) for arg in node.args]
        if node.is_Relational or kind in _JOINS:
            return f"({(_JOINS.get(kind) or f' {node.rel_op} ').join(parts)})"
        if kind in _CALLS or kind in ("Sum", "Tuple", "Not", "Implies"):
            head = {"Tuple": "", "Not": "not ", "Implies": "implies"}.get(kind, kind)
            return f"({head}({', '.join(parts)}))"
        raise InputError(f"{node} is not part of the formula language")

    def name(self, symbol: Any) -> str:
        if symbol in self.names:
            return self.names[symbol]
        name = _name_for(symbol.name)
        if name in self.names.values():
            raise InputError(f"two different symbols are both named {name}")
        self.names[symbol] = name
        if symbol not in self.indices:
            self._declare(symbol, name)
        return name

    def _declare(self, symbol: Any, name: str) -> None:
        real = _as_real(symbol.label if isinstance(symbol, sympy.Idx) else symbol, name)
        is_sequence = isinstance(symbol, sympy.IndexedBase)
        entry = f"{name}[{name}_index]" if is_sequence else name
        if is_sequence or symbol.is_integer:
            self.kinds[name] = "seq" if is_sequence else "int"
        signs = [sign for kind, sign in _SIGNS.items() if getattr(real, f"is_{kind}")]
        self.assumptions += [
            f"{entry} {sign} 0" for sign in (["=="] if real.is_zero else signs[:1])
        ]
        if real.is_even or real.is_odd:
            self.assumptions.append(f"{entry} % 2 == {int(bool(real.is_odd))}")
        elif is_sequence and real.is_integer:
            self.assumptions.append(f"{entry} == floor({entry})")
        if isinstance(symbol, sympy.Idx):
            ends = ((">=", symbol.lower), ("<=", symbol.upper))
            self.assumptions += [
                f"{name} {sign} {self.text(end)}"
                for sign, end in ends
                if end is not None and not end.is_infinite
            ]


def _name_for(label: str) -> str:
    """A name that the parser reads as one variable, and not as a constant or a power."""
    name = plain_name(re.sub(r"[^\w'′]", "", label))
    flat = plain_name(unicodedata.normalize("NFKC", name))
    for option in filter(is_name, (name, flat, f"x{flat}")):
        is_taken = keyword.iskeyword(option) or option == "pi" or option.lower() in NOT_REAL
        return f"{option}_" if is_taken and option != "lambda" else option
    raise InputError(f"the symbol {label} needs a plainer name")


def _as_real(symbol: Any, name: str) -> Any:
    """A real symbol with the same assumptions, provided that hypotheses can state them all."""
    assumed = symbol.assumptions0
    if assumed.get("real") or not (assumed.get("complex") or assumed.get("real") is False):
        with suppress(ValueError):
            real = sympy.Dummy(**assumed | {"real": True})
            stated = {kind: True for kind in _STATED if getattr(real, f"is_{kind}")}
            if sympy.Dummy(real=True, **stated).assumptions0 == real.assumptions0:
                return real
    raise InputError(f"{name} has an assumption that the prover cannot state")


def _number(number: Any) -> str:
    if not number or sympy.Float(2) ** -_LARGEST_BITS < abs(number) < 2**_LARGEST_BITS:
        exact = sympy.Rational(number)
        if max(exact.p.bit_length(), exact.q.bit_length()) <= _LARGEST_BITS:
            return str(exact) if exact.q == 1 and exact >= 0 else f"({exact})"
    raise InputError(f"a number is beyond the limit of {_LARGEST_BITS:,} bits")
