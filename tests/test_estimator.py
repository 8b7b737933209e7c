from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from soi_verified import InputError
from soi_verified.estimator import SpheresOfInfluence

X, Y = make_moons(200, noise=0.1, random_state=0)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


@parametrize_with_checks([SpheresOfInfluence(), SpheresOfInfluence(3)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("centers", [None, 8])
def test_pipeline_in_cross_validation(centers):
    pipeline = make_pipeline(StandardScaler(), SpheresOfInfluence(centers, random_state=0))
    assert cross_val_score(pipeline, X, Y).min() > 0.9


def test_precomputed_distances_are_split_both_ways():
    scores = cross_val_score(
        SpheresOfInfluence(metric="precomputed"), cdist(X[:60], X[:60]), Y[:60]
    )
    assert scores.tolist() == cross_val_score(SpheresOfInfluence(), X[:60], Y[:60]).tolist()


def test_more_classes_one_against_the_rest():
    flowers, species = load_iris(return_X_y=True)
    assert (
        OneVsRestClassifier(SpheresOfInfluence()).fit(flowers, species).score(flowers, species) == 1
    )


def test_the_decision_has_the_sign_of_the_exact_label():
    model = SpheresOfInfluence().fit([[0.0], [1.0]], ["no", "yes"])
    queries = [[0.25], [np.nextafter(0.5, 0)], [0.5], [9.0]]
    assert model.predict(queries).tolist() == ["no", "no", "yes", "yes"]
    values = model.decision_function(queries)
    assert np.sign(values).tolist() == [-1, -1, 1, 1]
    assert values == pytest.approx([-0.5, 0, 0, 0])


def test_nothing_is_rounded():
    rows = [[2**53, 0.5], [2**53 + 1, 0.5]]
    assert SpheresOfInfluence().fit(rows, [0, 1]).predict(rows).tolist() == [0, 1]
    model = SpheresOfInfluence().fit([[0], [1]], [1, 0])
    assert model.predict([[Fraction(1, 2) + Fraction(1, 10**30)]]).tolist() == [0]


def test_centers_are_found_for_each_class():
    model = SpheresOfInfluence(2, random_state=0).fit(
        [[0], [1], [10], [11], [5], [5]], [0, 0, 0, 0, 1, 1]
    )
    assert sorted(model.prototypes_[:2, 0]) == [0.5, 10.5]
    assert model.prototypes_[2:].tolist() == [[5]]
    assert model.model_.labels.tolist() == [-1, -1, 1]


@pytest.mark.parametrize(
    ("model", "message"),
    [(SpheresOfInfluence(0), "at least 1"), (SpheresOfInfluence(2, metric="hamming"), "k-means")],
)
def test_bad_parameters(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, Y)
