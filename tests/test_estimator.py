from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, load_iris, make_moons
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from soi_verified import InputError, certify
from soi_verified.estimator import SpheresOfInfluence

X, Y = make_moons(200, noise=0.1, random_state=0)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


@parametrize_with_checks([SpheresOfInfluence(), SpheresOfInfluence(3, ties="positive")])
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
    model = SpheresOfInfluence(ties="positive").fit([[0.0], [1.0]], ["no", "yes"])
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


@pytest.mark.parametrize("options", [{}, {"centers_per_class": 2}, {"compress": True}])
def test_nothing_depends_on_how_class_names_sort(options):
    points, classes = np.arange(12)[:, None] ** 2 % 17 * 2, np.arange(12) ** 2 % 17 > 7
    queries = np.arange(-60, 90)[:, None]  # With ties, and with points in no sphere.
    model = SpheresOfInfluence(**options, random_state=0)
    labels = model.fit(points, classes).predict(queries)
    assert labels.tolist() == (model.decision_function(queries) > 0).tolist()
    assert labels.tolist() == (~model.fit(points, ~classes).predict(queries)).tolist()
    assert (labels[0], labels[-1]) == (False, True)


def test_digits_are_certified_as_they_come():
    images, digits = load_digits(return_X_y=True)
    for zero in (digits == 0), (digits != 0).astype(int):
        model = SpheresOfInfluence(1, random_state=0).fit(images, zero)
        assert model.score(images, zero) > 0.95
    assert "kl" in certify(model, images, zero, (0, 16)).bounds
    with pytest.raises(InputError, match="rows that the model was fitted on"):
        certify(model, images, zero, held_out=True)


@pytest.mark.parametrize("ties", ["nearest", "positive"])
def test_what_is_certified_is_what_is_predicted(ties):
    names = np.array(["moon", "sun"])[Y]
    model = SpheresOfInfluence(1, ties=ties, random_state=0).fit(X[:100], names[:100])
    bound = certify(model, 3 * X[100:], names[100:], held_out=True).bounds["held_out"]
    assert bound.errors == (model.predict(3 * X[100:]) != names[100:]).sum()
    with pytest.raises(InputError, match="row 0: 0 is not one of"):
        certify(model, X, 0 * Y, held_out=True)


def test_a_tie_between_prototypes_counts_against_compression():
    model = SpheresOfInfluence().fit([[0], [2]], [0, 1])
    assert model.predict([[1]]).tolist() == [0]
    assert certify(model, [[2], [0], [1], [0]], [1, 0, 0, 0]).bounds["compression"].errors == 1


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_compression_needs_no_domain(metric):
    points = np.r_[0:15, 30:45][:, None]
    points, classes = (
        cdist(points, points) if metric == "precomputed" else points,
        [0] * 15 + [1] * 15,
    )
    model = SpheresOfInfluence(compress=True, metric=metric, random_state=0).fit(points, classes)
    bound = certify(model, points, classes).bounds["compression"]
    assert (bound.errors, bound.trials, model.score(points, classes)) == (0, 28, 1)


def test_a_scaled_pipeline_needs_other_rows():
    pipeline = make_pipeline(StandardScaler(), SpheresOfInfluence(8, random_state=0))
    pipeline.fit(X[:100], Y[:100])
    assert certify(pipeline, X[100:], Y[100:], held_out=True).value < 0.15
    with pytest.raises(InputError, match="'standardscaler' was fitted"):
        certify(pipeline, X[:100], Y[:100], (-9, 9))
    with pytest.raises(InputError, match="not held out"):
        certify(pipeline, X, Y, held_out=True)


def test_centres_are_not_held_out_from_their_rows_in_float32():
    with pytest.raises(InputError, match="not held out"):
        certify(SpheresOfInfluence(2).fit(X, Y), X.astype(np.float32), Y, held_out=True)


def test_a_step_without_state_may_not_look_at_other_rows():
    def pipeline(function):
        return make_pipeline(FunctionTransformer(function), SpheresOfInfluence(2)).fit(X, Y)

    assert certify(pipeline(np.tanh), X, Y, (-1, 1)).samples == len(X)
    with pytest.raises(InputError, match="depend on the others"):
        certify(pipeline(lambda rows: rows - rows.mean(axis=0)), X, Y, (-9, 9))


def test_columns_that_are_named_by_numbers_are_matched():
    frame = pd.DataFrame(X, columns=[400, 500])
    assert SpheresOfInfluence().fit(frame, Y).score(frame[[500, 400]], Y) == 1
