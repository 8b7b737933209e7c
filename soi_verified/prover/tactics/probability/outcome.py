"""Arguing about one outcome, and integrating what holds there."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import equal, expectation
from soi_verified.kernel.terms import (
    BOOL,
    POINT,
    Term,
    as_term,
    body_at,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover import expectation as laws
from soi_verified.prover.expansion import expansion
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, quotient_term
from soi_verified.prover.search.rewriting import linear, replace, rewrite, right_side, uses
from soi_verified.prover.search.sampling import edges

W = variable("ω", POINT)
ZERO, ONE = as_term(0), as_term(1)
Pieces = list[tuple[Term, Term]]  # each a constant, and the function that it multiplies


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


def reduced(term: Term) -> Term:
    field = Field([term], {})
    return quotient_term(*field.quotient(term), field.atoms)


class Outcome:
    """What the hypotheses say of the outcome `W`, of which functions are integrable, and of means.

    Subgoals see a variable in place of each mean and each random variable.
    """

    def __init__(self, goal: Goal, hypotheses: Iterable[Theorem]) -> None:
        self.goal = goal
        self.numbers: list[Theorem] = []  # facts that do not depend on the outcome
        self.sure: dict[Term, Theorem] = {}
        self.integrable: dict[Term, Theorem] = {}
        self._asked: set[Term] = set()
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

    def ends(self, x: Term) -> list[Term]:
        return [end for end in self.borders([*self.sure], x) if not uses(end, W)]

    def extremes(self, body: Term) -> list[Term]:
        """The body's values where its random variables are at the ends of their ranges."""
        values = [body]
        for x in randoms(body):
            values = [replace(value, {x: end}) for value in values for end in self.ends(x)][:8]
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
        """⊢ the body is integrable, if that plainly follows from what is known to be."""
        if body not in self.integrable and body not in self._asked:
            self._asked.add(body)
            if found := self._remainder(body) or self._dominated(body):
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

    def _remainder(self, body: Term) -> Theorem | None:
        """The body may be the one monomial of an integrable function that is not known to be."""
        for known in list(self.integrable) if uses(body, W) else ():
            scales = {basis: scale for scale, basis in _monomials(known)}
            scale = scales.pop(body, None)
            if scale is not None and all(map(self.finite, scales)):
                with suppress(Stuck):
                    rest = [(-other / scale, basis) for basis, other in scales.items()]
                    return self._combination(body, [(1 / scale, known), *rest])[0]
        return None

    def _dominated(self, body: Term) -> Theorem | None:
        if not uses(body, W):
            return parts(laws.constant(body))[0]
        if (event := event_of(body)) is not None:
            return laws.indicator_integrable(W, event)
        for square in (x**2 for x in randoms(body) if body is not x):
            self.finite(square)
        near = [known for known in self.integrable if set(randoms(known)) & set(randoms(body))]
        squares = [known for known in near if known.op == "pow"]
        for larger in ([], *([known] for known in near), squares, near):
            bound = sum(map(abs, self.extremes(body)), ONE)
            finite = parts(laws.constant(bound))[0]
            for known in larger:
                size = self._within(self.integrable[known], linear(abs(abs(known)) <= abs(known)))
                finite = parts(apply(laws.combination(W, 1, bound, 1, abs(known)), finite, size))[0]
                bound = 1 * bound + 1 * abs(known)
            if small := self.show(abs(body) <= abs(bound)):
                return self._within(finite, small)
        return None

    def _within(self, finite: Theorem, small: Theorem) -> Theorem:
        """From g's being integrable and |f| ≤ |g| at the outcome, that f is."""
        f, g = (size.args[0] for size in small.conclusion.args)
        return apply(laws.dominated(W, f, g), finite, self.surely(small))

    def _expanded(self, body: Term) -> tuple[Theorem, Theorem]:
        """⊢ the body is integrable, and ⊢ its mean is a combination of the plainest means."""
        if not uses(body, W):
            finite, equation = parts(laws.constant(body))
            return finite, equation
        pieces = _monomials(body)
        if not all(self.finite(basis) for _, basis in pieces):
            pieces = self._summands(body)
        if pieces == [(ONE, body)]:
            return self.finite(body) or _stuck(), linear(equal(*[expectation(W, body)] * 2))
        return self._combination(body, pieces)

    def _combination(self, body: Term, pieces: Pieces) -> tuple[Theorem, Theorem]:
        total, value, (finite, equation) = ZERO, ZERO, self.expanded(ZERO)
        unit = {expectation(W, ONE): self.expanded(ONE)[1]}
        for scale, basis in pieces:
            law = laws.combination(W, scale, basis, 1, total)
            finite, added = parts(apply(law, self.finite(basis) or _stuck(), finite))
            share = scale if basis is ONE else scale * expectation(W, basis)
            total, value = scale * basis + 1 * total, share if value is ZERO else value + share
            known = added, equation, *filter(None, [rewrite(right_side(added), unit)])
            equation = linear(equal(expectation(W, total), value), *known)
        same = self.surely(self.show(equal(body, total)) or _stuck())
        finite, agree = parts(apply(laws.same(W, body, total), finite, same))
        return finite, linear(equal(expectation(W, body), value), agree, equation)

    def _summands(self, body: Term, scale: Term = ONE) -> Pieces:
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


def _monomials(body: Term) -> Pieces:
    """The body as a sum of constants times products of what depends on the outcome."""
    scales: dict[Term, Term] = {}
    for monomial, scale in expansion(reduced(body), lambda term: uses(term, W)).items():
        powers = (term for term in subterms(reduced(monomial)) if term.op == "pow")
        idempotent = {p: p.args[0] for p in powers if event_of(p.args[0]) is not None}
        basis = reduced(replace(reduced(monomial), idempotent))
        scales[basis] = reduced(scale + scales.get(basis, ZERO))
    return [(scale, basis) for basis, scale in scales.items()]


def _stuck() -> Theorem:
    raise Stuck
