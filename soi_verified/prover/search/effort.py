"""What a search may spend, and what the solver has already said.

Work is the processor time of this process and of the solver's. Every choice of the search goes by
work, so a busy machine takes the same steps, only later. The clock is read for the user's limit.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import inf

from soi_verified.kernel import rules
from soi_verified.kernel.rules import NotProved
from soi_verified.kernel.solver import Z3
from soi_verified.kernel.syntax import all_of, implies
from soi_verified.kernel.terms import Term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import is_opaque
from soi_verified.prover.search.rewriting import replace


class OutOfTime(Exception):
    """The work allowed has been done, or the user's limit has passed."""


def work() -> float:
    return time.process_time() + Z3.spent


class Effort:
    """`model` is the last query's, if that was satisfiable, and `hints` holds the newest ones."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._most_work = inf
        self.patience = 0.05  # the work of one query
        self.stamina = 1.0  # how many times as much a costly tactic may do
        self.model: dict[Term, Fraction] | None = None
        self.hints: list[dict[Term, Fraction]] = []
        self._answers: dict[tuple[Term, bool, str], Theorem | dict[Term, Fraction] | float] = {}

    def is_spent(self) -> bool:
        return self._remaining() <= 0

    def left(self) -> float:
        if (seconds := self._remaining()) <= 0:
            raise OutOfTime
        return seconds

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Leave the block, quietly, once it has done this much work."""
        outer, self._most_work = self._most_work, min(self._most_work, work() + seconds)
        try:
            with suppress(OutOfTime):
                yield
        finally:
            self._most_work = outer

    def solve(
        self,
        goal: Term,
        facts: Sequence[Theorem],
        share: float = 1,
        integers: bool = False,
        strategy: str = "qfnra-nlsat",
    ) -> Theorem | None:
        """One query. It is not put again, unless it was cut short and may now do more."""
        claim = implies(all_of(*(fact.conclusion for fact in facts)), goal)
        key, seconds = (claim, integers, strategy), min(self.patience * share, self.left())
        answer = self._answers.get(key, 0.0)
        if isinstance(answer, float) and answer < seconds:
            # The solver would multiply high powers out, and be lost.
            high = [t for t in subterms(claim) if t.op == "pow" and is_opaque(t)]
            names = {power: variable(f"power {n}") for n, power in enumerate(high)}
            try:
                found = follows(replace(claim, names), integers=integers, only=(strategy, seconds))
                answer = (
                    rules.instantiate(found, {x: t for t, x in names.items()}) if high else found
                )
            except NotProved as failure:
                answer = failure.model if failure.status == "sat" else seconds
                self.hints += [failure.model] if failure.model else []
            self._answers[key] = answer
        self.model = answer if isinstance(answer, dict) else None
        return apply(answer, *facts) if isinstance(answer, Theorem) else None

    def _remaining(self) -> float:
        return min(self._most_work - work(), self._deadline - time.monotonic())
