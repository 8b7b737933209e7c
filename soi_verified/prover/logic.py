"""Routine logic: take a goal apart, instantiate the universal facts, and call the solver."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from soi_verified.kernel import rules
from soi_verified.kernel.rules import NotProved
from soi_verified.kernel.smtlib import SEEN_INTO
from soi_verified.kernel.syntax import all_of, between
from soi_verified.kernel.terms import BINDERS, POINT, Operand, Term, body_at, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.functions import FUNCTIONS
from soi_verified.prover.lemma import follows

_MATCHING_ROUNDS = 3
_UNSEEN = {"symbol", *BINDERS, *(FUNCTIONS.keys() - SEEN_INTO)}


def derive(goal: Term, *facts: Theorem, context: Sequence[Theorem] = ()) -> Theorem:
    """Prove a goal from the facts, and from those in the context that speak of the same things."""
    facts = tuple(part for fact in facts for part in parts(fact))
    context = [part for fact in context for part in parts(fact)]
    known = {fact.conclusion: fact for fact in (*context, *facts)}
    if goal in known:
        return known[goal]
    if goal.op == "forall":
        index = fresh("i", goal.data)
        inner = derive(body_at(goal, index), *facts, context=context)
        return rules.generalize(index, inner)
    if goal.op == "implies" and _is_quantified(goal):
        premise, conclusion = goal.args
        inner = derive(conclusion, *facts, rules.assume(premise), context=context)
        return rules.discharge(premise, inner)
    if goal.op == "and" and len(goal.args) != 1:
        proved = (derive(part, *facts, context=context) for part in goal.args)
        return rules.conjoin(*proved)
    near = _gather(goal, facts, context)
    try:
        return follows(goal, *near)
    except NotProved as failure:
        # Few facts keep a leaf easy, so those that are only related to them come second.
        related = _gather(goal, (*facts, *near), context)
        if failure.status != "sat" or len(related) == len(near):
            raise
    return follows(goal, *related)


def detach(implication: Theorem, *facts: Theorem, context: Sequence[Theorem] = ()) -> Theorem:
    """From A → B and facts that give A, infer B."""
    premise = derive(implication.conclusion.args[0], *facts, context=context)
    return rules.modus_ponens(implication, premise)


def cut(theorem: Theorem, *proofs: Theorem) -> Theorem:
    """Remove the hypotheses that these proofs establish."""
    for proof in proofs:
        if proof.conclusion in theorem.hypotheses:
            theorem = rules.modus_ponens(rules.discharge(proof.conclusion, theorem), proof)
    return theorem


def discharge_all(formulas: Sequence[Term], theorem: Theorem) -> Theorem:
    """From Γ ⊢ B, infer Γ − {A₁, A₂, …} ⊢ A₁ ∧ A₂ ∧ … → B."""
    together = all_of(*formulas)
    if len(formulas) > 1:
        theorem = cut(theorem, *rules.conjuncts(rules.assume(together)))
    return rules.discharge(together, theorem)


def over_range(index: Term, first: Operand, last: Operand, theorem: Theorem) -> Theorem:
    """From first ≤ i ≤ last ⊢ A(i), infer that A holds for each such i."""
    return rules.generalize(index, rules.discharge(between(first, index, last), theorem))


def opened(binder: Term, index: Term) -> tuple[Term, Term, Term]:
    """The first index, the last, and the body of a fold or of a `for_each`."""
    body = body_at(binder, index)
    if binder.op != "forall":
        return binder.args[0], binder.args[1], body
    (low, high), body = body.args[0].args, body.args[1]
    return low.args[0], high.args[1], body


def at(theorem: Theorem, *values: Operand) -> Theorem:
    """Specialise the leading quantifiers, passing over the ranges between them."""
    if not values:
        return theorem
    if theorem.conclusion.op == "implies":
        premise = theorem.conclusion.args[0]
        inner = rules.modus_ponens(theorem, rules.assume(premise))
        return rules.discharge(premise, at(inner, *values))
    return at(rules.specialize(theorem, values[0]), *values[1:])


@lru_cache(maxsize=4096)
def parts(theorem: Theorem) -> tuple[Theorem, ...]:
    """Split a conjunction, however it is nested."""
    if theorem.conclusion.op != "and":
        return (theorem,)
    return tuple(part for conjunct in rules.conjuncts(theorem) for part in parts(conjunct))


def subterms(*roots: Term) -> list[Term]:
    """The subterms outside the bodies of binders, each once, in a fixed order."""
    seen: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in seen:
            seen[term] = None
            for argument in term.args[:-1] if term.op in BINDERS else term.args:
                visit(argument)

    for root in roots:
        visit(root)
    return list(seen)


def _is_quantified(formula: Term) -> bool:
    """Whether taking this goal apart reaches a quantifier."""
    if formula.op == "implies":
        return formula.args[0].op == "forall" or _is_quantified(formula.args[1])
    return formula.op == "forall" or (
        formula.op == "and" and any(map(_is_quantified, formula.args))
    )


def _gather(goal: Term, facts: Sequence[Theorem], context: Sequence[Theorem]) -> list[Theorem]:
    """The facts, instances of the universal ones at the terms in play, and relevant context."""
    chosen = {fact.conclusion: fact for fact in facts}
    schemas = [schema for fact in (*facts, *context) for schema in _schemas(fact)]
    for _ in range(_MATCHING_ROUNDS):
        in_play = subterms(goal, *chosen)
        count = len(chosen)
        for variables, theorem in schemas:
            for binding in _bindings(variables, theorem.conclusion, in_play):
                instance = rules.instantiate(theorem, binding)
                chosen.setdefault(instance.conclusion, instance)
        if len(chosen) == count:
            break
    ground = {formula: fact for formula, fact in chosen.items() if formula.op != "forall"}
    atoms = set(filter(_is_atom, subterms(goal, *ground)))
    for known in (*facts, *context):
        if not atoms.isdisjoint(subterms(known.conclusion)):
            ground.setdefault(known.conclusion, known)
    return list(ground.values())


def _is_atom(term: Term) -> bool:
    same_point = term.op == "eq" and term.args[0].sort is POINT
    opaque_power = term.op == "pow" and term.args[1].op != "number"
    return same_point or opaque_power or term.op in _UNSEEN


@lru_cache(maxsize=4096)
def _schemas(theorem: Theorem) -> list[tuple[tuple[Term, ...], Theorem]]:
    """The quantifier-free parts of a universal fact, each with its variables."""
    formula = theorem.conclusion
    if not _is_quantified(formula):
        return []
    return [schema for schema in _open(theorem, ()) if schema[0]]


def _open(
    theorem: Theorem, variables: tuple[Term, ...]
) -> Iterator[tuple[tuple[Term, ...], Theorem]]:
    formula = theorem.conclusion
    if formula.op == "forall":
        index = fresh("i", formula.data)
        yield from _open(rules.specialize(theorem, index), (*variables, index))
    elif formula.op == "and" and _is_quantified(formula):
        for part in rules.conjuncts(theorem):
            yield from _open(part, variables)
    elif formula.op == "implies" and _is_quantified(formula.args[1]):
        inner = rules.modus_ponens(theorem, rules.assume(formula.args[0]))
        for names, schema in _open(inner, variables):
            yield names, rules.discharge(formula.args[0], schema)
    else:
        yield variables, theorem


def _bindings(
    variables: Sequence[Term], formula: Term, terms: Iterable[Term]
) -> Iterator[dict[Term, Term]]:
    """Match each atom that holds all the variables against each of the terms."""
    symbols = {variable.data for variable in variables}
    triggers = [t for t in subterms(formula) if _is_atom(t) and t.args and symbols <= t.symbols]
    for term in terms:
        for trigger in triggers:
            binding: dict[Term, Term] = {}
            if matches(trigger, term, variables, binding):
                yield binding


def matches(
    pattern: Term, term: Term, variables: Sequence[Term], binding: dict[Term, Term]
) -> bool:
    if pattern in variables:
        fits = not term.loose and pattern.sort.holds(term.sort)
        return fits and binding.setdefault(pattern, term) is term
    if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return False
    return all(
        matches(p, t, variables, binding) for p, t in zip(pattern.args, term.args, strict=True)
    )
