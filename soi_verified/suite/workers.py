"""Runs jobs on several cores, in workers that do not outlive this process."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from threading import Thread
from typing import Any

from joblib import Parallel, cpu_count, delayed

Job = Callable[[], Any]

_MOST_WORKERS = 4
_SECONDS = 0.5


def finished(jobs: Sequence[Job], share: bool) -> Iterator[Any]:
    """What each job returns, as it ends."""
    if not share or cpu_count() == 1:
        yield from (job() for job in jobs)
        return
    yield from Parallel(
        min(cpu_count(), _MOST_WORKERS),
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )(delayed(job)() for job in jobs)


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS)
        # An interrupt first, so that the job stops its own children and removes its files.
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(_SECONDS)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
