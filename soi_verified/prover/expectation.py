"""Lemmas on the expectation. A function of the outcome is a term in the point variable `w`."""

from functools import cache, lru_cache

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.axioms import probability as general
from soi_verified.kernel.syntax import (
    all_of,
    equal,
    expectation,
    forall,
    if_else,
    implies,
    integrable,
    maximum,
    probability,
)
from soi_verified.kernel.terms import BOOL, POINT, Operand, Symbol, Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.gram import minors, quadratic_form
from soi_verified.prover.lemma import follows
from soi_verified.prover.logic import derive, detach

_W, _F, _G, _A = general.w, general.f, general.g, general.A
_H = Symbol("h", (POINT,))(_W)
_B = Symbol("B", (POINT,), BOOL)(_W)


@lru_cache(maxsize=1 << 14)
def has_expectation(term: Term) -> bool:
    return term.op in ("expectation", "integrable") or any(map(has_expectation, term.args))


def surely(w: Term, event: Term) -> Term:
    """The event has probability 1."""
    return equal(probability(w, event), 1)


def constant(value: Operand) -> Theorem:
    """⊢ c is integrable, and E c = c."""
    return axiom("expectation-constant", x=value)


def combination(w: Term, x: Operand, f: Operand, y: Operand, g: Operand) -> Theorem:
    """⊢ f and g are integrable → so is x·f + y·g, and its mean is x·E f + y·E g."""
    linear = axiom("expectation-linear")
    return _at(linear, w, {_F: f, _G: g}, {general.x: x, general.y: y})


def monotone(w: Term, f: Operand, g: Operand) -> Theorem:
    """⊢ f and g are integrable ∧ f ≤ g surely → E f ≤ E g."""
    return _at(_monotone(), w, {_F: f, _G: g})


def dominated(w: Term, f: Operand, g: Operand) -> Theorem:
    """⊢ g is integrable ∧ |f| ≤ |g| surely → f is integrable."""
    return _at(_dominated(), w, {_F: f, _G: g})


def same(w: Term, f: Operand, g: Operand) -> Theorem:
    """⊢ g is integrable ∧ f = g surely → f is integrable ∧ E f = E g."""
    return _at(_same(), w, {_F: f, _G: g})


def indicator_integrable(w: Term, event: Term) -> Theorem:
    return _at(_indicator_integrable(), w, {_A: event})


def everywhere(w: Term, event: Term) -> Theorem:
    """⊢ the event holds at every outcome → it holds surely."""
    return _at(_everywhere(), w, {_A: event})


def both(w: Term, one: Term, other: Term) -> Theorem:
    """⊢ A surely ∧ B surely → (A ∧ B) surely."""
    return _at(_both(), w, {_A: one, _B: other})


def consequence(w: Term, known: Term, event: Term) -> Theorem:
    """⊢ A surely ∧ (A → B at every outcome) → B surely."""
    return _at(_consequence(), w, {_A: known, _B: event})


def complement(w: Term, event: Term) -> Theorem:
    """⊢ Pr(not A) = 1 − Pr(A)."""
    return _at(_complement(), w, {_A: event})


def cauchy_schwarz(w: Term, h: Operand, f: Operand, g: Operand) -> Theorem:
    """⊢ h, f and g are integrable ∧ (`geometric_bound` surely) → (E h)² ≤ E f · E g."""
    return _at(_cauchy_schwarz(), w, {_H: h, _F: f, _G: g})


def geometric_bound(h: Term, f: Term, g: Term) -> Term:
    return all_of(f >= 0, g >= 0, h * h <= f * g)


def _at(
    theorem: Theorem,
    w: Term,
    functions: dict[Term, Operand],
    numbers: dict[Term, Operand] | None = None,
) -> Theorem:
    table = {pattern.data(w): value for pattern, value in functions.items()}
    return rules.instantiate(theorem, table | (numbers or {}))


def _mean(body: Operand) -> Term:
    return expectation(_W, body)


def _one_if(event: Term) -> Term:
    return if_else(event, 1, 0)


def _at_most(f: Operand, g: Operand, *facts: Theorem) -> Theorem:
    """E f ≤ E g, from facts that make both integrable, and f ≤ g at every outcome."""
    return detach(_at(axiom("expectation-monotone"), _W, {_F: f, _G: g}), *facts)


def _within(f: Operand, g: Operand, *facts: Theorem) -> Theorem:
    """f is integrable, from facts that make g so, and |f| ≤ |g| at every outcome."""
    return detach(_at(axiom("expectation-dominated"), _W, {_F: f, _G: g}), *facts)


def _null(event: Term, f: Term, *facts: Theorem) -> Theorem:
    return detach(_at(axiom("expectation-null"), _W, {_A: event, _F: f}), *facts)


def _given(premise: Theorem, conclusion: Term, *facts: Theorem) -> Theorem:
    return rules.discharge(premise.conclusion, follows(conclusion, premise, *facts))


