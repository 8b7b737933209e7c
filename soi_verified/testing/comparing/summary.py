"""The outcome of a comparison, as data, text and JSON."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from soi_verified.testing.cases import Array, Case
from soi_verified.testing.comparing.marks import Marks, Miss
from soi_verified.testing.judging.report import finite
from soi_verified.testing.options import Options

_SHOWN = 5


@dataclass(frozen=True)
class Comparison:
    options: Options
    prototypes: int
    dimension: int
    queries: int
    wrong_rows: Array = field(repr=False)
    worst: list[Miss]
    k: int | None
    recall: float | None
    min_recall: float | None
    cause: str | None = None

    @classmethod
    def of(
        cls, marks: Marks, case: Case, options: Options, min_recall: float | None
    ) -> "Comparison":
        rows = np.flatnonzero(marks.wrong)
        worst = rows[np.argsort(-marks.badness[rows], kind="stable")[:_SHOWN]]
        return cls(
            options,
            len(case.prototypes),
            case.dimension,
            len(case.queries),
            rows,
            list(map(marks.describe, worst.tolist())),
            None if marks.recall is None else marks.expected.shape[1],
            marks.recall,
            min_recall,
        )

    @property
    def wrong(self) -> int:
        return len(self.wrong_rows)

    @property
    def passed(self) -> bool:
        if self.recall is None or self.min_recall is None:
            return not self.wrong
        return self.recall >= self.min_recall

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        options = {name: getattr(self.options, name) for name in ("returns", "dtype", "metric")}
        names = "passed prototypes dimension queries wrong k recall min_recall cause"
        worst = [
            vars(miss) | ({"actual": finite(miss.actual)} if isinstance(miss.actual, float) else {})
            for miss in self.worst
        ]
        return options | {name: getattr(self, name) for name in names.split()} | {"worst": worst}

    def to_text(self) -> str:
        options = self.options
        lines = [
            f"{self.queries:,} queries, {self.prototypes:,} prototypes, dimension {self.dimension}:"
            f" {options.returns}, {options.dtype}, {options.metric}",
            "",
        ]
        if self.worst:
            lines += ["The worst rows, counted from 0:"]
            lines += [*(f"  row {miss.row}: {miss.message}" for miss in self.worst), ""]
        if self.cause:
            lines += [*textwrap.wrap(f"Likely cause: {self.cause}.", 100), ""]
        ending = f"{self.wrong:,} of {self.queries:,} rows are wrong"
        if self.recall is not None:
            # Enough digits that one miss shows, so that 1.0000 means none.
            digits = max(4, len(str(self.queries * (self.k or 1))))
            least = "" if self.min_recall is None else f" (at least {self.min_recall:g} is asked)"
            ending = f"recall at {self.k} is {self.recall:.{digits}f}{least}; {ending}"
        return "\n".join([*lines, f"{'PASSED' if self.passed else 'FAILED'}: {ending}"])
