"""Bytes from and to files, with a size limit, and without half-written or lost files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from ..exact.limits import MAX_ENTRIES
from ..runtime.errors import BadInput
from .ledger import Guard, current_ledger

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 500_000_000
"""The size of a file, and of what an archive unpacks to."""

_CHUNK = 1 << 24


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Start the message of any ``BadInput`` with the name of this file."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadInput(f"this holds more than {MAX_FILE_BYTES // 10**6} MB, which is the limit")


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise BadInput(f"the model has more than {MAX_ENTRIES:,} entries, which is the limit")


def read_bytes(path: FilePath) -> bytes:
    current_ledger().note_input(Path(path))
    with naming(path):
        try:
            with Path(path).open("rb") as file:
                check_size(os.fstat(file.fileno()).st_size)
                chunks = []
                while chunk := file.read(_CHUNK):  # a pipe has no size to ask for
                    chunks.append(chunk)
                    check_size(sum(map(len, chunks)))
        except FileNotFoundError:
            raise BadInput("there is no such file; check its name and folder") from None
        except IsADirectoryError:
            raise BadInput("this is a folder; name a file in it") from None
        except OSError as error:
            raise BadInput(f"cannot be read: {error.strerror}") from None
    return b"".join(chunks)


def read_text(path: FilePath) -> str:
    """The text of a UTF-8 file, without its byte-order mark."""
    data = read_bytes(path)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(
            f"{path}: line {line} is not UTF-8 text; save the file with the encoding UTF-8"
        ) from None


def check_writable(path: FilePath) -> None:
    """Refuse a place that cannot take a file, so that long work is not done in vain."""
    target = Path(path)
    if os.path.isdir(target):
        raise BadInput(f"{path}: this is a folder; name a file in it")
    if not os.path.isdir(target.parent):
        raise BadInput(f"{path}: there is no folder {target.parent}; create it first")
    if not os.access(target if os.path.exists(target) else target.parent, os.W_OK):
        raise BadInput(f"{path}: there is no permission to write here; choose another place")


def reserve(path: FilePath, guard: Guard | None = None) -> None:
    """Announce an output of this command, once, so that a clash shows before the work starts."""
    check_writable(path)
    current_ledger().reserve(Path(path), guard)


def write_atomically(path: FilePath, data: str | bytes) -> None:
    """Afterwards the file holds all of ``data``, or is as it was.

    A file that the same command has read or written is refused.
    """
    ledger = current_ledger()
    ledger.check_output(Path(path))
    update_atomically(path, data)
    ledger.note_output(Path(path))


def update_atomically(path: FilePath, data: str | bytes) -> None:
    """Write a file of our own whose old content has been read, and is part of ``data``."""
    check_writable(path)
    data = data.encode() if isinstance(data, str) else data
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe stays in place
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".ands-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
