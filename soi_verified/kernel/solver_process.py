"""The program that `solver` runs: it reads a query a line, and writes an answer a line."""

import json
import signal
import sys
import time
from functools import cache
from importlib import import_module
from threading import Event, Thread
from typing import Any

_GRACE_SECONDS = 0.1


@cache
def shared_context(z3: Any) -> Any:
    return z3.Context()


def ask_z3(z3: Any, script: str, seconds: float, strategy: str) -> dict[str, Any]:
    # A context of its own, so that no query's running time depends on those before it.
    # nlsat's does not anyway, and making a context takes longer than most of its queries.
    context = shared_context(z3) if strategy == "qfnra-nlsat" else z3.Context()
    solver = z3.Tactic(strategy or "default", context).solver()
    solver.from_string(script)
    deadline, done = time.process_time() + seconds, Event()

    def interrupt_when_spent() -> None:  # z3's own limit is on the wall clock
        while not done.wait(max(deadline - time.process_time(), 0.002)):
            if time.process_time() >= deadline:
                solver.interrupt()

    (timer := Thread(target=interrupt_when_spent, daemon=True)).start()
    status = str(solver.check())
    done.set()
    timer.join()
    model = {}
    if status == "sat":
        values = solver.model()
        for name in values:
            value: Any = values[name] if name.arity() == 0 else None
            value = value.approx(30) if z3.is_algebraic_value(value) else value
            if z3.is_rational_value(value) or z3.is_int_value(value):
                model[name.name()] = value.as_string()
    return {"status": status, "model": {name: v for name, v in model.items() if len(v) < 4000}}


def ask_cvc5(cvc5: Any, script: str, seconds: float, strategy: str) -> dict[str, Any]:
    solver = cvc5.Solver(cvc5.TermManager())
    for option in strategy.split():
        solver.setOption(*option.split("="))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return {"status": output.strip() if output.strip() in ("sat", "unsat") else "unknown"}


def serve(name: str) -> None:
    library = import_module(name)
    ask = {"z3": ask_z3, "cvc5": ask_cvc5}[name]
    for line in sys.stdin:
        request, start = json.loads(line), time.process_time()
        # The signal ends this process, if the solver does not stop in time.
        signal.setitimer(signal.ITIMER_PROF, max(request["seconds"], 0) + _GRACE_SECONDS)
        answer = ask(library, **request)
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(answer | {"spent": time.process_time() - start}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
