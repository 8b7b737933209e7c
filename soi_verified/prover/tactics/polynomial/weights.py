"""Weights for Hölder's inequality, fitted to samples of the hypotheses' region.

The inequality is an equality where the weights are in proportion to the terms. What it loses
elsewhere is close to a quadratic form in the weights' coefficients, so least squares finds them,
with each sample counting as much as the goal is tight there. Rounding in a reduced lattice then
gives whole numbers that are exactly right wherever the goal is an equality.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, product
from math import ceil, floor, trunc

import numpy as np
from flint import fmpz_mat

from soi_verified.kernel.terms import Term, as_term
from soi_verified.prover.search import polynomials
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.polynomials import Stuck, total
from soi_verified.prover.search.rewriting import variables
from soi_verified.prover.tactics.polynomial.clouds import Array, Cloud, Values
from soi_verified.prover.tactics.polynomial.radicals import monomial

_MOST_DEGREE = 4
_MOST_UNKNOWNS = 110
_NOISE = 1e-12
_ROUNDINGS = (
    trunc,
    lambda k: ceil(max(k, 0)),
    lambda k: floor(min(k, 0)),
    lambda k: 0,
    lambda k: ceil(k) if k > 0 else floor(k),
)


@dataclass(frozen=True)
class Summand:
    """A positive term, with the exponents of those of its factors that are plainly positive."""

    term: Term
    exponents: Mapping[Term, Fraction]


def weightings(
    context: Context, n: int, gains: Sequence[Summand], losses: Sequence[Summand]
) -> Iterator[tuple[list[Term], list[Term]]]:
    """Weights for the two sides of Σ gains ≥ Σ losses, the simplest first."""
    found = _weightings(context, n, gains, losses)
    while True:
        with np.errstate(all="ignore"):  # a point that overflows is left out
            weights = next(found, None)
        if weights is None:
            return
        yield weights


def _weightings(
    context: Context, n: int, gains: Sequence[Summand], losses: Sequence[Summand]
) -> Iterator[tuple[list[Term], list[Term]]]:
    ratio = total([s.term for s in gains]) / total([s.term for s in losses])
    cloud = Cloud(context, ratio)
    near = cloud.lowest(lambda at: np.log(at(ratio)))
    cloud.add(near, (0, 1e-4, 1e-2))
    if not np.log(cloud.values()(ratio)).min() > -_NOISE:
        raise Stuck
    share = 1 / sum(len(side) > 1 for side in (gains, losses))

    def slack(at: Values) -> Array:
        return share * np.maximum(np.log(at(ratio)), 0) + _NOISE

    fits = [
        _fits(context, cloud, slack, side, power)
        for side, power in ((gains, n + 1), (losses, 1 - n))
    ]
    latest = [next(fit, None) for fit in fits]
    while latest[0] is not None and latest[1] is not None:
        yield latest[0], latest[1]
        following = [next(fit, None) for fit in fits]
        if following == [None, None]:
            return
        latest = [new or old for new, old in zip(following, latest, strict=True)]


def _fits(
    context: Context,
    cloud: Cloud,
    slack: Callable[[Values], Array],
    side: Sequence[Summand],
    power: int,
) -> Iterator[list[Term]]:
    """Each weight is a factor of its term, times a polynomial."""
    if len(side) == 1:
        yield [as_term(1)]
        return
    terms, names = [s.term for s in side], variables(*(s.term for s in side))
    factors = list(dict.fromkeys(f for s in side for f in s.exponents))
    usual = {f: sorted(s.exponents.get(f, 0) for s in side)[len(side) // 2] for f in factors}
    leads = {
        tuple(
            monomial({f: rounded(s.exponents.get(f, 0) - usual[f]) for f in factors}) for s in side
        ): None
        for rounded in _ROUNDINGS
    }
    at = cloud.values()
    doubled = Values({x: 2 * at(x) for x in names})
    is_homogeneous = np.allclose(_shares(at, terms), _shares(doubled, terms), atol=1e-7)
    letters = names if is_homogeneous else [as_term(1), *names]
    for degree, lead in product(range(_MOST_DEGREE + 1), leads):
        context.effort.left()
        monomials = [*map(polynomials.product, combinations_with_replacement(letters, degree))]
        if len(monomials) * len(side) > _MOST_UNKNOWNS:
            return
        fit = _Fit(terms, [[factor * m for m in monomials] for factor in lead], power, slack)
        if (found := fit.search(cloud)) is not None:
            yield [
                polynomials.product([factor, _combined(row, monomials)])
                for factor, row in zip(lead, found, strict=True)
            ]


def _combined(row: Array, monomials: Sequence[Term]) -> Term:
    pairs = zip(map(int, row), monomials, strict=True)
    return total([polynomials.product([as_term(c), m]) for c, m in pairs if c])


def _shares(at: Values, terms: Sequence[Term]) -> Array:
    sizes = np.array([at(term) for term in terms])
    return np.asarray(sizes / sizes.sum(axis=0))


@dataclass(frozen=True)
class _Fit:
    """With shares s of the terms and v of the weights, Hölder loses log Σ s·(v/s)^power, over n."""

    terms: Sequence[Term]
    basis: Sequence[Sequence[Term]]
    power: int
    slack: Callable[[Values], Array]

    def search(self, cloud: Cloud) -> Array | None:
        """Fit, look for points at which the fit fails, and fit again with those."""
        for _ in range(4):
            if (found := self._fitted(cloud.values())) is None:
                return None
            worst = cloud.lowest(partial(self._margin, found))
            if self._excess(cloud.values(worst))(found).max(initial=0) <= 1:
                return found
            cloud.add(worst, (0,))
        return None

    def _margin(self, coefficients: Array, at: Values) -> Array:
        return -self._excess(at)(coefficients)

    def _columns(self, at: Values) -> Array:
        return np.array([[at(entry) for entry in row] for row in self.basis])

    def _excess(self, at: Values) -> Callable[[Array], Array]:
        """For some coefficients: the loss at each point, as a multiple of the slack."""
        shares, columns, slack = _shares(at, self.terms), self._columns(at), self.slack(at)
        n = self.power - 1 if self.power > 0 else 1 - self.power

        def excess(coefficients: Array) -> Array:
            weights = np.einsum("km,kmp->kp", coefficients, columns)
            ratios = weights / weights.sum(axis=0) / shares
            loss = np.log((shares * ratios**self.power).sum(axis=0)) / n
            return np.where((weights > 0).all(axis=0), np.nan_to_num(loss / slack, nan=1e30), 1e30)

        return excess

    def _fitted(self, at: Values) -> Array | None:
        shares, columns, slack = _shares(at, self.terms), self._columns(at), self.slack(at)
        excess, (count, size, points) = self._excess(at), columns.shape
        flat = columns.reshape(count * size, points)
        own = np.repeat(np.eye(count), size, axis=1)
        # A term too small to matter needs only a small weight, in an upper bound.
        spread = np.sqrt(slack * (shares + (slack / 4 if self.power < 0 else 1e-3 * slack)))
        errors = (own[:, :, None] - shares[:, None, :]) * flat / spread[:, None, :]
        scale, stress, best = abs(flat).sum(axis=0), np.ones(points), None
        for _ in range(7):
            rows = (errors * np.sqrt(stress) / scale).transpose(0, 2, 1).reshape(-1, count * size)
            mean = (flat / scale).mean(axis=1)
            ridge = 1e-2 * np.diag(abs(flat / scale).max(axis=1))
            form = np.asarray(np.linalg.qr(np.vstack([rows, ridge]), mode="r"))
            if not (np.isfinite(form).all() and np.diag(form).all()):
                break
            c = np.linalg.solve(form, np.linalg.solve(form.T, mean))
            c /= abs(c).max()
            failures = excess(c.reshape(count, size))
            if failures.max() <= 1 and (best is None or failures.max() < best[0]):
                best = failures.max(), c, form
                if best[0] < 0.5:
                    break
            scale = np.maximum(c @ flat, 0.05 * abs(c) @ abs(flat)) + 1e-300
            stress *= 1 + 3 * np.minimum(failures, 3) ** 2
        if best is None:
            return None
        whole = (c.reshape(count, size) for c in _nearby(best[1], best[2]))
        return next((c for c in whole if excess(c).max() <= 1), None)


def _nearby(c: Array, form: Array) -> Iterator[Array]:
    """Ever longer whole vectors that point the way that c does, as `form` measures."""
    scaled = np.round(form.T * 2**20 / abs(np.diag(form)).min())
    lattice = fmpz_mat([list(map(int, row)) for row in scaled]).lll(True)
    reduced, basis = (
        np.array([list(map(float, map(int, row))) for row in m.tolist()]) for m in lattice
    )
    sizes = np.linalg.norm(reduced, axis=1)
    coordinates = np.linalg.lstsq((reduced / sizes[:, None]).T, c @ scaled)[0] / sizes
    for length in np.unique(np.round(1.3 ** np.arange(36))):
        yield np.round(length * coordinates) @ basis
