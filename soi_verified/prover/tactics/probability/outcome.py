"""Arguing about one outcome, and integrating what holds there."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.syntax import equal, expectation
from soi_verified.kernel.terms import (
    BOOL,
    POINT,
    REAL,
    Term,
    as_term,
    body_at,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover import expectation as laws
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, quotient_term, term_of
from soi_verified.prover.search.rewriting import linear, replace, rewrite, right_side, uses
from soi_verified.prover.search.sampling import edges

W = variable("ω", POINT)
ZERO, ONE = as_term(0), as_term(1)


def means(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op == "expectation"]


def event_of(body: Term) -> Term | None:
    """A, if the body is A's indicator."""
    return body.args[0] if body.op == "if" and body.args[1:] == (ONE, ZERO) else None


def sure_event(formula: Term) -> Term | None:
    """A, if the formula says that Pr(A) = 1."""
    if formula.op == "eq" and formula.args[0].op == "expectation" and formula.args[1] is ONE:
        return event_of(body_at(formula.args[0], W))
    return None


def randoms(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op == "symbol" and W in term.args]


class Outcome:
    """What the hypotheses say of the outcome `W`, of which functions are integrable, and of means.

    Subgoals see a variable in place of each mean and each random variable.
    """

    def __init__(self, goal: Goal, hypotheses: Iterable[Theorem]) -> None:
        self.goal = goal
        self.numbers: list[Theorem] = []  # facts that do not depend on the outcome
        self.sure: dict[Term, Theorem] = {}
        self.integrable: dict[Term, Theorem] = {}
        self._names: dict[Term, Term] = {}
        self.expanded = cache(self._expanded)
        for fact in sorted(hypotheses, key=lambda fact: _depth(fact.conclusion)):
            self._take(fact)

    def show(self, formula: Term) -> Theorem | None:
        """Prove a formula at the outcome, with little effort."""
        facts = self._known_for(formula)
        context = self.goal.search.normal([self.plain(f.conclusion) for f in facts]).context
        theorem = context.show(self.plain(formula))
        return theorem and self._restored(theorem, facts)

    def prove(self, formula: Term, more: Sequence[Theorem] = (), cost: float = 0) -> Theorem:
        facts = [*self._known_for(formula), *(part for fact in more for part in parts(fact))]
        given = [self.plain(fact.conclusion) for fact in facts]
        theorem = self.goal.prove(self.plain(formula), given=given, keeping=(), cost=cost)
        return self._restored(theorem, facts)

    def plain(self, term: Term) -> Term:
        for unknown in (*means(term), *randoms(term)):
            if unknown not in self._names:
                name = unknown.data.name if unknown.op == "symbol" else to_text(unknown)
                self._names[unknown] = variable(f"{name} ", unknown.sort)
        return replace(term, self._names)

    def named(self, term: Term) -> Term:
        """The inverse of `plain`."""
        return substitute(term, {name: unknown for unknown, name in self._names.items()})

    def borders(self, formulas: Sequence[Term], x: Term) -> list[Term]:
        """The values of a random variable at which one of the comparisons is an equality."""
        return list(map(self.named, edges([*map(self.plain, formulas)], self.plain(x))))

    def extremes(self, body: Term) -> list[Term]:
        """The body's values where its random variables are at the ends of their ranges."""
        values = [body]
        for x in randoms(body):
            ends = [end for end in self.borders([*self.sure], x) if not uses(end, W)]
            values = [replace(value, {x: end}) for value in values for end in ends][:8]
        return values

    def surely(self, theorem: Theorem) -> Theorem:
        """From A at the outcome, Pr(A) = 1."""
        used = [event for event in self.sure if event in theorem.hypotheses]
        if not used:
            return apply(laws.everywhere(W, theorem.conclusion), rules.generalize(W, theorem))
        joint, sure = used[0], self.sure[used[0]]
        for event in used[1:]:
            joint, sure = joint & event, apply(laws.both(W, joint, event), sure, self.sure[event])
        each = rules.discharge(joint, cut(theorem, *parts(rules.assume(joint))))
        law = laws.consequence(W, joint, theorem.conclusion)
        return apply(law, sure, rules.generalize(W, each))

    def integrated(self, theorem: Theorem) -> Theorem:
        """From s ≤ t at the outcome, the same of their means, written in the plainest means."""
        (low, below), (high, above) = map(self.expanded, theorem.conclusion.args)
        ordered = apply(laws.monotone(W, *theorem.conclusion.args), low, high, self.surely(theorem))
        return linear(right_side(below) <= right_side(above), ordered, below, above)

    def finite(self, body: Term) -> Theorem | None:
        """⊢ the body is integrable, if it is plainly no larger than what is known to be."""
        if body not in self.integrable and (found := self._dominated(body)):
            self.integrable[body] = found
        return self.integrable.get(body)

    def _take(self, fact: Theorem) -> None:
        formula, args = fact.conclusion, fact.conclusion.args
        if formula.op == "and":
            for part in parts(fact):
                self._take(part)
        elif formula.op == "integrable":
            self.integrable[body_at(formula, W)] = fact
        elif (event := sure_event(formula)) is not None:
            for part in filter(lambda p: _is_plain(p.conclusion), parts(rules.assume(event))):
                law = laws.consequence(W, event, part.conclusion)
                each = rules.generalize(W, rules.discharge(event, part))
                self.sure[part.conclusion] = apply(law, fact, each)
        elif formula.op == "forall" and formula.data is POINT:
            at = rules.specialize(fact, W)
            varies = uses(at.conclusion, W)
            self._take(apply(laws.everywhere(W, at.conclusion), fact) if varies else at)
        elif formula.op == "or" and args and (event := sure_event(args[-1])) is not None:
            self._take(linear(args[-1], fact, laws.everywhere(W, event)))
        elif formula.op == "implies" and args[1].op == "integrable":
            with suppress(Stuck):
                self._take(apply(fact, self.defined(args[0])))
        elif _is_plain(formula):
            self.numbers.append(fact)
            if formula.op == "eq" and args[1] is ZERO and args[0].op == "expectation":
                event = event_of(body_at(args[0], W))
                if event is not None:
                    self._take(linear(laws.surely(W, ~event), fact, laws.complement(W, event)))

    def defined(self, formula: Term) -> Theorem:
        """Prove one of the conditions under which an expectation is defined."""
        if formula.op == "and":
            return rules.conjoin(*map(self.defined, formula.args))
        if formula.op == "integrable":
            body = body_at(formula, W)
            return self.finite(body) or self.expanded(body)[0]
        if formula.op == "or" and formula.args and sure_event(formula.args[-1]) is not None:
            return linear(formula, self.defined(formula.args[-1]))
        if (event := sure_event(formula)) is not None:
            return self.surely(self.defined(event))
        if formula.op == "forall" and formula.data is POINT:
            return rules.generalize(W, self.defined(body_at(formula, W)))
        return self.prove(formula)

    def _known_for(self, formula: Term) -> list[Theorem]:
        return [*self.numbers, *map(rules.assume, self.sure if uses(formula, W) else ())]

    def _restored(self, theorem: Theorem, facts: Sequence[Theorem]) -> Theorem:
        table = {name: unknown for unknown, name in self._names.items()}
        return cut(rules.instantiate(theorem, table), *facts)

    def _dominated(self, body: Term) -> Theorem | None:
        if not uses(body, W):
            return parts(laws.constant(body))[0]
        if (event := event_of(body)) is not None:
            return laws.indicator_integrable(W, event)
        near = [known for known in self.integrable if set(randoms(known)) & set(randoms(body))]
        constants = [term for term in subterms(body, *near) if REAL.holds(term.sort)]
        sizes = [abs(c) + c * c for c in constants if c.op in ("symbol", "expectation")]
        scale = sum((size for size in sizes if not uses(size, W)), as_term(2))
        ends = [abs(value) for value in self.extremes(body)]
        for weight, larger in ((ONE, []), *((ONE, [f]) for f in near), (ONE, near), (scale, near)):
            bound = sum(ends, weight * weight)
            finite = parts(laws.constant(bound))[0]
            for known in larger:
                size = self._bounded_by(known, abs(known), self.integrable[known], linear)
                step = apply(laws.combination(W, 1, bound, weight, abs(known)), finite, size)
                bound, finite = 1 * bound + weight * abs(known), parts(step)[0]
            if self.show(abs(body) <= abs(bound)):
                return self._bounded_by(bound, body, finite, self.show)
        return None

    def _bounded_by(
        self, known: Term, body: Term, finite: Theorem, prove: Callable[[Term], Theorem | None]
    ) -> Theorem:
        small = prove(abs(body) <= abs(known))
        assert small is not None
        return apply(laws.dominated(W, body, known), finite, self.surely(small))

    def _expanded(self, body: Term) -> tuple[Theorem, Theorem]:
        """⊢ the body is integrable, and ⊢ its mean is a combination of the plainest means."""
        if not uses(body, W):
            finite, equation = parts(laws.constant(body))
            return finite, equation
        inner = {mean: self.expanded(body_at(mean, W))[1] for mean in means(body)}
        step = rewrite(body, {m: e for m, e in inner.items() if right_side(e) is not m})
        simpler = right_side(step) if step else body
        pieces = _monomials(simpler)
        if not all(self.finite(basis) for _, basis in pieces):
            pieces = self._summands(simpler)
        total, value, (finite, equation) = ZERO, ZERO, self.expanded(ZERO)
        for scale, basis in pieces:
            law = laws.combination(W, scale, basis, 1, total)
            finite, added = parts(apply(law, self.finite(basis) or _stuck(), finite))
            own = self.expanded(basis)[1] if basis is ONE else None
            mean = ONE if own else expectation(W, basis)
            total, value = scale * basis + 1 * total, scale * mean + value
            sum_law = rewrite(right_side(added), {own.conclusion.args[0]: own} if own else {})
            known = added, equation, *filter(None, [sum_law])
            equation = linear(equal(expectation(W, total), value), *known)
        if pieces == [(ONE, body)]:
            return self.integrable[body], linear(equal(*[expectation(W, body)] * 2))
        same = self.show(equal(simpler, total)) or _stuck()
        same = linear(equal(body, total), same, *filter(None, [step]))
        finite, agree = parts(apply(laws.same(W, body, total), finite, self.surely(same)))
        return finite, linear(equal(expectation(W, body), value), agree, equation)

    def _summands(self, body: Term, scale: Term = ONE) -> list[tuple[Term, Term]]:
        """The body as a combination of integrable parts, as it is written."""
        op, args = body.op, body.args
        if not uses(body, W):
            return [(scale * body, ONE)]
        if body not in self.integrable:
            if op in ("add", "sub"):
                other = scale if op == "add" else -scale
                return [*self._summands(args[0], scale), *self._summands(args[1], other)]
            if op == "neg":
                return self._summands(args[0], -scale)
            if op in ("mul", "div") and not uses(args[1], W):
                return self._summands(args[0], Term(op, (scale, args[1])))
            if op == "mul" and not uses(args[0], W):
                return self._summands(args[1], scale * args[0])
        return [(scale, body)]


