"""The wall time of `soi verify` and of starting up, through the command.

Each figure is the median of three runs. "Cold" gives Coq an empty cache; nothing else is stored.
"""

import os
import statistics
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

RUNS = {
    "`soi verify`, Coq cold": (["verify"], True),
    "`soi verify`, Coq cached": (["verify"], False),
    "`soi verify --no-coq`": (["verify", "--no-coq"], False),
    "`soi verify spheres.lipschitz`": (["verify", "spheres.lipschitz"], False),
    "`soi --help`": (["--help"], False),
}


def seconds(arguments: list[str], cache: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "soi_verified", *arguments]
    subprocess.run(command, env={**os.environ, "SOI_CACHE": cache}, check=True, capture_output=True)
    return time.perf_counter() - start


print("| run | seconds |\n|---|---|")
with TemporaryDirectory() as caches:
    for name, (arguments, cold) in RUNS.items():
        times = [seconds(arguments, f"{caches}/{run if cold else 0}") for run in range(3)]
        print(f"| {name} | {statistics.median(times):.2f} |", flush=True)
