"""Chernoff's method for part of a binomial expansion, which gives Sauer's and Hoeffding's bounds.

Where t^i ≥ t^d throughout the part, it is at most (x·t + y)ⁿ/t^d.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import permutations

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import i, m, n
from soi_verified.kernel.syntax import (
    all_of,
    between,
    binomial,
    equal,
    exp,
    implies,
    log,
    maximum,
    sum_over,
)
from soi_verified.kernel.terms import (
    INT,
    REAL,
    KernelError,
    Operand,
    Term,
    as_term,
    body_at,
    fresh,
    is_variable,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import counting, exp_log, folds
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import derive, detach, discharge_all, over_range, subterms
from soi_verified.prover.reindexing import joined
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import is_entry, linear, replace, variables
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.sums.closed_forms import expansions
from soi_verified.prover.tactics.sums.elimination import Bound, by_bound, needs_it_large, scaled

_DEPTH = 4  # that the proof of Hoeffding's lemma needs
_X, _Y, _T, _D, _SIZE = map(variable, "xytdn")
_POWER = variable("power", INT)


def by_tails(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le"):
        return None
    need = goal.context.need
    for term, total, same in _parts(goal):
        for x, y, power in () if needs_it_large(goal, term) else expansions(goal, total):
            inside = Range(goal.search, goal.context, total, counting.expansion_of(x, y, power))
            body, model = inside.bodies
            if inside.varies(scale := inside.normal.simplified(body / model)):
                continue
            for bound, prove in _bounds(goal, total, x, y, power):
                if not goal.context.looks_false(replace(goal.formula, {term: scale * bound})):
                    with suppress(Stuck, KernelError):
                        part = prove()
                        facts = [inside.combined(body, {model: scale}), *same, part]
                        facts += [scaled(*part.conclusion.args, scale), need(scale >= 0)]
                        return by_bound(goal, term, linear(term <= scale * bound, *facts))
    return None


def _parts(goal: Goal) -> Iterator[tuple[Term, Term, list[Theorem]]]:
    """Each sum, and each lone binomial coefficient as a sum of one term, with the proof of that."""
    for term in subterms(goal.formula):
        if term.op == "sum" and not is_entry(term):
            yield term, term, []
        elif term.op == "binomial":
            (top, k), index = term.args, fresh("i", INT)
            total = sum_over(index, k, k, binomial(top, index))
            yield term, total, [folds.single(total)]


def _bounds(goal: Goal, total: Term, x: Term, y: Term, power: Term) -> Iterator[Bound]:
    """Bounds on a part of (x + y)ⁿ, the simplest first, each with the means to prove it."""

    def chernoff(t: Term, d: Term) -> Theorem:
        table: dict[Term, Operand] = {_X: x, _Y: y, _T: t, _D: d, _POWER: power}
        rule = folds.about(_chernoff(), total, table)
        return goal.context.detach(rule)

    def hoeffding(t: Term, d: Term) -> Theorem:
        looser = rules.instantiate(_hoeffding(goal), {_X: x, _Y: y, _D: d, _SIZE: power})
        looser, part = goal.context.detach(looser), chernoff(t, d)
        return linear(part.conclusion.args[0] <= looser.conclusion.args[1], part, looser)

    def fits(t: Term, d: Term) -> bool:
        return not goal.context.looks_false(_is_tilted(t, d, *total.args[:2]))

    def tilted(tilts: list[Term], d: Term) -> Iterator[Bound]:
        for t in dict.fromkeys(map(goal.normal.simplified, tilts)):
            if fits(t, d):
                yield (x * t + y) ** power / t**d, partial(chernoff, t, d)

    yield from tilted([as_term(1)], as_term(0))
    own = [v for v in variables(goal.formula) if v.sort is REAL and v.data not in total.symbols]
    bases = [t.args[0] for t in subterms(goal.formula) if t.op == "pow" and t.args[1].symbols]
    own += [one / other for one, other in permutations(bases[:2], 2)]
    for d in _thresholds(goal, total):
        # The goal's own tilts, a fair coin's and two for a small d; then Hoeffding's, and the best.
        tilts = [*own, *map(exp, own), y / x, d * y / (power * x), d * (x + y) / (power * x)]
        yield from tilted(tilts, d)
        if fits(t := _quadratic_tilt(x, y, d, power), d):
            yield _gaussian(x, y, d, power), partial(hoeffding, t, d)
        yield from tilted([d * y / ((power - d) * x)], d)


def _quadratic_tilt(x: Term, y: Term, d: Term, power: Term) -> Term:
    return exp(4 * (d / power - x / (x + y)))


def _gaussian(x: Term, y: Term, d: Term, power: Term) -> Term:
    return (x + y) ** power * exp(-2 * power * (d / power - x / (x + y)) ** 2)


def _hoeffding(goal: Goal) -> Theorem:
    """x, y, n > 0 → Chernoff's bound at `_quadratic_tilt` is at most `_gaussian`."""
    p, s = variable("p"), variable("s")
    bernoulli = implies((p > 0) & (p < 1), log(1 - p + p * exp(s)) <= s * p + s**2 / 8)
    general = Goal(goal.search, goal.search.normal([]), bernoulli, _DEPTH).prove(bernoulli)
    signs = [_X > 0, _Y > 0, _SIZE > 0]
    normal, t = goal.search.normal(signs), _quadratic_tilt(_X, _Y, _D, _SIZE)
    need = normal.context.need
    known = rules.instantiate(general, {p: _X / (_X + _Y), s: t.args[0]})
    known = normal.context.detach(known)
    small, large = (_X * t + _Y) ** _SIZE / t**_D, _gaussian(_X, _Y, _D, _SIZE)
    low, high = known.conclusion.args
    facts = [known, scaled(low, high, _SIZE), exp_log.log_monotone(small, large)]
    facts += [need(all_of(small > 0, large > 0, _SIZE > 0))]
    facts += [normal.equate(log(large) - log(small), _SIZE * high - _SIZE * low)]
    return discharge_all(signs, linear(small <= large, *facts))


