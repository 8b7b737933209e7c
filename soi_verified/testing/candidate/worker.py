"""The process in which a Python candidate runs. Each message is a line: a pickle, in base64."""

import base64
import faulthandler
import io
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from soi_verified.testing.cases import ARGUMENTS, LAYOUTS, Array, Case

Function = Callable[[Array, Array, Array], Any]


def encode(message: object) -> bytes:
    return base64.b64encode(pickle.dumps(message))


def decode(line: bytes) -> Any:
    return pickle.loads(base64.b64decode(line))


def _import_file(name: str, path: str) -> ModuleType:
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _attribute(module: ModuleType, name: str) -> Any:
    return reduce(getattr, name.split("."), module)


class _Unpickler(pickle.Unpickler):
    """Also finds modules that the parent loaded from a path, as pytest does with tests."""

    files: dict[str, str]

    def find_class(self, module: str, name: str) -> Any:
        try:
            found = sys.modules.get(module) or import_module(module)
        except ModuleNotFoundError:
            if module not in self.files:
                raise
            found = _import_file(module, self.files[module])
        return _attribute(found, name)


def _load(target: str | bytes, path: list[str], files: dict[str, str]) -> Function:
    sys.path[:] = path
    if isinstance(target, bytes):
        unpickler = _Unpickler(io.BytesIO(target))
        unpickler.files = files
        function = unpickler.load()
    else:
        place, _, name = target.rpartition(":")
        if place.endswith(".py"):
            sys.path.insert(0, str(Path(place).resolve().parent))
            function = _attribute(_import_file(Path(place).stem, place), name)
        else:
            function = _attribute(import_module(place), name)
    if not callable(function):
        raise TypeError(f"it is a {type(function).__name__}, not a function")
    return function  # type: ignore[no-any-return]


class Caller:
    """Calls the function, and keeps the last call's arguments and result."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._arguments: list[Array] = []
        self._result: Any = ()
        self._answers = np.empty(0)

    def call(self, case: Case) -> tuple[str, Any]:
        """The word "answer" and the answers, or a kind of fault and its message."""
        self._lay_out(case)
        earlier, earlier_answers = self._result, self._answers
        self._result, self._answers = (), np.empty(0)
        try:
            result = self._function(*self._arguments)
        except BaseException as error:
            return "exception", f"raised {_summary(error)}\n{_frames(error)}".strip()
        for name, given, original in zip(ARGUMENTS, self._arguments, case.arrays, strict=True):
            if not np.array_equal(given, original, equal_nan=True):
                return "mutation", f"changed its argument `{name}`"
        try:
            answers = np.asarray(result)
            if result is None or answers.dtype.kind not in "biufO":
                return _not_numbers(result, "" if result is None else f" of dtype {answers.dtype}")
            self._result, self._answers = result, answers.astype(float)
            if not np.array_equal(np.asarray(earlier).astype(float), earlier_answers, True):
                return "overwrite", "changed the answers that it returned to the call before"
        except Exception as error:
            return _not_numbers(result, f" ({_summary(error)})")
        return "answer", self._answers

    def _lay_out(self, case: Case) -> None:
        forms = [[(a.shape, a.dtype) for a in arrays] for arrays in (self._arguments, case.arrays)]
        if case.refill and forms[0] == forms[1]:
            # The last result may be a view of an argument, which is ours to change.
            self._result, self._answers = (), np.empty(0)
            for old, new in zip(self._arguments, case.arrays, strict=True):
                old.flags.writeable = True
                old[...] = new
        else:
            self._arguments = [
                eval(LAYOUTS[layout], {"np": np, "a": array.copy()})
                for layout, array in zip(case.layouts, case.arrays, strict=True)
            ]


def _not_numbers(result: object, reason: str) -> tuple[str, str]:
    return "shape", f"returned {type(result).__name__}{reason}, not an array of real numbers"


def _summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:1000].removesuffix(": ")


def _frames(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)[1:][-4:])


def main() -> None:
    # Keep the pipes for the messages: what the candidate prints goes to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()

    def reply(kind: str, content: object) -> None:
        replies.write(encode((kind, content)) + b"\n")
        replies.flush()

    try:
        function = _load(*decode(requests.readline()))
    except BaseException as error:
        reply("exception", _summary(error))
        return
    reply("answer", None)
    caller = Caller(function)
    for line in requests:
        reply(*caller.call(decode(line)))


if __name__ == "__main__":
    main()
