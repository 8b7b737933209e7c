"""The formulas' arithmetic on kernel terms, where a vector may have a symbolic length."""

from collections.abc import Callable
from dataclasses import dataclass

from soi_verified.formulas.arithmetic import Analysis
from soi_verified.kernel import syntax
from soi_verified.kernel.terms import INT, KernelError, Term, as_term, bind, fresh


@dataclass(frozen=True)
class Vector:
    """The entries `at(1)`, …, `at(length)`."""

    length: Term
    at: Callable[[Term], Term]


class Terms(Analysis[Term, Vector]):
    def constant(self, value: int) -> Term:
        return as_term(value)

    def max(self, left: Term, right: Term) -> Term:
        return syntax.maximum(left, right)

    def min(self, left: Term, right: Term) -> Term:
        return syntax.minimum(left, right)

    def sqrt(self, value: Term) -> Term:
        return syntax.sqrt(value)

    def ceil(self, value: Term) -> Term:
        return syntax.ceil(value)

    def pi(self) -> Term:
        return syntax.pi

    def log(self, value: Term) -> Term:
        return syntax.log(value)

    def exp(self, value: Term) -> Term:
        return syntax.exp(value)

    def power(self, base: Term, exponent: Term) -> Term:
        return base**exponent

    def binomial(self, n: Term, k: Term) -> Term:
        return syntax.binomial(n, k)

    def up_to(self, last: Term) -> Vector:
        return Vector(last + 1, lambda i: i - 1)

    def map(self, function: Callable[..., Term], *vectors: Vector) -> Vector:
        if len({vector.length for vector in vectors}) != 1:
            raise KernelError("the vectors differ in length")
        return Vector(vectors[0].length, lambda i: function(*(vector.at(i) for vector in vectors)))

    def length(self, vector: Vector) -> Term:
        return vector.length

    def sum(self, vector: Vector) -> Term:
        return _fold("sum", vector)

    def least(self, vector: Vector) -> Term:
        return _fold("least", vector)

    def greatest(self, vector: Vector) -> Term:
        return _fold("greatest", vector)


def _fold(op: str, vector: Vector) -> Term:
    index = fresh("i", INT)
    return bind(op, index, vector.at(index), 1, vector.length)


TERMS = Terms()
