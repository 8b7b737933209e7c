"""A certificate as text or JSON. Rounding keeps every bound a bound."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from soi_verified.cli.grid import print_grid
from soi_verified.oracle.certificate import Certificate, ErrorBound, round_up

_LARGEST_COUNT = 10**15


def document(certificate: Certificate) -> dict[str, Any]:
    return {
        "bound": _number(certificate.value),
        "vacuous": certificate.vacuous,
        "delta": _number(round_up(certificate.delta)),
        "target": _number(round_up(certificate.target)),
        "prototypes": certificate.prototypes,
        "samples": certificate.samples,
        "domain": str(certificate.domain),
        "diameter": str(certificate.domain.diameter),
        "lipschitz_bound": _number(round_up(certificate.lipschitz_bound)),
        "level": certificate.level,
        "margins": {name: float(value) for name, value in _margins(certificate).items()},
        "bounds": {key: _entry(bound) for key, bound in certificate.bounds.items()},
        "assumptions": certificate.assumptions,
    }


def show(certificate: Certificate) -> None:
    bounds = certificate.bounds.values()
    confidence = f"With probability at least 1 − {_short(certificate.delta)}"
    print(f"{confidence}, the true error is at most {_text(certificate.value)}.")
    if certificate.vacuous:
        print("That is vacuous: tossing a coin has an error of 0.5.")
    print()
    margins = (f"{name} {_text(value)}" for name, value in _margins(certificate).items())
    lipschitz = _text(round_up(certificate.lipschitz_bound))
    print_grid(
        [
            ["data", f"k = {certificate.prototypes:,} prototypes, m = {certificate.samples:,}"],
            ["domain", f"{certificate.domain}, of diameter {certificate.domain.diameter.evalf(6)}"],
            ["R(Π)", f"{lipschitz} at diameter 1, so ⌊log₂ 2R⌋ = {certificate.level}"],
            ["margins", ", ".join(margins)],
        ]
    )
    print()
    needed = f"m for {_short(certificate.target)}"
    rows = [["", "bound", "γ", "er^γ", "ln M", "confidence", needed, ""]]
    for bound in bounds:
        rows.append(
            [
                bound.name,
                _text(bound.value),
                _short(bound.gamma),
                f"{bound.margin_error * certificate.samples}/{certificate.samples}",
                _text(bound.log_cover),
                _text(bound.confidence),
                "never" if bound.samples_needed is None else _count(bound.samples_needed),
                "vacuous" if bound.vacuous else "",
            ]
        )
    print_grid(rows)
    print("\nWith C = ln M + confidence, and N the covering numbers at diameter 1:")
    for bound in bounds:
        print(f"  {bound.name} is {bound.formula}  (claim {bound.claim})")
        covers = bound.covering_numbers.items()
        print("   ", ", ".join(f"N({_text(round_up(r))}) ≤ {_count(n)}" for r, n in covers))
    print(
        f'"{needed}" is the size of sample that gives that bound, if the margins stay as they are.'
    )
    print("\nAssumed:")
    for assumption in certificate.assumptions:
        print(f"  - {assumption}")


def _entry(bound: ErrorBound) -> dict[str, Any]:
    return {
        "name": bound.name,
        "claim": bound.claim,
        "formula": bound.formula,
        "value": _number(bound.value),
        "vacuous": bound.vacuous,
        "gamma": float(bound.gamma),
        "margin_error": _number(round_up(bound.margin_error)),
        "log_cover": _number(bound.log_cover),
        "confidence": _number(bound.confidence),
        "covering_numbers": [
            {"scale": _number(round_up(scale)), "at_most": _number(count)}
            for scale, count in bound.covering_numbers.items()
        ],
        "samples_needed": bound.samples_needed and _number(bound.samples_needed),
    }


def _margins(certificate: Certificate) -> dict[str, Decimal]:
    """Rounded down."""
    margins = certificate.margins
    places = {"least": 0, "median": (len(margins) - 1) // 2, "greatest": -1}
    return {name: -round_up(-margins[place]) for name, place in places.items()}


def _number(value: Decimal | int) -> int | float | str:
    """Past the range of a float, text."""
    if isinstance(value, int):
        return value if value < _LARGEST_COUNT else _number(round_up(value))
    return float(value) if abs(value.adjusted()) < 300 else str(value)


def _count(value: int) -> str:
    return f"{value:,}" if value < _LARGEST_COUNT else _text(round_up(value))


def _text(value: Decimal) -> str:
    number = _number(value)
    return f"{number:,.6g}" if isinstance(number, float) else str(number).lower()


def _short(value: Fraction) -> str:
    """A number that the user gave, or a γ of six digits: exactly."""
    return _text(round_up(value)) if round_up(value) == value else str(value)
