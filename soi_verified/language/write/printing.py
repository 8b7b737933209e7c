"""Terms as Python-like text, as LaTeX and as sympy expressions."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

from flint import fmpz

from soi_verified.kernel.terms import BINDERS, BOOL, INT, POINT, Sort, Term
from soi_verified.language.evaluate import index_range

Names = tuple[str, ...]  # of the enclosing binders' variables, innermost first
Printed = tuple[str, int]  # the text, and how tightly its outermost operation binds

FORALL, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(11)

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi"
    " chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LETTERS = {name: "\\" + name for name in _GREEK.split()}
_LETTERS |= {"eps": r"\varepsilon", "lam": r"\lambda", "ell": r"\ell", "infty": r"\infty"}
_SUPERSCRIPTS = {"pos": "+", "neg": "-", "Bayes": "*"}
_CHARACTERS = dict(zip(_GREEK.split(), "αβγδεζηθικλμνξρστφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
_CHARACTERS |= {
    "eps": "ε",
    "lam": "λ",
    "ell": "ℓ",
    "infty": "∞",
    "pos": "⁺",
    "neg": "⁻",
    "Bayes": "*",
}
_SUBSCRIPTS = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
_EXPONENTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BOUND_NAMES = {INT: "ijlts", POINT: "xyzwuv"}


def to_text(term: Term) -> str:
    return _Text(term).show(term, ())[0]


def to_latex(term: Term) -> str:
    return _Latex(term).show(term, ())[0]


def to_math(term: Term) -> str:
    """For a reader at a terminal. It is never read back."""
    return _Math(term).show(term, ())[0]


def math_name(name: str, indices: Sequence[str] = ()) -> str:
    stem = name.rstrip("'")
    head, *tags = (_CHARACTERS.get(word, word) for word in stem.split("_"))
    signs = "".join(tag for tag in tags if tag in ("⁺", "⁻", "*")) + "′" * (len(name) - len(stem))
    lower = ",".join([*(tag for tag in tags if tag and tag not in signs), *indices])
    if not set(map(ord, lower)) <= _SUBSCRIPTS.keys():
        return f"{head}{signs}_{lower}" if lower.isalnum() else f"{head}{signs}_{{{lower}}}"
    return head + lower.translate(_SUBSCRIPTS) + signs


def number_text(value: Fraction) -> str:
    """A decimal if that is exact and short, or else a fraction."""
    top, bottom = value.numerator, value.denominator
    places = next((n for n in range(1, 25) if 10**n % bottom == 0), 0)
    if bottom < 10 or not places or (places > 3 and bottom % 5):
        return str(fmpz(top)) + (f"/{fmpz(bottom)}" if bottom > 1 else "")
    digits = str(fmpz(abs(top) * 10**places // bottom)).zfill(places + 1)
    return f"{'-' * (top < 0)}{digits[:-places]}.{digits[-places:]}"


def latex_name(name: str, indices: Sequence[str] = ()) -> str:
    stem = name.rstrip("'")
    head, *tags = re.sub(r"(?<=[A-Za-z])(\d+)$", r"_\1", stem).split("_")
    upper = [_SUPERSCRIPTS[tag] for tag in tags if tag in _SUPERSCRIPTS]
    upper += [r"\prime"] * (len(name) - len(stem))
    lower = [*(_latex_word(tag) for tag in tags if tag and tag not in _SUPERSCRIPTS), *indices]
    scripts = (("_", ",".join(lower)), ("^", "".join(upper)))
    return _latex_word(head) + "".join(f"{sign}{{{text}}}" for sign, text in scripts if text)


def _latex_word(word: str) -> str:
    word = re.sub(r"[^\w]", "", word)
    if word in _LETTERS or len(word) == 1 or word.isdigit():
        return _LETTERS.get(word, word)
    return rf"\mathrm{{{word}}}"


def _bound_name(sort: Sort, taken: set[str]) -> str:
    letters = _BOUND_NAMES.get(sort, "tsuv")
    names: Iterator[str] = (f"{letter}{n or ''}" for n in count() for letter in letters)
    return next(name for name in names if name not in taken)


def _is_log2(term: Term) -> bool:
    return term.op == "div" and term.args[0].op == "log" and term.args[1] is Term("log", (2,))


class _Text:
    """An operator's entry is its template, its own level, and the least level of each argument."""

    brackets = "({})"
    operators: dict[str, tuple[str, int, tuple[int, ...]]] = {  # noqa: RUF012
        "pi": ("pi", ATOM, ()),
        "infinity": ("oo", ATOM, ()),
        "minus_infinity": ("-oo", SIGN, ()),
        "not": ("not {}", NOT, (NOT,)),
        "implies": ("{} implies {}", IMPLIES, (OR, IMPLIES)),
        "if": ("({1} if {0} else {2})", ATOM, (OR, OR, OR)),
        "neg": ("-{}", SIGN, (POWER,)),
        "add": ("{} + {}", SUM, (SUM, PRODUCT)),
        "sub": ("{} - {}", SUM, (SUM, PRODUCT)),
        "mul": ("{}*{}", PRODUCT, (PRODUCT, POWER)),
        "div": ("{}/{}", PRODUCT, (PRODUCT, POWER)),
        "pow": ("{}**{}", POWER, (ATOM, POWER)),
        **{op: (op + "({})", ATOM, (0,)) for op in ("abs", "floor", "ceil", "sqrt", "log", "exp")},
        **{op: (op + "({}, {})", ATOM, (0, 0)) for op in ("min", "max")},
        "log2": ("log2({})", ATOM, (0,)),
    }
    words = {  # noqa: RUF012
        "lt": "<",
        "le": "<=",
        "eq": "==",
        "ne": "!=",
        "gt": ">",
        "ge": ">=",
        "iff": "==",
        "and": " and ",
        "or": " or ",
        "true": "True",
        "false": "False",
        "sum": "Sum({body}, ({index}, {first}, {last}))",
        "least": "Min({body}, ({index}, {first}, {last}))",
        "greatest": "Max({body}, ({index}, {first}, {last}))",
        "range": "for all {index} in {first}..{last}: {body}",
        "forall": "for all {index}: {body}",
        "expectation": "Expectation({body}, {index})",
        "integrable": "Integrable({body}, {index})",
    }
    fold_levels = (ATOM, FORALL)  # of a fold, and the least of its body

    def __init__(self, root: Term) -> None:
        self.free = {symbol.name for symbol in root.symbols}

    def at(self, level: int, term: Term, names: Names) -> str:
        text, own = self.show(term, names)
        return text if own >= level else self.brackets.format(text)

    def show(self, term: Term, names: Names) -> Printed:
        op, args = term.op, term.args
        if op == "number":
            text, level = self.number(abs(term.data))
            return ("-" + text, min(level, SIGN)) if term.data < 0 else (text, level)
        if op == "bound":
            return self.name(names[term.data[0]]), ATOM
        if op == "symbol":
            return self.applied(term, [self.at(FORALL, a, names) for a in args]), ATOM
        if op in ("and", "or"):
            return self.connected(term, names)
        if op == "not" and args[0].op == "eq":
            return self.relation("ne", args[0].args, names)
        if op in ("lt", "le", "eq"):
            return self.relation(op, args, names)
        if op in ("sum", "least", "greatest", "forall", "expectation", "integrable"):
            return self.binder(term, names)
        if op in BINDERS:
            inner = (_bound_name(term.data, self.free | set(names)), *names)
            limits = "".join(f", {self.at(FORALL, a, names)}" for a in args[:-1])
            return f"{op}({self.at(FORALL, args[-1], inner)}, ({inner[0]}{limits}))", ATOM
        if op not in self.operators:
            return f"{op}({', '.join(self.at(FORALL, a, names) for a in args)})", ATOM
        if _is_log2(term):
            op, args = "log2", args[0].args
        return self.operation(op, args, names)

    def operation(self, op: str, args: tuple[Term, ...], names: Names) -> Printed:
        template, level, least = self.operators[op]
        texts = list(map(self.at, least, args, [names] * 3))
        if op in ("add", "sub") and texts[1].startswith("-"):
            texts[1] = self.brackets.format(texts[1])
        return template.format(*texts), level

    def connected(self, term: Term, names: Names) -> Printed:
        if not term.args:
            return self.words["true" if term.op == "and" else "false"], ATOM
        low, high = term.args[0], term.args[-1]
        chained = term.op == "and" and len(term.args) == 2 and {low.op, high.op} <= {"lt", "le"}
        if chained and low.args[1] is high.args[0]:
            left, middle, right = (self.at(SUM, a, names) for a in (*low.args, high.args[1]))
            return f"{left} {self.words[low.op]} {middle} {self.words[high.op]} {right}", RELATION
        level = AND if term.op == "and" else OR
        return self.words[term.op].join(self.at(level, a, names) for a in term.args), level

    def relation(self, op: str, sides: tuple[Term, ...], names: Names) -> Printed:
        if op in ("lt", "le") and sides[0].op == "number" and sides[1].op != "number":
            op, sides = "g" + op[1], sides[::-1]
        word = self.words["iff" if op == "eq" and sides[0].sort is BOOL else op]
        return f"{self.at(SUM, sides[0], names)} {word} {self.at(SUM, sides[1], names)}", RELATION

    def binder(self, term: Term, names: Names) -> Printed:
        inner = (_bound_name(term.data, self.free | set(names)), *names)
        kind, limits, body, outer = term.op, term.args[:-1], term.args[-1], names
        if kind == "forall" and (parts := index_range(term)):
            kind, limits, body, outer = "range", parts[:2], parts[2], inner
        level, least = (FORALL, FORALL) if term.op == "forall" else self.fold_levels
        ends = dict(zip(("first", "last"), (self.at(SUM, a, outer) for a in limits), strict=False))
        index = self.name(inner[0])
        return self.words[kind].format(index=index, body=self.at(least, body, inner), **ends), level

    def number(self, value: Fraction) -> Printed:
        text = number_text(value)
        return text, PRODUCT if "/" in text else ATOM

    def name(self, name: str) -> str:
        return name

    def applied(self, term: Term, args: list[str]) -> str:
        shape = "{}" if not args else "{}[{}]" if set(term.data.domain) == {INT} else "{}({})"
        return shape.format(term.data.name, ", ".join(args))


