import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from soi_verified import InputError
from soi_verified.testing import check

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"

HANGS = """
import os, pathlib, subprocess
def f(*arrays):
    helper = subprocess.Popen(["sleep", "600"])
    pathlib.Path("scratch").write_text(f"{os.getpid()} {helper.pid}")
    os.rename("scratch", "pids")
    while True: print("working")
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def assert_all_ended(folder):
    def ended(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(ended, (folder / "pids").read_text().split())))


def test_a_module_in_the_working_directory_passes(soi):
    run = soi("check", "spheres_numpy:discriminant", "--only", "ordinary", "--json", cwd=EXAMPLES)
    report = json.loads(run.stdout)
    assert (run.returncode, run.stderr) == (0, "")
    assert (report["verdict"], report["failure"]) == ("within rounding", None)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_c_example_passes_and_a_faulty_copy_does_not(soi, tmp_path):
    def compiled(source):
        command = ["cc", "-O2", "-x", "c", "-", "-o", tmp_path / "spheres", "-lm"]
        subprocess.run(command, input=source, text=True, check=True)
        return tmp_path / "spheres"

    source = (EXAMPLES / "spheres.c").read_text()
    assert (
        soi(
            "check", "--skip=many-prototypes", "--max-dimension=64", "--", compiled(source)
        ).returncode
        == 0
    )
    failure = check([compiled(source.replace("sqrt(", "sqrtf("))], only="ordinary").failure
    assert "lower precision" in failure.cause
    again = subprocess.run(failure.snippet, shell=True, capture_output=True, check=True)
    assert float.fromhex(json.loads(again.stdout)[0]) == failure.fault.actual


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("raise KeyError('radius')", "exception", "KeyError: 'radius'"),
        ("raise SystemExit(0)", "exception", "SystemExit"),
        ("import os; os.kill(os.getpid(), 9)", "crash", "Killed"),
        ("pass", "shape", "NoneType"),
        ("return ['1'] * len(queries)", "shape", "not an array of real numbers"),
        ("return queries[:, 0] * float('nan')", "nan", "returned nan"),
    ],
)
def test_a_misbehaving_function_is_a_failure(tmp_path, monkeypatch, body, kind, words):
    monkeypatch.setattr("soi_verified.testing.judging.shrink.SECONDS", 0)
    (tmp_path / "mine.py").write_text(f"def f(prototypes, labels, queries): {body}")
    report = check(f"{tmp_path}/mine.py:f", only="ordinary")
    failure = json.loads(json.dumps(report.to_json(), allow_nan=False))["failure"]
    assert failure["kind"] == kind and words in failure["message"]


@pytest.mark.parametrize(
    ("script", "kind", "words"),
    [
        ("echo oops >&2; exit 4", "exit", "status 4 before it answered\noops"),
        ("true", "exit", "status 0"),
        ("read line; echo hello", "protocol", "'hello'"),
        ("cat", "protocol", "not a JSON array"),
        ("read line; echo '[[[1]]]'", "protocol", "not a JSON array"),
        ("while read line; do echo '[]'; done", "shape", "(0,)"),
        ("cat /dev/zero", "protocol", "more than 64 MB"),
    ],
)
def test_a_misbehaving_program_is_a_failure(script, kind, words):
    fault = check(["sh", "-c", script], only="ordinary").failure.fault
    assert fault.kind == kind and words in fault.message


def test_the_snippet_for_a_program_with_state_sends_two_requests():
    # Right on one or two queries outside every sphere, but only the first time.
    first = "case $a in *count?:1,*) echo '[0]';; *) echo '[0, 0]';; esac"
    script = f"read a; {first}; while read a; do echo '[]'; done"
    failure = check(["sh", "-c", script], only="outside").failure
    again = subprocess.run(failure.snippet, shell=True, capture_output=True, check=True)
    assert failure.cause.startswith("state:") and again.stdout == b"[0, 0]\n[]\n"


def test_a_hang_is_a_failure_and_leaves_no_process(soi, tmp_path):
    (tmp_path / "mine.py").write_text(HANGS)
    run = soi("check", "mine:f", "--timeout", "2", cwd=tmp_path)
    assert run.returncode == 1 and "no answer in 2 s" in run.stdout and "not run" in run.stdout
    assert_all_ended(tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_an_interrupted_run(tmp_path, number):
    (tmp_path / "mine.py").write_text(HANGS)
    with subprocess.Popen(
        [sys.executable, "-m", "soi_verified", "check", "mine:f", "--timeout", "600"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until((tmp_path / "pids").exists)
        run.send_signal(number)
        assert b"Traceback" not in run.communicate()[1] and run.returncode not in (0, 1)
    assert_all_ended(tmp_path)


def test_a_missing_module_is_bad_input(soi):
    run = soi("check", "nowhere:f")
    assert (run.returncode, run.stdout) == (2, "")
    assert (
        run.stderr == "soi: cannot load nowhere:f: ModuleNotFoundError: No module named 'nowhere'\n"
    )


@pytest.mark.parametrize(
    ("candidate", "words"),
    [
        ("math:nothing", "no attribute"),
        ("math:pi", "not a function"),
        ("math", "MODULE:FUNCTION"),
        (["./nowhere"], "cannot run ./nowhere"),
    ],
)
def test_what_cannot_be_run_is_bad_input(candidate, words):
    with pytest.raises(InputError, match=words):
        check(candidate)
