import json
import time
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from flint import ctx

from soi_verified import InputError, prove
from soi_verified.language.read.statement import read
from soi_verified.oracle.numbers import Exact
from soi_verified.prover.refute.witness import Hunt
from soi_verified.prover.search.numeric import BITS

PATIENT = 120
FILE = Path(__file__).parent / "problems" / "tactics.jsonl"
BY_TACTIC = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()]


def total(body):
    return f"Sum({body}, (i, 1, n))"


def verdict(claim, *given, **options):
    return prove(claim, given, timeout=PATIENT, **options).verdict


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("x/x == 1", "ill-defined"),
        ("exp(log(x)) == x", "ill-defined"),
        ("sqrt(x)**2 == x", "ill-defined"),
        ("0*log(x) == 0", "ill-defined"),
        ("1/(x^2 - 2) != 0", "ill-defined"),
        ("1/0 == 1/0", "ill-defined"),
        ("(-8)**(1/3) == -2", "ill-defined"),
        ("Sum(1/i, (i, 0, 3)) > 0", "ill-defined"),
        ("x == 0 or x/x == 1", "proved"),
        ("0.1 + 0.2 == 0.3", "proved"),
        ("1/3 == 0.3333333333333333", "refuted"),
        ("floor(log2(2**31 - 1)) == 30", "proved"),
        ("floor(log2(2**31 - 1) + 1) == 32", "refuted"),
        ("ceil(log2(8)) == 3", "proved"),
        ("20 + log(1 + 10**-10) > 20", "proved"),
        ("exp(pi*sqrt(163)) < 262537412640768744", "proved"),
        ("gamma + N + E + S + lambda == lambda + S + E + N + gamma", "proved"),
        ("E > 2", "refuted"),
        ("1 + exp(-1000) <= 1", "refuted"),
        ("exp(1/10**50)**pi <= 1", "refuted"),
        ("exp(exp(exp(3))) < 1", "refuted"),
        ("exp(-exp(50)) > 1/2", "refuted"),
        ("(x' - x)^2 ≥ 0", "proved"),
        ("x' = x", "refuted"),
        ("2²³ == 2^23 and 2⁻¹ == 1/2 and π == pi", "proved"),
        ("ℓ == l", "refuted"),
        ("exp(x + 1) > exp(x)*exp(1)", "refuted"),
        ("pi + 1 != 1 + pi", "refuted"),
        ("Sum(1/sqrt(k), (k, 2, 10000)) < 198", "proved"),
        ("\N{MICRO SIGN} == μ", "proved"),
        ("Sum(i, (i, 1, x/2)) <= 100", "refuted"),
        ("0*Sum(a[k], (k, 1, 2)) + k^2 >= k", "refuted"),
        ("Sum(a[j], (j, 1, 3)) == 3*a[i]", "refuted"),
        ("2^3^2 == 512 < 513", "proved"),
        ("sqrt(x**2) == x", "refuted"),
        ("Sum(i, (i, 1, 3)) + i == 6 + i", "proved"),
        ("Sum(i*j, (i, 1, j), (j, 1, 3)) == 25", "proved"),
    ],
)
def test_traps(claim, expected):
    assert verdict(claim) == expected


@pytest.mark.parametrize("problem", BY_TACTIC, ids=lambda problem: problem["tactic"])
def test_each_tactic_proves_something(problem):
    result = prove(problem["claim"], problem["given"], integers="n", timeout=PATIENT)
    assert result.verdict == "proved"
    assert any(f"[{problem['tactic']}" in step for step in result.steps), result.steps


def test_a_witness_is_simple_and_shows_both_sides():
    result = prove("2**n >= n**2", "n >= 1", integers="n", timeout=PATIENT)
    assert (result.witness, result.sides) == ({"n": 3}, (("2**n", "8"), ("n**2", "9")))
    assert not result


def test_an_isolated_integer_is_found():
    claim = "abs(sqrt(2)*n - floor(sqrt(2)*n + 1/2)) >= 1/10000"
    assert verdict(claim, "1 <= n <= 6000", integers="n") == "refuted"


def test_a_witness_may_be_irrational_or_a_sequence():
    assert abs(prove("x**2 != 2", timeout=PATIENT).witness["x"]) == Exact.sqrt(2)
    witness = prove("Sum(a[i], (i, 1, n)) <= 20", "0 <= a[i] <= 1", timeout=PATIENT).witness
    assert list(witness["a"]) == list(range(1, witness["n"] + 1))
    assert sum(witness["a"].values()) > 20
    assert all(0 <= entry <= 1 for entry in witness["a"].values())


