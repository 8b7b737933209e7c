"""Lemmas on single numbers, by which a term is compared with a scale exp(k)."""

from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.syntax import all_of, equal, exp, implies, log, sqrt
from soi_verified.kernel.terms import Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log, folds, powers
from soi_verified.prover.exp_log import exp_positive, exp_split
from soi_verified.prover.lemma import follows, lemma


@lemma
def unscaled(u: Term) -> Theorem:
    return follows(equal(u, u / exp(0)), exp_log.exp_zero())


@lemma
def own_scale(u: Term, k: Term) -> Theorem:
    return follows(implies(equal(exp(k), u), equal(1, u / exp(k))), exp_positive(k))


@lemma
def rescaled(u: Term, k: Term, j: Term) -> Theorem:
    goal = equal(u / exp(k) * exp(k - j), u / exp(j))
    return follows(goal, exp_split(k - j, j, k), exp_positive(k), exp_positive(j))


@lemma
def total(u: Term, v: Term, k: Term) -> Theorem:
    return follows(equal(u / exp(k) + v / exp(k), (u + v) / exp(k)))


@lemma
def difference(u: Term, v: Term, k: Term) -> Theorem:
    return follows(equal(u / exp(k) - v / exp(k), (u - v) / exp(k)))


@lemma
def product(u: Term, k: Term, v: Term, j: Term) -> Theorem:
    goal = equal(u / exp(k) * (v / exp(j)), u * v / exp(k + j))
    return follows(goal, exp_log.exp_add(k, j), exp_positive(k), exp_positive(j))


@lemma
def quotient(u: Term, k: Term, v: Term, j: Term) -> Theorem:
    goal = implies(~equal(v, 0), equal(u / exp(k) / (v / exp(j)), u / v / exp(k - j)))
    return follows(goal, exp_split(k - j, j, k), exp_positive(k), exp_positive(j))


@lemma
def split_log(u: Term, k: Term) -> Theorem:
    facts = exp_log.log_div(u, exp(k)), exp_log.log_exp(k), exp_positive(k)
    return follows(implies(u > 0, equal(log(u), k + log(u / exp(k)))), *facts)


@lemma
def split_size(u: Term, k: Term) -> Theorem:
    return follows(equal(abs(u), exp(k) * abs(u / exp(k))), exp_positive(k))


@lemma
def split_root(u: Term, k: Term) -> Theorem:
    goal = implies(u >= 0, equal(sqrt(u), exp(k / 2) * sqrt(u / exp(k))))
    return follows(goal, exp_split(k / 2, k / 2, k), exp_positive(k / 2))


@lemma
def split_power(u: Term, k: Term, b: Term) -> Theorem:
    rest = u / exp(k)
    facts = [exp_log.power_as_exp(u, b), exp_log.power_as_exp(rest, b), exp_positive(k)]
    facts += [split_log(u, k), exp_split(b * k, b * log(rest), b * log(u))]
    return follows(implies(u > 0, equal(u**b, exp(b * k) * rest**b)), *facts)


@lemma
def within_scale(u: Term, v: Term, k: Term) -> Theorem:
    return follows(implies(abs(u) <= v, abs(u / exp(k) - 0) <= v / exp(k)), exp_positive(k))


@lemma
def whole_power_within(u: Term, n: Term, r: Term) -> Theorem:
    claim = implies(abs(u) <= r, abs(u**n) <= r**n)
    steps = [axiom("power-step", x=base, n=n) for base in (u, r)]
    each = folds.induct(n, 0, claim, follows, lambda goal, before: follows(goal, before, *steps))
    return follows(implies((n >= 0) & (abs(u) <= r), abs(u**n) <= r**n), each)


@lemma
def power_within(u: Term, b: Term, r: Term) -> Theorem:
    facts = [*powers.about_one(u**b), *powers.about_one(r**b), *powers.about_two(u**b, r**b)]
    goal = implies(all_of(u >= 0, u < r, b > 0), abs(u**b) <= r**b)
    return follows(goal, *facts)
