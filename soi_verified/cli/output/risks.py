"""A finite problem's risks and bounds, as text or JSON."""

from contextlib import suppress
from typing import Any

from soi_verified.certificate.rounding import round_up
from soi_verified.cli.output.figures import as_number, print_grid
from soi_verified.errors import InputError
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.problem_bounds import RiskBound, bayes_interval

_MOST_POINTS = 20
_LONGEST = 20
_FIGURES = {
    "bayes_risk": ("P*", "the Bayes risk"),
    "risk": ("P_S", "the nearest-neighbour risk, with the sample's labels averaged over"),
    "labelled_risk": ("", "the same with the labels as given, which the bounds do not cover"),
    "asymptotic_risk": ("P_∞", "the same with an infinite sample"),
    "bayes_deviation": ("δ_m", "the largest deviation of a Bayes class"),
    "deviation_norm": ("L", "the norm of the classes' largest deviations"),
    "covariance": ("∫Cov", "the integral in (H*)"),
    "allowance": ("A", "what Thm 3 adds to do without (H*)"),
}


def document(problem: FiniteProblem) -> dict[str, Any]:
    return {
        "classes": problem.classes,
        **{name: _number(getattr(problem, name)) for name in _FIGURES},
        "class_deviations": list(map(_number, problem.class_deviations)),
        "hypotheses": problem.hypotheses,
        "failures": problem.failures,
        "bounds": list(map(_entry, problem.bounds.values())),
        "points": [
            {
                "nearest": problem.nearest[x],
                "distance": _number(problem.distances[x]),
                "bayes_class": problem.bayes_classes[x],
                "bayes_risk": _number(problem.local_bayes_risks[x]),
                "risk": _number(problem.local_risks[x]),
                "deviations": list(map(_number, problem.deviations[x])),
            }
            for x in range(len(problem))
        ],
    }


def show(problem: FiniteProblem) -> None:
    sizes = f"{len(problem):,} points, {len(problem.sample):,} in the sample"
    print(f"{sizes}, {problem.classes} classes\n")
    values = {name: getattr(problem, name) for name in _FIGURES}
    print_grid(
        [
            [symbol, _text(values[name]), meaning]
            for name, (symbol, meaning) in _FIGURES.items()
            if values[name] is not None
        ]
    )
    print()
    for name, holds in problem.hypotheses.items():
        print(f"({name})".ljust(5), "holds" if holds else f"fails: {problem.failures[name]}")
    print()
    rows = [["", "statement", "bound", "slack", "claim"]]
    for bound in problem.bounds.values():
        figures = [_text(bound.value), _text(bound.slack)]
        if not bound.applicable:
            needs = (name if "=" in name else f"({name})" for name in bound.unmet)
            figures = ["not applicable", f"needs {', '.join(needs)}"]
        rows.append([bound.name, bound.statement, *figures, bound.claim])
    print_grid(rows)
    print("CH = 2P* − βP*², and β = c/(c − 1).\n")
    rows = [["point", "nearest", "Bayes class", "P*(x)", "P_S(x)", "δᵢ(x)"]]
    for x in range(min(len(problem), _MOST_POINTS)):
        indices = x, problem.nearest[x], problem.bayes_classes[x]
        risks = problem.local_bayes_risks[x], problem.local_risks[x]
        deviations = ", ".join(map(_brief, problem.deviations[x]))
        rows.append([*map(str, indices), *map(_brief, risks), deviations])
    print_grid(rows)
    if len(problem) > _MOST_POINTS:
        print(f"--json lists all {len(problem):,} points.")


def intervals(risk: str, classes: int, delta: str) -> list[dict[str, Any]]:
    """The interval under (H), and the narrower one under (H*) too, if a problem can meet both."""
    every_class = f"(H), with δᵢ(x) ≤ {delta} for every class and point"
    found = [(every_class, bayes_interval(risk, classes, delta))]
    if classes > 2:
        bayes_class = f"(H*), and (H) with δ_m(x) ≤ {delta} for the Bayes class of every point"
        with suppress(InputError):
            found += [(bayes_class, bayes_interval(risk, classes, delta, assume_covariance=True))]
    return [
        {
            "assumes": assumes,
            "claim": "beyond.bayes-lower",
            "lower": as_number(-round_up(-lower)),
            "upper": as_number(round_up(upper)),
            "exact": [str(lower), str(upper)],
        }
        for assumes, (lower, upper) in found
    ]


def show_intervals(found: list[dict[str, Any]]) -> None:
    for interval in found:
        print("{lower} ≤ P* ≤ {upper}, assuming {assumes}".format(**interval))
    print(f"No sample can confirm these assumptions. The claim is {found[0]['claim']}.")


def _entry(bound: RiskBound) -> dict[str, Any]:
    return {
        "claim": bound.claim,
        "name": bound.name,
        "statement": bound.statement,
        "hypotheses": bound.hypotheses,
        "applicable": bound.applicable,
        "value": _number(bound.value) if bound.applicable else None,
        "slack": _number(bound.slack) if bound.applicable else None,
    }


def _number(value: Any) -> dict[str, Any] | None:
    if value is None:
        return None
    # A distance may be too large for a float, and JSON has no infinity.
    nearest = float(number := Exact(value))
    return {"exact": str(number), "float": nearest if abs(nearest) < float("inf") else None}


def _brief(value: Any) -> str:
    exact = str(number := Exact(value))
    return exact if len(exact) <= _LONGEST else f"≈ {number.evalf(6)}"


def _text(value: Any) -> str:
    brief = _brief(value)
    if brief.startswith("≈") or brief.lstrip("-").isdigit():
        return brief
    decimal = str(Exact(value).evalf(6))
    return f"{brief} {'=' if Exact(decimal) == value else '≈'} {decimal}"
