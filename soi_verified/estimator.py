"""The sphere classifier as a scikit-learn estimator."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from soi_verified.certificate.fitting import best_rows
from soi_verified.certificate.membership import PROBES, fingerprints
from soi_verified.certificate.trials import Trial, read_trial
from soi_verified.errors import InputError, import_extra
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.metrics import UserMetric, as_metric
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.points.arrays import read_array
from soi_verified.oracle.points.columns import coordinate_names, select
from soi_verified.oracle.points.labels import read_labels
from soi_verified.oracle.spaces import Norm, Precomputed
from soi_verified.oracle.spheres import SphereClassifier

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.cluster import KMeans  # noqa: E402
from sklearn.utils import check_random_state  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402


class SpheresOfInfluence(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A sphere-of-influence classifier for two classes.

    The prototypes are the training set; or up to `centers_per_class` k-means centres of each
    class; or, with `compress`, the rows that make `certify`'s bound least.

    Where f = 0, as in no sphere, the nearest prototype gives the label. With `ties="positive"`,
    the class that sorts last does, as in the paper.

    After `fit`, the prototypes are `prototypes_`, and `model_` is the exact model.
    """

    def __init__(
        self,
        centers_per_class: int | None = None,
        *,
        compress: bool = False,
        ties: str = "nearest",
        metric: Any = "euclidean",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.centers_per_class = centers_per_class
        self.compress = compress
        self.ties = ties
        self.metric = metric
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        if self.ties not in ("nearest", "positive"):
            raise InputError(f'ties must be "nearest" or "positive", not {self.ties!r}')
        if self.compress and self.centers_per_class is not None:
            raise InputError("give either compress or centers_per_class, not both")
        X = select(X, names := coordinate_names(X, "X"), "X")
        rounded, y = validate_data(self, X, y)
        # scikit-learn checks names itself, but only those that are text.
        self._names = None if hasattr(self, "feature_names_in_") else names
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
        metric, signs = as_metric(self.metric), 2 * codes - 1
        self._columns: Any = slice(None)
        some = X[:: -(-len(X) // PROBES)]
        if self.compress:
            seed = check_random_state(self.random_state).randint(2**31 - 1)
            nearest = self.ties == "nearest"
            rows = best_rows(X, signs, metric, "0.05", seed=seed, effort=1, nearest=nearest)
            self._columns = rows if isinstance(metric, Precomputed) else slice(None)
            X, signs = X[rows][:, self._columns], signs[rows]
        elif self.centers_per_class is not None:
            # The classes go in the order in which they appear, whatever their names.
            sides = [signs[0], -signs[0]]
            centers = [self._centers(rounded[signs == side]) for side in sides]
            X, signs = np.vstack(centers), np.repeat(sides, list(map(len, centers)))
        self.model_ = SphereClassifier(X, signs, metric, n_jobs=self.n_jobs)
        self._fallback = None
        if self.ties == "nearest":
            self._fallback = NearestNeighbor(X, signs, metric, n_jobs=self.n_jobs)
        self._seen = fingerprints(self.model_.read(some[:, self._columns]))
        self.classes_, self.prototypes_ = classes, X.copy()
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        signs, _ = self._decided(self._queries(X))
        return np.asarray(self.classes_[(signs + 1) // 2])

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """f, moved off 0 by the least amount, so that its sign is always the exact label."""
        queries = self._queries(X)
        lower, upper = self.model_.enclose(queries)
        signs = np.where(lower > 0, 1, -1)
        if (unsure := (lower <= 0) & (upper >= 0)).any():
            signs[unsure] = self._decided(queries[unsure])[0]
        return np.asarray(signs * np.maximum(signs * (lower + upper) / 2, np.finfo(float).tiny))

    def trial(self, X: Any, y: Any) -> Trial:
        """This classifier and a sample, as `certify` takes them."""
        queries = self._queries(X)
        labels = read_labels(y, len(queries), "sample points")
        positive = labels == self.classes_[1]
        for row in np.flatnonzero(~positive & (labels != self.classes_[0]))[:1]:
            label, classes = labels.tolist()[row], self.classes_.tolist()
            raise InputError(f"labels, row {row}: {label!r} is not one of {classes}")
        plain = read_trial(self.model_, queries, np.where(positive, 1, -1), held_out=False)

        def predictions(progress: Progress, any_order: bool) -> list[NDArray[Any]]:
            signs, tied = self._decided(queries, progress)
            found = []
            # A tie between prototypes goes to the first, so the worst orders put one side first.
            sides = self.model_.labels
            for order in [np.argsort(sides), np.argsort(-sides)] if any_order and len(tied) else []:
                columns = order if isinstance(self.model_.metric, Precomputed) else slice(None)
                rule = NearestNeighbor(
                    self.prototypes_[order][:, columns], sides[order], self.model_.metric
                )
                found.append(signs.copy())
                found[-1][tied] = rule.predict(queries[tied][:, columns])
            return found or [signs]

        return replace(plain, predictions=predictions, seen=self._seen)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.pairwise = self.metric == "precomputed" or isinstance(
            self.metric, Precomputed
        )
        return tags

    def _queries(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self, "model_")
        validate_data(self, X := select(X, self._names, "X"), reset=False)
        return read_array(X, "X")[:, self._columns]

    def _decided(
        self, queries: NDArray[Any], progress: Progress = None
    ) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """Each query's sign, and the queries that the nearest prototype decided."""
        signs = self.model_.predict(queries, progress=progress)
        if self._fallback is None:
            return signs, np.empty(0, np.intp)
        rows = np.flatnonzero(signs > 0)
        lower, upper = self.model_.enclose(queries[rows])
        zero, unsure = upper <= 0, (lower <= 0) & (upper > 0)
        zero[unsure] = [f == 0 for f in self.model_.discriminants(queries[rows[unsure]])]
        signs[rows[zero]] = self._fallback.predict(queries[rows[zero]])
        return signs, rows[zero]

    def _centers(self, points: NDArray[Any]) -> NDArray[Any]:
        count = self.centers_per_class
        if not isinstance(count, Integral) or int(count) < 1:
            raise InputError(f"centers_per_class must be None or at least 1, not {count!r}")
        if not isinstance(as_metric(self.metric), Norm | UserMetric):
            raise InputError(f"k-means centres are not points of the metric {self.metric!r}")
        distinct = np.unique(points, axis=0)
        if len(distinct) <= int(count):
            return distinct
        centers = KMeans(count, random_state=self.random_state).fit(points).cluster_centers_
        # A mean lies among its points, but its rounding may not, and so leave their domain.
        return np.asarray(centers.clip(points.min(axis=0), points.max(axis=0)))
