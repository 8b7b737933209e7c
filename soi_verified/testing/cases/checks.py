"""The named checks, each a family of inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from soi_verified.testing.cases import Case, geometry, sizes
from soi_verified.testing.cases.inputs import Source
from soi_verified.testing.options import LEVELS, Options, as_names, require_one_of


@dataclass(frozen=True)
class Check:
    name: str
    generate: Callable[[Source], Iterator[Case]]
    description: str

    def cases(self, options: Options) -> Iterator[Case]:
        # Rounding can merge a case's only two opposite prototypes.
        return (case for case in self.generate(Source(self.name, options)) if case.is_valid)


CHECKS = (
    Check("ordinary", geometry.ordinary, "random points of moderate size"),
    Check("outside", geometry.outside, "queries in no sphere, where f = 0 and the label is +1"),
    Check("on-prototypes", geometry.on_prototypes, "queries on and very near prototypes"),
    Check("on-spheres", geometry.on_spheres, "queries on and very near the edge of a sphere"),
    Check("ties", geometry.ties, "equal distances, and terms that cancel exactly"),
    Check("near-ties", geometry.near_ties, "near ties for a label, a neighbour or a radius"),
    Check("repeats", geometry.repeats, "repeated prototypes and queries"),
    Check("label-orders", geometry.label_orders, "labels in any order, and lopsided classes"),
    Check("overlaps", geometry.overlaps, "queries in many spheres at once"),
    Check("whole-numbers", geometry.whole_numbers, "integer values and sparse rows, as floats"),
    Check("offsets", geometry.offsets, "points close together and far from the origin"),
    Check("scales", geometry.scales, "very small and very large coordinates"),
    Check("small-spheres", geometry.small_spheres, "opposite prototypes that nearly touch"),
    Check("layouts", sizes.layouts, "Fortran order and strided views"),
    Check("batching", sizes.batching, "one problem in other batches and orders"),
    Check("repeated-calls", sizes.repeated_calls, "calls that a stale cache would confuse"),
    Check("query-counts", sizes.query_counts, "2 to 65,537 queries"),
    Check("prototype-counts", sizes.prototype_counts, "3 to 2,049 prototypes"),
    Check("dimensions", sizes.dimensions, "3 to 4,097 dimensions"),
    Check("all-large", sizes.all_large, "two or three sizes large together"),
    Check("extreme", geometry.extreme_scales, "coordinates whose squares overflow or vanish"),
    Check("integers", geometry.integer_dtypes, "arrays of signed and unsigned integers"),
    Check("nan", geometry.not_a_number, "a NaN in the input must give an error or a NaN"),
)


def select(options: Options, only: Sequence[str] = ()) -> list[Check]:
    """The checks named, or else the default ones; and the levels asked for."""
    names = as_names(only) or tuple(check.name for check in CHECKS if check.name not in LEVELS)
    for name in names:
        require_one_of("a check", name, [check.name for check in CHECKS])
    return [check for check in CHECKS if check.name in (*names, *options.levels)]
