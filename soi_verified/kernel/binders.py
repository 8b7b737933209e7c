"""One record for each binder, and what it means. Its variable is x, or i if it is an integer.

| binder | means |
|---|---|
| near(at, side, A) | A holds for all x ≠ at close enough to `at`: below it if side < 0, above it if
  side > 0, and otherwise on both sides. At ±∞ the side plays no part |
| limit(at, side, f) | the real number that f tends to there |
| series(first, a) | the limit of the partial sums from `first` |
| integral(a, b, f) | the limit of Riemann's integral from u to v, as u → a and v → b from inside
  and independently. It is 0 if a = b, and changes its sign if b < a |
| derivative(at, f) | f′(at), from both sides |
| supremum(a, b, with_a, with_b, f) | over the reals from a to b. An end counts if its flag holds |
| expectation(f) | over the points, under one fixed distribution |

A binder that may have no value has a companion in `EXISTENCE`, which says that it has one.
"""

from collections.abc import Callable
from functools import partial

from soi_verified.kernel.operations import everywhere
from soi_verified.kernel.syntax import equal, for_each, forall, implies, near, probability
from soi_verified.kernel.terms import (
    BINDERS,
    BOOL,
    EXTENDED,
    FOLDS,
    INT,
    POINT,
    REAL,
    Binder,
    Fold,
    Sort,
    Term,
    substitute,
)

EXISTENCE: dict[str, str] = {}


def within(x: Term, low: Term, high: Term, with_low: Term, with_high: Term) -> Term:
    """x is in the range of a supremum or an infimum."""
    return ((low < x) | (with_low & (low <= x))) & ((x < high) | (with_high & (x <= high)))


def _fold(name: str, fold: Fold) -> None:
    FOLDS[name] = fold
    BINDERS[name] = Binder(
        binds=(INT,),
        takes=(INT, INT, REAL),
        gives=REAL,
        domain=(lambda first, last, _: first <= last) if fold.empty is None else everywhere,
        wherever=lambda i, formula, first, last: for_each(i, first, last, formula),
    )


def _partial(
    name: str, exists: str, sort: Sort, limits: tuple[Sort, ...], wherever: Callable[..., Term]
) -> None:
    record = partial(Binder, binds=(sort,), takes=(*limits, REAL), wherever=wherever)
    EXISTENCE[name] = exists
    BINDERS[exists] = record(gives=BOOL, domain=everywhere)
    BINDERS[name] = record(gives=REAL, domain=lambda *args: Term(exists, args, sort))


def _near(x: Term, formula: Term, at: Term, side: Term) -> Term:
    return near(x, at, side, formula)


def _from(i: Term, formula: Term, first: Term) -> Term:
    return forall(i, implies(first <= i, formula))


def _inside(x: Term, formula: Term, a: Term, b: Term) -> Term:
    return forall(x, implies(((a < x) & (x < b)) | ((b < x) & (x < a)), formula))


def _around(x: Term, formula: Term, at: Term) -> Term:
    return substitute(formula, {x: at}) & near(x, at, 0, formula)


def _throughout(x: Term, formula: Term, *limits: Term) -> Term:
    return forall(x, implies(within(x, *limits), formula))


def _almost_surely(x: Term, formula: Term) -> Term:
    varies = x.data in formula.symbols
    return forall(x, formula) | equal(probability(x, formula), 1) if varies else formula


BINDERS["forall"] = Binder(
    binds=(BOOL, INT, REAL, POINT), takes=(BOOL,), gives=BOOL, domain=everywhere, wherever=forall
)
BINDERS["near"] = Binder(
    binds=(REAL,), takes=(EXTENDED, INT, BOOL), gives=BOOL, domain=everywhere, wherever=_near
)
_fold("sum", Fold("add", 0))
_fold("product", Fold("mul", 1))
_fold("least", Fold("min", None))
_fold("greatest", Fold("max", None))
_partial("limit", "has_limit", REAL, (EXTENDED, INT), _near)
_partial("series", "has_series", INT, (INT,), _from)
_partial("integral", "has_integral", REAL, (EXTENDED, EXTENDED), _inside)
_partial("derivative", "has_derivative", REAL, (REAL,), _around)
_partial("supremum", "has_supremum", REAL, (EXTENDED, EXTENDED, BOOL, BOOL), _throughout)
_partial("infimum", "has_infimum", REAL, (EXTENDED, EXTENDED, BOOL, BOOL), _throughout)
_partial("expectation", "integrable", POINT, (), _almost_surely)
