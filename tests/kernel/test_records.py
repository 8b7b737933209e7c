"""What the kernel writes down, in full: statements, the record of each step, and refusals."""

from fractions import Fraction

import pytest

from soi_verified.kernel import rules
from soi_verified.kernel.bisection import bisection
from soi_verified.kernel.calculus import derivative, monotone
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.field import identity, is_field_operation
from soi_verified.kernel.smtlib import refutation_query
from soi_verified.kernel.syntax import TRUE, between, equal, exp, floor, forall, implies, log, sqrt
from soi_verified.kernel.terms import (
    BOOL,
    INT,
    KernelError,
    Symbol,
    Term,
    as_term,
    bind,
    body_at,
    fresh,
    substitute,
    variable,
)
from soi_verified.kernel.theorem import Theorem, _derive

x, y, n, A, B = variable("x"), variable("y"), variable("n", INT), *(variable(s, BOOL) for s in "AB")
UNIT = {x: (Fraction(0), Fraction(1))}
a, b, both, arrow, every, true, same = map(
    rules.assume, (A, B, A & B, implies(A, B), forall(x, x > y), TRUE, equal(x, y))
)
step = rules.discharge((n >= 0) & A, a)

STEPS = {
    "assume": (lambda: rules.assume(A), A, [], {A}),
    "discharge": (lambda: rules.discharge(B, a), implies(B, A), [a], {A}),
    "modus ponens": (lambda: rules.modus_ponens(arrow, a), B, [arrow, a], {implies(A, B), A}),
    "conjoin": (lambda: rules.conjoin(a, b), A & B, [a, b], {A, B}),
    "conjunct": (lambda: rules.conjuncts(both)[1], B, [both], {A & B}),
    "generalize": (lambda: rules.generalize(x, a), forall(x, A), [a], {A}),
    "specialize": (lambda: rules.specialize(every, 1), y < 1, [every], {every.conclusion}),
    "instantiate": (lambda: rules.instantiate(a, {A: B}), B, [a], {B}),
    "induction": (lambda: rules.induction(n, 0, A, a, step), implies(n >= 0, A), [a, step], {A}),
    "congruence": (
        lambda: rules.congruence(-x, -y),
        implies(equal(x, y), equal(-x, -y)),
        [],
        set(),
    ),
    "arithmetic": (lambda: rules.arithmetic(A | B, [a], seconds=60), A | B, [a], {A}),
    "well defined": (lambda: rules.well_defined(a, true), A, [a, true], {A, TRUE}),
    "identity": (lambda: identity(x, y, [same]), implies(TRUE, equal(x, y)), [same], {equal(x, y)}),
    "enclosure": (lambda: bounds(as_term(2)), between(2, 2, 2), [], set()),
    "bisection": (
        lambda: bisection(x + 1, UNIT, 60),
        implies(between(0, x, 1), x + 1 > 0),
        [],
        set(),
    ),
}


@pytest.mark.parametrize("rule", STEPS)
def test_a_theorem_records_its_last_step(rule):
    apply, conclusion, premises, hypotheses = STEPS[rule]
    theorem = apply()
    assert (theorem.rule, theorem.premises, theorem.hypotheses) == (rule, (*premises,), hypotheses)
    assert theorem.conclusion is conclusion
    assert theorem.axioms == set()
    script = refutation_query(implies(A, A | B), False).text
    assert theorem.detail == (script if rule == "arithmetic" else "")


def test_an_axiom_is_known_by_its_name():
    assert rules.conjoin(a, _derive("axiom", B, detail="name")).axioms == {"name"}


@pytest.mark.parametrize("strict", [False, True])
def test_the_statement_of_monotonicity(strict):
    low, high, order = variable("a"), variable("b"), "lt" if strict else "le"
    inside = (x > 0) & Term(order, (0, as_term(1) / (2 * sqrt(x))))
    premises = [
        Term(order, (low, high)),
        forall(x, implies(between(low, x, high), x >= 0)),
        forall(x, implies((low < x) & (x < high), inside)),
    ]
    theorem = monotone(sqrt(x), x, low, high, strict)
    assert theorem.rule == "monotone"
    assert theorem.conclusion is implies(
        Term("and", premises), Term(order, (sqrt(low), sqrt(high)))
    )


def test_theorems_and_fresh_variables_as_text():
    assert repr(rules.conjoin(b, a)) == "A, B ⊢ and(B, A)"
    assert repr(fresh("t")) == "t"


def test_the_powers_that_are_polynomial():
    exponents = -1, 0, 1000, 1001, Fraction(1, 2), n
    assert [is_field_operation(x**k) for k in exponents] == [False, True, True, False, False, False]