class _Latex(_Text):
    brackets = r"\left({}\right)"
    operators = _Text.operators | {
        "pi": (r"\pi", ATOM, ()),
        "not": (r"\lnot {}", NOT, (SUM,)),
        "implies": (r"{} \implies {}", IMPLIES, (OR, IMPLIES)),
        "if": (
            r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
            SUM,
            (OR, SUM, SUM),
        ),
        "neg": ("-{}", SUM, (PRODUCT,)),
        "div": (r"\frac{{{}}}{{{}}}", POWER, (0, 0)),
        "pow": ("{{{}}}^{{{}}}", POWER, (ATOM, 0)),
        "abs": (r"\left|{}\right|", ATOM, (0,)),
        "floor": (r"\left\lfloor {}\right\rfloor", ATOM, (0,)),
        "ceil": (r"\left\lceil {}\right\rceil", ATOM, (0,)),
        "sqrt": (r"\sqrt{{{}}}", POWER, (0,)),
        "log": (r"\ln\left({}\right)", POWER, (0,)),
        "log2": (r"\log_2\left({}\right)", POWER, (0,)),
        "exp": (r"\exp\left({}\right)", POWER, (0,)),
        **{op: (rf"\{op}\left({{}}, {{}}\right)", POWER, (0, 0)) for op in ("min", "max")},
    }
    words = _Text.words | {
        "le": r"\le",
        "ge": r"\ge",
        "eq": "=",
        "ne": r"\ne",
        "iff": r"\iff",
        "and": r" \;\land\; ",
        "or": r" \;\lor\; ",
        "true": r"\top",
        "false": r"\bot",
        "sum": r"\sum_{{{index}={first}}}^{{{last}}} {body}",
        "least": r"\min_{{{first} \le {index} \le {last}}} {body}",
        "greatest": r"\max_{{{first} \le {index} \le {last}}} {body}",
        "range": r"\forall {index} \in \{{{first}, \dots, {last}\}}:\; {body}",
        "forall": r"\forall {index}:\; {body}",
        "expectation": r"\int {body} \, dP({index})",
        "integrable": r"{body} \text{{ is integrable}}",
    }
    fold_levels = (PRODUCT, PRODUCT)

    def operation(self, op: str, args: tuple[Term, ...], names: Names) -> Printed:
        if op == "if" and args[0].op == "lt" and args[2] is args[1] + 1:
            # An index that skips a place: Iverson's bracket fits in a subscript, and cases do not.
            skipped = self.relation("ge", args[0].args, names)[0]
            return rf"{self.at(SUM, args[1], names)} + \left[{skipped}\right]", SUM
        if op != "mul":
            return super().operation(op, args, names)
        left, right = self.at(PRODUCT, args[0], names), self.at(PRODUCT, args[1], names)
        if args[0].op in ("sum", "least", "greatest"):
            left = self.brackets.format(left)
        if right.startswith("-"):
            right = self.brackets.format(right)
        spaced = not re.match(r"\{*(\d|\\frac\{\d)", right)
        return left + (r" \, " if spaced else r" \cdot ") + right, PRODUCT

    def number(self, value: Fraction) -> Printed:
        top, _, bottom = number_text(value).partition("/")
        return (rf"\frac{{{top}}}{{{bottom}}}", POWER) if bottom else (top, ATOM)

    def name(self, name: str) -> str:
        return latex_name(name)

    def applied(self, term: Term, args: list[str]) -> str:
        pairs = list(zip(term.data.domain, args, strict=True))
        name = latex_name(term.data.name, [text for sort, text in pairs if sort is INT])
        inside = ", ".join(text for sort, text in pairs if sort is not INT)
        return name + (self.brackets.format(inside) if inside else "")


