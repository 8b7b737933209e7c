"""sympy expressions as text in the formula language, with their symbols' assumptions."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from soi_verified.errors import InputError
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.read.functions import SPECIAL
from soi_verified.language.read.kinds import UNSORTED
from soi_verified.language.read.spelling import plain_name

_CALLS = {function.sympy: function.names[0] for function in FUNCTIONS.values()}
_CALLS |= {name: name for name in ("sinh", "cosh", "tanh", "Sum", "Product", "Integral")}
_CALLS |= {"Tuple": "", "Not": "not ", "Implies": "implies", "Derivative": "Derivative"}
_AVERAGES = {"Expectation": "E", "Variance": "Var", "Covariance": "Cov", "Probability": "Pr"}
_CALLS |= _AVERAGES
_LACKING = (*SPECIAL, "Sup", "Inf", "forall", "exists")  # written as Function("Sup") and so on
_JOINS = {"Add": " + ", "Mul": " * ", "Pow": " ** ", "And": " and ", "Or": " or ", "Mod": " % "}
_JOINS |= {"Equivalent": " iff "}
_CONSTANTS = {"Pi": "pi", "Exp1": "exp(1)", "BooleanTrue": "True", "BooleanFalse": "False"}
_CONSTANTS |= {"Infinity": "oo", "NegativeInfinity": "-oo"}
_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
_STATED = (*_SIGNS, "zero", "integer", "even", "odd")
_RESERVED = ("pi", "oo", "inf", "infty", "infinity", "true", "false")
_LARGEST_BITS = 13_000  # a little under the reader's limit on digits


def as_text(formulas: Sequence[Any]) -> tuple[list[str], dict[str, str]]:
    """The claim, its symbols' assumptions and the hypotheses; and the kind of each name."""
    try:
        reader = _Reader(formulas)
        claim, *given = (reader.formula(f, position == 0) for position, f in enumerate(formulas))
    except RecursionError:
        raise InputError("the expression is nested too deeply") from None
    return [claim, *reader.assumptions, *given], reader.kinds


