"""Each formula at arguments with no symmetry, against a value worked from the papers' text."""

import math
from fractions import Fraction as F
from math import exp, log, pi

import pytest

from soi_verified.formulas import covering, generalization, neighbors, spheres
from soi_verified.formulas.arithmetic import OnSequences


class Plain(OnSequences):
    """Python's own numbers, so that nothing here depends on the oracle."""

    constant, max, min = F, max, min
    sqrt, ceil, log, exp, power = math.sqrt, math.ceil, math.log, math.exp, math.pow

    def pi(self):
        return math.pi


OPS = Plain()


def net(scale):
    """Not rounded, so that every change of scale shows."""
    return 1 / scale


def tiny_net(scale):
    return 1 + 1 / (10_000 * scale)


A, B = [F(1, 2), F(1, 3), F(1, 6)], [F(1, 5), F(1, 10), F(7, 10)]
K, R, M, GAMMA, ALPHA, DELTA = F(5), F(7), F(1300), F(3, 2), F(1, 30), F(1, 70)
C, BAYES = F(5), F(1, 3)  # β = 5/4, 1 − βP* = 7/12, and 2P* − βP*² = 19/36

VALUES = [
    (OPS.length, [A], 3),
    (OPS.sum, [[]], 0),
    (OPS.least, [B], F(1, 10)),
    (OPS.greatest, [B], F(7, 10)),
    (spheres.radius, [OPS, B], F(1, 10)),
    (spheres.hinge, [OPS, F(-3)], 0),
    (spheres.hinge, [OPS, F(1, 3)], F(1, 3)),
    (spheres.influence, [OPS, F(1, 5), F(1, 2)], F(3, 5)),
    (spheres.total_influence, [OPS, B, A], F(3, 5) + F(7, 10)),
    (spheres.discriminant, [OPS, B, A, [F(1, 8)], [F(1, 2)]], F(13, 10) - F(3, 4)),
    (spheres.lipschitz_bound, [OPS, A, [F(2, 3)]], F(25, 2)),
    (covering.grid_reach, [OPS, K, GAMMA], 4),
    (covering.grid_size, [OPS, K, GAMMA], 9),
    (covering.net_scale, [R, GAMMA], F(3, 64)),
    (covering.cover_base, [K, R, GAMMA], F(880, 3)),
    (covering.cover_size, [OPS, K, R, GAMMA, net], (880 / 3) ** (64 / 3)),
    (covering.log_cover_size, [OPS, K, R, GAMMA, net], 64 / 3 * log(880 / 3)),
    (covering.proper_cover_base, [K, R, GAMMA], F(1520, 3)),
    (covering.proper_cover_size, [OPS, K, R, GAMMA, net], (1520 / 3) ** (128 / 3)),
    (covering.snap_scale, [R, GAMMA], F(1, 14)),
    (covering.log_parametric_cover_size, [OPS, K, R, GAMMA, net], log(4 * 14**5)),
    (generalization.square_weight, [OPS, F(5)], 0.24 / pi**2),
    (generalization.log2, [OPS, F(32)], 5.0),
    (generalization.dyadic_level, [OPS, F(8)], 4.0),
    (
        generalization.epsilon,
        [OPS, K, R, M, GAMMA, ALPHA, DELTA, net],
        (64 / 3 * log(880 / 3) + log(28_000)) / 325,
    ),
    (
        generalization.zero_error_bound,
        [OPS, K, R, M, GAMMA, ALPHA, DELTA, net],
        (40 * log(550) + log(28_000)) / 325,
    ),
    (generalization.margin_bound, [F(1, 10), F(1, 7)], F(31, 70)),
    (
        generalization.explicit_epsilon,
        [OPS, K, R, M, GAMMA, DELTA, F(3), net],
        (40 * log(550) + log(pi**4 * 17_500 / 3)) / 325,
    ),
    (generalization.log_class_size, [OPS, K, R, GAMMA, net], log(4 * 112**5)),
    (generalization.log_class_size, [OPS, F(5000), R, GAMMA, tiny_net], 1.004 * log(550_000)),
    (generalization.confidence_cost, [OPS, K, GAMMA, ALPHA, DELTA], log(14_000)),
    (generalization.complexity, [OPS, K, R, GAMMA, ALPHA, DELTA, net], log(56_000 * 112**5)),
    (generalization.linear_bound, [OPS, F(1, 10), F(26), M, F(3)], 0.32 / (1 - exp(-3))),
    (generalization.kl_bound, [OPS, F(1, 10), F(26), M, F(3)], math.expm1(-0.32) / math.expm1(-3)),
    (generalization.relative_entropy, [OPS, F(1, 4), F(2, 3)], log(3 / 8 * (9 / 4) ** 3) / 4),
    (neighbors.dot, [OPS, A, B], F(1, 4)),
    (neighbors.local_risk, [OPS, A, B], F(3, 4)),
    (neighbors.local_bayes_risk, [OPS, B], F(3, 10)),
    (neighbors.expectation, [OPS, A, [F(2), F(9), F(6)]], 5),
    (neighbors.mean, [OPS, [F(2), F(9), F(4)]], 5),
    (neighbors.covariance, [OPS, A, [F(2), F(9), F(6)]], F(-2, 3)),
    (neighbors.variance, [OPS, [F(2), F(9), F(4)]], 26),
    (neighbors.beta, [C], F(5, 4)),
    (neighbors.headroom, [C, BAYES], F(7, 12)),
    (neighbors.cover_hart, [C, BAYES], F(19, 36)),
    (neighbors.max_bound, [C, BAYES, F(1, 9)], F(23, 36)),
    (neighbors.deviation_norm, [OPS, [F(3), F(4), F(12)]], 13.0),
    (neighbors.norm_limit, [OPS, C, BAYES], 7 / (3 * math.sqrt(5))),
    (neighbors.norm_bound, [OPS, C, BAYES, F(1, 7)], 19 / 36 + 1 / (6 * math.sqrt(5))),
    (neighbors.main_bound, [C, BAYES, F(1, 7)], F(11, 18)),
    (neighbors.two_class_bound, [OPS, F(1, 8), F(1, 10)], F(7, 32) + F(3, 40)),
    (neighbors.covariance_allowance, [OPS, [F(3), F(11), F(9)], [F(1), F(2), F(5)]], F(13, 2)),
    (neighbors.allowance_bound, [OPS, [F(3), F(4)]], F(25, 4)),
    # It undoes `main_bound` above.
    (neighbors.bayes_lower_bound, [OPS, C, F(11, 18), F(1, 7)], 1 / 3),
]


@pytest.mark.parametrize(
    ("formula", "arguments", "expected"), VALUES, ids=[row[0].__name__ for row in VALUES]
)
def test_value(formula, arguments, expected):
    if isinstance(expected, float):
        expected = pytest.approx(expected, rel=1e-12)
    assert formula(*arguments) == expected


def test_every_formula_has_a_value():
    formulas = {
        member
        for module in (covering, generalization, neighbors, spheres)
        for name, member in vars(module).items()
        # A double underscore marks what the mutation tester adds.
        if getattr(member, "__module__", None) == module.__name__ and "__" not in name
    }
    assert formulas <= {row[0] for row in VALUES}


def test_vectors_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        neighbors.dot(OPS, A, B[:2])


def test_an_empty_sum_is_a_number_of_the_arithmetic():
    assert type(OPS.sum([])) is F


def test_covariance_centres_both_vectors():
    """Exactly, either centring is enough. With rounding, a large mean needs its own."""
    large, small = [1e15, 1e15 + 1, 1e15 + 5], [0.1, 0.2, 0.7]
    for pair in ((large, small), (small, large)):
        assert neighbors.covariance(OPS, *pair) == pytest.approx(1.7, rel=1e-12)
