"""The exact classifier of Anthony and Ratsaby."""

from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.fast.depths import Test, Totals
from soi_verified.formulas import spheres as formulas
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.discriminant import Discriminant, Question, Terms, value
from soi_verified.oracle.metrics import as_metric
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.points.labels import read_signs
from soi_verified.oracle.prototypes import Prototypes

Floats = NDArray[np.float64]

_TIGHT = 5e-10  # What `enclose` aims at by default.
_LOOSEST = 1e-4  # By default, it always turns to exact arithmetic past this width.
_FEW_INFLUENCES = 256  # It does so past `_TIGHT` too, if a block needs about this many.
_ROUGH = 0.1  # Enough to place most margins on one side of another number.


class SphereClassifier:
    """Classifies by the sign of f, the net influence of the spheres that hold a point.

    `labels` are +1 and −1. `metric` is a name, a function of two points, a `FiniteSpace` or a
    `Graph`. `n_jobs` goes to joblib; by default it is the number of threads that BLAS would use.
    `filtered=False` does everything in exact arithmetic, slowly, with the same results.
    Where a method takes `progress`, it is called with the number of rows just finished.
    """

    def __init__(
        self,
        prototypes: Any,
        labels: Any,
        metric: Any = "euclidean",
        *,
        n_jobs: int | None = None,
        filtered: bool = True,
    ) -> None:
        self.metric = metric = as_metric(metric)
        self._prototypes = Prototypes(prototypes, "prototypes", metric, n_jobs, filtered=filtered)
        self.labels = read_signs(labels, len(self._prototypes), "prototypes").astype(np.int64)
        self.labels.flags.writeable = False
        if (self.labels == self.labels[0]).all():
            raise InputError(f"both labels must occur, but every label is {self.labels[0]:+d}")
        self._spheres = Discriminant(self._prototypes, self.labels > 0)

    @property
    def prototypes(self) -> Points:
        """The prototypes as `metric` has read them: rows of numbers, strings or indices."""
        return self._prototypes.points

    def read(self, X: Any, name: str = "queries") -> Points:
        """Queries as the other methods read them."""
        return self._prototypes.read(X, name)

    @cached_property
    def radii(self) -> list[Exact]:
        """r(p) for each prototype, in the order given."""
        return [self._spheres.radius(index) for index in range(len(self.labels))]

    @property
    def rivals(self) -> NDArray[np.intp]:
        """For each prototype, the nearest with the other label, which gives it its radius."""
        return self._spheres.nearest_rivals[0].copy()

    @cached_property
    def lipschitz_bound(self) -> Exact:
        """R(Π), a Lipschitz constant of f."""
        positive, negative = (
            [self._spheres.radius(index) for index in np.flatnonzero(self.labels == side).tolist()]
            for side in (1, -1)
        )
        return formulas.lipschitz_bound(EXACT, positive, negative)

    def discriminant(self, x: Any) -> Exact:
        """f at one point."""
        return self.discriminants([x])[0]

    def discriminants(self, X: Any, *, progress: Progress = None) -> list[Exact]:
        """f at each point."""
        return self._spheres.values(self.read(X), progress)

    def predict(self, X: Any, *, progress: Progress = None) -> NDArray[np.int64]:
        """The sign of f at each point, which is +1 where f is 0."""
        queries = self.read(X)
        return self._spheres.answer(_LABEL, queries, np.empty(len(queries), np.int64), progress)

    def uncovered(self, X: Any, *, progress: Progress = None) -> NDArray[np.bool_]:
        """Whether each point lies in no sphere. Spheres are open."""
        queries = self.read(X)
        return self._spheres.answer(_UNCOVERED, queries, np.empty(len(queries), bool), progress)

    def enclose(
        self, X: Any, *, width: float | None = None, progress: Progress = None
    ) -> tuple[Floats, Floats]:
        """Floats with lower ≤ f ≤ upper at each point.

        By default they are within 10⁻⁹ of each other if float64 arithmetic can show that much.
        Given a `width`, they are within width·max(1, |f|), or adjacent. A larger one is quicker.
        """
        queries = self.read(X)
        if width is None:
            return self._enclose(queries, _TIGHT, _tight, _tight_or_dear, progress)
        aim = _read_number(width, "the width").enclose()[0]
        if aim < 0:
            raise InputError(f"the width cannot be {width}")
        within = partial(_within, aim)
        return self._enclose(queries, aim, within, within, progress)

    def margin_error(self, X: Any, y: Any, gamma: Any) -> Fraction:
        """er^γ: the share of the sample with y·f(x) < γ."""
        threshold = _read_number(gamma, "gamma")
        above = threshold.enclose()[1]  # A float is below γ just when it is below this.
        queries, signs = self._sample(X, y)
        count, size = 0, len(signs)
        for aim in (_ROUGH, _TIGHT):
            lower, upper = self._margins(queries, signs, aim)
            count += int(np.count_nonzero(upper < above))
            rows = np.flatnonzero((lower < above) & (upper >= above))
            queries, signs = take(queries, rows), signs[rows]
        count += sum(margin < threshold for margin in self._exact_margins(queries, signs))
        return Fraction(count, size)

    def sample_margin(self, X: Any, y: Any) -> Exact:
        """The least y·f(x) in the sample: the largest γ at which er^γ is 0."""
        queries, signs = self._sample(X, y)
        for aim in (_ROUGH, _TIGHT):
            lower, upper = self._margins(queries, signs, aim)
            contenders = lower < upper.min()
            contenders[upper.argmin()] = True
            rows = np.flatnonzero(contenders)
            queries, signs = take(queries, rows), signs[rows]
        return min(self._exact_margins(queries, signs))

    def _sample(self, X: Any, y: Any) -> tuple[Points, NDArray[np.int8]]:
        queries = self.read(X)
        return queries, read_signs(y, len(queries), "sample points")

    def _enclose(
        self, queries: Points, aim: float, enough: Test, passable: Test, progress: Progress = None
    ) -> tuple[Floats, Floats]:
        question = Question(
            exactly=lambda terms: value(terms).enclose(),
            from_bounds=lambda totals: (totals.lower, totals.upper),
            enough=enough,
            passable=passable,
            width=aim,
        )
        lower, upper = self._spheres.answer(
            question, queries, np.empty((2, len(queries))), progress
        )
        return lower, upper

    def _margins(
        self, queries: Points, signs: NDArray[np.int8], aim: float
    ) -> tuple[Floats, Floats]:
        lower, upper = self._enclose(queries, aim, partial(_within, aim), partial(_within, np.inf))
        return np.where(signs > 0, lower, -upper), np.where(signs > 0, upper, -lower)

    def _exact_margins(self, queries: Points, signs: NDArray[np.int8]) -> list[Exact]:
        values = self._spheres.values(queries)
        return [f if sign > 0 else -f for f, sign in zip(values, signs.tolist(), strict=True)]


