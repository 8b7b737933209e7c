"""Changes of variable: solving an equation, dropping a variable, naming a term, inverting."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import equal, exp, log, sqrt
from soi_verified.kernel.terms import REAL, Sort, Term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import cut, parts, subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import (
    after_rewriting,
    replace,
    rewritten,
    uses,
    variables,
)
from soi_verified.prover.search.sampling import edges


def eliminate(goal: Goal) -> Theorem | None:
    """Solve a hypothesis for one of its variables."""
    for hypothesis in (h for h in goal.hypotheses if h.op == "eq"):
        for x in sorted(variables(hypothesis), key=lambda x: x.sort is not REAL):
            for root in edges([hypothesis], x):
                if solved := goal.context.show(equal(x, root)):
                    return _substituted(goal, x, solved)
    return None


def _substituted(goal: Goal, x: Term, equation: Theorem) -> Theorem:
    facts = [rewritten(fact, {x: equation}) for fact in goal.context.facts.values()]
    return after_rewriting(
        goal.formula, {x: equation}, lambda formula: goal.prove(formula, using=facts, keeping=())
    )


def forget(goal: Goal) -> Theorem | None:
    """Drop a variable that the goal does not use, keeping what its bounds say of the others."""
    for x in variables(*goal.hypotheses):
        if uses(goal.formula, x):
            continue
        own = [h for h in goal.hypotheses if uses(h, x)]
        if not all(h.op in ("lt", "le") and edges([h], x) for h in own):
            continue
        roots, context = edges(own, x), goal.context
        lows = [root for root in roots if context.show(root <= x)]
        highs = [root for root in roots if context.show(x <= root)]
        if any(root not in lows and root not in highs for root in roots):
            continue
        pairs = [(low, high) for low in lows for high in highs if low.symbols or high.symbols]
        facts = [context.show(low < high) or context.need(low <= high) for low, high in pairs]
        others = [h for h in goal.hypotheses if h not in own]
        return goal.prove(goal.formula, using=facts, keeping=others)
    idle = [h for h in goal.hypotheses if not h.symbols and value(h, {})]
    others = [h for h in goal.hypotheses if h not in idle]
    return goal.prove(goal.formula, keeping=others) if idle else None


def unused(goal: Goal, stem: str, sort: Sort = REAL, others: Sequence[Term] = ()) -> Term:
    """A variable whose name is new to the goal."""
    taken = {s.name for term in (goal.formula, *goal.hypotheses, *others) for s in term.symbols}
    while stem in taken:
        stem += "'"
    return variable(stem, sort)


def generalized(
    goal: Goal, names: Mapping[Term, Term], facts: Sequence[Theorem], cost: float = 0
) -> Theorem:
    """Prove the goal from these facts alone, with a variable in place of each of some terms."""
    facts = [part for fact in facts for part in parts(fact)]
    given = [replace(fact.conclusion, names) for fact in facts]
    theorem = goal.prove(replace(goal.formula, names), given=given, keeping=(), cost=cost)
    return cut(rules.instantiate(theorem, {x: term for term, x in names.items()}), *facts)


def changed(
    goal: Goal, equations: Mapping[Term, Theorem], names: Mapping[Term, Term], *facts: Theorem
) -> Theorem:
    """Write some variables with other terms, and give those names. The facts may speak of them."""
    moved = [rewritten(fact, equations) for fact in goal.context.facts.values()]

    def prove(formula: Term) -> Theorem:
        inner = Goal(goal.search, goal.normal, formula, goal.depth)
        return generalized(inner, names, [*facts, *moved], cost=1)

    return after_rewriting(goal.formula, equations, prove)


def name_root(goal: Goal) -> Theorem | None:
    """Put t^k for x, where the goal has a logarithm of x and its k-th root."""
    terms = subterms(goal.formula)
    for x in (x for x in variables(goal.formula) if x.sort is REAL and log(x) in terms):
        for k in range(2, 7):
            root = sqrt(x) if k == 2 else exp(Fraction(1, k) * log(x))
            if root in terms and all(t is root for t in terms if t.op == "exp" and uses(t, x)):
                new = unused(goal, f"{x.data.name}^(1/{k})")
                return changed(
                    goal,
                    {x: goal.context.need(equal(x, root**k))},
                    {root: new},
                    goal.context.need(root > 0),
                )
    return None


def invert(goal: Goal) -> Theorem | None:
    """Bring infinity to zero, by x = 1/t."""
    ops = [term.op for term in subterms(goal.formula) if term.symbols]
    if ops.count("log") < 2 and "atan" not in ops:
        return None
    for x in variables(goal.formula):
        is_new = x.sort is REAL and x not in goal.search.reciprocals
        if is_new and goal.context.show(x > 0) and not goal.context.show(x <= 10**9):
            goal.search.reciprocals.add(new := unused(goal, f"(1/{x.data.name})"))
            with suppress(Stuck):
                same, sign = map(goal.context.need, (equal(x, 1 / (1 / x)), 1 / x > 0))
                return changed(goal, {x: same}, {1 / x: new}, sign)
    return None