class _Reader:
    def __init__(self, formulas: Sequence[Any]) -> None:
        self.names: dict[Any, str] = {}
        self.kinds: dict[str, str] = {}
        self.assumptions: list[str] = []
        self.ranges: dict[Any, list[str]] = {}  # what is assumed of each index
        trees = [f for f in formulas if isinstance(f, sympy.Basic)]
        binders = (part for tree in trees for part in sympy.preorder_traversal(tree))
        self.indices = {x for part in binders for x in _bound_by(part)}
        for tree in trees:
            if tree is formulas[0] or not tree.has(sympy.Indexed):
                self.indices -= tree.free_symbols

    def formula(self, formula: Any, is_claim: bool) -> str:
        if isinstance(formula, str):
            return formula
        if isinstance(formula, bool):
            raise InputError(
                f"Python has already turned this formula into {formula}: write sympy.Eq(a, b) for"
                " a == b, or give the formula as text"
            )
        if not isinstance(formula, sympy.Basic):
            raise InputError(f"a formula is text or a sympy relation, not {type(formula).__name__}")
        if formula is sympy.false or (is_claim and formula is sympy.true):
            raise InputError(
                f"sympy has already turned this formula into {formula}, and it can be wrong: build"
                " it with evaluate=False, or give it as text"
            )
        text = self.text(formula)
        indices = sorted(self.indices & formula.free_symbols, key=str)
        ranges = " and ".join(condition for x in indices for condition in self.ranges.get(x, ()))
        return f"implies({ranges}, {text})" if ranges else text

    def text(self, node: Any) -> str:
        kind = type(node).__name__
        if isinstance(node, AppliedUndef):
            name = kind if kind in _LACKING else self.name(node.func, "fn")
            return f"{name}({', '.join(map(self.text, node.args))})"
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if isinstance(node, sympy.Rational | sympy.Float):
            return _number(node)
        if isinstance(node, sympy.Symbol | sympy.Idx):
            return self.name(node, "int" if node.is_integer else UNSORTED)
        if kind == "RandomSymbol" and not node.pspace.args:
            return self.name(node.symbol, "random")
        if isinstance(node, sympy.Indexed) and len(node.indices) == 1:
            return f"{self.name(node.base, 'seq')}[{self.text(node.indices[0])}]"
        if isinstance(node, sympy.Piecewise):
            text = "1/0"  # where no case applies, it is undefined
            for piece, test in reversed(node.args):
                case = self.text(piece)
                text = case if test == sympy.true else f"({case} if {self.text(test)} else {text})"
            return text
        return self._compound(node, kind)

    def _compound(self, node: Any, kind: str) -> str:
        if kind == "Pow" and node.exp == sympy.S.Half:
            return f"sqrt({self.text(node.base)})"
        if kind == "Pow" and node.exp.is_Rational and node.exp < 0:
            power = node.base if node.exp == -1 else sympy.Pow(node.base, -node.exp, evaluate=False)
            return f"(1/{self.text(power)})"
        if kind == "Limit":
            return f"Limit({', '.join(map(self.text, node.args[:3]))}, '{node.args[3]}')"
        if kind in ("Order", "Subs") and len(node.variables) == 1:
            body, x, at = map(self.text, (node.expr, *node.variables, *node.point))
            return f"{'O' if kind == 'Order' else kind}({body}, {x}, {at})"
        if kind in _AVERAGES and len(node.args) > 1 + (kind == "Covariance"):
            raise InputError(f"{node} is conditional, which the language lacks; write the quotient")
        if kind in ("Sum", "Product"):
            _require_whole_limits(node)
        if not (getattr(node, "is_Relational", False) or kind in _JOINS or kind in _CALLS):
            raise InputError(f"{node} is not part of the formula language")
        parts = [self.text(arg) for arg in node.args]
        if kind in _CALLS:
            return (
                f"({', '.join(parts)})"
                if kind == "Tuple"
                else f"({_CALLS[kind]}({', '.join(parts)}))"
            )
        return f"({(_JOINS.get(kind) or f' {node.rel_op} ').join(parts)})"

    def name(self, symbol: Any, kind: str) -> str:
        if symbol in self.names:
            return self.names[symbol]
        name = _name_for(symbol.name, kind)
        if name in self.kinds:
            raise InputError(f"two different symbols are both named {name}")
        self.names[symbol], self.kinds[name] = name, kind
        if kind == "fn":
            if set(symbol._kwargs) - {"real"}:
                raise InputError(f"{name} has an assumption that the prover cannot state")
        elif symbol in self.indices:
            self.ranges[symbol] = self._assumed(symbol, name)
        else:
            self.assumptions += self._assumed(symbol, name)
        return name

    def _assumed(self, symbol: Any, name: str) -> list[str]:
        real = _as_real(symbol.label if isinstance(symbol, sympy.Idx) else symbol, name)
        is_sequence = isinstance(symbol, sympy.IndexedBase)
        entry = f"{name}[{name}_index]" if is_sequence else name
        signs = [sign for kind, sign in _SIGNS.items() if getattr(real, f"is_{kind}")]
        found = [f"{entry} {sign} 0" for sign in (["=="] if real.is_zero else signs[:1])]
        if real.is_even or real.is_odd:
            found.append(f"{entry} % 2 == {int(bool(real.is_odd))}")
        elif is_sequence and real.is_integer:
            found.append(f"{entry} == floor({entry})")
        ends = ((">=", symbol.lower), ("<=", symbol.upper)) if isinstance(symbol, sympy.Idx) else ()
        finite = [(sign, end) for sign, end in ends if end is not None and not end.is_infinite]
        return found + [f"{name} {sign} {self.text(end)}" for sign, end in finite]


def _bound_by(node: Any) -> list[Any]:
    if isinstance(node, sympy.Sum | sympy.Product | sympy.Integral | sympy.Subs):
        return list(node.variables)
    return [node.args[1]] if isinstance(node, sympy.Limit) else []


def _require_whole_limits(node: Any) -> None:
    """sympy steps from 1/2 to 3/2, where a sum in text takes the integers between its limits."""
    for end in (end for limits in node.limits for end in limits[1:] if not end.is_infinite):
        whole = {x: sympy.Dummy(integer=True, positive=True) for x in end.atoms(sympy.Symbol)}
        if not end.xreplace(whole).is_integer:
            raise InputError(
                f"the limit {end} need not be an integer; round it with floor or ceiling"
            )


def _name_for(label: str, kind: str) -> str:
    """A name that the reader takes for one variable, and not for a constant or a power."""
    name = re.sub(r"[^\w'′]", "", label)
    flat = unicodedata.normalize("NFKC", name)
    for option in filter(None, map(plain_name, (name, flat, f"{flat}_", f"x{flat}"))):
        is_taken = option.lower() in _RESERVED or option in (*_CALLS.values(), *_LACKING)
        is_clashing = is_taken and (kind == "fn" or len(option) > 1)
        return option + ("_fn" if kind == "fn" else "_") * is_clashing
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
