"""The grammar of sums, products and powers. What print leaves unclear is refused.

sum     = product {("+" | "-") product}
product = signed {("*" | "/" | "//" | "%") signed | power}
signed  = ("+" | "-") signed | power
power   = operand {"!" | "²"} ["^" exponent]
"""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from soi_verified.language.names import LETTERS, parts
from soi_verified.language.read.syntax.cursor import NAMES, Cursor, Vocabulary
from soi_verified.language.read.syntax.tokens import APART, TOUCHING
from soi_verified.language.read.syntax.tree import DEEPEST_NESTING, Node, Source

LARGE = ("∑", "∏", "∫", "\\lim", "\\sup", "\\inf")
_TYPESET = ("\\sum", "\\prod", "\\int", "\\lim", "\\sup", "\\inf", "\\min", "\\max")
BARS = ("|", "‖")
_OPENING = ("(", "[", "{", "\\{", "(|", "(‖", "⌊", "⌈", "⟨", "\\beg")
_OPERANDS = (*NAMES, *_OPENING, *LARGE, "number", "function", "√", "\\sqrt", "\\frac", "\\binom")
_PRODUCTS = {"*": "mul", "·": "mul", "/": "div", "//": "floordiv", "%": "mod"}


class Arithmetic(Cursor, ABC):
    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        super().__init__(source, vocabulary)
        self.bar = ""  # the bar that is open, if no bracket has been opened since
        self.applied: list[tuple[Node, Node]] = []  # each x and (…) of an x(…) read as a product
        self.reaching: list[Node] = []  # the variables of operators, as ∑, that nothing has closed
        self._depth = 0

    @abstractmethod
    def operand(self) -> Node: ...

    @abstractmethod
    def group(self) -> Node:
        """One argument of a command of TeX."""

    def sum(self) -> Node:
        mark = len(self.reaching)
        left = self.product()
        while self.at("+", "-") and self.peek(1).kind not in (")", "}", ",", "end"):
            sign, earlier = self.take(), self.reaching[mark:]
            right = self.product()
            _require_outside(right, earlier)
            left = self.node("add" if sign.kind == "+" else "sub", left, left, right)
        del self.reaching[mark:]
        return left

    def product(self, over: Sequence[Node] = ()) -> Node:
        """As the body of ∑ `over` i, it ends before another such operator that is free of i."""
        left = last = self.signed()
        closed = _variables(last)
        while self.at(*_PRODUCTS) or self.starts_operand():
            position, sign = self.position, self.accept(*_PRODUCTS)
            is_large = self.at(*LARGE, "function")
            right = self.signed() if sign else self._implied(left, last)
            is_apart = is_large and right.kind == "bind"
            if over and is_apart and not any(right.mentions(x.name) for x in over):
                self.position = position
                break
            _require_outside(right, closed)
            closed += _variables(right)
            kind, name = (_PRODUCTS[sign.kind], sign.kind) if sign else ("mul", "")
            left, last = self.node(kind, left, left, right, name=name), right
        return left

    def signed(self) -> Node:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise self.source.too_deep()
        sign = self.accept("+", "-")
        node = self.signed() if sign else self.power()
        self._depth -= 1
        return self.node("neg", sign, node) if sign and sign.kind == "-" else node

    def power(self) -> Node:
        node = self.operand()
        if node.kind == "brackets" and not node.name and node.args[0].kind in ("add", "sub"):
            raise node.error("is in braces, which do not print; write round brackets")
        if node.kind == "brackets" and self.accept_script("_", "+"):
            node = self.node("call", node, node, node.as_("number", name="0"), name="max")
        while self.at("!", "raised", "^") and not self.at_side():
            if node.kind == "pow" or _variables(node) or (self.at("!") and node.text.endswith("!")):
                raise self.error("it is unclear what this applies to; write it with brackets")
            token = self.take()
            if token.kind == "!":
                node = self.node("call", node, node, name="factorial")
            elif token.kind == "raised":
                digits = unicodedata.normalize("NFKC", token.text).replace("−", "-")
                node = self.node("pow", node, node, self.node("number", token, name=digits))
            elif (exponent := self.exponent()).kind == "transpose":
                node = self.node("transpose", node, node)
            else:
                node = self.node("pow", node, node, exponent)
        return node

    def exponent(self) -> Node:
        if (
            not self.source.is_latex
            or self.at("-", "(")
            or self.tokens[self.position - 1].text != "^"
        ):
            return self.signed()
        node = self.group()
        inner = node.args[0] if node.kind == "brackets" else node
        if inner.name == "()" and inner.bare.kind in ("name", "number"):
            raise node.error("could be a label or a power; write a subscript, or drop the brackets")
        return inner if inner.kind == "transpose" else node

    def starts_operand(self) -> bool:
        if self.at(*BARS):
            return self.bar != self.next.kind
        return self.at(*_OPERANDS) and not self.at_limit()

    def at_limit(self) -> bool:
        """Whether "as n → ∞" or "(n → ∞)" comes next."""
        return self.next.text in ("as", "(") and self.peek(2).kind == "→"

    def at_side(self) -> bool:
        """Whether the ^+ of x → 0^+ comes next."""
        sign, after = (self.peek(n + (self.peek(1).kind == "{")).kind for n in (1, 2))
        return self.at("^") and sign in ("+", "-") and after in ("}", ")", "end")

    def split_digits(self) -> None:
        """TeX takes one digit as an argument, as in \\frac12."""
        if self.at("number") and len((token := self.next).text) > 1:
            if self.tokens[self.position - 1].kind in ("^", "_"):
                raise self.error(f"TeX takes only the first digit; write {{{token.text}}}")
            first = replace(token, text=token.text[0], end=token.start + 1)
            rest = replace(token, text=token.text[1:], start=token.start + 1, gap=TOUCHING)
            self.tokens[self.position : self.position + 1] = first, rest

    def _implied(self, left: Node, last: Node) -> Node:
        """The next factor, which follows `last` with no sign between them."""
        before, token = self.tokens[self.position - 1], self.next
        if token.kind in BARS and self.peek(1).kind in ("+", "-"):
            raise self.error(
                "it is unclear which bars are pairs; write abs(…), or \\left| \\right|"
            )
        if before.kind == token.kind == "number":
            raise self.error("two numbers stand side by side; write * between them")
        right = self.power()
        both = self.node("mul", last, last, right)
        if left.kind in ("div", "floordiv", "mod") and left.name:
            raise self.node("mul", left).error("could be a/(b*c) or (a/b)*c; write one of those")
        if last.kind == "number" and last.name in ("0", "1"):
            raise both.error("needs an operator or a comma between its parts")
        if last.kind == "number" and token.kind == "\\frac" and _is_numeral(right):
            raise both.error("could be a mixed number or a product; write + or \\cdot")
        if before.kind == token.kind == "word" and token.gap != APART and self._is_prose(both):
            raise both.error("is not a formula; write * between two factors")
        while last.kind == "neg":
            last = last.args[0]
        if token.gap == TOUCHING and _reaches_on(last, right):
            raise both.error("is unclear: put the exponent or radicand in brackets, or write *")
        if token.kind == "(" and token.gap != APART and last.kind in ("name", "entry"):
            self.applied.append((last, right.args[0] if right.kind == "pow" else right))
        return right

    def _is_prose(self, pair: Node) -> bool:
        heads = [parts(node.name)[0][0] for node in pair.args if node.kind == "name"]
        return any(len(h) > 1 and h not in LETTERS and not self.vocabulary.kind(h) for h in heads)


