"""The sign of a derivative: f ≥ 0 if it is so at an anchor, and f grows away from there."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from soi_verified.kernel import rules
from soi_verified.kernel.calculus import derivative, monotone
from soi_verified.kernel.syntax import equal, exp, log
from soi_verified.kernel.terms import REAL, KernelError, Term, as_term, body_at, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import cut, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import is_zero, value
from soi_verified.prover.search.polynomials import (
    Stuck,
    coefficients,
    present,
    roots_for,
    term_of,
    zeros,
)
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    linear,
    replace,
    rewrite,
    uses,
    variables,
)
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.polynomial.algebra import same_sign

_MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class Form:
    """The goal's gap over a positive `scale`, as a function of x. `weight` ranks its slope."""

    x: Term
    scale: Term
    function: Term
    slope: Term
    weight: tuple[int, ...]


def by_derivative(goal: Goal) -> Theorem | None:
    if goal.gap is None or goal.depth < 1:
        return None
    candidates = (form for x in variables(goal.gap) for form in forms(goal, x))
    ranked = sorted(candidates, key=lambda form: form.weight)
    plans = ((form, a) for form in ranked if (a := _anchor(goal, form)) is not None)
    for form, anchor in islice(plans, _MOST_ATTEMPTS):
        try:
            theorem = _from_anchor(goal, form, anchor)
        except (Stuck, KernelError):
            continue
        return goal.noting(
            f"the derivative in {form.x}, from {form.x} = {to_text(anchor)}", theorem
        )
    raise Stuck


def by_two_anchors(goal: Goal) -> Theorem | None:
    """Split into two cases, each of which has an anchor."""
    if goal.gap is None or goal.depth < 2:
        return None
    for form in (form for x in variables(goal.gap) for form in forms(goal, x)[:2]):
        ends = edges(goal.hypotheses, form.x)
        for critical in islice(critical_points(goal, form), 2):
            for other in (*ends, form.x):
                cases = critical <= other, other <= critical
                is_split = all(goal.context.looks_false(case) for case in cases)
                if is_split and all(_anchor(goal.assuming(c), form) is not None for c in cases):
                    return goal.by_cases(*cases, cost=1)
    return None


def forms(goal: Goal, x: Term) -> list[Form]:
    """The gap, and its quotients by the coefficients of the atoms that use x."""
    gap = goal.gap
    assert gap is not None
    try:
        derivative(gap, x)
    except KernelError:
        return []
    field = goal.normal.field(gap)
    top = field.quotient(gap)[0]
    divisors = []
    for atom in (atom for atom in present(top, field.atoms) if uses(atom, x)):
        position = field.atoms.index(atom)
        by_power = coefficients(top, position)
        highest = max(by_power)
        divisors += [by_power[highest], by_power[highest] * field.ring.gen(position) ** highest]
        divisors += [by_power[0]] if atom.op == "exp" and 0 in by_power else []
    scales = {as_term(1): None}
    for divisor in divisors:
        own = field.one
        for factor, k in divisor.factor()[1]:
            term = term_of(factor, field.atoms)
            if uses(term, x):
                own *= (goal.context.sign(term) * factor) ** k
        if not own.is_zero():
            scales[term_of(own, field.atoms)] = None
    found = []
    for scale in scales:
        function = gap if scale is as_term(1) else gap / scale
        slope = derivative(function, x)
        found.append(Form(x, scale, function, slope, _weight(goal, slope)))
    return sorted(found, key=lambda form: form.weight)


def _weight(goal: Goal, slope: Term) -> tuple[int, ...]:
    field = goal.normal.field(slope)
    factors = [factor for factor, _ in field.quotient(slope)[0].factor()[1] if len(factor) > 1]
    hard = [n for n, atom in enumerate(field.atoms) if atom.op in ("exp", "log") and atom.symbols]
    shapes = sum(len({tuple(m[n] for n in hard) for m in f.monoms()}) - 1 for f in factors)
    return shapes, sum(map(len, factors))


def anchors(goal: Goal, form: Form) -> list[Term]:
    """Where a least value may lie: at an edge, where the slope vanishes, or at a plain value."""
    x = form.x
    found = [*edges(goal.hypotheses, x), *critical_points(goal, form), as_term(0), as_term(1)]
    found += [y for y in variables(form.function) if y is not x]
    for atom in subterms(form.function):
        if atom.op in ("exp", "log", "sqrt"):
            found += zeros(atom.args[0] - int(atom.op == "log"), x)
    return list(dict.fromkeys(found))


def critical_points(goal: Goal, form: Form) -> Iterator[Term]:
    x, field = form.x, goal.normal.field(form.slope)
    for factor, _ in field.quotient(form.slope)[0].factor()[1]:
        own = [atom for atom in present(factor, field.atoms) if uses(atom, x)]
        for root in roots_for(factor, field.atoms, own[0]) if len(own) == 1 else ():
            yield from _inverted(own[0], root, x)


