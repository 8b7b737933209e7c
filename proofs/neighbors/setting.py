"""The notation of §2 and §3, for c ≥ 2 classes and any distribution on any space.

b(x) may be any distribution over the classes, so the claims cover every metric, sample and rule
for ties. Likewise δ may be any bound on |a − b|.
"""

import operator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from soi_verified.formulas import neighbors
from soi_verified.ledger import *
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.testing import random_problems
from soi_verified.testing.random_spaces import random_space

c = quantity("c", "the number of classes", INT)
x, i = quantity("x", "a point", POINT), variable("i", INT)
a = function("a", "the class probabilities at each point", (POINT, INT))
b = function("b", "those at its nearest sample point", (POINT, INT))
m = function("m", "the Bayes class of each point", (POINT,), INT)
delta = function("delta", "the bounds on the deviations", (POINT, INT))
shorthand("beta", "the factor in Cover and Hart's bound", neighbors.beta(c))


def row(table: Symbol) -> Vector:
    return Vector(c, lambda index: table(x, index))


MINOR = {
    table: define(
        f"{table.name}'",
        f"{table.name} without the Bayes class",
        [x, i],
        table(x, skipping(i, m(x))),
    )
    for table in (a, b, delta)
}


def minor(table: Symbol) -> Vector:
    return Vector(c - 1, lambda index: MINOR[table](x, index))


minor_gaps = TERMS.map(operator.sub, minor(a), minor(b))


def split_bayes_class(proof: Proof, total: Term) -> Theorem:
    """A sum over the classes is its Bayes class's term, plus the sum over the minor classes."""
    on_minor = substitute(body_at(total, i), {t(x, i): short(x, i) for t, short in MINOR.items()})
    same = for_each(i, 1, c - 1, equal(body_at(total, skipping(i, m(x))), on_minor))
    return conjoin(split_off(total, m(x)), termwise(proof.derive(same, *MINOR.values())))


def integral(value: Term) -> Term:
    return expectation(x, value)


def everywhere(formula: Term) -> Term:
    return forall(x, formula)


def at_point(name: str, meaning: str, value: Term) -> Term:
    return define(name, meaning, [x], value)(x)


def overall(name: str, meaning: str, value: Term) -> Term:
    return define(name, meaning, [], value)()


bayes_x = at_point(
    "P_Bayes", "P*(x), the Bayes risk at a point", neighbors.local_bayes_risk(TERMS, row(a))
)
risk_x = at_point(
    "P_S", "P_S(x), the rule's risk at a point", neighbors.local_risk(TERMS, row(a), row(b))
)
covariance_x = at_point(
    "Cov", "Cov(a, b) on the minor classes", neighbors.covariance(TERMS, minor(a), minor(b))
)
variance_x = at_point("V", "V(a) on the minor classes", neighbors.variance(TERMS, minor(a)))
allowance_x = at_point(
    "W",
    "V(a − b)/4 on the minor classes",
    neighbors.covariance_allowance(TERMS, minor(a), minor(b)),
)
largest_x = at_point("delta_max", "max δᵢ(x)", TERMS.greatest(row(delta)))
norm_x = at_point("L'", "the norm of δ(x)", neighbors.deviation_norm(TERMS, row(delta)))

bayes = overall("P_Bayes", "P*, the Bayes risk", integral(bayes_x))
risk = overall("P_S", "the rule's risk, with the sample's labels averaged over", integral(risk_x))
bayes_deviation = quantity("D", "sup δ_m over X, for the Bayes class")
largest = quantity("D_max", "sup max δᵢ over X")
class_deviation = function("Delta", "sup δᵢ over X, for each class", (INT,))
norm = overall(
    "L", "the norm of the suprema", neighbors.deviation_norm(TERMS, Vector(c, class_deviation))
)

shift = b(x, m(x)) - a(x, m(x))
headroom_x = neighbors.headroom(c, bayes_x)
cover_hart_x = neighbors.cover_hart(c, bayes_x)
asymptotic_x = neighbors.local_risk(TERMS, row(a), row(a))


def _distribution(vector: Vector) -> Term:
    return for_each(i, 1, vector.length, vector.at(i) >= 0) & equal(TERMS.sum(vector), 1)


