"""The cache, and what happens when coqc is absent, old, broken or interrupted. Needs no Coq."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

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
        return str(script)

    return install


def compile_all(coqc, **sources):
    """Compile these modules in order, and return the names of those not found in the cache."""
    with TemporaryDirectory() as scratch:
        run = compiler.Compiler(coqc, Path(scratch))
        for name, source in sources.items():
            assert run.compile(name, source) == f"compiled {name}.v\n"
        return run.compiled


def test_a_change_rebuilds_from_that_file_on(install):
    coqc = install()
    assert compile_all(coqc, A=b"a", B=b"b", C=b"c") == ["A", "B", "C"]
    assert compile_all(coqc, A=b"a", B=b"b", C=b"c") == []
    assert compile_all(coqc, A=b"a", B=b"new", C=b"c") == ["B", "C"]
    assert compile_all(install(version="8.17.0"), A=b"a") == ["A"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-5], lambda data: data[::-1]])
def test_a_damaged_entry_is_rebuilt_with_what_rests_on_it(install, damage):
    coqc = install()
    compile_all(coqc, A=b"a", B=b"b")
    [entry] = compiler.cache_folder().glob("A-*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert compile_all(coqc, A=b"a", B=b"b") == ["A", "B"]
    assert compile_all(coqc, A=b"a", B=b"b") == []


def test_a_cache_that_cannot_be_written_only_costs_time(install, tmp_path):
    (tmp_path / "cache").write_text("a file, which even root cannot use as a folder")
    coqc = install()
    assert compile_all(coqc, A=b"a") == compile_all(coqc, A=b"a") == ["A"]


def test_runs_at_the_same_time_share_a_cache(install):
    coqc = install()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: compile_all(coqc, A=b"a", B=b"b"), range(6)))
    assert {path.suffix for path in compiler.cache_folder().iterdir()} == {".gz"}
    assert "A" not in compile_all(coqc, A=b"a", B=b"b")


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
        ("exit 0", "8.16.1", "Statements.vo"),
        ("kill -9 $$", "8.16.1", "status -9"),
        ("exit 0", "unknown", "names no version"),
    ],
)
def test_a_coqc_that_checks_nothing_proves_nothing(install, body, version, reason):
    install(body, version)
    result = build.check()
    assert (result.available, result.theorems) == (True, {})
    assert reason in result.error


def test_a_coqc_that_hangs_is_stopped(install, monkeypatch):
    install("exec /bin/sleep 600")
    monkeypatch.setattr(compiler, "TIME_LIMIT", 0.2)
    assert "did not finish" in build.check().error


def test_an_interrupt_leaves_nothing_behind(install, tmp_path):
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    scratch.mkdir()
    install(f'echo $$ > "{started}"; exec /bin/sleep 600')
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from soi_verified.proofs.coq.build import check; check()"
    )
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", code], env=environment) as process:
        while process.poll() is None and not (started.exists() and started.read_text()):
            time.sleep(0.02)
        time.sleep(0.5)  # for Python to reach its wait for the child
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert not Path(f"/proc/{int(started.read_text())}/cwd").exists()
    assert list(scratch.iterdir()) == []
    assert not compiler.cache_folder().exists()
