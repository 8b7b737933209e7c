"""The search for a witness: a simple point at which a claim fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import floor, log10
from random import Random
from typing import Any

from flint import arb

from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.terms import INT, POINT, REAL, Symbol, Term, body_at, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import evaluate
from soi_verified.language.values import ball
from soi_verified.language.write.notation import Notation
from soi_verified.language.write.printer import bound_name
from soi_verified.oracle.numbers import Exact
from soi_verified.prover.logic import subterms
from soi_verified.prover.refute.confirmation import Lead, Witness, examined
from soi_verified.prover.refute.descent import explore
from soi_verified.prover.refute.structures import views
from soi_verified.prover.refute.views import Checked, View, region_of
from soi_verified.prover.search.numeric import Point, as_fraction, is_zero, value
from soi_verified.prover.search.rewriting import relations, uses
from soi_verified.prover.search.sampling import Region, rounded

_MOST_TIES = 4
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30, 45, 70)
_PLAINEST = tuple(
    map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3", "1/4", "10", "1/10"))
)


class Hunt:
    """A search that can be stopped and resumed. It looks for a point where `target` fails.

    Balls can neither show a tie nor sum a series, so such a point is kept as a lead for `settle`.
    """

    def __init__(
        self,
        hypotheses: Sequence[Term],
        claim: Term,
        target: Term,
        notation: Notation | None = None,
    ) -> None:
        self._is_about_definedness = target is not claim
        if target is claim:
            claim = target = _opened(claim, hypotheses, notation or Notation())
        self.hypotheses, self.claim = hypotheses, claim
        self._symbols = {s for f in (*hypotheses, claim) for s in f.symbols}
        self._views = [
            (view, region)
            for view in views([*hypotheses, target])
            if (region := region_of(view)) is not None
        ]
        self._leads: dict[Lead, bool] = {}  # whether rough evaluation sees each one fail
        self._ties_left = _MOST_TIES
        self._work = self._turns()

    @property
    def has_lead(self) -> bool:
        return bool(self._leads)

    def settle(self, prover: Callable[..., Theorem | None]) -> Witness | None:
        """Put the leads to the kernel. The prover is told whether a lead is a clear one."""
        clear = sorted(filter(self._leads.get, self._leads), key=lambda x: len(repr(x.owed)))
        ties = [lead for lead in self._leads if lead not in clear][: self._ties_left]
        self._ties_left -= len(ties)
        self._leads = dict.fromkeys(clear[2:], True)
        for lead in (*clear[:2], *ties):
            if witness := lead.settled(partial(prover, is_clear=lead in clear)):
                return witness
        return None

    def run(self, steps: int, is_spent: Callable[[], bool]) -> Witness | None:
        for _, found in zip(range(steps), self._work, strict=False):
            if found or is_spent():
                return found
        return None

    def try_hint(self, hint: Mapping[Term, Fraction]) -> Witness | None:
        """Try a point that another search found, in the first view that it has values for."""
        fitting = (pair for pair in self._views if hint.keys() >= set(pair[1].variables))
        for view, region in [*fitting, *self._views][:1]:
            point = {x: rounded(x, ball(hint.get(x, 1))) for x in region.variables}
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
                    yield self._kept(self._examined(view, numbers), is_clear=False)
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

    def _simplest(self, view: View, region: Checked, point: Point) -> Witness | None:
        """Round to as few digits as will do, then make each number plainer still."""
        pinned = _pinned(region, point)

        is_clear = value(view.claim, point) is False

        def attempt(numbers: dict[Term, Any], pins: Mapping[Term, Term]) -> dict[Term, Any] | None:
            numbers = _with_pins(numbers, pins)
            near = {x: ball(number) for x, number in numbers.items()}
            truth = value(view.claim, near) if region.meets(near) else True
            return None if truth or (truth is None and is_clear and view.is_rough) else numbers

        try:
            exact = {x: as_fraction(number) for x, number in point.items()}
        except (OverflowError, ValueError):
            return None
        confirmations = 0
        for numbers in _roundings(exact):
            for pins in ({}, pinned) if pinned else ({},):
                if (found := attempt(numbers, pins)) is None:
                    continue
                if not (lead := self._examined(view, found)):
                    if (confirmations := confirmations + 1) > 2:
                        return None
                    continue
                plainer = found
                is_long = any(abs(found[n]) >= 200 for n in region.lengths)
                for x in [] if is_long else [x for x in region.variables if x not in pins] * 2:
                    options = (attempt(plainer | {x: v}, pins) for v in _plainer(x, plainer[x]))
                    plainer = next(filter(None, options), plainer)
                better = None if plainer is found else self._examined(view, plainer)
                if better and len(better.owed) <= len(lead.owed):
                    lead = better
                return self._kept(lead, is_clear or lead.witness.undefined is not None)
        return None

    def _examined(self, view: View, numbers: Mapping[Term, Any]) -> Lead | None:
        if any(x.sort is INT and number != floor(number) for x, number in numbers.items()):
            return None
        with suppress(ArithmeticError):
            found = view.complete({x.data: number for x, number in numbers.items()})
            model = {s: found.get(s, _any_value(s)) for s in self._symbols}
            suspect = self._suspect(numbers) if self._is_about_definedness else None
            candidate = Witness(model, *view.space(found), suspect)
            lead = examined(self.hypotheses, self.claim, candidate)
            is_in_vain = lead and lead.owed and self._is_about_definedness and suspect is None
            return None if is_in_vain else lead
        return None

    def _suspect(self, numbers: Mapping[Term, Any]) -> Term | None:
        """A series, an integral or the like that seems to have no value."""
        point = {x: ball(number) for x, number in numbers.items()}
        known = {x.data for x in numbers}
        wanting = (t for t in subterms(self.claim) if t.op in EXISTENCE and t.symbols <= known)
        return next((term for term in wanting if not value(term, point).is_finite()), None)

    def _kept(self, lead: Lead | None, is_clear: bool) -> Witness | None:
        """The witness, if nothing is owed for it."""
        if lead and lead.owed and all(lead.owed != other.owed for other in self._leads):
            self._leads[lead] = is_clear
        return lead.witness if lead and not lead.owed else None


def _opened(claim: Term, others: Sequence[Term], notation: Notation) -> Term:
    """A claim on every real number fails if it does at one, which the witness then names."""
    while claim.op == "forall" and claim.data is REAL:
        taken = {symbol.name for term in (claim, *others) for symbol in term.symbols}
        own = notation.bound.get(claim)
        name = own if own and own not in taken else bound_name(REAL, taken)
        claim = body_at(claim, variable(name))
    return claim


def _any_value(symbol: Symbol) -> Any:
    return (lambda *_: 0) if symbol.domain else 1 if symbol.sort is POINT else 0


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
            if not isinstance(exact, arb) and (x.sort is not INT or exact == floor(exact)):
                numbers[x] = exact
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
