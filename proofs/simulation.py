"""The generalization bounds against experiment, on finite spaces where the true error is exact.

Each trial draws a sample, and only then chooses the prototypes, R and γ. The same trials also
judge a bound that is broken on purpose: it pays nothing for that choice.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import betainccinv

from soi_verified.certificate.forms import dyadic_index
from soi_verified.formulas import compression, spheres
from soi_verified.formulas import generalization as formulas
from soi_verified.kernel import balls
from soi_verified.ledger.result import Evidence, Options
from soi_verified.oracle.covering import FiniteDomain
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import BALLS, RATIONAL
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spheres import SphereClassifier

Table = NDArray[np.int64]  # a row for each point; the columns are the labels +1 and −1
Learner = Callable[[Table], tuple[list[int], list[int]]]

DELTA = Fraction(1, 10)
TRIALS = 100
# A true bound fails the test of one experiment with at most this probability.
SIGNIFICANCE = Fraction(1, 10**6)
_MARGINS = (Fraction(1, 4), Fraction(1))
_TILTS = [arb(2) ** (arb(n) / 2) for n in range(-14, 8)]


@dataclass(frozen=True)
class Fit:
    """A classifier and a margin, as the bounds see them."""

    margin_error: arb
    m: arb
    k: arb
    lipschitz: arb
    gamma: arb
    weights: tuple[arb, arb]
    covering: Callable[[arb], arb]


Bound = Callable[[Fit], arb]


def papers_bound(fit: Fit) -> arb:
    """Thm 5.1."""
    arguments = fit.k, fit.lipschitz, fit.m, fit.gamma, *fit.weights, fit.covering
    return formulas.margin_bound(fit.margin_error, formulas.zero_error_bound(BALLS, *arguments))


def papers_bound_broken(fit: Fit) -> arb:
    return formulas.margin_bound(fit.margin_error, 4 / fit.m * BALLS.ball(1 / DELTA).log())


def our_bound(fit: Fit) -> arb:
    """The kl form, which is at most the λ form."""
    arguments = fit.k, fit.lipschitz, fit.gamma, *fit.weights, fit.covering
    return _kl_form(fit, formulas.complexity(BALLS, *arguments))


def our_bound_broken(fit: Fit) -> arb:
    return _kl_form(fit, BALLS.ball(1 / DELTA).log())


def _kl_form(fit: Fit, complexity: arb) -> arb:
    return BALLS.least(
        [formulas.kl_bound(BALLS, fit.margin_error, complexity, fit.m, tilt) for tilt in _TILTS]
    )


def _majorities(counts: Table) -> tuple[list[int], list[int]]:
    """Every point that was seen, under its commoner label. This overfits all that it can."""
    seen = np.flatnonzero(counts.sum(axis=1))
    return seen.tolist(), np.where(counts[seen, 0] >= counts[seen, 1], 1, -1).tolist()


def _modes(counts: Table) -> tuple[list[int], list[int]]:
    """The commonest point of each label."""
    return counts.argmax(axis=0).tolist(), [1, -1]


class Experiment:
    """A labelled point's probability is its share of the `weights`."""

    def __init__(self, name: str, steps: Table, weights: Table, m: int, learn: Learner) -> None:
        self.name, self.weights, self.m, self.learn = name, weights, m, learn
        self.space = FiniteSpace(steps)
        self.domain = FiniteDomain(self.space)

    def trial(self, random: np.random.Generator) -> tuple[Fraction, list[Fit]]:
        """The true error of a classifier learnt from a new sample, and its fit at each margin."""
        total = int(self.weights.sum())
        counts = random.multinomial(self.m, self.weights.ravel() / total).reshape(-1, 2)
        model = SphereClassifier(*self.learn(counts), self.space, n_jobs=1)
        values = model.discriminants(np.arange(len(self.space)))
        wrong = [[f < 0, f >= 0] for f in values]
        # The papers' spaces have diameter 1.
        lipschitz = model.lipschitz_bound * self.space.diameter
        k = arb(len(model.labels))
        level = arb(dyadic_index(lipschitz))
        alpha_k, share = (formulas.square_weight(BALLS, index) for index in (k, level))
        weights = alpha_k, BALLS.ball(DELTA) * share

        def fit(gamma: Fraction) -> Fit:
            high, low = Exact(gamma), Exact(-gamma)
            short = int(counts[np.array([[f < high, f > low] for f in values])].sum())
            numbers = Fraction(short, self.m), self.m, len(model.labels), lipschitz, gamma
            error, m, k, lipschitz_ball, margin = map(BALLS.ball, numbers)
            return Fit(error, m, k, lipschitz_ball, margin, weights, self._covering)

        return Fraction(int(self.weights[np.array(wrong)].sum()), total), list(map(fit, _MARGINS))

    def _covering(self, scale: arb) -> arb:
        """At the ball's lower end, which can only need a larger cover."""
        return arb(self.domain.covering_number(self.space.diameter * balls.rational(scale.lower())))


