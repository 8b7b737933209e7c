"""A certificate as text or JSON. Rounding keeps every bound a bound."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from soi_verified.certificate.api import Certificate
from soi_verified.certificate.counting import CountBound
from soi_verified.certificate.margin_bounds import ErrorBound
from soi_verified.certificate.rounding import round_up
from soi_verified.cli.output.figures import as_number, as_text, print_grid

_LARGEST_COUNT = 10**15


def document(certificate: Certificate) -> dict[str, Any]:
    entries = {
        "bound": as_number(certificate.value),
        "headline": certificate.headline,
        "vacuous": certificate.vacuous,
        "delta": as_number(round_up(certificate.delta)),
        "target": as_number(round_up(certificate.target)),
        "prototypes": certificate.prototypes,
        "samples": certificate.samples,
        "repeats": certificate.repeats,
        "bounds": {key: _entry(bound) for key, bound in certificate.bounds.items()},
        "assumptions": certificate.assumptions,
    }
    if certificate.domain is None:
        return entries
    return entries | {
        "domain": str(certificate.domain),
        "diameter": str(certificate.domain.diameter),
        "lipschitz_bound": as_number(round_up(certificate.lipschitz_bound)),
        "level": certificate.level,
        "margins": {name: as_number(value) for name, value in _margins(certificate).items()},
    }


def show(certificate: Certificate) -> None:
    confidence = f"With probability at least 1 − {_short(certificate.delta)}"
    print(f"{confidence}, the true error is at most {as_text(certificate.value)}.")
    if certificate.vacuous:
        print("That is vacuous: guessing the class does as well.")
    print()
    rows = [["data", f"k = {certificate.prototypes:,} prototypes, m = {certificate.samples:,}"]]
    if (domain := certificate.domain) is not None:
        margins = (f"{name} {as_text(value)}" for name, value in _margins(certificate).items())
        lipschitz = as_text(round_up(certificate.lipschitz_bound))
        rows += [
            ["domain", f"{domain}, of diameter {domain.diameter.evalf(6)}"],
            ["R(Π)", f"{lipschitz} at diameter 1, so ⌊log₂ 2R⌋ = {certificate.level}"],
            ["margins", ", ".join(margins)],
        ]
    if (share := certificate.bounds[certificate.headline].delta) != certificate.delta:
        rows.append(["δ", f"{_short(share)} for each bound, which pays for taking the least"])
    print_grid(rows)
    needed, bounds = f"m for {_short(certificate.target)}", certificate.bounds.values()
    for bound in bounds:
        if isinstance(bound, CountBound):
            row = [bound.name, as_text(bound.value), f"{bound.errors}/{bound.trials}", *_end(bound)]
            print()
            print_grid([["", "bound", "errors e", needed, ""], row])
            print(f"\nThat is {bound.formula}  (claim {bound.claim})")
    if covered := [bound for bound in bounds if isinstance(bound, ErrorBound)]:
        _show_margin_bounds(covered, certificate.samples, needed)
    same = "errors" if domain is None else "margins"
    print(
        f'"{needed}" is the size of sample that gives that bound, if the {same} stay as they are.'
    )
    print("\nAssumed:")
    for assumption in certificate.assumptions:
        print(f"  - {assumption}")


def _show_margin_bounds(bounds: list[ErrorBound], m: int, needed: str) -> None:
    rows = [["", "bound", "γ", "er^γ", "ln M", "confidence", needed, ""]]
    for bound in bounds:
        margin = _short(bound.gamma), f"{bound.margin_error * m}/{m}"
        terms = as_text(bound.log_cover), as_text(bound.confidence)
        rows.append([bound.name, as_text(bound.value), *margin, *terms, *_end(bound)])
    print()
    print_grid(rows)
    print("\nWith C = ln M + confidence, and N the covering numbers at diameter 1:")
    for bound in bounds:
        print(f"  {bound.name} is {bound.formula}  (claim {bound.claim})")
        covers = bound.covering_numbers.items()
        print("   ", ", ".join(f"N({as_text(round_up(r))}) ≤ {_count(n)}" for r, n in covers))


def _end(bound: ErrorBound | CountBound) -> tuple[str, str]:
    needed = "never" if bound.samples_needed is None else _count(bound.samples_needed)
    return needed, "vacuous" if bound.vacuous else ""


def _entry(bound: ErrorBound | CountBound) -> dict[str, Any]:
    entry = {
        "name": bound.name,
        "claim": bound.claim,
        "formula": bound.formula,
        "value": as_number(bound.value),
        "delta": as_number(round_up(bound.delta)),
        "vacuous": bound.vacuous,
        "samples_needed": bound.samples_needed and _json_count(bound.samples_needed),
    }
    if isinstance(bound, CountBound):
        return entry | {"errors": bound.errors, "trials": bound.trials}
    return entry | {
        "gamma": float(bound.gamma),
        "margin_error": as_number(round_up(bound.margin_error)),
        "log_cover": as_number(bound.log_cover),
        "confidence": as_number(bound.confidence),
        "covering_numbers": [
            {"scale": as_number(round_up(scale)), "at_most": _json_count(count)}
            for scale, count in bound.covering_numbers.items()
        ],
    }


def _margins(certificate: Certificate) -> dict[str, Decimal]:
    """Rounded down."""
    margins = certificate.margins
    places = {"least": 0, "median": (len(margins) - 1) // 2, "greatest": -1}
    return {name: -round_up(-margins[place]) for name, place in places.items()}


def _json_count(value: int) -> int | float | str:
    return value if value < _LARGEST_COUNT else as_number(round_up(value))


def _count(value: int) -> str:
    return f"{value:,}" if value < _LARGEST_COUNT else as_text(round_up(value))


def _short(value: Fraction) -> str:
    """A number that the user gave, or a γ of six digits: exactly."""
    return as_text(round_up(value)) if round_up(value) == value else str(value)
