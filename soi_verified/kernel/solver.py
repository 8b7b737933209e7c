"""Runs an SMT solver in a process of its own, which is killed if it overruns."""

import atexit
import json
import os
import select
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from threading import Lock
from typing import Any

_STARTUP_SECONDS = 60
_GRACE_SECONDS = 0.1


@dataclass(frozen=True)
class Answer:
    """`status` is "unsat", "sat", or why there is no answer. The model is approximate."""

    status: str
    model: dict[str, Fraction] = field(default_factory=dict)


class Solver:
    """One solver, "z3" or "cvc5". Its process starts on first use and serves many queries."""

    _process: subprocess.Popen[bytes] | None

    def __init__(self, name: str) -> None:
        self.name = name
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self.stop)

    def check(self, script: str, seconds: float, strategy: str = "") -> Answer:
        """Decide an SMT-LIB script. `strategy` is a tactic of z3, or cvc5's name=value options."""
        with self._lock:
            try:
                reply = self._ask({"script": script, "seconds": seconds, "strategy": strategy})
            except TimeoutError:
                reply = {"status": "timeout"}
            except (OSError, ValueError):
                reply = {"status": "crashed"}
        model = dict(reply.get("model", ()))
        return Answer(reply["status"], {name: Fraction(text) for name, text in model.items()})

    def start(self) -> subprocess.Popen[bytes]:
        """Start the process now, if it is not running, and do not wait for it."""
        if self._process is None:
            program = [sys.executable, "-P", str(Path(__file__).with_name("solver_process.py"))]
            pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
            self._process = subprocess.Popen([*program, self.name], -1, None, pipe, pipe, nowhere)
            self._ready = False
        return self._process

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(BrokenPipeError), process:
                process.kill()

    def _forget(self) -> None:
        self._process = None
        self._lock = Lock()

    def _ask(self, request: dict[str, Any]) -> Any:
        process = self.start()
        assert process.stdin is not None
        try:
            if not self._ready:
                self._ready = _read(process, _STARTUP_SECONDS)
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            return _read(process, request["seconds"] + _GRACE_SECONDS)
        except BaseException:
            # A late reply must never be taken for the answer to the next query.
            self.stop()
            raise


def _read(process: subprocess.Popen[bytes], seconds: float) -> Any:
    assert process.stdout is not None
    poll = select.poll()
    poll.register(process.stdout, select.POLLIN)
    if not poll.poll(max(seconds, 0) * 1000):
        raise TimeoutError
    return json.loads(process.stdout.readline())


Z3 = Solver("z3")
CVC5 = Solver("cvc5")
