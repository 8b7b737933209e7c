"""What `prove` and `check_derivation` return. They print as text, and as LaTeX in a notebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal

Verdict = Literal["proved", "refuted", "ill-defined", "unknown"]


@dataclass(frozen=True)
class Result:
    """The verdict on one claim.

    `witness` maps each name to an exact number or, for a sequence, to a dict from index to number.
    `sides` holds each side of the comparison that fails there, with its value. `undefined` is the
    term that has no value there. `contradictory` says that nothing meets the hypotheses.
    """

    verdict: Verdict
    claim: str
    given: tuple[str, ...] = ()
    seconds: float = 0.0
    witness: Mapping[str, Any] | None = None
    sides: tuple[tuple[str, str], ...] = ()
    undefined: str | None = None
    contradictory: bool = False
    steps: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    tried: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    latex: str = field(default="", repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def details(self, steps: bool = False) -> list[str]:
        lines = []
        if self.witness:
            lines.append("at " + ", ".join(_assignment(*pair) for pair in self.witness.items()))
        lines += [f"{side} is {number}" for side, number in self.sides if side != number]
        if self.undefined:
            lines.append(f"{self.undefined} is undefined")
        if self.contradictory:
            lines.append("the hypotheses contradict each other, so anything follows from them")
        if self.verdict == "unknown":
            lines.append(f"tried for {self.seconds:.1f} s: {'; '.join(self.tried)}")
        if steps and self.steps:
            lines += ["steps:", *(f"  {step}" for step in self.steps)]
            lines += [f"axioms: {', '.join(self.axioms)}"] if self.axioms else []
        return [*lines, *self.notes]

    def to_text(self, steps: bool = False) -> str:
        lines = [f"given {', '.join(self.given)}"] if self.given else []
        return "\n  ".join([f"{self.verdict}: {self.claim}", *lines, *self.details(steps)])

    __str__ = to_text

    def to_json(self, steps: bool = False) -> dict[str, Any]:
        """Numbers are text, so that they stay exact."""
        document: dict[str, Any] = {"verdict": self.verdict, "seconds": round(self.seconds, 4)}
        document |= {"claim": self.claim, "given": self.given}
        if self.witness is not None:
            document["witness"] = {name: _as_json(number) for name, number in self.witness.items()}
        optional = {
            "sides": [{"term": side, "value": number} for side, number in self.sides],
            "undefined": self.undefined,
            "contradictory": self.contradictory,
            "steps": self.steps if steps else (),
            "axioms": self.axioms,
            "tried": self.tried,
            "notes": self.notes,
        }
        return document | {key: entry for key, entry in optional.items() if entry}

    def _repr_latex_(self) -> str:
        return _aligned(
            [rf"\textbf{{{self.verdict}:}}\quad & {_latex(self)}", *_latex_details(self)]
        )


@dataclass(frozen=True)
class Step:
    line: int
    result: Result


@dataclass(frozen=True)
class Derivation:
    """The verdict on each step of a chain. `conclusion` links its two ends, if all are proved."""

    steps: tuple[Step, ...]
    conclusion: str | None = None

    @property
    def first_failure(self) -> Step | None:
        """The first step that is refuted or ill-defined, or failing that, the first unknown."""
        doubtful = [step for step in self.steps if not step.result]
        return min(doubtful, key=lambda step: step.result.verdict == "unknown", default=None)

    @property
    def verdict(self) -> Verdict:
        return self.first_failure.result.verdict if self.first_failure else "proved"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def summary(self) -> str:
        if (failure := self.first_failure) is None:
            return f"proved: {self.conclusion or 'every step'}"
        if self.verdict == "unknown":
            return f"unknown: the first step that is not settled is on line {failure.line}"
        earlier = next(step for step in self.steps if not step.result)
        caveat = "" if earlier is failure else f", though line {earlier.line} is not settled"
        return f"{self.verdict}: the first step that fails is on line {failure.line}{caveat}"

    def to_text(self, steps: bool = False) -> str:
        lines = []
        for step in self.steps:
            lines.append(f"line {step.line}: {step.result.verdict}: {step.result.claim}")
            lines += [f"  {detail}" for detail in step.result.details(steps)]
        return "\n".join([*lines, self.summary()])

    __str__ = to_text

    def to_json(self, steps: bool = False) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "first_failure": self.first_failure.line if self.first_failure else None,
            "conclusion": self.conclusion,
            "steps": [{"line": step.line, **step.result.to_json(steps)} for step in self.steps],
        }

    def _repr_latex_(self) -> str:
        rows = []
        for step in self.steps:
            label = rf"\text{{line {step.line}, }}\textbf{{{step.result.verdict}:}}\quad"
            rows += [f"{label} & {_latex(step.result)}", *_latex_details(step.result)]
        return _aligned(rows)


def _assignment(name: str, number: Any) -> str:
    if not isinstance(number, dict):
        return f"{name} = {number}"
    runs = []
    for entry, pairs in groupby(number.items(), key=lambda pair: str(pair[1])):
        first, *others = (index for index, _ in pairs)
        span = f"{first}..{others[-1]}" if others else first
        runs.append(
            (f"{name}({span})" if name == "covering" else f"{name}[{span}]") + f" = {entry}"
        )
    return ", ".join(runs if len(runs) <= 12 else [*runs[:6], "...", runs[-1]])


def _as_json(number: Any) -> Any:
    if not isinstance(number, dict):
        return str(number)
    if list(number) == list(range(1, len(number) + 1)):
        return [str(entry) for entry in number.values()]
    return {str(index): str(entry) for index, entry in number.items()}


def _latex(result: Result) -> str:
    return result.latex or _typewritten(result.claim)


def _latex_details(result: Result) -> list[str]:
    return [f"& {_typewritten(line)}" for line in result.details()]


def _typewritten(text: str) -> str:
    return rf"\verb|{text.replace('|', '¦').replace('$', '')}|"


def _aligned(rows: list[str]) -> str:
    return "$$\\begin{aligned}" + r" \\ ".join(rows) + "\\end{aligned}$$"