def _read_number(number: Any, name: str) -> Exact:
    try:
        return Exact(number)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _within(width: float, totals: Totals) -> NDArray[np.bool_]:
    lower, upper = totals.lower, totals.upper
    size = np.maximum(lower, -upper).clip(1, np.inf)
    return np.asarray(upper - lower <= width * size)


def _tight(totals: Totals) -> NDArray[np.bool_]:
    return np.asarray(totals.upper - totals.lower <= _TIGHT)


def _tight_or_dear(totals: Totals) -> NDArray[np.bool_]:
    wide = ~_tight(totals)
    few = (1 + totals.high.sum(axis=0))[wide].sum() <= _FEW_INFLUENCES
    return ~wide if few else _within(_LOOSEST, totals)


def _in_no_sphere(terms: Terms) -> bool:
    return formulas.total_influence(EXACT, terms[0] + terms[2], terms[1] + terms[3]) == 0


def _sign_shows(totals: Totals) -> NDArray[np.bool_]:
    return np.asarray((totals.low[0] >= totals.high[1]) | (totals.high[0] < totals.low[1]))


def _cover_shows(totals: Totals) -> NDArray[np.bool_]:
    return np.asarray((totals.high.sum(axis=0) == 0) | (totals.low.sum(axis=0) > 0))


_LABEL = Question(
    exactly=lambda terms: 1 if value(terms) >= 0 else -1,
    from_bounds=lambda totals: (totals.low[0] >= totals.high[1]).view(np.int8) * 2 - 1,
    enough=_sign_shows,
    passable=_sign_shows,
)
_UNCOVERED = Question(
    exactly=_in_no_sphere,
    from_bounds=lambda totals: totals.high.sum(axis=0) == 0,
    enough=_cover_shows,
    passable=_cover_shows,
)
