"""The simulation accepts the true bounds, and rejects what it should."""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from scipy.stats import binom
from soi_verified.proofs import simulation
from soi_verified.proofs.index import CLAIMS
from soi_verified.proofs.simulation import Experiment, our_bound, our_bound_broken, simulate

from soi_verified.formulas import compression, generalization
from soi_verified.ledger.result import Options

SIMULATED = ["spheres.generalization", "beyond.generalization"]


@pytest.fixture
def few_trials(monkeypatch):
    monkeypatch.setattr(simulation, "TRIALS", 25)


def test_a_search_overfits_the_broken_compression_bound_but_not_the_true_one():
    evidence = simulation.simulate_compression(Options(seed=7))
    rows = evidence.figures["experiments"]
    assert evidence.passed
    assert all(row["violations"] == 0 and row["largest_bound"] < 1 for row in rows)
    assert max(row["broken"] for row in rows) > 60


@pytest.mark.usefixtures("few_trials")
def test_a_level_that_does_not_pay_for_the_choice_is_rejected(monkeypatch):
    monkeypatch.setattr(compression, "compression_level", lambda _, m, k, delta, w: delta * w)
    assert simulation.simulate_compression(Options()).text.startswith("the bound is rejected")


@pytest.mark.parametrize("claim", SIMULATED)
def test_a_true_bound_passes_below_one_and_the_broken_one_is_caught(claim):
    [check] = CLAIMS[claim].checks
    evidence = check(Options(seed=7))
    assert (evidence.kind, evidence.passed) == ("simulation", True)
    rows = evidence.figures["experiments"]
    assert all(row["violations"] == 0 and row["largest_bound"] < 1 for row in rows)
    assert max(row["broken"] for row in rows) > 60


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize("claim", SIMULATED)
def test_a_fault_in_the_formulas_is_rejected(claim, monkeypatch):
    monkeypatch.setattr(generalization, "complexity", lambda *_: arb(0))
    monkeypatch.setattr(generalization, "epsilon", lambda *_: arb(0))
    evidence = CLAIMS[claim].checks[0](Options())
    assert not evidence.passed
    assert evidence.text.startswith("the bound is rejected")


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize(
    ("bound", "broken", "fault"),
    [
        (lambda _: arb(1), our_bound_broken, "the bound is not always below 1"),
        (our_bound, our_bound, "the broken bound is not caught"),
    ],
)
def test_a_run_that_shows_nothing_fails(bound, broken, fault):
    evidence = simulate(bound, broken, Options())
    assert not evidence.passed
    assert evidence.text.startswith(fault)


@pytest.mark.usefixtures("few_trials")
def test_the_seed_fixes_the_samples():
    first, again, other = (simulate(our_bound, our_bound_broken, Options(s)) for s in (1, 1, -2))
    assert first == again != other


def test_a_trial_against_values_worked_by_hand():
    # On 0..4 with prototypes at the ends, f is 1, 1/2, 0, −1/2, −1.
    steps = abs(np.arange(5)[:, None] - np.arange(5))
    weights = np.array([[8, 1], [4, 0], [1, 2], [3, 5], [0, 6]])
    samples = []

    def learn(counts):
        samples.append(counts)
        return [0, 4], [1, -1]

    error, fits = Experiment("", steps, weights, 1024, learn).trial(np.random.default_rng(0))
    [counts] = samples
    assert error == Fraction(1 + 2 + 3, 30)
    assert [float(fit.gamma) for fit in fits] == [1 / 4, 1]
    clear = [counts[:2, 0].sum() + counts[3:, 1].sum(), counts[0, 0] + counts[4, 1]]
    assert [float(fit.margin_error) for fit in fits] == [1 - n / 1024 for n in clear]
    assert (fits[0].k, fits[0].lipschitz) == (2, 2)
    assert [fits[0].covering(arb(1) / n) for n in (2, 4, 5)] == [1, 2, 5]


@pytest.mark.parametrize("violations", [0, 1, 10, 28, 100])
def test_the_binomial_tail(violations):
    expected = binom.sf(violations - 1, 100, 0.1)
    assert float(simulation.chance_of_at_least(violations, 100)) == pytest.approx(
        expected, rel=1e-9, abs=0
    )
