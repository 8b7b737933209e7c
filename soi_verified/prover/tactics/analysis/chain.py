"""The chain rule, for continuity and for derivatives. `need` proves the side conditions."""

from functools import cache

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import AXIOMS
from soi_verified.kernel.syntax import INFINITY, MINUS_INFINITY, sqrt
from soi_verified.kernel.terms import BINDERS, INT, Operand, Term, body_at, fresh, substitute
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.search.polynomials import Stuck
from soi_verified.prover.search.rewriting import linear, uses
from soi_verified.prover.tactics.analysis.filters import Prover, instance, use, value_of


def operands(term: Term, x: Term) -> tuple[Term, ...]:
    """The arguments that the rule for this operation follows."""
    if term.op in BINDERS:
        if term.op != "integral" or uses(term.args[0], x) or uses(term.args[2], x):
            raise Stuck
        return term.args[1:2]
    return term.args[:1] if _is_whole_power(term, x) else term.args


def limit_step(
    term: Term, x: Term, at: Term, side: Operand, inner: list[Theorem], need: Prover
) -> Theorem:
    """The limit of a term, from those of its operands."""
    if term.op != "integral":
        return _step("limit", term, x, inner, need, a=at, s=side)
    outer = _from_start(term, x)
    known = _primitive(outer, x, value_of(inner[0]), need)
    return _through(outer, term.args[1], x, at, side, inner[0], known)


def continuity(root: Term, x: Term, at: Term, side: Operand, need: Prover) -> Theorem:
    """⊢ at a real number, the term's limit is its value."""

    @cache
    def visit(term: Term) -> Theorem:
        if term is x:
            return instance("limit-identity", c=at, s=side)
        if not uses(term, x):
            return instance("limit-constant", a=at, s=side, y=term)
        inner = list(map(visit, operands(term, x)))
        if term.op == "sqrt":  # where it has a derivative, nothing need be shown of other points
            known = slope(sqrt(x), x, value_of(inner[0]), need)
            return _through(sqrt(x), term.args[0], x, at, side, inner[0], known)
        return limit_step(term, x, at, side, inner, need)

    return visit(root)


def slope(root: Term, x: Term, at: Term, need: Prover) -> Theorem:
    """⊢ the term has a derivative there, and what that is."""

    @cache
    def visit(term: Term) -> Theorem:
        if term is x:
            return instance("derivative-identity", c=at)
        if not uses(term, x):
            return instance("derivative-constant", c=at, y=term)
        inner = list(map(visit, operands(term, x)))
        if term.op != "integral":
            return _step("derivative", term, x, inner, need, c=at)
        outer, end = _from_start(term, x), term.args[1]
        known = _primitive(outer, x, substitute(end, {x: at}), need)
        values = {"y": value_of(known), "z": value_of(inner[0])}
        return use(instance("derivative-chain", x, f=outer, g=end, c=at, **values), known, *inner)

    return visit(root)


def _is_whole_power(term: Term, x: Term) -> bool:
    return term.op == "pow" and term.args[1].sort is INT and not uses(term.args[1], x)


def _step(
    kind: str, term: Term, x: Term, inner: list[Theorem], need: Prover, **place: Operand
) -> Theorem:
    name = f"{kind}-{'whole-power' if _is_whole_power(term, x) else term.op}"
    if name not in AXIOMS:
        raise Stuck
    values = dict(zip("fg", term.args, strict=False), n=term.args[-1])
    values |= zip("yz", map(value_of, inner), strict=False)
    return use(instance(name, x, **values, **place), *inner, need=need)


def _through(
    outer: Term, inner: Term, x: Term, at: Term, side: Operand, tending: Theorem, smooth: Theorem
) -> Theorem:
    law = instance("limit-chain", x, f=outer, g=inner, a=at, s=side, c=value_of(tending))
    return use(law, tending, rules.conjuncts(smooth)[0])


def _from_start(total: Term, x: Term) -> Term:
    return Term("integral", (total.args[0], x, total.args[2]), total.data)


def _primitive(total: Term, x: Term, at: Term, need: Prover) -> Theorem:
    """The derivative of an integral up to x, whose body is continuous everywhere."""
    t = fresh("t")
    body = body_at(total, t)
    law = instance("integral-primitive", t, f=body, a=MINUS_INFINITY, b=INFINITY, c=total.args[0])
    anywhere = body_at(law.conclusion.args[0].args[2], t).args[0]
    each = rules.generalize(t, rules.discharge(anywhere, continuity(body, t, t, 0, need)))
    return use(rules.specialize(use(law, each), at), need=linear)
