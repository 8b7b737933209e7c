"""Writes a Coq script that derives False from comparisons between polynomials.

It tries products of the comparisons, and between such tries it removes a variable that is linear,
or takes cases on a sign. z3 says which comparisons matter. Coq needs only `lra`.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import count, product

from .products import Sign, by_products, by_shifts, likely_squares
from .solver import NoCertificate, Polynomial, is_contradictory, minimal, solution

Script = list[str]
Rest = Callable[[list[Sign]], Script]
_FEW = 40  # among so few comparisons, it is faster to try products than to ask which matter
_CANCELLING = {">": "cancel_strict", ">=": "cancel", "=": "cancel_zero"}
_CLAIMS = {">": "0 < {}", ">=": "0 <= {}", "=": "{} = 0"}


class Satisfiable(NoCertificate):
    """The comparisons can all hold."""

    def __init__(self, model: dict[int, Fraction]) -> None:
        super().__init__("it does not follow by arithmetic")
        self.model = model


class Refuter:
    def __init__(self, squared: Sequence[Polynomial], deadline: float) -> None:
        """`squared` are the polynomials whose powers the problem names."""
        self._squared, self._deadline, self._names = list(squared), deadline, count()

    def refute(self, signs: list[Sign], splits: int = 3) -> Script:
        if not signs:
            raise Satisfiable({})
        if time.process_time() > self._deadline:
            raise NoCertificate("the search for products ran out of time")
        squared = [*self._squared, *_squared_variables(signs)]
        if len(signs) <= _FEW and (found := by_products(signs, 2, 0, squared)):
            return [_by_lra(found)]
        if (model := solution([sign[:2] for sign in signs])) is not None:
            raise Satisfiable(model)
        signs = sorted(
            signs, key=lambda sign: (sign.polynomial.total_degree(), len(sign.polynomial))
        )
        signs = minimal(signs, lambda some: is_contradictory([sign[:2] for sign in some]))
        if found := by_products(signs, 2, 0, squared) or by_products(signs, 3, 1, squared):
            return [_by_lra(found)]
        for equation, x in _linear_equations(signs):
            return self._substitute(signs, equation, x, splits)
        for sign, factor in _proper_factors(signs):
            return self._cancel(signs, sign, factor, splits)
        if found := by_shifts(signs):
            return [_by_lra(found)]
        squared += likely_squares(signs)
        for factors, excess in ((3, 0), (4, 2)):
            if found := by_products(signs, factors, excess, squared):
                return [_by_lra(found)]
        for x in _linear_variables(signs):
            return self._eliminate(signs, x, splits)
        for polynomial in _unsigned_factors(signs) if splits else ():
            return self._cases(signs, polynomial, lambda more: self.refute(more, splits - 1))
        raise NoCertificate("no products of its hypotheses were found that prove it")

    def _substitute(self, signs: list[Sign], equation: Sign, x: int, splits: int) -> Script:
        """Solve the equation for x, once the sign of its coefficient is known."""
        slope = equation.polynomial.derivative(x)

        def solved(known: list[Sign]) -> Script:
            size = _size(known, slope)
            script: Script = []
            if size is None:
                return self._without_slope(known, equation, x, splits)
            rest = []
            for sign in known:
                while sign is not equation and (degree := sign.polynomial.degrees()[x]) > 0:
                    lead = _coefficient(sign.polynomial, x, degree)
                    factor = lead * slope.context().gen(x) ** (degree - 1) / _unit(slope, size)
                    scaled = sign if size.polynomial.is_one() else size.times(sign)
                    reduced = scaled.polynomial - factor * equation.polynomial
                    parts = [scaled, equation.multiple(factor)]
                    sign = self._derive(reduced, sign.relation, parts, script)
                rest += [] if sign is equation else [sign]
            return script + self.refute(rest, splits)

        return self._signed(signs, [slope], solved)

    def _without_slope(self, signs: list[Sign], sign: Sign, x: int, splits: int) -> Script:
        """Take x out of a comparison in which its coefficient is known to be 0."""
        slope, script = sign.polynomial.derivative(x), []
        parts = [sign, _zero(signs, slope).multiple(slope.context().gen(x))]
        free = self._derive(_coefficient(sign.polynomial, x, 0), sign.relation, parts, script)
        return script + self.refute([free if s is sign else s for s in signs], splits)

    def _cancel(self, signs: list[Sign], sign: Sign, factor: Polynomial, splits: int) -> Script:
        """Divide a comparison by one of its factors."""

        def divided(known: list[Sign]) -> Script:
            rest, script = [other for other in known if other is not sign], []
            if size := _size(known, factor):
                first = f"apply ({_CANCELLING[sign.relation]} {size.proof}); "
                quotient = sign.polynomial / size.polynomial
                rest.append(self._derive(quotient, sign.relation, [sign], script, first))
            elif sign.relation == ">":
                return [_by_lra([sign, _zero(known, factor).multiple(sign.polynomial / factor)])]
            return script + self.refute(rest, splits)

        return self._signed(signs, [factor], divided)

    def _eliminate(self, signs: list[Sign], x: int, splits: int) -> Script:
        """Fourier and Motzkin's step: set each lower bound on x against each upper bound."""
        bounds = [sign for sign in signs if sign.polynomial.degrees()[x] > 0]

        def combined(known: list[Sign]) -> Script:
            sides: dict[bool, list[tuple[Sign, Sign, Polynomial]]] = {True: [], False: []}
            for bound in bounds:
                slope = bound.polynomial.derivative(x)
                if (size := _size(known, slope)) is None:
                    return self._without_slope(known, bound, x, splits)
                unit = _unit(slope, size)
                sides[unit > 0].append((bound, size, abs(unit)))
            script: Script = []
            rest = [sign for sign in known if sign not in bounds]
            for (low, a, s), (high, b, t) in product(sides[True], sides[False]):
                parts = [b.times(low), a.times(high)]
                relation = ">" if ">" in (low.relation, high.relation) else ">="
                total = t * parts[0].polynomial + s * parts[1].polynomial
                rest.append(self._derive(total, relation, parts, script))
            return script + self.refute(rest, splits)

        return self._signed(signs, [bound.polynomial.derivative(x) for bound in bounds], combined)

    def _signed(self, signs: list[Sign], polynomials: list[Polynomial], rest: Rest) -> Script:
        """Go on in each case of the polynomials' signs."""
        for polynomial in polynomials:
            zero = any(
                s.relation == "=" and s.polynomial in (polynomial, -polynomial) for s in signs
            )
            if not zero and _size(signs, polynomial) is None:
                return self._cases(signs, polynomial, lambda s: self._signed(s, polynomials, rest))
        return rest(signs)

    def _cases(self, signs: list[Sign], polynomial: Polynomial, rest: Rest) -> Script:
        name = f"c{next(self._names)}"
        script = [f"destruct (sign_cases ({polynomial})) as [{name} | [{name} | {name}]]."]
        for side, relation in ((polynomial, ">"), (polynomial, "="), (-polynomial, ">")):
            known = [*signs, Sign(side, relation, name)]
            found = by_products(known, 2, 0, [])
            script += ["{", *([_by_lra(found)] if found else rest(known)), "}"]
        return script

    def _derive(
        self,
        polynomial: Polynomial,
        relation: str,
        parts: list[Sign],
        script: Script,
        first: str = "",
    ) -> Sign:
        name = f"c{next(self._names)}"
        claim = _CLAIMS[relation].format(polynomial)
        script.append(f"assert ({name} : {claim}) by ({first}{_by_lra(parts)[:-1]}).")
        return Sign(polynomial, relation, name)


