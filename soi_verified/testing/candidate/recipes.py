"""How to ask a function or a model. The candidate's process and the snippet run the same text."""

import inspect
from typing import Any, NamedTuple

_METHODS = {
    "values": ("decision_function", "predict"),
    "labels": ("predict",),
    "nearest": ("kneighbors", "predict"),
}
_COUNT_NAMES = ("n_neighbors", "k")


class Recipe(NamedTuple):
    """Python, in which {0} stands for the candidate."""

    make: str = ""
    """A new model."""
    fit: str = ""
    ask: str = "{0}(prototypes, labels, queries)"


def recipe_for(target: Any, returns: str) -> Recipe:
    is_class = inspect.isclass(target)
    if not is_class and not hasattr(target, "fit"):
        if not callable(target):
            raise TypeError(f"it is a {type(target).__name__}, not a function or a model")
        return Recipe()
    method = next((name for name in _METHODS[returns] if hasattr(target, name)), None)
    if method is None:
        raise TypeError(
            f"it has no {' or '.join(_METHODS[returns])}, which --returns {returns} would call"
        )
    ask = f"model.{method}(queries)"
    for name in set(_COUNT_NAMES) & set(_parameters(getattr(target, method))):
        # Its own default may be more than there are points.
        count = f'min(getattr(model, "{name}", None) or 5, len(prototypes))'
        ask = f"model.{method}(queries, {name}={count})"
    if not hasattr(target, "fit"):
        return Recipe(fit="model = {0}(prototypes, labels)", ask=ask)
    alone = len(_parameters(target.fit)) == 1
    return Recipe(
        "model = {0}()" if is_class else "import copy; model = copy.deepcopy({0})",
        "model.fit(prototypes)" if alone else "model.fit(prototypes, labels)",
        ask,
    )


def _parameters(method: Any) -> list[str]:
    try:
        parameters = inspect.signature(method).parameters.values()
    except ValueError:  # Compiled code need not have a signature.
        return []
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return []
    return [parameter.name for parameter in parameters if parameter.name != "self"]
