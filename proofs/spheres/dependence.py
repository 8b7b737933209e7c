"""§5 and §6: how the bound of Cor 5.2 depends on the margin, and on its other parameters."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from soi_verified.proofs.lemmas import log_grows, log_not_negative, product_grows, quotient_grows
from soi_verified.proofs.spheres import growth
from soi_verified.proofs.spheres.bounds import EXPLICIT_RANGE, explicit_bound, larger, level
from soi_verified.proofs.spheres.growth import BASE, CONFIDENCE, IN_UNIT_SPACE, C, balls
from soi_verified.proofs.spheres.parameters import *

from soi_verified.ledger import *

more = quantity("k'", "more prototypes", INT)
fewer = quantity("m'", "a smaller sample", INT)
narrower = quantity("gamma'", "a smaller margin")
surer = quantity("delta'", "a smaller probability of failing")
_WORSE: dict[Term, Operand] = {k: more, R: larger, m: fewer, gamma: narrower, delta: surer}
_bound = body_of(explicit_bound(level))


def _worse(term: Term) -> Term:
    return substitute(term, _WORSE)


worse_bound = define("epsilon'", "the same at the primed values", [], _worse(_bound))()


def _random_worsening(draw: Draw) -> Example:
    """One parameter changes, so that another cannot hide it."""
    example, factor = random_parameters(draw), draw.integer(2, 3)
    values = {new: example.values[old] for old, new in _WORSE.items()}
    changed = draw.one_of(list(values))
    if changed is fewer:
        values[changed] = max(1, values[changed] // factor)
    else:
        values[changed] *= factor if changed in (more, larger) else Fraction(1, factor)
    return example.updated(values)


@Claim(
    id="spheres.bound-monotone",
    where="§3.1, §6",
    summary="What Cor 5.2 adds to 3·er^γ grows with k and R, and falls as m, γ or δ grows.",
    given=[
        *(*EXPLICIT_RANGE, k <= more, larger >= R, between(1, fewer, m)),
        *((narrower > 0) & (narrower <= gamma), (surer > 0) & (surer <= delta)),
        Named("N falls as its scale grows", between(0, NET, _worse(NET))),
    ],
    shows=explicit_bound(level) <= worse_bound,
    example=lambda: parameters().updated(
        {more: 2, larger: 2, fewer: 999, narrower: 1, surer: Fraction(1, 10)}
    ),
    stronger=explicit_bound(level) <= Fraction(99, 100) * worse_bound,
    trials=_random_worsening,
)
def bound_monotone(proof: Proof) -> None:
    def grows(term: Term, least: int = 0) -> Term:
        return between(least, term, _worse(term))

    def by_parts(term: Term, *facts: Theorem) -> Theorem:
        rule = quotient_grows if term.op == "div" else product_grows
        return proof.detach(rule(*term.args, *_worse(term).args), *facts)

    growth.level_at_least_one(proof)
    levels = proof.keep(proof.derive(grows(level, 1), log_grows(2 * R, 2 * larger)))
    top = CONFIDENCE.args[0]
    squares = proof.derive(grows(level**2), levels)
    arguments = by_parts(BASE), by_parts(CONFIDENCE, by_parts(top, squares))
    logs = []
    for term, step in zip((BASE, CONFIDENCE), arguments, strict=True):
        step = proof.keep(proof.have("a logarithm's argument grows", grows(term, 1), step))
        facts = step, log_not_negative(term), log_grows(term, _worse(term))
        logs.append(proof.derive(grows(log(term)), *facts))
    total = proof.have(
        "so does the sum", grows(_bound.args[1]), by_parts(NET * log(BASE), logs[0]), logs[1]
    )
    goal = explicit_bound(level) <= worse_bound
    proof.have("divide by m", goal, by_parts(_bound, total), explicit_bound, worse_bound)


ratio = quantity("A", "how many times larger the finer net may be")
_margin_order = N(gamma) * log(1 / gamma)


def _small_margin(draw: Draw) -> Example:
    example = random_parameters(draw)
    example = example.updated({gamma: draw.up_to(example.value(delta / (k * R)))})
    return example.updated({ratio: example.value(NET / N(gamma))})


@Claim(
    id="spheres.order-margin",
    where="§5",
    summary="For γ ≤ δ/(kR), Cor 5.2 adds at most 112A·N(X, γ) ln(1/γ)/m, if the net at "
    "γ/(4(2R + 1)) is at most A times the net at γ.",
    given=[
        *(*EXPLICIT_RANGE, IN_UNIT_SPACE, gamma <= delta / (k * R)),
        Named("the finer net is at most A times as large", between(1, NET, ratio * N(gamma))),
    ],
    shows=explicit_bound(level) <= 112 * ratio * _margin_order / m,
    example=lambda: parameters(gamma=Fraction(1, 4), delta=1).updated({N: lambda _: 1, ratio: 1}),
    stronger=explicit_bound(level) <= 38 * ratio * _margin_order / m,
    trials=_small_margin,
    loose=[explicit_bound(level) <= 112 * ratio * _margin_order / m],
)
def order_margin(proof: Proof) -> None:
    growth.level_at_least_one(proof)
    order, z = proof.use(growth.order), k * R / (gamma * delta)
    inside = proof.have("γ is small", between(1, z, (1 / gamma) ** 2) & (1 / gamma > 0))
    facts = inside, log_not_negative(z), log_grows(z, (1 / gamma) ** 2), log_power(1 / gamma, 2)
    logs = proof.have("take logarithms", between(0, log(z), 2 * log(1 / gamma)), *facts)
    product = proof.detach(product_grows(NET, log(z), ratio * N(gamma), 2 * log(1 / gamma)), logs)
    goal = explicit_bound(level) <= 112 * ratio * _margin_order / m
    proof.have("multiply by the net's size", goal, order, product)


# A space whose nets grow faster than any power of the scale.
i, j = variable("i", INT), variable("j", INT)
height = define("h", "the height of a point", [j], exp(-sqrt(log(j))))
distance = define(
    "d", "the distance", [i, j], if_else(equal(i, j), 0, maximum(height(i), height(j)))
)
comb_net = define("n", "the size of a γ-net", [], ceil(exp(log(gamma) ** 2)))()
u, v, w = (quantity(name, "a point: any positive integer", INT) for name in "uvw")


@lemma
def _is_low(point: Term, scale: Term) -> Theorem:
    """Which points have a height of at most the scale."""
    root = sqrt(log(point))
    low = equal(exp(-root) <= scale, log(scale) ** 2 <= log(point))
    goal = implies(all_of(point >= 1, scale > 0, scale <= 1), low)
    signs = log_not_negative(point), log_grows(scale, 1), log_one()
    return follows(goal, *signs, exp_monotone(-root, log(scale)), exp_log(scale))


def _keep_heights_defined(proof: Proof) -> Theorem:
    proof.keep(generalize(j, log_not_negative(j)))
    facts = exp_tangent(log(gamma) ** 2), comb_net
    return proof.keep(proof.derive((exp(log(gamma) ** 2) >= 1) & (comb_net >= 1), *facts))


_IS_METRIC = all_of(
    between(0, distance(u, v), 1),
    equal(equal(distance(u, v), 0), equal(u, v)),
    equal(distance(u, v), distance(v, u)),
    distance(u, w) <= distance(u, v) + distance(v, w),
)
_IS_NET = implies(u >= comb_net, distance(u, comb_net) <= gamma)


def _random_teeth(draw: Draw) -> Example:
    """Three points, from the first to far beyond the net's last."""
    example = Example({gamma: draw.between(Fraction(1, 30), 1)})
    last = int(example.value(comb_net))
    starts = [draw.one_of([1, last, 1000 * last]) for _ in range(3)]
    return example.updated(
        {p: n + draw.integer(0, 3) for p, n in zip((u, v, w), starts, strict=True)}
    )