class _Math(_Text):
    operators = _Text.operators | {
        "pi": ("π", ATOM, ()),
        "not": ("¬{}", NOT, (ATOM,)),
        "implies": ("{} ⇒ {}", IMPLIES, (OR, IMPLIES)),
        "if": ("{{{1} if {0}; {2} otherwise}}", ATOM, (OR, OR, OR)),
        "neg": ("−{}", SUM, (PRODUCT,)),
        "sub": ("{} − {}", SUM, (SUM, PRODUCT)),
        "mul": ("{}·{}", PRODUCT, (PRODUCT, POWER)),
        "pow": ("{}^{}", POWER, (ATOM, ATOM)),
        "abs": ("|{}|", ATOM, (0,)),
        "floor": ("⌊{}⌋", ATOM, (0,)),
        "ceil": ("⌈{}⌉", ATOM, (0,)),
        "sqrt": ("√{}", POWER, (ATOM,)),
        "log": ("ln({})", ATOM, (0,)),
        "log2": ("log₂({})", ATOM, (0,)),
    }
    words = _Text.words | {
        "le": "≤",
        "ge": "≥",
        "eq": "=",
        "ne": "≠",
        "iff": "⇔",
        "sum": "Σ_{{{first}≤{index}≤{last}}} {body}",
        "least": "min_{{{first}≤{index}≤{last}}} {body}",
        "greatest": "max_{{{first}≤{index}≤{last}}} {body}",
        "range": "∀{index} ∈ {{{first}, …, {last}}}: {body}",
        "forall": "∀{index}: {body}",
        "expectation": "∫ {body} dP({index})",
        "integrable": "{body} is integrable",
    }
    fold_levels = (SIGN, PRODUCT)

    def at(self, level: int, term: Term, names: Names) -> str:
        """A sum reaches as far as a product does, so it needs brackets as a factor."""
        text, own = self.show(term, names)
        is_factor = term.op in ("sum", "least", "greatest") and level == PRODUCT
        signed = term.op == "number" and term.data < 0
        text = text.replace("-", "−") if signed else text
        return text if own >= level and not is_factor else self.brackets.format(text)

    def operation(self, op: str, args: tuple[Term, ...], names: Names) -> Printed:
        if op == "pow" and args[1].op == "number" and (power := str(args[1].data)).isdigit():
            return self.at(ATOM, args[0], names) + power.translate(_EXPONENTS), POWER
        return super().operation(op, args, names)

    def name(self, name: str) -> str:
        return math_name(name)

    def applied(self, term: Term, args: list[str]) -> str:
        pairs = list(zip(term.data.domain, args, strict=True))
        name = math_name(term.data.name, [text for sort, text in pairs if sort is INT])
        inside = ", ".join(text for sort, text in pairs if sort is not INT)
        return name + (self.brackets.format(inside) if inside else "")


