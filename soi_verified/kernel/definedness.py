"""The obligation that every operation in a term is within its domain."""

from functools import cache

from soi_verified.kernel.syntax import TRUE, all_of, implies
from soi_verified.kernel.terms import BINDERS, OPERATIONS, Term, body_at, fresh


def domain_condition(term: Term) -> Term:
    """When the outermost operation of a term is defined."""
    if term.op in ("number", "symbol", "bound", "and", "or"):
        return TRUE
    return (BINDERS.get(term.op) or OPERATIONS[term.op]).domain(*term.args)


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
            wherever = BINDERS[term.op].wherever
            inner = (wherever(index, all_of(*inner), *args[:-1]),) if inner else ()
            parts = [*map(conditions, args[:-1]), inner]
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
