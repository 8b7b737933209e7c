"""Names for building terms. Arithmetic, <, ≤, &, | and ~ are operators of `Term`."""

from soi_verified.kernel.terms import Operand, Term, as_term, bind

pi = Term("pi")
INFINITY, MINUS_INFINITY = Term("infinity"), Term("minus_infinity")
TRUE = Term("and")
FALSE = Term("or")


# fmt: off
def sqrt(value: Operand) -> Term: return Term("sqrt", (value,))
def log(value: Operand) -> Term: return Term("log", (value,))
def exp(value: Operand) -> Term: return Term("exp", (value,))
def sin(value: Operand) -> Term: return Term("sin", (value,))
def cos(value: Operand) -> Term: return Term("cos", (value,))
def tan(value: Operand) -> Term: return Term("tan", (value,))
def atan(value: Operand) -> Term: return Term("atan", (value,))
def factorial(value: Operand) -> Term: return Term("factorial", (value,))
def binomial(top: Operand, chosen: Operand) -> Term: return Term("binomial", (top, chosen))
def floor(value: Operand) -> Term: return Term("floor", (value,))
def ceil(value: Operand) -> Term: return Term("ceil", (value,))
def minimum(left: Operand, right: Operand) -> Term: return Term("min", (left, right))
def maximum(left: Operand, right: Operand) -> Term: return Term("max", (left, right))
def equal(left: Operand, right: Operand) -> Term: return Term("eq", (left, right))
def implies(premise: Term, conclusion: Term) -> Term: return Term("implies", (premise, conclusion))
def if_else(test: Term, then: Operand, other: Operand) -> Term: return Term("if", (test, then, other))  # noqa: E501
# fmt: on


def all_of(*formulas: Term) -> Term:
    return formulas[0] if len(formulas) == 1 else Term("and", formulas)


def any_of(*formulas: Term) -> Term:
    return formulas[0] if len(formulas) == 1 else Term("or", formulas)


def between(low: Operand, value: Operand, high: Operand) -> Term:
    return (as_term(value) >= low) & (as_term(value) <= high)


def forall(variable: Term, formula: Term) -> Term:
    return bind("forall", variable, formula)


def exists(variable: Term, formula: Term) -> Term:
    return ~forall(variable, ~formula)


def for_each(index: Term, first: Operand, last: Operand, formula: Term) -> Term:
    """The formula holds for each index from first to last. The limits must not use the index."""
    return forall(index, implies(between(first, index, last), formula))


def sum_over(index: Term, first: Operand, last: Operand, body: Operand) -> Term:
    """Both limits are included, and an empty sum is 0."""
    return bind("sum", index, body, first, last)


def product_over(index: Term, first: Operand, last: Operand, body: Operand) -> Term:
    return bind("product", index, body, first, last)


def least_over(index: Term, first: Operand, last: Operand, body: Operand) -> Term:
    return bind("least", index, body, first, last)


def greatest_over(index: Term, first: Operand, last: Operand, body: Operand) -> Term:
    return bind("greatest", index, body, first, last)


def expectation(point: Term, body: Operand) -> Term:
    return bind("expectation", point, body)


def integrable(point: Term, body: Operand) -> Term:
    return bind("integrable", point, body)


def probability(point: Term, event: Term) -> Term:
    return expectation(point, if_else(event, 1, 0))


def near(x: Term, at: Operand, side: Operand, formula: Term) -> Term:
    return bind("near", x, formula, at, side)


def limit(x: Term, at: Operand, side: Operand, body: Operand) -> Term:
    return bind("limit", x, body, at, side)


def series(index: Term, first: Operand, body: Operand) -> Term:
    return bind("series", index, body, first)


def integral(x: Term, low: Operand, high: Operand, body: Operand) -> Term:
    return bind("integral", x, body, low, high)


def derivative_at(x: Term, at: Operand, body: Operand) -> Term:
    return bind("derivative", x, body, at)
