"""Terms, rules, axioms and the SMT-LIB printer: all that a proof trusts."""

# Each fills a table that terms are checked against, and the second builds terms of the first.
from soi_verified.kernel import operations  # noqa: I001, F401
from soi_verified.kernel import binders  # noqa: F401
