import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import z3
from soi_verified.proofs.index import CLAIMS

ROOT = Path(__file__).parents[2]
RECORDED = {claim.id: claim.expected for claim in CLAIMS.values()}
NEEDS_COQ = {name for name, verdict in RECORDED.items() if verdict == "conditional"}
SOI = [sys.executable, "-m", "soi_verified"]


def verdicts(run):
    return {claim["id"]: claim["verdict"] for claim in json.loads(run.stdout)["claims"]}


def test_the_whole_ledger(soi, tmp_path):
    run = soi("verify", "--json", "--no-coq", "--export", tmp_path, "--seed", 1, "--examples", 20)
    assert (run.returncode, run.stderr) == (0, "")
    assert verdicts(run) == RECORDED
    report = json.loads(run.stdout)
    for claim in report["claims"]:
        assert bool(claim["cited"]) == (claim["id"] in NEEDS_COQ)
        assert bool(claim["finding"]) == (claim["verdict"] == "refuted")
    assert report["findings"]["statement"] == 3
    scripts = sorted(tmp_path.iterdir())
    assert len(scripts) == report["cvc5"]["leaves"]
    for script in scripts[::25]:
        assert z3.Z3_eval_smtlib2_string(z3.Context().ref(), script.read_text()) == "unsat\n"


@pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")
def test_with_coq_nothing_is_conditional(soi):
    run = soi("verify", "--json", "--require-coq", *NEEDS_COQ)
    assert run.returncode == 0
    assert verdicts(run) == dict.fromkeys(NEEDS_COQ, "proved")
    assert {claim["method"] for claim in json.loads(run.stdout)["claims"]} == {"Coq"}


def test_without_coq_one_line_says_how_to_get_the_rest(soi):
    bare = {**os.environ, "PATH": ""}
    run = soi("verify", "spheres.cover", env=bare)
    assert run.returncode == 0
    assert " conditional " in run.stdout
    assert sum("Coq" in line for line in run.stdout.splitlines()) == 1
    required = soi("verify", "spheres.cover", "--require-coq", env=bare)
    assert (required.returncode, required.stdout) == (2, "")


def test_a_killed_coqc_leaves_its_claims_undecided(soi, tmp_path):
    coqc = tmp_path / "coqc"
    coqc.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "version 8.16.1" || kill -9 $$\n')
    coqc.chmod(0o755)
    environment = {**os.environ, "PATH": str(tmp_path), "SOI_CACHE": str(tmp_path)}
    run = soi("verify", "spheres.cover", "--json", env=environment)
    assert (run.returncode, verdicts(run)) == (3, {"spheres.cover": "open"})


def test_the_table(soi):
    run = soi("verify", "spheres.lipschitz", "spheres.new-prototype", "--examples", 7)
    rows = {line.split()[0]: line for line in run.stdout.splitlines() if line}
    assert (run.returncode, run.stderr) == (0, "")
    assert all(part in rows["spheres.lipschitz"] for part in ("Thm 4.1", "proved", "7 examples"))
    assert all(
        part in rows["spheres.new-prototype"] for part in ("§2", "false as printed", "witness")
    )
    assert "spheres.range" not in rows


def test_a_refutation_is_told_apart_from_a_fault_of_the_paper(soi):
    kinds = {
        "spheres.new-prototype": "false as printed",
        "neighbors.drakopoulos-norm-over-sample": "likely misprint",
        "neighbors.main-over-limit": "one reading fails",
        "spheres.lipschitz-dissimilarity": "hypothesis needed",
    }
    printed = soi("verify", *kinds, "spheres.zero-error", "--no-coq").stdout
    rows = {line.split()[0]: line for line in printed.splitlines() if line}
    assert all(kind in rows[name] and f"{kind}: 1" in printed for name, kind in kinds.items())
    assert "refuted" not in printed
    assert printed.index("spheres.zero-error") < printed.index("spheres.new-prototype")
    listed = soi("verify", "--list", "neighbors.main", "neighbors.main-without").stdout.splitlines()
    assert ["the paper does not claim" in line for line in listed] == [False, True]


def test_one_claim_does_only_its_own_work(soi):
    report = json.loads(soi("verify", "spheres.cover-constant", "--json").stdout)
    assert report["coq"] is None
    assert 0 < report["cvc5"]["leaves"] < 30


