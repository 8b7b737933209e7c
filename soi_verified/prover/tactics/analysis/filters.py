"""What holds for all large x, what tends to a limit there, and what grows without bound.

Every other place is seen from +∞, through one of its `approaches`. The lemmas are about the
functions f and g, and each is proved once.
"""

from collections.abc import Callable
from functools import cache, lru_cache

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import AXIOMS
from soi_verified.kernel.axioms.analysis import A, f, g, is_, y
from soi_verified.kernel.syntax import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    equal,
    exp,
    floor,
    forall,
    implies,
    limit,
    log,
    maximum,
    near,
)
from soi_verified.kernel.terms import BOOL, REAL, Operand, Symbol, Term, body_at, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.lemma import follows
from soi_verified.prover.logic import discharge_all
from soi_verified.prover.search.rewriting import linear

Prover = Callable[[Term], Theorem]

X = fresh("x")  # the variable that grows
N = floor(X)
_B = Symbol("B", (REAL,), BOOL)


def eventually(formula: Term) -> Term:
    return near(X, INFINITY, 0, formula)


def tends(term: Term, value: Operand) -> Term:
    return is_(limit(X, INFINITY, 0, term), value)


def grows(term: Term) -> Term:
    bound = fresh("M")
    return forall(bound, eventually(bound < term))


def value_of(theorem: Theorem) -> Term:
    """The v of ⊢ a binder has the value v."""
    return theorem.conclusion.args[1].args[1]


def subject(theorem: Theorem) -> Term:
    """The binder of such a theorem."""
    return theorem.conclusion.args[1].args[0]


@lru_cache(maxsize=4096)
def instance(law: str | Theorem, of: Term = X, /, **values: Operand) -> Theorem:
    """An axiom or a lemma, with terms for its symbols. A function is given as a term in `of`."""
    theorem = AXIOMS[law] if isinstance(law, str) else law
    symbols = (symbol for symbol in theorem.conclusion.symbols if symbol.name in values)
    return rules.instantiate(theorem, {s(*[of] * len(s.domain)): values[s.name] for s in symbols})


def use(implication: Theorem, *facts: Theorem, need: Prover = linear) -> Theorem:
    """The conclusion, from facts that are parts of the premise. `need` proves the other parts."""
    known = {fact.conclusion: fact for fact in facts}

    def prove(formula: Term) -> Theorem:
        if formula in known:
            return known[formula]
        return rules.conjoin(*map(prove, formula.args)) if formula.op == "and" else need(formula)

    return rules.modus_ponens(implication, prove(implication.conclusion.args[0]))


def revalued(theorem: Theorem, equation: Theorem) -> Theorem:
    """From ⊢ a binder has the value v, and ⊢ v = w, infer that it has the value w."""
    return linear(is_(subject(theorem), equation.conclusion.args[1]), theorem, equation)


def lifted(theorem: Theorem, *nears: Theorem) -> Theorem:
    """From A(X), B(X), … ⊢ C(X), where each of those holds eventually, infer that C does."""
    for fact in nears:
        theorem = rules.discharge(body_at(fact.conclusion, X), theorem)
    result = use(instance(_always(), A=theorem.conclusion), rules.generalize(X, theorem))
    for fact in reversed(nears):
        premise, conclusion = body_at(result.conclusion, X).args
        result = use(instance(_detachment(), A=premise, B=conclusion), fact, result)
    return result


def so(formula: Term, *nears: Theorem, facts: tuple[Theorem, ...] = ()) -> Theorem:
    """Eventually the formula holds, by the solver, from what holds eventually and at every X."""
    assumed = (rules.assume(body_at(fact.conclusion, X)) for fact in nears)
    return lifted(follows(formula, *assumed, *facts), *nears)


def absurd(formula: Term, *nears: Theorem, facts: tuple[Theorem, ...] = ()) -> Theorem:
    """Any formula, from things that hold eventually and yet contradict each other."""
    return linear(formula, so(FALSE, *nears, facts=facts), _proper())


def close(theorem: Theorem, margin: Term) -> Theorem:
    """From ⊢ f has the limit y, infer margin > 0 ⊢ near that place, |f − y| < margin."""
    definition = _definition(subject(theorem), value_of(theorem))
    each = linear(definition.conclusion.args[1], definition, theorem)
    return rules.modus_ponens(rules.specialize(each, margin), rules.assume(margin > 0))


def close_enough(theorem: Theorem, margin: Term, positive: Theorem) -> Theorem:
    return rules.modus_ponens(rules.discharge(margin > 0, close(theorem, margin)), positive)


