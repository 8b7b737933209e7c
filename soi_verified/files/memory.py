"""Running under a cap on memory.

Polars and BLAS abort or hang when they get none, where Python would raise MemoryError. So the
commands ask for it first, from Python.
"""

import os
import sys

MB = 2**20
FOR_LIBRARY = 150 * MB
"""What SciPy and BLAS, or matplotlib, take on first use."""

_TO_START = 340 * MB
_M_ARENA_MAX = -8


def require(size: int) -> None:
    """Raise MemoryError unless this many bytes are to be had. No page of them is touched."""
    bytes(size)


def fit_under_cap() -> None:
    """Keep threads from reserving all that `ulimit` allows. Call this before loading NumPy."""
    if sys.platform != "linux":
        return
    import resource

    limits = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    if not (caps := limits - {resource.RLIM_INFINITY}):
        return
    import ctypes

    # glibc would reserve 64 MB for each thread. Other C libraries lack the setting.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
    threads = min(max(1, min(caps) // (1024 * MB)), len(os.sched_getaffinity(0)))
    for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, str(threads))
    os.environ.setdefault("_RJEM_MALLOC_CONF", "background_thread:false,narenas:1,retain:false")
    require(_TO_START)