def test_a_script_in_full():
    formula = (floor(x / -2) < n) | (A & (x**2 / y <= Fraction(1, 3)))
    assert refutation_query(formula, integers=True).text.split("\n") == [
        "(set-logic QF_NIRA)",
        "(declare-const x0 Int)",
        "(declare-const x1 Real)",
        "(define-fun t2 () Real (* (- (/ 1.0 2.0)) x1))",
        "(assert (and (<= (to_real x0) t2) (< t2 (+ (to_real x0) 1.0))))",
        "(declare-const x2 Int)",
        "(assert (or (= (to_real x0) (to_real x2)) (<= (+ (to_real x0) 1.0) (to_real x2)) "
        "(<= (+ (to_real x2) 1.0) (to_real x0))))",
        "(define-fun t6 () Bool (< (to_real x0) (to_real x2)))",
        "(declare-const x3 Bool)",
        "(define-fun t8 () Real (* 1.0 1.0 x1 x1))",
        "(declare-const x4 Real)",
        "(declare-const x5 Real)",
        "(assert (=> (not (= x5 0.0)) (= (* x5 x4) 1.0)))",
        "(define-fun t12 () Real (* t8 x4))",
        "(define-fun t13 () Bool (<= t12 (/ 1.0 3.0)))",
        "(define-fun t14 () Bool (and true true x3 t13))",
        "(define-fun t15 () Bool (or false false t6 t14))",
        "(assert (not t15))",
        "(check-sat)",
        "",
    ]
    assert refutation_query(A, integers=False).text.startswith("(set-logic QF_NRA)\n")


ONLY_RULES = "a theorem is made only by the kernel's rules"
# fmt: off
REFUSALS = [
    (lambda: Symbol("f", ("int",)), "the sorts of f must be members of Sort"),
    (lambda: setattr(x, "op", ""), "terms are immutable"),
    (lambda: bool(A), "a term is neither true nor false until it is proved or evaluated"),
    (lambda: Term("gamma"), "there is no operation 'gamma' with None"),
    (lambda: x + A, "add takes ['real', 'real'], not [x, A]"),
    (lambda: x + 0.5, "0.5 is not a term, an int or a Fraction"),
    (lambda: bind("forall", -x, A), "cannot bind neg(x) in A"),
    (lambda: body_at(A, 1), "cannot put 1 for the variable of A"),
    (lambda: substitute(x, {x: A}), "cannot put A for x"),
    (lambda: Theorem(), ONLY_RULES),
    (lambda: type("Forged", (Theorem,), {}), ONLY_RULES),
    (lambda: setattr(a, "rule", ""), "theorems are immutable"),
    (lambda: _derive("guess", A, A), "the premises of guess must be theorems"),
    (lambda: rules.assume(x), "x is not a formula"),
    (lambda: rules.modus_ponens(a, b), "B is not the premise of A"),
    (lambda: rules.conjuncts(a), "A is not a conjunction"),
    (lambda: rules.specialize(a, 1), "A is not universal"),
    (lambda: rules.generalize(-x, a), "neg(x) is not a variable"),
    (lambda: rules.generalize(A, a), "A is free in the hypothesis A"),
    (lambda: rules.induction(x, 0, A, a, a), "cannot do induction on x from 0"),
    (lambda: rules.induction(n, 0, A, b, a), "B is not the base case"),
    (lambda: rules.induction(n, 0, A, a, b), "B is not the inductive step"),
    (lambda: rules.congruence(x, y), "x and y are not the same operation"),
    (lambda: rules.arithmetic(A, seconds=60), "sat"),
    (lambda: rules.well_defined(a, b), "it has not been shown that A is defined"),
    (lambda: identity(x, x, [a]), "the premises of an identity must be equations"),
    (lambda: identity(x, y), "the two sides are different rational functions"),
    (lambda: identity(x / 0, y), "div(x, 0) divides by zero"),
    (lambda: derivative(x, n), "n is not a real variable"),
    (lambda: derivative(abs(x), x), "there is no rule to differentiate abs"),
    (lambda: bisection(as_term(0), {}, 60), "bisection did not show that the term is positive"),
    (lambda: bounds(x), "symbol has no enclosure"),
    (lambda: bounds(log(0)), "log may be undefined"),
    (lambda: bounds(exp(10**6)), "the bound is too long to write down"),
]
# fmt: on


@pytest.mark.parametrize(("attempt", "message"), REFUSALS, ids=map(str, range(len(REFUSALS))))
def test_a_refusal_says_why(attempt, message):
    with pytest.raises(KernelError) as refusal:
        attempt()
    assert str(refusal.value) == message
