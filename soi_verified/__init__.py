"""Checked proofs, an exact oracle and an inequality prover for two prototype classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from soi_verified.errors import InputError

if TYPE_CHECKING:
    from soi_verified.oracle.certificate import certify
    from soi_verified.oracle.neighbors import NearestNeighbor
    from soi_verified.oracle.problem import FiniteProblem
    from soi_verified.oracle.spheres import SphereClassifier
    from soi_verified.prover.api import check_derivation, prove
    from soi_verified.suite.api import explain, verify

__all__ = [
    "FiniteProblem",
    "InputError",
    "NearestNeighbor",
    "SphereClassifier",
    "certify",
    "check_derivation",
    "explain",
    "prove",
    "verify",
]

# Loaded on first use, so that importing the package loads no solver and no sympy.
_HOMES = {
    "FiniteProblem": "oracle.problem",
    "NearestNeighbor": "oracle.neighbors",
    "SphereClassifier": "oracle.spheres",
    "certify": "oracle.certificate",
    "check_derivation": "prover.api",
    "explain": "suite.api",
    "prove": "prover.api",
    "verify": "suite.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
