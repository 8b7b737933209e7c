"""§5: the algebra in the proofs of Thm 5.1 and Cor 5.2."""

from fractions import Fraction

from soi_verified.proofs import contracts
from soi_verified.proofs.lemmas import log_grows, log_not_negative, scaled
from soi_verified.proofs.spheres.parameters import *

from soi_verified.formulas import covering, generalization
from soi_verified.ledger import *

i, j = quantity("i", "an integer", INT), variable("j", INT)
two = as_term(2)
level = generalization.dyadic_level(TERMS, R)


def _random_level(draw: Draw) -> Example:
    exponent = draw.integer(-3, 70)
    return Example({i: exponent, R: Fraction(2) ** exponent * (1 - draw.up_to(Fraction(1, 2)))})


def _compare_with_power(proof: Proof, exponent: Term) -> Theorem:
    """Taking logarithms keeps the order of 2^i with R and with 2R."""
    power = two**exponent
    facts = (
        log_power(2, exponent),
        log_mul(2, R),
        log_monotone(power, R),
        log_monotone(power, 2 * R),
    )
    both = equal(power <= 2 * R, exponent <= level) & equal(power > R, level < exponent + 1)
    return proof.have("take logarithms", both, *facts)


@Claim(
    id="spheres.dyadic",
    where="Thm 5.1",
    summary="If R lies in [2^(i−1), 2^i), then i = ⌊log₂ 2R⌋ and 2R ≥ 2^i.",
    given=[two ** (i - 1) <= R, two**i > R],
    shows=equal(dyadic_index(R), i) & (two**i <= 2 * R),
    example=lambda: Example({i: 31, R: 2**30}),
    stronger=two**i < 2 * R,
    trials=_random_level,
    checks=[contracts.confirmed(contracts.dyadic_interval)],
)
def dyadic(proof: Proof) -> None:
    proof.keep(bounds(log(2)))
    lower = proof.derive(two ** (i - 1) <= R)
    doubled = proof.keep(proof.search("double the lower limit", (two**i <= 2 * R) & (R > 0), lower))
    compared = _compare_with_power(proof, i)
    proof.have("so i is the floor", equal(dyadic_index(R), i), doubled, compared, dyadic_index)


own_index = dyadic_index(R)


@Claim(
    id="spheres.dyadic-exists",
    where="Thm 5.1",
    summary="Every R ≥ 1 lies in such an interval, with i ≥ 1.",
    given=[R >= 1],
    shows=all_of(own_index >= 1, two**own_index > R, two**own_index <= 2 * R),
    example=lambda: Example({R: 1}),
    stronger=own_index >= 2,
    trials=lambda draw: Example({R: 2 ** draw.integer(0, 70) * draw.between(1, 2)}),
)
def dyadic_exists(proof: Proof) -> None:
    proof.keep(bounds(log(2)))
    compared = _compare_with_power(proof, own_index)
    inside = (two**own_index > R) & (two**own_index <= 2 * R)
    proof.have("by the floor's definition", inside, compared, dyadic_index)
    above = proof.have("2R is at least 2", level >= 1, log_grows(2, 2 * R))
    proof.have("and so is the floor", own_index >= 1, above, dyadic_index)


epsilon = define(
    "epsilon",
    "ε(k, R, m, γ, δᵢ) of the proof of Thm 5.1",
    [R],
    generalization.epsilon(TERMS, k, R, m, gamma, alpha_k, delta_i, N),
)
larger = quantity("R'", "a larger bound on R(Π)")
_scale, _finer = (covering.net_scale(bound, gamma) for bound in (R, larger))


@Claim(
    id="spheres.epsilon-monotone",
    where="Thm 5.1",
    summary="ε grows with R, given that N falls as its scale grows.",
    given=[
        *(MARGIN, m >= 1, WEIGHTS, R >= 0, larger >= R, N(_scale) >= 0),
        Named("N falls as its scale grows", implies(_finer <= _scale, N(_scale) <= N(_finer))),
    ],
    shows=epsilon(R) <= epsilon(larger),
    example=lambda: parameters(R=Fraction(21, 10)).updated({larger: Fraction(211, 100)}),
    stronger=epsilon(R) <= Fraction(99, 100) * epsilon(larger),
    trials=lambda draw: (e := random_parameters(draw)).updated(
        {larger: e.values[R] + draw.up_to(3)}
    ),
)
def epsilon_monotone(proof: Proof) -> None:
    low, high = (covering.cover_base(k, bound, gamma) for bound in (R, larger))
    nets = proof.have("the finer net is larger", N(_scale) <= N(_finer))
    bases = proof.have("the base grows", (low >= 1) & (low <= high))
    facts = bases, log_grows(low, high), log_not_negative(low)
    logs = proof.have("so does its logarithm", (log(low) >= 0) & (log(low) <= log(high)), *facts)
    product = proof.have("multiply", N(_scale) * log(low) <= N(_finer) * log(high), nets, logs)
    proof.have("the other term is the same", epsilon(R) <= epsilon(larger), product, epsilon)


K, levels = quantity("K", "the largest k", INT), quantity("I", "the largest i", INT)
alpha = function("alpha", "the weights of the numbers of prototypes", (INT,))
delta_of = function("delta'", "the weights δᵢ of the intervals for R", (INT,))


