"""z3 as a guide to the search for certificates. Nothing that it says is trusted."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from threading import get_ident
from typing import Any, TypeVar

import z3

Polynomial = Any  # of FLINT, with rational coefficients
Item = TypeVar("Item")
_WORK = 30_000  # in z3's own units, which do not depend on how busy the machine is
_STRATEGY = "(then simplify solve-eqs (try-for qfnra-nlsat 20000))"


class NoCertificate(Exception):
    """A step of a proof could not be written for Coq. It says nothing of whether it is true."""


class Linear:
    """A session in linear arithmetic, in which each monomial is an unknown of its own.

    Starting z3 is slow, so a new session takes over the context of the last one of its `kind`.
    """

    def __init__(self, kind: str) -> None:
        self._context = _context("QF_LRA", (kind, get_ident()))
        self._unknowns: dict[tuple[int, ...], str] = {}
        self._count = 0
        self._say("(pop)(push)")

    def comparison(self, polynomial: Polynomial, relation: str) -> str:
        """A name for the claim that the polynomial stands in this relation to 0."""
        parts = [f"(* {_number(c)} {self._unknown(m)})" for m, c in polynomial.terms()]
        return self.define(f"({relation} (+ 0.0 0.0 {' '.join(parts)}) 0.0)")

    def define(self, formula: str | None) -> str:
        """A name for a formula, or for a proposition of which nothing is known."""
        self._count += 1
        name = f"b{self._count}"
        self._say(
            f"(declare-const {name} Bool)" + (f"(assert (= {name} {formula}))" * bool(formula))
        )
        return name

    def core(self, names: Iterable[str]) -> set[str] | None:
        """Some of these names, or their `(not name)`, that contradict each other, if any do."""
        if self._say(f"(check-sat-assuming ({' '.join(names)}))").strip() != "unsat":
            return None
        return set(re.findall(r"\(not b\d+\)|b\d+", self._say("(get-unsat-assumptions)")))

    def least_core(self, names: Sequence[str]) -> list[str] | None:
        if (found := self.core(names)) is None:
            return None
        return minimal(
            [name for name in names if name in found], lambda s: self.core(s) is not None
        )

    def true_names(self) -> set[str]:
        """After `core` has found none: the names that hold in one model."""
        names = " ".join(f"b{n + 1}" for n in range(self._count))
        return set(re.findall(r"(b\d+) true", self._say(f"(get-value ({names}))")))

    def _unknown(self, monomial: tuple[int, ...]) -> str:
        if not any(monomial):
            return "1.0"
        if monomial not in self._unknowns:
            self._unknowns[monomial] = f"m{len(self._unknowns)}"
            self._say(f"(declare-const {self._unknowns[monomial]} Real)")
        return self._unknowns[monomial]

    def _say(self, commands: str) -> str:
        return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands))


@cache
def _context(logic: str, _user: object) -> z3.Context:
    context = z3.Context()
    start = f"(set-option :produce-unsat-assumptions true)(set-logic {logic})(push)"
    z3.Z3_eval_smtlib2_string(context.ref(), start)
    return context


def is_contradictory(comparisons: Sequence[tuple[Polynomial, str]], effort: int) -> bool:
    """Whether z3 soon finds that these polynomials cannot stand in their relations to 0."""
    return bool(comparisons) and _decide(comparisons, effort).startswith("unsat")


def solution(comparisons: Sequence[tuple[Polynomial, str]]) -> dict[int, Fraction] | None:
    """Rough values of the variables at which the comparisons hold, if z3 soon finds some."""
    if not _decide(comparisons, 1).startswith("sat"):
        return None
    model = _decide(comparisons, 1, "(set-option :pp.decimal true)(get-model)")
    found = re.findall(r"x(\d+) \(\) Real\s+(\(- )?([\d.]+)", model)
    return {int(n): -Fraction(size) if minus else Fraction(size) for n, minus, size in found}


def _decide(comparisons: Sequence[tuple[Polynomial, str]], effort: int, then: str = "") -> str:
    lines = [f"(declare-const x{n} Real)" for n in range(comparisons[0][0].context().nvars())]
    for polynomial, relation in comparisons:
        terms = (
            f"(* {_number(c)} 1.0{''.join(f' x{n}' * int(e) for n, e in enumerate(monomial) if e)})"
            for monomial, c in polynomial.terms()
        )
        lines.append(f"(assert ({relation} (+ 0.0 0.0 {' '.join(terms)}) 0.0))")
    check = (
        f"(set-option :rlimit {effort * _WORK})(check-sat-using {_STRATEGY})(set-option :rlimit 0)"
    )
    script = f"(pop)(push){''.join(lines)}{check}{then}"
    return str(z3.Z3_eval_smtlib2_string(_context("QF_NRA", get_ident()).ref(), script))


def minimal(items: list[Item], suffices: Callable[[list[Item]], bool]) -> list[Item]:
    """Drop items, many at a time at first and from the end, while the rest suffice."""
    width = max(len(items) // 3, 1)
    while width:
        for start in reversed(range(0, len(items), width)):
            rest = items[:start] + items[start + width :]
            items = rest if suffices(rest) else items
        width //= 2
    return items


def _number(value: Any) -> str:
    size = f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size
