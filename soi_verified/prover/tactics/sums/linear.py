"""Goals with sums and sequences. Each way ends in a goal about numbers, the sums being unknowns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.syntax import equal
from soi_verified.kernel.terms import (
    BINDERS,
    Term,
    fresh,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import facts_about
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.ranges import Range, facts_on_entries
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    linear,
    relations,
    replace,
    rewrite,
    rewritten,
    right_side,
)
from soi_verified.prover.search.sampling import edges
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused
from soi_verified.prover.tactics.sums.elimination import COUNTING, has_totals

_BRIEFLY = 0.15


def has_folds(goal: Goal) -> bool:
    return any(map(is_unknown, subterms(goal.formula, *goal.hypotheses)))


def as_numbers(
    goal: Goal,
    facts: Sequence[Theorem] = (),
    names: Mapping[Term, Term] | None = None,
    changes: Mapping[Term, Theorem] | None = None,
) -> Theorem:
    """Normalise, add the signs of the sums, and put a variable for each sum and entry.

    `changes` are equations that rewrite normal sums once more.
    """
    facts = [*(f for f in goal.context.facts.values() if f.conclusion.op != "forall"), *facts]
    radicands = [t.args[0] for t in subterms(goal.formula, *goal.hypotheses) if t.op == "sqrt"]
    # That a norm's sum is not negative no longer shows once it is multiplied out.
    facts += filter(None, (goal.context.show(x >= 0) for x in radicands if x.op == "sum"))
    equations = (
        {} if names else goal.normal.atom_equations(goal.formula, *(f.conclusion for f in facts))
    )
    if changes:
        equations = {
            **changes,
            **{atom: _rewritten_side(e, changes) for atom, e in equations.items()},
        }
    facts = [rewritten(fact, equations) for fact in facts]

    def prove(formula: Term) -> Theorem:
        terms = [formula, *(fact.conclusion for fact in facts)]
        known = [*facts, *facts_on_entries(goal.search, goal.context, terms)]
        unknowns = [t for t in subterms(formula, *(f.conclusion for f in known)) if is_unknown(t)]
        known += facts_about([t for t in unknowns if t.op in COUNTING], 1)
        known += [
            rules.congruence(one, other)
            for one, other in combinations(unknowns, 2)
            if one.op == "symbol" and one.data == other.data and _may_coincide(goal, one, other)
        ]
        table = dict(names or {})
        for term in (term for term in unknowns if term not in table):
            # The indices of two sums can print alike.
            table[term] = unused(goal, to_text(term), term.sort, list(table.values()))
        return generalized(goal.about(formula), table, known)

    return after_rewriting(goal.formula, equations, prove)


def signs_of_bounds(goal: Goal) -> Theorem | None:
    """What bounds a sum of non-negative terms is not negative, which normal forms need to know."""
    for h in goal.hypotheses:
        for total, bound in (pair for like in sums(h) for pair in fixed_sums(h, like)):
            sign, show = bound >= 0, goal.context.show
            is_new = bound.symbols and not has_totals(bound) and not show(sign)
            if is_new and (known := show((total >= 0) & (total <= bound))):
                return goal.prove(goal.formula, using=[linear(sign, known)])
    return None


def at_once(goal: Goal) -> Theorem | None:
    """`as_numbers`, but only briefly if totals are left, for then it is seldom enough."""
    gaps = (relation.args[1] - relation.args[0] for relation in relations(goal.formula))
    if not any(has_totals(goal.normal.simplified(gap)) for gap in gaps):
        return as_numbers(goal)
    with goal.context.effort.at_most(_BRIEFLY * goal.context.effort.stamina):
        return as_numbers(Goal(goal.search, goal.normal, goal.formula, 0))
    raise Stuck


def field_of_gap(goal: Goal) -> tuple[Field, Polynomial, Polynomial]:
    """The goal's right side less its left, as a quotient of polynomials in its sums.

    Sums on one range stay whole, if their normal form would take terms from its ends.
    """
    gap, totals = goal.formula.args[1] - goal.formula.args[0], sums(goal.formula)
    field, limits = goal.normal.field(gap), {total.args[:2] for total in totals}
    if len(limits) == 1 and limits != {total.args[:2] for total in sums(*field.atoms)}:
        field = Field([gap], {})
    return field, *field.quotient(gap)


def ranges(goal: Goal, normal_too: bool = False) -> Iterator[Range]:
    """A `Range` for each pair of limits among the sums of the goal and the hypotheses."""
    terms = [goal.formula, *goal.hypotheses]
    if normal_too:
        terms += map(right_side, goal.normal.atom_equations(*terms).values())
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for total in sums(*terms):
        groups.setdefault(total.args[:2], []).append(total)
    return (Range(goal.search, goal.context, *group) for group in groups.values())


def _rewritten_side(equation: Theorem, equations: Mapping[Term, Theorem]) -> Theorem:
    """From ⊢ s = t, infer that s is what the equations make of t."""
    if (step := rewrite(right_side(equation), equations)) is None:
        return equation
    return linear(equal(equation.conclusion.args[0], right_side(step)), equation, step)


def _may_coincide(goal: Goal, one: Term, other: Term) -> bool:
    distance = goal.normal.simplified(one.args[0] - other.args[0])
    return distance.op != "number" or bool(distance.data == 0)


def is_unknown(term: Term) -> bool:
    counted = term.op in COUNTING and bool(term.symbols)
    return counted or term.op in BINDERS or (term.op == "symbol" and bool(term.args))


def sums(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op == "sum"]


def fixed_sums(hypothesis: Term, like: Term) -> Iterator[tuple[Term, Term]]:
    """A sum that the hypothesis fixes or bounds, and its value."""
    name = fresh("total")
    for total in sums(hypothesis) if hypothesis.op in ("eq", "le") else ():
        if total.args[:2] == like.args[:2]:
            yield from ((total, c) for c in edges([replace(hypothesis, {total: name})], name))
