"""Two more covers of the class: one by its own members, and one that counts prototypes."""

from fractions import Fraction

from soi_verified.proofs.beyond.stability import MOVED, eps, f_after, stability
from soi_verified.proofs.lemmas import log_grows, power_monotone
from soi_verified.proofs.spheres.covering import M, cover_by_steps, cover_example
from soi_verified.proofs.spheres.parameters import (
    MARGIN,
    N,
    R,
    gamma,
    k,
    parameters,
    random_coarse_grid,
)
from soi_verified.proofs.spheres.setting import R_Pi, f, line, x

from soi_verified.formulas import covering
from soi_verified.kernel.rules import discharge, modus_ponens
from soi_verified.kernel.syntax import all_of, between, equal, implies, log
from soi_verified.kernel.terms import REAL, substitute
from soi_verified.ledger.claim import Claim, Verdict
from soi_verified.ledger.example import Example
from soi_verified.ledger.notation import function, quantity
from soi_verified.ledger.proof import Citation, Proof
from soi_verified.prover.exp_log import log_mul, log_power
from soi_verified.prover.symbolic import TERMS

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
)
def proper_constant(proof: Proof) -> None:
    ratio = k * (R + 1) / gamma
    steps = proof.have("the grid reaches this far", (_scale > 0) & equal(k / _scale, 8 * ratio))
    large = proof.have("γ is at most k", ratio >= 1)
    proof.have("a ceiling adds less than 1", between(1, _grid_size, _base), steps, large)


M_members = function(
    "M_members", "the fewest members of the class that cover it, at this scale", (REAL,)
)
MEMBERS = Citation(
    "covers by members",
    "Replacing each function of an α-cover by a member of the class within α of it gives a "
    "2α-cover that is no larger.",
)
_proper_size = covering.proper_cover_size(TERMS, k, R, gamma, N)


@Claim(
    id="beyond.cover-proper",
    where="Thm 4.2",
    summary="The class has a γ/4-cover of at most (19k(R + 1)/γ)^N of its own members, where N is "
    "taken at scale γ/(8(R + 1)).",
    given=[MARGIN, R >= 0, N(_scale) >= 1],
    shows=M_members(gamma / 4) <= _proper_size,
    example=lambda: cover_example().updated({M_members: lambda _: 2}),
    stronger="Thm 4.2's own constants fail (spheres.cover-proper)",
    recorded=Verdict.CONDITIONAL,
)
def cover_proper(proof: Proof) -> None:
    constant = proof.keep(proof.use(proper_constant))
    counted = cover_by_steps(proof, gamma / 2)
    members = proof.cite(MEMBERS, M_members(gamma / 4) <= M(R, gamma / 2 / 4))
    larger = power_monotone(_grid_size, _base, N(_scale))
    proof.have(
        "raise to the power N",
        M_members(gamma / 4) <= _proper_size,
        members,
        counted,
        constant,
        larger,
    )


TUPLES = Citation(
    "the number of labelled tuples",
    "There are N^k ways to place k prototypes on N points, and k − 1 ways to split them into a "
    "positive and a negative run. If each member of the class is within α of one of the functions "
    "that these give, its covering number at α is at most (k − 1)·N^k.",
)
accuracy = quantity("alpha", "the cover's scale")
_snap = covering.snap_scale(R, accuracy)
_log_size = covering.log_parametric_cover_size(TERMS, k, R, accuracy, N)


def parametric_example() -> Example:
    unmoved = MOVED.values(line("0"), line("1"), "euclidean")
    return cover_example().updated({**unmoved, accuracy: Fraction(1, 4)})


@Claim(
    id="beyond.cover-parametric",
    where="Thm 4.2",
    summary="Snapping the prototypes to a net gives an α-cover of at most (k − 1)·N^k functions, "
    "where N is taken at scale α/(3R).",
    given=[k >= 2, R > 0, accuracy > 0, N(_snap) >= 1, M(R, accuracy) >= 1],
    shows=log(M(R, accuracy)) <= _log_size,
    example=parametric_example,
    stronger="the constant 3 is nearly sharp (beyond.stability); the count is not",
    recorded=Verdict.CONDITIONAL,
)
def cover_parametric(proof: Proof) -> None:
    drift = abs(f(x) - f_after(x))
    snapped = all_of(*(substitute(each, {eps: _snap}) for each in stability.hypotheses), R_Pi <= R)
    with proof.supposing(snapped):
        moved = proof.use(stability, {eps: _snap}, part=drift <= 3 * _snap * R_Pi)
        near = proof.have("that is within the scale", drift <= accuracy, moved)
    covered, tuples = discharge(snapped, near), N(_snap) ** k
    counted = proof.cite(TUPLES, implies(covered.conclusion, M(R, accuracy) <= (k - 1) * tuples))
    counted = proof.then("so they are a cover", modus_ponens(counted, covered))
    logs = (
        log_grows(M(R, accuracy), (k - 1) * tuples),
        log_mul(k - 1, tuples),
        log_power(N(_snap), k),
    )
    proof.have("take logarithms", log(M(R, accuracy)) <= _log_size, counted, *logs)
