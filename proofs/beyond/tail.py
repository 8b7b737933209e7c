"""The steps of our generalization bound that need no probability."""

import math
from fractions import Fraction

from soi_verified.proofs.lemmas import log_grows, log_not_negative, scaled, weighted
from soi_verified.proofs.spheres.bounds import (
    EXPLICIT_RANGE,
    default_weight,
    dyadic_exists,
    explicit_bound,
    level,
    own_index,
    two,
    zero_error_bound,
)
from soi_verified.proofs.spheres.margins import is_error
from soi_verified.proofs.spheres.parameters import *

from soi_verified.formulas import covering, generalization
from soi_verified.ledger import *

margin_index = dyadic_index(k / gamma)
accuracy = k / (2 * two**margin_index)


@Claim(
    id="beyond.margin-level",
    where="Thm 5.1",
    summary="Each γ in (0, k] has a level j ≥ 1 at which a = k/2^(j+1) has 2a < γ ≤ 4a.",
    given=[MARGIN],
    shows=all_of(
        margin_index >= 1,
        2 * accuracy < gamma,
        gamma <= 4 * accuracy,
        two**margin_index <= 2 * k / gamma,
    ),
    example=parameters,
    stronger=gamma < 4 * accuracy,
    trials=random_parameters,
)
def margin_level(proof: Proof) -> None:
    proof.keep(bounds(log(2)))
    dyadic = proof.keep(proof.use(dyadic_exists, {R: k / gamma}))
    proof.have("solve for γ", (2 * accuracy < gamma) & (gamma <= 4 * accuracy), dyadic)


value, near = quantity("v", "f at a point"), quantity("g", "the covering function there")
label, a = quantity("b", "the point's label"), quantity("a", "the cover's scale")


def _random_point(draw: Draw) -> Example:
    scale, at_point = draw.up_to(1), draw.between(-1, 1) * draw.one_of([1, 1, 3])
    values = {a: scale, near: scale * at_point, value: scale * (at_point + draw.between(-1, 1))}
    return Example({**values, label: draw.one_of([1, -1]), gamma: scale * (2 + draw.up_to(1))})


@Claim(
    id="beyond.sandwich",
    where="Thm 5.1",
    summary="If g is within a of f, and 2a < γ, an error implies b·g ≤ a, which implies b·f < γ.",
    given=[equal(label, 1) | equal(label, -1), abs(value - near) <= a, 2 * a < gamma],
    shows=implies(is_error(value, label), label * near <= a)
    & implies(label * near <= a, label * value < gamma),
    example=lambda: Example({label: -1, value: 0, near: -1, a: 1, gamma: 3}),
    stronger=implies(is_error(value, label), label * near < a),
    trials=_random_point,
)
def sandwich(proof: Proof) -> None:
    proof.have(
        "an error has no positive margin", implies(is_error(value, label), label * value <= 0)
    )
    proof.have("the two margins are close", abs(label * value - label * near) <= a)


tilt = quantity("lambda", "the rate of the exponential moment")
C = quantity("C", "the complexity")
chance = quantity("p_A", "the probability of the event A = {b·g ≤ a}")
frequency = quantity("q_A", "the share of the sample that is in A")
excess = quantity("T", "how many times its mean the moment may be")
moment = 1 - chance * (1 - exp(-tilt))
kl_form = generalization.kl_bound(TERMS, margin_error, C, m, tilt)
linear_form = generalization.linear_bound(TERMS, margin_error, C, m, tilt)


def discount(proof: Proof, rate: Term) -> Theorem:
    facts = exp_positive(-rate), exp_monotone(-rate, 0), exp_zero()
    return proof.keep(
        proof.have("the rate is positive", (exp(-rate) > 0) & (exp(-rate) < 1), *facts)
    )


def _random_tail(draw: Draw) -> Example:
    """T is the least power of 2 that the moment does not exceed."""
    size, rate = draw.integer(1, 60), draw.up_to(4)
    values: dict[Term, int | Fraction] = {
        m: size,
        tilt: rate,
        chance: draw.between(0, 1),
        frequency: draw.between(0, 1),
    }
    ratio = Example(values).value(exp(-tilt * m * frequency) / moment**m)
    doublings = math.floor(math.log2(float(ratio)) + 0.001) + 1
    errors = {true_error: values[chance], margin_error: draw.between(values[frequency], 1)}
    cost = doublings * Fraction(7 if doublings > 0 else 6, 10)
    return Example({**values, **errors, excess: Fraction(2) ** doublings, C: cost})


def _no_errors_seen() -> Example:
    tenth = Fraction(1, 10)
    errors = {chance: tenth, true_error: tenth, frequency: 0, margin_error: 0}
    return Example({**errors, m: 100, tilt: 2, excess: 8500, C: Fraction(905, 100)})


