"""Typed, immutable terms.

Equal terms are the same object, and bound variables are numbered (de Bruijn), so terms that
differ only in a bound name are equal, and substitution cannot capture. The integers are a subset
of the reals. An operation outside its domain, such as 1/0, has some value of which nothing is
known; `definedness` gives the condition under which that never happens.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from threading import RLock
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary


class KernelError(Exception):
    """A term is ill-formed, or a rule does not apply."""


class Sort(Enum):
    BOOL = "bool"
    INT = "int"
    REAL = "real"
    POINT = "point"  # a member of an arbitrary non-empty set
    EXTENDED = "extended"  # a real or ±∞. It can be compared, and be the end of a range

    __hash__ = object.__hash__  # Enum's own is written in Python, and every symbol calls it

    def holds(self, other: Sort) -> bool:
        return self is other or (self, other) in ((REAL, INT), (EXTENDED, INT), (EXTENDED, REAL))


BOOL, INT, REAL, POINT, EXTENDED = Sort
Operand: TypeAlias = "Term | int | Fraction"


@dataclass(frozen=True, kw_only=True)
class Operation:
    """All that the kernel knows of an operation. The conditions take its arguments."""

    takes: tuple[Sort, ...]
    gives: Sort | None  # None: an integer if all its numbers are
    domain: Callable[..., Term]  # where it is defined
    continuous: Callable[..., Term]  # where, within its domain, it is continuous
    smooth: Callable[..., Term]  # where, within its domain, `derivative` is right
    derivative: Callable[..., Term] | None  # of the term, its arguments, then their derivatives
    # Of the term and its arguments' intervals: balls whose hull holds all its values there.
    # One is not finite if it may be undefined.
    enclosure: Callable[..., list[Any]] | None


@dataclass(frozen=True, kw_only=True)
class Binder:
    """An operation whose last argument, the body, has a variable of its own."""

    binds: tuple[Sort, ...]  # the sorts that the variable may have
    takes: tuple[Sort, ...]
    gives: Sort
    domain: Callable[..., Term]
    # Of a variable, a formula and the other arguments: the formula holds where the body counts.
    wherever: Callable[..., Term]


@dataclass(frozen=True)
class Fold:
    """A binder that combines its body's values from a first integer to a last."""

    combine: str
    empty: int | None  # None: it needs at least one term


# `operations` and `binders` fill these when the kernel is imported.
OPERATIONS: dict[str, Operation] = {}
BINDERS: dict[str, Binder] = {}
FOLDS: dict[str, Fold] = {}
INFINITIES = {"infinity": 1, "minus_infinity": -1}


@dataclass(frozen=True)
class Symbol:
    """A free variable, or, with a domain, an unknown function. Apply it to get a term."""

    name: str
    domain: tuple[Sort, ...] = ()
    sort: Sort = REAL
    tag: object = None

    def __post_init__(self) -> None:
        if not all(type(sort) is Sort for sort in (*self.domain, self.sort)):
            raise KernelError(f"the sorts of {self.name} must be members of Sort")

    def __call__(self, *arguments: Operand) -> Term:
        return Term("symbol", arguments, self)


