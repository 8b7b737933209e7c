"""Proves in Coq that some formulas of logic and polynomial arithmetic contradict each other.

A tableau takes the connectives apart. Each branch ends in a conflict: a lemma that a few
comparisons cannot all hold. Conflicts that are not linear are found first, from z3's models.
"""

import math
import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from flint import fmpq, fmpq_mpoly_ctx

from soi_verified.kernel.syntax import FALSE, TRUE, equal
from soi_verified.kernel.terms import INT, POINT, Term, as_term

from ..printer import Printer
from .conflicts import Refuter, Satisfiable
from .products import Sign
from .scope import named_lemma, own_powers, parts
from .solver import Linear, NoCertificate, Polynomial

Signed = tuple[Term, bool]  # a formula, and whether it holds
_COMPARISONS = {"lt": ">", "le": ">=", "eq": "="}
_OPERATORS: dict[str, Callable[..., Polynomial]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg")},
    "div": operator.truediv,
}
_CONNECTIVES = {"and": "and", "or": "or", "implies": "=>", "not": "not"}
# What follows from a formula: for each part, the lemma and whether the part holds.
_BOTH = {
    ("and", True): (("proj1", True), ("proj2", True)),
    ("or", False): (("not_left", False), ("not_right", False)),
    ("implies", False): (("its_premise", True), ("not_conclusion", False)),
    ("not", True): (("", False),),
    ("not", False): (("by_contradiction", True),),
}
_EITHER = {
    ("or", True): ("either", (True, True)),
    ("and", False): ("not_both", (False, False)),
    ("implies", True): ("unless", (False, True)),
}


@dataclass(frozen=True)
class Certificate:
    """The lemma `name` takes the variables and the formulas that are listed, and gives False.

    A cut (x, c) is one more formula: that the integers x and c are `apart`.
    """

    name: str
    variables: list[int]
    formulas: list[int]
    cuts: list[tuple[int, int]]
    lemmas: dict[str, str]


def apart(left: Term, right: Term) -> Term:
    return equal(left, right) | ((left + 1 <= right) | (right + 1 <= left))


def _is_apart(formula: Term) -> bool:
    sides = formula.args[0].args if formula.op == "or" and formula.args else ()
    return [side.sort for side in sides] == [INT, INT] and formula is apart(*sides)


def declared(variables: Sequence[Term], printer: Printer) -> str:
    points = ["(Point : Type)"] * any(x.sort is POINT for x in variables)
    listed = " ".join(points + [printer.declare(x.data) for x in variables])
    return listed and f"forall {listed}, "


def certify(variables: Sequence[Term], formulas: Sequence[Term], seconds: float) -> Certificate:
    """The formulas have binary connectives, and the nth variable is called xn."""
    deadline = time.process_time() + seconds
    # Which conflicts the search meets depends on z3's choices, so it gets a second chance.
    with suppress(NoCertificate):
        return _Tableau(variables, deadline, 1).certificate(formulas)
    return _Tableau(variables, deadline, -1).certificate(formulas)


