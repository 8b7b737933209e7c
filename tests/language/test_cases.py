"""Whole statements, from the command's arguments to its exit status."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
import sympy as sp
from sympy.stats import Expectation, Normal, Probability
from sympy.stats.rv import RandomSymbol
from typer.testing import CliRunner

import soi_verified
from soi_verified import InputError, prove
from soi_verified.cli.main import app
from soi_verified.language.read.from_sympy import as_text
from soi_verified.language.read.statement import read

CASES = tomllib.loads(Path(__file__).with_name("formulas.toml").read_text(encoding="utf-8"))
PATIENT = 120


def run(command):
    return CliRunner().invoke(app, [*shlex.split(command)[1:], "--timeout", str(PATIENT)])


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_statements_as_people_write_them(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in case.get("files", {}).items():
        Path(name).write_text(text, encoding="utf-8")
    if "python" in case:
        with pytest.raises((SystemExit, InputError)) as caught:
            exec(f"import sys\n{case['python']}", {"soi_verified": soi_verified})
        assert getattr(caught.value, "code", 2) in case["exits"]
    for command in case["run"].split("&&") if "run" in case else ():
        result = run(command)
        assert not isinstance(result.exception, Exception)
        assert result.exit_code in case["exits"]
        assert re.search(case.get("output", ""), result.stdout)


def test_declarations_on_the_command_line():
    assert run("soi prove 'Sum(1, (i, 1, n)) == n' --given 'n >= 0' --real n").exit_code == 1
    result = run("soi prove 'd(x, y) == d(y, x)' --declare d:metric --declare x,y:point")
    assert result.stdout == "proved: d(x, y) == d(y, x)\n  given d a metric, x and y points\n"
    for wrong in ("--declare x", "--declare x:complex", "--int x --real x"):
        assert run(f"soi prove 'x == x' {wrong}").exit_code == 2


def test_a_result_whose_worker_was_stopped_keeps_its_hypotheses():
    result = prove(r"\sum_{i=1}^n a_i > 0", "a_i > 0", timeout=1e-6)
    assert (result.verdict, result.claim) == ("unknown", "Sum(a[i], (i, 1, n)) > 0")
    assert result.given == ("for all i in 1..n: a[i] > 0", "n an integer", "a a sequence")


x, y = sp.symbols("x y")
k, n = sp.symbols("k n", integer=True)
X, f = RandomSymbol(sp.Symbol("X")), sp.Function("f")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (sp.Product(k, (k, 1, n)) >= sp.binomial(n, 2), "Product(k, (k, 1, n)) >= binomial(n, 2)"),
        (sp.Sum(x**k, (k, 0, sp.oo)) > sp.atan(x), "Sum(x**k, (k, 0, oo)) > atan(x)"),
        (sp.Integral(f(x), (x, -sp.oo, y)) < 1, "Integral(f(x), (x, -oo, y)) < 1"),
        (sp.Eq(sp.Limit(f(x), x, 0), y), "Limit(f(x), x, 0, '+') == y"),
        (sp.Eq(sp.Limit(f(n), n, sp.oo), y), "Limit(f(n), n, oo) == y"),
        (f(x).diff(x, 2) > f(x).diff(x).subs(x, 0), "f''(x) > f'(0)"),
        (sp.Eq(f(x), sp.O(x, (x, sp.oo))), "f(x) == O(x, (x, oo))"),
        (Expectation(X**2) >= Probability(X > 1), "E(X**2) >= Pr(X > 1)"),
        (sp.Function("Sup")(f(x), (x, 0, 1)) < y, "Sup(f(x), (x, 0, 1)) < y"),
        (sp.Function("norm")(x + y) >= 0, "norm(x + y) >= 0"),
        (sp.Function("log")(x) > 0, "log_fn(x) > 0"),
        (sp.Symbol("e") < sp.Symbol("xy") * x * y, "e < x*xy*y"),
    ],
    ids=str,
)
def test_sympy_comes_to_the_same_terms_as_text(expression, text):
    (claim, *given), kinds = as_text([expression])
    assert read(claim, given, kinds).claim is read(text, [], kinds).claim


def test_a_random_variable_with_a_distribution_is_not_taken_for_any():
    with pytest.raises(InputError, match="not part of"):
        prove(Expectation(Normal("Z", 0, 1) ** 2) <= 1)


def test_a_conditional_probability_is_not_taken_for_a_joint_one():
    with pytest.raises(InputError, match="conditional"):
        prove(Probability(X > 1, X > 0) <= Probability(X > 1))


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("Sum(a[i], (i, 1, n)) > 0", ["n >= 1", "1 <= k <= n", "a[k] > 0"], "refuted"),
        ("a[n] <= a[0]", ["n >= 0", "a[i + 1] <= a[i] - b[i]", "b[i] >= 0"], "proved"),
        ("log(x*y) >= 0", ["x >= 1", "1/y <= 1", "x < 2"], "ill-defined"),
        ("x > n", ["0 < x < y", "y < 1", "log(y) > 0"], "vacuous"),
    ],
)
def test_the_verdict_does_not_depend_on_order_joining_or_names(claim, given, verdict):
    def renamed(text):
        return re.sub(r"\b[a-z]\b", lambda name: f"{name[0].upper()}'", text)

    variants = [(claim, given[::-1]), (claim, " and ".join(given))]
    variants.append((renamed(claim), list(map(renamed, given))))
    assert {prove(*variant, timeout=PATIENT).verdict for variant in variants} == {verdict}
