import json
from fractions import Fraction

import pytest
import sympy

from soi_verified import InputError, best_constant


@pytest.mark.parametrize(
    ("claim", "given", "best"),
    [
        ("x*(1 - x) <= C", [], "1/4"),
        ("cosh(x) <= exp(C*x**2)", [], "1/2"),
        ("cosh(x) <= exp(x**2/C)", [], "2"),
        ("C*x <= sin(x)", ["0 <= x <= pi/2"], "2/pi"),
        ("x*exp(-x) <= C", ["x >= 0"], "1/exp(1)"),
        ("(a + b)**2 <= C*(a**2 + b**2)", ["C > 0"], "2"),
    ],
)
def test_a_closed_form_is_proved_and_a_close_value_refuted(claim, given, best):
    found = best_constant(claim, "C", given, timeout=60)
    (holds, proof), (fails, refutation) = found.holds, found.fails
    assert (proof.verdict, refutation.verdict) == ("proved", "refuted")
    assert sympy.sympify(holds) == sympy.sympify(best)
    assert 0 < abs(float(sympy.sympify(holds) - sympy.sympify(fails))) < 1e-3


def test_without_a_closed_form_there_are_two_close_values():
    found = best_constant(
        "p*(1 - p) + 4*p**2*(1 - p)**2 + p**6 <= C*p", "C", "0 <= p <= 1/2", timeout=60
    )
    assert 0 < Fraction(found.holds[0]) - Fraction(found.fails[0]) < 2e-4


def test_no_constant_is_not_an_answer():
    found = best_constant("x**2 <= C*x", "C", "x >= 0", timeout=60)
    assert not found
    assert found.holds is None


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("x <= 1", [], "no real constant C"),
        ("x <= C", ["x <= 2*C"], "ties C to other names"),
        ("(C - 10)**2 <= 50 + x**2", [], "between two values"),
    ],
)
def test_a_question_with_no_one_answer_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        best_constant(claim, "C", given, timeout=60)


def test_the_command(soi):
    run = soi("prove", "Var(X) <= C", "--given", "Pr(0 <= X <= 1) == 1", "--declare", "X:random",
              "--best", "C", "--json", "--timeout", 60)  # fmt: skip
    answer = json.loads(run.stdout)
    assert (run.returncode, answer["holds"]["value"]) == (0, "1/4")
    assert set(answer["fails"]["witness"]) == {"X", "Pr"}
