"""Formulas in Python's syntax, read through a whitelist over `ast`. Text is never executed."""

import ast
import re
import unicodedata
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from soi_verified.errors import InputError
from soi_verified.kernel.syntax import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    ceil,
    equal,
    floor,
    if_else,
    implies,
    pi,
)
from soi_verified.kernel.terms import (
    BOOL,
    INT,
    POINT,
    REAL,
    Symbol,
    Term,
    as_term,
    bind,
    fresh,
    variable,
)
from soi_verified.language.read import functions, textbook
from soi_verified.language.read.source import Source
from soi_verified.prover.search.numeric import value
from soi_verified.prover.symbolic import Vector

LARGEST_EXPONENT = 10**6
MOST_DIGITS = 4000
NOT_REAL = ("oo", "inf", "infty", "infinity", "nan")

_FOLDS = {
    "Sum": "sum",
    "sum": "sum",
    "Product": "product",
    "Min": "least",
    "min": "least",
    "Max": "greatest",
    "max": "greatest",
}
_OPERATORS: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: Term.__add__,
    ast.Sub: Term.__sub__,
    ast.Mult: Term.__mul__,
    ast.Div: lambda x, y: as_term(x.data / y.data) if _is_ratio(x, y) else x / y,
    ast.FloorDiv: lambda x, y: floor(x / y),
    ast.Mod: lambda x, y: x - y * floor(x / y),
    ast.Pow: Term.__pow__,
    ast.Lt: Term.__lt__,
    ast.LtE: Term.__le__,
    ast.Gt: Term.__gt__,
    ast.GtE: Term.__ge__,
    ast.Eq: equal,
    ast.NotEq: lambda x, y: ~equal(x, y),
}
Scope = Mapping[str, Term]