def _inverted(term: Term, target: Term, x: Term) -> Iterator[Term]:
    """Values of x at which the term equals the target."""
    if term.op in ("exp", "log", "sqrt"):
        inverse = {"exp": log(target), "log": exp(target), "sqrt": target * target}[term.op]
        yield from _inverted(term.args[0], inverse, x)
    elif roots := zeros(term - target, x):
        yield from roots
    elif len(inner := [t for t in subterms(term) if t.op == "log" and uses(t, x)]) == 1:
        for root in zeros(replace(term, {inner[0]: x}) - target, x):
            yield from _inverted(inner[0], root, x)


def _anchor(goal: Goal, form: Form) -> Term | None:
    """The first anchor that no sample speaks against."""
    points, x = goal.context.samples(form.function), form.x

    def fits(anchor: Term) -> bool:
        for point in points:
            start = value(anchor, point)
            least = value(form.function, point | {x: start})
            if not least.is_finite() or least < 0:
                return False
            step = point[x] - start
            for part in (1, 0.37):
                slope = value(form.slope, point | {x: start + part * step})
                if slope * step < 0 or (slope.is_nan() and part < 1 and step != 0):
                    return False
        return True

    return next(filter(fits, anchors(goal, form)), None) if points else None


def _from_anchor(goal: Goal, form: Form, anchor: Term) -> Theorem:
    x, f, context = form.x, form.function, goal.context
    least = substitute(f, {x: anchor})
    strictly = goal.strict and any(is_zero(value(least, p)) for p in context.samples(f))
    facts = [goal.prove(above_zero(least, goal.strict and not strictly), cost=1)]
    for case in (anchor < x, x < anchor):
        if other := context.show(case.args[1] <= case.args[0]):
            facts.append(other)
        else:
            function = f if case.args[0] is anchor else -f
            growth = rises(goal.assuming(case), function, x, case.args[0], case.args[1], strictly)
            facts.append(rules.discharge(case, growth))
    if strictly:
        facts.append(context.need(~equal(x, anchor)))
    elif same := rewrite(f, {x: rules.assume(equal(x, anchor))}):
        facts.append(rules.discharge(equal(x, anchor), same))
    if f is not goal.gap:
        gap = goal.formula.args[1]
        same = goal.normal.equate(gap, form.scale * f)
        facts.append(apply(same_sign(gap, form.scale, f), same, context.need(form.scale > 0)))
    return linear(goal.formula, *facts)


def rises(goal: Goal, function: Term, x: Term, low: Term, high: Term, strict: bool) -> Theorem:
    """⊢ function(low) ≤ function(high). The slope's subgoal keeps what holds between the two."""

    def sign(inside: Goal, t: Term, wanted: Term) -> Theorem:
        moved = [substitute(h, {x: t}) for h in goal.hypotheses if uses(h, x)]
        own = [h for h in inside.hypotheses if uses(h, t) and not uses(h, x)]
        kept = [fact for c in (*moved, *own) if (fact := _strongest(inside, c))]
        given = [substitute(fact.conclusion, {t: x}) for fact in kept]
        others = [h for h in goal.hypotheses if not uses(h, x)]
        inner, formula = goal.assuming(*given, keeping=others), substitute(wanted, {t: x})
        raw = formula.args[1]
        plain = {raw: inner.normal.equate(raw, inner.normal.simplified(raw))}
        slope = after_rewriting(formula, plain, partial(inner.prove, cost=1))
        return cut(rules.instantiate(slope, {x: t}), *kept)

    return rises_by(goal, function, x, low, high, strict, sign)


def rises_by(
    goal: Goal,
    function: Term,
    x: Term,
    low: Term,
    high: Term,
    strict: bool,
    sign: Callable[[Goal, Term, Term], Theorem],
) -> Theorem:
    """`sign` proves the slope's sign at a point t in between, where the function is defined."""
    rule = monotone(function, x, low, high, strict)
    ordered, defined, sloped = rule.conclusion.args[0].args
    t = fresh(x.data.name, REAL)
    closed, conditions = body_at(defined, t).args
    is_defined = goal.side_condition(conditions, closed)
    between, inner = body_at(sloped, t).args
    known = cut(is_defined, linear(closed, rules.assume(between)))
    facts = [*parts(rules.assume(between)), *parts(known)]
    inside = goal.assuming(*(fact.conclusion for fact in facts))
    both = cut(
        rules.conjoin(inside.side_condition(inner.args[0]), sign(inside, t, inner.args[1])), *facts
    )
    return apply(
        rule,
        goal.context.need(ordered),
        rules.generalize(t, rules.discharge(closed, is_defined)),
        rules.generalize(t, rules.discharge(between, both)),
    )


def _strongest(goal: Goal, formula: Term) -> Theorem | None:
    strict = goal.context.show(Term("lt", formula.args)) if formula.op == "le" else None
    return strict or goal.context.show(formula)
