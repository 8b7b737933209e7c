from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import ctx

from soi_verified.kernel.balls import rational
from soi_verified.kernel.enclosure import bounds, interval, intervals
from soi_verified.kernel.syntax import between, ceil, exp, floor, log, maximum, pi, sqrt, sum_over
from soi_verified.kernel.terms import INT, KernelError, as_term, variable
from soi_verified.language.evaluate import holds

x, y = variable("x"), variable("y")


def box(low, high):
    return {x: (Fraction(low), Fraction(high))}


def enclosure(term, limits, bits=64):
    with ctx.workprec(bits):
        return tuple(map(rational, interval(term, intervals(limits))))


def ends(formula):
    low, high = formula.args
    return low.args[0].data, high.args[1].data


@pytest.mark.parametrize(
    ("term", "reference"),
    [
        (pi, lambda: +mpmath.pi),
        (exp(Fraction(-282, 100)), lambda: mpmath.exp(mpmath.mpf(-282) / 100)),
        (log(2) / log(10), lambda: mpmath.log10(2)),
        (as_term(2) ** Fraction(1, 3), lambda: mpmath.cbrt(2)),
    ],
)
def test_constants_are_enclosed_closely(term, reference):
    theorem = bounds(term)
    low, high = ends(theorem.conclusion)
    with mpmath.workdps(60):
        assert low < Fraction(str(reference())) < high
    assert high - low < Fraction(1, 10**10)
    assert not theorem.hypotheses


@pytest.mark.parametrize(
    ("term", "limits"),
    [
        (1 / x, (-1, 1)),
        (1 / x, (0, 1)),
        (0 / x, (-1, 1)),
        (0 * (1 / x), (-1, 1)),
        ((1 / x) ** 0, (-1, 1)),
        (log(x), (0, 1)),
        (sqrt(x), ("-1/1000000000000000000000000000000", 1)),
        (x**-1, (-1, 1)),
        (x**-2, (0, 1)),
        (x ** Fraction(1, 3), (-1, 1)),
        (x**x, (-2, -1)),
        (x**x, (0, 1)),
        (as_term(-2) ** x, (1, 2)),
        (x + y, (0, 1)),
        (sum_over(variable("i", INT), 1, 2, x), (0, 1)),
        (x < 1, (0, 1)),
    ],
)
def test_what_may_be_undefined_or_is_unknown_has_no_enclosure(term, limits):
    with pytest.raises(KernelError):
        enclosure(term, box(*limits))


def test_an_extreme_inside_the_box_is_not_missed():
    for term in (x**2, abs(x), x**4):
        assert enclosure(term, box(-1, 1)) == (0, 1)


def test_an_enclosure_keeps_the_parity_of_an_exponent():
    for low, high in (
        ends(bounds(as_term(-1) ** (2**200 + 1)).conclusion),
        enclosure(x**5, box(-1, -1), bits=2),
    ):
        assert low <= -1 <= high


def test_a_bound_too_long_to_write_is_refused():
    with pytest.raises(KernelError):
        bounds(exp(exp(30)))


def random_term(random, depth):
    if depth == 0:
        return random.choice([x, y, as_term(Fraction(random.randint(-6, 6), 3))])
    a, b = (random_term(random, random.randrange(depth)) for _ in range(2))
    options = [a + b, a - b, a * b, a / b, a**b, a ** random.randint(-3, 4), maximum(a, b), -a]
    return random.choice([*options, *(f(a) for f in (abs, sqrt, log, exp, floor, ceil))])


def test_enclosures_hold_at_the_corners_and_inside():
    random, checked = Random(1), 0
    for _ in range(600):
        term = random_term(random, 3)
        limits = {v: sorted(Fraction(random.randint(-4, 8), 3) for _ in range(2)) for v in (x, y)}
        try:
            low, high = enclosure(term, limits)
        except KernelError:
            continue
        for _ in range(6):
            shares = (Fraction(random.choice([0, 7, random.randrange(7)]), 7) for _ in limits)
            model = {
                v.data: a + s * (b - a)
                for (v, (a, b)), s in zip(limits.items(), shares, strict=True)
            }
            assert holds(between(low, term, high), model) is not False
        checked += 1
    assert checked > 300


@pytest.mark.parametrize("limits", [(-1, 2), (-1, 0), (0, 1), (Fraction(-1, 2), Fraction(1, 2))])
def test_a_negative_power_has_no_enclosure_at_or_around_zero(limits):
    with pytest.raises(KernelError):
        enclosure(x**-2, box(*limits))


def test_a_fractional_power_has_no_enclosure_partly_below_zero():
    with pytest.raises(KernelError):
        enclosure(x**y, box(-1, 2) | {y: (Fraction(1), Fraction(2))})
