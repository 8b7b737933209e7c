"""Verdicts are computed. Each way to get one wrong leaves the claim open."""

import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from soi_verified.kernel.rules import assume
from soi_verified.kernel.solver import CVC5, Z3, Answer
from soi_verified.kernel.syntax import equal, exp, forall, implies
from soi_verified.kernel.terms import INT, POINT
from soi_verified.ledger.claim import Claim, Finding, Kind
from soi_verified.ledger.example import Example
from soi_verified.ledger.judge import judge
from soi_verified.ledger.notation import define, function, quantity
from soi_verified.ledger.proof import Citation
from soi_verified.ledger.result import Options, Verdict
from soi_verified.ledger.trials import run_trials

x = quantity("x", "a number")
square = define("square", "its square", [x], x * x)
FINDING = Finding(Kind.STATEMENT, "It fails.", [])
FACT = Citation("a fact", "Its text.")


def at(value):
    return lambda: Example({x: Fraction(value)})


@Claim(
    id="test.square",
    where="here",
    summary="A square grows.",
    given=[x >= 1],
    shows=x <= square(x),
    example=at(1),
    stronger=x < square(x),
)
def sound(proof):
    proof.have("write it out", x <= square(x), square)


def failures(result):
    return " ".join(evidence.text for evidence in result.evidence if not evidence.passed)


def test_a_sound_claim_is_proved():
    result = judge(sound)
    assert (result.verdict, result.as_recorded) == (Verdict.PROVED, True)
    assert [step.name for step in result.steps] == ["write it out"]
    assert set(result.leaves.values()) == {"unsat"}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"given": [x >= 0]}, "the step “write it out” does not follow"),
        ({"shows": x + 1 <= square(x)}, "do not add up"),
        ({"proof": lambda proof: None}, "do not add up"),
        ({"proof": lambda proof: proof.then("assume it", assume(x <= square(x)))}, "undeclared"),
        ({"shows": equal(1 / (x - 1), 1 / (x - 1))}, "may be undefined, unless x - 1 != 0"),
        ({"given": [x >= 1, x < 1]}, "does not meet x < 1"),
        ({"example": None}, "no instance"),
        ({"example": at(2)}, "is not false at the instance"),
        ({"stronger": None}, "no reason"),
        ({"finding": FINDING}, "do not add up"),
        ({"finding": FINDING, "proof": None}, "is not false"),
        ({"finding": FINDING, "proof": None, "example": at("1/2")}, "does not meet x ≥ 1"),
    ],
)
def test_a_flaw_leaves_the_claim_open(changes, reason):
    result = judge(replace(sound, **changes))
    assert (result.verdict, result.as_recorded, result.cut_short) == (Verdict.OPEN, False, False)
    assert reason in failures(result)


def test_a_claim_with_no_proof_is_not_proved():
    assert judge(replace(sound, proof=None, example=None)).verdict is Verdict.CITED
    assert not judge(replace(sound, proof=None, example=None)).as_recorded


def test_a_witness_refutes():
    result = judge(replace(sound, given=[x > 0], proof=None, finding=FINDING, example=at("1/2")))
    assert (result.verdict, result.as_recorded) == (Verdict.REFUTED, True)
    assert result.evidence[-1].figures == {"sides": ["1/2", "1/4"]}


def test_a_citation_makes_a_claim_and_its_users_conditional():
    citing = replace(sound, proof=lambda proof: proof.cite(FACT, x <= square(x)))
    for claim in (citing, replace(sound, proof=lambda proof: proof.use(citing))):
        result = judge(claim)
        assert (result.verdict, result.cited) == (Verdict.CONDITIONAL, {"a fact": "Its text."})
        assert not result.as_recorded


def test_a_lemma_needs_its_hypotheses():
    result = judge(replace(sound, proof=lambda proof: proof.use(sound, {x: x / 2})))
    assert "the hypotheses of test.square do not follow" in failures(result)


def variant(number):
    """A claim whose leaves no other test has seen."""
    goal = x <= square(x) + number
    return replace(sound, shows=goal, proof=lambda proof: proof.have("a step", goal, square))


def test_a_disagreement_from_cvc5_fails(monkeypatch):
    monkeypatch.setattr(CVC5, "check", lambda *_: Answer("sat"))
    result = judge(variant(101))
    assert (result.verdict, result.cut_short) == (Verdict.OPEN, False)


def test_a_time_out_of_cvc5_is_counted(monkeypatch):
    monkeypatch.setattr(CVC5, "check", lambda *_: Answer("timeout"))
    result = judge(variant(102))
    assert result.verdict is Verdict.PROVED
    assert result.evidence[-1].figures["timeouts"] == len(result.leaves) > 0


@pytest.mark.parametrize(
    ("solver", "status"), [(Z3, "timeout"), (Z3, "crashed"), (CVC5, "crashed")]
)
def test_a_solver_with_no_answer_leaves_the_claim_undecided(monkeypatch, solver, status):
    monkeypatch.setattr(solver, "check", lambda *_: Answer(status))
    result = judge(variant(103))
    assert (result.verdict, result.cut_short) == (Verdict.OPEN, True)


def trials(claim, low, **options):
    return run_trials(claim, lambda draw: Example({x: draw.between(low, 3)}), Options(**options))


