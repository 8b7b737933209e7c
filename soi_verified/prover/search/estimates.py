"""Rough values of limits, series, integrals, derivatives and extreme values, for the searches.

A ball's radius is a guess at the error, and NaN says that there seems to be no value. Nothing here
is trusted.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from flint import arb, ctx

from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.terms import BOOL, INFINITIES, Term, body_at, fresh

Point = dict[Term, arb]
Evaluator = Callable[[Term, Point], Any]
Function = Callable[[arb], Any]
End = arb | int  # ±1 for an infinity

NAN = arb.nan()
_BINDER_OF = {exists: op for op, exists in EXISTENCE.items() if op != "expectation"}
_UNKNOWN = arb(0, 2.0**1000)  # there seems to be a value, but none was found
_EXTREME = 1e4  # with larger or smaller parameters, the points tried here would mislead
_BITS = 256
_NEAREST = 100, 200  # the exponents of distances to a finite place
_FARTHEST = 1 << 12, 1 << 14
_LONGEST_HEAD = 60
_NEGLIGIBLE = 2.0**-60


def is_estimated(binder: Term) -> bool:
    return binder.op in (*_BINDER_OF, *_BINDER_OF.values(), "near") or bool(order_terms(binder))


@lru_cache(maxsize=1024)
def order_terms(never: Term) -> tuple[Term, Term, Term] | None:
    """For "no C has |f| ≤ C·|g| near a place": the variable, f and g."""
    if never.op != "forall" or never.args[0].op != "not" or never.args[0].args[0].op != "near":
        return None
    x, constant = fresh("x"), fresh("C")
    bound = body_at(body_at(never, constant).args[0], x)
    if bound.op != "le" or bound.args[1].op != "mul" or bound.args[1].args[0] is not constant:
        return None
    return x, bound.args[0], bound.args[1].args[1]


def estimate(binder: Term, point: Point, value: Evaluator) -> Any:
    """`value` evaluates the limits and the body."""
    return _estimate(binder, point, value) if binder.symbols else _closed(binder, value)


def best_point(extreme: Term, point: Point, value: Evaluator) -> arb | None:
    """About where a supremum or an infimum is reached."""
    with ctx.workprec(_BITS):
        body, ends = _opened(extreme, point, value)
        return _best(lambda x: body(x) if extreme.op == "supremum" else -body(x), *ends[:2])[0]


@lru_cache(maxsize=1024)
def _closed(binder: Term, value: Evaluator) -> Any:
    return _estimate(binder, {}, value)


def _estimate(binder: Term, point: Point, value: Evaluator) -> Any:
    parameters = (s() for s in binder.symbols if not s.domain and s.tag is None)
    sizes = (abs(point.get(parameter, NAN)) for parameter in parameters)
    if any(size > _EXTREME or 0 < size < 1 / _EXTREME for size in sizes):
        return binder.op != "forall" if binder.sort is BOOL else _UNKNOWN
    if binder.op in _BINDER_OF:
        return estimate(
            Term(_BINDER_OF[binder.op], binder.args, binder.data), point, value
        ).is_finite()
    point = {term: number.mid() for term, number in point.items()}  # Arb is lax on wide balls
    with ctx.workprec(_BITS):
        if terms := order_terms(binder):
            x, small, large = terms
            at, side = (_end(t, point, value) for t in binder.args[0].args[0].args[:2])
            return _unbounded(lambda t: value(small / large, point | {x: t}), at, side)
        body, ends = _opened(binder, point, value)
        return _METHODS[binder.op](body, *ends)


@lru_cache(maxsize=1024)
def _body(binder: Term) -> tuple[Term, Term]:
    x = fresh("x", binder.data)
    return x, body_at(binder, x)


def _end(term: Term, point: Point, value: Evaluator) -> Any:
    return INFINITIES.get(term.op) or value(term, point)


def _opened(binder: Term, point: Point, value: Evaluator) -> tuple[Function, list[Any]]:
    (x, body), inner = _body(binder), dict(point)

    def function(at: arb) -> Any:
        inner[x] = at
        return value(body, inner)

    return function, [_end(term, point, value) for term in binder.args[:-1]]


def _blurred(centre: arb, error: arb) -> arb:
    return centre + arb(0, abs(error).upper()) if error.is_finite() else NAN


def _ways(at: End, side: arb, sizes: tuple[arb, ...]) -> list[list[arb]]:
    """For each side that counts, points ever nearer to the place."""
    if isinstance(at, int):
        return [[at * size for size in sizes]]
    return [[at + sign / size for size in sizes] for sign in (1, -1) if not sign * side < 0]


def _limit(body: Function, at: End, side: arb) -> arb:
    sizes, found = tuple(map(arb, (2**60, 2**120, 2**240, 2**240 + 1))), []
    with ctx.workprec(6 * _BITS):
        seen = [list(map(body, way)) for way in _ways(at, side, sizes)]
    for first, second, last, neighbor in seen:
        gain, size = abs(last - second), abs(last) + 1
        if gain > 0.9 * abs(second - first) + size * 1e-9 or abs(neighbor - last) > size * 1e-3:
            return NAN
        found.append(_blurred(last, 3 * gain))
    return found[0] if found[-1].is_finite() and found[0].overlaps(found[-1]) else NAN


def _near(holds: Function, at: End, side: arb) -> bool | None:
    truths = [set(map(holds, way)) for way in _ways(at, side, (arb(2**60), arb(2**200)))]
    return False if {False} in truths else all(seen == {True} for seen in truths) or None


def _unbounded(ratio: Function, at: End, side: arb) -> bool | None:
    for sizes in ((arb(2**60), arb(2) ** 240), (arb(2**10), arb(2**30))):
        with ctx.workprec(6 * _BITS):
            pairs = [list(map(ratio, way)) for way in _ways(at, side, sizes)]
        if all(r.is_finite() and r.rel_accuracy_bits() > 8 for pair in pairs for r in pair):
            return any(late > 1.1 * early for early, late in pairs)
    return None


def _derivative(body: Function, at: arb) -> arb:
    step, at = arb(2) ** -60, at.mid()
    before, here, after = (body(at + k * step).mid() for k in (-1, 0, 1))
    slope, bend = (after - before) / (2 * step), (after - 2 * here + before) / step
    if abs(bend) > (abs(slope) + 1) * 1e-4:
        return NAN
    return _blurred(slope, (abs(slope) + abs(here)) * step)


@cache
def _nodes(infinite_ends: int, steps: int) -> list[tuple[arb, arb]]:
    """The double-exponential rule of Takahasi and Mori: on (0, 1), (0, ∞) or the whole line."""
    found = []
    for k in range(-4 * steps, 4 * steps + 1):
        t = arb(k) / steps
        u, weight = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / (2 * steps)
        if infinite_ends == 0:
            x, rate = (1 + u.tanh()) / 2, 1 / (2 * u.cosh() ** 2)
        else:
            x, rate = (u.exp(), u.exp()) if infinite_ends == 1 else (u.sinh(), u.cosh())
        found.append((x.mid(), (weight * rate).mid()))
    return found


def _spread(low: End, high: End, steps: int) -> Iterator[tuple[arb, arb]]:
    """Points from one end to the other, with their weights."""
    infinite = [end for end in (low, high) if isinstance(end, int)]
    if not infinite:
        start, scale = low, high - low
    elif len(infinite) == 1:
        start, scale = high if isinstance(low, int) else low, infinite[0]
    else:
        start, scale = 0, (infinite[1] - infinite[0]) // 2
    sign = -1 if isinstance(low, int) and len(infinite) == 1 else 1
    return ((start + scale * x, sign * scale * w) for x, w in _nodes(len(infinite), steps))


def _at_the_ends(body: Function, low: End, high: End) -> Iterator[list[tuple[arb, arb]]]:
    """For each end, the body at two points very close to it, each with its distance or size."""
    for end, inward in ((low, 1), (high, -1)):
        if isinstance(end, int):
            yield [(body(end * size), size) for size in (arb(2) ** k for k in _FARTHEST)]
        else:
            gaps = (arb(2) ** -k for k in _NEAREST)
            yield [(body(end.mid() + inward * gap), gap) for gap in gaps]


def _diverges(body: Function, low: End, high: End) -> bool:
    """Whether the body is, at an end, as large as 1/x, or just as large as 1/(x·log x)."""
    for (early, small), (late, large) in _at_the_ends(body, low, high):
        ratio = abs(late * large / (early * small))
        if (
            not late.is_finite()
            or ratio > 1 - 1e-15
            or abs(ratio * large.log() / small.log() - 1) < 1e-15
        ):
            return True
    return False


def _integral(body: Function, low: End, high: End) -> arb:
    for steps in (6, 32):
        terms = [body(x) * weight for x, weight in _spread(low, high, steps)]
        total, size = sum(terms, arb(0)), sum(map(abs, terms), arb(0))
        edge = abs(terms[0]) + abs(terms[-1])
        if not all(term.is_finite() for term in terms[steps:-steps]):
            return NAN
        if not total.is_finite() or edge > size / (4 * steps):
            return NAN if _diverges(body, low, high) else _UNKNOWN
        error = abs(total - 2 * sum(terms[::2], arb(0)))
        if error < size * 1e-4:
            break
    return _blurred(total, 2 * error + 4 * steps * edge + size * 1e-12)


def _series(body: Function, first: arb) -> arb:
    total, terms = arb(0), []
    for k in range(_LONGEST_HEAD):
        terms.append(body(first + k))
        total += terms[-1]
        if k > 3 and all(abs(term) < abs(total) * _NEGLIGIBLE for term in terms[-3:]):
            return _blurred(total, 16 * total * _NEGLIGIBLE)
    before, last = terms[-2:]
    far = abs(body(first + 2**40))
    if total.is_finite() and far < 2.0**-90 and abs(last) > abs(before) / 2 > abs(terms[0]):
        return _UNKNOWN  # the terms peak late
    if far > abs(last):
        return NAN
    if before * last < 0:
        return _blurred(total - last / 2, before + last) if far < abs(last) / 2 else NAN
    tail = _integral(body, first + _LONGEST_HEAD - 0.5, 1)
    if total.is_finite() and tail.is_nan() and far < 2.0**-50:
        return _UNKNOWN  # the terms have no meaning between the integers
    return _blurred(total + tail, (before - last) / 8)


def _best(body: Function, low: End, high: End) -> tuple[arb | None, arb]:
    points = [x for x, _ in _spread(low, high, 6)]
    values = list(map(body, points))
    if not all(v.is_finite() for v in values[8:-8]):
        return None, NAN
    best = max((k for k, v in enumerate(values) if v.is_finite()), key=lambda k: values[k].mid())
    if best in (0, len(points) - 1):
        inner, second = (values[k] for k in ((1, 2) if best == 0 else (-2, -3)))
        if any(b > a + abs(a) / 16 for (a, _), (b, _) in _at_the_ends(body, low, high)):
            return None, NAN
        gain = values[best] - inner
        return None, _UNKNOWN if gain > inner - second else _blurred(values[best], 8 * gain)
    left, centre, right = points[best - 1 : best + 2]
    top = values[best]
    for _ in range(14):
        trials = [((end + centre) / 2).mid() for end in (left, right)]
        heights = list(map(body, trials))
        if heights[0] > top:
            right, centre, top = centre, trials[0], heights[0]
        elif heights[1] > top:
            left, centre, top = centre, trials[1], heights[1]
        else:
            left, right = trials
    return centre, _blurred(top, 2 * top - body(left) - body(right))


_METHODS: dict[str, Callable[..., Any]] = {
    "near": _near,
    "limit": _limit,
    "derivative": _derivative,
    "integral": _integral,
    "series": _series,
    "supremum": lambda body, low, high, *_: _best(body, low, high)[1],
    "infimum": lambda body, low, high, *_: -_best(lambda x: -body(x), low, high)[1],
}
