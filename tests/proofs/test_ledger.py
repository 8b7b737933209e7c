from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from soi_verified.proofs.index import CLAIMS
from soi_verified.proofs.neighbors import setting as neighbors
from soi_verified.proofs.spheres import dependence, proper_cover
from soi_verified.proofs.spheres.parameters import N, gamma

from soi_verified.ledger.notation import symbols_in
from soi_verified.ledger.result import Options
from soi_verified.ledger.trials import run_trials
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spaces.matrix import NotAMetricError
from soi_verified.testing.draw import Draw


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_no_two_symbols_of_a_statement_share_a_name(claim):
    names = [symbol.name for symbol in symbols_in(*claim.hypotheses, claim.shows)]
    assert len(names) == len(set(names))


def test_each_repair_is_a_claim_that_holds():
    repairs = {name for c in CLAIMS.values() if c.finding for name in c.finding.repairs}
    assert len(repairs) > 10
    assert all(CLAIMS[name].finding is None for name in repairs)


@pytest.mark.parametrize("name", [claim.id for claim in CLAIMS.values() if claim.trials])
@settings(max_examples=12)
@given(data=st.data())
def test_random_examples_meet_the_hypotheses(name, data):
    example = CLAIMS[name].trials(Draw(data))
    assert False not in map(example.holds, CLAIMS[name].hypotheses)


@pytest.mark.parametrize(
    "name",
    [
        "spheres.cover-constant",
        "spheres.union-weights",
        "beyond.cover-proper-constant",
        "beyond.new-prototype",
        "beyond.sandwich",
        "beyond.stability",
    ],
)
def test_a_property_test_comes_near_enough_to_refute_the_stronger_variant(name):
    """Examples drawn without care never came near these claims' tight cases."""
    claim = CLAIMS[name]
    evidence = run_trials(replace(claim, shows=claim.stronger), claim.trials, Options(examples=500))
    assert evidence.text.startswith("fails at")


def test_a_claim_about_the_overall_risk_says_that_the_support_is_finite():
    for claim in CLAIMS.values():
        symbols = symbols_in(claim.shows)
        if claim.finding is None and neighbors.risk.data in symbols and "printed" not in claim.id:
            assert "finitely supported" in claim.summary, claim.id


def test_each_witness_against_nock_and_sebban_is_a_problem_of_their_kind():
    """The sample can be drawn, and δ has the form of (H): positive Hölder constants give it."""
    problems = [c.example().source for c in CLAIMS.values() if c.finding]
    problems = [problem for problem in problems if isinstance(problem, FiniteProblem)]
    assert len(problems) >= 10
    for problem in problems:
        assert len(problem) <= 2
        assert min(problem.masses) > 0
        for point, row in enumerate(problem.deviations):
            assert all(d == 0 if point in problem.sample else 0 < d <= 1 for d in row)


def test_the_witness_in_the_comb_has_its_true_covering_number():
    """Each point that is higher than the scale needs a ball of its own, and the rest share one."""
    witness = dependence.log_margin.example()
    high = sum(witness.holds(dependence.height(point) > gamma) for point in range(1, 400))
    assert witness.value(N(gamma)) == high + 1 == 201


def test_the_two_stars():
    sixths = proper_cover.two_stars(2)
    assert sixths.tolist() == [
        [0, 4, 1, 1, 5, 5],
        [4, 0, 5, 5, 1, 1],
        [1, 5, 0, 2, 6, 4],
        [1, 5, 2, 0, 4, 6],
        [5, 1, 6, 4, 0, 2],
        [5, 1, 4, 6, 2, 0],
    ]
    sixths[0, 1] = sixths[1, 0] = 3
    with pytest.raises(NotAMetricError):
        FiniteSpace(sixths)


def test_one_ray_fewer_is_no_witness():
    assert proper_cover.witness(544).holds(proper_cover.cover_proper.shows) is True


def test_the_count_of_members_needs_them_apart():
    sixths = proper_cover.two_stars(3)
    assert proper_cover.subset_cover_size(sixths, 2, Fraction(1, 2)) == 6
    with pytest.raises(ArithmeticError):
        proper_cover.subset_cover_size(sixths, 2, Fraction(2, 3))
