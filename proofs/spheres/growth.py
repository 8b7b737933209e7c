"""§5, after the corollaries: the order of the bound, and how it grows with k."""

from dataclasses import replace
from fractions import Fraction

from soi_verified.proofs.lemmas import log_grows, log_not_negative
from soi_verified.proofs.spheres.bounds import EXPLICIT_RANGE, explicit_bound, level
from soi_verified.proofs.spheres.parameters import *

from soi_verified.formulas import covering
from soi_verified.ledger import *

i, j, t = (variable(name, INT) for name in "ijt")
n = quantity("n", "the number of gaps between evenly spaced points of [0, 1]", INT)
balls = quantity("n_net", "the number of points in the net", INT)
rho = quantity("rho", "the net's scale")
center = function("c", "the net's points", (INT,))
owner = function("o", "a point of the net that is near each evenly spaced point", (INT,), INT)


def _covers(gaps: Term, scale: Term) -> Named:
    near = between(1, owner(j), balls) & (abs(j / gaps - center(owner(j))) <= scale)
    return Named("the net covers the evenly spaced points", for_each(j, 0, gaps, near))


def _even_net(gaps: int, scale: Fraction) -> dict[Term | Symbol, object]:
    size = interval_net(scale)
    return {
        balls: size,
        center: lambda index: Fraction(2 * index - 1, 2 * size),
        owner: lambda index: min(size, 1 + index * size // gaps),
    }


def _random_net(draw: Draw) -> Example:
    gaps = draw.integer(1, 20)
    scale = 1 / (2 * (gaps + draw.up_to(3)))
    return Example({n: gaps, rho: scale, **_even_net(gaps, scale)})


def _hits(last: Term) -> Term:
    """How many of the points up to this one belong to ball i."""
    return sum_over(j, 0, last, if_else(equal(owner(j), i), 1, 0))


@Claim(
    id="spheres.interval-net",
    where="§5",
    summary="A net of [0, 1] at a scale below 1/(2n) has more than n points.",
    given=[n >= 1, 2 * rho * n < 1, _covers(n, rho)],
    shows=n + 1 <= balls,
    example=lambda: Example({n: 1, rho: Fraction(1, 4), **_even_net(1, Fraction(1, 4))}),
    stronger=n + 2 <= balls,
    trials=_random_net,
)
def interval_net_size(proof: Proof) -> None:
    def each_holds_one(goal: Term, before: Theorem) -> Theorem:
        """Step from the points up to t to those up to t + 1."""
        new = owner(t + 1)
        with proof.supposing(between(0, t + 1, n) & equal(new, i)) as first:
            same = generalize(j, congruence(center(owner(j)), center(new)))
            apart = generalize(j, proof.derive(implies(j <= t, 2 * rho < (t + 1) / n - j / n)))
            wanted = for_each(j, 0, t, equal(if_else(equal(owner(j), i), 1, 0), 0))
            none = proof.have("no earlier point is in its ball", wanted, same, apart)
            proof.have("count them", equal(_hits(t), 0), summed(none))
        return proof.derive(goal, before, first, extended(_hits(t)))

    def each_is_held(goal: Term, before: Theorem) -> Theorem:
        new = if_else(equal(owner(t + 1), i), 1, 0)
        wanted = for_each(i, 1, balls, equal(_hits(t + 1), _hits(t) + new))
        grown = proof.derive(
            wanted, generalize(i, extended(_hits(t))), proof.derive(t >= -1, before)
        )
        somewhere = proof.detach(term_at_most_sum(sum_over(i, 1, balls, new), owner(t + 1)))
        return proof.derive(goal, before, summed(grown), somewhere)

    nothing = generalize(i, empty(_hits(as_term(-1))))
    at_most_one = induct(
        t,
        -1,
        implies(t <= n, _hits(t) <= 1),
        lambda goal: proof.derive(goal, nothing),
        each_holds_one,
    )
    at_most_one = generalize(i, instantiate(at_most_one, {t: n}))
    at_most_one = proof.have(
        "a ball holds at most one point", for_each(i, 1, balls, _hits(n) <= 1), at_most_one
    )

    start = summed(proof.derive(for_each(i, 1, balls, equal(_hits(as_term(-1)), 0)), nothing))
    wanted = implies(t <= n, t + 1 <= sum_over(i, 1, balls, _hits(t)))
    total = instantiate(
        induct(t, -1, wanted, lambda goal: proof.derive(goal, start), each_is_held), {t: n}
    )
    total = proof.have("every point is in a ball", n + 1 <= sum_over(i, 1, balls, _hits(n)), total)
    some = proof.derive(balls >= 1, at(proof.derive(_covers(n, rho).formula), 0))
    proof.have("so there are enough balls", n + 1 <= balls, total, summed(at_most_one), some)


C = quantity("C", "any constant")
_scale = covering.net_scale(2 * R, gamma)
BASE = covering.cover_base(k, 2 * R, gamma)
CONFIDENCE = pi**4 * k**3 * level**2 / (9 * gamma * delta)
IN_UNIT_SPACE = Named("k ≥ 2 and R ≥ k, as for any Π (spheres.lipschitz-floor)", between(2, k, R))


def level_at_least_one(proof: Proof) -> Theorem:
    proof.keep(conjoin(bounds(log(2)), bounds(pi)))
    return proof.keep(proof.have("2R is at least 2", level >= 1, log_grows(2, 2 * R)))


def _many_prototypes() -> Example:
    scale = covering.net_scale(Fraction(200), Fraction(1))
    example = parameters(k=100, R=100).updated({C: 100, **_even_net(401, scale)})
    return replace(
        example, caption="X = [0, 1], γ = 1, k = R = C = 100, δ = 1/10, m = 1000, N = 402"
    )


@Claim(
    id="spheres.log-k",
    where="§5",
    summary="At fixed γ the bound of Cor 5.2 is O(ln k), in any metric space.",
    given=[
        *(*EXPLICIT_RANGE, IN_UNIT_SPACE, equal(gamma, 1), k >= C),
        *(equal(NET, balls), _covers(4 * k + 1, _scale)),
    ],
    shows=m * explicit_bound(level) <= C * log(k),
    example=_many_prototypes,
    finding=Finding(
        Kind.STATEMENT,
        "k also enters through R, since R(Π) ≥ k, and R sets the scale of the net. On [0, 1] with "
        "γ = 1 that forces N ≥ 4k + 2, so the bound grows at least as k ln k; the proof covers "
        "every C and every k ≥ C. The ln k is the growth at fixed N: in a finite space, or where "
        "the margin grows in step with R. Otherwise more prototypes are not almost free.",
        ["spheres.order", "spheres.lipschitz-floor"],
    ),
)
def log_k(proof: Proof) -> None:
    level_at_least_one(proof)
    large = proof.use(interval_net_size, {n: 4 * k + 1, rho: _scale})
    positive = proof.have("ln k is positive", log(k) > 0, log_grows(2, k))
    grid = proof.have("the base is at least k", log(k) <= log(BASE), log_grows(k, BASE))
    rest = proof.keep(proof.have("the other logarithm's argument is at least 1", CONFIDENCE >= 1))
    rest = proof.derive(log(CONFIDENCE) >= 0, rest, log_not_negative(CONFIDENCE))
    (
        proof.chain(C * log(k))
        .below("k is at least C", 4 * (4 * k + 2) * log(k), positive)
        .at_most("the net and the base are large", 4 * NET * log(BASE), large, positive, grid)
        .at_most("add the other term", m * explicit_bound(level), rest, explicit_bound)
    )


_z = k * R / (gamma * delta)
_order = NET * log(_z) / m


@Claim(
    id="spheres.order",
    where="§5",
    summary="Cor 5.2's bound is 3·er^γ + O(N ln(kR/(γδ))/m). The constant 56 will do.",
    given=[*EXPLICIT_RANGE, IN_UNIT_SPACE, NET >= 1],
    shows=explicit_bound(level) <= 56 * _order,
    example=lambda: parameters(gamma=2, delta=1).updated({N: lambda _: 1}),
    stronger=explicit_bound(level) <= 52 * _order,
    trials=random_parameters,
    loose=[explicit_bound(level) <= 56 * _order],
)
def order(proof: Proof) -> None:
    level_at_least_one(proof)
    large = proof.keep(proof.have("the argument is at least R", (R >= 2) & (_z >= R)))
    short = proof.search("log₂ 2R is at most R", level <= R, proof.derive(R >= 2))
    grid = proof.have("compare the base", 28 * _z >= BASE)
    grid = proof.have("with a power", (BASE > 0) & (_z**6 >= BASE), grid)
    rest = proof.have("compare the other argument", 11 * k**2 * R * _z >= CONFIDENCE, short)
    rest = proof.keep(proof.have("with a power", (CONFIDENCE > 0) & (_z**8 >= CONFIDENCE), rest))
    goal = (log(BASE) <= 6 * log(_z)) & (log(CONFIDENCE) <= 8 * log(_z)) & (log(_z) >= 0)
    facts = (
        log_grows(BASE, _z**6),
        log_grows(CONFIDENCE, _z**8),
        log_power(_z, 6),
        log_power(_z, 8),
    )
    logs = proof.have("take logarithms", goal, grid, rest, large, log_not_negative(_z), *facts)
    proof.have("add up", explicit_bound(level) <= 56 * _order, logs, explicit_bound)
