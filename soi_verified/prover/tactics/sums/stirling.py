"""Stirling's formula with the bounds of Robbins, "A remark on Stirling's formula".

The error, less either bound, is monotone in n. Wallis' inequalities show that it tends to 0.
"""

from fractions import Fraction
from math import inf

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.calculus import monotone
from soi_verified.kernel.syntax import ceil, equal, factorial, implies, log, pi
from soi_verified.kernel.terms import Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log, folds
from soi_verified.prover.lemma import PATIENCE, apply, follows, lemma
from soi_verified.prover.logic import detach, parts
from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.fold_laws import FOLD_LAWS
from soi_verified.prover.search.goal import Goal, Search
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.ranges import facts_on_entries
from soi_verified.prover.search.rewriting import linear
from soi_verified.prover.tactics.sums.elimination import by_multiples, pieces_of_gap

_HALF = Fraction(1, 2)


def by_stirling(goal: Goal) -> Theorem | None:
    """Bound each log n! from the side that the goal needs."""
    if goal.formula.op not in ("lt", "le"):
        return None
    multiples, show = [], goal.context.show
    for part, c in pieces_of_gap(goal, goal.formula).items():
        if part.op == "log" and part.args[0].op == "factorial":
            n = part.args[0].args[0]
            if not (some := show(n >= 1)):
                return None if show(equal(n, 0)) else goal.by_cases(n >= 1, equal(n, 0))
            lower, upper = parts(apply(robbins(n), some))
            multiples.append((c, lower) if show(c >= 0) else (-c, upper))
    return by_multiples(goal, multiples, cost=0) if multiples else None


@lemma
def robbins(n: Term) -> Theorem:
    """n ≥ 1 → 1/(12n + 1) < log n! − ((n + ½)·log n − n + log(2π)/2) < 1/(12n)."""
    strictly = _step(n), _weakly(n + 1)
    return linear(implies(n >= 1, (_below(n) < _error(n)) & (_error(n) < _above(n))), *strictly)


def _error(n: Term) -> Term:
    return log(factorial(n)) - ((n + _HALF) * log(n) - n + log(2 * pi) / 2)


def _below(n: Term) -> Term:
    return 1 / (12 * n + 1)


def _above(n: Term) -> Term:
    return 1 / (12 * n)


def _closes_in(m: Term, n: Term, order: str) -> Term:
    """At n the error is nearer to each of its bounds than at m."""
    rises = Term(order, (_error(m) - _above(m), _error(n) - _above(n)))
    return rises & Term(order, (_error(n) - _below(n), _error(m) - _below(m)))


def _normal(hypothesis: Term) -> Normal:
    effort = Effort(inf)
    effort.patience = PATIENCE
    return Search(effort, (), facts_on_entries, FOLD_LAWS).normal([hypothesis])


@lemma
def _log_ratio(y: Term) -> Theorem:
    """Bounds on log(1 + y) − log(1 − y), from the signs of derivatives."""
    premise, x = rules.assume((y > 0) & (y < 1)), variable("x")
    excess = log(1 + x) - log(1 - x) - 2 * x
    gaps = excess - 2 * x**3 / 3, 2 * x**3 / (3 * (1 - x**2)) - excess
    normal, facts = _normal(premise.conclusion), []
    for gap in gaps:
        rises = detach(monotone(gap, x, as_term(0), y, strict=True), premise)
        start, end = rises.conclusion.args
        facts.append(linear(end > 0, rises, normal.equate(start, as_term(0))))
    return rules.discharge(premise.conclusion, rules.conjoin(*facts))


@lemma
def _step(n: Term) -> Theorem:
    normal, y = _normal(n >= 1), 1 / (2 * n + 1)
    lower, upper = parts(apply(_log_ratio(y), normal.context.need((y > 0) & (y < 1))))
    fall, facts = _error(n) - _error(n + 1), []
    for sign, bound, gap in ((1, _below, lower), (-1, _above, upper)):
        scaled = (n + _HALF) * gap.conclusion.args[1]
        margin = sign * (fall - (bound(n) - bound(n + 1)))
        spare = normal.simplified(margin - scaled)
        facts += [normal.equate(margin, scaled + spare), normal.context.need(spare >= 0)]
        facts.append(
            apply(
                _scaled_up(n + _HALF, gap.conclusion.args[1]),
                normal.context.need(n + _HALF > 0),
                gap,
            )
        )
    return rules.discharge(n >= 1, linear(_closes_in(n, n + 1, "lt"), *facts))


@lemma
def _scaled_up(c: Term, x: Term) -> Theorem:
    return follows(implies((c > 0) & (x > 0), c * x > 0))


@lemma
def _steps(m: Term, n: Term) -> Theorem:
    formula = implies(m >= 1, _closes_in(m, n, "le"))
    return folds.induct(n, m, formula, linear, lambda goal, before: linear(goal, before, _step(n)))


@lemma
def _small(n: Term) -> Theorem:
    """Wallis' inequalities bound 2·error(n) − error(2n), and the two errors are close."""
    normal = _normal(n >= 1)
    need, doubled = normal.context.need, 2 * _error(n) - _error(2 * n)
    facts = [_steps(n, 2 * n), need(n >= 1), exp_log.log_tangent(1 + 1 / (2 * n))]
    gaps = 2 * doubled, log(1 + 1 / (2 * n)) - 2 * doubled
    for wallis, gap in zip(parts(apply(axiom("wallis", n=n), need(n >= 0))), gaps, strict=True):
        small, large = wallis.conclusion.args
        facts += [
            wallis,
            apply(exp_log.log_monotone(small, large), need((small > 0) & (large > 0))),
        ]
        facts.append(normal.equate(log(large) - log(small), gap))
    for part in (_above(n), _above(2 * n), _below(n), _below(2 * n), 1 / (2 * n)):
        facts.append(need((part > 0) & (part <= 1 / n)))
    close = (_error(n) - _above(n) <= 4 * (1 / n)) & (_below(n) - _error(n) <= 4 * (1 / n))
    return rules.discharge(n >= 1, linear(close, *facts))


@lemma
def _weakly(n: Term) -> Theorem:
    """If a bound failed by some amount, it would fail by too much at a far larger n."""
    facts = []
    for excess in (_error(n) - _above(n), _below(n) - _error(n)):
        far = n + ceil(4 / excess)
        facts += [_steps(n, far), _small(far), _far_enough(n, excess)]
    return linear(implies(n >= 1, (_below(n) <= _error(n)) & (_error(n) <= _above(n))), *facts)


@lemma
def _far_enough(n: Term, x: Term) -> Theorem:
    far = n + ceil(4 / x)
    return follows(implies((n >= 1) & (x > 0), (far >= n) & (4 * (1 / far) < x)))
