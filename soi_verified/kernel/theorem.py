"""Theorems. Only the kernel's rules and axioms make them."""

from collections.abc import Iterable
from typing import NoReturn

from soi_verified.kernel.terms import BOOL, KernelError, Term


class Theorem:
    """The conclusion holds wherever all the hypotheses do.

    `axioms` names those that it rests on. `rule`, `premises`, `detail` (an axiom's name, or a
    solver's script) and `terms` (those that the rule was given, where the conclusion does not show
    them) record the last step of its proof.
    """

    __slots__ = ("axioms", "conclusion", "detail", "hypotheses", "premises", "rule", "terms")
    hypotheses: frozenset[Term]
    conclusion: Term
    axioms: frozenset[str]
    rule: str
    premises: tuple["Theorem", ...]
    detail: str
    terms: tuple[Term, ...]

    def __new__(cls, *_: object, **__: object) -> "Theorem":
        raise KernelError("a theorem is made only by the kernel's rules")

    def __init_subclass__(cls) -> NoReturn:
        raise KernelError("a theorem is made only by the kernel's rules")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise KernelError("theorems are immutable")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion!r}"


def _derive(
    rule: str,
    conclusion: Term,
    *premises: Theorem,
    hypotheses: Iterable[Term] | None = None,
    detail: str = "",
    terms: Iterable[Term] = (),
) -> Theorem:
    """Make a theorem, by default under its premises' hypotheses. Private to the kernel."""
    if not all(type(premise) is Theorem for premise in premises):
        raise KernelError(f"the premises of {rule} must be theorems")
    if type(conclusion) is not Term or conclusion.sort is not BOOL or conclusion.loose:
        raise KernelError(f"{conclusion!r} is not a formula")
    if hypotheses is None:
        hypotheses = frozenset().union(*(p.hypotheses for p in premises))
    axioms = frozenset([detail] if rule == "axiom" else []).union(*(p.axioms for p in premises))
    theorem = object.__new__(Theorem)
    fields = (axioms, conclusion, detail, frozenset(hypotheses), premises, rule, tuple(terms))
    for name, value in zip(Theorem.__slots__, fields, strict=True):
        object.__setattr__(theorem, name, value)
    return theorem
