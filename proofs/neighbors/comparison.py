"""§1 and §3: how Thm 3 compares with Thm 2."""

from fractions import Fraction

from soi_verified.proofs.neighbors.bayes import bayes_range, minor_classes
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
    AT_X,
    H_PRIME,
    H_STAR,
    MINOR,
    PROBLEM,
    H,
    a,
    b,
    bayes,
    bayes_deviation,
    bayes_x,
    c,
    class_deviation,
    covariance_x,
    delta,
    everywhere,
    for_all_points,
    i,
    integrated,
    largest,
    m,
    minor,
    n,
    norm,
    random_problem,
    row,
    shift,
    two_points,
    w,
    x,
)

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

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
    given=[*PROBLEM, TIGHT],
    shows=main_bound <= _norm_bound,
    example=tight_example,
    stronger=main_bound < _norm_bound,
    trials=random_problem,
)
def below_norm(proof: Proof) -> None:
    keep_norms_defined(proof)
    with proof.supposing(AT_X):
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
    room = proof.use(bayes_range, {x: 1}, part=neighbors.headroom(c, bayes) >= 0)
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


norm_below_max = Claim(
    id="neighbors.drakopoulos-norm-below-max",
    where="§1",
    summary="Under (H′), Thm 2's bound is always at most eq. (1)'s.",
    given=[*PROBLEM, TIGHT, H_PRIME],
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
    """Each δᵢ(x) is the largest of that point's true deviations."""
    example = random_problem(draw)
    shared = [[max(at_point)] * len(at_point) for at_point in example.values[delta]]
    return example.updated({delta: shared}).by_definition()


@Claim(
    id="neighbors.penalty-ratio",
    where="§3",
    summary="If no class's largest δᵢ is below the Bayes class's, Thm 2's penalty is at least "
    "√(c − 1) times Thm 3's.",
    given=[
        c >= 2,
        n >= 1,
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


_loss = if_else(equal(x, 1), 0, Fraction(1, 4))


def _first_and_rest(first: Operand, rest: Operand) -> Term:
    return if_else(equal(i, 1), first, rest)


_rows = equal(a(x, i), _first_and_rest(1 - _loss, _loss / (c - 1))) & equal(
    b(x, i), _first_and_rest(1, 0)
)
SPREAD_EVENLY = (
    c >= 2,
    Named(
        "two points of equal mass: a = (1, 0, …, 0) at the sample's, and (3/4, 1/(4(c − 1)), …) "
        "at the other",
        equal(n, 2)
        & everywhere(all_of(equal(w(x), Fraction(1, 2)), equal(m(x), 1), for_each(i, 1, c, _rows))),
    ),
    TIGHT,
)


def _spread_evenly(classes: int) -> Example:
    return two_points("1" + " 0" * (classes - 1), "3/4" + f" 1/{4 * (classes - 1)}" * (classes - 1))


def _sum_of_row(proof: Proof, total: Term, first: Operand, rest: Operand, *facts: Fact) -> Theorem:
    """A sum over the classes whose terms are equal after the first."""
    others = for_each(i, 1, c - 1, equal(body_at(total, skipping(i, as_term(1))), rest))
    facts = (split_off(total, 1), summed(proof.derive(others, *facts)), *facts)
    return proof.derive(equal(total, first + (c - 1) * rest), *facts)


def _is_a_problem(proof: Proof) -> Theorem:
    masses = summed(proof.derive(everywhere(equal(w(x), Fraction(1, 2)))))
    with proof.supposing(AT_X):
        rows = (
            _sum_of_row(proof, TERMS.sum(row(a)), 1 - _loss, _loss / (c - 1)),
            _sum_of_row(proof, TERMS.sum(row(b)), 1, 0),
        )
    whole = all_of(*(each.formula for each in PROBLEM if isinstance(each, Named)))
    return proof.have("these are distributions", whole, masses, *map(for_all_points, rows))


def _supremum(proof: Proof, greatest: Term, value: Operand, *facts: Fact) -> Theorem:
    """The greater of two values is the second."""
    below = proof.attaining(greatest, greatest <= value, *facts)
    return proof.derive(equal(greatest, value), below, at(bounds_each(greatest), 2), *facts)


@Claim(
    id="neighbors.equal-penalties",
    where="§3",
    summary="For every c, there is a problem with (H′) and (H*) on which Thm 3's penalty equals "
    "Thm 2's.",
    given=SPREAD_EVENLY,
    shows=all_of(
        *(each.formula for each in (*PROBLEM[1:], H_PRIME, H_STAR)),
        equal(bayes_deviation, norm * root),
    ),
    example=lambda: _spread_evenly(12),
    stronger="it is an equality",
    trials=lambda draw: _spread_evenly(draw.integer(2, 12)),
)
def equal_penalties(proof: Proof) -> None:
    keep_norms_defined(proof)
    problem, quarter = _is_a_problem(proof), Fraction(1, 4)
    small = quarter / (c - 1)
    with proof.supposing(between(1, i, c)):
        value = _first_and_rest(quarter, small)
        largest = _supremum(proof, body_of(class_deviation(i)), value)
        largest = proof.derive(equal(class_deviation(i), value), largest, class_deviation)
    suprema = proof.then("the largest deviations", over_range(i, 1, c, largest))
    length = _sum_of_row(proof, body_of(norm).args[0], quarter**2, small * small, suprema)
    theirs = proof.have("Thm 2's penalty", equal(norm * root, quarter), length, norm)
    ours = _supremum(proof, body_of(bayes_deviation), quarter)
    ours = proof.have("Thm 3's penalty", equal(bayes_deviation, quarter), ours, bayes_deviation)
    proof.have("they are equal", equal(bayes_deviation, norm * root), ours, theirs)

    with proof.supposing(AT_X):
        easy = proof.use(minor_classes, {}, problem, part=bayes_x <= quarter)
        within = proof.have(
            "L is small enough", norm <= neighbors.norm_limit(TERMS, c, bayes_x), easy, theirs
        )
        flat = proof.have(
            "b has no minor class", for_each(i, 1, c - 1, equal(minor(b).at(i), 0)), MINOR[b]
        )
        terms = proof.derive(
            for_each(i, 1, c - 1, body_at(body_of(covariance_x), i) >= 0), flat, summed(flat)
        )
        total = integrated(
            proof, proof.have("so Cov is 0", covariance_x >= 0, summed(terms), covariance_x)
        )
    proof.then("so (H′) holds", for_all_points(within))
    proof.have("and so does (H*)", H_STAR.formula, total)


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
