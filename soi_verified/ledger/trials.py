"""Property tests: a claim's own statement, evaluated on random examples from the oracle."""

from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import strategies as st

from soi_verified.kernel.terms import Term
from soi_verified.language.evaluate import Undecided
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.example import Example
from soi_verified.ledger.notation import symbols_in
from soi_verified.ledger.result import Evidence, Options
from soi_verified.testing.draw import Draw

# Examples meet the hypotheses by construction. Checking the first few guards the construction.
_CHECKED_IN_FULL = 3
_MOST_TIES = 20


class _Violation(Exception):
    pass


def run_trials(claim: Claim, draw_example: Callable[[Draw], Example], options: Options) -> Evidence:
    outcomes: list[bool | None] = []
    slacks: list[float] = []
    gaps, symbols = list(_gaps(claim.goal)), symbols_in(*claim.hypotheses, claim.shows)

    @hypothesis.seed(options.seed)
    @hypothesis.settings(
        max_examples=options.examples,
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(st.data())
    def trial(data: st.DataObject) -> None:
        example = draw_example(Draw(data))
        outcomes.append(example.holds(claim.goal))
        in_full = len(outcomes) <= _CHECKED_IN_FULL or outcomes[-1] is False
        if in_full and any(example.holds(given) is False for given in claim.hypotheses):
            raise _Violation(f"an example breaks a hypothesis: {example.describe(symbols)}")
        if outcomes[-1] is False:
            raise _Violation(f"fails at {example.describe(symbols)}")
        seen = [slack for gap in gaps if (slack := _approximate(example, gap)) is not None]
        slacks.extend(seen)
        if positive := [slack for slack in seen if slack > 0]:
            hypothesis.target(-min(positive))

    try:
        trial()
    except _Violation as violation:
        return Evidence("property test", False, str(violation), {"seed": options.seed})
    return _summary(outcomes, slacks, options)


def _gaps(formula: Term) -> Iterator[Term]:
    """The larger side less the smaller, for each inequality that a formula asserts outright."""
    if formula.op in ("le", "lt"):
        yield formula.args[1] - formula.args[0]
    elif formula.op == "and":
        for part in formula.args:
            yield from _gaps(part)


def _approximate(example: Example, gap: Term) -> float | None:
    try:
        return max(0.0, float(example.value(gap)))
    except (Undecided, OverflowError):
        return None


def _summary(outcomes: list[bool | None], slacks: list[float], options: Options) -> Evidence:
    passed, undecided = outcomes.count(True), outcomes.count(None)
    figures: dict[str, Any] = {"examples": passed, "undecided": undecided, "seed": options.seed}
    text = f"holds on {passed} random examples"
    if undecided:
        text += f" ({undecided} more were ties that balls cannot decide)"
    if slacks:
        figures["smallest_slack"] = min(slacks)
        text += f"; smallest slack {min(slacks):.3g}"
    if slacks and min(slacks) == 0 < max(slacks):
        figures["smallest_positive_slack"] = min(slack for slack in slacks if slack > 0)
        text += f", then {figures['smallest_positive_slack']:.3g}"
    # A few examples may all be ties by chance. If many are, the test could never fail.
    return Evidence("property test", passed > 0 or undecided < _MOST_TIES, text, figures)
