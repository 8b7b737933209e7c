"""What is known of a function outside the kernel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb

from soi_verified.kernel.theorem import Theorem


@dataclass(frozen=True, kw_only=True)
class Function:
    """No field has a default. Templates and callables take the function's arguments."""

    op: str  # its record in the kernel
    names: tuple[str, ...]  # in text; the first is the one printed
    latex: str
    sympy: str
    coq: str
    exact: Callable[..., Any]  # on the values of `language.values`
    rough: Callable[..., arb]  # on balls, to guide searches; NaN outside its domain
    lemmas: Callable[..., Sequence[Theorem]]  # what the solver is told of each occurrence


def no_lemmas(*_: object) -> Sequence[Theorem]:
    """For a function that the solver knows, or that has a theory of its own in the prover."""
    return ()
