"""Coq accepts the kernel's proofs when they are sound, and only then."""

import os
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from soi_verified.proofs.coq.replay.development import replay
from soi_verified.proofs.coq.replay.statements import Statement

import soi_verified
from soi_verified.errors import InputError
from soi_verified.kernel import calculus, enclosure, field, rules
from soi_verified.kernel.axioms import axiom
from soi_verified.kernel.solver import Answer
from soi_verified.kernel.syntax import (
    all_of,
    atan,
    ceil,
    cos,
    equal,
    exp,
    floor,
    if_else,
    implies,
    log,
    maximum,
    pi,
    sin,
    sqrt,
    sum_over,
    tan,
)
from soi_verified.kernel.terms import INT, POINT, Symbol, as_term, variable
from soi_verified.kernel.theorem import _derive
from soi_verified.prover.transcript import transcribe
from soi_verified.suite.replaying import REPLAY, prepare_replay, with_replay

pytestmark = pytest.mark.skipif(shutil.which("coqc") is None, reason="needs Coq")

x, y, z = map(variable, "xyz")
i, m, n = (variable(name, INT) for name in "imn")
p, q, r = (variable(name, POINT) for name in "pqr")


@pytest.fixture(autouse=True)
def shared_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SOI_CACHE", str(tmp_path_factory.getbasetemp() / "replay-cache"))


def solved(formula, *facts):
    return rules.arithmetic(formula, facts, seconds=20, integers=True)


def replayed(**theorems):
    proofs = zip(theorems, transcribe(*theorems.values()), strict=True)
    return replay([Statement(name, "", proof.conclusion, proof) for name, proof in proofs])


def sum_of_ones():
    def total(last):
        return sum_over(i, 1, last, 1)

    claim = equal(total(n), n)
    base = solved(equal(total(0), 0), axiom("sum-empty", m=1, n=0, a=lambda _: 1))
    step = axiom("sum-step", m=1, a=lambda _: 1)
    step = solved(implies((n >= 0) & claim, equal(total(n + 1), n + 1)), step)
    return rules.induction(n, 0, claim, base, step)


def test_every_rule_is_replayed():
    whole = Symbol("whole", (INT,), INT)  # its name is one of Coq's own
    apart = solved(implies(whole(n) < m, whole(n) + 1 <= m))
    same = rules.assume(equal(z, x / y))
    curve = sqrt(x) * exp(-x) + log(x) / x**3 - sin(x) * cos(x) + tan(x) * atan(x)
    theorems = {
        "induction": rules.specialize(rules.generalize(n, sum_of_ones()), 2 * abs(m)),
        "instance": rules.instantiate(apart, {whole(i): floor(x * i), m: maximum(m, n) - 1}),
        "parity": solved(implies((n >= 0) & (n <= 3), ~equal(2 * n, 3))),
        "cases": solved(if_else(x < 0, -x, x) + ceil(y) >= y),
        "roots": solved(implies(all_of(x > 0, y > x), sqrt(x) / sqrt(y) < 1)),
        "powers": solved(implies((x >= 2) & (y >= 3), x**7 * y**4 >= 100 * x * y)),
        "points": solved(implies(equal(p, q) & equal(q, r), equal(r, p))),
        "congruence": rules.congruence(sum_over(i, m, n, x**i), sum_over(i, 1, m, x**i)),
        "test": rules.congruence(if_else(x < 0, x, 1), if_else(y < 0, y, 1)),
        "identity": rules.discharge(
            same.conclusion, field.identity(1 / (1 + 1 / z) ** 2, x**2 / (x + y) ** 2, [same])
        ),
        "enclosure": enclosure.bounds(sqrt(pi) * as_term(2) ** Fraction(1, 3) - exp(-3) / log(7)),
        "monotone": calculus.monotone(curve, x, x, x + y, strict=True),
        "expectation": axiom("expectation-linear", x=2, g=lambda _: y),
    }
    done = replayed(**theorems)
    assert (done.failures, done.coq.error) == ({}, None)
    assert set(done.coq.theorems) == set(theorems)


def test_what_z3_wrongly_calls_unsat_is_not_replayed(monkeypatch):
    sound = solved(x * x >= 0)
    monkeypatch.setattr(rules.Z3, "check", lambda *_: Answer("unsat"))
    done = replayed(linear=solved(x > 0), square=solved(x * x >= x), sound=sound)
    assert done.coq.theorems == ("sound",)
    assert all("does not follow" in done.failures[name] for name in ("linear", "square"))


def test_what_an_unsound_rule_proves_is_not_replayed(monkeypatch):
    monkeypatch.setattr(rules, "_require_arbitrary", lambda *_: None)
    everything = rules.discharge(x > 0, rules.generalize(x, rules.assume(x > 0)))
    half = rules.instantiate(solved(implies(n > 0, n >= 1)), {n: m})
    half = _derive("instantiate", implies(x > 0, x >= 1), half, terms=[m, m])
    done = replayed(everything=everything, half=half, sound=solved(x * x >= 0))
    assert done.coq.theorems == ("sound",)
    assert all("Coq rejects" in done.failures[name] for name in ("everything", "half"))


def test_a_proof_of_something_else_is_not_replayed():
    [proof] = transcribe(solved(x * x >= 0))
    done = replay([Statement("other", '(* "', x * x > 0, proof)])
    assert done.coq.theorems == ()
    assert "other_holds" in done.failures["other"]


def test_the_exported_folder_builds_without_python(tmp_path):
    prepare_replay(tmp_path)
    outcome = with_replay(soi_verified.verify("spheres.dyadic", "spheres.influence"), tmp_path)
    assert outcome.ok
    assert all(REPLAY in [e.kind for e in claim.evidence] for claim in outcome.claims)
    assert "Definition spheres_influence " in (tmp_path / "Claims.v").read_text()
    commands = "coq_makefile -f _CoqProject -o Makefile && make Replay.vo"
    built = subprocess.run(["sh", "-c", commands], cwd=tmp_path, capture_output=True, check=True)
    assert b"Classical_Prop.classic" in built.stdout
    prepare_replay(tmp_path)  # its own export may be written again


def test_a_replay_refuses_a_missing_coq_and_a_folder_of_other_proofs(tmp_path, monkeypatch):
    (tmp_path / "Basics.v").write_text("(* mine *)")
    with pytest.raises(InputError, match="other Coq files"):
        prepare_replay(tmp_path)
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(InputError, match="no coqc on the PATH"):
        prepare_replay(None)


def prove_to(file, *arguments):
    command = [sys.executable, "-m", "soi_verified", "prove", *arguments, "--timeout", "60"]
    return subprocess.run([*command, "--coq", file], capture_output=True, text=True, check=False)


def test_a_users_theorem_is_one_file_that_stands_alone(tmp_path):
    run = prove_to(tmp_path / "Mine.v", "Sum(log(i), (i, 1, n)) >= 0", "--given", "n >= 1")
    assert run.returncode == 0
    subprocess.run(["coqc", "Mine.v"], cwd=tmp_path, capture_output=True, check=True)


def test_nothing_is_written_for_a_proof_that_has_no_certificate(tmp_path):
    run = prove_to(tmp_path / "Mine.v", "sin(1) < 0.85")
    assert (run.returncode, list(tmp_path.iterdir())) == (3, [])
    assert "sin(1)" in run.stderr
