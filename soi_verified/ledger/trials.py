"""Property tests: a claim's own statement, evaluated on random examples from the oracle.

Hypothesis draws the first examples, and shrinks one that fails. It favours small ones, so the
rest are drawn evenly, a few of them large. Then the search climbs from the tightest examples.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain
from math import inf
from random import Random
from typing import Any

import hypothesis
from hypothesis import strategies as st

from soi_verified.kernel.terms import Term
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.example import Example
from soi_verified.ledger.faults import CUT, Fault, Gauge
from soi_verified.ledger.notation import symbols_in
from soi_verified.ledger.result import Evidence, Options
from soi_verified.testing.draw import LEVELS, Draw

PROPERTY_TEST = "property test"
_MEDIUM = 0.3  # the growth of every seventh step of the climb
# In each 50 examples, these grow beyond the usual sizes, and the last as far as it can.
_GROWTH = {29: _MEDIUM, 39: 0.6, 49: 1.0}
_MOST_REPEATS = 30  # in a row, after which there are taken to be no more distinct examples
_LONGEST_CLIMB = 12  # steps for each example asked for
# Slacks, as shares of what a fault cuts. The margin is for the floats in which they are taken.
_CAUGHT, _TIGHT = CUT - 1e-9, 0.005
_GENES = st.sampled_from(range(LEVELS))
# Examples meet the hypotheses by construction. Checking a few small ones guards that.
_CHECKED_IN_FULL, _FEW = 3, 6
_MOST_TIES = 20


class _Violation(Exception):
    """The conclusion is false at an example that meets the hypotheses."""


class _BadExample(Exception):
    pass


def run_trials(claim: Claim, draw_example: Callable[[Draw], Example], options: Options) -> Evidence:
    """For a claim that only a witness refutes, the search should find one of its own."""
    hunting = claim.finding is not None and claim.proof is None
    trials = _Trials(claim, claim.shows if hunting else claim.goal, draw_example, options)
    try:
        trials.draw_with_hypothesis()
        trials.draw_evenly()
        trials.climb()
    except (_Violation, _BadExample) as failure:
        if hunting and isinstance(failure, _Violation):
            figures = {**trials.figures(), "planted": 1, "caught": 1, "missed": []}
            return Evidence(
                PROPERTY_TEST, True, f"random search alone finds that it {failure}", figures
            )
        return Evidence(PROPERTY_TEST, False, str(failure), {"seed": options.seed})
    figures = trials.figures()
    if hunting:
        figures |= {"planted": 1, "caught": 0, "missed": ["the claim itself"]}
    text = f"holds on {describe_trials(figures)}"
    # A few examples may all be ties by chance. If many are, the test could never fail.
    decisive = not figures["undecided"] == len(trials.outcomes) >= _MOST_TIES
    return Evidence(PROPERTY_TEST, decisive, "; misses ".join([text, *figures["missed"]]), figures)


class _Trials:
    def __init__(
        self, claim: Claim, goal: Term, draw_example: Callable[[Draw], Example], options: Options
    ) -> None:
        self.outcomes: dict[Hashable, bool | None] = {}
        self._claim, self._draw_example, self._options = claim, draw_example, options
        self._gauge = Gauge(goal, claim.loose)
        self._assumed = claim.assumed
        self._random = Random(f"{claim.id} {options.seed}")
        self._sizes: dict[str, set[int]] = defaultdict(set)
        self._tightest: dict[Fault, tuple[float, list[int]]] = {}
        self._tight_examples: Counter[Fault] = Counter()
        self._in_full: set[Hashable] = set()
        self._drawn = self._since_a_gain = 0

    def draw_with_hypothesis(self) -> None:
        phases = [hypothesis.Phase.generate, hypothesis.Phase.shrink]

        @hypothesis.seed(self._options.seed)
        @hypothesis.settings(
            max_examples=max(1, self._options.examples // 5),
            database=None,
            deadline=None,
            derandomize=False,
            report_multiple_bugs=False,
            phases=phases[:1] if self._claim.finding else phases,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(st.data())
        def trial(data: st.DataObject) -> None:
            self._try(lambda: data.draw(_GENES))

        trial()

    def draw_evenly(self) -> None:
        """Every claim gets the same genes in the same place, so that they can share examples."""
        repeats = 0
        while (place := len(self.outcomes)) < self._options.examples and repeats < _MOST_REPEATS:
            random = Random(f"{self._options.seed} {place} {repeats}")
            self._try(partial(random.randrange, LEVELS), _GROWTH.get(place % 50, 0))
            repeats = repeats + 1 if len(self.outcomes) == place else 0
        self._drawn = len(self.outcomes)

    def climb(self) -> None:
        """Take each fault in turn, and change a few genes of the example nearest to catching it."""
        rare = [fault for fault in self._tightest if self._tight_examples[fault] < 2]
        for step in range(_LONGEST_CLIMB * self._options.examples):
            # A bound that is itself too low must be passed, so go on while the slack still falls.
            gaining = self._since_a_gain < self._options.examples
            if not (aims := self._missed() or (rare if gaining else [])):
                return
            self._since_a_gain += 1
            _, genes = self._tightest[aims[step % len(aims)]]
            growth = _MEDIUM if step % 7 == 6 else 0
            self._try(chain(self._changed(genes), iter(self._fresh_gene, None)).__next__, growth)

    def figures(self) -> dict[str, Any]:
        missed = self._missed()
        drawn = self._drawn or len(self.outcomes)
        return {
            "examples": drawn,
            "climbed": len(self.outcomes) - drawn,
            "undecided": list(self.outcomes.values()).count(None),
            "sizes": {name: sorted(sizes) for name, sizes in self._sizes.items()},
            "planted": len(self._tightest),
            "caught": len(self._tightest) - len(missed),
            "missed": list(map(str, missed)),
            "seed": self._options.seed,
        }

    def _try(self, next_gene: Callable[[], int], growth: float = 0) -> None:
        draw = Draw(next_gene, growth, self._assumed)
        example = self._draw_example(draw)
        if (key := _frozen([example.points, *example.values.values()])) in self.outcomes:
            return
        outcome, shares = self._gauge.read(example)
        if len(self._in_full) < _CHECKED_IN_FULL and max(example.sizes.values(), default=0) <= _FEW:
            self._in_full.add(key)
        # The triangle inequality alone would take minutes on a large example.
        suspect = key in self._in_full or (outcome is False and growth <= _MEDIUM)
        if suspect and any(example.holds(given) is False for given in self._claim.hypotheses):
            raise _BadExample(f"an example breaks a hypothesis: {self._describe(example)}")
        if outcome is False:
            raise _Violation(f"fails at {self._describe(example)}")
        self.outcomes[key] = outcome
        for name, size in example.sizes.items():
            self._sizes[name].add(size)
        for fault in self._gauge.faults(example):
            share = shares.get(fault, inf)
            least, _ = self._tightest.setdefault(fault, (inf, draw.genes))
            self._tight_examples[fault] += share < _TIGHT
            # The climb is mostly at the usual sizes, where it might never beat a large example.
            if share <= least and (not growth or share <= _CAUGHT):
                self._tightest[fault] = share, draw.genes
                if share < least - _TIGHT:
                    self._since_a_gain = 0

    def _describe(self, example: Example) -> str:
        return example.describe(symbols_in(*self._claim.hypotheses, self._claim.shows))

    def _missed(self) -> list[Fault]:
        return [fault for fault, (least, _) in self._tightest.items() if least > _CAUGHT]

    def _fresh_gene(self) -> int:
        return self._random.randrange(LEVELS)

    def _changed(self, genes: Sequence[int]) -> list[int]:
        """A few genes are nudged, drawn afresh or put at an end. Now and then all are."""
        changed = list(genes)
        rate = self._random.choice([1, 2, 2, 4, len(genes)]) / max(1, len(genes))
        for place, gene in enumerate(genes):
            if self._random.random() < rate:
                nudged = min(max(round(self._random.gauss(gene, LEVELS / 12)), 0), LEVELS - 1)
                end = self._random.choice([0, LEVELS - 1])
                changed[place] = self._random.choice([nudged, self._fresh_gene(), end])
        return changed


def _frozen(value: Any) -> Hashable:
    """What tells examples apart. Functions cannot be compared, so some distinct ones count once."""
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return None if callable(value) else value


def combined(tests: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The figures of several tests as one, or nothing if there are none."""
    counts = ("examples", "climbed", "undecided", "planted", "caught")
    sizes = defaultdict(set)
    for name, seen in (each for test in tests for each in test["sizes"].items()):
        sizes[name].update(seen)
    totals = {key: sum(test[key] for test in tests) for key in counts}
    return {**totals, "sizes": {name: sorted(sizes[name]) for name in sizes}} if tests else {}


def describe_trials(figures: dict[str, Any]) -> str:
    text = "{examples:,} distinct examples and {climbed:,} more from climbing"
    text += " ({undecided} were ties that balls cannot decide)" * bool(figures["undecided"])
    text += "".join(f", {s[0]} to {s[-1]} {name}" for name, s in figures["sizes"].items())
    text += "; {caught} of {planted} planted faults caught" * bool(figures["planted"])
    return text.format(**figures)
