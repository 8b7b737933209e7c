"""Two more covers of the class: one by its own members, and one that counts prototypes."""

from fractions import Fraction

from soi_verified.proofs.beyond.stability import stability
from soi_verified.proofs.spheres.covering import approximation
from soi_verified.proofs.spheres.parameters import *

from soi_verified.formulas import covering
from soi_verified.ledger import *

_scale = covering.net_scale(R, gamma / 2)
_grid_size = covering.grid_size(TERMS, k, _scale)
_base = covering.proper_cover_base(k, R, gamma)


@Claim(
    id="beyond.cover-proper-constant",
    where="Thm 4.2",
    summary="At step γ/(8(R + 1)) the grid has at most 19k(R + 1)/γ points.",
    given=[MARGIN, R >= 0],
    shows=(_scale > 0) & between(1, _grid_size, _base),
    example=lambda: parameters(R=Fraction(1, 1000), gamma=2),
    stronger=_grid_size <= Fraction(99, 100) * _base,
    trials=random_coarse_grid,
    loose=[_grid_size >= 1],
)
def proper_constant(proof: Proof) -> None:
    ratio = k * (R + 1) / gamma
    steps = proof.have("the grid reaches this far", (_scale > 0) & equal(k / _scale, 8 * ratio))
    large = proof.have("γ is at most k", ratio >= 1)
    proof.have("a ceiling adds less than 1", between(1, _grid_size, _base), steps, large)


cover_proper = Claim(
    id="beyond.cover-proper",
    where="Thm 4.2",
    summary="The class has a γ/4-cover of at most (19k(R + 1)/γ)^N of its own members, where N is "
    "taken at scale γ/(8(R + 1)).",
    coq=["proper_cover"],
    algebra=[approximation, proper_constant],
)

cover_parametric = Claim(
    id="beyond.cover-parametric",
    where="Thm 4.2",
    summary="Snapping the prototypes to a net gives an α-cover of at most (k − 1)·N^k functions, "
    "where N is taken at scale α/(3R).",
    coq=["parametric_cover"],
    algebra=[stability],
)
