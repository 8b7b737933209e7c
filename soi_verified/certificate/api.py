"""Certified bounds on the true error of a sphere classifier, from a labelled sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from soi_verified.certificate import forms
from soi_verified.certificate.domain import declare
from soi_verified.certificate.margins import Margins, Objective
from soi_verified.errors import InputError
from soi_verified.oracle.covering import Domain, upper_end
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational, to_fraction
from soi_verified.oracle.points.checked import read_number
from soi_verified.oracle.points.labels import read_signs
from soi_verified.oracle.spheres import SphereClassifier

ASSUMPTIONS = (
    "the sample's points were drawn independently from one distribution P",
    "P lies in the domain, and the domain, the metric and δ were fixed before the sample was seen",
)
_BITS = 128
_MOST_PLACES = 400  # Enough for any float.


@dataclass(frozen=True)
class ErrorBound:
    """One bound on er_P, with its terms. Each `Decimal` is rounded up."""

    name: str
    claim: str
    formula: str
    """In terms of C = `log_cover` + `confidence`."""
    value: Decimal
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


@dataclass(frozen=True)
class Certificate:
    """With probability at least 1 − `delta`, the true error is at most `value`."""

    bounds: dict[str, ErrorBound]
    """By "explicit" (Cor 5.2), "zero_error" (Cor 5.3, where it applies), "linear" and "kl"."""
    delta: Fraction
    target: Fraction
    prototypes: int
    samples: int
    domain: Domain
    lipschitz_bound: Exact
    """R(Π), once the domain is rescaled to diameter 1."""
    level: int
    """⌊log₂ 2R⌋."""
    _margins: Margins = field(repr=False, compare=False)
    _forms: dict[str, forms.Form] = field(repr=False, compare=False)
    assumptions: tuple[str, ...] = ASSUMPTIONS

    @property
    def value(self) -> Decimal:
        """The kl form. It is the least of the bounds on every sample, so nothing is chosen."""
        return self.bounds["kl"].value

    @property
    def vacuous(self) -> bool:
        return self.bounds["kl"].vacuous

    @property
    def margins(self) -> NDArray[np.float64]:
        """Lower bounds on the margins b·f(x), in ascending order."""
        return self._margins.ascending

    def projected(self, key: str, gamma: Any, margin_error: Any, samples: Any) -> Decimal:
        """What one of the bounds would be with another γ, margin error and size of sample."""
        if key not in self._forms:
            raise InputError(f"the bound must be one of {', '.join(self._forms)}, not {key!r}")
        error, size = rational(margin_error), rational(samples)
        if not 0 <= error <= (0 if self._forms[key].needs_zero_error else 1):
            raise InputError(f"{self._forms[key].name} cannot have a margin error of {error}")
        if size < 1 or size.q != 1:
            raise InputError(f"the size of the sample must be a whole number from 1, not {size}")
        with ctx.workprec(_BITS):
            gamma = _read_gamma(gamma, self.prototypes)
            return _bound_value(self._forms[key], gamma, error, int(size.p))


def certify(
    model: SphereClassifier,
    X: Any,
    y: Any,
    domain: Any = None,
    delta: Any = Fraction(1, 20),
    *,
    gamma: Any = None,
    target: Any = Fraction(1, 10),
    tilt: Any = 2,
    progress: Callable[[int], None] | None = None,
) -> Certificate:
    """Bound the model's true error from the sample (X, y). Its prototypes may come from the sample.

    `domain` is one (low, high) pair for all coordinates, a pair for each, or a set of points. A
    model on a finite space or a graph needs none. Under the Hamming metric it is a pair of whole
    numbers, or a string of symbols.

    Each bound takes its best γ unless `gamma` is given.
    `target` is the error to project sample sizes for, and `tilt` is the λ of the λ form.
    """
    k = len(model.labels)
    delta, target = _read_share(delta, "δ"), _read_share(target, "the target")
    gamma = None if gamma is None else _read_gamma(gamma, k)
    if not Fraction(1, 1000) <= read_number(tilt, "λ") <= 1000:
        raise InputError(f"λ must be from 0.001 to 1000, not {tilt}")
    prototypes = model.prototypes
    points = model.metric.read(X, "sample points", prototypes)
    labels = read_signs(y, len(points), "sample points")
    space = declare(domain, model.metric, {"prototypes": prototypes, "sample": points})
    lipschitz = model.lipschitz_bound * space.diameter
    # A graph has read its nodes as indices, which it would not read again.
    sample = np.fromiter(X, object) if isinstance(model.metric, Graph) else points
    margins = Margins(model, sample, labels, progress)

    with ctx.workprec(_BITS):
        setting = forms.Setting(k, _rational_above(lipschitz), delta, space)
        shapes = [
            forms.Explicit(setting),
            forms.ZeroError(setting),
            forms.Linear(setting, rational(tilt)),
            forms.RelativeEntropy(setting),
        ]
        bounds: dict[str, ErrorBound] = {}
        for form in shapes:
            # The kl form comes last. It tries the others' γ too, so it is never above them.
            known = [rational(bound.gamma) for bound in bounds.values()]
            if bound := _best_bound(form, margins, gamma, known, target):
                bounds[form.key] = bound
    return Certificate(
        bounds=bounds,
        delta=to_fraction(delta),
        target=to_fraction(target),
        prototypes=k,
        samples=len(labels),
        domain=space,
        lipschitz_bound=lipschitz,
        level=setting.level,
        _margins=margins,
        _forms={form.key: form for form in shapes},
    )


def round_up(value: Any) -> Decimal:
    """Any exact number, rounded up to six digits."""
    if isinstance(value, Exact) and not value.is_rational:
        bits = _BITS
        while (ball := value.ball(bits)).rel_accuracy_bits() < _BITS // 2:
            bits *= 2
        with ctx.workprec(_BITS):
            value = upper_end(ball)
    context = Context(prec=6, rounding=ROUND_CEILING, Emax=MAX_EMAX, Emin=MIN_EMIN)
    number = rational(value)
    if (bits := number.p.bit_length() - number.q.bit_length()) < 1000:
        return context.divide(int(number.p), int(number.q))
    # Decimal is slow to read a covering number of a million digits, so drop most of them first.
    spare = bits * 30102 // 100000 - 20
    return context.scaleb(int((number / fmpq(10) ** spare).ceil()), spare)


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
        gamma=to_fraction(gamma),
        margin_error=to_fraction(error),
        log_cover=round_up(upper_end(form.log_cover(gamma, recorded))),
        covering_numbers=counts,
        confidence=round_up(upper_end(form.confidence(gamma))),
        samples_needed=forms.certified_samples(form, later, margins.error_at_most(later), target),
    )


def _bound_value(form: forms.Form, gamma: fmpq, error: fmpq, m: int) -> Decimal:
    value = round_up(upper_end(form.value(gamma, error, m)))
    # The kl form is a probability, and passes 1 only by rounding or for want of a larger λ.
    return min(value, Decimal(1)) if isinstance(form, forms.RelativeEntropy) else value


def _rational_above(lipschitz: Exact) -> fmpq:
    """A rational R ≥ R(Π), very near it, and with the same ⌊log₂ 2R⌋."""
    if lipschitz.is_rational and (value := rational(lipschitz)).height_bits() <= _BITS:
        return value
    scale = 2**64
    while (above := math.ceil(lipschitz * scale)) >= scale << forms.dyadic_index(lipschitz):
        scale *= scale
    return fmpq(above, scale)


def _read_share(value: Any, name: str) -> fmpq:
    if not 0 < read_number(value, name) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return _read_moderate(value, name)


def _read_gamma(value: Any, k: int) -> fmpq:
    if not 0 < read_number(value, "γ") <= k:
        raise InputError(f"γ must be above 0 and at most k = {k}, not {value}")
    return _read_moderate(value, "γ")


def _read_moderate(value: Any, name: str) -> fmpq:
    if (number := rational(value)).q > 10**_MOST_PLACES:
        raise InputError(f"{name} may have at most {_MOST_PLACES} decimal places")
    return number
