from pathlib import Path

import pytest

from soi_verified import InputError
from soi_verified.kernel.terms import INT
from soi_verified.language.read.statement import read
from soi_verified.language.write.printing import to_latex, to_text
from soi_verified.prover.decide.papers import paper_formulas
from soi_verified.prover.decide.reporting import stated

KINDS = {"X": "random", "Y": "random", "f": "fn", "u": "vector", "v": "vector"}


def statement(text, *given, **kinds):
    return read(text, given, KINDS | kinds, paper_formulas())


def shown(text, *given, **kinds):
    return stated(statement(text, *given, **kinds))


def table(name):
    text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
    return [tuple(map(str.strip, line.split("  ¦"))) for line in text.strip().splitlines()]


@pytest.mark.parametrize(("text", "expected"), table("readings"))
def test_what_is_read_is_shown_and_reads_back(text, expected):
    found = statement(text)
    assert to_text(found.claim, found.notation) == expected
    kinds = {symbol.name: kind for symbol, kind in found.kinds.items()}
    for printed in (expected, to_latex(found.claim, found.notation)):
        assert statement(printed, **kinds).claim is found.claim


@pytest.mark.parametrize(("text", "message"), table("refusals"))
def test_what_is_unclear_or_wrong_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        statement(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x\0 > 0", "claim"),
        ("x + " * 6000 + "x > 0", "longer than"),
        ("x + " * 500 + "x > 0", "nested"),
        ("-" * 5000 + "x > 0", "nested"),
        ("(" * 500 + "x" + ")" * 500 + " > 0", "nested"),
        ("not " * 4000 + "x > 0", "nested"),
        (r"\sqrt" * 3000 + " x > 0", "nested"),
        (r"\frac{1}{" * 500 + "x" + "}" * 500 + " > 0", "nested"),
        (r"\sum_{i=1}^n " * 500 + "x > 0", "nested"),
        ("tanh(" * 30 + "x" + ")" * 30 + " > 0", "operations"),
    ],
    ids=lambda value: value[:12],
)
def test_limits(text, message):
    with pytest.raises(InputError, match=message):
        statement(text)


def test_an_error_names_the_hypothesis_and_marks_the_place():
    with pytest.raises(InputError) as caught:
        statement("x > 0", "x > 1", "x + 1/2y > 0")
    first, text, marks = str(caught.value).splitlines()
    assert first.startswith("hypothesis 2")
    assert (text, marks) == ("  x + 1/2y > 0", "      ^^^^")


def test_a_declaration_takes_names_alone():
    with pytest.raises(InputError, match="not a name"):
        read("n >= 0", [], {"n>=1": "int"})


@pytest.mark.parametrize("name", ["π", "\N{MICRO SIGN}", "x′", "lambda", "c_i", "e", "xx", r"\ell"])
def test_a_declaration_reaches_its_name_however_that_is_spelt(name):
    (symbol,) = read(f"Sum({name}, (i, 1, 2)) > 0", [], {name: "int"}).claim.symbols
    assert symbol.sort is INT


@pytest.mark.parametrize(
    ("claim", "given", "kinds"),
    [
        ("Sum(x, (i, m - 1, 2*n + k)) > 0", [], {"k": "int", "m": "int", "n": "int", "x": "real"}),
        ("Sum(1, (i, 1, p*n)) > 0", [], {"n": "real", "p": "real"}),
        ("Sum(1, (i, 1, n + 1/2)) > 0", [], {"n": "real"}),
        ("Integral(t, (t, a, b)) > k!", [], {"a": "real", "b": "real", "k": "int"}),
        ("n > x", ["n ∈ ℤ"], {"n": "int", "x": "real"}),
        ("e > 0", ["e < x"], {"x": "real"}),
        ("e > 2", ["0 < e < d"], {"d": "real", "e": "real"}),
        ("e > 2", ["e in (0, d)"], {"d": "real", "e": "real"}),
        ("e > x", ["x > 0 and e < 1"], {"e": "real", "x": "real"}),
        (r"\varepsilon \le 1", ["ε > 0", r"\epsilon < 1", "eps < 2"], {"eps": "real"}),
        (r"\sqrt{ab} \le 1", ["ab < 1"], {"a": "real", "b": "real"}),
        (r"\|w\| \le c", [], {"c": "real", "w": "vector"}),
        (r"\|cw\| \le d", [r"w \in \mathbb{R}^d"], {"c": "real", "d": "int", "w": "vector"}),
        ("m(x, y) > f(x)", [], {"f": "fn", "m": "metric", "x": "point", "y": "point"}),
    ],
)
def test_inferred_kinds(claim, given, kinds):
    declared = {name: kind for name, kind in kinds.items() if kind == "metric"}
    assert shown(claim, *given, **declared).kinds == kinds


