"""Lemmas that are proved once, on first use, and then instantiated."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature

from soi_verified.kernel import rules
from soi_verified.kernel.terms import BOOL, INT, REAL, Operand, Sort, Term, fresh
from soi_verified.kernel.theorem import Theorem

PATIENCE = 60.0  # a routine step takes milliseconds, so this only ends one that is hopeless


def lemma(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    """Turn a proof about variables into a function of terms.

    Parameters named m or n are integers, p or q formulas, and the others reals.
    """
    parameters = [fresh(name, _sort(name)) for name in signature(proof).parameters]
    general = cache(lambda: proof(*parameters))

    @wraps(proof)
    def instance(*terms: Operand) -> Theorem:
        return rules.instantiate(general(), dict(zip(parameters, terms, strict=True)))

    return instance


def follows(
    goal: Term, *facts: Theorem, integers: bool = False, only: tuple[str, float] | None = None
) -> Theorem:
    """One solver leaf: over the reals, and if that is too weak, with the integers.

    Two of z3's strategies take turns, unless `only` names one, with the seconds that it may use.
    """
    pair = ("smt" if integers else "qfnra-nlsat", "")
    turns = [only] if only else [(s, seconds) for seconds in (1, PATIENCE) for s in pair]
    for strategy, seconds in turns:
        try:
            return rules.arithmetic(
                goal, facts, seconds=seconds, integers=integers, strategy=strategy
            )
        except rules.NotProved as error:
            if (failure := error).status == "sat":
                break
    if only or integers or all(term.sort is not INT for term in failure.model):
        raise failure
    return follows(goal, *facts, integers=True)


def apply(implication: Theorem, *premises: Theorem) -> Theorem:
    """From A ∧ B ∧ … → C and each of A, B, …, infer C."""
    together = premises[0] if len(premises) == 1 else rules.conjoin(*premises)
    return rules.modus_ponens(implication, together)


def _sort(name: str) -> Sort:
    return {"m": INT, "n": INT, "p": BOOL, "q": BOOL}.get(name, REAL)
