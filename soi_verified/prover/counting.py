"""Lemmas on factorials and binomial coefficients, up to the binomial theorem."""

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom, i
from soi_verified.kernel.field import identity
from soi_verified.kernel.rules import congruence
from soi_verified.kernel.syntax import (
    between,
    binomial,
    equal,
    factorial,
    implies,
    product_over,
    sum_over,
)
from soi_verified.kernel.terms import Operand, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import folds, powers
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.logic import detach, over_range
from soi_verified.prover.reindexing import telescoped


def about_one(term: Term) -> list[Theorem]:
    """What the solver is told of a factorial or a binomial coefficient."""
    return [(factorial_size if term.op == "factorial" else binomial_size)(*term.args)]


@lemma
def factorial_zero(n: Term) -> Theorem:
    """n = 0 → n! = 1."""
    facts = axiom("factorial-product", n=n), folds.empty(product_over(i, 1, n, i))
    return follows(implies(equal(n, 0), equal(factorial(n), 1)), *facts)


@lemma
def factorial_step(m: Term, n: Term) -> Theorem:
    """m ≥ 0 ∧ n = m + 1 → n! = m!·n."""
    facts = [axiom("factorial-product", n=k) for k in (m, m + 1)]
    facts += [folds.extended(product_over(i, 1, m, i)), congruence(factorial(n), factorial(m + 1))]
    premise = (m >= 0) & equal(n, m + 1)
    return follows(implies(premise, equal(factorial(n), factorial(m) * n)), *facts)


@lemma
def factorial_size(n: Term) -> Theorem:
    """n ≥ 0 → n! ≥ 1 ∧ n! ≥ n."""
    return folds.induct(
        n,
        0,
        (factorial(n) >= 1) & (factorial(n) >= n),
        lambda goal: follows(goal, factorial_zero(0)),
        lambda goal, before: follows(goal, before, factorial_step(n, n + 1)),
    )


@lemma
def factorial_product(m: Term, n: Term) -> Theorem:
    """0 ≤ m ≤ n → m!·(n − m)! ≤ n!."""
    steps = factorial_step(n, n + 1), factorial_step(n - m, n + 1 - m), factorial_size(n)
    grown = folds.induct(
        n,
        m,
        implies(m >= 0, factorial(m) * factorial(n - m) <= factorial(n)),
        lambda goal: follows(goal, factorial_zero(m - m)),
        lambda goal, before: follows(goal, before, *steps),
    )
    return follows(implies(between(0, m, n), grown.conclusion.args[1].args[1]), grown)


@lemma
def factorial_order(m: Term, n: Term) -> Theorem:
    """0 ≤ m ≤ n → m! ≤ n!."""
    facts = factorial_product(m, n), factorial_size(m), factorial_size(n - m)
    return follows(implies(between(0, m, n), factorial(m) <= factorial(n)), *facts)


@lemma
def binomial_inside(n: Term, m: Term) -> Theorem:
    """0 ≤ m ≤ n → C(n, m) = n!/(m!·(n − m)!)."""
    quotient = factorial(n) / (factorial(m) * factorial(n - m))
    goal = implies(between(0, m, n), equal(binomial(n, m), quotient))
    return follows(goal, axiom("binomial-quotient", n=n, m=m))


@lemma
def binomial_outside(n: Term, m: Term) -> Theorem:
    """n ≥ 0 ∧ (m < 0 ∨ n < m) → C(n, m) = 0."""
    goal = implies((n >= 0) & ((m < 0) | (n < m)), equal(binomial(n, m), 0))
    return follows(goal, axiom("binomial-quotient", n=n, m=m))


@lemma
def binomial_edge(n: Term, m: Term) -> Theorem:
    """n ≥ 0 ∧ (m = 0 ∨ m = n) → C(n, m) = 1."""
    facts = [binomial_inside(n, m), factorial_size(n), factorial_zero(m), factorial_zero(n - m)]
    facts += [congruence(factorial(n), factorial(k)) for k in (m, n - m)]
    goal = implies((n >= 0) & (equal(m, 0) | equal(m, n)), equal(binomial(n, m), 1))
    return follows(goal, *facts)


