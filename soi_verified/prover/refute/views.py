"""A view is a special case of a statement that has only numbers for unknowns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any

from flint import arb

from soi_verified.kernel.binders import EXISTENCE
from soi_verified.kernel.terms import INT, REAL, Term, body_at, fresh, substitute
from soi_verified.language.evaluate import Model, index_range
from soi_verified.language.read.conditions import conjuncts
from soi_verified.prover.logic import subterms
from soi_verified.prover.refute.confirmation import Formula
from soi_verified.prover.search.numeric import Point, value
from soi_verified.prover.search.rewriting import variables
from soi_verified.prover.search.sampling import Region

_GRIDS = {REAL: (0.75, -1, 0, 2, -0.25, 40, -40, 2**-6), INT: (1, 0, 2, -1, 3, 40)}


class Inapplicable(Exception):
    """A kind of view does not fit the statement."""


@dataclass(frozen=True)
class View:
    """`formulas` are its hypotheses and then its claim. `checks` only turn points away.

    `complete` turns values for its variables into a model of the statement, and `space` gives
    that model's points and their masses.
    """

    formulas: Sequence[Term]
    complete: Callable[[Model], Model]
    checks: Sequence[Term] = ()
    space: Callable[[Model], tuple[Sequence[int], Sequence[Any]]] = lambda _: ((1,), (1,))

    @property
    def claim(self) -> Term:
        return self.formulas[-1]

    @property
    def is_rough(self) -> bool:
        """Whether a comparison that cannot be told may be far from a tie."""
        return any(term.op in EXISTENCE for term in subterms(self.claim))

    def narrowed(self, inner: "View") -> "View":
        """With a view of this one's formulas."""
        return replace(
            self,
            formulas=inner.formulas,
            complete=lambda found: self.complete(inner.complete(found)),
            checks=[*self.checks, *inner.checks],
        )


def explicit(formulas: Sequence[Term], table: Mapping[Term, Term], limits: Sequence[Term]) -> View:
    """Each function of the table is that term, whose other variables are within the limits."""

    def complete(found: Model) -> Model:
        model = dict(found)
        for pattern, body in table.items():
            free = body.symbols - pattern.symbols
            numbers = {symbol(): found.get(symbol, 0) for symbol in free}
            if not all(hasattr(number, "denominator") for number in numbers.values()):
                raise ArithmeticError
            model[pattern.data] = Formula(pattern.args, _tidied(substitute(body, numbers)))
        return model

    return View([*limits, *(substitute(formula, table) for formula in formulas)], complete)


class Checked(Region):
    """A region in which a hypothesis on all numbers is tried at a few."""

    def __init__(self, hypotheses: Sequence[Term], claim: Term, checks: Sequence[Term]) -> None:
        self._tests = [_unbounded(check) for check in checks]
        super().__init__(hypotheses, [claim, *variables(*checks)])

    def meets(self, point: Point) -> bool:
        return all(value(h, point) for h in self.hypotheses) and self._passes(point)

    def contains(self, point: Point) -> bool:
        return super().contains(point) and self._passes(point)

    def sample(self, random: Random, spread: float = 3) -> Point | None:
        point = super().sample(random, spread)
        return point if point is not None and self._passes(point) else None

    def _passes(self, point: Point) -> bool:
        return all(
            value(body, point | dict(zip(names, map(arb, numbers), strict=True))) is not False
            for names, body in self._tests
            for numbers in product(*(_GRIDS[x.sort][: 12 // len(names) + 1] for x in names))
        )


def region_of(view: View) -> Checked | None:
    flat = [part for hypothesis in view.formulas[:-1] for part in conjuncts(hypothesis)]
    checks = [*view.checks, *(h for h in flat if _unbounded(h)[0] or _is_unseen(h))]
    if any(not h.symbols and value(h, {}) is False for h in flat):
        return None
    return Checked([h for h in flat if h not in checks], view.claim, checks)


def _unbounded(formula: Term) -> tuple[list[Term], Term]:
    """The variables of the leading quantifiers that have no range, and what follows them."""
    names = []
    while formula.op == "forall" and formula.data in _GRIDS and not index_range(formula):
        names.append(fresh("x", formula.data))
        formula = body_at(formula, names[-1])
    return names, formula


def _is_unseen(formula: Term) -> bool:
    """Whether rough evaluation may be unable to tell, however true it is."""
    return any(t.op in (*EXISTENCE.values(), "near") or _unbounded(t)[0] for t in subterms(formula))


def _tidied(term: Term) -> Term:
    """Without the zeros and ones that a family's parameters leave."""
    if not term.args or term.op == "symbol":
        return term
    args = [_tidied(argument) for argument in term.args]
    numbers = [a.data if a.op == "number" else None for a in args]
    match term.op, numbers:
        case ("add", [0, _]) | ("mul", [1, _] | [_, 0]):
            return args[1]
        case ("add" | "sub", [_, 0]) | ("mul", [0, _]) | ("mul" | "pow", [_, 1]):
            return args[0]
        case "mul", [-1, _]:
            return -args[1]
    return Term(term.op, args)
