"""Finite classification problems, with their exact Bayes and nearest-neighbour risks."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from soi_verified.errors import InputError
from soi_verified.formulas import neighbors as formulas
from soi_verified.oracle import deviations as problem_deviations
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT, RATIONAL
from soi_verified.oracle.points import take
from soi_verified.oracle.points.checked import read_distribution, read_indices, read_list
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.problem_bounds import RiskBound, Sides, judged, main_sides, shared_sides
from soi_verified.oracle.spaces import FiniteSpace, Precomputed


class FiniteProblem:
    """A distribution on finitely many points, and a sample of them (Nock and Sebban, §2).

    `probabilities[x][i]` is aᵢ(x). `sample` lists indices of points, and `labels`, if given, the
    class stored with each. Points and classes count from 0. A tie goes to the earlier entry of
    the sample, and to the lower class. With metric="precomputed", `points` is a distance matrix.

    `deviations` gives the δᵢ(x): "tight" for |aᵢ(x) − bᵢ(x)|, "increasing" for the least that
    never fall as the distance to the sample grows, or a row for each point. In its place,
    `holder=(K, alpha)` gives δᵢ = min(1, Kᵢ·d^αᵢ), from numbers or from one of each for a class.
    """

    def __init__(
        self,
        points: Any,
        masses: Any,
        probabilities: Any,
        sample: Any,
        metric: Any = "euclidean",
        *,
        labels: Any = None,
        deviations: Any = "tight",
        holder: Any = None,
    ) -> None:
        self.metric = as_metric(metric)
        if isinstance(self.metric, Precomputed):
            self.metric = FiniteSpace(points)
            points = range(len(self.metric))
        points = select(points, coordinate_names(points, "points"), "points")
        self.points = self.metric.read_prototypes(points, "points")
        # A graph reads its nodes as indices, which it would not read again.
        self._given = np.fromiter(points, object) if isinstance(self.metric, Graph) else self.points
        size = len(self.points)
        self.masses = read_distribution(masses, "masses", size)
        self.probabilities = _read_probabilities(probabilities, size)
        self.classes = len(self.probabilities[0])
        self.sample = read_indices(sample, "sample", size)
        self.labels = None
        if labels is not None:
            self.labels = read_indices(labels, "labels", self.classes, len(self.sample))
        self._check_repeats()

        self._entries = self._nearest_among(self.sample)
        self.nearest = tuple(self.sample[entry] for entry in self._entries)
        """For each point, the index of the point of the sample that is nearest to it."""
        self.distances = tuple(
            self.metric.between(self.points[x], self.points[s]) for x, s in enumerate(self.nearest)
        )
        self.neighbor_probabilities = tuple(self.probabilities[s] for s in self.nearest)
        """b(x)."""
        self.bayes_classes = tuple(row.index(max(row)) for row in self.probabilities)
        """m_x."""
        self.gaps = tuple(
            tuple(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in self._pairs()
        )
        """|aᵢ(x) − bᵢ(x)|."""
        self.deviations = problem_deviations.choose(self.gaps, self.distances, deviations, holder)
        """δᵢ(x)."""

    def __len__(self) -> int:
        return len(self.masses)

    def expectation(self, values: Iterable[Fraction]) -> Fraction:
        """The integral over X of one value for each point."""
        return formulas.expectation(RATIONAL, self.masses, list(values))

    @cached_property
    def local_bayes_risks(self) -> tuple[Fraction, ...]:
        """P*(x)."""
        return tuple(formulas.local_bayes_risk(RATIONAL, row) for row in self.probabilities)

    @cached_property
    def bayes_risk(self) -> Fraction:
        """P*."""
        return self.expectation(self.local_bayes_risks)

    @cached_property
    def local_risks(self) -> tuple[Fraction, ...]:
        """P_S(x)."""
        return tuple(formulas.local_risk(RATIONAL, *pair) for pair in self._pairs())

    @cached_property
    def risk(self) -> Fraction:
        """P_S, the risk of the nearest-neighbour rule with the sample's labels averaged over."""
        return self.expectation(self.local_risks)

    @cached_property
    def labelled_risk(self) -> Fraction | None:
        """The risk with the labels as given, which the paper's upper bounds do not cover."""
        if self.labels is None:
            return None
        stored = [[Fraction(i == label) for i in range(self.classes)] for label in self.labels]
        return self.expectation(
            formulas.local_risk(RATIONAL, row, stored[entry])
            for row, entry in zip(self.probabilities, self._entries, strict=True)
        )

    @cached_property
    def asymptotic_risk(self) -> Fraction:
        """The risk when every point is its own neighbour, as in an infinite sample."""
        return self.expectation(formulas.local_risk(RATIONAL, a, a) for a in self.probabilities)

    @cached_property
    def local_covariances(self) -> tuple[Fraction, ...]:
        """Cov(a, b) on the minor classes."""
        return tuple(formulas.covariance(RATIONAL, *pair) for pair in self._minor_pairs())

    @cached_property
    def covariance(self) -> Fraction:
        """The integral in (H*)."""
        return self.expectation(self.local_covariances)

    @cached_property
    def allowance(self) -> Fraction:
        """What Thm 3 must add to do without (H*)."""
        pairs = self._minor_pairs()
        return self.expectation(formulas.covariance_allowance(RATIONAL, *pair) for pair in pairs)

    @cached_property
    def class_deviations(self) -> tuple[Exact, ...]:
        """The supremum over X of each δᵢ."""
        return tuple(map(max, zip(*self.deviations, strict=True)))

    @cached_property
    def bayes_deviation(self) -> Exact:
        """The supremum over X of δ_m, the deviation of the Bayes class."""
        return max(row[m] for row, m in zip(self.deviations, self.bayes_classes, strict=True))

    @cached_property
    def deviation_norm(self) -> Exact:
        """L, with the suprema taken over X."""
        return formulas.deviation_norm(EXACT, self.class_deviations)

    @cached_property
    def failures(self) -> dict[str, str]:
        """For each of "H", "H'" and "H*" that fails, where it does."""
        reasons = {"H": self._excess_gap(), "H'": self._excess_norm()}
        if reasons["H"]:
            reasons["H'"] = "it includes (H)"
        if self.covariance < 0:
            reasons["H*"] = f"the integral of the covariance is {Exact(self.covariance)}"
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def hypotheses(self) -> dict[str, bool]:
        """Whether "H", "H'" and "H*" hold. (H) is read as δᵢ(x) ≥ |aᵢ(x) − bᵢ(x)|."""
        return {name: name not in self.failures for name in ("H", "H'", "H*")}

    @cached_property
    def bounds(self) -> dict[str, RiskBound]:
        """Each bound on the overall risks, by the id of its claim."""
        bayes, risk = Exact(self.bayes_risk), Exact(self.risk)
        shared = shared_sides(bayes, risk, Exact(self.asymptotic_risk), self.class_deviations)
        figures = Exact(self.classes), bayes, risk, self.bayes_deviation, Exact(self.allowance)
        return self._judged(shared | main_sides(*figures, covaries=self.hypotheses["H*"]))

    def local_bounds(self, point: int) -> dict[str, RiskBound]:
        """Each bound on the risks at the point with this index, by the id of its claim."""
        here = [Exact(a) for a in self.probabilities[point]]
        bayes, risk = Exact(self.local_bayes_risks[point]), Exact(self.local_risks[point])
        asymptotic = formulas.local_risk(EXACT, here, here)
        return self._judged(shared_sides(bayes, risk, asymptotic, self.deviations[point]))

    def ties(self, point: int) -> list[int]:
        """The indices of all the points of the sample that are nearest to this one."""
        here, least = self.points[point], self.distances[point]
        distinct = dict.fromkeys(self.sample)
        return [s for s in distinct if self.metric.between(here, self.points[s]) == least]

    def _judged(self, sides: Sides) -> dict[str, RiskBound]:
        return judged(sides, self.hypotheses | {"c = 2": self.classes == 2})

    def _pairs(self) -> Iterable[tuple[Sequence[Fraction], Sequence[Fraction]]]:
        return zip(self.probabilities, self.neighbor_probabilities, strict=True)

    def _minor_pairs(self) -> Iterable[list[list[Fraction]]]:
        for pair, m in zip(self._pairs(), self.bayes_classes, strict=True):
            yield [[*row[:m], *row[m + 1 :]] for row in pair]

    def _excess_gap(self) -> str | None:
        for x, rows in enumerate(zip(self.gaps, self.deviations, strict=True)):
            for i, (gap, deviation) in enumerate(zip(*rows, strict=True)):
                if deviation < gap:
                    return (
                        f"class {i} differs by {Exact(gap)} between point {x} and its neighbour, "
                        f"point {self.nearest[x]}, but δ is {deviation.evalf(6)}"
                    )
        return None

    def _excess_norm(self) -> str | None:
        hardest = max(self.local_bayes_risks)
        limit = formulas.norm_limit(EXACT, Exact(self.classes), Exact(hardest))
        if self.deviation_norm <= limit:
            return None
        return (
            f"L = {self.deviation_norm.evalf(6)}, but "
            f"point {self.local_bayes_risks.index(hardest)} allows {limit.evalf(6)}"
        )

    def _nearest_among(self, indices: Sequence[int]) -> list[int]:
        rule = NearestNeighbor(take(self._given, np.array(indices)), indices, self.metric)
        return [int(entry) for entry in rule.nearest(self._given)]

    def _check_repeats(self) -> None:
        for x, first in enumerate(self._nearest_among(range(len(self)))):
            if self.probabilities[x] != self.probabilities[first]:
                raise InputError(f"points {first} and {x} coincide, but their probabilities differ")


def _read_probabilities(data: Any, size: int) -> tuple[tuple[Fraction, ...], ...]:
    rows = read_list(data, "probabilities", size)
    classes = len(read_list(rows[0], "probabilities, row 0"))
    if classes < 2:
        raise InputError("probabilities, row 0: there must be at least two classes")
    return tuple(
        read_distribution(row, f"probabilities, row {x}", classes) for x, row in enumerate(rows)
    )
