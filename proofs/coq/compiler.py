"""Runs coqc on a sequence of files, and keeps each result under a digest of what it rests on."""

import gzip
import hashlib
import os
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

TIME_LIMIT = 600  # seconds for one file, which needs a few


class CoqError(Exception):
    """Coq did not accept something, or did not run."""


def cache_folder() -> Path:
    return Path(os.environ.get("SOI_CACHE") or user_cache_path("soi-verified")) / "coq"


class Compiler:
    """Compiles in a scratch folder of its own, so runs at the same time cannot meet."""

    def __init__(self, coqc: str, scratch: Path) -> None:
        self._coqc = Path(coqc).absolute()
        self._scratch = scratch
        self.banner = self._run("--version").decode(errors="replace")
        self.compiled: list[str] = []
        self._history = hashlib.sha256(f"{self._coqc.resolve()}\n{self.banner}".encode())

    def compile(self, name: str, source: bytes) -> str:
        """Make a module available to later ones, and return what Coq printed for it."""
        self._history.update(name.encode() + hashlib.sha256(source).digest())
        entry = cache_folder() / f"{name}-{self._history.hexdigest()}.gz"
        compiled = self._scratch / f"{name}.vo"
        try:
            # The checksum in gzip turns a damaged entry into a missing one.
            printed, library = gzip.decompress(entry.read_bytes()).split(b"\0", 1)
        except (OSError, EOFError, ValueError, zlib.error):
            (self._scratch / f"{name}.v").write_bytes(source)
            printed = self._run("-q", "-noglob", "-w", "none", "-Q", ".", "Soi", f"{name}.v")
            library = compiled.read_bytes()
            self.compiled.append(name)
            _store(entry, gzip.compress(printed + b"\0" + library, compresslevel=1))
        else:
            compiled.write_bytes(library)
        # Coq ties a module to the very bytes of those that it was compiled against.
        self._history.update(hashlib.sha256(library).digest())
        return printed.decode(errors="replace")

    def _run(self, *arguments: str) -> bytes:
        try:
            process = subprocess.run(
                [self._coqc, *arguments],
                cwd=self._scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise CoqError(f"coqc {arguments[-1]} did not finish in {TIME_LIMIT} s") from None
        if process.returncode:
            message = " ".join(process.stderr.decode(errors="replace").split())
            raise CoqError(
                message or f"coqc {arguments[-1]} ended with status {process.returncode}"
            )
        return process.stdout


def _store(entry: Path, content: bytes) -> None:
    """An entry appears whole or not at all. A cache that cannot be written only costs time."""
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=entry.parent) as folder:
            draft = Path(folder, entry.name)
            draft.write_bytes(content)
            draft.replace(entry)
