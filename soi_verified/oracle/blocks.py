"""Working through many queries in blocks, in parallel, with progress."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from numbers import Integral
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError
from soi_verified.oracle.points import Coordinates, Points, take

T = TypeVar("T")
Progress = Callable[[int], object] | None
"""Called with the number of rows that have just been finished."""

EXACT_COST = 10_000
"""What one exact distance costs, counted in floating-point ones."""

_BLOCK_COST = 2**25
_SHARED_COST = 2**22  # Less work than this does not repay starting threads.
_UNTHREADED = 2**13  # BLAS starts no threads for so few multiplications.
_BLOCK_ROWS = 2**18  # With fewer, threads spend their time handing over the interpreter.
_BLOCK_CELLS = 2**20


def check_jobs(n_jobs: Any) -> int | None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs must be None, a count of workers or -1 for all, not {n_jobs!r}")
    return None if n_jobs is None else int(n_jobs)


def gather(
    function: Callable[[Points], NDArray[Any]],
    points: Points,
    out: NDArray[Any],
    cost: int,
    n_jobs: int | None,
    progress: Progress,
) -> NDArray[Any]:
    """Fill the last axis of `out` with what `function` gives for each block of points.

    `cost` is roughly the work for one point, in floating-point distances.
    """
    width = points.shape[1] if isinstance(points, Coordinates) else 1
    step = max(1, min(_BLOCK_COST // cost, _BLOCK_ROWS, _BLOCK_CELLS // width))
    count = -(-len(points) // step)
    if len(points) > step or len(points) * cost > _SHARED_COST:
        step = -(-len(points) // (count + count % 2))  # An even number shares out better.
    blocks = [slice(start, start + step) for start in range(0, len(points), step)]
    # Even for one block, BLAS's threads would spin against those of the caller.
    alone = len(blocks) <= 1 and len(points) * cost * width < _UNTHREADED
    with (
        nullcontext() if alone else BLAS.single_threaded() as threads,
        _results(function, [take(points, block) for block in blocks], n_jobs, threads) as results,
    ):
        for block, result in zip(blocks, results, strict=True):
            out[..., block] = result
            if progress:
                progress(result.shape[-1])
    return out


@contextmanager
def _results(
    function: Callable[[Points], T], blocks: list[Points], n_jobs: int | None, threads: int | None
) -> Iterator[Iterator[T]]:
    if len(blocks) <= 1 or n_jobs == 1:
        yield map(partial(quietly, function), blocks)
    elif n_jobs is None:
        # joblib polls for results, which would double the time of a short job.
        pool = ThreadPoolExecutor(threads)
        try:
            yield pool.map(partial(quietly, function), blocks)
        finally:
            pool.shutdown(cancel_futures=True)
    else:
        from joblib import Parallel, delayed

        with Parallel(n_jobs, prefer="threads", return_as="generator") as parallel:
            yield parallel(delayed(quietly)(function, block) for block in blocks)


def quietly(function: Callable[..., T], *arguments: Any) -> T:
    """Call a filter. Its bounds allow for overflow and underflow, so NumPy need not warn."""
    with np.errstate(over="ignore", under="ignore"):
        return function(*arguments)


class _Blas:
    """BLAS's threads would compete with ours. Their number is one setting for the process."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._users = 0

    @contextmanager
    def single_threaded(self) -> Iterator[int | None]:
        """Limit BLAS until its last user leaves. Yields the number of threads that it had."""
        with self._lock:
            if not self._users:
                self._threads = {library: library.num_threads for library in _libraries()}
                for library in self._threads:
                    library.set_num_threads(1)
            self._users += 1
        try:
            yield min(self._threads.values(), default=None)
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    for library, threads in self._threads.items():
                        library.set_num_threads(threads)


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


BLAS = _Blas()
