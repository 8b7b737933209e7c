"""§3: errors on a sample, and the large-margin bound that the paper quotes."""

from fractions import Fraction

from soi_verified.proofs.spheres.parameters import gamma, m
from soi_verified.proofs.spheres.setting import i, j, random_set

from soi_verified.ledger import *
from soi_verified.oracle.spheres import SphereClassifier

value = function("v", "f at each point of the sample", (INT,))
label = function("b", "the sample's labels", (INT,))
wider = quantity("gamma'", "a larger margin")


def is_error(value: Term, label: Term) -> Term:
    """sgn(f) differs from the label, where sgn(0) = +1."""
    return ~equal(if_else(value >= 0, 1, -1), label)


def _falls_short(margin: Term) -> Term:
    return if_else(value(i) * label(i) < margin, 1, 0)


_wrong = if_else(is_error(value(i), label(i)), 1, 0)
sample_error = define("er_z", "the sample error", [], sum_over(i, 1, m, _wrong) / m)()
_count = sum_over(i, 1, m, _falls_short(gamma))
error_at = define("er_margin", "the margin error er^γ", [gamma], _count / m)
sample_margin = define(
    "gamma_z", "the sample margin", [], least_over(i, 1, m, value(i) * label(i))
)()
SAMPLE = Named(
    "the labels are ±1", (m >= 1) & for_each(i, 1, m, equal(label(i), 1) | equal(label(i), -1))
)


def _one_tie() -> Example:
    """A point on the boundary, with label +1: it is classified correctly, with margin 0."""
    return Example({m: 1, value: [0], label: [1], gamma: Fraction(1, 100), wider: 1})


def _random_sample(draw: Draw) -> Example:
    drawn = random_set(draw)
    model = SphereClassifier(drawn.prototypes, drawn.labels, drawn.space.metric)
    points = list(drawn.space.points)
    # Mostly the classifier's own labels, or the sample margin would hardly ever be positive.
    noise = draw.one_of([0, 0, 40, 128])
    flips = [-1 if byte < noise else 1 for byte in draw.bytes(len(points))]
    labels = (model.predict(points) * flips).tolist()
    margin = draw.up_to(1)
    values = {m: len(points), gamma: margin, wider: draw.between(margin, 2)}
    return Example(values, sizes={"points": len(points), "prototypes": len(drawn.labels)}).updated(
        {
            value: model.discriminants(points),
            label: labels,
            error_at: lambda margin: model.margin_error(points, labels, margin),
            sample_margin: model.sample_margin(points, labels),
        }
    )


@Claim(
    id="spheres.margin-error",
    where="§3.1",
    summary="For γ > 0 the sample error is at most the margin error, which grows with γ and is 0 "
    "exactly up to the least b·f.",
    given=[SAMPLE, gamma > 0, gamma <= wider],
    shows=all_of(
        sample_error <= error_at(gamma),
        error_at(gamma) <= error_at(wider),
        equal(equal(error_at(gamma), 0), gamma <= sample_margin),
    ),
    example=_one_tie,
    stronger=equal(sample_error, error_at(gamma)),
    trials=_random_sample,
)
def margin_errors(proof: Proof) -> None:
    short, least = _falls_short(gamma), body_of(sample_margin)
    errors = proof.have("an error has no positive margin", for_each(i, 1, m, _wrong <= short))
    proof.have(
        "count them", sample_error <= error_at(gamma), termwise(errors), sample_error, error_at
    )
    more = proof.have(
        "a larger γ is harder to reach", for_each(i, 1, m, short <= _falls_short(wider))
    )
    proof.have("count them", error_at(gamma) <= error_at(wider), termwise(more), error_at)

    with proof.supposing(gamma <= least) as zero:
        none = proof.have(
            "no point falls short", for_each(i, 1, m, equal(short, 0)), bounds_each(least)
        )
        proof.have("count them", equal(_count, 0), summed(none))
    counted = generalize(j, proof.detach(term_at_most_sum(_count, j)))
    some = proof.attaining(least, implies(least < gamma, _count >= 1), counted)
    some = proof.have("the worst point falls short", implies(least < gamma, _count >= 1), some)
    proof.have(
        "so the margin error is 0 exactly up to the sample margin",
        equal(equal(error_at(gamma), 0), gamma <= sample_margin),
        *(zero, some, error_at, sample_margin),
    )


@Claim(
    id="spheres.margin-cases",
    where="§3.1",
    summary="A point counts towards er^γ exactly if it is misclassified or has |f| < γ.",
    given=[SAMPLE, gamma > 0],
    shows=(
        _cases := for_each(
            i,
            1,
            m,
            equal(
                value(i) * label(i) < gamma, is_error(value(i), label(i)) | (abs(value(i)) < gamma)
            ),
        )
    ),
    example=_one_tie,
    stronger="it is an equivalence",
    trials=_random_sample,
)
def margin_cases(proof: Proof) -> None:
    proof.have("by cases on the label and the sign", _cases)


margin_bound = Claim(
    id="spheres.margin-bound",
    where="Thm 3.1",
    headline=True,
    summary="The large-margin bound that the authors quote from their “Learning bounds via sample "
    "width for classifiers on finite metric spaces”: with probability 1 − δ, it holds for all f "
    "and γ, where its suprema are measurable, as for a countable class. It also holds with 5/3 in "
    "place of 4, and 2B in place of 4B.",
    coq=["theorem_3_1", "sharper_margin_bound", "countable_classes"],
)
