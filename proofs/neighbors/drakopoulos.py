"""§2: the two theorems of Drakopoulos that the paper restates."""

import operator

from soi_verified.proofs.lemmas import sum_of_squares
from soi_verified.proofs.neighbors.bayes import (
    cover_hart,
    minor_classes,
)
from soi_verified.proofs.neighbors.decomposition import EXACT_RISK, decomposition
from soi_verified.proofs.neighbors.integrals import keep_integrable
from soi_verified.proofs.neighbors.main import integrate_bound, tight_example
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *


@Claim(
    id="neighbors.drakopoulos-max",
    where="Thm 1, eq. (1)",
    headline=True,
    summary="Under (H), the penalty max δᵢ is enough, at a point and for every distribution.",
    given=[*PROBLEM, H, SUP_MAX.above],
    shows=all_of(
        risk_x <= asymptotic_x + largest_x,
        risk_x <= neighbors.max_bound(c, bayes_x, largest_x),
        risk <= neighbors.max_bound(c, bayes, largest),
    ),
    example=tight_example,
    stronger=risk < neighbors.max_bound(c, bayes, largest),
    trials=random_problem,
)
def by_maximum(proof: Proof) -> None:
    keep_integrable(proof)
    goal = for_each(i, 1, c, a(x, i) * a(x, i) - a(x, i) * b(x, i) <= largest_x * a(x, i))
    each = proof.have("by (H)", goal, bounds_each(body_of(largest_x)), largest_x)
    close = proof.have("add up", risk_x <= asymptotic_x + largest_x, summed(each), risk_x)
    limit = proof.use(cover_hart, part=asymptotic_x <= cover_hart_x)
    local = proof.have(
        "the bound at a point", risk_x <= neighbors.max_bound(c, bayes_x, largest_x), close, limit
    )
    uniform = proof.have(
        "take the supremum", risk_x <= neighbors.max_bound(c, bayes_x, largest), local
    )
    integrate_bound(proof, uniform, neighbors.max_bound(c, bayes, largest))


_gaps = TERMS.map(operator.sub, row(a), row(b))
squared_gap = neighbors.dot(TERMS, _gaps, _gaps)
minor_squared_gap = neighbors.dot(TERMS, minor_gaps, minor_gaps)


@Claim(
    id="neighbors.covariance-floor",
    where="Thm 2",
    summary="With V and Cov on the minor classes, −Cov(a, b) ≤ V(a − b)/4, and "
    "|a − b|² = β(b_m − a_m)² + V(a − b).",
    given=PROBLEM,
    shows=all_of(
        -covariance_x <= allowance_x,
        allowance_x >= 0,
        equal(minor_squared_gap, shift**2 / (c - 1) + 4 * allowance_x),
        equal(squared_gap, neighbors.beta(c) * shift**2 + 4 * allowance_x),
    ),
    example=lambda: two_points("3/5 0 2/5", "3/5 2/5 0"),
    stronger=-covariance_x < allowance_x,
    trials=random_problem,
)
def covariance_floor(proof: Proof) -> None:
    shares, spread = proof.use(minor_classes), neighbors.variance(TERMS, minor_gaps)
    means = [neighbors.mean(TERMS, vector) for vector in (minor(a), minor(b), minor_gaps)]
    linear = proof.have(
        "the mean is linear", equal(means[2], means[0] - means[1]), multiplied_out(means[2])
    )
    goal = for_each(i, 1, c - 1, -body_at(body_of(covariance_x), i) <= body_at(spread, i) / 4)
    each = proof.have("4uv ≥ −(u − v)²", goal, linear)
    sums = multiplied_out(body_of(covariance_x), spread)
    proof.have(
        "add up", -covariance_x <= allowance_x, summed(each), sums, covariance_x, allowance_x
    )
    proof.have("V is a sum of squares", allowance_x >= 0, sum_of_squares(spread), allowance_x)
    facts = multiplied_out(spread, minor_squared_gap, means[2]), shares, allowance_x
    minors = proof.have(
        "multiply out V", equal(minor_squared_gap, shift**2 / (c - 1) + 4 * allowance_x), *facts
    )
    whole = equal(squared_gap, neighbors.beta(c) * shift**2 + 4 * allowance_x)
    proof.have("add the Bayes class", whole, minors, split_bayes_class(proof, squared_gap))


@lemma
def parabola(z: Term, rest: Term, length: Term, slope: Term) -> Theorem:
    """z·slope + (length² − z²)/4 rises until z = 2·slope."""
    given = all_of(z**2 + 4 * rest <= length**2, rest >= 0, between(0, length, 2 * slope))
    return follows(implies(given, z * slope + rest <= length * slope))


