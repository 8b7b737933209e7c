"""A classifier and a sample, read for a certificate, and the rows that it gets wrong."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.certificate.membership import Digests
from soi_verified.errors import InputError
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.points import Points, take
from soi_verified.oracle.points.labels import read_labels, read_signs
from soi_verified.oracle.spheres import SphereClassifier


@dataclass(frozen=True)
class Trial:
    model: SphereClassifier | NearestNeighbor
    prototypes: Points
    points: Points
    queries: Points
    """The points as the model's methods take them."""
    labels: NDArray[Any]
    fallback: NearestNeighbor | None = None
    """What labels the points at which f = 0, if the paper's rule does not."""
    seen: Digests | None = None
    """Some of the rows that the model was fitted on."""

    def wrong(self, progress: Progress, *, any_order: bool) -> NDArray[np.bool_]:
        """With `any_order`, a row is wrong too if another order of the prototypes makes it so."""
        if not (isinstance(self.model, SphereClassifier) and self.fallback):
            return np.asarray(self.model.predict(self.queries, progress=progress) != self.labels)
        signs = exact_signs(self.model, self.queries, progress)
        wrong, tied = signs != self.labels, np.flatnonzero(signs == 0)
        rules = [self.fallback]
        if any_order:
            sides, metric = self.model.labels, self.model.metric
            orders = np.argsort(sides), np.argsort(-sides)
            rules = [NearestNeighbor(take(self.prototypes, o), sides[o], metric) for o in orders]
        found = [rule.predict(take(self.queries, tied)) for rule in rules]
        wrong[tied] = (found != self.labels[tied]).any(axis=0)
        return np.asarray(wrong)


def read_trial(model: Any, X: Any, y: Any, *, held_out: bool) -> Trial:
    if hasattr(model, "steps"):
        for name, step in model.steps[:-1]:
            if step is None or step == "passthrough":
                continue
            if not held_out and step.__sklearn_tags__().requires_fit:
                raise InputError(
                    f"the pipeline's step {name!r} was fitted, which voids a certificate from the "
                    "same sample. Certify it on other rows, with held_out=True"
                )
            X = step.transform(X)
        return read_trial(model.steps[-1][1], X, y, held_out=held_out)
    if hasattr(model, "trial"):
        return model.trial(X, y)  # type: ignore[no-any-return]
    if isinstance(model, SphereClassifier):
        prototypes, read = model.prototypes, read_signs
    elif isinstance(model, NearestNeighbor):
        prototypes, read = model.points, read_labels
    else:
        raise InputError(
            "the model must be a SphereClassifier, a NearestNeighbor or a SpheresOfInfluence, "
            f"not {type(model).__name__}"
        )
    points = model.read(X, "sample points")
    # A graph has read its nodes as indices, which it would not read again.
    queries = np.fromiter(X, object) if isinstance(model.metric, Graph) else points
    return Trial(model, prototypes, points, queries, read(y, len(points), "sample points"))


def exact_signs(
    model: SphereClassifier, queries: Points, progress: Progress = None
) -> NDArray[np.int64]:
    """The sign of f at each point, which is 0 where f is."""
    signs = model.predict(queries, progress=progress)
    rows = np.flatnonzero(signs > 0)
    lower, upper = model.enclose(take(queries, rows))
    signs[rows[upper <= 0]] = 0
    rows = rows[(lower <= 0) & (upper > 0)]
    signs[rows] = [value > 0 for value in model.discriminants(take(queries, rows))]
    return signs
