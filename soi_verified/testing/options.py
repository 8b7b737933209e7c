"""What an implementation claims to compute, and how hard to test it."""

from collections.abc import Sequence
from dataclasses import dataclass

from soi_verified.errors import InputError
from soi_verified.fast.norms import NORMS

METRICS = ("euclidean", "manhattan", "chebyshev")
_CHOICES = {
    "returns": ("values", "labels", "nearest"),
    "dtype": ("float64", "float32"),
    "metric": METRICS,
    "ties": ("any", "first", "last"),
}
LEVELS = ("extreme", "integers", "nan")


@dataclass(frozen=True, kw_only=True)
class Options:
    returns: str = "values"
    dtype: str = "float64"
    metric: str = "euclidean"
    ties: str = "any"
    levels: Sequence[str] = ()
    seed: int = 0
    timeout: float = 20.0

    def __post_init__(self) -> None:
        # The dtype may be given as numpy.float32, or as numpy.dtype("float32").
        object.__setattr__(self, "dtype", getattr(self.dtype, "__name__", str(self.dtype)))
        object.__setattr__(
            self, "metric", getattr(NORMS.get(str(self.metric).lower()), "name", self.metric)
        )
        object.__setattr__(self, "levels", as_names(self.levels))
        for name, choices in _CHOICES.items():
            require_one_of(name, getattr(self, name), choices)
        for level in self.levels:
            require_one_of("a level", level, LEVELS)
        if self.ties != "any" and self.returns != "nearest":
            raise InputError("a rule for ties applies only to a search that returns 'nearest'")
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be an integer from 0 to 2³² − 1, not {self.seed!r}")
        if not self.timeout > 0:
            raise InputError(f"the timeout must be positive, not {self.timeout!r}")


def as_names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def require_one_of(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
