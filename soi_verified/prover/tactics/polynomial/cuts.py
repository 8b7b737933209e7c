"""Where to cut the orthant: through a polynomial's worst point, across the narrowest direction.

With p = P − N, both free of negative coefficients, the margin log P − log N is studied in the
logarithms of the variables, so that a worst point may lie towards 0 or ∞. A cut through a zero
moves it into a face, and further cuts into a corner, where it does no harm.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import exp, log, sqrt

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.subdivision import Cut
from soi_verified.prover.search.polynomials import Stuck

Array = NDArray[np.float64]

_MOST_MONOMIALS = 60_000
_NOISE = 1e-11  # a margin this small may be a zero
_LARGEST_HEIGHT = 10_000  # a zero that needs a longer fraction is taken to be irrational
_STEPS = np.array([4, 2, 1, 0.5, 0.2, 0.05, 0.01])


class Margin:
    """log P − log N, at points given by their logarithms."""

    def __init__(self, p: Polynomial) -> None:
        if len(p) > _MOST_MONOMIALS:
            raise Stuck
        powers = np.array([list(map(int, monomial)) for monomial in p.monoms()], dtype=float)
        coefficients = p.coeffs()
        sizes = np.array([log(abs(int(c.p))) - log(int(c.q)) for c in coefficients])
        positive = np.array([c > 0 for c in coefficients])
        self.powers = powers
        self.sides = [(powers[side], sizes[side]) for side in (positive, ~positive)]

    def at(self, points: Array) -> Array:
        totals = []
        for powers, sizes in self.sides:
            terms = points @ powers.T + sizes
            top = terms.max(axis=1, initial=-1e300)
            totals.append(top + np.log(np.exp(terms - top[:, None]).sum(axis=1) + 1e-300))
        return np.asarray(totals[0] - totals[1])

    def shape(self, point: Array) -> tuple[Array, Array, Array]:
        """The gradient, the Hessian, and the covariance of P's exponents."""
        means, spreads = [], []
        for powers, sizes in self.sides:
            terms = powers @ point + sizes
            weights = np.exp(terms - terms.max())
            weights /= weights.sum()
            means.append(weights @ powers)
            centred = powers - means[-1]
            spreads.append((centred.T * weights) @ centred)
        return means[0] - means[1], spreads[0] - spreads[1], spreads[0]

    def descend(self, point: Array) -> tuple[Array, float]:
        """Newton's method, with each curvature taken as positive."""
        least = float(self.at(point[None])[0])
        for _ in range(30):
            slope, hessian, _ = self.shape(point)
            values, vectors = np.linalg.eigh(hessian)
            step = vectors @ (vectors.T @ slope / (abs(values) + 1e-13))
            trials = point - np.outer(_STEPS, step / max(1, abs(step).max()))
            margins = self.at(trials)
            if not margins.min() < least - 1e-3 * abs(least):
                break
            point, least = trials[margins.argmin()], float(margins.min())
            if least < _NOISE / 100:
                break
        return point, least


def choose(polynomials: list[Polynomial]) -> Cut:
    """A cut that helps to show that, at each point, one of the polynomials is ≥ 0."""
    margins, starts = list(map(Margin, polynomials)), _starts(polynomials[0].context().nvars())
    seen = np.array([margin.at(starts) for margin in margins])
    if seen.max(axis=0).min() < -_NOISE:
        raise Stuck
    worst = []
    for margin, row in zip(margins, seen, strict=True):
        if row.min() >= -_NOISE:
            point, least = margin.descend(starts[np.maximum(row, _NOISE).argmin()])
            if least >= -_NOISE:
                return _through(margin, point, max(least, 0))
        worst.append(row.min())
    if len(margins) == 1:
        raise Stuck
    # None holds throughout, so cut where the best of them is at its worst.
    point = starts[np.maximum(seen.max(axis=0), _NOISE).argmin()]
    values = [float(margin.at(point[None])[0]) for margin in margins]
    return _through(margins[int(np.argmax(values))], point, max(*values, 1e-3))


def _through(margin: Margin, point: Array, least: float) -> Cut:
    _, hessian, spread = margin.shape(point)
    values, vectors = np.linalg.eigh(hessian)
    bowl = (vectors * abs(values)) @ vectors.T
    bowl += (1e-5 * abs(values).max() + 1e-12) * spread / (np.trace(spread) + 1e-9)
    bowl += 1e-9 * np.trace(bowl) * np.eye(len(point)) + 1e-30 * np.eye(len(point))
    directions = _directions(len(point))
    widths = (directions @ np.linalg.inv(bowl) * directions).sum(axis=1)
    direction = directions[widths.argmin()]
    slack = min(sqrt((least / 4 + 20 * _NOISE) * abs(widths.min())), 0.5)
    height = float(np.clip(direction @ point, -60, 60))
    degrees, powers = np.ptp(margin.powers, axis=0), list(map(int, direction))
    used = sorted(map(int, direction.nonzero()[0]), key=lambda j: (abs(powers[j]), degrees[j]))
    k, stretch = abs(powers[used[0]]), [1] * len(powers)
    for j in used:
        if powers[j] % k:
            stretch[j] = k
        else:
            powers[j] //= k
    level = simplest(*(Fraction(exp((height + s) / k)) for s in (-slack, slack)))
    if least < _NOISE and level.numerator * level.denominator > _LARGEST_HEIGHT and abs(height) < 6:
        raise Stuck
    # A pivot that is multiplied by 1 + s, and not divided, keeps the degree down.
    above, below = (next((j for j in used if powers[j] == side), used[0]) for side in (1, -1))
    return Cut(stretch, powers, fmpq(*level.as_integer_ratio()), (above, below))


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least numerator and denominator between two positive ones."""
    whole = low // 1
    if whole == low or whole + 1 <= high:
        return Fraction(-(-low // 1))
    return whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))


@cache
def _starts(size: int) -> Array:
    """All the variables 1; then points at many scales, on and off the main faces."""
    random = np.random.default_rng(0)
    lattice = random.integers(-2, 3, (40, size)) * random.choice([0.7, 2, 6], (40, 1))
    loose = random.normal(size=(40, size)) * random.choice([0.5, 1.5, 4], (40, 1))
    return np.vstack([np.zeros(size), lattice, loose])


@cache
def _directions(size: int) -> Array:
    """The exponents of the monomials that a cut may fix, the simplest first."""
    found = [np.eye(size)[0]]
    for count, most in ((1, 1), (2, 7), (3, 3 if size < 6 else 1), (4, 1)):
        entries = [k for k in range(-most, most + 1) if k]
        for places in combinations(range(size), count):
            for powers in product(range(1, most + 1), *[entries] * (count - 1)):
                found.append(np.zeros(size))
                found[-1][list(places)] = powers
    return np.array(sorted(found, key=lambda v: abs(v).sum()))