def _by_lra(signs: list[Sign]) -> str:
    return f"generalize {' '.join(sign.proof for sign in signs)}; clear; lra."


def _size(signs: list[Sign], polynomial: Polynomial) -> Sign | None:
    """A strict comparison of a constant multiple of the polynomial."""
    if polynomial.is_constant():
        return Sign(polynomial.context().constant(1), ">", "Rlt_0_1")
    strict = (sign for sign in signs if sign.relation == ">" and sign.polynomial != 0)
    return next((s for s in strict if s.polynomial * _unit(polynomial, s) == polynomial), None)


def _zero(signs: list[Sign], polynomial: Polynomial) -> Sign:
    return next(s for s in signs if s.relation == "=" and s.polynomial in (polynomial, -polynomial))


def _proper_factors(signs: list[Sign]) -> list[tuple[Sign, Polynomial]]:
    """Each comparison with a factor of lower degree, first those whose sign is known."""
    found = [(sign, factor) for sign in signs for factor, _ in sign.polynomial.factor()[1]]
    proper = [(s, f) for s, f in found if f.total_degree() < s.polynomial.total_degree()]
    return sorted(proper, key=lambda pair: (_size(signs, pair[1]) is None, len(pair[1])))


def _unit(polynomial: Polynomial, size: Sign) -> Polynomial:
    return polynomial.leading_coefficient() / size.polynomial.leading_coefficient()


def _coefficient(polynomial: Polynomial, x: int, degree: int) -> Polynomial:
    terms = {(*m[:x], 0, *m[x + 1 :]): c for m, c in polynomial.terms() if m[x] == degree}
    return polynomial.context().from_dict(terms)


def _squared_variables(signs: list[Sign]) -> Iterator[Polynomial]:
    for x, variable in enumerate(signs[0].polynomial.context().gens()):
        if any(sign.polynomial.degrees()[x] > 1 for sign in signs):
            yield variable


def _linear_equations(signs: list[Sign]) -> list[tuple[Sign, int]]:
    """Each equation with a variable that it can be solved for, the simplest first."""

    def cost(found: tuple[Sign, int]) -> tuple[int, int]:
        equation, x = found
        uses = sum(max(sign.polynomial.degrees()[x], 0) for sign in signs)
        return equation.polynomial.derivative(x).total_degree(), uses * len(equation.polynomial)

    equations = (sign for sign in signs if sign.relation == "=")
    found = ((s, x) for s in equations for x, d in enumerate(s.polynomial.degrees()) if d == 1)
    return sorted(found, key=cost)


def _linear_variables(signs: list[Sign]) -> list[int]:
    """Those of degree 1 in every comparison, where no equation has one, the simplest first."""
    degrees = list(zip(*(sign.polynomial.degrees() for sign in signs), strict=True))
    linear = [x for x, column in enumerate(degrees) if max(column) == 1]
    return sorted(linear, key=lambda x: sum(len(s.polynomial.derivative(x)) for s in signs))


def _unsigned_factors(signs: list[Sign]) -> Iterator[Polynomial]:
    """The factors, and then the differences of variables, whose sign is not stated."""
    for polynomial in sorted(likely_squares(signs), key=lambda p: len(p) == 2):
        stated = (s.polynomial for s in signs if s.polynomial != 0)
        if all(
            p * polynomial.leading_coefficient() != polynomial * p.leading_coefficient()
            for p in stated
        ):
            yield polynomial
