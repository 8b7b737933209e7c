import math
import pickle
from decimal import Decimal
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, ctx, fmpq, fmpz
from hypothesis import given
from hypothesis import strategies as st

from soi_verified import InputError
from soi_verified.oracle.numbers import Exact

root = Exact.sqrt
BIG_PRIME = 2**89 - 1
coefficients = st.fractions(-9, 9, max_denominator=9)
radicands = st.sampled_from([1, 2, 3, 6, 8, 12, F(2, 3), 10, 15, 2 * 101**2, 101 * 103, 101**3])
sums = st.lists(st.tuples(coefficients, radicands), max_size=4)


def exact(terms):
    return Exact.sum(c * root(n) for c, n in terms)


def numeric(terms):
    return sum(mpmath.mpmathify(c) * mpmath.sqrt(mpmath.mpmathify(n)) for c, n in terms)


@given(sums, sums)
def test_arithmetic_agrees_with_mpmath(left, right):
    x, y = exact(left), exact(right)
    with mpmath.workdps(80):
        a, b = numeric(left), numeric(right)
        pairs = [(x + y, a + b), (x - y, a - b), (x * y, a * b), (abs(x), abs(a)), (x**3, a**3)]
        if y:
            pairs += [(x / y, a / b), (2 / y, 2 / b), (y**-2, b**-2)]
            assert x / y * y == x
        for ours, theirs in [*pairs, (+x, a), (-x, -a), (3 - x, 3 - a), (x**0, 1)]:
            assert abs(ours.evalf(60) - theirs) <= 1e-55 * max(1, abs(theirs))
            assert ours.sign() == (0 if abs(theirs) < 1e-50 else mpmath.sign(theirs))


@pytest.mark.parametrize(
    ("value", "meaning"),
    [
        (0.1, F(3602879701896397, 2**55)),
        ("0.1", F(1, 10)),
        (" -1.5e-2 ", F(-3, 200)),
        ("2/6", F(1, 3)),
        (Decimal("0.10"), F(1, 10)),
        (np.float32(0.1), F(13421773, 2**27)),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (np.True_, 1),
        (fmpq(1, 3), F(1, 3)),
        (fmpz(3), 3),
        (sympy.Rational(1, 3), F(1, 3)),
        (mpmath.mpf(-0.75), F(-3, 4)),
        ("1e20000", 10**20000),
        (Exact(F(2, 3)), F(2, 3)),
    ],
    ids=range(14),
)
def test_what_a_value_means(value, meaning):
    assert Exact(value).as_fraction() == meaning
    assert hash(Exact(value)) == hash(meaning)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (math.nan, "^NaN is not a finite"),
        (math.inf, "^inf is not a finite"),
        (np.float32("-inf"), "^-inf is not a finite"),
        ("nan", "NaN is not a finite"),
        ("1e999999999", "more than 20,000 digits"),
        ("1e-20001", "more than 20,000 digits"),
        ("1." + "1" * 20_000, "more than 20,000 digits"),
        ("1/0", "'1/0' is not a number"),
        ("1/2/3", "is not a number"),
        ("", "is not a number"),
        (mpmath.nan, "must be finite"),
        (mpmath.mpf("1e999999999"), "moderate size"),
        (1j, "1j is not a real number"),
        (None, "None is not a real number"),
    ],
    ids=range(14),
)
def test_what_is_not_a_number(value, message):
    with pytest.raises(InputError, match=message):
        Exact(value)


def test_zero_is_found_without_factoring():
    hidden = root(3 * BIG_PRIME**2) + root(5) - BIG_PRIME * root(3) - root(F(5, 101**2)) * 101
    assert hidden.sign() == 0
    assert (hidden + F(1, 10**300)).sign() == 1
    assert (hidden - F(1, 10**300)).sign() == -1
    assert (root(101 * 103**2) * root(101)).as_fraction() == 101 * 103


def test_a_sign_that_needs_many_bits():
    n = 10**100
    concave = root(n + 1) + root(n + 3) - 2 * root(n + 2)
    assert concave.sign() == -1
    assert float(concave) == pytest.approx(-0.25e-150, rel=1e-15, abs=0)


def test_unlike_roots_with_the_same_characters_stay_apart():
    twin = 1 + math.prod(sympy.primerange(72))
    assert not root(twin).is_rational


def test_equal_numbers_hash_alike():
    same = {root(2), root(8) / 2, root(2 * 101**2) / 101, 2 / root(2), root(F(1, 2)) * 2}
    assert len(same) == 1
    assert len({hash(x) for x in (root(2), -root(2), root(3), 2 * root(2))}) == 4


