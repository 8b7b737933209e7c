"""Sums of products of two linear forms are inner products, whose Gram matrix is semidefinite."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, combinations_with_replacement

from soi_verified.kernel.syntax import all_of, implies, sqrt
from soi_verified.kernel.terms import Term, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import parts
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.ranges import Range, separated
from soi_verified.prover.search.rewriting import is_entry, replace
from soi_verified.prover.tactics.sums.comparison import cauchy_schwarz
from soi_verified.prover.tactics.sums.linear import as_numbers, ranges

_MOST_VECTORS = 8


def by_gram_matrix(goal: Goal) -> Theorem | None:
    """The unknowns are the inner products of a basis, chosen from the vectors that have norms."""
    for inside in ranges(goal):
        vectors = _vectors(inside)
        if not 1 < len(vectors) <= _MOST_VECTORS:
            continue
        basis, coordinates = _basis(inside, vectors)
        changes = dict(_change_of_basis(inside, basis, coordinates))
        for pairs in _pairs(inside, list(basis.values()), vectors):
            with suppress(Stuck):
                facts = [fact for pair in pairs for fact in _cauchy_schwarz(inside, *pair)]
                return as_numbers(goal, facts, changes=changes)
    return None


def _vectors(inside: Range) -> list[Term]:
    """The linear factors of the quadratic terms: first those that are squared, short ones first."""
    ranks: dict[Term, tuple[int, int]] = {}
    for body in inside.bodies:
        field = inside.normal.field(body)
        factors = [(term_of(f, field.atoms), k) for f, k in field.quotient(body)[0].factor()[1]]
        factors = [(vector, k) for vector, k in factors if inside.varies(vector)]
        forms = [separated(inside.normal, vector, inside.varies) for vector, _ in factors]
        if sum(k for _, k in factors) == 2 and all(is_entry(x) for form in forms for x in form):
            for (vector, k), form in zip(factors, forms, strict=True):
                ranks[vector] = min(ranks.get(vector, (0, 0)), (-k, len(form)))
    return sorted(ranks, key=ranks.__getitem__)


def _basis(inside: Range, vectors: list[Term]) -> tuple[dict[Term, Term], dict[Term, Term]]:
    """A name for each vector of the basis, and each sequence's entry in terms of those names."""
    normal = inside.normal
    entries = [x for vector in vectors for x in separated(normal, vector, inside.varies)]
    coordinates = {x: x for x in entries}
    basis: dict[Term, Term] = {}
    for vector in (*vectors, *entries):
        known = replace(vector, coordinates)
        form = separated(normal, known, inside.varies)
        if pivots := [x for x, c in form.items() if x in coordinates and not c.symbols]:
            name, x = fresh("basis"), pivots[0]
            basis[name], solved = vector, {x: x + (name - known) / form[x]}
            coordinates = {y: normal.simplified(replace(c, solved)) for y, c in coordinates.items()}
    return basis, coordinates


def _change_of_basis(
    inside: Range, basis: dict[Term, Term], coordinates: dict[Term, Term]
) -> Iterator[tuple[Term, Theorem]]:
    """Each sum of products of two entries, in terms of the basis's inner products."""
    normal, names = inside.normal, {name.data for name in basis}
    for x, y in combinations_with_replacement(coordinates, 2):
        body = normal.simplified(x * y)
        form = separated(normal, coordinates[x] * coordinates[y], lambda t: bool(t.symbols & names))
        pieces = {substitute(monomial, basis): c for monomial, c in form.items()}
        if list(pieces) != [body]:
            yield inside.total(body), inside.combined(body, pieces)


def _pairs(
    inside: Range, basis: list[Term], vectors: list[Term]
) -> Iterator[list[tuple[Term, Term]]]:
    """Pairs for Cauchy and Schwarz: from the basis, from all vectors, and then for 3 × 3 minors."""
    pairs = list(combinations(basis, 2))
    yield pairs
    if len(basis) > 2:
        yield list(combinations(dict.fromkeys([*basis, *vectors]), 2))
        for u, v, w in combinations(basis, 3):
            across = (inside.total(u * u) * x - inside.total(u * x) * u for x in (v, w))
            pairs.append((next(across), next(across)))
        yield pairs


def _cauchy_schwarz(inside: Range, u: Term, v: Term) -> list[Theorem]:
    bounded = cauchy_schwarz(inside, _pointwise(u, v))
    signs = [
        apply(folds.positive(inside.total(x * x), strict=False), inside.everywhere(sign))
        for x, sign in zip((u, v), parts(_pointwise(u, v)), strict=False)
    ]
    norms = _within_norms(*map(inside.total, (u * u, u * v, v * v)))
    return [*signs, apply(norms, *signs, bounded)]


@lemma
def _pointwise(u: Term, v: Term) -> Theorem:
    return follows(all_of(u * u >= 0, v * v >= 0, u * v * (u * v) <= u * u * (v * v)))


@lemma
def _within_norms(a: Term, b: Term, c: Term) -> Theorem:
    bound = sqrt(a) * sqrt(c)
    return follows(implies(all_of(a >= 0, c >= 0, b * b <= a * c), (b <= bound) & (-b <= bound)))