def _thresholds(goal: Goal, total: Term) -> list[Term]:
    """Each limit; what it is a rounding of; and what the hypotheses bound it by."""
    found = []
    for limit in (limit for limit in total.args[:2] if limit.symbols):
        found += [t.args[0] for t in subterms(limit) if t.op in ("floor", "ceil")] + [limit]
        found += edges(goal.hypotheses, limit) if is_variable(limit) else []
    return [d for d in dict.fromkeys(found) if d.symbols]


def _is_tilted(t: Term, d: Term, first: Term, last: Term) -> Term:
    return (t > 0) & (((t <= 1) & (last <= d)) | ((t >= 1) & (d <= first)) | equal(t, 1))


@lemma
def _tilted(c: Term, x: Term, y: Term, t: Term, d: Term, k: Term, j: Term) -> Theorem:
    premise = rules.assume(all_of(c >= 0, x > 0, y > 0, t > 0, (t - 1) * (k - d) >= 0))
    laws = [exp_log.log_power(*pair) for pair in ((x, k), (y, j), (t, d), (t, k), (x * t, k))]
    signs = [detach(law, premise) for law in laws]
    logs = [exp_log.log_mul(x, t), exp_log.log_mul(x**k, t**k)]
    logs += [exp_log.log_monotone((x * t) ** k, x**k * t**k)]
    split = follows(equal((x * t) ** k, x**k * t**k), premise, signs[0], *signs[3:], *logs)
    logs = [exp_log.log_monotone(t**d, t**k), exp_log.log_monotone(t, 1), exp_log.log_one()]
    order = follows(t**d <= t**k, premise, *signs[2:4], *logs)
    positive = [rules.conjuncts(sign)[0] for sign in signs[:3]]
    goal = c * x**k * y**j <= 1 / t**d * (c * (x * t) ** k * y**j)
    return rules.discharge(
        premise.conclusion, follows(goal, follows(c >= 0, premise), split, order, *positive)
    )


@cache
def _chernoff() -> Theorem:
    signs = all_of(_X > 0, _Y > 0, _POWER >= 0, m >= 0)
    premise = rules.assume(signs & _is_tilted(_T, _D, m, n))
    plain, tilted = (counting.expansion_of(x, _Y, _POWER) for x in (_X, _X * _T))
    term, c = body_at(tilted, i), binomial(_POWER, i)
    size = counting.binomial_size(_POWER, i)
    each = detach(
        _tilted(c, _X, _Y, _T, _D, i, _POWER - i), premise, size, rules.assume(between(m, i, n))
    )
    compared = folds.termwise(over_range(i, m, n, each))
    spread = folds.combination(i, m, n, [(term, 1 / _T**_D)])

    laws = exp_log.log_power(_X * _T, i), exp_log.log_power(_Y, _POWER - i)
    factors = [
        derive(factor, premise, *laws, size)
        for factor in (c >= 0, (_X * _T) ** i > 0, _Y ** (_POWER - i) > 0)
    ]
    sign = rules.generalize(i, follows(term >= 0, *factors))
    top = maximum(n, _POWER)
    whole, part = folds.limited(tilted, 0, top), folds.limited(tilted, m, n)
    outside = counting.binomial_outside(_POWER, i)
    beyond = folds.termwise(
        over_range(
            i,
            _POWER + 1,
            top,
            derive(equal(term, 0), premise, outside, rules.assume(between(_POWER + 1, i, top))),
        )
    )
    facts = [beyond, folds.zero(beyond.conclusion.args[0]), folds.empty(part)]
    facts += [joined(whole, _POWER, _POWER + 1), joined(whole, n, n + 1)]
    facts += [joined(folds.limited(tilted, 0, n), m - 1, m)]
    for first, last in ((0, m - 1), (n + 1, top), (0, _POWER)):
        rule = folds.positive(folds.limited(tilted, first, last), strict=False)
        facts.append(apply(rule, over_range(i, first, last, rules.specialize(sign, i))))
    within = linear(part <= tilted, premise, *facts)
    theorem = detach(counting.binomial_theorem(_X * _T, _Y, _POWER), premise)
    divisor = rules.conjuncts(detach(exp_log.log_power(_T, _D), premise))[0]
    goal = folds.limited(plain, m, n) <= (_X * _T + _Y) ** _POWER / _T**_D
    return rules.discharge(
        premise.conclusion, follows(goal, compared, spread, within, theorem, divisor)
    )
