"""The bounds of Nock and Sebban's paper, and ours, set against a finite problem's true risks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from soi_verified.errors import InputError
from soi_verified.formulas import neighbors as formulas
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT
from soi_verified.oracle.points.checked import read_number, read_probability

if TYPE_CHECKING:
    from soi_verified.oracle.problem import FiniteProblem

MAX_CLASSES = 100_000


@dataclass(frozen=True)
class RiskBound:
    """The inequality `smaller ≤ larger`, which `claim` asserts under `hypotheses`.

    `unmet` lists those that fail. The sides are given even then, but nothing is promised of them.
    """

    claim: str
    name: str
    statement: str
    hypotheses: tuple[str, ...]
    unmet: tuple[str, ...]
    smaller: Exact
    larger: Exact

    @property
    def value(self) -> Exact:
        """The side that is the bound."""
        return self.smaller if self.claim.endswith("lower") else self.larger

    @property
    def applicable(self) -> bool:
        return not self.unmet

    @property
    def slack(self) -> Exact:
        return self.larger - self.smaller

    @property
    def holds(self) -> bool:
        return self.slack >= 0


_CLAIMS = {
    "lower": ("Thms 1–3", "P* ≤ P_S", ()),
    "cover-hart": ("Cover and Hart", "P_∞ ≤ CH", ()),
    "drakopoulos-max": ("Thm 1", "P_S ≤ CH + max δ", ("H",)),
    "drakopoulos-norm": ("Thm 2", "P_S ≤ CH + L·(1 − βP*)/√β", ("H'",)),
    "main": ("Thm 3", "P_S ≤ CH + δ_m·(1 − βP*)", ("H", "H*")),
    "two-classes": ("Cor 4", "P_S ≤ CH + δ_m·(1 − 2P*)", ("H", "c = 2")),
    "unconditional": ("Thm 3 without (H*)", "P_S ≤ CH + δ_m·(1 − βP*) + A", ("H",)),
    "bayes-lower": ("Thm 3 solved for P*", "bound ≤ P*", ("H",)),
}
_OURS = ("unconditional", "bayes-lower")

Sides = dict[str, tuple[Exact, Exact]]


def overall(problem: FiniteProblem) -> dict[str, RiskBound]:
    classes, bayes, risk = Exact(problem.classes), Exact(problem.bayes_risk), Exact(problem.risk)
    deviation = problem.bayes_deviation
    main = formulas.main_bound(classes, bayes, deviation)
    explained = risk if problem.hypotheses["H*"] else risk - problem.allowance
    # Only where (H) fails can the risk be too high to solve for. Then 0 is all that is known.
    least = _least_bayes_risk(classes, explained, deviation)
    sides = _shared_sides(bayes, risk, Exact(problem.asymptotic_risk), problem.class_deviations) | {
        "main": (risk, main),
        "two-classes": (risk, formulas.two_class_bound(EXACT, bayes, deviation)),
        "unconditional": (risk, main + problem.allowance),
        "bayes-lower": (least or Exact(0), bayes),
    }
    return _judged(problem, sides)


def local(problem: FiniteProblem, point: int) -> dict[str, RiskBound]:
    here = [Exact(a) for a in problem.probabilities[point]]
    bayes, risk = Exact(problem.local_bayes_risks[point]), Exact(problem.local_risks[point])
    asymptotic = formulas.local_risk(EXACT, here, here)
    return _judged(problem, _shared_sides(bayes, risk, asymptotic, problem.deviations[point]))


def bayes_interval(
    risk: Any, classes: int, deviation: Any, *, assume_covariance: bool = False
) -> tuple[Exact, Exact]:
    """The ends of an interval that holds P*, given P_S and the assumption (H).

    `deviation` must bound δᵢ(x) for every class and point. With `assume_covariance`, (H*) is
    assumed too, and it need bound only that of the Bayes class. Two classes always meet (H*).
    """
    count = read_number(classes, "the number of classes")
    if count.denominator != 1 or not 2 <= count <= MAX_CLASSES:
        raise InputError(f"the number of classes must be from 2 to {MAX_CLASSES:,}, not {classes}")
    explained = total = Exact(read_probability(risk, "the risk"))
    delta = Exact(read_probability(deviation, "δ"))
    if not assume_covariance and count > 2:
        minor = [delta] * (int(count) - 1)
        explained -= formulas.allowance_bound(EXACT, minor)
    least = _least_bayes_risk(Exact(count), explained, delta)
    if least is None:
        raise InputError(
            f"no problem with {classes} classes and δ = {deviation} that meets the assumptions "
            f"has a risk as high as {risk}"
        )
    return least, min(total, 1 / formulas.beta(Exact(count)))


def _least_bayes_risk(classes: Exact, risk: Exact, deviation: Exact) -> Exact | None:
    """None if the risk is above Thm 3's bound at every P*, so that the formula has no root."""
    try:
        return max(Exact(0), formulas.bayes_lower_bound(EXACT, classes, risk, deviation))
    except InputError:
        return None


def _shared_sides(
    bayes: Exact, risk: Exact, asymptotic: Exact, deviations: tuple[Exact, ...]
) -> Sides:
    """The bounds that have the same form at a point as overall."""
    classes, norm = Exact(len(deviations)), formulas.deviation_norm(EXACT, deviations)
    return {
        "lower": (bayes, risk),
        "cover-hart": (asymptotic, formulas.cover_hart(classes, bayes)),
        "drakopoulos-max": (risk, formulas.max_bound(classes, bayes, max(deviations))),
        "drakopoulos-norm": (risk, formulas.norm_bound(EXACT, classes, bayes, norm)),
    }


def _judged(problem: FiniteProblem, sides: Sides) -> dict[str, RiskBound]:
    truth = problem.hypotheses | {"c = 2": problem.classes == 2}
    bounds = {}
    for key, pair in sides.items():
        name, statement, hypotheses = _CLAIMS[key]
        claim = f"{'beyond' if key in _OURS else 'neighbors'}.{key}"
        unmet = tuple(hypothesis for hypothesis in hypotheses if not truth[hypothesis])
        bounds[claim] = RiskBound(claim, name, statement, hypotheses, unmet, *pair)
    return bounds
