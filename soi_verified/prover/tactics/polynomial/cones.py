"""Polynomial inequalities by ordering the variables.

Linear hypotheses make a cone. On each ordering of its coordinates, the polynomial is written in
their successive differences. If no coefficient is then negative, it holds there. Otherwise the
piece is ordered again.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise, permutations
from math import comb

from flint import fmpq_mat, fmpq_mpoly_ctx

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, Polynomial
from soi_verified.kernel.syntax import all_of, any_of
from soi_verified.kernel.terms import variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.logic import discharge_all
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, present, term_of
from soi_verified.prover.search.positivity import above_zero
from soi_verified.prover.search.rewriting import after_rewriting, linear

Cone = Sequence[Polynomial]  # linear forms, each non-negative on the cone

_MOST_COORDINATES = 5
_ROUNDS = {2: 6, 3: 3, 4: 2, 5: 1}  # of ordering, by the number of coordinates
_MOST_PIECES = 130
_MOST_MONOMIALS = 200_000  # beyond this, one change of coordinates would use up the time


def by_ordering(goal: Goal) -> Theorem | None:
    gap = goal.gap
    if gap is None:
        return None
    field = goal.normal.field(gap)
    polynomial = field.quotient(gap)[0]
    size = len(field.atoms)
    if not 2 <= size < _MOST_COORDINATES + 1 or len(present(polynomial, field.atoms)) < size:
        return None
    if comb(int(polynomial.total_degree()) + size, size) > _MOST_MONOMIALS:
        return None
    forms = _linear_forms(goal, field)
    homogeneous = len({sum(powers) for powers in polynomial.monoms()}) == 1
    cones = [
        c for c in combinations(forms, size) if homogeneous and all(f(*[0] * size) == 0 for f in c)
    ]
    if size < _MOST_COORDINATES:
        cones += combinations([*forms, field.one], size + 1)
    for cone in cones[:6]:
        if (pieces := _pieces(goal, polynomial, cone, _ROUNDS[len(cone)])) is not None:
            return _proof(goal, field, pieces)
    raise Stuck


def _linear_forms(goal: Goal, field: Field) -> list[Polynomial]:
    """Linear forms in the atoms that are known to be non-negative, the longest first."""
    found = []
    for h in (h for h in goal.hypotheses if h.op in ("lt", "le")):
        other = Field([*field.atoms, h.args[1] - h.args[0]], {})
        top, bottom = other.quotient(h.args[1] - h.args[0])
        if other.atoms == field.atoms and bottom.is_constant() and top.total_degree() == 1:
            found.append(top)
    found += [
        x for x, a in zip(field.ring.gens(), field.atoms, strict=True) if goal.context.show(a >= 0)
    ]
    return sorted({str(form): form for form in found}.values(), key=len, reverse=True)


def _in_coordinates(polynomial: Polynomial, cone: Cone) -> Polynomial | None:
    """The homogeneous polynomial which gives this one when the cone's forms are put in."""
    size, count = polynomial.context().nvars(), len(cone)
    units = [tuple(int(i == j) for j in range(size)) for i in range(count)]
    matrix = fmpq_mat([[form[unit] for unit in units] for form in cone])
    if matrix.det() == 0:
        return None
    ring, inverse = fmpq_mpoly_ctx.get(("y", count), "lex"), matrix.inv()
    old: list[Polynomial] = [
        sum(inverse[i, j] * ring.gen(j) for j in range(count)) for i in range(count)
    ]
    degree = polynomial.total_degree()
    padded = {(*p, degree - sum(p))[:count]: c for p, c in polynomial.terms()}
    return ring.from_dict(padded).compose(*old)


def _pieces(
    goal: Goal, polynomial: Polynomial, cone: Cone, rounds: int
) -> list[tuple[Cone, Polynomial]] | None:
    goal.context.effort.left()
    if (written := _in_coordinates(polynomial, cone)) is None:
        return None
    if all(c > 0 for c in written.coeffs()):
        return [(cone, written)]
    if written(*[1] * len(cone)) < 0:
        return None
    if rounds == 0:
        return None
    found: list[tuple[Cone, Polynomial]] = []
    for order in permutations(cone):
        differences = [order[0], *(high - low for low, high in pairwise(order))]
        if (inner := _pieces(goal, polynomial, differences, rounds - 1)) is None:
            return None
        if len(found := found + inner) > _MOST_PIECES:
            return None
    return found


def _proof(goal: Goal, field: Field, pieces: list[tuple[Cone, Polynomial]]) -> Theorem:
    cases, proofs = [], []
    for cone, written in pieces:
        forms = [term_of(form, field.atoms) for form in cone]
        signs = [goal.context.show(form > 0) if goal.strict else None for form in forms]
        given = [above_zero(form, bool(sign)) for form, sign in zip(forms, signs, strict=True)]
        names = [variable(f"y{n}") for n in range(len(forms))]
        plain = goal.assuming(*map(above_zero, names, map(bool, signs)), keeping=())
        general = plain.context.need(above_zero(term_of(written, names), goal.strict))
        positive = rules.instantiate(general, dict(zip(names, forms, strict=True)))
        same = goal.normal.equate(goal.formula.args[1], positive.conclusion.args[1])
        moved = after_rewriting(goal.formula, {goal.formula.args[1]: same}, lambda _: positive)  # noqa: B023
        proofs.append(discharge_all(given, moved))
        cases.append(all_of(*given))
    covered = goal.context.effort.solve(
        any_of(*cases), list(goal.context.facts.values()), share=10, strategy="smt"
    ) or goal.context.need(any_of(*cases))
    return linear(goal.formula, covered, *proofs)
