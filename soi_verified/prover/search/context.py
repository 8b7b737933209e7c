"""A set of hypotheses, and the quick questions that tactics ask about it."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from random import Random

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import BINDERS, INT, Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.values import ball
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.facts import facts_about, is_opaque
from soi_verified.prover.search.numeric import Point, value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.positivity import positivity, weakened
from soi_verified.prover.search.rewriting import (
    is_entry,
    is_fold_or_entry,
    linear,
    replace,
    variables,
)
from soi_verified.prover.search.sampling import Region, rounded

Widening = Callable[["Context", Term], tuple["Context", list[Theorem]]]

_SAMPLES = 32
_ZERO = as_term(0)


class Context:
    """`widened` gives the facts on a formula's sums and entries, and the context that has them."""

    def __init__(self, hypotheses: tuple[Term, ...], effort: Effort, widened: Widening) -> None:
        self._widened = widened
        self.hypotheses = hypotheses
        self.effort = effort
        self.facts = {h: rules.assume(h) for h in hypotheses}
        self._shown: dict[Term, Theorem | None] = dict(self.facts)
        self._samples: dict[tuple[Term, ...], list[Point]] = {}
        self._models: dict[Term, list[Point]] = {}  # the solver's, for formulas it did not prove

    def samples(self, *terms: Term) -> list[Point]:
        """Points that meet the hypotheses and give a value to each unknown of the terms.

        An entry of a sequence, or a sum over one, counts as an unknown of its own.
        """
        hypotheses = [h for h in self.hypotheses if h.op != "forall"]
        entries = [t for t in subterms(*hypotheses, *terms) if is_entry(t)]
        key = (*variables(*hypotheses, *terms), *entries)
        if key not in self._samples:
            names = {entry: variable(f"entry {n}", entry.sort) for n, entry in enumerate(entries)}
            unknowns = [names.get(unknown, unknown) for unknown in key]
            region, random = Region([replace(h, names) for h in hypotheses], unknowns), Random(0)
            points = self._samples[key] = []
            for _ in range(3 * _SAMPLES if key else 1):
                if len(points) < _SAMPLES and (point := region.sample(random)) is not None:
                    points.append(point | {entry: point[name] for entry, name in names.items()})
        return self._samples[key]

    def looks_false(self, formula: Term) -> bool:
        points = [*self.samples(formula), *self._models.get(formula, ())]
        return any(value(formula, point) is False for point in points)

    def need(self, formula: Term) -> Theorem:
        if (theorem := self.show(formula)) is None:
            raise Stuck
        return theorem

    def detach(self, implication: Theorem) -> Theorem:
        """From A → B, where A is a side condition, infer B."""
        return apply(implication, self.need(implication.conclusion.args[0]))

    def show(self, formula: Term) -> Theorem | None:
        """Prove a side condition, with little effort."""
        if formula not in self._shown:
            self._shown[formula] = None
            self._shown[formula] = self._show(formula)
        return self._shown[formula]

    def sign(self, term: Term) -> int:
        """1 or −1 if the term can be shown to have that sign throughout, and otherwise 0."""
        return 1 if self.show(term > 0) else -1 if self.show(term < 0) else 0

    def forget_failures(self) -> None:
        self._shown = {formula: theorem for formula, theorem in self._shown.items() if theorem}

    def _by_solver(self, formula: Term) -> Theorem | None:
        """Ask with few hypotheses and lemmas, and then with all."""
        everything = [h for h in self.hypotheses if h.op != "forall"]
        close = [h for h in everything if h.symbols <= formula.symbols or h in self._simple]
        for chosen, level in ((close, 1), (everything, 2), (everything, 1)):
            facts = [*(self.facts[h] for h in chosen), *facts_about([formula, *chosen], level)]
            if theorem := self.effort.solve(formula, facts):
                return theorem
            self._keep_model(formula)
            if level == 2 and self.effort.model is not None:
                break
        terms = subterms(formula, *everything)
        rounds = any(term.op in ("floor", "ceil") for term in terms)
        whole = any(term.sort is INT and term.symbols for term in terms)
        if rounds or (whole and not any(map(is_opaque, terms))):
            theorem = self.effort.solve(formula, facts, integers=True, strategy="smt")
            self._keep_model(formula)
        return theorem

    def _keep_model(self, formula: Term) -> None:
        """The solver meets hypotheses that random points seldom do."""
        if model := self.effort.model:
            numbers = {x: model.get(x, Fraction(0)) for x in variables(formula, *self.hypotheses)}
            point = {x: rounded(x, ball(number)) for x, number in numbers.items()}
            if all(value(h, point) for h in self.hypotheses):
                self._models.setdefault(formula, []).append(point)

    @cached_property
    def is_algebraic(self) -> bool:
        """Whether the hypotheses do without exp, log and the like."""
        parts = subterms(*self.hypotheses)
        return not any(t.symbols and is_opaque(t) and t.op != "pow" for t in parts)

    @cached_property
    def _simple(self) -> set[Term]:
        def is_hard(term: Term) -> bool:
            return is_opaque(term) or term.op in ("sqrt", *BINDERS)

        return {h for h in self.hypotheses if not any(map(is_hard, subterms(h)))}

    def _show(self, formula: Term) -> Theorem | None:
        op, args = formula.op, formula.args
        if op == "and":
            parts = [self.show(part) for part in args]
            return rules.conjoin(*filter(None, parts)) if all(parts) else None
        if any(map(is_fold_or_entry, subterms(formula))):
            wider, facts = self._widened(self, formula)
            if wider is not self:
                theorem = wider.show(formula)
                return theorem and cut(theorem, *facts)
        if self.looks_false(formula):
            return None
        if op in ("lt", "le") and args[0] is _ZERO:
            found = self.facts.get(args[1] > 0) or positivity(args[1], self.show)
            if found and (found := weakened(found, op == "lt")):
                return found
        if op == "not" and args[0].op == "eq" and args[0].args[1] is _ZERO:
            term = args[0].args[0]
            if signed := self.show(term > 0) or self.show(term < 0):
                return linear(~equal(term, 0), signed)
        return self._by_solver(formula)
