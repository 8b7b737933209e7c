"""Identities between rational functions, decided by FLINT's polynomial arithmetic."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import INT, KernelError, Term
from soi_verified.kernel.theorem import Theorem, _derive

Polynomial = Any
Quotient = tuple[Polynomial, Polynomial]


def identity(left: Term, right: Term, equations: Sequence[Theorem] = ()) -> Theorem:
    """From equations sᵢ = tᵢ, infer (no divisor is 0) → left = right.

    The two sides must be the same rational function once each sᵢ is read as tᵢ.
    """
    if any(theorem.conclusion.op != "eq" for theorem in equations):
        raise KernelError("the premises of an identity must be equations")
    field = Field([left - right], {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    if field.quotient(left - right)[0] != 0:
        raise KernelError("the two sides are different rational functions")
    nonzero = all_of(*(~equal(divisor, 0) for divisor in field.divisors))
    return _derive("identity", implies(nonzero, equal(left, right)), *equations)


def is_field_operation(term: Term) -> bool:
    if term.op == "pow":
        exponent = term.args[1]
        return exponent.op == "number" and exponent.sort is INT and 0 <= exponent.data <= 1000
    return term.op in ("number", "add", "sub", "mul", "div", "neg")


class Field:
    """The rational functions of the `atoms`: the parts of some terms that are not arithmetic."""

    def __init__(self, terms: Iterable[Term], meanings: Mapping[Term, Term]) -> None:
        self.meanings = meanings
        self.parts: dict[Term, None] = {}
        for term in terms:
            self._collect(term)
        own = [part for part in self.parts if part not in meanings]
        self.atoms = sorted((part for part in own if not is_field_operation(part)), key=repr)
        self.divisors = list(dict.fromkeys(part.args[1] for part in own if part.op == "div"))
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.atoms) or 1), "lex")
        self.one = self.ring.constant(1)
        self._known = {a: (self.ring.gen(n), self.one) for n, a in enumerate(self.atoms)}

    def quotient(self, term: Term) -> Quotient:
        """A numerator and a denominator, which is not zero where no divisor is."""
        if term not in self._known:
            top, bottom = self._compute(term)
            if bottom == 0:
                raise KernelError(f"{term} divides by zero")
            common = top.gcd(bottom) * bottom.leading_coefficient()
            self._known[term] = top / common, bottom / common
        return self._known[term]

    def _collect(self, term: Term) -> None:
        if term not in self.parts:
            inner = term.args if is_field_operation(term) else ()
            for part in [self.meanings[term]] if term in self.meanings else inner:
                self._collect(part)
            self.parts[term] = None

    def _compute(self, term: Term) -> Quotient:
        if term in self.meanings:
            return self.quotient(self.meanings[term])
        if term.op == "number":
            return self.one * fmpq(term.data.numerator, term.data.denominator), self.one
        a, b = self.quotient(term.args[0])
        if term.op == "neg":
            return -a, b
        if term.op == "pow":
            return a ** int(term.args[1].data), b ** int(term.args[1].data)
        c, d = self.quotient(term.args[1])
        if term.op in ("mul", "div"):
            return (a * c, b * d) if term.op == "mul" else (a * d, b * c)
        return (a * d + c * b if term.op == "add" else a * d - c * b), b * d
