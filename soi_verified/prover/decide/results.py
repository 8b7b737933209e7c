"""What `prove` and `check_derivation` return. They print as text, and as LaTeX in a notebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby, starmap
from typing import Any, Literal

Verdict = Literal["proved", "refuted", "ill-defined", "vacuous", "unknown"]


@dataclass(frozen=True)
class Result:
    """The verdict on one claim.

    `claim` and `given` are printed from the terms that were checked, and `kinds` has each name's.
    `witness` maps each name to an exact number, or to a dict from argument to number. A function
    with a formula is there as text, under a key such as "f(x)". `proof` is an `Inference`, if
    one was asked for.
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
    kinds: Mapping[str, str] = field(default_factory=dict)
    latex: str = field(default="", repr=False)
    proof: Any = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def details(self, steps: bool = False) -> list[str]:
        lines = []
        if self.witness:
            pairs = ((name, x, self.kinds.get(name)) for name, x in self.witness.items())
            lines.append("at " + ", ".join(starmap(_assignment, pairs)))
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
        document |= {"claim": self.claim, "given": self.given, "vars": self.kinds}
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
class Best:
    """A value of a constant with which a claim `holds`, and a close one with which it `fails`.

    Each comes with its result. The second's witness shows where the best value is approached.
    """

    name: str
    claim: str
    holds: tuple[str, Result] | None = None
    fails: tuple[str, Result] | None = None

    def __bool__(self) -> bool:
        return self.holds is not None and self.fails is not None

    def to_text(self, steps: bool = False) -> str:
        trials = filter(None, (self.holds, self.fails))
        lines = [f"{self.name} = {number}: {result.to_text(steps)}" for number, result in trials]
        if not self:
            missing = "holds" if self.holds is None else "fails"
            lines.append(f"unknown: no {self.name} was found with which {self.claim} {missing}")
        return "\n".join(lines)

    __str__ = to_text

    def to_json(self, steps: bool = False) -> dict[str, Any]:
        trials = {"holds": self.holds, "fails": self.fails}
        return {"verdict": "proved" if self else "unknown", "constant": self.name} | {
            side: trial and {"value": trial[0], **trial[1].to_json(steps)}
            for side, trial in trials.items()
        }


@dataclass(frozen=True)
class Step:
    line: int
    result: Result


@dataclass(frozen=True)
class Derivation:
    """The verdict on each step. If all are proved, `conclusions` link the ends of each chain."""

    steps: tuple[Step, ...]
    conclusions: tuple[str, ...] = ()

    @property
    def conclusion(self) -> str | None:
        """That of the last chain."""
        return self.conclusions[-1] if self.conclusions else None

    @property
    def first_failure(self) -> Step | None:
        """The first step that does not hold, or failing that, the first unknown."""
        doubtful = [step for step in self.steps if not step.result]
        return min(doubtful, key=lambda step: step.result.verdict == "unknown", default=None)

    @property
    def verdict(self) -> Verdict:
        return self.first_failure.result.verdict if self.first_failure else "proved"

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def summary(self) -> str:
        if (failure := self.first_failure) is None:
            return f"proved: {'; '.join(self.conclusions)}"
        if self.verdict == "unknown":
            return f"unknown: the first step that is not settled is on line {failure.line}"
        earlier = next(step for step in self.steps if not step.result)
        caveat = "" if earlier is failure else f", though line {earlier.line} is not settled"
        return f"{self.verdict}: the first step that fails is on line {failure.line}{caveat}"

    def to_text(self, steps: bool = False) -> str:
        """The hypotheses and kinds come before the first step that has them."""
        lines: list[str] = []
        given: tuple[str, ...] = ()
        for step in self.steps:
            if step.result.given != given:
                given = step.result.given
                lines.append(f"given {', '.join(given) or 'nothing'}")
            lines.append(f"line {step.line}: {step.result.verdict}: {step.result.claim}")
            lines += [f"  {detail}" for detail in step.result.details(steps)]
        return "\n".join([*lines, self.summary()])

    __str__ = to_text

    def to_json(self, steps: bool = False) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "first_failure": self.first_failure.line if self.first_failure else None,
            "conclusion": self.conclusion,
            "conclusions": self.conclusions,
            "steps": [{"line": step.line, **step.result.to_json(steps)} for step in self.steps],
        }

    def _repr_latex_(self) -> str:
        rows = []
        for step in self.steps:
            label = rf"\text{{line {step.line}, }}\textbf{{{step.result.verdict}:}}\quad"
            rows += [f"{label} & {_latex(step.result)}", *_latex_details(step.result)]
        return _aligned(rows)


def _assignment(name: str, value: Any, kind: str | None) -> str:
    if not isinstance(value, dict):
        return f"{name} = {value}"
    if kind in ("seq", "vector"):
        runs = []
        for entry, pairs in groupby(value.items(), key=lambda pair: str(pair[1])):
            first, *others = (index for index, _ in pairs)
            runs.append(f"{name}[{f'{first}..{others[-1]}' if others else first}] = {entry}")
    else:
        runs = [f"{name}({_arguments(place)}) = {entry}" for place, entry in value.items()]
    return ", ".join(runs if len(runs) <= 12 else [*runs[:6], "...", runs[-1]])


def _arguments(place: Any) -> str:
    return ", ".join(map(str, place)) if isinstance(place, tuple) else str(place)


def _as_json(number: Any) -> Any:
    if not isinstance(number, dict):
        return str(number)
    if list(number) == list(range(1, len(number) + 1)):
        return [str(entry) for entry in number.values()]
    return {_arguments(index): str(entry) for index, entry in number.items()}


def _latex(result: Result) -> str:
    return result.latex or _typewritten(result.claim)


def _latex_details(result: Result) -> list[str]:
    return [f"& {_typewritten(line)}" for line in result.details()]


def _typewritten(text: str) -> str:
    return rf"\verb|{text.replace('|', '¦').replace('$', '')}|"


def _aligned(rows: list[str]) -> str:
    return "$$\\begin{aligned}" + r" \\ ".join(rows) + "\\end{aligned}$$"