class Parser:
    """`kinds` maps a name to "real", "int" or "seq". Others get a kind from their first use."""

    def __init__(self, kinds: Mapping[str, str]) -> None:
        self.kinds, self._declared = dict(kinds), set(kinds)
        self.definitions: dict[str, Term] = {}
        self.implicit: list[Term] = []
        self.names_used: set[str] = set()
        self.sides: dict[Term, str] = {}  # those of the last formula's comparisons, as written

    def formula(self, source: Source) -> Term:
        self._source, self.sides = source, {}
        return self._truth(source.tree, {})

    def number(self, source: Source) -> Term:
        self._source = source
        return self._number(source.tree, {})

    def _fail(self, node: ast.expr, cause: str) -> InputError:
        text = self._source.text_of(node)
        return self._source.error(f"{text[:57] + '...' if len(text) > 60 else text!r} {cause}")

    def _truth(self, node: ast.expr, scope: Scope) -> Term:
        if (term := self._term(node, scope)).sort is not BOOL:
            raise self._fail(node, "is a number, where a comparison such as x >= 0 is needed")
        return term

    def _number(self, node: ast.expr, scope: Scope) -> Term:
        if (term := self._term(node, scope)).sort is BOOL:
            raise self._fail(node, "is true or false, where a number is needed")
        return term

    def _term(self, node: ast.expr, scope: Scope) -> Term:
        match node:
            case ast.Constant(value=bool(truth)):
                return TRUE if truth else FALSE
            case ast.Constant(value=int() | float()):
                return self._literal(node)
            case ast.Name():
                return scope[_name(node)] if _name(node) in scope else self._variable(node, scope)
            case ast.UnaryOp(op=ast.Not()):
                return ~self._truth(node.operand, scope)
            case ast.UnaryOp(op=ast.UAdd()):
                return self._number(node.operand, scope)
            case ast.UnaryOp(op=ast.USub()):
                inner = self._number(node.operand, scope)
                return as_term(-inner.data) if inner.op == "number" else -inner
            case ast.BinOp() if type(node.op) in _OPERATORS:
                left, right = self._number(node.left, scope), self._number(node.right, scope)
                if (
                    isinstance(node.op, ast.Pow)
                    and not right.symbols
                    and abs(value(right, {})) > LARGEST_EXPONENT
                ):
                    raise self._fail(
                        node.right, f"is an exponent beyond the limit of {LARGEST_EXPONENT:,}"
                    )
                return _OPERATORS[type(node.op)](left, right)
            case ast.Compare(comparators=[ast.Call(func=ast.Name("O")) as order]):
                return textbook.big_o(self, node.left, order, scope)
            case ast.Compare() if all(type(op) in _OPERATORS for op in node.ops):
                nodes = node.left, *node.comparators
                sides = [self._number(side, scope) for side in nodes]
                self.sides |= zip(sides, map(self._source.text_of, nodes), strict=True)
                links = zip(node.ops, pairwise(sides), strict=True)
                return all_of(*(_OPERATORS[type(op)](*pair) for op, pair in links))
            case ast.BoolOp():
                join = all_of if isinstance(node.op, ast.And) else any_of
                return join(*(self._truth(part, scope) for part in node.values))
            case ast.IfExp():
                branches = (self._number(branch, scope) for branch in (node.body, node.orelse))
                return if_else(self._truth(node.test, scope), *branches)
            case ast.Subscript(value=ast.Name()):
                return self._entry(node, scope)
            case ast.Call(func=ast.Name(), keywords=[]):
                return self._call(node, scope)
        raise self._fail(node, "is not part of the formula language")

    def _literal(self, node: ast.Constant) -> Term:
        text = self._source.text_of(node).lower()
        digits, _, exponent = text.partition("e")
        if not re.fullmatch(r"[\d_.]+", digits):
            raise self._fail(node, "is not a decimal number")
        if len(text) > MOST_DIGITS or abs(int(exponent or 0)) > MOST_DIGITS:
            raise self._fail(node, f"is beyond the limit of {MOST_DIGITS:,} digits")
        return as_term(Fraction(text))

    def _variable(self, node: ast.Name, scope: Scope) -> Term:
        self.names_used.add(name := _name(node))
        if name in self.definitions:
            meaning = self.definitions[name]
            for index in {symbol.name for symbol in meaning.symbols} & set(scope):
                raise self._fail(node, f"is defined with {index}, the index here; write it out")
            return meaning
        for index in scope:
            # As a constant, a_i would make many a false claim about sequences true.
            if name not in self._declared and _looks_indexed(name, index):
                raise self._fail(node, f"does not vary with {index}; an entry is a[{index}]")
        if (kind := self.kinds.get(name)) == "point":
            return variable(name, POINT)
        if kind in ("random", "vector"):
            at = scope["ω" if kind == "random" else "#"]
            return Symbol(name, (at.sort,))(at)
        if name == "pi" and name not in self.kinds:
            return pi
        if name.lower() in NOT_REAL and name not in self.kinds:
            raise self._fail(node, "is not a real number")
        if self.kinds.setdefault(name, "real") == "seq":
            raise self._fail(node, f"is a sequence, so it needs an index, as in {name}[i]")
        return variable(name, INT if self.kinds[name] == "int" else REAL)

    def _entry(self, node: ast.Subscript, scope: Scope) -> Term:
        self.names_used.add(name := _name(node.value))
        if (
            name in scope
            or name in self.definitions
            or self.kinds.setdefault(name, "seq") not in ("seq", "vector")
        ):
            raise self._fail(node.value, "is a number, so it cannot have an index")
        if (index := self._number(node.slice, scope)).sort is not INT:
            raise self._fail(node.slice, "is an index, so it must be an integer")
        return Symbol(name, (INT,))(index)

    def _call(self, node: ast.Call, scope: Scope) -> Term:
        name, args = _name(node.func), node.args
        if (special := textbook.call(self, name, args, scope)) is not None:
            return special
        if (
            name in _FOLDS
            and len(args) == 1
            and isinstance(args[0], ast.GeneratorExp | ast.ListComp)
        ):
            index, first, last, body = self._comprehension(args[0], scope)
            return bind(_FOLDS[name], index, body, first, last)
        if name in _FOLDS and len(args) > 1 and isinstance(args[-1], ast.Tuple):
            return self._fold(_FOLDS[name], args, scope)
        if name in ("min", "max", "Min", "Max") and len(args) > 1:
            numbers = [self._number(arg, scope) for arg in args]
            return reduce(lambda x, y: Term(name.lower(), (x, y)), numbers)
        if name == "implies" and len(args) == 2:
            return implies(*(self._truth(arg, scope) for arg in args))
        if name in _FOLDS:
            raise self._fail(node, f"should be written like {name}(a[i], (i, 1, n))")
        if (function := functions.find(name, len(args))) is None:
            raise self._fail(node.func, functions.complaint(name))
        kinds = zip(args, function.takes_vector, strict=True)
        operands = [
            (self._vector if is_vector else self._number)(a, scope) for a, is_vector in kinds
        ]
        if len({x.length for x in operands if isinstance(x, Vector)}) > 1 and not function.ragged:
            raise self._fail(node, "has vectors of different lengths")
        return function.build(*operands)

    def _fold(self, op: str, args: list[ast.expr], scope: Scope) -> Term:
        if len(args) == 1:
            return self._number(args[0], scope)
        match args[-1]:
            case ast.Tuple(elts=[ast.Name() as name, first, last]):
                index = fresh(_name(name), INT)
                body = self._fold(op, args[:-1], {**scope, _name(name): index})
                limits = (
                    _whole(self._number(first, scope), ceil),
                    _whole(self._number(last, scope), floor),
                )
                return bind(op, index, body, *limits)
        raise self._fail(args[-1], "should be (index, first, last)")

    def _comprehension(
        self, node: ast.GeneratorExp | ast.ListComp, scope: Scope
    ) -> tuple[Term, Term, Term, Term]:
        match node.generators:
            case [
                ast.comprehension(ast.Name() as name, ast.Call(ast.Name("range"), ends, []), [])
            ] if len(ends) in (1, 2):
                start, stop = [as_term(0), *(_whole(self._number(e, scope), ceil) for e in ends)][
                    -2:
                ]
                last = stop.args[0] if stop.op == "add" and stop.args[1] is as_term(1) else stop - 1
                index = fresh(_name(name), INT)
                return index, start, last, self._number(node.elt, {**scope, _name(name): index})
        raise self._fail(node, "should end like: for i in range(1, n + 1)")

    def _vector(self, node: ast.expr, scope: Scope) -> Vector:
        if isinstance(node, ast.List) and node.elts:
            entries = [self._number(entry, scope) for entry in node.elts]
            return functions.listed(entries)
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            return functions.ranging(*self._comprehension(node, scope))
        raise self._fail(node, "should be a vector: [x, y] or [a[i] for i in range(1, n + 1)]")


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _looks_indexed(name: str, index: str) -> bool:
    """Whether the name ends in the index as a subscript, like a_i or aᵢ."""
    is_lowered = unicodedata.decomposition(name[-1]).startswith("<sub>")
    return name.endswith(f"_{index}") or (
        is_lowered and unicodedata.normalize("NFKC", name[-1]) == index
    )


def _is_ratio(top: Term, bottom: Term) -> bool:
    return top.op == bottom.op == "number" and top.sort is bottom.sort is INT and bottom.data != 0


def _whole(limit: Term, rounding: Callable[[Term], Term]) -> Term:
    return limit if limit.sort is INT else rounding(limit)