class Term:
    """An operation on `args`. `data` is a number's value, a `Symbol`, or a binder's sort."""

    __slots__ = ("__weakref__", "args", "data", "loose", "op", "sort", "symbols")
    op: str
    args: tuple[Term, ...]
    data: Any
    sort: Sort
    symbols: frozenset[Symbol]
    loose: int  # how many enclosing binders it needs; 0 for a term that stands alone

    def __new__(cls, op: str, args: Sequence[Operand] = (), data: Any = None) -> Term:
        terms = tuple(map(as_term, args))
        key = (op, terms, type(data), data)
        term = _TERMS.get(key)
        if term is None:
            symbols = frozenset([data] if op == "symbol" else []).union(*(t.symbols for t in terms))
            depths = [t.loose for t in terms] + [data[0] + 1 if op == "bound" else 0]
            sort = _sort_of(op, terms, data)
            if op in BINDERS:
                depths[-2] -= 1
            if op in ("lt", "le") and (truth := _against_infinity(op, *terms)) is not None:
                return Term("and" if truth else "or")
            term = object.__new__(cls)
            fields = {"op": op, "args": terms, "data": data, "sort": sort, "symbols": symbols}
            for name, value in (*fields.items(), ("loose", max(depths))):
                object.__setattr__(term, name, value)
            with _INTERNING:  # another thread may have made the same term meanwhile
                term = _TERMS.setdefault(key, term)
        return term

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("terms are immutable")

    def __bool__(self) -> NoReturn:
        raise KernelError("a term is neither true nor false until it is proved or evaluated")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        head = self.data.name if self.op == "symbol" else self.data if not self.args else None
        name = self.op if head is None else str(head)
        return f"{name}({', '.join(map(repr, self.args))})" if self.args else name

    # fmt: off
    def __add__(self, other: Operand) -> Term: return Term("add", (self, other))
    def __radd__(self, other: Operand) -> Term: return Term("add", (other, self))
    def __sub__(self, other: Operand) -> Term: return Term("sub", (self, other))
    def __rsub__(self, other: Operand) -> Term: return Term("sub", (other, self))
    def __mul__(self, other: Operand) -> Term: return Term("mul", (self, other))
    def __rmul__(self, other: Operand) -> Term: return Term("mul", (other, self))
    def __truediv__(self, other: Operand) -> Term: return Term("div", (self, other))
    def __rtruediv__(self, other: Operand) -> Term: return Term("div", (other, self))
    def __pow__(self, other: Operand) -> Term: return Term("pow", (self, other))
    def __rpow__(self, other: Operand) -> Term: return Term("pow", (other, self))
    def __neg__(self) -> Term: return Term("neg", (self,))
    def __abs__(self) -> Term: return Term("abs", (self,))
    def __lt__(self, other: Operand) -> Term: return Term("lt", (self, other))
    def __le__(self, other: Operand) -> Term: return Term("le", (self, other))
    def __gt__(self, other: Operand) -> Term: return Term("lt", (other, self))
    def __ge__(self, other: Operand) -> Term: return Term("le", (other, self))
    def __and__(self, other: Term) -> Term: return Term("and", (self, other))
    def __or__(self, other: Term) -> Term: return Term("or", (self, other))
    def __invert__(self) -> Term: return Term("not", (self,))
    # fmt: on


_TERMS: WeakValueDictionary[object, Term] = WeakValueDictionary()
_INTERNING = RLock()


