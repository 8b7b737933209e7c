"""Exact certificates that a polynomial is a sum of squares, times products of given polynomials.

Clarabel finds the Gram matrices whose least eigenvalue is greatest. If that is positive, they can
be rounded to rationals and corrected, as in Peyrl and Parrilo's "Computing sum of squares
decompositions with rational coefficients". At a point of equality every square vanishes, so the
least eigenvalue is 0. The program is then solved again within the range of the matrices, which
lattice reduction makes exact.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, permutations
from math import comb, prod, sqrt
from typing import Any

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpz_mat
from numpy.typing import NDArray
from scipy import sparse

from soi_verified.kernel.field import Polynomial

Array = NDArray[np.float64]
Monomial = tuple[int, ...]

_MOST_PRODUCTS = 70
_MOST_REDUCTIONS = 6
_MARGIN = 1e-6  # a least eigenvalue of this size is taken for 0


@dataclass(frozen=True)
class Square:
    """weight·root², times the polynomials at the positions `factors`."""

    weight: fmpq
    factors: tuple[int, ...]
    root: Polynomial


@dataclass(frozen=True)
class _Block:
    factors: tuple[int, ...]
    basis: list[Polynomial]


def certificate(
    p: Polynomial,
    nonnegative: Sequence[Polynomial],
    zero: Sequence[Polynomial],
    degree: int,
    largest: int = 30,
    check: Callable[[], object] = lambda: None,
) -> list[Square] | None:
    """Squares of at most this degree that add up to p, but for multiples of the `zero` ones.

    No Gram matrix has more than `largest` rows. `check` is called often, and may raise.
    """
    size = p.context().nvars()
    if comb(degree // 2 + size - 1, size - 1) > 4 * largest:
        return None
    program = _Program(p, nonnegative, zero)
    blocks = program.blocks(degree)
    if not blocks or sum(len(block.basis) ** 5 for block in blocks) > 2 * largest**5:
        return None
    for _ in range(_MOST_REDUCTIONS):
        check()
        columns = program.columns(blocks)
        if (solved := _solve(columns, program.target, blocks)) is None:
            return None
        least, grams = solved
        if least > _MARGIN:
            return program.spread(_rounded(columns, program.target, blocks, grams))
        rows = sum(len(block.basis) for block in blocks)
        blocks = [block for block in _reduced(blocks, grams) if block.basis]
        if not 0 < sum(len(block.basis) for block in blocks) < rows:
            return None
    return None


class _Program:
    """The equations, one for each orbit of monomials under the problem's symmetries."""

    def __init__(
        self, p: Polynomial, nonnegative: Sequence[Polynomial], zero: Sequence[Polynomial]
    ) -> None:
        self.own, size = p.context(), p.context().nvars()
        self.ring = fmpq_mpoly_ctx.get(("x", size), "deglex")
        self.p, *self.signs = (self.ring.from_dict(q.to_dict()) for q in (p, *nonnegative))
        self.zero: list[Polynomial] = []
        for h in sorted(zero, key=lambda h: h.total_degree()):
            self.zero += filter(None, [self.remainder(self.ring.from_dict(h.to_dict()))])
        shifts = [tuple((j + k) % size for j in range(size)) for k in range(size)]
        orders = permutations(range(size)) if size <= 4 else shifts
        self.group = [order for order in orders if self._is_symmetry(order)]
        self._orbits: dict[Monomial, Polynomial] = {}
        self.scale = max(map(abs, self.p.coeffs()), default=fmpq(1))
        self.target = self.averaged(self.p / self.scale)

    def remainder(self, q: Polynomial) -> Polynomial:
        for h in self.zero:
            q %= h
        return q

    def moved(self, q: Polynomial, order: Sequence[int]) -> Polynomial:
        return q.compose(*map(self.ring.gen, order))

    def averaged(self, q: Polynomial) -> Polynomial:
        """The same for two polynomials if their averages over the group are the same."""
        if self.zero:
            return self.remainder(sum(self.moved(q, order) for order in self.group))
        merged: dict[Monomial, fmpq] = {}
        for powers, c in q.terms():
            if powers not in self._orbits:
                self._orbits[powers] = max(tuple(powers[j] for j in o) for o in self.group)
            merged[self._orbits[powers]] = merged.get(self._orbits[powers], 0) + c
        return self.ring.from_dict(merged)

    def blocks(self, degree: int) -> list[_Block]:
        """A block for one product in each orbit, with the monomials that its squares can use."""
        everything = (self.p, *self.signs, *self.zero)
        is_homogeneous = all(len(set(map(sum, q.monoms()))) == 1 for q in everything)
        count = len(self.signs)
        subsets = (s for size in range(count + 1) for s in combinations(range(count), size))
        found, seen = [], set()
        for _, factors in zip(range(_MOST_PRODUCTS), subsets, strict=False):
            weight = self._product(factors)
            spare = degree - int(weight.total_degree())
            if spare < 0 or (is_homogeneous and spare % 2) or str(weight) in seen:
                continue
            seen |= {str(self.moved(weight, order)) for order in self.group}
            letters = [*self.ring.gens(), *([] if is_homogeneous else [weight**0])]
            monomials = combinations_with_replacement(letters, spare // 2)
            basis = (prod(monomial, start=weight**0) for monomial in monomials)
            found.append(_Block(factors, [m for m in basis if self.remainder(m) == m]))
        return found if self.zero else self._pruned(found)

    def columns(self, blocks: Sequence[_Block]) -> list[Polynomial]:
        """What each entry of the upper triangles adds, by columns."""
        return [
            self.averaged((1 + (i < j)) * weight * block.basis[i] * block.basis[j])
            for block in blocks
            for weight in [self._product(block.factors)]
            for i, j in _entries(len(block.basis))
        ]

    def spread(self, squares: list[Square] | None) -> list[Square] | None:
        """Each square's images under the group."""
        images: dict[str, Square] = {}
        for square, order in ((s, order) for s in squares or () for order in self.group):
            factors = [self.signs.index(self.moved(self.signs[j], order)) for j in square.factors]
            root = self.own.from_dict(self.moved(square.root, order).to_dict())
            old = images.get(key := f"{sorted(factors)} {root}")
            weight = square.weight * self.scale / len(self.group) + (old.weight if old else 0)
            images[key] = Square(weight, tuple(factors), root)
        return None if squares is None else list(images.values())

    def _product(self, factors: Sequence[int]) -> Polynomial:
        return prod((self.signs[j] for j in factors), start=self.ring.constant(1))

    def _is_symmetry(self, order: Sequence[int]) -> bool:
        return all(self.moved(g, order) in self.signs for g in self.signs) and not any(
            self.remainder(self.moved(q, order) - q) for q in (self.p, *self.zero)
        )

    def _pruned(self, blocks: list[_Block]) -> list[_Block]:
        """Without the monomials whose squares stick out of p's Newton polytope."""
        if any(len(g) > 1 for g in self.signs):
            return blocks
        sides = np.random.default_rng(0).integers(-2, 3, (self.ring.nvars(), 300))

        def reach(q: Polynomial) -> Array:
            return np.asarray((np.array(q.monoms(), dtype=float) @ sides).max(axis=0))

        most = reach(self.p)
        kept = (
            _Block(b.factors, [m for m in b.basis if all(reach(weight * m * m) <= most)])
            for b in blocks
            for weight in [self._product(b.factors)]
        )
        return [block for block in kept if block.basis]


def _entries(size: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(size) for i in range(j + 1)]


def _rows(polynomials: Sequence[Polynomial]) -> tuple[int, list[tuple[int, int, fmpq]]]:
    """The matrix whose columns are their coefficients: its height, and its entries."""
    rows: dict[Monomial, int] = {}
    entries = [
        (rows.setdefault(powers, len(rows)), column, c)
        for column, q in enumerate(polynomials)
        for powers, c in q.terms()
    ]
    return len(rows), entries


def _solve(
    columns: Sequence[Polynomial], target: Polynomial, blocks: Sequence[_Block]
) -> tuple[float, list[Array]] | None:
    """The greatest least eigenvalue, up to 1, and the matrices that have it."""
    height, entries = _rows([*columns, target])
    rows, places, numbers = zip(*entries, strict=True)
    system = sparse.csc_matrix(
        (list(map(float, numbers)), (rows, places)), (height, len(columns) + 1)
    )
    sizes = [len(block.basis) for block in blocks]
    diagonal = np.array([i == j for size in sizes for i, j in _entries(size)], dtype=float)
    stretch = sparse.diags(np.where(diagonal, -1, -sqrt(2)))
    parts: Any = [[system[:, :-1], None], [None, [[1]]], [stretch, diagonal[:, None]]]
    matrix = sparse.bmat(parts, "csc")
    bound = np.r_[system[:, -1].toarray().ravel(), 1, 0 * diagonal]
    cones = [clarabel.ZeroConeT(height), clarabel.NonnegativeConeT(1)]
    cones += map(clarabel.PSDTriangleConeT, sizes)
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    objective, flat = np.r_[0 * diagonal, -1], sparse.csc_matrix((matrix.shape[1],) * 2)
    solution = clarabel.DefaultSolver(flat, objective, matrix, bound, cones, settings).solve()
    *numbers, least = solution.x
    if "Infeasible" in str(solution.status) or not least > -100 * _MARGIN:
        return None
    return least, [np.array(gram) for gram in _matrices(numbers, blocks)]


def _matrices(numbers: Sequence[Any], blocks: Sequence[_Block]) -> Iterator[list[list[Any]]]:
    rest = iter(numbers)
    for size in (len(block.basis) for block in blocks):
        upper = dict(zip(_entries(size), rest, strict=False))
        yield [[upper[min(i, j), max(i, j)] for j in range(size)] for i in range(size)]


def _reduced(blocks: Sequence[_Block], grams: Sequence[Array]) -> Iterator[_Block]:
    """For each matrix, the whole vectors that are nearly in its range."""
    spectra = [np.linalg.eigh(gram) for gram in grams]
    every = np.sort(np.maximum(np.concatenate([[0], *(values for values, _ in spectra)]), 1e-10))
    gaps = np.where(every[:-1] < 1e-4 * every[-1], every[1:] / every[:-1], 0)
    small, large = every[gaps.argmax() : gaps.argmax() + 2]
    error = min(10 * sqrt(small / large), 1e-2)
    for block, (values, vectors) in zip(blocks, spectra, strict=True):
        null = vectors[:, values <= small] / error
        rows = [v for v in _short(null) if np.linalg.norm(v @ null) < np.linalg.norm(v) / 5]
        sums = (sum(int(c) * q for c, q in zip(v, block.basis, strict=True)) for v in rows)
        yield _Block(block.factors, list(sums)[: len(values) - null.shape[1]])


def _short(penalties: Array) -> Array:
    """A basis of the whole vectors v, reduced for the norm of (v, v·penalties)."""
    size = len(penalties)
    lattice = np.round(np.hstack([np.eye(size), penalties]) * 64)
    reduced = fmpz_mat([list(map(int, row)) for row in lattice]).lll().tolist()
    return np.array([[int(c) // 64 for c in row[:size]] for row in reduced], dtype=float)


def _rounded(
    columns: Sequence[Polynomial],
    target: Polynomial,
    blocks: Sequence[_Block],
    grams: Sequence[Array],
) -> list[Square] | None:
    """Round, as coarsely as will do, and then solve the equations for some of the entries."""
    numbers = [gram[entry] for gram in grams for entry in _entries(len(gram))]
    for scale in (720, 2**20, 2**34):
        near = [fmpq(round(number * scale), scale) for number in numbers]
        missing = target - sum(c * column for c, column in zip(near, columns, strict=True))
        height, entries = _rows([*columns, missing])
        system = fmpq_mat(height, len(columns) + 1)
        for row, column, c in entries:
            system[row, column] = c
        echelon, rank = system.rref()
        pivot = 0
        for row in range(rank):
            pivot = next(j for j in range(pivot, len(columns) + 1) if echelon[row, j] != 0)
            if pivot == len(columns):
                return None
            near[pivot] += echelon[row, len(columns)]
        found = list(map(_squares, blocks, _matrices(near, blocks)))
        if None not in found:
            return [square for squares in found for square in squares or ()]
    return None


def _squares(block: _Block, gram: list[list[fmpq]]) -> list[Square] | None:
    """Complete the squares, if the matrix is positive definite."""
    found = []
    for k, row in enumerate(gram):
        if row[k] <= 0:
            return None
        root = sum(row[j] / row[k] * block.basis[j] for j in range(k, len(row)))
        found.append(Square(row[k], block.factors, root))
        for i in range(k + 1, len(row)):
            ratio = row[i] / row[k]
            gram[i] = [c - ratio * above for c, above in zip(gram[i], row, strict=True)]
    return found
