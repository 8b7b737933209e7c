"""Small facts about real numbers that several proofs share."""

from soi_verified.ledger import *


@lemma
def scaled(factor: Term, smaller: Term, larger: Term) -> Theorem:
    """An inequality may be multiplied by a factor that is not negative."""
    return follows(
        implies((factor >= 0) & (smaller <= larger), factor * smaller <= factor * larger)
    )


@lemma
def product_grows(a: Term, b: Term, larger_a: Term, larger_b: Term) -> Theorem:
    given = between(0, a, larger_a) & between(0, b, larger_b)
    return follows(implies(given, between(0, a * b, larger_a * larger_b)))


@lemma
def quotient_grows(top: Term, bottom: Term, larger: Term, smaller: Term) -> Theorem:
    given = all_of(between(0, top, larger), smaller > 0, smaller <= bottom)
    return follows(implies(given, between(0, top / bottom, larger / smaller)))


@lemma
def compare_quotient(top: Term, bottom: Term, value: Term) -> Theorem:
    """A positive denominator may be cleared."""
    quotient, product = top / bottom, bottom * value
    same = equal(quotient <= value, top <= product) & equal(value <= quotient, product <= top)
    return follows(implies(bottom > 0, same))


@lemma
def log_grows(smaller: Term, larger: Term) -> Theorem:
    goal = implies((smaller > 0) & (smaller <= larger), log(smaller) <= log(larger))
    return follows(goal, log_monotone(smaller, larger))


@lemma
def log_not_negative(value: Term) -> Theorem:
    return follows(implies(value >= 1, log(value) >= 0), log_grows(1, value), log_one())


@lemma
def weighted(share: Term, a: Term, b: Term, c: Term, d: Term) -> Theorem:
    """Two inequalities may be averaged."""
    mixed = share * a + (1 - share) * c <= share * b + (1 - share) * d
    return follows(implies(all_of(share >= 0, share <= 1, a <= b, c <= d), mixed))


def sum_of_squares(total: Term) -> Theorem:
    """⊢ the sum is not negative, where each term is a square."""
    index = fresh("i", INT)
    first, last, _ = total.args
    compared = termwise(derive(for_each(index, first, last, body_at(total, index) >= 0)))
    return derive(total >= 0, compared, linearity(compared.conclusion.args[0]))
