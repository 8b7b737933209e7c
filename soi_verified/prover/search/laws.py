"""The laws by which a normal form rewrites one atom, whose arguments are already normal."""

from fractions import Fraction
from math import isqrt

from flint import fmpz

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.field import Polynomial
from soi_verified.kernel.syntax import all_of, equal, exp, implies, log, sqrt
from soi_verified.kernel.terms import INT, Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover import exp_log, powers
from soi_verified.prover.lemma import apply, follows, lemma
from soi_verified.prover.search import angles
from soi_verified.prover.search.normal import Normal, Rule
from soi_verified.prover.search.polynomials import fraction, quotient_term, raised, term_of
from soi_verified.prover.search.rewriting import linear


def condition(term: Term) -> Term | None:
    """The formula that tells which case of |x|, min, max or `if` applies."""
    if term.op in ("min", "max"):
        return term.args[0] <= term.args[1]
    return term.args[0] >= 0 if term.op == "abs" else term.args[0] if term.op == "if" else None


def opposite(test: Term) -> Term:
    return test.args[1] <= test.args[0]


def _piecewise(normal: Normal, atom: Term) -> Theorem | None:
    test, args = condition(atom), atom.args
    assert test is not None
    branches = {"abs": (args[0], -args[-1]), "min": args, "max": args[::-1], "if": args[1:]}
    tests = test, ~test if atom.op == "if" else opposite(test)
    for case, branch in zip(tests, branches[atom.op], strict=True):
        if known := normal.context.show(case):
            return linear(equal(atom, branch), known)
    return None


def _rounding(normal: Normal, atom: Term) -> Theorem | None:
    if atom.args[0].sort is INT:
        return linear(equal(atom, atom.args[0]), integers=True)
    if atom.symbols:
        return None
    enclosed = bounds(atom, 1000)
    low, high = enclosed.conclusion.args
    return linear(equal(atom, low.args[0]), enclosed) if low.args[0] is high.args[1] else None


def _factors(normal: Normal, term: Term) -> tuple[Fraction, list[tuple[Term, Term, int]]]:
    """A constant, and each factor with its negation and its multiplicity."""
    field = normal.field(term)
    (above, tops), (below, bottoms) = (part.factor() for part in field.quotient(term))
    signed = [*tops, *((factor, -k) for factor, k in bottoms)]
    factors = [(term_of(f, field.atoms), term_of(-f, field.atoms), int(k)) for f, k in signed]
    return fraction(above / below), factors


def _power_of(base: Term, k: int) -> Term:
    return raised(base, k) if k >= 0 else 1 / raised(base, -k)


def _log(normal: Normal, atom: Term) -> Theorem | None:
    inside, context = atom.args[0], normal.context
    if inside is as_term(1):
        return exp_log.log_one()
    if inside.op == "exp":
        return exp_log.log_exp(inside.args[0])
    if inside.op == "sqrt":
        return apply(_log_sqrt(inside.args[0]), context.need(inside.args[0] > 0))
    constant, factors = _factors(normal, inside)
    candidates = [(f, k) for factor, negated, k in factors for f in (factor, negated)]
    for whole, direction in ((constant.numerator, 1), (constant.denominator, -1)):
        primes = fmpz(abs(whole)).factor_smooth(16)
        candidates += [(as_term(int(prime)), direction * int(k)) for prime, k in primes]
    for factor, k in candidates:
        if factor is not inside and abs(k) <= 1000 and context.show(factor > 0):
            rest = normal.simplified(inside / _power_of(factor, k))
            power = factor ** abs(k)
            same = normal.equate(rest * power if k > 0 else rest / power, inside)
            law = (_log_times if k > 0 else _log_over)(inside, rest, factor, abs(k))
            return apply(law, context.need(inside > 0), context.need(factor > 0), same)
    return None


def _exp(normal: Normal, atom: Term) -> Theorem | None:
    inside = atom.args[0]
    field = normal.field(inside)
    top, bottom = field.quotient(inside)
    if top == 0:
        return exp_log.exp_zero()
    if (part := _summand(top, bottom)) is not None:
        one, rest = (quotient_term(p, bottom, field.atoms) for p in (part, top - part))
        return apply(exp_log.exp_split(one, rest, inside), normal.equate(one + rest, inside))
    if inside.op == "log":
        return apply(exp_log.exp_log(inside.args[0]), normal.context.need(inside.args[0] > 0))
    scale = fraction(top.leading_coefficient())
    unit = quotient_term(top / top.leading_coefficient(), bottom, field.atoms)
    if scale < 0:
        negated = normal.simplified(-inside)
        return apply(_exp_negated(inside, negated), normal.equate(inside, -negated))
    if scale == Fraction(1, 2) and unit.op == "log":
        base = unit.args[0]
        halved = normal.equate(inside, log(base) / 2)
        root = apply(powers.half_log(base), normal.context.need(base > 0))
        same = apply(rules.congruence(atom, exp(log(base) / 2)), halved)
        return linear(equal(atom, sqrt(base)), root, same)
    if scale.numerator > 1 and max(scale.as_integer_ratio()) <= powers.SMALL:
        part = normal.simplified(unit / scale.denominator)
        law = _exp_times(inside, part, scale.numerator)
        return apply(law, normal.equate(inside, scale.numerator * part))
    return None


def _summand(top: Polynomial, bottom: Polynomial) -> Polynomial | None:
    """A part of the numerator that is better off in an exponential of its own."""
    if len(bottom) == 1 and len(top) > 1:
        return top.context().from_dict(dict([next(iter(top.terms()))]))
    whole, remainder = divmod(top, bottom)
    return whole * bottom if whole != 0 and remainder != 0 else None


