"""Lemmas on sums, products, minima and maxima of symbolic length, each proved once by induction."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from operator import add

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import AXIOMS, a, i, m, n
from soi_verified.kernel.syntax import between, equal, for_each, if_else, implies, sum_over
from soi_verified.kernel.terms import (
    FOLDS,
    INT,
    Operand,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.expansion import expansion
from soi_verified.prover.logic import at, derive, opened, subterms

b, c = Symbol("b", (INT,)), Symbol("c", (INT,))
j, _SCALAR = variable("j", INT), variable("scalar")


def induct(
    index: Term,
    start: Operand,
    formula: Term,
    base: Callable[[Term], Theorem],
    step: Callable[[Term, Theorem], Theorem],
) -> Theorem:
    """⊢ index ≥ start → formula. `step` gets its goal and the inductive hypothesis."""
    assumption = (index >= start) & formula
    successor = step(substitute(formula, {index: index + 1}), rules.assume(assumption))
    first = base(substitute(formula, {index: start}))
    return rules.induction(index, start, formula, first, rules.discharge(assumption, successor))


def about(lemma: Theorem, fold: Term, more: dict[Term, Operand] | None = None) -> Theorem:
    """Apply a lemma on a(i), for i from m to n, to this fold."""
    index = fresh("i", INT)
    table: dict[Term, Operand] = {m: fold.args[0], n: fold.args[1], a(index): body_at(fold, index)}
    return rules.instantiate(lemma, table | (more or {}))


def limited(fold: Term, first: Operand, last: Operand) -> Term:
    """The same fold between other limits."""
    return Term(fold.op, (first, last, fold.args[2]), fold.data)


def may_be_empty(term: Term) -> bool:
    """Whether this is a fold with a value for no terms: a sum or a product."""
    return term.op in FOLDS and FOLDS[term.op].empty is not None


def empty(total: Term) -> Theorem:
    """⊢ last < first → the sum is 0, or the product 1."""
    return about(AXIOMS[f"{total.op}-empty"], total)


def extended(fold: Term) -> Theorem:
    """The fold with one more term, in terms of this one."""
    return about(AXIOMS[f"{fold.op}-step"], fold)


def single(fold: Term) -> Theorem:
    """⊢ first = last → the fold is its first term."""
    return about(_single(fold.op), fold)


def count(first: Operand, last: Operand) -> Theorem:
    """⊢ first − 1 ≤ last → Σ 1 = last − first + 1."""
    return rules.instantiate(_count(), {m: first, n: last})


def termwise(pointwise: Theorem, op: str = "sum") -> Theorem:
    """From sᵢ ≤ tᵢ (or =) for each i in a range, infer the same of their sums.

    An equation passes to their products too.
    """
    index = fresh("i", INT)
    first, last, relation = opened(pointwise.conclusion, index)
    left, right = relation.args
    fold = bind(op, index, left, first, last)
    lemma = about(_termwise(op, relation.op), fold, {b(index): right})
    return rules.modus_ponens(lemma, pointwise)


def linearity(total: Term) -> Theorem:
    """Multiply out the body of a sum, and take out the factors that do not use its index."""
    index, (first, last, _) = fresh("i", INT), total.args
    body = body_at(total, index)
    expanded = expansion(body, lambda term: index.data in term.symbols)
    combined = combination(index, first, last, [*expanded.items()])
    inside = body_at(combined.conclusion.args[0], index)
    facts = [termwise(derive(for_each(index, first, last, equal(body, inside)))), combined]
    return rules.conjoin(*facts, *([count(first, last)] if as_term(1) in expanded else []))


def combination(
    index: Term, first: Term, last: Term, pieces: Sequence[tuple[Term, Term]]
) -> Theorem:
    """⊢ Σ (c·s + d·t + …) = c·Σ s + d·Σ t + …, for the pieces (s, c), (t, d), …."""
    table: dict[Term, Operand] = {m: first, n: last}
    for position, (body, coefficient) in enumerate(pieces):
        scalar, sequence = _slot(position)
        table |= {scalar: coefficient, sequence(index): body}
    return rules.instantiate(_linear(len(pieces)), table)


def positive(total: Term, strict: bool) -> Theorem:
    """⊢ every term is positive (or non-negative) → so is the fold.

    Unless that holds of no terms too, the conclusion has the premise first ≤ last.
    """
    return about(_positive(total.op, strict), total)


def zero(total: Term) -> Theorem:
    """⊢ Σ 0 = 0, between the limits of this fold."""
    return about(_zero(), total)


def summed(pointwise: Theorem) -> Theorem:
    """`termwise`, with `linearity` on both sides."""
    compared = termwise(pointwise)
    return rules.conjoin(compared, *map(linearity, compared.conclusion.args))


def summed_distance(pointwise: Theorem) -> Theorem:
    """From |sᵢ − tᵢ| ≤ uᵢ for each i in a range, infer |Σ s − Σ t| ≤ Σ u."""
    index = fresh("i", INT)
    first, last, relation = opened(pointwise.conclusion, index)
    (left, right), bound = relation.args[0].args[0].args, relation.args[1]
    total = sum_over(index, first, last, left)
    lemma = about(_summed_distance(), total, {b(index): right, c(index): bound})
    return rules.modus_ponens(lemma, pointwise)


def term_at_most_sum(total: Term, index: Operand) -> Theorem:
    """⊢ every term is non-negative → the index is in range → its term is at most the sum."""
    return about(_term_at_most_sum(), total, {j: index})


def skipping(index: Term, skipped: Term) -> Term:
    """The position that `index` names in a vector from which one position is left out."""
    return if_else(index < skipped, index, index + 1)


def split_off(total: Term, index: Operand) -> Theorem:
    """⊢ the index is in range → the sum is that term, plus the sum `skipping` it."""
    return about(_split_off(), total, {j: index})


def bounds_each(extreme: Term) -> Theorem:
    """⊢ a least (or greatest) value is at most (or least) each term."""
    return about(_bounds_each(extreme.op), extreme)


def attained(extreme: Term) -> Theorem:
    """⊢ first ≤ last → not every term differs from the least (or greatest) value."""
    return about(_attained(extreme.op), extreme)


def by_attainment(
    extreme: Term, goal: Term, prove: Callable[[Term, list[Theorem]], Theorem]
) -> Theorem:
    """⊢ first ≤ last → goal. `prove` may assume that an index attains the extreme value.

    It is called with the formula to prove and the facts to use.
    """
    lemma = attained(extreme)
    nonempty, somewhere = lemma.conclusion.args
    nowhere = rules.discharge(~goal, prove(somewhere.args[0], [rules.assume(~goal)]))
    return derive(implies(nonempty, goal), lemma, nowhere)


def by_unfolding(formula: Term, *more: Callable[[Term], Theorem]) -> Theorem:
    """Prove a formula on sums and products from m to n, for every n, by unfolding each of them.

    `more` gives further facts for the step. A premise on each term passes down from n + 1 to n.
    """
    totals = [term for term in subterms(formula) if may_be_empty(term) and term.args[1] is n]
    if formula.op == "implies" and formula.args[0].op == "forall":
        more = (*more, passed_down)

    def when_empty(goal: Term) -> Theorem:
        return derive(goal, *map(empty, filter(may_be_empty, subterms(goal))))

    def step(goal: Term, hypothesis: Theorem) -> Theorem:
        return derive(goal, hypothesis, *map(extended, totals), *(fact(goal) for fact in more))

    long = induct(n, m - 1, formula, when_empty, step)
    return derive(formula, long, when_empty(implies(n < m, formula)))


def passed_down(goal: Term) -> Theorem:
    """For a goal A(n + 1) → …, where A is universal: ⊢ A(n + 1) → A(n)."""
    longer = goal.args[0]
    index = fresh("i", INT)
    inside = body_at(longer, index).args[1]
    return derive(implies(longer, for_each(index, m, n, inside)))


@cache
def _single(op: str) -> Theorem:
    fold, one = bind(op, i, a(i), m, n), bind(op, i, a(i), m, m)
    facts = [rules.congruence(fold, one)]
    if may_be_empty(fold):
        before, after = limited(fold, m, m - 1), limited(fold, m, m - 1 + 1)
        facts += [empty(before), extended(before)]
        facts += [rules.congruence(one, after), rules.congruence(a(m), a(m - 1 + 1))]
    else:
        facts.append(AXIOMS[f"{op}-one"])
    return derive(implies(equal(m, n), equal(fold, a(m))), *facts)


@cache
def _count() -> Theorem:
    return by_unfolding(implies(m - 1 <= n, equal(sum_over(i, m, n, 1), n - m + 1)))


@cache
def _termwise(op: str, relation: str) -> Theorem:
    each = for_each(i, m, n, Term(relation, (a(i), b(i))))
    totals = Term(relation, [bind(op, i, sequence(i), m, n) for sequence in (a, b)])
    return by_unfolding(implies(each, totals))


@cache
def _positive(op: str, strict: bool) -> Theorem:
    total, order, none = bind(op, i, a(i), m, n), "lt" if strict else "le", FOLDS[op].empty
    each, sign = for_each(i, m, n, Term(order, (0, a(i)))), Term(order, (0, total))
    if none is None:
        premise = rules.assume(each)
        somewhere = by_attainment(total, sign, lambda goal, facts: derive(goal, premise, *facts))
        return rules.discharge(each, somewhere)
    if strict and none == 0:
        return by_unfolding(implies(each, implies(m <= n, sign)), lambda _: empty(total))
    return by_unfolding(implies(each, sign))


@cache
def _zero() -> Theorem:
    return by_unfolding(equal(sum_over(i, m, n, 0), 0))


@cache
def _summed_distance() -> Theorem:
    left, right, bound = (sum_over(i, m, n, sequence(i)) for sequence in (a, b, c))
    each = for_each(i, m, n, abs(a(i) - b(i)) <= c(i))
    return by_unfolding(implies(each, abs(left - right) <= bound))


def _slot(position: int) -> tuple[Term, Symbol]:
    return variable(f"c{position}"), Symbol(f"a{position}", (INT,))


@cache
def _linear(size: int) -> Theorem:
    slots = [_slot(position) for position in range(size)]
    inside = reduce(add, (scalar * sequence(i) for scalar, sequence in slots))
    outside = reduce(add, (scalar * sum_over(i, m, n, sequence(i)) for scalar, sequence in slots))
    formula = equal(sum_over(i, m, n, inside), outside)
    if size == 1:
        return by_unfolding(formula)
    last = {b(i): inside.args[0], a(i): slots[-1][1](i), _SCALAR: slots[-1][0]}
    return derive(formula, _linear(size - 1), rules.instantiate(_one_more(), last))


@cache
def _one_more() -> Theorem:
    both, one, other = (sum_over(i, m, n, t) for t in (b(i) + _SCALAR * a(i), b(i), a(i)))
    return by_unfolding(equal(both, one + _SCALAR * other))


@cache
def _term_at_most_sum() -> Theorem:
    total = sum_over(i, m, n, a(i))
    each = for_each(i, m, n, a(i) >= 0)
    both = implies(each, (total >= 0) & implies(between(m, j, n), a(j) <= total))
    proved = by_unfolding(both, lambda _: rules.congruence(a(j), a(n + 1)))
    return derive(implies(each, implies(between(m, j, n), a(j) <= total)), proved)


@cache
def _split_off() -> Theorem:
    total, rest = sum_over(i, m, n, a(i)), sum_over(i, m, n, a(skipping(i, j)))
    moved = [rules.congruence(a(skipping(n + 1, j)), a(to)) for to in (n + 1, n + 1 + 1)]
    formula = equal(rest, if_else(n < j, total, total + a(n + 1) - a(j)))
    proved = by_unfolding(
        implies(m <= j, formula),
        lambda _: rules.conjoin(*moved, rules.congruence(a(j), a(n + 1))),
    )
    short, short_rest = (substitute(term, {n: n - 1}) for term in (total, rest))
    return derive(
        implies(between(m, j, n), equal(total, a(j) + short_rest)),
        rules.instantiate(proved, {n: n - 1}),
        extended(short),
        rules.congruence(total, substitute(total, {n: n - 1 + 1})),
        rules.congruence(a(j), a(n - 1 + 1)),
    )


@cache
def _bounds_each(op: str) -> Theorem:
    fold = bind(op, i, a(i), m, n)
    formula = implies(between(m, j, n), fold <= a(j) if op == "least" else a(j) <= fold)
    proved = induct(
        n,
        m,
        formula,
        lambda goal: derive(goal, AXIOMS[f"{op}-one"], rules.congruence(a(j), a(m))),
        lambda goal, before: derive(goal, before, extended(fold), rules.congruence(a(j), a(n + 1))),
    )
    return rules.generalize(j, derive(formula, proved))


@cache
def _attained(op: str) -> Theorem:
    fold = bind(op, i, a(i), m, n)
    formula = ~for_each(j, m, n, ~equal(a(j), fold))

    def refute(goal: Term, last: Term, *facts: Theorem) -> Theorem:
        nowhere = rules.assume(goal.args[0])
        return derive(goal, rules.discharge(goal.args[0], at(nowhere, last)), *facts)

    def step(goal: Term, before: Theorem) -> Theorem:
        unchanged = equal(fold, substitute(fold, {n: n + 1}))
        earlier = derive(implies(goal.args[0] & unchanged, formula.args[0]))
        return refute(goal, n + 1, before, extended(fold), earlier)

    return induct(n, m, formula, lambda goal: refute(goal, m, AXIOMS[f"{op}-one"]), step)