def test_comparisons_with_other_numbers():
    x = root(2)
    assert F(7, 5) < x <= x < F(3, 2) and 2 > x >= x > 1
    assert not x < x and not x > x
    assert -math.inf < x < math.sqrt(2) < math.inf
    assert x != math.nan and not x < math.nan and not x >= math.nan
    assert Exact("0.5") == 0.5 == Exact(np.float32(0.5)) and Exact("0.1") == Decimal("0.1")
    assert Exact("0.1") != 0.1 and Exact(1) != "1" and Exact() == 0
    with pytest.raises(TypeError):
        x + "1"


def test_errors():
    with pytest.raises(InputError, match=r"square root of sqrt\(2\) is not"):
        root(root(2))
    with pytest.raises(InputError, match="-1/2 is negative"):
        root(-0.5)
    with pytest.raises(InputError, match=r"sqrt\(2\) is not rational"):
        root(2).as_fraction()
    with pytest.raises(InputError, match="at least 1, not 0"):
        root(2).evalf(0)
    with pytest.raises(ZeroDivisionError):
        1 / (root(8) - 2 * root(2))
    with pytest.raises(OverflowError, match="too many"):
        1 / Exact.sum(map(root, sympy.primerange(2000)))


def test_roots_of_squares_are_rational():
    assert [root(x) for x in (0, F(4, 9), Exact(9), "0.25")] == [0, F(2, 3), 3, 0.5]


@given(sums)
def test_rounding(terms):
    x = exact(terms)
    below, above = x.enclose()
    assert below <= x <= above <= math.nextafter(below, math.inf)
    assert (below == above) == (x == below)
    assert abs(x - float(x)) == min(x - below, above - x)
    assert math.floor(x) <= x < math.floor(x) + 1
    assert math.ceil(x) - 1 < x <= math.ceil(x)


def test_rounding_at_the_edges():
    assert float(root(2 * 101**2) - 101 * root(2) + 1 + F(1, 2**53)) == 1
    assert float(1 + F(1, 2**53) + root(2) / 2**400) == 1 + 2**-52
    assert math.floor(root(2 * 101**2) - 101 * root(2) + 3) == 3
    assert (-root(2) / 2**2000).enclose() == (-5e-324, 0)
    assert Exact(10**400).enclose() == (np.finfo(float).max, math.inf)
    assert float(Exact(-(10**400))) == -math.inf


def test_digits_and_balls():
    assert str(root(2).evalf(40)) == "1.41421356237309504880168872420969807857"
    assert repr(root(2).evalf()) == "1.4142135623731"
    assert str(root(2).evalf(1)) == "1.0"
    assert isinstance(root(2).evalf(), mpmath.mpf)
    assert Exact(0).evalf() == 0
    ball = (root(2) - 1).ball(300)
    assert ctx.prec == 53 and 290 < ball.rel_accuracy_bits() <= 300
    with ctx.workprec(600):
        assert ball.contains(arb(2).sqrt() - 1)


def test_text_sympy_and_pickle():
    x = F(1, 2) - root(8) + root(3) - root(5)
    assert repr(x) == "Exact(1/2 - 2*sqrt(2) + sqrt(3) - sqrt(5))"
    assert [str(y) for y in (Exact(0), -root(2), root(2), Exact(-1))] == [
        "0",
        "-sqrt(2)",
        "sqrt(2)",
        "-1",
    ]
    assert f"{root(2):.3f} {root(2)}" == "1.414 sqrt(2)"
    assert sympy.sympify(x) == sympy.sympify(str(x))
    assert pickle.loads(pickle.dumps(x)) == x


@pytest.mark.parametrize(
    "radicands", [(2, 6, 3), (1, 101**3 * 103, 101), (101**2 * 103, 101 * 107, 1), (2, 5, 10, 14)]
)
def test_division_by_roots_that_share_factors(radicands):
    divisor = Exact.sum((i + 2) * root(n) for i, n in enumerate(radicands))
    assert (1 / divisor) * divisor == 1


def test_signs_survive_reading_and_abs():
    assert [Exact(mpmath.mpf(x)) for x in (0.75, -0.75)] == [F(3, 4), F(-3, 4)]
    assert [abs(Exact(x)) for x in (-2, 0, 2)] == [2, 0, 2]
    assert Exact(F(1, 2)) == 0.5 and Exact(1) > 0.5 and Exact(0) < 0.5


def test_division_by_a_zero_in_disguise():
    with pytest.raises(ZeroDivisionError, match=r"^division by zero$"):
        1 / (root(8) - 2 * root(2))
