"""The solvers' program, called in this process so that its own answers can be seen."""

import io
import json
from fractions import Fraction

import cvc5
import pytest
import z3

from soi_verified.kernel import solver_process
from soi_verified.kernel.solver_process import ask_cvc5, ask_z3


def script(condition, sort="Real"):
    return f"(set-logic ALL)(declare-const x {sort})(assert {condition})(check-sat)"


@pytest.mark.parametrize("strategy", ["", "smt", "qfnra-nlsat"])
def test_z3_answers(strategy):
    half = {"status": "sat", "model": {"x": "1/2"}}
    assert ask_z3(z3, script("(= (* 2.0 x) 1.0)"), 60, strategy) == half
    assert ask_z3(z3, script("(< x x)"), 60, strategy) == {"status": "unsat", "model": {}}


def test_a_model_has_only_numbers_of_moderate_length():
    def model(*arguments):
        return ask_z3(z3, script(*arguments), 60, "")["model"]

    assert model("(= x 7)", "Int") == {"x": "7"}
    assert model("x", "Bool") == model(f"(= x {'9' * 4000})", "Int") == {}
    assert abs(Fraction(model("(= (* x x) 2.0)")["x"]) ** 2 - 2) < Fraction(1, 10**29)


def test_a_strategy_reaches_the_solver():
    assert ask_z3(z3, script("(< x 0.0)"), 60, "skip")["status"] == "unknown"
    with pytest.raises(RuntimeError, match="no-such"):
        ask_cvc5(cvc5, script("true"), 60, "nl-cov=true no-such=1")


def test_cvc5_answers():
    scripts = script("(< x 0.0)"), script("(< x x)"), script("true") + "(check-sat)", ""
    answers = [ask_cvc5(cvc5, text, 60, "") for text in scripts]
    assert answers == [{"status": status} for status in ("sat", "unsat", "unknown", "unknown")]


@pytest.mark.parametrize("name", ["z3", "cvc5"])
def test_each_query_is_answered_under_an_alarm(name, monkeypatch, capsys):
    request = json.dumps({"script": script("(< x x)"), "seconds": 60.5, "strategy": ""})
    alarms = []
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{request}\n" * 2))
    monkeypatch.setattr("signal.alarm", alarms.append)
    solver_process.serve(name)
    ready, *answers = map(json.loads, capsys.readouterr().out.splitlines())
    assert (ready, [answer["status"] for answer in answers]) == (True, ["unsat"] * 2)
    assert alarms == [62, 0] * 2
