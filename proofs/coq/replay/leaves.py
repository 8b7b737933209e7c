"""A step of the solver as a problem about plain variables, whose certificate is kept on disk."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import cache, partial, reduce
from pathlib import Path
from typing import NamedTuple

from soi_verified.kernel.smtlib import is_polynomial_power
from soi_verified.kernel.syntax import equal, implies
from soi_verified.kernel.terms import BOOL, EXTENDED, INT, POINT, Term, as_term, variable
from soi_verified.prover.transcript import Inference

from ..compiler import cache_folder, store
from .scope import Scope
from .solver import NoCertificate
from .tableau import Certificate, apart, certify

SECONDS = 30.0  # of CPU, for one step
_BATCH = 20  # steps in one job
Problem = tuple[list[Term], list[Term]]  # variables and formulas
Found = dict[str, Certificate | str]  # for each key, a certificate or why there is none

# What `about_OP` in Rules.v says of an operation's value and its arguments.
_ABOUT: dict[str, Callable[..., Term]] = {
    "div": lambda v, x: implies(~equal(x, 0), equal(x * v, 1)),
    "sqrt": lambda v, x: implies(x >= 0, (v >= 0) & equal(v * v, x)),
    "floor": lambda v, x: (v <= x) & (x < v + 1),
    "ceil": lambda v, x: (x <= v) & (v - 1 < x),
    "abs": lambda v, x: ((x < 0) & equal(v, -x)) | ((x >= 0) & equal(v, x)),
    "min": lambda v, x, y: ((x <= y) & equal(v, x)) | ((y < x) & equal(v, y)),
    "max": lambda v, x, y: ((x <= y) & equal(v, y)) | ((y < x) & equal(v, x)),
    "if": lambda v, test, x, y: (test & equal(v, x)) | (~test & equal(v, y)),
}
_KEPT = ("number", "add", "sub", "mul", "neg", "not", "implies", "lt", "le", "eq")


class Fact(NamedTuple):
    """Its proof is written only if it is needed."""

    formula: Term
    proof: Callable[[], str]


class Leaf:
    """The formulas contradict each other: the goal's negation, the facts, and what is `known`.

    `atoms` maps each term that is not polynomial to its variable. The atom 1/b stands for `/ b`.
    What is known is a lemma of Rules.v and its arguments.
    """

    def __init__(self, goal: Term, *facts: Term) -> None:
        self.atoms: dict[Term, Term] = {}
        self._known: dict[Term, tuple[str, Sequence[Term]]] = {}
        self._abstract = cache(self._visit)
        stated = [self._abstract(formula) for formula in (~goal, *facts)]
        self.known = list(self._known.values())
        self.problem = list(self.atoms.values()), [*stated, *self._known]
        text = repr([_code_digest(), [x.sort for x in self.atoms.values()], self.problem])
        self.key = hashlib.sha256(text.encode()).hexdigest()

    def _visit(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in ("and", "or") and args:
            return reduce(lambda rest, a: Term(op, (a, rest)), [*map(self._abstract, args)][::-1])
        if op == "eq" and args[0].sort is BOOL:
            return self._abstract(implies(*args) & implies(*args[::-1]))
        if op == "div" and not (args[1].op == "number" and args[1].data):
            return self._abstract(args[0]) * self._atom(1 / args[1], args[1:])
        plain = op in (*_KEPT, "and", "or", "div") or is_polynomial_power(term)
        if not plain or any(a.sort is EXTENDED for a in args):
            return self._atom(term, args)
        inner = list(map(self._abstract, args))
        if op in ("lt", "le", "eq") and all(a.sort is INT for a in args):
            self._known[apart(*inner)] = "integers_apart", args
        return Term(op, inner, term.data)

    def _atom(self, term: Term, args: Sequence[Term]) -> Term:
        if term not in self.atoms:
            value = self.atoms[term] = variable(f"x{len(self.atoms)}", term.sort)
            if term.op in _ABOUT:
                about = _ABOUT[term.op](value, *map(self._abstract, args))
                self._known[about] = f"about_{term.op}", args
        return self.atoms[term]


class Leaves:
    """Proves goals from facts. `lemmas` holds the lemmas of each certificate that was used."""

    def __init__(self) -> None:
        self.lemmas: dict[str, dict[str, str]] = {}
        self._certificates: dict[str, Certificate | str] = {}
        self._leaf = cache(Leaf)

    def searches(self, steps: Iterable[Inference]) -> list[Callable[[], Found]]:
        """Jobs for the steps whose certificates are not kept. `add` takes their results."""
        arithmetic = (step for step in steps if step.rule == "arithmetic")
        leaves = (self._leaf(s.conclusion, *(p.conclusion for p in s.premises)) for s in arithmetic)
        missing = [*{leaf.key: leaf.problem for leaf in leaves if not self._load(leaf.key)}.items()]
        return [partial(_search, missing[n : n + _BATCH]) for n in range(0, len(missing), _BATCH)]

    def add(self, found: Found) -> None:
        self._certificates |= found

    def used(self, goal: Term, facts: Sequence[Term]) -> list[int]:
        """The places of the facts that the proof needs."""
        formulas = self._certificate(self._leaf(goal, *facts)).formulas
        return [n - 1 for n in formulas if 1 <= n <= len(facts)]

    def proof(self, goal: Term, facts: Sequence[Fact], scope: Scope) -> str:
        leaf = self._leaf(goal, *(fact.formula for fact in facts))
        certificate, atoms = self._certificate(leaf), list(leaf.atoms)
        self.lemmas[certificate.name] = certificate.lemmas

        def known(lemma: str, *arguments: Term) -> str:
            show = scope.whole if lemma == "integers_apart" else scope.show
            return f"({lemma} {' '.join(map(show, arguments))})"

        def value(atom: Term) -> str:
            return f"(/ {scope.show(atom.args[1])})" if atom.op == "div" else scope.show(atom)

        proofs: list[Callable[[], str]] = [lambda: "denied", *(fact.proof for fact in facts)]
        proofs += [partial(known, lemma, *arguments) for lemma, arguments in leaf.known]
        values = [atoms[n] for n in certificate.variables]
        arguments = [
            *["Point"] * any(atom.sort is POINT for atom in values),
            *map(value, values),
            *(proofs[n]() for n in certificate.formulas),
            *(known("integers_apart", atoms[n], as_term(c)) for n, c in certificate.cuts),
        ]
        call = " ".join([certificate.name, *arguments])
        return f"(@by_contradiction {scope.show(goal)} (fun denied => {call}))"

    def _certificate(self, leaf: Leaf) -> Certificate:
        if not self._load(leaf.key):
            self.add(_search([(leaf.key, leaf.problem)]))
        if isinstance(found := self._certificates[leaf.key], str):
            raise NoCertificate(found)
        return found

    def _load(self, key: str) -> bool:
        if key not in self._certificates:
            with suppress(OSError, ValueError, TypeError):
                self._certificates[key] = Certificate(**json.loads(_entry(key).read_bytes()))
        return key in self._certificates


def _search(problems: list[tuple[str, Problem]]) -> Found:
    found: Found = {}
    for key, (variables, formulas) in problems:
        try:
            found[key] = certificate = certify(variables, formulas, SECONDS)
        except NoCertificate as failure:
            found[key] = str(failure)
        else:
            store(_entry(key), json.dumps(asdict(certificate)).encode())
    return found


def _entry(key: str) -> Path:
    return cache_folder() / "leaves" / f"{key}.json"


@cache
def _code_digest() -> str:
    names = ("tableau", "conflicts", "products", "scope")
    sources = (Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)
    return hashlib.sha256(b"".join(sources)).hexdigest()