def test_an_ill_defined_claim_names_the_term_at_a_point_that_meets_the_hypotheses():
    result = prove("x + 1/(2*x - 1) != 0", "x > 0", timeout=PATIENT)
    assert (result.witness, result.undefined) == ({"x": Fraction(1, 2)}, "1/(2*x - 1)")


def test_a_hypothesis_is_met_only_where_it_is_defined():
    assert verdict("x > 1", "log(x) > 0") == "proved"


def test_a_free_index_reaches_every_entry_in_between_and_no_further():
    assert verdict("a[1] <= a[4]", "a[i] <= a[i + 1]") == "proved"
    result = prove("Sum(a[i], (i, 1, n)) <= n", ["n >= 1", "0 <= a[i] <= i"], timeout=PATIENT)
    assert result.verdict == "refuted"
    assert verdict("a[j] > 0", "a[k] > 0", "k >= 1") == "refuted"


def test_a_hypothesis_on_a_free_index_narrows_its_range():
    assert verdict("Sum(a[i], (i, 1, n)) >= 0", "a[i] > 0", "i >= 2") == "refuted"
    assert verdict("Sum(a[i], (i, 1, n)) >= 0", "a[i] > 0", "1 <= i <= n") == "proved"
    assert verdict("Sum(a[i], (i, 1, n)) > 0", "a[i] > 0", "1 <= i <= n") == "refuted"


def test_a_free_index_reaches_the_entries_that_other_hypotheses_need():
    assert verdict("a[1] > 0 or b[2] < 0", "a[i] >= b[i]", "b[i] > 0") == "proved"
    given = "n >= 1", "d[i] >= 0", "g[i] <= d[i] - d[i + 1] + c"
    assert verdict("Sum(g[i], (i, 1, n)) <= d[1] + n*c", *given) == "proved"


def test_a_free_index_may_be_the_limit_of_a_sum():
    partial = "Sum(a[j], (j, 1, i))"
    assert verdict(f"{total(partial)} >= 0", f"{partial} >= 0") == "proved"


def test_a_recurrence_does_not_carry_a_hypothesis_beyond_its_start():
    assert verdict("a[3] > 4", "a[0] == 1", "a[i] == a[i - 1] + 1", "a[i] > 0") == "refuted"
    given = "a[0] == 1", "a[i] == a[i - 1] - g[i]", "g[i] > 0", "a[i] <= 1"
    assert verdict("a[2] > 0", *given) == "refuted"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Sum(a[n - i//2], (i, 1, 4)) > 0", "proved"),
        ("Sum(a[k*i], (i, 1, 2)) > a[k] - a[k]", "proved"),
        ("n < 1 or Sum(a[i]*a[i % n + 1], (i, 1, n)) >= 1", "refuted"),
        ("Sum(a[i], (i, 1, 1/x)) >= 0", "ill-defined"),
        ("a[n//k] > 0", "ill-defined"),
        ("k != 0 and a[n//k] > 0", "refuted"),
    ],
)
def test_a_free_index_reaches_irregular_entries_and_assumes_nothing_of_them(claim, expected):
    assert verdict(claim, "a[i] > 0") == expected


def test_a_free_index_reaches_entries_beyond_those_at_the_limits():
    def witness(bound):
        statement = read(f"Sum(a[i % 3], (i, 0, 3)) > {bound}", ["a[i] > 0"], {})
        with ctx.workprec(BITS):
            return Hunt(statement.guarded, statement.claim, statement.claim).run(500, lambda: False)

    assert witness(1)
    assert not witness(0)


def test_a_vector_has_no_negative_length():
    assert verdict("mean([a[i] for i in range(1, n + 1)]) == 0", "n < 0") == "ill-defined"


@pytest.mark.parametrize("claim", ["Sum(covering(i), (i, 1, 3)) >= 3", "exp(1/10^3000) != 1"])
def test_a_search_with_nothing_left_to_try_ends_by_itself(claim):
    result = prove(claim, timeout=PATIENT)
    assert result or result.tried[0] == "a search for a counterexample"
    assert result.seconds < PATIENT / 2


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["exp(x) < x"], ["0 < n < 1"]])
def test_contradictory_hypotheses_are_reported(given):
    result = prove("x == 7", given, integers="n", timeout=PATIENT)
    assert result.verdict == "vacuous"
    assert "contradict" in str(result)
    assert not prove("x > 0", "x > 1").contradictory