class _Tableau:
    def __init__(self, variables: Sequence[Term], deadline: float, direction: int) -> None:
        """`direction` is 1 or −1: the order in which to take a model's comparisons."""
        self._variables, self._deadline, self._direction = list(variables), deadline, direction
        self._ring = fmpq_mpoly_ctx.get(("x", len(variables) or 1), "degrevlex")
        self._polynomials = dict(zip(variables, self._ring.gens(), strict=False))
        self._session, self._count = Linear("tableau"), count()
        self._names: dict[Term, str] = {}
        self._lemmas: dict[str, str] = {}
        self._printer = Printer({x.data: x.data.name for x in variables})

    def certificate(self, formulas: Sequence[Term]) -> Certificate:
        facts = {(formula, True): f"h{n}" for n, formula in enumerate(formulas)}
        cuts: dict[Term, tuple[int, int]] = {}
        while self._core(facts) is None:
            true = self._session.true_names()
            try:
                facts |= self._learn(facts, true)
            except Satisfiable as failure:
                x, c = self._fractional(failure)
                cut = apart(self._variables[x], as_term(c))
                facts[cut, True], cuts[cut] = f"h{len(formulas) + len(cuts)}", (x, c)
        proof = self._close(facts)
        words, given = set(re.findall(r"\w+", proof)), [*formulas, *cuts]
        used = [n for n in range(len(given)) if f"h{n}" in words]
        mentioned = words.union(symbol.name for n in used for symbol in given[n].symbols)
        variables = [x for x in self._variables if x.data.name in mentioned]
        premises = "".join(f"\n  {self._printer.premise(given[n])}" for n in used)
        statement = f"{declared(variables, self._printer)}{premises} False"
        names = ["Point"] * any(x.sort is POINT for x in variables)
        names += [*(x.data.name for x in variables), *(f"h{n}" for n in used)]
        name, text = named_lemma("cases", statement, f"intros {' '.join(names)}. exact {proof}.")
        return Certificate(
            name,
            [self._variables.index(x) for x in variables],
            [n for n in used if n < len(formulas)],
            [cuts[given[n]] for n in used if n >= len(formulas)],
            {key: lemma for key, lemma in self._lemmas.items() if key in words} | {name: text},
        )

    def _close(self, facts: dict[Signed, str]) -> str:
        """A Coq term for False."""
        for (formula, holds), proof in facts.items():
            if formula is (FALSE if holds else TRUE):
                return proof if holds else f"({proof} I)"
            if holds and (formula, False) in facts:
                return f"({facts[formula, False]} {proof})"
        core = self._core(facts)
        if core is None or time.process_time() > self._deadline:
            raise NoCertificate("it has too many cases")
        facts = {fact: facts[fact] for fact in core}
        opened: dict[Signed, str] = {}
        for (formula, holds), proof in facts.items():
            rules = _BOTH.get((formula.op, holds), ())
            opened |= {
                (part, side): f"({lemma} {proof})" if lemma else proof
                for part, (lemma, side) in zip(formula.args, rules, strict=False)
            } or {(formula, holds): proof}
        if opened.keys() != facts.keys():
            return self._close(opened)
        if forks := [fact for fact in facts if (fact[0].op, fact[1]) in _EITHER]:
            return self._fork(facts, forks)
        [lemma] = self._conflict(list(facts), linear=True).values()
        return f"({lemma} {' '.join(facts.values())})"

    def _fork(self, facts: dict[Signed, str], forks: list[Signed]) -> str:
        def sides(fork: Signed) -> list[Signed]:
            return list(zip(fork[0].args, _EITHER[fork[0].op, fork[1]][1], strict=True))

        def is_forced(fork: Signed) -> bool:
            return any(self._session.core([*plain, self._name(*side)]) for side in sides(fork))

        plain = [self._name(*fact) for fact in facts if fact not in forks]
        fork = next(filter(is_forced, forks), forks[0]) if len(forks) > 1 else forks[0]
        name, others = f"k{next(self._count)}", {f: p for f, p in facts.items() if f != fork}
        branches = (f"(fun {name} => {self._close({side: name} | others)})" for side in sides(fork))
        return f"({_EITHER[fork[0].op, fork[1]][0]} {facts[fork]} {' '.join(branches)})"

    def _conflict(self, literals: list[Signed], linear: bool) -> dict[Signed, str]:
        """The formula that some of the literals imply False, and its proof."""
        script, names = "lra.", [f"h{n}" for n in range(len(literals))]
        if any(formula.args[0].sort is POINT for formula, _ in literals):
            script = "congruence."
        if not linear:
            powers = (part for part in parts(f for f, _ in literals) if part.op == "pow")
            squared = [self._polynomial(power.args[0]) for power in powers]
            signs = list(map(self._sign, literals, names))
            script = "\n  ".join(Refuter(signs, squared, self._deadline).refute(signs))
        words = set(re.findall(r"\w+", script))
        used = {n: s for n, s in zip(names, literals, strict=True) if linear or n in words}
        clause = FALSE
        for formula, holds in reversed(used.values()):
            clause = Term("implies", (formula if holds else ~formula, clause))
        # Numbered afresh, so that a conflict that recurs has the same text.
        variables = [part for part in parts([clause]) if part.op == "symbol"]
        variables += [x for x in self._variables if x.data.name in words and x not in variables]
        renamed = {x.data: f"v{n}" for n, x in enumerate(variables)}
        printer, points = Printer(renamed), any(x.sort is POINT for x in variables)
        script = re.sub(r"\bx(\d+)", lambda x: renamed[self._variables[int(x[1])].data], script)
        start = f"intros {'Point ' * points}{' '.join(renamed.values())}. " * bool(variables)
        proof = f"{start}{own_powers([clause])}intros {' '.join(used)}.\n  {script}"
        name, text = named_lemma(
            "conflict", declared(variables, printer) + printer.show(clause), proof
        )
        self._lemmas[name] = text
        arguments = " ".join(["_"] * points + [x.data.name for x in variables])
        return {(clause, True): f"({name} {arguments})"}

    def _learn(self, facts: Iterable[Signed], true: set[str]) -> dict[Signed, str]:
        """A conflict that rules out the model. That integers are apart seldom matters to it."""
        plain = [fact for fact in facts if not _is_apart(fact[0])]
        try:
            return self._conflict(self._reasons(plain, true), linear=False)
        except Satisfiable:
            return self._conflict(self._reasons(facts, true), linear=False)

    def _reasons(self, facts: Iterable[Signed], true: set[str]) -> list[Signed]:
        """Comparisons between numbers that make the facts true, if monomials are independent."""

        def reasons(formula: Term, holds: bool) -> Iterator[Signed]:
            if rules := _BOTH.get((formula.op, holds)):
                for part, (_, side) in zip(formula.args, rules, strict=False):
                    yield from reasons(part, side)
            elif formula.op in _CONNECTIVES:
                sides = zip(formula.args, _EITHER[formula.op, holds][1], strict=False)
                chosen = next(s for s in sides if (self._names[s[0]] in true) == s[1])
                yield from reasons(*chosen)
            elif formula.op in _COMPARISONS and formula.args[0].sort is not POINT:
                if formula.op == "eq" and not holds:
                    below = formula.args[0] < formula.args[1]
                    yield (
                        (
                            below
                            if self._names[below] in true
                            else formula.args[1] < formula.args[0]
                        ),
                        True,
                    )
                else:
                    yield formula, holds

        found = dict.fromkeys(reason for fact in facts for reason in reasons(*fact))
        return list(found)[:: self._direction]

    def _fractional(self, failure: Satisfiable) -> tuple[int, int]:
        """An integer variable whose value in the model is not whole, and that value's floor."""
        for n, x in enumerate(self._variables):
            value = failure.model.get(n, 0)
            if x.sort is INT and value % 1 and time.process_time() < self._deadline:
                return n, math.floor(value)
        raise failure

    def _core(self, facts: dict[Signed, str]) -> list[Signed] | None:
        named = {self._name(*fact): fact for fact in facts}
        core = self._session.least_core(list(named))
        return None if core is None else [named[name] for name in core]

    def _name(self, formula: Term, holds: bool = True) -> str:
        if formula not in self._names:
            if formula.op in _COMPARISONS:
                left, right = formula.args
                difference = self._polynomial(right) - self._polynomial(left)
                name = self._session.comparison(difference, _COMPARISONS[formula.op])
                if formula.op == "eq" and left.sort is not POINT:
                    self._name(left < right)
            elif formula.args:
                inner = " ".join(map(self._name, formula.args))
                name = self._session.define(f"({_CONNECTIVES[formula.op]} {inner})")
            else:
                name = self._session.define({TRUE: "true", FALSE: "false"}.get(formula))
            self._names[formula] = name
        return self._names[formula] if holds else f"(not {self._names[formula]})"

    def _sign(self, literal: Signed, name: str) -> Sign:
        formula, holds = literal
        difference = self._polynomial(formula.args[1] - formula.args[0])
        if holds:
            return Sign(difference, _COMPARISONS[formula.op], f"(of_{formula.op} {name})")
        return Sign(
            -difference, ">" if formula.op == "le" else ">=", f"(of_not_{formula.op} {name})"
        )

    def _polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            if term.op == "number":
                value = self._ring.constant(fmpq(*term.data.as_integer_ratio()))
            elif term.op == "pow":
                value = self._polynomial(term.args[0]) ** int(term.args[1].data)
            else:
                value = _OPERATORS[term.op](*map(self._polynomial, term.args))
            self._polynomials[term] = value
        return self._polynomials[term]
