"""What the paper says around its theorems: how they compare, and the example of Fig. 1."""

from fractions import Fraction

from soi_verified.proofs.neighbors.bayes import bayes_range
from soi_verified.proofs.neighbors.drakopoulos import (
    covariance_floor,
    gap_within_norms,
    keep_norms_defined,
    root,
)
from soi_verified.proofs.neighbors.main import (
    example_with_opposed_minors,
    main_bound,
    tight_example,
)
from soi_verified.proofs.neighbors.setting import (
    H_PRIME,
    H_STAR,
    POINT,
    PROBLEM,
    H,
    a,
    b,
    bayes,
    bayes_deviation,
    bayes_x,
    c,
    class_deviation,
    delta,
    everywhere,
    for_all_points,
    i,
    m,
    n,
    norm,
    random_problem,
    row,
    shift,
    two_points,
    x,
)

from soi_verified.formulas import neighbors
from soi_verified.kernel.rules import congruence, conjoin, generalize
from soi_verified.kernel.syntax import all_of, equal, for_each, if_else, sum_over
from soi_verified.kernel.terms import INT, Operand, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.ledger.claim import Claim, Finding, Kind, Named
from soi_verified.ledger.example import Example
from soi_verified.ledger.notation import body_of, quantity
from soi_verified.ledger.proof import Proof
from soi_verified.prover.folds import (
    bounds_each,
    extended,
    single,
    skipping,
    split_off,
    summed,
    term_at_most_sum,
)
from soi_verified.prover.symbolic import TERMS

hypothesis_weaker = Claim(
    id="neighbors.hypothesis-weaker",
    where="§1, §3",
    summary="(H′) implies (H*), so that Thm 3 applies wherever Thm 2 does.",
    given=[*PROBLEM, H, H_PRIME],
    shows=H_STAR.formula,
    example=example_with_opposed_minors,
    finding=Finding(
        Kind.READING,
        "The paper calls its hypotheses weaker and less restrictive than (H′). That is not so in "
        "the logical sense: (H′) can hold where (H*) fails, and Thm 3's bound with it. Check each "
        "hypothesis on its own.",
        ["neighbors.two-classes", "beyond.unconditional"],
    ),
)

_norm_bound = neighbors.norm_bound(TERMS, c, bayes, norm)
TIGHT = Named(
    "δ is tight", everywhere(for_each(i, 1, c, equal(delta(x, i), abs(a(x, i) - b(x, i)))))
)


@Claim(
    id="neighbors.main-below-norm",
    where="§1, §3",
    summary="Where δ is tight, Thm 3's bound is at most Thm 2's.",
    given=[*PROBLEM, TIGHT],
    shows=main_bound <= _norm_bound,
    example=tight_example,
    stronger=main_bound < _norm_bound,
    trials=random_problem,
)
def below_norm(proof: Proof) -> None:
    keep_norms_defined(proof)
    with proof.supposing(POINT):
        facts = proof.use(covariance_floor), gap_within_norms(proof)
        share = proof.have(
            "the other classes must make up for a shift",
            neighbors.beta(c) * shift**2 <= norm**2,
            *facts,
        )
        share = proof.have(
            "take roots", abs(shift) <= norm * root, share, proof.derive(norm >= 0, facts[1])
        )
        share = proof.derive(delta(x, m(x)) <= norm * root, share)
    worst = body_of(bayes_deviation)
    sup = proof.attaining(worst, worst <= norm * root, for_all_points(share))
    sup = proof.have("take the supremum", bayes_deviation <= norm * root, sup, bayes_deviation)
    room = proof.derive(neighbors.headroom(c, bayes) >= 0, proof.use(bayes_range, {x: 1}))
    proof.have("multiply by 1 − βP*", main_bound <= _norm_bound, sup, room)