def by_margins(binder: Term, value: Operand, prove: Callable[[Term, Term], Theorem]) -> Theorem:
    """⊢ the limit has this value. `prove` is given a margin, and a formula that uses it."""
    definition, margin = _definition(binder, value), fresh("ε")
    positive, wanted = body_at(definition.conclusion.args[1], margin).args
    each = rules.generalize(margin, rules.discharge(positive, prove(margin, wanted)))
    return linear(is_(binder, value), definition, each)


def approaches(at: Term, side: Term) -> list[Term]:
    """Terms in X that between them come near a place from each side that counts."""
    if at in (INFINITY, MINUS_INFINITY):
        return [X if at is INFINITY else -X]
    return [at + 1 / X] * (side.data >= 0) + [at - 1 / X] * (side.data <= 0)


def by_approaches(formula: Term) -> Theorem:
    """⊢ a formula holds near a place just if it holds eventually along each approach."""
    (at, side, _), body = formula.args, body_at(formula, X)
    if at is INFINITY:
        return rules.conjoin(*(instance("near-infinity", A=body, s=s) for s in (side, 0)))
    law = "near-minus-infinity" if at is MINUS_INFINITY else "near-point"
    return instance(law, A=body, s=side, c=at)


def along(known: Theorem, approach: Term) -> Theorem:
    """From a limit at some place, infer that along one of its approaches."""

    def prove(margin: Term, wanted: Term) -> Theorem:
        near_it = close(known, margin)
        return linear(wanted, near_it, by_approaches(near_it.conclusion))

    binder = limit(X, INFINITY, 0, body_at(subject(known), approach))
    return by_margins(binder, value_of(known), prove)


def from_approaches(binder: Term, known: list[Theorem]) -> Theorem:
    """From one and the same limit along each approach, infer that at the place."""

    def prove(margin: Term, wanted: Term) -> Theorem:
        return linear(wanted, by_approaches(wanted), *(close(each, margin) for each in known))

    return by_margins(binder, value_of(known[0]), prove)


def valued(exists: Theorem, binder: Term) -> Theorem:
    """A binder that has a value has its own."""
    return rules.conjoin(exists, linear(equal(binder, binder)))


def _definition(binder: Term, value: Operand) -> Theorem:
    at, side, _ = binder.args
    return instance("limit-definition", f=body_at(binder, X), a=at, s=side, y=value)


def _beyond(bound: Term, theorem: Theorem) -> Theorem:
    """From bound < X ⊢ A(X), infer that A holds eventually."""
    definition = instance("near-infinity", A=theorem.conclusion, s=0)
    never = definition.conclusion.args[1].args[0]
    denial = rules.discharge(never, rules.specialize(rules.assume(never), bound))
    each = rules.generalize(X, rules.discharge(bound < X, theorem))
    return linear(eventually(theorem.conclusion), definition, denial, each)


def _from_bound(fact: Theorem, prove: Callable[[Term, Theorem], Theorem]) -> Theorem:
    """Use that A holds eventually: `prove` is given a bound, and that A holds beyond it."""
    bound, body = fresh("M"), body_at(fact.conclusion, X)
    beyond = forall(X, implies(bound < X, body))
    theorem = rules.discharge(beyond, prove(bound, rules.assume(beyond)))
    wanted = theorem.conclusion.args[1]
    never = rules.generalize(bound, linear(~beyond, theorem, rules.assume(~wanted)))
    definition = instance("near-infinity", A=body, s=0)
    return linear(wanted, fact, definition, rules.discharge(~wanted, never))


def _lemma(*premises: Term) -> Callable[[Callable[..., Theorem]], Callable[[], Theorem]]:
    """The proof is given each premise as a theorem."""

    def proved(proof: Callable[..., Theorem]) -> Callable[[], Theorem]:
        return cache(lambda: discharge_all(premises, proof(*map(rules.assume, premises))))

    return proved


def _tending(term: Term, value: Operand, prove: Callable[[Term, Term], Theorem]) -> Theorem:
    binder = limit(X, INFINITY, 0, term)
    return by_margins(binder, value, lambda margin, wanted: prove(margin, body_at(wanted, X)))


def _growing(term: Term, prove: Callable[[Term, Term], Theorem]) -> Theorem:
    bound = fresh("M")
    return rules.generalize(bound, prove(bound, bound < term))


@_lemma(forall(X, A(X)))
def _always(each: Theorem) -> Theorem:
    return _beyond(y, rules.specialize(each, X))


