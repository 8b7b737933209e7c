"""The normal form of a term with roots: a sum of coefficients times products of simple roots.

A simple root is that of one irreducible factor. So √(4ab)/√b, 2·a^(1/2) and 2a/√a are the same.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import lcm

from flint import fmpq, fmpz

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, Polynomial, identity
from soi_verified.kernel.syntax import all_of, equal, implies, log, sqrt
from soi_verified.kernel.terms import Term, as_term, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log, powers
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.polynomials import (
    fraction,
    is_root,
    product,
    raised,
    term_of,
    total,
)
from soi_verified.prover.search.rewriting import linear, right_side

_X, _Y = variable("x"), variable("y")


@dataclass(frozen=True)
class Radical:
    """coefficient·root, where the root is the product of the bases to their `exponents`."""

    coefficient: Term
    root: Term
    exponents: Mapping[Term, Fraction]

    @property
    def term(self) -> Term:
        return self.coefficient * self.root

    def power(self, n: int) -> Term:
        bases = [raised(base, int(k * n)) for base, k in self.exponents.items()]
        return product([raised(self.coefficient, n), *bases])


class Roots:
    """The outermost roots of a term. `simple` gives each simple root's base and index."""

    def __init__(self, context: Context, term: Term) -> None:
        self.context = context
        split = {root: self._bases(root) for root in Field([term], {}).atoms if is_root(root)}
        indices: dict[Term, int] = {}
        for base, k in (pair for bases in split.values() for pair in bases.items()):
            indices[base] = lcm(indices.get(base, 1), k.denominator)
        self.simple = {root_of(base, n): (base, n) for base, n in indices.items() if n > 1}
        self._powers = []
        for root, (base, n) in self.simple.items():
            power, plain = self._defining(root)[1], self._detached(identity(base**1, base))
            self._powers.append(linear(equal(root**n, base), power, plain))
        self.equations: list[Theorem] = []
        rewritten = []
        for root, bases in split.items():
            factors = {root_of(b, indices[b]): int(k * indices[b]) for b, k in bases.items()}
            if (written := monomial(factors)) is not root:
                rewritten.append(self._same_root(root, written))
        self.equations = rewritten

    def field(self, term: Term) -> Field:
        return Field([term], {e.conclusion.args[0]: right_side(e) for e in self.equations})

    def radicals(self, p: Polynomial, field: Field) -> list[Radical]:
        """The polynomial's terms, grouped by the roots that are left when powers are reduced."""
        roots = [atom for atom in field.atoms if atom in self.simple]
        groups: dict[tuple[tuple[Term, int], ...], list[Term]] = {}
        for own, part in _by_powers(p, field, roots):
            whole = self._reduced(own, lambda root: self.simple[root][0])
            groups.setdefault(tuple(self._rests(own).items()), []).append(part * whole)
        found = []
        for rests, terms in groups.items():
            exponents = {self.simple[r][0]: Fraction(k, self.simple[r][1]) for r, k in rests}
            constant, factors = self.factors(total(terms))
            if constant:
                size = monomial({as_term(abs(constant)): int(abs(constant) != 1)} | factors)
                found.append(
                    Radical(size if constant > 0 else -size, monomial(dict(rests)), exponents)
                )
        return found

    def factors(self, term: Term) -> tuple[Fraction, dict[Term, int]]:
        """A constant and irreducible factors, each with the sign that makes it ≥ 0, if one does."""
        field = Field([term], {})
        (above, tops), (below, bottoms) = (part.factor() for part in field.quotient(term))
        constant, found = fraction(above / below), {}
        for factor, k in (*tops, *((factor, -k) for factor, k in bottoms)):
            plain, negated = term_of(factor, field.atoms), term_of(-factor, field.atoms)
            if not self.context.show(plain >= 0) and self.context.show(negated >= 0):
                constant, plain = constant * (-1) ** int(k % 2), negated
            found[plain] = int(k)
        return constant, found

    def equate(self, left: Term, right: Term) -> Theorem:
        """⊢ left = right, for terms with the same normal form."""
        field = self.field(left - right)
        top, bottom = field.quotient(left - right)
        roots = [atom for atom in field.atoms if atom in self.simple]
        parts = list(_by_powers(top, field, roots))
        if all(k < self.simple[r][1] for own, _ in parts for r, k in own.items()):
            return self._detached(identity(left, right, self.equations))

        def lowered(power: Callable[[Term], Term]) -> Term:
            terms = [
                part * self._reduced(own, power) * monomial(self._rests(own)) for own, part in parts
            ]
            return right + total(terms) / term_of(bottom, field.atoms)

        high, low = lowered(lambda r: r ** self.simple[r][1]), lowered(lambda r: self.simple[r][0])
        steps = identity(left, high, self.equations), identity(high, low, self._powers)
        return linear(equal(left, right), *map(self._detached, steps), self.equate(low, right))

    def _reduced(self, powers: Mapping[Term, int], power: Callable[[Term], Term]) -> Term:
        return monomial({power(root): k // self.simple[root][1] for root, k in powers.items()})

    def _rests(self, powers: Mapping[Term, int]) -> dict[Term, int]:
        return {root: rest for root, k in powers.items() if (rest := k % self.simple[root][1])}

    def _detached(self, theorem: Theorem) -> Theorem:
        return apply(theorem, self.context.need(theorem.conclusion.args[0]))

    def _bases(self, root: Term) -> dict[Term, Fraction]:
        """The root as a product of powers of bases that are ≥ 0."""
        constant, factors = self.factors(root.args[0])
        bases = {f: k for f, k in factors.items() if self.context.show(f > 0 if k < 0 else f >= 0)}
        if len(bases) < len(factors) or constant <= 0:
            rest = monomial({f: k for f, k in factors.items() if f not in bases})
            bases[rest if constant > 0 else -rest] = 1
        for whole, way in ((abs(constant.numerator), 1), (constant.denominator, -1)):
            bases |= {as_term(int(p)): way * int(k) for p, k in fmpz(whole).factor_smooth(16)}
        return {base: k * _exponent(root) for base, k in bases.items()}

    def _defining(self, root: Term) -> list[Theorem]:
        """⊢ u^(p/q) ≥ 0, and ⊢ (u^(p/q))^q = u^p."""
        law = _root_law(Term(root.op, (_X, *root.args[1:])))
        return rules.conjuncts(self._detached(rules.instantiate(law, {_X: root.args[0]})))

    def _same_root(self, root: Term, written: Term) -> Theorem:
        q = _exponent(root).denominator
        sign, power = self._defining(root)
        same = linear(equal(root**q, written**q), power, self.equate(right_side(power), written**q))
        law = rules.instantiate(_same_power(q), {_X: root, _Y: written})
        return apply(law, sign, self.context.need(written >= 0), same)


def index(radicals: Sequence[Radical]) -> int:
    """The least power that rids each of them of its roots."""
    return lcm(*(k.denominator for radical in radicals for k in radical.exponents.values()))


def root_of(base: Term, n: int) -> Term:
    return base if n == 1 else sqrt(base) if n == 2 else base ** Fraction(1, n)


def monomial(factors: Mapping[Term, int]) -> Term:
    above = product([raised(base, k) for base, k in factors.items() if k > 0])
    below = [raised(base, -k) for base, k in factors.items() if k < 0]
    return above / product(below) if below else above


def _exponent(root: Term) -> Fraction:
    return Fraction(1, 2) if root.op == "sqrt" else Fraction(root.args[1].data)


def _by_powers(
    p: Polynomial, field: Field, roots: list[Term]
) -> Iterator[tuple[dict[Term, int], Term]]:
    """The coefficient of each monomial in the roots."""
    places = list(map(field.atoms.index, roots))
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for own, c in p.terms():
        rest = tuple(0 if j in places else k for j, k in enumerate(own))
        groups.setdefault(tuple(int(own[j]) for j in places), {})[rest] = c
    for exponents, part in groups.items():
        yield (
            dict(zip(roots, exponents, strict=True)),
            term_of(field.ring.from_dict(part), field.atoms),
        )


@cache
def _root_law(root: Term) -> Theorem:
    p, q = _exponent(root).as_integer_ratio()
    facts = []
    if root.op == "pow":
        facts = [_power_of_power(_X, root.args[1], q, max(-p, 0), max(p, 0))]
        facts += [powers.zero_base(*root.args)]
    power = _X**p if p > 0 else 1 / _X**-p
    return follows(
        implies(_X >= 0 if p > 0 else _X > 0, (root >= 0) & equal(root**q, power)), *facts
    )


@cache
def _same_power(n: int) -> Theorem:
    return follows(implies(all_of(_X >= 0, _Y >= 0, equal(_X**n, _Y**n)), equal(_X, _Y)))


@lemma
def _power_of_power(x: Term, y: Term, z: Term, j: Term, k: Term) -> Theorem:
    """x > 0 ∧ y·z + j = k → x^y > 0 ∧ (x^y)^z·x^j = x^k."""
    facts = [exp_log.log_power(x, y), exp_log.power_as_exp(x**y, z)]
    facts += [exp_log.power_as_exp(x, j), exp_log.power_as_exp(x, k)]
    facts += [exp_log.exp_split(z * log(x**y), j * log(x), k * log(x))]
    conclusion = (x**y > 0) & equal((x**y) ** z * x**j, x**k)
    return follows(implies((x > 0) & equal(y * z + j, k), conclusion), *facts)
