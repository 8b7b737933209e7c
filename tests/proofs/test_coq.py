"""The Coq development passes as it is, and fails when a proof, an axiom or a formula is wrong."""

import inspect
import random
import re
import shutil
from fractions import Fraction

import pytest
from soi_verified.proofs.coq import build, tie
from soi_verified.proofs.coq.compiler import open_compiler
from soi_verified.proofs.index import CLAIMS

from soi_verified.formulas import compression, covering, generalization, spheres
from soi_verified.kernel import axioms
from soi_verified.kernel.syntax import exp

pytestmark = [
    pytest.mark.skipif(shutil.which("coqc") is None, reason="needs Coq"),
    pytest.mark.usefixtures("cold_run"),
]


@pytest.fixture(scope="module")
def cold_run(tmp_path_factory):
    """The one full build. The other tests start from its cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOI_CACHE", str(tmp_path_factory.mktemp("cache")))
        result = build.check()
        if not result.available:
            pytest.skip(f"Coq {result.version} is too old")
        yield result


@pytest.fixture
def check_edited(tmp_path):
    def check(module, edit):
        for source in build.SOURCES.glob("*.v"):
            shutil.copy(source, tmp_path)
        path = tmp_path / f"{module}.v"
        path.write_text(edit(path.read_text(encoding="utf-8")), encoding="utf-8")
        return build.check(tmp_path)

    return check


@pytest.fixture
def run_script():
    """Have Coq run some lines after the whole development. A failure raises."""

    def run(lines):
        script = ["From Soi Require Import Evaluation Formulas Integrable.", *lines]
        with open_compiler() as compiler:
            compiler.build(build.development() | {"Script": "\n".join(script)})

    return run


def proves(goal):
    return f"Goal {goal.statement}. Proof. {goal.proof}. Qed."


def fails(goal):
    return f"Goal {goal.statement}. Proof. Fail solve [{goal.proof}]. Abort."


def assert_refused(result, *reasons):
    assert result.available
    assert result.theorems == ()
    for reason in reasons:
        assert reason in result.error


def rewrite(patch, function, source):
    """Give a formula another body, for all who have imported it."""
    namespace = dict(function.__globals__)
    exec(source, namespace)
    patch.setattr(function, "__code__", namespace[function.__name__].__code__)


def test_every_claim_is_checked(cold_run):
    assert cold_run.error is None
    assert {name for claim in CLAIMS.values() for name in claim.coq} < set(cold_run.theorems)
    assert {"instance", "uniform_distribution", "neighbors_instance"} < set(cold_run.theorems)
    assert set(cold_run.axioms) == set(build.ALLOWED_AXIOMS)
    assert not cold_run.cached


def test_a_second_run_compiles_nothing(cold_run):
    again = build.check()
    assert again.cached
    assert (again.theorems, again.axioms) == (cold_run.theorems, cold_run.axioms)


def test_an_admitted_lemma_fails_even_from_the_cache(check_edited):
    def admit(text):
        return re.sub(r"(Lemma ln_below.*?Proof\.).*?Qed\.", r"\1 Admitted.", text, flags=re.S)

    for _ in range(2):
        assert_refused(check_edited("Instance", admit), "assume what they may not", "ln_below")


CHEATS = {
    "added axioms, one under an allowed name": (
        "Axiom oops : 0 = 1. Module Classical_Prop. Axiom classic : 0 <> 1. End Classical_Prop. "
        "Theorem instance_holds : instance. Proof. case (Classical_Prop.classic oops). Qed.",
        ["oops", "classic : "],
    ),
    "a switched-off check": (
        "Unset Guard Checking. Fixpoint loop (n : nat) : instance := loop n. "
        "Definition instance_holds := loop 0.",
        ["assumed to be guarded"],
    ),
    "a section hypothesis of False": (
        "Section S. Hypothesis H : False. "
        "Theorem instance_holds : instance. Proof. destruct H. Qed. End S.",
        ["instance_holds proves instance"],
    ),
}


@pytest.mark.parametrize(("proof", "reasons"), CHEATS.values(), ids=CHEATS)
def test_a_proof_that_cheats_fails(check_edited, proof, reasons):
    def cheat(text):
        return text[: text.index("Theorem instance_holds")] + proof

    assert_refused(check_edited("Instance", cheat), *reasons)


def test_a_weakened_statement_fails(check_edited):
    result = check_edited("Statements", lambda text: text.replace("1 - δ <=", "False -> 1 - δ <="))
    assert_refused(result, "Statements.v has changed")


def test_a_broken_proof_is_located(check_edited):
    result = check_edited("Instance", lambda text: "Goal False. exact I. Qed.\n" + text)
    assert_refused(result, "Instance.v", "line 1")


def test_a_changed_constant_fails(monkeypatch):
    source = inspect.getsource(covering.cover_base).replace("11 *", "10 *")
    rewrite(monkeypatch, covering.cover_base, source)
    assert_refused(build.check(), "the formula cover_size")


def test_a_rearranged_formula_is_still_the_same(monkeypatch, run_script):
    source = "def cover_base(k, lipschitz, gamma): return (k + lipschitz * k) * 11 / gamma"
    rewrite(monkeypatch, covering.cover_base, source)
    run_script(proves(tie.formula_goal(formula)) for formula in tie.FORMULAS)


def test_a_formula_that_raises_fails(monkeypatch):
    rewrite(monkeypatch, covering.cover_base, "def cover_base(k, lipschitz, gamma): return 0.5 * k")
    assert_refused(build.check(), "KernelError")


def mutants(function):
    """The function's source, with one number or operation changed."""
    swaps = {" + ": " - ", " - ": " + ", " * ": " / ", " / ": " * "}
    swaps |= {".min": ".max", ".max": ".min", ".least": ".greatest", ".log": ".exp", ".exp": ".log"}
    source = re.sub(r'""".*?"""', "", inspect.getsource(function), flags=re.S)
    for found in re.finditer("|".join([r"\b\d+\b", *map(re.escape, swaps)]), source):
        other = swaps.get(found[0]) or str(int(found[0]) + 1)
        yield source[: found.start()] + other + source[found.end() :]


