"""The expectation under one distribution on the points."""

from functools import partial

from soi_verified.kernel import syntax
from soi_verified.kernel.syntax import all_of, equal, forall, implies, probability
from soi_verified.kernel.terms import BOOL, POINT, Symbol, Term, variable

x, y, w = variable("x"), variable("y"), variable("w", POINT)
f, g, A = Symbol("f", (POINT,))(w), Symbol("g", (POINT,))(w), Symbol("A", (POINT,), BOOL)(w)
E, integrable = partial(syntax.expectation, w), partial(syntax.integrable, w)

STATEMENTS: dict[str, Term] = {
    "expectation-constant": integrable(x) & equal(E(x), x),
    "expectation-linear": implies(
        integrable(f) & integrable(g),
        integrable(x * f + y * g) & equal(E(x * f + y * g), x * E(f) + y * E(g)),
    ),
    "expectation-monotone": implies(
        all_of(integrable(f), integrable(g), forall(w, f <= g)), E(f) <= E(g)
    ),
    "expectation-dominated": implies(integrable(g) & forall(w, abs(f) <= abs(g)), integrable(f)),
    "expectation-null": implies(
        equal(probability(w, A), 1) & forall(w, implies(A, equal(f, 0))),
        integrable(f) & equal(E(f), 0),
    ),
}
