"""Cases that a normal form needs decided, and cuts in the range of a sum or a product."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import between, equal, floor, implies
from soi_verified.kernel.terms import INT, REAL, Operand, Term, body_at, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds, products
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import subterms
from soi_verified.prover.reindexing import joined
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.laws import condition
from soi_verified.prover.search.ranges import Range
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    is_entry,
    linear,
    relations,
    replace,
    rewritten,
    uses,
    variables,
)
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.sums.elimination import COUNTING


def solve_equation(goal: Goal) -> Theorem | None:
    """Put its value for a variable that a hypothesis fixes at a number, or at an integer."""
    for h in (h for h in goal.hypotheses if h.op == "eq" and not any(map(is_entry, subterms(h)))):
        for x, root in ((y, edge) for y in variables(h) for edge in edges([h], y)):
            others = [other for other in goal.hypotheses if other is not h]
            terms = [replace(term, {x: root}) for term in (goal.formula, *others)]
            is_gone = not any(uses(term, x) for term in terms)
            is_plain = root.op == "number" or (is_gone and x.sort is INT)
            is_new = x.sort.holds(root.sort) and terms[0] is not goal.formula
            if is_plain and is_new and (same := goal.context.show(equal(x, root))):
                facts = [rewritten(goal.context.facts[other], {x: same}) for other in others]
                facts += [] if is_gone else [same]
                return after_rewriting(
                    goal.formula, {x: same}, partial(goal.prove, using=facts, keeping=())
                )
    return None


def on_emptiness(goal: Goal, slack: int) -> Theorem | None:
    """Whether there are no terms, if the last limit may be more than `slack` below the first."""
    for first, last, _ in (total.args for total in _totals(goal)):
        if not (goal.context.show(first <= last + slack) or goal.context.show(last < first)):
            none = last + 1 <= first if slack else equal(last + 1, first)
            if not goal.context.show(first <= last):
                return goal.by_cases(first <= last, none)
    return None


def on_binomials(goal: Goal) -> Theorem | None:
    """Whether a binomial coefficient is inside Pascal's triangle."""
    for n, k in (t.args for t in subterms(goal.formula) if t.op == "binomial"):
        if split := _placed(goal, k, 0, n):
            return split
    return None


def on_zero_terms(goal: Goal) -> Theorem | None:
    """A product of non-negative terms is 0, or else they are all positive."""
    for product in (total for total in _totals(goal) if total.op == "product"):
        inside = Range(goal.search, goal.context, product)
        body, show, zero = inside.bodies[0], inside.normal.context.show, equal(product, 0)
        if zero in goal.hypotheses or show(body > 0) or not (weakly := show(body >= 0)):
            continue
        nowhere = apply(products.no_zero_term(product), rules.assume(~zero))
        here = rules.specialize(nowhere, inside.index)
        each = inside.everywhere(linear(body > 0, weakly, here, *inside.facts[:2]))
        vanishing = after_rewriting(
            goal.formula, {product: rules.assume(zero)}, partial(goal.prove, given=[zero])
        )
        cases = (zero, vanishing), (~zero, goal.prove(goal.formula, using=[each]))
        return linear(goal.formula, *(rules.discharge(*case) for case in cases))
    return None


def on_bases(goal: Goal) -> Theorem | None:
    """Whether a real base is 0, if its exponent is an unknown integer."""
    index, show = fresh("i", INT), goal.context.show
    bodies = [body_at(total, index) for total in _totals(goal)]
    powers = [t.args for t in subterms(goal.formula, *bodies) if t.op == "pow"]
    for base in (x for x, k in powers if k.symbols and x.sort is REAL and not uses(x, index)):
        zeros = [equal(x, root) for x in variables(base) for root in edges([base >= 0], x)]
        if len(zeros) == 1 and not (show(~equal(base, 0)) or show(zeros[0])):
            return goal.by_cases(base > 0 if show(base >= 0) else ~equal(base, 0), *zeros)
    return None


def on_order(goal: Goal) -> Theorem | None:
    """Which of two integers is the larger, so that induction can start at the other."""
    counted = (t for t in subterms(goal.formula) if t.op in COUNTING)
    for m, n in combinations(variables(*counted), 2):
        if goal.context.looks_false(m <= n) and goal.context.looks_false(n <= m):
            return goal.by_cases(m <= n, n <= m, cost=1)
    return None


def at_breakpoints(goal: Goal) -> Theorem | None:
    """Cut a range next to an index at which the terms change their form."""
    for total in _totals(goal):
        first, last, _ = total.args
        inside = Range(goal.search, goal.context, total)
        for test, point in _breakpoints(inside):
            if split := _placed(goal, point, first, last):
                return split
            if goal.context.show(between(first, point, last)):
                show, before = inside.normal.context.show, inside.index <= point
                is_uniform = show(implies(before, test)) or show(implies(before, ~test))
                same = _cut(
                    goal, total, *((point, point + 1) if is_uniform else (point - 1, point))
                )
                return after_rewriting(goal.formula, {total: same}, partial(goal.prove, cost=0.5))
    return None


def at_inner_range(goal: Goal) -> Theorem | None:
    """Of two totals of the same terms, write the longer with the shorter."""
    for short, long in permutations(_totals(goal), 2):
        (first, last, body), (start, end, other) = short.args, long.args
        inside = (start <= first) & (first <= last + 1) & (last <= end)
        if (short.op, body) == (long.op, other) and goal.context.show(inside):
            limits = (last, last + 1) if first is start else (first - 1, first)
            same = _cut(goal, long, *limits)
            return after_rewriting(goal.formula, {long: same}, partial(goal.prove, cost=1))
    return None


def _totals(goal: Goal) -> list[Term]:
    return list(filter(folds.may_be_empty, subterms(goal.formula)))


def _cut(goal: Goal, total: Term, end: Term, start: Term) -> Theorem:
    rule = joined(total, end, start)
    return goal.context.detach(rule)


def _placed(goal: Goal, point: Term, low: Operand, high: Term) -> Theorem | None:
    """Cases for an integer below, within and above a range, unless it is known which it is."""
    cases = [between(low, point, high), point + 1 <= low, high + 1 <= point]
    if any(map(goal.context.show, cases)):
        return None
    return goal.by_cases(*(case for case in cases if not goal.context.show(~case)))


def _breakpoints(inside: Range) -> Iterator[tuple[Term, Term]]:
    """Each condition on which the terms turn, with an integer at which it may change."""
    show = inside.normal.context.show
    for term in filter(inside.varies, subterms(inside.bodies[0])):
        tests = [] if (test := condition(term)) is None else relations(test)
        if term.op == "binomial":
            tests = relations(between(0, term.args[1], term.args[0]))
        elif term.op == "pow" and inside.varies(term.args[1]) and show(equal(term.args[0], 0)):
            tests = [term.args[1] > 0]
        for test, root in ((t, edge) for t in tests for edge in edges([t], inside.index)):
            if not (show(test) or show(~test)):
                yield test, root if root.sort is INT else floor(root)
