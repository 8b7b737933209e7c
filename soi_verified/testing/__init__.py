"""Test another implementation against the oracle. The strategies are in `strategies`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from soi_verified.testing.api import assert_conforms, check, parametrize_with_checks

__all__ = ["assert_conforms", "check", "parametrize_with_checks"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: the strategies and the candidate's process need none of the kit.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)
