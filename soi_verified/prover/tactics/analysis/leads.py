"""The leads of powers, logarithms and the other functions, and of terms that cancel."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TypeVar

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.syntax import TRUE, equal, exp, log
from soi_verified.kernel.terms import INT, KernelError, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import counting, exp_log
from soi_verified.prover.lemma import follows
from soi_verified.prover.search.goal import Goal, Search
from soi_verified.prover.search.laws import condition
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.polynomials import (
    Stuck,
    coefficients,
    fraction,
    present,
    product,
    raised,
    term_of,
)
from soi_verified.prover.search.rewriting import linear, replace, right_side, uses
from soi_verified.prover.tactics.analysis import filters, scales
from soi_verified.prover.tactics.analysis.asymptotics import (
    ZERO,
    Asymptotics,
    Lead,
    is_sequence,
    logarithms,
)
from soi_verified.prover.tactics.analysis.chain import slope
from soi_verified.prover.tactics.analysis.filters import N, X, instance, subject, use, value_of
from soi_verified.prover.tactics.sums.stirling import robbins

_Found = TypeVar("_Found")
_MOST_MULTIPLIED = 4


def far_out(goal: Goal, job: Callable[..., _Found], *arguments: object) -> _Found:
    """Do a job on large X: first crudely, and if that fails, with care for what cancels."""
    crude, sharp = _engines(goal.search, goal.normal)
    crude.forget_failures()
    with suppress(Stuck, KernelError):
        return job(crude, *arguments)
    sharp.forget_failures()
    sharp.leads.update((t, lead) for t, lead in crude.leads.items() if lead.coefficient is not ZERO)
    return job(sharp, *arguments)


@lru_cache(maxsize=16)
def _engines(search: Search, normal: Normal) -> tuple[Asymptotics, Asymptotics]:
    """They are kept, so that a later round goes on where an earlier one was cut short."""
    goal = Goal(search, normal, TRUE, 0)
    return Asymptotics(goal, _by_operation, None), Asymptotics(goal, _by_operation, _sharpened)


def _by_operation(far: Asymptotics, term: Term) -> Lead | None:
    op, args = term.op, term.args
    if op == "pow":
        return _power(far, term)
    if op in ("sin", "cos") and far.trend(args[0]).direction:
        return far.bounded(follows(abs(term) <= 1, axiom("sin-cos-squares", x=args[0])))
    if op in ("floor", "ceil"):
        error = term - args[0]
        far.leads[error] = far.bounded(follows(abs(error) <= 1))
        return far.lead_by(linear(equal(term, args[0] + error)))
    if op == "factorial" and far.trend(args[0]).direction:
        return _factorial(far, term)
    if op == "integral":
        return _standard_integral(far, term)
    equation = None
    if op == "neg":
        equation = linear(equal(term, -1 * args[0]))
    elif op in ("log", "sqrt"):
        equation = _split(far, term)
    elif op == "atan" and (direction := far.trend(args[0]).direction):
        law = rules.conjuncts(axiom("atan-reciprocal", y=args[0]))[direction < 0]
        equation = use(law, need=far.need)
    elif op == "binomial":
        equation = use(counting.binomial_inside(*args), need=far.need)
    elif condition(term) is not None:
        equation = far.goal.search.laws[op](Normal(far, {}), term)
        equation = equation or (_split(far, term) if op == "abs" else None)
    return far.lead_by(equation) if equation else None


def _split(far: Asymptotics, term: Term) -> Theorem | None:
    """Take the scale out of log, √, |·| or a power, and leave a part that converges."""
    base, *exponent = term.args
    scale = far.lead(base).scale
    if not far.trend_of_scale(scale).direction:
        return None
    if term.op == "abs":
        return scales.split_size(base, scale)
    law = {"log": scales.split_log, "sqrt": scales.split_root, "pow": scales.split_power}[term.op]
    return use(law(base, scale, *exponent), need=far.need)


def _power(far: Asymptotics, term: Term) -> Lead | None:
    base, exponent = term.args
    if exponent.op == "number" and exponent.sort is INT:
        k = int(exponent.data)
        if 0 <= k <= _MOST_MULTIPLIED or (k > 0 and not far.show(base > 0)):
            return far.lead_by(far.identity(term, product([base] * k)))
        if k < 0 and not far.show(base > 0):
            equation = far.goal.search.laws["pow"](Normal(far, {}), term)
            return far.lead_by(equation) if equation else None
    if not uses(exponent, X):
        return far.lead_by(equation) if (equation := _split(far, term)) else None
    if far.show(base > 0):
        return far.lead_by(use(exp_log.power_as_exp(base, exponent), need=far.need))
    size = abs(base)
    bound = (
        (1 + size) / 2 if far.show(size < 1) else as_term(1) if far.show(size <= 1) else size + 1
    )
    law = scales.whole_power_within if exponent.sort is INT else scales.power_within
    return far.bounded(use(law(base, exponent, bound), need=far.need))


def _factorial(far: Asymptotics, term: Term) -> Lead:
    """By Stirling's formula, whose error tends to 0."""
    bounds = use(robbins(term.args[0]), need=far.need)
    (below, error), (_, above) = (bound.args for bound in bounds.conclusion.args)
    small = linear(abs(error) <= above, bounds, far.need(below > 0))
    far.leads[error] = far.bounded(small)
    sum_ = exp_log.exp_split(error.args[1], error, log(term))
    size = use(counting.factorial_size(term.args[0]), need=far.need)
    same = linear(equal(term, exp(error.args[1]) * exp(error)), sum_, size, exp_log.exp_log(term))
    far.leads[exp(error)] = far.converging(exp(error))
    return far.lead_by(same)


