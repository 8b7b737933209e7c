"""All that a proof knows beyond logic and polynomial arithmetic. Coq proves each statement."""

from collections.abc import Callable
from functools import partial

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import analysis, probability, trigonometry
from soi_verified.kernel.syntax import (
    between,
    binomial,
    equal,
    exp,
    factorial,
    if_else,
    implies,
    log,
    product_over,
)
from soi_verified.kernel.terms import FOLDS, INT, Operand, Symbol, Term, bind, fresh, variable
from soi_verified.kernel.theorem import Theorem, _derive

x, y = variable("x"), variable("y")
i, m, n = (variable(name, INT) for name in "imn")
a = Symbol("a", (INT,))


def _recursion(name: str) -> dict[str, Term]:
    """The two equations that define a fold."""
    fold, up_to = FOLDS[name], partial(bind, name, i, a(i), m)
    step = equal(up_to(n + 1), Term(fold.combine, (up_to(n), a(n + 1))))
    if fold.empty is None:
        return {f"{name}-one": equal(up_to(m), a(m)), f"{name}-step": implies(m <= n, step)}
    empty = implies(n < m, equal(up_to(n), fold.empty))
    return {f"{name}-empty": empty, f"{name}-step": implies(m <= n + 1, step)}


_choices = if_else(between(0, m, n), factorial(n) / (factorial(m) * factorial(n - m)), 0)

ELEMENTARY: dict[str, Term] = {
    **{axiom: formula for name in FOLDS for axiom, formula in _recursion(name).items()},
    "factorial-product": implies(n >= 0, equal(factorial(n), product_over(i, 1, n, i))),
    "binomial-quotient": implies(n >= 0, equal(binomial(n, m), _choices)),
    "exp-add": equal(exp(x + y), exp(x) * exp(y)),
    "exp-tangent": 1 + x <= exp(x),
    "exp-log": implies(x > 0, equal(exp(log(x)), x)),
    "power-step": implies((n >= 0) | ~equal(x, 0), equal(x ** (n + 1), x**n * x)),
    "power-positive": implies(x > 0, equal(x**y, exp(y * log(x)))),
    "power-of-zero": implies(equal(x, 0) & (y > 0), equal(x**y, 0)),
}
STATEMENTS = ELEMENTARY | trigonometry.STATEMENTS | probability.STATEMENTS | analysis.STATEMENTS
AXIOMS: dict[str, Theorem] = {
    name: _derive("axiom", statement, detail=name) for name, statement in STATEMENTS.items()
}


def axiom(name: str, /, **values: "Operand | Callable[[Term], Operand]") -> Theorem:
    """An axiom, with terms for its variables and Python functions for its functions."""
    symbols = {symbol.name: symbol for symbol in STATEMENTS[name].symbols}
    table: dict[Term, Operand] = {}
    for key, value in values.items():
        arguments = [fresh("t", sort) for sort in symbols[key].domain]
        table[symbols[key](*arguments)] = value(*arguments) if callable(value) else value
    return rules.instantiate(AXIOMS[name], table)
