"""Inequalities with roots: which of the ways to be rid of them to take."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import equal, implies
from soi_verified.kernel.terms import Term, is_variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import (
    Stuck,
    is_rational,
    is_root,
    total,
)
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import linear, variables
from soi_verified.prover.tactics.polynomial.algebra import cleared, unscaled
from soi_verified.prover.tactics.polynomial.holder import by_holder
from soi_verified.prover.tactics.polynomial.radicals import Radical, Roots, index
from soi_verified.prover.tactics.polynomial.raising import Part, by_raising
from soi_verified.prover.tactics.polynomial.substitution import changed, unused

_MOST_RADICALS = 9


def by_roots(goal: Goal, algebraic: bool) -> Theorem | None:
    """A goal with exp or log is left until their own tactics have had their turn."""
    formula = goal.formula
    if formula.op not in ("lt", "le"):
        return None
    if (is_rational(formula, roots=True) and goal.context.is_algebraic) != algebraic:
        return None
    gap = formula.args[1] - formula.args[0]
    if goal.depth < 0.5 or not any(map(is_root, Field([gap], {}).atoms)):
        return None
    if any(
        h.op == "eq" and is_variable(h.args[0]) and not h.args[1].symbols for h in goal.hypotheses
    ):
        return None  # substitution comes first
    roots = Roots(goal.context, gap)
    field = roots.field(gap)
    p, scale = cleared(goal.context, field, gap)
    radicals = roots.radicals(p, field)

    def by(method: Callable[[Goal, Roots, Sequence[Radical]], Theorem]) -> Theorem:
        proof = method(goal, roots, radicals)
        rest = proof.conclusion.args[1]
        return unscaled(goal, roots.equate(gap, scale * rest), proof)

    if len(radicals) <= 2:
        return by(_exactly)
    plain = [base for base, _ in roots.simple.values() if algebraic and is_variable(base)]
    kinds = {frozenset(p for p in r.exponents.items() if p[0] not in plain) for r in radicals}
    weak = [x for x in variables(gap) if algebraic and not goal.context.show(x > 0)]
    weak = [x for x in weak if goal.context.show(x >= 0)]
    is_holder = algebraic and len(radicals) <= _MOST_RADICALS and gap.symbols
    methods: tuple[
        tuple[object, Callable[[], Theorem]], ...
    ] = (  # exact steps come first, where they are short
        (plain and len(kinds) <= 2, lambda: _renaming(goal, roots)),
        (len(radicals) == 3, lambda: by(_by_squaring)),
        (is_holder and weak, lambda: goal.by_cases(weak[0] > 0, equal(weak[0], 0))),
        (is_holder and not weak, lambda: goal.noting("Hölder's inequality", by(by_holder))),
        (plain and len(kinds) > 2 and not weak, lambda: _renaming(goal, roots)),
        (len(radicals) > 3 >= len(roots.simple), lambda: by(_by_squaring)),
    )
    for applies, method in methods:
        with suppress(Stuck):
            if applies:
                return method()
    raise Stuck


def _exactly(goal: Goal, roots: Roots, radicals: Sequence[Radical]) -> Theorem:
    n, parts = index(radicals), []
    for radical in radicals:
        c, term, power = radical.coefficient, radical.term, radical.power(n)
        sign = apply(_scaled(c, radical.root), goal.context.need(radical.root >= 0))
        parts.append(Part(term, c, power, [sign, roots.equate(term**n, power)]))
    if len(parts) == 2:
        return by_raising(goal, parts, n)
    if not parts:
        return goal.context.need(above_zero(total([]), goal.strict))
    known = goal.prove(above_zero(parts[0].sign, goal.strict), cost=0.5)
    facts = [goal.prove(radicals[0].root > 0, cost=0.5)] if goal.strict else []
    return linear(above_zero(parts[0].term, goal.strict), known, *facts, *parts[0].facts)


def _by_squaring(goal: Goal, roots: Roots, radicals: Sequence[Radical]) -> Theorem:
    """Set the gains against the losses; or, if their signs are not plain, one root against all."""
    if index(radicals) != 2:
        raise Stuck
    one = [r for r in radicals if goal.context.show(r.coefficient >= 0)]
    if not all(r in one or goal.context.show(r.coefficient <= 0) for r in radicals):
        base = next(base for base, _ in roots.simple.values())
        one = [r for r in radicals if base in r.exponents]
    sides = [total([r.term for r in radicals if (r in one) == side]) for side in (True, False)]
    if len(one) == len(radicals):
        return goal.context.need(above_zero(sides[0], goal.strict))
    return by_raising(goal, [Part(side, side, side**2) for side in sides], 2)


def _renaming(goal: Goal, roots: Roots) -> Theorem:
    """Put tⁿ for each variable whose n-th root there is."""
    table = {}
    for root, (x, n) in roots.simple.items():
        if is_variable(x):
            table[x] = unused(goal, f"{x.data.name}^(1/{n})"), n, root
    signs = [
        goal.context.show(root > 0) or goal.context.need(root >= 0) for *_, root in table.values()
    ]
    equations = {x: roots.equate(x, root**n) for x, (_, n, root) in table.items()}
    return changed(goal, equations, {root: t for t, _, root in table.values()}, *signs)


@lemma
def _scaled(c: Term, root: Term) -> Theorem:
    both = implies(c >= 0, c * root >= 0) & implies((c > 0) & (root > 0), c * root > 0)
    return follows(implies(root >= 0, both))
