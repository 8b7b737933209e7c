"""The obligation that every division, root, logarithm and power in a term is defined."""

from functools import cache

from soi_verified.kernel.syntax import TRUE, all_of, any_of, between, equal, floor, forall, implies
from soi_verified.kernel.terms import BINDERS, INT, Term, body_at, fresh


def domain_condition(term: Term) -> Term:
    """When the outermost operation of a term is defined. 0⁰ is 1."""
    match term.op, term.args:
        case "div", (_, divisor) if not (divisor.op == "number" and divisor.data != 0):
            return ~equal(divisor, 0)
        case "sqrt", (radicand,):
            return radicand >= 0
        case "log", (value,):
            return value > 0
        case "pow", (base, exponent):
            if exponent.op == "number" and exponent.sort is INT and exponent.data >= 0:
                return TRUE
            whole = TRUE if exponent.sort is INT else equal(exponent, floor(exponent))
            return any_of(base > 0, equal(base, 0) & (exponent >= 0), (base < 0) & whole)
        case (("least" | "greatest"), (first, last, _)):
            return first <= last
    return TRUE


def definedness(root: Term) -> Term:
    """A formula that holds exactly where the term is defined.

    Connectives read from left to right, as in Python: in `x ≠ 0 → 1/x ≠ 0` the premise guards
    the division.
    """

    @cache
    def conditions(term: Term) -> tuple[Term, ...]:
        args = term.args
        if term.op in BINDERS:
            index = fresh("i", term.data)
            inner = conditions(body_at(term, index))
            if term.op != "forall":
                inner = _guarded(between(args[0], index, args[1]), inner)
            parts = [*map(conditions, args[:-1]), (forall(index, all_of(*inner)),) if inner else ()]
        elif term.op == "if":
            then, other = _guarded(args[0], conditions(args[1])), conditions(args[2])
            parts = [conditions(args[0]), then, _guarded(~args[0], other)]
        elif term.op in ("and", "implies", "or") and args:
            passed = [~a for a in args] if term.op == "or" else args
            later = (
                _guarded(all_of(*passed[:n]), conditions(args[n])) for n in range(1, len(args))
            )
            parts = [conditions(args[0]), *later]
        else:
            parts = list(map(conditions, args))
        found = (condition for part in (*parts, [domain_condition(term)]) for condition in part)
        return tuple(condition for condition in dict.fromkeys(found) if condition is not TRUE)

    return all_of(*conditions(root))


def _guarded(guard: Term, conditions: tuple[Term, ...]) -> tuple[Term, ...]:
    return (implies(guard, all_of(*conditions)),) if conditions else ()
