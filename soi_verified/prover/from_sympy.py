"""sympy expressions as text in the formula language, with their symbols' assumptions."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import sympy

from soi_verified.errors import InputError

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
_BEYOND_REACH = ("prime", "composite", "irrational", "transcendental", "imaginary", "infinite")


def as_text(formulas: Sequence[Any]) -> tuple[list[str], dict[str, str]]:
    """The formulas, followed by their symbols' assumptions, and the kind of each name."""
    reader = _Reader()
    try:
        texts = [f if isinstance(f, str) else reader.formula(f) for f in formulas]
    except RecursionError:
        raise InputError("the expression is nested too deeply") from None
    return [texts[0], *reader.assumptions, *texts[1:]], reader.kinds


class _Reader:
    def __init__(self) -> None:
        self.names: dict[Any, str] = {}
        self.kinds: dict[str, str] = {}
        self.assumptions: list[str] = []
        self.indices: set[Any] = set()

    def formula(self, formula: Any) -> str:
        if isinstance(formula, bool):
            raise InputError(
                f"Python has already turned this formula into {formula}: write sympy.Eq(a, b) for"
                " a == b, or give the formula as text"
            )
        if not isinstance(formula, sympy.Basic):
            raise InputError(f"a formula is text or a sympy relation, not {type(formula).__name__}")
        self.indices |= {limit[0] for total in formula.atoms(sympy.Sum) for limit in total.limits}
        return self.text(formula)

    def text(self, node: Any) -> str:
        kind = type(node).__name__
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if isinstance(node, sympy.Rational | sympy.Float):
            exact = sympy.Rational(node)
            return f"({Fraction(exact.p, exact.q)})"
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
        name = re.sub(r"[^\w']", "", symbol.name)
        name = name if name.rstrip("'").isidentifier() else f"x{name}"
        if name in self.names.values():
            raise InputError(f"two different symbols are both named {name}")
        self.names[symbol] = name
        if any(getattr(symbol, f"is_{kind}") for kind in _BEYOND_REACH) or symbol.is_real is False:
            raise InputError(f"{name} has an assumption that the prover cannot state")
        is_sequence = isinstance(symbol, sympy.IndexedBase)
        if symbol not in self.indices:
            entry = f"{name}[{name}_index]" if is_sequence else name
            self.kinds[name] = "seq" if is_sequence else "int" if symbol.is_integer else "real"
            signs = [sign for kind, sign in _SIGNS.items() if getattr(symbol, f"is_{kind}")]
            self.assumptions += [
                f"{entry} {sign} 0" for sign in (["=="] if symbol.is_zero else signs[:1])
            ]
            if symbol.is_even or symbol.is_odd:
                self.assumptions.append(f"{entry} % 2 == {int(bool(symbol.is_odd))}")
            elif is_sequence and symbol.is_integer:
                self.assumptions.append(f"{entry} == floor({entry})")
        return name
