"""How a term is laid out in any notation. A subclass gives the templates."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from itertools import count, pairwise
from typing import ClassVar

from flint import fmpz

from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.syntax import FALSE, INFINITY, MINUS_INFINITY
from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    INT,
    POINT,
    REAL,
    Sort,
    Term,
    as_term,
    body_at,
    fresh,
    is_variable,
    variable,
)
from soi_verified.language.names import GREEK, key, parts
from soi_verified.language.write.notation import OUTCOME, Notation

# How tightly an operation binds. An OPEN one, such as ∑, reaches over the factors to its right.
FORALL, IMPLIES, OR, AND, NOT, RELATION, SUM, OPEN, PRODUCT, SIGN, POWER, ATOM = range(12)
Printed = tuple[str, int]
Form = tuple[str, int, tuple[int, ...]]  # a template, its level, and the least of each argument

_BOUND_NAMES = {INT: "ijlts", POINT: "xyzwuv"}
_VALUES = {exists: op for op, exists in EXISTENCE.items()}
_ONE, _ZERO, _TWO = map(as_term, (1, 0, 2))


def number_text(value: Fraction) -> str:
    """A decimal if that is exact and short, or else a fraction."""
    top, bottom = value.numerator, value.denominator
    places = next((n for n in range(1, 25) if 10**n % bottom == 0), 0)
    if bottom < 10 or not places or (places > 3 and bottom % 5):
        return str(fmpz(top)) + (f"/{fmpz(bottom)}" if bottom > 1 else "")
    digits = str(fmpz(abs(top) * 10**places // bottom)).zfill(places + 1)
    return f"{'-' * (top < 0)}{digits[:-places]}.{digits[-places:]}"


def bound_name(sort: Sort, taken: set[str]) -> str:
    letters = _BOUND_NAMES.get(sort, "tsuv")
    names: Iterator[str] = (f"{letter}{n or ''}" for n in count() for letter in letters)
    return next(name for name in names if name not in taken and key(name) not in taken)


class Printer:
    forms: ClassVar[Mapping[str, Form]]
    brackets: ClassVar[str] = "({})"
    sides: ClassVar[tuple[str, str, str]]  # after a place that is approached: both, above, below

    def __init__(self, root: Term, notation: Notation | None) -> None:
        self.notation = notation or Notation()
        self.taken = {word for s in root.symbols for word in (key(s.name), *parts(s.name)[0][1:])}
        self.vectors = sorted(s.name for s, kind in self.notation.kinds.items() if kind == "vector")
        self.unwritten: list[Term] = []  # the outcome in E(X), and the index in dot(u, v)

    def name(self, name: str) -> str:
        return name

    def applied(self, term: Term, args: list[str]) -> str:
        shape = "{}[{}]" if set(term.data.domain) == {INT} else "{}({})"
        return shape.format(term.data.name, ", ".join(args))

    def number(self, value: Fraction) -> Printed:
        text = number_text(value)
        return text, PRODUCT if "/" in text else ATOM

    def at(self, level: int, term: Term) -> str:
        return self.within(level, self.show(term))

    def within(self, level: int, printed: Printed) -> str:
        return printed[0] if printed[1] >= level else self.brackets.format(printed[0])

    def form(self, name: str, *args: Term | Printed, **words: object) -> Printed:
        template, level, least = self.forms[name]
        shown = [self.show(arg) if isinstance(arg, Term) else arg for arg in args]
        texts = [self.within(*pair) for pair in zip(least, shown, strict=True)]
        if name in ("add", "sub") and texts[1].startswith(("-", "−")):
            texts[1] = self.brackets.format(texts[1])
        return template.format(*texts, **words), level

    def show(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "number":
            size = self.number(abs(term.data))
            if term.data < 0:
                return self.form("neg", (size[0], ATOM))[0], min(size[1], SIGN)
            return size
        if op == "symbol":
            return self._symbol(term)
        if op in ("and", "or"):
            return self._connected(term)
        if op in ("lt", "le", "eq") and args[0].sort is not BOOL:
            return self.form(*self._oriented(term))
        if op == "not" and args[0].op == "eq" and args[0].args[0].sort is not BOOL:
            return self.form("ne", *args[0].args)
        if op == "not" and args[0].op == "forall" and args[0].args[0].op == "not":
            return self._big_o(args[0]) or self._exists(args[0])
        if op == "div" and args[0].op == "log" and args[1] is Term("log", (2,)):
            return self.form("log2", *args[0].args)
        if op in ("sqrt", "sum", "greatest") and (norm := self._of_vectors(term)):
            return norm
        if op in _VALUES and (op != "integrable" or self._is_random(term)):
            return self.form("finite", Term(_VALUES[op], args, term.data))
        return self._binder(term) if op in BINDERS else self.operation(op, args)

    def operation(self, op: str, args: tuple[Term, ...]) -> Printed:
        return self.form("iff" if op == "eq" else op, *args)

    def _symbol(self, term: Term) -> Printed:
        kind = self.notation.kinds.get(term.data)
        if term is self.notation.dimension and self.vectors and not kind:
            return self.form("len", (self.name(self.vectors[0]), ATOM))
        if not term.args or (kind in ("random", "vector") and term.args[0] in self.unwritten):
            return self.name(term.data.name), ATOM
        return self.applied(term, [self.at(FORALL, arg) for arg in term.args]), ATOM

    def _oriented(self, term: Term, is_chained: bool = False) -> tuple[str, Term, Term]:
        left, right = term.args
        by_default = left.op == "number" and right.op != "number" and not is_chained
        if term.op != "eq" and self.notation.turned.get(term, by_default):
            return "g" + term.op[1], right, left
        return term.op, left, right

    def _connected(self, term: Term) -> Printed:
        if not term.args:
            return self.form("true" if term.op == "and" else "false")
        is_compared = all(
            a.op in ("lt", "le", "eq") and a.args[0].sort is not BOOL for a in term.args
        )
        if term.op == "and" and is_compared:
            links = [self._oriented(arg, is_chained=True) for arg in term.args]
            is_one_way = not {"l", "g"} <= {op[0] for op, _, _ in links}
            if is_one_way and all(one[2] is other[1] for one, other in pairwise(links)):
                text = self.at(SUM, links[0][1])
                for op, _, side in links:
                    text = self.form(op, (text, ATOM), side)[0]
                return text, RELATION
        first, *others = term.args
        found = self.at(self.forms[term.op][2][0], first), self.forms[term.op][1]
        for arg in others:
            found = self.form(term.op, (found[0], ATOM), arg)
        return found

    @contextmanager
    def _opened(
        self, binder: Term, is_unwritten: bool = False, hint: Term | None = None
    ) -> Iterator[tuple[Term, str, Term]]:
        """Its variable, the name of that, and its body."""
        name = self.notation.bound.get(binder if hint is None else hint, "")
        if not (len(name) == 1 or name in GREEK) or name in ("d", "e") or key(name) in self.taken:
            name = bound_name(binder.data, self.taken | self.notation.declared)
        is_outcome = is_unwritten and binder.data is POINT and OUTCOME.data not in binder.symbols
        x = OUTCOME if is_outcome else variable(name, binder.data)
        self.taken.add(key(name))
        self.unwritten += [x] * is_unwritten
        yield x, self.name(name), body_at(binder, x)
        self.taken.remove(key(name))
        del self.unwritten[len(self.unwritten) - is_unwritten :]

    def _is_random(self, term: Term) -> bool:
        return term.data is POINT and "random" in self.notation.kinds.values()

    def _binder(self, term: Term) -> Printed:
        op, limits = term.op, term.args[:-1]
        if op == "derivative":
            return self._derivative(term)
        if op == "forall" and (limit := self._infinite_limit(term)):
            return limit
        with self._opened(term, self._is_random(term)) as (x, name, body):
            if self._is_random(term):
                return self._averaged(op, body)
            if op == "forall":
                return self._forall(x, name, body)
            if op in ("limit", "near"):
                return self.form(op, body, limits[0], x=name, side=self._side(limits[1]))
            if op in ("supremum", "infimum"):
                low, high = (flag is not FALSE for flag in limits[2:])
                is_whole = (low or limits[0] is MINUS_INFINITY) and (high or limits[1] is INFINITY)
                ends = {"opening": "(["[low], "closing": ")]"[high]}
                return self.form(op + " inside" * (not is_whole), body, *limits[:2], x=name, **ends)
            if op in ("least", "greatest") and not _is_subscript(x, body):
                op += " listed"
            return self.fold(op, body, limits, name)

    def fold(self, op: str, body: Term, limits: tuple[Term, ...], name: str) -> Printed:
        return self.form(op, body, *limits, x=name)

    def _side(self, side: Term) -> str:
        return self.sides[(side.data > 0) - (side.data < 0)] if side.op == "number" else f", {side}"

    def _averaged(self, op: str, body: Term) -> Printed:
        if op == "forall":
            text, level = self.show(body)
            return self.form("surely", (text, ATOM))[0], min(level, RELATION)
        if body.op == "if" and body.args[1:] == (_ONE, _ZERO):
            return self.form("Pr", body.args[0])
        return self.form("E", body)

    def _forall(self, x: Term, name: str, body: Term) -> Printed:
        if x.sort is not INT:
            return self.form("forall", body, x=self._sorted(x, name))
        ends = [MINUS_INFINITY, INFINITY]
        tests = [] if body.op != "implies" else [body.args[0]]
        tests = list(tests[0].args) if tests and tests[0].op == "and" else tests
        for position, test in enumerate(tests[:2]):
            if test.op == "le" and test.args[1 - position] is x:
                end = test.args[position]
                ends[position] = (
                    end if end.sort is INT and x.data not in end.symbols else ends[position]
                )
        if tests and len(tests) == sum(end.sort is INT for end in ends) and ends[0].sort is INT:
            return self.form("range", body.args[1], *ends, x=name)
        return self.form("forall integer", body, x=name)

    def _exists(self, binder: Term) -> Printed:
        with self._opened(binder) as (x, name, denial):
            return self.form(
                "exists integer" if x.sort is INT else "exists",
                denial.args[0],
                x=self._sorted(x, name),
            )

    def _sorted(self, x: Term, name: str) -> str:
        is_stated = x.sort is POINT and self.notation.kinds
        return self.form("in points", x=name)[0] if is_stated else name

    def _infinite_limit(self, binder: Term) -> Printed | None:
        near = body_at(binder, bound := fresh("M", binder.data))
        if near.op == "near" and near.args[2].op == "lt" and bound in near.args[2].args:
            with self._opened(near, hint=binder) as (_, name, formula):
                is_up = formula.args[0] is bound
                if bound.data not in (f := formula.args[is_up]).symbols | near.args[0].symbols:
                    limit = self.form(
                        "limit", f, near.args[0], x=name, side=self._side(near.args[1])
                    )
                    return self.form("eq", limit, INFINITY if is_up else MINUS_INFINITY)
        return None

    def _big_o(self, binder: Term) -> Printed | None:
        near = body_at(binder, constant := fresh("C", binder.data)).args[0]
        if near.op == "near" and near.args[2].op == "le" and near.args[2].args[1].op == "mul":
            with self._opened(near, hint=binder) as (_, name, formula):
                f, (factor, g), at = formula.args[0], formula.args[1].args, near.args[0]
                is_apart = constant.data not in f.symbols | g.symbols | at.symbols
                if f.op == g.op == "abs" and factor is constant and is_apart:
                    return self.form(
                        "O", *f.args, *g.args, at, x=name, side=self._side(near.args[1])
                    )
        return None

    def _derivative(self, term: Term) -> Printed:
        at = term.args[0]
        if not (is_variable(at) and at.sort is REAL and at.data not in term.args[1].symbols):
            with self._opened(term) as (_, name, body):
                return self.form("derivative at", body, at, x=name)
        order = 0
        while (
            term.op == "derivative" and term.args[0] is at and at.data not in term.args[1].symbols
        ):
            term, order = body_at(term, at), order + 1
        return self.form("derivative" + "s" * (order > 1), term, x=self.name(at.data.name), k=order)

    def _of_vectors(self, term: Term) -> Printed | None:
        """A norm or an inner product."""
        fold = term.args[0] if term.op == "sqrt" else term
        if fold.op not in ("sum", "greatest") or fold.args[0] is not _ONE or not self.vectors:
            return None
        if fold.args[1] is not self.notation.dimension:
            return None
        with self._opened(fold, is_unwritten=True) as (i, _, body):
            args = body.args[:1] if body.args[1:] == (_TWO,) and body.op == "pow" else body.args
            shapes = {("sqrt", "sum", "pow"): "norm", ("sum", "sum", "mul"): "dot"}
            shapes |= {("sum", "sum", "abs"): "norm 1", ("greatest", "greatest", "abs"): "norm oo"}
            name = shapes.get((term.op, fold.op, body.op))
            if (
                name
                and len(args) == 1 + (name == "dot")
                and all(self._is_vector(a, i) for a in args)
            ):
                return self.form(name, *args)
        return None

    def _is_vector(self, term: Term, index: Term) -> bool:
        if term.op == "symbol":
            return self.notation.kinds.get(term.data) == "vector" and term.args[0] is index
        moving = [arg for arg in term.args if index.data in arg.symbols]
        wanted = {"add": 2, "sub": 2, "neg": 1, "mul": 1, "div": 1}.get(term.op)
        if len(moving) != wanted or (term.op == "div" and moving[0] is not term.args[0]):
            return False
        return all(self._is_vector(arg, index) for arg in moving)


def _is_subscript(x: Term, term: Term) -> bool:
    if x.data not in term.symbols:
        return False
    return (term.op == "symbol" and x in term.args) or any(_is_subscript(x, a) for a in term.args)