@cache
def _indicator_integrable() -> Theorem:
    return _within(_one_if(_A), 1, constant(1))


@cache
def _consequence() -> Theorem:
    premise = rules.assume(surely(_W, _A) & forall(_W, implies(_A, _B)))
    known = premise, constant(1), indicator_integrable(_W, _A), indicator_integrable(_W, _B)
    each = rules.specialize(rules.conjuncts(premise)[1], _W)
    ordered = rules.generalize(_W, follows(_one_if(_A) <= _one_if(_B), each))
    between = _at_most(_one_if(_A), _one_if(_B), ordered, *known), _at_most(_one_if(_B), 1, *known)
    return _given(premise, surely(_W, _B), *between, constant(1))


@cache
def _everywhere() -> Theorem:
    premise = rules.assume(forall(_W, _A))
    known = constant(1), indicator_integrable(_W, _A)
    full = rules.generalize(_W, follows(_one_if(_A) >= 1, rules.specialize(premise, _W)))
    between = _at_most(1, _one_if(_A), full, *known), _at_most(_one_if(_A), 1, *known)
    return _given(premise, surely(_W, _A), *between, constant(1))


@cache
def _complement() -> Theorem:
    rest, opposite = as_term(1) * 1 + -1 * _one_if(_A), _one_if(~_A)
    known = constant(1), indicator_integrable(_W, _A), indicator_integrable(_W, ~_A)
    total = detach(combination(_W, 1, 1, -1, _one_if(_A)), *known)
    between = _at_most(rest, opposite, total, *known), _at_most(opposite, rest, total, *known)
    return follows(equal(_mean(opposite), 1 - probability(_W, _A)), total, *between, *known)


@cache
def _both() -> Theorem:
    premise = rules.assume(surely(_W, _A) & surely(_W, _B))
    a, b, together = _one_if(_A), _one_if(_B), _one_if(_A & _B)
    known = [constant(1), *(indicator_integrable(_W, event) for event in (_A, _B, _A & _B))]
    sums = [detach(combination(_W, 1, f, 1, g), *known) for f, g in ((a, b), (together, 1))]
    union = _at_most(1 * a + 1 * b, 1 * together + as_term(1) * 1, *sums)
    return _given(premise, surely(_W, _A & _B), union, _at_most(together, 1, *known), *sums, *known)


@cache
def _monotone() -> Theorem:
    premise = rules.assume(all_of(integrable(_W, _F), integrable(_W, _G), surely(_W, _F <= _G)))
    null = _null(_F <= _G, excess := maximum(_F - _G, 0), premise)
    total = detach(combination(_W, 1, _G, 1, excess), premise, null)
    below = _at_most(_F, 1 * _G + 1 * excess, premise, total)
    return _given(premise, _mean(_F) <= _mean(_G), below, total, null)


@cache
def _dominated() -> Theorem:
    small = abs(_F) <= abs(_G)
    premise = rules.assume(integrable(_W, _G) & surely(_W, small))
    null = _null(small, rest := if_else(small, 0, _F), premise)
    main = _within(_F - rest, _G, premise)
    total = detach(combination(_W, 1, _F - rest, 1, rest), main, null)
    return rules.discharge(premise.conclusion, _within(_F, 1 * (_F - rest) + 1 * rest, total))


@cache
def _same() -> Theorem:
    premise = rules.assume(integrable(_W, _G) & surely(_W, equal(_F, _G)))
    events = abs(_F) <= abs(_G), _F <= _G, _G <= _F
    sure = [detach(consequence(_W, equal(_F, _G), event), premise) for event in events]
    finite = detach(dominated(_W, _F, _G), premise, sure[0])
    between = (detach(monotone(_W, *pair), premise, finite, *sure) for pair in ((_F, _G), (_G, _F)))
    equation = derive(equal(_mean(_F), _mean(_G)), *between)
    return rules.discharge(premise.conclusion, rules.conjoin(finite, equation))


@cache
def _cauchy_schwarz() -> Theorem:
    bound, s, t = geometric_bound(_H, _F, _G), variable("s"), variable("t")
    premise = rules.assume(all_of(*(integrable(_W, f) for f in (_H, _F, _G)), surely(_W, bound)))
    inner = detach(combination(_W, s * s, _F, t * t, _G), premise)
    outer = detach(combination(_W, 1, s * s * _F + t * t * _G, 2 * s * t, _H), premise, inner)
    form = 1 * (s * s * _F + t * t * _G) + 2 * s * t * _H
    sure = detach(consequence(_W, bound, form >= 0), premise)
    integrated = detach(monotone(_W, 0, form), sure, constant(0), outer)
    h, f, g = map(_mean, (_H, _F, _G))
    square = follows(quadratic_form(f, h, g, s, t) >= 0, integrated, inner, outer, constant(0))
    return _given(premise, h * h <= f * g, minors(square, f, h, g, s, t))
