"""Goals with sums and sequences. Each way ends in a goal about numbers, the sums being unknowns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, islice, permutations, product

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.syntax import all_of, equal, for_each, sum_over
from soi_verified.kernel.terms import (
    BINDERS,
    INT,
    KernelError,
    Operand,
    Symbol,
    Term,
    as_term,
    variable,
)
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.write.printing import to_text
from soi_verified.prover import folds
from soi_verified.prover.lemma import apply, follows
from soi_verified.prover.logic import derive, subterms
from soi_verified.prover.search.facts import facts_about
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, term_of
from soi_verified.prover.search.positivity import is_strict
from soi_verified.prover.search.ranges import Range, facts_on_entries
from soi_verified.prover.search.rewriting import (
    RELATIONS,
    after_rewriting,
    linear,
    rewritten,
    right_side,
)
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused
from soi_verified.prover.tactics.sums.elimination import COUNTING

_F, _G = Symbol("f", (INT,)), Symbol("g", (INT,))
_MOST_COMPARED = 8


def has_folds(goal: Goal) -> bool:
    return any(map(_is_unknown, subterms(goal.formula, *goal.hypotheses)))


def as_numbers(
    goal: Goal, facts: Sequence[Theorem] = (), names: Mapping[Term, Term] | None = None
) -> Theorem:
    """Normalise, add the signs of the sums, and put a variable for each sum and entry."""
    facts = [*(f for f in goal.context.facts.values() if f.conclusion.op != "forall"), *facts]
    equations = (
        {} if names else goal.normal.atom_equations(goal.formula, *(f.conclusion for f in facts))
    )
    facts = [rewritten(fact, equations) for fact in facts]

    def prove(formula: Term) -> Theorem:
        terms = [formula, *(fact.conclusion for fact in facts)]
        known = [*facts, *facts_on_entries(goal.search, goal.context, terms)]
        unknowns = [t for t in subterms(formula, *(f.conclusion for f in known)) if _is_unknown(t)]
        known += facts_about([t for t in unknowns if t.op in COUNTING], 1)
        known += [
            rules.congruence(one, other)
            for one, other in combinations(unknowns, 2)
            if one.op == "symbol" and one.data == other.data and _may_coincide(goal, one, other)
        ]
        table = dict(names or {})
        for term in (term for term in unknowns if term not in table):
            # The indices of two sums can print alike.
            table[term] = unused(goal, to_text(term), term.sort, list(table.values()))
        return generalized(Goal(goal.search, goal.normal, formula, goal.depth), table, known)

    return after_rewriting(goal.formula, equations, prove)


def by_comparison(goal: Goal) -> Theorem | None:
    """Compare the sums term by term, in pairs, and in threes by Cauchy and Schwarz.

    A hypothesis that links neighbouring entries is summed too, since it may telescope.
    """
    facts, terms = [], subterms(goal.formula, *goal.hypotheses)
    positions = {t.args[0]: None for t in terms if t.op == "symbol" and t.args}
    for inside in ranges(goal, normal_too=True):
        show, bodies = inside.normal.context.show, inside.bodies[:_MOST_COMPARED]
        facts += filter(None, map(inside.sign_of_total, bodies))
        for f, g in permutations(bodies, 2):
            larger = (f,) if show(f >= 0) else (-f,) if show(f <= 0) else (f, -f)
            compared = (show(side <= g) for side in larger if f is not g)
            facts += [inside.summed(theorem) for theorem in compared if theorem]
        for fact in inside.facts:
            if fact.conclusion.op in RELATIONS and _links_entries(inside, fact.conclusion):
                weak = Term("le", fact.conclusion.args)
                facts.append(inside.summed(linear(weak, fact) if is_strict(fact) else fact))
        for position in positions:
            facts += filter(None, (_at_most_total(inside, body, position) for body in bodies))
        entries = list(dict.fromkeys([*bodies, as_term(1)]))
        for h, (f, g) in product(entries, combinations(entries, 2)):
            if h is not f and h is not g and (met := show(_cauchy_premise(h, f, g))):
                more: dict[Term, Operand] = {_F(inside.index): f, _G(inside.index): g}
                lemma = folds.about(_cauchy_schwarz(), inside.total(h), more)
                facts.append(apply(lemma, inside.everywhere(met)))
    return as_numbers(goal, facts) if facts else None


def by_harder_comparison(goal: Goal) -> Theorem | None:
    """Compare two of the goal's own sums term by term, with a whole search."""
    for pair in islice(permutations(sums(goal.formula), 2), 6):
        if pair[0].args[:2] == pair[1].args[:2]:
            inside = Range(goal.search, goal.context, *pair)
            each = Goal(
                goal.search, inside.normal, inside.bodies[0] <= inside.bodies[1], goal.depth - 1
            )
            with suppress(Stuck):
                return as_numbers(goal, [inside.summed(as_numbers(each))])
    return None