@pytest.mark.parametrize(
    ("file", "old", "new", "claims"),
    [
        ("spheres", "value, ops.constant(0)", "value, ops.constant(-1)", "spheres.influence"),
        ("spheres", "ops.least(", "ops.greatest(", "spheres.radius"),
        ("covering", "11 * k", "10 * k", "spheres.cover-constant"),
        ("covering", "11 * k", "12 * k", "spheres.cover-constant"),
        ("generalization", "3 * margin_error", "4 * margin_error", "spheres.printed-bounds"),
        ("generalization", "ops.log(2 * k", "ops.log(3 * k", "beyond.stated-formulas"),
        ("neighbors", "2 * bayes", "3 * bayes", "neighbors.cover-hart"),
    ],
)
def test_a_changed_formula_fails_the_run(soi, tmp_path, file, old, new, claims):
    package = shutil.copytree(ROOT / "soi_verified", tmp_path / "soi_verified")
    shutil.copytree(ROOT / "proofs", package / "proofs")
    source = package / "formulas" / f"{file}.py"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    run = soi("verify", claims, "--json", "--examples", 5, cwd=tmp_path)
    assert (run.returncode, verdicts(run)) == (1, {claims: "open"})


def test_explain(soi):
    text = soi("explain", "neighbors.main").stdout
    assert all(
        part in text
        for part in (
            "proved",
            "(H*)",
            "Derivation",
            "Rests on",
            "sum-step",
            "Σ",
            "∫",
            "β = ",
            "aᵢ(x)",
        )
    )
    assert [python for python in ("Sum(", "**", "<=", " else ") if python in text] == []
    witness = soi("explain", "spheres.lipschitz-dissimilarity").stdout
    assert ["p", "0", "1", "1/4"] in [line.split() for line in witness.splitlines()]
    document = json.loads(soi("explain", "spheres.hinge", "--json").stdout)
    assert document["conclusions"][0]["text"] == "abs(max(a, 0) - max(b, 0)) <= abs(a - b)"
    latex = soi("explain", "spheres.new-prototype", "--latex").stdout
    assert latex.isascii()
    assert latex.startswith(r"\documentclass") and r"\begin{itemize}" in latex


@pytest.mark.parametrize(
    "arguments",
    [
        ("verify", "nothing"),
        ("explain", "nothing"),
        ("verify", "--replay", "--no-coq"),
        ("verify", "--html", "no/such/page.html"),
        ("verify", "--export", "/dev/null/x"),
    ],
)
def test_bad_input_gets_one_line(soi, arguments):
    run = soi(*arguments)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)


def test_a_closed_pipe_is_not_a_verdict():
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run(
        [*SOI, "verify", "spheres.new-prototype"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (run.returncode, run.stderr) == (128 + signal.SIGPIPE, b"")


def test_a_run_leaves_nothing_in_the_working_directory(soi, tmp_path):
    (folder := tmp_path / "work").mkdir()
    environment = {**os.environ, "SOI_CACHE": str(tmp_path / "cache")}
    assert soi("verify", "spheres.hinge", cwd=folder, env=environment).returncode == 0
    assert list(folder.iterdir()) == []


def test_an_ascii_terminal(soi):
    run = soi("verify", "spheres.new-prototype", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (run.returncode, run.stderr) == (0, "")


def solvers_of(process):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        family = psutil.Process(process.pid).children(recursive=True)
        with suppress(psutil.Error):
            if solvers := [child for child in family if "z3" in child.cmdline()]:
                return family, solvers
        time.sleep(0.05)
    raise TimeoutError


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_behind(tmp_path, sent):
    command = [*SOI, "verify", "--no-coq", "--html", str(tmp_path / "report.html")]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
    )
    family, _ = solvers_of(process)
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, output) == (128 + sent, b"")
    assert b"Traceback" not in errors
    assert list(tmp_path.iterdir()) == []
    _, alive = psutil.wait_procs(family, timeout=30)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_the_workers_end_when_the_command_is_killed():
    process = subprocess.Popen([*SOI, "verify", "--no-coq"], stderr=subprocess.DEVNULL)
    family, _ = solvers_of(process)
    process.kill()
    process.wait()
    _, alive = psutil.wait_procs(family, timeout=60)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_a_closed_standard_output(soi):
    run = soi("verify", "--list", preexec_fn=lambda: os.close(1))
    assert (run.returncode, run.stderr) == (2, "soi: standard output is closed\n")
