"""sympy's guesses, such as a closed form or an antiderivative, as terms. The kernel checks them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from soi_verified.kernel.syntax import exp, factorial, sqrt
from soi_verified.kernel.terms import KernelError, Symbol, Term, as_term
from soi_verified.language.functions import FUNCTIONS

_OPERATIONS = {f.sympy: op for op, f in FUNCTIONS.items()} | {"Add": "add", "Mul": "mul"}


def from_guess(
    expression: Any, symbols: Iterable[Symbol], atoms: Mapping[Any, Term] | None = None
) -> Term | None:
    """The term, or None if the kernel lacks a part of it. Names are looked up in `symbols`.

    `atoms` gives the terms that some of sympy's subexpressions stand for.
    """
    named = {symbol.name: symbol for symbol in symbols}

    def convert(node: Any) -> Term:
        kind = type(node).__name__
        if atoms and node in atoms:
            return atoms[node]
        if node.is_Rational:
            return as_term(Fraction(int(node.p), int(node.q)))
        if kind in ("Pi", "Exp1"):
            return Term("pi") if kind == "Pi" else exp(1)
        if kind == "Pow" and node.exp.is_Rational and node.exp < 0:
            return 1 / convert(node.base**-node.exp)
        if kind == "Pow" and node.exp * 2 == 1:
            return sqrt(convert(node.base))
        if kind == "gamma":
            return factorial(convert(node.args[0] - 1))
        args = list(map(convert, node.args))
        if hasattr(node, "name") and node.name in named:
            return named[node.name](*args)
        if kind in ("Add", "Mul", "Min", "Max"):
            return reduce(lambda x, y: Term(_OPERATIONS[kind], (x, y)), args)
        return Term("pow" if kind == "Pow" else _OPERATIONS[kind], args)

    try:
        return convert(expression)
    except (KeyError, KernelError):
        return None