def _variables(factor: Node) -> list[Node]:
    """Those of an operator such as ∑ or ∫, which has no closing bracket."""
    while factor.kind == "neg":
        factor = factor.args[0]
    found = []
    while factor.kind == "bind" and factor.text.startswith((*_TYPESET, *"∑∏∫")):
        found.append(factor.args[0])
        factor = factor.args[1]
    return found


def _require_outside(term: Node, variables: Sequence[Node]) -> None:
    for x in (x for x in variables if term.mentions(x.name)):
        raise term.error(
            f"may or may not be within the reach of the operator over {x.name};"
            " put brackets around that operator's terms"
        )


def _is_numeral(node: Node) -> bool:
    return node.kind == "div" and all(arg.bare.kind == "number" for arg in node.args)


def _reaches_on(last: Node, right: Node) -> bool:
    """Whether, as in e^2x and √2x, the next factor may have been meant as part of the last."""
    if last.text.startswith("√"):
        return not last.text.endswith(")")
    if last.kind != "pow" or last.text[-1] in ")]}⁰¹²³⁴⁵⁶⁷⁸⁹":
        return False
    base, exponent = last.args[0], last.args[1]
    if last.source.is_latex:
        return exponent.kind == "neg"
    is_monomial = base.name != "e" and base.kind != "number" and exponent.kind == "number"
    return not is_monomial and not (right.kind == "brackets" and base.kind == "number")
