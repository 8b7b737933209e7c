"""Lemmas on exp and log, derived from the axioms. Each takes terms and returns a theorem."""

from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.rules import congruence
from soi_verified.kernel.syntax import all_of, equal, exp, implies, log
from soi_verified.kernel.terms import Operand, Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import follows, lemma


def exp_add(x: Operand, y: Operand) -> Theorem:
    """exp(x + y) = exp(x)·exp(y)."""
    return axiom("exp-add", x=x, y=y)


def exp_tangent(x: Operand) -> Theorem:
    """1 + x ≤ exp(x)."""
    return axiom("exp-tangent", x=x)


def exp_log(x: Operand) -> Theorem:
    """x > 0 → exp(log(x)) = x."""
    return axiom("exp-log", x=x)


@lemma
def exp_split(x: Term, y: Term, z: Term) -> Theorem:
    """x + y = z → exp(z) = exp(x)·exp(y)."""
    goal = implies(equal(x + y, z), equal(exp(z), exp(x) * exp(y)))
    return follows(goal, exp_add(x, y), congruence(exp(x + y), exp(z)))


@lemma
def exp_zero() -> Theorem:
    """exp(0) = 1."""
    return follows(equal(exp(0), 1), exp_split(0, 0, 0), exp_tangent(0))


@lemma
def exp_neg(x: Term) -> Theorem:
    """exp(x)·exp(−x) = 1."""
    return follows(equal(exp(x) * exp(-x), 1), exp_split(x, -x, 0), exp_zero())


@lemma
def exp_positive(x: Term) -> Theorem:
    """exp(x) > 0."""
    return follows(exp(x) > 0, exp_neg(x), exp_tangent(x), exp_tangent(-x))


@lemma
def exp_strictly_monotone(x: Term, y: Term) -> Theorem:
    """x < y → exp(x) < exp(y)."""
    facts = exp_split(x, y - x, y), exp_tangent(y - x), exp_positive(x)
    return follows(implies(x < y, exp(x) < exp(y)), *facts)


@lemma
def exp_monotone(x: Term, y: Term) -> Theorem:
    """(x ≤ y ↔ exp(x) ≤ exp(y)) ∧ (x < y ↔ exp(x) < exp(y))."""
    facts = exp_strictly_monotone(x, y), exp_strictly_monotone(y, x), congruence(exp(x), exp(y))
    return follows(same_order(x, y, exp(x), exp(y)), *facts)


@lemma
def exp_strict_tangent(x: Term) -> Theorem:
    """x ≠ 0 → 1 + x < exp(x)."""
    facts = exp_split(x / 2, x / 2, x), exp_tangent(x / 2), exp_positive(x)
    return follows(implies(~equal(x, 0), 1 + x < exp(x)), *facts)


@lemma
def log_exp(x: Term) -> Theorem:
    """log(exp(x)) = x."""
    facts = exp_log(exp(x)), exp_positive(x), exp_monotone(log(exp(x)), x)
    return follows(equal(log(exp(x)), x), *facts)


@lemma
def log_one() -> Theorem:
    """log(1) = 0."""
    return follows(equal(log(1), 0), log_exp(0), exp_zero(), congruence(log(exp(0)), log(1)))


@lemma
def log_monotone(x: Term, y: Term) -> Theorem:
    """x > 0 ∧ y > 0 → (x ≤ y ↔ log(x) ≤ log(y)) ∧ (x < y ↔ log(x) < log(y))."""
    goal = implies((x > 0) & (y > 0), same_order(x, y, log(x), log(y)))
    return follows(goal, exp_log(x), exp_log(y), exp_monotone(log(x), log(y)))


@lemma
def log_split(x: Term, y: Term, z: Term) -> Theorem:
    """x > 0 ∧ y > 0 ∧ x·y = z → log(z) = log(x) + log(y)."""
    total = log(x) + log(y)
    goal = implies(all_of(x > 0, y > 0, equal(x * y, z)), equal(log(z), total))
    facts = exp_log(x), exp_log(y), exp_add(log(x), log(y)), log_exp(total)
    return follows(goal, *facts, congruence(log(z), log(exp(total))))


@lemma
def log_mul(x: Term, y: Term) -> Theorem:
    """x > 0 ∧ y > 0 → log(x·y) = log(x) + log(y)."""
    goal = implies((x > 0) & (y > 0), equal(log(x * y), log(x) + log(y)))
    return follows(goal, log_split(x, y, x * y))


@lemma
def log_div(x: Term, y: Term) -> Theorem:
    """x > 0 ∧ y > 0 → log(x/y) = log(x) − log(y)."""
    goal = implies((x > 0) & (y > 0), equal(log(x / y), log(x) - log(y)))
    return follows(goal, log_split(x / y, y, x))


@lemma
def log_tangent(x: Term) -> Theorem:
    """x > 0 → log(x) ≤ x − 1."""
    return follows(implies(x > 0, log(x) <= x - 1), exp_log(x), exp_tangent(log(x)))


def power_as_exp(x: Operand, y: Operand) -> Theorem:
    """x > 0 → x^y = exp(y·log(x))."""
    return axiom("power-positive", x=x, y=y)


@lemma
def log_power(x: Term, y: Term) -> Theorem:
    """x > 0 → x^y > 0 ∧ log(x^y) = y·log(x)."""
    exponent = y * log(x)
    facts = power_as_exp(x, y), exp_positive(exponent), log_exp(exponent)
    goal = implies(x > 0, (x**y > 0) & equal(log(x**y), exponent))
    return follows(goal, *facts, congruence(log(x**y), log(exp(exponent))))


def same_order(x: Operand, y: Operand, u: Term, v: Term) -> Term:
    """u compares with v as x does with y."""
    return equal(as_term(x) <= y, u <= v) & equal(as_term(x) < y, u < v)
