import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import soi_verified

ROOT = Path(__file__).parents[1]


def test_the_wheel_has_every_file(tmp_path, copy_checkout):
    checkout = copy_checkout(tmp_path)
    files = {
        re.sub("^proofs/", "soi_verified/proofs/", path.relative_to(checkout).as_posix())
        for path in checkout.glob("*/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    (wheel,) = (checkout / "dist").iterdir()
    assert {
        name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name
    } == files


def test_nothing_imports_a_second_copy_of_the_proofs():
    sources = [
        path
        for folder in ("soi_verified", "proofs", "tests", "benchmarks")
        for path in (ROOT / folder).rglob("*.py")
    ]
    assert [
        path for path in sources if re.search(r"(?m)^\s*(from|import) proofs\b", path.read_text())
    ] == []


@pytest.mark.parametrize("code", ["import soi_verified", "import soi_verified.cli.main"])
def test_starting_loads_no_solver_and_no_sympy(code):
    listing = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    assert "soi_verified" in loaded
    assert {"z3", "cvc5", "sympy", "numpy", "flint", "hypothesis"}.isdisjoint(loaded)


def test_every_public_name_loads():
    assert [getattr(soi_verified, name).__name__ for name in dir(soi_verified)] == sorted(
        soi_verified.__all__
    )
    assert not hasattr(soi_verified, "nothing")


def test_help_names_every_command(soi):
    listed = re.findall(r"(?m)^  (\w+)  ", soi("--help").stdout)
    assert {"verify", "explain", "prove", "predict", "check", "vectors", "bound", "risk"} <= {
        *listed
    }
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", soi("--version").stdout)
