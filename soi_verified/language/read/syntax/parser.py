"""The whole grammar: the rest of it is what only print has, such as \\frac, ∑ and ∫."""

from dataclasses import replace

from soi_verified.language.read.syntax.calls import called, derivative
from soi_verified.language.read.syntax.cursor import NAMES, Vocabulary
from soi_verified.language.read.syntax.logic import Ranges
from soi_verified.language.read.syntax.operands import Operands
from soi_verified.language.read.syntax.tokens import APART, RELATIONS, TOUCHING, Token
from soi_verified.language.read.syntax.tree import Node, Source

_LARGE = {"∑": "Sum", "∏": "Product", "\\sup": "Sup", "\\inf": "Inf", "min": "Min", "max": "Max"}


class Parser(Operands):
    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        super().__init__(source, vocabulary)
        self._read: dict[int, tuple[Node, int, list[Node]]] = {}

    def whole(self, rule: str) -> Node:
        """All of the text, as a "formula", a "sum", "steps" or the "head" of a definition."""
        try:
            node: Node = getattr(self, rule)()
        except RecursionError:
            raise self.source.too_deep() from None
        if not self.at("end"):
            raise self.error("this is not part of the formula language here")
        return node

    def steps(self) -> Node:
        """A line of a derivation. Its name has a comparison, or "start", for each side."""
        first, signs, sides = self.next, [], []
        sign = self.relation() or "start"
        while True:
            signs.append(sign)
            sides.append(self.sum())
            if not (sign := self.relation() or ""):
                return self.node("steps", first, *sides, name=" ".join(signs))

    def head(self) -> Node:
        """The name that a definition gives, with its parameters as arguments."""
        name = self.name()
        parameters = self.brackets().args if self.at("(") else ()
        if name.kind != "name" or any(x.kind != "name" for x in parameters):
            raise self.node("head", name).error("should look like beta, or like kl(p, q)")
        return self.node("head", name, *parameters, name=name.name)

    def operand(self) -> Node:
        # The grammar looks ahead in places. Remembering keeps nested operands from doubling that.
        start, mark = self.next.start, len(self.reaching)
        if start not in self._read:
            node = super().operand()
            self._read[start] = node, self.position, self.reaching[mark:]
        node, self.position, self.reaching[mark:] = self._read[start]
        return node

    def typeset(self) -> Node:
        if not self.at(
            *_LARGE, "function", "\\frac", "\\binom", "\\sqrt", "√", "∫", "\\lim", "\\beg", "⊤", "⊥"
        ):
            if self.at(".."):
                raise self.error("dots are read only in a range; write a sum, or 'for i in 1..n'")
            raise self.missing("a number or a name")
        token = self.take()
        if token.kind in _LARGE or (token.text in _LARGE and self.at("_")):
            return self._large(token, _LARGE.get(token.kind) or _LARGE[token.text])
        match token.kind:
            case "function":
                return called(node) if (node := self.function(token)).name == "O" else node
            case "\\frac":
                return self._derivative(token) or self.node(
                    "div", token, self.group(), self.group()
                )
            case "\\binom":
                return self.node("call", token, self.group(), self.group(), name="binomial")
            case "\\sqrt" if self.at("["):
                order, radicand = self.brackets().args[0], self.group()
                exponent = order.as_("div", order.as_("number", name="1"), order)
                return self.node("pow", token, radicand, exponent)
            case "\\sqrt":
                return self.node("call", token, self.group(), name="sqrt")
            case "√":
                root = self.node("call", token, self.operand(), name="sqrt")
                if self.at("^", "raised", "!"):
                    raise self.error("this may belong inside or outside the root; add brackets")
                return root
            case "∫":
                return self._integral(token)
            case "\\lim":
                self.expect("_"), self.expect("{")
                ranges = [self.approach()]
                self.expect("}")
                return self._over(token, "Limit", ranges)
            case "\\beg":
                return self._cases(token)
        is_raised = "^" in (
            self.tokens[self.position - 2].kind,
            self.tokens[self.position - 3].kind,
        )
        truth = str(token.kind == "⊤")
        return self.node(
            "transpose" if is_raised and token.kind == "⊤" else "truth", token, name=truth
        )

    def _large(self, token: Token, name: str) -> Node:
        self.expect("_", wanted="a range, as in \\sum_{i=1}^n,")
        if closing := {"{": "}", "(": ")"}.get(self.next.kind):
            self.take()
            ranges = self.ranges()
            self.expect(closing)
        else:
            ranges = [(x := self.group(), x.as_("anything"))]
        last = self.group() if self.accept("^") else None
        if (ranges[0][1].kind == "from") != (last is not None):
            raise self.node("bind", token).error("should have its range like _{i=1}^{n}")
        if last:
            ranges = [(x, at.as_("span", at.args[0], last, name="[]")) for x, at in ranges]
        return self._over(token, name, ranges)

    def _over(self, token: Token, name: str, ranges: Ranges) -> Node:
        """The operator reaches over the product that follows it."""
        node = body = self.product(over=[x for x, _ in ranges])
        is_loose = body.kind in ("mul", "div") and body.name and name == "Product"
        if is_loose and not any(body.args[1].mentions(x.name) for x, _ in ranges):
            raise body.args[1].error("may be inside or outside the product; add brackets")
        for x, where in reversed(ranges):
            node = self.node("bind", token, x, node, where, name=name)
            self.reaching.append(x)
        return node

    def _integral(self, token: Token) -> Node:
        ends = {}
        if self.accept_script("_", "ℝ"):
            infinity = self.node("infinity", token)
            ends = {"_": infinity.as_("neg", infinity), "^": infinity}
        while self.at("_", "^"):
            sign = self.take()
            ends[sign.kind] = self.signed() if self.at("-") else self.group()
        if len(ends) < 2:
            raise self.node("bind", token).error("needs its two limits, as in \\int_0^1")
        position, is_inside = self._differential()
        x = self.node("name", name := self.tokens[position + 1], name=name.text)
        x, mark = replace(x, end=name.end), replace(self.tokens[position], end=name.end)
        is_alone = position == self.position or self.tokens[position - 1].kind == "{"
        one = [replace(mark, kind="number", text="1")] * is_alone
        self.tokens[position : position + 2] = one + [replace(mark, kind="dx")] * (not is_inside)
        start = self.position
        body = self.product() if is_inside else self.sum()
        if not is_inside:
            self.expect("dx", wanted=f"d{x.name}")
        later = range(start if is_inside else self.position, self.position + 1)
        if any(map(self._is_differential, later)) and not self._is_within_integral(token):
            raise self.error("this is a second differential; write d \\cdot x for a product")
        if (
            is_alone
            and not is_inside
            and self.starts_operand()
            and not self._is_differential(self.position)
        ):
            raise self.error("it is unclear whether this is integrated; write it before the d")
        if self.at("(") and self.next.gap == TOUCHING and not is_inside:
            raise self.error("an integral against a measure is not part of the language")
        where = x.as_("interval", ends["_"], ends["^"], name="[]")
        return self.node("bind", token, x, body, where, name="Integral")

    def _differential(self) -> tuple[int, bool]:
        """Where this integral's dx is, and whether that is in a numerator."""
        depth = inner = 0
        for position in range(self.position, len(self.tokens)):
            kind = self.tokens[position].kind
            depth += (kind == "{") - (kind == "}")
            inner += kind == "∫"
            if kind in RELATIONS and not depth and not self._is_bracketed(position):
                break
            if self._is_differential(position):
                around = [token.kind for token in self.tokens[position + 2 : position + 4]]
                is_last = around == ["}", "{"]
                if (depth == 0 or (depth == 1 and is_last)) and (inner := inner - 1) < 0:
                    return position, depth > 0
        raise self.error("the integral has no differential, such as dx")

    def _is_bracketed(self, position: int) -> bool:
        kinds = [token.kind for token in self.tokens[self.position : position]]
        opened = sum(map(kinds.count, ("(", "[", "\\{", "\\beg")))
        return opened > sum(map(kinds.count, (")", "]", "\\}", "\\end")))

    def _is_differential(self, position: int) -> bool:
        one, other = self.tokens[position], self.tokens[min(position + 1, len(self.tokens) - 1)]
        return one.text == "d" and other.kind in ("word", "letter") and other.gap != APART

    def _is_within_integral(self, token: Token) -> bool:
        return any(t.kind == "∫" and t.start < token.start for t in self.tokens)

    def _derivative(self, token: Token) -> Node | None:
        """The rest of \\frac{d^2}{dx^2} f, or of \\frac{d f(x)}{dx}."""
        start = self.position
        if not (self.at("{") and (self.peek(1).text == "d" or self.peek(1).kind == "∂")):
            return None
        self.take()
        sign = self.take()
        if self.next.gap == APART and sign.kind != "∂":
            self.position = start
            return None
        order = self.group() if self.accept("^") else None
        body = self.product() if self.starts_operand() else None
        is_derivative = self.at("}") and [self.peek(n).text for n in (1, 2)] == ["{", sign.text]
        is_product = self.peek(3).gap == APART and self.vocabulary.kind("d")
        if not is_derivative or self.peek(3).kind not in NAMES or is_product:
            self.position = start
            return None
        self.position += 3
        x = self.name()
        below = self.group() if self.accept("^") else None
        self.expect("}")
        if (order and order.bare.name) != (below and below.bare.name):
            raise self.node("bind", token).error("has different orders above and below")
        body = body or self.product()
        return derivative(self.node("bind", token), body, x, order)

    def _cases(self, token: Token) -> Node:
        """The first case that applies counts. Where none does, there is no value."""
        rows: list[tuple[Node | None, Node]] = []
        while not self.accept("\\end"):
            value = self.sum()
            self.accept(","), self.expect("&"), self.accept("if", "for")
            is_last = self.accept("else") or self.accept_word("otherwise")
            rows.append((None if is_last else self.clause(), value))
            self.accept(",", "."), self.accept("\\\\")
        one, zero = (self.node("number", token, name=digit) for digit in "10")
        node = self.node("div", token, one, zero)
        for test, value in reversed(rows):
            node = self.node("if", token, test, value, node) if test else value
        return node
