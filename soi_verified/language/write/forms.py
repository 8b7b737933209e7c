"""The template of each operation: in text, in LaTeX, and for a terminal.

A binder's arguments are its body and then its limits, and `x` is the name of its variable.
"""

from soi_verified.kernel.terms import OPERATIONS
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.write.printer import (
    AND,
    ATOM,
    FORALL,
    IMPLIES,
    NOT,
    OPEN,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SIGN,
    SUM,
    Form,
)

_ANY = (FORALL,)
_LIMITED = (OPEN, SUM, SUM)


def _relations(signs: str) -> dict[str, Form]:
    pairs = zip(("lt", "le", "gt", "ge", "eq", "ne"), signs.split(), strict=True)
    return {op: (f"{{}} {sign} {{}}", RELATION, (SUM, SUM)) for op, sign in pairs}


def _call(template: str, count: int = 1, level: int = ATOM) -> Form:
    return template, level, _ANY * count


def _named(name: str, count: int) -> Form:
    return _call(f"{name}({', '.join(['{}'] * count)})" if count else name, count)


_COUNTS = {op: len(OPERATIONS[op].takes) for op in FUNCTIONS}
_FOLDS = {"sum": "Sum", "product": "Product", "least": "Min", "greatest": "Max"}
_FOLDS |= {"integral": "Integral", "supremum": "Sup", "infimum": "Inf"}

TEXT: dict[str, Form] = {
    **{op: _named(function.names[0], _COUNTS[op]) for op, function in FUNCTIONS.items()},
    **{name: _named(name, 1) for name in ("log2", "E", "Pr", "finite", "len", "norm")},
    **_relations("< <= > >= == !="),
    **{op: _call(name + "({}, ({x}, {}, {}))", 3) for op, name in _FOLDS.items()},
    "true": _call("True", 0),
    "false": _call("False", 0),
    "infinity": _call("oo", 0),
    "minus_infinity": _call("-oo", 0, SIGN),
    "not": ("not {}", NOT, (NOT,)),
    "and": ("{} and {}", AND, (NOT, NOT)),
    "or": ("{} or {}", OR, (AND, AND)),
    "implies": ("{} implies {}", IMPLIES, (OR, IMPLIES)),
    "iff": ("{} iff {}", FORALL, (OR, OR)),
    "if": ("({1} if {0} else {2})", ATOM, (OR, OR, OR)),
    "neg": ("-{}", SIGN, (POWER,)),
    "add": ("{} + {}", SUM, (SUM, OPEN)),
    "sub": ("{} - {}", SUM, (SUM, OPEN)),
    "mul": ("{}*{}", PRODUCT, (PRODUCT, POWER)),
    "div": ("{}/{}", PRODUCT, (PRODUCT, POWER)),
    "pow": ("{}**{}", POWER, (ATOM, POWER)),
    "series": _call("Sum({}, ({x}, {}, oo))", 2),
    "least listed": _call("min({} for {x} in {}..{})", 3),
    "greatest listed": _call("max({} for {x} in {}..{})", 3),
    "supremum inside": _call("Sup({} for {x} in {opening}{}, {}{closing})", 3),
    "infimum inside": _call("Inf({} for {x} in {opening}{}, {}{closing})", 3),
    "limit": _call("Limit({}, {x}, {}{side})", 2),
    "near": _call("Near({}, {x}, {}{side})", 2),
    "O": ("{} == O({}, ({x}, {}{side}))", RELATION, (SUM, FORALL, FORALL)),
    "derivative": _call("Derivative({}, {x})"),
    "derivatives": _call("Derivative({}, {x}, {k})"),
    "derivative at": _call("Subs(Derivative({}, {x}), {x}, {})", 2),
    "forall": _call("for all {x}: {}", 1, FORALL),
    "forall integer": _call("for all {x} in ℤ: {}", 1, FORALL),
    "range": _call("for all {x} in {1}..{2}: {0}", 3, FORALL),
    "exists": _call("exists {x}: {}", 1, FORALL),
    "exists integer": _call("exists {x} in ℤ: {}", 1, FORALL),
    "in points": _call("{x} in points", 0),
    "surely": _call("{} at every outcome"),
    "expectation": _call("Expectation({}, {x})"),
    "integrable": _call("Integrable({}, {x})"),
    "dot": _named("dot", 2),
    "norm 1": _call("norm({}, 1)"),
    "norm oo": _call("norm({}, oo)"),
}

_BETWEEN = r"_{{{x} \in \left{opening}{1}, {2}\right{closing}}} {0}"
_LISTED = r"{x} \in \{{{1}, \dots, {2}\}}"
_SLOPE = r"\frac{{d}}{{d{x}}} {}"

