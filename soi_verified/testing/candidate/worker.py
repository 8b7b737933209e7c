"""The process in which a Python candidate runs. Each message is a line: a pickle, in base64."""

import base64
import faulthandler
import io
import os
import pickle
import resource
import sys
import time
import traceback
from functools import reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from soi_verified.testing.candidate.recipes import recipe_for
from soi_verified.testing.cases import ARGUMENTS, LAYOUTS, Array, Case


class Usage(NamedTuple):
    """Of the last call: its CPU time, and how far the process's memory has grown until then."""

    seconds: float = 0
    bytes: float = 0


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


def _load(target: str | bytes, path: list[str], files: dict[str, str]) -> Any:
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
    return function


class Caller:
    """Asks the candidate, and keeps its model and the last call's arguments and result."""

    def __init__(self, target: Any, returns: str) -> None:
        self.recipe = recipe_for(target, returns)
        self._returns = returns
        self._names: dict[str, Any] = {"target": target}
        self._run(self.recipe.make)
        self._fitted: Case | None = None
        self._arguments: list[Array] = []
        self._result: Any = ()
        self._answers = np.empty(0)

    def call(self, case: Case) -> tuple[str, Any]:
        """The word "answer" and the answers, or a kind of fault and its message."""
        self._lay_out(case)
        earlier, earlier_answers = self._result, self._answers
        self._result, self._answers = (), np.empty(0)
        try:
            result = self._ask(case)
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

    def _ask(self, case: Case) -> Any:
        self._names |= zip(ARGUMENTS, self._arguments, strict=True)
        if not (self._fitted and self._fitted.has_model_of(case)):
            self._fitted = None
            self._run("" if case.refill else self.recipe.make)
            self._run(self.recipe.fit)
            self._fitted = case
        result = eval(self.recipe.ask.format("target"), self._names)
        if self._returns == "nearest" and isinstance(result, tuple) and len(result) == 2:
            # Libraries return distances and indices, in either order.
            whole = [np.ndim(part) > 0 and np.asarray(part).dtype.kind in "iu" for part in result]
            if sum(whole) == 1:
                self.recipe = self.recipe._replace(ask=f"{self.recipe.ask}[{whole.index(True)}]")
                return result[whole.index(True)]
        return result

    def _run(self, code: str) -> None:
        exec(code.format("target"), self._names)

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
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename not in (__file__, "<string>")]
    return "".join(traceback.format_list(theirs[-4:]))


def main() -> None:
    # Keep the pipes for the messages: what the candidate prints goes to standard error.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()

    def reply(*message: object) -> None:
        replies.write(encode(message) + b"\n")
        replies.flush()

    try:
        returns, *place = decode(requests.readline())
        caller = Caller(_load(*place), returns)
    except BaseException as error:
        reply("exception", _summary(error))
        return
    reply("answer", None)
    before = _peak_bytes()
    for line in requests:
        start = time.process_time()
        outcome = caller.call(decode(line))
        reply(*outcome, caller.recipe, (time.process_time() - start, _peak_bytes() - before))


def _peak_bytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak


if __name__ == "__main__":
    main()
