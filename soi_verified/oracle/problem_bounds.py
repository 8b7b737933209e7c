"""The bounds of Nock and Sebban's paper, and ours, set against a finite problem's true risks."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from soi_verified.errors import InputError
from soi_verified.formulas import neighbors as formulas
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import EXACT
from soi_verified.oracle.points.checked import read_number, read_probability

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
    value: Exact
    """The side that is the bound."""

    @property
    def applicable(self) -> bool:
        return not self.unmet

    @property
    def slack(self) -> Exact:
        return self.larger - self.smaller

    @property
    def holds(self) -> bool:
        return self.slack >= 0


class Statement(NamedTuple):
    name: str
    text: str
    hypotheses: tuple[str, ...] = ()
    from_below: bool = False


_STATEMENTS = {
    "neighbors.lower": Statement("Thms 1–3", "P* ≤ P_S", from_below=True),
    "neighbors.cover-hart": Statement("Cover and Hart", "P_∞ ≤ CH"),
    "neighbors.drakopoulos-max": Statement("Thm 1", "P_S ≤ CH + max δ", ("H",)),
    "neighbors.drakopoulos-norm": Statement("Thm 2", "P_S ≤ CH + L·(1 − βP*)/√β", ("H'",)),
    "neighbors.main": Statement("Thm 3", "P_S ≤ CH + δ_m·(1 − βP*)", ("H", "H*")),
    "neighbors.two-classes": Statement("Cor 4", "P_S ≤ CH + δ_m·(1 − 2P*)", ("H", "c = 2")),
    "beyond.unconditional": Statement("Thm 3 without (H*)", "P_S ≤ CH + δ_m·(1 − βP*) + A", ("H",)),
    "beyond.bayes-lower": Statement("Thm 3 solved for P*", "bound ≤ P*", ("H",), from_below=True),
}

Sides = dict[str, tuple[Exact, Exact]]
"""By claim, the smaller side and the larger."""


def main_sides(
    classes: Exact, bayes: Exact, risk: Exact, deviation: Exact, allowance: Exact, *, covaries: bool
) -> Sides:
    """Thm 3 and what follows from it. `covaries` says whether (H*) holds."""
    main = formulas.main_bound(classes, bayes, deviation)
    # Only where (H) fails can the risk be too high to solve for. Then 0 is all that is known.
    least = _least_bayes_risk(classes, risk if covaries else risk - allowance, deviation)
    return {
        "neighbors.main": (risk, main),
        "neighbors.two-classes": (risk, formulas.two_class_bound(EXACT, bayes, deviation)),
        "beyond.unconditional": (risk, main + allowance),
        "beyond.bayes-lower": (least or Exact(0), bayes),
    }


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


def shared_sides(
    bayes: Exact, risk: Exact, asymptotic: Exact, deviations: tuple[Exact, ...]
) -> Sides:
    """The bounds that have the same form at a point as overall."""
    classes, norm = Exact(len(deviations)), formulas.deviation_norm(EXACT, deviations)
    return {
        "neighbors.lower": (bayes, risk),
        "neighbors.cover-hart": (asymptotic, formulas.cover_hart(classes, bayes)),
        "neighbors.drakopoulos-max": (risk, formulas.max_bound(classes, bayes, max(deviations))),
        "neighbors.drakopoulos-norm": (risk, formulas.norm_bound(EXACT, classes, bayes, norm)),
    }


def judged(sides: Sides, truth: dict[str, bool]) -> dict[str, RiskBound]:
    """`truth` says which hypotheses hold."""
    bounds = {}
    for claim, (smaller, larger) in sides.items():
        name, text, hypotheses, from_below = _STATEMENTS[claim]
        unmet = tuple(hypothesis for hypothesis in hypotheses if not truth[hypothesis])
        value = smaller if from_below else larger
        bounds[claim] = RiskBound(claim, name, text, hypotheses, unmet, smaller, larger, value)
    return bounds
