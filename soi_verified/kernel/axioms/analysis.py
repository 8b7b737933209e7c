"""Limits, series, integrals, derivatives and suprema."""

from soi_verified.kernel.terms import Term

STATEMENTS: dict[str, Term] = {}
