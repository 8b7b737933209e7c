"""The tangent-line trick: each term of a sum lies on one side of its tangent at the mean.

The tangents add up to something plain. That is Jensen's inequality, and with the logarithm for
the curve it is the log-sum inequality. The terms may be written out, or be those of a Σ.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from soi_verified.kernel.calculus import derivative
from soi_verified.kernel.field import Field
from soi_verified.kernel.syntax import log
from soi_verified.kernel.terms import REAL, KernelError, Term, as_term, body_at, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.expansion import expansion
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.numeric import is_zero, value
from soi_verified.prover.search.polynomials import Stuck, degrees, is_rational, total, zeros
from soi_verified.prover.search.ranges import Range, has_entries
from soi_verified.prover.search.rewriting import (
    RELATIONS,
    linear,
    replace,
    signed_summands,
    variables,
)
from soi_verified.prover.tactics.polynomial.substitution import generalized, unused
from soi_verified.prover.tactics.sums.elimination import by_multiples, scaled
from soi_verified.prover.tactics.sums.linear import as_numbers, has_folds, ranges, sums

_ONE = as_term(1)


@dataclass(frozen=True)
class _Summand:
    """weight·curve. The tangent touches where each feature is at its centre.

    It is linear in the features, or in the function of each that `axes` gives.
    """

    weight: Term
    curve: Term
    centres: Mapping[Term, Term]
    axes: Mapping[Term, Term] = field(default_factory=dict)

    def tangent(self, goal: Goal) -> Term:
        names = {u: unused(goal, f"feature {n}") for n, u in enumerate(self.centres)}
        shape, at = replace(self.curve, names), {names[u]: c for u, c in self.centres.items()}
        terms = [substitute(shape, at)]
        for u, x in names.items():
            axis = replace(self.axes.get(u, u), names)
            slope = (
                derivative(shape, x) if axis is x else derivative(shape, x) / derivative(axis, x)
            )
            terms.append(substitute(slope, at) * (self.axes.get(u, u) - substitute(axis, at)))
        return total(terms)


def by_tangents(goal: Goal) -> Theorem | None:
    if goal.formula.op not in ("lt", "le") or goal.depth < 1:
        return None
    gap = goal.formula.args[1] - goal.formula.args[0]
    if has_folds(goal):
        return _under_sums(goal, gap)
    for summands in (*_at_equal_variables(goal, gap), *_at_weighted_means(goal, gap)):
        with suppress(Stuck, KernelError):
            bounds = [s.tangent(goal) <= s.curve for s in summands]
            gains = (s.weight * (s.curve - s.tangent(goal)) for s in summands)
            rest = Term(goal.formula.op, (total(list(gains)), gap))
            if not any(map(goal.context.looks_false, (*bounds, rest))):
                facts = [_proved(goal, s, bound) for s, bound in zip(summands, bounds, strict=True)]
                return by_multiples(
                    goal, [(s.weight, f) for s, f in zip(summands, facts, strict=True)]
                )
    return None


def _proved(goal: Goal, summand: _Summand, bound: Term, known: Sequence[Theorem] = ()) -> Theorem:
    """Prove a bound with variables for the features and centres, from what is known of those."""
    names: dict[Term, Term] = {}
    for stem, terms in (("u", summand.centres), ("mean", summand.centres.values())):
        for term in (term for term in terms if term.args and term.symbols):
            names.setdefault(term, unused(goal, stem, REAL, list(names.values())))
    own = replace(bound, names).symbols
    kept = [h for h in goal.hypotheses if replace(h, names).symbols <= own]
    signs = [goal.context.show(term > 0) for term in names]
    if not has_folds(goal):  # x is at most the sum of all, where they are positive
        count = len(variables(goal.formula))
        signs += [
            goal.context.show(u <= count * c) for u, c in summand.centres.items() if not u.args
        ]
    facts = [
        *known,
        *filter(None, signs),
        *(goal.context.facts[h] for h in kept if h.op != "forall"),
    ]
    inner = Goal(goal.search, goal.search.normal([]), bound, goal.depth - 1)
    return generalized(inner, names, facts)


def _at_equal_variables(goal: Goal, gap: Term) -> Iterator[list[_Summand]]:
    """Touch where the variables are equal and meet a hypothesis, or else are at their mean."""
    names = variables(gap)
    if len(names) < 3 or any(x.sort is not REAL for x in names):
        return
    groups = _by_variables(gap)
    curves = [
        c for own, c in groups.items() if own and not (is_rational(c >= 0) and degrees(c) == (1, 0))
    ]
    curves = [c for c in curves if len(variables(c)) < len(names) or len(curves) == 1]
    if len(curves) < 3:
        return
    options = []
    for h in (h for h in goal.hypotheses if h.op in RELATIONS and variables(h) == names):
        difference, parts = h.args[1] - h.args[0], _by_variables(h.args[1] - h.args[0])
        if all(len(own) < 2 for own in parts):
            diagonal = substitute(difference, dict.fromkeys(names, names[0]))
            axes = {own[0]: part for own, part in parts.items() if own}
            places = dict.fromkeys((*zeros(diagonal, names[0]), _ONE))
            options += [
                (c, axes) for c in places if is_zero(value(diagonal, {names[0]: value(c, {})}))
            ]
    for centre, axes in options or [(total(names) / len(names), {})]:
        yield [_Summand(_ONE, c, dict.fromkeys(variables(c), centre), axes) for c in curves]


def _by_variables(term: Term) -> dict[tuple[Term, ...], Term]:
    """The term as a sum, with one part for each set of variables."""
    groups: dict[tuple[Term, ...], list[Term]] = {}
    for part in _distributed(term):
        groups.setdefault(tuple(variables(part)), []).append(part)
    return {own: total(parts) for own, parts in groups.items()}


def _distributed(term: Term) -> Iterator[Term]:
    for sign, part in signed_summands(term):
        sides = list(enumerate(part.args)) if part.op in ("mul", "div") else []
        inner = [
            (j, side) for j, side in sides[: 1 + (part.op == "mul")] if not part.args[1 - j].symbols
        ]
        pieces = [part]
        for j, side in inner[:1]:
            pieces = [
                Term(part.op, (p, part.args[1]) if j == 0 else (part.args[0], p))
                for p in _distributed(side)
            ]
        yield from (piece if sign > 0 else -piece for piece in pieces)


def _at_weighted_means(goal: Goal, gap: Term) -> Iterator[list[_Summand]]:
    """Read the goal as Σ w·exp(u), or as Σ w·(−log u), and something else."""
    for op, sign in (("exp", 1), ("log", -1)):
        atoms = [t for t in Field([gap], {}).atoms if t.op == op and t.symbols]
        if len(atoms) < 3:
            continue
        pieces = expansion(gap, partial(_has_any, atoms))
        pairs = [(sign * pieces[a], a) for a in atoms if a in pieces]
        pairs = [(w, atom) for w, atom in pairs if goal.context.show(w > 0)]
        if len(pairs) > 1:
            mean = total([w * atom.args[0] for w, atom in pairs]) / total([w for w, _ in pairs])
            yield [_Summand(w, sign * atom, {atom.args[0]: mean}) for w, atom in pairs]


def _has_any(atoms: Sequence[Term], term: Term) -> bool:
    return not set(atoms).isdisjoint(subterms(term))


def _under_sums(goal: Goal, gap: Term) -> Theorem | None:
    facts = []
    for inside in ranges(goal):
        for weight, curve, features in _readings(goal, gap, inside):
            with suppress(Stuck, KernelError):
                facts.append(_summed(goal, inside, weight, curve, features))
                return as_numbers(goal, facts[-1:])
    return as_numbers(goal, facts) if len(facts) > 1 else None


def _readings(goal: Goal, gap: Term, inside: Range) -> Iterator[tuple[Term, Term, list[Term]]]:
    """Weights, each with a curve and the features that it is a function of."""
    own = {
        t: body_at(t, inside.index)
        for t in sums(gap, *goal.hypotheses)
        if t.args[:2] == (inside.first, inside.last)
    }
    weights = [body for t, body in own.items() if t in subterms(*goal.hypotheses)]
    for logged in (t.args[0] for t in subterms(gap) if t.op == "log" and t.args[0] in own):
        for w in (*weights, _ONE):
            if w is not own[logged] and inside.normal.context.show(own[logged] / w > 0):
                yield w, log(own[logged] / w), [own[logged] / w]
    # Sums that are only added to each other are one sum, however they were typed.
    added = {t: c for t, c in expansion(gap, has_entries).items() if t in own and not c.symbols}
    merged = [total([c * own[t] for t, c in added.items()])] if len(added) > 1 else []
    for body in (*merged, *inside.bodies):
        found = [(_ONE, body)]
        for weight in _entries(inside, body):
            shape = inside.normal.simplified(body / weight)
            if not (shape.op == "div" and weight in subterms(shape.args[1])):
                found.insert(len(found) if weight in subterms(shape) else 0, (weight, shape))
        for weight, shape in found:
            if (features := _entries(inside, shape)) not in ([], [shape]):
                yield weight, shape, features


def _entries(inside: Range, term: Term) -> list[Term]:
    """The term's entries at the index, if it uses the index in no other way."""
    own = [t for t in subterms(term) if t.op == "symbol" and t.args and inside.varies(t)]
    return [] if inside.varies(replace(term, dict.fromkeys(own, as_term(0)))) else own


