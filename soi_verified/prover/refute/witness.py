"""The search for a witness: a simple point, confirmed by `evaluate`, at which a claim fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import floor, log10
from random import Random
from typing import Any

from flint import arb

from soi_verified.kernel.terms import INT, Term, substitute
from soi_verified.language.evaluate import Model, Undecided, Undefined, evaluate, holds
from soi_verified.language.values import ball
from soi_verified.oracle.numbers import Exact
from soi_verified.prover.refute.descent import explore
from soi_verified.prover.refute.views import View, views
from soi_verified.prover.search.numeric import Point, as_fraction, is_zero, value
from soi_verified.prover.search.rewriting import conjuncts, relations, uses
from soi_verified.prover.search.sampling import Region

_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 45, 70)
_PLAINEST = tuple(
    map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3", "1/4", "10", "1/10"))
)


@dataclass(frozen=True)
class Witness:
    """The model meets the hypotheses. The claim is false there, or has an `undefined` term."""

    model: Model
    undefined: Term | None


class Hunt:
    """A search that can be stopped and resumed. It looks for a point where `target` fails.

    No ball can show that two irrational numbers are equal, so such a tie is put to `disproves`.
    """

    def __init__(
        self,
        hypotheses: Sequence[Term],
        claim: Term,
        target: Term,
        disproves: Callable[[Term], bool] = lambda _: False,
    ) -> None:
        self.hypotheses, self.claim, self._disproves = hypotheses, claim, disproves
        self._symbols = {s for f in (*hypotheses, claim) for s in f.symbols}
        self._views = []
        for view in views(hypotheses, target):
            flat = [part for h in view.hypotheses for part in conjuncts(h)]
            if not any(not h.symbols and value(h, {}) is False for h in flat):
                self._views.append((view, Region(flat, [view.claim])))
        self._work = self._turns()

    def run(self, steps: int, is_spent: Callable[[], bool]) -> Witness | None:
        for _, found in zip(range(steps), self._work, strict=False):
            if found or is_spent():
                return found
        return None

    def try_hint(self, hint: Mapping[Term, Fraction]) -> Witness | None:
        """Try the solver's model."""
        for view, region in self._views[:1]:
            point = {x: ball(hint.get(x, 1)) for x in region.variables}
            for candidate in (point, {x: _as_root(number) for x, number in point.items()}):
                if region.contains(candidate) and not value(view.claim, candidate):
                    return self._simplest(view, region, candidate)
        return None

    def _turns(self) -> Iterator[Witness | None]:
        random = Random(0)
        searches = {
            n: explore(region, view.claim, random) for n, (view, region) in enumerate(self._views)
        }
        for view, region in self._views[:1]:
            # Rough evaluation misses a failure by a tiny margin, though it may be one everywhere.
            first = None if region.lengths else region.sample(random, 1)
            if first is not None and _is_close(view.claim, first):
                with suppress(OverflowError):
                    numbers = {x: _significant(as_fraction(first[x]), 2) for x in region.variables}
                    yield self._confirmed(view, numbers)
        doubts = 0
        while searches:
            for n, search in list(searches.items()):
                view, region = self._views[n]
                for _ in range(30):
                    if (point := next(search, False)) is False:
                        del searches[n]
                        break
                    if isinstance(point, dict):
                        doubts += 1
                        is_clear = value(view.claim, point) is False
                        if not is_clear and any(
                            x.sort is INT and abs(point[x]) > 30 for x in point
                        ):
                            yield None
                            continue
                        if doubts < 8 or doubts % (5 if is_clear else 200) == 0:
                            yield self._simplest(view, region, point)
                    yield None

    def _simplest(self, view: View, region: Region, point: Point) -> Witness | None:
        """Round to as few digits as will do, then make each number plainer still."""
        pinned = _pinned(region, point)

        def attempt(numbers: dict[Term, Any], pins: Mapping[Term, Term]) -> dict[Term, Any] | None:
            numbers = _with_pins(numbers, pins)
            near = {x: ball(number) for x, number in numbers.items()}
            plausible = all(value(h, near) for h in region.hypotheses) and not value(
                view.claim, near
            )
            return numbers if plausible else None

        try:
            exact = {x: as_fraction(number) for x, number in point.items()}
        except (OverflowError, ValueError):
            return None
        confirmations = 0
        for numbers in _roundings(exact):
            for pins in ({}, pinned) if pinned else ({},):
                if (found := attempt(numbers, pins)) is None:
                    continue
                if not (witness := self._confirmed(view, found)):
                    if (confirmations := confirmations + 1) > 2:
                        return None
                    continue
                if any(abs(found[n]) >= 200 for n in region.lengths):
                    return witness
                plainer = found
                for x in [x for x in region.variables if x not in pins] * 2:
                    options = (attempt(plainer | {x: v}, pins) for v in _plainer(x, plainer[x]))
                    plainer = next(filter(None, options), plainer)
                return self._confirmed(view, plainer) or witness
        return None

    def _confirmed(self, view: View, numbers: Mapping[Term, Any]) -> Witness | None:
        if any(x.sort is INT and number != floor(number) for x, number in numbers.items()):
            return None
        with suppress(ArithmeticError):
            model = view.complete({x.data: number for x, number in numbers.items()})
            model = {
                s: _total(model.get(s)) if s.domain else model.get(s, 0) for s in self._symbols
            }
            if not all(holds(hypothesis, model) for hypothesis in self.hypotheses):
                return None
            try:
                truth = holds(self.claim, model)
            except Undefined as failure:
                return Witness(model, failure.term)
            if truth is False or (truth is None and self._fails_by_a_tie(model)):
                return Witness(model, None)
        return None

    def _fails_by_a_tie(self, model: Model) -> bool:
        numbers = {symbol: model[symbol] for symbol in self.claim.symbols}
        if not all(isinstance(x, int | Fraction) and -100 < x < 100 for x in numbers.values()):
            return False
        return self._disproves(substitute(self.claim, {s(): x for s, x in numbers.items()}))


