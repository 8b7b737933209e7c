"""The errors that users can act on."""

from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """Bad input. The message names the cause and the place."""


class MissingExtraError(ImportError):
    """An optional dependency is absent. The message says what to install."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency that the extra of this name provides."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}: in the project's folder, run  pip install '.[{extra}]'"
        ) from error
