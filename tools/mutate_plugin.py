"""pytest hooks that make each mutant's run short. `mutate.py` copies this in as a conftest."""

import gc
import os
import signal
from importlib import import_module

import pytest
from hypothesis import settings

TEST_SECONDS = 20  # Of processor time, which a busy machine does not use up.
LAZY_IMPORTS = ["joblib", "scipy.optimize", "scipy.sparse.csgraph", "scipy.spatial", "sympy"]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    # A failure is enough, and shrinking it would take most of the time.
    settings.register_profile("mutate", settings(), phases=["explicit", "generate"])
    settings.load_profile("mutate")
    # Mutants are forked after the first collection, so they pay for none of this.
    for name in LAZY_IMPORTS:
        import_module(name)
    collected = yield
    gc.freeze()
    return collected


def pytest_runtest_setup():
    signal.signal(signal.SIGPROF, lambda *_: os._exit(1))
    signal.setitimer(signal.ITIMER_PROF, TEST_SECONDS)


def pytest_runtest_teardown():
    signal.setitimer(signal.ITIMER_PROF, 0)