@Claim(
    id="spheres.comb",
    where="§5",
    summary="On the positive integers, max(hᵢ, hⱼ) with hᵢ = exp(−√ln i) is a metric of diameter "
    "1, and the first ⌈exp(ln² γ)⌉ points are a γ-net.",
    given=[u >= 1, v >= 1, w >= 1, gamma > 0, gamma <= 1],
    shows=_IS_METRIC & _IS_NET,
    example=lambda: Example({u: 202, v: 1, w: 1, gamma: Fraction(1, 10)}),
    stronger=implies(u >= comb_net, distance(u, comb_net - 1) <= gamma),
    trials=_random_teeth,
)
def comb(proof: Proof) -> None:
    some = _keep_heights_defined(proof)
    heights = []
    for point in (u, v, w):
        facts = exp_positive(-sqrt(log(point))), _is_low(point, 1), log_one(), height
        goal = (height(point) > 0) & (height(point) <= 1)
        heights.append(proof.have("a height lies in (0, 1]", goal, log_not_negative(point), *facts))
    same = [congruence(height(one), height(other)) for one, other in ((u, v), (v, w), (u, w))]
    proof.have("so d is a metric", _IS_METRIC, *heights, *same, distance)
    edge, lows = exp(log(gamma) ** 2), []
    for point in (u, comb_net):
        facts = log_grows(edge, point), log_exp(log(gamma) ** 2), _is_low(point, gamma), height
        goal = implies(point >= comb_net, height(point) <= gamma)
        lows.append(proof.have("a late point is low", goal, some, comb_net, *facts))
    proof.have("and so near the net's last point", _IS_NET, *lows, distance)


