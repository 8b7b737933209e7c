"""Runs an SMT solver in a process of its own. A query's time is counted in CPU seconds."""

import atexit
import json
import os
import signal
import sys
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from threading import Lock

from soi_verified.child import Child, ChildError


@dataclass(frozen=True)
class Answer:
    """`status` is "unsat", "sat", or why there is no answer. The model is approximate."""

    status: str
    model: dict[str, Fraction] = field(default_factory=dict)


class Solver:
    """One solver, "z3" or "cvc5". `spent` is the time that all its queries have taken."""

    _child: Child | None

    def __init__(self, name: str) -> None:
        self.name, self.spent = name, 0.0
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self.stop)

    def check(self, script: str, seconds: float, strategy: str = "") -> Answer:
        """Decide an SMT-LIB script. `strategy` is a tactic of z3, or cvc5's name=value options."""
        request = json.dumps({"script": script, "seconds": seconds, "strategy": strategy}).encode()
        with self._lock:
            child = self.start()
            try:
                # The solver ends itself. This wait is only for one that is given no CPU at all.
                reply = json.loads(child.exchange(request, 60 + 20 * seconds))
            except BaseException as error:
                late = child.status in (None, -signal.SIGPROF)
                self.stop()  # a late reply must never be taken for the answer to the next query
                if not isinstance(error, ChildError):
                    raise
                reply = {"status": "timeout" if late else "crashed", "spent": seconds}
            self.spent += reply["spent"]
        model = reply.get("model", {})
        return Answer(reply["status"], {name: Fraction(text) for name, text in model.items()})

    def start(self) -> Child:
        """Start the process now, if it is not running, and do not wait for it."""
        if self._child is None:
            program = str(Path(__file__).with_name("solver_process.py"))
            self._child = Child([sys.executable, "-P", program, self.name], {})
        return self._child

    def stop(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.close()

    def _forget(self) -> None:
        self._child = None
        self._lock = Lock()


Z3 = Solver("z3")
CVC5 = Solver("cvc5")
