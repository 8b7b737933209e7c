"""§1 and §3: how Thm 3 compares with Thm 2."""

from fractions import Fraction

from soi_verified.proofs.neighbors.bayes import bayes_range, minor_classes
from soi_verified.proofs.neighbors.drakopoulos import (
    covariance_floor,
    gap_within_norms,
    keep_norms_defined,
    root,
)
from soi_verified.proofs.neighbors.integrals import integrated, keep_integrable
from soi_verified.proofs.neighbors.main import (
    example_with_opposed_minors,
    main_bound,
    tight_example,
)
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

hypothesis_weaker = Claim(
    id="neighbors.hypothesis-weaker",
    where="§1, §3",
    summary="(H′) implies (H*), so that Thm 3 applies wherever Thm 2 does.",
    given=[*PROBLEM, H, SUP_EACH.reached, H_PRIME],
    shows=H_STAR.formula,
    example=example_with_opposed_minors,
    finding=Finding(
        Kind.READING,
        "The paper calls its hypotheses weaker and less restrictive than (H′). That is not so in "
        "the logical sense: (H′) can hold where (H*) fails, and Thm 3's bound with it. Check each "
        "hypothesis on its own.",
        ["neighbors.two-classes", "neighbors.covariance-near", "beyond.unconditional"],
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
    given=[*PROBLEM, TIGHT, SUP_EACH.above, SUP_BAYES.least(norm * root)],
    shows=main_bound <= _norm_bound,
    example=tight_example,
    stronger=main_bound < _norm_bound,
    trials=random_problem,
)
def below_norm(proof: Proof) -> None:
    keep_integrable(proof)
    keep_norms_defined(proof)
    facts = proof.use(covariance_floor), gap_within_norms(proof)
    goal = neighbors.beta(c) * shift**2 <= norm**2
    share = proof.have("the other classes must make up for a shift", goal, *facts)
    share = proof.have(
        "take roots", abs(shift) <= norm * root, share, proof.derive(norm >= 0, facts[1])
    )
    share = generalize(x, proof.derive(delta(x, m(x)) <= norm * root, share))
    sup = proof.have("take the supremum", bayes_deviation <= norm * root, share)
    room = proof.use(bayes_range, part=neighbors.headroom(c, bayes) >= 0)
    proof.have("multiply by 1 − βP*", main_bound <= _norm_bound, sup, room)


below_norm_always = Claim(
    id="neighbors.main-below-norm-loose",
    where="§1, §3",
    summary="Thm 3's bound is at most Thm 2's for any δ that meets (H).",
    given=[*PROBLEM, H, SUP_BAYES.reached, SUP_EACH.reached, H_PRIME, H_STAR],
    shows=main_bound <= _norm_bound,
    example=lambda: two_points("1 0", "9/10 1/10", delta_at_x="1/2 1/10"),
    finding=Finding(
        Kind.READING,
        "The paper presents its bound as the smaller one. It is, for the true deviations. With "
        "Hölder constants that are loose for the Bayes class it can be the larger. Compute both.",
        ["neighbors.main-below-norm"],
    ),
)


norm_below_max = Claim(
    id="neighbors.drakopoulos-norm-below-max",
    where="§1",
    summary="Under (H′), Thm 2's bound is always at most eq. (1)'s.",
    given=[*PROBLEM, TIGHT, SUP_MAX.reached, SUP_EACH.reached, H_PRIME],
    shows=_norm_bound <= neighbors.max_bound(c, bayes, largest),
    example=lambda: two_points("9/10 1/10 0 0", "4/5 0 1/10 1/10"),
    finding=Finding(
        Kind.READING,
        "The paper introduces Drakopoulos's second bound as the smaller of his two. Its penalty "
        "does vanish on hard problems, but where several classes deviate and the Bayes risk is "
        "low, it can be the larger. Thm 3's bound is at most both, for tight δ.",
        ["neighbors.main-below-max", "neighbors.main-below-norm"],
    ),
)


def _shared_deviations(draw: Draw) -> Example:
    """Each class's bound is raised to the Bayes class's, if it is below."""
    example = random_problem(draw)
    raised = [
        max(each, example.values[bayes_deviation]) for each in example.values[class_deviation]
    ]
    return example.updated({class_deviation: raised}).by_definition()


@Claim(
    id="neighbors.penalty-ratio",
    where="§3",
    summary="If no class's largest δᵢ is below the Bayes class's, Thm 2's penalty is at least "
    "√(c − 1) times Thm 3's.",
    given=[
        c >= 2,
        Named(
            "no sup δᵢ is below sup δ_m",
            for_each(i, 1, c, between(0, bayes_deviation, class_deviation(i))),
        ),
    ],
    shows=sqrt(c - 1) * bayes_deviation <= norm * root,
    example=lambda: two_points("1 0 0", "1/2 1/4 1/4", delta_at_x="1/2 1/2 1/2"),
    stronger=sqrt(c - 1) * bayes_deviation < norm * root,
    trials=_shared_deviations,
)
def penalty_ratio(proof: Proof) -> None:
    keep_norms_defined(proof)
    each = proof.derive(for_each(i, 1, c, bayes_deviation**2 <= body_at(body_of(norm).args[0], i)))
    goal = (c * bayes_deviation**2 <= norm**2) & (norm >= 0)
    squares = proof.have("add up the squares", goal, summed(each), norm)
    proof.have("take roots", sqrt(c - 1) * bayes_deviation <= norm * root, squares)


s = quantity("s", "the point of the sample", POINT)
_loss = if_else(equal(x, s), 0, Fraction(1, 4))


def _first_and_rest(first: Operand, rest: Operand) -> Term:
    return if_else(equal(i, 1), first, rest)


_rows = equal(a(x, i), _first_and_rest(1 - _loss, _loss / (c - 1))) & equal(
    b(x, i), _first_and_rest(1, 0)
)
z = quantity("z", "another point", POINT)
_AT_Z = for_each(i, 1, c, equal(class_deviation(i), delta(z, i))) & equal(
    bayes_deviation, delta(z, 1)
)
SPREAD_EVENLY = (
    c >= 2,
    Named(
        "a = (1, 0, …, 0) at s, and (3/4, 1/(4(c − 1)), …) at any other point",
        everywhere(equal(m(x), 1) & for_each(i, 1, c, _rows)),
    ),
    TIGHT,
    Named("the suprema are reached at z, as at any point but s", ~equal(z, s) & _AT_Z),
)


def _spread_evenly(classes: int) -> Example:
    rest = classes - 1
    return two_points("1" + " 0" * rest, "3/4" + f" 1/{4 * rest}" * rest).updated({s: 1, z: 2})


def _sum_of_row(proof: Proof, total: Term, first: Operand, rest: Operand, *facts: Fact) -> Theorem:
    """A sum over the classes whose terms are equal after the first."""
    others = for_each(i, 1, c - 1, equal(body_at(total, skipping(i, as_term(1))), rest))
    facts = (split_off(total, 1), summed(proof.derive(others, *facts)), *facts)
    return proof.derive(equal(total, first + (c - 1) * rest), *facts)


def _is_a_problem(proof: Proof) -> Theorem:
    rows = (
        _sum_of_row(proof, TERMS.sum(row(a)), 1 - _loss, _loss / (c - 1)),
        _sum_of_row(proof, TERMS.sum(row(b)), 1, 0),
    )
    whole = all_of(*(each.formula for each in PROBLEM if isinstance(each, Named)))
    return proof.have("these are distributions", whole, *(generalize(x, each) for each in rows))


@Claim(
    id="neighbors.equal-penalties",
    where="§3",
    summary="For every c, there is a problem with (H′) and (H*) on which Thm 3's penalty equals "
    "Thm 2's.",
    given=SPREAD_EVENLY,
    shows=all_of(
        *(
            each.formula
            for each in (*PROBLEM[1:], SUP_EACH.above, SUP_BAYES.above, H_PRIME, H_STAR)
        ),
        equal(bayes_deviation, norm * root),
    ),
    example=lambda: _spread_evenly(12),
    stronger="it is an equality",
    trials=lambda draw: _spread_evenly(draw.integer(2, 12)),
    loose=[MOST_LIKELY.formula, H_PRIME.formula],
)
def equal_penalties(proof: Proof) -> None:
    keep_norms_defined(proof)
    problem, quarter = _is_a_problem(proof), Fraction(1, 4)
    small = quarter / (c - 1)
    keep_integrable(proof, problem)
    goal = for_each(i, 1, c, equal(class_deviation(i), _first_and_rest(quarter, small)))
    suprema = proof.have("the largest deviations", goal)
    proof.have("they are upper bounds", SUP_EACH.above.formula, suprema)
    length = _sum_of_row(proof, body_of(norm).args[0], quarter**2, small * small, suprema)
    theirs = proof.have("Thm 2's penalty", equal(norm * root, quarter), length, norm)
    ours = proof.have("Thm 3's penalty", equal(bayes_deviation, quarter))
    proof.have("which bounds δ_m", SUP_BAYES.above.formula, ours)
    proof.have("they are equal", equal(bayes_deviation, norm * root), ours, theirs)

    easy = proof.use(minor_classes, {}, problem, part=bayes_x <= quarter)
    goal = norm <= neighbors.norm_limit(TERMS, c, bayes_x)
    proof.then("so (H′) holds", generalize(x, proof.have("L is small enough", goal, easy, theirs)))
    flat = proof.have(
        "b has no minor class", for_each(i, 1, c - 1, equal(minor(b).at(i), 0)), MINOR[b]
    )
    goal = for_each(i, 1, c - 1, body_at(body_of(covariance_x), i) >= 0)
    terms = proof.derive(goal, flat, summed(flat))
    zero = proof.have("so Cov is 0", covariance_x >= 0, summed(terms), covariance_x)
    proof.have("and (H*) holds", H_STAR.formula, integrated(proof, zero))


@Claim(
    id="neighbors.penalty-negligible",
    where="§3",
    summary="As c grows, Thm 3's penalty becomes negligible beside Thm 2's.",
    given=SPREAD_EVENLY,
    shows=bayes_deviation < norm * root,
    example=lambda: _spread_evenly(12),
    finding=Finding(
        Kind.CAVEAT,
        "If the Bayes class's loss is spread evenly over the others, the two penalties are equal, "
        "for every c. The remark is right under one more hypothesis: that no class's largest δᵢ is "
        "below the Bayes class's, as when all classes share their Hölder constants.",
        ["neighbors.penalty-ratio", "neighbors.main-below-norm"],
    ),
)
def penalty_negligible(proof: Proof) -> None:
    keep_norms_defined(proof)
    proof.use(equal_penalties, part=equal(bayes_deviation, norm * root))
