"""The files that one command reads and writes, so that it never loses one of them.

``disk`` enters every file here. A file is known by its device and number, which links and other
spellings of its path share. Outside ``with ledger()`` nothing is recorded: a Python program may
well load a model and save it under the same name.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from ..runtime.errors import BadInput

Guard: TypeAlias = Callable[[Path], None]
"""Raises ``BadInput`` if this file, which holds something, must not be replaced."""

_Identity: TypeAlias = tuple[int, int] | str
"""The device and number of a file or, if there is none yet, its real path."""


@dataclass
class Ledger:
    inputs: dict[_Identity, Path] = field(default_factory=dict)
    reserved: dict[_Identity, Path] = field(default_factory=dict)
    written: dict[_Identity, Path] = field(default_factory=dict)
    guards: dict[Path, Guard] = field(default_factory=dict)

    def note_input(self, path: Path) -> None:
        if not os.path.isfile(path) or (identity := _identity(path)) is None:
            return
        if identity in self.reserved:
            raise _replaces_input(self.reserved[identity], path)
        self.inputs[identity] = path

    def reserve(self, path: Path, guard: Guard | None) -> None:
        if (identity := _identity(path)) is None:
            return
        if identity in self.reserved:
            raise _named_twice(path, self.reserved[identity])
        self.reserved[identity] = path
        if guard is not None:
            self.guards[path] = guard
        self.check_output(path)

    def check_output(self, path: Path) -> None:
        identity = _identity(path)
        if identity in self.inputs:
            raise _replaces_input(path, self.inputs[identity])
        if identity in self.written:
            raise _named_twice(path, self.written[identity])
        if path in self.guards and os.path.isfile(path) and os.path.getsize(path):
            self.guards[path](path)

    def note_output(self, path: Path) -> None:
        if (identity := _identity(path)) is not None:
            self.written[identity] = path


_in_force: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


@contextmanager
def ledger() -> Iterator[None]:
    """Inside a ``with`` block, no file that is read is replaced, and none is written twice."""
    token = _in_force.set(Ledger())
    try:
        yield
    finally:
        _in_force.reset(token)


def current_ledger() -> Ledger:
    """The one in force, or else a blank one that nobody keeps."""
    return _in_force.get() or Ledger()


def _identity(path: Path) -> _Identity | None:
    """None for a device or a pipe, which loses nothing by being written to."""
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def _replaces_input(output: Path, read: Path) -> BadInput:
    same = "" if output == read else f" is the same file as {read}, which"
    return BadInput(
        f"{output}{same} is an input of this command, and would be lost; "
        "give the output another name"
    )


def _named_twice(second: Path, first: Path) -> BadInput:
    names = f"{first} is" if first == second else f"{first} and {second} are one file,"
    return BadInput(f"{names} named for two outputs; give each a file of its own")
