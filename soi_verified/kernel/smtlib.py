"""Prints the negation of a formula as a quantifier-free SMT-LIB problem.

Whatever is not polynomial becomes a constant of its own, so `unsat` means that the formula holds
whatever those parts are. A reciprocal, root, floor or ceiling is described only inside its domain.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from flint import fmpz

from soi_verified.kernel.terms import BOOL, INT, Term

LARGEST_EXPANDED_POWER = 64

_TEMPLATES = {
    "add": "(+ {0} {1})",
    "sub": "(- {0} {1})",
    "mul": "(* {0} {1})",
    "neg": "(- {0})",
    "abs": "(ite (< {0} 0.0) (- {0}) {0})",
    "min": "(ite (< {0} {1}) {0} {1})",
    "max": "(ite (< {0} {1}) {1} {0})",
    "if": "(ite {0} {1} {2})",
    "lt": "(< {0} {1})",
    "le": "(<= {0} {1})",
    "eq": "(= {0} {1})",
    "not": "(not {0})",
    "implies": "(=> {0} {1})",
}
# {0} is the constant that stands for the term, and {1} its last argument.
_DESCRIPTIONS = {
    "div": "(=> (not (= {1} 0.0)) (= (* {1} {0}) 1.0))",
    "sqrt": "(=> (<= 0.0 {1}) (and (<= 0.0 {0}) (= (* {0} {0}) {1})))",
    "floor": "(and (<= {0} {1}) (< {1} (+ {0} 1.0)))",
    "ceil": "(and (<= {1} {0}) (< (- {0} 1.0) {1}))",
}
SEEN_INTO = frozenset({*_TEMPLATES, *_DESCRIPTIONS})
# Stated for each pair of integers that is compared, since z3 can search for it without end.
_INTEGERS_APART = "(or (= {0} {1}) (<= (+ {0} 1.0) {1}) (<= (+ {1} 1.0) {0}))"


@dataclass(frozen=True)
class Query:
    text: str
    constants: dict[str, Term]


def is_polynomial_power(term: Term) -> bool:
    if term.op != "pow" or term.args[1].op != "number" or term.args[1].sort is not INT:
        return False
    return bool(0 <= term.args[1].data <= LARGEST_EXPANDED_POWER)


def refutation_query(formula: Term, integers: bool) -> Query:
    """Without `integers`, integer terms range over the reals: a weaker and faster question."""
    lines: list[str] = []
    constants: dict[str, Term] = {}

    def declare(term: Term) -> str:
        name = f"x{len(constants)}"
        constants[name] = term
        # Points are only ever compared for equality, so distinct reals can stand for them.
        sort = "Bool" if term.sort is BOOL else "Int" if term.sort is INT and integers else "Real"
        lines.append(f"(declare-const {name} {sort})")
        return f"(to_real {name})" if sort == "Int" else name

    def define(term: Term, text: str) -> str:
        name = f"t{len(lines)}"
        lines.append(f"(define-fun {name} () {'Bool' if term.sort is BOOL else 'Real'} {text})")
        return name

    @cache
    def show(term: Term) -> str:
        op, args = term.op, term.args
        if op == "number":
            return _number(term.data)
        if op in ("lt", "le", "eq") and all(a.sort is INT for a in args):
            lines.append(f"(assert {_INTEGERS_APART.format(*map(show, args))})")
        if op in _TEMPLATES:
            return define(term, _TEMPLATES[op].format(*map(show, args)))
        if op in ("and", "or"):
            unit = "true" if op == "and" else "false"
            return define(term, f"({op} {unit} {unit} {' '.join(map(show, args))})")
        if is_polynomial_power(term):
            return define(term, f"(* 1.0 1.0 {' '.join([show(args[0])] * int(args[1].data))})")
        if op == "div" and args[1].op == "number" and args[1].data != 0:
            return define(term, f"(* {_number(1 / args[1].data)} {show(args[0])})")
        if op == "div" and term is not 1 / args[1]:
            return show(args[0] * (1 / args[1]))
        name = declare(term)
        if op in _DESCRIPTIONS:
            lines.append(f"(assert {_DESCRIPTIONS[op].format(name, show(args[-1]))})")
        return name

    goal = show(formula)
    logic = "QF_NIRA" if integers else "QF_NRA"
    script = [f"(set-logic {logic})", *lines, f"(assert (not {goal}))", "(check-sat)", ""]
    return Query("\n".join(script), constants)


def _number(value: Fraction) -> str:
    # Python's own conversion refuses integers of more than 4,300 digits.
    size = f"{fmpz(abs(value.numerator))}.0"
    if value.denominator != 1:
        size = f"(/ {size} {fmpz(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size
