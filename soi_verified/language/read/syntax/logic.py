"""The grammar of comparisons, connectives, quantifiers and ranges.

formula    = clause {"," clause} {("for" | "∀") ranges} ["as" name "→" place]
clause     = iff ["if" iff "else" clause]
iff        = implies ["iff" implies]
implies    = or ["implies" implies]
or         = and {"or" and}
and        = not {"and" not}
not        = "not" not | ("∀" | "∃") ranges ":" clause | comparison
comparison = sum {relation sum} | sum "in" range
ranges     = names ["in" range | relation sum] | sum "<" names {"<" names} ["<" sum]
"""

import re
from abc import abstractmethod
from dataclasses import replace
from itertools import pairwise

from soi_verified.language.read.syntax.arithmetic import Arithmetic
from soi_verified.language.read.syntax.commas import conjunction, joined
from soi_verified.language.read.syntax.cursor import NAMES
from soi_verified.language.read.syntax.tokens import APART, RELATIONS, TOUCHING
from soi_verified.language.read.syntax.tree import Node

Ranges = list[tuple[Node, Node]]  # variables, outermost first, each with its range
_ORDERS = ("<", "<=", ">", ">=")


class Logic(Arithmetic):
    @abstractmethod
    def name(self) -> Node: ...

    def claim(self) -> Node:
        return self.formula(is_claim=True)

    def formula(self, is_claim: bool = False) -> Node:
        items, tails = [self.clause()], []
        while self.accept(",") and not (self.at("for", "∀") or self.at_limit()):
            if self._at_enumeration():
                tails = self.ranges()
            else:
                items.append(self.clause())
        node = joined(items)
        for item in [item for item in items if item.is_logical][1:] * is_claim:
            raise item.error(
                "could be a condition or a second claim; write 'if' or 'and' before it"
            )
        return self.tending(self.quantified(node, tails))

    def tending(self, node: Node) -> Node:
        """With the "as n → ∞" that follows it."""
        if not self.at_limit():
            return node
        is_bracketed = self.take().kind == "("
        x, where = self.approach()
        if is_bracketed:
            self.expect(")")
        return self.node("bind", node, x, node, where, name="as")

    def quantified(self, node: Node, ranges: Ranges) -> Node:
        """With the "for i in …" that follow it. After a number, they make a comprehension."""
        while self.accept("for", "∀"):
            ranges = [*ranges, *self.ranges()]
            while self.at(",", "and") and self._at_enumeration(1):
                self.take()
                ranges += self.ranges()
        for x, where in reversed(ranges):
            if not node.is_logical:
                node = self.node("bind", node, x, node, where, name="each")
                continue
            parts = node.conjuncts()
            inside = [part for part in parts if part.mentions(x.name)] or parts
            bound = self.node("bind", node, x, conjunction(inside), where, name="forall")
            node = conjunction([*(part for part in parts if part not in inside), bound])
        return node

    def clause(self) -> Node:
        node = self._implication()
        if self.accept("surely"):
            chance, one = node.as_("call", node, name="Pr"), node.as_("number", name="1")
            node = self.node("chain", node, chance, one, name="==")
        if self.accept("iff"):
            node = self.node("iff", node, node, self._implication())
        if self.accept("if"):
            test = self._implication()
            if node.is_logical and not self.at("else"):
                return self.node("implies", node, test, node)
            self.expect("else")
            node = self.node("if", node, test, node, self.clause())
        return node

    def _implication(self) -> Node:
        options = [self._conjunction()]
        while self.accept("or"):
            options.append(self._conjunction())
        node = self.node("or", options[0], *options) if options[1:] else options[0]
        if self.accept("implies"):
            return self.node("implies", node, node, self._implication())
        return node

    def _conjunction(self) -> Node:
        parts = [self._negation()]
        while self.accept("and"):
            parts.append(self._negation())
        return conjunction(parts)

    def _negation(self) -> Node:
        token = self.next
        if self.accept("not"):
            return self.node("not", token, self._negation())
        is_word = token.kind == "word" and self.peek(1).kind in NAMES
        quantifier = {"∀": "forall", "∃": "exists"}.get(token.kind, token.text if is_word else "")
        if quantifier not in ("forall", "exists"):
            return self._comparison()
        self.take()
        ranges = self.ranges()
        self.accept(":", ",", ".")
        node = self.clause()
        for x, where in reversed(ranges):
            node = self.node("bind", token, x, node, where, name=quantifier)
        return node

    def _comparison(self) -> Node:
        sides, signs = [self.sum()], []
        if self.accept("in"):
            if self.next.text != "O":
                return self.node("in", sides[0], sides[0], self.range())
            sides, signs = [*sides, self.sum()], ["=="]
        while sign := self.relation():
            signs.append(sign)
            sides.append(self.sum())
        return self.node("chain", sides[0], *sides, name=" ".join(signs)) if signs else sides[0]

    def relation(self) -> str | None:
        """A label over it, as in \\overset{(a)}{\\le}, is passed over."""
        if self.accept("\\stackrel"):
            self.expect("{")
            depth = 1
            while depth and not self.at("end"):
                depth += {"{": 1, "}": -1}.get(self.take().kind, 0)
            is_braced, sign = self.accept("{"), self.expect(*RELATIONS, wanted="a comparison")
            if is_braced:
                self.expect("}")
            return sign.kind
        is_doubtful = self.next.text == "!=" and self.next.gap == TOUCHING
        is_numeric = self.tokens[self.position - 1].kind == self.peek(1).kind == "number"
        if is_doubtful and (
            is_numeric or self.source.is_latex or re.search("!(?!=)", self.source.text)
        ):
            raise self.error("this could be n! = or n != ; write a space")
        return self.take().kind if self.at(*RELATIONS) else None

    def ranges(self) -> Ranges:
        start = self.position
        if self.at(*NAMES):
            names = self._names()
            where = self._range_of(names[0])
            if where and not self.at(*_ORDERS):
                return [(x, where) for x in names]
            self.position = start
        return self._chained_ranges()

    def _names(self) -> list[Node]:
        names = [self.name()]
        while self.at(",") and self.peek(1).kind in NAMES:
            start = self.position
            self.take()
            name = self.name()
            is_listed = self.at(",", ":", ".", "in", "}", ")", "end", "∀", "∃", *RELATIONS)
            if name.name in (x.name for x in names) or not (is_listed or self.next.gap == APART):
                self.position = start
                break
            names.append(name)
        return names

    def _range_of(self, x: Node) -> Node | None:
        if self.accept("in"):
            return self.range()
        if self.accept("=="):
            first = self.sum()
            return self._span(first) if self.at(",", "..") else first.as_("from", first)
        if sign := self.accept(*_ORDERS):
            bound = self.sum(), sign.kind
            return _interval(x, bound, None) if ">" in sign.kind else _interval(x, None, bound)
        return None if self.at("+", "-", "*", "/", "^") else x.as_("anything")

    def _chained_ranges(self) -> Ranges:
        """As in 0 ≤ x, y ≤ 1 and 1 ≤ i < j ≤ n."""
        groups, signs = [[self.sum()]], []
        while sign := self.accept("<", "<="):
            signs.append(sign.kind)
            start = self.position
            names = self._names() if self.at(*NAMES) else []
            if not names or not (self.at("<", "<=") or len(signs) == 1):
                self.position = start
                names = [self.sum()]
            groups.append(names)
        high = (groups.pop()[0], signs[-1]) if signs[1:] else None
        if not signs or any(x.kind != "name" for group in groups[1:] for x in group):
            raise self.missing("a range, such as 1 <= i <= n or x in [0, 1],")
        steps = zip(pairwise(groups), signs, strict=False)
        return [(x, _interval(x, (lows[-1], s), high)) for (lows, names), s in steps for x in names]

    def range(self) -> Node:
        token, start = self.next, self.position
        if self.at("ℝ", "ℤ", "ℕ"):
            return self._number_set()
        if self.accept_word("points"):
            return self.node("points", token)
        if token.text == "range" and self.peek(1).kind == "(":
            self.take()
            ends = self.operand().args
            if len(ends) not in (1, 2):
                raise self.node("span", token).error("should be range(stop) or range(start, stop)")
            zero = self.node("number", token, name="0")
            return self.node("span", token, *(zero, *ends)[-2:], name="[)")
        if self.accept("\\{", "{"):
            members = [self.sum()]
            while self.at(",") and self.peek(1).kind != "..":
                self.take()
                members.append(self.sum())
            if self.accept("\\}", "}"):
                return self.node("members", token, *members)
            self.position = start + 1
            span = self._span(self.sum())
            self.expect("\\}", "}")
            return span
        if self.accept("(", "["):
            low = self.sum()
            if self.accept(","):
                high, closing = self.sum(), self.expect(")", "]")
                return self.node("interval", token, low, high, name=token.kind + closing.kind)
            if token.kind == "[" and self.accept("]"):
                return self.node("span", token, low.as_("number", name="1"), low, name="[]")
            self.position = start
        return self._span(self.sum())

    def _span(self, first: Node) -> Node:
        """The rest of 1..n, or of 1, 2, …, n."""
        before = first
        while self.at(",") and self.peek(1).kind == "number" and before.name.isdigit():
            self.take()
            if (after := self.sum()).name != str(int(before.name) + 1):
                raise after.error("is not the next integer; a range looks like 1, …, n")
            before = after
        self.accept(",")
        self.expect("..", wanted="a range, such as 1..n or [0, 1],")
        self.accept(",")
        last = self.node("infinity", first) if self.at("end", "\\}") else self.sum()
        return self.node("span", first, first, last, name="[]")

    def _number_set(self) -> Node:
        token = self.take()
        tail = ""
        if script := self.accept("_", "^"):
            ends = [self.peek(n).kind for n in range(5)]
            count = ends.index("}") + 1 if self.at("{") and "}" in ends else 1
            pieces = [self.peek(n) for n in range(count) if self.peek(n).kind not in "{}"]
            tail = "".join(p.text if p.kind == "number" else p.kind for p in pieces)
            if token.kind == "ℝ" and script.kind == "^" and (tail in NAMES or tail.isdigit()):
                return self.node("space", token, self.group().bare)
            self.position += count
        whole = self.node("anything", token)
        if not tail and token.kind != "ℕ":
            everything = _interval(whole, None, None)
            return whole.as_("reals") if token.kind == "ℝ" else replace(everything, kind="span")
        lows = {">0": "<", ">=0": "<=", "++": "<"}
        lows |= {"ℕ": {"0": "<=", "+": "<", "*": "<"}, "ℤ": {"+": "<"}}.get(token.kind, {})
        if tail not in lows:
            raise whole.error("may or may not hold 0; write a comparison, with ℤ for an integer")
        found = _interval(whole, (whole.as_("number", name="0"), lows[tail]), None)
        return found if token.kind == "ℝ" else replace(found, kind="span")

    def approach(self) -> tuple[Node, Node]:
        """As in n → ∞, x → 0⁺ and x ↓ 0."""
        x, arrow = self.name(), self.expect("→", "↓", "↑")
        side = {"↓": "+", "↑": "-"}.get(arrow.kind, "")
        place = self.sum()
        for sign in "+-":
            side = sign if self.accept(sign) or self.accept_script("^", sign) else side
        return x, place.as_("towards", place, name=side)

    def _at_enumeration(self, ahead: int = 0) -> bool:
        """Whether i = 1, …, n comes next or, within a "for", j in 1..n."""
        kinds = [self.peek(ahead + n).kind for n in range(9)]
        if kinds[0] not in NAMES:
            return False
        listed = [kind for kind in kinds[2:] if kind not in (",", "number")]
        return (kinds[1] == "==" and listed[:1] == [".."]) or bool(ahead and kinds[1] == "in")


def _interval(x: Node, low: tuple[Node, str] | None, high: tuple[Node, str] | None) -> Node:
    """Each end comes with its comparison."""
    infinity = x.as_("infinity")
    first, opening = low or (x.as_("neg", infinity), "<")
    last, closing = high or (infinity, "<")
    return x.as_("interval", first, last, name="(["["=" in opening] + ")]"["=" in closing])
