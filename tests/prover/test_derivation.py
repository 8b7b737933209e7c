from pathlib import Path

import pytest

from soi_verified import InputError, check_derivation

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PATIENT = 120


@pytest.mark.parametrize(
    "name", ["cover-constant.txt", "explicit-bound.txt", "local-risk.txt", "sauer.tex"]
)
def test_the_papers_chains_hold(name):
    derivation = check_derivation(EXAMPLES / name, timeout=PATIENT)
    assert derivation.verdict == "proved"
    assert not any(step.result.contradictory for step in derivation.steps)


def test_the_corollary_fails_with_the_natural_logarithm():
    text = (EXAMPLES / "explicit-bound.txt").read_text().replace("log2(2*R)^2", "log(2*R)^2")
    failure = check_derivation(text, timeout=PATIENT).first_failure
    assert (failure.line, failure.result.verdict) == (14, "refuted")


def test_the_first_failure_is_named_with_its_counterexample():
    derivation = check_derivation(str(EXAMPLES / "slip.txt"), timeout=PATIENT)
    assert [step.result.verdict for step in derivation.steps] == ["proved", "refuted", "proved"]
    assert derivation.first_failure.line == 8
    assert set(derivation.first_failure.result.witness) == {"delta", "eps", "m"}
    assert derivation.conclusion is None
    assert r"\delta" in derivation._repr_latex_()


@pytest.mark.parametrize(
    "text",
    [
        "given x > 0\n(x + 1)^2\n = x^2 + 2*x + 1\n > 2*x",
        "\ufeffGiven: x > 0\r\n\r\n(x + 1)^2 = x^2 + 2*x + 1 > 2*x.\r\n",
        "assume x > 0  # why\n(x + 1)^2 =\n x^2\n + 2*x + 1 >\n 2*x",
        "given 1 ≥ 0,\n  x > 0\nlet s = x^2 + 2*x + 1\n(x + 1)^2\n\t== (s\n)\n\n> 2*x",
    ],
)
def test_a_chain_may_be_laid_out_in_many_ways(text):
    derivation = check_derivation(text, timeout=PATIENT)
    assert (len(derivation.steps), derivation.conclusion) == (2, "(x + 1)**2 > 2*x")


def test_a_hypothesis_holds_only_for_the_steps_below_it():
    steps = check_derivation("x >= 0\ngiven x > 1\nx >= 0", timeout=PATIENT).steps
    assert [step.result.verdict for step in steps] == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("given x > 1\n  -x > 0\nx <= x^2", ["refuted", "proved"]),
        ("    x <= x + 1\n    -1 > 0", ["proved", "refuted"]),
        ("given x > 3\n  - 1\nx > 2\nx > 3", ["proved", "refuted"]),
        ("given 0 < u, u < v\nv > 0", ["proved"]),
        ("let π = 4\nπ > 3.5", ["proved"]),
        ("int \N{MICRO SIGN}\n\N{MICRO SIGN}^2 >= \N{MICRO SIGN}", ["proved"]),
        ("given 0 < a[i], a[i] < 1\na[1] < 1", ["proved"]),
        ("k^2 >= k\nSum(a[k], (k, 1, 2)) = a[1] + a[2]", ["refuted", "proved"]),
    ],
)
def test_one_line_does_not_change_the_meaning_of_another(text, verdicts):
    steps = check_derivation(text, timeout=PATIENT).steps
    assert [step.result.verdict for step in steps] == verdicts


def test_the_last_line_says_what_each_chain_shows():
    text = "let sq(x) = x^2\nint n, real y\nsq(y) + 1 > sq(y) >= 0\n\nsq(n) >= n"
    derivation = check_derivation(text, timeout=PATIENT)
    assert derivation.summary() == "proved: y**2 + 1 > 0; n**2 >= n"
    assert str(derivation).startswith("given y real\nline 3: proved: y**2 + 1 > y**2\n")


def test_an_align_block_is_read_row_by_row():
    text = r"""given $x > 0$
    \begin{align*}  % pasted
      (x+1)^2 &= x^2 + 2x \nonumber \\
        &\quad + 1 \label{eq:one} \\[2pt]
        &\overset{(a)}{>} 2x + 5 && \text{by $x^2 > 0$} \\
        &\qquad - 4 \\
      -x &\ge 0.
    \end{align*}"""
    steps = check_derivation(text, timeout=PATIENT).steps
    assert [(step.line, step.result.verdict, step.result.claim) for step in steps] == [
        (3, "proved", "(x + 1)**2 == x**2 + 2*x + 1"),
        (5, "proved", "x**2 + 2*x + 1 > 2*x + 5 - 4"),
        (7, "refuted", "-x >= 0"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("given x > 0\n", "no step"),
        ("<= x\n", "line 1: nothing comes before"),
        ("x\ny <= y\n", "line 1: no comparison"),
        ("x <= x\n\n<= sinc(x)", "line 3"),
        ("x <= x\nlet x = 2", "line 2: x is already in use"),
        ("let 2 = x\n", "definition"),
        ("x <=\n", "line 1"),
        pytest.param(("x" + " <= x" * 1000 + "\n") * 3, "more formulas", id="long"),
        ("int n >= 1\nn >= 0", "line 1: int takes names"),
        ("int n, small eps\nn >= 0", "line 1: int takes names"),
        ("let a_n = 1/n\na_2 = 1/2", "define a"),
        ("let a_n = 1/n\nSum(a_n, (n, 1, 5)) > 2", "'a_n' is defined"),
        ("let f(x) = x^2\nf'(x) = 2*x", "write Derivative"),
        (r"\[ z &= x & y &= 4 \]", "not part of"),
        (r"\[ -x &< 1 \\ & -y < 1 \]", "it is unclear"),
        ("int n\nreal n\nn <= n", "line 2: n is already declared"),
        ("let d = a[i]\nSum(d, (i, 1, 3)) = 3*d", "line 2: 'd' is defined with i"),
        ("given 0 < p, q < 1\np < 1", "line 1: it is unclear whether p"),
        ("given 1 > p', q > 0\nq < 1", "line 1: it is unclear whether p'"),
        ("given 0 < a[i], b[i] < 1\n0 < b[1]", "line 1: it is unclear whether a"),
        ("int k\nlet k = x/2\nfloor(k) = k", "line 2: 'k' is declared as int"),
        ("1 < 3\n > 2", "line 2: the chain turns round"),
        ("x <= 2*x\n- 5*x\n <= 3*x", "line 2: it is unclear"),
        ("let f(x) = f(x - 1)\nf(1) = 1", "f is already in use"),
        ("let f(x, y) = x\nf(1) = 1", "defined as f"),
    ],
)
def test_a_fault_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        check_derivation(text)
