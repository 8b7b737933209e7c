"""The sign of a sum, product or power, from the signs of its parts."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NoReturn

from soi_verified.kernel import rules
from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.field import is_field_operation
from soi_verified.kernel.subdivision import subdivision
from soi_verified.kernel.syntax import all_of, equal, implies, sqrt
from soi_verified.kernel.terms import KernelError, Term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.lemma import PATIENCE, apply, follows
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, signed_summands

Show = Callable[[Term], Theorem | None]
_LONG = 40  # summands, past which it is quicker to look at all the coefficients at once
_X, _Y = variable("x"), variable("y")


def above_zero(term: Term, strict: bool) -> Term:
    return Term("lt" if strict else "le", (0, term))


def is_strict(theorem: Theorem) -> bool:
    return theorem.conclusion.op == "lt"


def weakened(theorem: Theorem, strict: bool) -> Theorem | None:
    """From 0 < t or 0 ≤ t, the one that is asked for."""
    if strict == is_strict(theorem):
        return theorem
    lemma = _lemma(implies(_X > 0, _X >= 0))
    return None if strict else apply(_at(lemma, theorem.conclusion.args[1]), theorem)


def positivity(root: Term, show: Show) -> Theorem | None:
    """⊢ 0 < root, or failing that 0 ≤ root. `show` is asked about the parts that have no rule."""

    @cache
    def visit(term: Term) -> Theorem | None:
        found = by_structure(term)
        if term is root or (found and is_strict(found)) or term.op in ("number", "mul"):
            return found
        return show(term > 0) or found or show(term >= 0)

    def by_structure(term: Term) -> Theorem | None:
        op, args = term.op, term.args
        if op == "number":
            return _number(term) if term.data >= 0 else None
        if op == "exp":
            return exp_log.exp_positive(args[0])
        if op == "pow":
            return power(term)
        if op not in ("add", "mul", "div", "sqrt") or (first := visit(args[0])) is None:
            return None
        if op == "sqrt":
            premise, conclusion = (above_zero(t, is_strict(first)) for t in (_X, sqrt(_X)))
            return apply(_at(_lemma(implies(premise, conclusion)), *args), first)
        second = visit(args[1])
        if second is None or (op == "div" and not is_strict(second)):
            return None
        stricts = is_strict(first), is_strict(second)
        conclusion = above_zero(Term(op, (_X, _Y)), any(stricts) if op == "add" else all(stricts))
        premise = all_of(*map(above_zero, (_X, _Y), stricts))
        return apply(_at(_lemma(implies(premise, conclusion)), *args), first, second)

    def power(term: Term) -> Theorem | None:
        base, exponent = term.args
        known = visit(base)
        if known and is_strict(known):
            return rules.conjuncts(apply(exp_log.log_power(base, exponent), known))[0]
        if not is_field_operation(term) or exponent.data > 64:
            return None
        if exponent.data % 2:
            lemma = _lemma(implies(_X >= 0, _X**exponent >= 0))
            return known and apply(_at(lemma, base), known)
        if nonzero := show(~equal(base, 0)):
            return apply(_at(_lemma(implies(~equal(_X, 0), _X**exponent > 0)), base), nonzero)
        return _at(_lemma(_X**exponent >= 0), base)

    summands = signed_summands(root)
    if len(summands) > _LONG and summands[0][0] > 0 and (first := visit(summands[0][1])):
        with suppress(KernelError, Stuck):
            rest = subdivision([root - summands[0][1]], _no_cut)
            if signs := show(rest.conclusion.args[0]):
                return linear(above_zero(root, is_strict(first)), first, apply(rest, signs))
    return visit(root)


def _no_cut(_: object) -> NoReturn:
    raise Stuck


@lru_cache(maxsize=4096)
def _number(term: Term) -> Theorem:
    return bisection(term, {}, PATIENCE) if term.data > 0 else linear(term >= 0)


@cache
def _lemma(formula: Term) -> Theorem:
    return follows(formula)


def _at(lemma: Theorem, *terms: Term) -> Theorem:
    return rules.instantiate(lemma, dict(zip((_X, _Y), terms, strict=False)))
