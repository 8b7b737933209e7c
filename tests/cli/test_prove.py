import json
import signal
import subprocess
import sys
import time

import psutil
import pytest

PATIENT = ("--timeout", 120)
HARD = ("a^3 + b^3 != c^3", "--given", "a*b > 0", "--given", "c*a > 0", "--int", "a,b,c")


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (("log(x) <= x - 1", "--given", "x > 0", "--steps", *PATIENT), 0, "steps:"),
        (("-x**2 <= 0", *PATIENT), 0, "proved"),
        (("n**2 >= n", *PATIENT), 1, "n = 1/2"),
        (("x/x == 1", *PATIENT), 1, "x/x is undefined"),
        ((*HARD, "--timeout", 0.3), 3, "unknown"),
    ],
)
def test_verdicts_and_statuses(soi, arguments, status, text):
    done = soi("prove", *arguments)
    assert (done.returncode, done.stderr) == (status, "")
    assert text in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "one of"),
        (("x >",), "the claim"),
        (("--nonsense",), "no such option"),
        (("--file", "absent.jsonl"), "absent.jsonl"),
        (("--file", "x", "--given", "x > 0"), "--given"),
    ],
)
def test_bad_input(soi, arguments, message):
    done = soi("prove", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_file_gives_a_line_a_problem_and_ignores_the_key(soi, tmp_path):
    problems = [
        {"id": "a", "claim": "n**2 >= n", "vars": {"n": "int"}, "truth": "false"},
        {"id": "b", "claim": "x +"},
        {"claim": "x > 1", "given": ["x >= 1"], "truth": "true"},
    ]
    (path := tmp_path / "problems.jsonl").write_text("\n\n".join(map(json.dumps, problems)))
    done = soi("prove", "--file", path, "--json", *PATIENT)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["id"], line["verdict"]) for line in lines] == [
        ("a", "proved"),
        ("b", "error"),
        (5, "refuted"),
    ]
    assert lines[2]["witness"] == {"x": "1"}
    assert all("seconds" in line for line in lines)
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no problem"),
        (b"\xff\xfe\0", "UTF-8"),
        (b'{"claim": "1 < 2"}\n{"cla', "line 2"),
        (b'{"claim": "x > 0", "given": "x > 1", "given": []}', "twice"),
        (b'{"claim": "x > 0", "given": "x > 1", "Given": []}', "given twice"),
        (b'{"claim": "x > 0", "assume": ["x > 1"]}', "would be ignored"),
        (b'{"claim": "n*n >= n", "int": ["n"]}', "would be ignored"),
    ],
)
def test_a_broken_file(soi, tmp_path, content, message):
    (path := tmp_path / "problems.jsonl").write_bytes(content)
    done = soi("prove", "--file", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_derivation_as_json(soi, tmp_path):
    (path := tmp_path / "chain.txt").write_text("given x > 0\nx\n<= 2*x\n<= x^2\n")
    done = soi("prove", "--derivation", path, "--json", *PATIENT)
    assert (done.returncode, json.loads(done.stdout)["first_failure"]) == (1, 4)


def test_a_killed_worker_gives_unknown():
    command = [sys.executable, "-m", "soi_verified", "prove", *HARD, "--timeout", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        parent = psutil.Process(process.pid)
        while not (workers := [c for c in parent.children() if "-P" in c.cmdline()]):
            assert process.poll() is None
            time.sleep(0.05)
        workers[0].kill()
        assert process.stdout.read().startswith("unknown")
    assert process.returncode == 3


def test_an_interrupt_leaves_no_process_behind():
    command = [sys.executable, "-m", "soi_verified", "prove", *HARD, "--timeout", "100"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while len(children := psutil.Process(process.pid).children(recursive=True)) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
