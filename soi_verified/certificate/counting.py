"""The bounds that only count errors: by compression, and on a held-out sample.

Floats find the figure. Balls then confirm it, on the formula that is proved.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
from flint import arb, ctx, fmpq

from soi_verified.certificate.rounding import BITS, round_up
from soi_verified.formulas import compression as formulas
from soi_verified.oracle.numbers.arithmetics import BallArithmetic
from soi_verified.oracle.numbers.rationals import rational, to_fraction

_OPS = BallArithmetic()
_MOST_PROJECTED = 10**9


@dataclass(frozen=True)
class CountBound:
    """A bound on er_P from `errors` on the `trials` rows that are not prototypes. Rounded up."""

    name: str
    formula: str
    value: Decimal
    delta: Fraction
    errors: int
    trials: int
    vacuous: bool
    """Whether guessing the class has as good a guarantee."""
    samples_needed: int | None
    """Where the bound would meet the target, with as many prototypes and this share of errors."""
    claim: str = "beyond.compression"


def count_bound(m: int, k: int, errors: int, delta: fmpq, target: fmpq, classes: int) -> CountBound:
    """For k of the m rows as prototypes. With k = 0, the sample is held out."""
    value = _confirmed(m, k, errors, delta)
    level = "δ·wₖ/C(m, k)" if k else "δ"
    return CountBound(
        name="compression" if k else "held out",
        formula=f"the largest p with P(Binomial({'m − k' if k else 'm'}, p) ≤ e) ≥ {level}",
        value=value,
        delta=to_fraction(delta),
        errors=errors,
        trials=m - k,
        vacuous=value >= 1 - Fraction(1, max(2, classes)),
        samples_needed=_samples_needed(k, errors / (m - k), delta, float(target))
        if m > k
        else None,
    )


def log_level(m: int, k: int, delta: fmpq) -> float:
    return float(_level(m, k, delta).log())


def estimate(trials: int, errors: int, log_level: float) -> float:
    """The p at which the binomial tail falls to the level. Logarithms keep both from vanishing."""
    if errors >= trials:
        return 1.0
    # Terms this far below the last add nothing. Each is the next times j/((n − j + 1)·odds).
    j = np.arange(errors, max(0, errors - 10 * math.isqrt(errors) - 40), -1)
    steps = np.arange(len(j) + 1)
    ratios = np.concatenate([[0], np.cumsum(np.log(j / (trials - j + 1)))])
    ways = math.lgamma(trials + 1) - math.lgamma(errors + 1) - math.lgamma(trials - errors + 1)
    # The tail's logarithm is concave in t = −ln(1 − p), so Newton's steps from above stay above.
    t = (ways - log_level + math.log(errors + 1)) / (trials - errors) + errors / (trials - errors)
    for _ in range(100):
        p = -math.expm1(-t)
        terms = ratios - steps * (math.log(p) + t)
        total = float(np.exp(terms - (top := terms.max())).sum())
        tail = ways + errors * math.log(p) - (trials - errors) * t + top + math.log(total)
        step = (tail - log_level) * total * math.exp(min(top, 20)) / (trials - errors)
        t = max(t + step, t / 8)
        if abs(step) < 1e-10 * t:
            break
    return -math.expm1(-t)


def _level(m: int, k: int, delta: fmpq) -> arb:
    weight = formulas.compression_weight(_OPS, arb(k)) if k else arb(1)
    return formulas.compression_level(_OPS, arb(m), arb(k), arb(delta), weight)


def _confirmed(m: int, k: int, errors: int, delta: fmpq) -> Decimal:
    with ctx.workprec(BITS):
        level, spare = _level(m, k, delta), 1e-9
        p = estimate(m - k, errors, log_level(m, k, delta))
        while (value := round_up(p * (1 + spare))) < 1:
            if formulas.binomial_tail(_OPS, arb(m - k), arb(errors), arb(rational(value))) <= level:
                return value
            spare *= 10
    return Decimal(1)


def _samples_needed(k: int, share: float, delta: fmpq, target: float) -> int | None:
    def enough(m: int) -> bool:
        errors = math.ceil(share * (m - k) * (1 - 1e-12))
        return m > k and estimate(m - k, errors, log_level(m, k, delta)) <= target

    sizes = (2**power for power in range(1, _MOST_PROJECTED.bit_length()))
    high = next(filter(enough, sizes), None) if share < target else None
    return high and bisect_left(range(high), True, high // 2, key=enough)
