"""The normal form of folds, factorials and binomial coefficients.

Limits and the arguments of factorials lose their small offsets. A sum gives up all that does not
use its index, a product of positive terms is exp Σ log, and a binomial is its factorials.
"""

from collections.abc import Callable
from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.syntax import equal, factorial
from soi_verified.kernel.terms import FOLDS, INT, Term, as_term, is_variable, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import counting, folds, products, reindexing
from soi_verified.prover.folds import limited, may_be_empty
from soi_verified.prover.lemma import apply, follows
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Search
from soi_verified.prover.search.normal import Normal
from soi_verified.prover.search.ranges import Range, separated
from soi_verified.prover.search.rewriting import linear, rewrite, uses

_MOST_UNROLLED = 400
_FARTHEST = 8  # of the offsets that are taken away
_LARGEST_WRITTEN_OUT = 1000  # of the numbers whose factorials are
_ZERO, _ONE = as_term(0), as_term(1)


def _fold(search: Search, normal: Normal, fold: Term) -> Theorem | None:
    """The terms are put in normal form on the narrowest range, where most is known of them."""
    (first, last, body), context = fold.args, normal.context
    length = normal.simplified(last - first + 1)
    if length is _ONE:
        return apply(folds.single(fold), normal.equate(first, last))
    if length.op == "number" and 1 < length.data <= _MOST_UNROLLED:
        return _at_the_end(normal, fold, 1)
    beyond = normal.offset(last) if last.symbols else 0
    if not may_be_empty(fold):
        return _at_the_end(normal, fold, beyond) if beyond > 0 else None
    if none := context.show(last < first):
        return apply(folds.empty(fold), none)
    if fold.op == "sum" and body is _ONE:
        counted = folds.count(first, last)
        return context.detach(counted)
    early = -normal.offset(first) + (not first.symbols)
    return (
        _at_the_end(normal, fold, max(beyond, 0))
        or _at_the_start(normal, fold, max(early, 0))
        or _by_its_terms(Range(search, context, fold), normal, fold)
        or _at_the_end(normal, fold, min(beyond, 0))
        or _at_the_start(normal, fold, min(early, 0))
    )


def _at_the_end(normal: Normal, fold: Term, excess: int) -> Theorem | None:
    """Take the last term out if there is an excess of terms, or add one if there is a lack."""
    first, last, _ = fold.args
    if not 0 < abs(excess) <= _FARTHEST:
        return None
    step = folds.extended(limited(fold, first, last - 1) if excess > 0 else fold)
    return _moved(normal, fold, step, excess > 0, 0)


def _at_the_start(normal: Normal, fold: Term, excess: int) -> Theorem | None:
    first, last, _ = fold.args
    if not 0 < abs(excess) <= _FARTHEST:
        return None
    step = reindexing.first_term(fold if excess > 0 else limited(fold, first - 1, last))
    return _moved(normal, fold, step, excess > 0, 1)


def _moved(normal: Normal, fold: Term, step: Theorem, shrink: bool, side: int) -> Theorem | None:
    """`step` gives a wide fold by a narrow one, on this `side`, and an entry."""
    condition, (wide, parts) = step.conclusion.args[0], step.conclusion.args[1].args
    narrow, entry = parts.args[side], parts.args[1 - side]
    conditions = [condition] if shrink else [condition, definedness(entry)]
    conditions += [~equal(entry, 0)] if fold.op == "product" and not shrink else []
    if not (allowed := normal.context.show(Term("and", conditions))):
        return None
    same = rules.congruence(fold, wide if shrink else narrow)
    if shrink:
        return linear(equal(fold, parts), step, allowed, same)
    if fold.op == "sum":
        return linear(equal(fold, wide - entry), step, allowed, same)
    return follows(equal(fold, wide / entry), step, allowed, same)


def _by_its_terms(inside: Range, normal: Normal, fold: Term) -> Theorem | None:
    body, inner = inside.bodies[0], inside.normal
    known = normal.context.facts.items()
    values = {h.args[0]: fact for h, fact in known if _gives_a_number(h) and uses(body, h.args[0])}
    if same := rewrite(body, values):
        return inside.summed(same, fold.op)
    if fold.op == "product":
        if positive := inner.context.show(body > 0):
            return apply(products.as_exponential(fold), inside.everywhere(positive))
        if (simple := inner.simplified(body)) is not body:
            return inside.summed(inner.equate(body, simple), fold.op)
    elif list(pieces := separated(inner, body, inside.varies)) != [body]:
        return folds.zero(fold) if body is _ZERO else inside.combined(body, pieces)
    return _reindexed(inside, fold)


def _gives_a_number(hypothesis: Term) -> bool:
    sides = hypothesis.args
    return hypothesis.op == "eq" and is_variable(sides[0]) and sides[1].op == "number"


def _reindexed(inside: Range, fold: Term) -> Theorem | None:
    """Run over the position of the first entry, or else over whatever makes the terms simpler."""
    body, index, inner = inside.bodies[0], inside.index, inside.normal
    positions = [entry.args[0] for entry in inside.entries(body)]
    integers = [t for t in subterms(body) if t.sort is INT and t.args and inside.varies(t)]
    for position, sign in product(positions or (*integers, *(-t for t in integers)), (1, -1)):
        rest = inner.simplified(position - sign * index)
        if position is index or inside.varies(rest) or rest.sort is not INT:
            continue
        if positions:
            gaps = [inner.simplified(other - position) for other in positions]
            is_better = all(gap.op == "number" and gap.data >= 0 for gap in gaps)
        else:
            moved = inner.simplified(substitute(body, {index: sign * (index - rest)}))
            is_better = _size(moved) < _size(body) and bool(inner.context.show(position >= 0))
        if is_better:
            same = reindexing.shifted(fold, -rest) if sign > 0 else reindexing.reflected(fold, rest)
            return linear(equal(fold, same.conclusion.args[0]), same)
    return None


def _size(term: Term) -> tuple[int, int]:
    return len(term.symbols), len(subterms(term))


def _written_out(atom: Term) -> Theorem | None:
    if not 0 <= (size := atom.args[0].data) <= _LARGEST_WRITTEN_OUT:
        return None
    enclosed = bounds(atom, 64 + 10 * int(size))
    return linear(equal(atom, enclosed.conclusion.args[0].args[0]), enclosed)


def _factorial(_: Search, normal: Normal, atom: Term) -> Theorem | None:
    n, need = atom.args[0], normal.context.need
    if n.op == "number":
        return _written_out(atom)
    if not 0 < abs(excess := normal.offset(n)) <= _FARTHEST:
        return None
    low, high = (n - 1, n) if excess > 0 else (n, n + 1)
    step = counting.factorial_step(low, high)
    step = apply(step, need(low >= 0), linear(equal(high, low + 1)))
    return step if excess > 0 else follows(equal(atom, factorial(high) / high), step, need(n >= 0))


def _binomial(_: Search, normal: Normal, atom: Term) -> Theorem | None:
    if all(number.op == "number" for number in atom.args):
        return _written_out(atom)
    for law in (counting.binomial_edge, counting.binomial_inside, counting.binomial_outside):
        rule = law(*atom.args)
        if applies := normal.context.show(rule.conclusion.args[0]):
            return apply(rule, applies)
    return None


FOLD_LAWS: dict[str, Callable[[Search, Normal, Term], Theorem | None]] = {
    **dict.fromkeys(FOLDS, _fold),
    "factorial": _factorial,
    "binomial": _binomial,
}