def _power(normal: Normal, atom: Term) -> Theorem | None:
    (base, exponent), context = atom.args, normal.context
    if exponent.op == "number" and exponent.sort is INT and -1000 <= exponent.data < 0:
        lower = as_term(exponent.data + 1)
        step = _power_down(base, exponent, lower)
        return apply(step, context.need(~equal(base, 0)), linear(equal(exponent + 1, lower)))
    if positive := context.show(base > 0):
        return apply(exp_log.power_as_exp(base, exponent), positive)
    if base is as_term(0):
        return apply(powers.zero_base(0, exponent), linear(equal(0, 0)), context.need(exponent > 0))
    if exponent is as_term(Fraction(1, 2)):
        return apply(_square_root(base), context.need(base >= 0))
    excess = normal.offset(exponent) if exponent.sort is INT and exponent.symbols else 0
    if -powers.SMALL <= excess < 0 and (nonzero := context.show(~equal(base, 0))):
        higher = normal.simplified(exponent + 1)
        return apply(
            _power_down(base, exponent, higher), nonzero, normal.equate(exponent + 1, higher)
        )
    if excess > 0:
        lower = normal.simplified(exponent - 1)
        allowed = context.need((lower >= 0) | ~equal(base, 0))
        return apply(_power_up(base, lower, exponent), allowed, normal.equate(lower + 1, exponent))
    return None


def _sqrt(normal: Normal, atom: Term) -> Theorem | None:
    inside, context = atom.args[0], normal.context
    if inside.op == "number" and inside.data in (0, 1):
        return follows(equal(atom, inside))
    constant, factors = _factors(normal, inside)
    candidates = [(f, k // 2) for one, other, k in factors if k // 2 for f in (one, other)]
    candidates += [(abs(factor), k // 2) for factor, _, k in factors if k > 1]
    whole = abs(constant.numerator * constant.denominator)
    square = 1
    for prime, k in fmpz(whole).factor_smooth(16):
        square *= int(prime) ** (int(k) // 2)
    square = isqrt(whole) if isqrt(whole) ** 2 == whole else square
    if (scale := Fraction(square, constant.denominator)) != 1:
        candidates.append((as_term(scale), 1))
    for factor, k in candidates:
        outside = _power_of(factor, k)
        plain = _power_of(factor.args[0], k) if factor.op == "abs" else outside
        if not context.show(outside >= 0):
            continue
        rest = normal.simplified(inside / (plain * plain))
        if context.show(rest >= 0):
            squares = context.need(equal(outside * outside, plain * plain))
            same = normal.equate(plain * plain * rest, inside)
            law = _sqrt_times(inside, rest, outside, plain)
            return apply(law, context.need(outside >= 0), context.need(rest >= 0), squares, same)
    return None


LAWS: dict[str, Rule] = {
    **dict.fromkeys(("abs", "min", "max", "if"), _piecewise),
    **dict.fromkeys(("floor", "ceil"), _rounding),
    **angles.LAWS,
    "log": _log,
    "exp": _exp,
    "pow": _power,
    "sqrt": _sqrt,
}


@lemma
def _log_sqrt(x: Term) -> Theorem:
    goal = implies(x > 0, equal(log(sqrt(x)), log(x) / 2))
    return follows(goal, exp_log.log_split(sqrt(x), sqrt(x), x))


@lemma
def _log_times(x: Term, rest: Term, y: Term, k: Term) -> Theorem:
    premise = all_of(x > 0, y > 0, equal(rest * y**k, x))
    facts = exp_log.log_split(rest, y**k, x), exp_log.log_power(y, k)
    return follows(implies(premise, equal(log(x), log(rest) + k * log(y))), *facts)


@lemma
def _log_over(x: Term, rest: Term, y: Term, k: Term) -> Theorem:
    premise = all_of(x > 0, y > 0, equal(rest / y**k, x))
    facts = exp_log.log_split(x, y**k, rest), exp_log.log_power(y, k)
    return follows(implies(premise, equal(log(x), log(rest) - k * log(y))), *facts)


@lemma
def _exp_negated(x: Term, y: Term) -> Theorem:
    facts = exp_log.exp_split(x, y, 0), exp_log.exp_zero()
    return follows(implies(equal(x, -y), equal(exp(x), 1 / exp(y))), *facts)


@lemma
def _exp_times(x: Term, y: Term, k: Term) -> Theorem:
    facts = powers.exp_multiple(y, k), rules.congruence(exp(x), exp(k * y))
    return follows(implies(equal(x, k * y), equal(exp(x), exp(y) ** k)), *facts)


@lemma
def _square_root(x: Term) -> Theorem:
    half = as_term(Fraction(1, 2))
    facts = exp_log.power_as_exp(x, half), powers.half_log(x), powers.zero_base(x, half)
    same = rules.congruence(exp(half * log(x)), exp(log(x) / 2))
    return follows(implies(x >= 0, equal(x**half, sqrt(x))), *facts, same)


@lemma
def _power_up(x: Term, n: Term, y: Term) -> Theorem:
    premise = all_of((n >= 0) | ~equal(x, 0), equal(n + 1, y))
    facts = axiom("power-step", x=x, n=n), rules.congruence(x**y, x ** (n + 1))
    return follows(implies(premise, equal(x**y, x**n * x)), *facts)


@lemma
def _power_down(x: Term, n: Term, y: Term) -> Theorem:
    premise = all_of(~equal(x, 0), equal(n + 1, y))
    return follows(implies(premise, equal(x**n, x**y / x)), _power_up(x, n, y))


@lemma
def _sqrt_times(x: Term, rest: Term, y: Term, z: Term) -> Theorem:
    premise = all_of(y >= 0, rest >= 0, equal(y * y, z * z), equal(z * z * rest, x))
    return follows(implies(premise, equal(sqrt(x), y * sqrt(rest))))
