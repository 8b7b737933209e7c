"""Running under a cap on memory.

Polars and BLAS abort when they get none, where Python would raise MemoryError. So under a cap the
command runs in a child, and the parent reports its crash.
"""

import mmap
import os
import resource
import shutil
import signal
import sys
import traceback
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import NoReturn

from soi_verified.cli.console import Status

_FOR_A_THREAD = 2**30
_TO_START = 300 * 2**20
_SECONDS_TO_STOP = 5
_PR_SET_PDEATHSIG = 1


def memory_cap() -> int | None:
    """What `ulimit` allows, on the one system that enforces it."""
    limits = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    return min(limits - {resource.RLIM_INFINITY}, default=None) if sys.platform == "linux" else None


def run_under(cap: int, command: Callable[[], None]) -> NoReturn:
    """Call this before loading NumPy. The command must end by raising SystemExit."""
    threads = min(max(1, cap // _FOR_A_THREAD), os.cpu_count() or 1)
    for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, str(threads))
    ended = mmap.mmap(-1, 1)
    with TemporaryFile() as complaints:
        if not (child := os.fork()):
            _as_child(command, ended, complaints.fileno())
        stops: list[int] = []

        def stop(number: int, _: object) -> None:
            stops.append(number)
            os.kill(child, signal.SIGTERM)
            signal.alarm(_SECONDS_TO_STOP)

        signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if stops:
            sys.exit(128 + stops[0])
        if not ended[0] or status < 0:
            print("soi: out of memory", file=sys.stderr)
            status = Status.UNDECIDED
        if status != Status.UNDECIDED or os.environ.get("SOI_TRACEBACK"):
            complaints.seek(0)
            shutil.copyfileobj(complaints, sys.stderr.buffer)
    sys.exit(status)


def _as_child(command: Callable[[], None], ended: mmap.mmap, complaints: int) -> NoReturn:
    """What compiled code prints is held back. Python's own messages go out as ever."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, lambda *_: None)  # The parent passes it on.
    sys.stderr = os.fdopen(os.dup(2), "w", 1, errors="backslashreplace")
    os.dup2(complaints, 2)
    try:
        # SciPy's BLAS tries for ever to get its buffer, so it takes it while there is room.
        bytes(_TO_START)
        from scipy.linalg.blas import dsyrk

        dsyrk(1, [[1.0]])
        command()
    except SystemExit:
        ended[0] = 1
        raise
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    os._exit(1)
