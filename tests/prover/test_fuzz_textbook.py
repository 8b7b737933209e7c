"""Each operation of the textbooks, set against a constant just above or below mpmath's value."""

import os
import re
from fractions import Fraction
from random import Random

import mpmath
import pytest
from mpmath import mpf

from soi_verified import prove

COUNT = int(os.environ.get("SOI_FUZZ_COUNT", 2))
SEED = int(os.environ.get("SOI_FUZZ_SEED", 0))
SMOOTH = ["t**2", "exp(-t)", "1/(1 + t**2)", "sin(t)", "cos(2*t)", "atan(t)", "t*exp(-t**2)"]
ROUGH = [*SMOOTH, "abs(t - 1/2)", "floor(3*t)", "tan(t)"]
TERMS = ["1/t**2", "t/2**t", "(x/2)**t", "x**t/factorial(t)", "1/(t*(t + 1))", "(-1/2)**t"]
DECAYING = ["exp(-t)", "1/(1 + t**2)", "t*exp(-t**2)", "1/(1 + t)**3"]
RATIOS = ["(2*t + x)/(t + 1)", "(1 + x/t)**t", "log(t)/t", "t*sin(1/t)", "sqrt(t**2 + t) - t"]
RANGES = {"x": "0 <= x <= 1", "n": "1 <= n <= 6", "X": "Pr(0 <= X <= 1) == 1", "v": "norm(v) <= 1"}
KINDS = {"x": "real", "n": "int", "X": "random", "v": "vector"}

# What `soi prove` is given, the same for mpmath, and the bodies that go in for F.
FAMILIES = {
    "angles": ("{x}", "F(x)", ["sin(3*t)", "cos(t) + t**2/2", "tan(t) - t", "atan(t) - sin(t)"]),
    "product": ("Product({t}, (t, 1, n))", "fprod(map(F, arange(1, n + 1)))", ["1 + 1/t", "1 + x"]),
    "counting": ("{n}", "F(n)", ["factorial(t)/t**t", "binomial(2*t, t)/4**t", "binomial(t, 3)"]),
    "series": ("Sum({t}, (t, 1, oo))", "nsum(F, [1, inf])", TERMS),
    "integral": ("Integral({t}, (t, 0, x))", "quad(F, pieces(x))", ROUGH),
    "tail": ("Integral({t}, (t, x, oo))", "quad(F, [x, 2, inf])", DECAYING),
    "limit": ("Limit({t}, t, oo)", "F(mpf(10)**12)", RATIOS),
    "derivative": ("Derivative({x}, x)", "diff(F, x)", SMOOTH),
    "supremum": ("Sup({t}, (t, 0, 1))", "max(map(F, linspace(0, 1, 2001)))", SMOOTH),
    "infimum": ("Inf({t}, (t, 0, 1))", "min(map(F, linspace(0, 1, 2001)))", SMOOTH),
    "expectation": ("E({X})", "mean(F)", ROUGH),
    "variance": ("Var({X})", "mean(lambda t: F(t)**2) - mean(F)**2", ["t", "2*t - 1"]),
    "probability": ("Pr({X} > 1/2) - 2*E(X)", "mean(lambda t: (F(t) > .5) - 2*t)", ["t", "t**2"]),
    "vector": ("dot(v, v) - {v}", "norm(v)**2 - F(norm(v))", ["t", "2*t", "t**2/2"]),
}
NAMES = vars(mpmath) | {"pieces": lambda x: [mpf(k) / 6 for k in range(6) if k < 6 * x] + [x, x]}


def real(number):
    return mpmath.mpmathify(number if isinstance(number, int | Fraction) else str(float(number)))


def reference(code, body, values):
    def mean(function):
        return sum(real(p) * function(real(values["X"].get(k, 0))) for k, p in values["Pr"].items())

    names = NAMES | {name: real(values.get(name, 1)) for name in "xn"} | {"mean": mean}
    names["v"] = [real(entry) for entry in values.get("v", {}).values()]
    names["F"] = eval("lambda t: " + re.sub(r"(\d+)/", r"mpf(\1)/", body), names)
    return eval(code, names)


def samples(used):
    grid = [Fraction(k, 12) for k in range(13)]
    for k, x in enumerate(grid if used else grid[:1]):
        for masses in ({1: 1}, {1: Fraction(1, 2), 2: Fraction(1, 2)})[: 1 + ("X" in used)]:
            yield {"x": x, "n": 1 + k % 6, "X": {1: x, 2: 0}, "Pr": masses, "v": {1: x}}


def question(family, random):
    shape, code, bodies = FAMILIES[family]
    body = random.choice(bodies)
    at = {name: "norm(v)" if name == "v" else name for name in "txnXv"}
    text = shape.format(**{k: re.sub(r"\bt\b", new, f"({body})") for k, new in at.items()})
    return text, code, body, [name for name in KINDS if re.search(rf"\b{name}\b", text)]


@pytest.mark.parametrize("family", FAMILIES)
def test_no_verdict_is_wrong(family):
    random, settled = Random(f"{family} {SEED}"), 0
    with mpmath.workdps(30):
        for turn in range(COUNT):
            text, code, body, used = question(family, random)
            sign = random.choice([1, -1])
            most = max(sign * reference(code, body, values) for values in samples(used))
            margin = random.choice([0.3, 0.01, 1e-4]) if turn > 1 else 0.3
            level = Fraction(f"{float(most) + (margin if turn % 2 else -margin):.5f}")
            claim = f"{sign}*({text}) <= {level}"
            given, kinds = [RANGES[name] for name in used], {name: KINDS[name] for name in used}
            result = prove(claim, given, variables=kinds, timeout=60 if turn == 0 else 3)
            print(claim, result.verdict, result.witness)
            assert "stopped" not in str(result)
            assert result.verdict in ("proved", "refuted", "unknown")
            if result.verdict == "proved":
                assert most <= real(level)
            if result.verdict == "refuted":
                assert sign * reference(code, body, result.witness or {}) > real(level) - 1e-6
            settled += result.verdict != "unknown"
    assert settled


@pytest.mark.parametrize(
    ("f", "g"),
    [("n*log(n)", "n**2"), ("n**2", "n*log(n)"), ("sqrt(n) + log(n)", "sqrt(n)"), ("2**n", "n**3")],
)
def test_an_order_of_growth_is_that_of_the_quotient(f, g):
    near, far = (eval(f"({f})/({g})", NAMES | {"n": mpf(10) ** k}) for k in (4, 8))
    result = prove(f"{f} == O({g}, (n, oo))", timeout=60)
    assert result.verdict == ("proved" if far < 2 * near else "refuted")
