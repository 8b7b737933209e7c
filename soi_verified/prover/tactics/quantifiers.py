"""Hypotheses on all reals or all points: their instances at the terms in play."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product, starmap

from soi_verified.kernel import rules
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.terms import (
    BOOL,
    INT,
    POINT,
    REAL,
    KernelError,
    Term,
    as_term,
    fresh,
    substitute,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import index_range
from soi_verified.language.write.printing import to_text
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import matches, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, zeros
from soi_verified.prover.search.rewriting import relations, replace, rewritten, uses, variables
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused

_MOST_INSTANCES = 400
_MOST_PAIRED = 8
_MOST_FOR_A_SEARCH = 24

Binding = dict[Term, Term]


def by_instances(goal: Goal) -> Theorem | None:
    """First the instances that speak only of what the goal does, and then wider ones."""
    known = goal.context.facts.values()
    universal = [fact for fact in known if _is_unbounded(fact.conclusion)]
    if not universal:
        return None
    ground = [fact for fact in known if fact not in universal]
    in_play = _unknowns(goal.formula, *(fact.conclusion for fact in ground))
    wide = instances(goal, universal)
    narrow = [fact for fact in wide if set(in_play) >= set(_unknowns(fact.conclusion))]

    def choices() -> Iterator[Sequence[Theorem]]:
        yield narrow
        if len(narrow) < len(wide):
            yield wide
        for value in dict.fromkeys(_further(goal, universal, in_play)):
            yield instances(goal, universal, [value])

    for chosen in choices():
        with suppress(Stuck):
            return _as_numbers(goal, [*ground, *chosen], in_play)
    return None


def instances(goal: Goal, universal: Sequence[Theorem], more: Sequence[Term] = ()) -> list[Theorem]:
    """Where a term of theirs is one in play, or an argument is one in play or among `more`."""
    terms = subterms(goal.formula, *goal.hypotheses)
    unknowns = _unknowns(*terms)
    values = [
        *dict.fromkeys([*_arguments(unknowns), *(t for t in terms if t.sort is POINT), *more])
    ]
    found: dict[Term, Theorem] = {}
    for names, schema in (opened for fact in universal for opened in _opened(fact, ())):
        bindings = _bindings(names, schema.conclusion, unknowns, values, more)
        for binding in islice(bindings, _MOST_INSTANCES):
            instance = rules.instantiate(schema, binding)
            while instance.conclusion.op == "implies":
                premise = instance.conclusion.args[0]
                if _unknowns(premise) or not (met := goal.context.show(premise)):
                    break
                instance = apply(instance, met)
            instance = rewritten(instance, dict(_renamings(goal, instance.conclusion, unknowns)))
            found |= {part.conclusion: part for part in parts(instance)}
    return list(found.values())


def _renamings(goal: Goal, formula: Term, known: Sequence[Term]) -> Iterator[tuple[Term, Theorem]]:
    """Equations between its values of functions and known ones, whose arguments are the same."""
    for new, old in product((t for t in _unknowns(formula) if t not in known), known):
        if new.op == "symbol" and new.data == old.data and POINT not in new.data.domain:
            with suppress(Stuck, KernelError):
                pairs = [(s, t) for s, t in zip(new.args, old.args, strict=True) if s is not t]
                yield new, apply(rules.congruence(new, old), *starmap(goal.normal.equate, pairs))


def _further(goal: Goal, universal: Sequence[Theorem], in_play: Sequence[Term]) -> Iterator[Term]:
    """Values worth a try: those at which a hypothesis says the most, and then plain ones."""
    for names, schema in (opened for fact in universal for opened in _opened(fact, ())):
        for name, relation in product(names, relations(schema.conclusion)):
            for binding in _assignments([x for x in names if x is not name], _arguments(in_play)):
                with suppress(KernelError):
                    gap = substitute(relation.args[1] - relation.args[0], binding)
                    level = {term: as_term(0) for term in _unknowns(gap) if uses(term, name)}
                    yield from zeros(derivative(replace(gap, level), name), name)
    yield from (x for x in variables(goal.formula, *goal.hypotheses) if x.sort is not BOOL)
    yield from (as_term(0), as_term(1), as_term(Fraction(1, 2)))


def _arguments(unknowns: Sequence[Term]) -> list[Term]:
    return [*dict.fromkeys(a for term in unknowns if term.op == "symbol" for a in term.args)]


def _assignments(names: Sequence[Term], values: Sequence[Term]) -> Iterator[Binding]:
    options = [[value for value in values if name.sort.holds(value.sort)] for name in names]
    return (dict(zip(names, chosen, strict=True)) for chosen in product(*options))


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
    names: Sequence[Term],
    formula: Term,
    unknowns: Sequence[Term],
    values: Sequence[Term],
    more: Sequence[Term],
) -> Iterator[Binding]:
    patterns = _unknowns(formula)
    bare = [name for name in names if name in _arguments(patterns) or name.sort is POINT]
    hidden = [name for name in names if name not in bare]
    for binding in _assignments(bare, values):
        yield from (binding | rest for rest in _assignments(hidden, more))
    for pattern, term in product(patterns, unknowns):
        start: Binding = {}
        if matches(pattern, term, names, start) and not set(start.values()) <= set(values):
            others = [name for name in names if name not in start]
            yield from (start | rest for rest in _assignments(others, values))
        if pattern.op == "symbol" and pattern.data == term.data and pattern.args[0].args:
            # Solve for a name, as t in t·x + (1 − t)·y, so that the argument is one in play.
            for name in (
                x for x in hidden or bare if x.sort is REAL and pattern.args[0].sort is REAL
            ):
                for binding in _assignments([x for x in names if x is not name], values):
                    gap = substitute(pattern.args[0], binding) - term.args[0]
                    yield from (binding | {name: root} for root in zeros(gap, name))


def _as_numbers(goal: Goal, facts: Sequence[Theorem], in_play: Sequence[Term]) -> Theorem:
    facts = [fact for fact in facts if not _is_unbounded(fact.conclusion)]
    unknowns = _unknowns(goal.formula, *(fact.conclusion for fact in facts))
    if any(term.op != "symbol" for term in unknowns):
        raise Stuck
    pairs = combinations(unknowns if len(unknowns) <= _MOST_PAIRED else in_play, 2)
    same = [rules.congruence(one, other) for one, other in pairs if one.data == other.data]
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
