"""The grammar of names, brackets and calls."""

from abc import abstractmethod
from dataclasses import replace

from soi_verified.language.names import LETTERS, parts, with_subscript
from soi_verified.language.read.syntax.arithmetic import BARS
from soi_verified.language.read.syntax.calls import called
from soi_verified.language.read.syntax.cursor import APPLIED, NAMES
from soi_verified.language.read.syntax.logic import Logic
from soi_verified.language.read.syntax.tokens import APART, PREFIXES, TOUCHING, Token
from soi_verified.language.read.syntax.tree import Node

_AVERAGES = ("E", "Pr", "Var", "Cov")
_BRACKETS = ("(", "[", "\\{")
_FENCES = {"|": ("|", "abs"), "(|": ("|)", "abs"), "‖": ("‖", "norm"), "(‖": ("‖)", "norm")}
_FENCES |= {"⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil"), "⟨": ("⟩", "dot")}
_INFINITE = ("oo", "inf", "infty", "infinity")
_MARKS = {"'''": "'''", "''": "''", "'": "'", "*": "star"}


class Operands(Logic):
    @abstractmethod
    def typeset(self) -> Node:
        """An operand that only print has, such as a fraction or ∑."""

    def operand(self) -> Node:
        token = self.next
        if self.accept("number"):
            return self.node("number", token, name=token.text)
        if self.accept("∞"):
            return self.node("infinity", token)
        if self.accept("side"):
            return self.node("side", token, name=token.text[1:-1])
        if self.at(*_BRACKETS, "{"):
            return self.brackets()
        if self.at(*_FENCES):
            return self._fenced()
        if self.at("implies") and self.peek(1).kind == "(":
            self.take()
            return called(self.node("call", token, *self.brackets().args, name="implies"))
        return self._named() if self.at(*NAMES) else self.typeset()

    def group(self) -> Node:
        self.split_digits()
        if self.at("{"):
            return self.brackets()
        if self.at("word", "letter"):
            return self.node("name", token := self.take(), name=token.text)
        return self.operand()

    def brackets(self) -> Node:
        opening = self.take()
        items = self._items("")
        if opening.kind == "{" and (infix := self.accept("\\over", "\\choose")):
            kind, name = ("div", "") if infix.kind == "\\over" else ("call", "binomial")
            items = [self.node(kind, opening, *items[:1], self.sum(), name=name)]
        if opening.kind in ("{", "\\{"):
            self.expect(opening.kind.replace("{", "}"))
            if opening.kind == "{" and not self.source.is_latex:
                raise self.node("brackets", opening).error("is not part of the formula language")
            if opening.kind == "{" and len(items) > 1:
                raise self.node("brackets", opening).error("should hold one term")
            return self.node("brackets", opening, *items, name="{}" * (opening.kind != "{"))
        closing = {"(": ")", "[": "]"}[opening.kind]
        self.expect(closing)
        return self.node("brackets", opening, *items, name=opening.kind + closing)

    def _items(self, bar: str) -> list[Node]:
        outer, self.bar = self.bar, bar
        items = [self.tending(self.quantified(self.clause(), []))]
        while self.accept(",") and not self.at(")", "]"):
            if self.next.text == "dir" and self.peek(2).kind == "side":
                self.position += 2
            items.append(self.quantified(self.clause(), []))
        self.bar = outer
        return items

    def _fenced(self) -> Node:
        opening = self.take()
        closing, name = _FENCES[opening.kind]
        items = self._items(closing if closing in BARS else "")
        if self.at(")", "]") and closing == "|":
            raise self.error(
                "a bar is not closed; for a conditional probability write the quotient"
            )
        self.expect(closing, wanted=f"a closing {closing[0]}")
        node = self.node("call", opening, *items, name=name)
        if items[0].name == "abs" and node.text == f"||{items[0].text[1:-1]}||":
            node = node.as_("call", *items[0].args, name="norm")
        if node.name == "norm" and self.accept("_"):
            return self.node("call", opening, *node.args, self.group(), name="norm")
        if node.name == "norm" and self.next.text in ("_1", "_2"):
            order = self.node("number", token := self.take(), name=token.text[1:])
            return self.node("call", opening, *node.args, order, name="norm")
        return node

    def name(self) -> Node:
        """A name with its accent, primes and star. With a subscript such as i + 1, an entry."""
        token, index = self.next, None
        if self.accept("accent"):
            inner = self.group().bare
            if inner.kind != "name":
                raise inner.error("is not a name, so it cannot have an accent")
            name = _marked(inner.name, token.text)
        else:
            name = self.expect("word", "letter", wanted="a name").text
        subscript = ""
        while True:
            if mark := self._mark():
                name = _marked(name, mark)
            elif not subscript and self.accept("_"):
                subscript, index = self._subscript()
            else:
                break
        if index:
            return self.node("entry", token, index, name=name)
        return self.node("name", token, name=with_subscript(name, subscript))

    def _mark(self) -> str:
        if self.accept("'"):
            return "'"
        marks = _MARKS if self.at("^") else {}
        return next((mark for signs, mark in marks.items() if self.accept_script("^", *signs)), "")

    def _subscript(self) -> tuple[str, Node | None]:
        """A word, which is part of the name, or else an index."""
        self.split_digits()
        count = 1
        while self.at("{") and self.peek(count).kind in ("word", "letter", "function"):
            count += 1
        words = [self.peek(n).text for n in range(1, count)]
        is_word = len(words) == 1 or not any(word in LETTERS for word in words)
        if words and is_word and self.peek(count).kind == "}":
            self.position += count + 1
            return "".join(words), None
        if token := self.accept("function"):
            return token.text, None
        index = self.group()
        if (index.bare.kind == "name" and "_" not in index.bare.name) or index.bare.name.isdigit():
            return index.bare.name, None
        return "index", index

    def _named(self) -> Node:
        token = self.next
        node = self.name()
        name, kind = node.name, self.vocabulary.kind(node.name)
        if node.kind == "entry":
            return node
        if kind is None and self.vocabulary.kind(name.rstrip("'")) == "fn":
            kind = "fn"
        if kind in APPLIED and self.at("("):
            return self.node("call", token, *self.brackets().args, name=name)
        if kind is None and (built_in := self._built_in(token, name)):
            return built_in
        is_factor = self.source.is_latex and kind in ("real", "int", "random")
        if not self.at("[") or is_factor or self.next.is_sized or self.next.gap == APART:
            return node
        index = self.brackets()
        if len(index.args) > 1:
            raise index.error("holds several subscripts, and a sequence has one")
        entry = self.node("entry", token, *index.args, name=name)
        if self.source.is_latex and not kind and index.args[0].kind not in ("name", "number"):
            raise entry.error(
                "could be an entry or a product; write a subscript, or round brackets"
            )
        return entry

    def _built_in(self, token: Token, name: str) -> Node | None:
        if name in ("True", "False"):
            return self.node("truth", token, name=name)
        if name.lower() in _INFINITE and not self.at("("):
            return self.node("infinity", token)
        if name in ("P", "E") and self.at(*_BRACKETS):
            return self._probability(token)
        if name not in self.vocabulary.built_in or (token.kind == "letter" and len(name) > 1):
            return None
        if self.at("(") or (name in _AVERAGES and self.at("[")):
            return called(self.node("call", token, *self.brackets().args, name=name))
        if (
            name in (*PREFIXES, "sqrt")
            and not self.at("[")
            and (self.starts_operand() or self.at("^"))
        ):
            return self.function(token)
        return None

    def _probability(self, token: Token) -> Node | None:
        """P and E are ordinary names too: P(1 - P) is a product, and E[i] an entry."""
        start, is_square = self.position, self.at("[")
        items = self.brackets().args
        is_entry = is_square and all(name.islower() for name in items[0].free)
        is_entry &= "random" not in self.vocabulary.declared.values()
        if token.text == "E" and not is_entry and self.source.is_latex:
            self.position = start
            return self.function(token)
        if items[0].is_logical or (token.text == "E" and not is_entry):
            return self.node("call", token, *items, name="Pr" if token.text == "P" else "E")
        self.position = start
        return None

    def function(self, token: Token) -> Node:
        """The rest of \\log_2^3 x, \\sin 2x or \\mathbb{E}[X]."""
        base = power = None
        while self.at("_", "^"):
            if self.take().kind == "^":
                power = self.group()
            else:
                base = self.group()
        if token.text == "indicator" and base:
            return self.node("call", token, base, name=token.text)
        if (base and token.text != "log") or (power and not power.text.strip("{ }").isdigit()):
            raise self.node("call", token).error("is unclear; write the function with brackets")
        is_bracketed = self.at(*_BRACKETS, "{")
        args = self.brackets().args if is_bracketed else (self._unbracketed(token),)
        node = self.node("call", token, *args, *([base] if base else []), name=token.text)
        is_followed = self.at("^", "!") and not self.at_side()
        if is_bracketed and is_followed and token.text not in ("exp", "min", "max", "Pr"):
            is_plain = args[0].kind in ("name", "number", "entry")
            is_plain |= node.text.endswith("]") and args[0].kind not in ("add", "sub")
            if not is_plain and (token.text != "Var" or self.at("!")):
                raise self.error("this may belong inside or outside the function; add brackets")
        return self.node("pow", token, node, power) if power else node

    def _unbracketed(self, token: Token) -> Node:
        """One factor, or letters that follow one another, as in \\sin 2\\pi x."""
        node = self.signed()
        is_run = node.kind in ("number", "name", "entry", "pow") and not node.text.startswith("(")
        while self.starts_operand() or self.at("/"):
            is_other = self.at("function", "∑", "∏", "∫") or self.next.text in PREFIXES
            if is_other:
                break
            is_close = self.next.gap < APART if self.source.is_latex else self.next.gap == TOUCHING
            if not (is_run and is_close and self.at(*NAMES)):
                whole = self.node("call", replace(token, end=self.next.end))
                raise whole.error("leaves unclear where the argument ends; put it in brackets")
            node = self.node("mul", node, node, self.power())
        return node


def _marked(name: str, mark: str) -> str:
    """p_i with a hat is p_hat_i."""
    if mark.startswith("'"):
        return name + mark
    (head, *subscripts), primes = parts(name)
    return "_".join([head, mark, *subscripts]) + primes
