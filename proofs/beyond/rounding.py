"""The algebra of the oracle's floating-point filters, on the very functions that they run.

docs/error-bounds.md says what each step is for, and what it assumes of the hardware.
"""

from fractions import Fraction

from soi_verified.proofs.lemmas import compare_quotient, scaled

from soi_verified.fast import bounds as filters
from soi_verified.formulas import spheres
from soi_verified.ledger import *

WHERE = "the oracle"
TENTH = Fraction(1, 10)

u = quantity("u", "the unit roundoff")
m, n = (quantity(name, "a number of roundings", INT) for name in "mn")
_first, _second, _both = (filters.accumulated(count, u) for count in (m, n, m + n))


@Claim(
    id="beyond.rounding-composes",
    where=WHERE,
    summary="The relative errors of m roundings and of n combine to at most that of m + n.",
    given=[u >= 0, m >= 0, n >= 0, (m + n) * u < 1],
    shows=(_first + _second + _first * _second <= _both) & implies(m >= 1, u <= _first),
    example=lambda: Example({u: TENTH, m: 1, n: 1}),
    stronger=_both <= _first + _second,
    trials=lambda draw: Example(
        {u: draw.up_to(TENTH), m: draw.integer(0, 4), n: draw.integer(0, 4)}
    ),
)
def composes(proof: Proof) -> None:
    rooms = [1 - count * u for count in (m, n, m + n)]
    proof.keep(proof.have("no denominator vanishes", all_of(*(room > 0 for room in rooms))))
    goal = equal((1 + _first + _second + _first * _second) * rooms[0] * rooms[1], 1)
    product = proof.have("multiply out", goal)
    larger = proof.have("compare the denominators", rooms[2] <= rooms[0] * rooms[1])
    proof.have("invert", _first + _second + _first * _second <= _both, product, larger)


e, blur = quantity("e", "a measurement's relative error"), quantity("b", "its absolute error")
d, measured_d = quantity("d", "a distance"), quantity("D", "its measurement")
r, measured_r = quantity("r", "a radius"), quantity("M", "its measurement")
_inner, _outer, _longest = (
    bound(measured_r, e, blur)
    for bound in (filters.inner_radius, filters.outer_radius, filters.longest)
)
_influence = spheres.influence(TERMS, d, r)
_low, _high = (maximum(edge - measured_d, 0) / _longest for edge in (_inner, _outer))


def _measures(true: Term, measured: Term) -> Term:
    return between(filters.shortest(measured, e, blur), true, filters.longest(measured, e, blur))


def _random_measurements(draw: Draw) -> Example:
    errors = draw.between(0, TENTH), draw.between(0, TENTH / 10)
    values = dict(zip((e, blur), errors, strict=True))
    for true, measured in ((d, measured_d), (r, measured_r)):
        values[measured] = length = draw.between(TENTH, 1)
        values[true] = draw.between(
            filters.shortest(length, *errors), filters.longest(length, *errors)
        )
    return Example(values)


@Claim(
    id="beyond.rounding-direct",
    where=WHERE,
    summary="Measured distances bound an influence from both sides, and rule out a far neighbour.",
    given=[
        e >= 0,
        e < 1,
        blur >= 0,
        measured_d >= 0,
        measured_r >= 0,
        d >= 0,
        r > 0,
        _measures(d, measured_d),
        _measures(r, measured_r),
    ],
    shows=between(_low, _influence, _high) & implies(d <= r, measured_d <= _outer),
    example=lambda: Example({e: TENTH, blur: 0, measured_d: 0, d: 0, measured_r: 1, r: 1}),
    stronger=_influence <= _low,
    trials=_random_measurements,
)
def direct(proof: Proof) -> None:
    nearest, farthest = (
        bound(measured_d, e, blur) for bound in (filters.shortest, filters.longest)
    )
    shortest = filters.shortest(measured_r, e, blur)
    proof.keep(proof.have("the radius is positive", _longest > 0))
    low = proof.have(
        "the inner radius", equal((1 + e) * (_inner - measured_d), shortest - farthest)
    )
    high = proof.have(
        "the outer radius", equal((1 - e) * (_outer - measured_d), _longest - nearest)
    )
    proof.have("a neighbour is within it", implies(d <= r, measured_d <= _outer), high)
    depth = proof.have("the least depth", maximum(_inner - measured_d, 0) <= maximum(r - d, 0), low)
    cleared = proof.derive(equal(r * _influence, maximum(r - d, 0)) & between(0, _influence, 1))
    longer = proof.detach(scaled(_influence, r, _longest), cleared)
    divided = proof.detach(compare_quotient(_low.args[0], _longest, _influence))
    proof.then(
        "divide by the longest radius",
        follows(_low <= _influence, depth, cleared, longer, divided),
    )
    depth = proof.have(
        "the greatest depth", maximum(_longest - d, 0) <= maximum(_outer - measured_d, 0), high
    )
    longer = proof.have(
        "a longer radius gives more", _longest * _influence <= maximum(_longest - d, 0)
    )
    divided = proof.detach(compare_quotient(_high.args[0], _longest, _influence))
    proof.then("divide by it", follows(_influence <= _high, depth, longer, divided))