@pytest.mark.parametrize(
    ("claim", "given", "ranges"),
    [
        ("t[n] < t[0]", ["n >= 0", "t[i + 1] = t[i] + 1"], ["0..n - 1"]),
        ("t[n] < t[0]", ["n >= 0", "t[i] = i*t[i - 1]"], ["1..n"]),
        ("t[n] < t[0]", ["n >= 0", "t[i + 1] = t[i] + s[i]", "s[i] = 1/(3 - i)"], ["0..n - 1"] * 2),
        (
            "x[n] < x[0] + y[0]",
            ["n >= 0", "x[i + 1] = x[i] + y[i]", "y[i + 1] = y[i] - x[i]"],
            ["0..n - 1"] * 2,
        ),
        (
            "Sum(g[i], (i, 1, n)) <= d[1]",
            ["n >= 1", "g[i] <= d[i] - d[i + 1]", "d[i] >= 0"],
            ["1..n", "1..n + 1"],
        ),
        ("Sum(a[i], (i, 2, oo)) > 0", ["a[i] > 0"], ["2..oo"]),
        (r"\sum_{i=1}^n a_i > 0", [r"a_i \ge b_i \quad \forall i", "b_i > 0"], ["1..n"] * 2),
        ("a[2] > 0", ["a[i] > 0 and n > 1 for i in 0..n"], ["0..n"]),
        ("a[2] > 0", ["exists(j, a[j] < a[i] + k!)"], ["2..oo"]),
        ("a[1] > Integral(k, (k, 0, 1))", ["a[k] > 0", "k >= 1"], []),
        ("norm(u) < 1", ["u[i] < 1"], ["1..len(u)"]),
    ],
)
def test_the_range_of_a_free_index(claim, given, ranges):
    found = [text for text in shown(claim, *given).given if text.startswith("for all i in ")]
    assert [text.removeprefix("for all i in ").split(":")[0] for text in found] == ranges


@pytest.mark.parametrize(
    ("step", "premise"),
    [("1/i", "i != 0 implies "), ("1/sqrt(i + 1)", ""), ("x**i", ""), ("1/x", "")],
)
def test_an_inferred_range_leaves_out_where_its_hypothesis_is_undefined(step, premise):
    given = shown("a[n] <= a[0]", f"a[i + 1] == a[i] + {step}", "n >= 0").given
    assert given[0] == f"for all i in 0..n - 1: {premise}a[i + 1] == a[i] + {step}"


@pytest.mark.parametrize(
    ("claim", "hypothesis", "note"),
    [
        ("a_n <= 1", "a_{n+1} = a_n/2", "n is one fixed integer"),
        ("Limit(x^n, n, oo) == 0", "|x| < 1", "n runs over the reals"),
        ("x < 6 for x > 1", "x < 5", "the hypotheses on x do not reach"),
        ("f(1) > 0", "f(x) > 0", "x is one fixed number"),
        ("a_n > 0", "a_i > 0", "a_i is read as one name"),
    ],
)
def test_a_reading_that_may_surprise_has_a_note(claim, hypothesis, note):
    assert statement(claim, hypothesis).notes[0].startswith(note)


def test_an_expectation_is_assumed_finite_only_where_it_is_written():
    found = statement("forall(t, implies(t < 1, E(exp(t*X)) > 0))")
    (fact,) = found.implicit
    assert to_text(fact, found.notation) == "for all t: t < 1 implies finite(E(exp(t*X)))"


@pytest.mark.parametrize(
    ("claim", "given", "kinds", "message"),
    [
        ("E(X) > d(x, y)", [], {"d": "metric"}, "both random"),
        ("Limit(k/n, n, oo) == 0", ["k == 2*n"], {}, "ties"),
        ("Derivative(x*y, x) == y", ["y == x^2"], {}, "ties"),
        ("Integral(y, (x, 0, 1)) == y", ["y == x^2"], {}, "ties"),
        ("x > 0", ["x > 0, y > 0 implies z > 0"], {}, "over the comma"),
        (r"\sum_{i=1}^n a_i = n a_i", [], {"a_i": "int"}, "would not vary"),
        ("Var(Sum(Z_i, (i, 1, n))) > 0", [], {"Z_i": "random"}, "would not vary"),
        ("m*n == O(n)", ["m <= n"], {"n": "int"}, "ties"),
        ("f(1) <= f(2)", ["f(x) <= f(y) for all x <= y"], {}, "fixed or quantified"),
        ("f(x) > f(x, y)", [], {}, "other arguments"),
        (
            "a[1] + b[1] > 0",
            ["a[i] > 0", "i >= 2", "b[i] > 0", "Sum(1, (i, 1, 2)) > 0"],
            {},
            "which",
        ),
    ],
)
def test_formulas_that_do_not_go_together(claim, given, kinds, message):
    with pytest.raises(InputError, match=message):
        statement(claim, *given, **kinds)


def test_two_letters_under_a_sequence_are_refused():
    with pytest.raises(InputError, match=r"write a\[m\*n\]"):
        shown("a_{mn} = a_{nm}", a="seq")