def experiments() -> Iterator[Experiment]:
    points = np.arange(64)
    gaps = abs(points[:, None] - points)

    parity = np.bitwise_count(points) % 2
    rare = np.eye(2, dtype=np.int64)[parity]
    rare[:2] *= 10_000
    cube = np.bitwise_count(points[:, None] ^ points).astype(np.int64)
    yield Experiment("rare points of a Hamming cube", cube, rare, 20_000, _majorities)

    noisy = np.ones((48, 2), np.int64)
    noisy[0], noisy[24] = (200, 0), (0, 200)
    circle = np.minimum(gaps, 48 - gaps)[:48, :48]
    yield Experiment("random labels on a circle", circle, noisy, 20_000, _majorities)

    humps = 1 + 10 * (8 - gaps[:32, [6, 25]]).clip(0) ** 2
    yield Experiment("two clusters on a line", gaps[:32, :32], humps, 2_000, _modes)


def chance_of_at_least(violations: int, trials: int) -> Fraction:
    """The exact binomial tail, if each trial fails with probability δ."""
    counts = range(violations, trials + 1)
    return sum(
        (comb(trials, n) * DELTA**n * (1 - DELTA) ** (trials - n) for n in counts), Fraction()
    )


def simulate(bound: Bound, broken: Bound, options: Options) -> Evidence:
    return _judge([_run(experiment, bound, broken, options.seed) for experiment in experiments()])


def simulate_compression(options: Options) -> Evidence:
    """The compression bound, against a search for the prototypes that flatter the sample most."""
    random = np.random.default_rng(abs(options.seed))
    points = np.arange(48)
    line = abs(points[:, None] - points)
    scattered = np.triu(random.integers(1, 100, line.shape), 1)
    coins = np.ones((48, 2), np.int64)
    halves = np.where((points < 24)[:, None], [9, 1], [1, 9])
    cases = {
        "random labels on a line": (line, coins),
        "random labels, with no triangle inequality": (scattered + scattered.T, coins),
        "two noisy halves of a line": (line, halves),
    }
    return _judge([{"name": name} | _compress(*case, random) for name, case in cases.items()])


def _judge(rows: list[dict[str, Any]]) -> Evidence:
    """Passes if the bound is always below 1 and never rejected, and the broken one is rejected."""
    violations, caught = (max(row[key] for row in rows) for key in ("violations", "broken"))
    largest = max(row["largest_bound"] for row in rows)
    faults = {
        "the bound is rejected": chance_of_at_least(violations, TRIALS) < SIGNIFICANCE,
        "the broken bound is not caught": chance_of_at_least(caught, TRIALS) >= SIGNIFICANCE,
        "the bound is not always below 1": not largest < 1,
    }
    text = (
        f"{sum(row['violations'] for row in rows)} violations in {len(rows)} × {TRIALS} samples "
        f"at δ = {DELTA}, with the classifier chosen after each sample and the bound at most "
        f"{largest:.2f}; with ln(1/δ) in place of its complexity term, it fails on {caught} of "
        f"{TRIALS} (exact binomial p = {float(chance_of_at_least(caught, TRIALS)):.0e})"
    )
    failed = [fault for fault, present in faults.items() if present]
    figures = {"delta": float(DELTA), "trials": TRIALS, "experiments": rows}
    return Evidence("simulation", not failed, ": ".join([*failed, text]), figures)


