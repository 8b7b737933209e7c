"""Runs the prover in other processes, so that a time limit holds even inside Arb or FLINT."""

import atexit
import os
import pickle
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from soi_verified.errors import InputError

_STARTUP_SECONDS = 60
_RESERVE_SECONDS = 0.15  # for a search that runs out of time to say what it tried

_idle: list[subprocess.Popen[bytes]] = []
_running: set[subprocess.Popen[bytes]] = set()


class Unfinished(Exception):
    """A job gave no result. The message says why."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds


def run(job: str, seconds: float, *arguments: object) -> tuple[Any, float]:
    """A job's result and the time that it took. Starting a process is not counted."""
    process = _worker()
    assert process.stdin is not None
    start = time.monotonic()
    try:
        pickle.dump((job, max(seconds - _RESERVE_SECONDS, 0.8 * seconds), arguments), process.stdin)
        process.stdin.flush()
        reply = _read(process, 0.99 * seconds)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        taken = time.monotonic() - start
        _stop(process)
        reason = "the time ran out" if isinstance(error, TimeoutError) else "the prover was killed"
        raise Unfinished(reason, taken) from None
    except BaseException:
        _stop(process)
        raise
    _idle.append(process)
    if isinstance(reply, InputError):
        raise reply
    if isinstance(reply, RuntimeError):
        raise Unfinished(str(reply), time.monotonic() - start)
    return reply, time.monotonic() - start


@atexit.register
def stop_all() -> None:
    _idle.clear()
    for process in list(_running):
        _stop(process)


def _worker() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _stop(process)
        return process
    program, pipe = [sys.executable, "-P", "-m", f"{__package__}.worker"], subprocess.PIPE
    process = subprocess.Popen(
        program, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, process_group=0
    )
    _running.add(process)
    try:
        _read(process, _STARTUP_SECONDS)
    except (TimeoutError, EOFError):
        _stop(process)
        raise Unfinished("the prover did not start; is memory short?", 0) from None
    return process


def _read(process: subprocess.Popen[bytes], seconds: float) -> Any:
    assert process.stdout is not None
    poll = select.poll()
    poll.register(process.stdout, select.POLLIN)
    if not poll.poll(seconds * 1000):
        raise TimeoutError
    return pickle.load(process.stdout)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill a worker together with its solver."""
    with suppress(KeyError):
        _running.remove(process)
        with suppress(OSError), process:
            os.killpg(process.pid, signal.SIGKILL)


def _forget() -> None:
    _idle.clear()
    _running.clear()


os.register_at_fork(after_in_child=_forget)
