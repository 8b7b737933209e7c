"""Coordinates in which a goal's hypotheses say no more than that each coordinate is ≥ 0.

A hypothesis is used up in one of two ways. It is solved for a variable, whose place its slack
takes. Or, if it sets two homogeneous polynomials against each other, as a + b + c ≤ 3 does, the
variables are scaled to meet it. Either leaves the value of a polynomial as it was, but for a
positive factor, so a proof needs only an identity.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.terms import Term, fresh, is_variable
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.polynomials import coefficients, is_rational, term_of
from soi_verified.prover.search.rewriting import RELATIONS


@dataclass(frozen=True)
class Condition:
    """The polynomial is 0, or else at least 0."""

    polynomial: Polynomial
    is_equation: bool


@dataclass(frozen=True)
class Step:
    """The `moved` variables are multiplied by the `root`-th root of above/below.

    Without a root, the one moved variable becomes above/below. `divisor` is `below` as a term.
    """

    moved: Sequence[int]
    above: Polynomial
    below: Polynomial
    divisor: Term
    root: int | None

    def applied(self, p: Polynomial) -> tuple[Polynomial, int] | None:
        """The new polynomial and the power of `below` that it gained, if it needs no root."""
        parts = by_degree(p, self.moved) if self.root else coefficients(p, self.moved[0])
        least, root = min(parts, default=0) if self.root else 0, self.root or 1
        if any((degree - least) % root for degree in parts):
            return None
        powers = {(degree - least) // root: part for degree, part in parts.items()}
        most = max(powers, default=0)
        terms = (part * self.above**k * self.below ** (most - k) for k, part in powers.items())
        return sum(terms, 0 * p), most


@dataclass(frozen=True)
class Chart:
    """`terms` says what each variable of the field's ring stands for; the `signed` are ≥ 0."""

    field: Field
    terms: tuple[Term, ...]
    signed: frozenset[int]
    spare: tuple[int, ...]
    steps: tuple[Step, ...]
    pending: tuple[Condition, ...]

    def sign(self, p: Polynomial) -> int:
        """1 or −1, if the coefficients show that the polynomial has that sign, and otherwise 0."""
        signs = {1 if c > 0 else -1 for c in p.coeffs()}
        return signs.pop() if len(signs) == 1 and self.signed.issuperset(used(p)) else 0


def used(p: Polynomial) -> list[int]:
    return [position for position, degree in enumerate(p.degrees()) if degree > 0]


def by_degree(p: Polynomial, positions: Sequence[int]) -> dict[int, Polynomial]:
    """The parts of a polynomial that are homogeneous in some of its variables."""
    parts: dict[int, dict[tuple[int, ...], object]] = {}
    for powers, c in p.terms():
        parts.setdefault(int(sum(powers[j] for j in positions)), {})[powers] = c
    return {degree: p.context().from_dict(part) for degree, part in parts.items()}


def first_chart(context: Context, terms: Sequence[Term]) -> Chart:
    """The atoms of the terms themselves, under the hypotheses that are rational functions."""
    known = [h for h in context.hypotheses if h.op in RELATIONS and h.symbols and is_rational(h)]
    field = Field([*terms, *(side for h in known for side in h.args)], {})
    known += [x >= 0 for x in field.atoms if is_variable(x) and context.show(x >= 0)]
    slacks = [fresh("slack") for _ in known]
    field, pending = Field([*field.parts, *slacks], {}), []
    for h in known:
        top, bottom = field.quotient(h.args[1] - h.args[0])
        sign = 1 if h.op == "eq" else context.sign(term_of(bottom, field.atoms))
        pending.append(Condition(sign * top, h.op == "eq"))
    spare = tuple(map(field.atoms.index, slacks))
    return Chart(field, tuple(field.atoms), frozenset(), spare, (), tuple(pending))


