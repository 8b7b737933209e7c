"""How a user wrote a statement, where its terms do not say. It changes no meaning."""

from dataclasses import dataclass, field

from soi_verified.kernel.terms import POINT, Symbol, Term, variable

OUTCOME = variable("(outcome)", POINT)  # at which a random name is taken


@dataclass(frozen=True)
class Notation:
    declared: frozenset[str] = frozenset()
    dimension: Term | None = None  # of the vectors
    kinds: dict[Symbol, str] = field(default_factory=dict)
    turned: dict[Term, bool] = field(default_factory=dict)  # whether a comparison was > or ≥
    bound: dict[Term, str] = field(default_factory=dict)  # the name of a binder's variable
