"""The verdict on a statement: proof and refutation take turns, each more thorough than the last."""

from contextlib import suppress
from functools import partial
from random import Random

from soi_verified.kernel import rules
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import FALSE, TRUE, all_of, implies
from soi_verified.kernel.terms import BINDERS, INT, Term, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import index_range
from soi_verified.language.read.statement import Statement
from soi_verified.prover.decide import reporting
from soi_verified.prover.decide.results import Result
from soi_verified.prover.logic import cut, opened, parts, subterms
from soi_verified.prover.refute.confirmation import Witness
from soi_verified.prover.refute.witness import Hunt
from soi_verified.prover.search.effort import Effort, OutOfTime
from soi_verified.prover.search.facts import facts_about, is_opaque
from soi_verified.prover.search.rewriting import is_fold_or_entry, linear
from soi_verified.prover.search.sampling import Region
from soi_verified.prover.search.strategy import new_search
from soi_verified.prover.tactics.connectives import negation

_MOST_ROUNDS = 32  # more than fit in the longest limit, unless each ends at once

# Seconds of work in the first round. None depends on the user's limit, so a longer limit only
# carries the same search further. Most false claims fall in the first few hundred samples, and a
# true one gains nothing from more, so the hunt has the smaller share.
_PROVING = 2.0
_HUNTING = 0.3
_GROWTH = 1.5  # from one round to the next
_ON_A_TIE = 0.2
_ON_THE_HYPOTHESES = 0.5


def decide(statement: Statement, seconds: float) -> Result:
    return _Decision(statement, seconds).result()


class _Decision:
    def __init__(self, statement: Statement, seconds: float) -> None:
        self.statement = statement
        self.hypotheses, self.formula = statement.guarded, statement.formula
        self.obligation = definedness(self.formula)
        self.effort = Effort(seconds)
        self.search = new_search(self.effort)

    def result(self) -> Result:
        outcome = None
        with suppress(OutOfTime):
            outcome = self._at_once() or self._by_turns()
        if isinstance(outcome, Witness):
            return reporting.failed(self.statement, outcome)
        if outcome is None:
            return reporting.unknown(self.statement, list(self.search.tried))
        if (
            outcome.rule != "well defined"
            or outcome.hypotheses
            or outcome.conclusion is not self.formula
        ):
            raise AssertionError("the search proved something else")
        return reporting.proved(
            self.statement, outcome, self.search.notes, bool(self._contradiction())
        )

    def _at_once(self) -> Theorem | None:
        """A statement without sums is often one query."""
        if any(term.op in BINDERS for term in subterms(self.formula)):
            return None
        both = self.effort.solve(self.formula & self.obligation, facts_about([self.formula], 1))
        if both is None:
            return None
        proof, defined = rules.conjuncts(both)
        self.search.notes[proof] = "the solver"
        return rules.well_defined(proof, defined)

    def _by_turns(self) -> Theorem | Witness | None:
        claim = self.statement.claim
        targets = [target for target in (definedness(claim), claim) if target is not TRUE]
        notation = self.statement.notation
        hunts = [Hunt(self.hypotheses, claim, target, notation) for target in targets]
        hunts = hunts if self.statement.is_refutable else []
        proofs: dict[Term, Theorem] = {}
        for turn in range(_MOST_ROUNDS):
            for hunt in hunts:
                with self.effort.at_most(_HUNTING * _GROWTH**turn):
                    steps = 400 * 8**turn
                    if witness := self._hinted(hunt) or hunt.run(steps, self.effort.is_spent):
                        return witness
                if witness := hunt.settle(partial(self._confirm, turn=turn)):
                    return witness
            self.effort.hints.clear()
            for formula in (self.obligation, self.formula):
                if formula not in proofs and (proof := self._prove(formula, turn)):
                    proofs[formula] = proof
            if turn == 1 and self.formula not in proofs and (absurd := self._contradiction()):
                proofs[self.formula] = linear(self.formula, absurd)
            if len(proofs) == len({self.obligation, self.formula}):
                return rules.well_defined(proofs[self.formula], proofs[self.obligation])
            if self.obligation in proofs:
                hunts = hunts[-1:]
            self.effort.left()
        return None

    def _hinted(self, hunt: Hunt) -> Witness | None:
        return next(filter(None, map(hunt.try_hint, self.effort.hints[:6])), None)

    def _prove(self, formula: Term, turn: int) -> Theorem | None:
        """What one round cuts short, the next tries again, with all that is proved so far."""
        with self.effort.at_most(_PROVING * _GROWTH**turn):
            self.effort.stamina = 2.0**turn
            is_algebra = not any(is_opaque(t) or t.op in BINDERS for t in subterms(formula))
            if turn and is_algebra and (proof := self.effort.solve(formula, [], 2 * 3**turn)):
                self.search.notes[proof] = "the solver"
                return proof
            return self.search.attempt([], formula, 4 + 3 * turn, 0.05 * 2 ** (turn // 2))
        return None

    def _confirm(self, formula: Term, is_clear: bool, turn: int) -> Theorem | None:
        """Prove what a witness still needs. A tie is most often a true claim, and gets little."""
        with self.effort.at_most(_PROVING * _GROWTH**turn if is_clear else _ON_A_TIE):
            return new_search(self.effort).attempt([], formula, 7 if is_clear else 2, 0.05)
        return None

    def _contradiction(self) -> Theorem | None:
        """⊢ the hypotheses do not all hold."""
        premise = all_of(*self.hypotheses)
        with self.effort.at_most(_ON_THE_HYPOTHESES):
            if self._seem_satisfiable():
                return None
            if proof := self._absurd_at_an_end(premise):
                return linear(~premise, proof)
            denials = [negation(h) for h in self.hypotheses[::-1] if h.op != "forall"]
            for wanted in (FALSE, *denials):
                others = all_of(*(h for h in self.hypotheses if negation(h) is not wanted))
                if proof := self.search.attempt([], implies(others, wanted), 3, 0.06):
                    return linear(~premise, proof)
        return None

    def _absurd_at_an_end(self, premise: Term) -> Theorem | None:
        """⊢ premise → false, from what it says of the first and the last entries."""
        facts, index = parts(rules.assume(premise)), fresh("i", INT)
        ends = [
            rules.specialize(fact, end)
            for fact in facts
            if fact.conclusion.op == "forall" and index_range(fact.conclusion)
            for end in opened(fact.conclusion, index)[:2]
            if end.sort is INT
        ]
        known = [fact.conclusion for fact in (*facts, *ends)]
        proof = self.search.attempt(known, FALSE, 0, 0.06) if ends else None
        return proof and rules.discharge(premise, cut(proof, *facts, *ends))

    def _seem_satisfiable(self) -> bool:
        if any(t.op in BINDERS or is_fold_or_entry(t) for t in subterms(*self.hypotheses)):
            hunt = Hunt(self.hypotheses, FALSE, FALSE)
            with self.effort.at_most(_ON_THE_HYPOTHESES / 2):  # the rest is for a proof
                found = hunt.run(300, lambda: hunt.has_lead or self.effort.is_spent())
            return found is not None
        region, random = Region(self.hypotheses), Random(0)
        return any(region.sample(random, 1) is not None for _ in range(30))
