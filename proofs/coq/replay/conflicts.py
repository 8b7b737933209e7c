"""Writes a Coq script that derives False from comparisons between polynomials.

It tries products of the comparisons, and between such tries it removes a variable that is linear,
or takes cases on a sign. z3 says which comparisons matter. Coq needs only `lra`.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count, product

from .products import Sign, by_products, by_shifts, by_squares, contradiction, likely_squares, one
from .solver import NoCertificate, Polynomial, is_contradictory, minimal, solution

Script = list[str]
_FEW = 40  # among so few comparisons, it is faster to try products than to ask which matter
_MANY = 14  # z3 has probably given up, where it leaves more than these
_HIGHEST_DEGREE = 10  # at which to look for squares
_CANCELLING = {">": "cancel_strict", ">=": "cancel", "=": "cancel_zero"}
_CLAIMS = {">": "0 < {}", ">=": "0 <= {}", "=": "{} = 0"}


class Satisfiable(NoCertificate):
    """The comparisons can all hold."""

    def __init__(self, model: dict[int, Fraction]) -> None:
        super().__init__("it does not follow by arithmetic")
        self.model = model


class Refuter:
    def __init__(self, signs: list[Sign], squared: Sequence[Polynomial], deadline: float) -> None:
        """`squared` are the polynomials whose powers the problem names."""
        # These are kept even where a conflict can do without them, since they rule out cases.
        self._bounds = [s for s in signs if s.relation != "=" and s.polynomial.total_degree() <= 2]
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
        signs = _relevant(signs, 1)
        signs = _relevant(signs, 20) if len(signs) > _MANY else signs
        if found := by_products(signs, 2, 0, squared) or by_products(signs, 3, 1, squared):
            return [_by_lra(found)]
        for equation, x in _linear_equations(signs):
            return self._substitute(signs, equation, x, splits)
        for sign, divisor in _divisors(signs):
            return self._cancel(signs, sign, divisor, splits)
        if found := by_shifts(signs):
            return [_by_lra(found)]
        linear = _linear_variables(signs)
        for x in linear:
            if sum(x in _variables(sign) for sign in signs) == 2:
                return self._eliminate(signs, x, splits)
        if found := _with_squares(signs, squared):
            return [_by_lra(found)]
        for x in linear:
            return self._eliminate(signs, x, splits)
        for polynomial in _unsigned_factors(signs) if splits else ():
            return self._cases(signs, polynomial, lambda more: self.refute(more, splits - 1))
        raise NoCertificate("no products of its hypotheses were found that prove it")

    def _substitute(self, signs: list[Sign], equation: Sign, x: int, splits: int) -> Script:
        """Solve the equation for x, once the sign of its coefficient is known."""
        slope = equation.polynomial.derivative(x)

        def solved(known: list[Sign], sizes: list[Sign]) -> Script:
            [size], rest = sizes, []
            script: Script = []
            if size.relation == "=":
                return self._without_slope(known, equation, size, x, splits)
            for sign in (sign for sign in known if sign is not equation):
                while (degree := sign.polynomial.degrees()[x]) > 0:
                    lead = _coefficient(sign.polynomial, x, degree)
                    factor = lead * slope.context().gen(x) ** (degree - 1) / _unit(slope, size)
                    scaled = sign if size.polynomial.is_one() else size.times(sign)
                    reduced = scaled.polynomial - factor * equation.polynomial
                    parts = [scaled, equation.multiple(factor)]
                    sign = self._derive(reduced, sign.relation, parts, script)
                rest.append(sign)
            return script + self.refute(rest, splits)

        return self._signed(signs, [slope], solved)

    def _without_slope(
        self, signs: list[Sign], sign: Sign, zero: Sign, x: int, splits: int
    ) -> Script:
        """Take x out of a comparison in which its coefficient is `zero`."""
        script: Script = []
        parts = [sign, zero.multiple(zero.polynomial.context().gen(x))]
        free = self._derive(_coefficient(sign.polynomial, x, 0), sign.relation, parts, script)
        return script + self.refute([free if s is sign else s for s in signs], splits)

    def _cancel(self, signs: list[Sign], sign: Sign, divisor: Polynomial, splits: int) -> Script:
        def divided(known: list[Sign], sizes: list[Sign]) -> Script:
            [size], rest = sizes, [other for other in known if other is not sign]
            quotient = sign.polynomial / size.polynomial
            script: Script = []
            if size.relation == ">":
                first = f"apply ({_CANCELLING[sign.relation]} {size.proof}); "
                rest.append(self._derive(quotient, sign.relation, [sign], script, first))
            elif sign.relation == ">":
                return [_by_lra([sign, size.multiple(quotient)])]
            return script + self.refute(rest, splits)

        return self._signed(signs, [divisor], divided)

    def _eliminate(self, signs: list[Sign], x: int, splits: int) -> Script:
        """Fourier and Motzkin's step: set each lower bound on x against each upper bound."""
        bounds = [sign for sign in signs if x in _variables(sign)]
        slopes = [bound.polynomial.derivative(x) for bound in bounds]

        def combined(known: list[Sign], sizes: list[Sign]) -> Script:
            sides: dict[bool, list[tuple[Sign, Sign, Polynomial]]] = {True: [], False: []}
            for bound, slope, size in zip(bounds, slopes, sizes, strict=True):
                if size.relation == "=":
                    return self._without_slope(known, bound, size, x, splits)
                sides[_unit(slope, size) > 0].append((bound, size, abs(_unit(slope, size))))
            script: Script = []
            rest = [sign for sign in known if x not in _variables(sign)]
            for (low, a, s), (high, b, t) in product(sides[True], sides[False]):
                parts = [b.times(low), a.times(high)]
                relation = ">" if ">" in (low.relation, high.relation) else ">="
                total = t * parts[0].polynomial + s * parts[1].polynomial
                rest.append(self._derive(total, relation, parts, script))
            return script + self.refute(rest, splits)

        return self._signed(signs, slopes, combined)

    def _signed(
        self,
        signs: list[Sign],
        polynomials: list[Polynomial],
        rest: Callable[[list[Sign], list[Sign]], Script],
    ) -> Script:
        """Go on in each case of the polynomials' signs. `rest` also gets their `_size`s."""
        present = set().union(*map(_variables, signs))
        signs = signs + [s for s in self._bounds if s not in signs and _variables(s) <= present]
        sizes = [_size(signs, polynomial) for polynomial in polynomials]
        for size in sizes:
            if not isinstance(size, Sign):
                return self._cases(signs, size, lambda more: self._signed(more, polynomials, rest))
        return rest(signs, sizes)

    def _cases(
        self, signs: list[Sign], polynomial: Polynomial, rest: Callable[[list[Sign]], Script]
    ) -> Script:
        name = f"c{next(self._names)}"
        script = [f"destruct (sign_cases ({polynomial})) as [{name} | [{name} | {name}]]."]
        for side, relation in ((polynomial, ">"), (polynomial, "="), (-polynomial, ">")):
            known = [*signs, Sign(side, relation, name)]
            found = contradiction(known) or by_products(known, 2, 0, _factors(known[-1:]))
            self._bounds.append(known[-1])
            script += ["{", *([_by_lra(found)] if found else rest(known)), "}"]
            self._bounds.pop()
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


