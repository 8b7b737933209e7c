"""A chain of named steps, such as a = b ≤ c < d, which gives a < d."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Generic, TypeVar

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import implies
from soi_verified.kernel.terms import Operand, Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import derive

Reason = TypeVar("Reason")

_BY_STRENGTH = ("eq", "le", "lt")
_FIRST, _MIDDLE, _LAST = map(variable, "abc")


@dataclass(frozen=True)
class Chain(Generic[Reason]):
    """Each link is a named step from the last term. `theorem` relates the first term to it."""

    _have: Callable[..., Theorem]
    _record: Callable[[Theorem], None]
    _last: Term
    theorem: Theorem

    def equals(self, name: str, term: Operand, *facts: Reason) -> "Chain[Reason]":
        return self._link("eq", name, as_term(term), facts)

    def at_most(self, name: str, term: Operand, *facts: Reason) -> "Chain[Reason]":
        return self._link("le", name, as_term(term), facts)

    def below(self, name: str, term: Operand, *facts: Reason) -> "Chain[Reason]":
        return self._link("lt", name, as_term(term), facts)

    def _link(self, op: str, name: str, term: Term, facts: tuple[Reason, ...]) -> "Chain[Reason]":
        link = self._have(name, Term(op, (self._last, term)), *facts)
        so_far = self.theorem.conclusion
        values = {_FIRST: so_far.args[0], _MIDDLE: self._last, _LAST: term}
        law = rules.instantiate(_transitive(so_far.op, op), values)
        theorem = rules.modus_ponens(law, rules.conjoin(self.theorem, link))
        self._record(theorem)
        return replace(self, _last=term, theorem=theorem)


@cache
def _transitive(one: str, other: str) -> Theorem:
    links = Term(one, (_FIRST, _MIDDLE)) & Term(other, (_MIDDLE, _LAST))
    return derive(implies(links, Term(max(one, other, key=_BY_STRENGTH.index), (_FIRST, _LAST))))
