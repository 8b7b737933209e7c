"""The nearest-neighbour rule on a random sample. Coq states and proves its risk."""

from soi_verified.proofs.neighbors.bayes import jensen
from soi_verified.proofs.neighbors.drakopoulos import by_maximum

from soi_verified.ledger import *

random_sample = Claim(
    id="beyond.random-sample",
    where="Thm 1",
    summary="Over samples of size m, the expected risk is at most 2P* − βP*² + ω + N/(e·m), where "
    "N is the size of an ε/2-net, and no class probability differs by more than ω between points "
    "within ε.",
    coq=["random_sample"],
    algebra=[by_maximum, jensen],
)

limit = Claim(
    id="neighbors.limit",
    where="§1",
    summary="Cover and Hart's theorem: as a random sample grows, the expected risk is in the limit "
    "at most 2P* − βP*², on a totally bounded space with uniformly continuous class probabilities.",
    coq=["cover_hart_limit"],
    algebra=[by_maximum, jensen],
)
