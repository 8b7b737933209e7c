"""The bounds on the true error, run on balls, and the sample size at which each meets a target.

Arguments stay rational until the first logarithm, so the scale of each cover is exact. Floats
only steer: they choose λ, and any λ is valid.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Any

from flint import arb, fmpq

from soi_verified.formulas import covering as covers
from soi_verified.formulas import generalization as formulas
from soi_verified.kernel import balls
from soi_verified.oracle.covering import Domain
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.arithmetics import BallArithmetic

Covering = Callable[[fmpq], arb]

_LARGEST_TILT = 60.0  # e^−λ is then far below the digits that are shown.


class _RationalsAndBalls(BallArithmetic):
    def log(self, value: Any) -> arb:
        return arb(value).log()

    def exp(self, value: Any) -> arb:
        return arb(value).exp()


# The formulas are typed for one kind of number, and here they get two.
_OPS: Any = _RationalsAndBalls()


class Setting:
    """What all the bounds share. `lipschitz` is a rational R ≥ R(Π), on a domain of diameter 1."""

    def __init__(self, k: int, lipschitz: fmpq, delta: fmpq, domain: Domain) -> None:
        self.k: Any = fmpq(k)
        self.lipschitz: Any = lipschitz
        self.delta: Any = delta
        self.level = dyadic_index(Exact(lipschitz))
        self.alpha_k = formulas.square_weight(_OPS, self.k)
        self.delta_i = self.delta * formulas.square_weight(_OPS, fmpq(self.level))
        self.count = cache(lambda scale: domain.covering_number(domain.diameter * scale))
        self.complexity = cache(self._complexity)

    def covering(self, scale: fmpq) -> Any:
        return arb(self.count(scale))

    def _complexity(self, gamma: Any) -> Any:
        weights = self.alpha_k, self.delta_i
        return formulas.complexity(_OPS, self.k, self.lipschitz, gamma, *weights, self.covering)


class Form(ABC):
    """One bound, as a function of γ, the margin error and the size of the sample."""

    key: str
    name: str
    claim: str
    formula: str
    needs_zero_error = False

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @abstractmethod
    def value(self, gamma: fmpq, error: fmpq, m: int) -> arb: ...

    @abstractmethod
    def log_cover(self, gamma: fmpq, covering: Covering) -> arb:
        """ln M, the logarithm of the size of the cover of the class."""

    @abstractmethod
    def confidence(self, gamma: fmpq) -> arb:
        """What δ and the union bound add to ln M."""

    @abstractmethod
    def samples(self, gamma: fmpq, error: fmpq, target: fmpq) -> arb:
        """Where `value` falls to the target, as a real m. Infinite if it never does."""


class _PaperForm(Form):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        # The search tries each γ with several margin errors.
        self._epsilon_at = cache(lambda gamma, m: self._epsilon(gamma, fmpq(m), setting.covering))

    @abstractmethod
    def _epsilon(self, gamma: Any, m: Any, covering: Any) -> Any: ...

    def value(self, gamma: fmpq, error: Any, m: int) -> arb:
        return arb(formulas.margin_bound(error, self._epsilon_at(gamma, m)))

    def log_cover(self, gamma: Any, covering: Any) -> arb:
        s = self.setting
        return arb(covers.log_cover_size(_OPS, s.k, 2 * s.lipschitz, gamma, covering))

    def confidence(self, gamma: fmpq) -> arb:
        # With no cover to pay for, and m = 4 to cancel the factor 4/m, only this term is left.
        return arb(self._epsilon(gamma, fmpq(4), lambda _: 0))

    def samples(self, gamma: fmpq, error: Any, target: fmpq) -> arb:
        room = target - formulas.margin_bound(error, _OPS.constant(0))
        return _quotient(self.value(gamma, fmpq(0), 1), room)


class Explicit(_PaperForm):
    key, name, claim = "explicit", "Cor 5.2", "spheres.explicit"
    formula = "3·er^γ + 4C/m"

    def _epsilon(self, gamma: Any, m: Any, covering: Any) -> Any:
        s = self.setting
        level = formulas.dyadic_level(_OPS, s.lipschitz)
        return formulas.explicit_epsilon(_OPS, s.k, s.lipschitz, m, gamma, s.delta, level, covering)


class ZeroError(_PaperForm):
    key, name, claim = "zero_error", "Cor 5.3", "spheres.zero-error"
    formula = "4C/m, where er^γ = 0"
    needs_zero_error = True

    def _epsilon(self, gamma: Any, m: Any, covering: Any) -> Any:
        s = self.setting
        weights = s.alpha_k, s.delta_i
        return formulas.zero_error_bound(_OPS, s.k, s.lipschitz, m, gamma, *weights, covering)


class _OurForm(Form):
    claim = "beyond.generalization"

    def log_cover(self, gamma: Any, covering: Any) -> arb:
        s = self.setting
        return arb(formulas.log_class_size(_OPS, s.k, s.lipschitz, gamma, covering))

    def confidence(self, gamma: Any) -> arb:
        s = self.setting
        return arb(formulas.confidence_cost(_OPS, s.k, gamma, s.alpha_k, s.delta_i))


class Linear(_OurForm):
    key, name = "linear", "λ form"

    def __init__(self, setting: Setting, tilt: fmpq) -> None:
        super().__init__(setting)
        self.tilt: Any = tilt
        self.formula = f"(λ·er^γ + C/m)/(1 − e^−λ), with λ = {Exact(tilt):.15g}"

    def value(self, gamma: fmpq, error: fmpq, m: int) -> arb:
        return self._bound(error, self.setting.complexity(gamma), m)

    def samples(self, gamma: fmpq, error: fmpq, target: fmpq) -> arb:
        return _quotient(self.value(gamma, fmpq(0), 1), target - self._bound(error, fmpq(0), 1))

    def _bound(self, error: Any, complexity: Any, m: Any) -> arb:
        return arb(formulas.linear_bound(_OPS, error, complexity, m, self.tilt))


class RelativeEntropy(_OurForm):
    key, name = "kl", "kl form"
    formula = "the largest p with kl(er^γ ‖ p) ≤ C/m"

    def value(self, gamma: fmpq, error: fmpq, m: int) -> arb:
        if error == 1:
            return arb(1)
        complexity = self.setting.complexity(gamma)
        q, rate = float(error), float(complexity / m)

        def bound(tilt: float) -> arb:
            arguments: Any = error, complexity, m, arb(tilt)
            return arb(formulas.kl_bound(_OPS, *arguments))

        # The best λ at a bound p is the log of the odds ratio of p and q. Alternate the two.
        tilt = min(_LARGEST_TILT, rate / (1 - q) + math.sqrt(2 * rate / q) if q else math.inf)
        while q and q < (p := float(bound(tilt))) < 1:
            better = math.log(p * (1 - q) / (q * (1 - p)))
            if not 0 < better < tilt * (1 - 1e-5):
                break
            tilt = better
        return bound(tilt)

    def samples(self, gamma: fmpq, error: fmpq, target: fmpq) -> arb:
        if error >= target:
            return arb("inf")
        q: Any = error or fmpq(1, 2**200)  # The formula for kl is not defined at 0.
        return _quotient(self.setting.complexity(gamma), formulas.relative_entropy(_OPS, q, target))


def dyadic_index(lipschitz: Exact) -> int:
    """⌊log₂ 2R⌋, exactly, for R ≥ 1."""
    return math.floor(lipschitz).bit_length()


def certified_samples(form: Form, gamma: fmpq, error: fmpq, target: fmpq) -> int | None:
    """A sample size at which balls confirm that the bound is at most the target."""
    if not (estimate := form.samples(gamma, error, target)).is_finite():
        return None
    m = math.ceil(balls.rational(estimate.upper()))
    for spare in (0, m // 10**9 + 1, m // 10**3 + 1):
        if form.value(gamma, error, m + spare) <= target:
            return m + spare
    return None


def _quotient(cost: arb, room: Any) -> arb:
    return arb(cost / room) if room > 0 else arb("inf")