def test_any_change_to_a_bound_or_to_the_classifier_is_seen(run_script):
    def goals():
        return [
            *map(tie.formula_goal, tie.FORMULAS),
            *tie.classifier_goals(),
            *tie.counting_goals(),
        ]

    original, lines, unseen = goals(), [], set()
    for module in (compression, covering, generalization, spheres):
        for name, function in inspect.getmembers(module, inspect.isfunction):
            for source in mutants(function) if function.__module__ == module.__name__ else ():
                with pytest.MonkeyPatch.context() as patch:
                    rewrite(patch, function, source)
                    changed = [goal for goal in goals() if goal not in original]
                if changed:
                    lines.append(fails(changed[0]))
                else:
                    unseen.add(name)
    assert unseen == {"grid_reach", "grid_size"}  # no Coq statement speaks of the grid
    assert len(lines) > 80
    run_script([*map(proves, original), *lines])


def test_the_cover_by_members_holds_for_the_class_without_repeats(run_script):
    """A cover by members of the class with repeats would not be a subset of the paper's."""
    lines = """
        Definition of_sets X k L (f : point X -> R) := exists Π : prototypes X, count Π = k
          /\\ lipschitz_bound Π <= L /\\ f = discriminant Π /\\ NoDup (positives Π ++ negatives Π).
        Goal forall X k L γ N, 0 < L -> 0 < γ <= INR k ->
          has_net X (net_scale L (γ / 2)) (N (net_scale L (γ / 2))) ->
          exists G, size G <= proper_cover_size (INR k) L γ N
            /\\ covers G (of_sets X k L) (γ / 4) /\\ forall g, In g G -> of_sets X k L g.
        Proof. intros. apply proper_cover_holds; auto. intros f (Π & ? & ? & ? & _). now exists Π.
        Qed.
    """
    run_script(["From Soi Require Import Covers.", lines])


def test_a_false_kernel_axiom_fails(monkeypatch):
    monkeypatch.setitem(axioms.STATEMENTS, "exp-tangent", 1 + axioms.x < exp(axioms.x))
    assert_refused(build.check(), "axiom exp-tangent")


def test_a_kernel_axiom_without_its_premise_or_its_lemma_fails(run_script):
    guarded = {name: s for name, s in axioms.ELEMENTARY.items() if s.op == "implies"}
    # Coq gives these a value outside their domains too.
    del guarded["factorial-product"], guarded["binomial-quotient"]
    goals = [tie.axiom_goal(name, statement.args[1]) for name, statement in guarded.items()]
    run_script(map(fails, [*goals, tie.axiom_goal("exp-grows", axioms.x <= exp(axioms.x))]))


def test_the_oracle_agrees_with_coq_and_a_wrong_value_does_not(run_script):
    generator = random.Random(0)
    grid = [(Fraction(a, 14), Fraction(b, 10)) for a in range(8) for b in range(6)]
    goals = []
    for positives, negatives in [(1, 1), (1, 3), (3, 2), (2, 2)]:
        points = generator.sample(grid, positives + negatives)
        queries = [points[-1], *generator.sample(grid, 3)]
        goals += tie.oracle_goals(points[:positives], points[positives:], queries)
    wrong = [goal._replace(statement=f"{goal.statement} + 1 / 1000000") for goal in goals[:5]]
    run_script([*map(proves, goals), *map(fails, wrong)])
