"""The forms of analysis, probability, metric spaces and vectors."""

import ast
from typing import Any

from soi_verified.kernel import syntax as s
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.terms import INT, POINT, REAL, Symbol, Term, bind, fresh, substitute
from soi_verified.kernel.terms import variable as named


def call(p: Any, name: str, args: list[Any], scope: Any) -> Term | None:
    kind = p.kinds.get(name)

    def end(node: Any) -> Term:
        ends = {"oo": s.INFINITY, "-oo": s.MINUS_INFINITY}
        return ends[text] if (text := ast.unparse(node)) in ends else p._number(node, scope)

    def under(index: Any, sort: Any, body: Any) -> tuple[Term, Term]:
        x = fresh(index.id, sort)
        return x, p._term(body, {**scope, index.id: x})

    if kind in ("fn", "metric"):
        values = [p._term(a, scope) for a in args]
        return Symbol(name, tuple(POINT if v.sort is POINT else REAL for v in values))(*values)
    if name in ("forall", "exists"):
        sort = POINT if "metric" in p.kinds.values() else REAL
        sort = INT if p.kinds.get(args[0].id) == "int" else sort
        return getattr(s, name)(*under(args[0], sort, args[1]))
    if name in ("E", "Pr", "Var"):
        w, body = under(ast.Name("ω"), POINT, args[0])
        if name == "Pr":
            return s.probability(w, body)
        bodies = [body] if name == "E" else [body, (body - s.expectation(w, body)) ** 2]
        for each in bodies:
            defined, fact = definedness(s.expectation(w, each)), s.integrable(w, each)
            if defined is not fact:
                fact = s.implies(s.all_of(*defined.args[:-1]), fact)
            for x in scope.values():
                fact = s.forall(x, fact) if x.data in fact.symbols else fact
            p.implicit.append(fact)
        return s.expectation(w, bodies[-1])
    if name == "len":
        return named("n", INT)
    if name in ("norm", "dot") and "vector" in p.kinds.values():
        i = fresh("i", INT)
        u, *v = (p._number(a, {**scope, "#": i}) for a in args)
        total = s.sum_over(i, 1, named("n", INT), u * v[0] if v else u**2)
        return total if v else s.sqrt(total)
    if name == "Derivative":
        x, body = under(args[1], REAL, args[0])
        for _ in range(args[2].value if args[2:] else 1):
            body = s.derivative_at(x, x, body)
        return substitute(body, {x: p._number(args[1], scope)})
    if name == "Limit":
        x, body = under(args[1], REAL, args[0])
        if p.kinds.get(args[1].id) == "int":
            n, body = under(args[1], INT, args[0])
            body = substitute(body, {n: s.floor(x)})
        return s.limit(x, end(args[2]), 0, body)
    if name in ("Integral", "Sup", "Inf"):
        x, body = under(args[1].elts[0], REAL, args[0])
        ends = list(map(end, args[1].elts[1:]))
        if name == "Integral":
            return s.integral(x, *ends, body)
        flags = [
            definedness(substitute(body, {x: e})) if REAL.holds(e.sort) else s.FALSE for e in ends
        ]
        return bind("supremum" if name == "Sup" else "infimum", x, body, *ends, *flags)
    if name == "Sum" and len(args) == 2 and ast.unparse(args[1]).endswith(", oo)"):
        i, body = under(args[1].elts[0], INT, args[0])
        return s.series(i, end(args[1].elts[1]), body)
    return None


def big_o(p: Any, left: Any, right: Any, scope: Any) -> Term:
    name, t, c = right.args[1].elts[0].id, fresh("t"), fresh("C")
    inner = {**scope, name: s.floor(t) if p.kinds.get(name) == "int" else t}
    f, g = p._number(left, inner), p._number(right.args[0], inner)
    return s.exists(c, s.near(t, s.INFINITY, 0, abs(f) <= c * abs(g)))


def implicit(kinds: Any) -> list[Term]:
    x, y, z = (fresh(name, POINT) for name in "xyz")
    found = [named("n", INT) >= 1] if "vector" in kinds.values() else []
    for d in (Symbol(name, (POINT, POINT)) for name, kind in kinds.items() if kind == "metric"):
        laws = (
            d(x, y) >= 0,
            s.equal(s.equal(d(x, y), 0), s.equal(x, y)),
            s.equal(d(x, y), d(y, x)),
            s.forall(z, d(x, z) <= d(x, y) + d(y, z)),
        )
        found += [s.forall(x, s.forall(y, law)) for law in laws]
    return found
