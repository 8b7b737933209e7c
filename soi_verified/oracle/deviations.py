"""The δᵢ(x) of hypothesis (H): how far class probabilities may move from a point's neighbour."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpz

from soi_verified.errors import InputError
from soi_verified.kernel import balls
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.numbers.rationals import rational
from soi_verified.oracle.points.checked import read_list, read_number, read_probability

Gaps = Sequence[Sequence[Fraction]]
Deviations = tuple[tuple[Exact, ...], ...]

MAX_EXPONENT = 100
_FIRST_BITS = 128
_MOST_BITS = 2**18


def choose(gaps: Gaps, distances: Sequence[Exact], deviations: Any, holder: Any) -> Deviations:
    """Read `FiniteProblem`'s arguments of these names."""
    rule = deviations if isinstance(deviations, str) else None
    rows: Sequence[Sequence[Exact | Fraction]]
    if holder is not None:
        if rule != "tight":
            raise InputError("give either deviations or holder, not both")
        rows = _from_holder(gaps, distances, holder)
    elif rule is None:
        rows = _as_given(deviations, len(gaps), len(gaps[0]))
    elif rule == "tight":
        rows = gaps
    elif rule == "increasing":
        rows = _increasing(gaps, distances)
    else:
        raise InputError(f'deviations: {rule!r} is not "tight", "increasing" or a list of rows')
    return tuple(tuple(map(Exact, row)) for row in rows)


def _as_given(data: Any, size: int, classes: int) -> Gaps:
    return [
        [
            read_probability(value, f"deviations, row {x}, entry {i}")
            for i, value in enumerate(read_list(row, f"deviations, row {x}", classes))
        ]
        for x, row in enumerate(read_list(data, "deviations", size))
    ]


def _increasing(gaps: Gaps, distances: Sequence[Exact]) -> Gaps:
    """The largest gap at each distance or nearer."""
    rows = list(gaps)
    largest = [Fraction(0)] * len(gaps[0])
    order = sorted(range(len(gaps)), key=distances.__getitem__)
    for _, group in groupby(order, key=distances.__getitem__):
        level = list(group)
        largest = list(map(max, largest, *(gaps[x] for x in level)))
        for x in level:
            rows[x] = largest
    return rows


def _from_holder(gaps: Gaps, distances: Sequence[Exact], holder: Any) -> list[list[Exact]]:
    if isinstance(holder, Mapping):
        raise InputError("holder: give the pair (K, alpha)")
    constants, exponents = (
        _for_each_class(data, f"holder, {name}", len(gaps[0]))
        for data, name in zip(read_list(holder, "holder", 2), ("K", "alpha"), strict=True)
    )
    if min(constants) < 0:
        raise InputError(f"holder, K: {Exact(min(constants))} is negative")
    if not all(0 < exponent <= MAX_EXPONENT for exponent in exponents):
        raise InputError(f"holder, alpha: each must be above 0 and at most {MAX_EXPONENT}")
    return [
        [
            min(Exact(1), _power_law(constant, distance, exponent, gap))
            for constant, exponent, gap in zip(constants, exponents, row, strict=True)
        ]
        for row, distance in zip(gaps, distances, strict=True)
    ]


def _for_each_class(data: Any, place: str, classes: int) -> list[Fraction]:
    if isinstance(data, str) or not np.iterable(data):
        return [read_number(data, place)] * classes
    return [read_number(value, place) for value in read_list(data, place, classes)]


def _power_law(constant: Fraction, distance: Exact, exponent: Fraction, gap: Fraction) -> Exact:
    """K·d^α if its square is rational, or else a rational just above it, on its side of `gap`."""
    if not constant or not distance:
        return Exact(0)
    if not (square := distance * distance).is_rational:
        raise InputError(f"holder: the square of the distance {distance} must be rational")
    base = rational(square)
    if base.height_bits() * exponent > _MOST_BITS:
        raise InputError(f"holder: the power of the distance {distance.evalf(6)} is too long")
    if (root := _rational_root(base, exponent.denominator)) is not None:
        return constant * Exact.sqrt(root**exponent.numerator)
    # The value is irrational, so it is not the gap, and enough bits tell the two apart.
    bits = _FIRST_BITS
    while True:
        with ctx.workprec(bits):
            value = rational(constant) * arb(base) ** arb(rational(exponent / 2))
            above = Exact(balls.rational(value.upper()))
            if above < gap or value > rational(gap):
                return above
        bits *= 2


def _rational_root(value: fmpq, degree: int) -> fmpq | None:
    # Only 1 is a perfect power of a degree beyond its length in bits.
    degree = min(degree, value.height_bits() + 1)
    root = fmpq(fmpz(value.p).root(degree), fmpz(value.q).root(degree))
    return root if root**degree == value else None
