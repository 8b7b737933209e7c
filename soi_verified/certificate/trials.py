"""A classifier and a sample, read for a certificate, and the rows that it gets wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.certificate.membership import Digests
from soi_verified.errors import InputError
from soi_verified.oracle.blocks import Progress
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.points import Points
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
    predictions: Callable[[Progress, bool], list[NDArray[Any]]]
    """The model's labels. If the flag is set, those under other orders of its prototypes too."""
    seen: list[Digests] | None = None
    """Some of the rows that the model was fitted on."""

    def wrong(self, progress: Progress, *, any_order: bool) -> NDArray[np.bool_]:
        found = self.predictions(progress, any_order)
        return np.asarray(np.any([labels != self.labels for labels in found], axis=0))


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
            X = _transformed(name, step, X)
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
    labels = read(y, len(points), "sample points")
    if set(labels.tolist()).isdisjoint(model.labels.tolist()):
        raise InputError("the sample has none of the model's labels")
    return Trial(
        model,
        prototypes,
        points,
        queries,
        labels,
        lambda bar, _: [model.predict(queries, progress=bar)],
    )


def _transformed(name: str, step: Any, X: Any) -> Any:
    """A step that needs no fitting may still scale by the rows that it is given."""
    whole, half = step.transform(X), (len(X) + 1) // 2
    alone, together = np.asarray(step.transform(X[:half])), np.asarray(whole[:half])
    if alone.dtype.kind == "f" and np.abs(alone - together).max() > 1e-5 * np.abs(alone).max():
        raise InputError(
            f"the pipeline's step {name!r} makes each row depend on the others, "
            "which voids a certificate. Use a step that is fitted, and a held-out sample"
        )
    return whole
