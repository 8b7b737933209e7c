"""The kernel's rule that a function grows. Slopes.v has a lemma for each operation's derivative."""

from soi_verified.kernel.definedness import domain_condition
from soi_verified.kernel.syntax import TRUE, equal
from soi_verified.kernel.terms import OPERATIONS, Term, body_at, fresh, substitute

from .leaves import Fact, Leaves
from .scope import Scope


def monotone(formula: Term, function: Term, x: Term, leaves: Leaves, scope: Scope) -> str:
    order, closed, inner = formula.args[0].args
    low, high = map(scope.show, order.args)
    t = fresh("t")
    term, name = substitute(function, {x: t}), scope.show(t)
    inside, (smooth, growing) = body_at(inner, t).args[0], body_at(inner, t).args[1].args
    defined = Fact(body_at(closed, t).args[1], lambda: f"(proj1 (proj2 given) {name} within)")
    strictly = Fact(smooth, lambda: f"(proj1 (proj2 (proj2 given) {name} inside))")

    def slope(part: Term) -> str:
        if part is t:
            return f"(slope_variable {scope.show(inside)} {name})"
        if t.data not in part.symbols:
            return f"(slope_constant {scope.show(inside)} {name} {scope.show(part)})"
        if part.op == "pow":
            return f"(slope_pow {part.args[1].data - 1} {slope(part.args[0])})"
        arguments = list(map(slope, part.args))
        domain = ~equal(part.args[1], 0) if part.op == "div" else domain_condition(part)
        if domain is not TRUE:
            arguments.append(leaves.proof(domain, [defined], scope))
        if (condition := OPERATIONS[part.op].smooth(*part.args)) is not TRUE:
            arguments.append(f"(fun inside => {leaves.proof(condition, [strictly], scope)})")
        return f"(slope_{part.op} {' '.join(arguments)})"

    functions = (f"(fun {name} => {scope.show(each)})" for each in (term, growing.args[1]))
    return (
        f"(fun given : {scope.show(formula.args[0])} => monotone_{order.op} {' '.join(functions)} "
        f"{low} {high} (proj1 given) (fun {name} within => {slope(term)}) "
        f"(fun {name} inside => proj2 (proj2 (proj2 given) {name} inside)))"
    )
