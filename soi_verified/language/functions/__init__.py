"""The table of named functions. Each module here that has `FUNCTIONS` adds to it."""

from importlib import import_module
from pkgutil import iter_modules

from soi_verified.kernel.terms import INFINITIES, OPERATIONS
from soi_verified.language.functions.record import Function
from soi_verified.language.values import ARITHMETIC

FUNCTIONS: dict[str, Function] = {
    function.op: function
    for _, name, _ in iter_modules(__path__)
    for function in getattr(import_module(f"{__name__}.{name}"), "FUNCTIONS", ())
}

_GRAMMAR = {*ARITHMETIC, *INFINITIES, "not", "implies", "if", "lt", "le", "eq"}
if _unmatched := (OPERATIONS.keys() - _GRAMMAR) ^ FUNCTIONS.keys():
    raise ImportError(f"each of {_unmatched} needs both a kernel record and a `Function`")
