"""Rational inequalities as sums of squares, with the hypotheses as multipliers."""

from collections.abc import Iterator, Sequence

from soi_verified.kernel import rules
from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.syntax import equal, implies
from soi_verified.kernel.terms import Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, fraction, is_rational, product, term_of
from soi_verified.prover.search.positivity import above_zero, is_strict
from soi_verified.prover.search.rewriting import linear
from soi_verified.prover.tactics.polynomial.algebra import cleared, equate_given
from soi_verified.prover.tactics.polynomial.charts import first_chart, used
from soi_verified.prover.tactics.polynomial.orthant import extent

_LARGEST = 24  # rows of a Gram matrix, in the first round; the work goes as their sixth power
_MOST_DEGREE = 24  # as written, before anything cancels
_MOST_MONOMIALS = 1000


def by_squares(goal: Goal) -> Theorem | None:
    formula, context = goal.formula, goal.context
    if formula.op not in ("lt", "le") or not is_rational(formula):
        return None
    size, degree = extent([formula])
    if not context.is_algebraic or degree > _MOST_DEGREE or size * degree < 6:
        return None
    from soi_verified.prover.tactics.polynomial.gram import certificate  # SciPy is slow to load

    chart, gap = first_chart(context, formula.args), formula.args[1] - formula.args[0]
    p, scale = cleared(context, chart.field, gap)
    if len(p) > _MOST_MONOMIALS:
        return None
    known = [c for c in chart.pending if not c.polynomial.is_constant()]
    places = sorted({j for q in (p, *(c.polynomial for c in known)) for j in used(q)})
    ring = p.context().drop_gens([j for j in range(len(chart.terms)) if j not in places])
    p, atoms = p.project_to_context(ring), [chart.terms[j] for j in places]
    zero = [c.polynomial.project_to_context(ring) for c in known if c.is_equation]
    signs = [c.polynomial.project_to_context(ring) for c in known if not c.is_equation]
    signs = list({str(g): g for g in signs}.values())
    largest = int(_LARGEST * context.effort.stamina**0.4)
    for multiplier, degree in _multipliers(p, signs, zero):
        found = certificate(multiplier * p, signs, zero, degree, largest, context.effort.left)
        if not found:
            continue
        terms = [
            (
                product(
                    [as_term(fraction(s.weight)), *(term_of(signs[j], atoms) for j in s.factors)]
                ),
                term_of(s.root, atoms),
            )
            for s in found
        ]
        positive, factor = _sum_of_squares(goal, terms), term_of(multiplier, atoms)
        same = equate_given(context, factor * gap, scale * positive.conclusion.args[1])
        law = apply(
            _sign(factor, gap, scale, positive.conclusion.args[1]), same, context.need(scale > 0)
        )
        factor_counts = context.show(factor > 0) or context.need((factor > 0) | formula)
        return linear(formula, law, positive, factor_counts)
    raise Stuck


def _multipliers(
    p: Polynomial, signs: Sequence[Polynomial], zero: Sequence[Polynomial]
) -> Iterator[tuple[Polynomial, int]]:
    """Positive polynomials to multiply p by, each with the degree of the certificate to seek."""
    degree, gens = int(p.total_degree()), p.context().gens()
    is_homogeneous = all(len(set(map(sum, q.monoms()))) == 1 for q in (p, *signs, *zero))
    yield from ((p**0, degree + k) for k in range(1 if is_homogeneous else 2))
    base: Polynomial = sum(gens) if all(x in signs for x in gens) else sum(x * x for x in gens)
    base += not is_homogeneous
    for k in range(1, 4):
        yield base**k, degree + k * int(base.total_degree())


def _sum_of_squares(goal: Goal, terms: Sequence[tuple[Term, Term]]) -> Theorem:
    """⊢ 0 ≤ Σ weight·root², or 0 < it if the goal is strict."""
    if len(terms) > 1:
        halves = [_sum_of_squares(goal, terms[side::2]) for side in (0, 1)]
        one, other = (half.conclusion.args[1] for half in halves)
        return linear(above_zero(one + other, any(map(is_strict, halves))), *halves)
    weight, root = terms[0]
    weakly, strictly = rules.conjuncts(_square(weight, root))
    is_plain = goal.strict and root.op not in ("add", "sub")
    if is_plain and (premise := goal.context.show(strictly.conclusion.args[0])):
        return apply(strictly, premise)
    return apply(weakly, goal.context.need(weight >= 0))


@lemma
def _square(weight: Term, root: Term) -> Theorem:
    weakly = implies(weight >= 0, weight * root**2 >= 0)
    return follows(weakly & implies((weight > 0) & ~equal(root, 0), weight * root**2 > 0))


@lemma
def _sign(factor: Term, gap: Term, scale: Term, rest: Term) -> Theorem:
    same = implies(rest >= 0, gap >= 0) & implies(rest > 0, gap > 0)
    return follows(
        implies(equal(factor * gap, scale * rest) & (scale > 0), implies(factor > 0, same))
    )
