"""The program that `pool` runs: a job a line, and a result a line, as pickles in base64."""

import os
import pickle
import resource
import sys
import traceback
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from soi_verified.errors import InputError
from soi_verified.kernel.solver import Z3

_MOST_BYTES = 4 << 30  # an expansion that explodes then costs one verdict, not the machine


def serve() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, hard))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # FLINT prints to standard output as it aborts
    Z3.start()  # first, so that the solver loads while the prover does

    from flint import ctx

    from soi_verified.prover.decide.jobs import JOBS
    from soi_verified.prover.search import numeric

    ctx.prec = numeric.BITS
    sys.setrecursionlimit(12_000)
    sys.set_int_max_str_digits(0)
    reply: Any = Z3.check("", 10).status
    for line in sys.stdin.buffer:
        if line.strip():  # an empty line asks whether it is ready
            reply = _answer(JOBS, *pickle.loads(b64decode(line)))
        replies.write(b64encode(pickle.dumps(reply)) + b"\n")
        replies.flush()


def _answer(jobs: dict[str, Callable[..., Any]], job: str, seconds: float, arguments: Any) -> Any:
    try:
        return jobs[job](seconds, *arguments)
    except InputError as error:
        return error
    except Exception as error:  # a fault in the search must cost one verdict, not the batch
        if os.environ.get("SOI_TRACEBACK"):
            return RuntimeError(traceback.format_exc())
        return RuntimeError(f"the prover stopped with {type(error).__name__}")


if __name__ == "__main__":
    serve()
