"""Expectations, unknown functions, metrics and angles."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from soi_verified import prove

FILE = Path(__file__).parent / "problems" / "structures.jsonl"
PROBLEMS = list(map(json.loads, FILE.read_text().splitlines()))
RANDOM = {"X": "random"}


def decide(claim, given=(), variables=None):
    return prove(claim, list(given), variables=variables, timeout=60)


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["id"])
def test_each_is_settled(problem):
    result = decide(problem["claim"], problem["given"], problem["vars"])
    assert result.verdict == {"true": "proved", "false": "refuted"}[problem["truth"]]


def test_a_distribution_is_a_witness():
    witness = decide("Pr(X >= a) <= E(X)/a", ["a > 0"], RANDOM).witness
    masses, values, level = witness["Pr"], witness["X"], witness["a"]
    assert sum(masses.values()) == 1
    assert min(masses.values()) >= 0
    tail = sum(mass for outcome, mass in masses.items() if values[outcome] >= level)
    assert tail > Fraction(sum(mass * values[outcome] for outcome, mass in masses.items()), level)


def test_a_metric_is_a_witness():
    kinds = {"d": "metric", **dict.fromkeys("xyz", "point")}
    witness = decide("d(x, z)**2 <= d(x, y)**2 + d(y, z)**2", [], kinds).witness
    d, (x, y, z) = witness["d"], map(witness.get, "xyz")
    assert d[x, y] ** 2 + d[y, z] ** 2 < d[x, z] ** 2 <= (d[x, y] + d[y, z]) ** 2


def test_two_points_may_be_one():
    witness = decide("d(x, y) > 0", [], {"d": "metric", "x": "point", "y": "point"}).witness
    assert witness["x"] == witness["y"]


def test_assuming_a_mean_finite_does_not_make_it_defined():
    assert decide("E(log(X)) <= E(X)", [], RANDOM).verdict == "ill-defined"
    assert decide("E(log(X)) <= E(X)", ["Pr(X > 0) == 1"], RANDOM).verdict == "proved"


def test_the_search_looks_on_both_sides_of_a_jump():
    claim = "2*ceil(4*k*(R + 1)/g) + 1 <= 8.99*k*(R + 1)/g"
    assert decide(claim, ["2 <= k <= R", "0 < g <= k"], {"k": "int"}).verdict == "refuted"


def test_a_name_that_is_only_an_argument_gets_a_value():
    witness = decide("f(x) >= 0", ["f(y) >= 0"], {"f": "fn"}).witness
    assert witness["f"][witness["x"]] < 0 <= witness["f"][witness["y"]]


def test_a_witness_names_a_bound_variable_as_the_claim_does():
    witness = decide(r"\forall t \in [0,T]: t^2 \ge t", ["T >= 1"]).witness
    assert 0 < witness["t"] < 1


def test_universal_hypotheses_that_clash_are_vacuous():
    given = ["forall(x, f(x) > 1)", "forall(x, f(x) < 0)"]
    assert decide("f(0) > 5", given, {"f": "fn"}).verdict == "vacuous"