root = sqrt(1 / neighbors.beta(c))


def keep_norms_defined(proof: Proof) -> None:
    proof.keep(generalize(x, sum_of_squares(body_of(norm_x).args[0])))
    proof.keep(sum_of_squares(body_of(norm).args[0]))


def gap_within_norms(proof: Proof) -> Theorem:
    """|a − b| ≤ L′(x) ≤ L, where the first is a norm."""
    squares = [body_of(each).args[0] for each in (norm_x, norm)]
    by_h = proof.derive(for_each(i, 1, c, body_at(squared_gap, i) <= body_at(squares[0], i)))
    below = proof.derive(for_each(i, 1, c, body_at(squares[0], i) <= body_at(squares[1], i)))
    within = (squared_gap <= norm_x**2) & between(0, norm_x, norm)
    return proof.have("by (H)", within, termwise(by_h), termwise(below), norm_x, norm)


@Claim(
    id="neighbors.drakopoulos-norm",
    where="Thm 2",
    headline=True,
    summary="Under (H′), the penalty L√((c − 1)/c)(1 − βP*) is enough, with L′(x) at a point, and "
    "with the suprema over X for every distribution.",
    given=[*PROBLEM, H, SUP_EACH.above, H_PRIME],
    shows=all_of(
        norm_x <= norm,
        risk_x <= neighbors.norm_bound(TERMS, c, bayes_x, norm_x),
        risk_x <= neighbors.norm_bound(TERMS, c, bayes_x, norm),
        risk <= neighbors.norm_bound(TERMS, c, bayes, norm),
    ),
    example=tight_example,
    stronger=risk < neighbors.norm_bound(TERMS, c, bayes, norm),
    trials=random_problem,
)
def by_norm(proof: Proof) -> None:
    keep_integrable(proof)
    keep_norms_defined(proof)
    exact, floor = proof.use(decomposition, part=EXACT_RISK), proof.use(covariance_floor)
    within = gap_within_norms(proof)
    scaled_shift, slope = -shift / root, root * headroom_x
    budget = proof.have(
        "the two parts share the norm",
        scaled_shift**2 + 4 * allowance_x <= norm_x**2,
        floor,
        within,
    )
    limit = proof.have("by (H′)", between(0, norm_x, norm) & (norm <= 2 * slope), within)
    facts = (
        parabola(scaled_shift, allowance_x, norm_x, slope),
        budget,
        limit,
        proof.derive(allowance_x >= 0, floor),
    )
    best = proof.have(
        "the Bayes class is the worst place for it",
        scaled_shift * slope + allowance_x <= norm_x * slope,
        *facts,
    )
    known = exact, best, proof.derive(-covariance_x <= allowance_x, floor)
    local = proof.have(
        "the bound with L′(x)", risk_x <= neighbors.norm_bound(TERMS, c, bayes_x, norm_x), *known
    )
    uniform = proof.have(
        "and with L", risk_x <= neighbors.norm_bound(TERMS, c, bayes_x, norm), local, limit
    )
    integrate_bound(proof, uniform, neighbors.norm_bound(TERMS, c, bayes, norm))


nearest = function("s", "each point's nearest sample point", (POINT,), POINT)
_sample_deviation = function("Delta_S", "sup δᵢ over S, for each class", (INT,))
_SUP_ON_SAMPLE = Supremum("Δᵢ over S", _sample_deviation(i), delta(nearest(x), i))
_sample_norm = overall(
    "L_S",
    "L with the suprema over S",
    neighbors.deviation_norm(TERMS, Vector(c, _sample_deviation)),
)

norm_over_sample = Claim(
    id="neighbors.drakopoulos-norm-over-sample",
    where="Thm 2",
    summary="Thm 2 holds with the suprema in L taken over the sample S.",
    given=[
        *(*PROBLEM, H, everywhere(for_each(i, 1, c, equal(b(x, i), a(nearest(x), i))))),
        _SUP_ON_SAMPLE.reached,
        Named(
            "(H′), with the suprema over S",
            everywhere(_sample_norm <= neighbors.norm_limit(TERMS, c, bayes_x)),
        ),
    ],
    shows=risk <= neighbors.norm_bound(TERMS, c, bayes, _sample_norm),
    example=lambda: two_points("1 0", "0 1").updated({nearest: [1, 1], _sample_deviation: [0, 0]}),
    finding=Finding(
        Kind.MISPRINT,
        "In the text examined, the supremum in (H′) and in L runs over x in S. A sample point is "
        "its own neighbour, so that L is always 0, and the theorem would have no penalty at all. "
        "It looks like a misprint for x in X, with which the theorem holds.",
        ["neighbors.drakopoulos-norm"],
    ),
)