def to_sympy(root: Term) -> Any:
    """Nothing is evaluated or cancelled. What sympy lacks becomes an unknown function."""
    import sympy as sp

    def held(kind: Any) -> Callable[..., Any]:
        return lambda *args: kind(*args, evaluate=False)

    add, mul, power = held(sp.Add), held(sp.Mul), held(sp.Pow)
    kinds = {"abs": "Abs", "ceil": "ceiling", "floor": "floor", "log": "log", "exp": "exp"}
    kinds |= {op: op.title() for op in ("min", "max", "lt", "le", "eq", "not", "implies")}
    kinds |= {op: op for op in ("sin", "cos", "tan", "atan", "factorial", "binomial")}
    builders = {op: held(getattr(sp, kind)) for op, kind in kinds.items()} | {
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
    free = {symbol.name for symbol in root.symbols}
    predicate = sp.logic.boolalg.BooleanFunction

    def symbol(name: str, sort: Sort) -> Any:
        return sp.Symbol(name, **{INT: {"integer": True}, Sort.REAL: {"real": True}}.get(sort, {}))

    def function(name: str, sort: Sort) -> Any:
        return type(name, (predicate,), {}) if sort is BOOL else sp.Function(name, real=True)

    def convert(term: Term, bound: tuple[Any, ...]) -> Any:
        op = term.op
        if op in ("number", "bound"):
            return sp.Rational(term.data) if op == "number" else bound[term.data[0]]
        if op in BINDERS:
            index = symbol(_bound_name(term.data, free | {b.name for b in bound}), term.data)
            limits = [convert(a, bound) for a in term.args[:-1]]
            body = convert(term.args[-1], (index, *bound))
            if op == "forall":
                return function("ForAll", BOOL)(index, body)
            known = {
                "sum": sp.Sum,
                "product": sp.Product,
                "series": sp.Sum,
                "integral": sp.Integral,
            }
            limits += [sp.oo] * (op == "series")
            return (known.get(op) or function(op, term.sort))(body, sp.Tuple(index, *limits))
        args = [convert(a, bound) for a in term.args]
        if op == "symbol":
            name = term.data.name
            return function(name, term.sort)(*args) if args else symbol(name, term.sort)
        if op == "eq" and term.args[0].sort is BOOL:
            return sp.Equivalent(*args)
        return builders[op](*args)

    return convert(root, ())
