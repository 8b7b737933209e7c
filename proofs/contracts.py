"""Contracts on the code of `formulas`, which CrossHair checks by running it on symbolic integers.

This shares no term, rule or printer with the kernel. Any finitely many rationals have a common
denominator, so integers over one `unit` stand for all of them.
"""

from collections.abc import Callable
from typing import Any

from soi_verified.certificate import forms
from soi_verified.formulas import neighbors, spheres
from soi_verified.formulas.arithmetic import OnSequences
from soi_verified.ledger.result import UNFINISHED, Check, Evidence

# Far above the need, so that only a contract that is stuck meets it.
_SECONDS = 120.0


class Ratio:
    """A fraction that is never reduced, since CrossHair cannot see through a gcd."""

    def __init__(self, top: int, bottom: int = 1) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, value: "Ratio | int") -> "Ratio":
        other = _ratio(value)
        if self.bottom is other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, value: "Ratio | int") -> "Ratio":
        other = _ratio(value)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        if other.top <= 0:
            raise ArithmeticError("a divisor is not positive")
        if self.bottom is other.bottom:
            return Ratio(self.top, other.top)
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: "Ratio | int") -> "Ratio":
        return self + -other

    def __rsub__(self, other: int) -> "Ratio":
        return -self + other

    def __pow__(self, exponent: int) -> "Ratio":
        return Ratio(self.top**exponent, self.bottom**exponent)

    def __abs__(self) -> "Ratio":
        return Ratio(abs(self.top), self.bottom)

    def __le__(self, other: "Ratio | int") -> bool:
        return (self - other).top <= 0

    def __ge__(self, other: "Ratio | int") -> bool:
        return (self - other).top >= 0

    __radd__, __rmul__ = __add__, __mul__


def _ratio(value: Ratio | int) -> Ratio:
    return value if isinstance(value, Ratio) else Ratio(value)


class _Ratios(OnSequences[Any]):
    def constant(self, value: int) -> Ratio:
        return Ratio(value)

    def max(self, left: Ratio, right: Ratio) -> Ratio:
        return left if left >= right else right


class _WithoutMax(_Ratios):
    """The planted fault: with this, the hinge lets negative numbers through."""

    def max(self, left: Ratio, right: Ratio) -> Ratio:
        return left


# They have only the operations that the contracts reach.
RATIOS: Any = _Ratios()  # type: ignore[abstract]
_FAULTY: Any = _WithoutMax()  # type: ignore[abstract]


def _over(top: int, unit: int) -> Any:
    return Ratio(top, unit)


def _in_unit_interval(ops: Any, distance: int, radius: int, unit: int) -> bool:
    influence: Any = spheres.influence(ops, _over(distance, unit), _over(radius, unit))
    return bool(0 <= influence <= 1)


def influence_range(distance: int, radius: int, unit: int) -> bool:
    """0 ≤ s ≤ 1, for every rational distance and radius

    pre: distance >= 0 and radius > 0 and unit > 0
    post: _
    """
    return _in_unit_interval(RATIOS, distance, radius, unit)


def planted_fault(distance: int, radius: int, unit: int) -> bool:
    """0 ≤ s ≤ 1 must fail when a fault is planted in the hinge

    pre: distance >= 0 and radius > 0 and unit > 0
    post: _
    """
    return _in_unit_interval(_FAULTY, distance, radius, unit)


def hinge_lipschitz(left: int, right: int, unit: int) -> bool:
    """|[a]₊ − [b]₊| ≤ |a − b|, for all rationals

    pre: unit > 0
    post: _
    """
    a, b = _over(left, unit), _over(right, unit)
    return bool(abs(spheres.hinge(RATIOS, a) - spheres.hinge(RATIOS, b)) <= abs(a - b))


def discriminant_range(d1: int, d2: int, d3: int, r1: int, r2: int, r3: int, unit: int) -> bool:
    """|f| ≤ k, for k = 3 and all rational distances and radii

    pre: d1 >= 0 and d2 >= 0 and d3 >= 0
    pre: r1 > 0 and r2 > 0 and r3 > 0 and unit > 0
    post: _
    """
    distances = [_over(d, unit) for d in (d1, d2, d3)]
    radii = [_over(r, unit) for r in (r1, r2, r3)]
    f = spheres.discriminant(RATIOS, distances[:2], radii[:2], distances[2:], radii[2:])
    return bool(-3 <= f <= 3)


def two_class_risk(here: int, neighbor: int, unit: int) -> bool:
    """P*(x) ≤ P_S(x) ≤ Cor 4's bound, at a point with any rational class probabilities

    pre: 0 <= here <= unit and 0 <= neighbor <= unit and unit > 0
    post: _
    """
    a, b = ([_over(first, unit), _over(unit - first, unit)] for first in (here, neighbor))
    bayes, risk = neighbors.local_bayes_risk(RATIOS, a), neighbors.local_risk(RATIOS, a, b)
    deviation = a[0] - b[0] if here >= neighbor else b[0] - a[0]
    return bool(bayes <= risk <= neighbors.two_class_bound(RATIOS, bayes, deviation))


def dyadic_interval(lipschitz: int) -> bool:
    """2^(i−1) ≤ R < 2^i at the oracle's index i, for every integer R in [1, 2³²)

    pre: 1 <= lipschitz < 2**32
    post: _
    """
    index = forms.dyadic_index(lipschitz)  # type: ignore[arg-type]
    # The search gives the exponent a concrete value on each path.
    level = next(i for i in range(34) if i == index)
    return bool(2**level <= 2 * lipschitz < 2 ** (level + 1))


def confirmed(contract: Callable[..., bool]) -> Check:
    """Passes only on "Confirmed over all paths"."""
    return lambda _: _analyze(contract, "CONFIRMED")


def broken(contract: Callable[..., bool]) -> Check:
    """Passes only if CrossHair has a counterexample, which shows that it can fail a contract."""
    return lambda _: _analyze(contract, "POST_FAIL")


def _analyze(contract: Callable[..., bool], wanted: str) -> Evidence:
    from crosshair.core_and_libs import analyze_function, run_checkables
    from crosshair.options import AnalysisKind, AnalysisOptionSet

    options = AnalysisOptionSet(
        analysis_kind=[AnalysisKind.PEP316],
        per_condition_timeout=_SECONDS,
        per_path_timeout=_SECONDS,
    )
    [answer] = run_checkables(analyze_function(contract, options))
    statement, state = str(contract.__doc__).partition("\n")[0], answer.state.name
    return Evidence(
        UNFINISHED if state == "CANNOT_CONFIRM" else "CrossHair",
        state == wanted,
        f"{statement}: {answer.message}",
        {"contract": contract.__name__},
    )
