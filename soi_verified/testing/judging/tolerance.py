"""How far rounding may take a stable evaluation. docs/check.md derives the bounds."""

from typing import Any

import numpy as np

from soi_verified.fast.bounds import accumulated
from soi_verified.fast.norms import NORMS
from soi_verified.fast.rulers import unit
from soi_verified.testing.cases import Array, Case
from soi_verified.testing.options import Options


def per_sphere(case: Case, options: Options, dtype: Any = None) -> float:
    """The error allowed in f for each sphere that holds the query."""
    count = _in_a_term(case, options) + len(case.prototypes)
    return float(accumulated(count, unit(dtype or options.dtype)))


def farthest(distances: Array, case: Case, options: Options) -> Array:
    """The longest that may swap with each distance: by the candidate's error, and then ours."""
    error = 2 * accumulated(_in_a_term(case, options), unit(options.dtype))
    return np.asarray(distances + error if options.metric == "cosine" else distances * (1 + error))


def says_little(case: Case, options: Options) -> bool:
    """Whether so many roundings could add up to a third of the answer."""
    spheres = 0 if options.returns == "nearest" else len(case.prototypes)
    return (_in_a_term(case, options) + spheres) * unit(options.dtype) > 1 / 4


def _in_a_term(case: Case, options: Options) -> int:
    """Roundings in one influence: n + 4 for each of its two distances, and 4 to combine them."""
    sums = options.metric == "cosine" or NORMS[options.metric].join is np.add
    return 2 * (case.dimension if sums else 1) + 12
