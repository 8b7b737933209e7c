"""Rid a goal of sums, products and factorials by taking a multiple of a known relation from it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import FOLDS, Term, as_term, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import follows, lemma
from soi_verified.prover.logic import cut, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import has_entries, separated
from soi_verified.prover.search.rewriting import RELATIONS, linear, replace

Bound = tuple[Term, Callable[[], Theorem]]  # and the means to prove it, should it be of use

COUNTING = ("factorial", "binomial")
_ONE = as_term(1)


@lru_cache(maxsize=1 << 14)
def has_totals(term: Term) -> bool:
    return any(t.op in FOLDS or (t.op in COUNTING and t.symbols) for t in subterms(term))


def pieces_of_gap(goal: Goal, relation: Term) -> dict[Term, Term]:
    """Its right side less its left, as a combination of the parts that hold totals."""
    return separated(goal.normal, relation.args[1] - relation.args[0], has_totals)


def needs_it_large(goal: Goal, term: Term) -> bool:
    """Whether the goal, an inequality, seems to rest on a lower bound for this term."""
    smaller = replace(goal.formula, {term: term / 10**30})
    return goal.formula.op != "eq" and goal.context.looks_false(smaller)


def by_relation(goal: Goal, fact: Theorem, cost: float = 1) -> Theorem:
    """Prove what is left when a multiple of the fact has cancelled one part of the goal."""
    if goal.formula.op in RELATIONS and fact.conclusion.op in RELATIONS:
        for scale in dict.fromkeys(_scales(goal, fact.conclusion)):
            with suppress(Stuck):
                return by_multiples(goal, [(scale, fact)], cost)
    raise Stuck


def by_bound(goal: Goal, term: Term, fact: Theorem) -> Theorem:
    """Put for a term what the fact bounds it by, where the goal is monotone in it."""
    (bound,) = (side for side in fact.conclusion.args if side is not term)
    atoms = Field(goal.formula.args, {}).atoms
    around = [atom for atom in atoms if atom is not term and term in subterms(atom)]
    if not around and not any(part.op in FOLDS for part in subterms(bound)):
        return by_relation(goal, fact)
    weaker, show = goal.prove(replace(goal.formula, {term: bound}), cost=1), goal.context.show
    facts = [fact, *filter(None, (show(side > 0) or show(side >= 0) for side in (term, bound)))]
    facts += [goal.prove(atom.args[0] >= 0, cost=1) for atom in around if atom.op == "sqrt"]
    # With names for all that plays no part, the solver sees only how the goal depends on the term.
    sides = [side for side in goal.formula.args if term not in subterms(side)]
    names = {part: fresh("part") for part in (term, bound, *sides) if part.symbols}
    given = [replace(known.conclusion, names) for known in facts]
    given.append(replace(goal.formula, names | {term: names.get(bound, bound)}))
    general = goal.prove(replace(goal.formula, names), given=given, cost=1)
    return cut(rules.instantiate(general, {x: t for t, x in names.items()}), *facts, weaker)


def by_multiples(goal: Goal, multiples: list[tuple[Term, Theorem]], cost: float = 1) -> Theorem:
    """Prove what is left of the goal when these multiples of some relations are taken from it."""
    op, rest, facts, is_strict = goal.formula.op, _gap(goal.formula), [], False
    for scale, fact in multiples:
        known, show = fact.conclusion, goal.context.show
        sign = [] if known.op == "eq" else [show(scale > 0) or goal.context.need(scale >= 0)]
        is_strict |= known.op == "lt" and sign[0].conclusion.op == "lt"
        rest -= scale * known.args[1] - scale * known.args[0]
        facts += [fact, *sign, scaled(*known.args, scale)]
    left = goal.normal.simplified(rest)
    wanted = Term("le" if op == "lt" and is_strict else op, (0, left))
    if not has_entries(wanted) and goal.context.looks_false(wanted):
        raise Stuck
    return linear(
        goal.formula, goal.prove(wanted, cost=cost), goal.normal.equate(rest, left), *facts
    )


def _gap(relation: Term) -> Term:
    return relation.args[1] - relation.args[0]


def _scales(goal: Goal, known: Term) -> Iterator[Term]:
    own, other = pieces_of_gap(goal, goal.formula), pieces_of_gap(goal, known)
    shared = [part for part in own if part in other and part is not _ONE]
    yield from (goal.normal.simplified(own[part] / other[part]) for part in shared)
    yield from [] if shared else [_ONE]


@lemma
def scaled(x: Term, y: Term, c: Term) -> Theorem:
    cases = (
        implies((x <= y) & (c >= 0), c * x <= c * y),
        implies((x < y) & (c > 0), c * x < c * y),
        implies(equal(x, y), equal(c * x, c * y)),
    )
    return follows(all_of(*cases))
