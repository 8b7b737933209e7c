"""Certified bounds on a classifier's true error, from a labelled sample."""

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from soi_verified.certificate.counting import CountBound, count_bound
from soi_verified.certificate.domain import declare, is_own_domain
from soi_verified.certificate.margin_bounds import ErrorBound, MarginBounds
from soi_verified.certificate.margins import Margins
from soi_verified.certificate.membership import check_held_out, find_rows, repeats
from soi_verified.certificate.trials import read_trial
from soi_verified.errors import InputError
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.covering import Domain
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational, to_fraction
from soi_verified.oracle.points.checked import read_number
from soi_verified.oracle.spheres import SphereClassifier

_INDEPENDENT = "the sample's points were drawn independently from one distribution P"
_ASSUMED_BY = {
    "held_out": "the sample played no part in choosing the classifier or δ",
    "compression": "the metric, δ, the positive class, and that the prototypes would be rows of "
    "the sample were fixed before the sample was seen",
    "kl": "P lies in the domain, and the domain, the metric and δ were fixed before the sample "
    "was seen",
}
_MOST_PLACES = 400  # Enough for any float.


@dataclass(frozen=True)
class Certificate:
    """With probability at least 1 − `delta`, the true error is at most `value`."""

    bounds: dict[str, ErrorBound | CountBound]
    """Those that apply: "held_out" or "compression"; and with a domain "explicit" (Cor 5.2),
    "zero_error" (Cor 5.3, where er^γ can be 0), "linear" and "kl"."""
    delta: Fraction
    target: Fraction
    prototypes: int
    samples: int
    repeats: int
    """The rows that are the same as an earlier one. Each counts as a draw of its own."""
    domain: Domain | None = None
    lipschitz_bound: Exact | None = None
    """R(Π), once the domain is rescaled to diameter 1."""
    level: int | None = None
    """⌊log₂ 2R⌋."""
    _margins: tuple[Margins, MarginBounds] | None = field(default=None, repr=False, compare=False)

    @property
    def headline(self) -> str:
        """The key of the bound that is the certificate's value."""
        if "held_out" in self.bounds:
            return "held_out"
        offered = self.bounds.keys() & {"compression", "kl"}
        return min(sorted(offered), key=lambda key: self.bounds[key].value)

    @property
    def value(self) -> Decimal:
        return self.bounds[self.headline].value

    @property
    def vacuous(self) -> bool:
        return self.bounds[self.headline].vacuous

    @property
    def assumptions(self) -> tuple[str, ...]:
        again = f", and no repeated row ({self.repeats:,} here) is a copy" if self.repeats else ""
        others = (text for key, text in _ASSUMED_BY.items() if key in self.bounds)
        return _INDEPENDENT + again, *others

    @property
    def margins(self) -> NDArray[np.float64]:
        """Lower bounds on the margins b·f(x), in ascending order."""
        return self._with_domain()[0].ascending

    def projected(self, key: str, gamma: Any, margin_error: Any, samples: Any) -> Decimal:
        """What a margin bound would be with another γ, margin error and size of sample."""
        bounds = self._with_domain()[1]
        if not (form := bounds.forms.get(key)):
            raise InputError(f"the bound must be one of {', '.join(bounds.forms)}, not {key!r}")
        error, size = rational(margin_error), rational(samples)
        if not 0 <= error <= (0 if form.needs_zero_error else 1):
            raise InputError(f"{form.name} cannot have a margin error of {error}")
        if size < 1 or size.q != 1:
            raise InputError(f"the size of the sample must be a whole number from 1, not {size}")
        return bounds.value(key, _read_gamma(gamma, self.prototypes), error, int(size.p))

    def _with_domain(self) -> tuple[Margins, MarginBounds]:
        if self._margins is None:
            raise InputError("only a certificate with a domain has margins")
        return self._margins


def certify(
    model: Any,
    X: Any,
    y: Any,
    domain: Any = None,
    delta: Any = Fraction(1, 20),
    *,
    held_out: bool = False,
    gamma: Any = None,
    target: Any = Fraction(1, 10),
    tilt: Any = 2,
    progress: Progress = None,
) -> Certificate:
    """Bound the model's true error from the sample (X, y), in every way that applies.

    The model is a `SphereClassifier`, a fitted `SpheresOfInfluence`, or a `NearestNeighbor`.
    It needs prototypes that are rows of the sample, or a sample that is `held_out`, or a `domain`.

    `domain` is one (low, high) pair for all coordinates, a pair for each, or a set of points. A
    model on a finite space or a graph needs none. Under the Hamming metric it is a pair of whole
    numbers, or a string of symbols.

    Each margin bound takes its best γ unless `gamma` is given.
    `target` is the error to project sample sizes for, and `tilt` is the λ of the λ form.
    """
    delta, target = read_share(delta, "δ"), read_share(target, "the target")
    if not Fraction(1, 1000) <= read_number(tilt, "λ") <= 1000:
        raise InputError(f"λ must be from 0.001 to 1000, not {tilt}")
    trial = read_trial(model, X, y, held_out=held_out)
    k, m = len(trial.prototypes), len(trial.labels)
    gamma = None if gamma is None else _read_gamma(gamma, k)
    if held_out:
        check_held_out(trial.points, trial.prototypes, trial.seen)
    rows = (
        []
        if held_out
        else find_rows(trial.prototypes, trial.model.labels, trial.points, trial.labels)
    )
    spheres = trial.model if isinstance(trial.model, SphereClassifier) else None
    if not spheres and (domain is not None or not held_out):
        raise InputError("the nearest-neighbour rule needs a held-out sample, and takes no domain")
    space = None
    if spheres and (domain is not None or rows is None or is_own_domain(spheres.metric)):
        groups = {"prototypes": trial.prototypes, "sample": trial.points}
        space = declare(domain, spheres.metric, groups)
        if rows and len(rows) == m:
            rows = None  # No row is left to count errors on.

    # The least of two bounds is offered, so each has half of δ. A held-out one is always least.
    share = delta / 2 if rows and space is not None else delta
    bounds: dict[str, ErrorBound | CountBound] = {}
    if rows is not None:
        wrong = np.delete(
            trial.wrong(progress if space is None else None, any_order=bool(rows)), rows
        )
        counts = m, len(rows), int(wrong.sum())
        key = "held_out" if held_out else "compression"
        bounds[key] = count_bound(*counts, share, target, len(set(trial.model.labels.tolist())))
    shared = to_fraction(delta), to_fraction(target), k, m, repeats(trial.points)
    if not spheres or space is None:
        return Certificate(bounds, *shared)
    lipschitz = spheres.lipschitz_bound * space.diameter
    margins = Margins(spheres, trial.queries, trial.labels, progress)
    covered = MarginBounds(k, lipschitz, space, share, rational(tilt))
    bounds |= covered.best(margins, gamma, target)
    return Certificate(bounds, *shared, space, lipschitz, covered.setting.level, (margins, covered))


def read_share(value: Any, name: str) -> fmpq:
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
