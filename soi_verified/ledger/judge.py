"""Computes a claim's verdict from its theorem or its witness, and runs its guards."""

from collections.abc import Iterator
from time import perf_counter

from soi_verified.kernel.terms import BOOL, POINT, Term
from soi_verified.language.write.printing import to_math
from soi_verified.ledger.claim import Claim
from soi_verified.ledger.example import Example, number_text
from soi_verified.ledger.notation import shortened, symbols_in
from soi_verified.ledger.recheck import leaves, recheck, second_opinion
from soi_verified.ledger.result import Evidence, Judgement, Verdict

_RELATIONS = {"lt": "<", "le": "≤", "eq": "="}


def judge(claim: Claim) -> Judgement:
    result = claim.unjudged()
    start = perf_counter()
    try:
        _reach_verdict(claim, result)
        for evidence in _guards(claim):
            result.add(evidence)
        if result.leaves:
            result.add(recheck(result.leaves))
    except Exception as error:
        # Whatever went wrong, the claim is not established, and the others can still be checked.
        result.add(Evidence.of_error(error))
    result.seconds = perf_counter() - start
    return result


def _reach_verdict(claim: Claim, result: Judgement) -> None:
    if claim.proof is not None:
        proof = claim.checked
        result.axioms = sorted(proof.theorem.axioms)
        result.cited = {citation.name: citation.text for citation in proof.cited.values()}
        result.uses = list(proof.uses)
        result.steps = proof.steps
        result.leaves = {script: second_opinion(script) for script in leaves(proof.theorem)}
        result.method = "kernel"
        if proof.theorem.hypotheses:
            result.verdict = Verdict.OPEN if claim.finding else Verdict.CONDITIONAL
        else:
            result.verdict = Verdict.REFUTED if claim.finding else Verdict.PROVED
    elif claim.coq:
        result.verdict, result.method = Verdict.CONDITIONAL, "not checked"
        result.cited = dict.fromkeys(claim.coq, "A theorem in Coq, which this run has not checked.")
    elif claim.example is None:
        result.verdict, result.method = Verdict.CITED, "not checked"
    else:
        # It stands only if `_guards` confirms the witness.
        result.verdict, result.method = Verdict.REFUTED, "exact witness"


def _guards(claim: Claim) -> Iterator[Evidence]:
    if claim.example is None:
        if claim.proof is not None:
            yield Evidence("instance", False, "there is no instance of the hypotheses")
        return
    example = claim.example().by_definition()
    hypotheses = [*claim.hypotheses, *(claim.checked.cited if claim.proof else ())]
    unmet = [
        to_math(shortened(formula)) for formula in hypotheses if example.holds(formula) is not True
    ]
    shown = example.describe(symbols_in(*hypotheses, claim.shows))
    text = f"does not meet {unmet[0]}" if unmet else f"meets every hypothesis: {shown}"
    yield Evidence("instance", not unmet, text)
    if claim.proof is not None and not unmet and example.holds(claim.goal) is False:
        yield Evidence("instance", False, "contradicts the theorem")
    if claim.finding is not None or claim.proof is None:
        yield _refutation("witness", claim.shows, example)
    elif isinstance(claim.stronger, Term):
        yield _refutation("stronger variant", claim.stronger, example)
    else:
        reason = claim.stronger or "no reason is given"
        yield Evidence("stronger variant", claim.stronger is not None, f"none: {reason}")


def _refutation(kind: str, formula: Term, example: Example) -> Evidence:
    if example.holds(formula) is not False:
        return Evidence(kind, False, f"{to_math(shortened(formula))} is not false at the instance")
    text = f"{to_math(shortened(formula))} is false there"
    if formula.op in _RELATIONS and formula.args[0].sort not in (BOOL, POINT):
        sides = [number_text(example.value(side)) for side in formula.args]
        need = f" {_RELATIONS[formula.op]} ".join(sides)
        need = need.replace("≈ ", "") + ", to six digits" * ("≈" in need)
        return Evidence(kind, True, f"{text}: it would need {need}", {"sides": sides})
    return Evidence(kind, True, text)