@Claim(
    id="beyond.chernoff-step",
    where="Thm 5.1",
    summary="If e^(−λm·q) is at most T times its mean, and ln T ≤ C, the true error is at most the "
    "kl form of the bound, which is at most the λ form.",
    given=[
        *(m >= 1, tilt > 0, between(0, chance, 1), true_error <= chance, frequency <= margin_error),
        *(excess > 0, log(excess) <= C, exp(-tilt * m * frequency) <= excess * moment**m),
    ],
    shows=(true_error <= kl_form) & (kl_form <= linear_form),
    example=_no_errors_seen,
    stronger=true_error <= Fraction(99, 100) * kl_form,
    trials=_random_tail,
)
def chernoff_step(proof: Proof) -> None:
    discount(proof, tilt)
    proof.keep(proof.have("the mean of one factor is positive", moment > 0))
    seen, exponent = -tilt * m * frequency, tilt * margin_error + C / m
    facts = log_grows(exp(seen), excess * moment**m), log_exp(seen), exp_positive(seen)
    laws = log_mul(excess, moment**m), log_power(moment, m)
    logs = proof.have("take logarithms", seen <= C + m * log(moment), *facts, *laws)
    per_point = proof.have("divide by m", -exponent <= log(moment), logs)
    facts = per_point, exp_monotone(-exponent, log(moment)), exp_log(moment)
    solved = proof.have("exponentiate", exp(-exponent) <= moment, *facts)
    proof.have("solve for the probability", true_error <= kl_form, solved)
    proof.have("exp lies above its tangent", kl_form <= linear_form, exp_tangent(-exponent))


q, p = margin_error, true_error
_entropy = generalization.relative_entropy(TERMS, q, p)
best_tilt = log(p * (1 - q) / (q * (1 - p)))


def _random_pair(draw: Draw) -> Example:
    low = draw.up_to(Fraction(9, 10))
    high = low + draw.up_to(Fraction(99, 100) - low)
    return Example(
        {q: low, p: high, m: draw.integer(1, 99), C: draw.up_to(20), tilt: draw.up_to(5)}
    )


_at_best = generalization.kl_bound(TERMS, q, C, m, best_tilt)


@Claim(
    id="beyond.kl-form",
    where="Thm 5.1",
    summary="For 0 < er^γ < er < 1, the error is within the kl form for every λ exactly if "
    "kl(er^γ ‖ er) ≤ C/m.",
    given=[q > 0, q < p, p < 1, m >= 1, tilt > 0],
    shows=all_of(
        implies(_entropy <= C / m, p <= kl_form),
        best_tilt > 0,
        implies(p <= _at_best, _entropy <= C / m),
    ),
    example=lambda: Example({q: Fraction(1, 10), p: Fraction(1, 2), m: 10, C: 3, tilt: 9}),
    stronger=implies(p <= kl_form, _entropy <= C / m),
    trials=_random_pair,
)
def kl_equivalence(proof: Proof) -> None:
    odds, shortfall = p * (1 - q) / (q * (1 - p)), (1 - q) / (1 - p)
    positive = proof.have("the best λ is positive", best_tilt > 0, log_monotone(1, odds), log_one())
    proof.keep(positive)

    def in_logarithms(rate: Term) -> tuple[Term, Theorem]:
        discount(proof, rate)
        mean, exponent = 1 - p * (1 - exp(-rate)), rate * q + C / m
        proof.keep(proof.derive(mean > 0))
        within = equal(p <= generalization.kl_bound(TERMS, q, C, m, rate), exp(-exponent) <= mean)
        facts = proof.derive(within), exp_monotone(-exponent, log(mean)), exp_log(mean)
        return mean, proof.have(
            "the form, in logarithms", equal(within.args[0], -exponent <= log(mean)), *facts
        )

    mean, form = in_logarithms(tilt)
    inside, outside = exp(-tilt) / (q / p * mean), 1 / (shortfall * mean)
    facts = (
        log_tangent(inside),
        log_div(exp(-tilt), q / p * mean),
        log_mul(q / p, mean),
        log_exp(-tilt),
    )
    first = proof.derive(-tilt - log(q / p) - log(mean) <= inside - 1, *facts)
    facts = log_tangent(outside), log_div(1, shortfall * mean), log_mul(shortfall, mean), log_one()
    second = proof.derive(-log(shortfall) - log(mean) <= outside - 1, *facts)
    weights = proof.derive(equal(q * inside + (1 - q) * outside, 1))
    facts = weighted(q, *first.conclusion.args, *second.conclusion.args), first, second, weights
    dual = proof.have("ln lies below its tangent", -tilt * q - log(mean) <= _entropy, *facts)
    proof.have("so kl bounds every form", implies(_entropy <= C / m, p <= kl_form), dual, form)

    mean, form = in_logarithms(best_tilt)
    tight = proof.derive(equal(mean * shortfall, 1), exp_neg(best_tilt), exp_log(odds))
    laws = log_split(mean, shortfall, 1), log_one(), log_split(odds, q / p, shortfall)
    tight = proof.have(
        "the best λ gives equality", equal(-best_tilt * q - log(mean), _entropy), tight, *laws
    )
    proof.have("so that form bounds kl", implies(p <= _at_best, _entropy <= C / m), tight, form)


