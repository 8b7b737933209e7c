"""CrossHair confirms the real formulas, and finds a fault in each of them."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from soi_verified.proofs import contracts
from soi_verified.proofs.contracts import Ratio

from soi_verified.certificate import forms
from soi_verified.formulas import neighbors, spheres
from soi_verified.ledger.result import UNFINISHED, Options

FAULTS = [
    (contracts.influence_range, spheres, "influence", lambda ops, d, r: 1 + d / r),
    (contracts.hinge_lipschitz, spheres, "hinge", lambda ops, z: ops.max(2 * z, ops.constant(0))),
    (contracts.discriminant_range, spheres, "hinge", lambda ops, z: z),
    (contracts.two_class_risk, neighbors, "headroom", lambda c, bayes: 1 - 3 * bayes),
    (contracts.dyadic_interval, forms, "dyadic_index", lambda r: 1),
    (
        contracts.dyadic_interval,
        forms,
        "dyadic_index",
        # What floating point makes of ⌊log₂ 2R⌋ just below 2³¹.
        lambda r: 32 if r == 2**31 - 1 else r.bit_length(),
    ),
]


@pytest.mark.parametrize(("contract", "module", "name", "faulty"), FAULTS)
def test_a_contract_is_confirmed_until_its_formula_is_broken(
    contract, module, name, faulty, monkeypatch
):
    evidence = contracts.confirmed(contract)(Options())
    assert evidence.passed
    assert evidence.text.endswith("Confirmed over all paths.")
    monkeypatch.setattr(module, name, faulty)
    evidence = contracts.confirmed(contract)(Options())
    assert (evidence.kind, evidence.passed) == ("CrossHair", False)
    assert f"false when calling {contract.__name__}" in evidence.text


def test_the_planted_fault_must_be_found():
    assert contracts.broken(contracts.planted_fault)(Options()).passed
    assert not contracts.broken(contracts.influence_range)(Options()).passed


def test_not_confirmed_does_not_pass():
    def endless(n: int) -> bool:
        """A search that is cut short

        post: _
        """
        # crosshair: max_iterations=3
        return sum(1 for _ in range(n)) >= 0

    evidence = contracts.confirmed(endless)(Options())
    assert (evidence.kind, evidence.passed) == (UNFINISHED, False)


ratios = st.builds(Ratio, st.integers(-50, 50), st.integers(1, 6))


@given(ratios, ratios)
def test_ratios_compute_as_fractions_do(left, right):
    def results(a, b):
        values = [a + b, a - b, 3 - a, 2 + a, a * b, 5 * a, a**2, abs(a), -a]
        return values + ([] if b <= 0 else [a / b]), [a <= b, a >= b, a <= 1]

    def value(ratio):
        assert ratio.bottom > 0
        return Fraction(ratio.top, ratio.bottom)

    numbers, decisions = results(left, right)
    assert (list(map(value, numbers)), decisions) == results(value(left), value(right))


def test_a_ratio_refuses_a_divisor_that_would_spoil_its_sign():
    with pytest.raises(ArithmeticError):
        Ratio(1) / Ratio(-1)