MOST_LIKELY = Named(
    "m(x) is a most likely class",
    everywhere(between(1, m(x), c) & for_each(i, 1, c, a(x, i) <= a(x, m(x)))),
)
PROBLEM = (
    c >= 2,
    Named(
        "a(x) and b(x) are distributions", everywhere(_distribution(row(a)) & _distribution(row(b)))
    ),
    MOST_LIKELY,
)
H = Named("(H)", everywhere(for_each(i, 1, c, abs(a(x, i) - b(x, i)) <= delta(x, i))))
H_PRIME = Named(
    "(H′), with the suprema over X", everywhere(norm <= neighbors.norm_limit(TERMS, c, bayes_x))
)
H_STAR = Named("(H*)", integral(covariance_x) >= 0)


@dataclass(frozen=True)
class Supremum:
    """A theorem takes any upper bound for it, and a counterexample one that is reached."""

    name: str
    value: Term
    at_x: Term

    @property
    def above(self) -> Named:
        return Named(
            f"{self.name} is an upper bound", everywhere(self._each(self.at_x <= self.value))
        )

    @property
    def reached(self) -> Named:
        formula = self.above.formula & self._each(equal(self.at_x, self.value))
        return Named(f"{self.name} is the supremum, which x reaches", formula)

    def least(self, other: Term) -> Named:
        """All that is needed of its being the least upper bound."""
        formula = implies(everywhere(self.at_x <= other), self.value <= other)
        return Named(f"{self.name} is the least upper bound", formula)

    def _each(self, formula: Term) -> Term:
        return for_each(i, 1, c, formula) if i.data in formula.symbols else formula


SUP_BAYES = Supremum("D", bayes_deviation, delta(x, m(x)))
SUP_MAX = Supremum("D_max", largest, largest_x)
SUP_EACH = Supremum("Δᵢ", class_deviation(i), delta(x, i))


def multiplied_out(*terms: Term) -> Theorem:
    """Linearity, for each outermost sum in these terms."""
    return conjoin(*(linearity(part) for part in subterms(*terms) if part.op == "sum"))


def from_oracle(problem: FiniteProblem, point: int) -> Example:
    """The oracle's values for the symbols. It counts from 0, and the paper from 1."""
    values: dict[Term | Symbol, Any] = {
        c: problem.classes,
        x: point + 1,
        a: problem.probabilities,
        b: problem.neighbor_probabilities,
        delta: problem.deviations,
        m: [best + 1 for best in problem.bayes_classes],
        bayes_x: problem.local_bayes_risks,
        risk_x: problem.local_risks,
        covariance_x: problem.local_covariances,
        bayes: problem.bayes_risk,
        risk: problem.risk,
        bayes_deviation: problem.bayes_deviation,
        largest: max(problem.class_deviations),
        class_deviation: problem.class_deviations,
        norm: problem.deviation_norm,
    }
    sizes = {"points": len(problem), "classes": problem.classes}
    return Example(
        values, range(1, len(problem) + 1), masses=problem.masses, source=problem, sizes=sizes
    )


def two_points(at_s: str, at_x: str, mass_of_s: str = "1/2", delta_at_x: str = "") -> Example:
    """X = {s, x} and S = {s}. Rows are written like "3/4 1/4"; δ is tight unless given."""
    rows = [at_s.split(), at_x.split()]
    masses = [Fraction(mass_of_s), 1 - Fraction(mass_of_s)]
    deviations = [[0] * len(rows[0]), delta_at_x.split()] if delta_at_x else "tight"
    problem = FiniteProblem([0, 1], masses, rows, [0], deviations=deviations)
    caption = (
        f"X = {{s, x}}, S = {{s}}, masses {number_text(masses)}, a(s) = {number_text(rows[0])}, "
        f"a(x) = {number_text(rows[1])}, δ(x) = {number_text(problem.deviations[1])}"
    )
    return replace(from_oracle(problem, 1), caption=caption)


_BY_CONSTRUCTION: dict[Literal["H*", "H'"], Named] = {"H*": H_STAR, "H'": H_PRIME}


@shared(25, equal(c, 2), H_STAR.formula, H_PRIME.formula)
def random_problem(draw: Draw) -> Example:
    """Up to 10 classes and 200 points. It meets (H*), (H′) or c = 2 if the claim assumes it."""
    classes = 2 if equal(c, 2) in draw.assumed else draw.size(2, 7, 10)
    space = random_space(draw, draw.size(2, 7, 200))
    wanted = (name for name, given in _BY_CONSTRUCTION.items() if given.formula in draw.assumed)
    problem = random_problems.random_problem(draw, space, classes, next(wanted, None))
    outside = range(len(problem.sample), len(problem))
    return from_oracle(problem, draw.one_of([*outside, 0]))
