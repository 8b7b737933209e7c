"""The implementation under test: a Python function or a program, always in a child process."""

import json
import os
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from soi_verified.child import FATAL, Child, ChildError
from soi_verified.errors import InputError
from soi_verified.testing.candidate import worker
from soi_verified.testing.candidate.recipes import Recipe
from soi_verified.testing.cases import FORMAT_VERSION, Array, Case
from soi_verified.testing.options import Options

_IF_LATE = ": if it is only slow, raise --timeout; a program must flush each line"
_IN_CHILD = "SOI_CHECK_CANDIDATE"


class Candidate(ABC):
    """Starts on first use, and again after it has failed to answer."""

    name: str

    def __init__(self, options: Options) -> None:
        self.options = options
        self.usage = worker.Usage()
        self.recipe = Recipe()
        self._child: Child | None = None

    def answer(self, case: Case) -> Array:
        """The answers as float64, or `ChildError`."""
        if self._child is None:
            self._child = self._start()
        # Enough extra time for a loop in plain Python over all pairs of points.
        pairs = case.work(self.options.returns) / case.dimension
        seconds = self.options.timeout * (1 + pairs * (10 + case.dimension) / 2e7)
        try:
            return self._read(self._child.exchange(self.request(case), seconds))
        except ChildError as error:
            if error.kind in FATAL:
                self.stop()
            raise

    def stop(self, patience: float = 0) -> None:
        child, self._child = self._child, None
        if child:
            child.close(patience)

    @abstractmethod
    def request(self, case: Case) -> bytes: ...

    @abstractmethod
    def _start(self) -> Child: ...

    @abstractmethod
    def _read(self, reply: bytes) -> Array: ...


class Function(Candidate):
    """A function, a class or a model, or its place as `module:name` or `file.py:name`."""

    def __init__(self, target: Any, options: Options) -> None:
        super().__init__(options)
        if _IN_CHILD in os.environ:
            raise InputError(
                "the candidate's module runs the check when it is imported:"
                " move that call into a test, or under `if __name__ == '__main__':`"
            )
        self._target: str | bytes
        if isinstance(target, str):
            if not is_function_name(target):
                raise InputError(f"expected MODULE:FUNCTION, not {target!r}")
            # pytest's file.py::function is understood too.
            self.name = self._target = target.replace("::", ":")
            return
        named = target if hasattr(target, "__qualname__") else type(target)
        self.name = f"{getattr(named, '__module__', None)}:{named.__qualname__}"
        self.name += "" if named is target else "<instance>"
        try:
            self._target = cloudpickle.dumps(target)
        except Exception as error:
            raise InputError(
                f"cannot send {self.name} to another process ({error}):"
                " define it at the top level of a module that can be imported"
            ) from error

    def request(self, case: Case) -> bytes:
        return worker.encode(case)

    def _start(self) -> Child:
        modules = list(sys.modules.items())
        files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in modules}
        path = [str(Path.cwd()), *sys.path] if isinstance(self._target, str) else sys.path
        known = {name: file for name, file in files.items() if file}
        greeting = worker.encode((self.options.returns, self._target, path, known))
        # -P keeps a user's numbers.py or random.py from hiding the standard one during start-up.
        child = Child([sys.executable, "-P", "-m", worker.__name__], {_IN_CHILD: "1"}, _IF_LATE)
        try:
            self._read(child.exchange(greeting, 10 + self.options.timeout))
        except BaseException as error:
            child.close()
            if isinstance(error, ChildError):
                first_line = str(error).partition("\n")[0]
                raise InputError(f"cannot load {self.name}: {first_line}") from None
            raise
        return child

    def _read(self, reply: bytes) -> Array:
        kind, content, *more = worker.decode(reply)
        if more:
            self.recipe, self.usage = more[0], worker.Usage(*more[1])
        if kind != "answer":
            raise ChildError(kind, content)
        return np.asarray(content)


class Program(Candidate):
    """A command that answers each line of JSON with a line of JSON."""

    def __init__(self, command: Sequence[str | os.PathLike[str]], options: Options) -> None:
        super().__init__(options)
        if not command:
            raise InputError("the command is empty")
        self._command = [os.fspath(word) for word in command]
        self.name = shlex.join(self._command)

    def request(self, case: Case) -> bytes:
        header = {
            "version": FORMAT_VERSION,
            "returns": self.options.returns,
            "metric": self.options.metric,
            "prototype_count": len(case.prototypes),
            "query_count": len(case.queries),
            "dimension": case.dimension,
        }
        return json.dumps(header | case.to_json(), separators=(",", ":")).encode()

    def _start(self) -> Child:
        try:
            return Child(self._command, {}, _IF_LATE)
        except OSError as error:
            raise InputError(
                f"cannot run {self._command[0]}: {error.strerror}."
                " Give a program's path, such as ./program, or MODULE:FUNCTION for Python"
            ) from error

    def _read(self, reply: bytes) -> Array:
        try:
            numbers = json.loads(reply)
            if not isinstance(numbers, list):
                raise TypeError
            return np.array([_numbers(entry) for entry in numbers], dtype=float)
        except (ValueError, TypeError, OverflowError, RecursionError):
            shown = reply[:100].decode(errors="replace")
            message = f"replied {shown!r}, which is not a JSON array of numbers"
            raise ChildError("protocol", message) from None


def is_function_name(text: str) -> bool:
    place, _, name = text.rpartition(":")
    return bool(place) and all(part.isidentifier() for part in name.split("."))


def _numbers(entry: Any) -> float | list[float]:
    return list(map(_number, entry)) if isinstance(entry, list) else _number(entry)


def _number(entry: Any) -> float:
    if isinstance(entry, bool):
        raise TypeError
    if entry is None:
        # Several JSON libraries write NaN so.
        return float("nan")
    return float.fromhex(entry) if isinstance(entry, str) and "x" in entry.lower() else float(entry)
