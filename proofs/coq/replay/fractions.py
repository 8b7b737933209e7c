"""The kernel's identities between rational functions: each side becomes one fraction."""

from collections.abc import Sequence

from soi_verified.kernel.field import Field, is_field_operation
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import Term

from .scope import Scope, conjuncts, own_powers


def identity(formula: Term, equations: Sequence[Term], scope: Scope) -> str:
    """A proof, in a scope that has the equations as its hypotheses."""
    nonzero, sides = formula.args[0], formula.args[1].args
    meanings = {equation.args[0]: equation.args[1] for equation in equations}
    field = Field(sides, meanings)
    divisors = conjuncts(nonzero.args if nonzero.op == "and" else [nonzero], "nonzero")
    plain: set[Term] = set()  # the polynomials that no equation speaks of
    for part in field.parts:
        divides = part.op == "div" and part.args[1].op != "number"
        if part not in meanings and (
            not is_field_operation(part) or (not divides and plain.issuperset(part.args))
        ):
            plain.add(part)

    def fraction(term: Term) -> str:
        if term in plain:
            return f"(fraction_plain {scope.show(term)})"
        if term in meanings:
            equation = scope.hypothesis(equal(term, meanings[term]))
            return f"(fraction_of {equation} {fraction(meanings[term])})"
        if term.op == "pow":
            return f"(fraction_pow {term.args[1].data} {fraction(term.args[0])})"
        guard = [divisors[~equal(term.args[1], 0)]] if term.op == "div" else []
        return f"(fraction_{term.op} {' '.join([*guard, *map(fraction, term.args)])})"

    start = f"apply (fractions_equal {fraction(sides[0])} {fraction(sides[1])})"
    return f"ltac:(intros nonzero; {start}; clear; {own_powers(field.parts)}lra)"
