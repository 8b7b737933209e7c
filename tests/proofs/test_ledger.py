from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from soi_verified.proofs.index import CLAIMS
from soi_verified.proofs.neighbors import main
from soi_verified.proofs.neighbors import setting as neighbors
from soi_verified.proofs.spheres import dependence, proper_cover
from soi_verified.proofs.spheres.classifier import value_range
from soi_verified.proofs.spheres.lipschitz import dissimilarity, lipschitz
from soi_verified.proofs.spheres.parameters import N, gamma
from soi_verified.proofs.spheres.setting import size

from soi_verified.ledger import if_else
from soi_verified.ledger.notation import symbols_in
from soi_verified.ledger.result import Options
from soi_verified.ledger.trials import run_trials
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spaces.matrix import NotAMetricError
from soi_verified.testing.draw import LEVELS, Draw


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_no_two_symbols_of_a_statement_share_a_name(claim):
    names = [(symbol.name, symbol.domain) for symbol in symbols_in(*claim.hypotheses, claim.shows)]
    assert len(names) == len(set(names))


def test_each_repair_is_a_claim_that_holds():
    repairs = {name for c in CLAIMS.values() if c.finding for name in c.finding.repairs}
    assert len(repairs) > 10
    assert all(CLAIMS[name].finding is None for name in repairs)


@pytest.mark.parametrize("name", [claim.id for claim in CLAIMS.values() if claim.trials])
@settings(max_examples=2)
@given(random=st.randoms(use_true_random=True))
def test_random_examples_meet_the_hypotheses(name, random):
    claim = CLAIMS[name]
    example = claim.trials(Draw(lambda: random.randrange(LEVELS), assumed=claim.assumed))
    assert False not in map(example.holds, claim.hypotheses)


def cut(bound, size):
    """Nine tenths of it, and only beyond two prototypes or classes."""
    return if_else(size > 2, Fraction(9, 10), 1) * bound


def _thm_3_with_its_penalty_cut():
    limit, penalty = main.main_bound.args
    return neighbors.risk <= limit + cut(penalty, neighbors.c)


def _with_its_bound_cut(inequality, size):
    return inequality.args[0] <= cut(inequality.args[1], size)


FAULTS = {
    "Thm 3's penalty": replace(main.main, shows=_thm_3_with_its_penalty_cut()),
    "(H*)": replace(main.main, given=[h for h in main.main.given if h is not neighbors.H_STAR]),
    "Thm 4.1": replace(lipschitz, shows=_with_its_bound_cut(lipschitz.shows, size)),
    "the triangle inequality": replace(
        lipschitz, given=[*dissimilarity.given, lipschitz.given[-1]]
    ),
    "|f| ≤ k": replace(value_range, shows=_with_its_bound_cut(value_range.shows, size)),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("fault", FAULTS)
def test_the_search_alone_breaks_a_false_claim(fault, seed):
    claim = FAULTS[fault]
    assert run_trials(claim, claim.trials, Options(seed)).text.startswith("fails at")


@pytest.mark.parametrize(
    ("name", "largest"),
    [
        ("neighbors.main", {"points": 200, "classes": 10}),
        ("spheres.range", {"points": 250, "prototypes": 50}),
    ],
)
def test_examples_are_distinct_and_of_many_sizes(name, largest):
    figures = run_trials(CLAIMS[name], CLAIMS[name].trials, Options()).figures
    assert (figures["examples"], figures["missed"]) == (50, [])
    assert {name: sizes[-1] for name, sizes in figures["sizes"].items()} == largest
    assert all(len(sizes) >= 7 for sizes in figures["sizes"].values())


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