below_norm_always = Claim(
    id="neighbors.main-below-norm-loose",
    where="§1, §3",
    summary="Thm 3's bound is at most Thm 2's for any δ that meets (H).",
    given=[*PROBLEM, H, H_PRIME, H_STAR],
    shows=main_bound <= _norm_bound,
    example=lambda: two_points("1 0", "9/10 1/10", delta_at_x="1/2 1/10"),
    finding=Finding(
        Kind.READING,
        "The paper presents its bound as the smaller one. It is, for the true deviations. With "
        "Hölder constants that are loose for the Bayes class it can be the larger. Compute both.",
        ["neighbors.main-below-norm"],
    ),
)


def _first_and_rest(first: Operand, rest: Operand) -> Term:
    return if_else(equal(i, 1), first, rest)


_SPREAD_EVENLY = Named(
    "X = {s, x}, where x has a = (3/4, 1/(4(c − 1)), …), and s has (1, 0, …, 0)",
    all_of(
        *(equal(n, 2), equal(m(1), 1), equal(m(2), 1)),
        for_each(i, 1, c, equal(a(1, i), _first_and_rest(1, 0)) & equal(b(1, i), a(1, i))),
        for_each(
            i,
            1,
            c,
            equal(a(2, i), _first_and_rest(Fraction(3, 4), 1 / (4 * (c - 1))))
            & equal(b(2, i), a(1, i)),
        ),
    ),
)


def _spread_evenly(classes: int) -> Example:
    return two_points("1" + " 0" * (classes - 1), "3/4" + f" 1/{4 * (classes - 1)}" * (classes - 1))


def _greater_of_two(proof: Proof, supremum: Term) -> Theorem:
    first, both = (
        Term("greatest", (1, last, supremum.args[2]), INT) for last in (1, as_term(1) + 1)
    )
    same = congruence(supremum, both), single(first), extended(first)
    second = congruence(body_at(supremum, as_term(1) + 1), body_at(supremum, 2))
    return conjoin(*same, second)


@Claim(
    id="neighbors.penalty-negligible",
    where="§3",
    summary="As c grows, Thm 3's penalty becomes negligible beside Thm 2's.",
    given=[*PROBLEM, TIGHT, H_PRIME, H_STAR, _SPREAD_EVENLY],
    shows=bayes_deviation < norm * root,
    example=lambda: _spread_evenly(12),
    trials=lambda draw: _spread_evenly(draw.integer(2, 30)),
    finding=Finding(
        Kind.STATEMENT,
        "If the Bayes class's loss is spread evenly over the others, the two penalties are equal, "
        "for every c. The gain is real only where the minor classes move much more than the Bayes "
        "class does.",
        ["neighbors.main-below-norm"],
    ),
)
def penalty_negligible(proof: Proof) -> None:
    keep_norms_defined(proof)
    quarter, small = Fraction(1, 4), 1 / (4 * (c - 1))
    rows = for_each(
        i, 1, c, equal(delta(1, i), 0) & equal(delta(2, i), _first_and_rest(quarter, small))
    )
    rows = proof.have("the deviations", rows)
    suprema = generalize(i, _greater_of_two(proof, body_of(class_deviation(i))))
    suprema = proof.have(
        "their suprema",
        for_each(i, 1, c, equal(class_deviation(i), _first_and_rest(quarter, small))),
        rows,
        suprema,
        class_deviation,
    )
    squares = body_of(norm).args[0]
    others = for_each(i, 1, c - 1, equal(body_at(squares, skipping(i, as_term(1))), small * small))
    others = summed(proof.derive(others, suprema))
    length = proof.have(
        "L²", equal(squares, neighbors.beta(c) / 16), split_off(squares, 1), others, suprema
    )
    proof.have("Thm 2's penalty", equal(norm * root, quarter), length, norm)
    ours = bounds_each(body_of(bayes_deviation)), congruence(delta(2, m(2)), delta(2, 1)), rows
    ours = proof.have("Thm 3's is no smaller", bayes_deviation >= quarter, *ours, bayes_deviation)


