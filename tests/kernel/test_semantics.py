"""The axioms, the printer and the obligations, against the meaning of terms."""

import operator
from fractions import Fraction
from functools import partial

import pytest
from flint import ctx
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from soi_verified.kernel.axioms import STATEMENTS, analysis, probability
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.smtlib import LARGEST_EXPANDED_POWER, refutation_query
from soi_verified.kernel.solver import CVC5, Z3
from soi_verified.kernel.syntax import (
    TRUE,
    all_of,
    equal,
    for_each,
    greatest_over,
    if_else,
    implies,
    least_over,
    log,
    sqrt,
    sum_over,
)
from soi_verified.kernel.terms import INT, Symbol, Term, as_term, variable
from soi_verified.language import values
from soi_verified.language.evaluate import Undefined, evaluate, holds
from soi_verified.language.functions import FUNCTIONS

x, y = variable("x"), variable("y")
i, m, n = (variable(name, INT) for name in "imn")
a = Symbol("a", (INT,))
rationals = st.sampled_from([-1, 0, 1, 2]) | st.fractions(-4, 4, max_denominator=6)
models = st.fixed_dictionaries(
    {x.data: rationals, y.data: rationals, m.data: st.integers(-3, 3), n.data: st.integers(-3, 3)}
)


POINTS, MASSES = range(3), (Fraction(1, 3), Fraction(2, 3), 0)


def ball(term, model):
    """An evaluation by Arb alone, which knows no identities."""
    if term.op in FUNCTIONS or term.op in ("add", "sub", "mul", "neg", "pow"):
        apply = FUNCTIONS[term.op].rough if term.op in FUNCTIONS else getattr(operator, term.op)
        return apply(*(ball(argument, model) for argument in term.args))
    return values.ball(evaluate(term, model, POINTS, MASSES))


def stands(formula, model):
    op, args = formula.op, formula.args
    if op == "implies":
        return not holds(args[0], model, POINTS, MASSES) or stands(args[1], model)
    if op == "and":
        return all(stands(part, model) for part in args)
    if op not in ("eq", "le", "lt"):
        return holds(formula, model, POINTS, MASSES)
    with ctx.workprec(300):
        gap = ball(args[1], model) - ball(args[0], model)
    assert gap.rad() < 2.0**-60
    return (op != "lt" and gap.contains(0)) or (op != "eq" and gap > 0)


@pytest.mark.parametrize("name", [name for name in STATEMENTS if name not in analysis.STATEMENTS])
@settings(max_examples=30)
@given(model=models, entries=st.lists(rationals, min_size=9, max_size=9))
def test_each_axiom_holds_at_random_points(name, model, entries):
    functions = {
        a: entries.__getitem__,
        probability.f.data: entries.__getitem__,
        probability.g.data: entries[3:].__getitem__,
        probability.A.data: lambda point: entries[point] == 0,
    }
    assert stands(STATEMENTS[name], model | functions)


def test_a_false_axiom_would_be_seen():
    assert not stands(equal(x**y, x * y), {x.data: 3, y.data: 2})
    assert not stands(x + 2 <= Term("exp", (x,)), {x.data: Fraction(1, 2)})


def operations(children, unary, binary):
    return st.builds(Term, st.sampled_from(unary), st.tuples(children)) | st.builds(
        Term, st.sampled_from(binary), st.tuples(children, children)
    )


numbers = st.recursive(
    st.sampled_from([x, y, m, n]) | rationals.map(as_term),
    lambda inner: (
        operations(
            inner, ["neg", "abs", "floor", "ceil"], ["add", "sub", "mul", "div", "min", "max"]
        )
        | st.builds(pow, inner, st.integers(0, 3))
        | inner.map(lambda term: sqrt(term * term))
        | st.builds(if_else, st.builds(Term.__lt__, inner, inner), inner, inner)
    ),
    max_leaves=6,
)


def formulas(terms):
    comparisons = st.builds(Term, st.sampled_from(["lt", "le", "eq"]), st.tuples(terms, terms))
    connected = partial(operations, unary=["not"], binary=["and", "or", "implies", "eq"])
    return st.recursive(comparisons, connected, max_leaves=3)


def statuses(solver, formula, model):
    """What the solver says of the formula, and of its negation, with the variables pinned."""
    pinned = all_of(*(equal(symbol(), value) for symbol, value in model.items()))
    scripts = (
        refutation_query(implies(pinned, f), integers=True).text for f in (formula, ~formula)
    )
    answers = [solver.check(script, 0.5).status for script in scripts]
    assume(not {"timeout", "unknown"} & set(answers))
    return answers


@pytest.mark.parametrize("solver", [Z3, CVC5], ids=["z3", "cvc5"])
@settings(max_examples=80)
@given(term=numbers, model=models)
def test_a_printed_term_has_its_exact_value(solver, term, model):
    assume(holds(definedness(term), model))
    assert statuses(solver, equal(term, Fraction(evaluate(term, model))), model) == ["unsat", "sat"]


@settings(max_examples=80)
@given(formula=formulas(numbers), model=models)
def test_a_printed_formula_has_its_exact_truth(formula, model):
    assume(holds(definedness(formula), model))
    expected = ["unsat", "sat"] if holds(formula, model) else ["sat", "unsat"]
    assert statuses(Z3, formula, model) == expected


def test_a_high_power_is_left_opaque():
    def constants(exponent):
        return list(refutation_query(x**exponent > 0, integers=False).constants.values())

    assert constants(LARGEST_EXPANDED_POWER) == [x]
    for exponent in (LARGEST_EXPANDED_POWER + 1, -1, Fraction(1, 2), n):
        assert constants(exponent) == [x**exponent]


def test_a_very_long_number_is_printed():
    formula = implies(x <= 1, x < Fraction(10**5000 + 1, 10**5000))
    assert Z3.check(refutation_query(formula, integers=False).text, 60).status == "unsat"


def test_a_shared_subterm_is_printed_once():
    term = x
    for _ in range(60):
        term = term + term
    assert len(refutation_query(term > 0, integers=False).text) < 5000


def folded(inner):
    return st.builds(
        lambda fold, body: fold(i, m, n, body / (i - 1)),
        st.sampled_from([sum_over, least_over, greatest_over]),
        inner,
    )


partial_numbers = st.recursive(
    st.sampled_from([x, y, n]) | rationals.map(as_term),
    lambda inner: (
        operations(inner, ["sqrt", "log", "neg"], ["div", "pow", "sub"])
        | folded(inner)
        | st.builds(if_else, st.builds(Term.__lt__, inner, inner), inner, inner)
    ),
    max_leaves=4,
)


@settings(max_examples=150)
@given(formula=formulas(partial_numbers), model=models)
def test_the_obligation_holds_exactly_where_evaluation_succeeds(formula, model):
    obligation = holds(definedness(formula), model)
    try:
        assume(obligation is not None and holds(formula, model) is not None)
    except Undefined:
        assert obligation is False
    else:
        assert obligation is True


def test_obligations():
    assert definedness(x / 2 + x**0 + x**3) is TRUE
    assert definedness(x / 0) is ~equal(0, 0)
    assert definedness(log(x) + sqrt(y)) is (x > 0) & (y >= 0)
    assert definedness((x > 0) | (log(y) > 0)) is implies(~(x > 0), y > 0)
    assert definedness(for_each(i, 1, n, log(a(i)) > 0)) is for_each(i, 1, n, a(i) > 0)
    assert definedness(sum_over(i, m, n, log(a(i)))) is for_each(i, m, n, a(i) > 0)
    assert definedness(least_over(i, m, n, a(i))) is (m <= n)