def _summed(goal: Goal, inside: Range, weight: Term, curve: Term, features: list[Term]) -> Theorem:
    """⊢ Σ weight·curve is on one side of Σ weight·tangent."""
    if inside.sign_of_total(weight) is None:
        raise Stuck
    means = {
        u: goal.normal.simplified(inside.total(weight * u) / inside.total(weight)) for u in features
    }
    summand, each = (
        _Summand(weight, curve, means),
        Goal(goal.search, inside.normal, goal.formula, goal.depth),
    )
    known = [
        fact for u, mean in means.items() for fact in _inherited(goal, inside, weight, u, mean)
    ]
    tangent = summand.tangent(each)
    for bound in (tangent <= curve, curve <= tangent):
        with suppress(Stuck):
            facts = _proved(each, summand, bound, known), inside.normal.context.need(weight >= 0)
            small, large = bound.args
            return inside.summed(
                linear(weight * small <= weight * large, scaled(small, large, weight), *facts)
            )
    raise Stuck


def _inherited(goal: Goal, inside: Range, weight: Term, x: Term, mean: Term) -> Iterator[Theorem]:
    """The bounds on each entry that its mean shares."""
    for formula in (fact.conclusion for fact in inside.facts):
        shared = replace(formula, {x: mean})
        if formula.op in ("lt", "le") and x in subterms(formula) and not inside.varies(shared):
            sign = inside.sign_of_total(weight * (formula.args[1] - formula.args[0]))
            if sign is None:
                continue
            for wanted in (shared, Term("le", shared.args)):
                with suppress(Stuck):
                    yield as_numbers(Goal(goal.search, goal.normal, wanted, 0), [sign])
                    break
