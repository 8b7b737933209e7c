"""Labels and correctly rounded values of f for many queries, as CSV or JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from soi_verified.files.labelled import Labels
from soi_verified.files.writing import csv_parts, spreadsheet_text
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.points.written import WrittenDecimals
from soi_verified.oracle.spheres import SphereClassifier

FLOAT_DIGITS = 15
_QUICK_DIGITS = 10
_BLOCK_ROWS = 2**16
_POWERS = np.array([float(10**power) for power in range(23)])  # Each of these is exact.


@dataclass
class Predictions:
    labels: Labels
    digits: int
    positive: NDArray[np.bool_]
    uncovered: NDArray[np.bool_]
    values: pl.Series
    """As text."""

    def csv(self, identifiers: Mapping[str, pl.Series]) -> Iterator[str]:
        names = pl.Series([str(self.labels.negative), str(self.labels.positive)])
        labels = self._pick(spreadsheet_text(names))
        columns = {"label": labels, "value": self.values, "uncovered": self.uncovered}
        return csv_parts(columns, identifiers)

    def json(self, identifiers: Mapping[str, pl.Series]) -> Iterator[str]:
        names: list[Any] = [self.labels.negative, self.labels.positive]
        if not all(isinstance(name, int) for name in names):
            names = list(map(str, names))
        document = {
            "labels": self._pick(pl.Series(names)).implode(),
            "uncovered": pl.Series(self.uncovered).implode(),
            "uncovered_count": [int(self.uncovered.sum())],
            "positive": [names[1]],
            "digits": [self.digits],
        }
        if identifiers:
            lists = {name: cells.implode() for name, cells in identifiers.items()}
            document["identifiers"] = pl.DataFrame(lists).to_struct()
        # A number beyond the range of floats is text, since most readers of JSON would make it 0.
        as_text = (self.values.cast(pl.Float64).abs() < 1e-300) & (self.values != "0.0")
        values = '"' + self.values + '"' if self.digits > FLOAT_DIGITS else self.values
        if self.digits <= FLOAT_DIGITS and as_text.any():
            values = ('"' + values + '"').zip_with(as_text, values)
        yield pl.DataFrame(document).write_ndjson().removesuffix("}\n")
        yield f',"values":[{values.str.join(",").item()}]}}\n'

    def _pick(self, names: pl.Series) -> pl.Series:
        return names.gather(self.positive.astype(np.uint32))


def predict(
    model: SphereClassifier,
    queries: Points,
    labels: Labels,
    digits: int,
    progress: Progress,
) -> Predictions:
    """One pass encloses f. That settles nearly every label and digit; the rest are asked for."""
    # The bar follows whichever pass is the long one.
    quick = digits <= _QUICK_DIGITS
    lower, upper = model.enclose(queries, progress=progress if quick else None)
    uncovered = np.zeros(len(lower), bool)
    if len(near_zero := np.flatnonzero((lower <= 0) & (upper >= 0))):
        hard, places = _without_repeats(queries, near_zero)
        uncovered[near_zero] = model.uncovered(hard)[places]
        lower[uncovered] = upper[uncovered] = 0
    positive = lower >= 0
    values = pl.Series(dtype=pl.String)
    for start in range(0, len(lower), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        rounded, settled = _round_enclosures(lower[block], upper[block], digits)
        texts = pl.Series(rounded).cast(pl.String)
        if len(rows := np.flatnonzero(~settled)):
            exact = _exact_texts(model, queries, start + rows, digits, None if quick else progress)
            positive[start + rows] = ~exact.str.starts_with("-").to_numpy()
            texts.scatter(rows, exact)
        values.append(texts)
    return Predictions(labels, digits, positive, uncovered, values)


def round_exact(value: Exact, digits: int) -> Decimal:
    """Round to this many significant digits, with a half going away from zero."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)
    bits = 4 * digits + 64
    while True:
        middle, radius, exponent = map(int, value.ball(bits).mid_rad_10exp(bits // 3))
        low, high = (context.scaleb(end, exponent) for end in (middle - radius, middle + radius))
        if low == high:
            return low or Decimal("0.0")
        if value.is_rational:
            # No ball settles a half. Adding a zero of the right scale keeps the trailing zeros.
            near = context.divide(*value.as_fraction().as_integer_ratio())
            zero = context.scaleb(0, near.adjusted() - digits)
            return context.add(near, zero) or Decimal("0.0")
        bits *= 2


def _exact_texts(
    model: SphereClassifier,
    queries: Points,
    rows: NDArray[np.intp],
    digits: int,
    progress: Progress,
) -> pl.Series:
    hard, places = _without_repeats(queries, rows)
    exact = model.discriminants(hard, progress=progress)
    # Queries that tie in the same way share one number.
    distinct = {id(value): value for value in exact}
    known = {key: str(round_exact(value, digits)) for key, value in distinct.items()}
    return _like_floats(pl.Series([known[id(value)] for value in exact]), digits).gather(places)


def _without_repeats(queries: Points, rows: NDArray[np.intp]) -> tuple[Points, NDArray[np.intp]]:
    """On a grid of decimals the same hard query comes again and again."""
    places = np.arange(len(rows))
    if isinstance(queries, WrittenDecimals):
        rows, places = queries.without_repeats(rows)
    return take(queries, rows), places


def _round_enclosures(
    lower: NDArray[np.float64], upper: NDArray[np.float64], digits: int
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The float nearest to the rounded value, and where all of the enclosure rounds to that."""
    zero = (lower == 0) & (upper == 0)
    if digits > FLOAT_DIGITS:
        return np.zeros(len(lower)), zero
    small, large = np.maximum(lower, -upper), np.maximum(upper, -lower)
    shift = digits - 1 - np.floor(np.log10(large.clip(1e-300, 1e300))).astype(np.intp)
    scale = _POWERS.take(shift, mode="clip")
    # The factors make up for the rounding of the products.
    small *= scale * (1 - 2.0**-51)
    large *= scale * (1 + 2.0**-51)
    mantissa = np.rint(large)
    # Just below a power of ten, the digits are ten times as fine.
    least = 10.0 ** (digits - 1)
    settled = (small > mantissa - 0.5) & (large < mantissa + 0.5)
    settled &= (small > least - 0.04) & (large < 10 * least + 0.5)
    return np.where(zero, 0, np.copysign(mantissa / scale, upper)), settled | zero


def _like_floats(texts: pl.Series, digits: int) -> pl.Series:
    """Spell the values as those that enclosures settle, where a float holds their digits."""
    if digits > FLOAT_DIGITS:
        return texts
    floats = texts.cast(pl.Float64)
    return floats.cast(pl.String).zip_with(floats.abs() > 1e-300, texts)