def _sort_of(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    domain: tuple[Sort, ...]
    result: Sort | None
    if op == "number" and type(data) is Fraction:
        domain, result = (), INT if data.denominator == 1 else REAL
    elif op == "symbol" and type(data) is Symbol:
        domain, result = data.domain, data.sort
    elif op == "bound" and type(data[0]) is int and data[0] >= 0 and type(data[1]) is Sort:
        domain, result = (), data[1]
    elif op in BINDERS and data in BINDERS[op].binds:
        domain, result = BINDERS[op].takes, BINDERS[op].gives
    elif op in ("and", "or") and data is None:
        domain, result = (BOOL,) * len(args), BOOL
    elif op == "eq" and data is None and args and args[0].sort in (BOOL, POINT):
        domain, result = (args[0].sort,) * 2, BOOL
    elif op in OPERATIONS and data is None:
        domain, result = OPERATIONS[op].takes, OPERATIONS[op].gives
    else:
        raise KernelError(f"there is no operation {op!r} with {data!r}")
    if len(args) != len(domain) or not all(map(Sort.holds, domain, (a.sort for a in args))):
        raise KernelError(f"{op} takes {[sort.value for sort in domain]}, not {list(args)}")
    return result or (REAL if any(a.sort is REAL for a in args) else INT)


def _against_infinity(op: str, left: Term, right: Term) -> bool | None:
    """The truth of a comparison that ±∞ decides."""
    low, high = (INFINITIES.get(t.op, None if t.sort is EXTENDED else 0) for t in (left, right))
    if low is None or high is None or low == high == 0:
        return None
    return low < high if op == "lt" else low <= high


def as_term(value: Operand) -> Term:
    if type(value) is Term:
        return value
    if type(value) not in (int, Fraction):
        raise KernelError(f"{value!r} is not a term, an int or a Fraction")
    return Term("number", (), Fraction(value))  # type: ignore[arg-type]


def variable(name: str, sort: Sort = REAL) -> Term:
    return Symbol(name, (), sort)()


def fresh(name: str, sort: Sort = REAL) -> Term:
    """A variable that differs from every other."""
    return Symbol(name, (), sort, object())()


def is_variable(term: Term) -> bool:
    return term.op == "symbol" and not term.args


def bind(op: str, index: Term, body: Operand, *limits: Operand) -> Term:
    """Bind the variable `index` in `body`, though not in the `limits`."""
    body = as_term(body)
    if not is_variable(index) or body.loose:
        raise KernelError(f"cannot bind {index} in {body}")
    closed = _replace(
        body,
        lambda term, _: index.data in term.symbols,
        lambda depth: Term("bound", (), (depth, index.sort)),
    )
    return Term(op, (*limits, closed), index.sort)


def body_at(binder: Term, value: Operand) -> Term:
    """The body of a binder, with `value` for its variable."""
    term = as_term(value)
    if binder.op not in BINDERS or binder.loose or term.loose or not binder.data.holds(term.sort):
        raise KernelError(f"cannot put {term} for the variable of {binder}")

    def opened(part: Term, depth: int) -> bool:
        if part.op == "bound" and part.data[0] == depth and part.data[1] is not binder.data:
            raise KernelError(f"a variable of {binder} has the wrong sort")
        return part.loose > depth

    return _replace(binder.args[-1], opened, lambda _: term)


def _replace(
    root: Term, affected: Callable[[Term, int], bool], leaf: Callable[[int], Term]
) -> Term:
    """Replace the affected leaves. The callbacks are told how many binders have been passed."""

    @cache
    def visit(term: Term, depth: int) -> Term:
        if not affected(term, depth):
            return term
        if not term.args:
            return leaf(depth)
        *outer, last = term.args
        args = [*(visit(a, depth) for a in outer), visit(last, depth + (term.op in BINDERS))]
        return Term(term.op, args, term.data)

    return visit(root, 0)


def substitute(root: Term, replacements: Mapping[Term, Operand]) -> Term:
    """Replace symbols, all at once. A key is a variable, or a function of distinct variables.

    For example `{x: 2, a(i): i * i}`.
    """
    table: dict[Symbol, tuple[tuple[Term, ...], Term]] = {}
    for pattern, operand in replacements.items():
        value, parameters = as_term(operand), pattern.args
        if (
            pattern.op != "symbol"
            or pattern.data in table
            or value.loose
            or not pattern.sort.holds(value.sort)
            or tuple(p.sort for p in _distinct_variables(parameters)) != pattern.data.domain
        ):
            raise KernelError(f"cannot put {value} for {pattern}")
        table[pattern.data] = parameters, value
    replaced = frozenset(table)  # two sets are compared without hashing their members again

    @cache
    def visit(term: Term) -> Term:
        if term.symbols.isdisjoint(replaced):
            return term
        if term.op in BINDERS:
            index = fresh("i", term.data)
            return bind(term.op, index, visit(body_at(term, index)), *map(visit, term.args[:-1]))
        args = [visit(a) for a in term.args]
        if term.op != "symbol" or term.data not in table:
            return Term(term.op, args, term.data)
        parameters, value = table[term.data]
        return substitute(value, dict(zip(parameters, args, strict=True)))

    return visit(root)


def _distinct_variables(terms: Sequence[Term]) -> list[Term]:
    """The distinct variables among these terms, in order."""
    return list(filter(is_variable, dict.fromkeys(terms)))