i, dimension = variable("i", INT), quantity("n", "the dimension", INT)
x, p = function("x", "a query", (INT,)), function("p", "a prototype", (INT,))


def _total(term: Term) -> Term:
    return sum_over(i, 1, dimension, term)


_PAIRS = (
    (x(i) ** 2, 2 * p(i) ** 2 + 2 * (x(i) - p(i)) ** 2),
    (2 * abs(x(i) * p(i)), x(i) ** 2 + p(i) ** 2),
)


def _random_vectors(draw: Draw) -> Example:
    size = draw.integer(1, 4)
    return Example(
        {dimension: size, **{v: [draw.integer(-4, 4) for _ in range(size)] for v in (x, p)}}
    )


@Claim(
    id="beyond.rounding-norms",
    where=WHERE,
    summary="In any dimension, |x|² ≤ 2|p|² + 2|x − p|², and 2Σ|xᵢpᵢ| ≤ |x|² + |p|².",
    shows=all_of(*(_total(smaller) <= _total(larger) for smaller, larger in _PAIRS)),
    example=lambda: Example({dimension: 1, x: [2], p: [1]}),
    stronger=_total(_PAIRS[0][0]) < _total(_PAIRS[0][1]),
    trials=_random_vectors,
)
def norms(proof: Proof) -> None:
    for smaller, larger in _PAIRS:
        each = proof.have("in one coordinate", for_each(i, 1, dimension, smaller <= larger))
        proof.then("add up", termwise(each))


c = quantity("c", "the matrix product's relative error")
t, a = quantity("t", "a squared distance"), quantity("a", "one point's squared norm")
norm = quantity("s", "the sum of both points' squared norms")
depth, estimate = (
    quantity("U", "the computed depth"),
    quantity("L", "the computed squared distance"),
)
_gap = filters.depth_gap(c, a, as_term(1), as_term(1))


def _random_products(draw: Draw) -> Example:
    error, square, own = draw.between(0, 2 * TENTH), draw.between(0, 2), draw.between(0, 3)
    both = draw.between(0, 3 * own + 2 * square)
    return Example(
        {
            c: error,
            t: square,
            a: own,
            norm: both,
            depth: 1 + 2 * error - square + error * both + draw.between(-1, 1) * error * (1 + both),
            estimate: square - error * both + draw.between(-1, 1) * error * both,
        }
    )


@Claim(
    id="beyond.rounding-screen",
    where=WHERE,
    summary="One matrix product, biased by its own error, bounds a squared distance on both sides.",
    given=[
        *(c >= 0, 4 * c < 1, t >= 0, a >= 0, between(0, norm, 3 * a + 2 * t)),
        abs(depth - (1 + 2 * c - t + c * norm)) <= c * (1 + norm),
        abs(estimate - (t - c * norm)) <= c * norm,
    ],
    shows=all_of(
        1 - t + c <= depth,
        implies(depth >= 0, t + c <= 1 - depth + _gap),
        between(estimate, t, filters.longest_square(estimate, c, a)),
    ),
    example=lambda: Example({c: TENTH, t: 1, a: 0, norm: 2, depth: TENTH, estimate: 6 * TENTH}),
    stronger=t < filters.longest_square(estimate, c, a),
    trials=_random_products,
)
def screen(proof: Proof) -> None:
    proof.have("the depth is never understated", 1 - t + c <= depth)
    excess = proof.have("nor much overstated", depth <= 1 - t + 3 * c + 2 * c * (3 * a + 2 * t))
    proof.have("solve for t", implies(depth >= 0, t + c <= 1 - depth + _gap), excess)
    short = proof.have("likewise the estimate", between(t - 2 * c * (3 * a + 2 * t), estimate, t))
    proof.have("solve for t", t <= filters.longest_square(estimate, c, a), short)


s, w = quantity("s", "a distance, over the outer radius"), quantity("w", "a larger one")
inner, outer = quantity("r_in", "the inner radius"), quantity("r_out", "the outer radius")
g = quantity("g", "the most by which a depth is overstated")
_depth = 1 - s * s
_reduced = maximum(_depth - g, 0)
_least, _most = (
    bound(_depth, _depth * _depth) for bound in (filters.least_influence, filters.most_influence)
)
_widened = s * s + filters.depth_gap(as_term(0), as_term(0), inner, outer) <= w * w
_INFLUENCES = {
    "two polynomials bound the root": between(_least, 1 - s, _most),
    "their slope is at most 1": _least - g
    <= filters.least_influence(_reduced, _reduced * _reduced),
    "the gap pays for the inner radius": implies(_widened, 1 - w <= inner / outer - s),
}


@Claim(
    id="beyond.rounding-influence",
    where=WHERE,
    summary="The depth 1 − s² bounds the influence 1 − s, with no square root.",
    given=[between(0, s, 1), between(0, w, 1), g >= 0, outer > 0, inner <= outer],
    shows=all_of(*_INFLUENCES.values()),
    example=lambda: Example({s: 0, w: 0, g: 0, inner: 1, outer: 1}),
    stronger=1 - s < _most,
    trials=lambda draw: Example({outer: 1, **{v: draw.between(0, 1) for v in (s, w, g, inner)}}),
)
def influence(proof: Proof) -> None:
    for name, step in _INFLUENCES.items():
        proof.have(name, step)
