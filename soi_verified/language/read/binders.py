"""From a syntax tree to a kernel term: ranges, and all that binds a variable."""

from collections.abc import Callable
from dataclasses import replace

from soi_verified.kernel import syntax
from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import FALSE, INFINITY, MINUS_INFINITY, TRUE, all_of, ceil, floor
from soi_verified.kernel.terms import (
    EXTENDED,
    INT,
    REAL,
    Sort,
    Term,
    as_term,
    bind,
    fresh,
    substitute,
    variable,
)
from soi_verified.language.read.expressions import SORTS, Expressions, Scope
from soi_verified.language.read.syntax.tree import Node

_FOLDS = {"Sum": "sum", "Product": "product", "Min": "least", "Max": "greatest"}
_EXTREMES = {"Sup": "supremum", "Inf": "infimum"}
_SIDES = {"": 0, "+": 1, "-": -1}


class Binders(Expressions):
    _approach: Node | None = None  # the "as n → ∞" of the formula

    def _bind(self, node: Node, scope: Scope) -> Term:
        x, body, where = node.args
        match node.name:
            case name if name in _FOLDS:
                return self._fold(node, scope)
            case name if name in _EXTREMES:
                return self._extreme(node, scope)
            case "forall" | "exists":
                return self._quantifier(node, scope)
            case "Integral":
                ends = self._ends(where, scope)
                t, inner = self._variable(x, REAL, scope)
                return self._bound("integral", t, self.number(body, inner), *ends)
            case "Limit" | "Near":
                t, inner, place = self._approaching(node, scope)
                read = self.number if node.name == "Limit" else self.truth
                return self._bound(node.name.lower(), t, read(body, inner), *place)
            case "Derivative":
                t, inner = self._variable(x, REAL, scope)
                if (
                    t.data not in (term := self.number(body, inner)).symbols
                    and body.bare.kind == "name"
                ):
                    raise body.error(
                        f"does not vary with {x.name}; write it out, or as f({x.name})"
                    )
                return self._bound("derivative", t, term, self.number(x, scope))
            case "Subs":
                return self.term(body, {**scope, x.name: self.number(where.args[0], scope)})
            case "as":
                if not any(part.name == "O" for part in body.walk()):
                    return self._bind(node.as_("bind", *node.args, name="Near"), scope)
                self._approach = node
                found, self._approach = self.truth(body, scope), None
                return found
            case "O":
                raise node.error("can only end a comparison, as in f == O(g, (n, oo))")
        raise node.error("is a comprehension, which needs sum(…), min(…) or the like around it")

    def _variable(self, x: Node, sort: Sort, scope: Scope, *ends: Term) -> tuple[Term, Scope]:
        """The variable of a binder. It goes by its own name, unless that would capture another."""
        t = variable(x.name, sort)
        if any(t.data in term.symbols for term in (*scope.values(), *ends, self.dimension)):
            t = fresh(x.name, sort)
        return t, {**scope, x.name: t}

    def _bound(self, op: str, t: Term, body: Term, *limits: Term) -> Term:
        found = bind(op, t, body, *limits)
        self.notation.bound.setdefault(found, t.data.name)
        return found

    def end(self, node: Node, scope: Scope) -> Term:
        node = node.bare
        if node.kind == "neg" and node.args[0].bare.kind == "infinity":
            return MINUS_INFINITY
        return INFINITY if node.kind == "infinity" else self.number(node, scope)

    def _ends(self, where: Node, scope: Scope) -> tuple[Term, Term]:
        if where.kind in ("anything", "unlimited", "reals", "points"):
            return MINUS_INFINITY, INFINITY
        if where.kind not in ("interval", "span"):
            raise where.error("is not a range such as [0, 1] or 1..n")
        return self.end(where.args[0], scope), self.end(where.args[1], scope)

    def _whole_ends(self, where: Node, scope: Scope) -> tuple[Term, Term]:
        """The first and the last integer of a range."""
        low, high = self._ends(where, scope)
        if low is INFINITY or high is MINUS_INFINITY:
            raise where.error("runs the wrong way")
        if low.sort is not EXTENDED:
            low = _rounded(low, ceil) if where.name[0] == "[" else _next(_rounded(low, floor))
        if high.sort is not EXTENDED:
            high = (
                _rounded(high, floor) if where.name[1] == "]" else _previous(_rounded(high, ceil))
            )
        return low, high

    def indexed(self, node: Node, scope: Scope) -> tuple[Term, Term, Term, Term]:
        """The index, the first and the last value of it, and the body."""
        x, body, where = node.args
        first, last = self._whole_ends(where, scope)
        entries = [part for part in body.walk() if part.kind == "entry" and part.mentions(x.name)]
        if where.kind == "anything" and {self.kinds.of(e.name) for e in entries} == {"vector"}:
            first, last = as_term(1), self.dimension
        if first is MINUS_INFINITY or (last is INFINITY and node.name != "Sum"):
            raise node.error("needs a first and a last index; only a sum may end at infinity")
        index, inner = self._variable(x, INT, scope)
        read = self.quantity if node.name == "Sum" else self.number
        return index, first, last, read(body, inner)

    def _fold(self, node: Node, scope: Scope) -> Term:
        if node.name in ("Min", "Max") and self.kinds.of_variable(node) != "int":
            x, other = node.args[0].name, {"Min": "Inf", "Max": "Sup"}[node.name]
            raise node.error(
                f"could run over integers or over reals; declare {x} as int, or write {other}"
                f" (\\{other.lower()}) for the reals"
            )
        index, first, last, body = self.indexed(node, scope)
        if last is INFINITY:
            return self._bound("series", index, body, first)
        return self._bound(_FOLDS[node.name], index, body, first, last)

    def _extreme(self, node: Node, scope: Scope) -> Term:
        x, body, where = node.args
        if self.kinds.of_variable(node) != "real":
            raise node.error(f"runs over the reals, but {x.name} is not one; use Max or Min")
        ends = self._ends(where, scope)
        t, inner = self._variable(x, REAL, scope)
        term = self.number(body, inner)
        flags = [
            definedness(substitute(term, {t: end})) if REAL.holds(end.sort) and is_in else FALSE
            for end, is_in in zip(ends, ("[" in where.name, "]" in where.name), strict=True)
        ]
        return self._bound(_EXTREMES[node.name], t, term, *ends, *flags)

    def _quantifier(self, node: Node, scope: Scope) -> Term:
        x, body, where = node.args
        if (kind := self.kinds.of_variable(node)) not in SORTS:
            raise x.error(f"is declared as {kind}; a quantifier takes a number or a point")
        ends = self._whole_ends(where, scope) if kind == "int" else self._ends(where, scope)
        t, inner = self._variable(x, SORTS[kind], scope, *ends)
        if kind == "point" and where.args:
            raise x.error("is a point, so it has no range")
        limits = _within(t, *ends, "[]" if kind == "int" else where.name)
        formula = self.truth(body, inner)
        if node.name == "exists":
            return ~self._bound("forall", t, ~all_of(*limits, formula))
        return self._bound(
            "forall", t, syntax.implies(all_of(*limits), formula) if limits else formula
        )

    def _in(self, node: Node, scope: Scope) -> Term:
        x, where = node.args
        if where.kind == "space":
            self.vector(x, scope)
            if node not in self.kinds.hypotheses:
                raise node.error("can only be a hypothesis")
            return TRUE
        term = self.number(x, scope)
        if where.kind == "members":
            return syntax.any_of(*(syntax.equal(term, self.number(y, scope)) for y in where.args))
        whole = [syntax.equal(term, floor(term))] * (where.kind == "span" and term.sort is not INT)
        return all_of(*_within(term, *self._ends(where, scope), where.name), *whole)

    def _approaching(self, node: Node, scope: Scope) -> tuple[Term, Scope, tuple[Term, Term]]:
        """An integer that tends to ∞ is the floor of a real that does."""
        x, _, where = node.args
        at = self.end(where.args[0], scope)
        t, inner = self._variable(x, REAL, scope)
        if (kind := self.kinds.of_variable(node)) == "int" and at.sort is EXTENDED:
            t = fresh("")
            inner = {**scope, x.name: floor(t)}
        elif kind != "real":
            raise x.error("must be a real, or an integer that tends to infinity")
        return t, inner, (at, as_term(0 if at.sort is EXTENDED else _SIDES[where.name]))

    def unbounded(self, sign: str, left: Node, right: Node, scope: Scope) -> Term | None:
        left, right = left.bare, right.bare
        order = right.args[1].bare if right.kind in ("add", "sub") else right
        if order.name == "O" and order.kind in ("bind", "call") and "O" not in self.kinds.taken:
            if sign != "==":
                raise order.error("needs == before it: f == O(g) bounds f on both sides")
            rest = left if order is right else left.as_("sub", left, right.args[0])
            return self._big_o(rest, order, scope)
        ends = [n for n in (right, *right.args[: right.kind == "neg"]) if n.kind == "infinity"]
        if ends and sign == "==" and left.name == "Limit":
            t, inner, place = self._approaching(left, scope)
            bound, body = fresh(t.data.name), self.number(left.args[1], inner)
            beyond = body > bound if right.kind == "infinity" else body < bound
            return self._bound("forall", bound, syntax.near(t, *place, beyond))
        if right.kind == "infinity" and sign == "<":
            return self.finite(left, scope, right)
        return None

    def finite(self, node: Node, scope: Scope, place: Node) -> Term:
        """That a series, an integral, an expectation or the like has a value."""
        if (term := self.number(node, scope)).op not in EXISTENCE:
            raise place.error("is not a real number, and compares only with a series or the like")
        return Term(EXISTENCE[term.op], term.args, term.data)

    def _big_o(self, left: Node, order: Node, scope: Scope) -> Term:
        binder = order if order.kind == "bind" else self._approach or self._implied_limit(order)
        t, inner, place = self._approaching(binder, scope)
        size = order.args[order.kind == "bind"]
        constant = fresh(t.data.name)  # the whole is shown under that name
        bounded = abs(self.number(left, inner)) <= constant * abs(self.number(size, inner))
        return ~self._bound("forall", constant, ~syntax.near(t, *place, bounded))

    def _implied_limit(self, order: Node) -> Node:
        """The only integer in an O(…) tends to infinity."""
        names = [name for name in order.free if name not in ("e", "pi")]
        if len(names) != 1 or self.kinds.declared.get(names[0]) != "int":
            raise order.error("should say what tends where: O(g, (n, oo)), or add 'as n -> oo'")
        x, where = order.as_("name", name=names[0]), order.as_("towards", order.as_("infinity"))
        return replace(order, kind="bind", args=(x, order.args[0], where))


def _within(x: Term, low: Term, high: Term, brackets: str) -> list[Term]:
    """An infinite end sets no condition, unless it is on the wrong side."""
    above = [] if low is MINUS_INFINITY else [low <= x if "[" in brackets else low < x]
    return above + ([] if high is INFINITY else [x <= high if "]" in brackets else x < high])


def _rounded(end: Term, rounding: Callable[[Term], Term]) -> Term:
    return end if end.sort is INT else rounding(end)


def _next(end: Term) -> Term:
    return as_term(end.data + 1) if end.op == "number" else end + 1


def _previous(end: Term) -> Term:
    return end.args[0] if end.op == "add" and end.args[1] is as_term(1) else end - 1
