"""§1 to §3: what the paper says of its hypotheses (H), (H′) and (H*)."""

from fractions import Fraction

from soi_verified.proofs.lemmas import sum_of_squares
from soi_verified.proofs.neighbors.bayes import minor_classes
from soi_verified.proofs.neighbors.drakopoulos import (
    covariance_floor,
    gap_within_norms,
    keep_norms_defined,
    minor_squared_gap,
    squared_gap,
)
from soi_verified.proofs.neighbors.integrals import bounded, integrated, keep_integrable
from soi_verified.proofs.neighbors.main import tight_example
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *


@Claim(
    id="neighbors.trivial-deviation",
    where="§2",
    summary="δᵢ = 1 always meets (H).",
    given=PROBLEM,
    shows=for_each(i, 1, c, abs(a(x, i) - b(x, i)) <= 1),
    example=tight_example,
    stronger=for_each(i, 1, c, abs(a(x, i) - b(x, i)) < 1),
    trials=random_problem,
)
def trivial_deviation(proof: Proof) -> None:
    proof.have(
        "both lie in [0, 1]", for_each(i, 1, c, abs(a(x, i) - b(x, i)) <= 1), proof.use(bounded)
    )


_factor = neighbors.norm_limit(TERMS, c, as_term(0))
_next_factor = substitute(_factor, {c: c + 1})


@Claim(
    id="neighbors.norm-factor",
    where="§1",
    summary="The factor K′(c) = 2√((c − 1)/c) in (H′) grows with c, and is within 2/c of 2.",
    given=[c >= 2],
    shows=(_factor < _next_factor) & between(2 - 2 / c, _factor, 2),
    example=lambda: Example({c: 100}),
    stronger=2 - 1 / c <= _factor,
    trials=lambda draw: Example({c: draw.integer(2, 1000)}),
)
def norm_factor(proof: Proof) -> None:
    proof.have("(c − 1)/c grows", _factor < _next_factor)
    proof.have("a root in [0, 1] is above its square", between(2 - 2 / c, _factor, 2))


z = quantity("z", "a point", POINT)
_headroom_z = substitute(headroom_x, {x: z})
_limit_z = neighbors.norm_limit(TERMS, c, substitute(bayes_x, {x: z}))


def _with_other(draw: Draw) -> Example:
    example = random_problem(draw)
    return example.updated({z: draw.one_of(example.points)})


def _with_neighbor(draw: Draw) -> Example:
    example = random_problem(draw)
    at_neighbor = example.values[b][example.values[x] - 1]
    return example.updated({z: list(example.values[a]).index(at_neighbor) + 1})


@Claim(
    id="neighbors.norm-restrictive",
    where="§1, §2",
    summary="Under (H′), the room 1 − βP*(z) at any one point limits the deviations at every "
    "point. If the classes are level at z, there are none.",
    given=[*PROBLEM, H, SUP_EACH.above, H_PRIME],
    shows=(squared_gap <= _limit_z**2) & implies(equal(_headroom_z, 0), equal(squared_gap, 0)),
    example=lambda: two_points("1 0", "0 1").updated({z: 1}),
    stronger=squared_gap < _limit_z**2,
    trials=_with_other,
)
def norm_restrictive(proof: Proof) -> None:
    keep_norms_defined(proof)
    limit = proof.have("(H′) at z", norm <= _limit_z)
    within = proof.have("chain the two", squared_gap <= _limit_z**2, gap_within_norms(proof), limit)
    level = implies(equal(_headroom_z, 0), equal(squared_gap, 0))
    proof.have("level classes leave no room", level, within, sum_of_squares(squared_gap))