center = function("c", "the points of the finer net", (INT,), INT)
owner = function("o", "a point of that net that is near each point", (INT,), INT)
_scale, _many = NET.args[0], ceil(comb_net / gamma)
_near = all_of(
    between(1, owner(j), balls), center(owner(j)) >= 1, distance(j, center(owner(j))) <= _scale
)


def _comb_at(margin: Fraction, constant: Fraction | int, **changes: Any) -> Example:
    def net_size(scale: Fraction) -> int:
        return int(Example({gamma: scale}).value(comb_net))

    example = parameters(gamma=margin, **changes).updated({N: net_size, C: constant})
    return example.updated({balls: example.value(NET), center: int, owner: int})


def _random_comb(draw: Draw) -> Example:
    """The hypotheses speak of exp(ln² γ)/γ points, so γ stays above 1/6."""
    margin = draw.between(Fraction(1, 6), Fraction(1, 2))
    return _comb_at(margin, draw.between(2, 1 / margin), delta=draw.up_to(1))


def _in_the_comb() -> Example:
    example = _comb_at(Fraction(1, 10), 10)
    caption = (
        "the space of spheres.comb, k = R = 2, γ = δ = 1/10, C = 10, m = 1000; a net needs "
        f"{example.value(N(gamma))} points at γ, and {example.value(NET):,} at γ/20"
    )
    return replace(example, caption=caption)


@Claim(
    id="spheres.log-margin",
    where="§5",
    summary="At fixed k and R the bound of Cor 5.2 is O(N(X, γ) ln(1/γ)), in any metric space.",
    given=[
        *(*EXPLICIT_RANGE, equal(k, 2), equal(R, 2), C >= 2, gamma <= 1 / C),
        Named("the first n points are a γ-net (spheres.comb)", N(gamma) <= comb_net),
        equal(NET, balls),
        Named("the finer net covers the first n/γ points", for_each(j, 1, _many, _near)),
    ],
    shows=m * explicit_bound(level) <= C * _margin_order,
    example=_in_the_comb,
    trials=_random_comb,
    finding=Finding(
        Kind.READING,
        "The bound takes its net at γ/(4(2R + 1)), not at γ. In a bounded part of ℝⁿ, where the "
        "paper makes the comparison, that costs a factor which does not depend on γ. In a general "
        "metric space the factor can be unbounded; the proof covers every C ≥ 2 and every γ ≤ 1/C.",
        ["spheres.order-margin", "spheres.order"],
    ),
)
def log_margin(proof: Proof) -> None:
    growth.level_at_least_one(proof)
    some, edge = _keep_heights_defined(proof), exp(log(gamma) ** 2)
    few = proof.have("count the points", between(2, _many, 4 * edge / gamma), some, comb_net)
    laws = (
        *(log_div(4 * edge, gamma), log_mul(4, edge), log_exp(log(gamma) ** 2)),
        *(log_div(gamma, 20), congruence(log(_scale), log(gamma / 20))),
        *(log_grows(gamma, 1), log_one(), conjoin(bounds(log(4)), bounds(log(20)))),
    )
    limit = proof.have("take logarithms", log(4 * edge / gamma) < log(_scale) ** 2, some, *laws)
    with proof.each(j, 1, _many) as alone:
        facts = few, limit, log_grows(j, 4 * edge / gamma), _is_low(j, _scale), height
        high = proof.have("each is higher than the finer scale", height(j) > _scale, *facts)
        proof.have(
            "so it is in the net", equal(center(owner(j)), j), high, proof.derive(_near), distance
        )
    on_the_line: dict[Term, Operand] = {
        growth.n: _many - 1,
        growth.rho: 0,
        growth.center(j): (center(j) - 1) / (_many - 1),
        growth.owner(j): owner(j + 1),
    }
    large = proof.use(growth.interval_net_size, on_the_line, alone, few)
    large = proof.have("so the finer net is large", (C * N(gamma) <= NET) & (NET >= 2), large, few)
    goal = (log(1 / gamma) > 0) & (log(1 / gamma) <= log(BASE))
    order = log_monotone(1, 1 / gamma), log_one(), log_grows(1 / gamma, BASE)
    logs = proof.have("the base is above 1/γ", goal, *order)
    rest = proof.keep(proof.derive(CONFIDENCE >= 1))
    facts = large, logs, rest, log_not_negative(CONFIDENCE), explicit_bound
    proof.have("multiply", C * _margin_order < m * explicit_bound(level), *facts)
