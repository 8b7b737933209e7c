"""What a proof in the ledger is written with. Every step goes through the kernel."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from soi_verified.kernel import rules
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import all_of, between, implies
from soi_verified.kernel.terms import Operand, Symbol, Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.ledger.chain import Chain
from soi_verified.ledger.notation import (
    definition,
    expand,
    expand_theorem,
    is_definition,
    shortened,
)
from soi_verified.prover.folds import by_attainment
from soi_verified.prover.lemma import PATIENCE, follows
from soi_verified.prover.logic import at, cut, derive, detach, discharge_all
from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.strategy import new_search


class ProofError(Exception):
    """A step of a proof does not go through."""


@dataclass(frozen=True)
class Deduction:
    """A step that is shown to the reader. `lemma` is the id of the claim that it applies."""

    name: str
    formula: Term
    lemma: str = ""


@dataclass(frozen=True)
class Citation:
    """A textbook fact that the kernel cannot state. A proof that uses one is conditional."""

    name: str
    text: str


@dataclass(frozen=True)
class Checked:
    """`theorem` is the claim written out and well defined, under the cited facts alone."""

    theorem: Theorem
    abbreviated: Theorem
    steps: tuple[Deduction, ...]
    uses: tuple[str, ...]
    cited: dict[Term, Citation]


class Earlier(Protocol):
    """What a proof needs of a claim that it uses."""

    @property
    def id(self) -> str: ...
    @property
    def checked(self) -> Checked: ...


class Block:
    """After the `with` block, `theorem` is its last step, with the supposition discharged."""

    theorem: Theorem


# An abbreviation is unfolded wherever it occurs, and a term is one use of an abbreviation.
Fact = Theorem | Block | Chain[Any] | Symbol | Term


class Proof:
    """The hypotheses are at hand in every step. The claim must follow from the steps."""

    def __init__(self, hypotheses: Sequence[Term]) -> None:
        self._hypotheses = hypotheses
        self._steps: list[Deduction] = []
        self._uses: dict[str, None] = {}
        self._cited: dict[Term, Citation] = {}
        self._context = [rules.assume(hypothesis) for hypothesis in hypotheses]
        self._kept: list[Theorem] = []
        self._proved: list[list[Theorem]] = [[]]  # in the proof, and in each block that is open

    def have(self, name: str, formula: Term, *facts: Fact) -> Theorem:
        """A named step, which follows from these facts by logic and polynomial arithmetic."""
        try:
            theorem = self.derive(formula, *facts)
        except rules.NotProved as failure:
            raise ProofError(f"the step “{name}” does not follow ({failure.status})") from failure
        return self.then(name, theorem)

    def search(self, name: str, formula: Term, *facts: Theorem) -> Theorem:
        """A named step that the tactics of `soi prove` find, from these facts alone."""
        goal = implies(all_of(*(fact.conclusion for fact in facts)), formula)
        found = new_search(Effort(PATIENCE)).attempt([], goal, depth=6, patience=2)
        if found is None:
            raise ProofError(f"no proof of the step “{name}” was found")
        return self.then(name, rules.modus_ponens(found, rules.conjoin(*facts)))

    def then(self, name: str, theorem: Theorem, lemma: str = "") -> Theorem:
        """A named step that a tactic has already proved."""
        self._steps.append(Deduction(name, shortened(theorem.conclusion), lemma))
        self._proved[-1].append(theorem)
        return theorem

    def chain(self, start: Term) -> Chain[Fact]:
        """Start a chain: `.equals`, `.at_most` and `.below` each take a name and a term."""
        return Chain(
            self.have, self._proved[-1].append, start, detach(rules.congruence(start, start))
        )

    def derive(self, formula: Term, *facts: Fact) -> Theorem:
        """A step too small to show to the reader."""
        return derive(formula, *map(_theorem, facts), context=self._at_hand())

    def detach(self, implication: Theorem, *facts: Fact) -> Theorem:
        return detach(implication, *map(_theorem, facts), context=self._at_hand())

    def attaining(self, extreme: Term, formula: Term, *facts: Fact) -> Theorem:
        """Derive a formula by looking at an index that attains a least or greatest value."""
        return by_attainment(extreme, formula, lambda goal, more: self.derive(goal, *more, *facts))

    def keep(self, theorem: Theorem) -> Theorem:
        """Have a theorem at hand from now on, and for showing that the claim is defined."""
        self._kept.append(theorem)
        return theorem

    def use(
        self,
        claim: Earlier,
        values: Mapping[Term, Operand] | None = None,
        *facts: Fact,
        part: Term | None = None,
    ) -> Theorem:
        """An earlier claim's conclusion, or a part, at these values. Its hypotheses must follow."""
        earlier = claim.checked
        table = values or {}
        self._cited |= {substitute(formula, table): c for formula, c in earlier.cited.items()}
        self._uses[claim.id] = None
        instance = rules.instantiate(earlier.abbreviated, table)
        try:
            theorem = self._apply(instance, facts)
        except rules.NotProved as failure:
            raise ProofError(f"the hypotheses of {claim.id} do not follow") from failure
        wanted = theorem if part is None else self.derive(part, theorem)
        return self.then(f"by {claim.id}", wanted, claim.id)

    def cite(self, citation: Citation, formula: Term) -> Theorem:
        """Assume an instance of a cited fact. It stays among the theorem's hypotheses."""
        self._cited[formula] = citation
        return self.then(f"cited: {citation.name}", rules.assume(formula))

    @contextmanager
    def supposing(self, formula: Term, *, for_all: Term | None = None) -> Iterator[Block]:
        """Steps under one more hypothesis. The last of them then holds wherever that does."""
        block = Block()
        self._steps.append(Deduction("suppose", shortened(formula)))
        self._context.append(rules.assume(formula))
        self._proved.append([])
        yield block
        self._context.pop()
        if inside := self._proved.pop():
            theorem = rules.discharge(formula, inside[-1])
            block.theorem = theorem if for_all is None else rules.generalize(for_all, theorem)
            # A step of an induction still rests on its hypothesis, and must not reach the claim.
            if all(map(self._is_granted, theorem.hypotheses)):
                self.then("hence", block.theorem)

    def each(self, index: Term, first: Operand, last: Operand) -> AbstractContextManager[Block]:
        """Steps for one index in a range. The last of them then holds for each."""
        return self.supposing(between(first, index, last), for_all=index)

    def conclude(self, goal: Term) -> Checked:
        try:
            abbreviated = discharge_all(self._hypotheses, self.derive(goal, *self._proved[0]))
        except rules.NotProved as failure:
            raise ProofError("the steps do not add up to the claim") from failure
        statement = expand(implies(all_of(*self._hypotheses), goal))
        defined = _prove_defined(definedness(statement), list(map(expand_theorem, self._kept)))
        theorem = rules.well_defined(expand_theorem(abbreviated), defined)
        cited = {expand(formula): formula for formula in self._cited}
        if theorem.conclusion is not statement or not theorem.hypotheses <= cited.keys():
            raise ProofError("the theorem is not the claim, or rests on something undeclared")
        used = {f: self._cited[f] for written, f in cited.items() if written in theorem.hypotheses}
        return Checked(theorem, abbreviated, tuple(self._steps), tuple(self._uses), used)

    def _is_granted(self, formula: Term) -> bool:
        supposed = any(formula is known.conclusion for known in self._context)
        return supposed or formula in self._cited or is_definition(formula)

    def _apply(self, lemma: Theorem, facts: tuple[Fact, ...]) -> Theorem:
        """Rest on few hypotheses if that will do, so that the result can show others defined."""
        if not facts:
            symbols = lemma.conclusion.args[0].symbols
            near = [known for known in self._at_hand() if known.conclusion.symbols <= symbols]
            with suppress(rules.NotProved):
                return detach(lemma, context=near)
        return self.detach(lemma, *facts)

    def _at_hand(self) -> list[Theorem]:
        return [*self._context, *self._kept]


