from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from soi_verified.proofs.index import CLAIMS
from soi_verified.proofs.spheres import proper_cover

from soi_verified.ledger.notation import symbols_in
from soi_verified.ledger.trials import Draw
from soi_verified.oracle.matrix import NotAMetricError
from soi_verified.oracle.spaces import FiniteSpace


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
