"""Guesses at an antiderivative, which the kernel then checks by differentiating.

Beside the elementary functions, a guess may use the integrals from 0 of exp(−t²), of tⁿ·exp(−t) and
of tᵐ·(1 − t)ⁿ. The kernel knows their complete values.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from soi_verified.kernel.syntax import exp, integral
from soi_verified.kernel.terms import INT, KernelError, Term, fresh
from soi_verified.language.read.guesses import from_guess
from soi_verified.language.write.printing import to_sympy
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.numeric import value
from soi_verified.prover.search.rewriting import uses, variables

_HIGHEST_POWER = 40  # sympy cannot be interrupted, and would multiply a higher one out
_T = fresh("t")
_STANDARD: dict[str, Callable[..., Term]] = {
    "gauss": lambda: exp(-(_T**2)),
    "gamma": lambda n: _T**n * exp(-_T),
    "beta": lambda m, n: _T**m * (1 - _T) ** n,
}


def antiderivative(context: Context, body: Term, x: Term) -> Term | None:
    """The context is that of a point inside the range. x has a name of its own."""
    powers = (term for term in subterms(body) if term.op == "pow" and uses(term.args[0], x))
    if any(abs(value(power.args[1], {})) > _HIGHEST_POWER for power in powers):
        return None
    import sympy

    named = {}
    for variable in variables(body, x):
        sign = context.sign(variable)
        kind = {"positive": sign > 0 or None, "negative": sign < 0 or None, "real": True}
        kind["integer"] = variable.sort is INT or None
        named[to_sympy(variable)] = sympy.Symbol(variable.data.name, **kind)
    symbols = body.symbols | {x.data}

    def read(expression: Any) -> Term | None:
        atoms: dict[Any, Term] = {}
        for call in expression.atoms(sympy.core.function.AppliedUndef):
            parts = [part for argument in call.args if (part := read(argument)) is not None]
            if call.name not in _STANDARD or len(parts) < len(call.args):
                return None
            *parameters, end = parts
            atoms[call] = integral(_T, 0, end, _STANDARD[call.name](*parameters))
        return from_guess(expression, symbols, atoms)

    def upright(call: Any) -> Any:
        inside = read(call.args[0])
        flipped = inside is not None and not context.looks_false(inside < 0)
        return sympy.log(-call.args[0]) if flipped else call

    with suppress(NotImplementedError, ValueError, TypeError, sympy.PolynomialError, KernelError):
        found = _integrated(to_sympy(body).xreplace(named).doit(), named[to_sympy(x)])
        if found is not None:
            found = found.replace(sympy.Piecewise, lambda first, *_: first[0])
            found = found.replace(sympy.asin, lambda u: sympy.atan(u / sympy.sqrt(1 - u**2)))
            found = found.replace(sympy.asinh, lambda u: sympy.log(u + sympy.sqrt(1 + u**2)))
            return read(found.replace(lambda node: isinstance(node, sympy.log), upright))
    return None


def _integrated(body: Any, x: Any) -> Any:
    """Our own rules are quick and sympy's are not, so ours get every substitution first."""
    import sympy

    scale, rest = sympy.powsimp(body, combine="exp").as_independent(x, as_Add=False)
    if (found := _by_table(rest, x)) is not None:
        return scale * found
    summands = sympy.Add.make_args(sympy.expand_mul(rest, deep=False))
    if len(summands) > 1 and None not in (parts := [_integrated(s, x) for s in summands]):
        return scale * sympy.Add(*parts)
    forms = [(x, rest, x), *_substitutions(rest, x)]
    for method, (inner, changed, u) in product((_by_table, _by_sympy), forms):
        if (found := method(changed, u)) is not None:
            return scale * found.xreplace({u: inner})
    return None


def _by_table(body: Any, x: Any) -> Any:
    import sympy

    scale, rest = sympy.powsimp(body, combine="exp").as_independent(x, as_Add=False)
    found = _standard(rest, x)
    if found is None and rest.is_rational_function(x):
        found = sympy.integrate(rest, x)
    return None if found is None else scale * found


