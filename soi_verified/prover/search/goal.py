"""Goals, and the search that tries tactics on them, more deeply and patiently each round."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from soi_verified.kernel import rules
from soi_verified.kernel.terms import KernelError, Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import cut, parts
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.effort import Effort, OutOfTime
from soi_verified.prover.search.laws import LAWS
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear


@dataclass(frozen=True)
class Tactic:
    """`run` returns None if it does not apply. If a `final` one gets stuck, no other is tried."""

    name: str
    run: Callable[["Goal"], Theorem | None]
    final: bool = False


@dataclass(frozen=True)
class Goal:
    """`depth` is how many more speculative steps may be taken."""

    search: "Search"
    normal: Normal
    formula: Term
    depth: float

    @property
    def context(self) -> Context:
        return self.normal.context

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.context.hypotheses

    @property
    def strict(self) -> bool:
        return self.formula.op == "lt"

    @property
    def gap(self) -> Term | None:
        """f, if the goal is 0 ≤ f or 0 < f."""
        inequality = self.formula.op in ("lt", "le") and self.formula.args[0] is as_term(0)
        return self.formula.args[1] if inequality else None

    def about(self, formula: Term) -> "Goal":
        """Another formula to prove, under the same hypotheses."""
        return Goal(self.search, self.normal, formula, self.depth)

    def assuming(self, *formulas: Term, keeping: Iterable[Term] | None = None) -> "Goal":
        """The goal with more hypotheses, and with only those of its own that it is `keeping`."""
        kept = self.hypotheses if keeping is None else keeping
        normal = self.search.normal([*kept, *formulas])
        return Goal(self.search, normal, self.formula, self.depth)

    def prove(
        self,
        formula: Term,
        *,
        given: Sequence[Term] = (),
        using: Sequence[Theorem] = (),
        keeping: Iterable[Term] | None = None,
        cost: float = 0,
    ) -> Theorem:
        """Prove a subgoal. What is `given` stays a hypothesis of the theorem."""
        if cost > self.depth:
            raise Stuck
        facts = [part for fact in (*map(rules.assume, given), *using) for part in parts(fact)]
        inner = self.assuming(*(fact.conclusion for fact in facts), keeping=keeping)
        theorem = self.search.solve(Goal(self.search, inner.normal, formula, self.depth - cost))
        return cut(theorem, *facts)

    def side_condition(self, formula: Term, *given: Term) -> Theorem:
        """Like `prove`, for a formula that is likely to be easy, and is no step worth showing."""
        facts = [part for h in given for part in parts(rules.assume(h))]
        quick = self.assuming(*(fact.conclusion for fact in facts)).context.show(formula)
        return cut(quick, *facts) if quick else self.prove(formula, given=given)

    def by_cases(self, *cases: Term, cost: float = 0) -> Theorem:
        """Prove the goal in each of some cases, which between them cover the hypotheses."""
        covered = self.context.need(Term("or", cases))
        proofs = [rules.discharge(c, self.prove(self.formula, given=[c], cost=cost)) for c in cases]
        return linear(self.formula, covered, *proofs)

    def noting(self, note: str, theorem: Theorem) -> Theorem:
        self.search.notes[theorem] = note
        return theorem


class Search:
    """`facts_on_entries` and `fold_laws` are how sums, which need a search, join in."""

    def __init__(
        self,
        effort: Effort,
        tactics: Sequence[Tactic],
        facts_on_entries: Callable[["Search", Context, Sequence[Term]], list[Theorem]],
        fold_laws: Mapping[str, Callable[["Search", Normal, Term], Theorem | None]],
    ) -> None:
        self.effort = effort
        self.tactics = tactics
        self.laws = LAWS | {op: partial(law, self) for op, law in fold_laws.items()}
        self._facts_on_entries = facts_on_entries
        self.notes: dict[Theorem, str] = {}
        self.tried: dict[str, None] = {}
        self.inducting: set[Term] = set()
        self.reciprocals: set[Term] = set()  # variables that stand for 1/x
        self._proved: dict[tuple[frozenset[Term], Term], Theorem] = {}
        self._failed: dict[tuple[frozenset[Term], Term], float] = {}
        self._normals: dict[frozenset[Term], Normal] = {}

    def attempt(
        self, hypotheses: Sequence[Term], formula: Term, depth: float, patience: float
    ) -> Theorem | None:
        for normal in self._normals.values():
            normal.forget_failures()
        self._failed.clear()
        self.effort.patience = patience
        try:
            return Goal(self, self.normal([]), formula, depth).prove(formula, given=hypotheses)
        except Stuck:
            return None

    def normal(self, hypotheses: Sequence[Term]) -> Normal:
        if (key := frozenset(hypotheses)) not in self._normals:
            context = Context(tuple(dict.fromkeys(hypotheses)), self.effort, self._widened)
            self._normals[key] = Normal(context, self.laws)
        return self._normals[key]

    def _widened(self, context: Context, formula: Term) -> tuple[Context, list[Theorem]]:
        facts = self._facts_on_entries(self, context, [formula])
        return self.normal([*context.hypotheses, *(f.conclusion for f in facts)]).context, facts

    def solve(self, goal: Goal) -> Theorem:
        key = frozenset(goal.hypotheses), goal.formula
        if goal.formula in goal.context.facts:
            return goal.context.facts[goal.formula]
        if key not in self._proved:
            if self._failed.get(key, -1) >= goal.depth:
                raise Stuck
            self._failed[key] = goal.depth
            self._proved[key] = self.first_of(self.tactics, goal)
        return self._proved[key]

    def first_of(self, tactics: Sequence[Tactic], goal: Goal) -> Theorem:
        for tactic in tactics:
            self.effort.left()
            try:
                theorem = tactic.run(goal)
            except OutOfTime:
                self.tried[tactic.name] = None
                raise
            except (Stuck, KernelError, OverflowError):
                self.tried[tactic.name] = None
                if tactic.final:
                    break
                continue
            if theorem is not None:
                assert theorem.conclusion is goal.formula, tactic.name
                self.notes.setdefault(theorem, tactic.name)
                return theorem
        raise Stuck
