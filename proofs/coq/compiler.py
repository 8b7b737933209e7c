"""Runs coqc on every core, and keeps each result under a digest of what it rests on."""

import gzip
import hashlib
import os
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from joblib import cpu_count
from platformdirs import user_cache_path

OLDEST_COQ = (8, 16)
TIME_LIMIT = 600  # seconds for one file, which needs a few
_MOST_AT_ONCE = 8  # each coqc takes about 300 MB
_SMALL_HEAP = {"OCAMLRUNPARAM": "s=1M,o=200"}  # half the memory of Coq's own setting, and faster
# Its input ends when its parent does, in whatever way. Then it stops every coqc, and tidies up.
_JANITOR = """
import os, shutil, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
sys.stdin.readline()
os.killpg(0, signal.SIGTERM)
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


class CoqError(Exception):
    """Coq did not accept something, or did not run."""


class CoqStopped(CoqError):
    """Coq was killed or ran out of time, which says nothing of the proof."""


class NoCoq(CoqError):
    """There is no coqc on the PATH, or only one of a `version` that is too old."""

    def __init__(self, version: str | None = None) -> None:
        found = f"not {version}" if version else "and there is no coqc on the PATH"
        super().__init__(f"Coq {OLDEST_COQ[0]}.{OLDEST_COQ[1]} or later is needed, {found}")
        self.version = version


def cache_folder() -> Path:
    return Path(os.environ.get("SOI_CACHE") or user_cache_path("soi-verified")) / "coq"


def imports(source: str) -> list[str]:
    """The modules of ours that a file requires."""
    lines = re.findall(r"(?m)^From Soi Require (?:Import |Export )?([\w\s]+)\.", source)
    return " ".join(lines).split()


@contextmanager
def open_compiler() -> Iterator["Compiler"]:
    """A compiler with a scratch folder of its own, so that runs at the same time cannot meet."""
    coqc = shutil.which("coqc")
    if coqc is None:
        raise NoCoq
    scratch = mkdtemp(prefix="soi-coq-")
    command = [sys.executable, "-I", "-S", "-c", _JANITOR, scratch]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as janitor:
        pool = ThreadPoolExecutor(min(cpu_count(), _MOST_AT_ONCE))
        try:
            yield Compiler(Path(coqc).absolute(), Path(scratch), janitor.pid, pool)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            janitor.communicate(b"\n")


class Compiler:
    """`compiled` names the modules that were not found in the cache."""

    def __init__(self, coqc: Path, scratch: Path, group: int, pool: ThreadPoolExecutor) -> None:
        self._coqc, self._scratch, self._group, self._pool = coqc, scratch, group, pool
        self._digests: dict[str, str] = {}
        self._banner = self._run("--version").decode(errors="replace")
        self.compiled: list[str] = []
        found = re.search(r"version ((\d+)\.(\d+)\S*)", self._banner)
        if found is None:
            raise CoqError(f"coqc --version names no version: {self._banner[:80]!r}")
        self.version = found[1]
        if (int(found[2]), int(found[3])) < OLDEST_COQ:
            raise NoCoq(self.version)

    def build(
        self, sources: Mapping[str, str], done: Callable[[str], None] = lambda _: None
    ) -> dict[str, str]:
        """Compile each module after those that it requires, and return what Coq printed for it."""
        order = TopologicalSorter(
            {name: sources.keys() & imports(text) for name, text in sources.items()}
        )
        order.prepare()
        running: dict[Future[str], str] = {}
        printed = {}
        while order.is_active():
            for name in sorted(order.get_ready(), key=lambda name: -len(sources[name])):
                running[self._pool.submit(self._compile, name, sources[name])] = name
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                name = running.pop(future)
                printed[name] = future.result()
                order.done(name)
                done(name)
        return printed

    def _compile(self, name: str, source: str) -> str:
        # Coq ties a module to the very bytes of those that it was compiled against.
        required = [self._digests.get(module, "") for module in imports(source)]
        key = "\0".join([str(self._coqc.resolve()), self._banner, *required, source])
        entry = cache_folder() / f"{name}-{hashlib.sha256(key.encode()).hexdigest()}.gz"
        compiled = self._scratch / f"{name}.vo"
        try:
            # The checksum in gzip turns a damaged entry into a missing one.
            printed, library = gzip.decompress(entry.read_bytes()).split(b"\0", 1)
        except (OSError, EOFError, ValueError, zlib.error):
            (self._scratch / f"{name}.v").write_text(source, encoding="utf-8")
            printed = self._run("-q", "-noglob", "-w", "none", "-Q", ".", "Soi", f"{name}.v")
            library = compiled.read_bytes()
            self.compiled.append(name)
            store(entry, gzip.compress(printed + b"\0" + library, compresslevel=1))
        else:
            compiled.write_bytes(library)
        self._digests[name] = hashlib.sha256(key.encode() + library).hexdigest()
        return printed.decode(errors="replace")

    def _run(self, *arguments: str) -> bytes:
        try:
            process = subprocess.run(
                [self._coqc, *arguments],
                cwd=self._scratch,
                env=_SMALL_HEAP | dict(os.environ),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIME_LIMIT,
                process_group=self._group,
            )
        except subprocess.TimeoutExpired:
            raise CoqStopped(f"coqc {arguments[-1]} did not finish in {TIME_LIMIT} s") from None
        if process.returncode < 0:
            raise CoqStopped(f"coqc {arguments[-1]} was killed by signal {-process.returncode}")
        if process.returncode:
            message = " ".join(process.stderr.decode(errors="replace").split())
            stopped = re.search(r"Out of memory|User interrupt", message, re.IGNORECASE)
            raise (CoqStopped if stopped else CoqError)(
                message or f"coqc {arguments[-1]} ended with status {process.returncode}"
            )
        return process.stdout


def store(entry: Path, content: bytes) -> None:
    """An entry appears whole or not at all. A cache that cannot be written only costs time."""
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=entry.parent) as folder:
            draft = Path(folder, entry.name)
            draft.write_bytes(content)
            draft.replace(entry)
