"""What a statement assumes beyond what is written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations

from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.enclosure import Box, interval, intervals
from soi_verified.kernel.syntax import TRUE, all_of, equal, forall, implies, integrable
from soi_verified.kernel.terms import (
    BINDERS,
    INT,
    POINT,
    KernelError,
    Symbol,
    Term,
    as_term,
    body_at,
    fresh,
)
from soi_verified.language.evaluate import holds, index_range
from soi_verified.language.read.functions import COVERING


def conjuncts(formula: Term) -> list[Term]:
    return [p for a in formula.args for p in conjuncts(a)] if formula.op == "and" else [formula]


def subterms(*roots: Term) -> list[Term]:
    """All the subterms, each once. Those under a binder may be loose."""
    found, seen = list(dict.fromkeys(roots)), set(roots)
    for term in found:
        found += (new := [arg for arg in dict.fromkeys(term.args) if arg not in seen])
        seen.update(new)
    return found


def unmet(conditions: Term) -> list[Term]:
    """The conjuncts, without such as 2 > 0."""

    def is_true(condition: Term) -> bool:
        if not condition.symbols and not any(part.op in BINDERS for part in subterms(condition)):
            with suppress(ArithmeticError):
                return holds(condition, {}) is True
        return False

    return [condition for condition in conjuncts(conditions) if not is_true(condition)]


def is_certain(guard: Term, box: Box) -> bool:
    """Whether bounds on its variables are enough to show that a term is within its domain."""
    if guard.op == "implies":
        return is_certain(guard.args[1], box)
    if guard.op == "and":
        return all(is_certain(part, box) for part in guard.args)
    if guard.op == "or" and len(guard.args) == 3:  # that of a power
        is_positive, (_, is_count), (_, is_whole) = guard.args[0], *(a.args for a in guard.args[1:])
        return is_certain(is_positive, box) or (is_whole is TRUE and is_certain(is_count, box))
    relation = guard.args[0] if guard.op == "not" else guard
    if (guard.op, relation.op) not in (("not", "eq"), ("lt", "lt"), ("le", "le")):
        return False
    with suppress(KernelError):
        low, high = interval(relation.args[1] - relation.args[0], intervals(box))
        return bool(low > 0 or (guard.op == "le" and low >= 0) or (guard.op == "not" and high < 0))
    return False


def guards(hypothesis: Term) -> list[Term]:
    """The conditions under which a hypothesis is defined."""
    if hypothesis.op != "forall" or not index_range(hypothesis):
        return unmet(definedness(hypothesis))
    index = fresh("i", INT)
    limits, body = body_at(hypothesis, index).args
    ends = limits.args[0].args[0], limits.args[1].args[1]
    own = [guard for end in ends for guard in guards(end) if guard.op != "implies"]
    return (
        [*own, forall(index, implies(limits, all_of(*inner)))] if (inner := guards(body)) else own
    )


def implicit(formulas: Sequence[Term], kinds: Mapping[Symbol, str], dimension: Term) -> list[Term]:
    symbols = all_of(*formulas).symbols
    metrics = sorted((s for s in symbols if kinds.get(s) == "metric"), key=repr)
    found = [dimension >= 1] if dimension.data in symbols else []
    found += [law for metric in metrics for law in _metric_laws(metric)]
    if any(part.op == "expectation" for part in subterms(*formulas)):
        found += [fact for formula in formulas for fact in _finite(formula, frozenset())]
    if COVERING in symbols:
        found += _about_covering(formulas)
    return list(dict.fromkeys(found))


def _metric_laws(d: Symbol) -> list[Term]:
    x, y, z = (fresh(name, POINT) for name in "xyz")
    laws = (
        d(x, y) >= 0,
        equal(equal(d(x, y), 0), equal(x, y)),
        equal(d(x, y), d(y, x)),
        forall(z, d(x, z) <= d(x, y) + d(y, z)),
    )
    return [forall(x, forall(y, law)) for law in laws]


def _finite(term: Term, bound: frozenset[Symbol]) -> Iterator[Term]:
    """Each expectation is finite if its body is defined, wherever its own binders take it."""
    if term.op in BINDERS:
        x = fresh("x", term.data)
        body, wherever = body_at(term, x), BINDERS[term.op].wherever
        for fact in _finite(body, bound | {x.data}):
            yield wherever(x, fact, *term.args[:-1]) if x.data in fact.symbols else fact
        is_probability = body.op == "if" and body.args[1:] == (as_term(1), as_term(0))
        if term.op == "expectation" and not is_probability:
            defined, fact = definedness(body), integrable(x, body)
            yield fact if defined is TRUE else implies(wherever(x, defined), fact)
    for position, arg in enumerate(term.args[:-1] if term.op in BINDERS else term.args):
        passed = [test for test in _passed(term, position) if test.symbols & bound]
        for fact in _finite(arg, bound):
            yield implies(all_of(*passed), fact) if passed and fact.symbols & bound else fact


def _passed(term: Term, position: int) -> Sequence[Term]:
    """What holds wherever this argument counts."""
    if term.op == "if":
        return [[], [term.args[0]], [~term.args[0]]][position]
    if term.op == "or":
        return [~arg for arg in term.args[:position]]
    return term.args[:position] if term.op in ("and", "implies") else []


def _about_covering(formulas: Sequence[Term]) -> Iterator[Term]:
    """A covering number is at least 1, and does not grow with the scale."""
    numbers = [t for t in subterms(*formulas) if t.data == COVERING and not t.loose]

    def where_defined(fact: Term) -> Term:
        return fact if definedness(fact) is TRUE else implies(definedness(fact), fact)

    yield from (where_defined(number >= 1) for number in numbers)
    for one, other in permutations(numbers, 2):
        yield where_defined(implies(one.args[0] <= other.args[0], other <= one))
