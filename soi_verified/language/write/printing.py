"""Terms as text and as LaTeX, which both read back; for a terminal; and as sympy expressions."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from soi_verified.kernel.terms import BINDERS, BOOL, INT, OPERATIONS, REAL, Sort, Term
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.names import GREEK, LETTERS, parts
from soi_verified.language.write.forms import LATEX, MATH, TEXT
from soi_verified.language.write.notation import Notation
from soi_verified.language.write.printer import (
    ATOM,
    OPEN,
    POWER,
    PRODUCT,
    SUM,
    Printed,
    Printer,
    bound_name,
    number_text,
)

_SUPERSCRIPTS = {"pos": "+", "neg": "-", "Bayes": "*", "star": "*"}
_ACCENTS = {"hat": "hat", "bar": "bar", "tilde": "tilde", "cal": "mathcal"}
_CHARACTERS = GREEK | {"eps": "ε", "lam": "λ", "infty": "∞", "pos": "⁺", "neg": "⁻", "Bayes": "*"}
_SUBSCRIPTS = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
_EXPONENTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def to_text(term: Term, notation: Notation | None = None) -> str:
    return _Text(term, notation).show(term)[0]


def to_latex(term: Term, notation: Notation | None = None) -> str:
    return _Latex(term, notation).show(term)[0]


def to_math(term: Term) -> str:
    """For a reader at a terminal. It is never read back."""
    return _Math(term, None).show(term)[0]


def math_name(name: str, indices: Sequence[str] = ()) -> str:
    stem = name.rstrip("'")
    head, *tags = (_CHARACTERS.get(word, word) for word in stem.split("_"))
    signs = "".join(tag for tag in tags if tag in ("⁺", "⁻", "*")) + "′" * (len(name) - len(stem))
    lower = ",".join([*(tag for tag in tags if tag and tag not in signs), *indices])
    if not set(map(ord, lower)) <= _SUBSCRIPTS.keys():
        return f"{head}{signs}_{lower}" if lower.isalnum() else f"{head}{signs}_{{{lower}}}"
    return head + lower.translate(_SUBSCRIPTS) + signs


def latex_name(name: str, indices: Sequence[str] = ()) -> str:
    (head, *tags), primes = parts(name)
    text = _latex_word(head)
    while tags and tags[0] in _ACCENTS:
        text = rf"\{_ACCENTS[tags.pop(0)]}{{{text}}}"
    upper = [_SUPERSCRIPTS[tag] for tag in tags if tag in _SUPERSCRIPTS] + [r"\prime"] * len(primes)
    lower = [*(_latex_word(tag) for tag in tags if tag and tag not in _SUPERSCRIPTS), *indices]
    scripts = (("_", ",".join(lower)), ("^", "".join(upper)))
    return text + "".join(f"{sign}{{{script}}}" for sign, script in scripts if script)


def _latex_word(word: str) -> str:
    word = re.sub(r"[^\w]", "", word)
    if word in LETTERS or word == "infty":
        return r"\varepsilon" if word in ("eps", "ε") else f"\\{LETTERS.get(word, word)}"
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


class _Text(Printer):
    forms = TEXT
    sides = ("", ", '+'", ", '-'")


class _Typeset(Printer):
    """Integer arguments are subscripts, and ∑ reaches over the product that follows it."""

    def name(self, name: str, indices: Sequence[str] = ()) -> str:
        raise NotImplementedError

    def times(self, left: str, right: str) -> str:
        raise NotImplementedError

    def applied(self, term: Term, args: list[str]) -> str:
        pairs = list(zip(term.data.domain, args, strict=True))
        name = self.name(term.data.name, [text for sort, text in pairs if sort is INT])
        inside = ", ".join(text for sort, text in pairs if sort is not INT)
        return name + (self.brackets.format(inside) if inside else "")

    def operation(self, op: str, args: tuple[Term, ...]) -> Printed:
        if op != "mul":
            return super().operation(op, args)
        left, (right, level) = self.at(PRODUCT, args[0]), self.show(args[1])
        if level == OPEN and args[1].op != "mul":
            return self.times(left, right), OPEN
        return self.times(left, self.within(POWER, (right, level))), PRODUCT

    def fold(self, op: str, body: Term, limits: tuple[Term, ...], name: str) -> Printed:
        text, level = self.show(body)
        if body.op == "mul" and (level == OPEN or op == "product"):
            level = SUM
        return self.form(op, (text, level), *limits, x=name)


class _Latex(_Typeset):
    forms = LATEX
    brackets = r"\left({}\right)"
    sides = ("", "^{+}", "^{-}")

    def name(self, name: str, indices: Sequence[str] = ()) -> str:
        return latex_name(name, indices)

    def times(self, left: str, right: str) -> str:
        is_unclear = re.match(r"\{*(\d|\\frac\{\d)", right) or re.search(r"(^|[ -])[01]$", left)
        return left + (r" \cdot " if is_unclear else r" \, ") + right

    def operation(self, op: str, args: tuple[Term, ...]) -> Printed:
        if op == "if" and args[0].op == "lt" and args[1].sort is INT and args[2] is args[1] + 1:
            # An index that skips a place: Iverson's bracket fits in a subscript, and cases do not.
            return (
                rf"{self.at(SUM, args[1])} + \left[{self.form('ge', *args[0].args)[0]}\right]",
                SUM,
            )
        return super().operation(op, args)

    def number(self, value: Fraction) -> Printed:
        top, _, bottom = number_text(value).partition("/")
        return (rf"\frac{{{top}}}{{{bottom}}}", POWER) if bottom else (top, ATOM)


class _Math(_Typeset):
    forms = MATH
    sides = ("", "⁺", "⁻")

    def name(self, name: str, indices: Sequence[str] = ()) -> str:
        return math_name(name, indices)

    def times(self, left: str, right: str) -> str:
        return f"{left}·{right}"

    def operation(self, op: str, args: tuple[Term, ...]) -> Printed:
        if op == "pow" and args[1].op == "number" and (power := str(args[1].data)).isdigit():
            return self.at(ATOM, args[0]) + power.translate(_EXPONENTS), POWER
        return super().operation(op, args)


def to_sympy(root: Term) -> Any:
    """Nothing is evaluated or cancelled. What sympy lacks becomes an unknown function."""
    import sympy as sp

    def held(kind: Any) -> Callable[..., Any]:
        return lambda *args: kind(*args, evaluate=False)

    add, mul, power = held(sp.Add), held(sp.Mul), held(sp.Pow)
    kinds = {op: function.sympy for op, function in FUNCTIONS.items() if OPERATIONS[op].takes}
    kinds |= {op: op.title() for op in ("lt", "le", "eq", "not", "implies")}
    builders: dict[str, Any] = {
        **{op: held(getattr(sp, kind)) for op, kind in kinds.items()},
        "pi": lambda: sp.pi,
        "infinity": lambda: sp.oo,
        "minus_infinity": lambda: -sp.oo,
        "and": sp.And,
        "or": sp.Or,
        "add": add,
        "mul": mul,
        "pow": power,
        "neg": lambda x: mul(-1, x),
        "sub": lambda x, y: add(x, mul(-1, y)),
        "div": lambda x, y: power(y, -1) if x == 1 else mul(x, power(y, -1)),
        "sqrt": lambda x: power(x, sp.S.Half),
        "if": lambda test, x, y: sp.Piecewise((x, test), (y, True), evaluate=False),
    }
    binders: dict[str, Any] = {
        "sum": lambda body, *limits: sp.Sum(body, limits),
        "product": lambda body, *limits: sp.Product(body, limits),
        "series": lambda body, *limits: sp.Sum(body, (*limits, sp.oo)),
        "integral": lambda body, *limits: sp.Integral(body, limits),
        "limit": lambda body, x, at, side: sp.Limit(body, x, at, ("+-", "+", "-")[sp.sign(side)]),
        "derivative": lambda body, x, at: sp.Subs(sp.Derivative(body, x), x, at),
    }
    free = {symbol.name for symbol in root.symbols}
    predicate = sp.logic.boolalg.BooleanFunction

    def symbol(name: str, sort: Sort) -> Any:
        return sp.Symbol(name, **{INT: {"integer": True}, REAL: {"real": True}}.get(sort, {}))

    def function(name: str, sort: Sort) -> Any:
        return type(name, (predicate,), {}) if sort is BOOL else sp.Function(name, real=True)

    def convert(term: Term, bound: tuple[Any, ...]) -> Any:
        op = term.op
        if op in ("number", "bound"):
            return sp.Rational(term.data) if op == "number" else bound[term.data[0]]
        if op in BINDERS:
            index = symbol(bound_name(term.data, free | {b.name for b in bound}), term.data)
            limits = [convert(a, bound) for a in term.args[:-1]]
            body = convert(term.args[-1], (index, *bound))
            if op in binders:
                return binders[op](body, index, *limits)
            variables = sp.Tuple(index, *limits) if limits else index
            return function("ForAll" if op == "forall" else op, term.sort)(body, variables)
        args = [convert(a, bound) for a in term.args]
        if op == "symbol":
            name = term.data.name
            return function(name, term.sort)(*args) if args else symbol(name, term.sort)
        if op == "eq" and term.args[0].sort is BOOL:
            return sp.Equivalent(*args)
        return builders[op](*args)

    return convert(root, ())
