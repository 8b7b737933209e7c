"""Every claim, in the order of the papers."""

from collections.abc import Sequence
from importlib import import_module

from soi_verified.ledger.claim import Claim

SPHERES = "Anthony and Ratsaby, “Classification based on prototypes with spheres of influence”"
NEIGHBORS = (
    "Nock and Sebban, “An improved bound on the finite-sample risk of the nearest neighbor rule”"
)
OURS = "This project's derivations"

# The modules of each paper, and of our own claims about it.
MODULES = {
    SPHERES: """
        spheres.classifier spheres.rescaling spheres.margins spheres.lipschitz spheres.shapes
        spheres.covering spheres.proper_cover spheres.bounds spheres.generalization spheres.growth
        spheres.dependence spheres.printed beyond.classifier beyond.stability beyond.covers
        beyond.tail beyond.generalization beyond.stated beyond.rounding beyond.integers
    """,
    NEIGHBORS: """
        neighbors.integrals neighbors.bayes neighbors.decomposition neighbors.drakopoulos
        neighbors.main neighbors.comparison neighbors.hypotheses neighbors.remarks
        neighbors.printed beyond.neighbors beyond.samples
    """,
}
# The parts of the ledger, by the first word of a claim's id.
PARTS = {"spheres": SPHERES, "neighbors": NEIGHBORS, "beyond": OURS}


def part_of(claim: Claim) -> str:
    return claim.id.partition(".")[0]


def sections(claims: Sequence[Claim]) -> dict[str, list[Claim]]:
    """The claims under their titles, with the papers' numbered results first."""
    titled: dict[str, list[Claim]] = {}
    for claim in sorted(claims, key=lambda claim: not claim.headline):
        title = PARTS[part_of(claim)]
        what = "the numbered results" if claim.headline else "steps and remarks, in our words"
        titled.setdefault(title if title == OURS else f"{title}: {what}", []).append(claim)
    return titled


def _claims_in(name: str) -> list[Claim]:
    """The claims that a module states, without the proved ones that it imports."""
    module = import_module(f"soi_verified.proofs.{name}")
    claims = [member for member in vars(module).values() if isinstance(member, Claim)]
    return [c for c in claims if c.proof is None or c.proof.__module__ == module.__name__]


_STATED = [
    (claim, paper)
    for paper, names in MODULES.items()
    for name in names.split()
    for claim in _claims_in(name)
]
PAPER_OF = {claim.id: paper for claim, paper in _STATED}
CLAIMS = {c.id: c for part in PARTS for c, _ in _STATED if part_of(c) == part}
if len(CLAIMS) != len({claim for claim, _ in _STATED}):
    raise ValueError(f"each claim needs an id of its own, which starts with one of {list(PARTS)}")
