"""From a syntax tree to a kernel term: names, arithmetic and logic. Nothing is simplified.

A vector is its entry at `ENTRY`, and a random variable its value at `OUTCOME`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from soi_verified.kernel.enclosure import interval
from soi_verified.kernel.syntax import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    equal,
    exp,
    floor,
    for_each,
    if_else,
    implies,
    pi,
    sum_over,
)
from soi_verified.kernel.terms import (
    BOOL,
    INT,
    POINT,
    REAL,
    KernelError,
    Symbol,
    Term,
    as_term,
    fresh,
    variable,
)
from soi_verified.language.names import subscripted
from soi_verified.language.read.kinds import Kinds
from soi_verified.language.read.syntax.tree import Node
from soi_verified.language.write.notation import OUTCOME, Notation

LARGEST_EXPONENT = 10**6
LARGEST_TERM = 200_000  # operations, with each definition written out
MOST_DIGITS = 4000
ENTRY = fresh("i", INT)
SORTS = {"real": REAL, "int": INT, "point": POINT}
COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
    "==": equal,
    "!=": lambda x, y: ~equal(x, y),
}

Scope = Mapping[str, Term]


def is_vector(term: Term) -> bool:
    return ENTRY.data in term.symbols


def is_random(term: Term) -> bool:
    return OUTCOME.data in term.symbols


class Expressions(ABC):
    """A method that is named after a kind of node reads that kind."""

    def __init__(self, kinds: Kinds) -> None:
        self.kinds, self.dimension = kinds, variable(kinds.dimension(), INT)
        self.notation = Notation(frozenset(kinds.declared), self.dimension)
        self._sizes: dict[Term, int] = {}

    @abstractmethod
    def defined(self, node: Node, scope: Scope) -> Term: ...

    @abstractmethod
    def unbounded(self, sign: str, left: Node, right: Node, scope: Scope) -> Term | None:
        """A comparison with ∞ or with O(…)."""

    def term(self, node: Node, scope: Scope) -> Term:
        if (method := getattr(self, f"_{node.kind}", None)) is None:
            raise node.error("is not part of the formula language here")
        found: Term = method(node, scope)
        if self._size_of(found) > LARGEST_TERM:
            raise node.error(f"has more than the limit of {LARGEST_TERM:,} operations")
        return found

    def _size_of(self, term: Term) -> int:
        if term not in self._sizes:
            self._sizes[term] = 1 + sum([self._size_of(arg) for arg in term.args])
        return self._sizes[term]

    def truth(self, node: Node, scope: Scope) -> Term:
        if (term := self.term(node, scope)).sort is not BOOL:
            raise node.error("is a number, where a comparison such as x >= 0 is needed")
        return term

    def quantity(self, node: Node, scope: Scope) -> Term:
        """A number or a vector."""
        if not REAL.holds((term := self.term(node, scope)).sort):
            what = "true or false" if term.sort is BOOL else "a point"
            raise node.error(f"is {what}, where a number is needed")
        return term

    def number(self, node: Node, scope: Scope) -> Term:
        if is_vector(term := self.quantity(node, scope)):
            raise node.error("is a vector, where a number is needed; use norm, dot or an entry")
        return term

    def vector(self, node: Node, scope: Scope) -> Term:
        if not is_vector(term := self.quantity(node, scope)):
            raise node.error("should be a vector; declare each vector, as in v:vector")
        return term

    def integer(self, node: Node, scope: Scope) -> Term:
        term = self.number(node, scope)
        if not _is_whole(term):
            raise node.error("must be an integer; declare its names as int, or round it")
        return term if term.sort is INT else floor(term)

    def symbol(self, name: str, kind: str, *args: Term) -> Term:
        symbol = Symbol(name, tuple(arg.sort for arg in args), SORTS.get(kind, REAL))
        self.notation.kinds[symbol] = kind
        return symbol(*args)

    def inner_product(self, body: Term) -> Term:
        return sum_over(ENTRY, 1, self.dimension, body)

    def _number(self, node: Node, _: Scope) -> Term:
        exponent = node.name.lower().partition("e")[2]
        if len(node.name) > MOST_DIGITS or abs(int(exponent or 0)) > MOST_DIGITS:
            raise node.error(f"is beyond the limit of {MOST_DIGITS:,} digits")
        try:
            return as_term(Fraction(node.name))
        except ValueError:
            raise node.error("is not a decimal number") from None

    def _truth(self, node: Node, _: Scope) -> Term:
        return TRUE if node.name == "True" else FALSE

    def _infinity(self, node: Node, _: Scope) -> Term:
        raise node.error("is not a real number; it can only end a range")

    def _name(self, node: Node, scope: Scope) -> Term:
        name = node.name
        if name in scope:
            return scope[name]
        if name in self.kinds.definitions:
            return self.defined(node, scope)
        if name == self.dimension.data.name:
            return self.symbol(name, "int")
        if name not in self.kinds.taken:
            if name in ("pi", "e"):
                return pi if name == "pi" else exp(1)
            if name == "E" and "random" in self.kinds.declared.values():
                raise node.error("could be an expectation or a number; write E[…], or declare E")
            _require_constant(node, scope)
        is_single = self.kinds.of(name) not in ("real", "int") or node.source.is_latex
        if is_single and (index := subscripted(name)[1]) in scope:
            raise node.error(
                f"is declared, so it would not vary with {index}; only reals form sequences"
            )
        match kind := self.kinds.of(name):
            case "seq":
                raise node.error(f"is a sequence, so it needs an index, as in {name}[i]")
            case "fn" | "metric":
                raise node.error("is a function, so it needs its arguments in brackets")
            case "vector" | "random":
                return self.symbol(name, kind, ENTRY if kind == "vector" else OUTCOME)
        return self.symbol(name, kind)

    def _entry(self, node: Node, scope: Scope) -> Term:
        name, kind = node.name, self.kinds.of(node.name)
        if name in scope or name in self.kinds.definitions or kind not in ("seq", "vector"):
            what = "a number" if kind in ("real", "int", "seq") else f"declared as {kind}"
            raise node.error(f"cannot have an index, as {name} is {what}")
        if name not in self.kinds.taken:
            _require_constant(node, scope)
        index = self.integer(node.args[0], scope)
        if kind == "vector" and index.op == "number" and index.data < 1:
            raise node.error("is no entry: those of a vector are counted from 1")
        return self.symbol(name, kind, index)

    def _brackets(self, node: Node, scope: Scope) -> Term:
        if len(node.args) > 1 or node.args[0].name == "each":
            raise node.error("is a list, which is not part of the formula language here")
        inner = self.term(node.args[0], scope)
        if node.name in ("[]", "{}") and node.args[0].kind in ("name", "number"):
            raise node.error("could be a rounding or a list; write floor(…), or round brackets")
        return if_else(inner, 1, 0) if inner.sort is BOOL and node.name == "[]" else inner

    def _neg(self, node: Node, scope: Scope) -> Term:
        inner = self.quantity(node.args[0], scope)
        return as_term(-inner.data) if inner.op == "number" else -inner

    def _add(self, node: Node, scope: Scope) -> Term:
        left, right = self.quantity(node.args[0], scope), self.quantity(node.args[1], scope)
        if is_vector(left) != is_vector(right):
            raise node.error("adds a number to a vector; declare each vector, as in v:vector")
        return Term(node.kind, (left, right))

    _sub = _add

    def _mul(self, node: Node, scope: Scope) -> Term:
        one, other = node.args
        factor = one.args[1] if one.kind == "mul" else one
        is_raised = factor.kind == "pow" and factor.args[1].bare.name == "T"
        if factor.kind == "transpose" or (
            is_raised and is_vector(self.term(factor.args[0], scope))
        ):
            dot = self.inner_product(self.vector(factor.args[0], scope) * self.vector(other, scope))
            return dot if factor is one else self.number(one.args[0], scope) * dot
        if is_raised and not node.name and self.kinds.is_only_an_exponent("T"):
            raise factor.error("could be a transpose or a power; declare the vectors, or T")
        left, right = self.quantity(one, scope), self.quantity(other, scope)
        is_open = factor.kind == "call" and factor.name == "E" and not factor.text.endswith("]")
        if is_open and node.source.is_latex and is_random(right):
            raise other.error("may be inside or outside the expectation; write E[…]")
        is_touching = factor.kind == "pow" and factor.args[1].end == other.start
        if is_touching and right.sort is INT and other.kind == "name" and not node.source.is_latex:
            raise node.error("is unclear: put the exponent in brackets, or write *")
        if not (is_vector(left) and is_vector(right)):
            return left * right
        if node.name != "·":
            raise node.error("multiplies two vectors; write dot(u, v)")
        return self.inner_product(left * right)

    def _div(self, node: Node, scope: Scope) -> Term:
        top, bottom = self.quantity(node.args[0], scope), self.number(node.args[1], scope)
        is_ratio = top.op == bottom.op == "number" and top.sort is bottom.sort is INT
        return as_term(top.data / bottom.data) if is_ratio and bottom.data else top / bottom

    def _floordiv(self, node: Node, scope: Scope) -> Term:
        top, bottom = (self.number(arg, scope) for arg in node.args)
        return (
            floor(top / bottom) if node.kind == "floordiv" else top - bottom * floor(top / bottom)
        )

    _mod = _floordiv

    def _pow(self, node: Node, scope: Scope) -> Term:
        name, exponent = node.args[0].name, self.number(node.args[1], scope)
        with suppress(KernelError):
            low, high = interval(exponent, {})
            if low > LARGEST_EXPONENT or high < -LARGEST_EXPONENT:
                raise node.args[1].error(f"is an exponent beyond the limit of {LARGEST_EXPONENT:,}")
        if node.args[0].bare.kind == "name" and name not in (*scope, *self.kinds.taken):
            if node.args[0].bare.name == "e" and "e" not in (*scope, *self.kinds.taken):
                return exp(exponent)
            if name == "E" and self.kinds.is_only_a_base(name):
                raise node.args[0].error("could be Euler's number; write e for that, or declare E")
        return self.number(node.args[0], scope) ** exponent

    def _chain(self, node: Node, scope: Scope) -> Term:
        links = zip(node.name.split(), pairwise(node.args), strict=True)
        return all_of(*(self._compared(sign, *sides, scope) for sign, sides in links))

    def _compared(self, sign: str, one: Node, other: Node, scope: Scope) -> Term:
        if (special := self.unbounded(sign, one, other, scope)) is not None:
            return special
        for side in (one, other):
            if side.name in ("[]", "{}") and side.kind == "brackets" and not side.is_logical:
                raise side.error("could be a rounding; write floor(…), or round brackets")
        left, right = self.term(one, scope), self.term(other, scope)
        if sign in ("==", "!="):
            if left.sort is right.sort is POINT:
                return COMPARISONS[sign](left, right)
            sides = left, right
            if any(map(is_vector, sides)) and all(is_vector(x) or x is as_term(0) for x in sides):
                same = for_each(ENTRY, 1, self.dimension, equal(left, right))
                return same if sign == "==" else ~same
        for node, term in ((one, left), (other, right)):
            if is_vector(term) or not REAL.holds(term.sort):
                self.number(node, scope)  # which says what it is
        found = COMPARISONS[sign](left, right)
        self.notation.turned.setdefault(found, ">" in sign)
        return found

    def _and(self, node: Node, scope: Scope) -> Term:
        return all_of(*[self.truth(arg, scope) for arg in node.args])

    def _or(self, node: Node, scope: Scope) -> Term:
        return any_of(*self._alike(node, scope))

    def _implies(self, node: Node, scope: Scope) -> Term:
        return implies(*self._alike(node, scope))

    def _iff(self, node: Node, scope: Scope) -> Term:
        return equal(*self._alike(node, scope))

    def _alike(self, node: Node, scope: Scope) -> list[Term]:
        """X ≥ 0 ⇒ E(X) ≥ 0 would be false if it were read outcome by outcome."""
        parts = [self.truth(arg, scope) for arg in node.args]
        averaged = [
            p for p in parts if any(s.domain == (POINT,) for s in p.symbols) and not is_random(p)
        ]
        if averaged and any(map(is_random, parts)):
            raise node.error(
                "joins one outcome with all of them; write Pr(…) == 1, or a hypothesis"
            )
        return parts

    def _not(self, node: Node, scope: Scope) -> Term:
        return ~self.truth(node.args[0], scope)

    def _if(self, node: Node, scope: Scope) -> Term:
        test, then, other = node.args
        return if_else(self.truth(test, scope), self.number(then, scope), self.number(other, scope))


def _is_whole(term: Term) -> bool:
    if term.op == "pow":
        exponent = term.args[1]
        is_count = exponent.op == "number" and exponent.sort is INT and exponent.data >= 0
        return is_count and _is_whole(term.args[0])
    is_closed = term.op in ("add", "sub", "mul", "neg") and all(map(_is_whole, term.args))
    return term.sort is INT or is_closed or term.op in ("factorial", "binomial")


def _require_constant(node: Node, scope: Scope) -> None:
    """As a constant, a_ij or ai would make many a false claim about sequences true."""
    indices = {name for name, x in scope.items() if x.sort is INT or x.op == "floor"}
    name = node.name.rstrip("'")
    is_pair = len(name) == 2 and node.text == node.name
    words = name.split("_")[1:] or ([name[1]] if is_pair else [])
    for word in words:
        letters = {letter for letter in word if not letter.isdigit()}
        if letters & indices and (letters <= indices or len(word) == 2):
            index = min(letters & indices)
            stem = subscripted(name)[0] if "_" in name else name[0]
            raise node.error(f"does not vary with {index}; write {stem}[{index}], or declare it")
