"""What a proof in the ledger is written with. Every step goes through the kernel."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import all_of, implies
from soi_verified.kernel.terms import Operand, Symbol, Term, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.notation import definition, expand, expand_theorem
from soi_verified.prover.folds import by_attainment
from soi_verified.prover.lemma import PATIENCE
from soi_verified.prover.logic import at, cut, derive, detach, discharge_all
from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.strategy import new_search

# A theorem; an abbreviation, to unfold wherever it occurs; or one use of an abbreviation.
Fact = Theorem | Symbol | Term


class ProofError(Exception):
    """A step of a proof does not go through."""


@dataclass(frozen=True)
class Step:
    name: str
    formula: Term


@dataclass(frozen=True)
class Citation:
    """A textbook fact that the kernel cannot state. A proof that uses one is conditional."""

    name: str
    text: str


class Proof:
    """The hypotheses are at hand in every step. The claim must follow from the steps."""

    def __init__(self, claim: Claim) -> None:
        self.steps: list[Step] = []
        self.uses: list[Claim] = []
        self.cited: dict[Term, Citation] = {}
        self._claim = claim
        self._context = [rules.assume(hypothesis) for hypothesis in claim.hypotheses]
        self._kept: list[Theorem] = []
        self._proved: list[Theorem] = []
        self._depth = 0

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

    def then(self, name: str, theorem: Theorem) -> Theorem:
        """A named step that a tactic has already proved."""
        self.steps.append(Step(name, theorem.conclusion))
        if not self._depth:
            self._proved.append(theorem)
        return theorem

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
        claim: Claim,
        values: Mapping[Term, Operand] | None = None,
        *facts: Fact,
        part: Term | None = None,
    ) -> Theorem:
        """An earlier claim's conclusion, or a part, at these values. Its hypotheses must follow."""
        earlier = checked(claim)
        table = values or {}
        self.cited |= {substitute(formula, table): c for formula, c in earlier.cited.items()}
        if claim not in self.uses:
            self.uses.append(claim)
        instance = rules.instantiate(earlier.abbreviated, table)
        try:
            theorem = self._apply(instance, facts)
        except rules.NotProved as failure:
            raise ProofError(f"the hypotheses of {claim.id} do not follow") from failure
        return self.then(f"by {claim.id}", theorem if part is None else self.derive(part, theorem))

    def cite(self, citation: Citation, formula: Term) -> Theorem:
        """Assume an instance of a cited fact. It stays among the theorem's hypotheses."""
        self.cited[formula] = citation
        return self.then(f"cited: {citation.name}", rules.assume(formula))

    @contextmanager
    def supposing(self, formula: Term) -> Iterator[None]:
        """Add a hypothesis for some steps. It must be discharged before their results are used."""
        self.steps.append(Step("suppose", formula))
        self._context.append(rules.assume(formula))
        self._depth += 1
        yield
        self._depth -= 1
        self._context.pop()

    def conclude(self) -> "Checked":
        claim, goal = self._claim, self._claim.goal
        try:
            abbreviated = discharge_all(claim.hypotheses, self.derive(goal, *self._proved))
        except rules.NotProved as failure:
            raise ProofError("the steps do not add up to the claim") from failure
        statement = expand(implies(all_of(*claim.hypotheses), goal))
        defined = _prove_defined(definedness(statement), list(map(expand_theorem, self._kept)))
        theorem = rules.well_defined(expand_theorem(abbreviated), defined)
        cited = {expand(formula): formula for formula in self.cited}
        if theorem.conclusion is not statement or not theorem.hypotheses <= cited.keys():
            raise ProofError("the theorem is not the claim, or rests on something undeclared")
        used = {f: self.cited[f] for written, f in cited.items() if written in theorem.hypotheses}
        return Checked(theorem, abbreviated, tuple(self.steps), tuple(self.uses), used)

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


@dataclass(frozen=True)
class Checked:
    """`theorem` is the claim written out and well defined, under the cited facts alone."""

    theorem: Theorem
    abbreviated: Theorem
    steps: tuple[Step, ...]
    uses: tuple[Claim, ...]
    cited: dict[Term, Citation]


@cache
def checked(claim: Claim) -> Checked:
    """Run a claim's proof, once in each process."""
    if claim.proof is None:
        raise ProofError(f"{claim.id} has no proof")
    proof = Proof(claim)
    claim.proof(proof)
    return proof.conclude()


def _theorem(fact: Fact) -> Theorem:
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
    assumed = {guard.conclusion for guard in guards}
    usable = [cut(theorem, *guards) for theorem in kept if theorem.hypotheses <= assumed]
    try:
        return derive(obligation, context=[*guards, *usable])
    except rules.NotProved as failure:
        raise ProofError(f"a term may be undefined, unless {to_text(obligation)}") from failure


def _with_conjuncts(theorem: Theorem) -> list[Theorem]:
    conjuncts = rules.conjuncts(theorem) if theorem.conclusion.op == "and" else []
    return [theorem, *(each for part in conjuncts for each in _with_conjuncts(part))]
