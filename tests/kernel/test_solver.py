import os
import signal
import threading
from fractions import Fraction

import pytest

from soi_verified.kernel import rules
from soi_verified.kernel.solver import Solver
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import INT, variable

UNSAT = "(set-logic QF_NRA)(declare-const x Real)(assert (< (* x x) 0.0))(check-sat)"
SAT = "(set-logic QF_NRA)(declare-const x Real)(assert (= (* 3.0 x) 1.0))(check-sat)"
ENDLESS = (
    "(set-logic QF_NIA)(declare-const x Int)(declare-const y Int)(declare-const z Int)"
    "(assert (= (+ (* x x x) (* y y y) (* z z z)) 33))(check-sat)"
)


@pytest.fixture(params=["z3", "cvc5"])
def solver(request):
    solver = Solver(request.param)
    yield solver
    solver.stop()


def test_one_process_answers_many_queries(solver):
    process = solver.start()
    assert [solver.check(script, 60).status for script in (UNSAT, SAT, UNSAT)] == [
        "unsat",
        "sat",
        "unsat",
    ]
    assert solver.start() is process


def test_a_model_is_read():
    solver = Solver("z3")
    assert solver.check(SAT, 60).model == {"x": Fraction(1, 3)}
    root = solver.check(SAT.replace("(* 3.0 x) 1.0", "(* x x) 2.0"), 60).model["x"]
    assert abs(root * root - 2) < Fraction(1, 10**25)
    solver.stop()


def test_a_time_out_proves_nothing():
    x, y, z = (variable(name, INT) for name in "xyz")
    fermat = implies(all_of(x > 0, y > 0, z > 0), ~equal(x**5 + y**5, z**5))
    with pytest.raises(rules.NotProved) as refusal:
        rules.arithmetic(fermat, seconds=0.2, integers=True)
    assert refusal.value.status in ("timeout", "unknown")


def test_a_query_past_its_limit_ends_and_is_counted(solver):
    assert solver.check(ENDLESS, 0.2).status in ("timeout", "unknown")
    assert 0.19 <= solver.spent < 1
    assert solver.check(SAT, 60).status == "sat"


def test_time_without_the_processor_is_not_counted(solver):
    solver.check(UNSAT, 60)
    os.kill(solver.start().pid, signal.SIGSTOP)
    threading.Timer(1, os.kill, (solver.start().pid, signal.SIGCONT)).start()
    assert solver.check(UNSAT, 0.5).status == "unsat"


def test_a_killed_solver_gives_no_answer_and_is_replaced(solver):
    solver.check(UNSAT, 60)
    threading.Timer(0.2, solver.start().kill).start()
    assert solver.check(ENDLESS, 60).status == "crashed"
    assert solver.check(UNSAT, 60).status == "unsat"


def test_a_script_with_an_error_gives_no_answer(solver):
    assert solver.check("(assert false)(assert (nonsense))(check-sat)", 60).status == "crashed"


def test_a_forked_child_gets_a_solver_of_its_own(solver):
    parents = solver.start().pid
    if (child := os.fork()) == 0:
        own = solver.start().pid != parents and solver.check(SAT, 60).status == "sat"
        os._exit(0 if own else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert solver.check(UNSAT, 60).status == "unsat"
