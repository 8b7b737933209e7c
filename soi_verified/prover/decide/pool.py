"""Runs the prover in other processes, so that a time limit holds even inside Arb or FLINT."""

import atexit
import os
import pickle
import sys
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from soi_verified.child import Child, ChildError
from soi_verified.errors import InputError

_STARTUP_SECONDS = 120
_RESERVE_SECONDS = 0.15  # for a search that runs out of time to say what it tried

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # work is counted in CPU time

_idle: list[Child] = []
_running: set[Child] = set()


class Unfinished(Exception):
    """A job gave no result. The message says why."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


def run(job: str, seconds: float, *arguments: object) -> tuple[Any, float]:
    """A job's result and the time that it took. Starting a process is not counted."""
    worker, start = _worker(), time.monotonic()
    request = job, max(seconds - _RESERVE_SECONDS, 0.8 * seconds), arguments
    try:
        line = worker.exchange(b64encode(pickle.dumps(request)), 0.99 * seconds)
    except BaseException as error:
        taken = time.monotonic() - start
        _stop(worker)
        if not isinstance(error, ChildError):
            raise
        reason = "the time ran out" if error.kind == "hang" else "the prover was killed"
        raise Unfinished(reason, taken) from None
    _idle.append(worker)
    reply = pickle.loads(b64decode(line))
    if isinstance(reply, InputError):
        raise reply
    if isinstance(reply, RuntimeError):
        raise Unfinished(str(reply), time.monotonic() - start)
    return reply, time.monotonic() - start


@atexit.register
def stop_all() -> None:
    _idle.clear()
    for worker in list(_running):
        worker.kill()


def _worker() -> Child:
    with suppress(IndexError):
        while (worker := _idle.pop()).status is not None:
            _stop(worker)
        return worker
    worker = Child([sys.executable, "-P", "-m", f"{__package__}.worker"], _ONE_THREAD)
    _running.add(worker)
    try:
        worker.exchange(b"", _STARTUP_SECONDS)
    except ChildError:
        _stop(worker)
        raise Unfinished("the prover did not start; is memory short?", 0) from None
    return worker


def _stop(worker: Child) -> None:
    _running.discard(worker)
    worker.close()


def _forget() -> None:
    _idle.clear()
    _running.clear()


os.register_at_fork(after_in_child=_forget)
