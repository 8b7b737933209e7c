import subprocess
import sys

import numpy as np
import pytest

from soi_verified import InputError
from soi_verified.testing import assert_conforms, check, parametrize_with_checks


def discriminant(prototypes, labels, queries):
    def distances(points):
        return np.linalg.norm(points[:, None] - prototypes, axis=-1)

    radii = np.where(labels[:, None] != labels, distances(prototypes), np.inf).min(axis=1)
    return np.maximum(1 - distances(queries) / radii, 0) @ labels


@parametrize_with_checks(
    discriminant,
    dtype=np.float32,
    only=["layouts"],
    levels=["extreme"],
    expected_failures={"extreme": "squares overflow"},
)
def test_decorator(check):
    check()


def test_a_closure_is_checked_and_the_assertion_explains():
    factor = -1
    with pytest.raises(AssertionError, match="Likely cause: the sign"):
        assert_conforms(lambda *arrays: factor * discriminant(*arrays), only="ordinary")


def test_an_estimator_of_scikit_learn_is_fitted_and_asked():
    from sklearn.neighbors import NearestNeighbors

    assert_conforms(NearestNeighbors(algorithm="kd_tree"), returns="nearest", only="batching")


def test_a_class_must_have_the_method_that_is_asked_for():
    class Index:
        def fit(self, points): ...

        def kneighbors(self, queries): ...

    with pytest.raises(InputError, match="no decision_function or predict, which --returns values"):
        check(Index)


def test_a_cache_keyed_on_identity_is_blamed_on_state():
    kept = {}

    def cached(prototypes, labels, queries):
        if kept.get("queries") is not queries:
            kept.update(queries=queries, answers=discriminant(prototypes, labels, queries))
        return kept["answers"]

    report = check(cached, only="repeated-calls")
    assert not report and report.failure.cause.startswith("state")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dtype": "int8"}, "float64, float32"),
        ({"metric": "hamming"}, "euclidean"),
        ({"metric": "cosine"}, "nearest"),
        ({"skip": ["tie"]}, "ties"),
        ({"skip": "ties", "only": "ties"}, "every check is skipped"),
        ({"max_dimension": 0}, "positive integer"),
        ({"levels": ["hard"]}, "extreme"),
        ({"only": ["tie"]}, "ties"),
        ({"ties": "first"}, "nearest"),
        ({"seed": -1}, "seed"),
        ({"timeout": float("nan")}, "timeout"),
        ({"expected_failures": {"nan": "not among the checks run"}}, "expected failure"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InputError, match=words):
        parametrize_with_checks(discriminant, **options)


def test_a_module_that_checks_itself_on_import_does_not_recurse(tmp_path):
    (tmp_path / "eager.py").write_text(
        "from soi_verified.testing import check\ndef f(*arrays): pass\ncheck(f)\n"
    )
    command = [sys.executable, "-c", "import eager"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "runs the check when it is imported" in run.stderr