def _by_sympy(body: Any, x: Any) -> Any:
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    # It can search for many seconds where there is no elementary answer.
    is_hard = any(call.args[0].diff(x).has(x) for call in body.atoms(sympy.exp))
    is_hard |= any(
        p.base.has(sympy.log, sympy.exp) and not p.exp.is_Integer for p in body.atoms(sympy.Pow)
    )
    is_hard |= body.has(sympy.exp) and any(
        p.base.has(x) and not p.exp.is_Integer for p in body.atoms(sympy.Pow)
    )
    found = None if is_hard else manualintegrate(body, x)
    return None if found is None or found.has(sympy.Integral) else found


def _standard(body: Any, x: Any) -> Any:
    """A polynomial times the exponential of a quadratic, or a standard integrand."""
    import sympy

    factors = sympy.Mul.make_args(body)
    exponents = [f.exp * sympy.log(f.base) for f in factors if _is_exponential(f, x)]
    exponent = sympy.expand(sympy.Add(*exponents))
    rest = sympy.Mul(*(f for f in factors if not _is_exponential(f, x)))
    if rest.is_polynomial(x) and exponent.is_polynomial(x) and sympy.degree(exponent, x) <= 2:
        if not exponent.has(x):
            return sympy.Poly(rest, x).integrate().as_expr() * sympy.exp(exponent)
        return _against_exponential(sympy.Poly(rest, x), sympy.Poly(exponent, x))
    powers = dict(rest.as_powers_dict())
    if exponent == -x and powers.keys() == {x} and powers[x].is_integer and powers[x].free_symbols:
        return sympy.Function("gamma")(powers[x], x)
    are_unknown = all(power.is_integer and power.free_symbols for power in powers.values())
    if exponent == 0 and powers.keys() == {x, 1 - x} and are_unknown:
        return sympy.Function("beta")(powers[x], powers[1 - x], x)
    return None


def _is_exponential(factor: Any, x: Any) -> bool:
    base, exponent = factor.as_base_exp()
    return bool(exponent.has(x) and not base.has(x))


def _against_exponential(polynomial: Any, exponent: Any) -> Any:
    """Take away the derivative of q·exp(exponent), until at most a constant factor is left."""
    import sympy

    x, rate, total = polynomial.gen, exponent.diff(), 0
    while polynomial.degree() >= rate.degree():
        part = polynomial.div(rate)[0]
        total, polynomial = total + part.as_expr(), polynomial - part * rate - part.diff()
    total *= sympy.exp(exponent.as_expr())
    if polynomial.is_zero:
        return total
    width, centre = sympy.sqrt(-exponent.LC()), -exponent.nth(1) / (2 * exponent.LC())
    height = sympy.exp(sympy.factor(exponent.as_expr().subs(x, centre)))
    bell = sympy.Function("gauss")(width * (x - centre))
    return total + polynomial.as_expr() * height / width * bell


def _substitutions(body: Any, x: Any) -> Iterator[tuple[Any, Any, Any]]:
    """A positive part of the body, and the body in terms of a new variable for that part."""
    import sympy

    exponents = [-call.args[0] for call in body.atoms(sympy.exp) if call.has(x)][:1]
    halves = (p for p in body.atoms(sympy.Pow) if p.exp.is_Rational and p.exp.q == 2 and p.has(x))
    roots = [sympy.Pow(p.base, sympy.S.Half) for p in halves]
    roots = sorted((r for r in roots if r.has(sympy.log) or (r**2).diff(x).is_number), key=str)
    u = sympy.Dummy(positive=True)
    for inner in (*exponents, *map(sympy.sqrt, exponents), *roots) if x.is_positive else roots:
        with suppress(NotImplementedError):
            for inverse in sympy.solve(inner - u, x, check=False, simplify=False)[-1:]:
                changed = body.subs(inner, u).subs(x, inverse) * inverse.diff(u)
                changed = sympy.expand_power_base(sympy.powdenest(changed, force=True), force=True)
                yield (
                    inner,
                    sympy.powsimp(changed, combine="exp").replace(
                        sympy.Pow, lambda b, e: b ** e.expand()
                    ),
                    u,
                )