@Claim(
    id="neighbors.norm-restrictive",
    where="§1, §2",
    summary="If the classes are level at even one point, (H′) allows no deviation anywhere.",
    given=[*PROBLEM, POINT, H_PRIME, equal(bayes_x, (c - 1) / c)],
    shows=equal(norm, 0),
    example=lambda: two_points("1/2 1/2", "1/2 1/2"),
    stronger="a norm cannot be smaller",
    trials=lambda draw: two_points(*[f"1/{(classes := draw.integer(2, 9))} " * classes] * 2),
)
def norm_restrictive(proof: Proof) -> None:
    keep_norms_defined(proof)
    limit = proof.have("the limit is 0 there", equal(neighbors.norm_limit(TERMS, c, bayes_x), 0))
    proof.have("and L is within it", equal(norm, 0), limit, norm)


@Claim(
    id="neighbors.trivial-deviation",
    where="§2",
    summary="δᵢ = 1 always meets (H).",
    given=[*PROBLEM, POINT],
    shows=for_each(i, 1, c, abs(a(x, i) - b(x, i)) <= 1),
    example=tight_example,
    stronger=for_each(i, 1, c, abs(a(x, i) - b(x, i)) < 1),
    trials=random_problem,
)
def trivial_deviation(proof: Proof) -> None:
    each = [generalize(i, proof.detach(term_at_most_sum(TERMS.sum(row(t)), i))) for t in (a, b)]
    proof.have("both lie in [0, 1]", for_each(i, 1, c, abs(a(x, i) - b(x, i)) <= 1), *each)


epsilon, eta = quantity("epsilon", "sup δ_m in Fig. 1"), quantity("eta", "sup max δᵢ in Fig. 1")
_eighth = as_term(Fraction(1, 8))
_by_corollary = neighbors.two_class_bound(TERMS, _eighth, epsilon)
_FIGURES = equal(_by_corollary, Fraction(7, 32) + 3 * epsilon / 4) & equal(
    neighbors.max_bound(as_term(2), _eighth, eta), Fraction(7, 32) + eta
)


@Claim(
    id="neighbors.example-arithmetic",
    where="Fig. 1",
    summary="At P* = 1/8, Cor 4 gives 7/32 + 3ε/4, and eq. (1) gives 7/32 + η.",
    shows=_FIGURES,
    example=lambda: Example({epsilon: Fraction(1, 100), eta: Fraction(1, 2)}),
    stronger=_by_corollary < Fraction(7, 32) + 3 * epsilon / 4,
    trials=lambda draw: Example({epsilon: draw.between(0, 1), eta: draw.between(0, 1)}),
)
def example_arithmetic(proof: Proof) -> None:
    proof.have("put in the numbers", _FIGURES)


_ONE, _OTHER = (abs(a(x, index) - b(x, index)) for index in (1, 2))


@Claim(
    id="neighbors.example-deviations",
    where="Fig. 1",
    summary="With two classes, one class's deviation can be smaller than the other's.",
    given=[*PROBLEM, POINT, equal(c, 2)],
    shows=(_ONE < _OTHER) | (_OTHER < _ONE),
    example=lambda: two_points("1 0", "3/4 1/4"),
    trials=lambda draw: random_problem(draw, classes=2),
    finding=Finding(
        Kind.READING,
        "Two classes' probabilities add up to 1, so they always deviate by the same amount. The "
        "example's ε ≪ η cannot be two true deviations; they can only be bounds of different "
        "quality. With tight δ, Cor 4 gains just the factor 1 − 2P* over eq. (1). The figure "
        "itself "
        "is missing from the text examined.",
        ["neighbors.two-classes", "neighbors.example-arithmetic"],
    ),
)
def example_deviations(proof: Proof) -> None:
    totals = []
    for table in (a, b):
        total, second = TERMS.sum(row(table)), skipping(as_term(1), as_term(1))
        rest = sum_over(i, 1, c - 1, table(x, skipping(i, as_term(1))))
        facts = split_off(total, 1), single(rest), congruence(table(x, second), table(x, 2))
        totals.append(
            proof.have("the two add up to 1", equal(table(x, 1) + table(x, 2), 1), *facts)
        )
    proof.have("so the deviations are equal", equal(_ONE, _OTHER), *totals)
