"""The best constant in a claim. A search estimates it, and each value shown has a verdict."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import ceil, floor, log10

from soi_verified.errors import InputError
from soi_verified.kernel.syntax import exp, log, pi, sqrt
from soi_verified.kernel.terms import REAL, Term, as_term, substitute
from soi_verified.language.read.statement import Statement
from soi_verified.language.write.printing import to_text
from soi_verified.prover.decide import reporting
from soi_verified.prover.decide.results import Result
from soi_verified.prover.decide.verdict import decide
from soi_verified.prover.refute.threshold import Threshold, TwoSided, threshold
from soi_verified.prover.refute.witness import Hunt
from soi_verified.prover.search.effort import Effort
from soi_verified.prover.search.numeric import as_fraction, value
from soi_verified.prover.search.rewriting import uses, variables

Trial = tuple[str, Result]  # a value of the constant, and the verdict with it

_ESTIMATING = 1.5  # seconds of work
_CONSTANTS = (pi, exp(1), log(2), sqrt(2), sqrt(3), sqrt(pi), sqrt(2 * pi), pi**2, sqrt(exp(1)))
_TOLERANCE = Fraction(1, 10**6)


def estimate(
    statement: Statement, name: str, seconds: float
) -> tuple[list[Term], list[Term], Trial | None]:
    """Values that may hold and values that may fail, best first; or one refuted already."""
    constant, effort, found = _constant(statement, name), Effort(seconds / 2), None
    with effort.at_most(_ESTIMATING):
        try:
            found = threshold(statement.guarded, statement.claim, constant, effort.is_spent)
        except TwoSided:
            raise InputError(
                f"the claim seems to hold only for {name} between two values;"
                f" choose one side with a hypothesis such as {name} >= 1"
            ) from None
    if found is None:
        return [], [], None
    above = [*_closed_forms(found.level)][:1] + [_beyond(found, k, found.way) for k in (5, 3, 2)]
    below = [_beyond(found, k, -found.way) for k in (6, 4, 2)]
    for number in below:
        fixed = _with_value(statement, constant, number)
        if witness := Hunt(fixed.guarded, fixed.claim, fixed.claim).try_hint(found.point):
            return [*dict.fromkeys(above)], [], (to_text(number), reporting.failed(fixed, witness))
    return [*dict.fromkeys(above)], below[1:], None


def attempt(statement: Statement, name: str, number: Term, seconds: float) -> Trial:
    fixed = _with_value(statement, _constant(statement, name), number)
    return to_text(number), replace(decide(fixed, seconds), proof=None)


def _constant(statement: Statement, name: str) -> Term:
    constant = next((x for x in variables(statement.claim) if x.data.name == name), None)
    if constant is None or constant.sort is not REAL:
        raise InputError(f"the claim has no real constant {name} to find the best value of")
    for hypothesis in statement.hypotheses:
        if uses(hypothesis, constant) and len(hypothesis.symbols) > 1:
            raise InputError(
                f"{to_text(hypothesis)} ties {name} to other names, so it is no constant"
            )
    return constant


def _with_value(statement: Statement, constant: Term, number: Term) -> Statement:
    def put(formula: Term) -> Term:
        return substitute(formula, {constant: number})

    return replace(
        statement,
        hypotheses=tuple(map(put, statement.hypotheses)),
        claim=put(statement.claim),
        implicit=tuple(map(put, statement.implicit)),
    )


def _closed_forms(level: Fraction) -> Iterator[Term]:
    """A short fraction, or one times or over a usual constant, that the level is very near."""
    if abs((simple := level.limit_denominator(200)) - level) <= _TOLERANCE * (1 + abs(level)):
        yield as_term(simple)
    for constant, power in product(_CONSTANTS, (1, -1)):
        quotient = level / as_fraction(value(constant, {})) ** power
        top, bottom = quotient.limit_denominator(30).as_integer_ratio()
        if abs(Fraction(top, bottom) - quotient) < _TOLERANCE * abs(quotient) and abs(top) <= 30:
            if power < 0:
                yield top / (constant if bottom == 1 else bottom * constant)
            else:
                scaled = constant if top == 1 else top * constant
                yield scaled if bottom == 1 else scaled / bottom


def _beyond(found: Threshold, digits: int, way: int) -> Term:
    """The nearest decimal with so many digits that is clearly on one side of the level."""
    size = max(abs(found.level), _TOLERANCE)
    unit = Fraction(10) ** (floor(log10(size)) + 1 - digits)
    return as_term(way * ceil(way * found.level / unit + Fraction(1, 10)) * unit)