def _theorem(fact: Fact) -> Theorem:
    if isinstance(fact, Block | Chain):
        return fact.theorem
    if isinstance(fact, Term):
        return at(rules.assume(definition(fact.data)), *fact.args)
    return rules.assume(definition(fact)) if isinstance(fact, Symbol) else fact


def _prove_defined(obligation: Term, kept: list[Theorem], *guards: Theorem) -> Theorem:
    """Each part may use the kept theorems whose hypotheses are among its guards."""
    if obligation.op == "and":
        return rules.conjoin(*(_prove_defined(part, kept, *guards) for part in obligation.args))
    if obligation.op == "implies":
        guard, guarded = obligation.args
        inner = _prove_defined(guarded, kept, *guards, *_with_conjuncts(rules.assume(guard)))
        return rules.discharge(guard, inner)
    if obligation.op == "or" and obligation.args[0].op == "forall":
        # An integrand need only be defined almost surely, and ours are defined everywhere.
        return follows(obligation, _prove_defined(obligation.args[0], kept, *guards))
    assumed = {guard.conclusion for guard in guards}
    usable = [cut(theorem, *guards) for theorem in kept if theorem.hypotheses <= assumed]
    try:
        return derive(obligation, context=[*guards, *usable])
    except rules.NotProved as failure:
        raise ProofError(f"a term may be undefined, unless {to_text(obligation)}") from failure


def _with_conjuncts(theorem: Theorem) -> list[Theorem]:
    conjuncts = rules.conjuncts(theorem) if theorem.conclusion.op == "and" else []
    return [theorem, *(each for part in conjuncts for each in _with_conjuncts(part))]
