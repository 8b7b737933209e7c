"""Checked proofs, an exact oracle and an inequality prover for two prototype classifiers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from soi_verified.errors import InputError

if TYPE_CHECKING:
    from soi_verified.oracle.certificate import certify
    from soi_verified.oracle.graph import Graph
    from soi_verified.oracle.metrics import distance
    from soi_verified.oracle.neighbors import NearestNeighbor
    from soi_verified.oracle.numbers import Exact
    from soi_verified.oracle.problem import FiniteProblem
    from soi_verified.oracle.spaces import FiniteSpace
    from soi_verified.oracle.spheres import SphereClassifier
    from soi_verified.prover.api import check_derivation, prove
    from soi_verified.suite.api import explain, sympy_formulas, verify

__all__ = [
    "Exact",
    "FiniteProblem",
    "FiniteSpace",
    "Graph",
    "InputError",
    "NearestNeighbor",
    "SphereClassifier",
    "certify",
    "check_derivation",
    "distance",
    "explain",
    "prove",
    "sympy_formulas",
    "verify",
]

# Loaded on first use, so that importing the package loads no solver and no sympy.
_HOMES = {
    "FiniteProblem": "oracle.problem",
    "NearestNeighbor": "oracle.neighbors",
    "SphereClassifier": "oracle.spheres",
    "Exact": "oracle.numbers",
    "FiniteSpace": "oracle.spaces",
    "Graph": "oracle.graph",
    "distance": "oracle.metrics",
    "sympy_formulas": "suite.api",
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
