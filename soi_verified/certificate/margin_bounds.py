"""The bounds that rest on margins and covering numbers, each at its best γ."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from flint import arb, ctx, fmpq

from soi_verified.certificate import forms
from soi_verified.certificate.margins import Margins, Objective
from soi_verified.certificate.rounding import BITS, round_up
from soi_verified.oracle.covering import Domain
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational, to_fraction


@dataclass(frozen=True)
class ErrorBound:
    """One bound on er_P, with its terms. Each `Decimal` is rounded up."""

    name: str
    claim: str
    formula: str
    """In terms of C = `log_cover` + `confidence`."""
    value: Decimal
    delta: Fraction
    gamma: Fraction
    margin_error: Fraction
    covering_numbers: dict[Fraction, int]
    """An upper bound on N(X, ρ) at each scale ρ that the formula asks for."""
    log_cover: Decimal
    confidence: Decimal
    samples_needed: int | None
    """Where the bound would meet the target if the margins kept their distribution."""

    @property
    def vacuous(self) -> bool:
        """Whether tossing a coin has as good a guarantee."""
        return self.value >= Fraction(1, 2)


class MarginBounds:
    """`lipschitz_bound` is R(Π) once the domain is rescaled to diameter 1."""

    def __init__(
        self, k: int, lipschitz_bound: Exact, domain: Domain, delta: fmpq, tilt: fmpq
    ) -> None:
        with ctx.workprec(BITS):
            self.setting = forms.Setting(k, _rational_above(lipschitz_bound), delta, domain)
        shapes = [
            forms.Explicit(self.setting),
            forms.ZeroError(self.setting),
            forms.Linear(self.setting, tilt),
            forms.RelativeEntropy(self.setting),
        ]
        self.forms = {form.key: form for form in shapes}

    def best(self, margins: Margins, gamma: fmpq | None, target: fmpq) -> dict[str, ErrorBound]:
        bounds: dict[str, ErrorBound] = {}
        with ctx.workprec(BITS):
            for key, form in self.forms.items():
                # The kl form comes last. It tries the others' γ too, so it is never above them.
                known = [rational(bound.gamma) for bound in bounds.values()]
                if bound := _best_bound(form, margins, gamma, known, target):
                    bounds[key] = bound
        return bounds

    def value(self, key: str, gamma: fmpq, error: fmpq, m: int) -> Decimal:
        with ctx.workprec(BITS):
            return _bound_value(self.forms[key], gamma, error, m)


def _best_bound(
    form: forms.Form, margins: Margins, fixed: fmpq | None, known: list[fmpq], target: fmpq
) -> ErrorBound | None:
    def search(objective: Objective) -> fmpq | None:
        gammas = [fixed] if fixed else []
        if not fixed:
            found = margins.candidates(objective, zero_error=form.needs_zero_error)
            gammas = [*found, *known] or [form.setting.k]
        errors = {g: margins.error_at_most(g) for g in gammas}
        allowed = [g for g in gammas if not (form.needs_zero_error and errors[g])]
        return min(allowed, key=lambda g: objective(g, errors[g]).mid(), default=None)

    if (gamma := search(lambda g, error: form.value(g, error, len(margins)))) is None:
        return None
    error = margins.error(gamma)
    later = search(lambda g, error: form.samples(g, error, target)) or gamma
    counts = {}

    def recorded(scale: fmpq) -> arb:
        counts[to_fraction(scale)] = form.setting.count(scale)
        return arb(form.setting.count(scale))

    return ErrorBound(
        name=form.name,
        claim=form.claim,
        formula=form.formula,
        value=_bound_value(form, gamma, error, len(margins)),
        delta=to_fraction(form.setting.delta),
        gamma=to_fraction(gamma),
        margin_error=to_fraction(error),
        log_cover=round_up(form.log_cover(gamma, recorded)),
        covering_numbers=counts,
        confidence=round_up(form.confidence(gamma)),
        samples_needed=forms.certified_samples(form, later, margins.error_at_most(later), target),
    )


def _bound_value(form: forms.Form, gamma: fmpq, error: fmpq, m: int) -> Decimal:
    value = round_up(form.value(gamma, error, m))
    # The kl form is a probability, and passes 1 only by rounding or for want of a larger λ.
    return min(value, Decimal(1)) if isinstance(form, forms.RelativeEntropy) else value


def _rational_above(lipschitz: Exact) -> fmpq:
    """A rational R ≥ R(Π), very near it, and with the same ⌊log₂ 2R⌋."""
    if lipschitz.is_rational and (value := rational(lipschitz)).height_bits() <= BITS:
        return value
    scale = 2**64
    while (above := math.ceil(lipschitz * scale)) >= scale << forms.dyadic_index(lipschitz):
        scale *= scale
    return fmpq(above, scale)
