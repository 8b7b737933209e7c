"""Integrals over X: they exist, and an inequality at each point carries over to them."""

from collections.abc import Callable, Iterator
from functools import cache

from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.kernel.axioms import axiom
from soi_verified.ledger import *
from soi_verified.prover.expectation import combination, constant

_INTEGRANDS = (bayes_x, risk_x, cover_hart_x, covariance_x, variance_x, allowance_x)


def _of_x(term: Term) -> Callable[[Term], Term]:
    return lambda point: substitute(term, {x: point})


def _slot(position: int) -> tuple[Term, Term]:
    return variable(f"s{position}"), Symbol(f"g{position}", (POINT,))(x)


@cache
def _positive_combination(size: int) -> Theorem:
    """⊢ each g is integrable, and s₀ + Σ s·g ≥ 0 everywhere → s₀ + Σ s·∫g ≥ 0."""
    inside = outside = _slot(0)[0]
    given, facts = [], [constant(0), constant(inside)]
    for factor, g in map(_slot, range(1, size + 1)):
        given.append(integrable(x, g))
        facts.append(combination(x, 1, inside, factor, g))
        inside, outside = 1 * inside + factor * g, outside + factor * integral(g)
    monotone, premise = (
        axiom("expectation-monotone", f=0, g=_of_x(inside)),
        all_of(*given, everywhere(inside >= 0)),
    )
    return follows(implies(premise, outside >= 0), *facts, monotone)


def _terms(factor: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    """A multiple of a term, as a sum of multiples of 1 and of functions of x."""
    if x.data not in term.symbols:
        yield factor * term, as_term(1)
    elif term.op in ("add", "sub", "neg") and term is not cover_hart_x:
        *first, last = term.args
        yield from (each for part in first for each in _terms(factor, part))
        yield from _terms(factor if term.op == "add" else -factor, last)
    elif term.op == "mul" and x.data not in term.args[0].symbols:
        yield from _terms(factor * term.args[0], term.args[1])
    else:
        yield factor, term


def integrated(proof: Proof, local: Theorem) -> Theorem:
    """From an inequality at x, infer it with each function of x replaced by its integral."""
    smaller, larger = local.conclusion.args
    terms = list(_terms(as_term(1), larger - smaller))
    fixed = sum((factor for factor, g in terms if not g.symbols), as_term(0))
    varying = [(factor, g) for factor, g in terms if g.symbols]
    values: dict[Term, Operand] = {_slot(0)[0]: fixed}
    for position, pair in enumerate(varying, 1):
        values |= dict(zip(_slot(position), pair, strict=True))
    law = instantiate(_positive_combination(len(varying)), values)
    *needed, pointwise = law.conclusion.args[0].args
    positive = generalize(x, follows(body_at(pointwise, x), local))
    return modus_ponens(law, conjoin(*map(proof.derive, needed), positive))


def _sum_within(proof: Proof, total: Term, limit: int, *facts: Theorem) -> Theorem:
    """Where no term of a sum is beyond ±limit, the sum is within that times its length."""
    first, last, _ = total.args
    low = termwise(proof.derive(for_each(i, first, last, -limit <= body_at(total, i)), *facts))
    high = termwise(proof.derive(for_each(i, first, last, body_at(total, i) <= limit), *facts))
    constants = linearity(low.conclusion.args[0]), linearity(high.conclusion.args[1])
    return proof.derive(abs(total) <= limit * last, low, high, *constants)


@Claim(
    id="neighbors.integrable",
    where="§2, §3",
    summary="Each function of x that the paper integrates is bounded, so its integral exists.",
    given=PROBLEM,
    shows=for_each(i, 1, c, between(0, a(x, i), 1) & between(0, b(x, i), 1))
    & all_of(*(integrable(x, each) for each in _INTEGRANDS)),
    example=lambda: two_points("1 0", "0 1"),
    stronger=for_each(i, 1, c, a(x, i) < 1),
    trials=random_problem,
)
def bounded(proof: Proof) -> None:
    parts = [generalize(i, proof.detach(term_at_most_sum(TERMS.sum(row(t)), i))) for t in (a, b)]
    goal = for_each(i, 1, c, between(0, a(x, i), 1) & between(0, b(x, i), 1))
    unit = proof.have("a probability lies in [0, 1]", goal, *parts)
    best = TERMS.greatest(row(a))
    least = proof.attaining(best, between(0, best, 1), unit)
    least = proof.have("so does P*(x)", between(0, bayes_x, 1), least, bayes_x)
    known = {bayes_x: least, cover_hart_x: least}
    known[risk_x] = _sum_within(proof, neighbors.dot(TERMS, row(a), row(b)), 1, unit)
    goal = for_each(i, 1, c - 1, between(0, minor(a).at(i), 1) & between(0, minor(b).at(i), 1))
    minors, means = proof.derive(goal, unit, MINOR[a], MINOR[b]), []
    for vector in (minor(a), minor(b), minor_gaps):
        total = _sum_within(proof, TERMS.sum(vector), 1, minors)
        means.append(proof.derive(abs(neighbors.mean(TERMS, vector)) <= 1, total))
    for value in (covariance_x, variance_x):
        known[value] = _sum_within(proof, body_of(value), 4, minors, *means[:2])
    known[allowance_x] = _sum_within(proof, body_of(allowance_x).args[0], 4, minors, means[2])
    for value, fact in known.items():
        unfolded = [value] if value.op == "symbol" else []
        small = proof.have("a bound", abs(value) <= abs(4 * c), fact, *unfolded)
        dominated = axiom("expectation-dominated", f=_of_x(value), g=4 * c)
        premise = conjoin(conjuncts(constant(4 * c))[0], generalize(x, small))
        proof.keep(modus_ponens(dominated, premise))


def keep_integrable(proof: Proof, *facts: Fact) -> None:
    proof.keep(proof.use(bounded, {}, *facts, part=bounded.shows.args[1]))
