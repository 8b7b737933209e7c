"""The algebra of sums Σ c·√n, held as {n: c}, with no factoring.

Roots of positive integers are linearly independent over the rationals as long as no two of the
integers have a square for their product. So a sum whose like roots are merged is zero exactly
when it has no terms.
"""

from collections.abc import Iterable
from math import gcd, isqrt

from flint import fmpq

Terms = dict[int, fmpq]

MAX_DIVISOR_TERMS = 256
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71)


def collect(terms: Iterable[tuple[int, fmpq]]) -> Terms:
    """Add up the terms that have the same radicand, and drop the zeros."""
    total: Terms = {}
    for radicand, coefficient in terms:
        total[radicand] = total[radicand] + coefficient if radicand in total else coefficient
    return {radicand: coefficient for radicand, coefficient in total.items() if coefficient}


def product(left: Terms, right: Terms) -> Terms:
    return collect(
        (m * n // (common := gcd(m, n)) ** 2, a * b * common)
        for m, a in left.items()
        for n, b in right.items()
    )


def merged(terms: Terms) -> Terms:
    """The same sum, with one term for each class of like roots."""
    classes = {_characters(1): [1]}
    like_terms = []
    for radicand, coefficient in terms.items():
        for prime in _PRIMES:
            while radicand % (prime * prime) == 0:
                radicand, coefficient = radicand // (prime * prime), coefficient * prime
        known = classes.setdefault(_characters(radicand), [])
        like = next((other for other in known if _is_square(other * radicand)), None)
        if like is None:
            known.append(like := radicand)
        like_terms.append((like, coefficient * fmpq(isqrt(like * radicand), like)))
    return collect(like_terms)


def reciprocal(terms: Terms) -> Terms:
    """Multiply by conjugates until the divisor is a single root."""
    numerator = {1: fmpq(1)}
    while len(terms) > 1 and len(terms := merged(terms)) > 1:
        if len(terms) > MAX_DIVISOR_TERMS:
            raise OverflowError("the divisor holds too many unlike roots to divide exactly")
        conjugate = _conjugate(terms)
        numerator, terms = merged(product(numerator, conjugate)), product(terms, conjugate)
    if not terms:
        raise ZeroDivisionError("division by zero")
    [(radicand, coefficient)] = terms.items()
    return product(numerator, {radicand: 1 / (coefficient * radicand)})


def _is_square(number: int) -> bool:
    return isqrt(number) ** 2 == number


def _characters(radicand: int) -> tuple[int, ...]:
    """Legendre symbols. Like roots share them, which saves comparing every pair."""
    return tuple(pow(radicand, prime // 2, prime) for prime in _PRIMES)


def _conjugate(terms: Terms) -> Terms:
    """Change the sign of √p, for some prime p that is never found."""
    # Shrink a non-square until each radicand is a power of it times something coprime to it.
    base = max(terms)
    while shared := next((g for n in terms if (g := gcd(_divide_out(n, base)[0], base)) > 1), 0):
        base = base // shared if _is_square(shared) else shared
    return {n: -c if _divide_out(n, base)[1] % 2 else c for n, c in terms.items()}


def _divide_out(number: int, base: int) -> tuple[int, int]:
    """What is left of `number` without its factors of `base`, and how many there were."""
    count = 0
    while number % base == 0:
        number, count = number // base, count + 1
    return number, count
