"""Bounds on a term without variables. Arb proposes them for each part, and Coq checks them."""

from fractions import Fraction
from functools import cache

from flint import ctx

from soi_verified.kernel.balls import Interval, rational
from soi_verified.kernel.enclosure import interval, intervals
from soi_verified.kernel.smtlib import SEEN_INTO, is_polynomial_power
from soi_verified.kernel.syntax import between, equal, exp, implies, log
from soi_verified.kernel.terms import KernelError, Term

from .leaves import Fact, Leaves
from .scope import Scope
from .solver import NoCertificate

_BITS = (56, 120, 250)


def proof(formula: Term, term: Term, leaves: Leaves, scope: Scope) -> str:
    """Of a formula that compares the term with numbers."""
    for bits in _BITS:
        bounds = _Bounds(bits, leaves, scope).fact(term)
        try:
            leaves.used(formula, [bounds.formula])
        except NoCertificate:
            continue
        return leaves.proof(formula, [bounds], scope)
    raise NoCertificate("its bounds are too close")


class _Bounds:
    def __init__(self, bits: int, leaves: Leaves, scope: Scope) -> None:
        self._bits, self._leaves, self._scope = bits, leaves, scope
        self._ends = cache(self._compute)

    def fact(self, term: Term) -> Fact:
        low, high = self._ends(term)
        formula = between(low, term, high)
        return Fact(formula, lambda: self._proof(term, formula))

    def _compute(self, term: Term) -> tuple[Fraction, Fraction]:
        """Bounds that follow from those on the arguments, with room for Coq's own rounding."""
        if term.op == "number":
            return term.data, term.data
        if _is_exponential(term):
            return self._ends(_written_out(term))
        if term.op not in (*SEEN_INTO, "pow", "exp", "log", "pi"):
            raise NoCertificate(f"Coq is given no way to bound {term.op}")
        with ctx.workprec(self._bits + 8):
            known: dict[Term, Interval] = intervals({a: self._ends(a) for a in term.args})
            try:
                low, high = map(rational, interval(term, known))
            except KernelError as error:
                raise NoCertificate(str(error)) from None
        if low == high or term.op not in ("exp", "log", "pi"):
            return low, high
        return low - abs(low) / 2**self._bits, high + abs(high) / 2**self._bits

    def _proof(self, term: Term, formula: Term) -> str:
        if term.op in ("exp", "log", "pi"):
            return self._computed(term)
        facts = [self.fact(a) for a in term.args if a.op != "number"]
        if _is_exponential(term):
            law = implies(term.args[0] > 0, equal(term, _written_out(term)))
            arguments = " ".join(map(self._scope.show, term.args))
            facts += [
                self.fact(_written_out(term)),
                Fact(law, lambda: f"(power_positive {arguments})"),
            ]
        return self._leaves.proof(formula, facts, self._scope)

    def _computed(self, term: Term) -> str:
        ends = [end for part in (*term.args, term) for end in self._ends(part)]
        listed = " ".join(
            f"(QArith_base.Qmake ({end.numerator}) {end.denominator})" for end in ends
        )
        if term.op == "pi":
            return f"(enclose_pi {self._bits // 6 + 1} {listed} ltac:(vm_compute; reflexivity))"
        # Each squaring gains one bit, of which a very large or small value needs more.
        sizes = (end.numerator.bit_length() - end.denominator.bit_length() for end in ends if end)
        squarings = self._bits + 2 * max(map(abs, sizes), default=0) + 8
        inner = self.fact(term.args[0]).proof()
        arguments = f"{squarings} (2 ^ {2 * squarings + 8})%positive {listed} {inner}"
        return f"(enclose_{term.op} {arguments} ltac:(vm_compute; reflexivity))"


def _is_exponential(term: Term) -> bool:
    return term.op == "pow" and not is_polynomial_power(term)


def _written_out(power: Term) -> Term:
    return exp(power.args[1] * log(power.args[0]))