def _standard_integral(far: Asymptotics, term: Term) -> Lead | None:
    end = term.args[1]
    direction, growth = far.trend(end)
    if not direction:
        return None
    factor = body_at(term, X).args[0]
    if factor.op == "pow":
        known = use(instance("integral-gamma", n=factor.args[1]), need=far.need)
    else:
        known = rules.conjuncts(instance("integral-gauss"))[direction < 0]
    if direction < 0:
        known = filters.along(known, -X)
    known = filters.composed(known, end if direction > 0 else -end, growth)
    if direction < 0:
        same = rules.congruence(body_at(subject(known), X), term)
        known = far.moved(known, use(same, need=linear))
    return Lead(ZERO, far.moved(known, scales.unscaled(term)))


def _normal(far: Asymptotics) -> Normal:
    """Normal forms in which what grows stands apart from what converges, so that it can cancel."""
    laws = far.goal.search.laws

    def law(op: str, normal: Normal, atom: Term) -> Theorem | None:
        if uses(atom, X) and op != "exp" and atom.args[0].op != "exp":
            return None if logarithms(atom) else _split(far, atom)
        found = laws[op](normal, atom)
        return None if found and uses(atom, X) and right_side(found).op == "sqrt" else found

    return Normal(far, {**laws, **{op: partial(law, op) for op in ("log", "sqrt", "exp")}})


def _sharpened(far: Asymptotics, term: Term, lead: Lead) -> Lead:
    if term.op in ("mul", "div", "neg", "pow", "sqrt", "abs"):
        return lead  # its parts have had their turn
    if is_sequence(term):
        scale, theorem = far.lead(replace(term, {N: X}))
        return Lead(replace(scale, {X: N}), filters.composed(theorem, N, filters.unbounded(N)))
    normal = _normal(far)
    field = normal.field(term)
    top, bottom = field.quotient(term)
    if top == 0:  # it is smaller than any scale, and this one is small enough
        same = normal.equate(term / exp(-X), ZERO)
        return Lead(-X, far.moved(far.converges(ZERO), same))
    above, below = (_factored(polynomial, field.atoms) for polynomial in (top, bottom))
    plain = above if bottom == 1 else above / below
    if plain is not term and (plain not in far.leads or far.leads[plain].coefficient is not ZERO):
        return far.lead_by(normal.equate(term, plain))
    # Differentiating should rid the term of its hardest function, so that is left with no factor.
    hardest = max(
        field.atoms, key=lambda a: (a in present(top, field.atoms) and uses(a, X), len(repr(a)))
    )
    by_power = coefficients(top, field.atoms.index(hardest))
    if not uses(factor := term_of(by_power[max(by_power)], field.atoms), X):
        return _by_hospital(far, normal, term)
    far.leads[term / factor] = _by_hospital(far, normal, term / factor)
    return far.lead_by(far.identity(term, term / factor * factor))


def _factored(polynomial: Polynomial, atoms: list[Term]) -> Term:
    constant, factors = polynomial.factor()
    parts = [raised(term_of(factor, atoms), k) for factor, k in factors]
    return product(parts if constant == 1 else [as_term(fraction(constant)), *parts])


def _by_hospital(far: Asymptotics, normal: Normal, term: Term) -> Lead:
    """The scale of a term that vanishes is about X times that of its derivative."""

    def rate(function: Term) -> Theorem:
        known = slope(function, X, X, far.need)
        plain = normal.simplified(value_of(known))
        return filters.revalued(known, normal.equate(value_of(known), plain))

    vanishes, own = far.converges(term), rate(term)
    scale = far.lead(value_of(own)).scale + log(X)
    scale += far.lead(value_of(own) / value_of(rate(exp(scale)))).scale
    model = rate(exp(scale))
    ratio = far.converges(value_of(own) / value_of(model))
    functions = {"F": term, "f": value_of(own), "G": exp(scale), "g": value_of(model)}
    law = instance("limit-hospital", y=value_of(ratio), **functions)
    rates = far.lift(rules.conjoin(own, model, far.need(value_of(model) < 0)))
    return Lead(scale, use(law, rates, vanishes, far.converges(exp(scale)), ratio))