@Claim(
    id="neighbors.norm-spreads",
    where="§2",
    summary="Under (H′), 1 − βP*(x) is at most 3 times its value at x's neighbour z. So if (H′) "
    "holds for the sample {z}, and z is nearly level, every point is.",
    given=[
        *(*PROBLEM, H, SUP_EACH.above, H_PRIME),
        Named("z is the neighbour of x", for_each(i, 1, c, equal(b(x, i), a(z, i)))),
    ],
    shows=headroom_x <= 3 * _headroom_z,
    example=lambda: two_points("3/5 2/5", "4/5 1/5").updated({z: 1}),
    stronger=headroom_x < 3 * _headroom_z,
    trials=_with_neighbor,
)
def norm_spreads(proof: Proof) -> None:
    keep_norms_defined(proof)
    within = proof.use(norm_restrictive, part=squared_gap <= _limit_z**2)
    goal = neighbors.beta(c) * shift**2 <= squared_gap
    share = proof.have("the other classes make up for a shift", goal, proof.use(covariance_floor))
    room = proof.have(
        "(H′) at z", _limit_z >= 0, proof.derive(norm >= 0, norm), proof.derive(norm <= _limit_z)
    )
    goal = -neighbors.beta(c) * shift <= 2 * _headroom_z
    small = proof.have("take roots", goal, within, share, room)
    tops = (
        proof.use(
            minor_classes, {x: point}, part=equal(bayes_x.data(point), 1 - a(point, m(point)))
        )
        for point in (x, z)
    )
    best = proof.derive(b(x, m(x)) <= a(z, m(z)), proof.derive(equal(b(x, m(x)), a(z, m(x)))))
    proof.have("compare the Bayes classes", headroom_x <= 3 * _headroom_z, small, best, *tops)


_minor_squares = neighbors.dot(TERMS, minor(delta), minor(delta))
_SMALL = integrable(x, _minor_squares) & (integral(_minor_squares) <= integral(variance_x))


def _nearer_neighbors(draw: Draw) -> Example:
    """Each b(x) moves towards a(x), until the deviations are small enough."""
    example = random_problem(draw).by_definition()
    pairs = [
        list(zip(*rows, strict=True)) for rows in zip(*map(example.values.get, (a, b)), strict=True)
    ]
    for share in (1, Fraction(1, 2), Fraction(1, 4), Fraction(1, 20), 0):
        moved = [[here + share * (there - here) for here, there in each] for each in pairs]
        gaps = [[share * abs(there - here) for here, there in each] for each in pairs]
        if (example := example.updated({b: moved, delta: gaps})).holds(_SMALL):
            break
    return example


@Claim(
    id="neighbors.covariance-near",
    where="§3",
    summary="(H*) holds once the neighbours are near enough: where the minor classes' Σ δᵢ² is on "
    "average at most their V(a).",
    given=[*PROBLEM, H, Named("the deviations are small", _SMALL)],
    shows=H_STAR.formula,
    example=lambda: two_points("3/5 1/5 1/5", "3/5 2/5 0"),
    stronger=integral(covariance_x) > 0,
    trials=_nearer_neighbors,
)
def covariance_near(proof: Proof) -> None:
    keep_integrable(proof)
    spread = neighbors.variance(TERMS, minor(b))
    parts = covariance_x, variance_x, allowance_x
    means = [neighbors.mean(TERMS, vector) for vector in (minor(a), minor(b), minor_gaps)]
    sums = multiplied_out(*map(body_of, parts), spread, *means)
    goal = equal(2 * covariance_x, variance_x + spread - 4 * allowance_x)
    exact = proof.have("2Cov(a, b) = V(a) + V(b) − V(a − b)", goal, sums, *parts)
    each = for_each(i, 1, c - 1, body_at(minor_squared_gap, i) <= body_at(_minor_squares, i))
    facts = termwise(proof.derive(each, *MINOR.values())), proof.use(covariance_floor)
    small = proof.have("by (H)", 4 * allowance_x <= _minor_squares, *facts)
    goal = variance_x - _minor_squares <= 2 * covariance_x
    local = proof.have("drop V(b)", goal, exact, small, sum_of_squares(spread))
    proof.have("integrate", H_STAR.formula, integrated(proof, local))
