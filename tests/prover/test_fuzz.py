"""Random formulas and near misses of true ones, judged by an independent mpmath evaluation."""

import os
import re
from collections import Counter
from fractions import Fraction
from random import Random

import mpmath
import sympy

from soi_verified import prove

COUNT = int(os.environ.get("SOI_FUZZ_COUNT", 40))
SEED = int(os.environ.get("SOI_FUZZ_SEED", 0))
GIVEN = ["x > 0", "x >= 0", "x <= 1", "y > 0", "y >= 1", "x < y", "y < 2", "x > -1", "x + y == 1"]
TRUE = [
    ("log(1 + x)", "x - x**2/2 + x**3/3", ["x >= 0"]),
    ("x - x**2/2", "log(1 + x)", ["x >= 0"]),
    ("exp(x)", "1 + x + x**2", ["x <= 1"]),
    ("2*x*y", "x**2 + y**2", []),
    ("x*y", "x*log(x) - x + exp(y)", ["x > 0"]),
    ("sqrt(x + y)", "sqrt(x) + sqrt(y)", ["x >= 0", "y >= 0"]),
    ("1 + x*y", "(1 + x)**y", ["x > -1", "y >= 1"]),
    ("floor(x) + floor(y)", "floor(x + y)", []),
    ("2*x/(2 + x)", "log(1 + x)", ["x >= 0"]),
]


class Undefined(Exception):
    pass


def real(function):
    def checked(*arguments):
        result = function(*arguments)
        if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
            raise Undefined
        return result

    return checked


def exp(value):
    if abs(value) > 1e6:
        raise OverflowError
    return mpmath.exp(value)


NAMES = {name: real(getattr(mpmath, name)) for name in ("log", "sqrt", "floor", "ceil")}


def value(text, point):
    code = re.sub(r"(?<![\w.])(\d+)", r"mpf(\1)", text)
    try:
        return real(eval)(code, {"mpf": mpmath.mpf, "exp": exp, **NAMES}, dict(point))
    except (ZeroDivisionError, TypeError):
        raise Undefined from None


def order(left, right, point):
    """The sign of left − right, where a difference lost in rounding counts as none."""
    a, b = value(left, point), value(right, point)
    return 0 if abs(a - b) < mpmath.mpf(10) ** -250 * (1 + abs(a)) else mpmath.sign(a - b)


def holds(formula, point):
    left, sign, right = re.split(r" ([<>=]=?) ", formula)
    allowed = {"<": [-1], "<=": [-1, 0], "==": [0], ">=": [0, 1], ">": [1]}[sign]
    return order(left, right, point) in allowed


def expression(random, depth):
    if depth == 0:
        return random.choice(["x", "x", "y", "1", "2", "(1/2)"])
    a, b = (expression(random, random.randrange(depth)) for _ in range(2))
    shapes = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "({}**2)", "min({}, {})", "abs({})"]
    shapes += ["exp({})", "log({})", "sqrt({})", "log(1 + {}**2)", "floor({})", "(2**{})"]
    return random.choice(shapes).format(a, b)


def problem(random):
    sign = random.choice(["<=", "<=", "<=", "<", "=="])
    if random.random() < 0.5:
        left, right = expression(random, 3), expression(random, 2)
        return f"{left} {sign} {right}", random.sample(GIVEN, random.randint(0, 3))
    left, right, given = random.choice(TRUE)
    tiny = f"{random.choice('+-')} {random.choice(['1', 'x', 'x**4'])}/10**{random.randint(1, 9)}"
    kept = [h for h in given if random.random() < 0.85]
    return f"{left} {sign} {right} {random.choice([tiny, tiny, '+ 0'])}", kept


def number(exact):
    return mpmath.mpf(str(sympy.sympify(exact).evalf(320)))


def points(random):
    plain = [Fraction(k, 4) for k in range(-8, 13)]
    for _ in range(150):
        x, y = (
            random.choice([random.choice(plain), Fraction(random.uniform(-3, 3)) ** 5])
            for _ in range(2)
        )
        yield {
            name: mpmath.mpf(v.numerator) / v.denominator
            for name, v in (("x", x), ("y", random.choice([y, y, 1 - x])))
        }


def check(claim, given, result, random):
    if result.witness is not None:
        point = {name: number(exact) for name, exact in result.witness.items()}
        assert all(holds(h, point) for h in given)
        try:
            assert not holds(claim, point) or order(*re.split(r" [<=]=? ", claim), point) == 0
            assert result.verdict == "refuted"
        except Undefined:
            assert result.verdict == "ill-defined"
    elif result.verdict == "proved":
        for point in points(random):
            if all(holds(h, point) for h in given):
                assert not result.contradictory
                assert holds(claim.replace(" < ", " <= "), point), point


def test_no_verdict_is_wrong():
    random, verdicts = Random(SEED), Counter()
    with mpmath.workdps(300):
        for _ in range(COUNT):
            claim, given = problem(random)
            result = prove(claim, given, timeout=2)
            print(claim, given, result.verdict, result.witness, result.tried[:1])
            assert "stopped" not in str(result)
            try:
                check(claim, given, result, Random(0))
            except OverflowError:
                continue
            verdicts[result.verdict] += 1
    print(verdicts)
    assert all(verdicts[verdict] for verdict in ("proved", "refuted", "ill-defined"))
