"""All that a proof knows of folds, powers, exp and log. `instantiate` fills in the variables."""

from soi_verified.kernel.syntax import (
    equal,
    exp,
    greatest_over,
    implies,
    least_over,
    log,
    maximum,
    minimum,
    sum_over,
)
from soi_verified.kernel.terms import INT, Symbol, Term, variable
from soi_verified.kernel.theorem import Theorem, _derive

x, y = variable("x"), variable("y")
i, m, n = (variable(name, INT) for name in "imn")
a = Symbol("a", (INT,))

STATEMENTS: dict[str, Term] = {
    "sum-empty": implies(n < m, equal(sum_over(i, m, n, a(i)), 0)),
    "sum-step": implies(
        m <= n + 1, equal(sum_over(i, m, n + 1, a(i)), sum_over(i, m, n, a(i)) + a(n + 1))
    ),
    "least-one": equal(least_over(i, m, m, a(i)), a(m)),
    "least-step": implies(
        m <= n, equal(least_over(i, m, n + 1, a(i)), minimum(least_over(i, m, n, a(i)), a(n + 1)))
    ),
    "greatest-one": equal(greatest_over(i, m, m, a(i)), a(m)),
    "greatest-step": implies(
        m <= n,
        equal(greatest_over(i, m, n + 1, a(i)), maximum(greatest_over(i, m, n, a(i)), a(n + 1))),
    ),
    "exp-add": equal(exp(x + y), exp(x) * exp(y)),
    "exp-tangent": 1 + x <= exp(x),
    "exp-log": implies(x > 0, equal(exp(log(x)), x)),
    "power-step": implies((n >= 0) | ~equal(x, 0), equal(x ** (n + 1), x**n * x)),
    "power-positive": implies(x > 0, equal(x**y, exp(y * log(x)))),
    "power-of-zero": implies(equal(x, 0) & (y > 0), equal(x**y, 0)),
}

AXIOMS: dict[str, Theorem] = {
    name: _derive("axiom", statement, detail=name) for name, statement in STATEMENTS.items()
}
