"""How long `soi check` takes, and how well it tells right from wrong.

Times are the wall-clock seconds of one whole command, start-up included, under default options
unless the row says otherwise. The target for a vectorised implementation is 20 s.

The second table uses the implementations in tests/testing/implementations.py that take the default
options. For each seed, every one meets the inputs of a full run but for those of production's
sizes, in this process, and is judged as `soi check` judges it. Give the number of seeds as the
argument; the default is 8.
"""

import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

from soi_verified.testing.candidate import worker
from soi_verified.testing.cases.checks import select
from soi_verified.testing.judging import reference
from soi_verified.testing.judging.judge import grade
from soi_verified.testing.options import Options

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "docs" / "examples"
IMPLEMENTATIONS = ROOT / "tests" / "testing" / "implementations.py"
KINDS = ("RIGHT", "WRONG")


def timed(name, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "soi_verified", *arguments]
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    print(f"| {name} | {status} | {time.perf_counter() - start:.1f} |", flush=True)


def times():
    print("| run | exit status | seconds |\n|---|---|---|")
    timed("check: NumPy with cdist", "check", f"{EXAMPLES}/spheres_numpy.py:discriminant")
    timed("check: NumPy with broadcasting", "check", f"{IMPLEMENTATIONS}:classes_apart")
    timed("check: loops in plain Python", "check", f"{IMPLEMENTATIONS}:loops")
    timed("check: cancellation, found and explained", "check", f"{IMPLEMENTATIONS}:cancellation")
    for search in ("kd_tree", "brute"):
        target = f"{EXAMPLES}/sklearn_search.py:{search}"
        timed(
            f"check --returns nearest: scikit-learn, {search}", "check", target, "--returns=nearest"
        )
    if shutil.which("cc"):
        with tempfile.TemporaryDirectory() as folder:
            program = f"{folder}/spheres"
            subprocess.run(["cc", "-O2", "-o", program, EXAMPLES / "spheres.c", "-lm"], check=True)
            timed("check: the C program", "check", "--", program)
    timed("vectors", "vectors")
    timed("vectors --large", "vectors", "--large")


@cache
def cases(options):
    checks = [check for check in select(options) if check.about != "production"]
    return [case for check in checks for case in check.cases(options)]


def passes(function, options):
    caller = worker.Caller(function, options.returns)
    for case in cases(options):
        kind, answers = caller.call(case)
        if kind != "answer" or grade(answers, case, options).fault:
            return False
    return True


def verdicts(seeds):
    zoo = runpy.run_path(str(IMPLEMENTATIONS), {"print": lambda *_: None})
    # The implementations share each case's exact answers.
    reference.discriminants = cache(reference.discriminants)
    names = {kind: [n for n, options in zoo[kind].items() if not options] for kind in KINDS}
    passed = dict.fromkeys(KINDS, 0)
    for seed in range(seeds):
        for kind in passed:
            for name in names[kind]:
                passed[kind] += passes(zoo[name], Options(seed=seed))
        for cached in (cases, reference.discriminants):
            cached.cache_clear()
    print("\n| implementations | how many | seeds | runs passed | runs failed |")
    print("|---|---|---|---|---|")
    for kind, count in passed.items():
        total = len(names[kind])
        print(f"| {kind.lower()} | {total} | {seeds} | {count} | {total * seeds - count} |")


if __name__ == "__main__":
    times()
    with np.errstate(all="ignore"):
        verdicts(int(sys.argv[1]) if sys.argv[1:] else 8)
