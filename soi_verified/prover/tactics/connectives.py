"""Taking a goal apart at its connectives."""

from contextlib import suppress

from soi_verified.kernel import rules
from soi_verified.kernel.terms import BOOL, Term, body_at, fresh
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.facts import is_opaque
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear


def introduce(goal: Goal) -> Theorem | None:
    formula, args = goal.formula, goal.formula.args
    if formula.op == "and":
        return rules.conjoin(*map(goal.prove, args))
    if formula.op == "implies":
        return rules.discharge(args[0], goal.prove(args[1], given=[args[0]]))
    if formula.op == "forall":
        index = fresh("i", formula.data)
        return rules.generalize(index, goal.prove(body_at(formula, index)))
    if formula.op == "eq" and args[0].sort is BOOL:
        both = [goal.prove(Term("implies", pair)) for pair in (args, args[::-1])]
        return linear(formula, *both)
    if formula.op == "not" and (plain := negation(args[0])) is not formula:
        return linear(formula, goal.prove(plain))
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "not" and (plain := negation(hypothesis.args[0])) is not hypothesis:
            others = [h for h in goal.hypotheses if h is not hypothesis]
            fact = linear(plain, goal.context.facts[hypothesis])
            return goal.prove(formula, using=[fact], keeping=others)
    return None


def alternatives(goal: Goal) -> Theorem | None:
    """Prove one side of a disjunction, or of a ≠, where the other sides fail."""
    formula = goal.formula
    options: list[tuple[Term, list[Term]]]
    if formula.op == "not" and formula.args[0].op == "eq":
        left, right = formula.args[0].args
        options = [(left < right, []), (right < left, [])]
    elif formula.op == "or":
        options = [(a, [negation(b) for b in formula.args if b is not a]) for a in formula.args]
    else:
        return None
    for option, others in options:
        try:
            return linear(formula, goal.prove(Term("implies", (Term("and", others), option))))
        except Stuck:
            continue
    raise Stuck


def contrapositive(goal: Goal) -> Theorem | None:
    """Make a goal of a transcendental hypothesis, if the goal itself is plain algebra."""

    def is_transcendental(formula: Term) -> bool:
        return any(is_opaque(term) and term.symbols for term in subterms(formula))

    if is_transcendental(goal.formula):
        return None
    for h in (h for h in goal.hypotheses if h.op in ("lt", "le") and is_transcendental(h)):
        others, denied = (
            [other for other in goal.hypotheses if other is not h],
            negation(goal.formula),
        )
        with suppress(Stuck):
            broken = goal.prove(negation(h), given=[denied], keeping=others, cost=2)
            return linear(goal.formula, rules.discharge(denied, broken), goal.context.facts[h])
    return None


def negation(formula: Term) -> Term:
    op, args = formula.op, formula.args
    if op in ("lt", "le"):
        return Term("le" if op == "lt" else "lt", args[::-1])
    if op in ("and", "or"):
        return Term("or" if op == "and" else "and", list(map(negation, args)))
    if op == "implies":
        return args[0] & negation(args[1])
    return args[0] if op == "not" else ~formula