SUMMABLE = Named(
    "the weights are positive, and add up to at most 1 and δ",
    all_of(
        for_each(j, 1, K, alpha(j) > 0),
        for_each(j, 1, levels, delta_of(j) > 0),
        sum_over(j, 1, K, alpha(j)) <= 1,
        sum_over(j, 1, levels, delta_of(j)) <= delta,
    ),
)


def _random_weights(draw: Draw) -> Example:
    def shares(total: Fraction) -> list[Fraction]:
        parts = [draw.integer(1, 9) for _ in range(draw.integer(1, 5))]
        return [total * part / sum(parts) for part in parts]

    total, used = draw.up_to(1), draw.one_of([Fraction(1), draw.up_to(1)])
    rows, columns = shares(used), shares(used * total)
    return Example(
        {alpha: rows, delta_of: columns, K: len(rows), levels: len(columns), delta: total}
    )


_row = sum_over(i, 1, levels, alpha(j) * delta_of(i))
double_sum = sum_over(j, 1, K, _row)


@Claim(
    id="spheres.union-weights",
    where="Thm 5.1",
    summary="Every finite part of ΣΣ δᵢαₖ is at most δ.",
    given=[SUMMABLE],
    shows=double_sum <= delta,
    example=lambda: Example({K: 1, levels: 1, alpha: [1], delta_of: [1], delta: 1}),
    stronger=double_sum < delta,
    trials=_random_weights,
)
def union_weights(proof: Proof) -> None:
    total = sum_over(i, 1, levels, delta_of(i))
    row = generalize(j, proof.derive(equal(_row, alpha(j) * total), linearity(_row)))
    rows = proof.have(
        "take αₖ out of each row", for_each(j, 1, K, equal(_row, alpha(j) * total)), row
    )
    each = proof.derive(for_each(i, 1, levels, delta_of(i) >= 0))
    positive = proof.have("the δᵢ add up to at least 0", total >= 0, summed(each))
    proof.have("multiply the two sums", double_sum <= delta, summed(rows), positive)


def default_weight(index: Term) -> Term:
    return generalization.square_weight(TERMS, index)


zero_error_bound = define(
    "epsilon_main",
    "what Thm 5.1 adds to 3·er^γ",
    [alpha_k, delta_i],
    generalization.zero_error_bound(TERMS, k, R, m, gamma, alpha_k, delta_i, N),
)
ell = quantity("ell", "log(2R)")
explicit_bound = define(
    "epsilon_explicit",
    "what Cor 5.2 adds to 3·er^γ",
    [ell],
    generalization.explicit_epsilon(TERMS, k, R, m, gamma, delta, ell, N),
)
with_default_weights = zero_error_bound(default_weight(k), delta * default_weight(own_index))
EXPLICIT_RANGE = (MARGIN, m >= 1, R >= 1, delta > 0, delta <= 1)


@Claim(
    id="spheres.explicit-algebra",
    where="Cor 5.2",
    summary="The weights 6/(π²i²) turn Thm 5.1's bound into at most Cor 5.2's, with log to base 2.",
    given=EXPLICIT_RANGE,
    shows=with_default_weights <= explicit_bound(level),
    example=lambda: parameters(R=Fraction(201, 100)),
    stronger=with_default_weights <= explicit_bound(level - Fraction(1, 100)),
    trials=random_parameters,
)
def explicit_algebra(proof: Proof) -> None:
    proof.keep(conjoin(bounds(log(2)), bounds(pi)))
    index = proof.keep(proof.use(dyadic_exists, part=own_index >= 1))
    below = proof.keep(
        proof.have("a floor is below its argument", own_index <= level, dyadic_index)
    )
    factor = pi**4 * k**3 / (9 * gamma * delta)
    weighted = 4 * k / (gamma * default_weight(k) * (delta * default_weight(own_index)))
    printed = pi**4 * k**3 * level**2 / (9 * gamma * delta)
    proof.keep(proof.have("a positive factor", factor > 0))
    same = proof.have("put in the weights", equal(weighted, factor * own_index**2))
    grows = scaled(factor, own_index**2, level**2)
    inside = proof.have(
        "drop the floor", (weighted > 0) & (weighted <= printed), same, grows, index, below
    )
    proof.keep(inside)
    logs = proof.have(
        "take logarithms", log(weighted) <= log(printed), log_grows(weighted, printed)
    )
    goal = with_default_weights <= explicit_bound(level)
    proof.have("the other terms are the same", goal, logs, zero_error_bound, explicit_bound)


explicit_algebra_ln = Claim(
    id="spheres.explicit-algebra-ln",
    where="Cor 5.2",
    summary="Cor 5.2 follows from Thm 5.1 if its log(2R) is the natural logarithm.",
    given=EXPLICIT_RANGE,
    shows=with_default_weights <= explicit_bound(log(2 * R)),
    example=parameters,
    finding=Finding(
        Kind.READING,
        "The corollary writes log without a base, beside ln. It follows from Theorem 5.1 when the "
        "base is 2, as in the theorem. The natural logarithm gives a slightly smaller number, "
        "which does not follow from the theorem. Only the derivation fails: by our sharper bound, "
        "that number bounds the error too.",
        ["spheres.explicit-algebra", "beyond.explicit-ln"],
    ),
)
