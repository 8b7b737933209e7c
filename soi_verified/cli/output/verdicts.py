"""The table that `soi verify` prints, and its exit status."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from soi_verified.cli.console import Status

if TYPE_CHECKING:
    from soi_verified.ledger.result import Judgement
    from soi_verified.suite.outcome import Outcome

_WIDE = 120  # on a narrower terminal, the guards are left out of the table
_COLOURS = {"proved": "green", "refuted": "magenta", "conditional": "yellow", "open": "bold red"}


def exit_status(results: "Sequence[Judgement]") -> Status:
    """A check that was cut short leaves a claim undecided. One that went wrong fails it."""
    astray = [result for result in results if not result.as_recorded]
    if not astray:
        return Status.HOLDS
    return Status.UNDECIDED if all(result.cut_short for result in astray) else Status.DOES_NOT_HOLD


def print_outcome(outcome: "Outcome") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from soi_verified.proofs.index import CLAIMS, sections

    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    results = {result.id: result for result in outcome.claims}
    for title, claims in sections([CLAIMS[name] for name in results]).items():
        table = Table(box=None, pad_edge=False)
        for heading in ("claim", "where", "verdict", "how it was checked"):
            table.add_column(heading, no_wrap=heading in ("claim", "verdict"), overflow="fold")
        table.add_column("time", justify="right", no_wrap=True)
        for claim in claims:
            result = results[claim.id]
            verdict = Text(claim.standing(result.verdict), _COLOURS.get(result.verdict, ""))
            how = _how(result) if console.width >= _WIDE else result.method
            table.add_row(result.id, result.where, verdict, how, f"{result.seconds:.1f} s")
        # rich would answer a closed pipe with status 1, which means "does not hold".
        with console.capture() as captured:
            console.print(title, table, sep="\n")
        print(captured.get())
    print("\n".join(_closing_lines(outcome)))


def _how(result: "Judgement") -> str:
    ways = [result.method or "failed"]
    if result.cited:
        ways.append(f"given {' and '.join(result.cited)}")
    for evidence in result.evidence:
        figures = evidence.figures
        if not evidence.passed:
            ways.append(f"{evidence.kind} FAILED")
        elif evidence.kind == "cvc5":
            ways.append(f"cvc5 {figures['agreed']}/{figures['leaves']}")
        elif evidence.kind == "property test":
            ways.append(f"{figures['examples']} examples")
            if figures["planted"]:
                ways.append(f"{figures['caught']}/{figures['planted']} faults caught")
        elif evidence.kind in ("CrossHair", "simulation", "Coq replay"):
            ways.append(evidence.kind)
    return ", ".join(dict.fromkeys(ways))


def _closing_lines(outcome: "Outcome") -> list[str]:
    from soi_verified.ledger.recheck import describe
    from soi_verified.ledger.trials import describe_trials

    astray: dict[str, list[str]] = {}
    for result in outcome.claims:
        reasons = [f"{e.kind}: {e.text}" for e in result.evidence if not e.passed]
        if not result.as_recorded:
            for reason in reasons or [f"{result.verdict}, but on record as {result.expected}"]:
                astray.setdefault(reason, []).append(result.id)
    lines = [f"{', '.join(ids)}\n  {reason}" for reason, ids in astray.items()]
    if outcome.leaves["leaves"]:
        lines.append(f"cvc5 {describe(outcome.leaves)}.")
    if power := outcome.property_tests:
        lines.append(f"Property tests: {describe_trials(power)}.")
    if outcome.coq is not None and not outcome.coq.available:
        lines.append(
            "To prove the conditional claims in full, put Coq 8.16 or later on the PATH (on "
            "Debian: apt-get install coq)."
        )
    counts = "; ".join(f"{label}: {count}" for _, label, count in outcome.standings)
    state = "Every verdict is the one on record" if outcome.ok else "FAILED"
    return [
        *lines,
        f"{counts.capitalize()}; in {outcome.seconds:.1f} s.",
        f"{state}; see `soi explain ID`.",
    ]
