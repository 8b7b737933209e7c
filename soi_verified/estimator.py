"""The sphere classifier as a scikit-learn estimator."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from soi_verified.errors import InputError, import_extra
from soi_verified.oracle.metrics import UserMetric, as_metric
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.spaces import Norm, Precomputed
from soi_verified.oracle.spheres import SphereClassifier

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.cluster import KMeans  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402


class SpheresOfInfluence(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Two classes, of which the later in sorted order is positive and takes points in no sphere.

    The prototypes are the training set or, given `centers_per_class`, up to that many k-means
    centres of each class. After `fit`, they are `prototypes_`, and `model_` is the exact model.
    """

    def __init__(
        self,
        centers_per_class: int | None = None,
        *,
        metric: Any = "euclidean",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.centers_per_class = centers_per_class
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        rounded, y = validate_data(self, X, y)
        X = read_array(X, "X")  # scikit-learn checks the input, but may round it.
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) == 1:
            raise InputError("both classes must occur, but y has one class")
        if len(classes) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(classes)} classes: "
                "wrap this estimator in OneVsRestClassifier."
            )
        if self.centers_per_class is not None:
            centers = [self._centers(rounded[codes == code]) for code in (0, 1)]
            X, codes = np.vstack(centers), np.repeat([0, 1], list(map(len, centers)))
        self.model_ = SphereClassifier(X, 2 * codes - 1, self.metric, n_jobs=self.n_jobs)
        self.classes_, self.prototypes_ = classes, X.copy()
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        queries = self._queries(X)
        return np.asarray(self.classes_[(self.model_.predict(queries) + 1) // 2])

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """f, moved off 0 by the least amount, so that its sign is always the exact label."""
        queries = self._queries(X)
        lower, upper = self.model_.enclose(queries)
        signs = np.where(lower >= 0, 1, -1)
        if (unsure := (lower < 0) & (upper >= 0)).any():
            signs[unsure] = self.model_.predict(queries[unsure])
        return np.asarray(signs * np.maximum(signs * (lower + upper) / 2, np.finfo(float).tiny))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.pairwise = self.metric == "precomputed" or isinstance(
            self.metric, Precomputed
        )
        return tags

    def _queries(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self, "model_")
        validate_data(self, X, reset=False)
        return read_array(X, "X")

    def _centers(self, points: NDArray[Any]) -> NDArray[Any]:
        count = self.centers_per_class
        if not isinstance(count, Integral) or int(count) < 1:
            raise InputError(f"centers_per_class must be None or at least 1, not {count!r}")
        if not isinstance(as_metric(self.metric), Norm | UserMetric):
            raise InputError(f"k-means centres are not points of the metric {self.metric!r}")
        distinct = np.unique(points, axis=0)
        if len(distinct) <= int(count):
            return distinct
        return np.asarray(
            KMeans(count, random_state=self.random_state).fit(points).cluster_centers_
        )
