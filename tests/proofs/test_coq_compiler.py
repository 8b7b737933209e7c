"""The cache, and what happens when coqc is absent, old, broken or interrupted. Needs no Coq."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from soi_verified.proofs.coq import build, compiler

# Like a real one, it need not make the same bytes twice.
COMPILES = 'for file; do :; done; echo "$$" > "${file}o"; echo "compiled $file"'


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a shell script the only coqc on the PATH."""
    monkeypatch.setenv("SOI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(body=COMPILES, version="8.16.1"):
        script = tmp_path / "coqc"
        banner = f"The Coq Proof Assistant, version {version}"
        script.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {banner} && exit\n{body}\n')
        script.chmod(0o755)

    return install


NEEDS_A = "From Soi Require Import A."


def compile_all(**sources):
    """Compile these modules, and return the names of those not found in the cache."""
    with compiler.open_compiler() as run:
        assert run.build(sources) == {name: f"compiled {name}.v\n" for name in sources}
        return sorted(run.compiled)


def test_a_change_rebuilds_only_what_rests_on_it(install):
    install()
    assert compile_all(A="a", B=NEEDS_A, C="c") == ["A", "B", "C"]
    assert compile_all(A="a", B=NEEDS_A, C="c") == []
    assert compile_all(A="new", B=NEEDS_A, C="c") == ["A", "B"]
    install(version="8.17.0")
    assert compile_all(A="a") == ["A"]


def test_independent_files_are_compiled_at_once_and_others_wait(install, monkeypatch):
    monkeypatch.setattr(compiler, "cpu_count", lambda: 3)
    install(f"""for file; do :; done; : > "$file.started"
        [ $file = B.v ] && ! [ -e A.vo ] && exit 1
        until [ -e A.v.started ] && [ -e C.v.started ]; do /bin/sleep 0.01; done; {COMPILES}""")
    assert compile_all(B=NEEDS_A, A="a", C="c") == ["A", "B", "C"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-5], lambda data: data[::-1]])
def test_a_damaged_entry_is_rebuilt_with_what_rests_on_it(install, damage):
    install()
    compile_all(A="a", B=NEEDS_A)
    [entry] = compiler.cache_folder().glob("A-*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert compile_all(A="a", B=NEEDS_A) == ["A", "B"]
    assert compile_all(A="a", B=NEEDS_A) == []


def test_a_cache_that_cannot_be_written_only_costs_time(install, tmp_path):
    (tmp_path / "cache").write_text("a file, which even root cannot use as a folder")
    install()
    assert compile_all(A="a") == compile_all(A="a") == ["A"]


def test_runs_at_the_same_time_share_a_cache(install):
    install()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: compile_all(A="a", B=NEEDS_A), range(6)))
    assert {path.suffix for path in compiler.cache_folder().iterdir()} == {".gz"}
    assert "A" not in compile_all(A="a", B=NEEDS_A)


@pytest.mark.usefixtures("install")
def test_without_coq_nothing_is_claimed():
    assert build.check() == build.CoqResult(available=False)


def test_an_old_coq_counts_as_none(install):
    install(version="8.15.2")
    assert build.check() == build.CoqResult(available=False, version="8.15.2")


@pytest.mark.parametrize(
    ("body", "version", "reason"),
    [
        (COMPILES, "8.16.1", "did not list what the proofs assume"),
        ("exit 0", "8.16.1", ".vo"),
        ("exit 0", "unknown", "names no version"),
    ],
)
def test_a_coqc_that_checks_nothing_proves_nothing(install, body, version, reason):
    install(body, version)
    result = build.check()
    assert (result.available, result.theorems, result.undecided) == (True, (), False)
    assert reason in result.error


@pytest.mark.parametrize("body", ["exec /bin/sleep 600", "kill -9 $$"])
def test_a_coqc_that_hangs_or_is_killed_decides_nothing(install, monkeypatch, body):
    install(body)
    monkeypatch.setattr(compiler, "TIME_LIMIT", 0.2)
    result = build.check()
    assert (result.theorems, result.undecided) == ((), True)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_nothing_behind(install, tmp_path, ending):
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    scratch.mkdir()
    install(f'echo $$ >> "{started}"; exec /bin/sleep 600')
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from soi_verified.proofs.coq.build import check; check()"
    )
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as process:
        while process.poll() is None and not (started.exists() and started.read_text()):
            time.sleep(0.02)
        child = Path(f"/proc/{started.read_text().split()[0]}/cwd")
        process.send_signal(ending)
    assert process.returncode == -ending
    deadline = time.monotonic() + 60
    while (child.exists() or any(scratch.iterdir())) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not child.exists()
    assert list(scratch.iterdir()) == []
    assert not compiler.cache_folder().exists()
