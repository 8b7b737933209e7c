"""Calls that bind a variable, such as Sum(a[i], (i, 1, n)), as the nodes that ∑ also makes."""

from soi_verified.language.read.syntax.tree import Node

_RANGING = {"Sum": "Sum", "sum": "Sum", "Product": "Product", "product": "Product"}
_RANGING |= {"prod": "Product", "Min": "Min", "min": "Min", "Max": "Max", "max": "Max"}
_RANGING |= {"Sup": "Sup", "sup": "Sup", "Inf": "Inf", "inf": "Inf"}
_RANGING |= {"Integral": "Integral", "integrate": "Integral"}
_USAGE = {
    "Sum": "Sum(a[i], (i, 1, n))",
    "Product": "Product(a[i], (i, 1, n))",
    "Sup": "Sup(x*(1 - x), (x, 0, 1))",
    "Inf": "Inf(x*(1 - x), (x, 0, 1))",
    "Integral": "Integral(x**2, (x, 0, 1))",
    "Limit": "Limit(1/n, n, oo) or Limit(1/x, x, 0, '+')",
    "Near": "Near(x > 0, x, 0, '+')",
    "Derivative": "Derivative(x**3, x) or Derivative(x**3, x, 2)",
    "Subs": "Subs(Derivative(f(x), x), x, 0)",
    "forall": "forall(x, f(x) >= 0)",
    "exists": "exists(x, f(x) >= 0)",
    "implies": "implies(x > 1, x > 0)",
    "O": "O(n**2, (n, oo))",
}
_OTHERS = {"limit": "Limit", "diff": "Derivative"}
BINDING = (*_RANGING, *_USAGE, *_OTHERS)
MOST_DERIVATIVES = 20


def called(call: Node) -> Node:
    name = _RANGING.get(call.name) or _OTHERS.get(call.name, call.name)
    if name in _RANGING:
        found = _ranging(call, name, call.args)
    else:
        found = _special(call, name) if name in _USAGE else call
    if found is None and name in _USAGE:
        raise call.error(f"should be written like {_USAGE[name]}")
    return found or call


def derivative(node: Node, body: Node, x: Node, order: Node | None) -> Node:
    count = order.bare.name if order else "1"
    if order and not (count.isdigit() and len(count) < 3 and 1 <= int(count) <= MOST_DERIVATIVES):
        raise order.error(f"should be a whole number from 1 to {MOST_DERIVATIVES}")
    for _ in range(int(count)):
        body = node.as_("bind", x, body, x.as_("towards", x), name="Derivative")
    return body


def _ranging(call: Node, name: str, args: tuple[Node, ...]) -> Node | None:
    body, *limits = args
    if not limits:
        return _comprehension(body.bare, name) if body.bare.name == "each" else None
    for limit in limits:
        if limit.name != "()" or len(limit.args) != 3 or limit.args[0].kind != "name":
            return None
        x, low, high = limit.args
        body = call.as_("bind", x, body, limit.as_("interval", low, high, name="[]"), name=name)
    return body


def _comprehension(node: Node, name: str) -> Node:
    if (node.kind, node.name) != ("bind", "each"):
        return node
    x, body, where = node.args
    if where.kind == "interval" and where.text[0] in "([" and name not in ("Sup", "Inf"):
        raise where.error("could be a list or a range; write 1..n, or the terms themselves")
    return node.as_("bind", x, _comprehension(body, name), where, name=name)


def _special(call: Node, name: str) -> Node | None:
    args = call.args
    if name == "implies":
        return call.as_("implies", *args) if len(args) == 2 else None
    if name in ("forall", "exists"):
        body, names = args[-1], [x for arg in args[:-1] for x in (arg.args or (arg,))]
        for x in reversed(names):
            body = call.as_("bind", x, body, x.as_("unlimited"), name=name)
        return body if names and all(x.kind == "name" for x in names) else None
    body, *rest = args
    if name == "Derivative":
        return _derivatives(call, body, [x for arg in rest for x in (arg.args or (arg,))])
    if name == "O" and not rest:
        return call
    rest = list(rest[0].args) if len(rest) == 1 and rest[0].name == "()" else rest
    side = rest.pop().name if rest and rest[-1].kind == "side" else ""
    if len(rest) != 2 or rest[0].kind != "name":
        return None
    where = call.as_("towards", rest[1], name="" if side == "+-" else side)
    return call.as_("bind", rest[0], body, where, name=name)


def _derivatives(call: Node, body: Node, rest: list[Node]) -> Node | None:
    if not rest:
        return None
    while rest:
        if (x := rest.pop(0)).kind != "name":
            return None
        order = rest.pop(0) if rest and rest[0].kind == "number" else None
        if not order and rest and rest[0].kind == "name" and not body.mentions(rest[0].name):
            raise rest[0].error("does not occur in the term; an order must be a number")
        body = derivative(call, body, x, order)
    return body
