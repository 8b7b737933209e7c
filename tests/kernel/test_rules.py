"""Hostile tests: each rule does what it says, and refuses what would be unsound."""

import copy
import pickle
from fractions import Fraction
from types import SimpleNamespace

import pytest

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import AXIOMS
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.syntax import (
    FALSE,
    TRUE,
    all_of,
    equal,
    exp,
    floor,
    forall,
    implies,
    least_over,
    log,
    sqrt,
    sum_over,
)
from soi_verified.kernel.terms import BOOL, INT, POINT, KernelError, Symbol, as_term, variable
from soi_verified.kernel.theorem import Theorem

x, y = variable("x"), variable("y")
i, m, n = (variable(name, INT) for name in "imn")
A, B = variable("A", BOOL), variable("B", BOOL)
a = Symbol("a", (INT,))


def solve(goal, *facts, **options):
    return rules.arithmetic(goal, facts, seconds=60, **options)


def sequent(theorem):
    return set(theorem.hypotheses), theorem.conclusion


@pytest.mark.parametrize("integers", [False, True])
@pytest.mark.parametrize(
    "goal",
    [
        FALSE,
        equal(x / x, 1),
        equal(as_term(1) / 0, 0),
        equal(x / 0, y / 0),
        equal(sqrt(x) ** 2, x),
        sqrt(x) >= 0,
        implies(equal(sqrt(x), y), x >= 0),
        equal(exp(log(x)), x),
        exp(x) > 0,
        x * x > 0,
        implies(x > 0, x >= 1),
        equal(floor(x), x),
        equal(as_term(1) / 3, Fraction(333333333333333333, 10**18)),
        equal(x**-1 * x, 1),
        equal(variable("p", POINT), variable("q", POINT)),
        equal(a(i), a(n)),
        equal(variable("x", INT), x),
        equal(sum_over(i, 1, n, a(i)), sum_over(i, 1, n, a(m))),
    ],
    ids=repr,
)
def test_the_solver_refuses(goal, integers):
    with pytest.raises(rules.NotProved) as refusal:
        solve(goal, integers=integers)
    assert refusal.value.status == "sat"


def test_a_guard_makes_the_division_provable():
    guard = rules.assume(~equal(x, 0))
    assert sequent(solve(equal(x / x, 1), guard)) == ({~equal(x, 0)}, equal(x / x, 1))


def test_integers_are_asked_for():
    goal = implies(equal(2 * n, x), ~equal(x, 1))
    assert solve(goal, integers=True).conclusion is goal
    with pytest.raises(rules.NotProved) as refusal:
        solve(goal)
    assert refusal.value.model == {n: Fraction(1, 2), x: 1}


def test_only_complete_strategies_are_allowed():
    assert {solve(x <= x, strategy=name).rule for name in rules.STRATEGIES} == {"arithmetic"}
    with pytest.raises(KernelError, match="nla2bv"):
        solve(x <= x, strategy="nla2bv")


def test_assume_discharge_and_modus_ponens():
    both = rules.conjoin(rules.assume(A), rules.assume(B))
    assert sequent(both) == ({A, B}, A & B)
    assert [sequent(part) for part in rules.conjuncts(both)] == [({A, B}, A), ({A, B}, B)]
    implication = rules.discharge(A, both)
    assert sequent(implication) == ({B}, implies(A, A & B))
    assert sequent(rules.modus_ponens(implication, rules.assume(A))) == ({A, B}, A & B)


def test_generalize_and_specialize():
    general = rules.generalize(x, solve(x <= x + y, rules.assume(y > 0)))
    assert sequent(general) == ({y > 0}, forall(x, x <= x + y))
    assert sequent(rules.specialize(general, y)) == ({y > 0}, y <= y + y)


def test_instantiate_changes_the_hypotheses_too():
    assert sequent(rules.instantiate(rules.assume(x > 0), {x: -1})) == (
        {as_term(-1) > 0},
        as_term(-1) > 0,
    )


def test_instantiating_does_not_capture_an_index():
    constant = equal(sum_over(i, 1, n, x), n * x)
    instance = rules.instantiate(rules.assume(constant), {x: i})
    assert instance.conclusion is equal(sum_over(m, 1, n, i), n * i)
    assert instance.conclusion is not equal(sum_over(i, 1, n, i), n * i)


def step_for(formula, successor, *facts, start=0):
    return solve(implies((n >= start) & formula, successor), *facts)


def test_induction():
    base, step = solve(as_term(0) >= y, rules.assume(y <= 0)), step_for(n >= y, n + 1 >= y)
    assert sequent(rules.induction(n, 0, n >= y, base, step)) == ({y <= 0}, implies(n >= 0, n >= y))


