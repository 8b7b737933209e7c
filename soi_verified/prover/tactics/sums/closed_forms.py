"""Sums in closed form: the terms telescope, once a multiple of a known sum's is taken from them.

The known sum is a binomial expansion, or, in an induction, the sum of the hypothesis (the method
of Wilf and Zeilberger).
"""

from collections.abc import Iterator
from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import equal, exp, log
from soi_verified.kernel.terms import KernelError, Term, as_term, body_at, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import counting, folds, powers
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import subterms
from soi_verified.prover.reindexing import telescoped
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, coefficients, quotient_term, term_of
from soi_verified.prover.search.ranges import Range, separated
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    is_entry,
    linear,
    rewrite,
    right_side,
    uses,
)
from soi_verified.prover.tactics.sums.elimination import COUNTING
from soi_verified.prover.tactics.sums.gosper import certificate
from soi_verified.prover.tactics.sums.linear import sums

_ZERO = as_term(0)


def by_closed_forms(goal: Goal) -> Theorem | None:
    equations = {}
    for total in (t for t in sums(goal.formula) if not is_entry(t)):
        with suppress(Stuck, KernelError):
            equations[total] = _closed_form(goal, total)
    return after_rewriting(goal.formula, equations, goal.prove) if equations else None


def _closed_form(goal: Goal, total: Term) -> Theorem:
    for x, y, n in expansions(goal, total):
        with suppress(Stuck):
            known = apply(counting.binomial_theorem(x, y, n), goal.context.need(n >= 0))
            return in_terms_of(goal, total, known)
    return in_terms_of(goal, total, folds.zero(total))


def expansions(goal: Goal, total: Term) -> Iterator[tuple[Term, Term, Term]]:
    """x, y and n, such that the terms of the sum grow like those of (x + y)ⁿ."""
    index = Range(goal.search, goal.context, total).index
    body = body_at(total, index)
    parts = subterms(body)
    tops = (p.args[0] for p in parts if p.op in COUNTING and not uses(p.args[0], index))
    varying = [p.args[0] for p in parts if p.op == "pow" and uses(p.args[1], index)]
    for n in dict.fromkeys(tops):
        nonzero = (~equal(base, 0) for base in varying if not uses(base, index))
        normal = goal.assuming(index >= 0, index + 1 <= n, *nonzero).normal
        ratio = substitute(body, {index: index + 1}) / body
        field = normal.field(ratio, index)
        top, bottom = (coefficients(p, field.atoms.index(index)) for p in field.quotient(ratio))
        if top and max(top) == max(bottom):
            x, y = -top[max(top)], bottom[max(top)]
            x, y = x / x.gcd(y), y / x.gcd(y)
            sign = 1 if goal.context.looks_false(term_of(y, field.atoms) <= 0) else -1
            x, y = (quotient_term(sign * p, field.one, field.atoms) for p in (x, y))
            if not uses(x + y, index):
                yield x, y, n


def in_terms_of(goal: Goal, total: Term, known: Theorem) -> Theorem:
    """⊢ total = c·value + r, with no sum in c or r, from ⊢ another sum = value."""
    other, value = known.conclusion.args
    inside = Range(goal.search, goal.context, total, other)
    body, model = inside.bodies
    scale = _ZERO if model is _ZERO else inside.normal.simplified(body / model)
    if scale is _ZERO or inside.varies(scale):
        scale, same = _telescoping(goal, total, other)
    else:
        same = inside.combined(body, {model: scale})
    rest = goal.normal.simplified(right_side(same) - scale * other)
    if sums(rest):
        raise Stuck
    facts = [goal.normal.equate(right_side(same), scale * other + rest), known]
    facts += [rules.congruence(scale * other, scale * value)]
    return linear(equal(total, scale * value + rest), same, *facts)


def _telescoping(goal: Goal, total: Term, other: Term) -> tuple[Term, Theorem]:
    """c, and ⊢ total = c·Σ other's terms + …. The last is left out: a certificate may end there."""
    first, last, _ = total.args
    short = folds.limited(total, first, last - 1)
    some = goal.context.need(first <= last)
    inside, wide = (Range(goal.search, goal.context, t, other) for t in (short, total))
    (body, model), normal = inside.bodies, inside.normal
    roots = _roots_as_powers(inside)
    body = right_side(roots) if roots else body

    def is_irrational(term: Term) -> bool:
        atoms = Field([term], {}).atoms
        return any(inside.varies(atom) and atom is not inside.index for atom in atoms)

    scale = primitive = _ZERO
    for shape, rational in separated(wide.normal, body, is_irrational).items():
        term = rational * shape
        ratio = normal.simplified(substitute(term, {inside.index: inside.index + 1}) / term)
        likeness = normal.simplified(model / term)
        likeness = _ZERO if is_irrational(likeness) else likeness
        if is_irrational(ratio) or not (found := certificate(inside.index, ratio, likeness)):
            raise Stuck
        scale, primitive = scale + found[0], primitive + wide.normal.simplified(found[1] * term)
    scale = normal.simplified(scale)
    rule = telescoped(short, scale, other, inside.total(primitive))
    rule = apply(rule, linear(rule.conclusion.args[0], some))
    wanted = body_at(rule.conclusion.args[0], inside.index).args[1]
    each = linear(wanted, normal.equate(body, wanted.args[1]), *filter(None, [roots]))
    same, step = apply(rule, inside.everywhere(each)), folds.extended(short)
    whole = rules.congruence(total, step.conclusion.args[1].args[0])
    value = right_side(same) + body_at(total, last - 1 + 1)
    return scale, linear(equal(total, value), same, step, whole, some)


def _roots_as_powers(inside: Range) -> Theorem | None:
    """The normal form sees that a root of a power is a power only once it is an exponential."""
    equations = {}
    for root in (t for t in subterms(inside.bodies[0]) if t.op == "sqrt" and inside.varies(t)):
        x = root.args[0]
        if positive := inside.normal.context.show(x > 0):
            equations[root] = linear(equal(root, exp(log(x) / 2)), powers.half_log(x), positive)
    return rewrite(inside.bodies[0], equations)
