"""The power of the ledger's property tests: the planted faults that each of ten seeds catches.

Exits with 1 if a test fails or misses a fault.
"""

import sys

from joblib import Parallel, delayed
from soi_verified.proofs.index import CLAIMS

from soi_verified.ledger.result import Options
from soi_verified.ledger.trials import combined, describe_trials, run_trials


def trials(name: str, seed: int):
    return run_trials(CLAIMS[name], CLAIMS[name].trials, Options(seed))


names = [claim.id for claim in CLAIMS.values() if claim.trials]
weak = False
for seed in range(10):
    tests = Parallel(-1)(delayed(trials)(name, seed) for name in names)
    print(f"seed {seed}: {describe_trials(combined([t.figures for t in tests if t.passed]))}")
    for name, test in zip(names, tests, strict=True):
        if not test.passed or test.figures["missed"]:
            weak = True
            print(f"  {name}: {test.text}")
sys.exit(weak)
