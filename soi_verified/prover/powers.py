"""Lemmas on powers whose exponent is high, fractional or unknown."""

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.field import identity, is_field_operation
from soi_verified.kernel.smtlib import LARGEST_EXPANDED_POWER
from soi_verified.kernel.syntax import all_of, equal, exp, implies, log, sqrt
from soi_verified.kernel.terms import Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.exp_log import exp_monotone, power_as_exp, same_order
from soi_verified.prover.lemma import apply, follows, lemma

SMALL = 12


def is_small(power: Term) -> bool:
    """Whether the solver is left to multiply this power out."""
    limit = LARGEST_EXPANDED_POWER if power.args[0].op == "number" else SMALL
    return is_field_operation(power) and bool(power.args[1].data <= limit)


def about_one(power: Term) -> list[Theorem]:
    x, y = power.args
    found = [_sign(x, y), zero_base(x, y), zero_exponent(x, y)]
    if is_field_operation(power):
        found += [_sign(-x, y), apply(_parity(x, int(y.data)))]
    return found


def about_two(one: Term, other: Term) -> list[Theorem]:
    (x, a), (y, b) = one.args, other.args
    if a is b:
        signs = [(x, y), (-x, -y), (x, -y), (-x, y)] if is_field_operation(one) else [(x, y)]
        return [_same_exponent(*bases, a) for bases in signs]
    return [_both_larger(x, a, y, b), _both_larger(y, b, x, a)]


def _parity(base: Term, k: int) -> Theorem:
    x = variable("x")
    return rules.instantiate(identity(x**k, (-1) ** k * (-x) ** k), {x: base})


@lemma
def zero_base(x: Term, y: Term) -> Theorem:
    """x = 0 ∧ y > 0 → x^y = 0."""
    return axiom("power-of-zero", x=x, y=y)


@lemma
def zero_exponent(x: Term, y: Term) -> Theorem:
    """y = 0 → x^y = 1."""
    return follows(implies(equal(y, 0), equal(x**y, 1)), rules.congruence(x**y, x**0))


@lemma
def exp_multiple(x: Term, y: Term) -> Theorem:
    """exp(y·x) = exp(x)^y."""
    facts = power_as_exp(exp(x), y), exp_log.exp_positive(x), exp_log.log_exp(x)
    same = rules.congruence(exp(y * x), exp(y * log(exp(x))))
    return follows(equal(exp(y * x), exp(x) ** y), *facts, same)


@lemma
def half_log(x: Term) -> Theorem:
    """x > 0 → exp(log(x)/2) = √x."""
    half = log(x) / 2
    facts = exp_log.exp_split(half, half, log(x)), exp_log.exp_log(x), exp_log.exp_positive(half)
    return follows(implies(x > 0, equal(exp(half), sqrt(x))), *facts)


@lemma
def _sign(x: Term, y: Term) -> Theorem:
    inside = y * log(x)
    facts = [power_as_exp(x, y), exp_log.exp_positive(inside), exp_log.exp_zero()]
    facts += [exp_monotone(inside, 0), exp_monotone(inside, log(x)), exp_log.exp_log(x)]
    facts += [exp_log.log_monotone(x, 1), exp_log.log_one()]
    against_one = same_order((x - 1) * y, 0, x**y, as_term(1))
    against_base = same_order((x - 1) * (y - 1), 0, x**y, x)
    return follows(implies(x > 0, all_of(x**y > 0, against_one, against_base)), *facts)


@lemma
def _same_exponent(x: Term, y: Term, a: Term) -> Theorem:
    facts = [power_as_exp(x, a), power_as_exp(y, a), exp_log.log_monotone(x, y)]
    goal = implies(all_of(x > 0, y > 0, a > 0), same_order(x, y, x**a, y**a))
    return follows(goal, *facts, exp_monotone(a * log(x), a * log(y)))


@lemma
def _both_larger(x: Term, a: Term, y: Term, b: Term) -> Theorem:
    facts = [power_as_exp(y, a), power_as_exp(y, b), exp_monotone(a * log(y), b * log(y))]
    facts += [exp_log.log_monotone(y, 1), exp_log.log_one(), _same_exponent(x, y, a)]
    premise = all_of(x > 0, x <= y, a > 0, (y - 1) * (b - a) >= 0)
    return follows(implies(premise, (x**a <= y**b) & implies(x < y, x**a < y**b)), *facts)
