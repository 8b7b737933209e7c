"""Hypotheses on all reals or all points: their instances at the terms in play."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product

from soi_verified.kernel import rules
from soi_verified.kernel.terms import BOOL, INT, POINT, REAL, Term, as_term, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import index_range
from soi_verified.language.write.printing import to_text
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import matches, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, zeros
from soi_verified.prover.search.rewriting import uses, variables
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused

_MOST_INSTANCES = 400
_MOST_FOR_A_SEARCH = 24

Binding = dict[Term, Term]


def by_instances(goal: Goal) -> Theorem | None:
    """First the instances that speak only of what the goal does, and then wider ones."""
    known = goal.context.facts.values()
    universal = [fact for fact in known if _is_unbounded(fact.conclusion)]
    if not universal:
        return None
    ground = [fact for fact in known if fact not in universal]
    in_play = set(_unknowns(goal.formula, *(fact.conclusion for fact in ground)))
    wide = instances(goal, universal)
    narrow = [fact for fact in wide if in_play >= set(_unknowns(fact.conclusion))]
    for chosen in (narrow, wide) if len(narrow) < len(wide) else (narrow,):
        with suppress(Stuck):
            return _as_numbers(goal, [*ground, *chosen])
    extra = [*variables(goal.formula, *goal.hypotheses), as_term(0), as_term(Fraction(1, 2))]
    return _as_numbers(goal, [*ground, *instances(goal, universal, extra)])


def instances(goal: Goal, universal: Sequence[Theorem], more: Sequence[Term] = ()) -> list[Theorem]:
    """Where a term of theirs matches one in play. Other variables take arguments, and `more`."""
    terms = subterms(goal.formula, *goal.hypotheses)
    unknowns = _unknowns(*terms)
    arguments = [a for u in unknowns if u.op == "symbol" for a in u.args]
    values = [*dict.fromkeys([*arguments, *(t for t in terms if t.sort is POINT), *more])]
    found: dict[Term, Theorem] = {}
    for names, schema in (opened for fact in universal for opened in _opened(fact, ())):
        for binding in islice(
            _bindings(names, schema.conclusion, unknowns, values), _MOST_INSTANCES
        ):
            instance = rules.instantiate(schema, binding)
            while instance.conclusion.op == "implies":
                premise = instance.conclusion.args[0]
                if _unknowns(premise) or not (met := goal.context.show(premise)):
                    break
                instance = apply(instance, met)
            found |= {part.conclusion: part for part in parts(instance)}
    return list(found.values())


def _is_unbounded(formula: Term) -> bool:
    return formula.op == "forall" and formula.data is not BOOL and not index_range(formula)


def _unknowns(*terms: Term) -> list[Term]:
    """The values of unknown functions, and the means."""
    kinds = ("symbol", "expectation", "integrable")
    return [term for term in subterms(*terms) if term.op in kinds and term.args]


def _opened(fact: Theorem, names: tuple[Term, ...]) -> Iterator[tuple[tuple[Term, ...], Theorem]]:
    """Its parts without leading quantifiers, each with the variables that it holds for."""
    formula = fact.conclusion
    if _is_unbounded(formula):
        name = fresh("x", formula.data)
        yield from _opened(rules.specialize(fact, name), (*names, name))
    elif formula.op == "and":
        yield from (opened for part in parts(fact) for opened in _opened(part, names))
    elif formula.op == "implies" and any(map(_is_unbounded, subterms(formula.args[1]))):
        for inner, part in _opened(apply(fact, rules.assume(formula.args[0])), names):
            yield inner, rules.discharge(formula.args[0], part)
    else:
        yield tuple(name for name in names if uses(formula, name)), fact


def _bindings(
    names: Sequence[Term], formula: Term, unknowns: Sequence[Term], values: Sequence[Term]
) -> Iterator[Binding]:
    starts: list[Binding] = []
    for pattern, term in product(_unknowns(formula), unknowns):
        binding: Binding = {}
        if matches(pattern, term, names, binding) and binding:
            starts.append(binding)
    for start in (*(s for s in starts if not set(s.values()) <= set(values)), {}):
        free = [name for name in names if name not in start]
        options = [[v for v in values if name.sort.holds(v.sort)] for name in free]
        for chosen in product(*options):
            yield start | dict(zip(free, chosen, strict=True))
    yield from _solved(names, formula, unknowns, values)


def _solved(
    names: Sequence[Term], formula: Term, unknowns: Sequence[Term], values: Sequence[Term]
) -> Iterator[Binding]:
    """Bindings that make a compound argument, such as t·x + (1 − t)·y, one that is in play."""
    reals = [value for value in values if REAL.holds(value.sort)]
    patterns = [p for p in _unknowns(formula) if p.op == "symbol" and p.args[0].args]
    for pattern, term in product(patterns, unknowns):
        if pattern.data == term.data and pattern.args[0].sort in (INT, REAL):
            for name in (name for name in names if name.sort is REAL):
                others = [other for other in names if other is not name]
                for chosen in product(reals, repeat=len(others)):
                    binding = dict(zip(others, chosen, strict=True))
                    if all(x.sort.holds(value.sort) for x, value in binding.items()):
                        gap = substitute(pattern.args[0], binding) - term.args[0]
                        yield from (binding | {name: root} for root in zeros(gap, name))


def _as_numbers(goal: Goal, facts: Sequence[Theorem]) -> Theorem:
    facts = [fact for fact in facts if not _is_unbounded(fact.conclusion)]
    unknowns = _unknowns(goal.formula, *(fact.conclusion for fact in facts))
    if any(term.op != "symbol" for term in unknowns):
        raise Stuck
    same = [
        rules.congruence(one, other)
        for one, other in combinations(unknowns, 2)
        if one.data == other.data and (one.args[0].sort is not POINT or len(unknowns) < 30)
    ]
    if theorem := goal.context.effort.solve(goal.formula, [*facts, *same], 4, strategy="smt"):
        return theorem
    if len(facts) > _MOST_FOR_A_SEARCH:
        raise Stuck
    equations = goal.normal.atom_equations(goal.formula, *(fact.conclusion for fact in facts))
    numeric = [f for f in facts if all(t.sort is not POINT for t in _outside(f.conclusion))]
    names: dict[Term, Term] = {}
    for term in _unknowns(goal.formula, *(f.conclusion for f in (*facts, *equations.values()))):
        if term.data.domain != (INT,):
            names[term] = unused(goal, to_text(term), term.sort, list(names.values()))
    return generalized(goal, names, [*numeric, *equations.values()])


def _outside(term: Term) -> Iterator[Term]:
    """The subterms that are not arguments of an unknown function."""
    yield term
    for argument in () if term.op == "symbol" else term.args:
        yield from _outside(argument)
