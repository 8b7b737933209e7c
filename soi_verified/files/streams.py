"""Opening what users name, for reading or for writing. This imports nothing slow."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from soi_verified.errors import InputError

STANDARD = Path("-")


def note(message: str) -> None:
    print(f"soi: note: {message}", file=sys.stderr)


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """The file or standard input, decompressed, and fit to be read more than once."""
    with open(0, "rb", closefd=False) if path == STANDARD else path.open("rb") as file:
        if file.peek().startswith(b"\x1f\x8b\x08"):
            try:
                content = gzip.decompress(file.read())
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"{path}: this is not a readable gzip file: {error}") from None
            yield io.BufferedReader(io.BytesIO(content))
        else:
            yield file if file.seekable() else io.BufferedReader(io.BytesIO(file.read()))


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Before any work, refuse to write over an input, twice to one file, or where none can be."""
    if inputs.count(STANDARD) > 1:
        raise InputError("only one file can be standard input")
    taken = [path for path in inputs if path and path != STANDARD]
    for path in filter(None, outputs):
        if any(_same_file(path, other) for other in taken):
            raise InputError(f"{path}: this run reads or writes that file already")
        if not path.exists() and not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"{path}: its folder is missing or read-only")
        taken.append(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file whose content goes to `path` only if it is written in full."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    descriptor = _descriptor(path)
    stream = descriptor is not None or (path.exists() and not path.is_file())
    target = path.resolve()
    scratch = None
    try:
        if not stream and target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path} is read-only")
        # Only its owner can enter the folder, so nobody else sees the file before it has its mode.
        with TemporaryDirectory(prefix=".soi", dir=None if stream else target.parent) as folder:
            yield (scratch := Path(folder, path.name))
            if stream:
                # A pipe cannot be replaced, and a log that the shell holds open must not be.
                sys.stdout.flush()
                place = path if descriptor is None else os.dup(descriptor)
                with scratch.open("rb") as source, open(place, "wb") as sink:  # noqa: PTH123
                    shutil.copyfileobj(source, sink)
            else:
                _inherit(target, scratch)
                scratch.replace(target)
    except OSError as error:
        if scratch and error.filename not in (None, str(scratch)):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def write_text(path: Path | None, parts: Iterable[str]) -> None:
    """In UTF-8, to the file or else to standard output."""
    if path:
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(parts)
    else:
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.flush()


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as -, /dev/stdout or /dev/fd/3 stands for."""
    if path == STANDARD:
        return 1
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not (path.is_symlink() and path.exists()):
            return None
        path = path.parent / path.readlink()
    return int(path.name) if path.name.isdigit() else None


def _inherit(old: Path, new: Path) -> None:
    if old.exists():
        status = old.stat()
        with suppress(PermissionError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
        # Under another group, the same mode would let other people in.
        same_group = new.stat().st_gid == status.st_gid
        new.chmod(status.st_mode & (0o777 if same_group else 0o707))


def _same_file(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.is_file() and path.samefile(other)
    return path.resolve() == other.resolve()
