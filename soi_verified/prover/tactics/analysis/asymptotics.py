"""How a term behaves as X grows: it is c·exp(k), up to a factor that tends to 1.

The scale k is built from logarithms of X and the exponents within the term, and two scales are
compared by the limit of their difference, as in Gruntz, "On Computing Limits in a Symbolic
Manipulation System". If c is 0, the term is only known to be of a smaller order than exp(k).
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, identity
from soi_verified.kernel.syntax import INFINITY, equal, exp, log
from soi_verified.kernel.terms import KernelError, Term, as_term, body_at
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log
from soi_verified.prover.logic import cut
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.effort import OutOfTime
from soi_verified.prover.search.goal import Goal
from soi_verified.prover.search.polynomials import Stuck, quotient_term
from soi_verified.prover.search.positivity import positivity
from soi_verified.prover.search.rewriting import linear, right_side, uses
from soi_verified.prover.tactics.analysis import filters, scales
from soi_verified.prover.tactics.analysis.chain import limit_step, operands
from soi_verified.prover.tactics.analysis.filters import N, X, instance, subject, use, value_of

ZERO = as_term(0)
_DEEPEST = 70
_SLOW = 4  # so many logarithms of X are the scale of what is only known to be bounded


class Lead(NamedTuple):
    scale: Term
    theorem: Theorem  # ⊢ term / exp(scale) tends to the coefficient

    @property
    def coefficient(self) -> Term:
        return value_of(self.theorem)


class Trend(NamedTuple):
    direction: int  # 1 or −1 if the term goes to that infinity, and 0 if it converges
    theorem: Theorem  # ⊢ the term grows, its negation grows, or it tends to a value


def logarithms(term: Term) -> list[Term]:
    """X, log(X), … up to the term, if it is one of those. ⌊X⌋ may stand for X."""
    if term in (X, N):
        return [term]
    inner = logarithms(term.args[0]) if term.op == "log" else []
    return [*inner, term] if inner else []


class Asymptotics(Context):
    """The context of all large X. A theorem that it gives may assume things that hold eventually.

    `rules_by_operation` know the functions that are more than continuous, and `sharpen` finds a
    better lead where the leading terms cancel.
    """

    def __init__(
        self,
        goal: Goal,
        rules_by_operation: Callable[["Asymptotics", Term], Lead | None],
        sharpen: Callable[["Asymptotics", Term, Lead], Lead] | None,
    ) -> None:
        super().__init__(goal.hypotheses, goal.context.effort, lambda context, _: (context, []))
        self.goal, self._rules, self._sharpen = goal, rules_by_operation, sharpen
        self.leads: dict[Term, Lead] = {}
        self._trends: dict[Term, Trend] = {}
        self._eventual: dict[Term, Theorem] = {}
        self._depth = 0

    def lift(self, theorem: Theorem) -> Theorem:
        """⊢ the theorem holds eventually."""
        missing = [h for h in theorem.hypotheses if uses(h, X) and h not in self._eventual]
        theorem = cut(theorem, *map(self.need, missing))
        return filters.lifted(
            theorem, *(self._eventual[h] for h in theorem.hypotheses if uses(h, X))
        )

    def at_last(self, formula: Term) -> Theorem:
        """⊢ the formula holds eventually."""
        return self.lift(self.need(formula))

    def learn(self, fact: Theorem) -> Theorem:
        """Take on something that holds eventually."""
        formula = body_at(fact.conclusion, X)
        self._eventual.setdefault(formula, fact)
        return rules.assume(formula)

    def moved(self, theorem: Theorem, equation: Theorem) -> Theorem:
        """From the limit or the growth of one side of an equation, infer that of the other."""
        is_growth = theorem.conclusion.op == "forall"
        known = body_at(body_at(theorem.conclusion, 0), X).args[1] if is_growth else None
        known = body_at(subject(theorem), X) if known is None else known
        left, right = equation.conclusion.args
        if left is not known:
            left, right, equation = right, left, linear(equal(right, left), equation)
        if is_growth:
            return use(
                instance(filters.same_growth(), f=left, g=right), theorem, self.lift(equation)
            )
        law = instance(filters.same_limit(), f=left, g=right, y=value_of(theorem))
        return use(law, theorem, self.lift(equation))

    def identity(self, left: Term, right: Term) -> Theorem:
        return use(identity(left, right), need=self.need)

    def lead(self, term: Term) -> Lead:
        if term not in self.leads:
            self.effort.left()
            self._depth += 1
            try:
                if self._depth > _DEEPEST:
                    raise Stuck
                scale, theorem = self._lead(term)
                lead = self.leads[term] = Lead(scale, self.tidy(theorem))
                if self._sharpen and lead.coefficient is ZERO and uses(term, X):
                    with suppress(Stuck, KernelError):
                        self.leads[term] = self._sharpen(self, term, lead)
            except OutOfTime:
                self.leads.pop(term, None)  # it may not have been sharpened
                raise
            finally:
                self._depth -= 1
        return self.leads[term]

    def lead_by(self, equation: Theorem) -> Lead:
        """The lead of an equation's left side, from that of its right."""
        (left, right), (scale, theorem) = equation.conclusion.args, self.lead(right_side(equation))
        same = use(rules.congruence(left / exp(scale), right / exp(scale)), equation)
        return Lead(scale, self.moved(theorem, same))

    def converging(self, term: Term) -> Lead:
        """The lead of a continuous function of terms that converge."""
        inner = [self.converges(arg) for arg in operands(term, X)]
        theorem = limit_step(term, X, INFINITY, 0, inner, self.need)
        return Lead(ZERO, self.tidy(self.moved(theorem, scales.unscaled(term))))

    def bounded(self, within: Theorem) -> Lead:
        """From ⊢ |term| ≤ bound: the term is of a smaller order than anything just above that."""
        term, bound = within.conclusion.args[0].args[0], within.conclusion.args[1]
        slow = N if is_sequence(term) else X
        for _ in range(_SLOW):
            slow = log(slow)
        scale = self.lead(bound).scale + slow
        law = instance(filters.squeezed(), f=term / exp(scale), g=bound / exp(scale), y=0)
        below = self.lift(use(scales.within_scale(term, bound, scale), within))
        return Lead(scale, use(law, self.tidy(self.at_scale(bound, scale)), below))

    def trend(self, term: Term) -> Trend:
        if term not in self._trends:
            self._trends[term] = self._trend(term)
        return self._trends[term]

    def trend_of_scale(self, scale: Term) -> Trend:
        """The same, for a term whose parts may cancel."""
        if scale not in self._trends:
            plain = _cancelled(scale)
            direction, theorem = self.trend(plain)
            sides = (-plain, -scale) if direction < 0 else (plain, scale)
            moved = theorem if plain is scale else self.moved(theorem, self.identity(*sides))
            self._trends[scale] = Trend(direction, moved)
        return self._trends[scale]

    def converges(self, term: Term) -> Theorem:
        direction, theorem = self.trend(term)
        if direction:
            raise Stuck
        return theorem

    def at_scale(self, term: Term, scale: Term) -> Theorem:
        """⊢ term / exp(scale) has a limit."""
        own, theorem = self.lead(term)
        if own is scale:
            return theorem
        direction, gap = self.trend_of_scale(own - scale)
        if direction > 0:
            raise Stuck
        fading = instance(filters.fades(), f=own - scale) if direction else None
        factor = use(fading, gap) if fading else self._applied("exp", gap)
        return self.moved(self._applied("mul", theorem, factor), scales.rescaled(term, own, scale))

    def tidy(self, theorem: Theorem) -> Theorem:
        """Put the value of a limit in normal form."""
        normal, value = self.goal.normal, value_of(theorem)
        plain = normal.simplified(value)
        return theorem if plain is value else filters.revalued(theorem, normal.equate(value, plain))

    def _show(self, formula: Term) -> Theorem | None:
        op, args = formula.op, formula.args
        if op == "near":
            inner = self.show(body_at(formula, X))
            return inner and self.lift(inner)
        if not uses(formula, X):
            return self.goal.context.show(formula)
        if op == "and":
            parts = list(map(self.show, args))
            return rules.conjoin(*filter(None, parts)) if all(parts) else None
        if op in ("lt", "le"):
            return self._ordered(formula)
        options = args if op == "or" else (~args[0], args[1]) if op == "implies" else ()
        if op == "not" and args[0].op in ("eq", "lt", "le"):
            left, right = args[0].args
            options = {"eq": (right < left, left < right), "lt": (right <= left,)}.get(
                args[0].op, (right < left,)
            )
        found = next(filter(None, map(self.show, options)), None)
        return found and linear(formula, found)

    def _ordered(self, formula: Term) -> Theorem | None:
        left, right = formula.args
        gap = right if left is ZERO else right - left
        if gap.op == "exp":
            return linear(formula, exp_log.exp_positive(gap.args[0]))
        found = None
        if tower := logarithms(gap):
            found = self.learn(rules.specialize(self.trend(tower[-1]).theorem, 0))
        with suppress(Stuck, KernelError):
            is_lost = not found and self.lead(gap).coefficient is ZERO
            if is_lost and (plain := _cancelled(gap)) is not gap:
                inner = self.show(Term(formula.op, (0, plain)))
                return inner and linear(formula, inner, self.identity(gap, plain))
            if not found and (sign := self.show((lead := self.lead(gap)).coefficient > 0)):
                law = instance(filters.positive(), f=gap, g=lead.scale, y=lead.coefficient)
                found = self.learn(use(law, lead.theorem, sign))
        found = found or positivity(gap, self.show)
        if found is None or (formula.op, found.conclusion.op) == ("lt", "le"):
            return None
        return found if found.conclusion is formula else linear(formula, found)

    def _applied(self, op: str, *inner: Theorem) -> Theorem:
        term = Term(op, [body_at(subject(theorem), X) for theorem in inner])
        return limit_step(term, X, INFINITY, 0, list(inner), self.need)

    def _lead(self, term: Term) -> tuple[Term, Theorem]:
        op, args = term.op, term.args
        if not uses(term, X):
            return ZERO, self.moved(_constant(term), scales.unscaled(term))
        if op == "exp" or logarithms(term):
            scale = args[0] if op == "exp" else log(term)
            same = linear(equal(term, term)) if op == "exp" else None
            same = same or use(exp_log.exp_log(term), need=self.need)
            return scale, self.moved(
                _constant(as_term(1)), use(scales.own_scale(term, scale), same)
            )
        if op in ("mul", "div"):
            (k, one), (j, other) = map(self.lead, args)
            combined, pairs = self._applied(op, one, other), (args[0], k, args[1], j)
            if op == "mul":
                return k + j, self.moved(combined, scales.product(*pairs))
            return k - j, self.moved(combined, use(scales.quotient(*pairs), need=self.need))
        if op in ("add", "sub"):
            k, j = (self.lead(arg).scale for arg in args)
            top = k if args[1] is ZERO or self.trend_of_scale(j - k).direction <= 0 else j
            top = j if args[0] is ZERO else top
            return top, self._sum(term, top)
        if found := self._rules(self, term):
            return found
        return self.converging(term)

    def _sum(self, term: Term, scale: Term) -> Theorem:
        """An exact 0 is of every scale."""
        unit, inner = exp(scale), []
        for arg in term.args:
            zero = arg is ZERO and self.moved(_constant(ZERO), self.identity(ZERO, ZERO / unit))
            inner.append(zero or self.at_scale(arg, scale))
        law = scales.total if term.op == "add" else scales.difference
        return self.moved(self._applied(term.op, *inner), law(*term.args, scale))

    def _trend(self, term: Term) -> Trend:
        if not uses(term, X):
            return Trend(0, _constant(term))
        if term in (X, N):
            return Trend(1, filters.unbounded(term))
        if logarithms(term):
            inner = term.args[0]
            return Trend(1, use(instance(filters.log_grows(), f=inner), self.trend(inner).theorem))
        if term.op == "sub" and (found := self._between_logarithms(term)):
            return found
        scale, theorem = self.lead(term)
        direction, growth = self.trend_of_scale(scale)
        if direction <= 0:
            return Trend(0, self.tidy(self.moved(self.at_scale(term, ZERO), scales.unscaled(term))))
        if not (direction := self.goal.context.sign(value_of(theorem))):
            raise Stuck
        rising = term if direction > 0 else -term
        theorem = self.tidy(self.at_scale(rising, scale))
        law = instance(filters.grows_with_scale(), f=rising, g=scale, y=value_of(theorem))
        return Trend(direction, use(law, theorem, growth, need=self.need))

    def _between_logarithms(self, term: Term) -> Trend | None:
        short, long = sorted(map(logarithms, term.args), key=len)
        if not short or len(short) == len(long) or short[0] is not long[0]:
            return None
        high, low = short[-1], long[-1]
        steps = (use(exp_log.log_tangent(t), need=self.need) for t in long[len(short) : -1])
        below = self.lift(linear(low <= log(high), *steps))
        growth = use(
            instance(filters.outgrows_log(), f=high, g=low), self.trend(high).theorem, below
        )
        if high is term.args[0]:
            return Trend(1, growth)
        return Trend(-1, self.moved(growth, linear(equal(high - low, -term))))


def _cancelled(term: Term) -> Term:
    field = Field([term], {})
    return quotient_term(*field.quotient(term), field.atoms)


def _constant(term: Term) -> Theorem:
    return instance("limit-constant", a=INFINITY, s=0, y=term)


def is_sequence(term: Term) -> bool:
    """Whether the term uses X only through its floor."""
    return term is N or (term is not X and all(is_sequence(a) for a in term.args if uses(a, X)))