def _total(function: Callable[[Any], Any] | None) -> Callable[[Any], Any]:
    """A gap in the formula chosen for a sequence is no fault of the claim's."""

    def entry(argument: Any) -> Any:
        try:
            return function(argument) if function else 0
        except Undefined as failure:
            raise Undecided(failure.term) from None

    return entry


def _is_close(claim: Term, point: Point) -> bool:
    gaps = (value(left - right, point) for left, right in (r.args for r in relations(claim)))
    return any(gap.is_finite() and gap.contains(0) for gap in gaps)


def _as_root(number: arb) -> arb:
    """The number made exactly the root of a short rational, as the solver's may be meant."""
    return ball(as_fraction(number * number).limit_denominator(1000)).sqrt() * number.sgn()


def _pinned(region: Region, point: Point) -> dict[Term, Term]:
    """The variables that lie on an edge, in an order in which they can be computed."""
    pins: dict[Term, Term] = {}
    for x in sorted(region.variables, key=lambda x: x.sort is INT):
        if not any(uses(edge, x) for edge in pins.values()):
            on = [edge for edge in region.edges[x] if is_zero(value(edge, point) - point[x])]
            pins |= {x: on[0]} if on else {}
    return pins


def _with_pins(numbers: dict[Term, Any], pins: Mapping[Term, Term]) -> dict[Term, Any]:
    numbers = dict(numbers)
    for x, edge in pins.items():
        with suppress(ArithmeticError):
            exact = evaluate(edge, {y.data: number for y, number in numbers.items()})
            numbers[x] = numbers[x] if isinstance(exact, arb) else exact
    return numbers


def _roundings(exact: dict[Term, Fraction]) -> Iterator[dict[Term, Any]]:
    for digits in _DIGITS:
        if digits <= 4:
            yield {x: number.limit_denominator(10**digits) for x, number in exact.items()}
        yield {x: _significant(number, digits) for x, number in exact.items()}
    yield {x: _root_if_close(number) for x, number in exact.items()}
    yield dict(exact)


def _root_if_close(number: Fraction) -> Any:
    square = (number * number).limit_denominator(1000)
    if abs(square - number * number) > Fraction(1, 10**40):
        return number
    return Exact.sqrt(square) * (1 if number > 0 else -1)


def _significant(number: Fraction, digits: int) -> Fraction:
    if number == 0:
        return number
    magnitude = floor(log10(abs(number.numerator)) - log10(number.denominator))
    return round(number, digits - 1 - magnitude)


def _plainer(x: Term, number: Any) -> Iterator[Fraction]:
    if isinstance(number, Exact):
        return
    number = Fraction(number)
    magnitude = floor(log10(abs(number.numerator or 1)) - log10(number.denominator))
    sign, way = (1 if number > 0 else -1), (1 if magnitude > 0 else -1)
    decades = [sign * Fraction(10) ** (way * k) for k in range(1, min(abs(magnitude), 400) + 1)]
    for option in (*_PLAINEST, *decades, *(_significant(number, digits) for digits in _DIGITS)):
        if option == number:
            return
        if x.sort is not INT or option.denominator == 1:
            yield option
