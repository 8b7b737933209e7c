"""The named checks, each a family of inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from soi_verified.errors import InputError
from soi_verified.testing.cases import Case, calls, first_occurrences, geometry, production, sizes
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.judging.tolerance import says_little
from soi_verified.testing.options import LEVELS, Options, as_names, require_one_of

_BATCH = 64
_HALF_GRID = 2.0**-12  # The square of a multiple of this is not lost to underflow in float16.


@dataclass(frozen=True)
class Check:
    name: str
    about: Literal["geometry", "range", "sizes", "calls", "production"]
    generate: Callable[[Source], Iterator[Case]]
    description: str

    def cases(self, options: Options, *, few_shapes: bool = True) -> Iterator[Case]:
        for case in self.generate(Source(self.name, options, few_shapes=few_shapes)):
            if case.prototypes.dtype == np.float16 and self.about != "range":
                case = _within_half_range(case)
            wide = case.dimension > (options.max_dimension or case.dimension)
            # Rounding can merge a case's only two opposite prototypes.
            if case.is_valid and not wide and not says_little(case, options):
                free = few_shapes and self.about == "geometry"
                # As many queries as prototypes may be the point of a case.
                yield case.repeated_to(
                    _BATCH * (free and len(case.queries) != len(case.prototypes))
                )


def _within_half_range(case: Case) -> Case:
    """Keep to points whose squared distances neither overflow nor underflow in float16."""
    case = case.moved(lambda points: np.rint(points / _HALF_GRID) * _HALF_GRID)
    points, queries = case.prototypes.astype(float), case.queries.astype(float)
    if not np.isfinite(points).all():
        return replace(case, queries=case.queries[:0])
    low, high = points.min(axis=0), points.max(axis=0)
    squares = ((np.maximum(queries, high) - np.minimum(queries, low)) ** 2).sum(axis=1)
    labels = case.labels[first_occurrences(case.prototypes)]
    return replace(case, labels=labels, queries=case.queries[squares < 2**15])


CHECKS = (
    Check("ordinary", "sizes", geometry.ordinary, "random points of moderate size"),
    Check(
        "outside",
        "geometry",
        geometry.outside,
        "queries in no sphere, where f = 0 and the label is +1",
    ),
    Check(
        "on-prototypes", "geometry", geometry.on_prototypes, "queries on and very near prototypes"
    ),
    Check(
        "on-spheres",
        "geometry",
        geometry.on_spheres,
        "queries on and very near the edge of a sphere",
    ),
    Check("ties", "geometry", geometry.ties, "equal distances, and terms that cancel exactly"),
    Check(
        "near-ties",
        "geometry",
        geometry.near_ties,
        "near ties for a label, a neighbour or a radius",
    ),
    Check("repeats", "geometry", geometry.repeats, "repeated prototypes and queries"),
    Check(
        "label-orders",
        "geometry",
        geometry.label_orders,
        "labels in any order, and lopsided classes",
    ),
    Check("overlaps", "geometry", geometry.overlaps, "queries in many spheres at once"),
    Check(
        "whole-numbers",
        "geometry",
        geometry.whole_numbers,
        "integer values and sparse rows, as floats",
    ),
    Check("offsets", "geometry", geometry.offsets, "points close together and far from the origin"),
    Check("scales", "geometry", geometry.scales, "very small and very large coordinates"),
    Check(
        "small-spheres", "geometry", geometry.small_spheres, "opposite prototypes that nearly touch"
    ),
    Check("layouts", "calls", calls.layouts, "Fortran order and strided views"),
    Check("batching", "sizes", calls.batching, "one problem in other batches and orders"),
    Check(
        "repeated-calls", "calls", calls.repeated_calls, "calls that a stale cache would confuse"
    ),
    Check("updates", "calls", calls.updates, "later calls with a row changed, or rows appended"),
    Check("query-counts", "sizes", sizes.query_counts, "2 to 65,537 queries"),
    Check("prototype-counts", "sizes", sizes.prototype_counts, "3 to 2,049 prototypes"),
    Check("dimensions", "sizes", sizes.dimensions, "3 to 4,097 dimensions"),
    Check("all-large", "sizes", sizes.all_large, "two or three sizes large together"),
    Check("embeddings", "production", production.embeddings, "thousands of long unit rows"),
    Check("many-prototypes", "production", production.many_prototypes, "up to 32,779 prototypes"),
    Check("many-pairs", "production", production.many_pairs, "up to 17 million pairs in a call"),
    Check(
        "extreme", "range", geometry.extreme_scales, "coordinates whose squares overflow or vanish"
    ),
    Check("integers", "range", geometry.integer_dtypes, "arrays of signed and unsigned integers"),
    Check("nan", "range", geometry.not_a_number, "a NaN in the input must give an error or a NaN"),
)


def select(options: Options, only: Sequence[str] = ()) -> list[Check]:
    """The checks named, or else the default ones; and the levels asked for; less those skipped."""
    names = as_names(only) or tuple(check.name for check in CHECKS if check.name not in LEVELS)
    for name in (*names, *options.skip):
        require_one_of("a check", name, [check.name for check in CHECKS])
    if not (wanted := {*names, *options.levels} - set(options.skip)):
        raise InputError("every check is skipped")
    return [check for check in CHECKS if check.name in wanted]
