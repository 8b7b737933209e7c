"""Logarithms that turn products into sums, and squares that turn norms into sums."""

from functools import partial
from itertools import permutations

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import all_of, equal, exp, implies, log, sqrt
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log, products
from soi_verified.prover.expansion import expansion
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import (
    RELATIONS,
    after_rewriting,
    linear,
    rewritten,
    right_side,
)
from soi_verified.prover.tactics.sums.elimination import COUNTING, has_totals, pieces_of_gap


def by_logarithms(goal: Goal) -> Theorem | None:
    """For a goal whose normal form compares two positive monomials."""
    formula, normal = goal.formula, goal.normal
    if formula.op not in ("lt", "le") or not any(
        t.op in ("product", *COUNTING) for t in subterms(formula)
    ):
        return None
    sides = [c * part for part, c in pieces_of_gap(goal, formula).items()]
    if len(sides) != 2 or not any(map(_is_multiplicative, normal.field(*sides).atoms)):
        return None
    for small, large in ((-sides[0], sides[1]), (-sides[1], sides[0])):
        if positive := goal.context.show((small > 0) & (large > 0)):
            gap = log(large) - log(small)
            simple = normal.simplified(gap)
            facts = [
                goal.prove(Term(formula.op, (0, simple)), cost=0.5),
                normal.equate(gap, simple),
            ]
            facts.append(normal.equate(formula.args[1] - formula.args[0], large - small))
            return linear(formula, positive, exp_log.log_monotone(small, large), *facts)
    return None


def logarithm_of_hypothesis(goal: Goal) -> Theorem | None:
    """What a hypothesis says of a product of positive terms, it says of a sum of logarithms."""
    for h in (h for h in goal.hypotheses if h.op in RELATIONS):
        for product in (side for side in h.args if side.op == "product"):
            inside = Range(goal.search, goal.context, product)
            each = inside.everywhere(inside.normal.context.need(inside.bodies[0] > 0))
            same = apply(products.as_exponential(product), each)
            total = right_side(same).args[0]
            logs = [total if side is product else log(side) for side in h.args]
            facts = [same, exp_log.log_exp(total), rules.congruence(log(product), log(exp(total)))]
            facts += [goal.context.facts[h], goal.context.need(all_of(*(x > 0 for x in h.args)))]
            fact = linear(Term(h.op, logs), *facts, exp_log.log_monotone(*h.args))
            others = [other for other in goal.hypotheses if other is not h]
            return goal.prove(goal.formula, using=[fact], keeping=others)
    return None


def _is_multiplicative(atom: Term) -> bool:
    return atom.op == "factorial" or (atom.op == "exp" and has_totals(atom))


def squares_of_roots(goal: Goal) -> Theorem | None:
    equations = {}
    for term in subterms(goal.formula, *goal.hypotheses):
        root, other = term.args if term.op in ("pow", "mul") else (term, None)
        is_square = other is (as_term(2) if term.op == "pow" else root)
        if is_square and _is_root(root) and (sign := goal.context.show(root.args[0] >= 0)):
            equations[term] = linear(equal(term, root.args[0]), _squared(root.args[0]), sign)
    if not equations:
        return None
    facts = [rewritten(fact, equations) for fact in goal.context.facts.values()]
    return after_rewriting(goal.formula, equations, partial(goal.prove, using=facts, keeping=()))


def by_squaring(goal: Goal) -> Theorem | None:
    """Square both sides, if each is a multiple of one root of a sum, or has none."""
    if goal.formula.op != "le":
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    pieces = expansion(gap, lambda term: any(map(_is_root, subterms(term))))
    for (root, c), (other, d) in permutations(pieces.items()) if len(pieces) == 2 else ():
        if _is_root(root):
            is_larger = goal.context.show(c > 0)
            if is_larger and _is_root(other):
                continue
            rule = (_root_above if is_larger else _root_below)(c, root.args[0], d, other)
            known = apply(rule, goal.prove(rule.conclusion.args[0], cost=1))
            return linear(goal.formula, known, goal.normal.equate(gap, c * root + d * other))
    return None


def _is_root(term: Term) -> bool:
    return term.op == "sqrt" and has_totals(term)


@lemma
def _squared(x: Term) -> Theorem:
    return follows(implies(x >= 0, equal(sqrt(x) ** 2, x) & equal(sqrt(x) * sqrt(x), x)))


@lemma
def _root_below(c: Term, x: Term, d: Term, y: Term) -> Theorem:
    premise = all_of(x >= 0, d * y >= 0, c**2 * x <= d**2 * y**2)
    return follows(implies(premise, c * sqrt(x) + d * y >= 0))


@lemma
def _root_above(c: Term, x: Term, d: Term, y: Term) -> Theorem:
    return follows(implies((c > 0) & (d**2 * y**2 <= c**2 * x), c * sqrt(x) + d * y >= 0))
