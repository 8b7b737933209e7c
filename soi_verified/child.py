"""A child process that answers a line with a line, and that cannot outlive its parent."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE

# The kinds of error after which the process is of no more use.
FATAL = ("hang", "crash", "exit", "protocol")
LONGEST_REPLY = 64 << 20
_KEPT_OUTPUT = 2000
_CHUNK = 1 << 16


class ChildError(Exception):
    """A child gave no usable answer."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Child:
    """`advice` ends the message for a reply that is late."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], advice: str = ""
    ) -> None:
        self._advice = advice
        # The guard leads the process group, and kills it when its input closes. That happens
        # however this process ends, even by SIGKILL.
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "read line; kill -s KILL 0"],
            stdin=PIPE,
            stdout=DEVNULL,
            stderr=DEVNULL,
            process_group=0,
        )
        try:
            self._process = subprocess.Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                env={**os.environ, **environment},
                process_group=self._guard.pid,
            )
        except BaseException:
            self._guard.communicate()
            raise
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        self._input, self._output, self._errors = process.stdin, process.stdout, process.stderr
        os.set_blocking(self._input.fileno(), False)
        self._received = bytearray()
        self._lines = 0
        self._last_errors = b""

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def status(self) -> int | None:
        """How it ended, if it has."""
        return self._process.poll()

    def exchange(self, request: bytes, seconds: float) -> bytes:
        """Send a line, and return the next line of output."""
        deadline = time.monotonic() + seconds
        unsent = memoryview(request + b"\n")
        self._last_errors = b""
        with selectors.PollSelector() as selector:
            selector.register(self._input, selectors.EVENT_WRITE)
            selector.register(self._output, selectors.EVENT_READ)
            selector.register(self._errors, selectors.EVENT_READ)
            while unsent or not self._lines:
                # Poll first, so that whatever it wrote before it ended is still read.
                ended = self._process.poll() is not None
                events = selector.select(0 if ended else 0.02)
                for key, _ in events:
                    if key.fileobj is self._input:
                        unsent = self._send(unsent)
                        finished = not unsent
                    else:
                        finished = not self._receive(key.fd)
                    if finished:
                        selector.unregister(key.fileobj)
                late = time.monotonic() > deadline
                if ended and (late or not events):
                    raise self._ending()
                if late:
                    raise self._error("hang", f"gave no answer in {seconds:.3g} s{self._advice}")
        line, _, self._received = self._received.partition(b"\n")
        self._lines -= 1
        return bytes(line)

    def kill(self) -> None:
        """This alone may be called while another thread waits for a reply."""
        if self._guard.returncode is None:
            with suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)

    def close(self, patience: float = 0) -> None:
        """End the process and all that it started, after some seconds to finish by itself."""
        try:
            self._input.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            self.kill()
            self._guard.communicate()
            self._process.kill()
            self._process.wait()
            self._output.close()
            self._errors.close()

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._input.fileno(), unsent[:_CHUNK]) :]
        except BrokenPipeError:
            return unsent[:0]

    def _receive(self, descriptor: int) -> bool:
        data = os.read(descriptor, _CHUNK)
        if descriptor == self._errors.fileno():
            self._last_errors = (self._last_errors + data)[-_KEPT_OUTPUT:]
            return bool(data)
        self._received += data
        self._lines += data.count(b"\n")
        if len(self._received) > LONGEST_REPLY:
            raise self._error("protocol", f"wrote more than {LONGEST_REPLY >> 20} MB in reply")
        return bool(data)

    def _ending(self) -> ChildError:
        status = self._process.returncode
        if status < 0:
            return self._error("crash", f"crashed ({signal.strsignal(-status)})")
        return self._error("exit", f"exited with status {status} before it answered")

    def _error(self, kind: str, message: str) -> ChildError:
        output = self._last_errors.decode(errors="replace").strip()
        return ChildError(kind, f"{message}\n{output}".strip())
