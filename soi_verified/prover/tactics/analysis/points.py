"""An arbitrary point of a binder's range, and the points at which a term vanishes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import combinations

from soi_verified.kernel import rules
from soi_verified.kernel.binders import within
from soi_verified.kernel.syntax import INFINITY, MINUS_INFINITY, TRUE, equal, exp, log, pi, sqrt
from soi_verified.kernel.terms import KernelError, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import follows
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.normal import Normal, Rule
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.polynomials import Stuck, term_of, zeros
from soi_verified.prover.search.rewriting import linear, replace, rewrite
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.calculus.monotone import Form, critical_points
from soi_verified.prover.tactics.polynomial.substitution import unused


class Interval:
    """`goal` assumes that x is in the range of an integral, a series or an extreme value."""

    def __init__(self, outer: Goal, binder: Term) -> None:
        self.outer, self.binder = outer, binder
        self.x = x = unused(outer, "x", binder.data, [binder])
        self.body = body_at(binder, x)
        *ends, _ = binder.args
        if len(ends) == 1:
            self.range = ends[0] <= x
            bounds = [self.range]
        else:
            self.range = within(x, *ends) if ends[2:] else (ends[0] < x) & (x < ends[1])
            left_out = [bool(outer.context.show(~flag)) for flag in ends[2:]] or [True, True]
            pairs = zip(left_out, ((ends[0], x), (x, ends[1])), strict=True)
            bounds = [Term("lt" if strict else "le", sides) for strict, sides in pairs]
        flags = filter(None, (outer.context.show(~flag) for flag in ends[2:]))
        given = [rules.assume(self.range), *flags]
        self._facts = [linear(bound, *given) for bound in bounds if bound is not TRUE]
        self.goal = outer.assuming(*(fact.conclusion for fact in self._facts))

    def everywhere(self, theorem: Theorem) -> Theorem:
        return rules.generalize(self.x, rules.discharge(self.range, cut(theorem, *self._facts)))

    def equation(self, left: Term, right: Term) -> Theorem:
        laws = self.goal.search.laws
        normal = Normal(self.goal.context, {**laws, "exp": partial(_without_squared_roots, laws)})
        with suppress(Stuck, KernelError):
            return normal.equate(left, right)
        plain = [normal.simplified(side) for side in (left, right)]
        facts = map(normal.equate, (left, right), plain)
        return linear(equal(left, right), self.goal.prove(equal(*plain), cost=1), *facts)


def _without_squared_roots(laws: Mapping[str, Rule], normal: Normal, atom: Term) -> Theorem | None:
    """Completing a square leaves them in the exponent."""
    squares = [t for t in subterms(atom) if t.op == "pow" and t.args[0].op == "sqrt"]
    equations = {
        t: follows(equal(t, t.args[0].args[0]), normal.context.need(t.args[0].args[0] >= 0))
        for t in squares
        if t.args[1] is as_term(2)
    }
    return rewrite(atom, equations) or laws["exp"](normal, atom)


def middle(low: Term, high: Term) -> Term:
    if low is MINUS_INFINITY:
        return as_term(0) if high is INFINITY else high - 1
    return low + 1 if high is INFINITY else (low + high) / 2


def ordered(sign: int, term: Term, bound: Term) -> Term:
    """The bound is an upper one if the sign is 1, and a lower one if it is −1."""
    return term <= bound if sign > 0 else bound <= term


def solutions(goal: Goal, term: Term, x: Term) -> list[Term]:
    """Values of x at which the term may vanish."""
    with suppress(Stuck, KernelError):
        plain = goal.normal.simplified(term)
        plain = replace(plain, {sqrt(x) ** 2: x})
        found = list(critical_points(goal, Form(x, plain, plain, plain, ())))
        return found or list(_by_logarithms(goal, plain, x))
    return []


def _by_logarithms(goal: Goal, term: Term, x: Term) -> Iterator[Term]:
    """Where two multiples of powers of x are equal."""
    field = goal.normal.field(term)
    for factor, _ in field.quotient(term)[0].factor()[1]:
        if len(factor) == 2:
            one, other = (
                term_of(field.ring.from_dict({m: c}), field.atoms) for m, c in factor.terms()
            )
            gap = goal.normal.simplified(log(-one / other))
            yield from map(exp, zeros(replace(gap, {log(x): x}), x))


def counterexample(goal: Goal, universal: Term) -> Theorem | None:
    """⊢ a condition for being defined fails somewhere: at an edge of it, or between two."""
    x = unused(goal, "x", universal.data, [universal])
    body = body_at(universal, x)
    marks = edges([body], x)
    marks += [pi / 2, -pi / 2] * any(term.op == "cos" for term in subterms(body))
    marks += [(one + other) / 2 for one, other in combinations(marks, 2)]
    for mark in (mark for mark in marks if x.sort.holds(mark.sort)):
        there = body_at(universal, mark)
        if not any(value(there, point) for point in goal.context.samples(there)):
            with suppress(Stuck):
                each = rules.discharge(universal, rules.specialize(rules.assume(universal), mark))
                return linear(~universal, each, goal.prove(~there))
    return None
