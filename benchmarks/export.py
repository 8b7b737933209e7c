"""The share of the proved problems in tests/prover/problems/standard.jsonl that export to Coq.

The proofs are checked in one development, where `soi prove --coq` would write a file for each.

    python benchmarks/export.py [FILE]
"""

import sys
from pathlib import Path

from soi_verified.proofs.coq.replay.development import replay
from soi_verified.proofs.coq.replay.statements import Statement

from soi_verified import prove
from soi_verified.prover.decide.batch import read_problems

STANDARD = Path(__file__).parents[1] / "tests" / "prover" / "problems" / "standard.jsonl"


def main(path=STANDARD):
    statements = []
    for problem in read_problems(Path(path)):
        result = prove(problem.claim, problem.given, variables=problem.variables, keep_proof=True)
        if result:
            proof = result.proof
            statements.append(Statement(f"problem {problem.id}", "", proof.conclusion, proof))
    done = replay(statements)
    for name, reason in done.failures.items():
        print(f"{name}: {reason}")
    print(done.coq.error or f"{len(done.coq.theorems)} of {len(statements)} proofs export")


if __name__ == "__main__":
    main(*sys.argv[1:])
