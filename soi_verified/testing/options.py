"""What an implementation claims to compute, and how hard to test it."""

from collections.abc import Sequence
from dataclasses import dataclass

from soi_verified.errors import InputError
from soi_verified.fast.norms import NORMS

METRICS = (*dict.fromkeys(rule.name for rule in NORMS.values()), "cosine")
RETURNS = ("values", "labels", "nearest")
DTYPES = ("float64", "float32", "float16")
LEVELS = ("extreme", "integers", "nan")
_CHOICES = {
    "returns": RETURNS,
    "dtype": DTYPES,
    "metric": METRICS,
    "ties": ("any", "first", "last"),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    returns: str = "values"
    dtype: str = "float64"
    metric: str = "euclidean"
    ties: str = "any"
    levels: Sequence[str] = ()
    skip: Sequence[str] = ()
    max_dimension: int | None = None
    seed: int = 0
    timeout: float = 20.0

    def __post_init__(self) -> None:
        metric = str(self.metric).lower()
        tidied = {
            # The dtype may be given as numpy.float32, or as numpy.dtype("float32").
            "dtype": getattr(self.dtype, "__name__", str(self.dtype)),
            "metric": NORMS[metric].name if metric in NORMS else metric,
            "levels": as_names(self.levels),
            "skip": as_names(self.skip),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        for name, choices in _CHOICES.items():
            require_one_of(name, getattr(self, name), choices)
        for level in self.levels:
            require_one_of("a level", level, LEVELS)
        if self.ties != "any" and self.returns != "nearest":
            raise InputError("a rule for ties applies only to a search that returns 'nearest'")
        if self.metric == "cosine" and self.returns != "nearest":
            raise InputError("the cosine applies only to a search that returns 'nearest'")
        most = self.max_dimension
        if most is not None and (not isinstance(most, int) or most < 1):
            raise InputError(f"the largest dimension must be a positive integer, not {most!r}")
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be an integer from 0 to 2³² − 1, not {self.seed!r}")
        if not self.timeout > 0:
            raise InputError(f"the timeout must be positive, not {self.timeout!r}")


def as_names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def require_one_of(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
