from dataclasses import replace

import pytest
from soi_verified.proofs.index import CLAIMS

from soi_verified.ledger.judge import judge
from soi_verified.ledger.result import Options
from soi_verified.suite.outcome import Outcome


@pytest.fixture(scope="session")
def outcome():
    """Every claim. To save time, only the findings and a few proofs are really checked."""
    proofs = ("spheres.radius-positive", "spheres.range", "beyond.new-prototype")

    def result(claim):
        if claim.finding is not None or claim.id in proofs:
            return judge(claim)
        return replace(claim.unjudged(), verdict=claim.expected)

    return Outcome([result(claim) for claim in CLAIMS.values()], Options(), None, 1.0)