def test_trials_count_only_distinct_examples():
    assert trials(sound, 1, examples=30).figures["examples"] == 30
    three = run_trials(sound, lambda draw: Example({x: draw.integer(1, 3)}), Options())
    assert (three.figures["examples"], three.figures["climbed"]) == (3, 0)


def test_trials_report_the_faults_that_they_would_miss():
    tight, slack = trials(sound, 1), trials(sound, 2)
    assert (tight.figures["caught"], tight.figures["planted"]) == (1, 1)
    assert (slack.passed, slack.figures["caught"]) == (True, 0)
    assert slack.text.endswith("misses inequality 1")
    assert trials(replace(sound, loose=[sound.shows]), 2).figures["planted"] == 0


def test_equality_with_no_penalty_does_not_catch_a_cut_in_the_penalty():
    evidence = trials(replace(sound, shows=x <= x + (x - 1) ** 2), 1)
    assert evidence.figures["missed"] == ["term 2 of inequality 1"]


def test_the_search_climbs_to_a_corner_that_drawing_would_miss():
    shares = [quantity(name, "a share") for name in "abcdefgh"]
    evidence = run_trials(
        replace(sound, shows=sum(shares) / 8 <= x),
        lambda draw: Example({x: 1, **{share: draw.between(0, 1) for share in shares}}),
        Options(),
    )
    assert evidence.figures["caught"] == 1 and evidence.figures["climbed"] > 0


def test_the_seed_decides_the_examples():
    def drawn(seed):
        seen = []
        run_trials(
            sound, lambda draw: seen.append(draw.between(1, 3)) or at(seen[-1])(), Options(seed)
        )
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


def test_trials_find_a_false_statement():
    evidence = trials(replace(sound, given=[x >= 0]), 0)
    assert not evidence.passed
    assert evidence.text.startswith("fails at x = ")


def test_trials_catch_a_wrong_oracle():
    def wrong(draw):
        return Example({x: draw.between(1, 3), square: lambda value: value * value - 1})

    assert not run_trials(sound, wrong, Options()).passed


def test_trials_must_meet_the_hypotheses():
    assert "breaks a hypothesis" in trials(sound, -1).text


whole, point = quantity("k", "an integer", INT), quantity("y", "a point", POINT)
height = function("h", "a function on the points", (POINT,))


@pytest.mark.parametrize(
    ("given", "shows", "example"),
    [
        ([], square(x) >= 0, Example({x: 1, square: lambda _: -1})),
        ([], (whole <= 0) | (whole >= 1), Example({whole: Fraction(1, 2)})),
        (
            [forall(point, height(point) >= 0)],
            height(point) >= 0,
            Example({point: "y", height: lambda _: -1}),
        ),
    ],
)
def test_an_impossible_witness_refutes_nothing(given, shows, example):
    claim = replace(
        sound, given=given, shows=shows, example=lambda: example, proof=None, finding=FINDING
    )
    assert judge(claim).verdict is Verdict.OPEN


def test_a_theorem_that_its_instance_contradicts_is_open(monkeypatch):
    monkeypatch.setattr(Example, "holds", lambda _, formula: formula in sound.hypotheses)
    assert failures(judge(sound)) == "contradicts the theorem"


def test_a_property_test_that_decides_nothing_fails():
    tie = replace(sound, shows=exp(x) * exp(-x) <= 1)
    assert not trials(tie, 1).passed


def test_a_supposition_discharges_itself():
    def by_cases(proof):
        with proof.supposing(x >= 2):
            proof.have("a large square", x < square(x), square)

    shows = implies(x >= 2, x < square(x))
    assert judge(replace(sound, shows=shows, stronger="none", proof=by_cases)).as_recorded
    assert "do not add up" in failures(judge(replace(sound, proof=by_cases)))


def test_a_block_cannot_generalize_what_a_hypothesis_fixes():
    def overreach(proof):
        with proof.supposing(x >= 0, for_all=x):
            proof.have("write it out", x <= square(x), square)

    assert "is free in the hypothesis" in failures(judge(replace(sound, proof=overreach)))


def test_a_chain_is_as_strict_as_its_strictest_link():
    def calculate(proof):
        chain = proof.chain(x - 1).below("add 1", x).at_most("x ≥ 1", x * x)
        assert chain.equals("fold", square(x), square).theorem.conclusion is (x - 1 < square(x))

    result = judge(replace(sound, shows=x - 1 < square(x), proof=calculate))
    assert result.as_recorded
    assert [step.name for step in result.steps] == ["add 1", "x ≥ 1", "fold"]
    wrong = replace(sound, proof=lambda proof: proof.chain(x).below("too strict", x * x))
    assert "“too strict” does not follow" in failures(judge(wrong))


def test_a_claim_in_coq_is_conditional_on_its_theorems():
    result = judge(Claim(id="test.coq", where="here", summary="In Coq.", coq=["one", "two"]))
    assert (result.verdict, list(result.cited)) == (Verdict.CONDITIONAL, ["one", "two"])
    with pytest.raises(ValueError, match="either"):
        replace(sound, coq=["one"])


def test_a_claim_written_with_the_first_release_s_imports_is_still_proved():
    module = runpy.run_path(str(Path(__file__).with_name("first_release_claim.py")))
    assert judge(module["lipschitz_shape"]).verdict == "proved"