@_lemma(eventually(A(X)), eventually(implies(A(X), _B(X))))
def _detachment(premise: Theorem, step: Theorem) -> Theorem:
    def both(one: Term, first: Theorem, other: Term, second: Theorem) -> Theorem:
        bound, facts = maximum(one, other), (rules.specialize(t, X) for t in (first, second))
        return _beyond(bound, linear(_B(X), rules.assume(bound < X), *facts))

    return _from_bound(premise, lambda *one: _from_bound(step, lambda *other: both(*one, *other)))


@cache
def _proper() -> Theorem:
    never = rules.assume(eventually(FALSE))
    false = _from_bound(never, lambda bound, each: linear(FALSE, rules.specialize(each, bound + 1)))
    return rules.discharge(never.conclusion, false)


@_lemma(eventually(A(X)), grows(g(X)))
def _composed(fact: Theorem, growth: Theorem) -> Theorem:
    def prove(bound: Term, each: Theorem) -> Theorem:
        return so(A(g(X)), rules.specialize(growth, bound), facts=(rules.specialize(each, g(X)),))

    return _from_bound(fact, prove)


def composed(fact: Theorem, inner: Term, growth: Theorem) -> Theorem:
    """From what holds eventually, or from a limit, infer the same of `inner`, which grows."""
    if fact.conclusion.op == "near":
        return use(instance(_composed(), A=body_at(fact.conclusion, X), g=inner), fact, growth)
    term = substitute(body_at(subject(fact), X), {X: inner})
    return _tending(term, value_of(fact), lambda e, _: composed(close(fact, e), inner, growth))


@cache
def unbounded(base: Term) -> Theorem:
    """⊢ X grows, or its floor does."""
    bound = fresh("M")
    beyond = follows(bound < base, rules.assume(bound + 1 < X))
    return rules.generalize(bound, _beyond(bound + 1, beyond))


@_lemma(tends(f(X), y), eventually(equal(f(X), g(X))))
def same_limit(known: Theorem, same: Theorem) -> Theorem:
    return _tending(g(X), y, lambda margin, wanted: so(wanted, close(known, margin), same))


@_lemma(tends(g(X), 0), eventually(abs(f(X) - y) <= g(X)))
def squeezed(known: Theorem, within: Theorem) -> Theorem:
    return _tending(f(X), y, lambda margin, wanted: so(wanted, close(known, margin), within))


@_lemma(tends(f(X) / exp(g(X)), y), y > 0)
def positive(known: Theorem, sign: Theorem) -> Theorem:
    return so(f(X) > 0, close_enough(known, y, sign), facts=(exp_log.exp_positive(g(X)),))


@_lemma(grows(f(X)), eventually(equal(f(X), g(X))))
def same_growth(growth: Theorem, same: Theorem) -> Theorem:
    return _growing(g(X), lambda bound, wanted: so(wanted, rules.specialize(growth, bound), same))


@_lemma(tends(f(X) / exp(g(X)), y), y > 0, grows(g(X)))
def grows_with_scale(known: Theorem, sign: Theorem, growth: Theorem) -> Theorem:
    def prove(bound: Term, wanted: Term) -> Theorem:
        half = close_enough(known, y / 2, linear(y / 2 > 0, sign))
        facts = sign, exp_log.exp_tangent(g(X)), exp_log.exp_positive(g(X))
        return so(wanted, half, rules.specialize(growth, 2 * bound / y), facts=facts)

    return _growing(f(X), prove)


@_lemma(grows(f(X)))
def log_grows(growth: Theorem) -> Theorem:
    def prove(bound: Term, wanted: Term) -> Theorem:
        order = exp_log.exp_monotone(bound, log(f(X)))
        facts = order, exp_log.exp_log(f(X)), exp_log.exp_positive(bound)
        return so(wanted, rules.specialize(growth, exp(bound)), facts=facts)

    return _growing(log(f(X)), prove)


@_lemma(grows(f(X)), eventually(g(X) <= log(f(X))))
def outgrows_log(growth: Theorem, below: Theorem) -> Theorem:
    half = f(X) / 2
    facts = exp_log.log_split(half, 2, f(X)), exp_log.log_tangent(half), exp_log.log_tangent(2)
    return _growing(
        f(X) - g(X),
        lambda bound, wanted: so(
            wanted, rules.specialize(growth, 2 * abs(bound)), below, facts=facts
        ),
    )


@_lemma(grows(-f(X)))
def fades(growth: Theorem) -> Theorem:
    def prove(margin: Term, wanted: Term) -> Theorem:
        facts = exp_log.exp_monotone(f(X), log(margin)), exp_log.exp_log(margin)
        more = exp_log.exp_positive(f(X)), rules.assume(margin > 0)
        return so(wanted, rules.specialize(growth, -log(margin)), facts=(*facts, *more))

    return _tending(exp(f(X)), 0, prove)
