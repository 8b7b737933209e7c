"""Limits, derivatives, what holds near a place, and O."""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.axioms.analysis import has, is_
from soi_verified.kernel.definedness import domain_condition
from soi_verified.kernel.syntax import INFINITY, TRUE, equal, near
from soi_verified.kernel.terms import (
    EXTENDED,
    OPERATIONS,
    KernelError,
    Term,
    as_term,
    body_at,
    fresh,
    substitute,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, rewrite, right_side, uses
from soi_verified.prover.tactics.analysis import filters
from soi_verified.prover.tactics.analysis.asymptotics import Asymptotics
from soi_verified.prover.tactics.analysis.chain import continuity, slope
from soi_verified.prover.tactics.analysis.filters import (
    X,
    approaches,
    by_approaches,
    instance,
    revalued,
    use,
    value_of,
)
from soi_verified.prover.tactics.analysis.leads import far_out
from soi_verified.prover.tactics.connectives import negation

_CONSTANTS = (1, 2, 4, 100)  # tried for an O whose terms have no lead
_STARTS = (1, 3, 100)


def limit_value(goal: Goal, binder: Term) -> Theorem:
    """⊢ the limit exists, and its value."""
    at, side, _ = binder.args
    if at.sort is not EXTENDED:
        with suppress(Stuck):
            x = fresh("x")
            return continuity(body_at(binder, x), x, at, side, goal.context.need)
    first, *others = (_far_limit(goal, body_at(binder, path)) for path in approaches(at, side))
    value = value_of(first)
    known = [first, *(revalued(t, goal.side_condition(equal(value_of(t), value))) for t in others)]
    return filters.from_approaches(binder, known)


def no_limit(goal: Goal, binder: Term) -> Theorem:
    """The term grows without bound along some way to the place, or has two limits along two."""
    exists = has(binder)
    assumed = filters.valued(rules.assume(exists), binder)
    found: list[Theorem] = []
    for known in (filters.along(assumed, path) for path in approaches(*binder.args[:2])):
        term = body_at(filters.subject(known), X)
        with suppress(Stuck, KernelError):
            direction, theorem = far_out(goal, Asymptotics.trend, term)
            if direction:
                close = filters.close_enough(known, as_term(1), linear(as_term(1) > 0))
                false = filters.absurd(~exists, close, rules.specialize(theorem, abs(binder) + 1))
                return linear(~exists, rules.discharge(exists, false))
            found += [theorem, known]
    if len(found) < 4:
        raise Stuck
    apart = goal.prove(~equal(value_of(found[0]), value_of(found[2])))
    return linear(~exists, rules.discharge(exists, linear(~exists, apart, *found)))


def locally(goal: Goal, x: Term, at: Term, side: Term, theorem: Theorem) -> Theorem:
    """From a theorem on x whose hypotheses hold near a place, infer that it does."""
    wanted = near(x, at, side, theorem.conclusion)
    moved = (rules.instantiate(theorem, {x: path}) for path in approaches(at, side))
    each = (far_out(goal, Asymptotics.lift, fact) for fact in moved)
    return linear(wanted, by_approaches(wanted), *each)


def holds_near(goal: Goal, formula: Term) -> Theorem:
    (at, side, _), x = formula.args, fresh("x")
    body = body_at(formula, x)
    with suppress(Stuck, KernelError):
        return locally(goal, x, at, side, rules.assume(body))
    ranges = [[x > start] for start in _STARTS] if at is INFINITY else [[]]
    for given in ([*_smoothness(goal, body, x), *more] for more in ranges):
        if not goal.assuming(*given).context.looks_false(body):
            with suppress(Stuck, KernelError):
                return locally(goal, x, at, side, goal.prove(body, given=given, cost=1))
    raise Stuck


def fails_near(goal: Goal, formula: Term) -> Theorem:
    for path in approaches(*formula.args[:2]):
        body = body_at(formula, path)
        with suppress(Stuck, KernelError):
            denied = far_out(goal, Asymptotics.at_last, negation(body))
            held = linear(filters.eventually(body), by_approaches(formula), rules.assume(formula))
            return linear(
                ~formula, rules.discharge(formula, filters.absurd(~formula, held, denied))
            )
    raise Stuck


def big_o(goal: Goal, small: Term, large: Term) -> Theorem:
    """The goal is that for some C, |small| ≤ C·|large| near a place. Both are terms in X."""
    never = goal.formula.args[0]

    def constants() -> Iterator[Term]:
        place = body_at(never, 0).args[0].args[:2]
        with suppress(Stuck, KernelError):
            ratios = (substitute(abs(small) / abs(large), {X: path}) for path in approaches(*place))
            yield sum((abs(value_of(_far_limit(goal, ratio))) for ratio in ratios), as_term(1))
        yield from map(as_term, _CONSTANTS)

    for constant in constants():
        denial = rules.discharge(never, rules.specialize(rules.assume(never), constant))
        with suppress(Stuck):
            return linear(goal.formula, denial, holds_near(goal, body_at(never, constant).args[0]))
    raise Stuck


def derivative_value(goal: Goal, binder: Term) -> Theorem:
    """⊢ the derivative exists, and its value."""
    at, x = binder.args[0], fresh("x")
    body = body_at(binder, x)
    inner = [term for term in subterms(body) if term.op == "derivative" and uses(term, x)]
    if not inner:
        with suppress(Stuck):
            return slope(body, x, at, goal.context.need)
    given = _smoothness(goal, body, x)
    nearby = goal.assuming(*given)
    equations = {term: rules.conjuncts(derivative_value(nearby, term))[1] for term in inner}
    same = rewrite(body, equations) or linear(equal(body, body))
    plain = nearby.normal.simplified(right_side(same))
    same = linear(equal(plain, body), same, nearby.normal.equate(right_side(same), plain))
    with suppress(Stuck):
        known = slope(plain, x, at, goal.side_condition)
        here = (goal.side_condition(substitute(condition, {x: at})) for condition in given)
        law = instance("derivative-local", x, f=plain, g=body, c=at, y=value_of(known))
        facts = cut(rules.instantiate(same, {x: at}), *here), locally(goal, x, at, as_term(0), same)
        return use(law, known, *facts)
    quotient = _definition(binder, binder).conclusion.args[1].args[1].args[0]
    known = limit_value(goal, quotient)
    return linear(is_(binder, value_of(known)), _definition(binder, value_of(known)), known)


def no_derivative(goal: Goal, binder: Term) -> Theorem:
    definition = _definition(binder, binder)
    quotient = definition.conclusion.args[1].args[1].args[0]
    return linear(~has(binder), definition, no_limit(goal, quotient))


def _far_limit(goal: Goal, term: Term) -> Theorem:
    return far_out(goal, Asymptotics.converges, term)


def _definition(binder: Term, value: Term) -> Theorem:
    return instance("derivative-definition", f=body_at(binder, X), c=binder.args[0], y=value)


def _smoothness(goal: Goal, root: Term, x: Term) -> list[Term]:
    """What must hold of x, beyond the hypotheses, for the functions in a term to be smooth."""
    found = []
    for term in (term for term in subterms(root) if uses(term, x)):
        if term.op in ("derivative", "has_derivative"):
            found += _smoothness(goal, body_at(term, term.args[0]), x)
        elif term.op in OPERATIONS and OPERATIONS[term.op].derivative:
            smooth = OPERATIONS[term.op].smooth(*term.args)
            found.append(domain_condition(term) if smooth is TRUE else smooth)
    return [c for c in dict.fromkeys(found) if not goal.context.show(c)]