def charts(chart: Chart) -> Iterator[Chart]:
    """Ways to be rid of all that is pending, the likeliest first. The last leave some unused."""
    pending = [plain for c in chart.pending if (plain := _plain(chart, c))]
    if not pending:
        yield chart
        return
    first, *others = sorted(pending, key=lambda condition: _urgency(chart, condition))
    ways = list(_uses(replace(chart, pending=()), first))
    for way in ways:
        moved = [(way.steps[-1].applied(c.polynomial), c.is_equation) for c in others]
        kept = [Condition(new[0], is_equation) for new, is_equation in moved if new]
        yield from charts(replace(way, pending=(*kept, *way.pending)))
    if first.polynomial.total_degree() > 1 or not ways:
        yield from charts(replace(chart, pending=tuple(others)))


def _plain(chart: Chart, condition: Condition) -> Condition | None:
    """Without the factors of known sign; or None, if it says nothing new."""
    constant, factors = condition.polynomial.factor()
    p = chart.field.one * (1 if constant > 0 else -1)
    for factor, k in factors:
        p *= (chart.sign(factor) or factor) ** k
    return None if p.is_constant() else replace(condition, polynomial=p)


def _urgency(chart: Chart, condition: Condition) -> tuple[int, ...]:
    """Long ones lead: a + b − c and its like make better coordinates than a, b and c."""
    p = condition.polynomial
    is_shift = not chart.signed.issuperset(used(p)) or sum(c > 0 for c in p.coeffs()) == 1
    return p.total_degree() > 1, not condition.is_equation, not is_shift, -len(p)


def _uses(chart: Chart, condition: Condition) -> Iterator[Chart]:
    """Each way to use a condition up. Solving for a signed variable leaves its sign pending."""
    p, gens = condition.polynomial, chart.field.ring.gens()
    solved = []
    for j, (factor, rest) in _solvable(chart, condition).items():
        sign, slack = chart.sign(factor), 0 if condition.is_equation else gens[j]
        above, below = sign * (slack - rest), sign * factor
        step = Step([j], above, below, term_of(below, chart.terms), None)
        way = replace(_with_slack(chart, j, p), steps=(*chart.steps, step))
        is_lost = j in chart.signed and way.sign(above) <= 0
        solved.append(replace(way, pending=(Condition(above, False),) * is_lost))
    best = sorted(solved, key=lambda way: len(way.pending))[:1]
    if not (best and not best[0].pending and p.total_degree() == 1):
        yield from _scalings(chart, condition)
    if best and (condition.is_equation or not best[0].pending):
        yield from best


def _with_slack(chart: Chart, j: int, p: Polynomial) -> Chart:
    terms = (*chart.terms[:j], term_of(p, chart.terms), *chart.terms[j + 1 :])
    spare = tuple(other for other in chart.spare if other != j)
    return replace(chart, terms=terms, signed=chart.signed | {j}, spare=spare)


def _solvable(chart: Chart, condition: Condition) -> dict[int, tuple[Polynomial, Polynomial]]:
    """For each variable x with which the polynomial is a·x + b, and a has one sign: a and b."""
    p, found = condition.polynomial, {}
    for j in reversed(used(p)):
        parts = coefficients(p, j)
        if max(parts) == 1 and chart.sign(parts[1]):
            found[j] = parts[1], parts.get(0, 0 * p)
    return found


def _scalings(chart: Chart, condition: Condition) -> Iterator[Chart]:
    """By as many variables as need no root; and by all of them."""
    p = condition.polynomial
    every = used(p)
    subsets = (s for size in range(len(every), 0, -1) for s in combinations(every, size))
    options: dict[int, tuple[tuple[int, ...] | list[int], Polynomial, Polynomial]] = {}
    for subset in subsets if len(every) <= 8 else [every]:
        parts = by_degree(p, subset)
        if len(parts) == 2 and {chart.sign(part) for part in parts.values()} == {1, -1}:
            root = max(parts) - min(parts)
            if root == 1 or len(subset) == len(every):
                options.setdefault(root, (subset, parts[min(parts)], parts[max(parts)]))
    for root, (subset, low, high) in sorted(options.items()):
        changed, sides = chart, [chart.sign(low) * low, chart.sign(high) * high]
        if not condition.is_equation:
            changed = _with_slack(chart, chart.spare[0], p)
            sides[chart.sign(high) < 0] += chart.field.ring.gen(chart.spare[0])
        step = Step(subset, sides[0], sides[1], term_of(sides[1], changed.terms), root)
        yield replace(changed, steps=(*chart.steps, step))