@lemma
def binomial_size(n: Term, m: Term) -> Theorem:
    """n ≥ 0 → C(n, m) ≥ 0, and it is at least 1 if 0 ≤ m ≤ n."""
    facts = binomial_inside(n, m), factorial_product(m, n), factorial_size(m), factorial_size(n - m)
    inside = follows(implies(between(0, m, n), binomial(n, m) >= 1), *facts)
    goal = implies(n >= 0, (binomial(n, m) >= 0) & inside.conclusion)
    return follows(goal, inside, binomial_outside(n, m))


@lemma
def binomial_below_power(n: Term, m: Term) -> Theorem:
    """0 ≤ m ≤ n → C(n, m) ≤ nᵐ/m!."""
    less = n - (m + 1)
    steps = factorial_step(less, n - m), factorial_size(less), axiom("power-step", x=n, n=m)
    falling = folds.induct(
        m,
        0,
        implies(m <= n, (n**m >= 0) & (factorial(n) <= n**m * factorial(n - m))),
        lambda goal: follows(goal, congruence(factorial(n), factorial(n - 0))),
        lambda goal, before: follows(goal, before, *steps),
    )
    goal = implies(between(0, m, n), binomial(n, m) <= n**m / factorial(m))
    return follows(goal, falling, binomial_inside(n, m), factorial_size(m), factorial_size(n - m))


@lemma
def pascal(n: Term, m: Term) -> Theorem:
    """0 ≤ m ≤ n → C(n + 1, m) = C(n, m) + C(n, m − 1)."""
    rule = equal(binomial(n + 1, m), binomial(n, m) + binomial(n, m - 1))
    inner = rules.assume(between(1, m, n))
    equations = [binomial_inside(*pair) for pair in ((n + 1, m), (n, m), (n, m - 1))]
    steps = (n, n + 1), (m - 1, m), (n - m, n + 1 - m), (n - m, n - (m - 1))
    equations += [factorial_step(*step) for step in steps]
    same = identity(rule.args[0], rule.args[1], [detach(equation, inner) for equation in equations])
    sizes = map(factorial_size, (m, m - 1, n - m, n + 1 - m, n - (m - 1)))
    inside = rules.discharge(inner.conclusion, detach(same, inner, *sizes))
    edges = binomial_edge(n + 1, m), binomial_edge(n, m), binomial_outside(n, m - 1)
    return follows(implies(between(0, m, n), rule), inside, *edges)


def expansion_of(x: Operand, y: Operand, n: Operand) -> Term:
    """Σ C(n, i)·xⁱ·yⁿ⁻ⁱ."""
    return sum_over(i, 0, n, binomial(n, i) * as_term(x) ** i * as_term(y) ** (n - i))


@lemma
def binomial_theorem(x: Term, y: Term, n: Term) -> Theorem:
    """n ≥ 0 → Σ C(n, i)·xⁱ·yⁿ⁻ⁱ = (x + y)ⁿ."""
    total, longer = expansion_of(x, y, n), folds.limited(expansion_of(x, y, n + 1), 0, n)

    def base(goal: Term) -> Theorem:
        ones = [powers.zero_exponent(*pair) for pair in ((y, as_term(0) - 0), (x, 0), (x + y, 0))]
        return follows(goal, folds.single(goal.args[0]), binomial_edge(0, 0), *ones)

    def step(goal: Term, before: Theorem) -> Theorem:
        primitive = sum_over(i, 0, n, -binomial(n, i - 1) * x**i * y ** (n + 1 - i))
        rule = detach(telescoped(longer, x + y, total, primitive), before)
        within = rules.assume(between(0, i, n))
        equations = [
            pascal(n, i),
            axiom("power-step", x=x, n=i),
            congruence(binomial(n, i + 1 - 1), binomial(n, i)),
            congruence(y ** (n + 1 - (i + 1)), y ** (n - i)),
            congruence(y ** (n + 1 - i), y ** (n - i + 1)),
            axiom("power-step", x=y, n=n - i),
        ]
        left, right = body_at(rule.conclusion.args[0], i).args[1].args
        each = apply(identity(left, right, [detach(e, within) for e in equations]))
        ends = [binomial_edge(n + 1, n + 1), binomial_edge(n, n + 1 - 1)]
        ends += [binomial_outside(n, as_term(0) - 1), axiom("power-step", x=x + y, n=n)]
        summed = apply(rule, over_range(i, 0, n, each))
        return follows(goal, before, summed, folds.extended(longer), *ends)

    return folds.induct(n, 0, equal(total, (x + y) ** n), base, step)