LATEX: dict[str, Form] = {
    **TEXT,
    **{op: _call(f.latex, _COUNTS[op], POWER) for op, f in FUNCTIONS.items()},
    **{
        op: _call(FUNCTIONS[op].latex, _COUNTS[op])
        for op in ("pi", "abs", "floor", "ceil", "binomial")
    },
    **_relations(r"< \le > \ge = \ne"),
    "true": _call(r"\top", 0),
    "false": _call(r"\bot", 0),
    "infinity": _call(r"\infty", 0),
    "minus_infinity": _call(r"-\infty", 0, SIGN),
    "not": (r"\lnot {}", NOT, (SUM,)),
    "and": (r"{} \;\land\; {}", AND, (NOT, NOT)),
    "or": (r"{} \;\lor\; {}", OR, (AND, AND)),
    "implies": (r"{} \implies {}", IMPLIES, (OR, IMPLIES)),
    "iff": (r"{} \iff {}", FORALL, (OR, OR)),
    "if": (
        r"\begin{{cases}} {1} & \text{{if }} {0} \\ {2} & \text{{otherwise}} \end{{cases}}",
        SUM,
        (OR, SUM, SUM),
    ),
    "div": _call(r"\frac{{{}}}{{{}}}", 2, POWER),
    "pow": ("{{{}}}^{{{}}}", POWER, (ATOM, FORALL)),
    "log2": _call(r"\log_2\left({}\right)", 1, POWER),
    "factorial": ("{}!", POWER, (ATOM,)),
    "sum": (r"\sum_{{{x}={1}}}^{{{2}}} {0}", OPEN, _LIMITED),
    "product": (r"\prod_{{{x}={1}}}^{{{2}}} {0}", OPEN, _LIMITED),
    "series": (r"\sum_{{{x}={1}}}^{{\infty}} {0}", OPEN, _LIMITED[:2]),
    "least": (r"\min_{{{1} \le {x} \le {2}}} {0}", OPEN, _LIMITED),
    "greatest": (r"\max_{{{1} \le {x} \le {2}}} {0}", OPEN, _LIMITED),
    "least listed": (r"\min_{{" + _LISTED + "}} {0}", OPEN, _LIMITED),
    "greatest listed": (r"\max_{{" + _LISTED + "}} {0}", OPEN, _LIMITED),
    "integral": (r"\int_{{{1}}}^{{{2}}} {0} \, d{x}", OPEN, (PRODUCT, SUM, SUM)),
    **dict.fromkeys(
        ("supremum", "supremum inside"), (r"\sup" + _BETWEEN, OPEN, (PRODUCT, SUM, SUM))
    ),
    **dict.fromkeys(("infimum", "infimum inside"), (r"\inf" + _BETWEEN, OPEN, (PRODUCT, SUM, SUM))),
    "limit": (r"\lim_{{{x} \to {1}{side}}} {0}", OPEN, (PRODUCT, SIGN)),
    "near": (r"{} \text{{ as }} {x} \to {}{side}", FORALL, (OR, SIGN)),
    "O": (r"{} = O\left({}\right) \text{{ as }} {x} \to {}{side}", FORALL, (SUM, FORALL, SIGN)),
    "derivative": (_SLOPE, OPEN, (POWER,)),
    "derivatives": (r"\frac{{d^{{{k}}}}}{{d{x}^{{{k}}}}} {}", OPEN, (POWER,)),
    "derivative at": (
        r"\operatorname{{Subs}}\left(" + _SLOPE + r", {x}, {}\right)",
        POWER,
        (POWER, SUM),
    ),
    "forall": _call(r"\forall {x}:\; {}", 1, FORALL),
    "forall integer": _call(r"\forall {x} \in \mathbb{{Z}}:\; {}", 1, FORALL),
    "range": _call(r"\forall " + _LISTED + r":\; {0}", 3, FORALL),
    "exists": _call(r"\exists {x}:\; {}", 1, FORALL),
    "exists integer": _call(r"\exists {x} \in \mathbb{{Z}}:\; {}", 1, FORALL),
    "in points": _call(r"{x} \in \text{{points}}", 0),
    "surely": _call(r"{} \text{{ at every outcome}}"),
    "E": _call(r"\mathbb{{E}}\left[{}\right]", 1, POWER),
    "Pr": _call(r"\Pr\left({}\right)", 1, POWER),
    "finite": (r"{} < \infty", RELATION, (SUM,)),
    "expectation": (r"\int {} \, dP({x})", OPEN, (OPEN,)),
    "integrable": (r"{} \text{{ is integrable}}", RELATION, (SUM,)),
    "len": _call(r"\operatorname{{len}}\left({}\right)", 1, POWER),
    "dot": _call(r"\left\langle {}, {}\right\rangle", 2),
    "norm": _call(r"\left\|{}\right\|"),
    "norm 1": _call(r"\left\|{}\right\|_1"),
    "norm oo": _call(r"\left\|{}\right\|_\infty"),
}

_RANGE = "_{{{1}≤{x}≤{2}}} {0}"

MATH: dict[str, Form] = {
    **TEXT,
    **_relations("< ≤ > ≥ = ≠"),
    "pi": _call("π", 0),
    "not": ("¬{}", NOT, (ATOM,)),
    "implies": ("{} ⇒ {}", IMPLIES, (OR, IMPLIES)),
    "iff": ("{} ⇔ {}", FORALL, (OR, OR)),
    "if": ("{{{1} if {0}; {2} otherwise}}", ATOM, (OR, OR, OR)),
    "neg": ("−{}", SIGN, (PRODUCT,)),
    "sub": ("{} − {}", SUM, (SUM, OPEN)),
    "pow": ("{}^{}", POWER, (ATOM, ATOM)),
    "abs": _call("|{}|"),
    "floor": _call("⌊{}⌋"),
    "ceil": _call("⌈{}⌉"),
    "sqrt": ("√{}", POWER, (ATOM,)),
    "log": _call("ln({})"),
    "log2": _call("log₂({})"),
    "sum": ("Σ" + _RANGE, OPEN, _LIMITED),
    **dict.fromkeys(("least", "least listed"), ("min" + _RANGE, OPEN, _LIMITED)),
    **dict.fromkeys(("greatest", "greatest listed"), ("max" + _RANGE, OPEN, _LIMITED)),
    "range": _call("∀{x} ∈ {{{1}, …, {2}}}: {0}", 3, FORALL),
    **dict.fromkeys(("forall", "forall integer"), _call("∀{x}: {}", 1, FORALL)),
    "expectation": ("∫ {} dP({x})", OPEN, (OPEN,)),
    "integrable": ("{} is integrable", RELATION, (SUM,)),
}
