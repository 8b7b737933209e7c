"""The papers' formulas, as functions that a user's formula may call."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from soi_verified.formulas import covering, generalization, neighbors, spheres
from soi_verified.formulas.arithmetic import V
from soi_verified.kernel.syntax import maximum
from soi_verified.kernel.terms import Term
from soi_verified.language.read.functions import COVERING, Formula
from soi_verified.prover.symbolic import Terms, Vector


class _Comprehensions(Terms):
    def length(self, vector: Vector) -> Term:
        """A range that ends before it starts has no entries, and not fewer than none."""
        return maximum(vector.length, 0)


@cache
def paper_formulas() -> dict[str, Formula]:
    return {
        name: _formula(member)
        for module in (covering, generalization, neighbors, spheres)
        for name, member in vars(module).items()
        if inspect.isfunction(member) and not name.startswith("_")
    }


def _formula(formula: Callable[..., Term]) -> Formula:
    supplied: dict[str, Any] = {"ops": _Comprehensions(), "covering": COVERING}
    parameters = inspect.signature(formula).parameters
    own = tuple(name for name in parameters if name not in supplied)

    def build(*operands: Any) -> Term:
        values = (x if isinstance(x, Term) else Vector(x.length, x.at) for x in operands)
        given = supplied | dict(zip(own, values, strict=True))
        return formula(**{name: given[name] for name in parameters})

    return Formula(build, own, tuple(parameters[name].annotation is V for name in own))