def _depth(formula: Term) -> int:
    """What is assumed integrable only where it is defined must wait for what defines it."""
    if formula.op == "forall" and formula.data is POINT:
        return _depth(formula.args[0])
    return len(repr(formula)) if formula.op == "implies" else 0


def _is_plain(formula: Term) -> bool:
    return not any(term.sort is BOOL and term.data is POINT for term in subterms(formula))


def _monomials(body: Term) -> list[tuple[Term, Term]]:
    """The body as a sum of constants times products of what depends on the outcome."""
    field = Field([body], {})
    top, bottom = field.quotient(body)
    highest = [
        0 if not uses(a, W) else 1 if event_of(a) is not None else 10**6 for a in field.atoms
    ]
    below = field.one
    for factor, k in bottom.factor()[1]:
        below *= factor**k if uses(term_of(factor, field.atoms), W) else 1
    scales: dict[tuple[int, ...], Polynomial] = {}
    for powers, c in top.terms():
        rest = tuple(0 if most else k for k, most in zip(powers, highest, strict=True))
        own = tuple(map(min, powers, highest))
        scales[own] = scales.get(own, 0) + field.ring.from_dict({rest: c})
    return [
        (
            quotient_term(scale, bottom / below, field.atoms),
            quotient_term(field.ring.from_dict({own: 1}), below, field.atoms),
        )
        for own, scale in scales.items()
    ]


def _stuck() -> Theorem:
    raise Stuck
