"""The functions that a formula may call by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from soi_verified.kernel.syntax import equal, exp, if_else, log
from soi_verified.kernel.terms import INT, OPERATIONS, REAL, Sort, Symbol, Term, as_term, substitute
from soi_verified.language.functions import FUNCTIONS
from soi_verified.language.read.syntax.calls import BINDING

COVERING = Symbol("covering", (REAL,), INT)  # N(X, ρ, d), of any one space
SPECIAL = ("E", "Pr", "Var", "Cov", "indicator", "norm", "dot", "len", "finite")


@dataclass(frozen=True)
class Entries:
    """A list or a comprehension: `at(1)`, …, `at(length)`."""

    length: Term
    at: Callable[[Term], Term]


@dataclass(frozen=True)
class Formula:
    """A function that builds its term. It takes `Entries` where `takes_vector` says so."""

    build: Callable[..., Term]
    parameters: tuple[str, ...] = ("x",)
    takes_vector: tuple[bool, ...] = (False,)
    sort: Sort = REAL  # of its numbers


def _operation(op: str, *args: Term) -> Term:
    return Term(op, args)


def _kernel_formula(op: str) -> Formula:
    takes = OPERATIONS[op].takes
    names = tuple(("nk" if takes[0] is INT else "xy")[: len(takes)])
    return Formula(partial(_operation, op), names, (False,) * len(takes), takes[0])


USUAL: Mapping[str, Formula] = {
    **{n: _kernel_formula(op) for op, f in FUNCTIONS.items() if op != "pi" for n in f.names},
    "log2": Formula(lambda x: log(x) / log(2)),
    "log10": Formula(lambda x: log(x) / log(10)),
    "cosh": Formula(lambda x: (exp(x) + exp(-x)) / 2),
    "sinh": Formula(lambda x: (exp(x) - exp(-x)) / 2),
    "tanh": Formula(lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1)),
    "covering": Formula(COVERING, ("scale",)),
}
BUILT_IN = frozenset([*USUAL, *SPECIAL, *BINDING])


def listed(entries: Sequence[Term]) -> Entries:
    def at(index: Term) -> Term:
        entry = entries[-1]
        for position in range(len(entries) - 1, 0, -1):
            entry = if_else(equal(index, position), entries[position - 1], entry)
        return entry

    return Entries(as_term(len(entries)), at)


def ranging(index: Term, first: Term, last: Term, body: Term) -> Entries:
    if first is as_term(1):
        return Entries(last, lambda i: substitute(body, {index: i}))
    return Entries(last - first + 1, lambda i: substitute(body, {index: i + first - 1}))