complexity = define(
    "C_ours",
    "C in our bound",
    [alpha_k, delta_i],
    generalization.complexity(TERMS, k, R, gamma, alpha_k, delta_i, N),
)
PAPERS_TILT = Fraction(282, 100)
PARAMETRIC_NET = N(covering.snap_scale(2 * R, gamma / 4))
NETS = (NET >= 1) & (PARAMETRIC_NET >= 1)
_gain = 1 / (1 - exp(-as_term(PAPERS_TILT)))


def _at_papers_tilt(cost: Term) -> Term:
    return generalization.linear_bound(TERMS, margin_error, cost, m, as_term(PAPERS_TILT))


def _gain_is_small(proof: Proof) -> Theorem:
    rate = proof.keep(bounds(exp(-as_term(PAPERS_TILT)), 20))
    return proof.have("by ball arithmetic", (_gain > 0) & (PAPERS_TILT * _gain <= 3), rate)


_ours = _at_papers_tilt(complexity(alpha_k, delta_i))
_theirs = generalization.margin_bound(margin_error, zero_error_bound(alpha_k, delta_i))


@Claim(
    id="beyond.dominates",
    where="Thm 5.1",
    summary="At λ = 2.82 our bound is at most Thm 5.1's, which therefore needs neither Thm 3.1 nor "
    "covers by members.",
    given=[k >= 2, MARGIN, R >= 1, m >= 1, WEIGHTS, NETS, margin_error >= 0],
    shows=_ours <= _theirs,
    example=lambda: parameters(m=10**9, er_gamma=Fraction(1, 10)),
    stronger=_ours <= Fraction(999, 1000) * _theirs,
    trials=random_parameters,
    loose=[zero_error_bound(alpha_k, delta_i)],
)
def dominates(proof: Proof) -> None:
    rate = _gain_is_small(proof)
    base = covering.cover_base(k, 2 * R, gamma)
    ours, theirs = (factor * k / (gamma * alpha_k * delta_i) for factor in (2, 4))
    large = proof.keep(proof.derive(all_of(base >= 1, ours >= 1, ours <= theirs)))
    total = NET * log(base) + log(theirs)
    logs = large, log_not_negative(base), log_not_negative(ours), log_grows(ours, theirs)
    goal = (total >= 0) & (complexity(alpha_k, delta_i) <= total)
    smaller = proof.have("our C is at most theirs", goal, *logs, complexity)
    proof.have("compare term by term", _ours <= _theirs, rate, smaller, zero_error_bound)


_default_cost = complexity(default_weight(k), delta * default_weight(own_index))
_with_ln = generalization.margin_bound(margin_error, explicit_bound(log(2 * R)))


@Claim(
    id="beyond.explicit-ln",
    where="Cor 5.2",
    summary="At λ = 2.82 and the weights 6/(π²i²), our bound is at most Cor 5.2's even with the "
    "natural logarithm. So the corollary is true in both bases.",
    given=[*EXPLICIT_RANGE, k >= 2, NETS, margin_error >= 0],
    shows=_at_papers_tilt(_default_cost) <= _with_ln,
    example=lambda: parameters(m=10**9, er_gamma=Fraction(1, 10)),
    stronger=_at_papers_tilt(_default_cost) <= Fraction(999, 1000) * _with_ln,
    trials=random_parameters,
    loose=[explicit_bound(log(2 * R))],
)
def explicit_ln(proof: Proof) -> None:
    rate = _gain_is_small(proof)
    proof.keep(conjoin(bounds(log(2)), bounds(pi), log_grows(2, 2 * R)))
    index = proof.keep(proof.use(dyadic_exists, part=own_index >= 1))
    below = proof.derive(own_index <= level, dyadic_index)
    square = log(2 * R) ** 2
    squares = proof.have("change the base", between(1, own_index**2, 3 * square), index, below)
    factor = pi**4 * k**3 / (18 * gamma * delta)
    ours = 2 * k / (gamma * default_weight(k) * (delta * default_weight(own_index)))
    theirs = pi**4 * k**3 * square / (9 * gamma * delta)
    large = proof.keep(proof.have("a large factor", factor >= 3))
    same = equal(ours, factor * own_index**2) & equal(theirs, 2 * factor * square)
    facts = proof.have("put in the weights", same), squares, large
    goal = all_of(ours > 0, ours <= 2 * theirs, theirs >= 2)
    inside = proof.keep(
        proof.have("compare", goal, *facts, scaled(factor, own_index**2, 3 * square))
    )
    base = covering.cover_base(k, 2 * R, gamma)
    logs = [log_grows(ours, 2 * theirs), log_mul(2, theirs), log_grows(2, theirs)]
    logs += [proof.keep(proof.derive(base >= 1)), log_not_negative(base)]
    total = NET * log(base) + log(theirs)
    goal = (total >= 0) & (_default_cost <= 2 * total)
    smaller = proof.have("our C is at most twice theirs", goal, inside, *logs, complexity)
    goal = _at_papers_tilt(_default_cost) <= _with_ln
    proof.have("compare term by term", goal, rate, smaller, explicit_bound)