def test_induction_on_a_variable_that_is_free_in_a_hypothesis_is_refused():
    step = step_for(n <= 1, n + 1 <= 1, rules.assume(equal(n, 0)))
    with pytest.raises(KernelError, match="free in the hypothesis"):
        rules.induction(n, 0, n <= 1, solve(as_term(0) <= 1), step)


def test_congruence():
    assert sequent(rules.congruence(exp(x), exp(y))) == (
        set(),
        implies(equal(x, y), equal(exp(x), exp(y))),
    )
    shorter, longer = sum_over(i, 1, m, a(i)), sum_over(i, 1, n, a(i))
    assert rules.congruence(shorter, longer).conclusion is implies(
        equal(m, n), equal(shorter, longer)
    )


def test_a_theorem_carries_its_axioms():
    both = rules.conjoin(AXIOMS["exp-add"], solve(exp(x) - x >= 1, AXIOMS["exp-tangent"]))
    assert both.axioms == {"exp-add", "exp-tangent"}
    assert solve(x <= x).axioms == frozenset()


def test_well_defined():
    guarded = implies(x > 0, equal(1 / x, 1 / x))
    assert sequent(rules.well_defined(solve(guarded), solve(definedness(guarded)))) == (
        set(),
        guarded,
    )
    bare = solve(equal(1 / x, 1 / x))
    assert rules.well_defined(bare, rules.assume(~equal(x, 0))).hypotheses == {~equal(x, 0)}


REFUSED = {
    "assuming a number": lambda: rules.assume(x),
    "assuming a Python value": lambda: rules.assume(False),
    "assuming a loose variable": lambda: rules.assume(forall(x, x > 0).args[0]),
    "the wrong premise": lambda: rules.modus_ponens(rules.assume(implies(A, B)), rules.assume(B)),
    "no implication": lambda: rules.modus_ponens(rules.assume(A | B), rules.assume(A)),
    "splitting a disjunction": lambda: rules.conjuncts(rules.assume(A | B)),
    "generalising a hypothesis": lambda: rules.generalize(x, rules.assume(x > 0)),
    "generalising a term": lambda: rules.generalize(x + 1, solve(TRUE)),
    "specialising no quantifier": lambda: rules.specialize(rules.assume(x > 0), 1),
    "a real for an integer": lambda: rules.specialize(rules.assume(forall(n, n * n >= n)), x),
    "instantiating an integer with a real": lambda: rules.instantiate(rules.assume(n > 0), {n: x}),
    "induction over the reals": lambda: rules.induction(
        x, 0, x >= 0, solve(as_term(0) >= 0), solve(implies((x >= 0) & (x >= 0), x + 1 >= 0))
    ),
    "induction from a real": lambda: rules.induction(
        n, y, TRUE, solve(TRUE), step_for(TRUE, TRUE, start=y)
    ),
    "induction from itself": lambda: rules.induction(
        n, n, TRUE, solve(TRUE), step_for(TRUE, TRUE, start=n)
    ),
    "the wrong base": lambda: rules.induction(
        n, 0, n >= 1, solve(as_term(1) >= 1), step_for(n >= 1, n + 1 >= 1)
    ),
    "the wrong step": lambda: rules.induction(
        n, 0, n <= 0, solve(as_term(0) <= 0), step_for(n <= 0, n <= 0)
    ),
    "congruence of two operations": lambda: rules.congruence(exp(x), log(x)),
    "congruence of two variables": lambda: rules.congruence(x, y),
    "congruence of two numbers": lambda: rules.congruence(as_term(1), as_term(2)),
    "congruence of two lengths": lambda: rules.congruence(all_of(A, B), all_of(A, B, A)),
    "congruence of two bodies": lambda: rules.congruence(
        sum_over(i, 1, n, x), sum_over(i, 1, n, y)
    ),
    "congruence of two folds": lambda: rules.congruence(
        sum_over(i, 1, n, x), least_over(i, 1, n, x)
    ),
    "another term's definedness": lambda: rules.well_defined(
        solve(equal(1 / x, 1 / x)), solve(TRUE)
    ),
    "an imitation theorem": lambda: rules.conjoin(
        SimpleNamespace(conclusion=FALSE, hypotheses=frozenset(), axioms=frozenset())
    ),
    "constructing a theorem": lambda: Theorem(),
    "subclassing": lambda: type("Forged", (Theorem,), {}),
    "changing a theorem": lambda: setattr(rules.assume(FALSE), "hypotheses", frozenset()),
    "copying a theorem": lambda: copy.copy(rules.assume(FALSE)),
    "unpickling a theorem": lambda: pickle.loads(pickle.dumps(rules.assume(FALSE))),
}


@pytest.mark.parametrize("attempt", REFUSED)
def test_refused(attempt):
    with pytest.raises(KernelError):
        REFUSED[attempt]()