def _run(experiment: Experiment, bound: Bound, broken: Bound, seed: int) -> dict[str, Any]:
    random = np.random.default_rng(abs(seed))
    violations, caught, largest = 0, 0, 0.0
    for _ in range(TRIALS):
        true_error, fits = experiment.trial(random)
        error = BALLS.ball(true_error)
        value, broken_value = (BALLS.least(list(map(each, fits))) for each in (bound, broken))
        # A comparison that the balls leave open counts against us, both times.
        violations += not error <= value
        caught += error > broken_value
        largest = max(largest, float(value))
    return {
        "name": experiment.name,
        "m": experiment.m,
        "violations": violations,
        "broken": caught,
        "largest_bound": round(largest, 4),
    }


def _compress(steps: Table, weights: Table, random: np.random.Generator) -> dict[str, Any]:
    m, violations, caught, largest = 60, 0, 0, 0.0
    for _ in range(TRIALS):
        drawn = random.choice(weights.size, m, p=weights.ravel() / weights.sum())
        points, columns = divmod(drawn, 2)
        chosen = _flattering_rows(steps, points, columns, random)
        positives, negatives = (points[chosen[columns[chosen] == side]] for side in (0, 1))
        wrong = _mistakes(steps, positives, negatives)
        errors, k = int(np.delete(wrong[points, columns], chosen).sum()), len(chosen)
        true_error = BALLS.ball(Fraction(int(weights[wrong].sum()), int(weights.sum())))
        tail = compression.binomial_tail(BALLS, arb(m - k), arb(errors), true_error)
        weight = compression.compression_weight(BALLS, arb(k))
        level = compression.compression_level(BALLS, arb(m), arb(k), BALLS.ball(DELTA), weight)
        violations += not tail > level
        caught += tail < BALLS.ball(DELTA)
        largest = max(largest, float(betainccinv(errors + 1, m - k - errors, float(level))))
    return {"m": m, "violations": violations, "broken": caught, "largest_bound": round(largest, 4)}


def _flattering_rows(
    steps: Table, points: Table, columns: Table, random: np.random.Generator
) -> Table:
    """Of many choices of two rows of each label, the one that errs least. Floats only search."""
    sides = [
        random.permuted(np.tile(np.flatnonzero(columns == c), (300, 1)), axis=1) for c in (0, 1)
    ]
    rows = np.hstack([side[:, :2] for side in sides])
    across = steps[points[rows[:, :2, None]], points[rows[:, None, 2:]]]
    radii = np.hstack([across.min(axis=2), across.min(axis=1)])
    rows, radii = rows[radii.all(axis=1)], radii[radii.all(axis=1)]
    influences = (1 - steps[points[rows]][..., points] / radii[..., None]).clip(0)
    values = influences[:, :2].sum(axis=1) - influences[:, 2:].sum(axis=1)
    best: Table = rows[((values < 0) != columns).sum(axis=1).argmin()]
    return best


def _mistakes(steps: Table, positives: Table, negatives: Table) -> NDArray[np.bool_]:
    """Where the classifier errs, from its formula, which needs no triangle inequality."""

    def distances(point: int, others: Table) -> list[Fraction]:
        return list(map(Fraction, steps[point, others].tolist()))

    def value(x: int) -> Fraction:
        near, far = distances(x, positives), distances(x, negatives)
        return spheres.discriminant(RATIONAL, near, radii[0], far, radii[1])

    radii = [
        [spheres.radius(RATIONAL, distances(p, opposite)) for p in own]
        for own, opposite in ((positives, negatives), (negatives, positives))
    ]
    return np.array([[f < 0, f >= 0] for f in map(value, range(len(steps)))])