def termwise(goal: Goal) -> Theorem | None:
    """Prove that the two sides compare term by term, sharing out what is not under a sum."""
    if goal.formula.op not in ("lt", "le"):
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    field = goal.normal.field(gap)
    top, bottom = field.quotient(gap)
    sign = goal.context.sign(term_of(bottom, field.atoms))
    totals = [atom for atom in field.atoms if atom.op == "sum"]
    if not sign or not totals or len({total.args[:2] for total in totals}) > 1:
        return None
    fixed = [(s, c) for h in goal.hypotheses for s, c in fixed_sums(h, totals[0])][:2]
    inside = Range(goal.search, goal.context, *totals, *(total for total, _ in fixed))
    body_of = dict(zip([*totals, *(total for total, _ in fixed)], inside.bodies, strict=True))
    opened, constant = as_term(0), 0 * top
    for powers, c in (sign * top).terms():
        chosen = [k for k, atom in enumerate(field.atoms) if powers[k] and atom.op == "sum"]
        monomial = field.ring.from_dict({powers: c})
        if chosen:
            scale = term_of(monomial / field.ring.gen(chosen[-1]), field.atoms)
            opened += scale * body_of[field.atoms[chosen[-1]]]
        else:
            constant += monomial
    size, rest = inside.last - inside.first + 1, term_of(constant, field.atoms)
    shares = [rest * body_of[total] / c for total, c in fixed] + [rest / size, as_term(0)]
    shares += [(shares[0] + shares[1]) / 2] if len(fixed) == 2 else []
    options = [opened + share for share in (shares if constant != 0 else [as_term(0)])]
    slack = [body_of[total] - c / size for total, c in fixed]
    options += [
        sum((k * s for k, s in zip(weights, slack, strict=True)), opened + rest / size)
        for weights in product((0, 1, -1), repeat=len(slack))
        if any(weights)
    ]
    at_most = [
        fact for body in inside.bodies if (fact := _at_most_total(inside, body, inside.index))
    ]
    for option in options:
        with suppress(Stuck, KernelError):
            each = Goal(
                goal.search, inside.normal, -option.args[1] <= option.args[0], goal.depth - 1
            )
            facts = [inside.summed(as_numbers(each, at_most))]
            if goal.strict and (positive := inside.sign_of_total(option)):
                facts += [positive, folds.linearity(inside.total(option))]
            return as_numbers(goal, facts)
    raise Stuck


def ranges(goal: Goal, normal_too: bool = False) -> Iterator[Range]:
    """A `Range` for each pair of limits among the sums of the goal and the hypotheses."""
    terms = [goal.formula, *goal.hypotheses]
    if normal_too:
        terms += map(right_side, goal.normal.atom_equations(*terms).values())
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for total in sums(*terms):
        groups.setdefault(total.args[:2], []).append(total)
    return (Range(goal.search, goal.context, *group) for group in groups.values())


def _links_entries(inside: Range, formula: Term) -> bool:
    positions = (t.args[0] for t in subterms(formula) if t.op == "symbol" and t.args)
    return any(inside.varies(position) and position is not inside.index for position in positions)


def _may_coincide(goal: Goal, one: Term, other: Term) -> bool:
    distance = goal.normal.simplified(one.args[0] - other.args[0])
    return distance.op != "number" or bool(distance.data == 0)


def _is_unknown(term: Term) -> bool:
    counted = term.op in COUNTING and bool(term.symbols)
    return counted or term.op in BINDERS or (term.op == "symbol" and bool(term.args))


def sums(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op == "sum"]


def fixed_sums(hypothesis: Term, like: Term) -> Iterator[tuple[Term, Term]]:
    """A sum that the hypothesis fixes or bounds, and its value."""
    if hypothesis.op in ("eq", "le"):
        for total, other in (hypothesis.args, hypothesis.args[::-1]):
            if total.op == "sum" and total.args[:2] == like.args[:2]:
                yield total, other


def _at_most_total(inside: Range, body: Term, position: Term) -> Theorem | None:
    if (each := inside.normal.context.show(body >= 0)) is None:
        return None
    return apply(folds.term_at_most_sum(inside.total(body), position), inside.everywhere(each))


def _cauchy_premise(h: Term, f: Term, g: Term) -> Term:
    return all_of(f >= 0, g >= 0, equal(h * h, f * g))


@cache
def _cauchy_schwarz() -> Theorem:
    premise = rules.assume(for_each(i, m, n, _cauchy_premise(a(i), _F(i), _G(i))))
    h, f, g = (sum_over(i, m, n, sequence(i)) for sequence in (a, _F, _G))
    t = variable("t")
    each = derive(for_each(i, m, n, 2 * t * a(i) <= t * t * _F(i) + _G(i)), premise)
    quadratic = derive(2 * t * h <= t * t * f + g, folds.summed(each))
    signs = [folds.summed(derive(for_each(i, m, n, s(i) >= 0), premise)) for s in (_F, _G)]
    signs = [derive(total >= 0, sign) for total, sign in zip((f, g), signs, strict=True)]
    cases = [rules.instantiate(quadratic, {t: value}) for value in (h / f, (g + 1) / h)]
    return rules.discharge(premise.conclusion, follows(h * h <= f * g, *signs, *cases))
