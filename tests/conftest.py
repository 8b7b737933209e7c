import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def soi():
    """Run the command as a user would, and return the finished process."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "soi_verified", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)

    return run


@pytest.fixture(scope="session")
def copy_checkout(pytestconfig):
    """Copy what a build needs, so that it leaves nothing in the real checkout."""

    def copy(folder):
        for name in ("soi_verified", "proofs"):
            shutil.copytree(pytestconfig.rootpath / name, folder / name)
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(pytestconfig.rootpath / name, folder)
        return folder

    return copy
