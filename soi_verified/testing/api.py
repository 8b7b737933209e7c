"""The kit from Python and pytest.

A candidate is a function, a class or a model, its name as "module:name", or a program's command as
a list. The options are those of `soi check`: returns, dtype, metric, ties, levels, skip,
max_dimension, seed and timeout.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from soi_verified.errors import InputError
from soi_verified.testing.candidate import Candidate, Function, Program
from soi_verified.testing.cases.checks import select
from soi_verified.testing.engine import run_checks
from soi_verified.testing.judging.report import Report
from soi_verified.testing.options import Options, require_one_of

Target = object


def check(candidate: Target, *, only: Sequence[str] = (), **options: Any) -> Report:
    """Run the checks, or those named in `only`, and return the report."""
    chosen = Options(**options)
    return run_checks(_candidate(candidate, chosen), select(chosen, only))


def assert_conforms(candidate: Target, *, only: Sequence[str] = (), **options: Any) -> None:
    """Raise AssertionError, with the explanation, unless every answer is within rounding."""
    __tracebackhide__ = True
    report = check(candidate, only=only, **options)
    if not report.passed:
        raise AssertionError(report.to_text())


def parametrize_with_checks(
    candidate: Target,
    *,
    expected_failures: Mapping[str, str] | None = None,
    only: Sequence[str] = (),
    **options: Any,
) -> Any:
    """Decorate `def test(check): check()` to get one pytest test for each named check.

    `expected_failures` maps names to reasons. Such a test fails if its check passes.
    """
    import pytest

    chosen = Options(**options)
    checks = {check.name: check for check in select(chosen, only)}
    names = list(checks)
    reasons = expected_failures or {}
    for name in reasons:
        require_one_of("an expected failure", name, names)

    def parameter(name: str) -> Any:
        def run() -> None:
            __tracebackhide__ = True
            if not any(checks[name].cases(chosen)):
                pytest.skip("none of its inputs suits these options")
            assert_conforms(candidate, only=name, **{**options, "levels": ()})

        expected = pytest.mark.xfail(
            reason=reasons.get(name, ""), raises=AssertionError, strict=True
        )
        return pytest.param(run, id=name, marks=[expected] if name in reasons else [])

    return pytest.mark.parametrize("check", [parameter(name) for name in names])


def _candidate(target: Target, options: Options) -> Candidate:
    if isinstance(target, str) or callable(target) or hasattr(target, "fit"):
        return Function(target, options)
    if isinstance(target, Sequence):
        return Program(target, options)
    raise InputError(
        f"a candidate is a function, a model, 'module:function' or a command as a list,"
        f" not {target!r}"
    )
