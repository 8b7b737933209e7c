"""What the solver is told about the parts that it cannot see into: exp, log, powers and π.

Level 1 gives signs, order and enclosures of constants. Level 2 adds tangents.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, product
from math import lcm

from soi_verified.kernel import rules
from soi_verified.kernel.enclosure import bounds
from soi_verified.kernel.field import Field, identity
from soi_verified.kernel.smtlib import SEEN_INTO
from soi_verified.kernel.syntax import any_of, equal, exp, implies, log
from soi_verified.kernel.terms import INT, KernelError, Term, as_term
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.functions import FUNCTIONS
from soi_verified.prover import counting, exp_log, powers, trigonometry
from soi_verified.prover.exp_log import same_order
from soi_verified.prover.lemma import follows, lemma
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.polynomials import fraction, is_high_power, term_of
from soi_verified.prover.search.rewriting import linear

_MOST_PAIRED = 8


def is_opaque(term: Term) -> bool:
    unseen = term.op in FUNCTIONS and term.op not in SEEN_INTO
    return unseen or (term.op == "pow" and not powers.is_small(term))


def facts_about(terms: Sequence[Term], level: int) -> list[Theorem]:
    parts = subterms(*terms)
    atoms = [term for term in parts if is_opaque(term)]
    found = [fact for term in parts for fact in about_one(term, level)]
    for one, other in combinations([atom for atom in atoms if atom.args][:_MOST_PAIRED], 2):
        found += about_two(*sorted((one, other), key=lambda atom: atom.op), level)
    low = [term for term in parts if term.op == "pow" and powers.is_small(term) and term.symbols]
    for high, other in product((atom for atom in atoms if atom.op == "pow"), low):
        found += about_two(high, other, level) if high.args[0] is other.args[0] else []
    return found


@lru_cache(maxsize=4096)
def about_one(term: Term, level: int) -> list[Theorem]:
    found = [*FUNCTIONS[term.op].lemmas(*term.args)] if term.op in FUNCTIONS else []
    found += trigonometry.about_one(term)
    rounding = term.op in ("floor", "ceil")
    if not term.symbols and (rounding or is_opaque(term)):
        with suppress(KernelError):
            found.append(bounds(term, 24 * level))
    if rounding:
        found += _residues(term)
    elif term.op == "pow" and is_opaque(term):
        found += powers.about_one(term)
    elif term.op in ("factorial", "binomial"):
        found += counting.about_one(term)
    elif term.op == "exp" and term.symbols:
        found += [_exp_sign(*term.args), *([_exp_tangents(*term.args)] if level > 1 else [])]
    elif term.op == "log" and term.symbols:
        found += [_log_sign(*term.args), *([_log_tangents(*term.args)] if level > 1 else [])]
    if term.op == "exp":
        found += _as_root(term)
    return found


@lru_cache(maxsize=4096)
def about_two(one: Term, other: Term, level: int) -> list[Theorem]:
    x, y = one.args[0], other.args[0]
    match one.op, other.op:
        case "pow", "pow":
            return powers.about_two(one, other)
        case "exp", "exp":
            chord = [_exp_chord(x, y)] if level > 1 else []
            return [exp_log.exp_monotone(x, y), *_proportional(x, y), *chord]
        case "log", "log":
            return [exp_log.log_monotone(x, y), *([log_chord(x, y)] if level > 1 else [])]
        case "factorial", "factorial":
            return [counting.factorial_order(x, y), counting.factorial_order(y, x)]
        case "exp", "log":
            return [_exp_against_log(x, y)]
        case (("sin" | "cos"), ("sin" | "cos")) if (ratio := _ratio(x, y)) in ((2, 1), (1, 2)):
            half, whole = (x, y) if ratio == (2, 1) else (y, x)
            return [trigonometry.added(half, half, whole)]
    return trigonometry.about_two(one, other)


def _ratio(x: Term, y: Term) -> tuple[int, int] | None:
    """Small whole numbers j and k with j·x = k·y."""
    if any(map(is_high_power, subterms(x, y))):
        return None
    try:
        top, bottom = Field([x / y], {}).quotient(x / y)
    except KernelError:
        return None
    if not (top.is_constant() and bottom.is_constant()) or top == 0:
        return None
    k, j = fraction(top.leading_coefficient() / bottom.leading_coefficient()).as_integer_ratio()
    return (j, k) if max(j, abs(k)) <= powers.SMALL else None


def _proportional(x: Term, y: Term) -> list[Theorem]:
    if (ratio := _ratio(x, y)) is None or ratio[1] < 0:
        return []
    return [_exp_multiples(*ratio, x, y)]


def _exp_multiples(j: int, k: int, x: Term, y: Term) -> Theorem:
    """j·x = k·y → exp(x)^j = exp(y)^k."""
    facts = powers.exp_multiple(x, j), powers.exp_multiple(y, k)
    goal = implies(equal(j * x, k * y), equal(exp(x) ** j, exp(y) ** k))
    return linear(goal, *facts, rules.congruence(exp(j * x), exp(k * y)))


def _as_root(term: Term) -> Iterator[Theorem]:
    """exp(log(y)/k) is the k-th root of y."""
    x = term.args[0]
    for inner in (part for part in subterms(x) if part.op == "log"):
        if (ratio := _ratio(x, inner)) and ratio[1] == 1:
            yield _exp_multiples(*ratio, x, inner)
            yield exp_log.exp_log(inner.args[0])


def _residues(term: Term) -> list[Theorem]:
    """⌊n/k⌋ falls short of n/k by one of k amounts."""
    inside = term.args[0]
    if any(t.op == "pow" or (t.op == "div" and t.args[1].op != "number") for t in subterms(inside)):
        return []
    field = Field([inside], {})
    above, below = field.quotient(inside)
    k = lcm(*(int(c.q) for c in (above / below).coeffs()))
    if k not in range(2, 13) or (top := term_of(k * above / below, field.atoms)).sort is not INT:
        return []
    same = identity(k * inside, top)
    gap = top - k * term if term.op == "floor" else k * term - top
    return [linear(any_of(*(equal(gap, r) for r in range(k))), same, integers=True)]


@lemma
def _exp_sign(x: Term) -> Theorem:
    facts = exp_log.exp_monotone(x, 0), exp_log.exp_zero(), exp_log.exp_positive(x)
    return follows((exp(x) > 0) & same_order(x, 0, exp(x), as_term(1)), *facts)


@lemma
def _log_sign(x: Term) -> Theorem:
    goal = implies(x > 0, same_order(x, 1, log(x), as_term(0)))
    return follows(goal, exp_log.log_monotone(x, 1), exp_log.log_one())


@lemma
def _exp_tangents(x: Term) -> Theorem:
    goal = any_of(equal(x, 0), (1 + x < exp(x)) & (exp(x) * (1 - x) < 1))
    tangents = exp_log.exp_strict_tangent(x), exp_log.exp_strict_tangent(-x)
    return follows(goal, *tangents, exp_log.exp_neg(x), exp_log.exp_positive(x))


@lemma
def _log_tangents(x: Term) -> Theorem:
    goal = implies(x > 0, any_of(equal(x, 1), (log(x) < x - 1) & (x - 1 < x * log(x))))
    return follows(goal, _exp_tangents(log(x)), exp_log.exp_log(x), _log_sign(x))


@lemma
def _exp_chord(x: Term, y: Term) -> Theorem:
    goal = (exp(y) * (1 + x - y) <= exp(x)) & (exp(x) * (1 + y - x) <= exp(y))
    facts = exp_log.exp_split(y, x - y, x), _exp_tangents(x - y), _exp_sign(x - y)
    return follows(goal, *facts, exp_log.exp_positive(y))


@lemma
def log_chord(x: Term, y: Term) -> Theorem:
    gap = log(x) - log(y)
    goal = implies((x > 0) & (y > 0), (y * gap <= x - y) & (x - y <= x * gap))
    return follows(goal, _exp_chord(log(x), log(y)), exp_log.exp_log(x), exp_log.exp_log(y))


@lemma
def _exp_against_log(x: Term, y: Term) -> Theorem:
    goal = implies(y > 0, same_order(x, log(y), exp(x), y))
    return follows(goal, exp_log.exp_monotone(x, log(y)), exp_log.exp_log(y))
