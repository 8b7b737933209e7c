"""Every record of the kernel and of the language, held against mpmath and against each other."""

import dataclasses
import operator
import subprocess
import sys
from fractions import Fraction
from itertools import product
from random import Random

import mpmath
import pytest
from flint import ctx

from soi_verified.kernel.balls import rational
from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.enclosure import interval, intervals
from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    FOLDS,
    INT,
    OPERATIONS,
    Binder,
    Fold,
    KernelError,
    Operation,
    Term,
    bind,
    variable,
)
from soi_verified.language.evaluate import Undefined, evaluate, holds
from soi_verified.language.functions import FUNCTIONS, Function
from soi_verified.language.read.statement import read
from soi_verified.language.values import ball
from soi_verified.language.write.printing import to_latex, to_text

NUMERIC = [op for op, record in OPERATIONS.items() if record.enclosure]
PLAIN = {"abs": abs, "min": min, "max": max, "div": operator.truediv, "pi": lambda: +mpmath.pi}
STEP = Fraction(1, 10**20)


def terms_of(op):
    names = [variable(name, sort) for name, sort in zip("uv", OPERATIONS[op].takes, strict=False)]
    terms = [Term(op, names)]
    return names, terms + [names[0] ** k for k in (-3, -2, 0, 1, 2, 3) if op == "pow"]


def reference(term, model):
    if term.op in ("number", "symbol"):
        return mpmath.mpmathify(term.data if term.op == "number" else model[term.data])
    function = PLAIN.get(term.op) or getattr(operator, term.op, None) or getattr(mpmath, term.op)
    return function(*(reference(argument, model) for argument in term.args))


def close(one, other, tolerance=1e-30):
    return abs(one - other) <= tolerance * (1 + abs(other))


def mp(value):
    with ctx.workprec(200):
        return mpmath.mpmathify(rational(ball(value).mid()))


def draw(random, name):
    return (
        Fraction(random.randint(-3, 7))
        if name.sort is INT
        else random.randint(-56, 56) / Fraction(8)
    )


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(60), ctx.workprec(128):
        yield


def models(names, count=150):
    random = Random(0)
    return [{name.data: draw(random, name) for name in names} for _ in range(count)]


@pytest.mark.parametrize("op", NUMERIC)
def test_values_are_mpmaths_inside_the_domain_and_refused_outside(op):
    names, terms = terms_of(op)
    for term, model in product(terms, models(names)):
        if not holds(definedness(term), model):
            with pytest.raises(Undefined):
                evaluate(term, model)
            continue
        assert close(mp(evaluate(term, model)), reference(term, model), 1e-18)
        if op in FUNCTIONS:
            rough = FUNCTIONS[op].rough(*(ball(model[name.data]) for name in names))
            assert close(mp(rough), reference(term, model))


@pytest.mark.parametrize("op", NUMERIC)
def test_an_enclosure_holds_every_sampled_value(op):
    (names, terms), random, enclosed = terms_of(op), Random(1), 0
    for term, model, width in product(terms, models(names, 25), (0, Fraction(1, 2), 4)):
        box = {name: (model[name.data], model[name.data] + width) for name in names}
        try:
            low, high = map(mp, interval(term, intervals(box)))
        except KernelError:
            continue
        enclosed += 1
        for _ in range(12):
            point = {
                x.data: start + (0 if x.sort is INT else width * Fraction(random.randint(0, 8), 8))
                for x, (start, _) in box.items()
            }
            assert holds(definedness(term), point)
            assert low - 1e-50 <= reference(term, point) <= high + 1e-50 or low == high
            assert low != high or close(low, reference(term, point))
    assert enclosed > 10


@pytest.mark.parametrize("op", [op for op in NUMERIC if OPERATIONS[op].takes[:1] != (INT,)])
def test_derivatives_and_continuity_agree_with_differences(op):
    (names, terms), record = terms_of(op), OPERATIONS[op]
    for term, model, x in product(terms, models(names, 60), names):
        moved = model | {x.data: model[x.data] + STEP}
        if not (holds(definedness(term), model) and holds(definedness(term), moved)):
            continue
        change = reference(term, moved) - reference(term, model)
        if holds(record.continuous(*term.args), model):
            assert abs(change) < 1e-2
        try:
            slope = derivative(term, x)
        except KernelError:
            assert record.derivative is None or op == "pow"
            continue
        if holds(record.smooth(*term.args), model):
            assert close(change / mpmath.mpmathify(STEP), reference(slope, model), 1e-12)


def folded(op):
    i = variable("i", INT)
    return bind(op, i, i + 1, variable("u", INT), variable("v", INT))


@pytest.mark.parametrize("write", [to_text, to_latex])
@pytest.mark.parametrize("op", [*NUMERIC, *FOLDS])
def test_what_is_printed_reads_back(op, write):
    formula = variable("w") <= (folded(op) if op in FOLDS else terms_of(op)[1][0])
    kinds = {symbol.name: symbol.sort.value for symbol in formula.symbols}
    assert read(write(formula), [], kinds).claim is formula


@pytest.mark.parametrize(
    ("op", "three", "none"),
    [("sum", 9, 0), ("product", 24, 1), ("least", 2, None), ("greatest", 4, None)],
)
def test_each_fold(op, three, none):
    u, v = (variable(name, INT).data for name in "uv")
    assert len(FOLDS) == 4
    assert evaluate(folded(op), {u: 1, v: 3}) == three
    assert holds(definedness(folded(op)), {u: 1, v: 0}) is (none is not None)
    assert none is None or evaluate(folded(op), {u: 1, v: 0}) == none


@pytest.mark.parametrize("op", BINDERS)
def test_a_binder_asks_that_its_body_be_defined(op):
    record = BINDERS[op]
    x, y = variable("x", record.binds[0]), variable("y")
    limits = [y < 1 if sort is BOOL else 1 for sort in record.takes[:-1]]
    body = 1 / y > 0 if record.takes[-1] is BOOL else 1 / y
    assert repr(definedness(1 / y)) in repr(definedness(bind(op, x, body, *limits)))


@pytest.mark.parametrize("record", [Operation, Binder, Fold, Function])
def test_no_field_can_be_left_out(record):
    with pytest.raises(TypeError, match=f"missing {len(dataclasses.fields(record))} required"):
        record()


def test_an_operation_without_a_function_fails_on_import():
    code = (
        "from soi_verified.kernel.terms import OPERATIONS; OPERATIONS['erf'] = OPERATIONS['exp']\n"
        "import soi_verified.language.evaluate"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: each of {'erf'} needs both" in run.stderr
