"""Thm 4.2 under §3.2's definition, where a cover is a subset of the class."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray
from soi_verified.proofs.spheres.parameters import MARGIN, N, R, gamma, k, m

from soi_verified.formulas import covering, spheres
from soi_verified.ledger import *
from soi_verified.oracle.numbers.arithmetics import RATIONAL
from soi_verified.oracle.spaces import FiniteSpace

M_subset = function(
    "M_subset", "the fewest members of the class that cover it on 2m points, at this scale", (REAL,)
)
Sixths = NDArray[np.int64]


def two_stars(rays: int) -> Sixths:
    """The distances, in sixths, between c, c′, p₁…pₙ and q₁…qₙ."""
    star = np.repeat([0, 1, 0, 1], [1, 1, rays, rays])
    ray = np.concatenate([[-1, -1], np.arange(rays), np.arange(rays)])
    tips = (ray[:, None] >= 0).astype(int) + (ray >= 0)
    across = np.choose(tips, [4, 5, np.where(ray[:, None] == ray, 6, 4)])
    sixths: Sixths = np.where(star[:, None] == star, tips, across)
    np.fill_diagonal(sixths, 0)
    return sixths


def net_size(sixths: Sixths, scale: Fraction) -> int:
    """The covering number, where the greedy cover meets the bound from the largest ball."""
    balls = sixths * scale.denominator <= 6 * scale.numerator
    uncovered, used = np.ones(len(balls), bool), 0
    while uncovered.any():
        uncovered &= ~balls[(balls & uncovered).sum(axis=1).argmax()]
        used += 1
    if used != math.ceil(Fraction(len(balls), int(balls.sum(axis=1).max()))):
        raise ArithmeticError("the covering number is not settled")
    return used


def subset_cover_size(sixths: Sixths, lipschitz: int, scale: Fraction) -> int:
    """The size of the class with k = 2, once no member is within the scale of another."""
    lengths = [[Fraction(length, 6)] for length in range(7)]
    allowed = [
        n for n in range(1, 7) if spheres.lipschitz_bound(RATIONAL, *[lengths[n]] * 2) <= lipschitz
    ]
    positive, negative = np.nonzero(np.isin(sixths, allowed))
    # f depends on three distances, so a small table holds all its values, exactly.
    table = np.zeros((7, 7, 7), dtype=object)
    for r, near, far in product(allowed, range(7), range(7)):
        table[r, near, far] = spheres.discriminant(
            RATIONAL, lengths[near], lengths[r], lengths[far], lengths[r]
        )
    distinct, codes = np.unique(table, return_inverse=True)
    # values[a, b] is member a at member b's positive prototype.
    radii = sixths[positive, negative][:, None]
    values = codes.reshape(table.shape)[
        radii, sixths[positive][:, positive], sixths[negative][:, positive]
    ]
    close = (abs(distinct[:, None] - distinct) <= scale).astype(bool)[values, values.diagonal()]
    if close.sum() != len(positive):
        raise ArithmeticError("one member of the class may cover another")
    return len(positive)


def witness(rays: int = 545) -> Example:
    sixths = two_stars(rays)
    # Scaling keeps the axioms, which this checks for every triple.
    space = FiniteSpace(sixths)
    if space.diameter > 6:
        raise ArithmeticError("the diameter is above 1")
    caption = (
        f"a metric space of {len(space):,} points (every triangle checked), two stars of {rays} "
        f"rays each, with centres c, c′ and tips pᵢ, qᵢ; d(c, pᵢ) = d(c′, qᵢ) = 1/6, "
        "d(pᵢ, pⱼ) = d(qᵢ, qⱼ) = 1/3, d(pᵢ, qⱼ) = d(c, c′) = 2/3, d(c, qᵢ) = d(c′, pᵢ) = 5/6, "
        "d(pᵢ, qᵢ) = 1; k = R = γ = 2; the sample is the whole space; N = 2; the class has "
        f"{2 * rays:,} members, and none is within 1/2 of another"
    )
    covers = {
        N: lambda scale: net_size(sixths, scale),
        M_subset: cache(lambda scale: subset_cover_size(sixths, 2, scale)),
    }
    return Example({k: 2, R: 2, gamma: 2, m: len(space) // 2, **covers}, caption=caption)


cover_proper = Claim(
    id="spheres.cover-proper",
    where="Thm 4.2",
    headline=True,
    summary="The class has a γ/4-cover of at most (11k(R + 1)/γ)^N of its own members, which is "
    "how §3.2 defines a cover.",
    given=[MARGIN, R >= 1, m >= 1],
    shows=M_subset(gamma / 4) <= covering.cover_size(TERMS, k, R, gamma, N),
    example=witness,
    finding=Finding(
        Kind.STATEMENT,
        "The proof covers the class with step functions, which are not members of it, and §3.2 "
        "asks for members. With more rays the witness exceeds the bound by any amount. Theorem 5.1 "
        "stands as printed: it can be proved from covers that lie outside the class.",
        ["spheres.cover", "beyond.cover-proper", "spheres.generalization"],
    ),
)