def _with_squares(signs: list[Sign], squared: list[Polynomial]) -> list[Sign] | None:
    if max(sign.polynomial.total_degree() for sign in signs) > _HIGHEST_DEGREE:
        return None
    likely = squared + likely_squares(signs)
    return by_products(signs, 3, 0, likely) or by_squares(signs) or by_products(signs, 4, 2, likely)


def _relevant(signs: list[Sign], effort: int) -> list[Sign]:
    return minimal(signs, lambda some: is_contradictory([sign[:2] for sign in some], effort))


def _variables(sign: Sign) -> set[int]:
    return {x for x, degree in enumerate(sign.polynomial.degrees()) if degree > 0}


def _size(signs: list[Sign], polynomial: Polynomial) -> Sign | Polynomial:
    """That a constant multiple of the polynomial is positive or 0, or else a factor to decide."""

    def stated(part: Polynomial) -> Sign | None:
        decided = (sign for sign in signs if sign.relation != ">=" and sign.polynomial != 0)
        return next((s for s in decided if s.polynomial * _unit(part, s) == part), None)

    if found := stated(polynomial):
        return found
    pieces = []
    for factor, times in polynomial.factor()[1]:
        piece = stated(factor) or (None if times % 2 else stated(factor**2))
        if piece is None:
            return factor if times % 2 else factor**2
        if piece.relation == "=":
            return piece.multiple(polynomial / piece.polynomial)
        pieces += [piece] * int(times * factor.total_degree() // piece.polynomial.total_degree())
    return reduce(Sign.times, pieces or [one(polynomial.context())])


def _factors(signs: list[Sign]) -> list[Polynomial]:
    return [factor for sign in signs for factor, _ in sign.polynomial.factor()[1]]


def _divisors(signs: list[Sign]) -> Iterator[tuple[Sign, Polynomial]]:
    """Each product, with all of it but its longest factor. A monomial's sign is left alone."""
    for sign in signs:
        if len(sign.polynomial) > (sign.relation != "=") and not sign.polynomial.is_constant():
            divisor = sign.polynomial / max(_factors([sign]), key=len)
            if not divisor.is_constant():
                yield sign, divisor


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