@pytest.mark.parametrize("given", [["a[i] >= 1", "a[i] <= 0"], ["a[i] >= 1", "a[i] < i"]])
def test_contradictory_hypotheses_on_a_sequence_are_reported(given):
    assert prove(f"{total('a[i]')} < 0", ["n >= 1", *given], timeout=PATIENT).contradictory


def test_steps_and_axioms():
    result = prove("exp(x) >= 1 + x + x^2/2 + x^3/6", "x >= 0", timeout=PATIENT)
    assert any("derivative in x" in step for step in result.steps)
    assert "exp-tangent" in result.axioms
    assert r"\exp" in result._repr_latex_()


@pytest.mark.parametrize(
    "claim",
    [
        "floor(exp(exp(exp(exp(x^2 + 5))))) != 3^(10^6) + 7^(10^6)*x^2 + y - y",
        "(a+b+c+d+e+f+g+h+exp(k))^16 + 1 > log(2 + a^2)^16 - a^32",
    ],
)
def test_the_time_limit_holds(claim):
    prove("1 < 2")
    start = time.monotonic()
    result = prove(claim, timeout=0.5)
    assert result.seconds <= time.monotonic() - start < 60
    assert verdict("1 < 2") == "proved"


def test_sympy_expressions_bring_their_assumptions():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y")
    n, i = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("i", integer=True)
    a = sympy.IndexedBase("a", positive=True)
    whole = sympy.Sum(a[i], (i, 1, n))
    assert verdict(sympy.log(x) <= x - 1) == "proved"
    assert verdict(sympy.log(y) <= y - 1) == "ill-defined"
    assert verdict(sympy.log(y) <= y - 1, y > 0) == "proved"
    assert verdict(n**2 >= n) == "proved"
    assert verdict(sympy.Sum(a[i] ** 2, (i, 1, n)) <= whole**2) == "proved"
    assert verdict(sympy.Eq(sympy.Piecewise((y, y > 0), (-y, True)), abs(y))) == "proved"
    assert prove(x >= 0.1 * 1, [10 * x >= 1]).verdict == "refuted"  # the float is above 1/10


def test_sympy_symbols_keep_their_meaning():
    n, i = sympy.symbols("n i")
    k = sympy.Symbol("k", integer=True, positive=True)
    assert verdict(sympy.Eq(sympy.Symbol("pi"), sympy.pi)) == "refuted"
    assert verdict(sympy.Symbol("σ²") >= 0) == "refuted"
    assert verdict(sympy.Sum(k, (k, 1, 3)) + k > 6) == "proved"
    assert verdict(sympy.Eq(sympy.Sum(i, (i, 1, n)), n * (n + 1) / 2), n >= 0) == "proved"
    assert verdict(sympy.Symbol("y", zero=False) ** 2 > 0) == "proved"
    assert verdict(sympy.Symbol("y", negative=False) >= 0) == "proved"
    assert verdict(sympy.Idx("j", (1, 5)) ** 2 <= 25) == "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (sympy.Symbol("x") == 1, "sympy.Eq"),
        (sympy.erf(sympy.Symbol("x")) < 2, "erf"),
        (sympy.Symbol("x") < sympy.Symbol("x", positive=True), "both named x"),
        (sympy.Symbol("\N{MICRO SIGN}") < sympy.Symbol("μ"), "both named μ"),
        (sympy.Symbol("x½") > 0, "plainer name"),
        (sympy.Symbol("p", prime=True) ** 2 > 3 * sympy.Symbol("q"), "assumption"),
        (sympy.Symbol("q", rational=True) > 0, "assumption"),
        (sympy.Symbol("z", complex=True) ** 2 >= 0, "assumption"),
        (sympy.Function("f", positive=True)(sympy.Symbol("x")) > 1, "assumption"),
        pytest.param(sympy.Symbol("x") < sympy.Integer(10) ** 5000, "limit", id="long"),
        pytest.param(sympy.Symbol("x") < sympy.Float(10) ** 10**9, "limit", id="huge"),
        (None, "NoneType"),
    ],
)
def test_sympy_input_that_cannot_be_read(claim, message):
    with pytest.raises(InputError, match=message):
        prove(claim)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_bad_time_limit(timeout):
    with pytest.raises(InputError, match="timeout"):
        prove("1 < 2", timeout=timeout)
