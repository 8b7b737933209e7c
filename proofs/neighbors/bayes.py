"""§1: the Bayes risk, and Cover and Hart's bound."""

from soi_verified.proofs.lemmas import sum_of_squares
from soi_verified.proofs.neighbors.integrals import integrated, keep_integrable
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

_minor_a, _minor_b = TERMS.sum(minor(a)), TERMS.sum(minor(b))


@Claim(
    id="neighbors.minor-classes",
    where="eq. (6)",
    summary="P*(x) is 1 − a_m, which is what the minor classes share.",
    given=PROBLEM,
    shows=all_of(
        equal(bayes_x, 1 - a(x, m(x))), equal(_minor_a, bayes_x), equal(_minor_b, 1 - b(x, m(x)))
    ),
    example=lambda: two_points("1 0", "3/4 1/4"),
    stronger=equal(_minor_b, bayes_x),
    trials=random_problem,
)
def minor_classes(proof: Proof) -> None:
    best = TERMS.greatest(row(a))
    facts = bounds_each(best), proof.attaining(best, best <= a(x, m(x))), bayes_x
    top = proof.have("the Bayes class is the most likely", equal(bayes_x, 1 - a(x, m(x))), *facts)
    proof.have(
        "split it off", equal(_minor_a, bayes_x), top, split_bayes_class(proof, TERMS.sum(row(a)))
    )
    proof.have(
        "likewise for b",
        equal(_minor_b, 1 - b(x, m(x))),
        split_bayes_class(proof, TERMS.sum(row(b))),
    )


@Claim(
    id="neighbors.bayes-range",
    where="§3",
    summary="The Bayes risk lies in [0, (c − 1)/c], at a point and for every distribution.",
    given=PROBLEM,
    shows=between(0, bayes_x, (c - 1) / c) & between(0, bayes, (c - 1) / c),
    example=lambda: two_points("1 0 0", "1/3 1/3 1/3"),
    stronger=bayes_x < (c - 1) / c,
    trials=random_problem,
)
def bayes_range(proof: Proof) -> None:
    keep_integrable(proof)
    top = proof.use(minor_classes)
    one = proof.detach(term_at_most_sum(TERMS.sum(row(a)), m(x)))
    low = proof.have("one probability is at most 1", bayes_x >= 0, top, one)
    each = proof.derive(for_each(i, 1, c, a(x, i) <= a(x, m(x))))
    high = proof.have("the largest is at least 1/c", bayes_x <= (c - 1) / c, top, summed(each))
    totals = integrated(proof, low), integrated(proof, high)
    proof.have("integrate", between(0, bayes, (c - 1) / c), *totals, bayes)


@Claim(
    id="neighbors.lower",
    where="Thms 1–3",
    summary="The rule's risk is at least the Bayes risk, at a point and for every distribution.",
    given=PROBLEM,
    shows=(bayes_x <= risk_x) & (bayes <= risk),
    example=lambda: two_points("1 0", "3/4 1/4"),
    stronger=bayes < risk,
    trials=random_problem,
)
def lower(proof: Proof) -> None:
    keep_integrable(proof)
    each = proof.have(
        "no class beats the Bayes class",
        for_each(i, 1, c, a(x, i) * b(x, i) <= a(x, m(x)) * b(x, i)),
    )
    local = proof.have("add up", bayes_x <= risk_x, summed(each), proof.use(minor_classes), risk_x)
    proof.have("integrate", bayes <= risk, integrated(proof, local), bayes, risk)


_level = for_each(i, 1, c - 1, equal(minor(a).at(i), neighbors.mean(TERMS, minor(a))))


@Claim(
    id="neighbors.cover-hart",
    where="§1",
    summary="With an infinite sample the risk at a point, 1 − a·a, is at most 2P*(x) − βP*(x)², "
    "with equality where the minor classes are level.",
    given=PROBLEM,
    shows=all_of(
        equal(asymptotic_x, cover_hart_x - variance_x),
        asymptotic_x <= cover_hart_x,
        implies(_level, equal(asymptotic_x, cover_hart_x)),
    ),
    example=lambda: two_points("1 0 0", "1/2 1/4 1/4"),
    stronger=asymptotic_x < cover_hart_x,
    trials=random_problem,
)
def cover_hart(proof: Proof) -> None:
    spread, squares = body_of(variance_x), neighbors.dot(TERMS, minor(a), minor(a))
    shares = proof.use(minor_classes)
    goal = equal(variance_x, squares - bayes_x**2 / (c - 1))
    expanded = proof.have("multiply out V", goal, multiplied_out(spread), shares, variance_x)
    facts = expanded, shares, split_bayes_class(proof, neighbors.dot(TERMS, row(a), row(a)))
    exact = proof.have(
        "split off the Bayes class", equal(asymptotic_x, cover_hart_x - variance_x), *facts
    )
    positive = proof.have(
        "V is a sum of squares", variance_x >= 0, sum_of_squares(spread), variance_x
    )
    proof.have("drop it", asymptotic_x <= cover_hart_x, exact, positive)
    with proof.supposing(_level):
        flat = proof.derive(for_each(i, 1, c - 1, body_at(spread, i) <= 0))
        flat = proof.have("then V is 0", variance_x <= 0, summed(flat), variance_x)
        proof.have("which gives equality", equal(asymptotic_x, cover_hart_x), flat, exact, positive)


@Claim(
    id="neighbors.jensen",
    where="§3",
    summary="The integral of 2P*(x) − βP*(x)² is at most 2P* − βP*², for every distribution.",
    given=PROBLEM,
    shows=integral(cover_hart_x) <= neighbors.cover_hart(c, bayes),
    example=lambda: two_points("1/4 3/4", "3/4 1/4"),
    stronger=integral(cover_hart_x) < neighbors.cover_hart(c, bayes),
    trials=random_problem,
)
def jensen(proof: Proof) -> None:
    keep_integrable(proof)
    limit, slope = neighbors.cover_hart(c, bayes), 2 * neighbors.headroom(c, bayes)
    tangent = proof.have(
        "it lies below its tangent at P*", cover_hart_x <= limit + slope * (bayes_x - bayes)
    )
    proof.have("integrate", integral(cover_hart_x) <= limit, integrated(proof, tangent), bayes)
