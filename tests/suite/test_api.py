import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from soi_verified.proofs.coq.build import statement_text

import soi_verified
from soi_verified import InputError
from soi_verified.suite.explanation import explanation
from soi_verified.suite.selection import select
from soi_verified.suite.writing import as_latex, as_text


def ids(*names):
    return [claim.id for claim in select(names)]


def test_an_id_is_one_claim_and_a_prefix_is_many():
    assert ids("neighbors.main") == ["neighbors.main"]
    assert ids("Spheres.Dyad", "spheres.dyadic") == ["spheres.dyadic", "spheres.dyadic-exists"]
    assert ids("spheres", "neighbors", "beyond") == ids()


def test_a_wrong_name_gets_a_hint():
    with pytest.raises(InputError, match=r"did you mean spheres\.lipschitz"):
        select(["spheres.lipshitz"])
    with pytest.raises(InputError, match="several ids"):
        soi_verified.explain("spheres.dyad")
    with pytest.raises(InputError, match="positive integer"):
        soi_verified.verify("spheres.hinge", examples=0)


def test_a_derivation_is_available_in_sympy():
    for line in soi_verified.explain("neighbors.example-arithmetic").conclusions:
        equation = line.sympy()
        assert sympy.expand((equation.lhs - equation.rhs).doit()) == 0
    (conclusion,) = soi_verified.explain("spheres.lipschitz").conclusions
    assert not conclusion.sympy().has(sympy.Sum)
    assert conclusion.sympy(expanded=True).has(sympy.Sum)


def test_each_formula_is_available_in_sympy():
    formulas = soi_verified.sympy_formulas()
    classes, bayes = sympy.symbols("classes bayes", real=True)
    assert formulas["cover_hart"].subs(
        {classes: 2, bayes: sympy.Rational(1, 8)}
    ).doit() == sympy.Rational(7, 32)
    assert formulas["discriminant"].has(sympy.Sum)
    assert {"radius", "influence", "epsilon", "main_bound", "covariance"} < set(formulas)


@pytest.mark.parametrize("claim", select([]), ids=lambda claim: claim.id)
def test_each_statement_can_be_written_out(claim):
    written = explanation(claim, claim.unjudged())
    assert as_latex(written).isascii()
    assert "Conclusion" in as_text(written) or claim.finding or claim.coq
    for line in (*written.hypotheses, *written.conclusions):
        assert isinstance(line.sympy(expanded=True), sympy.Basic)


def test_a_coq_statement_comes_with_the_definitions_that_it_names():
    names = re.findall(r"(?m)^Definition (\w+)", statement_text(["corollary_5_3"]))
    assert names == ["level", "with_confidence", "setting", "zero_error_bound", "corollary_5_3"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("name", ["spheres.cover", "spheres.comb", "beyond.unconditional"])
def test_the_latex_compiles_and_stays_on_the_page(name, tmp_path):
    (tmp_path / "claim.tex").write_text(as_latex(soi_verified.explain(name, coq=False)))
    command = ["pdflatex", "-interaction=nonstopmode", "claim.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert all(int(points) < 50 for points in re.findall(rb"Overfull \\hbox \((\d+)", log))


def test_several_threads_may_verify_at_once():
    names = ["spheres.influence", "spheres.dyadic", "spheres.explicit-algebra", "beyond.kl-form"]
    with ThreadPoolExecutor(len(names)) as pool:
        outcomes = list(pool.map(lambda name: soi_verified.verify(name, examples=5), names))
    assert [outcome.counts for outcome in outcomes] == [{"proved": 1}] * len(names)
