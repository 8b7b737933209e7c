"""Coq proves each axiom of analysis, exactly as the kernel states it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from soi_verified.proofs.coq import build, tie
from soi_verified.proofs.coq.compiler import CoqError, imports, open_compiler

from soi_verified.kernel.axioms.analysis import STATEMENTS, is_
from soi_verified.kernel.syntax import pi

# What Coq's reals and its classical logic rest on.
STANDARD = {"sig_not_dec", "sig_forall_dec", "functional_extensionality_dep", "classic"}


def has_coquelicot():
    if shutil.which("coqc") is None:
        return False
    where = subprocess.run(["coqc", "-where"], capture_output=True, text=True, check=True).stdout
    return Path(where.strip(), "user-contrib", "Coquelicot").is_dir()


pytestmark = pytest.mark.skipif(not has_coquelicot(), reason="needs Coq and Coquelicot")


def assumptions(statements):
    """Prove the statements by the lemmas of their names, and list the axioms that this takes."""
    texts = {path.stem: path.read_text(encoding="utf-8") for path in build.SOURCES.glob("*.v")}
    modules = sorted(texts.keys() - build.development().keys())
    lines = [f"From Soi Require Import {' '.join(modules)}."]
    for number, goal in enumerate(tie.axiom_goal(*pair) for pair in statements.items()):
        lines.append(f"Lemma goal{number} : {goal.statement}. Proof. {goal.proof}. Qed.")
    lines.append(f"Definition all := ({', '.join(f'goal{n}' for n in range(len(statements)))}).")
    sources = {"AnalysisGoals": "\n".join([*lines, "Print Assumptions all.", ""])}
    while missing := {name for text in sources.values() for name in imports(text)} - sources.keys():
        sources |= {name: texts[name] for name in missing}
    with open_compiler() as compiler:
        printed = compiler.build(sources)["AnalysisGoals"]
    return {name.rpartition(".")[2] for name in re.findall(r"(?m)^(\S+)", printed)} - {"Axioms:"}


def test_coq_proves_each_axiom_from_its_standard_ones():
    assert "sig_forall_dec" in (found := assumptions(STATEMENTS))
    assert found <= STANDARD


def test_a_wrong_value_is_not_accepted():
    total = STATEMENTS["series-basel"].args[1].args[0]
    with pytest.raises(CoqError, match="unify"):
        assumptions({"series-basel": is_(total, pi**2 / 7)})
